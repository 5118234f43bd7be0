"""The names that a file may still get after a cut, but no longer surely before it uses them.

The opposite does harm too: an added include must not define a macro ahead of its test.
"""

import sys
from collections.abc import Iterator
from functools import cache, lru_cache, reduce
from operator import or_
from typing import NamedTuple

from incmap_tui.c_text.conditions import Conditions, macros_in, together
from incmap_tui.c_text.directives import TEXTS_KEPT, all_directives
from incmap_tui.c_text.lines import lines_of
from incmap_tui.c_text.mentions import DECLARATION_WILL_DO, Access, Mention, Usage
from incmap_tui.c_text.owners import standard_owner
from incmap_tui.c_text.system_headers import is_external
from incmap_tui.model.file_types import is_source
from incmap_tui.proving.edits import Cut, FileText, unedited_line
from incmap_tui.proving.review.edited_graph import EditedGraph
from incmap_tui.proving.review.losses import LostHeaders
from incmap_tui.proving.review.use_judge import Knowledge, Need

_FEW_ROOTS = 8  # it is quicker to look at each of so many than to go up to them


class _Earlier(NamedTuple):
    """The nodes that come before a line."""

    surely: int
    possibly: int
    on_the_way: int  # these lead to the line, so that only a part of each has been read


def _read_before(
    graph: EditedGraph, within: str, path: str, line: int, holding: Conditions
) -> _Earlier:
    """Follow a file's includes until it first comes to a line of `path`."""
    file, on_the_way, passed = within, set(), []
    while file not in on_the_way:
        on_the_way.add(file)
        for link in graph.links_in_order(file):
            leads_there = graph.possibly_read(link.target) & graph.bit_of(path)
            if file == path and link.directive:
                if unedited_line(graph.edits_of(path), link.directive.line) > line:
                    break
            elif leads_there and link.target not in on_the_way:
                file, holding = link.target, together(holding, link.conditions)
                break
            passed.append(link)
    surely = possibly = 0
    for link in passed:
        possibly |= graph.possibly_read(link.target)
        if link.is_certain and set(holding).issuperset(link.conditions):
            surely |= graph.read_where(link.target, holding, as_built=False)
    return _Earlier(surely, possibly, graph.mask_of(on_the_way))


@lru_cache(TEXTS_KEPT)
def _lines_of_macros(text: str) -> set[int]:
    return {line for each in all_directives(text) if each.word == "define" for line in each.span}


def _last_include_line(text: FileText) -> int:
    return text.directives[-1].line if text.directives else 0


