"""`incmap why`: why one file includes another."""

from collections.abc import Iterator
from typing import NamedTuple

from incmap_tui.analysis.selection import matching_or_inside
from incmap_tui.cli import options
from incmap_tui.cli.context import Context
from incmap_tui.cli.formatting import chain_lines, edge_text, ids_of
from incmap_tui.model.errors import UserError
from incmap_tui.model.globs import has_wildcard
from incmap_tui.model.graph import Edge, Graph
from incmap_tui.model.text import clean, ends_with_path
from incmap_tui.queries.why import (
    Chain,
    SmallestCut,
    explain_between,
    find_chain,
    find_smallest_cut,
)


class _End(NamedTuple):
    name: str
    nodes: frozenset[int]
    is_glob: bool


def add_arguments(parser: options.Parser) -> None:
    parser.add_path("a", metavar="A", help="a file, a folder or a glob")
    parser.add_path("b", metavar="B", help="likewise")
    options.add_input_options(parser)
    options.add_json(parser)


def _lines(graph: Graph, chain: Chain, cut: SmallestCut, a: str, b: str) -> Iterator[str]:
    yield f"{chain.title}:"
    yield from chain_lines(graph, chain.nodes)
    yield "\n" + cut.verdict(chain, f"free {a} of {b}") + (":" if cut.is_possible else "")
    for edge in cut.edges:
        yield f"  {edge_text(graph, edge)}"


def _find_end(context: Context, text: str) -> _End:
    """A file of the project comes first, then a folder or a glob, and then an external."""
    graph = context.graph
    nodes = [] if text in graph.by_id else matching_or_inside(graph, text)
    is_file_name = any(ends_with_path(graph.location(n), text.removeprefix("./")) for n in nodes)
    is_external_name = not has_wildcard(text) and all(map(graph.is_external, nodes))
    if nodes and not (is_file_name or is_external_name):
        return _End(clean(text), frozenset(nodes), is_glob=True)
    if not nodes and "*" in text and text not in graph.by_id:
        raise UserError(clean(f"{text} matches no file"))
    node = context.find_file(text)
    return _End(graph.ids[node], frozenset([node]), is_glob=False)


def _explain(context: Context, a: _End, b: _End) -> tuple[Chain, SmallestCut]:
    scope, graph, keeps = context.scope, context.graph, frozenset[Edge]()
    if not (a.is_glob or b.is_glob):
        (source,), (target,) = a.nodes, b.nodes
        chain = scope.ask(find_chain, graph, source, target)
        return chain, scope.ask(find_smallest_cut, graph, source, target, keeps)
    if a.nodes == b.nodes:
        raise UserError(f"{a.name} and {b.name} are the same files")
    # A file that fits both ends counts for the end that lies inside the other, and else for B.
    if a.nodes < b.nodes:
        return scope.ask(explain_between, graph, a.nodes, b.nodes - a.nodes, keeps)
    return scope.ask(explain_between, graph, a.nodes - b.nodes, b.nodes, keeps)


def run(context: Context) -> int:
    context.do_without_costs(system_headers=True)
    graph = context.graph
    a, b = _find_end(context, context.args.a), _find_end(context, context.args.b)
    chain, cut = _explain(context, a, b)
    if context.args.json:
        edges = [ids_of(graph, edge) for edge in cut.edges]
        context.print_json({"chain": ids_of(graph, chain.nodes), "cut": edges}, chain.trust)
    elif not chain.nodes:
        line = chain.not_reached(a.name, b.name) + "."
        context.print_lines([line, *context.branches_hint], chain.trust)
    elif a.nodes == b.nodes:
        context.print_lines([f"{a.name} is that file itself."])
    else:
        context.print_lines(_lines(graph, chain, cut, a.name, b.name), chain.trust)
    return 0 if chain.nodes else 1
