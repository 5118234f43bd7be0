"""Keeps a list to the measured platform, where the project sets up the system's headers.

Only this machine's headers show which macros they test. Another platform's may test one that
the project sets, and the list would be read before it.
"""

import re
from functools import cache

from incmap_tui.c_text.effects import system_setting_in
from incmap_tui.compiling.search import Resolver, Search

# The narrower come first: Android also has __linux__.
PLATFORM_MACROS = (
    *("__ANDROID__", "__linux__", "__APPLE__", "__DragonFly__", "__FreeBSD__", "__NetBSD__"),
    *("__OpenBSD__", "__sun", "_AIX", "__HAIKU__", "__CYGWIN__", "__MINGW32__", "__EMSCRIPTEN__"),
)
# A branch that needs one of these is never taken under another's `platform_lines`.
EXCLUSIVE_MACROS = ("_WIN32", "_MSC_VER", *(m for m in PLATFORM_MACROS if m != "__ANDROID__"))
# One platform has several libraries, whose macros are set only once a header has been read.
_C_LIBRARIES = ("<gnu/stubs.h>", "<bits/alltypes.h>", "<newlib.h>")  # glibc, musl, newlib
_CPP_LIBRARIES = ("<__config>", "<bits/c++config.h>")  # libc++, libstdc++
_RESERVED_OR_OF_WINDOWS = re.compile(r"_+[A-Z]\w*|NO[A-Z]{2,}")


@cache
def is_for_the_system(macro: str) -> bool:
    return bool(system_setting_in(f"#define {macro}\n"))


def may_be_for_the_system(macro: str) -> bool:
    return bool(_RESERVED_OR_OF_WINDOWS.fullmatch(macro)) or is_for_the_system(macro)


def platform_lines(platform_macro: str, search: Search) -> tuple[str, ...]:
    """Give the `#if`s that hold only with this platform's libraries; none if it is unknown."""
    lines = [f"#ifdef {platform_macro}"] if platform_macro else []
    resolver, tests = Resolver(), []
    for names in (_C_LIBRARIES, _CPP_LIBRARIES):
        present = [name for name in names if resolver.resolve(search, "/", name)]
        tests += [f"__has_include({name})" for name in present[:1]]
    if tests:
        lines.append("#if " + " && ".join(tests))
    return tuple(lines)
