"""The include graph. Nodes are indexes into parallel lists: files by id, then externals by id."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from incmap_tui.model.evidence import FORCED, Origin

Edge = tuple[int, int]
"""An include: the includer, then the included."""
Adjacency = Sequence[Sequence[int]]
WHOLE_PROJECT = -1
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


class Kind(IntEnum):
    FILE = 0
    EXTERNAL = 1  # a system or third-party header, known by its spelling


class Known(IntEnum):
    """How much of one file's own include list the sources give."""

    SOME = 0
    FILES = 1  # every project file, but not every external
    ALL = 2


class Variant(NamedTuple):
    """A file as some compiler commands read it. Other flags give other includes and sizes."""

    node: int
    includes: tuple[int, ...]
    bytes: int
    lines: int


class Compilation(NamedTuple):
    """What one command of a build reads."""

    root: int
    compiler: str
    variants: tuple[int, ...]


class Forcing(NamedTuple):
    """Source files may get a header by a flag such as `-include`, or from a system header."""

    part: str  # the folder of those source files, with its slash; "" for the top
    place: str  # the file and the line that has the flag, or includes the first system header
    through: list[str]  # the ids of the system headers that lead to it


_SAME_WITHOUT_EDGES = (
    "by_key",
    "by_id",
    "least_known",
    "compilations_of",
    "views_of",
    "views_with",
)


