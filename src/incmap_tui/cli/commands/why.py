"""`incmap why`: why one file includes another."""

from collections.abc import Iterator

from incmap_tui.cli import options
from incmap_tui.cli.context import Context
from incmap_tui.cli.formatting import chain_lines, edge_text, ids_of
from incmap_tui.model.graph import Graph
from incmap_tui.model.text import count_of
from incmap_tui.queries.why import Chain, SmallestCut, find_chain, find_smallest_cut


def add_arguments(parser: options.Parser) -> None:
    parser.add_path("a", metavar="A")
    parser.add_path("b", metavar="B")
    options.add_input_options(parser)
    options.add_json(parser)


def _lines(graph: Graph, chain: Chain, cut: SmallestCut) -> Iterator[str]:
    known, at_least = ("", "") if chain.trust.complete else (" known", "at least ")
    a, b = graph.ids[chain.nodes[0]], graph.ids[chain.nodes[-1]]
    yield f"Shortest{known} chain, {count_of(len(chain.nodes) - 1, 'step')}:"
    yield from chain_lines(graph, chain.nodes)
    if not cut.is_possible:
        yield "\nNo cut frees it: the compiler, or one of its flags, forces it in."
        return
    yield f"\nTo free {a} of {b}, {at_least}{count_of(len(cut.edges), 'include')} must go:"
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
        ending = "." if chain.trust.complete else " by any known include."
        line = f"{graph.ids[source]} does not reach {graph.ids[target]}{ending}"
        context.print_lines([line, *context.branches_hint], chain.trust)
    elif source == target:
        context.print_lines([f"{graph.ids[source]} is that file itself."])
    else:
        context.print_lines(_lines(graph, chain, cut), chain.trust)
    return 0 if chain.nodes else 1
