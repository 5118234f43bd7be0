"""Where are the cycles, which folder includes which, and what would put that right?"""

from typing import NamedTuple

from incmap_tui.analysis.folder_fixes import Fixes, rank_fixes
from incmap_tui.analysis.folders import FolderGraph, folder_graph
from incmap_tui.analysis.groups import Groups, Level, group_files
from incmap_tui.analysis.reach import trust_in_whole
from incmap_tui.analysis.root_groups import without_mixed_cycles
from incmap_tui.analysis.tangles import GroupGraph, ShortLoops, Tangle
from incmap_tui.model.evidence import Trust
from incmap_tui.model.graph import Graph
from incmap_tui.model.text import count_of
from incmap_tui.queries.scope import Scope, project_wide


class Cycles(NamedTuple):
    graph: GroupGraph
    trust: Trust

    @property
    def all(self) -> list[Tangle]:
        return self.graph.tangles

    @property
    def deliberate(self) -> list[Tangle]:
        return [tangle for tangle in self.all if tangle.deliberate]

    @property
    def tally(self) -> str:
        """Counts the cycles, and the files, components or folders that they hold."""
        members = sum(len(tangle.members) for tangle in self.all)
        text = f"{len(self.all):,} among {count_of(members, self.graph.groups.level)}"
        return f"{text}, {len(self.deliberate):,} deliberate" if self.deliberate else text


class Folders(NamedTuple):
    graph: FolderGraph
    trust: Trust


@project_wide
def find_groups(scope: Scope, level: Level) -> Groups:
    """Groups the files as they are before any cuts, so that a cut never changes the groups."""
    return group_files(scope.graph, level, scope.progress)


@project_wide
def list_cycles(scope: Scope, graph: Graph, level: Level) -> Cycles:
    groups = scope.ask(find_groups, level)
    if level == Level.FILE:
        graph = without_mixed_cycles(graph, scope.progress)
    return Cycles(GroupGraph(graph, groups, scope.progress), trust_in_whole(scope.graph))


@project_wide
def list_short_loops(scope: Scope, graph: Graph, level: Level) -> list[ShortLoops]:
    """The answer is parallel to the cycles of `list_cycles`."""
    cycles = scope.ask(list_cycles, graph, level)
    return [cycles.graph.short_loops(tangle, scope.progress) for tangle in cycles.all]


@project_wide
def group_by_folder(scope: Scope, graph: Graph, depth: int | None) -> Folders:
    return Folders(folder_graph(graph, depth, scope.progress), trust_in_whole(scope.graph))


@project_wide
def find_fixes(scope: Scope, graph: Graph, folders: FolderGraph) -> Fixes:
    return rank_fixes(graph, folders, scope.ask(find_groups, Level.COMPONENT), scope.progress)
