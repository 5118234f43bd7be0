"""Why one file includes another."""

from incmap_tui.analysis.why import leading_to, shortest_chain, smallest_cut, trust_in_why
from incmap_tui.model.text import count_of
from incmap_tui.views.answers.common import capped, caveat_rows
from incmap_tui.views.cells import wrap
from incmap_tui.views.links import chain_rows, edge_row, plain_nodes
from incmap_tui.views.navigation import Place
from incmap_tui.views.rows import BLANK, Listing, Part, Run, heading, note
from incmap_tui.views.session import Session, if_ready


def ends(session: Session, place: Place) -> tuple[int, int] | None:
    source, target = map(session.node, place.args)
    return None if source is None or target is None else (source, target)


def chain(session: Session, place: Place) -> list[int]:
    graph, pair = session.graph, ends(session, place)
    if pair is None:
        return []
    return (
        session.site_wide(("chain", graph, pair), lambda p: shortest_chain(graph, *pair, p)) or []
    )


def _cut_rows(session: Session, pair: tuple[int, int], complete: bool, width: int) -> list[Part]:
    graph, keeps = session.graph, session.keeps
    key = "smallest cut", graph, pair, keeps
    found = if_ready(
        lambda: (session.site_wide(key, lambda p: smallest_cut(graph, *pair, keeps, p)),)
    )
    if found is None:
        return [heading("To free it, these must go"), note("  pending…")]
    if found[0] is None:
        return [
            *wrap("No cut frees it: one chain is made of must-keep includes.", width, "warning")
        ]
    count = f"{'' if complete else 'at least '}{len(found[0]):,}"
    rows = (edge_row(session, edge, "cut") for edge in found[0])
    return [heading("To free it, these must go", count), *capped(rows, found[0], "why")]


def build(session: Session, place: Place, width: int) -> Listing:
    graph, pair = session.graph, ends(session, place)
    if pair is None:
        return Listing([note("These files are not in the docs now.")], "Why")
    source, target = (graph.labels[node] for node in pair)
    title = f"Why {source} includes {target}"
    steps = chain(session, place)
    trust = if_ready(
        lambda: session.site_wide(
            ("why trust", graph, pair), lambda p: trust_in_why(graph, *pair, p)
        )
    )
    complete = bool(trust and trust.complete)
    caveats = caveat_rows(trust, width) if trust else []
    if not steps:
        text = f"{source} does not reach {target}{' after the cuts' if session.cuts else ''}."
        planned = [edge_row(session, edge, "cut") for edge in session.cuts]
        return Listing([*wrap(text, width, "good"), *planned, *caveats], title)
    length = count_of(len(steps) - 1, "step")
    parts: list[Part] = [heading("Shortest chain" if complete else "Shortest known chain", length)]
    parts += [
        *chain_rows(session, steps, "chain"),
        *caveats,
        BLANK,
        *_cut_rows(session, pair, complete, width),
    ]
    between = if_ready(
        lambda: session.site_wide(
            ("between", graph, pair), lambda p: list(leading_to(graph, *pair, p))
        )
    )
    if between:
        parts += [BLANK, heading("Only the files that lead to it, nearest first", len(between) - 1)]
        parts.append(
            Run([node for node in between if node != pair[1]], plain_nodes(graph, "between"))
        )
    return Listing(parts, title, start=("chain", len(steps) - 1))
