"""The node list as a tree."""

from incmap_tui.analysis.reach import TreeLine, spanning_tree
from incmap_tui.explorer.content.lines import Span, width_of
from incmap_tui.explorer.content.listing import Run, RunKind
from incmap_tui.explorer.content.rows import Row, RowKey
from incmap_tui.explorer.interface.screen import PaneContext
from incmap_tui.explorer.panes.node_rows import NodeRows
from incmap_tui.queries.graph_view import GraphView

_MAX_INDENT = 12  # levels
_TREE_MARKS: dict[str, Span] = {"repeat": (" *", "dim"), "cycle": (" ↺ cycle", "likely")}


class NodeTree:
    """Every include once, with each file's own includes at one of its shallowest places."""

    def __init__(self, page: PaneContext, view: GraphView, rows: NodeRows) -> None:
        self._page, self._view, self._rows = page, view, rows
        self._lines: list[TreeLine] = []
        self._guides: list[str] = []
        self._line_of: dict[RowKey, int] = {}
        guides, hidden_below = [""], None
        for line in spanning_tree(_NamedChildren(page, view, rows), view.root):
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
        symbol = ("─ ", "dim") if symbol[0].isspace() else symbol
        if line.first and view.below[line.node]:
            row.fold, row.folded = row.key, self._is_folded(line)
            symbol = ("▸ ", "key") if row.folded else symbol
        marks = [_TREE_MARKS[line.mark]] if line.mark else []
        if line.first and (unnamed := sum(map(view.is_unnamed, view.below[line.node]))):
            marks.append((f" +{unnamed:,} unnamed", "dim"))
        likely = line.parent is not None and view.origin(line.parent, line.node).is_likely
        row.right = row.right[-1:]  # the indents need the bar's room
        room = self._page.width - len(lead) - width_of([symbol, *marks, *row.right]) - 1
        name = self._rows.name_spans(row, room, likely=likely)
        row.left = [(lead, "dim"), symbol, *name, *marks]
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
    def __init__(self, page: PaneContext, view: GraphView, rows: NodeRows) -> None:
        self._below, self._in_order = view.below, rows.in_order
        self._is_left_out = view.is_foreign if page.hide_foreign else view.is_unnamed

    def __getitem__(self, item: int) -> list[int]:
        return self._in_order(child for child in self._below[item] if not self._is_left_out(child))
