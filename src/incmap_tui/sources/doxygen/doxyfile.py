"""Reading a Doxyfile's settings as Doxygen does, and finding the folders that they name."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress

from incmap_tui.model.errors import InputError
from incmap_tui.storage.files import read_text

_MAX_INCLUDE_DEPTH = 10  # Doxygen's own
_MAX_INCLUDES = 200
_LINE_END = re.compile(r"\r*\n|\r")
_STATEMENT = re.compile(r"\s*(@?\w+)[ \t]*=(.*)")  # `+=` is for lists, which hold no output folder
_BEFORE_COMMENT = re.compile(r'(?:[^"#]++|"[^"]*+"?)*+')
_WORD = re.compile(r'"([^"]+)"|([^\s",]+)')
_VARIABLE = re.compile(r"\$\(([\w.-]+(?:\([\w.-]+\))?)\)")
_ABSOLUTE = re.compile(r"(?:[A-Za-z]:)?/")


def _expand(text: str) -> str:
    for _ in range(_MAX_INCLUDE_DEPTH):  # a variable may name another
        text, count = _VARIABLE.subn(lambda match: os.environ.get(match[1], ""), text)
        if not count or len(text) > 65536:
            break
    return text


def _statements(text: str) -> Iterator[tuple[str, str]]:
    parts: list[str] = []
    for line in [*_LINE_END.split(text.replace("\0", "")), ""]:
        line = line.strip()
        if line.startswith("#") and not parts:  # a backslash does not continue a comment
            continue
        parts.append(line.removesuffix("\\"))
        if not line.endswith("\\"):
            if statement := _STATEMENT.match(_expand(" ".join(parts))):
                value = _BEFORE_COMMENT.match(statement[2])
                yield statement[1], value[0].strip() if value else ""
            parts = []


def _words(value: str) -> list[str]:
    return [quoted or bare for quoted, bare in _WORD.findall(value)]


def _in_any_case(start: str, parts: list[str]) -> str:
    """The path, with each name spelled as on disk where only its case differs."""
    path = start
    for part in parts:
        if not os.path.exists(os.path.join(path, part)):
            with suppress(OSError):
                alike = (name for name in os.listdir(path) if name.lower() == part.lower())
                part = min(alike, default=part)
        path = os.path.join(path, part)
    return os.path.normpath(path)


def places(start: str, *written: str) -> Iterator[str]:
    """Where a path of a Doxyfile may be on this machine, if Doxygen was run in `start`.

    `written` are its pieces, each of which may be absolute, or as Windows has it.
    """
    path = ""
    for piece in written:
        piece = piece.replace("\\", "/")
        path = piece if _ABSOLUTE.match(piece) or not path else f"{path}/{piece}"
    parts = [part for part in path.split("/") if part]
    if not _ABSOLUTE.match(path):
        yield _in_any_case(start, parts)
        return
    if path.startswith("/") and os.path.exists(path):
        yield os.path.normpath(path)
        return
    for first in range(1, len(parts)):  # the project has moved since, with what is inside it
        yield _in_any_case(start, parts[first:])


class _Reader:
    def __init__(self, doxyfile: str, start: str) -> None:
        self.settings: dict[str, str] = {}
        self._doxyfile = doxyfile
        self._start = start
        self._include_path: list[str] = []
        self._includes = 0

    def read(self, path: str, depth: int) -> None:
        for name, value in _statements(read_text(path)):
            if name == "@INCLUDE_PATH":
                self._include_path = _words(value)
            elif name == "@INCLUDE":
                for included in _words(value)[:1]:
                    self._include(included, depth + 1)
            else:
                self.settings[name] = value.replace('"', "").strip()

    def _include(self, name: str, depth: int) -> None:
        self._includes += 1
        if depth > _MAX_INCLUDE_DEPTH or self._includes > _MAX_INCLUDES:
            raise InputError(self._doxyfile, f"@INCLUDE = {name}: nested too deep or too often")
        for folder in (*self._include_path, "."):
            for path in filter(os.path.isfile, places(self._start, folder, name)):
                self.read(path, depth)
                return
        raise InputError(self._doxyfile, f"@INCLUDE = {name}: not found")


def read_settings(path: str, start: str) -> dict[str, str]:
    """The last value of each setting, if Doxygen was run in `start`."""
    reader = _Reader(path, start)
    reader.read(path, 0)
    return reader.settings
