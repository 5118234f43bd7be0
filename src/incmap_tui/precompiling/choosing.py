"""Chooses among the candidates, by the time that each would save."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from incmap_tui.precompiling.candidates import Candidates

# Each is a share of the time that a header takes to parse. `benchmarks/times.py` checks the choice.
_TO_MAKE = 1.6
_TO_LOAD = 0.1  # in each member, whether it needs the header or not
_LEAST_GAIN = 0.001  # of the time that all the members spend on headers


class Chooser:
    def __init__(self, candidates: Candidates, seconds: Mapping[str, float]) -> None:
        self._candidates = candidates
        members = candidates.members
        readers = Counter(path for member in members for path in member.paths)
        overhead = _TO_MAKE + _TO_LOAD * len(members)
        self._gains = {path: time * (readers[path] - overhead) for path, time in seconds.items()}
        spent = sum(time * readers[path] for path, time in seconds.items())
        self._least_gain = _LEAST_GAIN * spent

    def covered_by(self, paths: Iterable[str]) -> set[str]:
        return set().union(*map(self._candidates.closure, paths))

    def gain(self, path: str, covered: Collection[str]) -> float:
        """Estimate the seconds saved by adding a header to a list that holds `covered` already."""
        added = self._candidates.closure(path).difference(covered)
        return sum(self._gains.get(inner, 0.0) for inner in added)

    def is_worthwhile(self, path: str, covered: Collection[str]) -> bool:
        return self.gain(path, covered) > self._least_gain

    def choose(self, rounds: Iterable[Collection[str]]) -> set[str]:
        """Take the worthwhile headers of each round in turn, always the one that saves most."""
        chosen: set[str] = set()
        covered: set[str] = set()
        for paths in rounds:
            while paths := [path for path in paths if self.is_worthwhile(path, covered)]:
                best = max(paths, key=lambda path: self.gain(path, covered))
                chosen.add(best)
                covered |= self._candidates.closure(best)
        return chosen
