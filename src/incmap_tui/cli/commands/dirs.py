"""`incmap dirs`: which folder includes which."""

from collections.abc import Iterator

from incmap_tui.analysis.folder_fixes import FEW_INCLUDES, Fixes
from incmap_tui.analysis.folders import FolderGraph
from incmap_tui.cli import options
from incmap_tui.cli.context import Context
from incmap_tui.cli.formatting import edge_text, ids_of, include_text
from incmap_tui.model.graph import Graph
from incmap_tui.model.text import count_of
from incmap_tui.queries.structure import find_fixes, group_by_folder
from incmap_tui.rules.checking import group_by_layer
from incmap_tui.rules.rule_set import read_rules


def add_arguments(parser: options.Parser) -> None:
    options.add_input_options(parser)
    options.add_json(parser)
    options.add_depth(
        parser, "folder levels below the common prefix (default: the first to spread the files)"
    )
    parser.add_argument(
        "--includes", action="store_true", help="list the includes behind each count"
    )
    parser.add_argument(
        "--fixes", action="store_true", help="rank the moves and cuts that remove upward includes"
    )


def _fields(graph: Graph, folders: FolderGraph) -> dict[str, object]:
    return {
        "prefix": folders.prefix,
        "depth": folders.depth,
        "folders": folders.folders,
        "edges": [
            {
                "source": folders.folders[source],
                "target": folders.folders[target],
                "count": len(edges),
                "against_grain": folders.is_upward(source, target),
                "includes": [ids_of(graph, edge) for edge in edges],
            }
            for source, targets in enumerate(folders.links)
            for target, edges in targets.items()
        ],
    }


def _lines(graph: Graph, folders: FolderGraph, *, every_include: bool) -> Iterator[str]:
    under = f" of {folders.prefix.rstrip('/')}" if folders.prefix else ""
    yield (f"Folders{under} at depth {folders.depth}, from the leaves up. ! marks upward includes.")
    for source in range(len(folders.folders)):
        yield f"\n{folders.title(source)} ({count_of(folders.file_counts[source], 'file')})"
        for target, edges in folders.links[source].items():
            mark = "!" if folders.is_upward(source, target) else " "
            yield f"{mark} {len(edges):6,} → {folders.title(target)}"
            if every_include:
                yield from (f"{'':13}{edge_text(graph, edge)}" for edge in edges)


def _fix_fields(graph: Graph, folders: FolderGraph, fixes: Fixes) -> dict[str, object]:
    return {
        "prefix": folders.prefix,
        "folders": folders.folders,
        "upward": fixes.upward,
        "moves": [
            {
                "component": move.name,
                "files": ids_of(graph, move.files),
                "source": folders.folders[move.source],
                "target": folders.folders[move.target],
                "removes": move.removes,
                "mended": [ids_of(graph, edge) for edge in move.mended],
                "broken": [ids_of(graph, edge) for edge in move.broken],
            }
            for move in fixes.moves
        ],
        "cuts": [
            {
                "source": folders.folders[cut.source],
                "target": folders.folders[cut.target],
                "includes": [ids_of(graph, edge) for edge in cut.includes],
            }
            for cut in fixes.cuts
        ],
    }


def _fix_lines(
    graph: Graph, folders: FolderGraph, fixes: Fixes, *, every_include: bool
) -> Iterator[str]:
    yield fixes.headline
    if fixes.moves:
        yield "\nremoves  move, each after those above"
    for move in fixes.moves:
        yield f"{move.removes:7,}  {move.name} → {folders.title(move.target)}"
        if every_include:
            yield from (f"{'':9}- {include_text(graph, edge)}" for edge in move.mended)
            yield from (f"{'':9}+ {include_text(graph, edge)}" for edge in move.broken)
    if fixes.cuts:
        yield "\nremoves  then cut, so that one no longer uses the other"
    for source, target, includes in fixes.cuts:
        yield f"{len(includes):7,}  {folders.title(source)} → {folders.title(target)}"
        if every_include or len(includes) <= FEW_INCLUDES:
            yield from (f"{'':11}{include_text(graph, edge)}" for edge in includes)


def _print_fixes(context: Context) -> None:
    scope, graph, args = context.scope, context.graph, context.args
    folders, trust = scope.ask(group_by_folder, graph, args.depth)
    rules = read_rules(context.project_file, context.settings)
    if rules.layers and args.depth is None:
        folders = scope.ask(group_by_layer, graph, rules)
    fixes = scope.ask(find_fixes, graph, folders)
    if args.json:
        context.print_json(_fix_fields(graph, folders, fixes), trust)
    else:
        context.print_lines(_fix_lines(graph, folders, fixes, every_include=args.includes), trust)


def run(context: Context) -> int:
    context.do_without_costs(system_headers=False)
    if context.args.fixes:
        _print_fixes(context)
        return 0
    graph = context.graph
    folders, trust = context.scope.ask(group_by_folder, graph, context.args.depth)
    if context.args.json:
        context.print_json(_fields(graph, folders), trust)
    else:
        context.print_lines(_lines(graph, folders, every_include=context.args.includes), trust)
    return 0
