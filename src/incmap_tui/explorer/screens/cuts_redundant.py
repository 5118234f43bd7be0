"""A view of the cuts screen: the includes that a file also gets through another."""

from incmap_tui.explorer.content.lines import Name, pad_names
from incmap_tui.explorer.content.listing import Part, Run
from incmap_tui.explorer.content.rows import Row, column_titles, wrap
from incmap_tui.explorer.interface.screen import PaneContext
from incmap_tui.explorer.panes.row_builders import (
    edge_kind,
    edge_label,
    edge_row,
    figure_title,
    listed_figures,
)
from incmap_tui.explorer.screens.cuts_proofs import verdict_span
from incmap_tui.queries.costs import find_costs
from incmap_tui.queries.cuts import REDUNDANT_CAVEAT, rank_redundant

_SECTION = "redundant"
_ROWS_MEASURED = 200
_FIGURE_WIDTH = 9


def redundant_parts(page: PaneContext) -> list[Part]:
    workspace, graph = page.workspace, page.workspace.graph
    found = workspace.require(rank_redundant, workspace.plan.graph)
    if not found:
        return [*wrap("No file gets one of its includes through another.", page.width)]
    figures = listed_figures(workspace, workspace.require(find_costs, workspace.plan.graph))

    edges = [each.edge for each in found]
    widths = (len(edge_label(graph, edge)) for edge in edges[:_ROWS_MEASURED])
    column = max(min(max(widths), (page.width - _FIGURE_WIDTH) * 5 // 8), len("include"))

    def draw(place: int) -> Row:
        edge, through = found[place]
        row = edge_row(workspace, edge, _SECTION, ())
        row.right = [*row.right, verdict_span(workspace, edge)]
        figure = f"{workspace.figure(figures[edge[1]]):>{_FIGURE_WIDTH}}  "
        include = pad_names(row.left, column)
        row.left = [(figure, ""), *include, ("  ", ""), (Name(graph.labels[through]), "dim")]
        return row

    titles = f"{figure_title(workspace):>{_FIGURE_WIDTH}}  {'include':{column}}  also through"
    return [
        *wrap(REDUNDANT_CAVEAT, page.width),
        column_titles(titles),
        Run(range(len(found)), edge_kind(graph, edges, _SECTION, draw)),
    ]
