"""Measures how long a build's files take to parse, in CPU time."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from math import ceil
from statistics import fmean

from incmap_tui.compiling import profiles
from incmap_tui.compiling.commands import Command
from incmap_tui.compiling.processes import Job, Result, Runner
from incmap_tui.compiling.scans import Scan
from incmap_tui.compiling.scratch import scratch_folder
from incmap_tui.compiling.search import Resolver
from incmap_tui.compiling.time_store import TimeStore
from incmap_tui.model.progress import Progress
from incmap_tui.model.settings import Settings

_TIMEOUT = 600.0  # seconds
_FILES_A_SAMPLE, _MOST_SAMPLES = 4, 12
_SCANS_A_BATCH = 16  # bounds the preprocessed text that is on disk at once


def _job(command: Command, *flags: str) -> Job:
    return Job(command.words(*flags, "-w"), command.directory, command.variables)


def _covering(scans: Sequence[Scan], fewest_readers: int, times: int) -> list[Scan]:
    """Choose a few scans that between them read each header `times` times, where possible.

    A header that fewer than `fewest_readers` scans read is not sought.
    """
    readers = Counter(file.path for scan in scans for file in scan.files[1:] if file.bytes)
    wanted = Counter({path: times for path, count in readers.items() if count >= fewest_readers})
    chosen = []
    for scan in sorted(scans, key=lambda scan: -len(scan.files)):
        paths = [file.path for file in scan.files[1:]]
        if any(wanted[path] > 0 for path in paths):
            chosen.append(scan)
            wanted.subtract(paths)
    return chosen


class ParseTimer:
    """A parse timer runs the compilers for the times that its store lacks."""

    def __init__(self, store: TimeStore, runner: Runner, scratch: str, progress: Progress) -> None:
        self.runner = runner
        self.scratch = scratch
        self._store = store
        self._progress = progress
        self._resolver = Resolver()

    def _run(
        self, jobs: Mapping[Scan, Job], on_tick: Callable[[int], None]
    ) -> Iterator[tuple[Scan, Result]]:
        with closing(self.runner.run(jobs, on_tick)) as results:
            yield from results

    def parse_seconds(self, scans: Sequence[Scan]) -> dict[Scan, float]:
        """Return the time that each file takes to parse. A file that fails is left out."""
        missing = [scan for scan in scans if self._store.get(scan, "parse") is None]
        jobs = {scan: _job(scan.command, "-fsyntax-only") for scan in missing}

        def on_tick(done: int) -> None:
            self._progress("Timing each source file", done, len(jobs))

        for scan, result in self._run(jobs, on_tick):
            if not (result.code or result.abort_cause):
                self._store.put(scan, "parse", result.seconds)
        return {s: seconds for s in scans if (seconds := self._store.get(s, "parse")) is not None}

    def keep_compile_seconds(self, seconds: Mapping[Scan, float]) -> None:
        """Store whole compile times, and time the parsing of a few of the files to compare."""
        for scan, whole in seconds.items():
            self._store.put(scan, "compile", whole)
        scans = sorted(seconds, key=lambda scan: scan.source)
        stride = max(_FILES_A_SAMPLE, ceil(len(scans) / _MOST_SAMPLES))
        self.parse_seconds(scans[::stride])

    def _real_path_for(self, scan: Scan) -> profiles.RealPath:
        return lambda name: self._resolver.real_path(os.path.join(scan.command.directory, name))

    def _profile_with_clang(self, scans: Sequence[Scan], on_tick: Callable[[int], None]) -> None:
        stems = {scan: f"{self.scratch}/trace{number}" for number, scan in enumerate(scans)}
        jobs = {s: _job(s.command, *profiles.TRACE_FLAGS, "-o", stems[s] + ".o") for s in scans}
        for scan, result in self._run(jobs, on_tick):
            trace = stems[scan] + ".json"
            if profile := profiles.read_trace(trace, scan.source, self._real_path_for(scan)):
                busy = result.seconds / sum(profile.values())  # the trace is in clock time
                self._store.put(scan, "profile", {p: s * busy for p, s in profile.items()})

    def _profile_with_gcc(self, scans: Sequence[Scan], on_tick: Callable[[int], None]) -> None:
        jobs: dict[Scan, Job] = {}
        stretches = {}
        for scan, result in self._run({scan: _job(scan.command, "-E") for scan in scans}, on_tick):
            language = profiles.PREPROCESSED_LANGUAGES.get(scan.command.language)
            if language and not result.code:
                real_path = self._real_path_for(scan)
                file = f"{self.scratch}/marked{len(jobs)}"
                text, stretches[scan] = profiles.mark_text(result.output, scan.source, real_path)
                with open(file, "wb") as marked:
                    marked.write(text)
                command = scan.command._replace(file=file)
                jobs[scan] = _job(command, *profiles.MARKED_FLAGS, "-x", language)
        # All are run before any is read, so that nothing delays the timing of the messages.
        for scan, result in list(self._run(jobs, on_tick)):
            if profile := profiles.read_marks(stretches[scan], result, scan.source):
                self._store.put(scan, "profile", profile)

    def _profile(self, scans: Sequence[Scan]) -> None:
        for first in range(0, len(scans), _SCANS_A_BATCH):
            batch = scans[first : first + _SCANS_A_BATCH]

            def on_tick(_: int, done: int = first) -> None:
                self._progress("Timing the headers", done, len(scans))

            self._profile_with_gcc([scan for scan in batch if scan.is_gcc], on_tick)
            self._profile_with_clang([scan for scan in batch if not scan.is_gcc], on_tick)

    def header_seconds(
        self, scans: Sequence[Scan], *, fewest_readers: int = 1, times: int = 3
    ) -> dict[str, float]:
        """Return the time that each header adds to a file, not counting what it includes.

        A header that is in no profile is given the time that its bytes take on average.
        """
        chosen = _covering(scans, fewest_readers, times)
        self._profile([scan for scan in chosen if self._store.get(scan, "profile") is None])
        samples: dict[str, list[float]] = defaultdict(list)
        profiled_bytes = 0
        for scan in scans:
            if profile := self._store.get(scan, "profile"):
                # The plain run is the true total: it also preprocesses, and has no marks.
                parse_seconds = self._store.get(scan, "parse")
                scale = parse_seconds / sum(profile.values()) if parse_seconds else 1
                for file in scan.files[1:]:
                    samples[file.path].append(profile.get(file.path, 0.0) * scale)
                    profiled_bytes += file.bytes
        rate = sum(map(sum, samples.values())) / (profiled_bytes or 1)
        estimates = {file.path: file.bytes * rate for scan in scans for file in scan.files[1:]}
        return estimates | {path: fmean(seconds) for path, seconds in samples.items()}


@contextmanager
def timing(store: TimeStore, settings: Settings, progress: Progress) -> Iterator[ParseTimer]:
    """Give a parse timer, and save what it has measured however the block ends."""
    with scratch_folder() as scratch:
        try:
            runner = Runner(scratch, settings.timeout or _TIMEOUT, settings.jobs)
            yield ParseTimer(store, runner, scratch, progress)
        finally:
            store.save()
