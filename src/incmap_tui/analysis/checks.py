"""Rules for CI."""

from collections.abc import Iterator
from typing import NamedTuple

from incmap_tui.analysis.changes import Changes
from incmap_tui.analysis.compiled import as_compiled
from incmap_tui.analysis.cycles import Cycle
from incmap_tui.analysis.reach import depths
from incmap_tui.analysis.selection import matching
from incmap_tui.analysis.why import shortest_chain
from incmap_tui.model.graph import Direction, Graph
from incmap_tui.model.text import count_of, first_few
from incmap_tui.model.units import Unit

_TAIL_REPEATED = 20  # steps


class RuleFailure(NamedTuple):
    rule: str
    message: str
    chain: list[int]
    joins_earlier: bool = False  # the chain stops where it meets one that was given before


class Allowance(NamedTuple):
    amount: float
    percent: bool

    def __str__(self) -> str:
        return f"{self.amount:.12g}{'%' if self.percent else ''}"


def cycle_failures(cycles: list[Cycle], *, new: bool) -> Iterator[RuleFailure]:
    for cycle in cycles:
        if new or not cycle.deliberate:
            message = f"{'new ' if new else ''}cycle of {count_of(len(cycle.files), 'file')}"
            yield RuleFailure("new-cycle" if new else "cycle", message, cycle.chain)


def growth_failures(changes: Changes, allowance: Allowance, unit: Unit) -> Iterator[RuleFailure]:
    before, after = changes.total_before, changes.total_after
    allowed = allowance.amount * before / 100 if allowance.percent else allowance.amount
    if after - before > allowed:
        message = f"the total grew from {before:,} to {after:,} {unit.name}"
        message += f", more than the {allowance} allowed"
        yield RuleFailure("growth", message, _chain_behind_growth(changes))
    if changes.unmeasured:
        names = first_few(changes.unmeasured, name=changes.new.ids.__getitem__)
        yield RuleFailure("growth", f"the growth is unknown: {names} could not be preprocessed", [])


def _chain_behind_growth(changes: Changes) -> list[int]:
    """From the root that grew most to the new include under it that brings in most."""
    graph = changes.new
    for root in [growth.node for growth in changes.grown[:1]] or changes.added_files:
        below = depths(graph.includes, [root])
        added = [edge for edge in changes.added_includes if edge[0] in below][:200]
        if added:
            source, target = max(added, key=lambda edge: len(depths(graph.includes, [edge[1]])))
            return [*(shortest_chain(graph, root, source) or []), target]
    return []


def forbidden_failures(
    graph: Graph, from_glob: str, to_glob: str, *, direct: bool
) -> Iterator[RuleFailure]:
    """One failure for each include by which the first set of files starts towards the second."""
    banned = set(matching(graph, [to_glob]))
    sources = [node for node in matching(graph, [from_glob]) if node not in banned]
    graph = as_compiled(graph, sources, Direction.INCLUDES)
    # A chain that passes through another guarded file is reported at that file.
    guarded = set(sources)
    steps_to_go = depths([[n for n in ns if n not in guarded] for ns in graph.included_by], banned)
    message = f"{from_glob} must not include {to_glob}"
    given: set[int] = set()
    for source in sources:
        for target in graph.includes[source]:
            if target not in banned and (direct or target not in steps_to_go):
                continue
            chain = [source, target]
            # Many long chains with one tail would make the output grow with its square.
            while (steps := steps_to_go[chain[-1]]) and (
                steps <= _TAIL_REPEATED or chain[-1] not in given
            ):
                given.add(chain[-1])
                onward = graph.includes[chain[-1]]
                chain.append(next(node for node in onward if steps_to_go.get(node) == steps - 1))
            yield RuleFailure("forbidden", message, chain, joins_earlier=steps > 0)
