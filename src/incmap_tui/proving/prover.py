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
from incmap_tui.proving.builds import Builds
from incmap_tui.proving.built_project import BuiltProject
from incmap_tui.proving.compile_runner import CompileRunner
from incmap_tui.proving.edits import UNEDITED, Cut, Edit, Edits, joined, paths_of, within
from incmap_tui.proving.effort import effort_of
from incmap_tui.proving.forecast import Forecast
from incmap_tui.proving.results import ObjectFile
from incmap_tui.proving.review.reviewer import Review, Rules
from incmap_tui.proving.review.text_graph import TextGraph
from incmap_tui.proving.review.tidying import tidy
from incmap_tui.proving.targets import CompileMode, CompileTarget
from incmap_tui.proving.texts import Weigh
from incmap_tui.proving.trial import Finding, Trial, source_targets
from incmap_tui.proving.unchecked import Unchecked
from incmap_tui.proving.verdicts import try_cut, try_edits
from incmap_tui.proving.watch import FileWatch
from incmap_tui.storage.cache import CacheEntry, digest
from incmap_tui.storage.files import file_state

_FINDINGS_KEPT = 5000
_COMPILES_FOR_ANY, _COMPILES_FOR_A_CUT = 2.0, 0.5  # of each file that cuts affect; most fail early


