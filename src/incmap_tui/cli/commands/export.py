"""`incmap export`: the graph for other tools."""

from collections.abc import Iterable

from incmap_tui.cli import options
from incmap_tui.cli.context import Context
from incmap_tui.export.graphs import FORMATS, node_link
from incmap_tui.model.graph import Direction
from incmap_tui.queries.dependencies import find_dependencies


def add_arguments(parser: options.Parser) -> None:
    parser.add_path("file", metavar="FILE", nargs="?", help="only this file and what it reaches")
    options.add_input_options(parser)
    parser.add_argument("--format", choices=tuple(FORMATS), default="json", help="(default: json)")
    parser.add_argument(
        "--included-by", action="store_true", help="for a FILE, what reaches it instead"
    )
    options.add_depth(parser)


def run(context: Context) -> int:
    args, graph = context.args, context.graph
    nodes: Iterable[int] | None = graph.nodes() if graph.excluded else None
    if args.file:
        starts, direction = (context.find_file(args.file),), Direction(args.included_by)
        found = context.scope.ask(find_dependencies, graph, starts, direction, args.depth)
        nodes = found.reach.depth_of
    # As a part of the whole graph, so that the export records which lists it has shortened.
    context.print_document(FORMATS[args.format](node_link(context.scope.project.graph, nodes)))
    return 0