class LateIncludes:
    def __init__(self, known: Knowledge, cut: Cut, losses: LostHeaders) -> None:
        self._graph, self._owners, self._routes = known.graph, known.owners, known.routes
        self._cut, self._losses, self._edited = cut, losses, losses.edited
        self._having = losses.at_most.by_name
        self._wrappers = known.wrappers
        self._read_before = cache(_read_before)

    def _gives(self, node: str, mention: Mention, path: str) -> bool:
        owners, uses = self._owners, self._owners.uses_of(path)
        if is_external(node):
            is_its_own = owners.owns(node, mention, uses) or standard_owner(mention, uses)
            return bool(is_its_own) and owners.has(node, mention.name)
        declared = owners.declared(node)
        is_declared = mention.name in declared.forward and mention.usage == Usage.POINTER
        return node != path and (mention.name in declared.names or is_declared)

    def _is_among(self, read: int, mention: Mention, path: str) -> bool:
        nodes = self._losses.set_in(read)
        if mention.usage in DECLARATION_WILL_DO and self._losses.is_declared_among(
            nodes, mention.name
        ):
            return True
        is_given = any(self._gives(node, mention, path) for node in nodes.with_name(mention.name))
        return is_given or nodes.has_in_externals(mention.name)

    def _read_under_like_tests(self, path: str, conditions: Conditions) -> int:
        """Return what a file surely reads, and what it includes under an `#if` of these macros."""
        read = self._edited.surely_read(path)
        for link in self._edited.links_of(path) if conditions else ():
            if not macros_in(conditions).isdisjoint(macros_in(link.conditions)):
                read |= self._edited.possibly_read(link.target)
        return read

    def _mentions_at_risk(self, path: str) -> Iterator[Mention]:
        """Yield the mentions that a file's own includes may not serve, or that come before one."""
        uses, text = self._owners.uses_of(path), self._graph.text_of(path)
        last_include = _last_include_line(text)
        for name in sorted(uses.by_name.keys() & self._having.keys()):
            for mention in uses.by_name[name]:
                if mention.is_hidden and uses.lines[mention] in _lines_of_macros(text.text):
                    continue  # what counts is where the macro is used
                is_free = mention.access in (Access.PLAIN, Access.STD) and not mention.is_declarator
                is_of_order = uses.lines[mention] < last_include or mention.usage == Usage.TEST
                own = self._read_under_like_tests(path, mention.conditions)
                if is_free and (is_of_order or not self._is_among(own, mention, path)):
                    yield mention

    def _place_of(self, path: str, mention: Mention) -> int:
        """Return a mention's line. All those below the includes are alike, and count as one."""
        line = self._owners.uses_of(path).lines[mention]
        return line if line < _last_include_line(self._graph.text_of(path)) else sys.maxsize

    def _giver_made_late(
        self, path: str, within: str, mention: Mention, givers: list[str]
    ) -> str | None:
        """Find a header that gave the name in time, where the cut include was read."""
        routes, line = self._routes, self._place_of(path, mention)
        holding = mention.conditions
        if within in routes.above(self._cut.includer):
            route = routes.conditions_on_the_way(within, self._cut.includer)
            holding = together(holding, route, routes.conditions_of_cut(self._cut))
        old = self._read_before(routes.unedited, within, path, line, holding)
        new = self._read_before(self._edited, within, path, line, holding)
        if self._is_among(new.surely | new.on_the_way, mention, path):
            return None
        read = old.possibly
        if self._is_among(new.possibly, mention, path):
            # Then only a sure way is a loss, and a header that has the name by chance is none.
            uses, read = self._owners.uses_of(path), old.surely
            givers = [node for node in givers if self._owners.owns(node, mention, uses)]
        for node in givers:
            bit = routes.unedited.bit_of(node)
            if bit & read or (bit & old.on_the_way and self._has_above_includes(node, mention)):
                return node
        return None

    def _is_newly_defined(self, path: str, within: str, mention: Mention) -> bool:
        """Tell whether an `#if` tests a macro that only the edits put before it."""
        if mention.usage != Usage.TEST:
            return False
        graph, line = self._routes.unedited, self._place_of(path, mention)
        old = self._read_before(graph, within, path, line, mention.conditions)
        read = self._edited.mask_of(graph.nodes_in(old.possibly | old.on_the_way))
        return not self._is_among(read, mention, path)

    def _has_above_includes(self, path: str, mention: Mention) -> bool:
        text = self._graph.text_of(path)
        return any(mention.name in line for line in lines_of(text.text)[: _last_include_line(text)])

    def _need_of(
        self, path: str, mention: Mention, starts: list[str], files_read: int
    ) -> Need | None:
        """Go up from some readers of a file, as far as those that surely give it the name."""
        edited, uses = self._edited, self._owners.uses_of(path)
        givers = [node for node in self._having[mention.name] if self._gives(node, mention, path)]
        if not givers:
            return None
        line, readers, seen = self._place_of(path, mention), list(starts), set(starts)
        for within in readers:
            read = self._read_before(edited, within, path, line, mention.conditions)
            if not self._is_among(read.surely | read.on_the_way, mention, path):
                giver = self._giver_made_late(path, within, mention, givers)
            elif not self._is_newly_defined(path, within, mention):
                continue
            elif is_source(within):
                return Need(path, uses.lines[mention], mention, givers[0], (), is_doubt=True)
            else:
                giver = None
            if giver is None:
                above = edited.includers_of(within) - seen
                readers += sorted(each for each in above if edited.bit_of(each) & files_read)
                seen |= above
            # A name that the file loses altogether is judged with the other losses.
            elif self._is_among(edited.possibly_read(within), mention, path):
                header = (is_external(giver) and standard_owner(mention, uses)) or giver
                # Some platform lacks a header that the project includes only under an `#if`.
                is_doubt = is_external(header) and self._wrappers.is_wrapped(header)
                way = self._losses.below[giver]
                return Need(path, uses.lines[mention], mention, header, way, is_doubt)
        return None

    def needs(self, roots: list[str]) -> Iterator[Need]:
        """Find the needs of all that these files read."""
        edited = self._edited
        files_read = reduce(or_, map(edited.possibly_read, roots), 0)
        for path in edited.files_in(files_read):
            starts = [path]
            if len(roots) <= _FEW_ROOTS:
                starts = [
                    root for root in roots if edited.possibly_read(root) & edited.bit_of(path)
                ]
            for mention in self._mentions_at_risk(path):
                if need := self._need_of(path, mention, starts, files_read):
                    yield need
