"""Which patch is wanted, and one that has been proved."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from incmap_tui.model.graph import Edge, Graph
from incmap_tui.model.plan import AppliedPlan
from incmap_tui.model.proofs import Patch, Proof

if TYPE_CHECKING:
    from incmap_tui.queries.proofs import ProofSession


@dataclass(frozen=True)
class PatchJob:
    cuts: tuple[Edge, ...] = ()  # of the plan; with none, all includes are searched
    keeps: frozenset[Edge] = frozenset()
    moves: bool = False  # for a search; a plan's cuts may always move includes
    offered: frozenset[Edge] = frozenset()  # the cuts of the patch that some were dropped from
    dropped: frozenset[Edge] = frozenset()

    @classmethod
    def of(cls, plan: AppliedPlan) -> PatchJob:
        return cls(plan.cuts, plan.keeps)

    def is_of(self, plan: AppliedPlan) -> bool:
        return (self.cuts, self.keeps) == (plan.cuts, plan.keeps)

    @property
    def before_drops(self) -> PatchJob:
        return PatchJob(self.cuts, self.keeps, self.moves)

    def toggled(self, edge: Edge, in_patch: Iterable[Edge]) -> PatchJob:
        """With that cut dropped, or restored."""
        dropped = self.dropped ^ {edge}
        offered = self.offered.union(in_patch) if dropped else frozenset()
        return replace(self, offered=offered, dropped=dropped)

    def run(self, session: ProofSession, graph: Graph) -> tuple[list[Proof], Patch]:
        if self.cuts:
            edges = [edge for edge in self.cuts if edge not in self.dropped]
            return session.patch_of(edges, self.keeps, moves=True, are_named=True)
        keeps = self.keeps
        if self.dropped:  # no edit that the user has not seen takes the place of a dropped one
            keeps = frozenset(graph.edges()) - (self.offered - self.dropped)
        return session.search(keeps, moves=self.moves)


class ProvedPatch(NamedTuple):
    job: PatchJob
    patch: Patch
    proofs: list[Proof]
    caveats: list[str]
