"""`incmap rdeps`: what includes some files."""

from incmap_tui.analysis.costs import SOURCE_FILES
from incmap_tui.cli import options
from incmap_tui.cli.context import Context
from incmap_tui.cli.formatting import dependency_counts, dependency_fields, ids_of, tree_lines
from incmap_tui.model.graph import Direction
from incmap_tui.queries.dependencies import Impact, find_impact


def add_arguments(parser: options.Parser) -> None:
    parser.add_path("files", metavar="FILE", nargs="+")
    options.add_input_options(parser)
    options.add_json(parser)
    options.add_depth(parser)
    parser.add_argument(
        "--roots-only", action="store_true", help="print just the roots, one a line"
    )
    options.add_setting(parser, "roots")


def _rebuilds_line(impact: Impact, limit: int | None) -> str:
    at_least = "" if impact.includers.reach.trust.complete and not limit else "at least "
    roots = impact.all_roots.counted
    if impact.all_roots.rule != SOURCE_FILES:
        roots += f" ({impact.all_roots.rule})"
    return f"A change rebuilds {at_least}{len(impact.rebuilt_roots):,} of {roots}."


def run(context: Context) -> int:
    graph, limit, direction = context.graph, context.args.depth, Direction.INCLUDED_BY
    starts = tuple(dict.fromkeys(map(context.find_file, context.args.files)))
    impact = context.scope.ask(find_impact, graph, starts, limit)
    trust, roots = impact.includers.reach.trust, ids_of(graph, impact.rebuilt_roots)
    context.warn_of_few_roots()
    if context.args.json:
        fields = dependency_fields(graph, starts[0], impact.includers)
        context.print_json(fields | {"files": ids_of(graph, starts), "roots": roots}, trust)
    elif context.args.roots_only:
        context.print_document("".join(root + "\n" for root in roots))
        for caveat in trust.caveats:
            context.warn(caveat)
    else:
        for start in starts:
            context.print_lines(tree_lines(impact.includers.graph, start, direction, limit))
        counts = dependency_counts(impact.includers, direction, limit)
        hint = [] if impact.includers.direct and roots else context.branches_hint
        context.print_lines([counts, _rebuilds_line(impact, limit), *hint], trust)
    return 0
