"""Includes ranked by what they save, under the plan so far."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import ClassVar

from incmap_tui.analysis.roles import Role
from incmap_tui.explorer.background.workspace import Workspace
from incmap_tui.explorer.content.base import Caption
from incmap_tui.explorer.content.lines import Line, Span
from incmap_tui.explorer.content.listing import Listing, Part
from incmap_tui.explorer.content.rows import BLANK, Row, RowKey, column_titles, heading, note, wrap
from incmap_tui.explorer.interface import keys
from incmap_tui.explorer.interface.keys import Key
from incmap_tui.explorer.interface.screen import KeyContext, PaneContext, Screen
from incmap_tui.explorer.panes.row_builders import edge_row
from incmap_tui.explorer.panes.snippet import snippet_rows
from incmap_tui.explorer.screens.cuts_proofs import describe_proof, verdict_span
from incmap_tui.explorer.screens.cuts_redundant import redundant_parts
from incmap_tui.explorer.screens.totals import total_rows
from incmap_tui.model.glyphs import bar
from incmap_tui.model.graph import Edge
from incmap_tui.model.proofs import Verdict
from incmap_tui.model.text import count_of
from incmap_tui.queries.cuts import CutRanking, find_detour, locate_includes, rank_cuts

_RANKED, _PLANNED = "ranked", "planned"
_NEEDED = RowKey("needed")
_TITLE = "What to cut"
_VIEWS = ("best cuts", "with own headers", "redundant")
_ROLES: dict[Role | None, str] = {None: "", Role.INLINE_HALF: "own header"}
_FIRST_BATCH_IF_LARGE, _BATCH = 20, 200


def first_batch(workspace: Workspace) -> int:
    return _BATCH if workspace.is_small or workspace.graph.compilations else _FIRST_BATCH_IF_LARGE


def _figures(ranking: CutRanking, saves: int, *, with_bar: bool) -> Line:
    weighting = ranking.weighting
    width, share = 10, ""
    if weighting.unit.scale:
        width, share = 3, f"{saves / (ranking.outcome.total_before or 1):7.1%}"
    drawn = bar(saves, ranking.cuts[0].saves, width) if with_bar else " " * width
    figure = f"{weighting.unit.figure(saves):>9}"
    return [(drawn, "key"), (figure, "" if with_bar else "good"), (share + "  ", "dim")]


def _plan_parts(page: PaneContext, ranking: CutRanking) -> list[Part]:
    workspace = page.workspace
    plan, patch = workspace.plan, workspace.proof_queue.patch_for(workspace.plan)
    parts: list[Part] = []
    if plan.cuts or plan.keeps:
        parts += [BLANK, heading("Plan", right="each saving assumes the cuts above it")]
    for edge, cut in zip(plan.cuts, ranking.outcome.cuts, strict=True):
        row = edge_row(workspace, edge, _PLANNED, _figures(ranking, cut.saves, with_bar=False))
        if patch and edge in patch.left_out:
            row.right = [("not in the patch", "warning")]
        elif (verdict := verdict_span(workspace, edge))[0]:
            row.right = [verdict]
        parts.append(row)
    parts += [edge_row(workspace, edge, _PLANNED, [(" " * 21, "")]) for edge in plan.keeps_in_order]
    if patch:
        change = ranking.weighting.unit.change(patch.total, patch.total_after)
        parts += wrap(
            f"Proved, with {count_of(len(patch.cuts), 'cut')}: {change}", page.width, "good"
        )
    if plan.unmatched:
        parts += [BLANK, heading("In the plan but not in this project; kept", len(plan.unmatched))]
        parts += [note(str(entry), "likely") for entry in plan.unmatched]
    return parts


def _ranked_parts(page: PaneContext, ranking: CutRanking, stale: set[Edge]) -> list[Part]:
    """Those that are proved to be needed fold away."""
    workspace, is_open = page.workspace, page.is_filtered or _NEEDED in page.toggled
    rows: list[Part] = []
    needed: list[Part] = []
    for cut in ranking.cuts:
        proof = workspace.proof_queue.proofs.get(cut.edge)
        is_needed = proof is not None and proof.verdict == Verdict.NEEDED
        lead = _figures(ranking, cut.saves, with_bar=True)
        row = edge_row(workspace, cut.edge, _NEEDED if is_needed else _RANKED, lead)
        role = _ROLES.get(cut.role, str(cut.role))
        if cut.is_at_most:
            role = role or "at most"
        remark: Span = ("stale", "warning") if cut.edge in stale else (role, "dim")
        row.right = [remark, *row.right, verdict_span(workspace, cut.edge)]
        (needed if is_needed else rows).append(row)
    titles = f"{'saves':>12}{'share':>7}" if ranking.weighting.unit.scale else f"{'saves':>19}"
    if not needed:
        return [column_titles(f"{titles}  include"), *rows]
    text: Line = [(f"{'':19}{'▾' if is_open else '▸'} {len(needed):,} needed", "dim")]
    fold = Row(text, key=_NEEDED, fold=_NEEDED, folded=not is_open)
    fold.counts_as = 0 if is_open else len(needed)
    return [column_titles(f"{titles}  include"), fold, *(needed if is_open else ()), *rows]


@dataclass(frozen=True)
class CutsScreen(Screen):
    with_roles: bool = False  # x.cpp → x.h and x.h → x-inl.h are listed too
    more_batches: int = 0
    redundant: bool = False  # the view of includes that also come through another

    key = Key("cuts", "c", "cuts", "What to cut: includes ranked by what they save")
    is_tab = shows_source = True
    meanings: ClassVar = {"vary": "The next view: with x.cpp → x.h too, or the redundant includes"}
    footer = ("cut", "prove", "patch", "undo", "vary:view", "back", "follow", "text", "edit")

    @classmethod
    def open(cls, context: KeyContext) -> CutsScreen:
        last = context.last_visited.get(cls)
        return replace(last, redundant=False) if isinstance(last, CutsScreen) else cls()

    def keeps_cursor(self, before: Screen) -> bool:
        return isinstance(before, CutsScreen) and before.redundant == self.redundant

    def limit(self, workspace: Workspace) -> int:
        return first_batch(workspace) + self.more_batches * _BATCH

    def build_detail(self, page: PaneContext, row: Row) -> Listing | None:
        proof = page.workspace.proof_queue.proofs.get(row.edge) if row.edge else None
        if proof is None:
            return None
        verdict = describe_proof(page, proof)
        return Listing([*verdict.parts, BLANK, *snippet_rows(page, row.edge)], verdict.caption)

    def next_mode(self, workspace: Workspace) -> CutsScreen:
        if self.redundant or self.with_roles:
            return replace(self, with_roles=False, redundant=not self.redundant)
        return replace(self, with_roles=True)

    def _views_row(self) -> Row:
        shown = 2 if self.redundant else int(self.with_roles)
        spans: list[Span] = [(f"{keys.VARY} ", "key")]
        for place, name in enumerate(_VIEWS):
            spans.append((f"[{name}] ", "bold") if place == shown else (f" {name}  ", "dim"))
        return Row(spans)

    def cursor_after_plan_change(self, here: Row, below: Row, *, was_cut: bool) -> RowKey | None:
        """After a cut, on to the best one left; after "must keep", on to the next row."""
        return None if was_cut and not self.redundant else below.key

    def remark_on(self, workspace: Workspace, row: Row) -> str:
        if row.edge and (proof := workspace.proof_queue.proofs.get(row.edge)):
            return proof.brief
        if self.redundant:
            return ""
        detour = (
            workspace.if_ready(find_detour, workspace.plan.graph, row.edge) if row.edge else None
        )
        return detour.way.words() if detour and detour.way else ""

    def build(self, page: PaneContext) -> Listing:
        if self.redundant:
            return Listing([self._views_row(), *redundant_parts(page)], Caption(_TITLE))
        workspace = page.workspace
        limit = self.limit(workspace)
        ranking = workspace.require(rank_cuts, workspace.plan, limit, self.with_roles)
        outcome, weighting = ranking.outcome, ranking.weighting
        places = workspace.if_ready(locate_includes, tuple(cut.edge for cut in ranking.cuts)) or {}
        stale = {edge for edge, place in places.items() if place.is_gone}
        is_from_text = workspace.has_build or workspace.project.is_scan
        what = f"{keys.RELOAD} reloads" if is_from_text else "The docs are stale"
        warning = f"{what}: the source lacks {len(stale):,} of these includes."
        parts: list[Part] = [
            self._views_row(),
            *total_rows(page, weighting, outcome.total_before, outcome.total_after),
            *(wrap(warning, page.width, "warning") if stale else ()),
            *_plan_parts(page, ranking),
            BLANK,
        ]
        if ranking.cuts:
            parts += _ranked_parts(page, ranking, stale)
        else:
            parts += wrap("No single include saves anything.", page.width)
        if ranking.has_more:
            more = replace(self, more_batches=self.more_batches + 1)
            text: Line = [(f"{'':21}▸ rank {_BATCH} more", "dim")]
            parts.append(Row(text, key=RowKey("more", limit), link=more, counts_as=0))
        footnote = "only a build shows whether an include is needed"
        if workspace.settings.builds:
            footnote = f"{keys.PROVE} compiles each cut to see whether it holds"
        keyed = (part.key for part in parts if isinstance(part, Row) and part.key)
        start = next((key for key in keyed if key.section == _RANKED), None)
        return Listing(parts, Caption(_TITLE, footnote=(footnote, "dim")), start=start)
