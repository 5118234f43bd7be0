"""`incmap rdeps` says what includes some files, or those that changed since a revision."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from incmap_tui.analysis.selection import UnknownFile, find_file
from incmap_tui.cli import options
from incmap_tui.cli.context import Context
from incmap_tui.cli.formatting import (
    dependency_counts,
    dependency_fields,
    ids_of,
    section_lines,
    tree_lines,
)
from incmap_tui.cli.link_names import link_names
from incmap_tui.model.errors import UserError
from incmap_tui.model.evidence import Trust
from incmap_tui.model.graph import Direction, Graph
from incmap_tui.queries.dependencies import find_dependencies, find_impact

if TYPE_CHECKING:
    from incmap_tui.queries.affected import Affected


def add_arguments(parser: options.Parser) -> None:
    parser.add_path("files", metavar="FILE", nargs="*")
    options.add_input_options(parser)
    options.add_since(parser, "take the files that changed since git's merge base of REV and HEAD")
    options.add_json(parser)
    options.add_depth(parser)
    options.add_names(parser)
    parser.add_argument(
        "--roots-only", action="store_true", help="print just the roots, one a line"
    )
    options.add_setting(parser, "roots")


def _print_roots(context: Context, roots: list[str], trust: Trust) -> None:
    context.print_document("".join(root + "\n" for root in roots))
    for caveat in trust.caveats:
        context.warn(caveat)


def _names_only_project_files(context: Context) -> bool:
    graph = context.graph
    try:
        return not any(graph.is_external(find_file(graph, text, "")) for text in context.args.files)
    except UnknownFile:
        return False


def _report_files(context: Context) -> None:
    if context.scope.project.is_scan and not _names_only_project_files(context):
        context.do_without_costs(system_headers=True)
    graph, limit, direction = context.graph, context.args.depth, Direction.INCLUDED_BY
    starts = tuple(dict.fromkeys(map(context.find_file, context.args.files)))
    impact = context.scope.ask(find_impact, graph, starts, None)  # a rebuild knows no depth
    includers = impact.includers
    trust, roots = includers.reach.trust, ids_of(graph, impact.rebuilt_roots)
    if limit:
        includers = context.scope.ask(find_dependencies, graph, starts, direction, limit)
    context.warn_of_few_roots()
    names = link_names(context, starts, includers.graph, direction)
    if context.args.json:
        fields = dependency_fields(graph, starts[0], includers) | names.fields
        context.print_json(fields | {"files": ids_of(graph, starts), "roots": roots}, trust)
    elif context.args.roots_only:
        _print_roots(context, roots, trust)
    else:
        for start in starts:
            context.print_lines(tree_lines(includers.graph, start, direction, limit, names.remarks))
        counts = dependency_counts(includers, direction, limit)
        rebuilds = f"A change rebuilds {impact.all_roots.share(len(roots), trust)}."
        hint = [] if includers.direct and roots else context.branches_hint
        context.print_lines([counts, rebuilds, *hint, *names.closing_lines], trust)


def _affected_lines(graph: Graph, affected: Affected) -> Iterator[str]:
    yield affected.headline
    yield from section_lines("Changed files", ids_of(graph, affected.changed))
    yield from section_lines("Removed files", affected.removed_ids)
    for title, nodes in affected.groups:
        yield from section_lines(title, ids_of(graph, nodes))


def _report_changes(context: Context) -> None:
    from incmap_tui.queries.affected import find_affected  # it brings the comparisons and the cuts

    args = context.args
    context.scan_for_revision()
    old = context.load_revision(context.choose_named_inputs(), args.since)
    graph, affected = context.graph, context.scope.ask(find_affected, old)
    roots = ids_of(graph, affected.rebuilt_roots)
    context.warn_of_few_roots()
    if args.json:
        near = [n for n, depth in affected.depth_of.items() if depth <= (args.depth or depth)]
        fields: dict[str, object] = {
            "files": ids_of(graph, affected.changed),
            "removed_files": affected.removed_ids,
            "direct": ids_of(graph, affected.direct),
            "all": ids_of(graph, sorted(near)),
            "roots": roots,
            "tests": ids_of(graph, affected.tests),
        }
        context.print_json(fields, affected.trust)
    elif args.roots_only:
        _print_roots(context, roots, affected.trust)
    else:
        context.print_lines(_affected_lines(graph, affected), affected.trust)


def run(context: Context) -> int:
    if bool(context.args.files) == (context.args.since is not None):
        raise UserError("rdeps needs either FILE or --since REV")
    if context.args.names and not context.args.files:
        raise UserError("--names needs FILE, and not --since")
    context.do_without_costs(system_headers=False)
    if context.args.files:
        _report_files(context)
    else:
        _report_changes(context)
    return 0
