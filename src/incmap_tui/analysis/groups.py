"""Files taken together as components or folders, and the includes between such groups."""

from collections import defaultdict
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from incmap_tui.analysis.folders import UNKNOWN, FolderGraph, folder_graph
from incmap_tui.analysis.own_files import find_components
from incmap_tui.model.graph import Edge, Graph
from incmap_tui.model.progress import Progress, no_progress

Link = tuple[int, int]
"""A link is a pair of groups, of which the first includes the second."""
Links = list[dict[int, list[Edge]]]
"""For each group, this holds its includes by the group that they lead to."""


class Level(StrEnum):
    FILE = "file"
    COMPONENT = "component"
    FOLDER = "folder"


@dataclass(frozen=True, eq=False)
class Groups:
    level: Level
    names: list[str]
    files: list[list[int]]  # of each group; a component's header comes first

    @cached_property
    def group_of(self) -> dict[int, int]:
        return {node: group for group, nodes in enumerate(self.files) for node in nodes}

    def links_in(self, graph: Graph) -> Links:
        """An include inside a group is no link, unless the group is a file that includes itself."""
        group_of = self.group_of
        links: Links = [{} for _ in self.names]
        for node, source in group_of.items():
            for included in graph.includes[node]:
                target = group_of.get(included)
                if target is not None and (target != source or self.level == Level.FILE):
                    links[source].setdefault(target, []).append((node, included))
        return links


def _component_groups(graph: Graph, progress: Progress) -> Groups:
    """A component is named by its header's id without the suffix, where that is unique."""
    components = find_components(graph, progress)
    by_name = defaultdict(list)
    for place, (first, *_) in enumerate(components):
        file_id = graph.ids[first]
        has_suffix = "." in graph.names[first]
        by_name[file_id.rpartition(".")[0] if has_suffix else file_id].append(place)
    names = [graph.ids[files[0]] for files in components]
    for name, places in by_name.items():
        if len(places) == 1 and name not in graph.by_id:
            names[places[0]] = name
    return Groups(Level.COMPONENT, names, components)


def folder_groups(folders: FolderGraph) -> Groups:
    files = defaultdict(list)
    for node, folder in folders.folder_of.items():
        if folders.folders[folder] != UNKNOWN:
            files[folders.folders[folder]].append(node)
    names = sorted(files)
    return Groups(Level.FOLDER, names, [files[name] for name in names])


def group_files(graph: Graph, level: Level, progress: Progress = no_progress) -> Groups:
    if level == Level.COMPONENT:
        return _component_groups(graph, progress)
    if level == Level.FOLDER:
        return folder_groups(folder_graph(graph, None, progress))
    files = graph.files()
    return Groups(level, [graph.ids[node] for node in files], [[node] for node in files])
