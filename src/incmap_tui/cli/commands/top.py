"""`incmap top`: the heaviest files."""

from collections.abc import Iterator

from incmap_tui.analysis.costs import SORT_ORDERS
from incmap_tui.cli import options
from incmap_tui.cli.context import Context
from incmap_tui.model.glyphs import bar
from incmap_tui.model.graph import Graph
from incmap_tui.queries.costs import Heaviest, find_heaviest

_COLUMNS = """columns:
  share        The part of the total that comes in with this file; shares overlap.
  pulls in     The weight of all that the file reaches, each once.
  included by  How many files reach it, directly or not."""


def add_arguments(parser: options.Parser) -> None:
    parser.epilog = _COLUMNS
    options.add_input_options(parser)
    options.add_json(parser)
    parser.add_argument(
        "--sort", choices=SORT_ORDERS, default="share", help="the column to sort by"
    )
    options.add_limit(parser)
    options.add_cost_options(parser)


def _fields(graph: Graph, heaviest: Heaviest) -> dict[str, object]:
    costs, weighting = heaviest.costs, heaviest.weighting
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
            }
            for node in heaviest.nodes
        ],
        "unweighed": weighting.unweighed,
    }


def _lines(graph: Graph, heaviest: Heaviest) -> Iterator[str]:
    costs, weighting = heaviest.costs, heaviest.weighting
    largest = max(map(costs.share, heaviest.nodes), default=0)
    yield f"Total: {weighting.unit.amount(costs.total)}. {weighting.description}\n"
    yield f"{'share':>6} {'':10} {'pulls in':>9} {'included by':>12}  file"
    for node in heaviest.nodes:
        share = f"{costs.share(node):6.1%} {bar(costs.share(node), largest)}"
        pulls_in = weighting.unit.figure(costs.pulls_in[node])
        yield f"{share} {pulls_in:>9} {costs.included_by[node]:12,}  {graph.ids[node]}"


def run(context: Context) -> int:
    heaviest = context.scope.ask(find_heaviest, context.graph, context.args.sort)
    context.warn_of_few_roots()
    shown = heaviest._replace(nodes=heaviest.nodes[: context.args.limit or None])
    if context.args.json:
        context.print_json(_fields(context.graph, shown), shown.trust)
    else:
        context.print_lines(_lines(context.graph, shown), shown.trust)
    return 0
