"""What changed between two states of a project."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from incmap_tui.analysis.costs import Weighting, measure_costs
from incmap_tui.analysis.cycles import Cycle, find_cycles
from incmap_tui.analysis.reach import trust_in_whole
from incmap_tui.analysis.root_groups import without_mixed_cycles
from incmap_tui.model.evidence import Trust
from incmap_tui.model.graph import Edge, Graph, Known
from incmap_tui.model.matching import match_nodes
from incmap_tui.model.progress import Progress, no_progress
from incmap_tui.model.units import Unit

_GROWN_SHOWN = 10


class Growth(NamedTuple):
    node: int
    before: int
    after: int
    pulled_in: tuple[int, int]  # before and after, less the file's own weight

    def gain(self, unit: Unit) -> str:
        return unit.signed(self.after - self.before)

    def span(self, unit: Unit) -> str:
        """In the figure that the lists of files show, so that opening the file gives the same."""
        if unit.scale:
            was, now = unit.figure(self.before), unit.figure(self.after)
            if was == now:  # too few digits to show it
                return f"costs {now}, {self.after / (self.before or 1) - 1:+.1%}"
            return f"costs {was} → {now}"
        before, after = self.pulled_in
        text = f"pulls in {unit.figure(before)} → {unit.figure(after)}"
        own = (self.after - after) - (self.before - before)
        return f"{text}, itself {unit.signed(own)}" if own else text


@dataclass(frozen=True, eq=False)
class Changes:
    """Removed things are nodes of `old`; the rest are nodes of `new`."""

    old: Graph
    new: Graph
    matched: dict[int, int]
    added_files: list[int]
    removed_files: list[int]
    renamed_files: list[tuple[int, int]]  # the old node and the new, where git can tell
    added_includes: list[Edge]
    removed_includes: list[Edge]
    new_cycles: list[Cycle]
    grown: list[Growth]  # roots, most growth first
    unmeasured: list[int]  # roots that were compiled before, and fail now
    total_before: int
    total_after: int
    trust: Trust

    @property
    def most_grown(self) -> list[Growth]:
        return self.grown[:_GROWN_SHOWN]

    @property
    def grown_title(self) -> str:
        title = f"Cost grew ({len(self.grown):,})"
        if len(self.grown) > _GROWN_SHOWN:
            title += f"; the {_GROWN_SHOWN} that grew most"
        return title

    def headlines(self, weighting: Weighting) -> list[str]:
        total = weighting.unit.change(self.total_before, self.total_after)
        added, removed = len(self.added_includes), len(self.removed_includes)
        files = f"{len(self.added_files):,} added, {len(self.removed_files):,} removed"
        if self.renamed_files:
            files += f", {len(self.renamed_files):,} renamed"
        return [
            f"Files: {files}.",
            f"Includes: {added:,} added, {removed:,} removed.",
            f"New cycles: {len(self.new_cycles):,}.",
            f"Total: {total}.",
            weighting.description,
        ]


def _new_cycles(old: Graph, new: Graph, matched: dict[int, int], progress: Progress) -> list[Cycle]:
    """A cycle is new unless all its files were already in one cycle."""
    old, new = without_mixed_cycles(old, progress), without_mixed_cycles(new, progress)
    groups = [{matched.get(node) for node in cycle.files} for cycle in find_cycles(old, progress)]
    self_including = {matched.get(source) for source, target in old.edges() if source == target}
    group_of = {node: group for group in groups if len(group) > 1 for node in group}

    def was_there(cycle: Cycle) -> bool:
        if len(cycle.files) == 1:
            return cycle.files[0] in self_including
        return group_of.get(cycle.files[0], set()).issuperset(cycle.files)

    return [cycle for cycle in find_cycles(new, progress) if not was_there(cycle)]


def _comparable(weighting: Weighting, matched: dict[int, int], other: Graph) -> list[int]:
    """The roots, less those that failed in the other build: their loss would hide any growth."""

    def has_failed(node: int) -> bool:
        return other.known[node] == Known.SOME and node not in other.compilations_of

    if not other.compilations:
        return weighting.roots
    return [root for root in weighting.roots if not (root in matched and has_failed(matched[root]))]


def _filled_weights(
    old: Graph, weighting: Weighting, today: Weighting, matched: dict[int, int]
) -> list[int]:
    """Where the old side has no weight, it takes today's, so that only the includes differ."""
    weights, given = list(weighting.weights), old.weights.get(weighting.unit.name)
    for node, same in matched.items():
        if not weights[node] and (given is None or given[node] is None):
            weights[node] = today.weights[same]
    return weights


def match_with_renames(old: Graph, new: Graph, renames: Mapping[str, str] | None) -> dict[int, int]:
    """Match old nodes to new ones. Where the renames are known, no file's partner is guessed."""
    if renames is None:
        return match_nodes(old, new)
    by_path = {new.location(node): node for node in new.files()}
    matched = {}
    for node in old.nodes():
        if old.is_external(node):
            same = new.by_id.get(old.ids[node])
        else:
            same = by_path.get(renames.get(old.location(node), old.location(node)))
        if same is not None:
            matched[node] = same
    return matched


def _renamed(old: Graph, new: Graph, matched: dict[int, int]) -> list[tuple[int, int]]:
    pairs = ((node, matched[node]) for node in old.files() if node in matched)
    return [(a, b) for a, b in pairs if old.location(a) != new.location(b)]


def compare(
    old: Graph,
    old_weighting: Weighting,
    new: Graph,
    new_weighting: Weighting,
    progress: Progress = no_progress,
    renames: Mapping[str, str] | None = None,
) -> Changes:
    matched = match_with_renames(old, new, renames)
    earlier = {after: before for before, after in matched.items()}
    old_edges, new_edges = set(old.folded.edges()), set(new.folded.edges())
    old_weights = _filled_weights(old, old_weighting, new_weighting, matched)
    old_roots = _comparable(old_weighting, matched, new)
    unmeasured = [matched[root] for root in sorted(old_weighting.root_set.difference(old_roots))]
    old_weighting = replace(old_weighting, weights=old_weights, roots=old_roots)
    new_weighting = replace(new_weighting, roots=_comparable(new_weighting, earlier, old))
    before, after = (
        measure_costs(old, old_weighting, progress),
        measure_costs(new, new_weighting, progress),
    )
    growth = (
        Growth(
            n,
            before.cost[earlier[n]],
            after.cost[n],
            (before.pulls_in[earlier[n]], after.pulls_in[n]),
        )
        for n in new_weighting.roots
        if n in earlier
    )
    return Changes(
        old=old,
        new=new,
        matched=matched,
        added_files=[node for node in new.files() if node not in earlier],
        removed_files=[node for node in old.files() if node not in matched],
        renamed_files=[] if renames is None else _renamed(old, new, matched),
        added_includes=sorted(
            e for e in new_edges if (earlier.get(e[0]), earlier.get(e[1])) not in old_edges
        ),
        removed_includes=sorted(
            e for e in old_edges if (matched.get(e[0]), matched.get(e[1])) not in new_edges
        ),
        new_cycles=_new_cycles(old, new, matched, progress),
        grown=sorted((g for g in growth if g.after > g.before), key=lambda g: g.before - g.after),
        unmeasured=unmeasured,
        total_before=before.total,
        total_after=after.total,
        trust=trust_in_whole(new).joined(trust_in_whole(old)),
    )
