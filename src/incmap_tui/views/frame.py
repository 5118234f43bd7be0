"""One whole screen, as lines of styled text."""

from collections.abc import Sequence
from typing import NamedTuple

from incmap_tui.views import bars
from incmap_tui.views.answers import why
from incmap_tui.views.cells import crop, fit, fit_row, tail, width_of, wrap
from incmap_tui.views.explorer import Explorer
from incmap_tui.views.layout import MIN_HEIGHT, MIN_WIDTH, Area
from incmap_tui.views.navigation import Pane, Spot, scroll_for
from incmap_tui.views.overview import CHAIN_LEGEND, LEGEND, overview
from incmap_tui.views.panes import Cursor
from incmap_tui.views.rows import Line, Span, Style
from incmap_tui.views.scene import Subject
from incmap_tui.views.session import if_ready

REGIONS = ("header", "tree", "main", "detail", "footer")
_MIN_HEIGHT_FOR_OVERVIEW, _ROOMY_HEIGHT = 14, 26


class Region(NamedTuple):
    area: Area
    lines: Sequence[Line]


class _Overview(NamedTuple):
    legend: Line
    lines: list[Line]


def _overview(explorer: Explorer, area: Area) -> _Overview | None:
    place, session = explorer.place, explorer.session
    if place.screen not in ("map", "why") or area.height < _MIN_HEIGHT_FOR_OVERVIEW:
        return None
    if place.focus == "detail" and area.height < _ROOMY_HEIGHT:  # its lists need the room
        return None
    if explorer.greeting and place.screen == "map":
        return None
    scene = if_ready(Subject(session, place).scene)
    if scene is None or len(scene.row_of) < 2:
        return None
    row = explorer.cursor("main").row
    current = row.item if row else None
    if row and current is None and row.node is not None:
        current = scene.item(row.node)
    nodes = (if_ready(lambda: why.chain(session, place)) or []) if place.screen == "why" else []
    chain = [item for node in nodes if (item := scene.item(node)) is not None]
    height = min(12, (area.height - 2) * 3 // 10)
    lines = overview(
        scene, current if current in scene.row_of else None, chain, area.text_width, height
    )
    return _Overview(CHAIN_LEGEND if chain else LEGEND, lines)


def _rule(corners: str, left: Line, right: Line, width: int, style: Style) -> Line:
    def padded(spans: Line, room: int) -> list[Span]:
        return (
            [(" ", ""), *crop(spans, room - 2), (" ", "")] if width_of(spans) and room > 4 else []
        )

    ending = padded(right, width - 4)
    start = padded(left, width - 3 - width_of(ending))
    line = "─" * (width - 3 - width_of(start) - width_of(ending))
    return [(corners[0], style), *start, (line, style), *ending, ("─" + corners[1], style)]


def _settle(explorer: Explorer, pane: Pane, cursor: Cursor, height: int) -> int:
    """Remember where the cursor and the scroll ended up, so that Back restores both."""
    spot, (listing, index) = explorer.place.spot(pane), cursor
    if index is None:
        scroll = max(0, min(spot.scroll, len(listing) - height))
        if len(listing) > 1:  # not a placeholder for work in progress
            explorer.amend(**{pane: spot._replace(scroll=scroll)})
        return scroll
    if pane == "detail" and spot.key is None and explorer.place.focus != pane:
        return 0  # its head matters more than its first entry
    scroll = scroll_for(index, spot.scroll, height, len(listing))
    if (index, scroll) != (spot.row, spot.scroll):
        explorer.amend(**{pane: Spot(spot.key, index, scroll, spot.filter)})
    return scroll


def _top_rule(explorer: Explorer, pane: Pane, title: str, width: int) -> Line:
    focused, query = explorer.place.focus == pane, explorer.place.spot(pane).filter
    if pane == "tree":  # its title is the folded prefix, whose end says most
        title = f"Files {tail(title, width - 13)}".rstrip()
    left: Line = [(title, "heading" if focused else "")]
    right: Line = [(f"/{query}" if query else "", "likely")]
    return _rule("╭╮", left, right, width, "focus" if focused else "border")


def _row_line(cursor: Cursor, index: int, width: int, *, focused: bool, marked: bool) -> Line:
    if index >= len(cursor.listing):
        return [(" " * (width + 2), "")]
    fitted = cursor.listing.fitted
    spans = fitted.get((index, width)) or fitted.setdefault(
        (index, width), fit_row(cursor.listing[index], width)
    )
    if index == cursor.at and focused:
        return [("›" + "".join(text for text, _ in spans) + " ", "cursor")]
    return [("›", "key") if index == cursor.at and marked else (" ", ""), *spans, (" ", "")]


def _about_cut(explorer: Explorer, cursor: Cursor) -> str:
    edge = cursor.row.edge if cursor.row and explorer.place.screen == "cuts" else None
    return (if_ready(lambda: explorer.session.other_way(edge)) or "") if edge else ""


def _pane(explorer: Explorer, pane: Pane, area: Area, plan: _Overview | None) -> Region:
    cursor = explorer.cursor(pane)
    listing, focused = cursor.listing, explorer.place.focus == pane
    height = explorer.rows_shown[pane] = area.height - 2 - (len(plan.lines) + 1 if plan else 0)
    scroll = _settle(explorer, pane, cursor, height)
    border: Style = "focus" if focused else "border"
    side: Span = ("│", border)
    lines = [_top_rule(explorer, pane, listing.title, area.width)]
    for index in range(scroll, scroll + height):
        line = _row_line(cursor, index, area.text_width, focused=focused, marked=pane != "detail")
        lines.append([side, *line, side])
    if plan:
        lines.append(_rule("├┤", plan.legend, (), area.width, border))
        lines += [[side, (" ", ""), *line, (" ", ""), side] for line in plan.lines]
    has_more = scroll + height < len(listing) and height > 1
    text = _about_cut(explorer, cursor) if pane == "main" else ""
    text = text or listing.footnote
    more = "▼ more" if has_more and len(text) + 13 <= area.width else ""
    footnote: Span = text, listing.footnote_style
    lines.append(_rule("╰╯", [footnote], [(more, "dim")], area.width, border))
    return Region(area, lines)


def draw(explorer: Explorer) -> dict[str, Region]:
    width, height = explorer.size
    if width < MIN_WIDTH or height < MIN_HEIGHT:
        text = wrap(f"Window too small: needs {MIN_WIDTH}x{MIN_HEIGHT}. q quits.", width)
        prompt = (
            wrap(explorer.prompt.label + " " + explorer.prompt.hint, width)
            if explorer.prompt
            else []
        )
        return {
            "header": Region(
                Area(0, 0, width, height), [fit(r.left, (), width) for r in prompt or text][:height]
            )
        }
    areas = explorer.areas()
    # Where the detail pane has no room, the chain's overview goes under the answer.
    host: Pane = "main" if explorer.place.screen == "why" and "detail" not in areas else "detail"
    regions: dict[str, Region] = {
        pane: _pane(explorer, pane, area, _overview(explorer, area) if pane == host else None)
        for pane, area in areas.items()
    }
    regions["header"] = Region(Area(0, 0, width, 1), [bars.breadcrumb(explorer, width)])
    regions["footer"] = Region(
        Area(0, height - 2, width, 2), [bars.status(explorer, width), bars.footer(explorer, width)]
    )
    explorer.jobs.end_frame()
    return regions
