"""Keeps the measured times of a build's commands, each until anything that it reads changes."""

import json
from functools import cache
from typing import Any, Literal

from incmap_tui.compiling.scanner import Scanner
from incmap_tui.compiling.scans import Build, Scan
from incmap_tui.storage.cache import CacheEntry

Measure = Literal["parse", "compile", "profile"]


def _entry(database: str) -> CacheEntry:
    return CacheEntry([database], [], kind="times")


def has_compile_times(database: str) -> bool:
    """Say whether any compile times are stored, without checking that they are current."""
    return b'"compile":' in (_entry(database).read_bytes() or b"")


class TimeStore:
    """A time store holds the measurements of one build, and saves them in the cache."""

    def __init__(self, scanner: Scanner, build: Build, *, use_cache: bool) -> None:
        self._build = build
        self._mark_of = cache(scanner.mark_of)
        self._entry = _entry(build.database) if use_cache else None
        self._times: dict[str, dict[str, Any]] = self._stored()

    def _stored(self) -> Any:
        data = self._entry.read_bytes() if self._entry else None
        return json.loads(data) if data else {}

    def get(self, scan: Scan, measure: Measure) -> Any:
        """Return a measurement of the scan's command, or None if it has not been made."""
        return self._times.get(self._mark_of(scan), {}).get(measure)

    def put(self, scan: Scan, measure: Measure, value: object) -> None:
        self._times.setdefault(self._mark_of(scan), {})[measure] = value

    def save(self) -> None:
        if self._entry:
            stored = self._stored()  # another run may have measured something else meanwhile
            marks = map(self._mark_of, self._build.scans)
            kept = {mark: stored.get(mark, {}) | self._times.get(mark, {}) for mark in marks}
            self._entry.write_bytes(json.dumps(kept).encode())
