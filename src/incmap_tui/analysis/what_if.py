"""A plan applied to a graph, one cut after another."""

from dataclasses import dataclass

from incmap_tui.analysis.savings import Savings
from incmap_tui.analysis.why import find_other_way
from incmap_tui.model.graph import Edge
from incmap_tui.model.plan import AppliedPlan, Outcome, PlannedCut, entry_of
from incmap_tui.model.progress import Progress, no_progress


@dataclass(frozen=True)
class WhatIf:
    """`steps[0]` is the graph as it is, and `steps[n]` the graph after the first n cuts."""

    cuts: tuple[Edge, ...]
    steps: tuple[Savings, ...]

    @classmethod
    def start(cls, savings: Savings) -> "WhatIf":
        return cls((), (savings,))

    def with_cuts(self, cuts: tuple[Edge, ...], progress: Progress = no_progress) -> "WhatIf":
        """Reuses the steps that the two lists of cuts share."""
        shared = 0
        while shared < min(len(cuts), len(self.cuts)) and cuts[shared] == self.cuts[shared]:
            shared += 1
        steps = list(self.steps[: shared + 1])
        for edge in cuts[shared:]:
            steps.append(steps[-1].after_cut(edge, progress))
        return WhatIf(cuts, tuple(steps))

    def outcome(self, plan: AppliedPlan) -> Outcome:
        before, after = self.steps[0], self.steps[-1]
        graph = before.graph
        planned = []
        for edge, step in zip(self.cuts, self.steps, strict=False):
            way = find_other_way(after.graph, edge, before.weighting.root_set)
            planned.append(
                PlannedCut(entry_of(graph, edge), step.saves[edge], way, graph.is_likely(edge))
            )
        keeps = [entry_of(graph, edge) for edge in plan.keeps_in_order]
        weighting = before.weighting
        return Outcome(
            weighting=weighting.description,
            unit=weighting.unit_words,
            total_before=before.total,
            total_after=after.total,
            cuts=planned,
            keeps=keeps,
            unmatched=plan.unmatched,
        )
