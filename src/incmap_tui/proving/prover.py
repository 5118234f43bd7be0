"""Findings for single cuts and for whole patches, kept until something they rest on changes."""

import json
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial
from typing import Any

from incmap_tui.compiling.scans import Scan
from incmap_tui.compiling.time_store import TimeStore
from incmap_tui.compiling.timing import timing
from incmap_tui.model.proofs import CompileTimes, Verdict
from incmap_tui.model.settings import Settings
from incmap_tui.proving.attempts import try_cut, try_edits
from incmap_tui.proving.builds import Builds
from incmap_tui.proving.compile_runner import CompileRunner
from incmap_tui.proving.edits import UNEDITED, Cut, Edit, Edits, joined, paths_of, within
from incmap_tui.proving.forecast import Forecast
from incmap_tui.proving.results import ObjectFile
from incmap_tui.proving.review.reviewer import Review
from incmap_tui.proving.review.tidying import tidy
from incmap_tui.proving.targets import CompileMode, CompileTarget
from incmap_tui.proving.texts import Weigh
from incmap_tui.proving.trial import Finding, Trial, size_of, source_targets
from incmap_tui.proving.watch import FileWatch
from incmap_tui.storage.cache import CacheEntry, digest
from incmap_tui.storage.files import file_state

_FINDINGS_KEPT = 5000
_START_BYTES = 20_000  # what starting a compiler costs, as text
_COMPILES_FOR_ANY, _COMPILES_FOR_A_CUT = 2.0, 0.5  # of each file that cuts affect; most fail early


