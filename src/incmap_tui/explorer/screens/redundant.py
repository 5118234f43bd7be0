"""The includes that a file also gets through another of its includes."""

from dataclasses import dataclass

from incmap_tui.explorer.content.base import Caption
from incmap_tui.explorer.content.lines import width_of
from incmap_tui.explorer.content.listing import Listing, Part, Run, RunKind
from incmap_tui.explorer.content.rows import BLANK, Row, RowKey, column_titles, wrap
from incmap_tui.explorer.interface.keys import Key
from incmap_tui.explorer.interface.screen import PaneContext, Screen
from incmap_tui.explorer.panes.row_builders import edge_key, edge_row
from incmap_tui.explorer.screens.cuts_proofs import describe_proof, verdict_span
from incmap_tui.queries.cuts import REDUNDANT_CAVEAT, list_redundant

_SECTION = "redundant"
_ROWS_MEASURED = 200


@dataclass(frozen=True)
class RedundantScreen(Screen):
    key = Key("redundant", "n", "redundant", "Includes that a file also gets through another")
    is_tab = True
    footer = ("follow", "back", "edit", "cut", "graph", "filter")

    def build_detail(self, page: PaneContext, row: Row) -> Listing | None:
        proof = page.workspace.proof_queue.proofs.get(row.edge) if row.edge else None
        return describe_proof(page, proof) if proof else None

    def build(self, page: PaneContext) -> Listing:
        workspace, graph = page.workspace, page.workspace.graph
        found = workspace.require(list_redundant, workspace.plan.graph).includes

        def label(place: int) -> str:
            return " → ".join(graph.labels[node] for node in found[place].edge)

        widths = (len(label(place)) for place in range(min(len(found), _ROWS_MEASURED)))
        column = min(max(widths, default=0), page.width * 3 // 5)

        def draw(place: int) -> Row:
            edge, through = found[place]
            row = edge_row(workspace, edge, _SECTION, ())
            row.right = [*row.right, verdict_span(workspace, edge)]
            gap = " " * (column - width_of(row.left))
            row.left = [*row.left, (f"{gap}  {graph.labels[through]}", "dim")]
            return row

        def place_of(key: RowKey) -> int | None:
            keys = (edge_key(graph, edge, _SECTION) for edge, _ in found)
            return next((place for place, other in enumerate(keys) if other == key), None)

        text = REDUNDANT_CAVEAT if found else "No file gets one of its includes through another."
        run = Run(range(len(found)), RunKind(draw, label, place_of))
        parts: list[Part] = [*wrap(text, page.width), BLANK]
        if found:
            parts += [column_titles("include".ljust(column) + "  also through"), run]
        return Listing(parts, Caption(f"Redundant includes ({len(found):,})"))
