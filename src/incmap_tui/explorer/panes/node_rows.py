"""One line of the node list: a mark, a name, and aligned columns."""

from collections.abc import Iterable
from enum import Enum

from incmap_tui.analysis.costs import Costs
from incmap_tui.analysis.reach import Reach, trust_in_whole
from incmap_tui.explorer.content.lines import (
    Name,
    Span,
    Style,
    keep_start,
    pad,
    shorten_apart,
    squeeze,
    width_of,
)
from incmap_tui.explorer.content.listing import RunKind
from incmap_tui.explorer.content.rows import Row, RowKey
from incmap_tui.explorer.interface.screen import PaneContext
from incmap_tui.explorer.panes.row_builders import (
    condition_marks,
    figure_title,
    folder_span,
    include_place,
    include_status,
    link_to_node,
    listed_figures,
    plan_marks,
)
from incmap_tui.model.glyphs import bar
from incmap_tui.model.graph import Direction
from incmap_tui.model.units import FILES, LINES
from incmap_tui.queries.graph_view import GraphView
from incmap_tui.queries.unnamed import size_hint

NODES = "nodes"  # the section of these rows' keys
_SAMPLED = 200
_LONGEST_HINT = 44
_MIN_INCLUDER, _MIN_BRIEF = 14, 16
_INCLUDER: Span = ("↑ ", "includer")
_INCLUDED: Span = ("↓ ", "included")
_DIRECT: Span = (" direct", "key")
_USUAL_FOLDERS = 12  # cells that the folders before a name may take from the other columns
_LEAD_WIDTH = 2
LEGEND = (
    ("↑", "its includer"),
    ("↓", "its include"),
    ("~", "likely"),
    ("#if", "conditional"),
    ("✗", "gone"),
    ("*", "shown above"),
)


class Order(Enum):
    USUAL = ""
    WEIGHT = "by weight"
    NAME = "by name"


