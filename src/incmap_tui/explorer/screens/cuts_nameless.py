"""A view of the cuts screen: the includes of which their file is seen to use no name."""

from incmap_tui.explorer.content.listing import Part, Run
from incmap_tui.explorer.content.rows import Row, column_titles, wrap
from incmap_tui.explorer.interface.screen import PaneContext
from incmap_tui.explorer.panes.row_builders import edge_kind, edge_row, figure_title, listed_figures
from incmap_tui.explorer.screens.cuts_proofs import verdict_span
from incmap_tui.queries.costs import find_costs
from incmap_tui.queries.names import rank_nameless

_SECTION = "nameless"
_FIGURE_WIDTH = 9
_CAVEAT = "The file itself uses no name of these, but the files above it may."


def nameless_parts(page: PaneContext) -> list[Part]:
    workspace, graph = page.workspace, page.workspace.graph
    edges = workspace.when_idle(rank_nameless)
    if edges is None:
        return [*wrap("Reading the text…", page.width)]
    if not edges:
        return [*wrap("Every include is seen to be used.", page.width)]
    figures = listed_figures(workspace, workspace.require(find_costs, graph))

    def draw(place: int) -> Row:
        edge = edges[place]
        figure = f"{workspace.figure(figures[edge[1]]):>{_FIGURE_WIDTH}}  "
        row = edge_row(workspace, edge, _SECTION, [(figure, "")])
        row.right = [*row.right, verdict_span(workspace, edge)]
        return row

    return [
        *wrap(_CAVEAT, page.width),
        column_titles(f"{figure_title(workspace):>{_FIGURE_WIDTH}}  include"),
        Run(range(len(edges)), edge_kind(graph, edges, _SECTION, draw)),
    ]
