"""Moving within the panes: the cursor, the focus, folds and filters."""

from functools import partial

from incmap_tui.explorer.actions import Action
from incmap_tui.explorer.content.base import Cursor, CursorState
from incmap_tui.explorer.content.rows import Link, RowKey
from incmap_tui.explorer.interface import keys
from incmap_tui.explorer.interface.links import OpenMap
from incmap_tui.explorer.interface.requests import ActionResult
from incmap_tui.explorer.interface.screen import Pane
from incmap_tui.explorer.panes.map_list import FOLDERS
from incmap_tui.explorer.state.session import Explorer

_FAR = 10**9


def _set_cursor(explorer: Explorer, pane: Pane, cursor: CursorState) -> None:
    """The panes after this one follow it."""
    before = explorer.panes[pane].row
    explorer.set_cursor(pane, cursor)
    if pane == Pane.DETAIL or (before and before.key == cursor.key):
        return
    explorer.shows_summary = False
    explorer.set_cursor(Pane.DETAIL, CursorState())
    if pane == Pane.TREE:
        show_tree_selection(explorer)


def show_tree_selection(explorer: Explorer) -> None:
    row = explorer.rebuild_pane(Pane.TREE).row
    if row and isinstance(row.link, OpenMap):
        explorer.show_in_place(row.link)


def put_cursor(explorer: Explorer, pane: Pane, cursor: Cursor) -> None:
    _set_cursor(explorer, pane, explorer.panes[pane].with_cursor(cursor))


def move_cursor(explorer: Explorer, lines: int) -> None:
    _set_cursor(explorer, explorer.place.focus, explorer.focused.with_move(lines))


def _move_by_pages(explorer: Explorer, pages: float) -> None:
    lines = max(1, int(explorer.focused.height * abs(pages)))
    move_cursor(explorer, lines if pages > 0 else -lines)


def scroll_pane(explorer: Explorer, pane: Pane, scroll: int) -> None:
    if pane in explorer.panes:
        explorer.set_cursor(pane, explorer.panes[pane].with_scroll(scroll))


def click(explorer: Explorer, pane: Pane, x: int, y: int) -> bool:
    """Returns whether it was on a row. `x` and `y` count from inside the border."""
    if pane not in explorer.panes:
        return False
    explorer.place = explorer.place._replace(focus=pane)
    view, size = explorer.panes[pane], explorer.pane_sizes[pane]
    is_inside = 0 <= y < size.height
    cursor = (
        view.content.cursor_at(x, view.line_at(y), size.width, view.cursor) if is_inside else None
    )
    if cursor:
        put_cursor(explorer, pane, cursor)
    return cursor is not None


def _switch_pane(explorer: Explorer, step: int, *, wrap: bool = True) -> None:
    order = explorer.place.screen.panes
    index = order.index(explorer.place.focus) + step
    if wrap or 0 <= index < len(order):
        explorer.place = explorer.place._replace(focus=order[index % len(order)])


def toggle_fold(explorer: Explorer) -> None:
    view, place = explorer.focused, explorer.place
    if view.cursor is None or (fold := view.cursor.row.fold) is None:
        return
    if place.focus == Pane.TREE:
        explorer.tree_folds[str(fold.subject)] = view.cursor.row.folded
    else:
        explorer.place = place._replace(toggled=place.toggled ^ {fold})
    explorer.set_cursor(place.focus, view.with_cursor(view.cursor))


def _go_to_folder_above(explorer: Explorer, cursor: Cursor) -> None:
    row = cursor.row
    above = [] if row.node is None else explorer.tree.folders_above(row.node)
    path = str(row.fold.subject).rstrip("/") if row.fold else ""
    above += [path[: end + 1] for end in range(len(path) - 1, 0, -1) if path[end] == "/"]
    for key in (RowKey(FOLDERS, folder) for folder in above):
        found = explorer.focused.content.locate(CursorState(key))
        if found and found.row.key == key:
            put_cursor(explorer, Pane.TREE, found)
            return


def _move_sideways(explorer: Explorer, step: int) -> ActionResult:
    view, pane = explorer.focused, explorer.place.focus
    cursor = view.cursor
    target = view.content.move_sideways(cursor, step) if cursor else None
    if isinstance(target, Link):
        return target
    if target:
        put_cursor(explorer, pane, target)
    elif cursor and cursor.row.fold and cursor.row.folded == (step > 0) and not view.state.filter:
        toggle_fold(explorer)
    elif cursor and pane == Pane.TREE and step < 0:
        _go_to_folder_above(explorer, cursor)
    else:
        _switch_pane(explorer, step, wrap=False)
    return None


def set_filter(explorer: Explorer, pane: Pane, query: str) -> None:
    row = explorer.panes[pane].row
    key = row.key if row else explorer.place.state_of(pane).key
    explorer.set_cursor(pane, CursorState(key, filter=query))
    if not query:
        if pane == Pane.TREE and row and row.node is not None:
            explorer.open_folders(explorer.tree.folders_above(row.node))
        elif (now := explorer.rebuild_pane(pane).row) and now.key != key:  # it is in a fold
            toggled = explorer.place.toggled | explorer.panes[pane].content.opened_by_filter
            explorer.place = explorer.place._replace(toggled=toggled)
        return
    view = explorer.rebuild_pane(pane)
    cursor = view.cursor
    while pane == Pane.TREE and cursor and cursor.row.fold:  # on to the first file that matches
        cursor = view.content.move(cursor, 1)
    if cursor:
        _set_cursor(explorer, pane, view.with_cursor(cursor))


ACTIONS: dict[keys.Key, Action] = {
    keys.NEXT_PANE: partial(_switch_pane, step=1),
    keys.PREVIOUS_PANE: partial(_switch_pane, step=-1),
    keys.DOWN: partial(move_cursor, lines=1),
    keys.UP: partial(move_cursor, lines=-1),
    keys.LEFT: partial(_move_sideways, step=-1),
    keys.RIGHT: partial(_move_sideways, step=1),
    keys.FIRST: partial(move_cursor, lines=-_FAR),
    keys.LAST: partial(move_cursor, lines=_FAR),
    keys.PAGE_DOWN: partial(_move_by_pages, pages=1),
    keys.PAGE_UP: partial(_move_by_pages, pages=-1),
    keys.HALF_DOWN: partial(_move_by_pages, pages=0.5),
    keys.HALF_UP: partial(_move_by_pages, pages=-0.5),
    keys.FOLD: toggle_fold,
}
