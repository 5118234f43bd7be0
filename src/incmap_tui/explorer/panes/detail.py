"""The right pane: the file under the cursor, its counts and its links."""

from typing import NamedTuple

from incmap_tui.explorer.background.workspace import Workspace
from incmap_tui.explorer.content.base import Caption
from incmap_tui.explorer.content.lines import Line, keep_end, keep_start, wrap_text
from incmap_tui.explorer.content.listing import Listing, Part, Run
from incmap_tui.explorer.content.rows import BLANK, Heading, Row, RowKey, note, wrap
from incmap_tui.explorer.interface.screen import PaneContext
from incmap_tui.explorer.panes.overview import overview_rows
from incmap_tui.explorer.panes.row_builders import (
    count_text,
    figure_title,
    listed_figures,
    neighbour_kind,
)
from incmap_tui.explorer.panes.unnamed_detail import (
    describe_unnamed,
    source_hint_rows,
    unnamed_rows,
)
from incmap_tui.model.graph import Direction
from incmap_tui.queries.costs import find_costs, find_roots
from incmap_tui.queries.dependencies import Counts, count_dependencies
from incmap_tui.queries.graph_view import GraphView, find_holders
from incmap_tui.queries.unnamed import UnnamedIncludes, find_unnamed_includes

_MAPS_READ_UNASKED = 200
_ROOMY_HEIGHT = 26
_FEWEST_INCLUDERS_SHOWN = 3
_LONGEST_CHAIN = 12


class Position(NamedTuple):
    """Where the cursor is in the node list's graph."""

    view: GraphView
    item: int
    drawing: int | None


def _chain_rows(page: PaneContext, position: Position) -> list[Row]:
    view = position.view
    chain = view.chain_to(position.item, _LONGEST_CHAIN)
    if len(chain) < 2:
        return []
    arrow = " ‹ " if view.direction else " › "
    names = [view.label(item) for item in chain[:-1]]
    if chain[0] != view.root:
        names[:1] = [view.label(view.root), "…"]
    most_lines = 3 if page.height >= _ROOMY_HEIGHT else 2
    while len(lines := wrap_text(arrow.join([*names, ""]), page.width, arrow)) > most_lines + 1:
        if len(names) <= 3:
            break
        names[1:3] = ["…"]
    return [note(keep_start(line, page.width)) for line in lines if line][:most_lines]


def _identity_rows(page: PaneContext, node: int) -> list[Row]:
    workspace, rows = page.workspace, []
    graph = workspace.graph
    if (path := workspace.short_path(node)) and path != graph.labels[node]:
        rows.append(note(keep_end(path, page.width), ""))
    if brief := graph.briefs[node]:
        if page.height >= _ROOMY_HEIGHT:
            rows += wrap(brief, page.width, "")[:3]
        else:
            rows.append(note(brief, ""))
    return rows


def _table_row(name: str, direct: str, in_all: str, remark: str = "") -> Row:
    def aligned(count: str) -> str:  # so that the digits line up with or without a +
        return (count if count.endswith("+") else count + " ").rjust(7)

    return Row([(name.ljust(12), "dim"), (aligned(direct) + aligned(in_all), ""), (remark, "good")])


def _count_row(page: PaneContext, node: int, direction: Direction) -> tuple[Row, Counts | None]:
    workspace = page.workspace
    after = workspace.if_ready(count_dependencies, workspace.plan.graph, node, direction)
    before = workspace.if_ready(count_dependencies, workspace.graph, node, direction)
    if after is None or before is None:
        return _table_row(direction.words, "…", "…"), None
    return _table_row(
        direction.words,
        count_text(after.direct, exact=after.direct_is_complete),
        count_text(after.in_all, exact=after.trust.complete),
        "" if before.in_all == after.in_all else f"was {before.in_all:,}",
    ), after


def _count_rows(page: PaneContext, node: int, unnamed: UnnamedIncludes | None) -> list[Row]:
    workspace = page.workspace
    rows = [note(f"{'direct':>18}{'all':>7}")]
    if workspace.graph.includes[node] or not workspace.graph.is_external(node):
        rows.append(_count_row(page, node, Direction.INCLUDES)[0])
    if unnamed and unnamed.in_all:
        rows.append(_table_row(" and unnamed", f"{len(unnamed.direct):,}+", f"{unnamed.in_all:,}+"))
    includers_row, includers = _count_row(page, node, Direction.INCLUDED_BY)
    rows.append(includers_row)
    if includers and (roots := workspace.if_ready(find_roots)):
        rebuilt = count_text(includers.rebuilt_roots, exact=includers.trust.complete)
        rows.append(Row([("rebuilds ", "dim"), (f"{rebuilt} of {roots.counted}", "")]))
    costs = (
        workspace.if_ready(find_costs, workspace.plan.graph)
        if workspace.graph.compilations
        else None
    )
    if costs and costs.cost[node]:
        cost, share = workspace.figure(costs.cost[node]), f"{costs.share(node):.1%}"
        rows.append(Row([("costs ", "dim"), (cost, ""), (", share ", "dim"), (share, "")]))
    return rows


