"""Which standard header owns a name, as a file mentions it."""

from collections import defaultdict
from functools import cache

from incmap_tui.c_text.file_uses import FileUses
from incmap_tui.c_text.mentions import Access, Mention, Usage
from incmap_tui.c_text.standard_names import FOUND_BY_ARGUMENTS, standard_headers
from incmap_tui.c_text.system_headers import is_in_table, is_of_c, iso_names_of, table_entry

IOSFWD = "<iosfwd>"


@cache
def _standard_owners_by_name() -> dict[str, list[str]]:
    """Map each name of the table to its headers, the one that people would choose first."""
    nodes = defaultdict(list)
    for header, entry in standard_headers().items():
        if header != "iosfwd":
            for name in entry.in_std | entry.global_names:
                nodes[name].append(f"<{header}>")
    for name in standard_headers()["sys/types.h"].global_names - {"size_t", "time_t", "clock_t"}:
        nodes[name].sort(key=lambda node: node != "<sys/types.h>")
    return dict(nodes)


@cache
def all_standard_names() -> frozenset[str]:
    return frozenset(_standard_owners_by_name())


@cache
def global_standard_names() -> frozenset[str]:
    return frozenset().union(*(entry.global_names for entry in standard_headers().values()))


@cache
def is_of_cxx(node: str) -> bool:
    """Tell whether a node is one of C++'s own standard headers, such as <map> but not <cstdio>."""
    return is_in_table(node) and not is_of_c(node)


@cache
def standard_prefixes() -> frozenset[str]:
    """Return the first words of the standard names, such as the `O` of `O_RDONLY`."""
    return frozenset(map(first_word_of, all_standard_names()))


def first_word_of(name: str) -> str:
    return name.lstrip("_").partition("_")[0]


def standard_owners_of(name: str) -> list[str]:
    return _standard_owners_by_name().get(name, [])


def is_only_in_std(name: str) -> bool:
    """Tell whether the standard library has this name, but only after `std::`."""
    return any(name not in table_entry(node).global_names for node in standard_owners_of(name))


def owns_by_the_standard(node: str, mention: Mention, uses: FileUses) -> bool:
    entry, name = table_entry(node), mention.name
    if mention.access == Access.STD:
        return name in entry.in_std
    if mention.access != Access.PLAIN:
        return False
    is_found_by_arguments = mention.usage == Usage.CALL and node[1:-1] in FOUND_BY_ARGUMENTS
    is_in_std = name in entry.in_std and (uses.sees_std or is_found_by_arguments)
    is_scope = name in uses.scopes and mention.usage != Usage.CALL  # as in `log::Reader`
    return is_in_std or (name in entry.global_names and not is_scope)


def standard_owner(mention: Mention, uses: FileUses) -> str | None:
    """Return the standard header that a file should include for this mention, if there is one."""
    nodes = standard_owners_of(mention.name)
    return next((node for node in nodes if owns_by_the_standard(node, mention, uses)), None)


def is_of_iso(mention: Mention, uses: FileUses) -> bool:
    """Tell whether C or C++ has the name. Windows has many of POSIX's in headers of its own."""
    owner = standard_owner(mention, uses)
    return owner is not None and mention.name in iso_names_of(owner)
