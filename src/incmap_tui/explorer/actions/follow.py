"""Following links, and walking the history."""

from incmap_tui.explorer.actions import Action
from incmap_tui.explorer.actions.cursor import (
    put_cursor,
    set_filter,
    show_tree_selection,
    toggle_fold,
)
from incmap_tui.explorer.actions.inputs import stop_weighing_in_seconds
from incmap_tui.explorer.content.base import CursorState
from incmap_tui.explorer.content.rows import Row
from incmap_tui.explorer.interface import keys
from incmap_tui.explorer.interface.links import OpenMap
from incmap_tui.explorer.interface.requests import ActionResult, Control, Hint
from incmap_tui.explorer.interface.screen import Pane
from incmap_tui.explorer.panes.file_picker import pick_file
from incmap_tui.explorer.panes.row_builders import link_to_node
from incmap_tui.explorer.state.session import Explorer
from incmap_tui.model.graph import Direction
from incmap_tui.queries.times import measure_parse_times
from incmap_tui.sources.registry import source_of


def open_map(explorer: Explorer, link: OpenMap) -> None:
    explorer.open_map(link)
    # Where single maps were named, the one that is wanted now may lie next to them.
    project, node = explorer.workspace.project, explorer.workspace.node(link.subject)
    if node is not None:
        source = source_of(project.folder_of(node))
        beside = source.find_unloaded_drawing(project, node, link.direction)
        if beside and beside not in explorer.loader.paths:
            explorer.loader.start([*explorer.loader.paths, beside], explorer.settings)


def _link_to_file(explorer: Explorer, node: int) -> OpenMap:
    if explorer.workspace.graph.is_external(node):
        return link_to_node(explorer.workspace.graph, node)
    return explorer.tree.link_for(node, Direction.INCLUDES)


def _step_off_root(explorer: Explorer, root: Row) -> None:
    step = explorer.focused.content.locate(CursorState(root.next_step)) if root.next_step else None
    if step is None:
        subject = explorer.place.screen.subject
        if subject and subject.direction == Direction.INCLUDED_BY:
            raise Hint(f"This is the top: no includer is known. {keys.BACK} goes back.")
        raise Hint(f"This is the end: no named include is known. {keys.BACK} goes back.")
    put_cursor(explorer, Pane.MAIN, step)


def follow(explorer: Explorer) -> ActionResult:
    row, place = explorer.row, explorer.place
    if row is None:
        return None
    if row.fold and row.node is None:
        toggle_fold(explorer)
    elif place.focus == Pane.TREE:
        explorer.shows_summary = False
        show_tree_selection(explorer)
        explorer.place = explorer.place._replace(focus=Pane.MAIN)
    elif row.link:
        return row.link
    elif row.line is not None:
        raise Hint("This line includes no file that is known.")
    elif row.item is None:
        return None if row.node is None else _link_to_file(explorer, row.node)
    elif row.via is not None:
        raise Hint("This one leads to no file; the detail pane has what includes it.")
    else:
        _step_off_root(explorer, row)
    return None


def show_includers(explorer: Explorer) -> ActionResult:
    node = explorer.key_context().node_under_cursor()
    key, place = explorer.workspace.graph.keys[node], explorer.place
    is_shown = place.has_tree and place.screen.subject == (key, Direction.INCLUDED_BY)
    direction = Direction.INCLUDES if is_shown else Direction.INCLUDED_BY
    open_map(explorer, OpenMap(key, direction, cursor=key))
    if place.focus == Pane.TREE:
        explorer.place = explorer.place._replace(focus=Pane.TREE)
    return None


def find(explorer: Explorer) -> ActionResult:
    def link_for(node: int) -> OpenMap:
        link = _link_to_file(explorer, node)
        return OpenMap(link.subject, link.direction, cursor=explorer.workspace.graph.keys[node])

    return pick_file(explorer.workspace, "Jump to a file", link_for)


def go_back(explorer: Explorer) -> None:
    if not explorer.history.behind:
        raise Hint("This is where you started.")
    explorer.go(explorer.history.back())


def go_forward(explorer: Explorer) -> None:
    if not explorer.history.ahead:
        raise Hint("Nothing further on.")
    explorer.go(explorer.history.forward())


def escape(explorer: Explorer) -> None:
    place, tasks = explorer.place, explorer.workspace.tasks
    was_timing = explorer.workspace.is_working_on(measure_parse_times)
    filtered = [pane for pane in (place.focus, *place.screen.panes) if place.state_of(pane).filter]
    if filtered:
        set_filter(explorer, filtered[0], "")
    elif was_timing:
        stop_weighing_in_seconds(explorer)
    elif not place.has_tree:
        was_working = tasks.progress is not None
        while not explorer.place.has_tree and explorer.history.behind:
            explorer.go(explorer.history.back())
        if was_working:
            explorer.workspace.cancel_queries()
    elif explorer.loader.progress:
        explorer.loader.stop()
    else:
        explorer.workspace.cancel_queries()
        explorer.shows_summary = False


ACTIONS: dict[keys.Key, Action] = {
    keys.FOLLOW: follow,
    keys.BACK: go_back,
    keys.FORWARD: go_forward,
    keys.FIND: find,
    keys.FILTER: lambda explorer: Control.FILTER,
    keys.ESCAPE: escape,
}
