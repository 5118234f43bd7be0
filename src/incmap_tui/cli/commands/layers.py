"""`incmap layers`: one map, row by row."""

import os

from incmap_tui.cli import options
from incmap_tui.cli.context import Context
from incmap_tui.cli.finding import choose_input
from incmap_tui.cli.layer_report import LayerReport, open_views, report_lines, views_of_all_maps
from incmap_tui.cli.pipes import as_file
from incmap_tui.model.errors import InputError, UserError
from incmap_tui.model.file_types import is_c_family
from incmap_tui.model.graph import Direction
from incmap_tui.model.project import Project
from incmap_tui.queries.graph_view import GraphView, view_full_graph
from incmap_tui.queries.scope import Scope


def add_arguments(parser: options.Parser) -> None:
    parser.add_path(
        "target", metavar="MAP", help="a map file, - for standard input, or a FILE with --docs"
    )
    options.add_input_options(parser)
    options.add_json(parser)
    parser.add_argument(
        "--included-by", action="store_true", help="for a FILE, its included-by graph"
    )
    parser.add_argument(
        "--full", action="store_true", help="for a FILE, the full graph in rows of our own"
    )


def run(context: Context) -> int:
    target = as_file(context.args.target)
    if os.path.isdir(target):
        raise InputError(target, "a folder: name one map, or a FILE with --docs")
    exists = os.path.lexists(target)
    if context.args.docs or context.args.demo or context.args.build or context.args.scan:
        scope = context.scope
        if exists and (views := open_views(scope, _drawings_in(scope.project, target))):
            return _print(context, scope, views)
        if is_c_family(target) or not exists:
            return _run_on_file(context, target)
    elif is_c_family(target) and _has_project(context):
        return _run_on_file(context, target)
    scope = context.scope_of(context.load([target]))
    return _print(context, scope, views_of_all_maps(scope, target))


def _has_project(context: Context) -> bool:
    try:
        return bool(choose_input(context.args, []).paths)
    except UserError:
        return False


def _drawings_in(project: Project, path: str) -> list[int]:
    wanted = os.path.abspath(path)
    found = []
    for index, ref in enumerate(project.drawings):
        folder = project.folders[ref.folder].path
        if wanted in (os.path.join(folder, ref.file), os.path.join(folder, ref.twin)):
            found.append(index)
    return found


def _run_on_file(context: Context, text: str) -> int:
    scope, node = context.scope, context.find_file(text)
    direction = Direction(context.args.included_by)
    index = None if context.args.full else scope.project.own_drawing(node, direction)
    views = [] if index is None else open_views(scope, [index])
    graph = context.shown_graph(scope.graph, node, direction)
    views = views or [scope.ask(view_full_graph, graph, node, direction)]
    return _print(context, scope, views)


def _print(context: Context, scope: Scope, views: list[GraphView]) -> int:
    if context.args.json:
        maps = [LayerReport(scope, view).fields() for view in views]
        context.print_json(maps[0] if len(maps) == 1 else maps[0] | {"maps": maps})
    else:
        context.print_lines(report_lines(scope, views))
    return 0
