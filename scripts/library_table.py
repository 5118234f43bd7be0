"""Remake the table of the standard names that each C++ header brings in two real libraries.

python scripts/library_table.py CLANG

CLANG is a `clang++` that finds a current libstdc++ and a current libc++.
"""

import re
import subprocess
import sys
import textwrap
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from incmap_tui.c_text import libraries
from incmap_tui.c_text.standard_names import standard_headers
from incmap_tui.c_text.tokens import is_name

HEADERS = """
algorithm array atomic bitset chrono condition_variable deque exception filesystem fstream
functional future initializer_list iomanip ios iosfwd iostream istream iterator limits list locale
map memory mutex new numeric optional ostream queue random regex set shared_mutex span sstream stack
stdexcept streambuf string string_view system_error thread tuple type_traits typeinfo unordered_map
unordered_set utility variant vector
""".split()  # noqa: SIM905
LIBRARIES = {
    "_GLIBCXX_RELEASE": ["-stdlib=libstdc++"],
    "_LIBCPP_VERSION": ["-stdlib=libc++", "-D_LIBCPP_REMOVE_TRANSITIVE_INCLUDES"],
}
# The first shows that a name is declared. The others show that a class is defined too.
USES = [
    "using ::{}",
    *(
        f"int a = sizeof({{}}{each})"
        for each in ("", "<char>", "<int, int>", "<int, 1>", "<void()>")
    ),
]


def run(flags: list[str], text: str) -> subprocess.CompletedProcess[str]:
    command = [sys.argv[1], "-std=c++20", "-w", *flags, "-xc++", "-"]
    return subprocess.run(command, input=text, text=True, capture_output=True, check=False)


def failing_uses(headers: list[str], flags: list[str], names: list[str]) -> set[tuple[str, str]]:
    """Return the pairs of a name and a use of it that do not compile after these headers."""
    lines = [f"#include <{header}>" for header in headers]
    uses = {}
    for name in names:
        lines.append("#if 1" if "::" in name else f"#ifndef {name}")
        for use in USES if "::" in name else USES[:1]:
            lines.append(f"namespace n{len(lines)} {{ {use.format(name)}; }}")
            uses[len(lines)] = name, use
        lines.append("#endif")
    checking = ["-fsyntax-only", "-ferror-limit=0", "-fno-spell-checking", "-fno-caret-diagnostics"]
    errors = run([*flags, *checking], "\n".join(lines)).stderr
    return {uses[int(line)] for line in re.findall(r"^<stdin>:(\d+):\d+: error", errors, re.M)}


def names_by_header(flags: list[str], names: list[str]) -> list[set[str]]:
    """For each header, return the names that are as usable after it as after all the headers."""
    failing_anyway = failing_uses(HEADERS, flags, names)
    names = [name for name in names if (name, USES[0]) not in failing_anyway]
    with ThreadPoolExecutor(2) as pool:
        failing = pool.map(lambda header: failing_uses([header], flags, names), HEADERS)
    return [set(names) - {name for name, _ in each - failing_anyway} for each in failing]


def main() -> None:
    entries = standard_headers().values()
    names = {f"std::{name}" for entry in entries for name in entry.in_std}
    names = sorted(names.union(*(entry.global_names for entry in entries)))
    names = [name for name in names if is_name(name.removeprefix("std::"))]
    masks = {name: [0] * len(LIBRARIES) for name in names}
    for library, flags in enumerate(LIBRARIES.values()):
        for bit, given in enumerate(names_by_header(flags, names)):
            for name in given:
                masks[name][library] |= 1 << bit
    rows = defaultdict(list)
    for name, own in masks.items():
        if any(own):
            rows[" ".join(f"{mask:x}" for mask in own)].append(name)
    versions = []
    for macro, flags in LIBRARIES.items():
        expanded = run([*flags, "-E", "-P"], f"#include <version>\n{macro}").stdout
        versions.append(f"{macro} {expanded.split()[-1]}")
    lines = [f"# Made by scripts/library_table.py, with {' and '.join(versions)}."]
    for words in (HEADERS, *([key, *own] for key, own in sorted(rows.items()))):
        lines.append(textwrap.fill(" ".join(words), 100, subsequent_indent="  "))
    Path(libraries.TABLE).write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
