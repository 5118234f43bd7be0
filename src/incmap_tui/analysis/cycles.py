"""Knots of files that include one another."""

import re
from typing import NamedTuple

from incmap_tui.analysis.components import strong_components
from incmap_tui.analysis.why import chain_to_any
from incmap_tui.model.graph import Edge, Graph
from incmap_tui.model.progress import Progress, silent
from incmap_tui.model.stems import is_source

_INLINE_HALF = re.compile(r"(?:[-_.](?:inl|impl|inline)\.\w+|\.(?:inl|ipp|tcc|tpp|txx))$")


class Cycle(NamedTuple):
    files: list[int]
    chain: list[int]  # one shortest loop; it ends with the file that it starts with
    deliberate: bool  # a header and its inline half, such as x.h and x-inl.h


def _is_inline_pair(first: str, second: str) -> bool:
    for header, half in ((first, second), (second, first)):
        base, replaced = _INLINE_HALF.subn("", half)
        if replaced and base in (header, header.rpartition(".")[0]):
            return True
    return False


def structural_role(graph: Graph, edge: Edge) -> str:
    """Names the includes that hold the halves of one module together: nobody cuts those."""
    source, target = (graph.names[node] for node in edge)
    if graph.is_external(edge[1]):
        return ""
    if is_source(source) and source.rpartition(".")[0] == target.rpartition(".")[0]:
        return "own header"
    return "inline half" if _is_inline_pair(source, target) else ""


def _shortest_loop(graph: Graph, files: list[int], progress: Progress) -> list[int]:
    place = {node: index for index, node in enumerate(files)}
    inside = [
        [place[n] for n in graph.includes[node] if n in place and n != node] for node in files
    ]
    includers: list[set[int]] = [set() for _ in files]
    for node, targets in enumerate(inside):
        for target in targets:
            includers[target].add(node)
    best: list[int] = []
    for start in range(len(files)):
        progress("Looking for the shortest loop", start, len(files))
        loop = chain_to_any(inside, start, start.__eq__) if inside[start] else None
        if loop and (not best or len(loop) < len(best)):
            best = loop
        if len(best) == 3:
            break
        # Every loop through this file has been tried: drop it, and whatever leads only to it.
        dropped = [start]
        for node in dropped:
            inside[node] = []
            for includer in includers[node]:
                if node in inside[includer]:
                    inside[includer].remove(node)
                    if not inside[includer]:
                        dropped.append(includer)
    return [files[index] for index in best]


def find_cycles(graph: Graph, progress: Progress = silent) -> list[Cycle]:
    """Largest first, with the deliberate pairs last. A self-include is a cycle of its own."""
    cycles = []
    for component in strong_components(graph.includes, progress):
        if len(component) > 1:
            files = sorted(component)
            deliberate = len(files) == 2 and _is_inline_pair(*(graph.names[node] for node in files))
            cycles.append(Cycle(files, _shortest_loop(graph, files, progress), deliberate))
    cycles += [
        Cycle([n], [n, n], False) for n, targets in enumerate(graph.includes) if n in targets
    ]
    return sorted(cycles, key=lambda cycle: (cycle.deliberate, -len(cycle.files), cycle.files))
