"""What changed between two builds of the documentation."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import NamedTuple

from incmap_tui.analysis.costs import Weighting, measure_costs
from incmap_tui.analysis.cycles import Cycle, find_cycles
from incmap_tui.analysis.reach import trust_in_whole
from incmap_tui.model.evidence import Trust
from incmap_tui.model.graph import Edge, Graph
from incmap_tui.model.progress import Progress, no_progress
from incmap_tui.model.text import differing_starts, distinct_suffixes, path_endings


def _usual_move(old_paths: list[str], new_paths: list[str]) -> tuple[str, str]:
    """The change of leading folders that most files had. One that moved alone counts as new."""
    # The ending that tells a file from its namesakes is what a move leaves alone.
    new_by_ending = dict(zip(distinct_suffixes(new_paths), new_paths, strict=True))
    moves = Counter(
        differing_starts(path, new_by_ending[ending])
        for ending, path in zip(distinct_suffixes(old_paths), old_paths, strict=True)
        if ending in new_by_ending
    )
    return moves.most_common(1)[0][0] if moves else ("", "")


def _match_by_ending(paths: dict[int, str], free: dict[str, int]) -> Iterator[tuple[int, int]]:
    """Where one side shows more folders than the other, and only one path fits."""
    ending_with = defaultdict(list)
    for path in free:
        for ending in path_endings(path):
            ending_with[ending].append(path)
    for node, path in paths.items():
        candidates = chain(ending_with.get(path, ()), path_endings(path)[1:])
        fits = list(islice(filter(free.__contains__, candidates), 2))
        if len(fits) == 1:
            yield node, free.pop(fits[0])


def match_nodes(old: Graph, new: Graph) -> dict[int, int]:
    """Old nodes to new ones, whatever the build folder and however much of a path is shown."""
    namesakes: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, graph in enumerate((old, new)):
        for node in graph.files():
            namesakes[graph.names[node]][side].append(node)
    old_start, new_start = _usual_move(
        list(map(old.location, old.files())), list(map(new.location, new.files()))
    )
    matched = {
        n: new.by_id[old.ids[n]]
        for n in old.nodes()
        if old.is_external(n) and old.ids[n] in new.by_id
    }
    for before, after in namesakes.values():
        free = {new.location(node): node for node in after}
        for rewrite in (True, False):
            for node in before:
                path = old.location(node)
                if rewrite and path.startswith(old_start):
                    path = new_start + path[len(old_start) :]
                if node not in matched and path in free:
                    matched[node] = free.pop(path)
        left = {node: old.location(node) for node in before if node not in matched}
        matched.update(_match_by_ending(left, free))
    return matched


class Growth(NamedTuple):
    node: int
    before: int
    after: int


@dataclass(frozen=True)
class Changes:
    """Removed things are nodes of `old`; the rest are nodes of `new`."""

    old: Graph
    new: Graph
    matched: dict[int, int]
    added_files: list[int]
    removed_files: list[int]
    added_includes: list[Edge]
    removed_includes: list[Edge]
    new_cycles: list[Cycle]
    grown: list[Growth]  # roots, most growth first
    total_before: int
    total_after: int
    trust: Trust

    def headlines(self, weighting: Weighting) -> list[str]:
        total = weighting.change(self.total_before, self.total_after)
        added, removed = len(self.added_includes), len(self.removed_includes)
        return [
            f"Files: {len(self.added_files):,} added, {len(self.removed_files):,} removed.",
            f"Includes: {added:,} added, {removed:,} removed.",
            f"New cycles: {len(self.new_cycles):,}.",
            f"Total: {total}.",
            weighting.description,
        ]


def _new_cycles(old: Graph, new: Graph, matched: dict[int, int], progress: Progress) -> list[Cycle]:
    """A cycle is new unless all its files were already in one cycle."""
    groups = [{matched.get(node) for node in cycle.files} for cycle in find_cycles(old, progress)]
    self_including = {matched.get(source) for source, target in old.edges() if source == target}
    group_of = {node: group for group in groups if len(group) > 1 for node in group}

    def was_there(cycle: Cycle) -> bool:
        if len(cycle.files) == 1:
            return cycle.files[0] in self_including
        return group_of.get(cycle.files[0], set()).issuperset(cycle.files)

    return [cycle for cycle in find_cycles(new, progress) if not was_there(cycle)]


def compare(
    old: Graph,
    old_weighting: Weighting,
    new: Graph,
    new_weighting: Weighting,
    progress: Progress = no_progress,
) -> Changes:
    matched = match_nodes(old, new)
    earlier = {after: before for before, after in matched.items()}
    old_edges, new_edges = set(old.edges()), set(new.edges())
    # Where the old side has no line count, both sides use today's, so that only includes differ.
    old_weights = [
        w or (new_weighting.weights[matched[n]] if n in matched else 0)
        for n, w in enumerate(old_weighting.weights)
    ]
    old_weighting = replace(old_weighting, weights=old_weights)
    before, after = (
        measure_costs(old, old_weighting, progress),
        measure_costs(new, new_weighting, progress),
    )
    growth = (
        Growth(n, before.cost[earlier[n]], after.cost[n])
        for n in new_weighting.roots
        if n in earlier
    )
    trusts = trust_in_whole(old), trust_in_whole(new)
    return Changes(
        old=old,
        new=new,
        matched=matched,
        added_files=[node for node in new.files() if node not in earlier],
        removed_files=[node for node in old.files() if node not in matched],
        added_includes=sorted(
            e for e in new_edges if (earlier.get(e[0]), earlier.get(e[1])) not in old_edges
        ),
        removed_includes=sorted(
            e for e in old_edges if (matched.get(e[0]), matched.get(e[1])) not in new_edges
        ),
        new_cycles=_new_cycles(old, new, matched, progress),
        grown=sorted((g for g in growth if g.after > g.before), key=lambda g: g.before - g.after),
        total_before=before.total,
        total_after=after.total,
        trust=Trust(all(t.complete for t in trusts), any(t.likely for t in trusts)),
    )
