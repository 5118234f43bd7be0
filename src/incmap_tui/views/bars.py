"""The lines above and below the panes: breadcrumb, status and footer."""

from contextlib import suppress

from incmap_tui.model.errors import UserError
from incmap_tui.model.text import count_of
from incmap_tui.views.cells import fit, tail, width_of
from incmap_tui.views.explorer import Explorer
from incmap_tui.views.glyphs import bar
from incmap_tui.views.jobs import Pending
from incmap_tui.views.keys import ANSWER_TABS, BINDINGS, footer_entries, key_for
from incmap_tui.views.layout import pane_order
from incmap_tui.views.navigation import Place
from incmap_tui.views.panes import PANE_NAMES
from incmap_tui.views.rows import Line, Span
from incmap_tui.views.scene import Subject
from incmap_tui.views.screens import ANSWERS
from incmap_tui.views.session import Session

_CRUMBS = 12


def _crumb(session: Session, place: Place) -> str:
    if place.screen == "dirs" and place.args:
        return " → ".join(place.args)
    return (
        (Subject(session, place).title or "…")
        if place.screen == "map"
        else ANSWERS[place.screen].title
    )


def _what_if(explorer: Explorer) -> str:
    session, totals = explorer.session, None
    with suppress(Pending, UserError):
        totals = session.costs(session.base).total, session.costs(session.graph).total
    change = f"{totals[0]:,} → {totals[1]:,} {session.settings.weight}" if totals else "pending…"
    return f"{count_of(len(session.cuts), 'cut')}: {change} "


def breadcrumb(explorer: Explorer, width: int) -> Line:
    history, session = explorer.history, explorer.session
    right: list[Span] = []
    if len(explorer.areas()) < len(order := pane_order(explorer.place)):
        names = {**PANE_NAMES, "main": "Nodes" if explorer.place.screen == "map" else "List"}
        right = [
            (f"[{names[p]}]", "bold") if p == explorer.place.focus else (f" {names[p]} ", "dim")
            for p in order
        ]
    if session.cuts and explorer.place.screen not in ("top", "cuts"):  # which show it themselves
        right = [(_what_if(explorer), "good")]
    current = _crumb(session, history.current)
    trail = "".join(f"{_crumb(session, place)} › " for place in history.behind[-_CRUMBS:])
    room = width - width_of(right) - width_of([(current, "")]) - 11
    return fit([(" incmap  ", "key"), (tail(trail, room), "dim"), (current, "bold")], right, width)


def _progress(step: str, done: int, total: int) -> Line:
    counts = f" {done:,} of {total:,}" if total else f" {done:,}" if done else "…"
    return [(" " + bar(done, total), "key"), (f" {step}{counts}", ""), ("  Esc cancels", "dim")]


def _tabs(explorer: Explorer) -> Line:
    spans: list[Span] = []
    for screen in ANSWER_TABS:
        label = BINDINGS[screen].label
        is_open = screen == explorer.place.screen
        spans += [
            (f" {key_for(screen)} ", "key"),
            (f"[{label}] ", "bold") if is_open else (f"{label} ", "dim"),
        ]
    return spans


def status(explorer: Explorer, width: int) -> Line:
    prompt, row = explorer.prompt, explorer.row
    line: Line
    if prompt:
        label = f" {prompt.label}{' ' if prompt.one_key else ': '}"
        line = [(label, "key"), (tail(prompt.text, width - len(label) - 2), ""), (" ", "cursor")]
    elif explorer.message:
        line = [(" ", ""), explorer.message]
    elif explorer.indexing:
        line = _progress(*explorer.indexing)
    elif not explorer.session.site.indexed:
        line = [(f" Not indexed: {key_for('reload')} starts again.", "likely")]
    elif (progress := explorer.jobs.progress) and (
        explorer.greeting or explorer.place.screen != "map"
    ):
        line = _progress(*progress)
    elif (
        explorer.place.focus == "detail"
        and row
        and row.edge
        and explorer.session.base.has_edge(row.edge)
    ):
        line = [(f" This include is {explorer.session.base.origin(row.edge).explanation}.", "dim")]
    else:
        line = _tabs(explorer)
    return fit(line, (), width)


def footer(explorer: Explorer, width: int) -> Line:
    if explorer.prompt:
        return fit([(" ", ""), explorer.message or (explorer.prompt.hint, "dim")], (), width)
    entries = footer_entries(explorer.place.screen)
    while len(entries) > 2 and sum(len(key) + len(label) + 3 for key, label in entries) > width + 1:
        del entries[-3]  # help and quit always stay
    spans: list[Span] = []
    for key, label in entries:
        spans += [(f"{'  ' if spans else ' '}{key}", "key"), (f" {label}", "")]
    return fit(spans, (), width)
