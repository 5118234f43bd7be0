"""Adding to a loaded project what a checkout shows. Files keep their ids and their indexes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from incmap_tui.model.evidence import Origin
from incmap_tui.model.graph import Edge, Graph, Kind, Known
from incmap_tui.model.project import Project

T = TypeVar("T")


@dataclass
class Amendments:
    """Included nodes are named by key, since an external may be new."""

    includes: dict[int, dict[str, Origin]] = field(default_factory=lambda: defaultdict(dict))
    removed: set[Edge] = field(default_factory=set)
    paths: dict[int, str] = field(default_factory=dict)

    def add_include(self, includer: int, key: str, origin: Origin) -> None:
        includes = self.includes[includer]
        includes[key] = min(origin, includes.get(key, origin))


def _merged_includes(graph: Graph, node: int, amendments: Amendments) -> dict[str, Origin]:
    merged = {
        graph.keys[target]: origin
        for target, origin in graph.includes_with_origins(node)
        if (node, target) not in amendments.removed
    }
    for key, origin in amendments.includes.get(node, {}).items():
        merged[key] = min(origin, merged.get(key, origin))
    return merged


def with_node_order(project: Project, keys: list[str]) -> Project:
    """Put what is known of each node in the order of these keys, of which new ones are externals.

    The caller must then renumber the includes.
    """
    graph = project.graph
    before = [graph.by_key.get(key) for key in keys]

    def column(values: Sequence[T], for_new: T) -> list[T]:
        return [for_new if old is None else values[old] for old in before]

    def texts(values: Sequence[str]) -> list[str]:
        return [text or key for text, key in zip(column(values, ""), keys, strict=True)]

    ordered = replace(
        graph,
        keys=keys,
        ids=texts(graph.ids),
        labels=texts(graph.labels),
        names=[n or key[1:-1] for n, key in zip(column(graph.names, ""), keys, strict=True)],
        paths=column(graph.paths, ""),
        source_ids=column(graph.source_ids, ""),
        briefs=column(graph.briefs, ""),
        kinds=bytes(column(graph.kinds, Kind.EXTERNAL)),
        known=bytes(column(graph.known, Known.ALL)),
        includes=column(graph.includes, ()),
        origins=column(graph.origins, b""),
        weights={unit: column(weights, None) for unit, weights in graph.weights.items()},
    )
    return replace(
        project,
        graph=ordered,
        node_folders=column(project.node_folders, 0),
        listings=column(project.listings, ""),
        hrefs=column(project.hrefs, ""),
    )


def amend(project: Project, amendments: Amendments) -> Project:
    graph = project.graph
    added = {key for includes in amendments.includes.values() for key in includes}
    files = graph.kinds.count(Kind.FILE)
    keys = [*graph.keys[:files], *sorted({*graph.keys[files:], *(added - graph.by_key.keys())})]
    number_of = {key: number for number, key in enumerate(keys)}
    before = map(graph.by_key.get, keys)
    merged = [{} if old is None else _merged_includes(graph, old, amendments) for old in before]
    table = sorted({origin for includes in merged for origin in includes.values()})
    ordered = with_node_order(project, keys)
    paths = list(ordered.graph.paths)
    for node, path in amendments.paths.items():
        paths[node] = path
    amended = replace(
        ordered.graph,
        paths=paths,
        includes=[tuple(map(number_of.__getitem__, includes)) for includes in merged],
        origins=[bytes(map(table.index, includes.values())) for includes in merged],
        origin_table=table,
        lines={
            (number_of[graph.keys[source]], number_of[graph.keys[target]]): line
            for (source, target), line in graph.lines.items()
        },
    )
    return replace(ordered, graph=amended)
