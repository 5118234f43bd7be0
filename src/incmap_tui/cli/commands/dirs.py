"""`incmap dirs`: which folder includes which."""

from collections.abc import Iterator

from incmap_tui.analysis.folders import FolderGraph
from incmap_tui.cli import options
from incmap_tui.cli.context import Context
from incmap_tui.cli.formatting import edge_text, ids_of
from incmap_tui.model.graph import Graph
from incmap_tui.model.text import count_of
from incmap_tui.queries.structure import group_by_folder


def add_arguments(parser: options.Parser) -> None:
    options.add_input_options(parser)
    options.add_json(parser)
    options.add_depth(
        parser, "folder levels below the common prefix (default: the first to spread the files)"
    )
    parser.add_argument(
        "--includes", action="store_true", help="list the includes behind each count"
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


def run(context: Context) -> int:
    graph = context.graph
    folders, trust = context.scope.ask(group_by_folder, graph, context.args.depth)
    if context.args.json:
        context.print_json(_fields(graph, folders), trust)
    else:
        context.print_lines(_lines(graph, folders, every_include=context.args.includes), trust)
    return 0
