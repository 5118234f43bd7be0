"""The headers that one file reads, which are hundreds, and are searched for thousands of names."""

from collections.abc import Callable
from functools import cache, cached_property

from incmap_tui.c_text.owners import Owners
from incmap_tui.c_text.standard_owners import all_standard_names
from incmap_tui.c_text.system_headers import is_external, is_same_header
from incmap_tui.proving.review.edited_graph import EditedGraph


class NodeSets:
    """It makes the sets of one edited graph, and each of them only once."""

    def __init__(self, edited: EditedGraph, owners: Owners) -> None:
        self.edited, self._owners = edited, owners
        self._named = 0  # the nodes whose names have been read
        self.of: Callable[[int], NodeSet] = cache(lambda mask: NodeSet(self, mask))
        self.listed = cache(lambda mask: list(edited.nodes_in(mask)))
        self.has_in = cache(self._has_in)
        self._brought_by = cache(self._find_brought_by)

    def _find_brought_by(self, externals: int) -> int:
        brought = map(self._owners.with_brought, self.listed(externals))
        return self.edited.mask_of(node for nodes in brought for node in nodes)

    def _has_in(self, externals: int, name: str) -> bool:
        if self.with_name(externals, name):
            return True
        is_standard = name in all_standard_names()
        return is_standard and any(self._owners.has(node, name) for node in self.listed(externals))

    def with_brought(self, mask: int) -> "NodeSet":
        """Add the standard headers that come with the externals on every platform."""
        return self.of(mask | self._brought_by(mask & self.edited.externals))

    def with_name(self, mask: int, name: str) -> list[str]:
        if unread := mask & ~self._named:
            for node in self.edited.nodes_in(unread):
                self._owners.names_of(node)
            self._named |= unread
        bit_of = self.edited.bit_of
        return [node for node in self._owners.seen_with(name) if bit_of(node) & mask]


class NodeSet:
    def __init__(self, sets: NodeSets, mask: int) -> None:
        self._sets, self._mask = sets, mask

    def __contains__(self, node: str) -> bool:
        return bool(self._sets.edited.bit_of(node) & self._mask)

    @cached_property
    def externals(self) -> list[str]:
        return self._sets.listed(self._mask & self._sets.edited.externals)

    @cached_property
    def files(self) -> list[str]:
        return self._sets.listed(self._mask & ~self._sets.edited.externals)

    def has_header(self, header: str) -> bool:
        """Tell whether it has a header, taking `<cstdio>` and `<stdio.h>` for the same."""
        if not is_external(header):
            return header in self
        return any(is_same_header(node, header) for node in self.externals)

    def with_name(self, name: str) -> list[str]:
        """List the nodes that have a name, less the C++ headers that only happen to bring it."""
        return self._sets.with_name(self._mask, name)

    def has_in_externals(self, name: str) -> bool:
        return self._sets.has_in(self._mask & self._sets.edited.externals, name)
