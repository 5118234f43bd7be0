"""A scan's source files, in groups that read the same graph: one for each view and language."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from incmap_tui.model.file_types import language_of
from incmap_tui.model.graph import Adjacency, Edge, Graph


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


def in_view(graph: Graph, includes: Adjacency, view: int | None) -> Adjacency:
    """Drop the includes that only other views take."""
    if view is None:
        return includes
    own, bit, edge_views = list(includes), 1 << view, graph.edge_views
    for source in graph.disputed_includers:
        own[source] = [n for n in own[source] if edge_views.get((source, n), -1) & bit]
    return own
