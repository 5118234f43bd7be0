"""The heaviest files, with bars."""

from collections.abc import Hashable

from incmap_tui.analysis.costs import SORT_ORDERS
from incmap_tui.analysis.reach import trust_in_whole
from incmap_tui.model.text import change_in
from incmap_tui.views.answers.common import caveat_rows
from incmap_tui.views.cells import wrap
from incmap_tui.views.glyphs import bar
from incmap_tui.views.links import name_span, node_kind
from incmap_tui.views.navigation import Place
from incmap_tui.views.rows import BLANK, Listing, Row, Run
from incmap_tui.views.session import Session


def total_rows(session: Session, width: int) -> list[Row]:
    basis, before, after = (
        session.basis(),
        session.costs(session.base),
        session.costs(session.graph),
    )
    total = f"{after.total:,} {basis.unit}"
    if session.cuts:
        total = change_in(before.total, after.total, basis.unit)
    return [
        *wrap(f"Total {total}", width, "bold"),
        *wrap(basis.description, width),
        *caveat_rows(trust_in_whole(session.base), width),
    ]


def build(session: Session, place: Place, width: int) -> Listing:
    order = SORT_ORDERS[place.variant % len(SORT_ORDERS)]
    graph, nodes = session.graph, session.heaviest(order)
    costs, before = session.costs(graph), session.costs(session.base)
    figure = {
        "pulls-in": costs.pulls_in.__getitem__,
        "included-by": costs.included_by.__getitem__,
    }.get(order, costs.share)
    largest = figure(nodes[0]) if nodes else 0

    def draw(node: int, key: Hashable) -> Row:
        was = before.pulls_in[node]
        return Row(
            [
                (bar(figure(node), largest), "key"),
                (
                    f"{costs.share(node):8.1%}{costs.pulls_in[node]:10,}"
                    f"{costs.included_by[node]:13,}  ",
                    "",
                ),
                name_span(graph, node),
            ],
            [(f"pulls in was {was:,}" if was != costs.pulls_in[node] else "", "good")],
            key,
            node=node,
        )

    columns = (("share", 18), ("pulls-in", 10), ("included-by", 13))
    titles = "".join(
        (("▼" if name == order else "") + name.replace("-", " ")).rjust(size)
        for name, size in columns
    )
    header = Row([(titles + "  file", "heading")], is_heading=True)
    parts = [*total_rows(session, width), BLANK, header, Run(nodes, node_kind(graph, "top", draw))]
    return Listing(parts, "Heaviest files", "shares overlap; ? explains the columns")  # type: ignore[arg-type]
