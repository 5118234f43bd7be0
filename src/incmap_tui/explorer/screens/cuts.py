"""Includes ranked by what they save, under the plan so far."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import ClassVar

from incmap_tui.explorer import keys
from incmap_tui.explorer.content.base import Caption
from incmap_tui.explorer.content.lines import Line, Span
from incmap_tui.explorer.content.listing import Listing, Part
from incmap_tui.explorer.content.rows import BLANK, Row, RowKey, column_titles, heading, note, wrap
from incmap_tui.explorer.keys import Key
from incmap_tui.explorer.panes.row_builders import edge_key, edge_row
from incmap_tui.explorer.screen import Page, Screen
from incmap_tui.explorer.screens.totals import total_rows
from incmap_tui.explorer.workspace import Workspace
from incmap_tui.model.glyphs import bar
from incmap_tui.queries.cuts import CutRanking, find_detour, locate_includes, rank_cuts

_RANKED, _PLANNED = "ranked", "planned"
_FIRST_BATCH_IF_LARGE, _BATCH = 20, 200


def first_batch(workspace: Workspace) -> int:
    return _BATCH if workspace.is_small else _FIRST_BATCH_IF_LARGE


def _plan_parts(page: Page, ranking: CutRanking) -> list[Part]:
    workspace = page.workspace
    plan = workspace.plan
    parts: list[Part] = []
    if plan.cuts or plan.keeps:
        parts += [BLANK, heading("Plan", right="each saving assumes the cuts above it")]
    for edge, cut in zip(plan.cuts, ranking.outcome.cuts, strict=True):
        lead: Line = [(f"{ranking.weighting.figure(cut.saves):>19}  ", "good")]
        parts.append(edge_row(workspace, edge, _PLANNED, lead))
    parts += [edge_row(workspace, edge, _PLANNED, [(" " * 21, "")]) for edge in plan.keeps_in_order]
    if plan.unmatched:
        parts += [BLANK, heading("In the plan but not in this site; kept", len(plan.unmatched))]
        parts += [note(str(entry), "likely") for entry in plan.unmatched]
    return parts


@dataclass(frozen=True)
class CutsScreen(Screen):
    with_roles: bool = False  # own headers and inline halves are listed too
    more_batches: int = 0

    key = Key("cuts", "c", "cuts", "What to cut: includes ranked by what they save")
    is_tab = keeps_cursor = True
    meanings: ClassVar = {"vary": "Show or hide own headers and inline halves"}
    footer = ("cut", "keep", "undo", "edit", "save", "back", "checklist", "vary:own headers")

    def varied(self) -> CutsScreen:
        return replace(self, with_roles=not self.with_roles)

    def cursor_after_plan_change(self, here: Row, below: Row, *, was_cut: bool) -> RowKey | None:
        """After a cut, on to the best one left; after "must keep", on to the next row."""
        return None if was_cut else below.key

    def remark_on(self, workspace: Workspace, row: Row) -> str:
        detour = workspace.get(find_detour, workspace.plan.graph, row.edge) if row.edge else None
        return detour.way.words() if detour and detour.way else ""

    def build(self, page: Page) -> Listing:
        workspace = page.workspace
        limit = first_batch(workspace) + self.more_batches * _BATCH
        ranking = workspace.need(rank_cuts, workspace.plan, limit, self.with_roles)
        outcome, weighting = ranking.outcome, ranking.weighting
        places = workspace.get(locate_includes, tuple(cut.edge for cut in ranking.cuts)) or {}
        stale = {edge for edge, place in places.items() if place.is_gone}
        warning = f"The docs are stale: the source lacks {len(stale):,} of these includes."
        parts: list[Part] = [
            *total_rows(page, weighting, outcome.total_before, outcome.total_after),
            *(wrap(warning, page.width, "warning") if stale else ()),
            *_plan_parts(page, ranking),
            BLANK,
        ]
        if not ranking.cuts:
            parts += wrap("No single include saves anything.", page.width)
        else:
            parts.append(column_titles(f"{'saves':>19}  include"))
        for cut in ranking.cuts:
            lead: Line = [
                (bar(cut.saves, ranking.cuts[0].saves), "key"),
                (f"{weighting.figure(cut.saves):>9}  ", ""),
            ]
            row = edge_row(workspace, cut.edge, _RANKED, lead)
            remark: Span = ("stale", "warning") if cut.edge in stale else (cut.role or "", "dim")
            row.right = [remark, *row.right]
            parts.append(row)
        if ranking.has_more:
            more = replace(self, more_batches=self.more_batches + 1)
            text: Line = [(f"{'':21}▸ rank {_BATCH} more", "dim")]
            parts.append(Row(text, key=RowKey("more", limit), link=more, counts_as=0))
        hidden = "" if self.with_roles else f"· {keys.VARY} shows own headers and inline halves"
        footnote = "only a build shows whether an include is needed"
        start = edge_key(workspace.graph, ranking.cuts[0].edge, _RANKED) if ranking.cuts else None
        return Listing(
            parts, Caption("What to cut", footnote=(footnote, "dim"), remark=hidden), start=start
        )
