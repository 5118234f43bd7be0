"""`incmap export`: the graph for other tools."""

from collections.abc import Iterable

from incmap_tui.cli import options
from incmap_tui.cli.context import Context
from incmap_tui.export.graphs import FORMATS, node_link
from incmap_tui.model.graph import Direction
from incmap_tui.queries.dependencies import find_dependencies

_PICTURES = ("dot", "mermaid")
_MERMAID_EDGES, _MERMAID_TEXT = 500, 50_000  # its default limits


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
    starts: tuple[int, ...] = ()
    if args.file:
        starts, direction = (context.find_file(args.file),), Direction(args.included_by)
        found = context.scope.ask(find_dependencies, graph, starts, direction, args.depth)
        nodes = found.reach.depth_of
    elif args.depth or args.included_by:
        option = "--depth" if args.depth else "--included-by"
        context.warn(f"{option} needs a FILE to start from; this is the whole graph")
    if args.format in _PICTURES and not (args.system_headers or args.included_by):
        nodes = [n for n in nodes or graph.nodes() if not graph.is_folded(n) or n in starts]
    is_external = any(map(graph.is_external, starts))
    # As a part of the whole graph, so that the export records which lists it has shortened.
    data = node_link(
        context.scope.with_excluded, nodes, system_headers=args.system_headers or is_external
    )
    document = FORMATS[args.format](data)
    context.print_document(document)
    edges = len(data["edges"])
    if args.format == "mermaid" and (edges > _MERMAID_EDGES or len(document) > _MERMAID_TEXT):
        context.warn(
            f"Mermaid refuses over {_MERMAID_EDGES} edges or {_MERMAID_TEXT:,} characters. "
            f"This has {edges:,} and {len(document):,}: "
            "name a FILE with --depth, or use --format dot"
        )
    return 0
