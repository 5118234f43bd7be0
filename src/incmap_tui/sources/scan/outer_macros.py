"""The macros that each source file sets for a header's `#include NAME`, as with an X macro."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache

from incmap_tui.model.file_types import is_source
from incmap_tui.model.reachable import reachable
from incmap_tui.sources.scan.macro_includes import MacroIncludes
from incmap_tui.sources.scan.reading import ScannedInclude

DefinersBySource = dict[str, list[str]]


class SourceReaders:
    """It tells which source files may read a file."""

    def __init__(self, paths: Iterable[str], includes_of: Callable[[str], set[str]]) -> None:
        self._includers: dict[str, set[str]] = defaultdict(set)
        for path in reachable(filter(is_source, paths), includes_of):
            for target in includes_of(path):
                self._includers[target].add(path)
        self.of = cache(self._find)

    def _find(self, path: str) -> set[str]:
        return set(filter(is_source, reachable([path], self._includers.get)))

    def read_together(self, first: str, second: str) -> bool:
        return not self.of(first).isdisjoint(self.of(second))


class OuterMacros:
    def __init__(self) -> None:
        # For each file, the definers that were found for each of its lines.
        self.definers: dict[str, dict[int, set[str]]] = {}

    def new_meanings(
        self,
        unknown: Mapping[str, list[ScannedInclude]],
        macro_includes: MacroIncludes,
        readers: SourceReaders,
    ) -> list[tuple[str, ScannedInclude, str]]:
        """List each file with a meaning of its include and the definer, unless that is known."""
        found = [
            (path, meant, definer)
            for path, includes in unknown.items()
            for include in includes
            for meant, definer in macro_includes.from_outside(path, include, readers.read_together)
            if definer not in self.definers.get(path, {}).get(include.line, ())
        ]
        for path, meant, definer in found:
            self.definers.setdefault(path, {}).setdefault(meant.line, set()).add(definer)
        return found

    def by_source(self, readers: SourceReaders) -> Iterator[tuple[str, int, DefinersBySource]]:
        """Yield each file and line, with the definers of each source file that it concerns."""
        for path, lines in self.definers.items():
            for line, definers in lines.items():
                found: DefinersBySource = {source: [] for source in readers.of(path)}
                for definer in sorted(definers):
                    for source in readers.of(definer):
                        found.setdefault(source, []).append(definer)
                yield path, line, found
