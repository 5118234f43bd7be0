"""What each file's text says. A file is read again only when it has changed."""

import json
import multiprocessing
import signal
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from incmap_tui.c_text.branches import TakenBranch, choices_of
from incmap_tui.c_text.directives import find_directives, find_module
from incmap_tui.c_text.lexing import code_size
from incmap_tui.c_text.lines import with_newlines
from incmap_tui.compiling.processes import usable_cores
from incmap_tui.model.errors import InputError
from incmap_tui.model.file_types import is_header
from incmap_tui.model.progress import Progress
from incmap_tui.sources.scan.trees import Tree
from incmap_tui.storage.cache import CacheEntry
from incmap_tui.storage.files import to_text

_FILES_A_BATCH = 250
_BATCHES_FOR_A_POOL = 6
_MOST_PROCESSES = 8


class ScannedInclude(NamedTuple):
    line: int
    form: int  # a `Form`
    spelling: str
    quoted: bool
    choices: Sequence[TakenBranch] = ()
    guard: str = ""


class ScannedFile(NamedTuple):
    state: str
    includes: Sequence[ScannedInclude] = ()
    bytes: int = 0  # of code, without white space
    lines: int = 0
    module: str = ""  # the C++ module or partition that it declares
    is_importable: bool = False
    error: str = ""


def _read_text(path: str, state: str, data: bytes | InputError) -> ScannedFile:
    if isinstance(data, InputError):
        return ScannedFile(state, error=data.cause)
    text = to_text(data)
    if "\0" in text[:8192]:
        return ScannedFile(state, error="a binary file")
    includes = [
        ScannedInclude(d.line, d.form, d.spelling, d.quoted, choices_of(d.branch), d.guard)
        for d in find_directives(text, imports=True)
    ]
    text = with_newlines(text)
    size, lines = code_size(text), text.count("\n") + (text[-1:] not in ("", "\n"))
    declared = None if is_header(path) else find_module(text)
    return ScannedFile(state, includes, size, lines, *(declared or ()))


def _read_batch(batch: Tree) -> list[tuple[str, ScannedFile]]:
    contents = batch.read(list(batch.states))
    return [(path, _read_text(path, batch.states[path], data)) for path, data in contents]


def _read_batches(batches: list[Tree]) -> Iterator[list[tuple[str, ScannedFile]]]:
    processes, pool = min(usable_cores(), _MOST_PROCESSES), None
    # A fork from another thread could copy a lock that the main thread holds.
    can_fork = threading.current_thread() is threading.main_thread()
    if len(batches) >= _BATCHES_FOR_A_POOL and processes > 1 and can_fork:
        with suppress(OSError):  # some containers have no shared memory
            ignore_ctrl_c = (signal.SIGINT, signal.SIG_IGN)
            pool = multiprocessing.get_context("fork").Pool(processes, signal.signal, ignore_ctrl_c)
    if pool is None:
        yield from map(_read_batch, batches)
        return
    with pool:
        yield from pool.imap_unordered(_read_batch, batches)


def _from_json(fields: list[Any]) -> ScannedFile:
    state, listed, *rest = fields
    includes = [
        ScannedInclude(line, form, spelling, quoted, list(map(TakenBranch._make, choices)), guard)
        for line, form, spelling, quoted, choices, guard in listed
    ]
    return ScannedFile(state, includes, *rest)


class TextReader:
    def __init__(self, tree: Tree, cache: CacheEntry | None, progress: Progress) -> None:
        self._tree, self._cache, self._progress = tree, cache, progress
        self._cached: dict[str, list[Any]] = json.loads((cache and cache.read_bytes()) or "{}")
        self.texts: dict[str, ScannedFile] = {}
        self.files_read = 0  # and not taken from the cache

    def _batch(self, paths: list[str]) -> Tree:
        tree = self._tree
        blobs = {path: tree.blobs[path] for path in paths if path in tree.blobs}
        return Tree(tree.top, {path: tree.states[path] for path in paths}, blobs)

    def read(self, paths: Sequence[str]) -> None:
        changed = []
        for path in paths:
            cached = self._cached.pop(path, None)
            if cached and cached[0] == self._tree.states[path]:
                self.texts[path] = _from_json(cached)
            else:
                changed.append(path)
        starts = range(0, len(changed), _FILES_A_BATCH)
        total = self.files_read + len(changed)
        for batch in _read_batches([self._batch(changed[i : i + _FILES_A_BATCH]) for i in starts]):
            self.texts.update(batch)
            self.files_read += len(batch)
            self._progress("Scanning", self.files_read, total)

    def save(self) -> None:
        if self._cache and self.files_read:
            readable = {path: text for path, text in self.texts.items() if not text.error}
            self._cache.write_bytes(json.dumps(readable, separators=(",", ":")).encode())
