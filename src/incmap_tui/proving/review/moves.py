"""The include that a file gets when a cut takes one away from it, and under which `#if`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from incmap_tui.c_text.conditions import Conditions, MacroTest, macros_in, together
from incmap_tui.compiling.messages import FileLine
from incmap_tui.model.file_types import is_header
from incmap_tui.proving.edits import UNEDITED, Cut, Edit, Edits
from incmap_tui.proving.review.needs import Need, links_cut
from incmap_tui.proving.review.owners import Owners
from incmap_tui.proving.review.placing import Placer
from incmap_tui.proving.review.text_graph import EditedGraph, IncludeLink, TextGraph, is_external

_REFUSES_INCLUDERS = re.compile(r"#\s*error\b.*(?i:includ)|IWYU pragma: *private")


def _shared(groups: Sequence[Conditions]) -> Conditions:
    return tuple(test for test in groups[0] if all(test in group for group in groups))


class Mover:
    def __init__(self, graph: TextGraph, owners: Owners, placer: Placer) -> None:
        self._graph, self._owners, self._placer = graph, owners, placer
        self._unedited, self._stands_alone = EditedGraph(graph, UNEDITED), cache(self._is_whole)
        self._route = cache(self._find_route)
        self._on_the_way_to = cache(lambda path: frozenset(graph.leading_to(path)))

    def _without_guard(self, path: str, conditions: Conditions) -> Conditions:
        """One of an unusual form reads as a condition."""
        names = self._owners.declared(path).names

        def is_guard(test: MacroTest) -> bool:
            return not test.holds and test.text.startswith("defined(") and test.text[8:-1] in names

        return tuple(test for test in conditions if not is_guard(test))

    def _is_whole(self, header: str, includer: str) -> bool:
        """Whether any file may include it: it leans on nothing that the includer has read."""
        if is_external(header):
            return True
        text = self._graph.text_of(header, UNEDITED).text
        if not is_header(header) or _REFUSES_INCLUDERS.search(text):
            return False
        owners, graph, uses = self._owners, self._unedited, self._owners.uses_of(header)
        own, lacking = graph.possibly_read(header), set(uses.by_name)
        for node in graph.nodes_in(own):
            lacking = lacking - owners.names_of(node)
        return not any(
            owners.owns(node, mention, uses)
            for node in graph.nodes_in(graph.possibly_read(includer) & ~own)
            for name in lacking & owners.names_of(node)
            for mention in uses.by_name[name]
            if not (mention.is_declarator or mention.is_hidden)
        )

    def target_of(self, cut: Cut) -> str:
        return links_cut(self._graph, cut)[0].target

    def conditions_of_cut(self, cut: Cut) -> Conditions:
        conditions = _shared([link.conditions for link in links_cut(self._graph, cut)])
        return self._without_guard(cut.includer, conditions)

    def _find_route(self, path: str, cut: Cut) -> tuple[IncludeLink | None, Conditions]:
        """The file's first include that leads to the cut, and what must hold on the way."""
        routes, on_the_way = [], self._on_the_way_to(cut.includer)
        for first in self._graph.links_of(path, UNEDITED):
            reached = {first.target: self._without_guard(path, first.conditions)}
            waiting = [first.target] if first.directive and first.target in on_the_way else []
            for node in waiting:
                for link in self._graph.links_of(node, UNEDITED):
                    if link.target not in on_the_way:
                        continue
                    conditions = together(
                        reached[node],
                        self._without_guard(node, link.conditions) if link.conditions else (),
                    )
                    if link.target not in reached or len(conditions) < len(reached[link.target]):
                        reached[link.target] = conditions
                        waiting.append(link.target)
            if cut.includer in waiting:
                routes.append((first, reached[cut.includer]))
        taken = [link for link, _ in routes if link.is_taken]
        return (taken[0] if taken else None), _shared(
            [conditions for _, conditions in routes] or [()]
        )

    def _conditions_for(self, path: str, cut: Cut, header: str) -> Conditions:
        """A standard header is there on every platform, whichever way led to it."""
        own = self.conditions_of_cut(cut) if header == self.target_of(cut) else ()
        if any(self._owners.standard(header)):
            return own
        return together(self._route(path, cut)[1], self.conditions_of_cut(cut))

    def addition_for_error(self, error: FileLine, cut: Cut, *, tidily: bool) -> Edit:
        """In its sorted place; or else next to the include that used to bring it."""
        path, header = error.file, self.target_of(cut)
        conditions, brought = self._conditions_for(path, cut, header), self._route(path, cut)[0]
        if tidily or not (brought and brought.directive):
            return self._placer.addition(path, header, conditions, error.line)
        span = brought.directive.span
        spelling = cut.spelling if is_external(header) else self._placer.spelling_for(path, header)
        block = self._placer.block(
            path, spelling, tuple(t for t in conditions if t not in brought.conditions)
        )
        # The error may lie in a header that needs this one before it.
        return Edit(path, span.start if error.line < span.stop else span.stop, added=block)

    def _is_testable(self, path: str, conditions: Conditions, before: int) -> bool:
        """Below the file's first includes: not if a later one may set one of the macros."""
        if not conditions:
            return True
        line, macros, graph = (
            self._placer.after_includes(path, before),
            macros_in(conditions),
            self._unedited,
        )
        later = (
            n for n in graph.links_of(path) if n.directive and line <= n.directive.line < before
        )
        files = (
            file for link in later for file in graph.files_in(graph.possibly_read(link.target))
        )
        is_set = any(macros & self._owners.declared(file).names for file in files)
        return not is_set and self._placer.is_testable_at(path, conditions, line)

    def addition_for_needs(self, cut: Cut, needs: Sequence[Need]) -> Edit | None:
        """Those of one file for one header. None where no include is sure to be right."""
        path, header = needs[0].path, needs[0].header
        is_standard, own = any(self._owners.standard(header)), set(self.conditions_of_cut(cut))
        is_wrapped = not own.issuperset(needs[0].conditions)
        if not is_standard and (is_wrapped or self._owners.is_unknown(header)):
            header = self.target_of(cut)  # it knows when to read the other
        if not self._stands_alone(header, cut.includer):
            header = self.target_of(cut)
            if not self._stands_alone(header, cut.includer):
                return None
        line = min(need.line for need in needs)
        where = self._without_guard(path, _shared([need.mention.conditions for need in needs]))
        if not self._is_testable(path, where, line):
            where = ()
        if path == cut.includer and header == self.target_of(cut) and own.issuperset(where):
            return None
        if not is_external(header) and header in self._on_the_way_to(path) and path != cut.includer:
            return None  # it would close a cycle
        conditions = together(where, self._conditions_for(path, cut, header))
        is_testable = self._is_testable(path, conditions, line)
        return self._placer.addition(path, header, conditions, line) if is_testable else None

    def additions_for_needs(self, cut: Cut, needs: Iterable[Need]) -> Edits:
        """Those of one file. Empty unless all can be met."""
        by_header = defaultdict(list)
        for need in needs:
            by_header[need.header].append(need)
        edits = [self.addition_for_needs(cut, group) for group in by_header.values()]
        return UNEDITED if None in edits else Edits(filter(None, edits))
