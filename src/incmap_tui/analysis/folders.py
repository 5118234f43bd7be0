"""Which folder includes which."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from incmap_tui.analysis.components import strong_components
from incmap_tui.model.graph import Edge, Graph
from incmap_tui.model.progress import Progress, no_progress, with_progress
from incmap_tui.model.text import base_name, common_folder

UNKNOWN = "(path not known)"
_ENOUGH_FOLDERS = 3


@dataclass(frozen=True, eq=False)
class FolderGraph:
    prefix: str  # shared by all files, and left out of the folders' names
    depth: int
    deepest: int
    folders: list[str]  # from the leaves up
    file_counts: list[int]
    links: list[dict[int, list[Edge]]]  # for each folder, its includes by the folder they go to
    folder_of: dict[int, int]  # for each file
    ranks: tuple[int, ...] = ()  # only of declared layers, where several can stand side by side

    def title(self, folder: int) -> str:
        name = self.folders[folder]
        if name != "." or self.ranks:
            return name
        return f"{base_name(self.prefix[:-1])}/ itself" if self.prefix else "(top level)"

    def with_paths(self) -> list[int]:
        """The real folders, without the one for files whose path is not known."""
        return [folder for folder, name in enumerate(self.folders) if name != UNKNOWN]

    def includes_between(self, source: str, target: str) -> list[Edge]:
        if source not in self.folders or target not in self.folders:
            return []
        return self.links[self.folders.index(source)].get(self.folders.index(target), [])

    def files_in(self, folder: int) -> frozenset[int]:
        return frozenset(node for node, place in self.folder_of.items() if place == folder)

    def is_upward(self, source: int, target: int) -> bool:
        """Between layers that stand side by side, an include in either direction counts."""
        if self.ranks:
            return source != target and self.ranks[target] >= self.ranks[source]
        return target > source


def leaves_first(counts: list[dict[int, int]]) -> list[int]:
    """Inside a cycle of folders, the one that is most included and includes least goes first."""
    order = []
    for component in strong_components([list(targets) for targets in counts]):
        balance = dict.fromkeys(sorted(component), 0)
        for folder in component:
            for target, count in counts[folder].items():
                if target in balance:
                    balance[folder] += count
                    balance[target] -= count
        outgoing = {f: sum(c for t, c in counts[f].items() if t in balance) for f in component}
        while balance:
            leaf = min(balance, key=lambda f: outgoing[f] / (2 * outgoing[f] - balance[f] + 1))
            del balance[leaf]
            order.append(leaf)
            for folder in balance:
                balance[folder] += counts[leaf].get(folder, 0) - counts[folder].get(leaf, 0)
                outgoing[folder] -= counts[folder].get(leaf, 0)
    return order


def _spreads_files(sizes: Counter[tuple[str, ...]]) -> bool:
    return len(sizes) >= _ENOUGH_FOLDERS and max(sizes.values()) <= sizes.total() * 2 / 3


def folder_graph(
    graph: Graph, depth: int | None = None, progress: Progress = no_progress
) -> FolderGraph:
    """With no depth, the shallowest that spreads the files over a few folders."""
    files = [node for node in graph.files() if graph.includes[node] or graph.included_by[node]]
    prefix = common_folder(graph.paths[node] for node in files if graph.paths[node])
    parts = {node: graph.paths[node][len(prefix) :].split("/")[:-1] for node in files}
    deepest = max(1, max(map(len, parts.values()), default=1))
    if depth is None:
        enough = (
            d
            for d in range(1, deepest)
            if _spreads_files(Counter(tuple(p[:d]) for p in parts.values()))
        )
        depth = next(enough, deepest)
    name_of = {
        node: "/".join(parts[node][:depth]) or ("." if graph.paths[node] else UNKNOWN)
        for node in files
    }
    names = sorted(set(name_of.values()))
    index_of = {name: index for index, name in enumerate(names)}
    links: list[dict[int, list[Edge]]] = [defaultdict(list) for _ in names]
    file_counts = [0] * len(names)
    for node in with_progress(files, "Grouping by folder", progress):
        source = index_of[name_of[node]]
        file_counts[source] += 1
        for target in graph.includes[node]:
            if target in name_of and name_of[target] != name_of[node]:
                links[source][index_of[name_of[target]]].append((node, target))
    order = leaves_first([{target: len(edges) for target, edges in row.items()} for row in links])
    place = {folder: index for index, folder in enumerate(order)}
    return FolderGraph(
        prefix=prefix,
        depth=depth,
        deepest=deepest,
        folders=[names[folder] for folder in order],
        file_counts=[file_counts[folder] for folder in order],
        links=[dict(sorted((place[t], edges) for t, edges in links[f].items())) for f in order],
        folder_of={node: place[index_of[name]] for node, name in name_of.items()},
    )


def layer_graph(
    graph: Graph, names: list[str], ranks: tuple[int, ...], layer_of: dict[int, int]
) -> FolderGraph:
    """Takes declared layers, the lowest first, in the place of folders."""
    links: list[dict[int, list[Edge]]] = [{} for _ in names]
    for node, source in sorted(layer_of.items()):
        for included in graph.includes[node]:
            if layer_of.get(included, source) != source:
                links[source].setdefault(layer_of[included], []).append((node, included))
    sizes = Counter(layer_of.values())
    return FolderGraph(
        prefix="",
        depth=1,
        deepest=1,
        folders=names,
        file_counts=[sizes[layer] for layer in range(len(names))],
        links=[dict(sorted(targets.items())) for targets in links],
        folder_of=layer_of,
        ranks=ranks,
    )
