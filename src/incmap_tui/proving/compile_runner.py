"""Preprocessing and compiling targets under some edits. No text is compiled twice."""

import hashlib
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import cache
from typing import NamedTuple

from incmap_tui.compiling.commands import Command
from incmap_tui.compiling.messages import (
    FileLine,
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
from incmap_tui.proving.edits import UNEDITED, Edits, paths_of, within
from incmap_tui.proving.shadow import ShadowTree
from incmap_tui.proving.targets import OPTIMISING, CompileTarget, command_of

Weigh = Callable[[Sequence[FileScan]], int]
"""What the files of one compilation, its source first, add to the total."""


class CompileFailure(NamedTuple):
    message: str
    places: tuple[FileLine, ...] = ()  # the project's files behind it, the most direct first
    is_error: bool = False  # in the code; otherwise the check itself could not be made


class ObjectFile(NamedTuple):
    path: str = ""  # of its object file, named by its content; a header has none
    warnings: tuple[CompileFailure, ...] = ()  # of missing declarations


class PreprocessedText(NamedTuple):
    code_hash: int
    weight: int
    files: frozenset[str]  # the project's


class CompileRunner:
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
        self._texts: dict[tuple[CompileTarget, Edits], PreprocessedText | CompileFailure] = {}
        self._objects: dict[tuple[CompileTarget, int, bool], ObjectFile | CompileFailure] = {}

    def _make_command(self, target: CompileTarget) -> Command:
        command = command_of(target, self._scratch + "/alone")
        if not target.header:
            return self._shadow.command_of(command)
        with open(command.file, "w") as file:
            file.write("typedef int incmap_alone;\n")  # C forbids an empty file
        return self._shadow.command_of(command)._replace(file=command.file)

    def _run(
        self, flags: Mapping[CompileTarget, Sequence[str]], edits: Edits
    ) -> Iterator[tuple[CompileTarget, Result]]:
        jobs = {}
        for target, extra in flags.items():
            command = self._command(target)
            jobs[target] = Job(command.words(*extra), command.directory, command.variables)
        self._shadow.apply(edits)
        results = self._runner.run(jobs, lambda done: self._progress("Compiling", done, len(jobs)))
        with closing(results):
            yield from results

    def _error_at(
        self, target: CompileTarget, message: str, places: Sequence[FileLine]
    ) -> CompileFailure:
        directory, own = self._command(target).directory, []
        for file, line in places:
            path = self._resolver.real_path(os.path.join(directory, file))
            if path in self._builds.uses:
                own.append(FileLine(path, line))
            if path in self._builds.uses and message.startswith(file):
                message = self._builds.id_of(path) + message.removeprefix(file)
        return CompileFailure(
            message.replace(self._shadow.root, ""), tuple(own), is_error=bool(places)
        )

    def _failure(self, target: CompileTarget, result: Result) -> CompileFailure:
        if result.abort_cause:
            return CompileFailure(result.abort_cause)
        message = first_error(result.messages, result.code)
        return self._error_at(target, message, places_behind_error(result.messages))

    def _compiled(
        self, target: CompileTarget, result: Result, output: str
    ) -> ObjectFile | CompileFailure:
        if result.code:
            return self._failure(target, result)
        warnings = tuple(
            self._error_at(target, f"{text} (taken as an error)", [place])
            for place, text in missing_declarations(result.messages)
        )
        if target.header:
            return ObjectFile("", warnings)
        if not os.path.exists(output):
            return CompileFailure("the compiler wrote no object file")
        with open(output, "rb") as file:
            path = f"{self._scratch}/{hashlib.file_digest(file, 'sha256').hexdigest()}"
        os.replace(output, path)
        return ObjectFile(path, warnings)

    def _text_of(
        self, target: CompileTarget, result: Result, edits: Edits
    ) -> PreprocessedText | CompileFailure:
        command, setup = self._command(target), read_setup(result.messages)
        if result.code or setup is None:
            return self._failure(target, result)
        search = self._resolver.search_of(setup, command.directory)
        try:
            reading = self._reader.read(result.output, command.directory, command.file, search)
        except FormatError as error:
            return CompileFailure(error.cause)
        edited = paths_of(edits)
        for printed, path in reading.paths_met.items():
            if path in edited and not self._shadow.holds(printed):
                name = self._builds.id_of(path)
                return CompileFailure(
                    f"it reaches {name} by a path that cannot be led to an edited copy"
                )
        files = frozenset(file.path for file in reading.files if file.path in self._builds.uses)
        if not (edited or target.header) and len(reading.files) != len(target.scan.files):
            return CompileFailure("it reads other files than when it was loaded")
        weight = 0 if target.header else self._weigh(reading.files)
        return PreprocessedText(reading.code_hash, weight, self._file_sets.setdefault(files, files))

    def _read_by(self, target: CompileTarget, edits: Edits) -> Edits:
        """Edits to files that it does not read make no difference."""
        before = self._texts.get((target, UNEDITED))
        return within(edits, before.files) if isinstance(before, PreprocessedText) else edits

    def _known_text(
        self, target: CompileTarget, edits: Edits
    ) -> PreprocessedText | CompileFailure | None:
        relevant = self._read_by(target, edits)
        known = self._texts.get((target, relevant))
        # An added include may have led it to another edited file.
        if isinstance(known, PreprocessedText) and not within(edits - relevant, known.files):
            return known
        return self._texts.get((target, edits))

    def preprocess(
        self, targets: Sequence[CompileTarget], edits: Edits
    ) -> dict[CompileTarget, PreprocessedText | CompileFailure]:
        found = {target: text for target in targets if (text := self._known_text(target, edits))}
        missing = {target: READING_FLAGS for target in targets if target not in found}
        for target, result in self._run(missing, edits):
            text = found[target] = self._texts[target, edits] = self._text_of(target, result, edits)
            relevant = self._read_by(target, edits)
            if isinstance(text, PreprocessedText) and not within(edits - relevant, text.files):
                self._texts[target, relevant] = text
        return {target: found[target] for target in targets}

    def compile(
        self, targets: Sequence[CompileTarget], edits: Edits, *, optimised: bool = False
    ) -> dict[CompileTarget, ObjectFile | CompileFailure]:
        texts = self.preprocess(targets, edits)
        keys = {
            u: (u, t.code_hash, optimised)
            for u, t in texts.items()
            if isinstance(t, PreprocessedText)
        }
        missing = [target for target, key in keys.items() if key not in self._objects]
        outputs = {target: f"{self._scratch}/{place}.o" for place, target in enumerate(missing)}
        flags = {
            target: ["-fsyntax-only"]
            if target.header
            else ["-c", "-o", output, *OPTIMISING * optimised]
            for target, output in outputs.items()
        }
        for target, result in self._run(flags, edits):
            self._objects[keys[target]] = self._compiled(target, result, outputs[target])
        return {
            u: t if isinstance(t, CompileFailure) else self._objects[keys[u]]
            for u, t in texts.items()
        }
