"""The middle pane: a graph's items by layer row, by include depth, or as a tree."""

from collections.abc import Iterator
from enum import Enum
from itertools import groupby

from incmap_tui.analysis.reach import TreeLine, knows_all_neighbours, spanning_tree
from incmap_tui.explorer.content.base import Caption
from incmap_tui.explorer.content.lines import Span, Style
from incmap_tui.explorer.content.listing import Listing, Part, Run, RunKind
from incmap_tui.explorer.content.rows import BLANK, Heading, Row, RowKey, heading, wrap
from incmap_tui.explorer.interface import keys
from incmap_tui.explorer.interface.screen import PaneContext
from incmap_tui.explorer.panes.node_rows import NodeRows, first_step
from incmap_tui.explorer.panes.row_builders import neighbour_kind
from incmap_tui.explorer.panes.subject import ResolvedSubject
from incmap_tui.model.graph import Direction
from incmap_tui.model.text import count_of
from incmap_tui.queries.costs import find_costs
from incmap_tui.queries.graph_view import GraphView
from incmap_tui.queries.load_report import may_lack_branches
from incmap_tui.queries.truncation import find_truncation
from incmap_tui.queries.unnamed import find_unnamed_includes

UNNAMED = "unnamed"  # the section of the keys of the folds of unnamed boxes
_MAX_INDENT = 12  # levels
_TREE_MARKS: dict[str, Span] = {"repeat": (" (*)", "dim"), "cycle": (" ↺ cycle", "likely")}


class Grouping(Enum):
    ROWS = ""
    DEPTH = "by depth"
    TREE = "tree"


def groups_of(view: GraphView, grouping: Grouping) -> Iterator[tuple[str, list[int]]]:
    if grouping == Grouping.ROWS:
        for number, row in enumerate(view.rows, 1):
            yield f"Row {number}", row
        return
    for depth, items in groupby(view.depth_of, view.depth_of.__getitem__):
        yield f"Depth {depth}", list(items)
    if view.drawing and (strays := [item for item in view.row_of if item not in view.depth_of]):
        yield "Depth unknown", strays


def _grouped(page: PaneContext, view: GraphView, rows: NodeRows, grouping: Grouping) -> list[Part]:
    parts: list[Part] = []
    for title, items in groups_of(view, grouping):
        if page.hide_foreign:
            items = [item for item in items if not view.is_foreign(item)]
        unnamed = list(filter(view.is_unnamed, items)) if view.drawing else []
        named = [item for item in items if not view.is_unnamed(item)] if unnamed else items
        top = Row([(title, "heading")], heading=Heading(title), ruled=True)
        if not parts:
            rows.add_column_titles(top)
        if unnamed:
            top.key = top.fold = RowKey(UNNAMED, title)
            top.folded = top.key not in page.toggled
            top.right = [(f"{'▸' if top.folded else '▾'} {len(unnamed):,} unnamed", "dim")]
            top.counts_as = len(unnamed) if top.folded else 0
        if items:
            parts += [top, Run([] if top.folded else unnamed, rows.kind), Run(named, rows.kind)]
    return parts


