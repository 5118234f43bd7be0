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
from incmap_tui.proving.edits import Addition, Edits, joined, unified_diff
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
        paths = self._builds.with_copies(edits).paths
        parts = [
            *map(self._mark, self._builds.scans_reading(paths)),
            *doubts_about(self._builds, paths),
        ]
        return digest([self._builds.first.layout.top, repr(self._settings.exclude), *parts])

    def _find(
        self, attempt: Callable[[Builds, CompileRunner, Edits], Finding], edits: Edits
    ) -> Finding:
        key = digest(
            [attempt.__name__, repr(sorted(edits.removals)), repr(sorted(edits.additions))]
        )
        if record := self._findings.get(key):
            cache_key, verdict, reason, additions, saves = record
            known = edits._replace(additions=frozenset(map(Addition._make, additions)))
            if known.paths <= self._builds.uses.keys() and cache_key == self._cache_key(known):
                return Finding(Verdict(verdict), reason, known, saves)
        finding = attempt(self._builds, self._runner, edits)
        if self._entry and finding.verdict != Verdict.UNKNOWN:
            verdict, reason, edits, saves = finding
            self._findings.pop(key, None)
            self._findings[key] = (
                self._cache_key(edits),
                verdict,
                reason,
                sorted(edits.additions),
                saves,
            )
            latest = dict(list(self._findings.items())[-_FINDINGS_KEPT:])
            self._entry.write_bytes(json.dumps(latest).encode())
        return finding

    def prove_cut(self, includer: str, target: str) -> Finding:
        if removals := self._builds.removals(includer, target):
            return self._find(try_cut, Edits(removals))
        return Finding(Verdict.UNKNOWN, "no #include line for it was found in the file", Edits())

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
            finding = self._find(try_edits, joined([*kept, *more]))
            if finding.verdict.works:
                whole, kept = finding, [*kept, *more]
            elif len(group) == 1:
                refused[group[0]] = finding
            else:
                groups += [group[len(group) // 2 :], group[: len(group) // 2]]
        return whole, refused

    def diff_of(self, edits: Edits) -> bytes:
        builds, files = self._builds, []
        for path in sorted(edits.paths):
            after = builds.text_of(path).edited(edits.within(frozenset([path])), keep_numbers=False)
            files.append((builds.first.layout.id_of(path), builds.bytes_of(path), after))
        return unified_diff(files)