class Prover:
    """It serves for as long as `watch` sees no change."""

    def __init__(self, settings: Settings, scratch: str, weigh: Weigh, forecast: Forecast) -> None:
        started = time.time_ns()
        self.builds = builds = Builds(settings, forecast)
        self.watch = FileWatch(builds, started)
        self.weigh, self.forecast = weigh, forecast
        self.runner = CompileRunner(builds, scratch, weigh, forecast)
        self.review = Review(builds, self.runner.texts.expanded)
        databases = [configuration.build.database for configuration in builds.configurations]
        self._entry = CacheEntry(databases, [], kind="findings") if settings.use_cache else None
        stored = self._entry.read_bytes() if self._entry else None
        self._findings: dict[str, Any] = json.loads(stored) if stored else {}
        self._mark = cache(self._mark_of)

    def _mark_of(self, scan: Scan) -> str:
        configuration = self.builds.configuration_of(scan)
        times = configuration.build.scans.count(scan)
        return f"{self.runner.mark_of(scan)} {times} {self.weigh(scan.files)}"

    def _cache_key(self, edits: Edits) -> str:
        """All that a finding about these edits rests on, as far as the unedited files show it."""
        builds = self.builds
        paths = paths_of(builds.with_copies(edits))
        parts = [
            *sorted(paths),
            *map(self._mark, builds.scans_reading(paths)),
            *(doubt.reason for doubt in self.runner.unchecked.doubts_about(paths)),
        ]
        return digest([builds.first.layout.top, repr(builds.settings.exclude), *parts])

    def recall(self, kind: str, asked: Edits) -> tuple[Edits, Any] | None:
        """What was remembered, if it still holds. Else the work on it starts now."""
        self.runner.texts.grounds = set()
        if not (record := self._findings.get(digest([kind, repr(sorted(asked))]))):
            return None
        cache_key, states, rows, facts = record
        edits = Edits(map(Edit._make, rows))
        if not paths_of(edits) <= self.builds.uses.keys() or cache_key != self._cache_key(edits):
            return None
        if any(file_state(path) != state for path, state in states.items()):
            return None
        self.watch.add(states | self.runner.unchecked.states)
        return edits, facts

    def remember(self, kind: str, asked: Edits, edits: Edits, facts: object) -> None:
        """`edits` are all that were tried, and `facts` is fit for JSON."""
        texts, key = self.runner.texts, digest([kind, repr(sorted(asked))])
        if self._entry and texts.grounds is not None and not self.watch.has_changed():
            states = {path: texts.states[path] for path in texts.grounds}
            self._findings.pop(key, None)
            self._findings[key] = self._cache_key(edits), states, sorted(edits), facts
            latest = dict(list(self._findings.items())[-_FINDINGS_KEPT:])
            self._entry.write_bytes(json.dumps(latest).encode())

    def _find(self, kind: str, edits: Edits, attempt: Callable[[], Finding]) -> Finding:
        if known := self.recall(kind, edits):
            verdict, reason, saves, times = known[1]
            return Finding(
                Verdict(verdict), reason, known[0], saves, "", times and CompileTimes(*times)
            )
        finding = attempt()
        self.watch.add(self.runner.texts.states | self.runner.unchecked.states)
        if finding.verdict != Verdict.UNKNOWN:
            facts = finding.verdict, finding.reason, finding.saves, finding.times
            self.remember(kind, edits, finding.edits, facts)
        return finding

    def keep_times(self) -> None:
        """Of the first build, for the question where its time goes."""
        first, settings = self.builds.first, self.builds.settings
        seconds = {s: self.runner.seconds[s] for s in first.build.scans if s in self.runner.seconds}
        if seconds and settings.use_cache:
            store = TimeStore(first.scanner, first.build, use_cache=True)
            with timing(store, settings, self.forecast) as timer:
                timer.keep_compile_seconds(seconds)

    def expect(self, work: Mapping[CompileTarget, float]) -> None:
        """Starts the forecast, from the time that a typical file takes. Each has its compiles."""
        targets = sorted((each for each in work if each.makes_object), key=size_of)
        middle = len(targets) // 2
        sample = self.runner.compile(
            targets[middle : middle + 2], UNEDITED, CompileMode(), here=True
        )
        times = {
            each: done.seconds for each, done in sample.items() if isinstance(done, ObjectFile)
        }
        if times:
            pace = sum(times.values()) / sum(_START_BYTES + size_of(each) for each in times)
            size = sum(count * (_START_BYTES + size_of(each)) for each, count in work.items())
            self.forecast.start(pace * size / min(self.builds.jobs, len(work)), self.builds.jobs)

    def expect_cuts(self, cuts: Iterable[Cut]) -> None:
        """Those that will be proved one by one."""
        work: dict[CompileTarget, float] = defaultdict(float)
        for cut in cuts:
            if not self.recall("cut", cut.edits):
                for target in source_targets(self.builds, [cut.includer]):
                    work[target] = (work[target] or _COMPILES_FOR_ANY) + _COMPILES_FOR_A_CUT
        self.expect(work)

    def prove_cut(self, cut: Cut, replaced: Edits = UNEDITED) -> Finding:
        """`replaced` are edits to try in place of the bare removal."""
        edits = replaced or cut.edits
        attempt = partial(try_cut, self.builds, self.runner, self.review, cut, edits)
        return self._find("cut", edits, attempt)

    def is_quick_to_prove(self, cut: Cut) -> bool:
        is_known = self.recall("cut", cut.edits) is not None
        return is_known or Trial(self.builds, self.runner, cut.edits).is_quick()

    def saving_of(self, edits: Edits) -> int:
        """Measured by the preprocessor alone."""
        return Trial(self.builds, self.runner, within(edits, self.builds.uses)).saving()

    def _prove_edits(self, edits: Edits) -> Finding:
        """As the patch will have them. Those in files that no build reads cannot be tried."""
        edits = tidy(self.builds, edits)
        built = within(edits, self.builds.uses)
        finding = self._find("edits", built, lambda: try_edits(self.builds, self.runner, built))
        return finding._replace(edits=edits)

    def prove_together(
        self, findings: Sequence[Finding]
    ) -> tuple[Finding | None, dict[int, Finding]]:
        """As many as hold together, the first for choice; and by its place, each that does not."""
        kept: list[Edits] = []
        whole, refused = None, {}
        groups = [range(len(findings))] if findings else []
        while groups:
            group = groups.pop()
            more = [findings[place].edits for place in group]
            finding = self._prove_edits(joined([*kept, *more]))
            if finding.verdict.works:
                whole, kept = finding, [*kept, *more]
            elif len(group) == 1:
                refused[group[0]] = finding
            else:
                groups += [group[len(group) // 2 :], group[: len(group) // 2]]
        return whole, refused
