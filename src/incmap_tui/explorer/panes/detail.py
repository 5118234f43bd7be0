"""The right pane: the file under the cursor, its counts, its `#include` and its links."""

from typing import NamedTuple

from incmap_tui.explorer.content.base import Caption, CursorState
from incmap_tui.explorer.content.lines import Span, Style, keep_end, shorten_name
from incmap_tui.explorer.content.listing import Listing, Part
from incmap_tui.explorer.content.rows import BLANK, Row, note, wrap, wrap_at_most
from incmap_tui.explorer.interface.screen import PaneContext
from incmap_tui.explorer.panes.detail_links import (
    chain_parts,
    holders_of,
    href_rows,
    includers_fold,
    link_parts,
    map_parts,
    other_fit_parts,
)
from incmap_tui.explorer.panes.names import declared_name_rows
from incmap_tui.explorer.panes.overview import overview_rows
from incmap_tui.explorer.panes.row_builders import count_text, figure_title, rebuilt_text
from incmap_tui.explorer.panes.snippet import snippet_rows
from incmap_tui.explorer.panes.unnamed import describe_unnamed
from incmap_tui.model.graph import Direction, Edge
from incmap_tui.model.text import folder_of
from incmap_tui.queries.costs import find_costs, find_roots
from incmap_tui.queries.dependencies import Counts, count_dependencies
from incmap_tui.queries.graph_view import GraphView
from incmap_tui.queries.unnamed import UnnamedIncludes, find_unnamed_includes, with_unnamed

_ROOMY_HEIGHT = 26
_LONGEST_CHAIN = 12
_CHAIN_LABEL = "Reached via"
_NAME_WIDTH, _COUNT_WIDTH = 12, 7


class Position(NamedTuple):
    """Where the cursor is in the node list's graph."""

    view: GraphView
    item: int
    drawing: int | None
    lists_direct: bool  # the list has the root's neighbours in one place

    def heads_its_includers(self) -> bool:
        """Say whether this file tops a list of its includers, which tells what it rebuilds."""
        return self.item == self.view.root and self.view.direction == Direction.INCLUDED_BY

    def already_listed(self) -> Direction | None:
        is_root = self.item == self.view.root
        return self.view.direction if is_root and self.lists_direct else None


def _chain_lines(names: list[str], arrow: str, width: int) -> list[str]:
    """A line breaks only between names."""
    lines = [_CHAIN_LABEL]
    for place, name in enumerate(names):
        link = f"{arrow} {name}" if place else name
        if len(lines[-1]) + 1 + len(link) <= width:
            lines[-1] += f" {link}"
        else:
            lines.append((f"{arrow} " if place else "  ") + shorten_name(name, width - 2))
    return lines


def _chain_rows(page: PaneContext, position: Position) -> list[Row]:
    """The files before this one. The first and the last always show; a gap is marked."""
    view = position.view
    chain = view.chain_to(position.item, _LONGEST_CHAIN)
    names = [view.label(item) for item in chain[:-1]]
    if not names:
        return []
    if chain[0] != view.root:
        names[:1] = [view.label(view.root), "…"]
    arrow = "←" if view.direction else "→"
    most_lines = 4 if page.height >= _ROOMY_HEIGHT else 3
    while len(lines := _chain_lines(names, arrow, page.width)) > most_lines:
        if len(names) <= 2 + ("…" in names):
            break
        names[1 : 3 if names[1] == "…" else 2] = ["…"]
    return [note(line) for line in lines]


def _table_row(name: str, direct: str, in_all: str, style: Style = "") -> Row:
    def aligned(count: str) -> str:  # so that the digits line up with or without a +
        return (count if count.endswith("+") else count + " ").rjust(_COUNT_WIDTH)

    counts = aligned(direct) + aligned(in_all)
    return Row([(name.ljust(_NAME_WIDTH), "dim"), (counts, style)])


def _direction_rows(
    page: PaneContext, node: int, direction: Direction, unnamed: UnnamedIncludes | None = None
) -> tuple[list[Row], Counts | None]:
    """Give the counts in one direction, and beneath them what the plan's cuts have changed."""
    workspace = page.workspace
    after = workspace.if_ready(count_dependencies, workspace.plan.graph, node, direction)
    before = workspace.if_ready(count_dependencies, workspace.graph, node, direction)
    if after is None or before is None:
        return [_table_row(direction.words, "…", "…")], None
    if unnamed:
        before, after = with_unnamed(before, unnamed), with_unnamed(after, unnamed)
    was = []
    if before.in_all != after.in_all:
        uncut = count_text(before.in_all, exact=before.trust.complete)
        was.append(_table_row("  was", "", uncut, "good"))
    if not (after.in_all or after.trust.complete):
        left = f"{direction.words:{_NAME_WIDTH}}{'none known':>{2 * _COUNT_WIDTH - 1}} "
        return [note(left), *was], after
    direct = count_text(after.direct, exact=after.direct_is_complete)
    in_all = count_text(after.in_all, exact=after.trust.complete)
    return [_table_row(direction.words, direct, in_all), *was], after


