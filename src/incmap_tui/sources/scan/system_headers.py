"""The graph and sizes of the standard headers and of libraries, as the local compiler has them."""

import json
import os
import re
import shutil
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from contextlib import suppress
from typing import NamedTuple

from incmap_tui.c_text.standard_headers import STANDARD_HEADERS
from incmap_tui.compiling.database import SEARCH_VARIABLES
from incmap_tui.compiling.messages import first_error, read_setup
from incmap_tui.compiling.preprocessed import READING_FLAGS, OutputReader
from incmap_tui.compiling.processes import Job, Result, Runner
from incmap_tui.compiling.scratch import scratch_folder
from incmap_tui.compiling.search import Resolver
from incmap_tui.model.errors import FormatError
from incmap_tui.model.text import base_name, clean
from incmap_tui.storage.cache import CacheEntry, digest
from incmap_tui.storage.files import file_state

_COMPILERS = ("c++", "g++", "clang++")
# No standard has these, but many projects use them, and some are large.
_OTHER_HEADERS = """
alloca.h byteswap.h cxxabi.h endian.h execinfo.h getopt.h ifaddrs.h malloc.h memory.h sys/epoll.h
sys/file.h sys/mount.h sys/param.h sys/poll.h sys/prctl.h sys/syscall.h sys/sysinfo.h sys/vfs.h
xmmintrin.h emmintrin.h smmintrin.h nmmintrin.h immintrin.h x86intrin.h arm_neon.h
"""
_TIMEOUT = 60.0  # seconds
_MOST_ATTEMPTS = 8
_PLAIN_NAME = re.compile(r"[\w./+-]+")


class SystemHeader(NamedTuple):
    path: str
    bytes: int
    lines: int
    includes: list[str]  # by name


class SystemHeaders(NamedTuple):
    """What the compiler reads for the headers that it was given, in one language."""

    compiler: str
    by_name: dict[str, SystemHeader]
    folders: list[str]  # where it looks for a name in brackets


class CompilerMacros(NamedTuple):
    predefined: dict[str, str]
    of_headers: list[str]  # the reserved names that the standard headers define


def find_compiler() -> str | None:
    # A relative entry of PATH could lead to a program of the checkout's.
    return next((p for p in map(shutil.which, _COMPILERS) if p and os.path.isabs(p)), None)


def _write_includes(path: str, names: Sequence[str]) -> None:
    with open(path, "wb") as file:
        for name in names:
            file.write(os.fsencode(f"#if __has_include(<{name}>)\n#include <{name}>\n#endif\n"))


def _name_in_brackets(spelling: str, path: str, folders: Sequence[str]) -> str:
    """Name a header as a project would have to. A library's own `"utils.h"` is no `<utils.h>`."""
    if not spelling.startswith('"'):
        return spelling[1:-1] or base_name(path)
    names = (path.removeprefix(folder + "/") for folder in folders)
    return min(names, key=len, default=path)


def _headers_in(result: Result, source: str) -> SystemHeaders:
    scratch, setup = os.path.dirname(source), read_setup(result.messages)
    # Some headers refuse this version of the language with #error; the rest are still printed.
    if setup is None or result.abort_cause:
        raise FormatError(result.abort_cause or first_error(result.messages, result.code))
    resolver = Resolver()
    search = resolver.search_of(setup, scratch)
    root, *files = OutputReader(resolver).read(result.output, scratch, source, search).files
    name_of: dict[str, str] = {}
    taken: set[str] = set()
    for include in (include for file in (root, *files) for include in file.includes):
        if include.path not in name_of:
            name = clean(_name_in_brackets(include.spelling, include.path, search.angle_folders))
            name_of[include.path] = clean(include.path) if name in taken else name
            taken.add(name)
    by_name = {
        name_of[file.path]: SystemHeader(
            clean(file.path), file.bytes, file.lines, [name_of[i.path] for i in file.includes]
        )
        for file in files
    }
    return SystemHeaders(clean(setup.compiler), by_name, list(search.angle_folders))


def _macros_in(result: Result) -> dict[str, str]:
    return dict(re.findall(r"^#define (\w+)(?: (.*))?", os.fsdecode(result.output), re.M))


