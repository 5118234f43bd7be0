"""What each file reaches, as bit sets. Python's integers join these at memory speed."""

import re
from collections.abc import Iterable, Sequence

from incmap_tui.model.graph import Adjacency
from incmap_tui.model.progress import Progress, no_progress, with_progress


def bit_planes(weights: Sequence[int]) -> list[int]:
    """Plane n has the bits of the places whose weight has bit n."""
    return [
        int("".join("01"[weight >> shift & 1] for weight in reversed(weights)), 2)
        for shift in range(max(weights, default=0).bit_length())
    ]


def weight_of(bits: int, planes: Sequence[int]) -> int:
    return sum((bits & plane).bit_count() << shift for shift, plane in enumerate(planes))


class ReachSets:
    """Only for files that something includes, which halves the memory."""

    def __init__(
        self, includes: Adjacency, components: list[list[int]], progress: Progress = no_progress
    ) -> None:
        """`components` come leaves first."""
        included = {node for targets in includes for node in targets}
        self.nodes = [node for nodes in components for node in nodes if node in included]
        self.bit_of = {node: bit for bit, node in enumerate(self.nodes)}
        self.reached = [0] * len(includes)  # the file itself too
        for component in with_progress(components, "Following includes", progress):
            if component[0] in included:
                bits = 0
                for node in component:
                    bits |= 1 << self.bit_of[node] | self.through(includes[node])
                for node in component:
                    self.reached[node] = bits

    def through(self, nodes: Iterable[int]) -> int:
        bits = 0
        for node in nodes:
            bits |= self.reached[node]
        return bits

    def reaches(self, source: int, target: int) -> bool:
        return bool(self.reached[source] >> self.bit_of[target] & 1)

    def set_of(self, nodes: Iterable[int]) -> int:
        return sum(1 << self.bit_of[node] for node in nodes)

    def members(self, bits: int) -> set[int]:
        digits = f"{bits:b}"
        return {self.nodes[len(digits) - one.end()] for one in re.finditer("1", digits)}
