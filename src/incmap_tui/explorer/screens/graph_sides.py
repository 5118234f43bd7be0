"""The files on one side of the graph's centre: as many steps as fit, and each file once."""

from collections.abc import Sequence
from typing import NamedTuple

from incmap_tui.explorer.content.lines import Span, Style, shorten_name
from incmap_tui.explorer.content.rows import Row, RowKey
from incmap_tui.explorer.content.tree_layout import GAP, TreeNode
from incmap_tui.explorer.interface.screen import PaneContext
from incmap_tui.explorer.panes.row_builders import line_mark, link_to_node
from incmap_tui.model.graph import Direction, Edge, Graph
from incmap_tui.queries.costs import find_costs
from incmap_tui.queries.unnamed import find_unnamed_includes

_SHORTEST_NAME, _LONGEST_NAME = 20, 34  # names are cut to fit only between these
_MOST_STEPS = 8
_MOST_OPENED = 5000
_IN_CYCLE: Span = ("↺", "likely")


class _Expandable(NamedTuple):
    """A file that is drawn, and whose neighbours may be."""

    branch: TreeNode
    path: tuple[int, ...]  # from the centre
    room: int  # cells left for its neighbours' names


class Side:
    def __init__(
        self,
        page: PaneContext,
        graph: Graph,
        direction: Direction,
        chain: frozenset[Edge],
        opposite: set[int | None],
    ) -> None:
        """`opposite` has the files on the other side, which a cycle leads to on this one too."""
        self._opposite = opposite
        self._page, self._direction, self._chain = page, direction, chain
        self._graph = graph
        self._neighbours = self._graph.neighbours(direction)
        workspace = page.workspace
        self._costs = workspace.if_ready(find_costs, workspace.graph) if direction else None

    def _key(self, path: Sequence[int], subject: str) -> RowKey:
        return RowKey((self._direction, *(self._graph.keys[node] for node in path)), subject)

    def _in_order(self, node: int) -> list[int]:
        """The chain comes first, and then the project's files, since the last ones are folded.

        An includer weighs as much as the source files that get the header through it.
        """

        def rank(other: int) -> tuple[bool, bool, int]:
            on_chain = self._direction.edge(node, other) in self._chain
            weight = self._costs.roots_reaching[other] if self._costs else 0
            return not on_chain, self._graph.is_external(other), -weight

        return sorted(self._neighbours[node], key=rank)

    def _undrawn(self, parent: _Expandable, seen: set[int]) -> list[int]:
        """The neighbours that have no nearer place. The centre's own are all drawn."""
        node = parent.path[-1]
        return [
            other
            for other in self._in_order(node)
            if len(parent.path) == 1
            or self._direction.edge(node, other) in self._chain
            or not (other in seen or other in self._opposite)
        ]

    def _file_branch(self, parent: _Expandable, node: int, seen: set[int]) -> TreeNode:
        graph, edge = self._graph, self._direction.edge(parent.path[-1], node)
        style: Style = "external" if graph.is_external(node) else ""
        style = "chain" if edge in self._chain else style
        mark: Span = ("", "dim")
        if node in seen and edge not in self._chain:  # only in a fold that was opened
            style, mark = "dim", ("*", "dim")
        elif any(other in (node, *parent.path) for other in self._neighbours[node]):
            mark = _IN_CYCLE
        elif self._neighbours[node]:
            mark = ("◂" if self._direction else "▸", "dim")
        name = shorten_name(graph.labels[node], min(parent.room - 2 * bool(mark[0]), _LONGEST_NAME))
        row = Row(self._with_mark((name, style), mark), node=node, edge=edge)
        row.key = self._key(parent.path, graph.keys[node])
        row.link = link_to_node(graph, node, self._direction)
        return TreeNode(row, edge in self._chain, line_mark(self._page.workspace, edge))

    def _with_mark(self, name: Span, mark: Span) -> list[Span]:
        if not mark[0]:
            return [name]
        return [mark, (" ", ""), name] if self._direction else [name, (" ", ""), mark]

    def _unnamed_count(self, node: int) -> int:
        if self._direction == Direction.INCLUDED_BY:
            return 0
        found = self._page.workspace.if_ready(find_unnamed_includes, node, None)
        return len(found.direct) if found else 0

    def _rest_branch(self, parent: _Expandable, hidden: int, unnamed: int) -> TreeNode:
        counts = {"more": hidden, "unnamed": unnamed}
        text = ", ".join(f"{count:,} {word}" for word, count in counts.items() if count)
        row = Row([(shorten_name(text, parent.room), "dim")], key=self._key(parent.path, "more"))
        if hidden:
            row.fold, row.folded = row.key, True
            row.status = "Enter shows them."
        return TreeNode(row)

    def _grow(
        self, parent: _Expandable, lines: int, seen: set[int], unnamed: int = 0
    ) -> list[_Expandable]:
        """Give a file its neighbours, on this many lines. Returns those that may grow in turn."""
        nodes = self._in_order(parent.path[-1])
        wanted = self._undrawn(parent, seen)
        if self._key(parent.path, "more") in self._page.toggled or self._page.is_filtered:
            wanted, lines = nodes, _MOST_OPENED
        has_rest = bool(unnamed) or len(wanted) < len(nodes)
        shown = wanted if len(wanted) + has_rest <= lines else wanted[: lines - 1]
        parents = []
        for node in shown:
            branch = self._file_branch(parent, node, seen)
            parent.branch.children.append(branch)
            if (
                node not in parent.path
                and self._neighbours[node]
                and (node not in seen or branch.heavy)
            ):
                # The mark for "it goes on" gives its two cells back if the neighbours are drawn.
                given_back = 0 if _IN_CYCLE in branch.row.left else 2
                room = parent.room - branch.name_width + given_back - GAP
                parents.append(_Expandable(branch, (*parent.path, node), room))
            seen.add(node)
        if len(shown) < len(nodes) or unnamed:
            parent.branch.children.append(
                self._rest_branch(parent, len(nodes) - len(shown), unnamed)
            )
        return parents

    def _has_room(self, parent: _Expandable) -> bool:
        names = (self._graph.labels[node] for node in self._neighbours[parent.path[-1]][:100])
        return parent.room >= min(max(map(len, names)) + 2, _SHORTEST_NAME)

    def _share_lines(self, parents: list[_Expandable], spare: int) -> list[int]:
        """In turns, so that no file takes all the room. 0 for one that is not to grow."""
        wanted = [len(self._neighbours[parent.path[-1]]) for parent in parents]
        lines = [1] * len(parents)
        for level in range(2, min(max(wanted, default=0), spare + 1) + 1):
            for index in range(len(parents)):
                if spare > 0 and wanted[index] >= level:
                    lines[index] += 1
                    spare -= 1
        return [
            0 if given == 1 < count else given for given, count in zip(lines, wanted, strict=True)
        ]

    def branches(self, centre: int, width: int, height: int) -> list[TreeNode]:
        """`width` is the room for names, from the first step on."""
        top, seen = TreeNode(Row(())), {centre}
        parents = self._grow(
            _Expandable(top, (centre,), width), height, seen, self._unnamed_count(centre)
        )
        seen.update(self._neighbours[centre])  # those in its fold too
        for _ in range(_MOST_STEPS - 1):
            fitting = [
                parent
                for parent in parents
                if self._has_room(parent) and self._undrawn(parent, seen)
            ]
            parents = []
            for parent, lines in zip(
                fitting, self._share_lines(fitting, height - top.height), strict=True
            ):
                if lines and self._undrawn(parent, seen):
                    names = parent.branch.row.left
                    if _IN_CYCLE not in names:
                        parent.branch.row.left = names[-1:] if self._direction else names[:1]
                    parents += self._grow(parent, lines, seen)
        return top.children
