"""The greeting: a site's size, and the first lines of each answer."""

from incmap_tui.analysis.reach import trust_in_whole
from incmap_tui.model.stems import is_source
from incmap_tui.model.text import count_of
from incmap_tui.views.answers.common import caveat_rows
from incmap_tui.views.cells import wrap
from incmap_tui.views.keys import key_for
from incmap_tui.views.links import edge_row, name_span
from incmap_tui.views.navigation import Place, Screen
from incmap_tui.views.rows import BLANK, Listing, Part, Row, note
from incmap_tui.views.session import Session, if_ready

_PENDING = [note("  pending…")]
_STEPS_UNASKED = 2_000_000  # files reached, summed over the roots: a few seconds of work
_ROOMY = 60


def _heaviest(session: Session, count: int) -> list[Row]:
    graph, costs = session.graph, session.costs(session.graph)
    headers = (n for n in session.heaviest("share") if not is_source(graph.names[n]))
    return [
        Row(
            [(f"{costs.share(node):6.0%} ", "dim"), name_span(graph, node)],
            key=("top", node),
            node=node,
        )
        for _, node in zip(range(count), headers, strict=False)
    ] or [note("  no headers")]


def _best_cuts(session: Session, count: int) -> list[Row]:
    saves = session.what_if().steps[-1].saves
    rows = [
        edge_row(session, e, "cut", [(f"{saves[e]:6,} ", "dim")])
        for e in session.ranked_cuts(structural=False)[:count]
    ]
    return rows or [note("  none")]


def _cycles_title(session: Session) -> str:
    cycles = if_ready(session.cycles)
    if cycles is None:
        return "Cycles: pending…"
    pairs = sum(cycle.deliberate for cycle in cycles)
    return f"Cycles: {len(cycles):,}" + (f" ({pairs:,} deliberate)" if pairs else "")


def build(session: Session, place: Place, width: int, *, with_keys: bool = True) -> Listing:
    def way_to(screen: Screen, title: str) -> Row:
        key = key_for(screen) + " " if with_keys else ""
        return Row(
            [(key, "key"), (title, "bold")],
            key=screen,
            link=Place(screen, place.subject, place.direction),
        )

    graph, site = session.graph, session.site
    roomy = width >= _ROOMY
    count, gap = (5, [BLANK]) if roomy else (3, [])
    if not site.indexed:
        return Listing(
            [*wrap("The site is being indexed. Browse meanwhile; the figures fill in.", width)],
            "Summary",
        )
    files, includes = session.site_wide(
        ("size", graph), lambda _: (len(graph.files()), graph.edge_count())
    )
    at_least = "" if trust_in_whole(session.base).complete else "at least "
    parts: list[Part] = [
        *wrap(
            f"{count_of(files, 'file')}, {at_least}{count_of(includes, 'include')}", width, "bold"
        )
    ]
    costs, basis = if_ready(lambda: session.costs(graph)), if_ready(session.basis)
    if costs and basis:
        short = f"{count_of(len(basis.roots), 'root')} read {costs.total:,} {basis.unit} in total"
        parts += wrap(f"Total {costs.total:,}. {basis.description}" if roomy else short, width)
    parts += [*caveat_rows(trust_in_whole(session.base), width), BLANK]
    parts += [
        way_to("top", "Heaviest, by share of the total"),
        *(if_ready(lambda: _heaviest(session, count)) or _PENDING),
        *gap,
    ]
    cuts = None
    if (
        costs
        and sum(costs.roots_reaching) > _STEPS_UNASKED
        and with_keys
        and not session.has_savings
    ):
        cuts = [note(f"  a long job here; {key_for('cuts')} starts it")]
    elif costs:  # one job at a time, so that the cheaper figures come first
        cuts = if_ready(lambda: _best_cuts(session, count))
    parts += [
        way_to("cuts", f"Best cuts, by {basis.unit if basis else 'what is'} saved"),
        *(cuts or _PENDING),
        *gap,
    ]
    parts.append(way_to("cycles", _cycles_title(session)))
    if with_keys:
        parts += [
            way_to("dirs", "Which folder includes which"),
            way_to("changes", "Changes against an older site"),
            way_to("sources", "What was read"),
        ]
    return Listing(parts, "Summary")
