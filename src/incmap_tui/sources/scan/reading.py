"""What each file's text says. A file is read again only when it has changed."""

import json
import re
import signal
import threading
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from multiprocessing import get_context
from typing import NamedTuple

from incmap_tui.c_text.branches import TakenBranch, choices_of
from incmap_tui.c_text.directives import Form, each_directive, find_directives, find_module
from incmap_tui.c_text.lexing import COMMENT, code_size
from incmap_tui.c_text.lines import blanked, with_newlines
from incmap_tui.compiling.processes import usable_cores
from incmap_tui.model.errors import InputError
from incmap_tui.model.file_types import TEMPLATE_SUFFIXES, is_header
from incmap_tui.model.progress import Progress, with_progress
from incmap_tui.sources.scan.trees import Tree
from incmap_tui.storage.cache import CacheEntry
from incmap_tui.storage.files import to_text

PLACEHOLDER = re.compile(r"@\w+@|\$\{\w+\}")

_FILES_A_BATCH = 250
_BATCHES_FOR_A_POOL = 6
_MOST_PROCESSES = 8
_LFS_POINTER = "version https://git-lfs."
_JSON = json.JSONEncoder(separators=(",", ":"), check_circular=False)
_STRINGIFIED = r"\w++\([\w./-]+\.h\w{0,2}\)"
_HEADER_NAME = re.compile(rf'"[^"\s]+\.\w+"|<[\w./+-]+>|{_STRINGIFIED}')
_DEFINES_HEADER = re.compile(
    rf'define[ \t]++\w++[ \t\\\n]++(?:"[^"\s]+\.[a-zA-Z]\w*"|<[\w./+-]+>|{_STRINGIFIED})'
)
_DEFINES_RESERVED = re.compile(r"define[ \t]+(_[A-Z_]\w*)")


class ScannedInclude(NamedTuple):
    line: int
    form: int  # a `Form`
    spelling: str
    quoted: bool
    choices: Sequence[TakenBranch] = ()
    guard: str = ""  # the macro of the include guard round it, if -D or -U names that


class Definition(NamedTuple):
    """A `#define` of a macro that an `#include` could name, or a change to one of -D or -U."""

    line: int
    name: str
    value: str
    choices: Sequence[TakenBranch] = ()


class ScannedFile(NamedTuple):
    state: str
    includes: Sequence[ScannedInclude] = ()
    definitions: Sequence[Definition] = ()
    module: str = ""  # the C++ module or partition that it declares
    is_importable: bool = False
    # These three are read only when a cost is asked for.
    lines: int = 0
    bytes: int | None = None  # of code, without white space
    reserved_macros: Sequence[str] = ()  # those that it defines, with names such as `_WIN32`
    error: str = ""


class Wanted(NamedTuple):
    """What is read from each file besides its includes."""

    weights: bool
    macros: frozenset[str]  # those of -D and -U, which the file may change


def _definitions_in(
    text: str, includes: list[ScannedInclude], watched: frozenset[str]
) -> list[Definition]:
    uses_macro = any(each.form == Form.MACRO and each.spelling.isidentifier() for each in includes)
    if not (uses_macro or _DEFINES_HEADER.search(text) or any(name in text for name in watched)):
        return []
    found = []
    for directive in each_directive(text):
        if directive.word not in ("define", "undef") or directive.is_dead:
            continue
        name, value = [*directive.rest.split(maxsplit=1), "", ""][:2]
        if name == directive.guard and not _HEADER_NAME.fullmatch(value):
            continue
        may_name_header = _HEADER_NAME.fullmatch(value) or (uses_macro and value.isidentifier())
        if name in watched or (may_name_header and name.isidentifier()):
            found.append(Definition(directive.line, name, value, choices_of(directive.branch)))
    return found


def _with_placeholders(text: str, includes: list[ScannedInclude]) -> list[ScannedInclude]:
    """Count what a build fills into a template's include, or as a whole line, as a macro."""
    found = [
        each._replace(form=Form.MACRO) if PLACEHOLDER.search(each.spelling) else each
        for each in includes
    ]
    code = blanked(COMMENT, text)
    for number, line in enumerate(map(str.strip, code.split("\n")), 1):
        if PLACEHOLDER.fullmatch(line):
            found.append(ScannedInclude(number, Form.MACRO, line, False))
    return sorted(found, key=lambda each: each.line)


def _scan_text(path: str, state: str, data: bytes | InputError, wanted: Wanted) -> ScannedFile:
    if isinstance(data, InputError):
        return ScannedFile(state, error=data.cause)
    text = with_newlines(to_text(data))
    if "\0" in text[:8192]:
        return ScannedFile(state, error="a binary file")
    if text.startswith(_LFS_POINTER):
        return ScannedFile(state, error="only a pointer of Git LFS; run `git lfs pull`")
    includes = []
    for each in find_directives(text, imports=True):
        choices, guard = choices_of(each.branch), each.guard if each.guard in wanted.macros else ""
        includes.append(
            ScannedInclude(each.line, each.form, each.spelling, each.quoted, choices, guard)
        )
    if path.endswith(TEMPLATE_SUFFIXES):
        includes = _with_placeholders(text, includes)
    module = None if is_header(path) or "module" not in text else find_module(text)
    if module and not module.importable:  # an implementation unit imports its own module
        includes.append(ScannedInclude(module.line, Form.MODULE, module.name, False))
    scanned = ScannedFile(
        state,
        includes,
        _definitions_in(text, includes, wanted.macros),
        module.name if module else "",
        bool(module and module.importable),
    )
    if wanted.weights:
        reserved = sorted(set(_DEFINES_RESERVED.findall(text)))
        lines = text.count("\n") + (text[-1:] not in ("", "\n"))
        return scanned._replace(lines=lines, bytes=code_size(text), reserved_macros=reserved)
    return scanned


