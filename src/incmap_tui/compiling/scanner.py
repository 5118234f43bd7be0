"""Preprocessing every entry of a database, on all cores."""

import os
import time
from collections.abc import Callable
from contextlib import closing

from incmap_tui.compiling.commands import Command, CommandReader, NotASource, Unusable
from incmap_tui.compiling.database import read_database
from incmap_tui.compiling.messages import first_error, read_setup
from incmap_tui.compiling.preprocessed import READING_FLAGS, OutputReader
from incmap_tui.compiling.processes import Job, Result, Runner, scratch_folder
from incmap_tui.compiling.scan_cache import ScanCache
from incmap_tui.compiling.scans import Build, Scan, ScanFailure
from incmap_tui.compiling.search import Resolver
from incmap_tui.model.errors import FormatError
from incmap_tui.model.progress import Progress, with_progress
from incmap_tui.model.project import Note
from incmap_tui.model.settings import Settings
from incmap_tui.model.text import first_few

_TIMEOUT = 60.0  # seconds for one entry; few take one
_FIRST_PREVIEW = 0.5  # seconds; each later one comes after twice as long


class Scanner:
    def __init__(self, database: str, settings: Settings, progress: Progress) -> None:
        self._settings, self._progress = settings, progress
        self._resolver = Resolver()
        self._reader = OutputReader(self._resolver)
        self._cache = ScanCache(database, self._resolver, self._reader)
        self._build = Build(database=database)
        self._commands: list[Command] = []
        self._scans: dict[Command, Scan] = {}
        self._unsettled: set[Command] = set()  # failed, or read a file while it was changing

    def mark_of(self, scan: Scan) -> str:
        """Differs whenever the command, or anything that it reads, has changed."""
        return self._cache.mark_of(scan)

    def _read_commands(self) -> None:
        build = self._build
        self._cache.state_of(build.database)
        database = read_database(build.database)
        reader = CommandReader(database.entries)
        build.failures += [ScanFailure(build.database, cause) for cause in database.unreadable]
        for entry in with_progress(database.entries, "Reading the commands", self._progress):
            source = self._resolver.real_path(entry.source)
            try:
                self._commands.append(reader.read(entry))
            except NotASource as reason:
                build.notes.append(Note("skipped", source, str(reason)))
                if source.endswith(".S"):
                    build.assembly.append(ScanFailure(source, "assembly is not compiled"))
                continue
            except Unusable as reason:
                build.failures.append(ScanFailure(source, str(reason)))
            build.sources.append(source)
            build.directories.add(entry.directory)
        for path in reader.files_read:
            self._cache.state_of(path)
        if reader.unknown_flags:
            flags = first_few(sorted(reader.unknown_flags), 8)
            cause = f"flags left out, as they are not known to be harmless: {flags}"
            build.notes.append(Note("warning", build.database, cause))

    def _scan_of(self, command: Command, result: Result) -> Scan:
        setup = read_setup(result.messages)
        if result.abort_cause or result.code:
            raise FormatError(result.abort_cause or first_error(result.messages, result.code))
        if setup is None:
            raise FormatError(f"{command.compiler} is not supported; GCC and Clang are")
        search = self._resolver.search_of(setup, command.directory)
        reading = self._reader.read(result.output, command.directory, command.file, search)
        return Scan(command, setup.compiler, search, reading.files, reading.unresolved)

    def _take(self, command: Command, result: Result, started: int) -> None:
        try:
            scan = self._scans[command] = self._scan_of(command, result)
        except FormatError as error:
            source = self._resolver.real_path(command.source)
            self._build.failures.append(ScanFailure(source, error.cause))
            return
        fresh = [file.path for file in scan.files if file.path not in self._cache.states]
        if self._settings.use_cache:
            self._cache.mark_of(scan)  # now, while the other compilers run
            if any(_changed_since(path, started) for path in fresh):
                self._cache.states.update(dict.fromkeys(fresh, "changing"))
                self._unsettled.add(command)

    def _snapshot(self) -> Build:
        self._build.scans = [self._scans[c] for c in self._commands if c in self._scans]
        return self._build

    def _run(self, commands: list[Command], on_partial: Callable[[Build], None] | None) -> None:
        jobs = {c: Job(c.words(*READING_FLAGS, "-w"), c.directory, c.variables) for c in commands}
        started, interval = time.time_ns(), _FIRST_PREVIEW
        due = time.monotonic() + interval

        def on_tick(done: int) -> None:
            nonlocal due, interval
            self._progress("Preprocessing", done, len(jobs))
            if on_partial and time.monotonic() > due and len(self._scans) > len(self._build.scans):
                on_partial(self._snapshot())
                interval *= 2
                due = time.monotonic() + interval

        with scratch_folder() as scratch:
            runner = Runner(scratch, self._settings.timeout or _TIMEOUT)
            with closing(runner.run(jobs, on_tick, spare=1)) as results:
                for command, result in results:
                    self._take(command, result, started)

    def scan(self, on_partial: Callable[[Build], None] | None = None) -> Build:
        """Raises `InputError` if the database cannot be read."""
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
        build.failures.sort()
        if self._settings.use_cache and not (build.failures or self._unsettled):
            for folder in self._resolver.folders_seen:
                self._cache.state_of(folder)
            build.states = self._cache.states
        return build


def _changed_since(path: str, moment: int) -> bool:
    try:
        return moment <= os.stat(path).st_ctime_ns <= time.time_ns()
    except OSError:
        return True
