"""Findings for single cuts and for whole patches, kept until something they rest on changes."""

import json
import time
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

from incmap_tui.compiling.scans import Scan
from incmap_tui.model.progress import Progress
from incmap_tui.model.proofs import Verdict
from incmap_tui.model.settings import Settings
from incmap_tui.proving.attempts import try_cut, try_edits
from incmap_tui.proving.builds import Builds
from incmap_tui.proving.compile_runner import CompileRunner
from incmap_tui.proving.edits import UNEDITED, Cut, Edit, Edits, joined, paths_of, within
from incmap_tui.proving.merging.review import Review
from incmap_tui.proving.merging.tidying import tidy
from incmap_tui.proving.texts import Weigh
from incmap_tui.proving.trial import Finding, Trial
from incmap_tui.proving.watch import FileWatch
from incmap_tui.storage.cache import CacheEntry, digest
from incmap_tui.storage.files import file_state

_FINDINGS_KEPT = 5000


class Prover:
    """It serves for as long as `watch` sees no change."""

    def __init__(self, settings: Settings, scratch: str, weigh: Weigh, progress: Progress) -> None:
        started = time.time_ns()
        self.builds = builds = Builds(settings, progress)
        self.watch = FileWatch(builds, started)
        self.review = Review(builds)
        self._weigh = weigh
        self._runner = CompileRunner(builds, scratch, weigh, progress)
        databases = [configuration.build.database for configuration in builds.configurations]
        self._entry = CacheEntry(databases, [], kind="findings") if settings.use_cache else None
        stored = self._entry.read_bytes() if self._entry else None
        self._findings: dict[str, Any] = json.loads(stored) if stored else {}
        self._mark = cache(self._mark_of)

    def _mark_of(self, scan: Scan) -> str:
        configuration = self.builds.configuration_of(scan)
        times = configuration.build.scans.count(scan)
        return f"{configuration.scanner.mark_of(scan)} {times} {self._weigh(scan.files)}"

    def _cache_key(self, edits: Edits) -> str:
        """All that a finding about these edits rests on, as far as the unedited files show it."""
        builds = self.builds
        paths = paths_of(builds.with_copies(edits))
        parts = [
            *sorted(paths),
            *map(self._mark, builds.scans_reading(paths)),
            *(doubt.reason for doubt in self._runner.unchecked.doubts_about(paths)),
        ]
        return digest([builds.first.layout.top, repr(builds.settings.exclude), *parts])

    def _kept(self, key: str) -> Finding | None:
        if key not in self._findings:
            return None
        cache_key, states, verdict, reason, rows, saves = self._findings[key]
        edits = Edits(map(Edit._make, rows))
        if not paths_of(edits) <= self.builds.uses.keys() or cache_key != self._cache_key(edits):
            return None
        if any(file_state(path) != state for path, state in states.items()):
            return None
        self.watch.add(states)
        return Finding(Verdict(verdict), reason, edits, saves)

    def _keep(self, key: str, finding: Finding, states: dict[str, str]) -> None:
        if self._entry and finding.verdict != Verdict.UNKNOWN and not self.watch.has_changed():
            verdict, reason, edits, saves, _ = finding
            self._findings.pop(key, None)
            self._findings[key] = (
                self._cache_key(edits),
                states,
                verdict,
                reason,
                sorted(edits),
                saves,
            )
            latest = dict(list(self._findings.items())[-_FINDINGS_KEPT:])
            self._entry.write_bytes(json.dumps(latest).encode())

    def _find(self, kind: str, edits: Edits, attempt: Callable[[], Finding]) -> Finding:
        key, texts = digest([kind, repr(sorted(edits))]), self._runner.texts
        if not (finding := self._kept(key)):
            texts.grounds = set()
            finding = attempt()
            self.watch.add(texts.states)
            if texts.grounds is not None:
                self._keep(key, finding, {path: texts.states[path] for path in texts.grounds})
        self.watch.add(self._runner.unchecked.states)
        return finding

    def prove_cut(self, cut: Cut, replaced: Edits = UNEDITED) -> Finding:
        """`replaced` are edits to try in place of the bare removal."""
        edits = replaced or cut.edits
        attempt = partial(try_cut, self.builds, self._runner, self.review, cut, edits)
        return self._find("cut", edits, attempt)

    def saving_of(self, edits: Edits) -> int:
        """Measured by the preprocessor alone."""
        return Trial(self.builds, self._runner, within(edits, self.builds.uses)).saving()

    def _prove_edits(self, edits: Edits) -> Finding:
        """As the patch will have them. Those in files that no build reads cannot be tried."""
        edits = tidy(self.builds, edits)
        built = within(edits, self.builds.uses)
        finding = self._find("edits", built, lambda: try_edits(self.builds, self._runner, built))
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
