"""The heaviest files, with bars."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from incmap_tui.analysis.costs import SORT_ORDERS
from incmap_tui.explorer.content.base import Caption
from incmap_tui.explorer.content.listing import Listing, Part, Run
from incmap_tui.explorer.content.rows import BLANK, Row, RowKey, column_titles
from incmap_tui.explorer.interface.keys import Key
from incmap_tui.explorer.interface.screen import PaneContext, Screen
from incmap_tui.explorer.panes.row_builders import name_span, node_kind
from incmap_tui.explorer.screens.totals import total_rows
from incmap_tui.model.glyphs import bar
from incmap_tui.queries.costs import find_heaviest

_COLUMN_WIDTHS = {"share": 18, "pulls-in": 10, "included-by": 13}


@dataclass(frozen=True)
class HeaviestScreen(Screen):
    order: str = SORT_ORDERS[0]

    key = Key("heaviest", "t", "heaviest", "Heaviest files")
    is_tab = True
    meanings: ClassVar = {"vary": "Sort by the next column"}
    footer = ("follow", "back", "vary:sort", "graph", "why", "includers", "filter")

    def next_mode(self) -> HeaviestScreen:
        return HeaviestScreen(SORT_ORDERS[(SORT_ORDERS.index(self.order) + 1) % len(SORT_ORDERS)])

    def build(self, page: PaneContext) -> Listing:
        graph = page.workspace.plan.graph
        nodes, weighting, costs, uncut, _ = page.workspace.require(find_heaviest, graph, self.order)
        figure = costs.figure(self.order)
        largest = figure(nodes[0]) if nodes else 0

        def draw(node: int, key: RowKey) -> Row:
            now, was = costs.pulls_in[node], uncut.pulls_in[node]
            figures = f"{costs.share(node):8.1%}{weighting.unit.figure(now):>10}"
            figures += f"{costs.included_by[node]:13,}  "
            return Row(
                [(bar(figure(node), largest), "key"), (figures, ""), name_span(graph, node)],
                [(f"pulls in was {weighting.unit.figure(was)}" if was != now else "", "good")],
                key=key,
                node=node,
            )

        titles = ""
        for order, width in _COLUMN_WIDTHS.items():
            titles += (("▼" if order == self.order else "") + order.replace("-", " ")).rjust(width)
        parts: list[Part] = [
            *total_rows(page, weighting, uncut.total, costs.total),
            BLANK,
            column_titles(titles + "  file"),
            Run(nodes, node_kind(graph, "heaviest", draw)),
        ]
        footnote = "shares overlap; ? explains the columns"
        return Listing(parts, Caption("Heaviest files", footnote=(footnote, "dim")))
