"""`.incmap.toml`: a project's settings for everyone. It never names anything to run."""

import os
import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any, NamedTuple

from incmap_tui.model.errors import InputError
from incmap_tui.model.settings import Settings
from incmap_tui.model.text import from_here
from incmap_tui.model.units import SECONDS, UNITS
from incmap_tui.storage.files import read_text
from incmap_tui.storage.git import enclosing_repository

FILE_NAME = ".incmap.toml"
ALLOWANCE = re.compile(r"[0-9]{1,12}(\.[0-9]+)?%?")
MACRO = re.compile(r"[A-Za-z_$][\w$]*(=.*)?")
_WEIGHTS = [name for name in UNITS if name != SECONDS.name]  # timing runs only when asked for
_MAX_BYTES = 1024 * 1024


class _Expected(NamedTuple):
    words: str
    fits: Callable[[Any], object]


def _is_texts(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(v, str) and "\0" not in v for v in value)


def _is_pairs(value: object) -> bool:
    return isinstance(value, list) and all(_is_texts(pair) and len(pair) == 2 for pair in value)


_TEXTS = _Expected('a list of strings, such as ["a", "b"]', _is_texts)
_MACROS = _Expected(
    'a list such as ["NDEBUG", "LEVEL=2"]', lambda v: _is_texts(v) and all(map(MACRO.fullmatch, v))
)
_SWITCH = _Expected("true or false", lambda value: isinstance(value, bool))
_KEYS = {
    "exclude": _TEXTS,
    "roots": _TEXTS,
    "include": _TEXTS,
    "never": _TEXTS,
    "defines": _MACROS,
    "undefines": _MACROS,
    "weight": _Expected(f"one of {', '.join(_WEIGHTS)}", lambda value: value in _WEIGHTS),
    "commits": _Expected("a whole number above 0", lambda value: type(value) is int and value > 0),
    "check.max-growth": _Expected('a number, or "5%"', lambda v: ALLOWANCE.fullmatch(str(v))),
    "check.no-cycles": _SWITCH,
    "check.forbid": _Expected('a list of pairs, such as [["core/*", "ui/*"]]', _is_pairs),
    "check.direct": _SWITCH,
}


@dataclass(frozen=True)
class ProjectFile:
    folder: str = ""
    values: dict[str, Any] = field(default_factory=dict)  # by the names in `_KEYS`
    subfolder: str = ""  # where the user works, from `folder`, with its final slash

    def from_subfolder(self, glob: str) -> str:
        """The ids of a scan start at the folder that is scanned."""
        return glob.removeprefix(self.subfolder) or "*"

    def apply(self, settings: Settings) -> Settings:
        """A setting that is already made wins."""
        get = self.values.get
        exclude, roots = get("exclude", []), get("roots", [])
        if settings.scan and self.subfolder:
            exclude = list(map(self.from_subfolder, exclude))
            roots = [self.from_subfolder(g) for g in roots if g.startswith(self.subfolder)]
        folders = [os.path.join(self.folder, folder) for folder in get("include", [])]
        macros = [f"-D{macro}" for macro in get("defines", [])]
        macros += [f"-U{macro}" for macro in get("undefines", [])]
        return settings._replace(
            exclude=settings.exclude or tuple(exclude),
            roots=settings.roots or tuple(roots),
            include_folders=(*settings.include_folders, *folders),
            never=(*get("never", []), *settings.never),
            macros=(*macros, *settings.macros),
            weight=settings.weight or get("weight"),
            commits=settings.commits or get("commits"),
        )


def _read_values(path: str) -> dict[str, Any]:
    try:
        document = tomllib.loads(read_text(path, limit=_MAX_BYTES))
    except (ValueError, RecursionError) as error:
        raise InputError(from_here(path), f"not valid TOML: {error}") from error
    values: dict[str, Any] = {}
    for name, value in document.items():
        is_table = isinstance(value, dict) and any(key.startswith(f"{name}.") for key in _KEYS)
        values |= {f"{name}.{k}": v for k, v in value.items()} if is_table else {name: value}
    for name, value in values.items():
        if name not in _KEYS:
            close = get_close_matches(name, _KEYS, n=1)
            advice = f"did you mean {close[0]}?" if close else f"there are {', '.join(_KEYS)}"
            raise InputError(from_here(path), f"unknown key {name}; {advice}")
        if not _KEYS[name].fits(value):
            raise InputError(from_here(path), f"{name} must be {_KEYS[name].words}")
    return values


def find_project_file(start: str) -> ProjectFile | None:
    """In this folder, or above it in the same git checkout."""
    start = folder = os.path.realpath(start)
    top = enclosing_repository(start) or start
    while not os.path.lexists(path := os.path.join(folder, FILE_NAME)):
        if folder == top:
            return None
        folder = os.path.dirname(folder)
    return ProjectFile(folder, _read_values(path), (start + "/")[len(folder) :].lstrip("/"))
