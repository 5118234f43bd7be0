"""Changing one file in a scan's graph, with the result that merging it anew would give."""

from bisect import bisect
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

from incmap_tui.model.graph import Adjacency, Edge, Kind
from incmap_tui.model.project import Project
from incmap_tui.sources.amendments import with_node_order
from incmap_tui.sources.interface import NodeRecord
from incmap_tui.sources.scan.reading import ScannedFile
from incmap_tui.sources.scan.records import weights_of

T = TypeVar("T")


def with_lines(project: Project, node: int, old: ScannedFile, new: ScannedFile) -> Project:
    graph = project.graph
    moved = {a.line: b.line for a, b in zip(old.includes, new.includes, strict=True)}
    edges = graph.lines.keys() & {(node, target) for target in graph.includes[node]}
    lines = {**graph.lines, **{edge: moved[graph.lines[edge]] for edge in edges}}
    return _with_columns(project, graph.included_by, lines=lines)


def with_weights(project: Project, node: int, text: ScannedFile) -> Project:
    weights = {unit: list(own) for unit, own in project.graph.weights.items()}
    for unit, weight in weights_of(text).items():
        if unit in weights:
            weights[unit][node] = weight
    return _with_columns(project, project.graph.included_by, weights=weights)


def _with_columns(project: Project, included_by: Adjacency, **columns: Any) -> Project:
    """The look-up tables are carried over, as making them anew would take longer than the edit."""
    graph = replace(project.graph, **columns)
    vars(graph).update(included_by=included_by, by_id=project.graph.by_id)
    return replace(project, graph=graph)


def with_external(project: Project, key: str) -> Project:
    """Add an external that nothing includes yet, at its place in the order of ids."""
    graph = project.graph
    place = bisect(graph.ids, key, lo=graph.kinds.count(Kind.FILE))

    def renumbered(values: Mapping[Edge, T]) -> dict[Edge, T]:
        return {e if e[1] < place else (e[0], e[1] + 1): value for e, value in values.items()}

    longer = with_node_order(project, [*graph.keys[:place], key, *graph.keys[place:]])
    includes = list(longer.graph.includes)
    for node in set().union(*graph.included_by[place:]):
        includes[node] = tuple(target + (target >= place) for target in includes[node])
    return _with_columns(
        longer,
        [*graph.included_by[:place], (), *graph.included_by[place:]],
        includes=includes,
        lines=renumbered(graph.lines),
        conditions=renumbered(graph.conditions),
        other_fits=renumbered(graph.other_fits),
        edge_views=renumbered(graph.edge_views),
    )


def with_links(project: Project, node: int, record: NodeRecord) -> Project:
    """Give a file the includes of a record, whose targets must all be in the graph."""
    graph = project.graph
    numbers = {key: graph.by_id[key.removeprefix("/")] for key in record.includes}
    includes, origins = list(graph.includes), list(graph.origins)
    lines, conditions, included_by = dict(graph.lines), dict(graph.conditions), [*graph.included_by]
    for target in includes[node]:
        del lines[node, target]
        conditions.pop((node, target), None)
        included_by[target] = tuple(each for each in included_by[target] if each != node)
    includes[node] = tuple(numbers[key] for key in record.includes)
    origins[node] = bytes(map(graph.origin_table.index, record.includes.values()))
    lines.update(((node, numbers[key]), line) for key, line in (record.lines or {}).items())
    for key, condition in (record.conditions or {}).items():
        conditions[node, numbers[key]] = condition
    for target in includes[node]:
        included_by[target] = tuple(sorted([*included_by[target], node]))
    return _with_columns(
        project, included_by, includes=includes, origins=origins, lines=lines, conditions=conditions
    )
