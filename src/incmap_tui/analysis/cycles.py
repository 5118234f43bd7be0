"""Groups of files that include one another."""

from typing import NamedTuple

from incmap_tui.analysis.components import strong_components
from incmap_tui.analysis.reach import Neighbours, depths
from incmap_tui.analysis.roles import is_inline_pair
from incmap_tui.analysis.why import chain_to_any
from incmap_tui.model.graph import Graph
from incmap_tui.model.progress import Progress, no_progress


class Cycle(NamedTuple):
    files: list[int]
    chain: list[int]  # one shortest loop; it ends with the file that it starts with
    deliberate: bool  # a header and its inline half, such as x.h and x-inl.h

    def files_off_chain(self) -> list[int]:
        return sorted(set(self.files).difference(self.chain))


def shortest_loop(
    neighbours: Neighbours, files: list[int], progress: Progress, fewest_steps: int = 2
) -> list[int]:
    """Finds a shortest loop among these files, given that none has under `fewest_steps` steps."""
    place = {node: index for index, node in enumerate(files)}
    inside = [[place[n] for n in neighbours[node] if n in place and n != node] for node in files]
    includers: list[set[int]] = [set() for _ in files]
    for node, targets in enumerate(inside):
        for target in targets:
            includers[target].add(node)
    best: list[int] = []
    for start in range(len(files)):
        progress("Looking for the shortest loop", start, len(files))
        # Only the nearest files can close a shorter loop than the best so far.
        near = depths(inside, [start], len(best) - 3 if best else None)
        if any(start in inside[node] for node in includers[start] if node in near):
            best = chain_to_any(inside, start, start.__eq__) or best
        if len(best) == fewest_steps + 1:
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


def find_cycles(graph: Graph, progress: Progress = no_progress) -> list[Cycle]:
    """Largest first, with the deliberate pairs last. A self-include is a cycle of its own."""
    graph = graph.folded  # the system's own cycles are not the project's to mend
    cycles = []
    for component in strong_components(graph.includes, progress):
        if len(component) > 1:
            files = sorted(component)
            deliberate = len(files) == 2 and is_inline_pair(*(graph.names[node] for node in files))
            cycles.append(Cycle(files, shortest_loop(graph.includes, files, progress), deliberate))
    cycles += [
        Cycle([n], [n, n], False) for n, targets in enumerate(graph.includes) if n in targets
    ]
    return sorted(cycles, key=lambda cycle: (cycle.deliberate, -len(cycle.files), cycle.files))
