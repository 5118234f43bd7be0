"""What does a file pull in, and what includes it?"""

from collections.abc import Sequence
from typing import NamedTuple

from incmap_tui.analysis.compiled import as_compiled
from incmap_tui.analysis.reach import Reach, knows_all_neighbours, reach
from incmap_tui.model.evidence import Trust
from incmap_tui.model.graph import Direction, Graph
from incmap_tui.queries.costs import Roots, find_roots
from incmap_tui.queries.scope import Scope


class Dependencies(NamedTuple):
    direct: list[int]
    direct_is_complete: bool
    reach: Reach
    graph: Graph  # with only the includes that some one command takes from the starts


class Impact(NamedTuple):
    """What a change to some files rebuilds."""

    includers: Dependencies
    rebuilt_roots: list[int]
    all_roots: Roots


class Counts(NamedTuple):
    """`Dependencies` or `Impact` without the lists, small enough to keep for many files."""

    direct: int
    direct_is_complete: bool
    in_all: int
    rebuilt_roots: int
    trust: Trust
    direct_externals: int = 0  # these two are counted among the includes, but not among includers
    externals: int = 0


def find_dependencies(
    scope: Scope, graph: Graph, starts: tuple[int, ...], direction: Direction, limit: int | None
) -> Dependencies:
    graph = as_compiled(graph, starts, direction)
    found = reach(graph, list(starts), direction, limit, scope.progress)
    if len(starts) > 1:
        # Among several files, one that another leads to counts like any other.
        before = graph.neighbours(direction.flipped)
        reached = {s: 1 for s in starts if any(n != s and n in found.depth_of for n in before[s])}
        found = Reach(found.depth_of | reached, found.others + len(reached), found.trust)
    return Dependencies(
        direct=sorted({node for start in starts for node in graph.neighbours(direction)[start]}),
        direct_is_complete=all(knows_all_neighbours(graph, start, direction) for start in starts),
        reach=found,
        graph=graph,
    )


def folded_for(graph: Graph, start: int, direction: Direction, *, unfold: bool) -> Graph:
    """Without the insides of system headers, unless they, or one such header, are asked about."""
    if unfold or graph.is_external(start) or direction == Direction.INCLUDED_BY:
        return graph
    return graph.folded


def find_impact(scope: Scope, graph: Graph, starts: tuple[int, ...], limit: int | None) -> Impact:
    includers = find_dependencies(scope, graph, starts, Direction.INCLUDED_BY, limit)
    roots = scope.ask(find_roots)
    return Impact(includers, sorted(roots.nodes.intersection(includers.reach.depth_of)), roots)


def project_includers(graph: Graph, node: int) -> Sequence[int]:
    """Lists a file's includers. Those of a system header leave out the other system headers."""
    includers = graph.included_by[node]
    if not graph.is_external(node):
        return includers
    return [other for other in includers if not graph.is_external(other)]


def count_dependencies(scope: Scope, graph: Graph, node: int, direction: Direction) -> Counts:
    if direction == Direction.INCLUDED_BY:
        found, rebuilt_roots, _ = find_impact(scope, graph, (node,), None)
    else:
        graph = folded_for(graph, node, direction, unfold=scope.settings.system_headers)
        found, rebuilt_roots = find_dependencies(scope, graph, (node,), direction, None), []
    direct = set(found.direct) - {node}  # as `in_all`, it leaves out a self-include
    counts = Counts(
        len(direct),
        found.direct_is_complete,
        found.reach.others,
        len(rebuilt_roots),
        found.reach.trust,
    )
    if direction == Direction.INCLUDED_BY and not graph.is_external(node):
        return counts
    externals = set(filter(graph.is_external, found.reach.depth_of)) - {node}
    counts = counts._replace(direct_externals=len(direct & externals), externals=len(externals))
    if direction == Direction.INCLUDES:
        return counts
    # Only the project's files count, or a header would have more includers than there are files.
    return counts._replace(direct=len(direct - externals), in_all=counts.in_all - len(externals))
