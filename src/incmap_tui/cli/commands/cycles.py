"""`incmap cycles`: files that include one another."""

from collections.abc import Iterator

from incmap_tui.cli import options
from incmap_tui.cli.context import Context
from incmap_tui.cli.formatting import cycle_fields, cycle_lines
from incmap_tui.model.graph import Graph
from incmap_tui.model.text import count_of
from incmap_tui.queries.structure import Cycles, list_cycles


def add_arguments(parser: options.Parser) -> None:
    options.add_input_options(parser)
    options.add_json(parser)
    parser.add_argument(
        "--all", action="store_true", help="unfold deliberate pairs such as x.h and x-inl.h"
    )


def _lines(graph: Graph, cycles: Cycles, *, unfold: bool) -> Iterator[str]:
    yield f"{count_of(len(cycles.all), 'cycle')}."
    for cycle in cycles.all if unfold else cycles.accidental:
        yield from cycle_lines(graph, cycle)
    if cycles.deliberate and not unfold:
        pairs = count_of(len(cycles.deliberate), "deliberate pair")
        yield f"\n{pairs} like x.h and x-inl.h folded; --all lists them."


def run(context: Context) -> int:
    graph = context.graph
    cycles = context.scope.ask(list_cycles, graph)
    if context.args.json:
        records = [cycle_fields(graph, cycle) for cycle in cycles.all]
        context.print_json({"cycles": records}, cycles.trust)
    else:
        context.print_lines(_lines(graph, cycles, unfold=context.args.all), cycles.trust)
    return 0