class _Tree:
    """Every include once, with each file's own includes at one of its shallowest places."""

    def __init__(self, page: PaneContext, view: GraphView, rows: NodeRows) -> None:
        self._page, self._view, self._rows = page, view, rows
        self._lines: list[TreeLine] = []
        self._guides: list[str] = []
        self._line_of: dict[RowKey, int] = {}
        guides, hidden_below = [""], None
        for line in spanning_tree(_NamedChildren(page, view), view.root):
            if hidden_below is not None and line.depth > hidden_below:
                continue
            hidden_below = line.depth if self._is_folded(line) else None
            del guides[max(line.depth, 1) :]
            self._guides.append(guides[-1])
            if line.depth:
                indent = "  " if line.last else "│ "
                guides.append(guides[-1] + (indent if line.depth <= _MAX_INDENT else ""))
            self._line_of.setdefault(self._key(line), len(self._lines))
            self._lines.append(line)

    def _key(self, line: TreeLine) -> RowKey:
        key = self._rows.key(line.node)
        if line.parent is None or (line.first and line.parent == self._view.parent(line.node)):
            return key
        return RowKey(self._rows.key(line.parent), key.subject)

    def _is_folded(self, line: TreeLine) -> bool:
        return not self._page.is_filtered and line.first and self._key(line) in self._page.toggled

    def _row(self, index: int) -> Row:
        view, line = self._view, self._lines[index]
        row = self._rows.base_row(line.node, line.parent)
        row.key = self._key(line)
        lead = self._guides[index] + ("└─" if line.last else "├─") if line.depth else ""
        if line.depth > _MAX_INDENT + 1:
            lead += f"{line.depth} "
        symbol = self._rows.symbol_span(line.node)
        if line.first and view.below[line.node]:
            row.fold, row.folded = row.key, self._is_folded(line)
            symbol = ("▸ ", "key") if row.folded else symbol
        marks = [_TREE_MARKS[line.mark]] if line.mark else []
        if line.first and (unnamed := sum(map(view.is_unnamed, view.below[line.node]))):
            marks.append((f" +{unnamed:,} unnamed", "dim"))
        likely = line.parent is not None and view.origin(line.parent, line.node).is_likely
        name = self._rows.name_spans(row, self._page.width, likely=likely)
        row.left = [(lead, "dim"), symbol, *name, *marks]
        row.right = row.right[-1:]  # the indents need the bar's room
        return row

    def _index_of(self, key: RowKey) -> int | None:
        if key in self._line_of:
            return self._line_of[key]
        item = self._rows.kind.item_of(key)
        return next((i for i, line in enumerate(self._lines) if line.node == item), None)

    def run(self) -> Run:
        def label(index: int) -> str:
            return self._view.label(self._lines[index].node)

        return Run(range(len(self._lines)), RunKind(self._row, label, self._index_of))


class _NamedChildren:
    def __init__(self, page: PaneContext, view: GraphView) -> None:
        self._below = view.below
        self._is_left_out = view.is_foreign if page.hide_foreign else view.is_unnamed

    def __getitem__(self, item: int) -> list[int]:
        return [child for child in self._below[item] if not self._is_left_out(child)]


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


def _footnote(page: PaneContext, view: GraphView) -> Span:
    if page.hide_foreign:
        return "externals hidden", "dim"
    if view.graph.compilations and not view.drawing:
        is_folded = not any(view.graph.includes[n] for n in view.row_of if view.is_foreign(n))
        can_unfold = is_folded and view.direction == Direction.INCLUDES
        return f"{keys.FULL} unfolds system headers" if can_unfold else "", "dim"
    if not (view.drawing and view.ref):
        text = "full graph" if page.workspace.project.has_lists else "from the maps that hold it"
        return text if len(view.row_of) > 1 else "", "dim"
    truncation = page.workspace.if_ready(find_truncation, view.drawing, view.ref)
    if truncation and truncation.is_proven:
        return f"{truncation} · {keys.FULL} shows all", "likely"
    return str(truncation or ""), "likely"


def caption_of(subject: ResolvedSubject, grouping: Grouping) -> Caption:
    ending = f"{'▲' if subject.direction else '▼'} {subject.direction.words}"
    return Caption(subject.title, f"{ending} · {grouping.value}" if grouping.value else ending)


def node_list(
    page: PaneContext,
    subject: ResolvedSubject,
    view: GraphView,
    grouping: Grouping,
    *,
    step_down: bool,
) -> Listing:
    """`step_down` starts the cursor on the first include, not on the root."""
    workspace = page.workspace
    after_cuts = subject.dependencies() if workspace.plan.cuts else None
    costs = workspace.if_ready(find_costs, workspace.plan.graph)
    rows = NodeRows(page, view, costs, after_cuts.reach if after_cuts else None)
    parts: list[Part] = []
    for text, style in _warnings(subject, view):
        parts += wrap(text, page.width, style)
    if grouping == Grouping.TREE:
        parts.append(_Tree(page, view, rows).run())
    else:
        parts += _grouped(page, view, rows, grouping)
    if subject.node is not None and len(view.row_of) == 1:
        parts += _dead_end(page, subject.node, subject.direction)
    return Listing(
        parts,
        caption_of(subject, grouping)._replace(footnote=_footnote(page, view)),
        start=rows.key(first_step(view) if step_down else view.root),
        marker=None if grouping == Grouping.TREE else rows.mark_neighbour,
    )
