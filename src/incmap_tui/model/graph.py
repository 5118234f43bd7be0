"""The include graph of a site. Nodes are indexes into parallel lists, ordered by id."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import Literal

Edge = tuple[int, int]
"""An include: the includer, then the included."""
Evidence = Literal["stated", "deduced", "likely"]
Adjacency = Sequence[Sequence[int]]
EXPORT_VERSION = 1  # of the JSON that `incmap export` writes and loading reads back


class Direction(IntEnum):
    INCLUDES = 0
    INCLUDED_BY = 1

    @property
    def flipped(self) -> Direction:
        return Direction(1 - self)

    @property
    def words(self) -> str:
        return "included by" if self else "includes"

    def edge(self, parent: int, child: int) -> Edge:
        """The include behind a step away from the root."""
        return (child, parent) if self else (parent, child)


GRAPH_SUFFIXES = {Direction.INCLUDES: "__incl", Direction.INCLUDED_BY: "__dep__incl"}


class Origin(IntEnum):
    """Where an edge came from. Where sources agree, the lowest is kept."""

    PAGE = 0
    XML = 1
    DOT = 2
    SVG = 3
    EDGE_AREA = 4
    LISTING = 5
    EXPORT = 6
    NAME_MATCH = 7
    LAYOUT = 8
    EXPORT_DEDUCED = 9
    LAYOUT_GUESS = 10
    NAME_GUESS = 11
    CONDITIONAL = 12
    DIRECTION_GUESS = 13
    EXPORT_LIKELY = 14

    @property
    def evidence(self) -> Evidence:
        if self <= Origin.EXPORT:
            return "stated"
        return "deduced" if self <= Origin.EXPORT_DEDUCED else "likely"

    @property
    def explanation(self) -> str:
        return f"{self.evidence} {_ORIGIN_WORDS[self]}"


_ORIGIN_WORDS = {
    Origin.PAGE: "in the page's #include list",
    Origin.XML: "in the XML",
    Origin.DOT: "in a .dot file",
    Origin.SVG: "in an SVG graph",
    Origin.EDGE_AREA: "by an arrow of a map",
    Origin.LISTING: "in the source listing",
    Origin.EXPORT: "in the exported graph",
    Origin.NAME_MATCH: "from the only file of that name",
    Origin.LAYOUT: "from a map's order and rows",
    Origin.EXPORT_DEDUCED: "in the exported graph",
    Origin.LAYOUT_GUESS: "from a map's layout",
    Origin.NAME_GUESS: "from a matching file name",
    Origin.CONDITIONAL: "from an #if branch of the listing",
    Origin.DIRECTION_GUESS: "from a map of unknown direction",
    Origin.EXPORT_LIKELY: "in the exported graph",
}


class Known(IntEnum):
    """How much of one file's own include list the sources give."""

    SOME = 0
    FILES = 1  # every project file, but not every external
    ALL = 2


_SAME_WITHOUT_EDGES = ("by_key", "by_id", "least_known")


@dataclass(frozen=True, eq=False)
class Graph:
    keys: list[str]  # stay the same while a site is indexed or reloaded, unlike ids
    ids: list[str]
    names: list[str]
    labels: list[str]  # the name, with as many folders as tell it from its namesakes
    paths: list[str]  # "" where unknown, as for stems and briefs
    stems: list[str]
    briefs: list[str]
    file_count: int  # files come first, then externals
    known: bytes
    includes: Adjacency  # in `#include` order
    origins: Sequence[bytes]  # parallel to `includes`
    whole: bool  # every file of the site is here, not only those that some maps hold
    excluded: frozenset[int] = frozenset()

    def __len__(self) -> int:
        return len(self.ids)

    def is_external(self, node: int) -> bool:
        return node >= self.file_count

    def nodes(self) -> list[int]:
        return [node for node in range(len(self)) if node not in self.excluded]

    def files(self) -> list[int]:
        return [node for node in range(self.file_count) if node not in self.excluded]

    def edges(self) -> Iterator[Edge]:
        for source, targets in enumerate(self.includes):
            for target in targets:
                yield source, target

    def edge_count(self) -> int:
        return sum(map(len, self.includes))

    def has_edge(self, edge: Edge) -> bool:
        return edge[1] in self.includes[edge[0]]

    def origin(self, edge: Edge) -> Origin:
        source, target = edge
        return Origin(self.origins[source][self.includes[source].index(target)])

    def edges_with_origins(self) -> Iterator[tuple[int, int, Origin]]:
        for source, targets in enumerate(self.includes):
            for target, origin in zip(targets, self.origins[source], strict=True):
                yield source, target, Origin(origin)

    def is_likely(self, edge: Edge) -> bool:
        return edge in self.likely_edges

    def neighbours(self, direction: Direction) -> Adjacency:
        return self.included_by if direction else self.includes

    def location(self, node: int) -> str:
        """The fullest path that is known."""
        return self.paths[node] or self.ids[node]

    @cached_property
    def included_by(self) -> Adjacency:
        sources: list[list[int]] = [[] for _ in self.includes]
        for source, targets in enumerate(self.includes):
            for target in targets:
                sources[target].append(source)
        return list(map(tuple, sources))

    @cached_property
    def by_key(self) -> dict[str, int]:
        return dict(zip(self.keys, range(len(self)), strict=True))

    @cached_property
    def by_id(self) -> dict[str, int]:
        return {self.ids[node]: node for node in self.nodes()}

    @cached_property
    def likely_edges(self) -> frozenset[Edge]:
        if max(b"".join(self.origins), default=0) < Origin.LAYOUT_GUESS:
            return frozenset()
        return frozenset(
            (source, target)
            for source, target, origin in self.edges_with_origins()
            if origin >= Origin.LAYOUT_GUESS
        )

    @cached_property
    def certain(self) -> Graph:
        """This graph without its likely edges."""
        return self.without(self.likely_edges)

    @cached_property
    def least_known(self) -> Known:
        """How far the graph as a whole can be trusted to have every include."""
        if not self.whole:
            return Known.SOME
        return Known(min((self.known[node] for node in self.files()), default=Known.ALL))

    def without(self, edges: Iterable[Edge]) -> Graph:
        dropped: dict[int, set[int]] = defaultdict(set)
        for source, target in edges:
            dropped[source].add(target)
        if not dropped:
            return self
        includes, origins = list(self.includes), list(self.origins)
        for source, targets in dropped.items():
            kept = [i for i, target in enumerate(includes[source]) if target not in targets]
            includes[source] = tuple(includes[source][i] for i in kept)
            origins[source] = bytes(origins[source][i] for i in kept)
        graph = replace(self, includes=includes, origins=origins)
        # Carry the look-up tables over, so that a what-if cut costs little on a large site.
        included_by = list(self.included_by)
        for target in set().union(*dropped.values()):
            included_by[target] = [
                n for n in included_by[target] if target not in dropped.get(n, ())
            ]
        kept_tables = {name: vars(self)[name] for name in _SAME_WITHOUT_EDGES if name in vars(self)}
        vars(graph).update(kept_tables, included_by=included_by)
        return graph

    def excluding(self, nodes: Collection[int]) -> Graph:
        """Leave nodes out, and the externals that only they include. Indexes do not change."""
        if not nodes:
            return self
        gone = self.excluded.union(nodes)
        graph = self.without(e for e in self.edges() if e[0] in gone or e[1] in gone)
        orphans = (n for n in range(self.file_count, len(self)) if not graph.included_by[n])
        return replace(graph, excluded=gone.union(orphans))
