"""Includes ranked by what they save, under the plan so far."""

from dataclasses import replace

from incmap_tui.analysis.cycles import structural_role
from incmap_tui.model.graph import Edge
from incmap_tui.views.answers.common import capped
from incmap_tui.views.answers.top import total_rows
from incmap_tui.views.cells import wrap
from incmap_tui.views.glyphs import bar
from incmap_tui.views.links import edge_row
from incmap_tui.views.navigation import Place
from incmap_tui.views.rows import BLANK, Line, Listing, Part, Row, heading, note
from incmap_tui.views.session import Session

_SHOWN = 300


def _ranked_row(session: Session, edge: Edge, lead: Line) -> Row:
    row, role = edge_row(session, edge, "ranked", lead), structural_role(session.base, edge)
    return replace(row, right=[(role, "dim"), *row.right])


def _plan_rows(session: Session, width: int) -> list[Part]:
    what_if = session.what_if()
    parts: list[Part] = []
    if session.cuts or session.keeps:
        parts += [BLANK, heading("Plan", right="each saving assumes the cuts above it")]
    for edge, step in zip(what_if.cuts, what_if.steps, strict=False):
        parts.append(
            edge_row(session, edge, "planned", [(f"{'':10}{step.saves[edge]:9,}  ", "good")])
        )
    parts += [
        edge_row(session, edge, "planned", [(" " * 21, "")]) for edge in sorted(session.keeps)
    ]
    if unmatched := session.plan.unmatched(session.base) if session.plan else []:
        parts += [BLANK, heading("In the plan but not in this site; kept", len(unmatched))]
        parts += [
            row
            for source, target in unmatched
            for row in wrap(f"{source} → {target}", width, "likely")
        ]
    return parts


def build(session: Session, place: Place, width: int) -> Listing:
    parts: list[Part] = [*total_rows(session, width), *_plan_rows(session, width), BLANK]
    hides_structural = bool(place.variant % 2)
    ranked = session.ranked_cuts(structural=not hides_structural)
    saves = session.what_if().steps[-1].saves

    def lead(edge: Edge) -> Line:
        return [(bar(saves[edge], saves[ranked[0]]), "key"), (f"{saves[edge]:9,}  ", "")]

    rows = (_ranked_row(session, edge, lead(edge)) for edge in ranked)
    parts.append(Row([(f"{'saves':>19}  include", "heading")], is_heading=True))
    parts += capped(rows, ranked, "cuts --limit 0", _SHOWN) or [
        note("No single include saves anything.")
    ]
    start = edge_row(session, ranked[0], "ranked").key if ranked else None
    return Listing(
        parts,
        "What to cut" + (" · own headers and inline halves hidden" if hides_structural else ""),
        "only a build shows whether an include is needed",
        start,
    )
