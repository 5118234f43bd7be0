"""Why does one file include another, and what would free it?"""

from collections import Counter
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from incmap_tui.analysis.compiled import as_compiled
from incmap_tui.analysis.gaps import causes_of_gaps, choices_below, forcings_between
from incmap_tui.analysis.reach import depths
from incmap_tui.analysis.roles import Role, role_of
from incmap_tui.analysis.why import (
    chain_between,
    chain_to_any,
    joined_at_ends,
    leading_to,
    shortest_chain,
    smallest_cut,
    trust_in_why,
)
from incmap_tui.model.evidence import Trust
from incmap_tui.model.graph import WHOLE_PROJECT, Direction, Edge, Graph, Known
from incmap_tui.model.text import count_of
from incmap_tui.queries.costs import find_roots
from incmap_tui.queries.scope import Scope, project_wide

_COMMONEST_CHAINS = 3


class Chain(NamedTuple):
    nodes: list[int]  # a shortest one; empty if there is none
    between: list[int]  # every file on some way from one to the other, nearest first
    trust: Trust

    @property
    def title(self) -> str:
        known = "" if self.trust.complete else " known"
        return f"Shortest{known} chain, {count_of(len(self.nodes) - 1, 'step')}"

    def not_reached(self, source: str, target: str) -> str:
        ending = "" if self.trust.complete else " by any known include"
        return f"{source} does not reach {target}{ending}"


class CommonChain(NamedTuple):
    nodes: list[int]  # from what the roots include directly, to the target
    roots: int  # how many


class SmallestCut(NamedTuple):
    edges: list[Edge]
    is_possible: bool  # False if no include of one chain can go
    spared: Role | None = None  # an include of this kind stays, though cutting it takes fewer

    def verdict(self, chain: Chain, aim: str = "stop including it") -> str:
        if not self.is_possible:
            return "No cut frees it: on one chain, every include is forced in or kept."
        aim += f" and keep its {self.spared}" if self.spared else ""
        at_least = "" if chain.trust.complete else "at least "
        return f"To {aim}, {at_least}{count_of(len(self.edges), 'include')} must go"


def _compiled_between(graph: Graph, source: int, target: int) -> Graph:
    return as_compiled(
        as_compiled(graph, [source], Direction.INCLUDES), [target], Direction.INCLUDED_BY
    )


def find_chain(scope: Scope, graph: Graph, source: int, target: int) -> Chain:
    graph = _compiled_between(graph, source, target)
    return Chain(
        nodes=shortest_chain(graph, source, target, scope.progress) or [],
        between=list(leading_to(graph, source, target, scope.progress)),
        trust=trust_in_why(graph, source, target, scope.progress),
    )


def find_smallest_cut(
    scope: Scope, graph: Graph, source: int, target: int, keeps: frozenset[Edge]
) -> SmallestCut:
    graph = _compiled_between(graph, source, target)
    edges = smallest_cut(graph, source, target, keeps, scope.progress)
    return SmallestCut(edges or [], is_possible=edges is not None)


def find_practical_cut(
    scope: Scope, graph: Graph, source: int, target: int, keeps: frozenset[Edge]
) -> SmallestCut:
    """Finds the smallest cut that leaves each file its own header, if any cut does."""
    best = smallest = scope.ask(find_smallest_cut, graph, source, target, keeps)
    while roles := {edge: role for edge in best.edges if (role := role_of(graph, edge))}:
        keeps = keeps.union(roles)
        best = find_smallest_cut(scope, graph, source, target, keeps)
        if not best.is_possible:
            return smallest
        if len(best.edges) > len(smallest.edges):
            best = best._replace(spared=min(roles.values()))
    return best


@project_wide
def explain_between(
    scope: Scope,
    graph: Graph,
    sources: frozenset[int],
    targets: frozenset[int],
    keeps: frozenset[Edge],
) -> tuple[Chain, SmallestCut]:
    """Says why any of the sources includes any of the targets. No file may be in both sets."""
    graph = as_compiled(graph, sources, Direction.INCLUDES)
    graph = as_compiled(graph, targets, Direction.INCLUDED_BY)
    needed = Known.ALL if any(map(graph.is_external, targets)) else Known.FILES
    below = depths(graph.includes, sources, progress=scope.progress).keys() - targets
    lacking = [node for node in below if graph.known[node] < needed]
    if not graph.whole:
        lacking.append(WHOLE_PROJECT)
    choices = choices_below(graph, sources, below)
    forcings = forcings_between(graph, sources, targets)
    causes = causes_of_gaps(graph, lacking, choices, forcings, below)
    trust = Trust(not (lacking or choices or forcings), False, causes)
    nodes = chain_between(graph, sources, targets)
    if not nodes:
        return Chain([], [], trust), SmallestCut([], is_possible=True)
    joined, made_up = joined_at_ends(graph, sources, targets)
    source, target = min(sources), min(targets)
    edges = smallest_cut(joined, source, target, keeps | made_up, scope.progress)
    on_the_way = leading_to(joined, source, target, scope.progress)
    between = [node for node in on_the_way if node not in sources and node not in targets]
    is_likely = any(map(graph.is_likely, [*pairwise(nodes), *(edges or ())]))
    chain = Chain(nodes, between, trust._replace(likely=is_likely))
    return chain, SmallestCut(edges or [], is_possible=edges is not None)


def find_connection(scope: Scope, graph: Graph, first: int, second: int) -> list[int]:
    """A shortest chain from the first file to the second, else the other way; else empty."""
    forward = shortest_chain(graph, first, second, scope.progress)
    return forward or shortest_chain(graph, second, first, scope.progress) or []


def find_chain_from_roots(scope: Scope, graph: Graph, target: int) -> list[int]:
    """From the nearest root; empty if none reaches the target."""
    roots = scope.ask(find_roots).nodes - {target}
    graph = as_compiled(graph, [target], Direction.INCLUDED_BY)
    return (chain_to_any(graph.included_by, target, roots.__contains__, scope.progress) or [])[::-1]


def find_commonest_chains(scope: Scope, graph: Graph, target: int) -> list[CommonChain]:
    """How the roots get this file: their shortest chains, counted without the root itself."""
    graph = as_compiled(graph, [target], Direction.INCLUDED_BY)
    steps = depths(graph.included_by, [target], None, scope.progress)

    @cache
    def next_step(node: int) -> int:
        return next(n for n in graph.includes[node] if steps.get(n) == steps[node] - 1)

    roots = scope.ask(find_roots).nodes.intersection(steps) - {target}
    found = []
    for first, count in Counter(map(next_step, sorted(roots))).most_common(_COMMONEST_CHAINS):
        nodes = [first]
        while nodes[-1] != target:
            nodes.append(next_step(nodes[-1]))
        found.append(CommonChain(nodes, count))
    return found
