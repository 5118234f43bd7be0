"""Which components to move, and which includes to cut, so that fewer includes lead upward."""

from collections import defaultdict
from typing import NamedTuple

from incmap_tui.analysis.folders import FolderGraph
from incmap_tui.analysis.groups import Groups
from incmap_tui.model.file_types import is_source, is_test_or_example, vendor_folder_of
from incmap_tui.model.graph import Edge, Graph
from incmap_tui.model.progress import Progress, no_progress
from incmap_tui.model.text import count_of

MOVES_RANKED = 10
FEW_INCLUDES = 3  # a cut of no more than these is listed line by line


class Move(NamedTuple):
    name: str  # of the component
    files: list[int]  # those of its files that are in the source folder
    source: int
    target: int
    mended: list[Edge]  # these no longer lead upward
    broken: list[Edge]  # these lead upward only after the move

    @property
    def removes(self) -> int:
        return len(self.mended) - len(self.broken)


class FolderCut(NamedTuple):
    """Without these includes, the source folder no longer uses the target."""

    source: int
    target: int
    includes: list[Edge]


class Fixes(NamedTuple):
    upward: int  # today
    moves: list[Move]  # the best first; each is counted after those before it
    cuts: list[FolderCut]  # all that is left after the moves, the fewest includes first

    @property
    def headline(self) -> str:
        upward = count_of(self.upward, "upward include")
        if not self.moves:
            return f"{upward}; no single move removes any." if self.upward else f"{upward}."
        left = self.upward - sum(move.removes for move in self.moves)
        return f"{upward}, and {left:,} after {count_of(len(self.moves), 'move')}."


class _Mover:
    def __init__(self, graph: Graph, folders: FolderGraph) -> None:
        self._graph, self._folders = graph, folders
        placed = set(folders.with_paths())
        self.folder_of = {n: folder for n, folder in folders.folder_of.items() if folder in placed}
        self._own_folders: set[int] = set()  # with files that are not vendored
        self._product_folders: set[int] = set()
        self._source_folders: set[int] = set()
        for node, folder in self.folder_of.items():
            if not vendor_folder_of(self._path(node)):
                self._own_folders.add(folder)
                if not is_test_or_example(self._path(node)):
                    self._product_folders.add(folder)
            if is_source(graph.names[node]):
                self._source_folders.add(folder)

    def _path(self, node: int) -> str:
        return self._graph.location(node).removeprefix(self._folders.prefix)

    def is_upward(self, edge: Edge) -> bool:
        return self._folders.is_upward(self.folder_of[edge[0]], self.folder_of[edge[1]])

    def includes_across(self, files: list[int]) -> list[Edge]:
        """Lists the includes between these files and any other, in both directions."""
        graph = self._graph
        edges = [(node, other) for node in files for other in graph.includes[node]]
        edges += [(other, node) for node in files for other in graph.included_by[node]]
        return [
            (a, b)
            for a, b in edges
            if (a in files) != (b in files) and a in self.folder_of and b in self.folder_of
        ]

    def _destinations(self, files: list[int], edges: list[Edge]) -> list[int]:
        """Lists the linked folders that suit these files, the nearest in the order first."""
        paths = list(map(self._path, files))
        if any(map(vendor_folder_of, paths)):
            return []
        linked = {self.folder_of[node] for edge in edges for node in edge} & self._own_folders
        if not all(map(is_test_or_example, paths)):
            linked &= self._product_folders
        if any(map(is_source, paths)):
            linked &= self._source_folders
        here = self.folder_of[files[0]]
        return sorted(linked - {here}, key=lambda folder: (abs(folder - here), folder))

    def best_move(self, name: str, files: list[int]) -> Move | None:
        edges = self.includes_across(files)
        before = set(filter(self.is_upward, edges))
        if not before:
            return None
        here, moves = self.folder_of[files[0]], []
        for folder in self._destinations(files, edges):
            self.put(files, folder)
            after = set(filter(self.is_upward, edges))
            mended, broken = sorted(before - after), sorted(after - before)
            moves.append(Move(name, files, here, folder, mended, broken))
        self.put(files, here)
        return max(moves, key=_worth, default=None)

    def put(self, files: list[int], folder: int) -> None:
        self.folder_of.update(dict.fromkeys(files, folder))


def _worth(move: Move) -> tuple[int, int]:
    return move.removes, -len(move.broken)


def rank_fixes(
    graph: Graph, folders: FolderGraph, components: Groups, progress: Progress = no_progress
) -> Fixes:
    """The order of the folders stays. A component's files in two folders move separately."""
    mover = _Mover(graph, folders)
    parts: dict[tuple[int, int], list[int]] = defaultdict(list)
    for node, folder in mover.folder_of.items():
        parts[components.group_of[node], folder].append(node)
    part_of = {node: part for part, files in parts.items() for node in files}
    edges = [edge for edge in graph.edges() if edge[0] in part_of and edge[1] in part_of]
    upward = list(filter(mover.is_upward, edges))
    to_weigh = {part_of[node] for edge in upward for node in edge}
    best: dict[tuple[int, int], Move] = {}
    moves: list[Move] = []
    while len(moves) < MOVES_RANKED:
        for part in sorted(to_weigh & parts.keys()):
            progress("Trying moves", len(moves), MOVES_RANKED)
            best.pop(part, None)
            move = mover.best_move(components.names[part[0]], parts[part])
            if move and move.removes > 0:
                best[part] = move
        if not best:
            break
        chosen = max(sorted(best), key=lambda part: _worth(best[part]))
        moves.append(best.pop(chosen))
        files = parts.pop(chosen)
        mover.put(files, moves[-1].target)
        to_weigh = {part_of[node] for edge in mover.includes_across(files) for node in edge}
    left = defaultdict(list)
    for edge in filter(mover.is_upward, edges):
        left[mover.folder_of[edge[0]], mover.folder_of[edge[1]]].append(edge)
    cuts = [FolderCut(source, target, includes) for (source, target), includes in left.items()]
    cuts.sort(key=lambda cut: (len(cut.includes), cut.source, cut.target))
    return Fixes(len(upward), moves, cuts)
