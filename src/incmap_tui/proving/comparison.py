"""Targets compiled with some edits and without, and all that differs."""

import os
from collections.abc import Sequence

from incmap_tui.compiling.messages import FileLine
from incmap_tui.proving.builds import Builds
from incmap_tui.proving.compile_runner import CompileRunner
from incmap_tui.proving.declarations import changed_declaration
from incmap_tui.proving.edits import UNEDITED, Edits
from incmap_tui.proving.objects import difference, link_difference
from incmap_tui.proving.results import Compiled, ObjectFile
from incmap_tui.proving.shadow_runner import CompileFailure
from incmap_tui.proving.targets import SYNTAX_CHECK, CompileMode, CompileTarget
from incmap_tui.proving.texts import PreprocessedText
from incmap_tui.proving.unchecked import Doubt

_REAL = CompileMode()
_LINES_KEPT = CompileMode(keeps_lines=True)
_PLAIN = CompileMode(is_plain=True)
_PLAIN_LINES_KEPT = CompileMode(keeps_lines=True, is_plain=True)
_STREAMS_NOT_STARTED = CompileMode(keeps_lines=True, starts_streams=False)


class EditComparison:
    """It compiles targets with the edits and without, and gathers all that differs."""

    def __init__(self, builds: Builds, runner: CompileRunner, edits: Edits) -> None:
        self._builds, self._runner, self._edits = builds, runner, edits
        self.errors: dict[CompileTarget, CompileFailure] = {}  # of targets that compile unedited
        self.changes: dict[CompileTarget, str] = {}
        self.doubts: dict[CompileTarget, Doubt] = {}
        self.excused: set[str] = set()  # what differs in the real objects, and does not count
        self.seconds: list[tuple[float, float]] = []  # of each real compile, before and after
        self._not_elf: set[CompileTarget] = set()

    def name_of(self, target: CompileTarget) -> str:
        return self._builds.id_of(target.path) + self._builds.place_words_of(target.scan)

    def _texts(
        self, targets: Sequence[CompileTarget]
    ) -> dict[CompileTarget, tuple[PreprocessedText, PreprocessedText]]:
        """Return the text before and after the edits, for each target that has both."""
        before = self._runner.texts.preprocess(targets, UNEDITED)
        after = self._runner.texts.preprocess(targets, self._edits)
        return {
            target: (old, new)
            for target in targets
            if isinstance(old := before[target], PreprocessedText)
            and isinstance(new := after[target], PreprocessedText)
        }

    def error_of(self, target: CompileTarget) -> str:
        return self.errors[target].message + self._builds.place_words_of(target.scan)

    def place_of_error(self, target: CompileTarget) -> FileLine:
        """Return the line of the project that is most directly behind a target's error."""
        places = self.errors[target].places
        file, line = places[0] if places else (os.path.realpath(target.path), 1)
        return FileLine(self._builds.original_of(file), line)

    def due_among(self, targets: Sequence[CompileTarget], *, is_last: bool) -> list[CompileTarget]:
        """List the targets whose code the edits change, and so must be compiled.

        A patch's last check takes every entry, since even moved lines may change an object.
        """
        texts = self._texts(targets)
        same = {target for target, (old, new) in texts.items() if old.code_hash == new.code_hash}
        return [each for each in targets if each not in same or (is_last and not each.header)]

    def _note_failure(self, target: CompileTarget, before: Compiled, after: Compiled) -> None:
        name = self.name_of(target)
        if isinstance(before, CompileFailure) and not before.is_error:
            self.doubts[target] = Doubt(f"{name} could not be checked: {before.message}")
        elif isinstance(before, CompileFailure):
            if target.makes_object:  # a header that never compiled alone need not do so now
                self.doubts[target] = Doubt(f"{name} fails unedited: {before.message}")
        elif isinstance(after, CompileFailure) and after.is_error:
            self.errors[target] = after
        elif isinstance(after, CompileFailure):
            self.doubts[target] = Doubt(f"{name} could not be checked: {after.message}")

    def _compile(
        self, targets: Sequence[CompileTarget], mode: CompileMode, *, here: bool = False
    ) -> dict[CompileTarget, tuple[ObjectFile, ObjectFile]]:
        """Return the objects before and after, where both compile. Any failure is noted."""
        edited = self._runner.compile(targets, self._edits, mode, here=here)
        pairs = {}
        # A clean check of the syntax has nothing to be compared with.
        wanted = [target for target in targets if edited[target] != ObjectFile()]
        unedited = self._runner.compile(wanted, UNEDITED, mode, here=here)
        for target, after in edited.items():
            before = unedited.get(target, after)
            if isinstance(before, CompileFailure) or isinstance(after, CompileFailure):
                self._note_failure(target, before, after)
            elif new := [warning for warning in after.warnings if warning not in before.warnings]:
                self.errors[target] = new[0]
            else:
                pairs[target] = before, after
        return pairs

    def _note_change(self, target: CompileTarget, mode: CompileMode, *, to_link: bool) -> bool:
        """Note how a target's code changes, and tell whether it does or could not be checked."""
        before, after = (self._runner.code_of(target, e, mode) for e in (UNEDITED, self._edits))
        if before is None or after is None:
            self.doubts[target] = Doubt(f"{self.name_of(target)} could not be compiled again")
            return True
        if (link_difference if to_link else difference)(before, after):
            self.changes[target] = f"{self.name_of(target)} {difference(before, after)}"
        return target in self.changes

    def _differing(
        self, targets: Sequence[CompileTarget], mode: CompileMode
    ) -> dict[CompileTarget, CompileMode]:
        """Return the targets whose code differs in this mode, which another mode may excuse.

        A difference that may fail a link is never excused, so it is noted as a change at once.
        """
        pairs, differing = self._compile(targets, mode), {}
        # Another host may have another compiler, so a difference must show on this one too.
        suspects = [
            target
            for target, (before, after) in pairs.items()
            if (before.is_remote or after.is_remote) and not before.is_same_as(after)
        ]
        for target in suspects:
            del pairs[target]
        for target, (before, after) in (pairs | self._compile(suspects, mode, here=True)).items():
            if mode == _REAL:
                self.seconds.append((before.seconds, after.seconds))
            if not before.is_elf:
                self._not_elf.add(target)
            has_other_links = before.link_digest != after.link_digest
            if has_other_links and self._note_change(target, mode, to_link=True):
                continue
            if before.code_digest != after.code_digest:
                differing[target] = mode
        return differing

    def _has_respelled_files(self, target: CompileTarget) -> bool:
        before, after = self._texts([target])[target]
        pairs = ((file, before.code.get(path, file)) for path, file in after.code.items())
        return any(new.name != old.name for new, old in pairs)

    def _may_do_without_iostream(self, target: CompileTarget) -> bool:
        """Tell whether a replaced include led to <iostream>, and nothing now runs before `main`."""
        with_removals = {edit.path for edit in self._edits if edit.removed}
        replaced = with_removals.intersection(edit.path for edit in self._edits if edit.added)
        if not replaced:
            return False
        files = target.scan.files
        direct = [f.path for f in files if any(i.spelling == "<iostream>" for i in f.includes)]
        if all(
            f.path not in replaced for f in self._builds.headers_leading_to(target.scan, direct)
        ):
            return False
        code = self._runner.code_of(target, self._edits, _REAL)
        return code is not None and code.is_elf and not code.has_initialiser

    def _compare_objects(self, targets: Sequence[CompileTarget]) -> None:
        differing = self._differing(targets, _REAL)

        def look_again(mode: CompileMode, chosen: list[CompileTarget], excuse: str = "") -> None:
            if self.errors or self.changes:
                return  # the verdict is settled
            for target in chosen:
                del differing[target]
            remaining = self._differing(chosen, mode)
            differing.update(remaining)
            if excuse and len(remaining) < len(chosen):
                self.excused.add(excuse)

        look_again(_PLAIN, [target for target in differing if target in self._not_elf])
        streamless = list(filter(self._may_do_without_iostream, differing))
        look_again(_STREAMS_NOT_STARTED, streamless, "the initialiser of <iostream>")
        look_again(_LINES_KEPT, [t for t in differing if t not in self._not_elf], "line numbers")
        respelled = list(filter(self._has_respelled_files, differing))
        look_again(_PLAIN_LINES_KEPT, respelled, "how __FILE__ is spelled")
        sanitized = [target for target in differing if target.gcc_sanitizers]
        look_again(_PLAIN_LINES_KEPT, sanitized, "the sanitizers' own records")
        look_again(_PLAIN_LINES_KEPT, [t for t in differing if t in self._not_elf], "line numbers")
        if not (self.errors or self.changes):
            for target, mode in differing.items():
                self._note_change(target, mode, to_link=False)

    def _compare_declarations(self, targets: Sequence[CompileTarget]) -> None:
        written = os.fsencode("".join(edit.added for edit in self._edits))
        for target, (before, after) in self._texts(targets).items():
            if target.is_assembly or target in self.changes:
                continue
            new = after.brought - before.code.keys()
            code = {path: file for path, file in after.code.items() if path not in new}
            if found := changed_declaration(before.code, code, self._builds.uses, written):
                path, what = found
                name = self._builds.id_of(path) if path in self._builds.uses else path
                self.changes[target] = (
                    f"in {self.name_of(target)}, {name} changes: {what}."
                    " Types may now differ between files"
                )

    def check(self, targets: Sequence[CompileTarget], *, syntax_only: bool = False) -> None:
        with_objects = [target for target in targets if target.makes_object and not syntax_only]
        others = [target for target in targets if not target.makes_object or syntax_only]
        passed = list(self._compile([each for each in others if each.header], SYNTAX_CHECK))
        entries = [each for each in others if not each.header]
        passed += self._compile(entries, SYNTAX_CHECK._replace(keeps_lines=False))
        self._compare_objects(with_objects)
        if not self.errors:
            self._compare_declarations(passed + with_objects)
