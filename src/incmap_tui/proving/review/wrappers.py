"""A project's own wrappers of system headers, which choose by `#if` where a name comes from.

A wrapper is there because some platform lacks the header, so no include may be added past it.
"""

from collections.abc import Iterator
from functools import cache

from incmap_tui.c_text.branches import Choices, choices_of, simplified
from incmap_tui.c_text.conditions import Conditions, MacroTest, parts_of
from incmap_tui.c_text.owners import Owners
from incmap_tui.c_text.standard_names import c_form, cxx_form
from incmap_tui.c_text.standard_owners import standard_owners_of
from incmap_tui.c_text.system_headers import is_external, is_same_header
from incmap_tui.c_text.tokens import stretches_of
from incmap_tui.model.file_types import is_header, vendor_folder_of
from incmap_tui.proving.review.text_graph import TextGraph


class Wrappers:
    def __init__(self, graph: TextGraph, owners: Owners) -> None:
        self._graph, self._owners = graph, owners
        self.of = cache(self._find_wrappers_of)
        self.is_wrapped = cache(self._is_wrapped)
        self._ways_to = cache(self._find_ways_to)

    def _wraps(self, path: str, header: str) -> bool:
        """Tell whether a file includes the system header, but only under an `#if`."""
        links = [link for link in self._graph.links_of(path) if is_same_header(link.target, header)]
        return bool(links) and all(link.conditions for link in links)

    def _find_wrappers_of(self, header: str) -> list[str]:
        names = {c_form(header[1:-1]), cxx_form(header[1:-1])}
        includers = {path for name in names for path in self._graph.includers.get(f"<{name}>", ())}
        return [path for path in sorted(includers) if self._wraps(path, header)]

    def _is_wrapped(self, header: str) -> bool:
        """Tell whether any of the project's own headers wraps this system header."""
        id_of = self._graph.project.id_of
        return any(is_header(p) and not vendor_folder_of(id_of(p)) for p in self.of(header))

    def _may_give(self, node: str, name: str, header: str) -> bool:
        """Tell whether an include is the header, or what another platform has in its place."""
        if not is_external(node):
            return name in self._owners.declared(node).names
        if is_same_header(node, header) or self._owners.is_unknown(node):
            return True
        return not set(standard_owners_of(name)).isdisjoint(self._owners.with_brought(node))

    def _branches_giving(self, path: str, name: str, header: str) -> Iterator[Choices]:
        for link in self._graph.links_of(path):
            if link.directive and self._may_give(link.target, name, header):
                yield choices_of(link.directive.branch)
        if name in self._owners.declared(path).names:
            for stretch in stretches_of(self._graph.text_of(path).text):
                declaring = stretch.tokens[:1] if stretch.word == "define" else stretch.tokens
                if stretch.word in ("", "define") and name in declaring and stretch.branch:
                    # `#ifndef name` round the declaration is passed over only if it has the name.
                    yield tuple(c for c in choices_of(stretch.branch) if c.argument != name)

    def _find_ways_to(self, path: str, name: str, header: str) -> list[set[MacroTest]]:
        # An unknown header that is included in any case is no alternative to this one.
        ways = [choices for choices in self._branches_giving(path, name, header) if choices]
        return [
            {part for choice in choices for part in parts_of(choice.test)}
            for choices in simplified(ways)
        ]

    def gives_in_every_branch(self, path: str, name: str, header: str, holding: Conditions) -> bool:
        """Tell whether a wrapper supplies the name in each branch that the conditions allow."""
        return any(way.issubset(holding) for way in self._ways_to(path, name, header))
