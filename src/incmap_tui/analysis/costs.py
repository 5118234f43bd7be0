"""Cost, defined once: a root costs the weight of itself and all that it reaches, each once."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from operator import mul, sub

from incmap_tui.analysis.compiled import (
    CompiledGraph,
    add_up_compiled,
    each_compiled,
    reached_from,
    views_reaching,
)
from incmap_tui.analysis.components import strong_components
from incmap_tui.analysis.reach import depths
from incmap_tui.analysis.reach_sets import bit_planes, weight_of
from incmap_tui.analysis.root_groups import (
    RootGroup,
    first_language,
    group_roots,
    in_view,
    uncounted_edges,
)
from incmap_tui.analysis.selection import matching
from incmap_tui.model.errors import UserError
from incmap_tui.model.file_types import is_source
from incmap_tui.model.graph import Adjacency, Direction, Graph
from incmap_tui.model.progress import Progress, no_progress, with_progress
from incmap_tui.model.text import count_of
from incmap_tui.model.units import BYTES, FILES, LINES, SECONDS, Unit, in_c

SOURCE_FILES = "the source files"  # the usual rule for the roots
ADDED_ORDER = "added"
_STEP = "Adding up costs"
_BITS_A_PASS = 16384  # bounds the memory of the closure: one bit set of this width a node


@dataclass(frozen=True, eq=False)
class Weighting:
    roots: list[int]
    root_rule: str
    weights: list[int]
    unit: Unit = FILES
    unweighed: int = 0  # nodes with no line count, which weigh nothing
    compilations: int = 0  # of the roots, in a build
    method: str = ""  # how the weights were found, where the unit does not say
    weights_in_c: list[int] | None = None  # where a scan has C files beside those of C++
    all_branches: bool = False  # a scan counts the includes that this machine would skip, too
    skips_branches: bool = False  # there are such includes, and they are not counted

    @property
    def is_estimate(self) -> bool:
        return self.unit == SECONDS or (self.unit == BYTES and not self.compilations)

    @cached_property
    def root_set(self) -> frozenset[int]:
        return frozenset(self.roots)

    @property
    def counted_roots(self) -> str:
        return count_roots(len(self.roots), self.root_rule)

    @property
    def description(self) -> str:
        text = f"Summed over {self.counted_roots}"
        text += "" if self.root_rule == SOURCE_FILES else f" ({self.root_rule})"
        if self.compilations > len(self.roots):
            text += f", compiled {self.compilations:,} times"
        if self.compilations and self.unit.is_compiled:
            return f"{text}, after preprocessing; not compile time."
        if self.method:
            return f"{text}. {self.method}"
        if self.is_estimate:
            text += "; an estimate from their text and the standard headers, not compile time."
            if self.skips_branches:
                text += " Branches that this machine skips count only with --all-branches."
            if self.unweighed:
                text += f" No size for {count_of(self.unweighed, 'other header')}."
            return text
        text += "; not compile time."
        if self.unit == LINES and self.unweighed:
            text += f" No line count for {count_of(self.unweighed, 'file')}, externals included."
            if not any(self.weights):
                text += " Give the source tree with --source DIR."
        return text


def count_roots(count: int, rule: str) -> str:
    return count_of(count, "source file" if rule == SOURCE_FILES else "root")


def choose_roots(
    graph: Graph, globs: Sequence[str] = (), progress: Progress = no_progress
) -> tuple[list[int], str]:
    if globs:
        roots = [node for node in matching(graph, globs) if not graph.is_external(node)]
        if not roots:
            raise UserError(f"--roots {' '.join(globs)}: matches no file")
        return roots, "matching " + " ".join(globs)
    files = graph.files()
    if compiled := sorted(graph.compilations_of.keys() & files):
        return compiled, SOURCE_FILES
    in_turn = with_progress(files, "Finding the source files", progress)
    if sources := [node for node in in_turn if is_source(graph.names[node])]:
        return sources, SOURCE_FILES
    return files, "every project file, as there are no source files"


def make_weighting(
    graph: Graph,
    root_globs: Sequence[str] = (),
    unit: Unit = FILES,
    weights: Sequence[int | None] = (),
    progress: Progress = no_progress,
    *,
    all_branches: bool = False,
) -> Weighting:
    """In files, each node weighs 1."""
    roots, rule = choose_roots(graph, root_globs, progress)
    if unit == FILES:
        weights = [1] * len(graph)
    nodes = with_progress(graph.nodes(), "Weighing the files", progress)
    # An external that nothing includes is only the rival of a bundled copy.
    nodes = (node for node in nodes if not graph.is_external(node) or graph.included_by[node])
    weights_in_c = None
    if for_c := graph.weights.get(in_c(unit)):
        weights_in_c = [(a if b is None else b) or 0 for a, b in zip(weights, for_c, strict=True)]
    is_skipping = any(graph.is_written(edge) for own in graph.skipped.values() for edge in own)
    return Weighting(
        roots=roots,
        root_rule=rule,
        weights=[weight or 0 for weight in weights],
        unit=unit,
        unweighed=sum(weights[node] is None for node in nodes),
        compilations=sum(len(graph.compilations_of.get(root, ())) for root in roots),
        weights_in_c=weights_in_c,
        all_branches=all_branches,
        skips_branches=is_skipping and not all_branches,
    )


def counted_graph(graph: Graph, weighting: Weighting, language: str = "") -> Graph:
    """Drop the includes that cost nothing. The language is by default that of the headers."""
    if not graph.skipped:
        return graph
    language = language or first_language(graph)
    return graph.without(uncounted_edges(graph, language, all_branches=weighting.all_branches))


def shares_one_graph(graph: Graph, weighting: Weighting) -> bool:
    """Tell whether all roots read `counted_graph` with the same weights, which allows shortcuts."""
    if graph.has_views:
        return False
    languages = [key.language for key in group_roots(graph, weighting.roots)]
    return languages in ([], [first_language(graph)])


def groups_of(graph: Graph, weighting: Weighting) -> Iterator[RootGroup]:
    """Yield each group of a scan's roots, with the includes and weights that it counts."""
    counted = cache(lambda language: counted_graph(graph, weighting, language).includes)
    for (view, language), roots in group_roots(graph, weighting.roots).items():
        weights = (language == "c" and weighting.weights_in_c) or weighting.weights
        yield RootGroup(roots, in_view(graph, counted(language), view), weights)


