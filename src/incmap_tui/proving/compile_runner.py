"""Compiling targets under some edits. No text is compiled twice."""

import os
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from incmap_tui.compiling.messages import missing_declarations
from incmap_tui.compiling.processes import Result
from incmap_tui.model.progress import Progress
from incmap_tui.proving.builds import Builds
from incmap_tui.proving.edits import UNEDITED, Edits, within
from incmap_tui.proving.objects import ObjectCode, read_object
from incmap_tui.proving.shadow_runner import CompileFailure, ShadowRunner
from incmap_tui.proving.targets import CompileMode, CompileTarget, flags_for
from incmap_tui.proving.texts import PreprocessedText, Preprocessor, Weigh
from incmap_tui.proving.unchecked import Unchecked


class ObjectFile(NamedTuple):
    path: str = ""  # a check of the syntax makes none
    warnings: tuple[CompileFailure, ...] = ()  # of missing declarations


Compiled = ObjectFile | CompileFailure


class CompileRunner:
    def __init__(self, builds: Builds, scratch: str, weigh: Weigh, progress: Progress) -> None:
        self._runner = ShadowRunner(builds, scratch, progress)
        self.unchecked = Unchecked(builds)
        self.texts = Preprocessor(self._runner, weigh)
        self._objects: dict[object, Compiled] = {}
        self._numbers = count()

    def code_of(self, target: CompileTarget, compiled: ObjectFile) -> ObjectCode:
        with open(compiled.path, "rb") as file:
            return read_object(file.read(), keeps_unused=target.keeps_unused)

    def _compiled(
        self, target: CompileTarget, result: Result, output: str, shifting: Edits
    ) -> Compiled:
        if result.code:
            return self._runner.failure(target, result, shifting)
        warnings = tuple(
            self._runner.error_at(target, f"{text} (taken as an error)", [place], shifting)
            for place, text in missing_declarations(result.messages)
        )
        if output and not (os.path.exists(output) and os.path.getsize(output)):
            return CompileFailure("the compiler wrote no object file")
        return ObjectFile(output, warnings)

    def compile(
        self, targets: Sequence[CompileTarget], edits: Edits, mode: CompileMode
    ) -> dict[CompileTarget, Compiled]:
        texts = self.texts.preprocess(targets, edits)
        shifting = UNEDITED if mode.keeps_lines else edits
        keys = {
            target: (
                target,
                text.digest,
                within(shifting, text.files),
                mode._replace(keeps_lines=False),
            )
            for target, text in texts.items()
            if isinstance(text, PreprocessedText)
        }
        missing = [target for target, key in keys.items() if key not in self._objects]
        outputs = {target: f"{self._runner.scratch}/{next(self._numbers)}.o" for target in missing}
        root = self._runner.tree.root
        flags = {each: [*flags_for(each, mode, root), "-o", outputs[each]] for each in missing}
        with self._runner.run(flags, edits, keeps_lines=mode.keeps_lines) as results:
            for target, result in results:
                output = outputs[target] if target.makes_object and not mode.syntax_only else ""
                self._objects[keys[target]] = self._compiled(target, result, output, shifting)
        return {
            target: text if isinstance(text, CompileFailure) else self._objects[keys[target]]
            for target, text in texts.items()
        }
