"""`incmap why`: why one file includes another."""

from collections.abc import Iterator

from incmap_tui.cli import options
from incmap_tui.cli.context import Context
from incmap_tui.cli.formatting import chain_lines, edge_text, ids_of
from incmap_tui.model.graph import Graph
from incmap_tui.queries.why import Chain, SmallestCut, find_chain, find_smallest_cut


def add_arguments(parser: options.Parser) -> None:
    parser.add_path("a", metavar="A")
    parser.add_path("b", metavar="B")
    options.add_input_options(parser)
    options.add_json(parser)


def _lines(graph: Graph, chain: Chain, cut: SmallestCut) -> Iterator[str]:
    a, b = graph.ids[chain.nodes[0]], graph.ids[chain.nodes[-1]]
    yield f"{chain.title}:"
    yield from chain_lines(graph, chain.nodes)
    yield "\n" + cut.verdict(chain, f"free {a} of {b}") + (":" if cut.is_possible else "")
    for edge in cut.edges:
        yield f"  {edge_text(graph, edge)}"


def run(context: Context) -> int:
    graph = context.graph
    source, target = context.find_file(context.args.a), context.find_file(context.args.b)
    chain = context.scope.ask(find_chain, graph, source, target)
    cut = context.scope.ask(find_smallest_cut, graph, source, target, frozenset())
    if context.args.json:
        edges = [ids_of(graph, edge) for edge in cut.edges]
        context.print_json({"chain": ids_of(graph, chain.nodes), "cut": edges}, chain.trust)
    elif not chain.nodes:
        line = chain.not_reached(graph.ids[source], graph.ids[target]) + "."
        context.print_lines([line, *context.branches_hint], chain.trust)
    elif source == target:
        context.print_lines([f"{graph.ids[source]} is that file itself."])
    else:
        context.print_lines(_lines(graph, chain, cut), chain.trust)
    return 0 if chain.nodes else 1