def _count_rows(
    page: PaneContext, node: int, unnamed: UnnamedIncludes | None, position: Position | None
) -> list[Row]:
    workspace = page.workspace
    rows = [note(f"{'':{_NAME_WIDTH}}direct{'all':>{_COUNT_WIDTH}}")]
    if workspace.graph.includes[node] or not workspace.graph.is_external(node):
        rows += _direction_rows(page, node, Direction.INCLUDES, unnamed)[0]
    if unnamed and unnamed.in_all:
        rows.append(_table_row("  unnamed", f"{len(unnamed.direct):,}", f"{unnamed.in_all:,}"))
    includer_rows, includers = _direction_rows(page, node, Direction.INCLUDED_BY)
    rows += includer_rows
    is_listed = position and position.already_listed() == Direction.INCLUDED_BY
    if includers and includers.externals and is_listed:  # the list has them too
        counts = f"{includers.direct_externals:,}", f"{includers.externals:,}"
        rows.append(_table_row("and system", *counts))
    # That a file which nothing includes rebuilds itself goes without saying.
    is_said = position and position.heads_its_includers()
    if includers and includers.in_all and not is_said and (roots := workspace.if_ready(find_roots)):
        rebuilt = rebuilt_text(includers.rebuilt_roots, roots, exact=includers.trust.complete)
        if includers.rebuilt_roots or includers.trust.complete:
            if len(f"rebuilds {rebuilt}") > page.width:
                rebuilt = rebuilt.replace("source file", "source")
            rows.append(Row([("rebuilds ", "dim"), (rebuilt, "")]))
    costs = workspace.if_ready(find_costs, workspace.plan.graph) if workspace.unit.scale else None
    if costs and costs.cost[node]:
        cost, share = workspace.figure(costs.cost[node]), f"{costs.share(node):.1%}"
        title: Span = (f"{figure_title(workspace)} ", "dim")
        rows.append(Row([title, (cost, ""), (", share ", "dim"), (share, "")]))
    return rows


def _arrival_rows(page: PaneContext, position: Position | None, edge: Edge | None) -> list[Row]:
    """How the file comes in: the chain, and the line that includes it."""
    snippet = snippet_rows(page, edge)
    if edge and not snippet and (condition := page.workspace.graph.conditions.get(edge)):
        snippet = wrap_at_most(f"Included under {condition}", page.width, 3, "likely")
    if position is None:
        return snippet
    view, item = position.view, position.item
    rows = [] if view.depth_of.get(item) == 1 else _chain_rows(page, position)
    if origin := view.box(item).name_origin:
        text = f"Name {origin.evidence.word}, from the checkout."
        rows += wrap(text, page.width, "likely" if origin.is_likely else "dim")
    return rows + snippet


def _rule_rows(page: PaneContext, edge: Edge | None) -> list[Row]:
    marks = page.workspace.rule_marks
    if edge in marks.allowed:
        return wrap("This include is allowed as an exception.", page.width, "likely")
    if edge and edge in marks.breaking:
        return wrap(f"! Breaks a rule: {marks.breaking[edge]}.", page.width, "warning")
    return []


def _describe_file(
    page: PaneContext, node: int, position: Position | None, edge: Edge | None
) -> tuple[list[Part], Caption]:
    workspace, graph = page.workspace, page.workspace.graph
    is_roomy = page.height >= _ROOMY_HEIGHT
    gap = [BLANK] if is_roomy else []
    holders = holders_of(workspace, node)
    if len(holders) == 1 and not graph.included_by[node]:
        holders = []  # a map's own file is in that map, of course
    remark = f"· in {len(holders):,} of {len(workspace.project.drawings):,} maps" if holders else ""
    title, parts = graph.labels[node], list[Part]()
    if path := workspace.short_path(node):
        if not graph.is_external(node) and len(f"{path} {remark}") < page.width - 1:
            title = path
        elif path != title:
            shown = path if graph.is_external(node) else folder_of(path) + "/"
            parts += [note(keep_end(shown, page.width), "")] if "/" in path else []
    if brief := graph.briefs[node]:
        parts += wrap_at_most(brief, page.width, 3 if is_roomy else 1, "")
    unnamed = workspace.if_ready(find_unnamed_includes, node, position and position.drawing)
    listed = position.already_listed() if position else None
    parts += [*_count_rows(page, node, unnamed, position), BLANK]
    if arrival := _arrival_rows(page, position, edge) + _rule_rows(page, edge):
        parts += [*arrival, *gap]
    if edge and (others := graph.other_fits.get(edge)):
        parts += other_fit_parts(workspace, others)
    if position and len(position.view.row_of) == 1:
        listed = position.view.direction.flipped  # an empty list shows the other direction
    parts += link_parts(page, node, unnamed, page.height - len(parts), listed)
    parts += declared_name_rows(page, node)
    parts += chain_parts(page, node)
    if not (position and holders == [position.drawing]):
        parts += map_parts(workspace, node, holders)
    if not is_roomy and len(Listing(parts, Caption())) > page.height:
        parts = [part for part in parts if part is not BLANK]
    return parts, Caption(title, remark=remark)


def detail(
    page: PaneContext,
    node: int | None,
    position: Position | None,
    edge: Edge | None,
    *,
    with_overview: bool = False,
) -> Listing:
    """`edge` is the include under the cursor."""
    workspace = page.workspace
    href = (position.view.box(position.item).href or "").removeprefix("$") if position else ""
    link = href_rows(workspace, node, href)
    below_link = page._replace(height=page.height - len(link))
    if node is None:
        assert position is not None
        parts: list[Part] = [*_arrival_rows(page, position, None)]
        parts += describe_unnamed(page, position.view, position.item)
        caption = Caption(position.view.label(position.item))
    else:
        parts, caption = _describe_file(below_link, node, position, edge)
    if position and with_overview and page.height >= _ROOMY_HEIGHT:
        room = below_link.height - len(Listing(parts, caption))
        parts += overview_rows(position.view, position.item, page.width, room)
    first = Listing(parts, caption).locate(CursorState())  # other files are wanted more often
    listing = Listing([*link, *parts], caption, start=first.row.key if first else None)
    if page.is_filtered and node is not None:
        listing.opened_by_filter = frozenset([includers_fold(workspace, node)])
    return listing
