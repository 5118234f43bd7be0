"""One set of edits, tried on everything that it affects. The cheapest checks come first."""

import math
import os
from collections.abc import Collection, Iterator
from itertools import chain
from typing import NamedTuple

from incmap_tui.compiling.flags import FORCING_FLAGS, PCH_FLAG
from incmap_tui.model.proofs import CompileTimes, Verdict
from incmap_tui.model.text import count_of
from incmap_tui.proving.builds import Builds
from incmap_tui.proving.comparison import EditComparison
from incmap_tui.proving.compile_runner import CompileRunner
from incmap_tui.proving.edits import UNEDITED, Edits, paths_of
from incmap_tui.proving.effort import effort_of
from incmap_tui.proving.results import ObjectFile
from incmap_tui.proving.targets import SYNTAX_CHECK, CompileTarget
from incmap_tui.proving.texts import PreprocessedText

_NOISE_OF_ONE, _LEAST_NOISE = 0.3, 0.06  # shares of one compile's time, and of the sum of many


class Finding(NamedTuple):
    """What the compilers have shown about some edits."""

    verdict: Verdict
    reason: str
    edits: Edits  # with any includes that had to be added
    saves: int = 0
    remedy: str = ""  # for one that is unknown
    times: CompileTimes | None = None
    excused: str = ""  # what differs in the objects and does not count, such as line numbers


def _in_growing_batches(targets: list[CompileTarget], jobs: int) -> Iterator[list[CompileTarget]]:
    """Start with small batches, because most cuts fail in the first few targets."""
    start, size = 0, jobs
    while start < len(targets):
        yield targets[start : start + size]
        start, size = start + size, min(size * 4, jobs * 16)


def source_targets(builds: Builds, paths: Collection[str]) -> list[CompileTarget]:
    """List the entries that read one of the files, the smallest first."""
    return sorted(
        map(CompileTarget, builds.scans_reading(paths)),
        key=lambda target: effort_of(target.scan.files),
    )


def header_targets(builds: Builds, paths: Collection[str]) -> list[CompileTarget]:
    """List each header at or above one of the files, once for each way in which it is read."""
    targets: list[CompileTarget] = []
    seen: set[object] = set()
    for scan in builds.scans_reading(paths):
        if CompileTarget(scan).is_assembly or not CompileTarget(scan).makes_object:
            continue
        command = scan.command
        kind = command.compiler, os.path.splitext(scan.source)[1]
        is_forced = any(command.value_of(flag) for flag in (*FORCING_FLAGS, PCH_FLAG))
        for file in builds.headers_leading_to(scan, paths):
            # Alone, it is the same under the same flags, whatever came before it.
            ways = {(kind, id(file)), (kind, file.path, command.directory, command.flags)}
            if seen.isdisjoint(ways):
                met = os.path.join(file.folder, os.path.basename(file.path))
                header = met if os.path.realpath(met) == file.path else file.path
                targets.append(CompileTarget(scan, header))
                if is_forced:  # it may need what is forced in, or that may hide what it lacks
                    targets.append(CompileTarget(scan, header, with_forced=True))
                seen |= ways
    return targets


def _times(pairs: list[tuple[float, float]]) -> CompileTimes | None:
    """Sum the times before and after. The noise is at least twice the scatter of the files."""
    if not (pairs and all(map(all, pairs))):
        return None
    before, after = map(sum, zip(*pairs, strict=True))
    scatter = math.hypot(*(new - old * after / before for old, new in pairs))
    least = before * max(_LEAST_NOISE, _NOISE_OF_ONE / math.sqrt(len(pairs)))
    return CompileTimes(before, after, max(2 * scatter, least))


class Trial:
    def __init__(self, builds: Builds, runner: CompileRunner, edits: Edits) -> None:
        self._builds, self._runner, self._given = builds, runner, edits
        self._edits = builds.with_copies(edits)
        self._paths = paths_of(self._edits)
        self._sources = source_targets(builds, self._paths)
        self.comparison = EditComparison(builds, runner, self._edits)

    def fails_by_its_lines(self, target: CompileTarget) -> bool:
        """Tell whether moved lines alone cause the failure, as with names made from `__LINE__`."""
        compiled = self._runner.compile([target], self._edits, SYNTAX_CHECK)[target]
        return compiled == ObjectFile()

    def _includers(self, headers: list[CompileTarget]) -> list[CompileTarget]:
        paths = {edit.path for edit in self._edits if edit.removed}
        return [each for each in headers + self._sources if os.path.realpath(each.path) in paths]

    def is_quick(self) -> bool:
        """Tell whether few compiles give a verdict: the includer fails, or one entry reads it."""
        if len(self._sources) > len(self._builds.configurations):
            includers = self._includers(header_targets(self._builds, self._paths))
            self.comparison.check(includers[:1])
            return bool(self.comparison.errors)
        return True

    def run(self, *, is_last: bool = False) -> None:
        """Check the includers, then the headers, then the entries, until one of them fails."""
        comparison, headers = self.comparison, header_targets(self._builds, self._paths)
        done: set[CompileTarget] = set()
        for stage in (self._includers(headers), headers, self._sources):
            waiting = [target for target in stage if target not in done]
            for batch in _in_growing_batches(waiting, self._builds.jobs):
                done.update(batch)
                comparison.check(comparison.due_among(batch, is_last=is_last))
                if comparison.errors or comparison.changes:
                    return

    def _weight(self, edits: Edits) -> int:
        """Measure what the affected entries of the first configuration read after the edits."""
        affected = set(self._sources)
        targets = [t for t in map(CompileTarget, self._builds.first.build.scans) if t in affected]
        texts = self._runner.texts.preprocess(targets, edits)
        read = [texts[target] for target in targets]
        return sum(text.weight for text in read if isinstance(text, PreprocessedText))

    def saving(self) -> int:
        return self._weight(UNEDITED) - self._weight(self._edits)

    def finding(self) -> Finding:
        comparison, edits = self.comparison, self._given
        if comparison.errors:
            return Finding(
                Verdict.NEEDED, comparison.error_of(next(iter(comparison.errors))), edits
            )
        if comparison.changes:
            return Finding(Verdict.CHANGES_CODE, next(iter(comparison.changes.values())), edits)
        doubts = chain(comparison.doubts.values(), self._runner.unchecked.doubts_about(self._paths))
        if doubt := next(doubts, None):
            return Finding(Verdict.UNKNOWN, doubt.reason, edits, remedy=doubt.remedy)
        configurations = self._builds.scans_reading(self._paths).values()
        names = " and ".join(dict.fromkeys(each.name for each in configurations))
        reason = (
            f"the same object code from {count_of(len(self._sources), 'compilation')} in {names}"
        )
        excused = " and ".join(sorted(comparison.excused))
        if excused:
            reason += f", but for {excused}"
        times = _times(comparison.seconds)
        return Finding(Verdict.REMOVABLE, reason, edits, self.saving(), "", times, excused)
