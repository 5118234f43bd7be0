"""Which source files read each file, kept up to date as includes go and come."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import cache, reduce
from operator import or_
from typing import Generic, NamedTuple, TypeVar

from incmap_tui.analysis.compiled import CompiledGraph, reached_from
from incmap_tui.analysis.components import strong_components
from incmap_tui.analysis.costs import Weighting, compiled_roots, groups_of
from incmap_tui.model.graph import Graph
from incmap_tui.model.progress import Progress
from incmap_tui.model.reachable import reachable

File = TypeVar("File", bound=Hashable)

_ALL = -1


class Readings(NamedTuple, Generic[File]):
    """Who reads what today. Each set of source files is a number, with a bit for each."""

    sources: dict[File, int]  # the bits that a source file is itself
    readers: dict[File, int]
    taken_by: dict[tuple[File, File], int]
    sizes: Counter[File]  # each summed over its readers


def no_readings() -> Readings[File]:
    return Readings(defaultdict(int), defaultdict(int), defaultdict(int), Counter())


def _groups(
    graph: Graph, weighting: Weighting, progress: Progress
) -> Iterator[tuple[int, CompiledGraph]]:
    """Yield what each group of roots reads, and how many of its first nodes are those roots."""
    if graph.compilations:
        yield from ((1, each) for each in compiled_roots(graph, weighting, progress))
        return
    for roots, includes, weights in groups_of(graph, weighting):
        yield len(roots), reached_from(roots, includes, weights)


def readings_of(graph: Graph, weighting: Weighting, progress: Progress) -> Readings[int]:
    readings: Readings[int] = no_readings()
    first = 0  # the bit of the group's first root
    for roots, (nodes, includes, weights) in _groups(graph, weighting, progress):
        readers = [1 << (first + place) for place in range(roots)]
        for node, bit in zip(nodes, readers, strict=False):
            readings.sources[node] |= bit
        readers += [readers[0] if roots == 1 else 0] * (len(nodes) - roots)
        for component in reversed(strong_components(includes, progress)) if roots > 1 else ():
            bits = reduce(or_, (readers[place] for place in component))
            for place in component:
                readers[place] = bits
                for target in includes[place]:
                    readers[target] |= bits
        for node, targets, weight, bits in zip(nodes, includes, weights, readers, strict=True):
            readings.readers[node] |= bits
            readings.sizes[node] += weight * bits.bit_count()
            for target in targets:
                readings.taken_by[node, nodes[target]] |= bits
        first += roots
    return readings


class Readers(Generic[File]):
    """A change has -1 for each include that goes, and 1 for each that is added."""

    def __init__(self, readings: Readings[File]) -> None:
        self._sources, self._readers, self._taken_by, sizes = readings
        self._sizes = {path: size / self._readers[path].bit_count() for path, size in sizes.items()}
        self.total = sizes.total()
        self._targets: dict[File, set[File]] = defaultdict(set)
        self._includers: dict[File, set[File]] = defaultdict(set)
        for includer, target in self._taken_by:
            self._link(includer, target)
            # A source file that comes to read the includer takes all its includes.
            self._taken_by[includer, target] |= ~self._readers[includer]
        self._changes: Counter[tuple[File, File]] = Counter()
        self.below = cache(lambda path: frozenset(reachable([path], self._targets.get)))
        self._always_taken = cache(self._find_always_taken)
        self._size_below = cache(lambda path: sum(self._sizes.get(p, 0) for p in self.below(path)))

    def _link(self, includer: File, target: File) -> None:
        self._targets[includer].add(target)
        self._includers[target].add(includer)

    def _sources_taking(self, includer: File, target: File) -> int:
        """Return the source files that follow this include, if they read the includer."""
        change = self._changes.get((includer, target), 0)
        if change:
            return _ALL if change > 0 else 0
        return self._taken_by.get((includer, target), 0)

    def _readers_of(self, paths: Iterable[File]) -> dict[File, int]:
        """Work out anew the readers of some files, while those of all others stay."""
        readers = dict.fromkeys(paths, 0)
        waiting = []
        for path in readers:
            readers[path] = self._sources.get(path, 0)
            for includer in self._includers[path] - readers.keys():
                readers[path] |= self._readers[includer] & self._sources_taking(includer, path)
            if readers[path]:
                waiting.append(path)
        for path in waiting:
            for target in self._targets[path] & readers.keys():
                if more := readers[path] & self._sources_taking(path, target) & ~readers[target]:
                    readers[target] |= more
                    waiting.append(target)
        return readers

    def _effect(self, change: Mapping[tuple[File, File], int]) -> tuple[dict[File, int], int]:
        """Return the new readers of the affected files, and the weight that is saved."""
        for link in change:
            self._link(*link)
        self._changes.update(change)
        readers = self._readers_of(reachable((target for _, target in change), self._targets.get))
        self._changes.subtract(change)
        saving = sum(
            self._sizes.get(path, 0) * (self._readers[path].bit_count() - new.bit_count())
            for path, new in readers.items()
        )
        return readers, round(saving)

    def saving_of(self, change: Mapping[tuple[File, File], int]) -> int:
        """Predict what a change saves, on top of those that have been applied."""
        return self._effect(change)[1]

    def apply(self, change: Mapping[tuple[File, File], int]) -> None:
        self._readers.update(self._effect(change)[0])
        self._always_taken.cache_clear()
        self._changes.update(change)

    def most_saved_by(self, includer: File, target: File, takers: Iterable[File] = ()) -> int:
        """Return what a cut would save if it were the only way to the target.

        `takers` are the files that would come to include the target themselves.
        """
        readers = self._readers[includer]
        for path in takers:
            readers &= ~self._readers.get(path, 0)
        return round(self._size_below(target) * readers.bit_count())

    def files_changed_by(self, change: Mapping[tuple[File, File], int]) -> set[File]:
        """Return the files that some source file would start or cease to read."""
        readers = self._effect(change)[0]
        return {path for path, new in readers.items() if new != self._readers[path]}

    def reading(self, paths: Iterable[File]) -> int:
        """Return the source files that read any of these files."""
        readers = 0
        for path in paths:
            readers |= self._readers.get(path, 0)
        return readers

    def _find_always_taken(self, path: File) -> set[File]:
        return {each for each in self._targets[path] if self._sources_taking(path, each) == _ALL}

    def lost_by(self, includer: File, target: File) -> dict[File, int]:
        """Map each file that some source files would lose with one include to those."""

        def still_taken(path: File) -> set[File]:
            taken = self._always_taken(path)
            return taken - {target} if path == includer else taken

        at_stake = self.below(target) - reachable([includer], still_taken)
        self._changes[includer, target] -= 1
        readers = self._readers_of(at_stake)
        self._changes[includer, target] += 1
        lost = ((path, self._readers[path] & ~left) for path, left in readers.items())
        return {path: sources for path, sources in lost if sources}

    def weight_left(self, lost: Mapping[File, int], takers: Mapping[File, list[File]]) -> int:
        """Weigh what stays lost once each header is included by its takers."""
        left = dict(lost)
        for header, paths in takers.items():
            others = ~self.reading(paths)
            for path in self.below(header) & left.keys():
                left[path] &= others
        return round(sum(self._sizes[path] * each.bit_count() for path, each in left.items()))
