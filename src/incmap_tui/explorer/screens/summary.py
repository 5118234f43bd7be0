"""The greeting: a project's size, and the first lines of each answer."""

from collections.abc import Sequence
from dataclasses import dataclass

from incmap_tui.analysis.costs import ADDED_ORDER
from incmap_tui.analysis.groups import Level
from incmap_tui.explorer.background.workspace import Workspace
from incmap_tui.explorer.content.base import Caption
from incmap_tui.explorer.content.lines import width_of, wrap_text
from incmap_tui.explorer.content.listing import Listing, Part
from incmap_tui.explorer.content.rows import BLANK, Row, RowKey, note, wrap
from incmap_tui.explorer.interface import keys
from incmap_tui.explorer.interface.keys import Key
from incmap_tui.explorer.interface.screen import Pane, PaneContext, Screen
from incmap_tui.explorer.panes.row_builders import action_row, edge_row, name_span
from incmap_tui.explorer.screens.changes import ChangesScreen
from incmap_tui.explorer.screens.cuts import CutsScreen, CutsView, first_batch
from incmap_tui.explorer.screens.cycles import CyclesScreen
from incmap_tui.explorer.screens.folders import FoldersScreen
from incmap_tui.explorer.screens.heaviest import HeaviestScreen
from incmap_tui.explorer.screens.load_report import LoadReportScreen
from incmap_tui.explorer.screens.totals import few_roots_rows, summed_over, time_split_rows
from incmap_tui.model.graph import Edge
from incmap_tui.model.text import count_of
from incmap_tui.model.units import FILES
from incmap_tui.queries.churn import CHURN_ORDER
from incmap_tui.queries.costs import qualified_total
from incmap_tui.queries.cuts import rank_cuts
from incmap_tui.queries.structure import list_cycles
from incmap_tui.queries.summary import (
    SUMMARY_ROWS,
    Summary,
    summarize,
    summarize_added_sizes,
    summarize_churn,
)

_ROOMY_HEIGHT = 21
_FIGURE_WIDTH = 7
_READS = "A file counts once for each of them that reads it."
_BUILD_ACTIONS = {
    keys.PATCH: "Find and prove a patch",
    keys.SECONDS: "Weigh in seconds",
    keys.PRECOMPILE: "Choose a precompiled header",
}


def _way_to(screen: type[Screen], title: str, view: Screen | None = None) -> Row:
    """Enter opens `view`, where the key would start on another ranking than the summary's."""
    assert screen.key is not None
    row = action_row(screen.key, title)
    row.link = view or row.link
    return row


def _heaviest_rows(workspace: Workspace, summary: Summary, count: int) -> list[Row]:
    """Rank as the key's own screen does, unless that is a long job: shares are known already."""
    if summary.is_slow_to_rank:
        title = _way_to(HeaviestScreen, "Heaviest, by share", HeaviestScreen("share"))
        return [title, *_header_rows(workspace, summary.heaviest_by_share[:count])]
    title = _way_to(HeaviestScreen, "Heaviest, by added size", HeaviestScreen(ADDED_ORDER))
    heaviest = workspace.if_ready(summarize_added_sizes, workspace.plan.graph)
    if heaviest is None:
        return [title, note("  pending…")]
    return [title, *_header_rows(workspace, heaviest[:count])]


def _header_rows(workspace: Workspace, parts_of_total: Sequence[tuple[int, float]]) -> list[Row]:
    graph = workspace.graph
    rows = []
    for node, share in parts_of_total:
        left = [(f"{share:7.0%} ", "dim"), name_span(graph, node)]
        rows.append(Row(left, key=RowKey("heaviest", graph.keys[node]), node=node))
    return rows or [note("  no headers")]


def _churn_rows(page: PaneContext, gap: list[Row]) -> list[Row]:
    workspace, graph = page.workspace, page.workspace.graph
    churn = workspace.if_ready(summarize_churn, workspace.plan.graph)
    if not (churn and churn.headers):
        return []
    rows = [note(f"  {line}", "bold") for line in wrap_text(churn.title, page.width - 2)]
    rows[0].key, rows[0].link = RowKey(CHURN_ORDER), HeaviestScreen(CHURN_ORDER)
    for node, rebuilds in churn.headers:
        left = [(f"{rebuilds:7,} ", "dim"), name_span(graph, node)]
        rows.append(Row(left, key=RowKey(CHURN_ORDER, graph.keys[node]), node=node))
    return rows + gap


