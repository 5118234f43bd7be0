"""Which header of C, C++ or POSIX owns which name, from the table beside this file."""

import os
import re
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from incmap_tui.c_text.standard_headers import ISO_HEADERS
from incmap_tui.model.reachable import reachable

_TABLE = os.path.join(os.path.dirname(__file__), "standard_names.txt")
_ROW = r"(?m)^([\w./,]+)(::|:|>|\+)(.*(?:\n .*)*)"

IN_EVERY_HEADER = frozenset(["size_t", "NULL", "ptrdiff_t"])
_COMMON_MEMBERS = """
append at back begin c_str clear count data empty end erase find first front get insert length
push_back release reserve reset resize second size str swap value
"""
# After a `.`, these are far likelier a standard container's than one of the project's classes'.
COMMON_MEMBERS = frozenset(_COMMON_MEMBERS.split())
FOUND_BY_ARGUMENTS = ("algorithm", "numeric")  # people call their functions with no `std::`


class StandardHeader(NamedTuple):
    """What the table says of one header."""

    in_std: frozenset[str] = frozenset()
    global_names: frozenset[str] = frozenset()
    brings: frozenset[str] = frozenset()  # other headers, directly or not
    also_gives: frozenset[str] = frozenset()  # names that it does not own


def cxx_form(name: str) -> str:
    """Turn `stdio.h` into `cstdio`. The name of a header that has no such form stays as it is."""
    other = f"c{name[:-2]}"
    has_form = name.endswith(".h") and {name, other} <= ISO_HEADERS and name != "complex.h"
    return other if has_form else name


def c_form(name: str) -> str:
    """Turn `cstdio` into `stdio.h`. The name of a header that has no such form stays as it is."""
    other = name[1:] + ".h"
    return other if cxx_form(other) == name else name


@cache
def standard_headers() -> dict[str, StandardHeader]:
    """Read the table. Its keys are names such as `vector`, `stdio.h` and `cstdio`."""
    rows: dict[str, dict[str, frozenset[str]]] = defaultdict(lambda: defaultdict(frozenset))
    with open(_TABLE, encoding="ascii") as file:
        for names, sign, words in re.findall(_ROW, file.read()):
            for name in names.split(","):
                rows[name][sign] |= frozenset(words.split())
    table: dict[str, StandardHeader] = {}
    # C's come last, as each also makes the entry of its C++ form.
    for name in sorted(rows, key=lambda name: name.endswith(".h")):
        row = rows[name]
        brings = frozenset(reachable(row[">"], lambda other: set(rows[other][">"])))
        if not name.endswith(".h"):
            table[name] = StandardHeader(row[":"], row["::"], brings, row["+"])
            continue
        global_names = row[":"] | row["::"]
        table[name] = StandardHeader(frozenset(), global_names, brings, row["+"])
        if (in_cxx := cxx_form(name)) != name:
            in_std = row[":"] | rows[in_cxx][":"]
            table[in_cxx] = StandardHeader(in_std, global_names, frozenset(map(cxx_form, brings)))
    return table
