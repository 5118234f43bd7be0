"""What the detail pane can say of boxes that are no node of the project."""

from incmap_tui.explorer.content.base import Caption
from incmap_tui.explorer.content.listing import Listing, Part
from incmap_tui.explorer.content.rows import BLANK, Row, RowKey, heading, wrap
from incmap_tui.explorer.panes.row_builders import link_to_node
from incmap_tui.explorer.screen import Page
from incmap_tui.model.text import count_of
from incmap_tui.queries.graph_view import GraphView
from incmap_tui.queries.unnamed import UnnamedIncludes

_WHAT_THEY_ARE = "Doxygen had no page to link to: usually a system or third-party header."


def _neighbour_rows(view: GraphView, items: list[int], title: str) -> list[Part]:
    rows: list[Part] = []
    for item in items:
        if (node := view.node(item)) is not None:
            link = link_to_node(view.graph, node)
            key = RowKey(title, view.graph.keys[node])
            rows.append(Row([("  " + view.label(item), "")], key=key, link=link, node=node))
    return [heading(title), *rows] if rows else []


def describe_unnamed(page: Page, view: GraphView, item: int) -> list[Part]:
    parts: list[Part] = []
    if view.is_unnamed(item) and not view.box(item).href:
        parts += wrap(_WHAT_THEY_ARE, page.width)
    above, below = view.direction.flipped.words, view.direction.words
    parts += _neighbour_rows(view, list(view.above[item]), above.capitalize())
    return parts + _neighbour_rows(view, list(view.below[item]), below.capitalize())


def unnamed_rows(page: Page, unnamed: UnnamedIncludes) -> list[Row]:
    """For the end of a file's list of includes."""
    return [Row([(f"  {len(unnamed.direct):,} unnamed", "dim")])] if unnamed.direct else []


def describe_fold(page: Page, view: GraphView, items: list[int]) -> Listing:
    includers = list(dict.fromkeys(parent for item in items for parent in view.above[item]))
    parts: list[Part] = [*wrap(_WHAT_THEY_ARE, page.width), BLANK]
    parts += _neighbour_rows(view, includers, view.direction.flipped.words.capitalize())
    return Listing(parts, Caption(count_of(len(items), "unnamed header")))
