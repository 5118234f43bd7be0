"""Preprocesses every entry of a database, on all cores."""

import time
from collections.abc import Callable
from contextlib import closing

from incmap_tui.compiling.adjustments import Adjuster
from incmap_tui.compiling.commands import Command
from incmap_tui.compiling.database import Database, read_database
from incmap_tui.compiling.entry_reader import EntryReader
from incmap_tui.compiling.messages import first_error, read_setup
from incmap_tui.compiling.path_maps import PathMap, as_written
from incmap_tui.compiling.preprocessed import READING_FLAGS, OutputReader
from incmap_tui.compiling.processes import Job, Result, Runner
from incmap_tui.compiling.relocation import find_path_map
from incmap_tui.compiling.remedies import REMAKE, remedy_for
from incmap_tui.compiling.scan_cache import ScanCache
from incmap_tui.compiling.scans import Build, Scan, ScanFailure
from incmap_tui.compiling.scratch import scratch_folder
from incmap_tui.compiling.search import Resolver
from incmap_tui.model.errors import FormatError
from incmap_tui.model.file_types import is_header
from incmap_tui.model.progress import Progress, with_progress
from incmap_tui.model.project import Note
from incmap_tui.model.settings import Settings
from incmap_tui.model.text import first_few
from incmap_tui.storage.files import changed_since

_TIMEOUT = 60.0  # seconds for one entry; most need less than a second
_FIRST_PREVIEW = 0.5  # seconds; each later one comes after twice as long


