"""Cycles between groups of files, the short loops inside them, and the links that break them."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from incmap_tui.analysis.components import strong_components
from incmap_tui.analysis.cycles import shortest_loop
from incmap_tui.analysis.folders import folder_graph, leaves_first
from incmap_tui.analysis.groups import Groups, Level, Link, Links
from incmap_tui.analysis.roles import is_inline_pair
from incmap_tui.analysis.why import chain_to_any
from incmap_tui.model.file_types import is_source
from incmap_tui.model.graph import Edge, Graph
from incmap_tui.model.progress import Progress, no_progress, with_progress

_LONGER_LOOPS_LISTED = 20


class Tangle(NamedTuple):
    """Each of these groups leads to all the others."""

    members: list[int]
    deliberate: bool  # a header and its inline half


class Loop(NamedTuple):
    chain: list[int]  # of groups; it ends with the one that it starts with
    cheapest: Link  # the step with the fewest includes behind it

    @property
    def links(self) -> list[Link]:
        return list(pairwise(self.chain))


class ShortLoops(NamedTuple):
    loops: list[Loop]  # the shortest first
    has_more: bool  # a loop would be left even with each cheapest link broken


class GroupGraph:
    def __init__(self, graph: Graph, groups: Groups, progress: Progress = no_progress) -> None:
        """Finds the tangles, and lists the largest first and the deliberate pairs last."""
        self.groups = groups
        self.links: Links = groups.links_in(graph)
        self.graph = graph
        tangles = []
        for members in strong_components([list(targets) for targets in self.links], progress):
            if len(members) > 1:
                tangles.append(Tangle(sorted(members), self._is_deliberate(members)))
        for group, targets in enumerate(self.links):
            if group in targets:
                tangles.append(Tangle([group], deliberate=False))
        self.tangles = sorted(tangles, key=lambda t: (t.deliberate, -len(t.members), t.members))

    def _is_deliberate(self, members: list[int]) -> bool:
        if self.groups.level != Level.FILE or len(members) != 2:
            return False
        return is_inline_pair(*(self.graph.names[self.groups.files[m][0]] for m in members))

    @property
    def accidental(self) -> list[Tangle]:
        return [tangle for tangle in self.tangles if not tangle.deliberate]

    def names_of(self, groups: Iterable[int]) -> list[str]:
        return [self.groups.names[group] for group in groups]

    def includes_behind(self, link: Link) -> list[Edge]:
        return self.links[link[0]][link[1]]

    def inside(self, tangle: Tangle) -> dict[int, list[int]]:
        """Returns the members that each member includes. A self-include is a tangle of its own."""
        if len(tangle.members) == 1:
            return {tangle.members[0]: list(tangle.members)}
        members = set(tangle.members)
        return {
            source: [other for other in self.links[source] if other in members and other != source]
            for source in tangle.members
        }

    def links_on_cycles(self) -> Iterator[Link]:
        for tangle in self.accidental:
            for source, targets in self.inside(tangle).items():
                yield from ((source, target) for target in targets)

    @cached_property
    def _folder_of(self) -> dict[int, int]:
        """Numbers each file's folder from the lowest up, as the suggested layers stand."""
        return folder_graph(self.graph).folder_of

    def effort(self, link: Link) -> tuple[int, bool, bool, int, Edge]:
        """Ranks a link by how hard it is to give up. Whatever chooses a link to break asks this.

        Of links with as many includes, the one that looks least at home goes first: one into a
        higher folder, then one from source files, and then that of the more included file.
        """
        graph, includes, height = self.graph, self.includes_behind(link), self._folder_of
        is_downward = any(height[target] <= height[source] for source, target in includes)
        is_in_header = not all(is_source(graph.names[source]) for source, _ in includes)
        users = [len(graph.included_by[node]) for node in includes[0]]
        return len(includes), is_downward, is_in_header, users[1] - users[0], includes[0]

    def _loop(self, chain: list[int]) -> Loop:
        return Loop(chain, min(pairwise(chain), key=self.effort))

    def first_loop(self, tangle: Tangle, progress: Progress = no_progress) -> Loop:
        if len(tangle.members) == 1:
            return self._loop(tangle.members * 2)
        return self._loop(shortest_loop(self.inside(tangle), tangle.members, progress))

    def short_loops(self, tangle: Tangle, progress: Progress = no_progress) -> ShortLoops:
        """Lists every pair, and then the shortest loop that is left, as each is broken in turn."""
        left = self.inside(tangle)
        loops = [
            self._loop([source, target, source] if source != target else [source, source])
            for source, targets in left.items()
            for target in targets
            if source <= target and source in self.links[target]
        ]
        for _, (source, target) in loops:
            left[source].remove(target)
        pairs, fewest_steps = len(loops), 3
        while chain := shortest_loop(left, _still_on_cycles(left), progress, fewest_steps):
            if len(loops) - pairs == _LONGER_LOOPS_LISTED:
                return ShortLoops(loops, has_more=True)
            loops.append(self._loop(chain))
            source, target = loops[-1].cheapest
            left[source].remove(target)
            fewest_steps = len(chain) - 1
        return ShortLoops(loops, has_more=False)

    def links_to_break(self, tangle: Tangle, progress: Progress = no_progress) -> list[Link]:
        """Finds links with few includes that leave no loop. None of them can be spared.

        They are the cheapest links of the short loops, and more only if those leave a loop.
        """
        short, kept = self.short_loops(tangle, progress), self.inside(tangle)
        chosen = [loop.cheapest for loop in short.loops]
        for source, target in chosen:
            kept[source].remove(target)
        if short.has_more:
            for source, target in self._upward_links(kept):
                kept[source].remove(target)
                chosen.append((source, target))
        return self.closing_links(kept, chosen, progress)

    def _upward_links(self, inside: dict[int, list[int]]) -> list[Link]:
        """Orders the members so that few includes lead upward, and lists the links that do."""
        members = list(inside)
        place = {member: index for index, member in enumerate(members)}
        counts = [{place[t]: len(self.links[s][t]) for t in inside[s]} for s in members]
        height = {members[index]: rank for rank, index in enumerate(leaves_first(counts))}
        return [(s, t) for s in members for t in inside[s] if height[t] >= height[s]]

    def closing_links(
        self, kept: dict[int, list[int]], links: list[Link], progress: Progress = no_progress
    ) -> list[Link]:
        """Adds links to `kept`, the hardest to give up first, but for those that close a loop.

        It returns those.
        """
        included = {target for targets in kept.values() for target in targets}
        closing = []
        ranked = sorted(links, key=self.effort, reverse=True)
        for source, target in with_progress(ranked, "Choosing the links to break", progress):
            if source == target or (
                source in included and chain_to_any(kept, target, source.__eq__)
            ):
                closing.append((source, target))
            else:
                kept[source].append(target)
                included.add(target)
        return sorted(closing)


def _still_on_cycles(neighbours: dict[int, list[int]]) -> list[int]:
    members = list(neighbours)
    place = {member: index for index, member in enumerate(members)}
    numbered = [[place[target] for target in neighbours[member]] for member in members]
    return sorted(members[i] for part in strong_components(numbered) if len(part) > 1 for i in part)
