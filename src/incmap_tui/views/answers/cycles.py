"""Each knot of files, with one shortest loop."""

from incmap_tui.analysis.cycles import Cycle
from incmap_tui.analysis.reach import trust_in_whole
from incmap_tui.model.text import count_of
from incmap_tui.views.answers.common import caveat_rows
from incmap_tui.views.links import chain_rows, plain_nodes
from incmap_tui.views.navigation import Place
from incmap_tui.views.rows import BLANK, Listing, Part, Row, Run, heading, note
from incmap_tui.views.session import Session

_PAIRS = "deliberate pairs"


def cycle_rows(session: Session, cycle: Cycle) -> list[Part]:
    graph = session.base
    tag = f"cycle {graph.keys[cycle.files[0]]} {len(cycle.files)}"
    size = count_of(len(cycle.files), "file")
    title = (
        "Includes itself"
        if len(cycle.files) == 1
        else "Deliberate pair"
        if cycle.deliberate
        else f"Knot of {size}; a shortest loop"
    )
    parts: list[Part] = [heading(title), *chain_rows(session, cycle.chain, tag)]
    if rest := sorted(set(cycle.files).difference(cycle.chain)):
        parts += [note("  also in the knot:"), Run(rest, plain_nodes(graph, tag + " rest"))]
    return [*parts, BLANK]


def build(session: Session, place: Place, width: int) -> Listing:
    cycles = session.cycles()
    parts: list[Part] = [*caveat_rows(trust_in_whole(session.base), width)]
    parts += [
        part for cycle in cycles if not cycle.deliberate for part in cycle_rows(session, cycle)
    ]
    if pairs := [cycle for cycle in cycles if cycle.deliberate]:
        is_open = _PAIRS in place.toggled
        text = (
            f"{'▾' if is_open else '▸'} {count_of(len(pairs), 'deliberate pair')} "
            "like x.h and x-inl.h"
        )
        parts.append(Row([(text, "bold")], key=_PAIRS, fold=_PAIRS, folded=not is_open))
        parts += [part for cycle in pairs if is_open for part in cycle_rows(session, cycle)]
    if not cycles:
        parts.append(
            note("No cycles after the cuts." if session.cuts else "No cycles found.", "good")
        )
    return Listing(parts, f"Cycles ({len(cycles):,})")
