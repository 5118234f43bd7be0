"""Gives a baseline some of today's includes, where it is known to have had them too."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from incmap_tui.analysis.reach import depths
from incmap_tui.model.graph import Edge, Graph

T = TypeVar("T")


def graft(old: Graph, new: Graph, earlier: Mapping[int, int], includes: Collection[Edge]) -> Graph:
    """Copy includes of the new graph to the old, with the outside headers that only they bring.

    `earlier` leads from new nodes to old ones, and has every includer.
    """
    targets = [target for _, target in includes if new.is_external(target)]
    brought = [n for n in depths(new.includes, targets) if new.is_external(n) and n not in earlier]
    place = {**earlier, **{node: len(old) + index for index, node in enumerate(brought)}}
    inside = [(node, target) for node in brought for target in new.includes[node]]
    copied = {(a, b): (place[a], place[b]) for a, b in [*includes, *inside] if b in place}

    def longer(before: Sequence[T], today: Sequence[T]) -> list[T]:
        return [*before, *(today[node] for node in brought)]

    lists = [*old.includes, *([()] * len(brought))]
    origins = [*old.origins, *([b""] * len(brought))]
    origin_table = list(dict.fromkeys([*old.origin_table, *new.origin_table]))
    for edge, (source, target) in copied.items():
        lists[source] = (*lists[source], target)
        origins[source] += bytes([origin_table.index(new.origin(edge))])
    conditions = {copied[edge]: new.conditions[edge] for edge in copied.keys() & new.conditions}
    skipped = {
        language: edges.union(copied[e] for e in new.skipped.get(language, ()) if e in copied)
        for language, edges in old.skipped.items()
    }
    return replace(
        old,
        keys=longer(old.keys, new.keys),
        ids=longer(old.ids, new.ids),
        names=longer(old.names, new.names),
        labels=longer(old.labels, new.labels),
        paths=longer(old.paths, new.paths),
        source_ids=longer(old.source_ids, new.source_ids),
        briefs=longer(old.briefs, new.briefs),
        kinds=bytes(longer(old.kinds, new.kinds)),
        known=bytes(longer(old.known, new.known)),
        includes=lists,
        origins=origins,
        origin_table=origin_table,
        weights={
            unit: longer(weights, new.weights.get(unit, [None] * len(new)))
            for unit, weights in old.weights.items()
        },
        conditions={**old.conditions, **conditions},
        skipped=skipped,
    )
