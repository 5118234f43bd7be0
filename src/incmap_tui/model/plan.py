"""A what-if plan: includes to cut, and includes that must stay. Files are named by id."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from incmap_tui.model.graph import Edge, Graph
from incmap_tui.model.text import change_in

Entry = tuple[str, str]


def _toggled(entries: tuple[Entry, ...], entry: Entry) -> tuple[Entry, ...]:
    return _without(entries, entry) if entry in entries else (*entries, entry)


def _without(entries: tuple[Entry, ...], entry: Entry) -> tuple[Entry, ...]:
    return tuple(other for other in entries if other != entry)


def entry_of(graph: Graph, edge: Edge) -> Entry:
    return graph.ids[edge[0]], graph.ids[edge[1]]


def _node_of(graph: Graph, file_id: str) -> int | None:
    """An id gains folders when a loose file's path becomes known; its entry must still apply."""
    if file_id in graph.by_id:
        return graph.by_id[file_id]
    fits = [node for node in graph.files() if graph.ids[node].endswith("/" + file_id)]
    return fits[0] if len(fits) == 1 else None


def edge_of(graph: Graph, entry: Entry) -> Edge | None:
    source, target = (_node_of(graph, file_id) for file_id in entry)
    if source is None or target is None or not graph.has_edge((source, target)):
        return None
    return source, target


def matching_edges(graph: Graph, entries: Iterable[Entry]) -> list[Edge]:
    return list(dict.fromkeys(edge for entry in entries if (edge := edge_of(graph, entry))))


@dataclass(frozen=True)
class Plan:
    cuts: tuple[Entry, ...] = ()  # in the order they were made
    keeps: tuple[Entry, ...] = ()
    # The entries as a plan file had them, so that notes in them survive an undo.
    records: Mapping[Entry, object] = field(default_factory=dict, compare=False)

    def entry_for(self, graph: Graph, edge: Edge) -> Entry:
        planned = (entry for entry in (*self.cuts, *self.keeps) if edge_of(graph, entry) == edge)
        return next(planned, entry_of(graph, edge))

    def __bool__(self) -> bool:
        return bool(self.cuts or self.keeps)

    def toggle_cut(self, entry: Entry) -> Plan:
        return replace(self, cuts=_toggled(self.cuts, entry), keeps=_without(self.keeps, entry))

    def toggle_keep(self, entry: Entry) -> Plan:
        return replace(self, keeps=_toggled(self.keeps, entry), cuts=_without(self.cuts, entry))

    def unmatched(self, graph: Graph) -> list[Entry]:
        """Entries that the site no longer has. They stay in the plan."""
        return [entry for entry in (*self.cuts, *self.keeps) if edge_of(graph, entry) is None]


class OtherWay(NamedTuple):
    """A file through which a cut include's target still arrives."""

    id: str
    label: str
    for_all: bool  # the includer itself still reaches it; otherwise only some of its roots do

    def words(self, name: str | None = None) -> str:
        return (
            f"also reached through {name or self.label}{'' if self.for_all else ' for some roots'}"
        )


class PlannedCut(NamedTuple):
    entry: Entry
    saves: int  # after the cuts before it
    other_way: OtherWay | None
    likely: bool


class Outcome(NamedTuple):
    """What a plan would do to a site."""

    basis: str
    unit: str
    total_before: int
    total_after: int
    cuts: list[PlannedCut]
    keeps: list[Entry]
    unmatched: list[Entry]

    @property
    def total_change(self) -> str:
        return change_in(self.total_before, self.total_after, self.unit)
