"""Finding and reading `compile_commands.json`. Nothing here runs a command."""

import glob
import json
import os
import re
import shlex
from collections.abc import Iterable
from typing import Any, NamedTuple

from incmap_tui.model.errors import InputError
from incmap_tui.storage.files import read_text

FILE_NAME = "compile_commands.json"
MAX_DATABASE_BYTES = 1024 * 1024 * 1024
SEARCH_VARIABLES = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "SDKROOT")
HOW_TO_MAKE_ONE = """CMake   cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
Meson   meson setup build
Make    bear -- make"""
_USUAL_PLACES = (".", "build*", "cmake-build*", "out", "_build", "build*/*", "out/*", "out/*/*")
_QUOTING = re.compile(r"""["'\\]""")


class DatabaseEntry(NamedTuple):
    directory: str
    file: str  # as written, so perhaps relative to the directory
    words: tuple[str, ...]

    @property
    def source(self) -> str:
        return os.path.join(self.directory, self.file)


class Database(NamedTuple):
    path: str
    entries: list[DatabaseEntry]
    unreadable: list[str]  # a cause for each entry that is none


def locate_database(path: str) -> str:
    """From the file itself or its folder."""
    file = os.path.join(path, FILE_NAME) if os.path.isdir(path) else path
    if not os.path.exists(path):
        raise InputError(path, "no such file or directory (--build)")
    if not os.path.exists(file):
        found = find_database([path])
        raise InputError(path, f"has no {FILE_NAME}" + (f"; there is {found}" if found else ""))
    return os.path.abspath(file)


def find_database(folders: Iterable[str]) -> str | None:
    """One to offer. The user has not named it, so it must not be run unasked."""
    for folder in folders:
        for place in _USUAL_PLACES:
            pattern = os.path.join(glob.escape(folder), place, FILE_NAME)
            if found := sorted(filter(os.path.isfile, glob.glob(pattern))):
                return os.path.normpath(found[0])
    return None


def split_words(text: str) -> list[str]:
    """As a shell would split it, with nothing expanded. Raises `ValueError`."""
    if not _QUOTING.search(text):
        return text.split()  # shlex takes milliseconds over a long command
    return shlex.split(text)


def _read_entry(fields: Any, folder: str) -> DatabaseEntry:
    if not isinstance(fields, dict) or not isinstance(fields.get("file"), str):
        raise ValueError('it has no "file"')
    words, directory = fields.get("arguments"), fields.get("directory", "")
    if not words and isinstance(fields.get("command"), str):
        words = split_words(fields["command"])
    if not (words and isinstance(words, list)):
        raise ValueError('it has no "command" or "arguments"')
    for text in (*words, directory, fields["file"]):
        if not isinstance(text, str) or b"\0" in os.fsencode(text):
            raise ValueError("it holds something other than text")
    return DatabaseEntry(
        os.path.realpath(os.path.join(folder, directory)), fields["file"], tuple(words)
    )


def read_database(path: str) -> Database:
    try:
        records = json.loads(read_text(path, limit=MAX_DATABASE_BYTES))
    except (ValueError, RecursionError) as error:
        raise InputError(path, f"not a compile database: invalid JSON ({error})") from error
    if not isinstance(records, list):
        raise InputError(path, "not a compile database, which is a JSON list")
    if not records:
        raise InputError(path, "has no entries")
    folder = os.path.dirname(os.path.realpath(path))
    entries: dict[DatabaseEntry, None] = {}  # tools that append to a database repeat its entries
    unreadable = []
    for number, fields in enumerate(records, 1):
        try:
            entries[_read_entry(fields, folder)] = None
        except ValueError as error:
            unreadable.append(f"entry {number} cannot be read: {error}")
    return Database(path, list(entries), unreadable)