def closure_sums(
    neighbours: Adjacency,
    components: list[list[int]],
    weight_sets: Sequence[Sequence[int]],
    progress: Progress,
) -> list[list[int]]:
    """For each set of weights, the weight of all that each node reaches, itself included.

    `components` come leaves first. Reach is kept as bit sets, with weights split into bit planes.
    """
    order = [node for component in components for node in component]
    sums = [[0] * len(order) for _ in weight_sets]
    for first in range(0, len(order), _BITS_A_PASS):
        block = order[first : first + _BITS_A_PASS]
        planes = [bit_planes([weights[node] for node in block]) for weights in weight_sets]
        reached = [0] * len(order)
        for bit, node in enumerate(with_progress(block, _STEP, progress)):
            reached[node] = 1 << bit
        for component in with_progress(components, _STEP, progress):
            bits = 0
            for node in component:
                bits |= reached[node]
                for other in neighbours[node]:
                    if reached[other]:
                        bits |= reached[other]
            if bits:
                for totals, own_planes in zip(sums, planes, strict=True):
                    weight = weight_of(bits, own_planes)
                    for node in component:
                        totals[node] += weight
                for node in component:
                    reached[node] = bits
    return sums


@dataclass(frozen=True, eq=False)
class Costs:
    """In a build, a cost is the mean over the commands that read the file."""

    cost: list[int]  # of each node, as if it were a root
    pulls_in: list[int]  # that, less its own weight
    included_by: list[int]  # the project's files that reach it
    roots_reaching: list[int]  # itself too, if it is a root
    brought: list[int]  # the part of the total that comes in with it
    total: int
    added: Sequence[int] = ()  # what leaves the total with it, if that was asked for

    def share(self, node: int) -> float:
        """Shares overlap."""
        return self.brought[node] / self.total if self.total else 0.0

    def figure(self, order: str) -> Callable[[int], float]:
        """The column behind one of `SORT_ORDERS`, or "cost"."""
        if order == "cost":
            return self.cost.__getitem__
        if order == ADDED_ORDER:
            return self.added.__getitem__
        if order == "share":
            return self.share
        return (self.pulls_in if order == "pulls-in" else self.included_by).__getitem__


def compiled_roots(
    graph: Graph, weighting: Weighting, progress: Progress
) -> Iterator[CompiledGraph]:
    """Yield what each root reads: in a build once for each of its commands."""
    if graph.compilations:
        yield from each_compiled(
            graph, weighting.roots, weighting.unit, weighting.weights, progress
        )
        return
    for roots, includes, weights in groups_of(graph, weighting):
        for root in with_progress(roots, "Weighing each source file", progress):
            yield reached_from([root], includes, weights)


