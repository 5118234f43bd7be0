"""The heaviest files, with bars."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from incmap_tui.analysis.costs import SORT_ORDERS
from incmap_tui.explorer.background.workspace import Workspace
from incmap_tui.explorer.content.base import Caption
from incmap_tui.explorer.content.lines import Line
from incmap_tui.explorer.content.listing import Listing, Part, Run
from incmap_tui.explorer.content.rows import BLANK, Row, RowKey, column_titles, note, wrap
from incmap_tui.explorer.interface.keys import Key
from incmap_tui.explorer.interface.screen import PaneContext, Screen
from incmap_tui.explorer.panes.row_builders import node_kind, path_spans
from incmap_tui.explorer.screens.heaviest_pch import pch_listing
from incmap_tui.explorer.screens.totals import time_split_rows, total_rows
from incmap_tui.model.glyphs import bar
from incmap_tui.queries.churn import CHURN_ORDER, find_churn
from incmap_tui.queries.costs import find_heaviest
from incmap_tui.queries.history import has_history
from incmap_tui.queries.twins import merge_twins

_COLUMN_WIDTHS = {"share": 18, "pulls-in": 10, "included-by": 13}
PCH_VIEW = "precompiled"  # in place of an order
_SECTION = "heaviest"
_TITLE = "Heaviest files"


def _twin_name(name: str, twin: str) -> str:
    """`-inl.h` beside `x.h`, which leaves the room to the name that they share."""
    return twin.removeprefix(name.rpartition(".")[0])


def _by_cost(page: PaneContext, order: str) -> Listing:
    workspace, graph = page.workspace, page.workspace.plan.graph
    _, weighting, costs, uncut, _ = workspace.require(find_heaviest, graph, order)
    nodes, twins = workspace.require(merge_twins, graph, order)
    figure, unit = costs.figure(order), weighting.unit
    largest = figure(nodes[0]) if nodes else 0

    def draw(node: int, key: RowKey) -> Row:
        now, was = costs.pulls_in[node], uncut.pulls_in[node]
        figures = f"{costs.share(node):8.1%}{unit.figure(now):>10}{costs.included_by[node]:13,}  "
        name = path_spans(workspace, node)
        for twin in twins.get(node, ()):
            name.append((f" + {_twin_name(graph.names[node], graph.names[twin])}", "dim"))
        return Row(
            [(bar(figure(node), largest), "key"), (figures, ""), *name],
            [(f"pulls in was {unit.figure(was)}" if was != now else "", "good")],
            key=key,
            node=node,
        )

    def names_of(node: int) -> str:
        return " ".join(map(graph.location, (node, *twins.get(node, ()))))

    titles = ""
    for column, width in _COLUMN_WIDTHS.items():
        titles += (("▼" if column == order else "") + column.replace("-", " ")).rjust(width)
    parts: list[Part] = [
        *total_rows(page, weighting, uncut.total, costs.total),
        *time_split_rows(page),
        BLANK,
        column_titles(titles + "  file"),
        Run(nodes, node_kind(graph, _SECTION, draw)._replace(label=names_of)),
    ]
    footnote = "share: the part of the total that it brings; shares overlap"
    return Listing(parts, Caption(_TITLE, footnote=(footnote, "dim")))


def _by_churn(page: PaneContext) -> Listing:
    workspace, graph = page.workspace, page.workspace.plan.graph
    churn = workspace.require(find_churn, graph)
    largest = churn.rebuilds(churn.nodes[0]) if churn.nodes else 0

    def draw(node: int, key: RowKey) -> Row:
        rebuilds, sources = churn.rebuilds(node), churn.costs.roots_reaching[node]
        figures = f"{rebuilds:10,}{churn.changes[node]:9,}{sources:14,}  "
        left: Line = [(bar(rebuilds, largest), "key"), (figures, ""), *path_spans(workspace, node)]
        return Row(left, key=key, node=node)

    text = f"Rebuilds in {churn.history.span}: commits to a header, times the source files with it."
    parts: list[Part] = [
        *wrap(f"{text} {churn.history.caveat}", page.width),
        BLANK,
        column_titles(f"{'▼rebuilds':>20}{'commits':>9}{'source files':>14}  header"),
        Run(churn.nodes, node_kind(graph, _SECTION, draw)) if largest else note("None changed."),
    ]
    return Listing(parts, Caption(_TITLE, "· by churn"))


@dataclass(frozen=True)
class HeaviestScreen(Screen):
    order: str = SORT_ORDERS[0]

    key = Key("heaviest", "t", "heaviest", _TITLE)
    is_tab = True
    meanings: ClassVar = {
        "sort": "Sort by the next column; with git, by churn; with a build, what to precompile"
    }
    footer = ("follow", "back", "sort", "includers", "why", "graph", "filter")

    def next_mode(self, workspace: Workspace) -> HeaviestScreen:
        return self.next_order(workspace)

    def next_order(self, workspace: Workspace) -> HeaviestScreen:
        orders = [*SORT_ORDERS]
        if self.order == CHURN_ORDER or has_history(workspace.project, workspace.settings):
            orders.append(CHURN_ORDER)
        if self.order == PCH_VIEW or workspace.has_build:
            orders.append(PCH_VIEW)
        return HeaviestScreen(orders[(orders.index(self.order) + 1) % len(orders)])

    def build(self, page: PaneContext) -> Listing:
        if self.order == PCH_VIEW:
            return pch_listing(page, Caption(_TITLE, "· to precompile"))
        return _by_churn(page) if self.order == CHURN_ORDER else _by_cost(page, self.order)
