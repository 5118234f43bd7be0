"""A plan applied to a graph, one cut after another."""

from dataclasses import dataclass

from incmap_tui.analysis.savings import Savings
from incmap_tui.analysis.why import also_reached_through
from incmap_tui.model.graph import Edge
from incmap_tui.model.plan import Outcome, Plan, PlannedCut, entry_of, matching_edges
from incmap_tui.model.progress import Progress, silent


@dataclass(frozen=True)
class WhatIf:
    """`steps[0]` is the graph as it is, and `steps[n]` the graph after the first n cuts."""

    cuts: tuple[Edge, ...]
    steps: tuple[Savings, ...]

    @classmethod
    def start(cls, savings: Savings) -> "WhatIf":
        return cls((), (savings,))

    def with_cuts(self, cuts: tuple[Edge, ...], progress: Progress = silent) -> "WhatIf":
        """Reuses the steps that the two lists of cuts share."""
        shared = 0
        while shared < min(len(cuts), len(self.cuts)) and cuts[shared] == self.cuts[shared]:
            shared += 1
        steps = list(self.steps[: shared + 1])
        for edge in cuts[shared:]:
            steps.append(steps[-1].after_cut(edge, progress))
        return WhatIf(cuts, tuple(steps))

    def outcome(self, plan: Plan) -> Outcome:
        before, after = self.steps[0], self.steps[-1]
        graph = before.graph
        return Outcome(
            before.basis.description,
            before.basis.unit,
            before.total,
            after.total,
            [
                PlannedCut(
                    entry_of(graph, edge),
                    step.saves[edge],
                    [graph.ids[node] for node in also_reached_through(after.graph, edge)],
                    graph.is_likely(edge),
                )
                for edge, step in zip(self.cuts, self.steps, strict=False)
            ],
            [entry_of(graph, edge) for edge in matching_edges(graph, plan.keeps)],
            plan.unmatched(graph),
        )