def _cut_rows(page: PaneContext, edge: Edge, saves: str) -> list[Row]:
    """On two lines where one would shorten the names."""
    row = edge_row(page.workspace, edge, "cut", [(f"{saves:>{_FIGURE_WIDTH}} ", "dim")])
    if width_of([*row.left, *row.right]) <= page.width:
        return [row]
    *row.left, _, included = row.left
    indent = min(page.width - width_of([included, *row.right]) - len("→  "), _FIGURE_WIDTH + 1)
    second = Row([(" " * indent + "→ ", "dim"), included], row.right)
    row.right = ()
    return [row, second]


def _best_cut_rows(page: PaneContext, summary: Summary, count: int) -> list[Row]:
    workspace = page.workspace
    is_long = summary.is_slow_to_rank
    ask = workspace.if_asked if is_long else workspace.if_ready
    ranking = ask(rank_cuts, workspace.plan, first_batch(workspace), False)
    if ranking is None:
        return [note(f"  a long job here; {CutsScreen.key} shows it" if is_long else "  pending…")]
    rows = []
    for cut in ranking.cuts[:count]:
        rows += _cut_rows(page, cut.edge, summary.weighting.unit.figure(cut.saves))
    return rows or [note("  none")]


def _cycle_rows(workspace: Workspace) -> list[Row]:
    rows = []
    for level in Level:
        cycles = workspace.if_ready(list_cycles, workspace.plan.graph, level)
        if cycles is None:
            rows.append(note("  pending…"))
            break
        if cycles.all:
            key, link = RowKey("cycles", level), CyclesScreen(level)
            rows.append(Row([(f"  {cycles.tally}", "")], key=key, link=link))
    return [_way_to(CyclesScreen, "Cycles"), *rows] if rows else [note("  No cycles found", "bold")]


@dataclass(frozen=True)
class SummaryScreen(Screen):
    key = Key("summary", "s", "summary", "Summary of the project, with ways to every answer")
    is_tab = True
    panes = (Pane.MAIN,)
    footer = ("follow", "back", "graph", "why", "includers")

    def build(self, page: PaneContext) -> Listing:
        workspace, caption = page.workspace, Caption("Summary")
        if not workspace.project.indexed:
            text = "The project is being indexed. Browse meanwhile; the figures fill in."
            if workspace.indexing_stopped:
                text = f"Indexing has stopped, so there are no figures. {keys.RELOAD} starts again."
            return Listing(wrap(text, page.width), caption)
        summary = workspace.require(summarize, workspace.plan.graph)
        count, gap = (SUMMARY_ROWS, [BLANK]) if page.height >= _ROOMY_HEIGHT else (3, [])
        includes = count_of(summary.includes, "include")
        if not summary.trust.complete:
            includes = f"{summary.includes:,}+ includes"
        weighting = summary.weighting
        total = qualified_total(workspace.graph, weighting, weighting.unit.amount(summary.total))
        parts: list[Part] = [
            *wrap(f"{count_of(summary.files, 'file')}, {includes}", page.width, "bold"),
            *wrap(f"{total[0].upper()}{total[1:]} {summed_over(weighting)}", page.width),
            *([note(_READS)] if weighting.unit == FILES and page.width >= len(_READS) else []),
            *few_roots_rows(page),
            *time_split_rows(page),
            BLANK,
            *_heaviest_rows(workspace, summary, count),
            *gap,
            _way_to(CutsScreen, f"Best cuts, in {weighting.unit.words}", CutsScreen(CutsView.BEST)),
            *_best_cut_rows(page, summary, count),
            *gap,
            *_cycle_rows(workspace),
        ]
        if not FoldersScreen.why_empty(workspace):
            parts.append(_way_to(FoldersScreen, "Which folder includes which"))
        if churn := _churn_rows(page, gap):
            parts += [BLANK, *churn]
        parts += [
            action_row(k, title) for k, title in _BUILD_ACTIONS.items() if k.can_work(workspace)
        ]
        parts.append(_way_to(ChangesScreen, "What changed"))
        parts.append(_way_to(LoadReportScreen, "What was read"))
        return Listing(parts, caption)
