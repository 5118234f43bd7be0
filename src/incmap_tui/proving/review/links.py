"""A file's links, and which of their `#if`s may come before their macro is defined."""

from collections.abc import Callable, Iterable, Set
from dataclasses import replace
from typing import NamedTuple

from incmap_tui.c_text.conditions import Conditions, MacroTest, macros_in
from incmap_tui.c_text.directives import Directive
from incmap_tui.model.file_types import is_configuration_header, is_header
from incmap_tui.model.reachable import reachable
from incmap_tui.proving.review.macro_index import PREDEFINED, MacroIndex


class IncludeLink(NamedTuple):
    """One file that one `#include` may lead to."""

    target: str  # a real path in the project, or else `<spelling>`
    conditions: Conditions  # none if every branch of its `#if` has the same include
    is_certain: bool  # no other file fits its spelling
    is_taken: bool  # by some build
    directive: Directive | None  # None if a flag forces it


def _sure_targets(links: Iterable[IncludeLink]) -> set[str]:
    return {link.target for link in links if not link.conditions}


class EarlyTests:
    """An early test may turn out otherwise than the same test does further on."""

    def __init__(
        self,
        macros: MacroIndex,
        links_of: Callable[[str], list[IncludeLink]],
        above: Callable[[str], Set[str]],
    ) -> None:
        self._macros, self._links_of, self._above = macros, links_of, above

    def _headers_defining(self, macro: str, path: str) -> set[str]:
        """Return those that may be read with a file. A build's settings come before all else."""
        definers = self._macros.definers.get(macro, set())
        if path in definers or PREDEFINED.fullmatch(macro):
            return set()
        if any(map(is_configuration_header, definers)):
            return set()
        headers = filter(is_header, definers)
        return {each for each in headers if not self._above(each).isdisjoint(self._above(path))}

    def _is_early(self, macro: str, path: str, links: list[IncludeLink], place: int) -> bool:
        headers = self._headers_defining(macro, path)
        if not headers:
            return False
        earlier = [link for link in links[:place] if link.conditions != links[place].conditions]
        if not any(link.target in self._above(each) for each in headers for link in earlier):
            return True
        read = reachable(_sure_targets(earlier), lambda node: _sure_targets(self._links_of(node)))

        def unread_targets(own: list[IncludeLink]) -> set[str]:
            return {link.target for link in own} - read

        starts = unread_targets(links[place:])
        later = reachable(starts, lambda node: unread_targets(self._links_of(node)))
        return headers.isdisjoint(read) and not headers.isdisjoint(later)

    def marked(self, path: str, links: list[IncludeLink]) -> list[IncludeLink]:
        def mark(test: MacroTest, place: int) -> MacroTest:
            is_early = any(self._is_early(each, path, links, place) for each in macros_in((test,)))
            return replace(test, early_in=path) if is_early else test

        marked = list(links)
        for place, link in enumerate(links):
            if link.conditions:
                tests = tuple(mark(test, place) for test in link.conditions)
                marked[place] = link._replace(conditions=tests)
        return marked
