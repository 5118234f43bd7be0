"""Which source files read each file, kept up to date as includes go and come.

It predicts savings with no compiler. Only the patch as a whole is measured.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from incmap_tui.compiling.scans import Scan
from incmap_tui.model.reachable import reachable

Link = tuple[str, str]
LinkChange = Mapping[Link, int]
"""It has -1 for each include that goes, and 1 for each that is added."""

_ALL = -1


class ReaderModel:
    """It keeps each set of source files as a number, with a bit for each source file."""

    def __init__(self, scans: Sequence[Scan]) -> None:
        self._scans = scans
        self._sources: dict[str, int] = defaultdict(int)
        self._readers: dict[str, int] = defaultdict(int)
        files = {id(file): file for scan in scans for file in scan.files}
        readers_of_variant: dict[int, int] = defaultdict(int)
        for place, scan in enumerate(scans):
            self._sources[scan.source] |= 1 << place
            for file in scan.files:
                readers_of_variant[id(file)] |= 1 << place
        sizes: Counter[str] = Counter()
        self._taken_by: dict[Link, int] = defaultdict(int)
        for identity, file in files.items():
            self._readers[file.path] |= readers_of_variant[identity]
            sizes[file.path] += file.bytes * readers_of_variant[identity].bit_count()
            for include in file.includes:
                self._taken_by[file.path, include.path] |= readers_of_variant[identity]
        self._sizes = {path: size / self._readers[path].bit_count() for path, size in sizes.items()}
        self.total = sizes.total()
        self._targets: dict[str, set[str]] = defaultdict(set)
        self._includers: dict[str, set[str]] = defaultdict(set)
        for includer, target in self._taken_by:
            self._link(includer, target)
            # A source file that comes to read the includer takes all its includes.
            self._taken_by[includer, target] |= ~self._readers[includer]
        self._changes: Counter[Link] = Counter()
        self.below = cache(lambda path: frozenset(reachable([path], self._targets.get)))
        self._size_below = cache(lambda path: sum(self._sizes.get(p, 0) for p in self.below(path)))

    def _link(self, includer: str, target: str) -> None:
        self._targets[includer].add(target)
        self._includers[target].add(includer)

    def _sources_taking(self, includer: str, target: str) -> int:
        """Return the source files that follow this include, if they read the includer."""
        change = self._changes.get((includer, target), 0)
        if change:
            return _ALL if change > 0 else 0
        return self._taken_by.get((includer, target), 0)

    def _readers_below(self, change: LinkChange) -> dict[str, int]:
        """Work out anew the readers of each file that a change may affect."""
        below = reachable((target for _, target in change), self._targets.get)
        readers = dict.fromkeys(below, 0)
        waiting = []
        for path in readers:
            readers[path] = self._sources.get(path, 0)
            for includer in self._includers[path] - readers.keys():
                readers[path] |= self._readers[includer] & self._sources_taking(includer, path)
            if readers[path]:
                waiting.append(path)
        for path in waiting:
            for target in self._targets[path]:
                if more := readers[path] & self._sources_taking(path, target) & ~readers[target]:
                    readers[target] |= more
                    waiting.append(target)
        return readers

    def _effect(self, change: LinkChange) -> tuple[dict[str, int], int]:
        """Return the new readers of the affected files, and the bytes that are saved."""
        for link in change:
            self._link(*link)
        self._changes.update(change)
        readers = self._readers_below(change)
        self._changes.subtract(change)
        saving = sum(
            self._sizes.get(path, 0) * (self._readers[path].bit_count() - new.bit_count())
            for path, new in readers.items()
        )
        return readers, round(saving)

    def saving_of(self, change: LinkChange) -> int:
        """Predict the bytes that a change saves, on top of those that have been applied."""
        return self._effect(change)[1]

    def apply(self, change: LinkChange) -> None:
        self._readers.update(self._effect(change)[0])
        self._changes.update(change)

    def most_saved_by(self, includer: str, target: str, takers: Iterable[str] = ()) -> int:
        """Return what a cut would save if it were the only way to the target.

        `takers` are the files that would come to include the target themselves.
        """
        readers = self._readers[includer]
        for path in takers:
            readers &= ~self._readers.get(path, 0)
        return round(self._size_below(target) * readers.bit_count())

    def files_changed_by(self, change: LinkChange) -> set[str]:
        """Return the files that some source file would start or cease to read."""
        readers = self._effect(change)[0]
        return {path for path, new in readers.items() if new != self._readers[path]}

    def scans_changed_by(self, change: LinkChange) -> list[Scan]:
        changed = 0
        for path, new in self._effect(change)[0].items():
            changed |= new ^ self._readers[path]
        return [scan for place, scan in enumerate(self._scans) if changed >> place & 1]


def undone(change: LinkChange) -> LinkChange:
    return {link: -count for link, count in change.items()}
