"""`incmap deps`: what a file pulls in."""

from incmap_tui.cli import options
from incmap_tui.cli.context import Context
from incmap_tui.cli.formatting import dependency_counts, dependency_fields, tree_lines
from incmap_tui.cli.link_names import link_names
from incmap_tui.model.graph import Direction
from incmap_tui.queries.dependencies import find_dependencies


def add_arguments(parser: options.Parser) -> None:
    parser.add_path("file", metavar="FILE")
    options.add_input_options(parser)
    options.add_json(parser)
    options.add_depth(parser)
    options.add_names(parser)


def run(context: Context) -> int:
    context.do_without_costs(system_headers=True)
    graph, limit, direction = context.graph, context.args.depth, Direction.INCLUDES
    start = context.find_file(context.args.file)
    found = context.scope.ask(find_dependencies, graph, (start,), direction, limit)
    shown = context.shown_graph(graph, start, direction)
    listed = context.scope.ask(find_dependencies, shown, (start,), direction, limit)
    names = link_names(context, (start,), listed.graph, direction)
    if context.args.json:
        # A build's system headers are facts; a scan's are only this machine's.
        given = found if graph.compilations else listed
        context.print_json(dependency_fields(graph, start, given) | names.fields, found.reach.trust)
        return 0
    lines = [*tree_lines(listed.graph, start, direction, limit, names.remarks)]
    lines.append(dependency_counts(listed, direction, limit))
    if folded := found.reach.others - listed.reach.others:
        lines.append(f"System headers bring in {folded:,} more; --system-headers lists them.")
    context.print_lines([*lines, *names.closing_lines], found.reach.trust)
    return 0
