"""Cost, defined once: a root costs the weight of itself and all that it reaches, each once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from incmap_tui.analysis.components import strong_components
from incmap_tui.analysis.selection import matching
from incmap_tui.model.errors import UserError
from incmap_tui.model.graph import Adjacency, Graph
from incmap_tui.model.progress import Progress, reporting, silent
from incmap_tui.model.stems import is_source
from incmap_tui.model.text import count_of

_BITS_A_PASS = 16384  # bounds the memory of the closure: one bit set of this width a node


@dataclass(frozen=True, eq=False)
class Basis:
    roots: list[int]
    root_rule: str
    weights: list[int]
    unit: str = "files"
    unweighed: int = 0  # nodes with no line count, which weigh nothing

    @cached_property
    def root_set(self) -> frozenset[int]:
        return frozenset(self.roots)

    @property
    def description(self) -> str:
        text = (
            f"Unit: {self.unit}, not compile time. Roots: {len(self.roots):,} ({self.root_rule})."
        )
        if self.unit == "lines":
            text += f" No line count for {count_of(self.unweighed, 'file')}, externals included."
            if not any(self.weights):
                text += " Give the source tree with --source DIR."
        return text


def choose_roots(graph: Graph, globs: Sequence[str] = ()) -> tuple[list[int], str]:
    if globs:
        roots = [node for node in matching(graph, globs) if not graph.is_external(node)]
        if not roots:
            raise UserError(f"--roots {' '.join(globs)}: matches no file")
        return roots, "matching " + " ".join(globs)
    files = graph.files()
    if sources := [node for node in files if is_source(graph.names[node])]:
        return sources, "the source files"
    return files, "every project file, as there are no source files"


def make_basis(
    graph: Graph, root_globs: Sequence[str] = (), line_counts: Sequence[int | None] | None = None
) -> Basis:
    roots, rule = choose_roots(graph, root_globs)
    if line_counts is None:
        return Basis(roots, rule, [1] * len(graph))
    unweighed = sum(line_counts[node] is None for node in graph.nodes())
    return Basis(roots, rule, [count or 0 for count in line_counts], "lines", unweighed)


def _closure_sums(
    neighbours: Adjacency,
    components: list[list[int]],
    weightings: list[Sequence[int]],
    progress: Progress,
) -> list[list[int]]:
    """For each weighting, the weight of all that each node reaches, itself included.

    `components` come leaves first. Reach is kept as bit sets, with weights split into bit planes.
    """
    order = [node for component in components for node in component]
    sums = [[0] * len(order) for _ in weightings]
    for first in range(0, len(order), _BITS_A_PASS):
        block = order[first : first + _BITS_A_PASS]
        planes = [
            (totals, shift, int("".join("01"[weights[n] >> shift & 1] for n in reversed(block)), 2))
            for totals, weights in zip(sums, weightings, strict=True)
            for shift in range(max(weights[node] for node in block).bit_length())
        ]
        reached = [0] * len(order)
        for bit, node in enumerate(block):
            reached[node] = 1 << bit
        for component in reporting(components, "Adding up costs", progress, every=128):
            bits = 0
            for node in component:
                bits |= reached[node]
                for other in neighbours[node]:
                    if reached[other]:
                        bits |= reached[other]
            if bits:
                for totals, shift, plane in planes:
                    weight = (bits & plane).bit_count() << shift
                    for node in component:
                        totals[node] += weight
                for node in component:
                    reached[node] = bits
    return sums


@dataclass(frozen=True, eq=False)
class Costs:
    cost: list[int]  # of each node, as if it were a root
    pulls_in: list[int]  # that, less its own weight
    included_by: list[int]  # files that reach it
    roots_reaching: list[int]  # itself too, if it is a root
    total: int

    def share(self, node: int) -> float:
        """The part of the total that comes in with this file. Shares overlap."""
        return self.roots_reaching[node] * self.cost[node] / self.total if self.total else 0.0


def measure(graph: Graph, basis: Basis, progress: Progress = silent) -> Costs:
    components = strong_components(graph.includes, progress)
    (cost,) = _closure_sums(graph.includes, components, [basis.weights], progress)
    is_root = [int(node in basis.root_set) for node in range(len(graph))]
    weightings: list[Sequence[int]] = [[1] * len(graph), is_root]
    reaching, roots = _closure_sums(graph.included_by, components[::-1], weightings, progress)
    return Costs(
        cost,
        [whole - own for whole, own in zip(cost, basis.weights, strict=True)],
        [count - 1 for count in reaching],
        roots,
        sum(cost[root] for root in basis.roots),
    )


SORT_ORDERS = ("share", "pulls-in", "included-by")


def heaviest(graph: Graph, costs: Costs, order: str = "share") -> list[int]:
    figures = {"pulls-in": costs.pulls_in, "included-by": costs.included_by}.get(order) or [
        roots * cost for roots, cost in zip(costs.roots_reaching, costs.cost, strict=True)
    ]
    return sorted(graph.nodes(), key=figures.__getitem__, reverse=True)
