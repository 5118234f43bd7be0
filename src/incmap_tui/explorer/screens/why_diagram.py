"""The files that lead from one file to another, drawn as a tree whose ends meet."""

from itertools import pairwise

from incmap_tui.explorer.content.base import GUTTER, Caption
from incmap_tui.explorer.content.canvas import Canvas
from incmap_tui.explorer.content.diagram import Diagram, Label
from incmap_tui.explorer.content.lines import Span, Style, crop, shorten_name, width_of
from incmap_tui.explorer.content.rows import Row, RowKey
from incmap_tui.explorer.content.tree_layout import Painter, TreeNode, arrange, arrange_stacked
from incmap_tui.explorer.interface.screen import PaneContext
from incmap_tui.explorer.panes.row_builders import edge_key, edge_row, line_mark, link_to_edge
from incmap_tui.explorer.panes.snippet import chain_line_rows
from incmap_tui.model.graph import Edge
from incmap_tui.queries.why import Chain

LINES_TITLE = "The lines of the chain"
_MOST_FILES = 40
# Stacked or not, and the longest name: the first that fits is used.
_LAYOUTS = ((False, 40), (True, 40), (True, 20))
_MUST_GO: Span = ("✗", "warning")
_STEP, _ARRIVAL = "step", "arrival"


class _WhyTree:
    def __init__(
        self, page: PaneContext, chain: Chain, must_go: list[Edge], name_width: int
    ) -> None:
        self._workspace, self._graph = page.workspace, page.workspace.plan.graph
        self._must_go, self._name_width = must_go, name_width
        self._steps = set(pairwise(chain.nodes))
        self.source, self.target = chain.nodes[0], chain.nodes[-1]
        self._depth_of = {node: place for place, node in enumerate(chain.between)}
        # Each file's own includes are drawn once: on the chain, else behind its nearest includer.
        self._drawn_behind = {included: includer for includer, included in self._steps}
        for node in chain.between:
            for included in self._onward(node):
                self._drawn_behind.setdefault(included, node)
        self.arrivals: list[tuple[TreeNode, Edge]] = []  # where a line leaves for the target
        self.has_repeats = False
        self.top = self._branch(self.source, None)

    def _onward(self, node: int) -> list[int]:
        if node == self.target:
            return []
        includes = [n for n in self._graph.includes[node] if n in self._depth_of]
        includes = [n for n in includes if n not in (node, self.source)]
        return sorted(includes, key=lambda included: (node, included) not in self._steps)

    def name(self, node: int, style: Style) -> Span:
        return shorten_name(self._graph.labels[node], self._name_width), style

    def mark(self, edge: Edge) -> Span | None:
        return _MUST_GO if edge in self._must_go else line_mark(self._workspace, edge)

    def is_heavy(self, edge: Edge) -> bool:
        return edge in self._steps

    def _branch(self, node: int, edge: Edge | None) -> TreeNode:
        graph = self._graph
        branch = TreeNode(Row([self.name(node, "chain")], key=RowKey(_STEP), node=node))
        if edge:
            branch.heavy, branch.mark = self.is_heavy(edge), self.mark(edge)
            branch.row.key, branch.row.link = (
                edge_key(graph, edge, _STEP),
                link_to_edge(graph, edge),
            )
            branch.row.edge = edge
            if self._drawn_behind[node] != edge[0]:
                self.has_repeats = True
                branch.row.left = [self.name(node, "dim"), (" *", "dim")]
                return branch
            branch.row.left = [self.name(node, "chain" if branch.heavy else "")]
        for included in self._onward(node):
            if included != self.target:
                branch.children.append(self._branch(included, (node, included)))
                continue
            stub = TreeNode(Row(()), self.is_heavy((node, included)))
            branch.children.append(stub)
            self.arrivals.append((stub, (node, included)))
        return branch


def _draw(page: PaneContext, tree: _WhyTree, canvas: Canvas, *, stacked: bool) -> list[Label]:
    graph, top = page.workspace.plan.graph, tree.top
    target = Row([tree.name(tree.target, "chain")], node=tree.target)
    painter = Painter(canvas, GUTTER)
    if stacked:
        arrange_stacked(top, 0, 1)
        painter.connect_stacked(top)
    else:
        arrange([top], 0, 1, page.width - width_of(target.left) - 6)
        painter.connect(top.name_width, top.y, top.children)
    target_y = next(stub.y for stub, _ in tree.arrivals if stub.heavy)
    ends = [stub.x + 1 for stub, _ in tree.arrivals]
    ends += [branch.x + branch.name_width + 2 for branch in top.walk() if branch.name_width]
    join = GUTTER + max(ends) - 1
    labels = {
        branch: Label(x=painter.name_x(branch), y=branch.y, row=branch.row)
        for branch in top.walk()
        if branch.name_width
    }
    for stub, edge in tree.arrivals:
        corners = [
            (GUTTER + stub.x - 2, stub.y),
            (join + 1, stub.y),
            (join + 1, target_y),
            (join + 2, target_y),
        ]
        canvas.connect(corners, heavy=stub.heavy)
        if mark := tree.mark(edge):
            canvas.write((join - 1, stub.y), mark)
        if stub.heavy:
            target.key, target.edge = RowKey(_ARRIVAL), edge
            target.link = link_to_edge(graph, edge)
            labels[stub] = Label(x=join + 4, y=target_y, row=target)
    for branch in top.walk():
        for child in filter(labels.__contains__, branch.children):
            labels[child].to_left = branch.row.key
            labels[branch].to_right = labels[branch].to_right or child.row.key
        if branch.children and not labels[branch].to_right:
            labels[branch].to_right = target.key
    return [labels[branch] for branch in top.walk() if branch in labels]


def why_diagram(
    page: PaneContext, chain: Chain, must_go: list[Edge], verdict: Span, caption: Caption
) -> Diagram | None:
    """None where a drawing would not be readable. `verdict` heads the list of `must_go`."""
    if len(chain.between) > _MOST_FILES:
        return None
    for stacked, name_width in _LAYOUTS:
        tree, canvas = _WhyTree(page, chain, must_go, name_width), Canvas()
        labels = _draw(page, tree, canvas, stacked=stacked)
        width = max(label.x + width_of(label.row.left) for label in labels)
        y = max(branch.y for branch in tree.top.walk()) + 2
        if width <= page.width + GUTTER and y <= max(page.height, 8):
            break
    else:
        return None
    canvas.write((GUTTER, y), crop([verdict], page.width)[0])
    for edge in must_go:
        y += 1
        row = edge_row(page.workspace, edge, "must go", ())
        row.left = crop([*row.left, *row.right], page.width - 2)
        canvas.write((GUTTER, y), _MUST_GO)
        labels.append(Label(x=GUTTER + 2, y=y, row=row))
    if lines := chain_line_rows(page, chain.nodes):
        canvas.write((GUTTER, y + 2), (LINES_TITLE, "heading"))
        for place, row in enumerate(lines, y + 3):
            row.left = crop([*row.left, *row.right], page.width)
            labels.append(Label(x=GUTTER, y=place, row=row))
    legend = ["━ shortest chain" if chain.trust.complete else "━ shortest known chain", "✗ must go"]
    legend += ["~ likely"] * chain.trust.likely + ["* repeat"] * tree.has_repeats
    marks = [branch.mark for branch in tree.top.walk()] + [tree.mark(e) for _, e in tree.arrivals]
    legend += ["? under #if"] * (("?", "likely") in marks)
    caption = caption._replace(footnote=(" · ".join(legend), "dim"))
    return Diagram(canvas, labels, caption, RowKey(_ARRIVAL))
