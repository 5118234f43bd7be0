"""Which of the heaviest files are two halves of one header, as `x.h` and `x-inl.h` are?"""

from typing import NamedTuple

from incmap_tui.analysis.roles import inline_halves
from incmap_tui.model.graph import Graph
from incmap_tui.queries.costs import find_heaviest
from incmap_tui.queries.scope import Scope, project_wide


class MergedTwins(NamedTuple):
    nodes: list[int]  # the heavier of each pair stands for both; on a tie, the header
    twins: dict[int, list[int]]


@project_wide
def merge_twins(scope: Scope, graph: Graph, order: str) -> MergedTwins:
    heaviest = scope.ask(find_heaviest, graph, order)
    header_of, figure = inline_halves(scope.graph), heaviest.costs.figure(order)
    members: dict[int, list[int]] = {header: [header] for header in header_of.values()}
    for half, header in header_of.items():
        members[header].append(half)
    twins = {}
    for group in members.values():
        first, *others = sorted(group, key=figure, reverse=True)
        twins[first] = others
    merged = {node for others in twins.values() for node in others}
    return MergedTwins([node for node in heaviest.nodes if node not in merged], twins)
