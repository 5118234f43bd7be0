"""A scan's source files, in groups that read the same graph: one for each view and language."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from incmap_tui.analysis.components import strong_components
from incmap_tui.model.file_types import language_of
from incmap_tui.model.graph import Adjacency, Edge, Graph
from incmap_tui.model.progress import Progress


class GroupKey(NamedTuple):
    view: int | None  # None for a root that sees them all, such as a header
    language: str


class RootGroup(NamedTuple):
    """Its nodes have the numbers that they have in the graph."""

    roots: list[int]
    includes: Adjacency
    weights: Sequence[int]


def first_language(graph: Graph) -> str:
    """Return the language in which a header is weighed when it stands alone."""
    return "c" if list(graph.skipped) == ["c"] else "c++"


def group_roots(graph: Graph, roots: Iterable[int]) -> dict[GroupKey, list[int]]:
    first, groups = first_language(graph), defaultdict(list)
    for root in roots:
        language = language_of(graph.names[root]) if len(graph.skipped) > 1 else ""
        groups[GroupKey(graph.root_views.get(root), language or first)].append(root)
    return dict(groups)


def uncounted_edges(graph: Graph, language: str, *, all_branches: bool) -> list[Edge]:
    """List the includes that cost nothing in a language, as this machine skips them."""
    skipped = graph.skipped.get(language, ())
    return [edge for edge in skipped if not all_branches or graph.is_external(edge[0])]


def without_mixed_cycles(graph: Graph, progress: Progress) -> Graph:
    """Drop the includes that are on a cycle only if the choices of several views are joined."""
    if not graph.root_views:
        return graph
    mixed: set[Edge] = set()
    for files in strong_components(graph.includes, progress):
        if len(files) == 1 or graph.disputed_includers.isdisjoint(files):
            continue
        number = {node: place for place, node in enumerate(files)}
        inside = [(a, b) for a in files for b in graph.includes[a] if b in number]
        mixed.update(inside)
        for view in set(graph.root_views.values()):
            taken = [edge for edge in inside if graph.edge_views.get(edge, -1) >> view & 1]
            includes: list[list[int]] = [[] for _ in files]
            for a, b in taken:
                includes[number[a]].append(number[b])
            components = enumerate(strong_components(includes, progress))
            cycle_of = {files[place]: cycle for cycle, places in components for place in places}
            mixed.difference_update((a, b) for a, b in taken if cycle_of[a] == cycle_of[b])
    return graph.without(mixed)


def in_view(graph: Graph, includes: Adjacency, view: int | None) -> Adjacency:
    """Drop the includes that only other views take."""
    if view is None:
        return includes
    own, bit, edge_views = list(includes), 1 << view, graph.edge_views
    for source in graph.disputed_includers:
        own[source] = [n for n in own[source] if edge_views.get((source, n), -1) & bit]
    return own
