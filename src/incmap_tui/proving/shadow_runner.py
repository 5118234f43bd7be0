"""Runs compilers in the shadow tree under some edits, and reads their errors."""

import os
import shutil
from collections.abc import Generator, Mapping, Sequence
from contextlib import closing
from functools import cache, cached_property
from typing import NamedTuple

from incmap_tui.compiling.commands import Command
from incmap_tui.compiling.messages import FileLine, first_error, places_behind_error
from incmap_tui.compiling.processes import Job, Result, Runner, usable_cores
from incmap_tui.compiling.search import Resolver
from incmap_tui.model.progress import Progress
from incmap_tui.proving.builds import Builds
from incmap_tui.proving.edits import Edits, unedited_line, within
from incmap_tui.proving.shadow import ShadowTree
from incmap_tui.proving.targets import CompileTarget, command_of

_TIMEOUT = 600.0  # seconds for one file


class CompileFailure(NamedTuple):
    """A compile failure is an error in the code, or a reason why it could not be checked."""

    message: str
    places: tuple[FileLine, ...] = ()  # the project's files behind it, the most direct first
    is_error: bool = False  # true for an error in the code


def _launched(launcher: str, words: list[str]) -> list[str]:
    """Put the launcher, if there is one, before a command.

    The compiler goes by its bare name where that is the same, because other hosts refuse a path.
    """
    if not launcher:
        return words
    compiler, *arguments = words
    name = os.path.basename(compiler)
    if shutil.which(name) == compiler:
        compiler = name
    return [launcher, compiler, *arguments]


class ShadowRunner:
    """A shadow runner owns one shadow tree, and runs the targets' commands in it."""

    def __init__(self, builds: Builds, scratch: str, progress: Progress) -> None:
        self.builds = builds
        self.scratch = scratch
        self._progress = progress
        self.root = scratch + "/tree"
        self.resolver = Resolver(stands_for_root=self.root)
        self.command = cache(self._make_command)
        timeout = builds.settings.timeout or _TIMEOUT
        jobs = builds.settings.jobs
        self._runner = self._launching_runner = Runner(scratch, timeout, jobs)
        if builds.settings.launcher and jobs:  # then `--jobs` counts the cores of many machines
            self._runner = Runner(scratch, timeout, min(jobs, usable_cores()))

    @cached_property
    def tree(self) -> ShadowTree:
        return ShadowTree(self.root, self.builds)

    def _make_command(self, target: CompileTarget) -> Command:
        command = command_of(target, self.scratch + "/alone")
        if not target.header:
            return self.tree.command_of(command)
        with open(command.file, "w") as file:
            file.write("typedef int incmap_alone;\n")  # C forbids an empty file
        return self.tree.command_of(command)._replace(file=command.file)

    def run(
        self,
        flags: Mapping[CompileTarget, Sequence[str]],
        edits: Edits,
        keeps_lines: bool,
        launcher: str = "",
    ) -> "closing[Generator[tuple[CompileTarget, Result], None, None]]":
        """Apply the edits, and run each target's command with its extra flags."""
        jobs = {}
        for target, extra in flags.items():
            command = self.command(target)
            words = _launched(launcher, command.words(*extra))
            jobs[target] = Job(words, command.directory, command.variables)
        if jobs:
            self.tree.apply(edits, keep_numbers=keeps_lines)
        runner = self._launching_runner if launcher else self._runner
        step = "Preprocessing" if "-E" in next(iter(flags.values()), ()) else "Compiling"
        return closing(runner.run(jobs, lambda done: self._progress(step, done, len(jobs))))

    def error_at(
        self, target: CompileTarget, message: str, places: Sequence[FileLine], shifting: Edits
    ) -> CompileFailure:
        """Make a failure whose paths and line numbers are those of the user's unedited files.

        `shifting` holds the edits that have moved lines in the tree.
        """
        directory = self.command(target).directory
        own = []
        for file, line in places:
            path = self.resolver.real_path(os.path.join(directory, file))
            if path in self.builds.uses:
                own.append(FileLine(path, unedited_line(within(shifting, [path]), line)))
                if message.startswith(start := f"{file}:{line}:"):
                    place = f"{self.builds.id_of(path)}:{own[-1].line}:"
                    message = place + message.removeprefix(start)
        message = message.replace(self.root, "")
        return CompileFailure(message, tuple(own), is_error=bool(places))

    def failure(self, target: CompileTarget, result: Result, shifting: Edits) -> CompileFailure:
        if result.abort_cause:
            return CompileFailure(result.abort_cause.replace(self.root, ""))
        message = first_error(result.messages, result.code)
        return self.error_at(target, message, places_behind_error(result.messages), shifting)
