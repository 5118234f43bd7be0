"""The heaviest files, with bars."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from incmap_tui.analysis.costs import ADDED_ORDER, SORT_ORDERS
from incmap_tui.explorer.background.workspace import Workspace
from incmap_tui.explorer.content.base import Caption
from incmap_tui.explorer.content.lines import Line
from incmap_tui.explorer.content.listing import Listing, Part, Run
from incmap_tui.explorer.content.rows import BLANK, Row, RowKey, column_titles, note, wrap
from incmap_tui.explorer.interface import keys
from incmap_tui.explorer.interface.keys import Key
from incmap_tui.explorer.interface.screen import PaneContext, Screen
from incmap_tui.explorer.panes.row_builders import (
    figure_title,
    listed_figures,
    node_kind,
    path_spans,
)
from incmap_tui.explorer.screens.totals import time_split_rows, total_rows
from incmap_tui.model.glyphs import bar
from incmap_tui.model.text import count_of
from incmap_tui.queries.churn import CHURN_ORDER, find_churn
from incmap_tui.queries.costs import find_heaviest
from incmap_tui.queries.summary import worth_ranking_by_added_size
from incmap_tui.queries.twins import merge_twins
from incmap_tui.queries.unincluded import UNINCLUDED_CAVEAT, list_unincluded

_COLUMN_WIDTHS = {"share": 18, "pulls-in": 11, "included-by": 13}
COMMITS_ORDER = "commits"
PCH_VIEW = "precompiled"  # in place of an order
UNINCLUDED_VIEW = "unincluded"  # likewise
_CHURN_ORDERS = CHURN_ORDER, COMMITS_ORDER
_SECTION = "heaviest"
_TITLE = "Heaviest files"


def _twin_name(name: str, twin: str) -> str:
    """`-inl.h` beside `x.h`, which leaves the room to the name that they share."""
    return twin.removeprefix(name.rpartition(".")[0])


def _by_cost(page: PaneContext, order: str) -> Listing:
    workspace, graph = page.workspace, page.workspace.plan.graph
    # The same figure as in the lists of files.
    sorted_by = "cost" if order == "pulls-in" and workspace.unit.scale else order
    _, weighting, costs, uncut, _ = workspace.require(find_heaviest, graph, sorted_by)
    nodes, twins = workspace.require(merge_twins, graph, sorted_by)
    if order == ADDED_ORDER:
        nodes = worth_ranking_by_added_size(workspace.graph, nodes) or nodes
    figure, unit, title = costs.figure(sorted_by), weighting.unit, figure_title(workspace)
    largest = figure(nodes[0]) if nodes else 0

    def draw(node: int, key: RowKey) -> Row:
        now, was = (listed_figures(workspace, each)[node] for each in (costs, uncut))
        figures = f"{costs.share(node):8.1%}{unit.figure(now):>11}{costs.included_by[node]:13,}  "
        if order == ADDED_ORDER:
            added = costs.added[node]
            figures = f"{added / (costs.total or 1):8.1%}{unit.figure(added):>11}{figures[19:]}"
        name = path_spans(workspace, node)
        for twin in twins.get(node, ()):
            name.append((f" + {_twin_name(graph.names[node], graph.names[twin])}", "dim"))
        return Row(
            [(bar(figure(node), largest), "key"), (figures, ""), *name],
            [(f"{title} was {unit.figure(was)}" if was != now else "", "good")],
            key=key,
            node=node,
        )

    def names_of(node: int) -> str:
        return " ".join(map(graph.location, (node, *twins.get(node, ()))))

    titles = ""
    for column, width in _COLUMN_WIDTHS.items():
        words = title if column == "pulls-in" else column.replace("-", " ")
        titles += (("▼" if column == order else "") + words).rjust(width)
    footnote = "share: the part of the total that it brings; shares overlap"
    if order == ADDED_ORDER:
        titles = f"{'added size':>29}{'included by':>13}"
        footnote = f"what leaves the total with it; {keys.SORT} sorts by all that it brings"
    parts: list[Part] = [
        *total_rows(page, weighting, uncut.total, costs.total),
        *time_split_rows(page),
        BLANK,
        column_titles(titles + "  file"),
        Run(nodes, node_kind(graph, _SECTION, draw)._replace(label=names_of)),
    ]
    externals = sum(map(graph.is_external, nodes))
    remark = f"· with {count_of(externals, 'external header')}" if externals else ""
    return Listing(parts, Caption(_TITLE, footnote=(footnote, "dim"), remark=remark))


def _by_churn(page: PaneContext, order: str) -> Listing:
    workspace, graph = page.workspace, page.workspace.plan.graph
    churn = workspace.require(find_churn, graph)
    figure = churn.rebuilds if order == CHURN_ORDER else churn.changes.__getitem__
    nodes = sorted(churn.nodes, key=figure, reverse=True)
    largest = figure(nodes[0]) if nodes else 0
    titles = ("▼rebuilds", "commits") if order == CHURN_ORDER else ("rebuilds", "▼commits")

    def draw(node: int, key: RowKey) -> Row:
        rebuilds, sources = churn.rebuilds(node), churn.costs.roots_reaching[node]
        figures = f"{rebuilds:10,}{churn.changes[node]:9,}{sources:14,}  "
        left: Line = [
            (bar(figure(node), largest), "key"),
            (figures, ""),
            *path_spans(workspace, node),
        ]
        return Row(left, key=key, node=node)

    text = f"Rebuilds in {churn.history.span}: commits to a header, times the source files with it."
    parts: list[Part] = [
        *wrap(f"{text} {churn.history.caveat}", page.width),
        BLANK,
        column_titles(f"{titles[0]:>20}{titles[1]:>9}{'source files':>14}  header"),
        Run(nodes, node_kind(graph, _SECTION, draw)) if largest else note("None changed."),
    ]
    return Listing(parts, Caption(_TITLE, "· by churn"))


def _unincluded(page: PaneContext) -> Listing:
    workspace, caption = page.workspace, Caption("Headers that nothing includes")
    headers = workspace.require(list_unincluded).headers
    parts: list[Part] = []
    for file_id, node, is_public in headers:
        left: Line = [(file_id, "")] if node is None else path_spans(workspace, node)
        right: Line = [("public" if is_public else "", "dim")]
        parts.append(Row(left, right, key=RowKey(UNINCLUDED_VIEW, file_id), node=node))
    remark = UNINCLUDED_CAVEAT if headers else "Every header is included."
    return Listing([*wrap(remark, page.width), *parts], caption)


@dataclass(frozen=True)
class HeaviestScreen(Screen):
    order: str = SORT_ORDERS[0]

    key = Key("heaviest", "t", "heaviest", _TITLE)
    is_tab = True
    meanings: ClassVar = {
        "sort": "Sort by the next column; with git, by churn; with a build, what to precompile",
        "vary": "The headers that nothing includes, and back",
    }
    footer = ("follow", "back", "sort", "includers", "why", "graph", "filter")

    def next_mode(self, workspace: Workspace) -> HeaviestScreen:
        if not keys.UNINCLUDED.can_work(workspace):
            return self.next_order(workspace)
        return (
            HeaviestScreen() if self.order == UNINCLUDED_VIEW else HeaviestScreen(UNINCLUDED_VIEW)
        )

    def tip(self, workspace: Workspace) -> str:
        if self.order == UNINCLUDED_VIEW:
            return f"{keys.VARY} heaviest"
        return f"{keys.VARY} unincluded" if keys.UNINCLUDED.can_work(workspace) else ""

    def next_order(self, workspace: Workspace) -> HeaviestScreen:
        if self.order == UNINCLUDED_VIEW:
            return HeaviestScreen()
        orders = [*SORT_ORDERS]
        if self.order in _CHURN_ORDERS or keys.CHURN.can_work(workspace):
            orders += _CHURN_ORDERS
        if self.order == PCH_VIEW or workspace.has_build:
            orders.append(PCH_VIEW)
        return HeaviestScreen(orders[(orders.index(self.order) + 1) % len(orders)])

    def build(self, page: PaneContext) -> Listing:
        if self.order == UNINCLUDED_VIEW:
            return _unincluded(page)
        if self.order == PCH_VIEW:
            from incmap_tui.explorer.screens.heaviest_pch import pch_listing  # only a build has it

            return pch_listing(page, Caption(_TITLE, "· to precompile"))
        return (_by_churn if self.order in _CHURN_ORDERS else _by_cost)(page, self.order)
