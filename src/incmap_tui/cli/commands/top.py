"""`incmap top`: the heaviest files."""

from collections.abc import Iterator

from incmap_tui.analysis.costs import SORT_ORDERS
from incmap_tui.cli import options
from incmap_tui.cli.context import Context
from incmap_tui.model.glyphs import bar
from incmap_tui.model.graph import Graph
from incmap_tui.queries.churn import CHURN_ORDER, Churn, find_churn
from incmap_tui.queries.costs import Heaviest, find_heaviest
from incmap_tui.queries.times import TimeSplit, split_time

_COLUMNS = """columns:
  share        The part of the total that comes in with this file; shares overlap.
  pulls in     The weight of all that the file reaches, each once.
  included by  How many files reach it, directly or not.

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
    options.add_limit(parser)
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
                **churn_fields(node),
            }
            for node in heaviest.nodes
        ],
        "unweighed": weighting.unweighed,
        "estimate": weighting.is_estimate,
        **history,
    }


def _lines(graph: Graph, heaviest: Heaviest, split: TimeSplit) -> Iterator[str]:
    costs, weighting = heaviest.costs, heaviest.weighting
    largest = max(map(costs.share, heaviest.nodes), default=0)
    yield f"Total: {weighting.unit.amount(costs.total)}. {weighting.description}"
    yield f"{split}\n" if split.sources else ""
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


def run(context: Context) -> int:
    args, graph = context.args, context.graph
    churn = context.scope.ask(find_churn, graph) if args.sort == CHURN_ORDER else None
    heaviest = context.scope.ask(find_heaviest, graph, SORT_ORDERS[0] if churn else args.sort)
    shown = heaviest._replace(nodes=(churn or heaviest).nodes[: args.limit or None])
    context.warn_of_few_roots()
    if churn and churn.history.caveat:
        context.warn(churn.history.caveat)
    split = context.scope.ask(split_time)
    if args.json:
        times = {"time_split": split._asdict()} if split.sources else {}
        context.print_json(_fields(graph, shown, churn) | times, shown.trust)
    elif churn:
        context.print_lines(_churn_lines(graph, churn, shown.nodes), shown.trust)
    else:
        context.print_lines([*_lines(graph, shown, split), *context.build_hint], shown.trust)
    return 0
