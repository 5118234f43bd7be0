"""The lines around the panes: header, status line and footer."""

from itertools import groupby
from typing import NamedTuple

from incmap_tui.explorer.actions.table import footer_keys
from incmap_tui.explorer.content.lines import Line, Span, fit, keep_end, width_of
from incmap_tui.explorer.interface import keys
from incmap_tui.explorer.interface.keys import Key
from incmap_tui.explorer.interface.screen import Pane
from incmap_tui.explorer.panes.row_builders import include_place, include_status
from incmap_tui.explorer.screens.load_report import LoadReportScreen, badge_text
from incmap_tui.explorer.screens.patch import PatchScreen
from incmap_tui.explorer.screens.registry import SCREENS
from incmap_tui.explorer.state.session import Explorer
from incmap_tui.model.glyphs import bar
from incmap_tui.model.progress import ProgressReport
from incmap_tui.model.text import count_of
from incmap_tui.queries.costs import find_costs, find_weighting

_TITLES_IN_TRAIL = 12
_PROGRAM: Span = (" incmap  ", "key")


class Bars(NamedTuple):
    header: Line
    status: Line
    footer: list[Key]


def _plan_summary(explorer: Explorer) -> str:
    workspace = explorer.workspace
    weighting = workspace.if_ready(find_weighting)
    before = workspace.if_ready(find_costs, workspace.graph)
    after = workspace.if_ready(find_costs, workspace.plan.graph)
    change = "pending…"
    if weighting and before and after:
        change = f"{weighting.unit.figure(before.total)} → {weighting.unit.figure(after.total)}"
    return f"{count_of(len(workspace.plan.cuts), 'cut')}: {change}  "


def _header(explorer: Explorer, width: int) -> Line:
    workspace, history = explorer.workspace, explorer.history
    right: list[Span] = []
    if (left := workspace.proof_queue.left) or workspace.proof_queue.deferred:
        text = f"proving, {left:,} to go; " if left else "proving waits for the ranking; "
        right += [(text, "likely"), (f"{keys.PROVE} stops  ", "key")]
    if workspace.plan.cuts:
        right.append((_plan_summary(explorer), "good"))
    if badge := badge_text(workspace):
        right += [(f"{LoadReportScreen.key} ", "key"), (badge + " ", "likely")]
    places = (*history.behind[-_TITLES_IN_TRAIL:], history.current)
    *earlier, current = (title for title, _ in groupby(p.screen.title(workspace) for p in places))
    room = width - width_of([*right, _PROGRAM, (current, "")]) - 2
    steps = [f"{title} » " for title in earlier]
    while len(steps) > 1 and width_of([("".join(steps), "")]) > room:
        steps[:2] = ["… » "] if steps[0] == "… » " else ["… » ", steps[1]]
    trail = keep_end("".join(steps), room)
    return fit([_PROGRAM, (trail, "dim"), (current, "bold")], right, width)


def _progress_line(report: ProgressReport) -> Line:
    return [
        (" " + bar(report.done, report.total), "key"),
        (f" {report}{'' if report.done else '…'}", ""),
        (f"  {keys.ESCAPE} cancels", "dim"),
    ]


def _tabs(explorer: Explorer, width: int) -> Line:
    """As many as fit, the one on screen always among them."""
    spans: list[Span] = []
    for screen in SCREENS:
        is_shown = screen.is_tab and isinstance(explorer.place.screen, screen)
        if screen.key and (is_shown or screen.is_listed(explorer.workspace)):
            key: Span = (f" {screen.key} ", "key")
            if is_shown:
                tab: list[Span] = [key, (f"[{screen.key.label}] ", "bold")]
                while spans and width_of([*spans, *tab]) > width:
                    del spans[-2:]
            else:
                tab = [key, (f"{screen.key.label} ", "dim")]
            spans += tab if width_of([*spans, *tab]) <= width else []
    return spans


def _row_status(explorer: Explorer) -> str:
    row, graph = explorer.row, explorer.workspace.graph
    if row is None:
        return ""
    if row.status or row.edge is None or not graph.has_edge(row.edge):
        return row.status
    if explorer.place.screen.is_tab and explorer.place.focus == Pane.MAIN:
        return ""  # there the row names its include, and the line shows the other answers
    includer, included = include_place(graph, row.edge), graph.labels[row.edge[1]]
    return include_status(includer, included, graph.origin(row.edge))


def _status(explorer: Explorer, width: int) -> Line:
    workspace = explorer.workspace
    if explorer.message:
        return fit([(" ", ""), explorer.message], (), width)
    if report := explorer.loader.progress or workspace.tasks.progress:
        return fit(_progress_line(report), (), width)
    queue = workspace.proof_queue
    if isinstance(explorer.place.screen, PatchScreen) and queue.is_proving_wanted:
        return fit([(f" {queue.step}…", "")], (), width)
    if not workspace.project.indexed:
        return fit([(f" Not indexed: {keys.RELOAD} starts again.", "likely")], (), width)
    tabs = _tabs(explorer, width)
    if status := _row_status(explorer):
        has_room = width_of(tabs) + max(len(status) + 4, width // 3 + 1) <= width
        return fit([(" " + status, "dim")], tabs if has_room else (), width)
    tip: Line = [(explorer.place.screen.tip(workspace) + " ", "dim")]
    return fit(tabs, tip if width_of([*tabs, *tip]) < width else (), width)


def _footer(explorer: Explorer, width: int) -> list[Key]:
    shown = footer_keys(explorer.place.screen, explorer.workspace)
    always = [keys.HELP, keys.QUIT]

    def needed(entries: list[Key]) -> int:
        return sum(len(str(key)) + len(key.label) + 3 for key in entries)

    if needed([*shown, keys.PALETTE, *always]) <= width:
        shown.append(keys.PALETTE)
    while shown and needed(shown + always) > width:
        shown.pop()
    return shown + always


def build_bars(explorer: Explorer, width: int) -> Bars:
    """After `next_frame`, since the status line speaks of the row under the cursor."""
    return Bars(_header(explorer, width), _status(explorer, width), _footer(explorer, width))