class SystemHeaderReader:
    """It runs the compiler only on files of its own. Each method may raise `FormatError`."""

    def __init__(self, compiler: str, language: str, *, use_cache: bool) -> None:
        self._compiler, self._language, self._use_cache = compiler, language, use_cache
        self.fingerprint = [language, os.path.realpath(compiler), file_state(compiler)]
        self.fingerprint += [os.environ.get(name, "") for name in SEARCH_VARIABLES]
        names = dict.fromkeys([*STANDARD_HEADERS, *_OTHER_HEADERS.split()])
        self._standard = [name for name in names if language != "c" or name.endswith(".h")]

    def _entry(self, kind: str, *more: str) -> CacheEntry | None:
        if not self._use_cache:
            return None
        return CacheEntry([self._compiler], [*self.fingerprint, *more], f"{kind} {self._language}")

    def _run(self, source: str, names: Sequence[str], flags: Sequence[str]) -> Result:
        _write_includes(source, names)
        # C++ always has _GNU_SOURCE, and most C projects ask for it.
        words = [self._compiler, "-x", self._language, "-D_GNU_SOURCE", *flags, "-w", source]
        scratch = os.path.dirname(source)
        ((_, result),) = Runner(scratch, _TIMEOUT).run(
            {source: Job(words, scratch)}, lambda _: None
        )
        return result

    def _read(self, libraries: Sequence[str], flags: Sequence[str]) -> SystemHeaders:
        """Read the standard headers and some libraries. One that stops the compiler is left out."""
        names = [*self._standard, *libraries]
        with scratch_folder() as scratch:
            source = os.path.join(scratch, "standard")
            for _ in range(_MOST_ATTEMPTS):
                result = self._run(source, names, [*READING_FLAGS, *flags])
                fatal = result.messages.rpartition("fatal error")[0]
                lines = re.findall(rf"{re.escape(source)}:(\d+)", fatal)
                if not lines or (place := int(lines[-1]) // 3) < len(self._standard):
                    break
                del names[place]
            else:
                result = self._run(source, names[:place], [*READING_FLAGS, *flags])
            return _headers_in(result, source)

    def _cached(self, entry: CacheEntry | None, read: Callable[[], SystemHeaders]) -> SystemHeaders:
        if data := entry and entry.read_bytes():
            compiler, by_name, folders = json.loads(data)
            return SystemHeaders(
                compiler, {n: SystemHeader(*f) for n, f in by_name.items()}, folders
            )
        headers = read()
        if entry:
            entry.write_bytes(json.dumps(headers).encode())
        return headers

    @property
    def is_cached(self) -> bool:
        entry = self._entry("standard")
        return bool(entry and entry.read_bytes())

    def standard_headers(self) -> SystemHeaders:
        """Read the standard headers. They depend on no project, so one cache entry serves all."""
        return self._cached(self._entry("standard"), lambda: self._read((), ()))

    def with_libraries(
        self, paths: Mapping[str, str], folders: Sequence[str], top: str
    ) -> SystemHeaders:
        """Read the standard headers and a project's libraries, given by name with their paths."""
        names, flags = sorted(paths), [f"-I{folder}" for folder in folders]
        states = [file_state(paths[name]) for name in names]
        entry = self._entry(f"libraries {top} {digest(names)}", *flags, *states)
        return self._cached(entry, lambda: self._read(names, flags))

    def macros(self) -> CompilerMacros:
        entry = self._entry("macros")
        if data := entry and entry.read_bytes():
            return CompilerMacros(*json.loads(data))
        with scratch_folder() as scratch:
            source = os.path.join(scratch, "standard")
            predefined = _macros_in(self._run(source, (), ["-E", "-dM", "-U_GNU_SOURCE"]))
            in_headers = _macros_in(self._run(source, self._standard, ["-E", "-dM"]))
        found = CompilerMacros(predefined, [name for name in in_headers if name.startswith("_")])
        if entry:
            entry.write_bytes(json.dumps(found).encode())
        return found


def find_libraries(names: Iterable[str], folders: Sequence[str], top: str) -> dict[str, str]:
    """Map each name to its path, if these folders have it outside the checkout."""
    libraries = {}
    for name in filter(_PLAIN_NAME.fullmatch, names):
        paths = (os.path.join(folder, name) for folder in folders)
        path = next(filter(os.path.isfile, paths), None)
        if path and not os.path.realpath(path).startswith(top + "/"):
            libraries[name] = path
    return libraries


def system_graph(
    names: Set[str], top: str, language: str, *, use_cache: bool
) -> Mapping[str, SystemHeader]:
    """Return the standard headers and these others by name, or none if no compiler lists them."""
    if compiler := find_compiler():
        with suppress(FormatError):
            reader = SystemHeaderReader(compiler, language, use_cache=use_cache)
            headers = reader.standard_headers()
            if libraries := find_libraries(names - headers.by_name.keys(), headers.folders, top):
                headers = reader.with_libraries(libraries, (), top)
            return headers.by_name
    return {}
