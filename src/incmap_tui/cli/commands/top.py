"""`incmap top`: the heaviest files."""

from collections.abc import Iterator
from dataclasses import replace

from incmap_tui.analysis.costs import SORT_ORDERS
from incmap_tui.cli import options
from incmap_tui.cli.context import Context
from incmap_tui.model.glyphs import bar
from incmap_tui.model.graph import Graph
from incmap_tui.model.text import count_of
from incmap_tui.queries.churn import CHURN_ORDER, Churn, find_churn
from incmap_tui.queries.costs import Heaviest, find_falls, find_heaviest
from incmap_tui.queries.times import TimeSplit, split_time
from incmap_tui.queries.unincluded import UNINCLUDED_CAVEAT, list_unincluded

_ROWS = 20
_MOST_READS_UNASKED = 2_000_000  # a few seconds of work
_COLUMNS = """columns:
  share        The part of the total that comes in with this file; shares overlap.
  pulls in     The weight of all that the file reaches, each once.
  included by  How many files reach it, directly or not.

With --sort added:
  added        What leaves the total with this file: it, and all that comes only through it.

With --sort churn:
  changes      The commits that touched this header.
  sources      The source files that a change to it rebuilds.
  rebuilds     The two multiplied."""


def add_arguments(parser: options.Parser) -> None:
    parser.epilog = _COLUMNS
    options.add_input_options(parser)
    options.add_json(parser)
    parser.add_argument(
        "--sort", choices=(*SORT_ORDERS, CHURN_ORDER), default="share", help="the column to sort by"
    )
    parser.add_argument(
        "--unincluded", action="store_true", help="list instead the headers that nothing includes"
    )
    options.add_limit(parser, None, "rows to show (default: 20, and all with --unincluded; 0: all)")
    options.add_cost_options(parser)


def _fields(graph: Graph, heaviest: Heaviest, churn: Churn | None) -> dict[str, object]:
    costs, weighting = heaviest.costs, heaviest.weighting

    def churn_fields(node: int) -> dict[str, object]:
        return {"changes": churn.changes[node], "rebuilds": churn.rebuilds(node)} if churn else {}

    history = (
        {"commits": churn.history.commits, "shallow": churn.history.is_cut_short} if churn else {}
    )
    return {
        "unit": weighting.unit.name,
        "roots": len(weighting.roots),
        "total": costs.total,
        "files": [
            {
                "id": graph.ids[node],
                "pulls_in": costs.pulls_in[node],
                "included_by": costs.included_by[node],
                "roots": costs.roots_reaching[node],
                "share": round(costs.share(node), 6),
                "added": costs.added[node] if costs.added else None,
                **churn_fields(node),
            }
            for node in heaviest.nodes
        ],
        "unweighed": weighting.unweighed,
        "estimate": weighting.is_estimate,
        **history,
    }


def _added_lines(graph: Graph, heaviest: Heaviest) -> Iterator[str]:
    costs, unit = heaviest.costs, heaviest.weighting.unit
    largest = max((costs.added[node] for node in heaviest.nodes), default=0)
    yield f"{'added':>6} {'':20} {'included by':>12}  file"
    for node in heaviest.nodes:
        added = costs.added[node]
        figures = f"{added / (costs.total or 1):6.1%} {bar(added, largest)} {unit.figure(added):>9}"
        yield f"{figures} {costs.included_by[node]:12,}  {graph.ids[node]}"


def _lines(graph: Graph, heaviest: Heaviest, split: TimeSplit) -> Iterator[str]:
    costs, weighting = heaviest.costs, heaviest.weighting
    largest = max(map(costs.share, heaviest.nodes), default=0)
    yield f"Total: {weighting.unit.amount(costs.total)}. {weighting.description}"
    yield f"{split}\n" if split.sources else ""
    if costs.added:
        yield from _added_lines(graph, heaviest)
        return
    yield f"{'share':>6} {'':10} {'pulls in':>9} {'included by':>12}  file"
    for node in heaviest.nodes:
        share = f"{costs.share(node):6.1%} {bar(costs.share(node), largest)}"
        pulls_in = weighting.unit.figure(costs.pulls_in[node])
        yield f"{share} {pulls_in:>9} {costs.included_by[node]:12,}  {graph.ids[node]}"


def _churn_lines(graph: Graph, churn: Churn, shown: list[int]) -> Iterator[str]:
    largest = max(map(churn.rebuilds, shown), default=0)
    yield f"Headers by the rebuilds that they caused in {churn.history.span}.\n"
    yield f"{'rebuilds':>9} {'':10} {'changes':>8} {'sources':>8}  file"
    for node in shown:
        rebuilds = f"{churn.rebuilds(node):9,} {bar(churn.rebuilds(node), largest)}"
        sources = churn.costs.roots_reaching[node]
        yield f"{rebuilds} {churn.changes[node]:8,} {sources:8,}  {graph.ids[node]}"


def _print_unincluded(context: Context) -> None:
    headers, trust = context.scope.ask(list_unincluded)
    shown = headers[: context.args.limit or None]
    if context.args.json:
        files = [{"id": header.id, "public": header.is_public} for header in shown]
        context.print_json({"count": len(headers), "files": files}, trust)
        return
    lines = [header.id + ("  (public)" if header.is_public else "") for header in shown]
    lines.append(f"Nothing is seen to include {count_of(len(headers), 'header')}.")
    context.print_lines(
        [*lines, UNINCLUDED_CAVEAT] if headers else ["Every header is included."], trust
    )


def _with_added(context: Context, heaviest: Heaviest) -> Heaviest:
    """Add the added sizes to another order, unless that would take long."""
    if heaviest.costs.added or sum(heaviest.costs.roots_reaching) > _MOST_READS_UNASKED:
        return heaviest
    added = context.scope.ask(find_falls, context.graph).added
    return heaviest._replace(costs=replace(heaviest.costs, added=added))


def run(context: Context) -> int:
    args, graph = context.args, context.graph
    if args.unincluded:
        _print_unincluded(context)
        return 0
    limit = _ROWS if args.limit is None else args.limit
    churn = context.scope.ask(find_churn, graph) if args.sort == CHURN_ORDER else None
    heaviest = context.scope.ask(find_heaviest, graph, "share" if churn else args.sort)
    shown = heaviest._replace(nodes=(churn or heaviest).nodes[: limit or None])
    context.warn_of_few_roots()
    if churn and churn.history.caveat:
        context.warn(churn.history.caveat)
    split = context.scope.ask(split_time)
    if args.json:
        times = {"time_split": split._asdict()} if split.sources else {}
        context.print_json(_fields(graph, _with_added(context, shown), churn) | times, shown.trust)
    elif churn:
        context.print_lines(_churn_lines(graph, churn, shown.nodes), shown.trust)
    else:
        context.print_lines([*_lines(graph, shown, split), *context.build_hint], shown.trust)
    return 0
