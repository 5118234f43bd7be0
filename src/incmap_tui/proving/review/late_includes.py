"""The names that a file may still get after a cut, but no longer surely before it uses them."""

from collections.abc import Iterator
from functools import cache, reduce
from operator import or_
from typing import NamedTuple

from incmap_tui.c_text.conditions import Conditions, together
from incmap_tui.c_text.mentions import Access, Mention, Usage
from incmap_tui.c_text.owners import standard_owner
from incmap_tui.c_text.system_headers import is_external
from incmap_tui.proving.edits import Cut, unedited_line
from incmap_tui.proving.review.edited_graph import EditedGraph
from incmap_tui.proving.review.losses import LostHeaders
from incmap_tui.proving.review.use_judge import Knowledge, Need


class _Read(NamedTuple):
    """The nodes that come before a line."""

    surely: int
    possibly: int


def _read_before(
    graph: EditedGraph, within: str, path: str, line: int, holding: Conditions
) -> _Read:
    """Follow a file's includes until it first comes to a line of `path`."""
    file, on_the_way, passed = within, set(), []
    while file not in on_the_way:
        on_the_way.add(file)
        # What a flag forces is read before the file's own includes.
        for link in sorted(graph.links_of(file), key=lambda link: link.directive is not None):
            leads_there = graph.possibly_read(link.target) & graph.bit_of(path)
            if file == path and link.directive:
                if unedited_line(graph.edits_of(path), link.directive.line) > line:
                    break
            elif leads_there and link.target not in on_the_way:
                file, holding = link.target, together(holding, link.conditions)
                break
            passed.append(link)
    surely = possibly = graph.mask_of(on_the_way)
    for link in passed:
        possibly |= graph.possibly_read(link.target)
        if link.is_certain and set(holding).issuperset(link.conditions):
            surely |= graph.read_where(link.target, holding, as_built=False)
    return _Read(surely, possibly)


class LateIncludes:
    def __init__(self, known: Knowledge, cut: Cut, losses: LostHeaders) -> None:
        self._graph, self._owners, self._routes = known.graph, known.owners, known.routes
        self._cut, self._losses, self._edited = cut, losses, losses.edited
        self._having = losses.at_most.by_name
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
        is_given = any(self._gives(node, mention, path) for node in nodes.with_name(mention.name))
        return is_given or nodes.has_in_externals(mention.name)

    def _mentions_at_risk(self, path: str) -> Iterator[Mention]:
        """Yield the mentions that a file's own includes may not serve, or that come before one."""
        uses, directives = self._owners.uses_of(path), self._graph.text_of(path).directives
        last_include, own = directives[-1].line if directives else 0, self._edited.surely_read(path)
        for name in sorted(uses.by_name.keys() & self._having.keys()):
            for mention in uses.by_name[name]:
                is_free = mention.access in (Access.PLAIN, Access.STD) and not mention.is_declarator
                is_early = uses.lines[mention] < last_include
                if is_free and (is_early or not self._is_among(own, mention, path)):
                    yield mention

    def _giver_made_late(
        self, path: str, within: str, mention: Mention, givers: list[str]
    ) -> str | None:
        """Find a header that gave the name in time, where the cut include was read."""
        routes, line = self._routes, self._owners.uses_of(path).lines[mention]
        holding = mention.conditions
        if within in routes.above(self._cut.includer):
            route = routes.conditions_on_the_way(within, self._cut.includer)
            holding = together(holding, route, routes.conditions_of_cut(self._cut))
        old = self._read_before(routes.unedited, within, path, line, holding)
        new = self._read_before(self._edited, within, path, line, holding)
        if self._is_among(new.surely, mention, path):
            return None
        read = old.surely if self._is_among(new.possibly, mention, path) else old.possibly
        return next((node for node in givers if routes.unedited.bit_of(node) & read), None)

    def _need_of(self, path: str, mention: Mention, files_read: int) -> Need | None:
        """Go up from a file, on each way as far as the first file that surely gives it the name."""
        edited, uses = self._edited, self._owners.uses_of(path)
        givers = [node for node in self._having[mention.name] if self._gives(node, mention, path)]
        line, readers, seen = uses.lines[mention], [path] if givers else [], {path}
        for within in readers:
            read = self._read_before(edited, within, path, line, mention.conditions)
            if self._is_among(read.surely, mention, path):
                continue
            giver = self._giver_made_late(path, within, mention, givers)
            if giver is None:
                above = self._graph.includers[within] - seen
                readers += sorted(each for each in above if edited.bit_of(each) & files_read)
                seen |= above
            # A name that the file loses altogether is judged with the other losses.
            elif self._is_among(edited.possibly_read(within), mention, path):
                header = (is_external(giver) and standard_owner(mention, uses)) or giver
                return Need(path, line, mention, header, self._losses.below[giver])
        return None

    def needs(self, roots: list[str]) -> Iterator[Need]:
        """Find the needs of all that these files read."""
        files_read = reduce(or_, map(self._edited.possibly_read, roots), 0)
        for path in self._edited.files_in(files_read):
            found = (self._need_of(path, m, files_read) for m in self._mentions_at_risk(path))
            yield from filter(None, found)
