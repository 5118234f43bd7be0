"""Keeps the result of each compile between runs, so that no finished work is lost."""

import json
import time
from typing import Any, NamedTuple

from incmap_tui.compiling.messages import FileLine
from incmap_tui.proving.builds import Builds
from incmap_tui.proving.shadow_runner import CompileFailure
from incmap_tui.storage.cache import CacheEntry

_MOST_KEPT = 40_000
_SAVING_INTERVAL = 5.0  # seconds


class ObjectFile(NamedTuple):
    """This sums up a compile that succeeded. A check of the syntax fills in only `warnings`."""

    warnings: tuple[CompileFailure, ...] = ()  # of missing declarations
    code_digest: str = ""
    link_digest: str = ""  # of the symbols that it needs, and those that only it may define
    is_elf: bool = True
    seconds: float = 0.0  # of CPU time; 0 if another machine compiled it
    is_remote: bool = False

    def is_same_as(self, other: "ObjectFile") -> bool:
        return (self.code_digest, self.link_digest) == (other.code_digest, other.link_digest)


Compiled = ObjectFile | CompileFailure


def is_remote(compiled: Compiled) -> bool:
    return isinstance(compiled, ObjectFile) and compiled.is_remote


def _failure(row: list[Any]) -> CompileFailure:
    message, places, is_error = row
    return CompileFailure(message, tuple(map(FileLine._make, places)), is_error)


class ResultStore:
    """A result store holds the results of compiles by key, and saves them now and then.

    A key covers a command and all the text that it reads, so a result is never stale.
    """

    def __init__(self, builds: Builds) -> None:
        databases = [configuration.build.database for configuration in builds.configurations]
        uses_cache = builds.settings.use_cache
        self._entry = CacheEntry(databases, [], kind="results") if uses_cache else None
        stored = self._entry.read_bytes() if self._entry else None
        self._rows: dict[str, Any] = json.loads(stored) if stored else {}
        self._results: dict[str, Compiled] = {}
        self._due: float | None = None  # when to save next; None while all is saved

    def __contains__(self, key: str) -> bool:
        return key in self._results or key in self._rows

    def __getitem__(self, key: str) -> Compiled:
        if key not in self._results:
            # The row moves to the end, because `save` drops rows from the start.
            row = self._rows.pop(key)
            self._rows[key] = row
            if isinstance(row[0], str):  # a failure starts with its message
                self._results[key] = _failure(row)
            else:
                warnings = tuple(map(_failure, row[0]))
                self._results[key] = ObjectFile(warnings, *row[1:])
        return self._results[key]

    def put(self, key: str, compiled: Compiled) -> None:
        """Store a result. A check that could not be made is remembered for this run only."""
        self._results[key] = compiled
        if isinstance(compiled, ObjectFile) or compiled.is_error:
            self._rows[key] = compiled
            self._due = self._due or time.monotonic() + _SAVING_INTERVAL
        if self._due and time.monotonic() > self._due:
            self.save()

    def save(self) -> None:
        if self._entry and self._due:
            latest = dict(list(self._rows.items())[-_MOST_KEPT:])
            self._entry.write_bytes(json.dumps(latest).encode())
        self._due = None