def _as_row(text: ScannedFile) -> bytes:
    """Encode a file for the cache, and for the way from a worker, where JSON beats pickling."""
    return _JSON.encode(text).encode()


def from_row(row: bytes) -> ScannedFile:
    state, includes, definitions, *rest = json.loads(row.decode())
    return ScannedFile(
        state,
        [
            ScannedInclude(
                line,
                form,
                spelling,
                quoted,
                choices and tuple(map(TakenBranch._make, choices)),
                guard,
            )
            for line, form, spelling, quoted, choices, guard in includes
        ],
        [
            Definition(line, name, value, tuple(map(TakenBranch._make, choices)))
            for line, name, value, choices in definitions
        ],
        *rest,
    )


def packed_rows(rows: Mapping[str, bytes]) -> bytes:
    """Put the paths on the first line, and then each row on a line of its own."""
    return b"\n".join([_JSON.encode(list(rows)).encode(), *rows.values()])


def unpacked_rows(data: bytes) -> dict[str, bytes]:
    paths, *rows = data.split(b"\n")
    return dict(zip(json.loads(paths), rows, strict=True))


def _read_batch(batch: Tree, wanted: Wanted) -> dict[str, bytes]:
    contents = batch.read(list(batch.states))
    return {
        path: _as_row(_scan_text(path, batch.states[path], data, wanted)) for path, data in contents
    }


def _read_in_workers(
    batches: list[Tree], wanted: Wanted, processes: int
) -> Iterator[dict[str, bytes]]:
    # This loads the decoder and compiles the patterns, which each worker would otherwise do.
    _scan_text("", "", b"#include <a>", wanted)
    ignore_ctrl_c = (signal.SIGINT, signal.SIG_IGN)
    pool = ProcessPoolExecutor(processes, get_context("fork"), signal.signal, ignore_ctrl_c)
    try:
        yield from pool.map(partial(_read_batch, wanted=wanted), batches)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _read_batches(batches: list[Tree], wanted: Wanted) -> Iterator[dict[str, bytes]]:
    processes, done = min(usable_cores(), _MOST_PROCESSES), 0
    # A fork from another thread could copy a lock that the main thread holds.
    can_fork = threading.current_thread() is threading.main_thread()
    if len(batches) >= _BATCHES_FOR_A_POOL and processes > 1 and can_fork:
        # Some containers have no shared memory, and a worker may be killed for its memory.
        # This process then reads what is left.
        with suppress(OSError, BrokenProcessPool):
            for rows in _read_in_workers(batches, wanted, processes):
                done += 1
                yield rows
    for batch in batches[done:]:
        yield _read_batch(batch, wanted)


class TextReader:
    def __init__(
        self, tree: Tree, cache: CacheEntry | None, progress: Progress, wanted: Wanted
    ) -> None:
        self._tree, self._cache, self._progress, self._wanted = tree, cache, progress, wanted
        # Each file is decoded only when it is asked for.
        self.rows = unpacked_rows((cache and cache.read_bytes()) or b"[]")
        self.texts: dict[str, ScannedFile] = {}
        self.files_read = 0  # and not taken from the cache

    def _batch(self, paths: list[str]) -> Tree:
        tree = self._tree
        blobs = {path: tree.blobs[path] for path in paths if path in tree.blobs}
        return Tree(tree.top, {path: tree.states[path] for path in paths}, blobs)

    def read_in_turn(self, paths: Sequence[str]) -> Iterator[str]:
        """Yield each path once its text is there, so that work on it need not wait for the rest."""
        changed = []
        for path in with_progress(paths, "Scanning", self._progress):
            cached = from_row(self.rows[path]) if path in self.rows else None
            is_current = cached is not None and cached.state == self._tree.states[path]
            if cached and is_current and not (self._wanted.weights and cached.bytes is None):
                self.texts[path] = cached
                yield path
            else:
                changed.append(path)
        starts = range(0, len(changed), _FILES_A_BATCH)
        batches = [self._batch(changed[start : start + _FILES_A_BATCH]) for start in starts]
        total = self.files_read + len(changed)
        for rows in _read_batches(batches, self._wanted):
            self.rows.update(rows)
            self.files_read += len(rows)
            self._progress("Scanning", self.files_read, total)
            for path, row in rows.items():
                self.texts[path] = from_row(row)
                yield path

    def read(self, paths: Sequence[str]) -> dict[str, ScannedFile]:
        return {path: self.texts[path] for path in self.read_in_turn(paths)}

    def save(self) -> None:
        if self._cache and self.files_read:
            rows = {path: self.rows[path] for path, text in self.texts.items() if not text.error}
            self._cache.write_bytes(packed_rows(rows))
