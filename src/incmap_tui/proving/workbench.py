"""Preprocessing and compiling units under some edits. No text is compiled twice."""

import hashlib
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import cache
from typing import NamedTuple

from incmap_tui.compiling.commands import Command
from incmap_tui.compiling.messages import (
    Place,
    first_error,
    missing_declarations,
    places_behind_error,
    read_setup,
)
from incmap_tui.compiling.preprocessed import READING_FLAGS, FileScan, OutputReader
from incmap_tui.compiling.processes import Job, Result, Runner
from incmap_tui.compiling.search import Resolver
from incmap_tui.model.errors import FormatError
from incmap_tui.model.progress import Progress
from incmap_tui.proving.builds import Builds
from incmap_tui.proving.edits import Edits
from incmap_tui.proving.shadow import ShadowTree
from incmap_tui.proving.units import OPTIMISING, Unit, command_of

Weigh = Callable[[Sequence[FileScan]], int]
"""What the files of one compilation, its source first, add to the total."""


class Trouble(NamedTuple):
    message: str
    places: tuple[Place, ...] = ()  # the project's files behind it, the most direct first
    is_error: bool = False  # in the code; otherwise the check itself could not be made


class Compiled(NamedTuple):
    path: str = ""  # of its object file, named by its content; a header has none
    warnings: tuple[Trouble, ...] = ()  # of missing declarations


class Text(NamedTuple):
    code_hash: int
    weight: int
    files: frozenset[str]  # the project's


class Workbench:
    def __init__(
        self, builds: Builds, scratch: str, timeout: float, weigh: Weigh, progress: Progress
    ) -> None:
        self._builds, self._scratch = builds, scratch
        self._weigh, self._progress = weigh, progress
        self._shadow = ShadowTree(scratch + "/tree", builds)
        self._runner = Runner(scratch, timeout)
        self._resolver = Resolver(stands_for_root=self._shadow.root)
        self._reader = OutputReader(self._resolver)
        self._command = cache(self._make_command)
        self._file_sets: dict[frozenset[str], frozenset[str]] = {}
        self._texts: dict[tuple[Unit, Edits], Text | Trouble] = {}
        self._objects: dict[tuple[Unit, int, bool], Compiled | Trouble] = {}

    def _make_command(self, unit: Unit) -> Command:
        command = command_of(unit, self._scratch + "/alone")
        if not unit.header:
            return self._shadow.command_of(command)
        with open(command.file, "w") as file:
            file.write("typedef int incmap_alone;\n")  # C forbids an empty file
        return self._shadow.command_of(command)._replace(file=command.file)

    def _run(
        self, flags: Mapping[Unit, Sequence[str]], edits: Edits
    ) -> Iterator[tuple[Unit, Result]]:
        jobs = {}
        for unit, extra in flags.items():
            command = self._command(unit)
            jobs[unit] = Job(command.words(*extra), command.directory, command.variables)
        self._shadow.apply(edits)
        results = self._runner.run(jobs, lambda done: self._progress("Compiling", done, len(jobs)))
        with closing(results):
            yield from results

    def _error_at(self, unit: Unit, message: str, places: Sequence[Place]) -> Trouble:
        directory, own = self._command(unit).directory, []
        for file, line in places:
            path = self._resolver.real_path(os.path.join(directory, file))
            if path in self._builds.uses:
                own.append(Place(path, line))
            if path in self._builds.uses and message.startswith(file):
                message = self._builds.id_of(path) + message.removeprefix(file)
        return Trouble(message.replace(self._shadow.root, ""), tuple(own), is_error=bool(places))

    def _trouble(self, unit: Unit, result: Result) -> Trouble:
        if result.breakdown:
            return Trouble(result.breakdown)
        message = first_error(result.messages, result.code)
        return self._error_at(unit, message, places_behind_error(result.messages))

    def _compiled(self, unit: Unit, result: Result, output: str) -> Compiled | Trouble:
        if result.code:
            return self._trouble(unit, result)
        warnings = tuple(
            self._error_at(unit, f"{text} (taken as an error)", [place])
            for place, text in missing_declarations(result.messages)
        )
        if unit.header:
            return Compiled("", warnings)
        if not os.path.exists(output):
            return Trouble("the compiler wrote no object file")
        with open(output, "rb") as file:
            path = f"{self._scratch}/{hashlib.file_digest(file, 'sha256').hexdigest()}"
        os.replace(output, path)
        return Compiled(path, warnings)

    def _text_of(self, unit: Unit, result: Result, edits: Edits) -> Text | Trouble:
        command, setup = self._command(unit), read_setup(result.messages)
        if result.code or setup is None:
            return self._trouble(unit, result)
        search = self._resolver.search_of(setup, command.directory)
        try:
            reading = self._reader.read(result.output, command.directory, command.file, search)
        except FormatError as error:
            return Trouble(error.cause)
        edited = edits.paths
        for printed, path in reading.paths_met.items():
            if path in edited and not self._shadow.holds(printed):
                name = self._builds.id_of(path)
                return Trouble(f"it reaches {name} by a path that cannot be led to an edited copy")
        files = frozenset(file.path for file in reading.files if file.path in self._builds.uses)
        if not (edited or unit.header) and len(reading.files) != len(unit.scan.files):
            return Trouble("it reads other files than when it was loaded")
        weight = 0 if unit.header else self._weigh(reading.files)
        return Text(reading.code_hash, weight, self._file_sets.setdefault(files, files))

    def _read_by(self, unit: Unit, edits: Edits) -> Edits:
        """Edits to files that it does not read make no difference."""
        before = self._texts.get((unit, Edits()))
        return edits.within(before.files) if isinstance(before, Text) else edits

    def _known_text(self, unit: Unit, edits: Edits) -> Text | Trouble | None:
        relevant = self._read_by(unit, edits)
        known = self._texts.get((unit, relevant))
        # An added include may have led it to another edited file.
        if isinstance(known, Text) and known.files.isdisjoint(edits.paths - relevant.paths):
            return known
        return self._texts.get((unit, edits))

    def preprocess(self, units: Sequence[Unit], edits: Edits) -> dict[Unit, Text | Trouble]:
        found = {unit: text for unit in units if (text := self._known_text(unit, edits))}
        missing = {unit: READING_FLAGS for unit in units if unit not in found}
        for unit, result in self._run(missing, edits):
            text = found[unit] = self._texts[unit, edits] = self._text_of(unit, result, edits)
            relevant = self._read_by(unit, edits)
            if isinstance(text, Text) and text.files.isdisjoint(edits.paths - relevant.paths):
                self._texts[unit, relevant] = text
        return {unit: found[unit] for unit in units}

    def compile(
        self, units: Sequence[Unit], edits: Edits, *, optimised: bool = False
    ) -> dict[Unit, Compiled | Trouble]:
        texts = self.preprocess(units, edits)
        keys = {u: (u, t.code_hash, optimised) for u, t in texts.items() if isinstance(t, Text)}
        missing = [unit for unit, key in keys.items() if key not in self._objects]
        outputs = {unit: f"{self._scratch}/{place}.o" for place, unit in enumerate(missing)}
        flags = {
            unit: ["-fsyntax-only"]
            if unit.header
            else ["-c", "-o", output, *OPTIMISING * optimised]
            for unit, output in outputs.items()
        }
        for unit, result in self._run(flags, edits):
            self._objects[keys[unit]] = self._compiled(unit, result, outputs[unit])
        return {
            u: t if isinstance(t, Trouble) else self._objects[keys[u]] for u, t in texts.items()
        }
