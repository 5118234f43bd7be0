"""The headers outside a project, such as `<vector>`, as one machine has them."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from incmap_tui.c_text.standard_headers import STANDARD_HEADERS
from incmap_tui.c_text.standard_names import StandardHeader, c_form, cxx_form, standard_headers

_STANDARD = frozenset(STANDARD_HEADERS)
_NOT_IN_TABLE = StandardHeader()
# Each operating system has its own version of these, with includes of its own.
_OF_THE_SYSTEM = re.compile(
    r"<(?:(?:arpa|asm|bits|ext|linux|mach|machine|net\w*|sys)/.*"
    r"|(?:alloca|byteswap|endian|err|execinfo|features|getopt|ifaddrs|link|malloc|memory|mntent"
    r"|paths|pty|resolv|syscall|ucontext|utmp|wait|\w*intrin)\.h)>"
)


def is_external(node: str) -> bool:
    """Tell a header outside the project, which is named as `<vector>` is, from a file's path."""
    return node.startswith("<")


@cache
def table_entry(node: str) -> StandardHeader:
    """Look a header up in the table of standard names. One that it lacks has an empty entry."""
    if not is_external(node):
        return _NOT_IN_TABLE
    return standard_headers().get(node[1:-1], _NOT_IN_TABLE)


def is_in_table(node: str) -> bool:
    return table_entry(node) is not _NOT_IN_TABLE


def is_of_c(node: str) -> bool:
    """Tell a header such as `<stdio.h>`, `<cstdio>` or `<zlib.h>` from one of C++."""
    return c_form(node[1:-1]).endswith(".h")


def iso_names_of(node: str) -> frozenset[str]:
    """Return the names that the standards of C and C++ give a header, without those of POSIX."""
    return table_entry(f"<{cxx_form(node[1:-1])}>").in_std


@cache
def is_same_header(first: str, second: str) -> bool:
    """Compare two nodes, taking `<cstdio>` and `<stdio.h>` for the same."""
    if is_external(first) and is_external(second):
        return c_form(first[1:-1]) == c_form(second[1:-1])
    return first == second


@cache
def is_library(node: str) -> bool:
    """Tell whether a header is a library's, such as Boost's, and so the same on every platform."""
    is_of_platform = node[1:-1] in _STANDARD or _OF_THE_SYSTEM.fullmatch(node)
    return is_external(node) and not is_of_platform


class SystemIncludes(NamedTuple):
    """What a compiler was seen to read. With no compiler, both are empty."""

    paths: Mapping[str, str] = {}  # by node
    includes: Mapping[str, set[tuple[str, str]]] = {}  # the spellings and paths in each file

    def files_of(self, node: str, *, only_own: bool) -> Iterator[str]:
        """Yield the files that a header reads. `only_own` stops at the other standard headers."""
        paths = [self.paths[node]] if node in self.paths else []
        seen = set(paths)
        for path in paths:
            yield path
            for spelling, target in self.includes.get(path, ()):
                is_other = spelling in _STANDARD and not is_same_header(f"<{spelling}>", node)
                if target not in seen and not (only_own and is_other):
                    seen.add(target)
                    paths.append(target)

    def standard_headers_in(self, node: str) -> set[str]:
        """Return the standard headers that a library's own files include."""
        return {
            f"<{spelling}>"
            for path in self.files_of(node, only_own=True)
            for spelling, _ in self.includes.get(path, ())
            if spelling in _STANDARD
        }