class NodeRows:
    def __init__(
        self,
        page: PaneContext,
        view: GraphView,
        costs: Costs | None,
        reach_after_cuts: Reach | None,
        order: Order,
        *,
        marks_direct: bool,
    ) -> None:
        self._page, self._view, self._reach = page, view, reach_after_cuts
        self._order, self._marks_direct = order, marks_direct
        self._figures = None
        if costs:
            is_upward = view.direction == Direction.INCLUDED_BY
            self._figures = (
                costs.roots_reaching if is_upward else listed_figures(page.workspace, costs)
            )
        self.kind = RunKind(self.row, self._path, self._item_of)
        items = [item for row in view.rows[:_SAMPLED] for item in row[:_SAMPLED]]
        items = items[:: len(items) // _SAMPLED + 1]
        self._largest = max(map(self._figure, items))
        figures = (self._figure_text(self._figure(item)) for item in items)
        self._figure_width = max(map(len, figures)) + 1 if costs else 0
        widths = sorted(map(self._wanted_width, items))
        room = page.width - _LEAD_WIDTH - self._figure_width
        # Whole names matter more than bars, and those of the direct includes most.
        wanted = [self._wanted_width(item) + 1 for item in items if self._is_tagged(item)]
        spare = room - max(widths[len(widths) // 2], *wanted, 0)
        self._bar_width = max(0, min(10 if page.width > 70 else 6, spare))
        self._bar_width = self._bar_width if costs and self._bar_width > 3 else 0
        room -= self._bar_width + 1
        usual = widths[len(widths) * 19 // 20]
        name_width = min(widths[-1], usual + 8) + 2
        parents = sorted(len(view.label(item)) for item in items if view.below[item]) or [0]
        # A column of shortened names would only be noise.
        has_includers = room - name_width >= max(_MIN_INCLUDER, parents[len(parents) * 3 // 4] + 1)
        self._name_width = name_width if has_includers else room
        room -= self._name_width
        self._includer_width = min(parents[-1] + 2, 28, room)
        self._brief_width = room - self._includer_width
        if self._brief_width < _MIN_BRIEF or not any(map(self._brief, items)):
            self._includer_width, self._brief_width = room, 0

    def _is_tagged(self, item: int) -> bool:
        return self._marks_direct and self._view.depth_of.get(item) == 1

    def _wanted_width(self, item: int) -> int:
        width = min(len(self._path(item)), len(self._view.label(item)) + _USUAL_FOLDERS)
        return width + width_of([_DIRECT]) * self._is_tagged(item)

    def key(self, item: int) -> RowKey:
        node = self._view.node(item)
        return RowKey(NODES, item if node is None else self._view.graph.keys[node])

    def _item_of(self, key: RowKey) -> int | None:
        view = self._view
        if key.section != NODES:
            return None
        if isinstance(key.subject, int):
            return key.subject if view.drawing else None
        node = view.graph.by_key.get(str(key.subject))
        return None if node is None else view.item(node)

    def in_order(self, items: Iterable[int]) -> list[int]:
        if self._order == Order.WEIGHT:
            return sorted(items, key=self._figure, reverse=True)
        if self._order == Order.NAME:
            view = self._view
            return sorted(items, key=lambda item: (view.is_foreign(item), self._path(item).lower()))
        return list(items)

    def first_step(self) -> int:
        """The root's first include; for choice a project file, so that Enter can go on from it."""
        view = self._view
        direct = self.in_order(view.below[view.root])
        named = [item for item in direct if item != view.root and not view.is_unnamed(item)]
        inside = (item for item in named if not view.is_foreign(item))
        return next(inside, named[0] if named else view.root)

    def _folder(self, item: int) -> Span:
        node = self._view.node(item)
        workspace = self._page.workspace
        if node is None or (item == self._view.root and workspace.has_loose_maps):
            return "", "dim"  # the list of maps has their folders
        return folder_span(workspace, node)

    def _path(self, item: int) -> str:
        return self._folder(item)[0] + self._view.label(item)

    def _figure(self, item: int) -> int:
        node = self._view.node(item)
        return self._figures[node] if self._figures and node is not None else 0

    def _figure_text(self, figure: int) -> str:
        return f"{figure:,}" if self._view.direction else self._page.workspace.figure(figure)

    def _brief(self, item: int) -> str:
        node = self._view.node(item)
        return "" if node is None else self._view.graph.briefs[node]

    def _symbol(self, item: int) -> tuple[str, Style]:
        view, node = self._view, self._view.node(item)
        if self._reach and node is not None and node not in self._reach.depth_of:
            return "✗", "cut"
        if item == view.root:
            return " ", "bold"
        if view.is_unnamed(item):
            return " ", "dim"
        return " ", "external" if view.is_foreign(item) else ""

    def _weight_column(self, item: int) -> list[Span]:
        figure = self._figure(item)
        if not self._figure_width:
            return []
        if not figure and self._view.is_foreign(item):
            return [(" " * (self._bar_width + self._figure_width), "")]
        return [
            (bar(figure, self._largest, self._bar_width, " "), "key"),
            (
                self._figure_text(figure).rjust(self._figure_width),
                "" if figure else "dim",
            ),
        ]

    def base_row(self, item: int, parent: int | None) -> Row:
        """With all but its text."""
        view, node = self._view, self._view.node(item)
        row = Row((), self._weight_column(item), key=self.key(item), node=node, item=item)
        if node is not None and item != view.root:
            row.link = link_to_node(view.graph, node, view.direction)
        if item == view.root and (step := self.first_step()) != item:
            row.next_step = self.key(step)
        if parent is not None:
            row.via = view.node(parent) if node is None else None
            row.edge = view.graph_edge(parent, item)
            includer, included = map(view.label, view.direction.edge(parent, item))
            includer = include_place(view.graph, row.edge) if row.edge else includer
            row.status = include_status(includer, included, view.origin(parent, item))
        return row

    def name_spans(self, row: Row, width: int, *, likely: bool) -> list[Span]:
        assert row.item is not None
        symbol, style = self._symbol(row.item)
        marks: list[Span] = [_DIRECT] if self._is_tagged(row.item) else []
        marks += [(" ~", "likely")] if likely else []
        planned = plan_marks(self._page.workspace, row.edge) if row.edge else []
        if symbol == "✗" and not planned:
            planned = [(" no longer reached", "warning")]
        marks += condition_marks(self._page.workspace, row.edge) if row.edge else []
        marks += planned
        name = Name(self._view.label(row.item)), style
        return squeeze([self._folder(row.item), name, *marks], width)

    def symbol_span(self, item: int) -> Span:
        symbol, style = self._symbol(item)
        return f"{symbol} ", "warning" if style == "cut" else style

    def row(self, item: int) -> Row:
        view = self._view
        parent = view.parent(item)
        row = self.base_row(item, parent)
        lead = [self.symbol_span(item)]
        includer = "" if parent is None else view.label(parent)
        if view.is_unnamed(item):
            text = (
                size_hint(view.box(item), min(self._page.width - 5, _LONGEST_HINT)) or "(unnamed)"
            )
            row.left = [*lead, (text, "dim"), (" ~" if view.is_likely(item) else "", "likely")]
            room = self._page.width - width_of(row.left) - 2
            source: Span = _DIRECT if self._is_tagged(item) else (f"from {includer}", "dim")
            row.right = [source] if width_of([source]) <= room else ()
            return row
        room = self._name_width + self._includer_width + self._brief_width
        name = self.name_spans(row, room, likely=view.is_likely(item))
        row.left = [*lead, *name]
        # A name that is longer than its column takes the room of the other two.
        if self._includer_width and width_of(name) < self._name_width:
            includer = "" if view.depth_of.get(item) == 1 else includer
            includer = shorten_apart(includer, view.label(item), self._includer_width - 1)
            rest = pad(includer, self._includer_width)
            rest += keep_start(self._brief(item), self._brief_width)
            gap = " " * (self._name_width - width_of(name))
            row.left = [*row.left, ((gap + rest).rstrip(), "dim")]
        return row

    def mark_neighbour(self, row: Row, current: Row) -> Span | None:
        """In place of the symbols of the cursor's includers and includes."""
        view = self._view
        # The root's neighbours are the direct ones, which the list shows in words.
        if row.item is None or current.item is None or current.item in (row.item, view.root):
            return None
        above, below = _INCLUDER, _INCLUDED
        if view.direction == Direction.INCLUDED_BY:
            above, below = below, above
        if view.has_step(row.item, current.item):
            return above
        return below if view.has_step(current.item, row.item) else None

    def add_column_titles(self, top: Row) -> None:
        """To the first heading."""
        if self._includer_width and any(depth > 1 for depth in self._view.depth_of.values()):
            rule = "─" * (self._name_width - width_of(top.left))
            top.left = [*top.left, (f" {rule} via", "dim")]
        if self._figure_width:
            workspace = self._page.workspace
            title = "rebuilds" if self._view.direction else figure_title(workspace)
            if not self._view.direction and workspace.unit in (FILES, LINES):
                title = f"{workspace.unit.name} pulled in"
                if workspace.has_loose_maps and workspace.unit == FILES:
                    title = "named includes"  # the detail pane counts the unnamed ones too
            if not trust_in_whole(self._view.graph).complete:
                has_room = width_of(top.left) + len(f" {title}, at least") < self._page.width - 2
                title += ", at least" if has_room else "+"
            top.right = [(title, "dim")]
