"""The middle pane: a graph's items by layer row, by include depth, sorted, or as a tree."""

from collections.abc import Iterator
from enum import Enum
from functools import partial
from itertools import groupby
from typing import NamedTuple

from incmap_tui.analysis.reach import knows_all_neighbours
from incmap_tui.explorer.content.base import Caption
from incmap_tui.explorer.content.lines import Line, Style
from incmap_tui.explorer.content.listing import Listing, Part, Run
from incmap_tui.explorer.content.rows import BLANK, Heading, Row, RowKey, heading, wrap
from incmap_tui.explorer.interface import keys
from incmap_tui.explorer.interface.screen import PaneContext
from incmap_tui.explorer.panes.node_rows import LEGEND, NodeRows, Order
from incmap_tui.explorer.panes.node_tree import NodeTree
from incmap_tui.explorer.panes.row_builders import (
    count_text,
    neighbour_kind,
    node_kind,
    path_spans,
    rebuilt_text,
)
from incmap_tui.explorer.panes.subject import ResolvedSubject
from incmap_tui.explorer.panes.unnamed import UNNAMED, guess_rows, row_title
from incmap_tui.model.graph import Direction
from incmap_tui.model.text import count_of
from incmap_tui.queries.costs import find_costs
from incmap_tui.queries.dependencies import find_impact
from incmap_tui.queries.graph_view import GraphView
from incmap_tui.queries.load_report import may_lack_branches
from incmap_tui.queries.truncation import find_truncation
from incmap_tui.queries.unnamed import find_unnamed_includes

_REBUILT = RowKey("rebuilt")
_THIS_FILE, _DIRECT = "This file", "Direct"


class Grouping(Enum):
    ROWS = "by row"
    DEPTH = "by depth"
    TREE = "tree"


class Arrangement(NamedTuple):
    grouping: Grouping
    order: Order

    @property
    def has_rows(self) -> bool:
        return self == (Grouping.ROWS, Order.USUAL)


def groups_of(view: GraphView, arrangement: Arrangement) -> Iterator[tuple[str, list[int]]]:
    if arrangement.has_rows:
        for number, row in enumerate(view.rows):
            yield row_title(view, number), row
        return

    def title_of(item: int) -> str:
        depth = view.depth_of[item]
        if depth < 2:
            return _DIRECT if depth else _THIS_FILE
        return f"{depth} steps away" if arrangement.order == Order.USUAL else "Through others"

    # Includes keep their order, the project's own first. Includers go by path, as nodes do.
    by_path = view.direction == Direction.INCLUDED_BY and not view.drawing
    for title, items in groupby(view.depth_of, title_of):
        yield title, sorted(items, key=None if by_path else view.is_foreign)
    if view.drawing and (strays := [item for item in view.row_of if item not in view.depth_of]):
        yield "Depth unknown", strays


def _group_heading(view: GraphView, title: str, count: int) -> Row:
    if title == _THIS_FILE or title.startswith("Row"):
        return Row([(title, "heading")], heading=Heading(title), ruled=True)
    node = view.node(view.root)
    is_bound = (
        title == _DIRECT
        and node is not None
        and not knows_all_neighbours(view.graph, node, view.direction)
    )
    text: Line = [(title, "heading"), (f" ({count_text(count, exact=not is_bound)})", "dim")]
    return Row(text, heading=Heading(title, count), ruled=True)


def _rebuilt_parts(page: PaneContext, node: int) -> list[Part]:
    """A fold with the source files that a change to this file rebuilds."""
    workspace = page.workspace
    impact = workspace.if_ready(find_impact, workspace.plan.graph, (node,), None)
    if impact is None or not impact.rebuilt_roots:
        return []
    rebuilt = impact.rebuilt_roots
    count = rebuilt_text(
        len(rebuilt), impact.all_roots, exact=impact.includers.reach.trust.complete
    )
    is_open = _REBUILT in page.toggled
    text: Line = [(f"{'▾' if is_open else '▸'} rebuilds {count}", "key")]
    fold = Row(text, key=_REBUILT, fold=_REBUILT, folded=not is_open, counts_as=0)
    fold.status = f"{keys.FOLLOW} {'hides' if is_open else 'lists'} what a change to it rebuilds."
    if workspace.project.is_scan:
        fold.status += " A scan counts every platform's files."

    def draw(root: int, key: RowKey) -> Row:
        return Row([("    ", ""), *path_spans(workspace, root)], key=key, node=root)

    return [fold, Run(rebuilt if is_open else (), node_kind(workspace.graph, _REBUILT, draw))]


def _how_many_direct(direct: int, total: int) -> str:
    if direct < total:
        return f"{direct:,} direct"
    return {1: "direct", 2: "both direct"}.get(total, "all direct")


