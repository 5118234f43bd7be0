"""Where are the cycles, and which folder includes which?"""

from typing import NamedTuple

from incmap_tui.analysis.cycles import Cycle, find_cycles
from incmap_tui.analysis.folders import FolderGraph, folder_graph
from incmap_tui.analysis.reach import trust_in_whole
from incmap_tui.model.evidence import Trust
from incmap_tui.model.graph import Graph
from incmap_tui.queries.scope import Scope, project_wide


class Cycles(NamedTuple):
    accidental: list[Cycle]
    deliberate: list[Cycle]
    trust: Trust

    @property
    def all(self) -> list[Cycle]:
        return self.accidental + self.deliberate

    @property
    def tally(self) -> str:
        deliberate = f" ({len(self.deliberate):,} deliberate)" if self.deliberate else ""
        return f"{len(self.all):,}{deliberate}"


class Folders(NamedTuple):
    graph: FolderGraph
    trust: Trust


@project_wide
def list_cycles(scope: Scope, graph: Graph) -> Cycles:
    cycles = find_cycles(graph, scope.progress)
    return Cycles(
        accidental=[cycle for cycle in cycles if not cycle.deliberate],
        deliberate=[cycle for cycle in cycles if cycle.deliberate],
        trust=trust_in_whole(scope.graph),
    )


@project_wide
def group_by_folder(scope: Scope, graph: Graph, depth: int | None) -> Folders:
    return Folders(folder_graph(graph, depth, scope.progress), trust_in_whole(scope.graph))