def _list_heading(direction: Direction, count: int, right: str = "") -> Row:
    title = f"{'▲' if direction else '▼'} {direction.words.capitalize()}"
    return Row([(title, "heading")], [(right, "dim")], heading=Heading(title, count))


def _includers_fold(workspace: Workspace, node: int) -> RowKey:
    return RowKey("more includers", workspace.graph.keys[node])


def _link_parts(
    page: PaneContext, node: int, unnamed: UnnamedIncludes | None, room: int
) -> list[Part]:
    workspace = page.workspace
    graph = workspace.graph
    includers, includes = graph.included_by[node], graph.folded.includes[node]
    below: list[Part] = []
    insides = RowKey("insides", graph.keys[node])
    if graph.is_external(node) and graph.includes[node]:
        is_open = insides in page.toggled or workspace.settings.system_headers
        includes = graph.includes[node] if is_open else ()
        text: Line = [(f"{'▾' if is_open else '▸'} its insides", "dim")]
        below.append(Row(text, key=insides, fold=insides, folded=not is_open))
    if includes:
        costs = workspace.if_ready(find_costs, workspace.plan.graph)
        kind = neighbour_kind(
            workspace, node, Direction.INCLUDES, listed_figures(workspace, costs) if costs else ()
        )
        below.append(Run(includes, kind))
    unnamed_parts = unnamed_rows(page, unnamed) if unnamed else []
    if below or unnamed_parts:
        title = _list_heading(
            Direction.INCLUDES, len(includes), figure_title(workspace) if includes else ""
        )
        below = [title, *below, *unnamed_parts]
    if not includers:
        return below
    # A long list of includers must not push the includes out of view.
    shown = max(
        _FEWEST_INCLUDERS_SHOWN, room - len(includes) - bool(unnamed_parts) - 2 - bool(below)
    )
    more = _includers_fold(workspace, node)
    if page.is_filtered or more in page.toggled or len(includers) <= shown + 1:
        shown = len(includers)
    above: list[Part] = [
        _list_heading(Direction.INCLUDED_BY, len(includers)),
        Run(includers[:shown], neighbour_kind(workspace, node, Direction.INCLUDED_BY)),
    ]
    if hidden := len(includers) - shown:
        text = [(f"▸ {hidden:,} more", "dim")]
        above.append(Row(text, key=more, fold=more, folded=True, counts_as=hidden))
    return above + below


def _in_maps(workspace: Workspace, node: int) -> str:
    """Among loose maps. On a site, where it would mean reading them all, once that is done."""
    project = workspace.project
    if len(project.drawings) < 2 or (project.has_lists and workspace.graph.is_external(node)):
        return ""
    if len(project.drawings) <= _MAPS_READ_UNASKED and not project.has_lists:
        holders = workspace.if_ready(find_holders)
    else:
        holders = workspace.if_asked(find_holders)
    if holders is None:
        return ""
    return f"· in {len(holders.get(node, ())):,} of {len(project.drawings):,} maps"


def href_of(position: Position | None) -> str:
    href = position.view.box(position.item).href if position else None
    return (href or "").removeprefix("$")


def detail(page: PaneContext, node: int | None, position: Position | None) -> Listing:
    workspace = page.workspace
    parts: list[Part] = [*_chain_rows(page, position)] if position else []
    if position and (origin := position.view.box(position.item).name_origin):
        text = f"Name {origin.evidence.word}, from the checkout."
        parts += wrap(text, page.width, "likely" if origin.is_likely else "dim")
    if node is None:
        assert position is not None
        parts += describe_unnamed(page, position.view, position.item)
        caption = Caption(position.view.label(position.item))
    else:
        unnamed = workspace.if_ready(find_unnamed_includes, node, position and position.drawing)
        parts += [*_identity_rows(page, node), *_count_rows(page, node, unnamed)]
        if page.height >= _ROOMY_HEIGHT:
            parts.append(BLANK)
        parts += _link_parts(page, node, unnamed, page.height - len(parts))
        if position and position.item == position.view.root and unnamed and unnamed.in_all:
            parts += [BLANK, *source_hint_rows(page)]
        caption = Caption(workspace.graph.labels[node], remark=_in_maps(workspace, node))
    if position:
        room = page.height - len(Listing(parts, caption))
        parts += overview_rows(position.view, position.item, page.width, room)
    href = href_of(position) or ("" if node is None else workspace.project.hrefs[node])
    listing = Listing(parts, caption._replace(footnote=(href, "dim"), footnote_is_path=True))
    if page.is_filtered and node is not None:
        listing.opened_by_filter = frozenset([_includers_fold(workspace, node)])
    return listing