def _grouped(
    page: PaneContext, view: GraphView, rows: NodeRows, arrangement: Arrangement
) -> list[Part]:
    parts: list[Part] = []
    for title, items in groups_of(view, arrangement):
        if page.hide_foreign:
            items = [item for item in items if not view.is_foreign(item)]
        unnamed = list(filter(view.is_unnamed, items)) if view.drawing else []
        named = [item for item in items if not view.is_unnamed(item)] if unnamed else items
        top, is_first = _group_heading(view, title, len(items)), not parts
        if is_first:
            rows.add_column_titles(top)
        if unnamed:
            top.key = top.fold = RowKey(UNNAMED, title)
            top.folded = top.key not in page.toggled
            top.right = [(f"{'▸' if top.folded else '▾'} {len(unnamed):,} unnamed", "dim")]
            direct = sum(view.depth_of.get(item) == 1 for item in unnamed)
            if direct and arrangement.has_rows:
                words = _how_many_direct(direct, len(unnamed))
                top.right = [*top.right, (f" ({words})", "key")]
            top.counts_as = len(unnamed) if top.folded else 0
        if items:
            parts += [top, Run([] if top.folded else unnamed, rows.kind)]
            parts.append(Run(rows.in_order(named), rows.kind))
        root = view.node(view.root)
        if is_first and view.direction and root is not None and len(view.row_of) > 1:
            parts += _rebuilt_parts(page, root)
    return parts


def _dead_end(page: PaneContext, node: int, direction: Direction) -> list[Part]:
    """For a file with no neighbours this way: why, and those that it has the other way."""
    workspace = page.workspace
    graph = workspace.graph
    if graph.compilations and not direction and not knows_all_neighbours(graph, node, direction):
        causes = [note.cause for note in workspace.project.problems if note.path == graph.ids[node]]
        text = f"It could not be preprocessed: {causes[0]}" if causes else "It is not read yet."
    elif knows_all_neighbours(graph, node, direction):
        text = "Nothing includes it." if direction else "It includes nothing."
    elif (
        not direction
        and (found := workspace.if_ready(find_unnamed_includes, node, None))
        and found.direct
    ):
        text = f"The maps show only {count_of(len(found.direct), 'unnamed include')} of it."
    else:
        text = f"No {'includer' if direction else 'include'} of it is known."
    if direction == Direction.INCLUDED_BY and workspace.if_ready(may_lack_branches):
        text += f" {keys.BRANCHES} adds the #if branches that Doxygen did not take."
    parts: list[Part] = [*wrap(text, page.width)]
    other = direction.flipped
    if neighbours := graph.neighbours(other)[node]:
        parts += [BLANK, heading(other.words.capitalize(), len(neighbours))]
        parts.append(Run(neighbours, neighbour_kind(workspace, node, other)))
    return parts


def _warnings(subject: ResolvedSubject, view: GraphView) -> Iterator[tuple[str, Style]]:
    if error := subject.open_drawing().error:
        yield f"Its map cannot be read: {error.cause}.", "warning"
    if view.drawing and view.ref:
        for problem in view.drawing.problems:
            yield f"This map: {problem}.", "warning"
        if view.ref.stale:
            yield "No page shows this map: it may be from an earlier Doxygen run.", "likely"
        if view.ref.direction_guessed:
            yield "The map does not show its direction; it is taken as an include graph.", "likely"
        truncation = subject.workspace.if_ready(find_truncation, view.drawing, view.ref)
        if truncation and truncation.is_proven:
            yield f"{truncation}; {keys.FULL} shows all.", "likely"
        elif truncation and truncation.suspected:
            yield f"This map is {truncation}.", "likely"


def _last_note(page: PaneContext, view: GraphView) -> str:
    if view.drawing or len(view.row_of) == 1:
        return ""
    if page.workspace.graph.has_system_headers:
        is_folded = not any(view.graph.includes[n] for n in view.row_of if view.is_foreign(n))
        can_unfold = is_folded and view.direction == Direction.INCLUDES
        return f"{keys.FULL} unfolds system headers." if can_unfold else ""
    return "" if page.workspace.project.has_lists else "From the maps that hold it."


def _caption(subject: ResolvedSubject, view: GraphView, arrangement: Arrangement) -> Caption:
    """It names what differs from the usual."""
    usual = Grouping.ROWS if view.drawing else Grouping.DEPTH
    grouping = "" if arrangement.grouping == usual else arrangement.grouping.value
    words = [f"· {subject.direction.words}", arrangement.order.value or grouping]
    return Caption(subject.title, " · ".join(filter(None, words)), legend=LEGEND)


def node_list(
    page: PaneContext,
    subject: ResolvedSubject,
    view: GraphView,
    arrangement: Arrangement,
    *,
    step_down: bool,
) -> Listing:
    """`step_down` starts the cursor on the first include, not on the root."""
    workspace = page.workspace
    after_cuts = subject.dependencies() if workspace.plan.cuts else None
    costs = workspace.if_ready(find_costs, workspace.plan.graph)
    reach = after_cuts.reach if after_cuts else None
    rows = NodeRows(page, view, costs, reach, arrangement.order, marks_direct=arrangement.has_rows)
    is_tree = arrangement.grouping == Grouping.TREE
    parts: list[Part] = []
    if page.hide_foreign:
        parts += wrap(f"No externals: {keys.HIDE} shows them again.", page.width, "likely")
    for text, style in _warnings(subject, view):
        parts += wrap(text, page.width, style)
    if is_tree:
        parts.append(NodeTree(page, view, rows).run())
    else:
        parts += _grouped(page, view, rows, arrangement)
    if subject.node is not None and len(view.row_of) == 1:
        parts += _dead_end(page, subject.node, subject.direction)
    if text := _last_note(page, view):
        parts += [BLANK, *wrap(text, page.width)]
    return Listing(
        parts,
        _caption(subject, view, arrangement),
        start=rows.key(rows.first_step() if step_down else view.root),
        marker=None if is_tree else rows.mark_neighbour,
        guess=partial(guess_rows, workspace, page.width, subject.drawing),
    )