@dataclass(frozen=True, eq=False, kw_only=True)
class Graph:
    keys: Sequence[str] = ()  # stay the same while a project is indexed or reloaded, unlike ids
    ids: Sequence[str] = ()
    names: Sequence[str] = ()
    labels: Sequence[str] = ()  # the name, with as many folders as tell it from its namesakes
    paths: Sequence[str] = ()  # "" where unknown, as for the next two
    source_ids: Sequence[str] = ()  # what its source calls it
    briefs: Sequence[str] = ()
    kinds: bytes = b""
    known: bytes = b""
    includes: Adjacency = ()  # in `#include` order
    origins: Sequence[bytes] = ()  # parallel to `includes`: indexes into `origin_table`
    origin_table: Sequence[Origin] = ()
    lines: Mapping[Edge, int] = field(default_factory=dict)  # where the source gives them
    weights: Mapping[str, Sequence[int | None]] = field(default_factory=dict)  # by unit, likewise
    # Only from a scan: the `#if` that an include stands under, and what else it could mean.
    conditions: Mapping[Edge, str] = field(default_factory=dict)
    other_fits: Mapping[Edge, tuple[int, ...]] = field(default_factory=dict)
    # Only from a scan whose source files resolve some include differently. Those that agree share
    # a view. Each include on which they differ has a bit set of the views that take it.
    root_views: Mapping[int, int] = field(default_factory=dict)
    edge_views: Mapping[Edge, int] = field(default_factory=dict)
    # The source files for which no choice is open, though others leave the same includes in doubt.
    settled_roots: frozenset[int] = frozenset()
    # Only from a scan: the headers that a flag may force in, for which there are no edges.
    # `WHOLE_PROJECT` stands for one whose name is not known.
    forcings: Mapping[int, Forcing] = field(default_factory=dict)
    # Only from a weighed scan: for each language, the includes that this machine would not take.
    skipped: Mapping[str, frozenset[Edge]] = field(default_factory=dict)
    # Why a file's includes, or the files of the `WHOLE_PROJECT`, are not all known; and the remedy.
    gaps: Mapping[int, str] = field(default_factory=dict)
    whole: bool = False  # every file of the project is here, not only those that some maps hold
    excluded: frozenset[int] = frozenset()
    # Only from a build. Then `includes` joins all the variants, and `weights` has their means.
    variants: Sequence[Variant] = ()
    compilations: Sequence[Compilation] = ()

    def __len__(self) -> int:
        return len(self.ids)

    def is_external(self, node: int) -> bool:
        return self.kinds[node] == Kind.EXTERNAL

    def nodes(self) -> list[int]:
        return [node for node in range(len(self)) if node not in self.excluded]

    def files(self) -> list[int]:
        return self._nodes_of_kind(Kind.FILE)

    def externals(self) -> list[int]:
        return self._nodes_of_kind(Kind.EXTERNAL)

    def _nodes_of_kind(self, wanted: Kind) -> list[int]:
        excluded, code = self.excluded, wanted.value  # a plain int compares faster
        return [n for n, kind in enumerate(self.kinds) if kind == code and n not in excluded]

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
        return self.origin_table[self.origins[source][self.includes[source].index(target)]]

    def includes_with_origins(self, node: int) -> Iterator[tuple[int, Origin]]:
        for target, origin in zip(self.includes[node], self.origins[node], strict=True):
            yield target, self.origin_table[origin]

    def edges_with_origins(self) -> Iterator[tuple[int, int, Origin]]:
        for source in range(len(self)):
            for target, origin in self.includes_with_origins(source):
                yield source, target, origin

    def is_likely(self, edge: Edge) -> bool:
        return edge in self.likely_edges

    def is_written(self, edge: Edge) -> bool:
        """Whether a line of the project holds this include, so that it can be cut."""
        return not self.is_external(edge[0]) and edge not in self.forced_edges

    def is_folded(self, node: int) -> bool:
        """An inside of a system header: no line of the project includes it."""
        return (
            self.has_system_headers
            and self.is_external(node)
            and not any(self.is_written((other, node)) for other in self.included_by[node])
        )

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
    def files_by_id_ending(self) -> dict[str, list[int]]:
        """By the part of the id after its last slash."""
        found = defaultdict(list)
        for node in self.files():
            found[self.ids[node].rpartition("/")[2]].append(node)
        return dict(found)

    @cached_property
    def likely_edges(self) -> frozenset[Edge]:
        likely = {place for place, origin in enumerate(self.origin_table) if origin.is_likely}
        return frozenset(
            (source, target)
            for source, origins in enumerate(self.origins if likely else ())
            if not likely.isdisjoint(origins)
            for target, place in zip(self.includes[source], origins, strict=True)
            if place in likely
        )

    @cached_property
    def open_choices(self) -> frozenset[Edge]:
        """Return the includes for which a scan had to guess among several files."""
        return self.likely_edges.intersection(self.other_fits)

    @cached_property
    def lost_choices(self) -> dict[int, Edge]:
        """Map each file that lost a choice to an include that could have meant it."""
        return {
            node: edge for edge, others in sorted(self.other_fits.items())[::-1] for node in others
        }

    @cached_property
    def forced_edges(self) -> frozenset[Edge]:
        if FORCED not in self.origin_table:
            return frozenset()
        return frozenset((a, b) for a, b, origin in self.edges_with_origins() if origin == FORCED)

    @cached_property
    def compilations_of(self) -> dict[int, list[int]]:
        """By root."""
        found = defaultdict(list)
        for place, compilation in enumerate(self.compilations):
            found[compilation.root].append(place)
        return dict(found)

    @property
    def has_views(self) -> bool:
        """Tell whether source files see different graphs. Each command of a build is a view."""
        return bool(self.compilations or self.root_views)

    @cached_property
    def views_of(self) -> dict[int, int]:
        """Map each source file to a bit set of its views."""
        if self.compilations:
            return {root: sum(1 << n for n in own) for root, own in self.compilations_of.items()}
        return {root: 1 << view for root, view in self.root_views.items()}

    @cached_property
    def disputed_includers(self) -> set[int]:
        """Return the files with an include that only some views take."""
        return {source for source, _ in self.edge_views}

    def _scanned_views_with(self) -> dict[Edge, int]:
        readers, waiting = dict(self.views_of), deque(self.views_of)
        found = dict(self.edge_views)
        while waiting:
            node = waiting.popleft()
            for target in self.includes[node]:
                bits = found[node, target] = readers[node] & self.edge_views.get((node, target), -1)
                if bits & ~readers.get(target, 0):
                    readers[target] = readers.get(target, 0) | bits
                    waiting.append(target)
        return found

    @cached_property
    def views_with(self) -> dict[Edge, int]:
        """Map includes to bit sets of the views that have them. One that is missing is in all."""
        if self.root_views:
            return self._scanned_views_with()
        users = [0] * len(self.variants)
        for place, compilation in enumerate(self.compilations):
            bit = 1 << place
            for variant in compilation.variants:
                users[variant] |= bit
        found: dict[Edge, int] = defaultdict(int)
        for (node, includes, *_), bits in zip(self.variants, users, strict=True):
            for target in includes:
                found[node, target] |= bits
        return dict(found)

    @cached_property
    def has_system_headers(self) -> bool:
        """Whether a compiler has told what the externals include."""
        return bool(self.compilations) or any(self.includes[node] for node in self.externals())

    @cached_property
    def unconditional(self) -> Graph:
        """This graph without the includes that stand under an `#if`."""
        return self.without(self.conditions)

    @cached_property
    def folded(self) -> Graph:
        """This graph without the insides of system headers."""
        if not self.has_system_headers:
            return self
        inner = [(node, target) for node in self.externals() for target in self.includes[node]]
        return self.without([*inner, *(e for e in self.forced_edges if self.is_folded(e[1]))])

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
        orphans = set(graph.externals())
        in_use = [node for node in graph.files() if node not in gone]
        for node in in_use:
            reached = orphans.intersection(graph.includes[node])
            orphans -= reached
            in_use += reached
        graph = graph.without((node, other) for node in orphans for other in graph.includes[node])
        return replace(graph, excluded=gone | orphans)
