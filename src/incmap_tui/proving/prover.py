"""Findings for single cuts and for whole patches, kept until something they rest on changes."""

import json
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import Any

from incmap_tui.compiling.scans import Scan
from incmap_tui.model.progress import Progress
from incmap_tui.model.proofs import Verdict
from incmap_tui.model.settings import Settings
from incmap_tui.proving.attempts import try_cut, try_edits
from incmap_tui.proving.builds import Builds
from incmap_tui.proving.compile_runner import CompileRunner, Weigh
from incmap_tui.proving.edits import Cut, Edit, Edits, joined, paths_of, unified_diff, within
from incmap_tui.proving.trial import Finding
from incmap_tui.proving.unchecked import doubts_about
from incmap_tui.storage.cache import CacheEntry, digest

_TIMEOUT = 600.0  # seconds for one file
_FINDINGS_KEPT = 5000


class Prover:
    def __init__(
        self, builds: Builds, settings: Settings, scratch: str, weigh: Weigh, progress: Progress
    ) -> None:
        self._builds, self._settings, self._scratch = builds, settings, scratch
        self._weigh, self._progress = weigh, progress
        databases = [configuration.build.database for configuration in builds.configurations]
        self._entry = CacheEntry(databases, [], kind="findings") if settings.use_cache else None
        stored = self._entry.read_bytes() if self._entry else None
        self._findings: dict[str, Any] = json.loads(stored) if stored else {}
        self._mark = cache(self._mark_of)

    @cached_property
    def _runner(self) -> CompileRunner:
        timeout = self._settings.timeout or _TIMEOUT
        return CompileRunner(self._builds, self._scratch, timeout, self._weigh, self._progress)

    def _mark_of(self, scan: Scan) -> str:
        configuration = self._builds.scans_reading([scan.source])[scan]
        times = configuration.build.scans.count(scan)
        return f"{configuration.scanner.mark_of(scan)} {times} {self._weigh(scan.files)}"

    def _cache_key(self, edits: Edits) -> str:
        """All that a finding about these edits rests on."""
        paths = paths_of(self._builds.with_copies(edits))
        parts = [
            *map(self._mark, self._builds.scans_reading(paths)),
            *doubts_about(self._builds, paths),
        ]
        return digest([self._builds.first.layout.top, repr(self._settings.exclude), *parts])

    def _find(self, kind: str, edits: Edits, attempt: Callable[[], Finding]) -> Finding:
        key = digest([kind, repr(sorted(edits))])
        if record := self._findings.get(key):
            cache_key, verdict, reason, rows, saves = record
            known = Edits(map(Edit._make, rows))
            if paths_of(known) <= self._builds.uses.keys() and cache_key == self._cache_key(known):
                return Finding(Verdict(verdict), reason, known, saves)
        finding = attempt()
        if self._entry and finding.verdict != Verdict.UNKNOWN:
            verdict, reason, edits, saves = finding
            self._findings.pop(key, None)
            self._findings[key] = self._cache_key(edits), verdict, reason, sorted(edits), saves
            latest = dict(list(self._findings.items())[-_FINDINGS_KEPT:])
            self._entry.write_bytes(json.dumps(latest).encode())
        return finding

    def prove_cut(self, cut: Cut) -> Finding:
        return self._find("cut", cut.edits, lambda: try_cut(self._builds, self._runner, cut))

    def _prove_edits(self, edits: Edits) -> Finding:
        return self._find("edits", edits, lambda: try_edits(self._builds, self._runner, edits))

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

    def diff_of(self, edits: Edits) -> bytes:
        builds, files = self._builds, []
        for path in sorted(paths_of(edits)):
            after = builds.text_of(path).edited(within(edits, [path]), keep_numbers=False)
            files.append((builds.first.layout.id_of(path), builds.bytes_of(path), after))
        return unified_diff(files)
