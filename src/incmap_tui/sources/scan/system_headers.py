"""The graph and sizes of the standard headers, from one run of the local compiler."""

import json
import os
import shutil
from typing import NamedTuple

from incmap_tui.c_text.standard_headers import STANDARD_HEADERS
from incmap_tui.compiling.database import SEARCH_VARIABLES
from incmap_tui.compiling.messages import first_error, read_setup
from incmap_tui.compiling.preprocessed import READING_FLAGS, OutputReader
from incmap_tui.compiling.processes import Job, Runner
from incmap_tui.compiling.scratch import scratch_folder
from incmap_tui.compiling.search import Resolver
from incmap_tui.model.errors import FormatError
from incmap_tui.model.evidence import Evidence, Origin
from incmap_tui.model.graph import Kind, Known
from incmap_tui.model.text import base_name, clean
from incmap_tui.model.units import BYTES, LINES
from incmap_tui.sources.interface import NodeRecord, external_key
from incmap_tui.storage.cache import CacheEntry
from incmap_tui.storage.files import file_state

_COMPILERS = ("c++", "g++", "clang++")
# No standard has these, but many projects use them, and some are large.
_OTHER_HEADERS = """
alloca.h byteswap.h cxxabi.h endian.h execinfo.h getopt.h ifaddrs.h malloc.h memory.h sys/epoll.h
sys/file.h sys/mount.h sys/param.h sys/poll.h sys/prctl.h sys/syscall.h sys/sysinfo.h sys/vfs.h
xmmintrin.h emmintrin.h smmintrin.h nmmintrin.h immintrin.h x86intrin.h arm_neon.h
"""
_TIMEOUT = 60.0  # seconds
_BY_COMPILER = Origin(Evidence.STATED, 5, "by the local compiler, inside a standard header")


class SystemHeader(NamedTuple):
    path: str
    bytes: int
    lines: int
    includes: list[str]  # by name


class SystemHeaders(NamedTuple):
    compiler: str
    by_name: dict[str, SystemHeader]

    def records(self, keys: set[str]) -> dict[str, NodeRecord]:
        """Of those that are among these externals, and all that they include."""
        names = [name for name in self.by_name if external_key(name) in keys]
        records: dict[str, NodeRecord] = {}
        for name in names:
            key, header = external_key(name), self.by_name[name]
            if key not in records:
                records[key] = NodeRecord(
                    key=key,
                    kind=Kind.EXTERNAL,
                    name=name,
                    path=header.path,
                    known=Known.ALL,
                    includes=dict.fromkeys(map(external_key, header.includes), _BY_COMPILER),
                    weights={BYTES.name: header.bytes, LINES.name: header.lines},
                )
                names += header.includes
        return records


def find_compiler() -> str | None:
    # A relative entry of PATH could lead to a program of the checkout's.
    return next((p for p in map(shutil.which, _COMPILERS) if p and os.path.isabs(p)), None)


def _preprocess(compiler: str, language: str, scratch: str) -> SystemHeaders:
    names = [*STANDARD_HEADERS, *_OTHER_HEADERS.split()]
    names = [name for name in names if language != "c" or name.endswith(".h")]
    source = os.path.join(scratch, "standard")
    with open(source, "w") as file:
        file.writelines(f"#if __has_include(<{n}>)\n#include <{n}>\n#endif\n" for n in names)
    # C++ always has _GNU_SOURCE, and most C projects ask for it.
    job = Job([compiler, "-x", language, "-D_GNU_SOURCE", *READING_FLAGS, "-w", source], scratch)
    ((_, result),) = Runner(scratch, _TIMEOUT).run({source: job}, lambda done: None)
    setup = read_setup(result.messages)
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
            name = clean(include.spelling[1:-1] or base_name(include.path))
            name_of[include.path] = clean(include.path) if name in taken else name
            taken.add(name)
    by_name = {
        name_of[file.path]: SystemHeader(
            clean(file.path), file.bytes, file.lines, [name_of[i.path] for i in file.includes]
        )
        for file in files
    }
    return SystemHeaders(clean(setup.compiler), by_name)


class SystemHeaderReader:
    """Its result depends on no project, so one cache entry serves them all."""

    def __init__(self, compiler: str, language: str, *, use_cache: bool) -> None:
        self._compiler, self._language = compiler, language
        self.fingerprint = [language, os.path.realpath(compiler), file_state(compiler)]
        self.fingerprint += [os.environ.get(name, "") for name in SEARCH_VARIABLES]
        entry = CacheEntry([compiler], self.fingerprint, kind=f"standard {language}")
        self._entry = entry if use_cache else None

    def cached(self) -> SystemHeaders | None:
        data = self._entry and self._entry.read_bytes()
        if not data:
            return None
        compiler, by_name = json.loads(data)
        return SystemHeaders(compiler, {n: SystemHeader(*fields) for n, fields in by_name.items()})

    def run_compiler(self) -> SystemHeaders:
        """Raises `FormatError` if it is neither GCC nor Clang, or fails."""
        with scratch_folder() as scratch:
            headers = _preprocess(self._compiler, self._language, scratch)
        if self._entry:
            self._entry.write_bytes(json.dumps(headers).encode())
        return headers
