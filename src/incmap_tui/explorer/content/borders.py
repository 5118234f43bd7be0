"""The text in a pane's top and bottom borders."""

from incmap_tui.explorer.content.base import PaneView
from incmap_tui.explorer.content.lines import Line, Span, crop, keep_end, shorten_name, width_of

_SHORTEST_TITLE = 12


def _position(view: PaneView, *, active: bool) -> str:
    return view.content.position(view.cursor) if view.cursor and active else ""


def top_border(view: PaneView, room: int, *, active: bool) -> Line:
    caption = view.content.caption
    ending: list[Span] = [(f" {caption.title_end}" if caption.title_end else "", "")]
    ending.append((f" /{view.state.filter}" if view.state.filter else "", "likely"))
    name = shorten_name(caption.title, max(room - width_of(ending), min(room, _SHORTEST_TITLE)))
    remark = caption.remark
    if caption.legend and (position := _position(view, active=active)):
        remark = f"· {position}"  # the legend has the bottom border
    if remark and width_of([(name, ""), *ending]) + len(remark) < room:
        ending.append((f" {remark}", "dim"))
    return crop([(name, "heading" if active else "bold"), *ending], room)


def _legend(view: PaneView, width: int, room: int) -> Line:
    """Of the marks that are in view."""
    lines = (view.draw(y, width, focused=False) for y in range(view.height))
    in_view = {text.strip() for line in lines for text, _ in line}
    entries = [(mark, words) for mark, words in view.content.caption.legend if mark in in_view]
    for gap in ("  ", " "):
        text = gap.join(map(" ".join, entries))
        if len(text) <= room:
            break
    while len(text) > room and entries:
        entries.pop()
        text = " ".join(map(" ".join, entries))
    return [(text, "dim")] if text else []


def bottom_border(view: PaneView, width: int, room: int, remark: str, *, active: bool) -> Line:
    """`remark` is on the row under the cursor, and takes the footnote's place."""
    caption = view.content.caption
    if caption.legend:
        return _legend(view, width, room)
    position = _position(view, active=active)
    footnote: Span = (remark, "dim") if remark else caption.footnote
    text, style = footnote
    if caption.footnote_is_path and len(position) + len(text) + 3 > room:
        position = ""
    position += " · " if position and text else ""
    text = keep_end(text, room - len(position)) if caption.footnote_is_path else text
    return crop([(position, "dim"), (text, style)], room)
