"""`.incmap.toml` holds a project's settings for everyone. It never names anything to run."""

import os
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any

from incmap_tui.model.errors import InputError
from incmap_tui.model.option_values import KeyOrigin, ValueKind
from incmap_tui.model.options import Precedence, options_of
from incmap_tui.model.settings import Settings
from incmap_tui.model.text import from_here
from incmap_tui.storage.files import read_text
from incmap_tui.storage.git import enclosing_repository

FILE_NAME = ".incmap.toml"
_MAX_BYTES = 1024 * 1024


@dataclass(frozen=True)
class ProjectFile:
    folder: str = ""
    values: dict[str, Any] = field(default_factory=dict)  # by each option's `key`
    subfolder: str = ""  # where the user works, from `folder`, with its final slash

    @property
    def has_rules(self) -> bool:
        return any(key.startswith("check.") for key in self.values)

    def apply(self, settings: Settings) -> Settings:
        return settings._replace(**self.changes_to(settings, is_scan=settings.scan))

    def changes_to(self, given: object, *, is_scan: bool) -> dict[str, Any]:
        """Returns the new values for the fields of `given`, which holds what the flags set."""
        origin = KeyOrigin(self.folder, self.subfolder if is_scan else "")
        holder: type = type(given)
        defaults = holder()
        saved: dict[str, Any] = {}
        precedences: dict[str, Precedence] = {}
        for name, option in options_of(holder):
            if option.key in self.values:
                value = option.kind.from_key(self.values[option.key], origin)
                # Two keys can fill one list, as `defines` and `undefines` do.
                saved[name] = saved[name] + value if name in saved else value
                precedences[name] = option.precedence
        changes = {}
        for name, from_keys in saved.items():
            from_flags = getattr(given, name)
            if from_flags == getattr(defaults, name):
                changes[name] = from_keys
            elif precedences[name] is Precedence.FLAG_BEFORE_KEY:
                changes[name] = from_flags + from_keys
            elif precedences[name] is Precedence.FLAG_AFTER_KEY:
                changes[name] = from_keys + from_flags
        return changes


def find_project_folder(start: str) -> str | None:
    """Looks for `.incmap.toml` in this folder, and above it in the same git checkout."""
    folder = os.path.realpath(start)
    top = enclosing_repository(folder) or folder
    while not os.path.lexists(os.path.join(folder, FILE_NAME)):
        if folder == top:
            return None
        folder = os.path.dirname(folder)
    return folder


def read_project_file(folder: str, start: str, holders: Iterable[type]) -> ProjectFile:
    """Reads the file that was found from `start`. The holders' options say which keys exist."""
    kinds: dict[str, ValueKind] = {}
    for holder in holders:
        for _, option in options_of(holder):
            if option.key:
                kinds[option.key] = option.kind
    values = _read_values(os.path.join(folder, FILE_NAME), kinds)
    subfolder = (os.path.realpath(start) + "/").removeprefix(folder).lstrip("/")
    return ProjectFile(folder, values, subfolder)


def _read_values(path: str, kinds: dict[str, ValueKind]) -> dict[str, Any]:
    try:
        document = tomllib.loads(read_text(path, limit=_MAX_BYTES))
    except (ValueError, RecursionError) as error:
        raise InputError(from_here(path), f"not valid TOML: {error}") from error
    values: dict[str, Any] = {}
    for name, value in document.items():
        if isinstance(value, dict) and any(key.startswith(f"{name}.") for key in kinds):
            for inner_name, inner_value in value.items():
                values[f"{name}.{inner_name}"] = inner_value
        else:
            values[name] = value
    for name, value in values.items():
        if name not in kinds:
            close = get_close_matches(name, kinds, n=1)
            advice = f"did you mean {close[0]}?" if close else f"there are {', '.join(kinds)}"
            raise InputError(from_here(path), f"unknown key {name}; {advice}")
        if not kinds[name].fits(value):
            raise InputError(from_here(path), f"{name} must be {kinds[name].expected}")
    return values
