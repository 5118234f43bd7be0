"""Includes ranked by what they save, under the plan so far."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import StrEnum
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
from incmap_tui.explorer.screens.cuts_advice import advice_row, advice_so_far, describe_advice
from incmap_tui.explorer.screens.cuts_nameless import nameless_parts
from incmap_tui.explorer.screens.cuts_proofs import describe_proof, verdict_span
from incmap_tui.explorer.screens.cuts_redundant import redundant_parts
from incmap_tui.explorer.screens.totals import total_rows
from incmap_tui.model.advice import NO_ADVICE, Advice, Remedy
from incmap_tui.model.glyphs import bar
from incmap_tui.model.graph import Edge
from incmap_tui.model.plan import PlanEffect
from incmap_tui.model.proofs import Verdict
from incmap_tui.model.text import count_of
from incmap_tui.queries.costs import find_weighting
from incmap_tui.queries.cuts import (
    CutRanking,
    find_detour,
    find_outcome,
    locate_includes,
    rank_cuts,
)
from incmap_tui.queries.source import has_any_text

_RANKED, _PLANNED = "ranked", "planned"
_NEEDED = RowKey("needed")
_TITLE = "What to cut"
_ROLES: dict[Role | None, str] = {None: "", Role.INLINE_HALF: "own header"}
_FIRST_BATCH_IF_LARGE, _BATCH = 20, 200
_ADVICE_BATCH = 20


class CutsView(StrEnum):
    ADVICE = "advice"
    BEST = "best cuts"
    WITH_ROLES = "with own headers"  # x.cpp → x.h and x.h → x-inl.h are listed too
    UNUSED = "no name seen"  # with no text, the includes that also come through another


def first_batch(workspace: Workspace) -> int:
    return _BATCH if workspace.is_small or workspace.graph.compilations else _FIRST_BATCH_IF_LARGE


def _figures(outcome: PlanEffect, saves: int, largest: int | None = None) -> Line:
    """A planned cut has no bar, and so no `largest`."""
    width, share = 10, ""
    if outcome.unit.scale:
        width, share = 3, f"{saves / (outcome.total_before or 1):7.1%}"
    drawn = bar(saves, largest, width) if largest else " " * width
    figure = f"{outcome.unit.figure(saves):>9}"
    return [(drawn, "key"), (figure, "" if largest else "good"), (share + "  ", "dim")]


def _more_row(text: str, limit: int, more: Screen) -> Row:
    return Row([(text, "dim")], key=RowKey("more", limit), link=more, counts_as=0)


def _plan_parts(page: PaneContext, outcome: PlanEffect) -> list[Part]:
    workspace = page.workspace
    plan, patch = workspace.plan, workspace.proof_queue.patch_for(workspace.plan)
    parts: list[Part] = []
    if plan.cuts or plan.keeps:
        parts += [BLANK, heading("Plan", right="each saving assumes the cuts above it")]
    for edge, cut in zip(plan.cuts, outcome.cuts, strict=True):
        row = edge_row(workspace, edge, _PLANNED, _figures(outcome, cut.saves))
        if patch and edge in patch.left_out:
            row.right = [("not in the patch", "warning")]
        elif (verdict := verdict_span(workspace, edge))[0]:
            row.right = [verdict]
        parts.append(row)
    parts += [edge_row(workspace, edge, _PLANNED, [(" " * 21, "")]) for edge in plan.keeps_in_order]
    if patch:
        change = outcome.unit.change(patch.total, patch.total_after)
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
        lead = _figures(ranking.outcome, cut.saves, ranking.cuts[0].saves)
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
    view: CutsView | None = None  # by default the advice, where there is text to read it from
    more_batches: int = 0

    key = Key("cuts", "c", "cuts", "What to cut: advice, and includes ranked by what they save")
    is_tab = shows_source = True
    meanings: ClassVar = {"vary": "The next view: advice, all cuts, with x.cpp → x.h, or unused"}
    footer = ("cut", "prove", "patch", "undo", "vary:view", "back", "follow", "text", "edit")

    @classmethod
    def open(cls, context: KeyContext) -> CutsScreen:
        last = context.last_visited.get(cls)
        return last if isinstance(last, CutsScreen) and last.view != CutsView.UNUSED else cls()

    def keeps_cursor(self, before: Screen) -> bool:
        return isinstance(before, CutsScreen) and before.view == self.view

    def _views(self, workspace: Workspace) -> list[CutsView]:
        return list(CutsView)[0 if workspace.has_text else 1 :]

    def shown(self, workspace: Workspace) -> CutsView:
        views = self._views(workspace)
        return self.view if self.view in views and self.view else views[0]

    def limit(self, workspace: Workspace) -> int:
        if self.shown(workspace) == CutsView.ADVICE:
            return _ADVICE_BATCH * (self.more_batches + 1)
        return first_batch(workspace) + self.more_batches * _BATCH

    def advice(self, workspace: Workspace) -> list[Advice]:
        """List the advice that this view shows."""
        if self.shown(workspace) != CutsView.ADVICE:
            return []
        return advice_so_far(workspace, self.limit(workspace))[0]

    def build_detail(self, page: PaneContext, row: Row) -> Listing | None:
        proof = page.workspace.proof_queue.proofs.get(row.edge) if row.edge else None
        advice = next((each for each in self.advice(page.workspace) if each.edge == row.edge), None)
        if advice and (proof is None or advice.remedy == Remedy.SPLIT):
            return describe_advice(page, advice)
        if proof is None:
            return None
        verdict = describe_proof(page, proof)
        rest = describe_advice(page, advice).parts if advice else snippet_rows(page, row.edge)
        return Listing([*verdict.parts, BLANK, *rest], verdict.caption)

    def next_mode(self, workspace: Workspace) -> CutsScreen:
        views = self._views(workspace)
        return CutsScreen(views[(views.index(self.shown(workspace)) + 1) % len(views)])

    def _views_row(self, workspace: Workspace) -> Row:
        spans: list[Span] = [(f"{keys.VARY} ", "key")]
        for view in self._views(workspace):
            name = "redundant" if view == CutsView.UNUSED and not workspace.has_text else view
            is_shown = view == self.shown(workspace)
            spans.append((f"[{name}] ", "bold") if is_shown else (f" {name}  ", "dim"))
        return Row(spans)

    def cursor_after_plan_change(self, here: Row, below: Row, *, was_cut: bool) -> RowKey | None:
        """After a cut, on to the best one left; after "must keep", on to the next row."""
        return None if was_cut and self.view != CutsView.UNUSED else below.key

    def remark_on(self, workspace: Workspace, row: Row) -> str:
        if row.edge and (proof := workspace.proof_queue.proofs.get(row.edge)):
            return proof.brief
        if self.shown(workspace) in (CutsView.ADVICE, CutsView.UNUSED):
            return ""
        detour = (
            workspace.if_ready(find_detour, workspace.plan.graph, row.edge) if row.edge else None
        )
        return detour.way.words() if detour and detour.way else ""

    def _advice_listing(self, page: PaneContext) -> Listing:
        workspace, limit = page.workspace, self.limit(page.workspace)
        outcome = workspace.require(find_outcome, workspace.plan)
        weighting = workspace.require(find_weighting)
        found, has_ended = advice_so_far(workspace, limit)
        parts: list[Part] = [
            self._views_row(workspace),
            *total_rows(page, weighting, outcome.total_before, outcome.total_after),
            *_plan_parts(page, outcome),
            BLANK,
        ]
        rows = []
        for advice in found:
            figure = f"{outcome.unit.figure(advice.net_saves):>8}"
            share = f"{advice.net_saves / (outcome.total_before or 1):6.1%}  "
            rows.append(advice_row(workspace, advice, _RANKED, [(figure, ""), (share, "dim")]))
        if rows:
            parts += [column_titles(f"{'saves':>8}{'share':>6}  advice"), *rows]
        if not has_ended:
            text = f"Reading the text{' for more' if rows else ''}… {keys.VARY} ranks all cuts now."
            parts += wrap(text, page.width)
        elif len(rows) == limit:
            more = replace(self, more_batches=self.more_batches + 1)
            parts.append(_more_row(f"{'':16}▸ look for {_ADVICE_BATCH} more", limit, more))
        elif not rows:
            parts += wrap(NO_ADVICE, page.width)
        footnote = "read from the text; "
        footnote += (
            f"{keys.PROVE} compiles it" if workspace.has_build else "build after following it"
        )
        caption = Caption(_TITLE, footnote=(footnote, "dim"))
        return Listing(parts, caption, start=rows[0].key if rows else None)

    def build(self, page: PaneContext) -> Listing:
        workspace, has_text = page.workspace, page.workspace.require(has_any_text)
        view, limit = self.shown(workspace), self.limit(workspace)
        if view == CutsView.ADVICE:
            return self._advice_listing(page)
        if view == CutsView.UNUSED:
            unused = nameless_parts(page) if has_text else redundant_parts(page)
            order = "ranked by cost, times the source files that read it" if has_text else ""
            caption = Caption(_TITLE, footnote=(order, "dim"))
            return Listing([self._views_row(workspace), *unused], caption)
        ranking = workspace.require(rank_cuts, workspace.plan, limit, view == CutsView.WITH_ROLES)
        outcome, weighting = ranking.outcome, ranking.weighting
        places = workspace.if_ready(locate_includes, tuple(cut.edge for cut in ranking.cuts)) or {}
        stale = {edge for edge, place in places.items() if place.is_gone}
        is_from_text = workspace.has_build or workspace.project.is_scan
        what = f"{keys.RELOAD} reloads" if is_from_text else "The docs are stale"
        warning = f"{what}: the source lacks {len(stale):,} of these includes."
        parts: list[Part] = [
            self._views_row(workspace),
            *total_rows(page, weighting, outcome.total_before, outcome.total_after),
            *(wrap(warning, page.width, "warning") if stale else ()),
            *_plan_parts(page, outcome),
            BLANK,
        ]
        if ranking.cuts:
            parts += _ranked_parts(page, ranking, stale)
        else:
            parts += wrap("No single include saves anything.", page.width)
        if ranking.has_more:
            more = replace(self, more_batches=self.more_batches + 1)
            parts.append(_more_row(f"{'':21}▸ rank {_BATCH} more", limit, more))
        footnote = "only a build shows whether an include is needed"
        if workspace.settings.builds:
            footnote = f"{keys.PROVE} compiles each cut to see whether it holds"
        keyed = (part.key for part in parts if isinstance(part, Row) and part.key)
        start = next((key for key in keyed if key.section == _RANKED), None)
        return Listing(parts, Caption(_TITLE, footnote=(footnote, "dim")), start=start)