def _measure_compiled(graph: Graph, weighting: Weighting, progress: Progress) -> Costs:
    sums = add_up_compiled(len(graph), compiled_roots(graph, weighting, progress))

    def means(totals: Iterable[int]) -> list[int]:
        return [round(total / (n or 1)) for total, n in zip(totals, sums.times_read, strict=True)]

    files = sum(1 << node for node in graph.files())
    return Costs(
        cost=means(sums.cost),
        pulls_in=means(map(sub, sums.cost, sums.own_weight)),
        included_by=[
            (bits & files & ~(1 << n)).bit_count() for n, bits in enumerate(sums.includers)
        ],
        roots_reaching=sums.roots,
        brought=sums.cost,
        total=sums.total,
    )


def _costs_in_group(group: RootGroup, progress: Progress) -> Iterator[tuple[int, int, int, int]]:
    """Yield each node that the group's roots read, with its cost, its weight and its readers."""
    nodes, includes, weights = reached_from(group.roots, group.includes, group.weights)
    components = strong_components(includes, progress)
    (cost,) = closure_sums(includes, components, [weights], progress)
    includers: list[list[int]] = [[] for _ in nodes]
    for place, targets in enumerate(includes):
        for target in targets:
            includers[target].append(place)
    is_root = [int(place < len(group.roots)) for place in range(len(nodes))]
    (readers,) = closure_sums(includers, components[::-1], [is_root], progress)
    return zip(nodes, cost, weights, readers, strict=True)


def _with_groups(alone: Costs, graph: Graph, weighting: Weighting, progress: Progress) -> Costs:
    """Replace the cost of each file that some root reads by its mean over those roots."""
    brought, own, readers = ([0] * len(graph) for _ in range(3))
    total = 0
    for group in groups_of(graph, weighting):
        for node, cost, weight, count in _costs_in_group(group, progress):
            brought[node] += cost * count
            own[node] += weight * count
            readers[node] += count
            total += weight * count
    costs, pulls_in = list(alone.cost), list(alone.pulls_in)
    for node, count in enumerate(readers):
        if count:
            costs[node] = round(brought[node] / count)
            pulls_in[node] = round((brought[node] - own[node]) / count)
    return replace(alone, cost=costs, pulls_in=pulls_in, brought=brought, total=total)


def _with_views(joined: Costs, graph: Graph, weighting: Weighting, progress: Progress) -> Costs:
    """Count anew who reaches each file, along the includes that some one view takes."""
    included_by, roots = list(joined.included_by), list(joined.roots_reaching)
    # Only what lies below a disputed include can differ, and each view there has its own ways.
    below = depths(graph.includes, {target for _, target in graph.edge_views})
    for node in with_progress(below, _STEP, progress):
        above = views_reaching(graph, {node: -1}, Direction.INCLUDED_BY)
        included_by[node] = sum(other != node and not graph.is_external(other) for other in above)
        roots[node] = len(weighting.root_set.intersection(above))
    return replace(joined, included_by=included_by, roots_reaching=roots)


def measure_costs(graph: Graph, weighting: Weighting, progress: Progress = no_progress) -> Costs:
    if graph.compilations:
        return _measure_compiled(graph, weighting, progress)
    components, counted = (
        strong_components(graph.includes, progress),
        counted_graph(graph, weighting),
    )
    in_order = components if counted is graph else strong_components(counted.includes, progress)
    (cost,) = closure_sums(counted.includes, in_order, [weighting.weights], progress)
    is_root = [int(node in weighting.root_set) for node in range(len(graph))]
    is_file = [int(not graph.is_external(node)) for node in range(len(graph))]
    weight_sets: list[Sequence[int]] = [is_file, is_root]
    reaching, roots = closure_sums(graph.included_by, components[::-1], weight_sets, progress)
    costs = Costs(
        cost=cost,
        pulls_in=[whole - own for whole, own in zip(cost, weighting.weights, strict=True)],
        included_by=list(map(sub, reaching, is_file)),
        roots_reaching=roots,
        brought=list(map(mul, roots, cost)),
        total=sum(cost[root] for root in weighting.roots),
    )
    if counted is not graph or not shares_one_graph(graph, weighting):
        costs = _with_groups(costs, graph, weighting, progress)
    return _with_views(costs, graph, weighting, progress) if graph.root_views else costs


SORT_ORDERS = (ADDED_ORDER, "share", "pulls-in", "included-by")


def sort_by_weight(graph: Graph, costs: Costs, order: str = "share") -> list[int]:
    return sorted(graph.nodes(), key=costs.figure(order), reverse=True)
