"""What the detail pane can say of boxes that are no node of the project."""

from incmap_tui.explorer.content.base import Caption
from incmap_tui.explorer.content.listing import Listing, Part
from incmap_tui.explorer.content.rows import BLANK, Row, RowKey, heading, note, wrap
from incmap_tui.explorer.interface import keys
from incmap_tui.explorer.interface.screen import PaneContext
from incmap_tui.explorer.panes.row_builders import link_to_node
from incmap_tui.model.text import count_of
from incmap_tui.queries.graph_view import GraphView
from incmap_tui.queries.unnamed import UnnamedIncludes, size_hint

_WHAT_THEY_ARE = "Doxygen had no page to link to: usually a system or third-party header."


def source_hint_rows(page: PaneContext) -> list[Row]:
    if page.workspace.project.checkout:
        return []
    return wrap(f"A checkout names the unnamed boxes: --source DIR, or {keys.SOURCE}.", page.width)


def _neighbour_rows(view: GraphView, items: list[int], title: str) -> list[Part]:
    rows: list[Part] = []
    for item in items:
        if (node := view.node(item)) is not None:
            link = link_to_node(view.graph, node)
            key = RowKey(title, view.graph.keys[node])
            rows.append(Row([("  " + view.label(item), "")], key=key, link=link, node=node))
    return [heading(title), *rows] if rows else []


def describe_unnamed(page: PaneContext, view: GraphView, item: int) -> list[Part]:
    parts: list[Part] = []
    box = view.box(item)
    is_blank = view.is_unnamed(item) and not box.href
    if box.fits:
        title = "Fits, most probable first" if len(box.fits) > 1 else "Its size fits"
        parts += [heading(title), *wrap(" ".join(f"<{name}>" for name in box.fits), page.width, "")]
    elif hint := size_hint(box, 2 * page.width):
        parts += wrap(f"By its size: {hint}.", page.width, "")
    elif is_blank:
        parts += wrap(_WHAT_THEY_ARE, page.width)
    above, below = view.direction.flipped.words, view.direction.words
    parts += _neighbour_rows(view, list(view.above[item]), above.capitalize())
    parts += _neighbour_rows(view, list(view.below[item]), below.capitalize())
    return [*parts, BLANK, *source_hint_rows(page)] if is_blank else parts


def _hint_rows(page: PaneContext, view: GraphView, items: list[int]) -> list[Row]:
    hints = (size_hint(view.box(item), page.width - 2) for item in items)
    return [note(f"· {hint}") for hint in hints if hint]


def unnamed_rows(page: PaneContext, unnamed: UnnamedIncludes) -> list[Row]:
    """For the end of a file's list of includes."""
    if not (unnamed.view and unnamed.direct):
        return []
    hints = _hint_rows(page, unnamed.view, unnamed.direct)
    return [note(f"  {len(unnamed.direct):,} unnamed{':' if hints else ''}"), *hints]


def describe_fold(page: PaneContext, view: GraphView, items: list[int]) -> Listing:
    includers = list(dict.fromkeys(parent for item in items for parent in view.above[item]))
    parts = _neighbour_rows(view, includers, view.direction.flipped.words.capitalize())
    if hints := _hint_rows(page, view, items):
        parts += [heading("By their sizes"), *hints]
    else:
        parts += wrap(_WHAT_THEY_ARE, page.width)
    parts += [BLANK, *source_hint_rows(page)]
    return Listing(parts, Caption(count_of(len(items), "unnamed header")))
