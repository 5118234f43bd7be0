"""The include that a file gets when a cut takes one away from it, and under which `#if`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from incmap_tui.c_text.conditions import Conditions, macros_in, shared_by, together
from incmap_tui.c_text.standard_headers import ISO_HEADERS
from incmap_tui.c_text.system_headers import is_external
from incmap_tui.compiling.messages import FileLine
from incmap_tui.model.file_types import is_header
from incmap_tui.proving.edits import UNEDITED, Cut, Edit, Edits
from incmap_tui.proving.review.placing import Placer
from incmap_tui.proving.review.use_judge import Knowledge, Need

_REFUSES_INCLUDERS = re.compile(r"#\s*error\b.*(?i:includ)|IWYU pragma: *private")


class Mover:
    """A file gets a header only where it read it before, or if every platform has that header."""

    def __init__(self, known: Knowledge, placer: Placer) -> None:
        self._graph, self._owners, self._routes = known.graph, known.owners, known.routes
        self._wrappers, self._placer = known.wrappers, placer
        self._stands_alone = cache(self._find_stands_alone)

    def _find_stands_alone(self, header: str, includer: str) -> bool:
        """Tell whether any file may include a header: it leans on nothing read before it."""
        if is_external(header):
            return True
        if not is_header(header) or _REFUSES_INCLUDERS.search(self._graph.text_of(header).text):
            return False
        graph = self._routes.unedited
        return not any(
            self._leans_on(header, read(header), read(includer))
            for read in (graph.possibly_read, graph.surely_read)
        )

    def _leans_on(self, header: str, own: int, beside: int) -> bool:
        """Tell whether a header uses a name that only the nodes beside it have."""
        owners, graph, uses = self._owners, self._routes.unedited, self._owners.uses_of(header)
        lacking = set(uses.by_name)
        for node in graph.nodes_in(own):
            lacking -= {name for name in lacking & owners.names_of(node) if owners.has(node, name)}
        for node in graph.nodes_in(beside & ~own):
            for name in lacking & owners.names_of(node):
                for mention in uses.by_name[name]:
                    is_sure_use = not (mention.is_declarator or mention.is_hidden)
                    if is_sure_use and owners.owns(node, mention, uses):
                        return True
        return False

    def _is_on_every_platform(self, header: str) -> bool:
        is_of_iso = is_external(header) and header[1:-1] in ISO_HEADERS
        return is_of_iso and not self._wrappers.is_wrapped(header)

    def _conditions_for(self, path: str, cut: Cut, header: str) -> Conditions:
        """Return the conditions that an added include must keep from the way that led to it."""
        own = self._routes.conditions_of_cut(cut)
        if self._is_on_every_platform(header):
            return own if header == self._routes.target_of(cut) else ()
        return together(self._routes.conditions_on_the_way(path, cut.includer), own)

    def _placed(
        self, path: str, cut: Cut, header: str, conditions: Conditions, before: int
    ) -> Edit | None:
        """Add an include no higher than the settings that the file had where it read the cut."""
        source = cut.directives[0].line if path == cut.includer else before
        for link in self._graph.links_of(path):
            is_sure_way = link.target in self._graph.above(cut.includer) and not link.conditions
            if link.directive and is_sure_way:
                source = min(source, link.directive.line)
        return self._placer.addition(path, header, conditions, before, source)

    def addition_for_error(self, error: FileLine, cut: Cut, *, in_sorted_place: bool) -> Edit:
        """Give the cut include to a file that failed, sorted or beside the one that brought it."""
        path, header = error.file, self._routes.target_of(cut)
        conditions = self._conditions_for(path, cut, header)
        brought = self._routes.route(path, cut.includer).first
        placed = self._placed(path, cut, header, conditions, error.line)
        if placed and (in_sorted_place or not (brought and brought.directive)):
            return placed
        spelling = cut.spelling if is_external(header) else self._placer.spelling_for(path, header)
        if not (brought and brought.directive):
            line = self._placer.after_includes(path, error.line)
            return Edit(path, line, added=self._placer.block(path, spelling, conditions))
        conditions = tuple(test for test in conditions if test not in brought.conditions)
        # The error may lie in a header that needs this one before it.
        span = brought.directive.span
        line = span.start if error.line < span.stop else span.stop
        return Edit(path, line, added=self._placer.block(path, spelling, conditions))

    def _is_testable(self, path: str, conditions: Conditions, before: int) -> bool:
        """Tell whether an `#if` could follow the first includes: no later one sets its macros."""
        if not conditions:
            return True
        line, macros = self._placer.after_includes(path, before), macros_in(conditions)
        graph = self._routes.unedited
        for link in graph.links_of(path):
            if link.directive and line <= link.directive.line < before:
                files = graph.files_in(graph.possibly_read(link.target))
                if any(macros & self._owners.declared(file).names for file in files):
                    return False
        return self._placer.is_testable_at(path, conditions, line)

    def _header_to_add(self, cut: Cut, need: Need) -> str | None:
        """Choose the header that is needed, or else the cut one, which knows when to read it."""
        header, target = need.header, self._routes.target_of(cut)
        is_wrapped = not set(self._routes.conditions_of_cut(cut)).issuperset(need.conditions)
        if is_wrapped or self._owners.is_unknown(header):
            header = header if self._is_on_every_platform(header) else target
        return next((h for h in (header, target) if self._stands_alone(h, cut.includer)), None)

    def addition_for_needs(self, cut: Cut, needs: Sequence[Need]) -> Edit | None:
        """Meet one file's needs of one header. Return None if no include is sure to be right."""
        path = needs[0].path
        header = None if all(n.is_doubt for n in needs) else self._header_to_add(cut, needs[0])
        if header is None or not self._graph.is_plainly_read(path):
            return None
        line = min(need.line for need in needs)
        used_under = shared_by([need.mention.conditions for need in needs])
        used_under = self._routes.without_guard(path, used_under)
        if not self._is_testable(path, used_under, line):
            used_under = ()
        if path == cut.includer:
            is_narrower = not set(self._routes.conditions_of_cut(cut)).issuperset(used_under)
            if header == self._routes.target_of(cut) and not is_narrower:
                return None
        elif not is_external(header) and header in self._graph.above(path):
            return None  # it would close a cycle
        conditions = together(used_under, self._conditions_for(path, cut, header))
        if not self._is_testable(path, conditions, line) or any(t.early_in for t in conditions):
            return None
        return self._placed(path, cut, header, conditions, line)

    def additions_for_needs(self, cut: Cut, needs: Iterable[Need]) -> Edits:
        """Meet all the needs of one file, or return no edit if one of them cannot be met."""
        by_header = defaultdict(list)
        for need in needs:
            by_header[need.header].append(need)
        edits = [self.addition_for_needs(cut, group) for group in by_header.values()]
        return UNEDITED if None in edits else Edits(filter(None, edits))
