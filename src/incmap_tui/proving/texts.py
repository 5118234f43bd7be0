"""The preprocessed text of targets under some edits. None is preprocessed twice."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from hashlib import sha1
from itertools import product
from typing import NamedTuple

from incmap_tui.compiling.messages import read_setup
from incmap_tui.compiling.preprocessed import READING_FLAGS, FileScan, OutputReader, Reading
from incmap_tui.compiling.processes import Result
from incmap_tui.compiling.scan_cache import names_asked_about
from incmap_tui.model.errors import FormatError
from incmap_tui.model.reachable import reachable
from incmap_tui.proving.declarations import CodeByFile, CodeSplitter
from incmap_tui.proving.edits import UNEDITED, Edits, paths_of, within
from incmap_tui.proving.effort import effort_of
from incmap_tui.proving.shadow_runner import CompileFailure, ShadowRunner
from incmap_tui.proving.targets import CompileTarget
from incmap_tui.storage.files import file_state

_LISTS = (".def", ".inc", ".tbl", ".x")

Weigh = Callable[[Sequence[FileScan]], int]
"""It tells what the files of one compilation, its source first, add to the total."""


class PreprocessedText(NamedTuple):
    """One target after the preprocessor. Each line has the number that it had unedited."""

    digest: str  # of all of it
    code_hash: int  # of its code, and of which files the compiler warns
    weight: int
    effort: int  # of compiling it
    files: frozenset[str]  # the project's
    code: CodeByFile
    brought: set[str]  # the files that the added includes lead to


Text = PreprocessedText | CompileFailure


def _brought_by(edits: Edits, files: list[FileScan]) -> set[str]:
    """Return all the files that the added includes lead to."""
    by_path = {file.path: file for file in files}
    found = [
        include.path
        for edit in edits
        if edit.added and edit.path in by_path
        for include in by_path[edit.path].includes
        if include.spelling and include.spelling in edit.added
    ]
    return reachable(found, lambda path: {include.path for include in by_path[path].includes})


class Preprocessor:
    def __init__(self, runner: ShadowRunner, weigh: Weigh) -> None:
        self._runner, self._builds, self._weigh = runner, runner.builds, weigh
        self._reader, self._splitter = OutputReader(runner.resolver), CodeSplitter()
        self._asked_about = cache(names_asked_about)
        self._texts: dict[tuple[CompileTarget, Edits], tuple[Text, frozenset[str] | None]] = {}
        self.states: dict[str, str] = {}  # of every new path, as it was first seen
        # The paths that the texts asked for have read or looked for, and their scans had not.
        self.new_paths: set[str] | None = set()  # None if that is not known

    def _new_paths_of(self, target: CompileTarget, reading: Reading) -> Iterator[str]:
        """Yield the paths that a text has read or looked for, and that its scan had not."""
        search, scanned = target.scan.search, {file.path: file for file in target.scan.files}
        folders = (*search.quote_folders, *search.angle_folders, *search.missing_folders)
        files = reading.files[1:] if target.header else reading.files  # not the empty source
        for file in files:
            old = scanned.get(file.path)
            if old and old.includes == file.includes:
                continue
            spellings = {include.spelling for include in file.includes}
            if old:
                spellings -= {include.spelling for include in old.includes}
            else:
                spellings.update(self._asked_about(file.path))
                yield file.path
            for spelling, folder in product(filter(None, spellings), (file.folder, *folders)):
                yield os.path.join(folder, spelling[1:-1]).removeprefix(self._runner.root)

    def _text_of(
        self, target: CompileTarget, output: bytes, reading: Reading, edits: Edits
    ) -> Text:
        edited, tree = paths_of(edits), self._runner.tree
        for printed, path in reading.paths_met.items():
            if path in edited and not tree.holds(printed):
                name = self._builds.id_of(path)
                return CompileFailure(
                    f"it reaches {name} by a path that cannot be led to an edited copy"
                )
        paths = {file.path for file in reading.files}
        scanned = {file.path for file in target.scan.files}
        if not (target.header or paths & edited) and paths != scanned:
            return CompileFailure("it reads other files than when it was loaded")
        path_of = partial(self._reader.path_of, self._runner.command(target).directory)
        code = self._splitter.split(output, reading.files[0].path, path_of)
        silenced = frozenset(path for path, file in code.items() if file.is_system and file.pieces)
        return PreprocessedText(
            digest=sha1(output.replace(os.fsencode(self._runner.scratch), b"")).hexdigest(),
            code_hash=hash((reading.code_hash, silenced)),
            weight=0 if target.header else self._weigh(reading.files),
            effort=effort_of(reading.files),
            files=frozenset(paths & self._builds.uses.keys()),
            code=code,
            brought=_brought_by(edits, reading.files),
        )

    def _read(
        self, target: CompileTarget, result: Result, edits: Edits
    ) -> tuple[Text, frozenset[str] | None]:
        command, setup = self._runner.command(target), read_setup(result.messages)
        # After a fatal error, the output does not show all that was looked for.
        if result.abort_cause or setup is None or (result.code and "fatal" in result.messages):
            return self._runner.failure(target, result, UNEDITED), None
        search = self._runner.resolver.search_of(setup, command.directory)
        try:
            reading = self._reader.read(result.output, command.directory, command.file, search)
        except FormatError as error:
            return CompileFailure(error.cause), None
        new_paths = frozenset(self._new_paths_of(target, reading))
        self.states.update({path: file_state(path) for path in new_paths - self.states.keys()})
        if result.code:
            return self._runner.failure(target, result, UNEDITED), new_paths
        return self._text_of(target, result.output, reading, edits), new_paths

    def _key(self, target: CompileTarget, edits: Edits) -> tuple[CompileTarget, Edits]:
        """Return the key of a text, without the edits to files that the target does not read."""
        before, _ = self._texts.get((target, UNEDITED), (None, None))
        if isinstance(before, PreprocessedText):
            relevant = within(edits, before.files)
            known, _ = self._texts.get((target, relevant), (None, None))
            # An added include may have led it to another edited file.
            if isinstance(known, PreprocessedText) and not within(edits - relevant, known.files):
                return target, relevant
        return target, edits

    def expanded(self, path: str) -> str:
        """Return a file's own code with its macros expanded, as its first reader has it."""
        target = CompileTarget(self._builds.uses[path][0].scan)
        text = self.preprocess([target], UNEDITED)[target]
        code = text.code if isinstance(text, PreprocessedText) else {}
        # A list such as `colours.def` counts as a part of the file that includes it.
        lists = {
            b"\0%s\0" % os.fsencode(os.path.basename(other)): b" ".join(file.pieces)
            for other, file in code.items()
            if other.endswith(_LISTS)
        }
        if path not in code:
            return ""
        pieces = (lists.get(piece, piece) for piece in code[path].pieces)
        return os.fsdecode(b" ".join(piece for piece in pieces if piece[:1] != b"\0"))

    def preprocess(
        self, targets: Sequence[CompileTarget], edits: Edits
    ) -> dict[CompileTarget, Text]:
        missing = {
            each: READING_FLAGS for each in targets if self._key(each, edits) not in self._texts
        }
        with self._runner.run(missing, edits, keeps_lines=True) as results:
            for target, result in results:
                text, _ = self._texts[target, edits] = self._read(target, result, edits)
                before, _ = self._texts.get((target, UNEDITED), (None, None))
                if isinstance(text, PreprocessedText) and isinstance(before, PreprocessedText):
                    relevant = within(edits, before.files | text.files)
                    self._texts[target, relevant] = self._texts[target, edits]
        texts = {}
        for target in targets:
            texts[target], new_paths = self._texts[self._key(target, edits)]
            if new_paths is None:
                self.new_paths = None
            elif self.new_paths is not None:
                self.new_paths |= new_paths
        return texts
