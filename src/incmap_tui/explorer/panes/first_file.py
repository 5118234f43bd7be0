"""The file that a project opens on: the one that a user would pick."""

import re
from collections import Counter
from heapq import nlargest
from typing import NamedTuple

from incmap_tui.analysis.reach import depths
from incmap_tui.analysis.roles import is_inline_half
from incmap_tui.explorer.content.lines import USUAL_FOLDERS
from incmap_tui.model.file_types import is_header, is_side_folder
from incmap_tui.model.graph import Direction, Graph
from incmap_tui.model.progress import Progress, with_progress
from incmap_tui.model.project import Project
from incmap_tui.model.text import folder_of

_SAMPLED = 500
_CANDIDATES = 10
_SMALL_FOLDER = 0.25  # of the files
_LEVELS_ABOVE_DOCS = 3


class _Merit(NamedTuple):
    is_central: bool
    is_namesake: bool
    is_namesake_header: bool
    is_main: bool
    includes: int


def _project_names(project: Project, paths: list[str]) -> set[str]:
    """What it may be called: a folder with much of it, or one that holds its docs."""
    sample = paths[:: len(paths) // _SAMPLED + 1]
    counts = Counter(folder for path in sample for folder in set(path.split("/")[:-1]))
    folders = [folder for folder, count in counts.items() if count * 3 >= len(sample)]
    folders.append(project.checkout.rpartition("/")[2])
    folders += project.folders[0].path.split("/")[-_LEVELS_ABOVE_DOCS:]
    names = {re.sub(r"[-_][\d.]+$", "", folder.lower()) for folder in folders}
    return (names | {name.removeprefix("lib") for name in names}) - set(USUAL_FOLDERS)


def _is_apart(graph: Graph, node: int) -> bool:
    """Tells a bundled library by its includes, which stay in one small folder of the project."""
    folder = folder_of(graph.location(node)) + "/"
    inside = {file for file in graph.files() if graph.location(file).startswith(folder)}
    if not inside or len(inside) >= _SMALL_FOLDER * len(graph.files()):
        return False
    return inside.issuperset(n for n in depths(graph.includes, [node]) if not graph.is_external(n))


def first_file(project: Project, nodes: list[int], prefix: str, progress: Progress) -> int | None:
    """One that is named as the project is; else a main program; else what includes most."""
    graph = project.graph
    drawn = project.own_drawings[Direction.INCLUDES]
    nodes = [node for node in nodes if node in drawn] or nodes
    if not nodes:
        return None
    names = _project_names(project, list(map(graph.location, nodes)))

    def merit(node: int) -> _Merit:
        name, includes = graph.names[node], len(graph.includes[node])
        stem = name.rpartition(".")[0].lower()
        is_aside = is_side_folder(folder_of(graph.location(node).removeprefix(prefix)))
        is_central = bool(includes) and not (is_aside or is_inline_half(name))
        is_namesake = stem in names
        # Of `spdlog.cpp` and `spdlog.h`, the header is what the library's users include.
        is_first = is_namesake and is_header(name)
        return _Merit(is_central, is_namesake, is_first, stem == "main", includes)

    merits = {node: merit(node) for node in with_progress(nodes, "Building the tree", progress)}
    candidates = nlargest(_CANDIDATES, nodes, key=merits.__getitem__)
    for node in candidates:
        merit_of_node = merits[node]
        if merit_of_node.is_namesake or (merit_of_node.is_central and not _is_apart(graph, node)):
            return node
    return candidates[0]
