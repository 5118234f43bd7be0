"""A what-if plan: includes to cut, and includes that must stay. Files are named by id."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from incmap_tui.model.graph import Edge, Graph
from incmap_tui.model.text import base_name
from incmap_tui.model.units import Unit


class PlanEntry(NamedTuple):
    """An include, by the ids of its two files."""

    source: str
    target: str

    def __str__(self) -> str:
        return f"{self.source} → {self.target}"


def _toggled(entries: tuple[PlanEntry, ...], entry: PlanEntry) -> tuple[PlanEntry, ...]:
    return _without(entries, entry) if entry in entries else (*entries, entry)


def _without(entries: tuple[PlanEntry, ...], entry: PlanEntry) -> tuple[PlanEntry, ...]:
    return tuple(other for other in entries if other != entry)


def _changed(
    entries: tuple[PlanEntry, ...], before: tuple[PlanEntry, ...], after: tuple[PlanEntry, ...]
) -> tuple[PlanEntry, ...]:
    removed, earlier = set(before).difference(after), set(before)
    added = (entry for entry in after if entry not in earlier)
    return tuple(dict.fromkeys([*(entry for entry in entries if entry not in removed), *added]))


def entry_of(graph: Graph, edge: Edge) -> PlanEntry:
    return PlanEntry(graph.ids[edge[0]], graph.ids[edge[1]])


def _node_of(graph: Graph, file_id: str) -> int | None:
    """An id gains folders when a loose file's path becomes known; its entry must still apply."""
    if file_id in graph.by_id:
        return graph.by_id[file_id]
    namesakes = graph.files_by_id_ending.get(base_name(file_id), ())
    fits = [node for node in namesakes if graph.ids[node].endswith("/" + file_id)]
    return fits[0] if len(fits) == 1 else None


def edge_of(graph: Graph, entry: PlanEntry) -> Edge | None:
    source, target = (_node_of(graph, file_id) for file_id in entry)
    if source is None or target is None or not graph.has_edge((source, target)):
        return None
    return source, target


@dataclass(frozen=True)
class Plan:
    cuts: tuple[PlanEntry, ...] = ()  # in the order they were made
    keeps: tuple[PlanEntry, ...] = ()
    # The entries as a plan file had them, so that notes in them survive an undo.
    records: Mapping[PlanEntry, object] = field(default_factory=dict, compare=False)

    def entry_for(self, graph: Graph, edge: Edge) -> PlanEntry:
        planned = (entry for entry in (*self.cuts, *self.keeps) if edge_of(graph, entry) == edge)
        return next(planned, entry_of(graph, edge))

    def __bool__(self) -> bool:
        return bool(self.cuts or self.keeps)

    def toggle_cut(self, entry: PlanEntry) -> Plan:
        return replace(self, cuts=_toggled(self.cuts, entry), keeps=_without(self.keeps, entry))

    def with_change(self, before: Plan, after: Plan) -> Plan:
        """Make here the change that led from one plan to another. What else is here stays."""
        records = {**after.records, **self.records}
        if self == before:
            return replace(after, records=records)
        cuts = _changed(self.cuts, before.cuts, after.cuts)
        keeps = _changed(self.keeps, before.keeps, after.keeps)
        # Where one writer cuts what another keeps, this change is the later word.
        newly_cut = set(after.cuts).difference(before.cuts)
        keeps = tuple(entry for entry in keeps if entry not in newly_cut)
        kept = set(keeps)
        return Plan(tuple(entry for entry in cuts if entry not in kept), keeps, records)

    def toggle_keep(self, entry: PlanEntry) -> Plan:
        return replace(self, keeps=_toggled(self.keeps, entry), cuts=_without(self.cuts, entry))


@dataclass(frozen=True, eq=False, kw_only=True)
class AppliedPlan:
    """A plan's entries as edges of one graph."""

    plan: Plan
    graph: Graph  # after the cuts
    cuts: tuple[Edge, ...]
    keeps_in_order: tuple[Edge, ...]
    keeps: frozenset[Edge]
    unmatched: list[PlanEntry]  # the graph no longer has these; they stay in the plan


def apply_plan(graph: Graph, plan: Plan, earlier: AppliedPlan | None = None) -> AppliedPlan:
    """If the cuts are those of `earlier`, so is the graph, and answers about it still hold."""
    edges = {entry: edge_of(graph, entry) for entry in (*plan.cuts, *plan.keeps)}
    cuts = tuple(dict.fromkeys(edge for entry in plan.cuts if (edge := edges[entry])))
    keeps = tuple(dict.fromkeys(edge for entry in plan.keeps if (edge := edges[entry])))
    return AppliedPlan(
        plan=plan,
        graph=earlier.graph if earlier and earlier.cuts == cuts else graph.without(cuts),
        cuts=cuts,
        keeps_in_order=keeps,
        keeps=frozenset(keeps),
        unmatched=[entry for entry, edge in edges.items() if edge is None],
    )


class OtherWay(NamedTuple):
    """A file through which a cut include's target still arrives."""

    id: str
    label: str
    for_all: bool  # the includer itself still reaches it; otherwise only some of its roots do

    def words(self, name: str | None = None) -> str:
        text = f"also reached through {name or self.label}"
        return text if self.for_all else f"{text} for some roots"


class PlannedCut(NamedTuple):
    entry: PlanEntry
    saves: int  # after the cuts before it
    other_way: OtherWay | None
    likely: bool


class PlanEffect(NamedTuple):
    """What a plan would do to a site."""

    weighting: str  # in words
    unit: Unit
    total_before: int
    total_after: int
    cuts: list[PlannedCut]
    keeps: list[PlanEntry]
    unmatched: list[PlanEntry]

    @property
    def total_change(self) -> str:
        return self.unit.change(self.total_before, self.total_after)
