"""Reads `compile_commands.json`. Nothing here runs a command."""

import json
import os
import re
from contextlib import suppress
from typing import Any, NamedTuple

from incmap_tui.compiling.path_maps import from_windows, is_windows_path
from incmap_tui.compiling.shell_words import (
    EntryPaths,
    SplitCommand,
    already_split,
    split_command,
    split_windows_command,
)
from incmap_tui.model.errors import InputError
from incmap_tui.storage.files import read_text

MAX_DATABASE_BYTES = 1024 * 1024 * 1024
SEARCH_VARIABLES = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "SDKROOT")
_BETWEEN_ENTRIES = re.compile(r"[\s\[\],]*")


class DatabaseEntry(NamedTuple):
    """An entry is one record of a database, with its command split into words."""

    directory: str  # absolute, but perhaps another machine's
    file: str  # as written, so perhaps relative to the directory
    words: tuple[str, ...]
    substituted: frozenset[str] = frozenset()  # the words in which a shell would put other text
    is_windows: bool = False

    @property
    def source(self) -> str:
        file = from_windows(self.file) if self.is_windows else self.file
        return os.path.join(self.directory, file)


class Database(NamedTuple):
    path: str
    entries: list[DatabaseEntry]
    unreadable: list[str]  # says for each record that is not a valid entry what is wrong with it


def _split(command: object, paths: EntryPaths, is_windows: bool) -> SplitCommand:
    if isinstance(command, str):
        return split_windows_command(command) if is_windows else split_command(command, paths)
    if not isinstance(command, list):
        raise ValueError('it has no "command" or "arguments"')
    if not all(isinstance(word, str) for word in command):
        raise ValueError("it holds something other than text")
    return already_split(command, paths)


def _read_entry(fields: Any, folder: str) -> DatabaseEntry:
    if not isinstance(fields, dict) or not isinstance(fields.get("file"), str):
        raise ValueError('it has no "file"')
    directory = fields.get("directory", "")
    file = fields["file"]
    if not isinstance(directory, str):
        raise ValueError("it holds something other than text")
    is_windows = is_windows_path(directory) or is_windows_path(file)
    directory = os.path.join(folder, from_windows(directory) if is_windows else directory)
    written = fields.get("arguments") or fields.get("command")
    command = _split(written, EntryPaths(directory, file), is_windows)
    if b"\0" in os.fsencode("".join((*command.words, directory, file))):
        raise ValueError("it holds something other than text")
    return DatabaseEntry(directory, file, command.words, command.substituted, is_windows)


def _read_records(text: str) -> list[Any]:
    """Parse a JSON list, several joined lists, or the fragments that `clang -MJ` writes."""
    with suppress(ValueError):
        if isinstance(whole := json.loads(text), list):
            return whole
    decoder = json.JSONDecoder()
    records = []
    position = _after_punctuation(text, 0)
    while position < len(text):
        record, position = decoder.raw_decode(text, position)
        records.append(record)
        position = _after_punctuation(text, position)
    return records


def _after_punctuation(text: str, position: int) -> int:
    found = _BETWEEN_ENTRIES.match(text, position)
    return found.end() if found else position


def read_database(path: str) -> Database:
    try:
        records = _read_records(read_text(path, limit=MAX_DATABASE_BYTES))
    except (ValueError, RecursionError) as error:
        raise InputError(path, f"not a compile database: invalid JSON ({error})") from error
    if not records:
        raise InputError(path, "has no entries")
    if not any(isinstance(record, dict) and "file" in record for record in records):
        raise InputError(path, "not a compile database, which is a JSON list of entries")
    folder = os.path.dirname(os.path.realpath(path))
    entries: dict[DatabaseEntry, None] = {}  # tools that append to a database repeat its entries
    unreadable = []
    for number, fields in enumerate(records, 1):
        try:
            entries[_read_entry(fields, folder)] = None
        except ValueError as error:
            unreadable.append(f"entry {number} cannot be read: {error}")
    return Database(path, list(entries), unreadable)