class Prover:
    """It holds all that proofs on the same files share, and serves until `watch` sees a change."""

    def __init__(self, settings: Settings, scratch: str, weigh: Weigh, forecast: Forecast) -> None:
        started = time.time_ns()
        self.builds = builds = Builds(settings, forecast)
        self.watch = FileWatch(builds, started)
        self.weigh, self.forecast = weigh, forecast
        self.project = BuiltProject(builds)
        graph = TextGraph(self.project)
        self.runner = CompileRunner(builds, Unchecked(builds, graph), scratch, weigh, forecast)
        self.review = Review(graph, self.runner.texts.expanded)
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
        """Digest all that a finding about these edits rests on, as the unedited files show it."""
        builds = self.builds
        paths = paths_of(builds.with_copies(edits))
        parts = [
            *sorted(paths),
            *map(self._mark, builds.scans_reading(paths)),
            *(doubt.reason for doubt in self.runner.unchecked.doubts_about(paths)),
        ]
        return digest([builds.first.layout.top, repr(builds.settings.exclude), *parts])

    def recall(self, kind: str, asked: Edits) -> tuple[Edits, Any] | None:
        """Return the edits and facts that were remembered for a question, if they still hold.

        From this call on, the files that are read count as those that the next answer rests on.
        """
        self.runner.texts.new_paths = set()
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
        """Keep an answer in the cache. `edits` are all that were tried; `facts` must suit JSON."""
        texts, key = self.runner.texts, digest([kind, repr(sorted(asked))])
        if self._entry and texts.new_paths is not None and not self.watch.has_changed():
            states = {path: texts.states[path] for path in texts.new_paths}
            self._findings.pop(key, None)
            self._findings[key] = self._cache_key(edits), states, sorted(edits), facts
            latest = dict(list(self._findings.items())[-_FINDINGS_KEPT:])
            self._entry.write_bytes(json.dumps(latest).encode())

    def watch_what_was_read(self) -> None:
        self.watch.add(self.runner.texts.states | self.runner.unchecked.states)

    def _find(self, kind: str, edits: Edits, attempt: Callable[[], Finding]) -> Finding:
        if known := self.recall(kind, edits):
            tried, (verdict, reason, saves, times, excused) = known
            times = CompileTimes(*times) if times else None
            return Finding(Verdict(verdict), reason, tried, saves, "", times, excused)
        finding = attempt()
        self.watch_what_was_read()
        if finding.verdict != Verdict.UNKNOWN:
            facts = finding.verdict, finding.reason, finding.saves, finding.times, finding.excused
            self.remember(kind, edits, finding.edits, facts)
        return finding

    def keep_times(self) -> None:
        """Store the first build's compile times, which tell `top` what share parsing has."""
        first, settings = self.builds.first, self.builds.settings
        seconds = {s: self.runner.seconds[s] for s in first.build.scans if s in self.runner.seconds}
        if seconds and settings.use_cache:
            store = TimeStore(first.scanner, first.build, use_cache=True)
            with timing(store, settings, self.forecast) as timer:
                timer.keep_compile_seconds(seconds)

    def expect(self, work: Mapping[CompileTarget, float]) -> None:
        """Time two files, and start the forecast. `work` has the compiles due for each target."""
        efforts = {each: effort_of(each.scan.files) for each in work if each.makes_object}
        in_order = sorted(efforts, key=efforts.__getitem__)
        # Most of the time goes to the larger files, so one of the two is among those.
        sample = [
            each for share in (0.5, 0.9) for each in in_order[int(share * len(in_order)) :][:1]
        ]
        compiled = self.runner.compile(
            list(dict.fromkeys(sample)), UNEDITED, CompileMode(), here=True
        )
        times = {
            each: done.seconds for each, done in compiled.items() if isinstance(done, ObjectFile)
        }
        if times:
            pace = sum(times.values()) / sum(efforts[each] for each in times)
            effort = sum(work[each] * efforts[each] for each in efforts)
            seconds = pace * effort / min(self.builds.jobs, len(efforts))
            self.forecast.start(seconds, self.builds.jobs)

    def iostream_with_initialiser(self) -> str | None:
        """Return the path of <iostream> if it puts code into each object, as before GCC 13."""
        path = self.project.system.paths.get("<iostream>")
        if path and "__ioinit" in self.review.owners.declared(path).unconditional:
            return path
        return None

    def expect_cuts(self, cuts: Iterable[Cut]) -> None:
        """Start the forecast for cuts that will be proved one by one."""
        work: dict[CompileTarget, float] = defaultdict(float)
        for cut in cuts:
            if not self.recall("cut", cut.edits):
                for target in source_targets(self.builds, [cut.includer]):
                    work[target] = (work[target] or _COMPILES_FOR_ANY) + _COMPILES_FOR_A_CUT
        self.expect(work)

    def prove_cut(self, cut: Cut) -> Finding:
        return self._find(
            "cut", cut.edits, partial(try_cut, self.builds, self.runner, self.review, cut)
        )

    def prove_replaced(self, cut: Cut) -> Finding | None:
        """Prove a cut with what the review puts in its place, or return None if no form holds."""
        rules = Rules(moves=True, public=True, trusts_builds=False)
        for form in self.review.replacements(cut, UNEDITED, rules):
            finding = self._prove_edits(self.review.check(cut, form, UNEDITED, rules).edits)
            if finding.verdict.works:
                return finding._replace(verdict=Verdict.MOVABLE)
        return None

    def is_quick_to_prove(self, cut: Cut) -> bool:
        is_known = self.recall("cut", cut.edits) is not None
        return is_known or Trial(self.builds, self.runner, cut.edits).is_quick()

    def _prove_edits(self, edits: Edits) -> Finding:
        """Prove edits as the patch will have them, but for those in files that no build reads."""
        edits = tidy(self.project, edits)
        built = within(edits, self.builds.uses)
        finding = self._find("edits", built, lambda: try_edits(self.builds, self.runner, built))
        return finding._replace(edits=edits)

    def prove_together(self, parts: Sequence[Edits]) -> tuple[Finding | None, dict[int, Finding]]:
        """Prove as many parts of a patch as hold together. Of two that clash, the first is kept.

        Return the finding of those, and by its place in `parts` the finding of each other one.
        """
        kept: list[Edits] = []
        whole, refused = None, {}
        groups = [range(len(parts))]
        while groups:
            group = groups.pop()
            more = [parts[place] for place in group]
            finding = self._prove_edits(joined([*kept, *more]))
            if finding.verdict.works:
                whole = finding
                kept += more
            elif len(group) == 1:
                refused[group[0]] = finding
            else:
                groups += [group[len(group) // 2 :], group[: len(group) // 2]]
        return whole, refused