class Scanner:
    """A scanner makes the `Build` of one database, from the cache where it can."""

    def __init__(self, database: str, settings: Settings, progress: Progress) -> None:
        self._settings, self._progress = settings, progress
        self._resolver = Resolver()
        self._reader = OutputReader(self._resolver)
        self._cache = ScanCache(database, self._resolver, self._reader)
        self._build = Build(database=database)
        self._commands: list[Command] = []
        self._scans: dict[Command, Scan] = {}
        self._unsettled: set[Command] = set()  # these read a file while it was changing
        self._failed_headers: list[ScanFailure] = []
        # A guessed path map can change with any file or the current folder, so it is never cached.
        self._is_relocated = False

    def mark_of(self, scan: Scan) -> str:
        """Return a digest that changes with the command, and with anything that it reads."""
        return self._cache.mark_of(scan)

    def _warn(self, cause: str) -> None:
        self._build.notes.append(Note("warning", self._build.database, cause))

    def _path_map(self, database: Database) -> PathMap:
        if self._settings.path_maps:
            return PathMap.from_options(self._settings.path_maps)
        path_map = find_path_map(database, self._settings.source)
        if path_map.pairs:
            self._is_relocated = True
            pairs = (f"{as_written(old)} is read as {new}" for old, new in path_map.pairs)
            place = "on Windows" if database.entries[0].is_windows else "elsewhere"
            self._warn(f"made {place}: {', and '.join(pairs)} (--path-map sets this)")
        return path_map

    def _read_commands(self) -> None:
        build = self._build
        self._cache.state_of(build.database)
        database = read_database(build.database)
        path_map = self._path_map(database)
        adjuster = Adjuster(self._settings)
        reader = EntryReader(path_map, adjuster)
        entries = with_progress(database.entries, "Reading the commands", self._progress)
        self._commands = reader.read(entries)
        compiled = (c.source for c in self._commands if not c.compiles_header)
        build.sources = [*map(self._resolver.real_path, compiled)]
        build.sources += [failure.source for failure in reader.failures]
        build.failures += [ScanFailure(build.database, c, (), REMAKE) for c in database.unreadable]
        build.failures += reader.failures
        build.notes += reader.skipped
        build.objects = reader.objects
        build.directories = reader.directories
        build.path_map = path_map
        build.adjustments = sorted(adjuster.used)
        build.adjustments += [f"paths mapped from {as_written(o)}" for o in sorted(path_map.used)]
        for path in reader.files_read:
            self._cache.state_of(path)
        for old, _ in path_map.pairs:
            if old not in path_map.used:
                self._warn(f"none of its paths is under {as_written(old)} (--path-map)")
        for pattern in adjuster.unmatched_drops():
            self._warn(f"none of its commands has {pattern} (--drop-flag)")
        if reader.unknown_flags:
            flags = first_few(sorted(reader.unknown_flags), 8)
            self._warn(f"flags left out, as they are not known to be harmless: {flags}")

    def _scan_of(self, command: Command, result: Result) -> Scan:
        setup = read_setup(result.messages)
        if result.abort_cause or result.code:
            raise FormatError(result.abort_cause or first_error(result.messages, result.code))
        if setup is None:
            raise FormatError(f"{command.compiler} is not supported; GCC and Clang are")
        search = self._resolver.search_of(setup, command.directory)
        reading = self._reader.read(result.output, command.directory, command.file, search)
        return Scan(command, setup.compiler, search, reading.files, reading.unresolved)

    def _record_result(self, command: Command, result: Result, started: int) -> None:
        try:
            scan = self._scans[command] = self._scan_of(command, result)
        except FormatError as error:
            source = self._resolver.real_path(command.source)
            paths = command.named_paths()
            remedy = remedy_for(command, result.messages)
            failures = self._failed_headers if command.compiles_header else self._build.failures
            failures.append(ScanFailure(source, error.cause, paths, remedy))
            return
        fresh = [file.path for file in scan.files if file.path not in self._cache.states]
        if self._settings.use_cache:
            self._cache.mark_of(scan)  # done now, while the other compilers keep running
            if any(changed_since(path, started) for path in fresh):
                self._cache.states.update(dict.fromkeys(fresh, "changing"))
                self._unsettled.add(command)

    def _snapshot(self) -> Build:
        scans = (self._scans[c] for c in self._commands if c in self._scans)
        self._build.scans = [scan for scan in scans if not scan.command.compiles_header]
        return self._build

    def _add_compiled_headers(self) -> None:
        """Place the headers that have entries of their own.

        One that no source file reads counts as a source file. Any other counts where it is read.
        """
        build = self._build
        scans = [scan for command, scan in self._scans.items() if command.compiles_header]
        read: set[str] = set()
        if scans:
            read.update(file.path for scan in build.scans for file in scan.files)
        for scan in sorted(scans, key=lambda scan: (scan.source, repr(scan.command))):
            # CMake precompiles an empty source file, with the header forced into it.
            own = scan.files[:1] if is_header(scan.source) else scan.files[1:]
            if all(file.path in read for file in own):
                build.header_scans.append(scan)
            else:
                build.scans.append(scan)
                build.sources.append(scan.source)
        for failure in self._failed_headers:
            if any(file.path == failure.source for scan in build.scans for file in scan.files):
                cause = f"it counts in the files that read it; alone: {failure.cause}"
                build.notes.append(Note("skipped", failure.source, cause))
            else:
                build.failures.append(failure)
                build.sources.append(failure.source)

    def _run(self, commands: list[Command], on_partial: Callable[[Build], None] | None) -> None:
        jobs = {c: Job(c.words(*READING_FLAGS, "-w"), c.directory, c.variables) for c in commands}
        started = time.time_ns()
        interval = _FIRST_PREVIEW
        due = time.monotonic() + interval

        def on_tick(done: int) -> None:
            nonlocal due, interval
            self._progress("Preprocessing", done, len(jobs))
            if on_partial and time.monotonic() > due and len(self._scans) > len(self._build.scans):
                on_partial(self._snapshot())
                interval *= 2
                due = time.monotonic() + interval

        with scratch_folder() as scratch:
            runner = Runner(scratch, self._settings.timeout or _TIMEOUT, self._settings.jobs)
            with closing(runner.run(jobs, on_tick, spare=1)) as results:
                for command, result in results:
                    self._record_result(command, result, started)

    def scan(self, on_partial: Callable[[Build], None] | None = None) -> Build:
        """Preprocess what is not cached, and pass the build so far to `on_partial` now and then.

        Raises `InputError` if the database cannot be read.
        """
        self._read_commands()
        if self._settings.use_cache:
            self._progress("Checking for changes", 0, 0)
            self._scans = self._cache.read(self._commands)
        if missing := [c for c in dict.fromkeys(self._commands) if c not in self._scans]:
            if on_partial:
                on_partial(self._snapshot())
            try:
                self._run(missing, on_partial)
            finally:  # so that a run that was stopped is not lost
                if self._settings.use_cache and self._scans.keys() & missing:
                    self._cache.write(s for c, s in self._scans.items() if c not in self._unsettled)
        build = self._snapshot()
        build.is_partial = False
        self._add_compiled_headers()
        build.failures.sort()
        may_change = build.failures or self._failed_headers or self._unsettled or self._is_relocated
        if self._settings.use_cache and not may_change:
            for folder in self._resolver.folders_seen:
                self._cache.state_of(folder)
            build.states = self._cache.states
        return build
