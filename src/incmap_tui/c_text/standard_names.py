"""Which standard header owns which name, from the table beside this file."""

import os
import re
from functools import cache
from typing import NamedTuple

_TABLE = os.path.join(os.path.dirname(__file__), "standard_names.txt")
_ROW = re.compile(r"^([\w.]+)(::|:|>) (.*(?:\n .*)*)", re.M)

IN_EVERY_HEADER = frozenset(["size_t", "NULL", "ptrdiff_t"])
# Each library's containers and strings need these, so they come with any of them.
_IN_EVERY_CONTAINER = """
advance allocator begin conditional copy decay declval distance enable_if end equal equal_to
false_type fill fill_n forward get hash initializer_list integral_constant is_same iterator_traits
less make_pair max min move next pair prev remove_cv remove_reference reverse_iterator size swap
true_type
"""
IN_EVERY_CONTAINER = frozenset(_IN_EVERY_CONTAINER.split())
CONTAINERS = frozenset(
    ["deque", "list", "map", "memory", "set", "string", "unordered_map", "unordered_set", "vector"]
)
FOUND_BY_ARGUMENTS = ("algorithm", "numeric")  # people call their functions with no `std::`


class StandardHeader(NamedTuple):
    in_std: frozenset[str] = frozenset()
    global_names: frozenset[str] = frozenset()
    brings: frozenset[str] = frozenset()  # other headers, directly or not


def cxx_form(name: str) -> str:
    """`cstdio` for `stdio.h`; any other as it is."""
    is_of_c = name.endswith(".h") and name in standard_headers() and name != "complex.h"
    return "c" + name[:-2] if is_of_c else name


def c_form(name: str) -> str:
    other = name[1:] + ".h"
    return other if cxx_form(other) == name else name


@cache
def standard_headers() -> dict[str, StandardHeader]:
    with open(_TABLE, encoding="ascii") as file:
        rows = {
            (name, sign): frozenset(rest.split()) for name, sign, rest in _ROW.findall(file.read())
        }

    def row(name: str, sign: str) -> frozenset[str]:
        return rows.get((name, sign), frozenset())

    def brought(name: str) -> frozenset[str]:
        return row(name, ">").union(*map(brought, row(name, ">")))

    names = [name for name, sign in rows if sign == ":"]
    table = {n: StandardHeader(row(n, ":"), row(n, "::"), brought(n)) for n in names}
    for name in (name for name in names if name.endswith(".h")):
        own, in_cxx = row(name, ":"), "c" + name[:-2]
        global_names = own | row(name, "::")
        table[name] = StandardHeader(frozenset(), global_names, brought(name))
        if name != "complex.h":
            others = frozenset("c" + other[:-2] for other in brought(name))
            table[in_cxx] = StandardHeader(own | row(in_cxx, ":"), global_names, others)
    return table
