"""One set of edits, tried on everything that it affects. The cheapest checks come first."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from incmap_tui.compiling.flags import FORCING_FLAGS, PCH_FLAG
from incmap_tui.compiling.processes import usable_cores
from incmap_tui.model.proofs import Verdict
from incmap_tui.model.text import count_of
from incmap_tui.proving.builds import Builds
from incmap_tui.proving.compile_runner import (
    CompileFailure,
    CompileRunner,
    ObjectFile,
    PreprocessedText,
)
from incmap_tui.proving.edits import UNEDITED, Edits, paths_of
from incmap_tui.proving.objects import difference
from incmap_tui.proving.targets import CompileTarget
from incmap_tui.proving.unchecked import doubts_about


class Finding(NamedTuple):
    verdict: Verdict
    reason: str
    edits: Edits  # with any includes that had to be added
    saves: int = 0


def _in_growing_batches(targets: list[CompileTarget]) -> Iterator[list[CompileTarget]]:
    """Most cuts fail in the first few."""
    start, size = 0, usable_cores()
    while start < len(targets):
        yield targets[start : start + size]
        start, size = start + size, size * 4


class Trial:
    def __init__(self, builds: Builds, runner: CompileRunner, edits: Edits) -> None:
        self._builds, self._runner, self._given = builds, runner, edits
        self._edits = builds.with_copies(edits)
        self._paths = paths_of(self._edits)
        self._configurations = builds.scans_reading(self._paths)
        self.errors: dict[CompileTarget, CompileFailure] = {}  # of targets that compile unedited
        self._change = ""
        self._doubts: list[str] = []
        self._has_optimised = False
        self._sources = [CompileTarget(scan) for scan in self._configurations]
        self._headers = self._header_targets()

    def _header_targets(self) -> list[CompileTarget]:
        """Each header above an edit, once for each way that it is read."""
        targets: dict[tuple[str, int, bool], CompileTarget] = {}
        for scan in self._configurations:
            command = scan.command
            kind = command.compiler + os.path.splitext(scan.source)[1]
            is_forced = any(command.value_of(flag) for flag in (*FORCING_FLAGS, PCH_FLAG))
            for file in self._builds.headers_leading_to(scan, self._paths):
                met = os.path.join(file.folder, os.path.basename(file.path))
                header = met if os.path.realpath(met) == file.path else file.path
                targets.setdefault((kind, id(file), False), CompileTarget(scan, header))
                if is_forced:  # it may need what is forced in, or that may hide what it lacks
                    targets.setdefault(
                        (kind, id(file), True), CompileTarget(scan, header, with_forced=True)
                    )
        return list(targets.values())

    def _place_words(self, target: CompileTarget) -> str:
        return self._builds.place_words(self._configurations[target.scan])

    def _name(self, target: CompileTarget) -> str:
        return self._builds.id_of(target.path) + self._place_words(target)

    def error_of(self, target: CompileTarget) -> str:
        return self.errors[target].message + self._place_words(target)

    def _note_failure(
        self, target: CompileTarget, after: CompileFailure, before: ObjectFile | CompileFailure
    ) -> None:
        if isinstance(before, ObjectFile) and after.is_error:
            self.errors[target] = after
        elif isinstance(before, ObjectFile) or not before.is_error:
            self._doubts.append(f"{self._name(target)} could not be checked: {after.message}")
        elif not target.header:  # a header that never compiled alone need not do so now
            self._doubts.append(f"{self._name(target)} fails unedited: {before.message}")

    def _compare(self, targets: list[CompileTarget], *, optimised: bool = False) -> None:
        edited = self._runner.compile(targets, self._edits, optimised=optimised)
        # A header that compiles cleanly has nothing to be compared with.
        wanted = [target for target in targets if edited[target] != ObjectFile()]
        changes: dict[CompileTarget, str] = {}
        for target, before in self._runner.compile(wanted, UNEDITED, optimised=optimised).items():
            after = edited[target]
            if isinstance(after, CompileFailure):
                self._note_failure(target, after, before)
            elif isinstance(before, CompileFailure):
                self._note_failure(target, before, before)
            elif new := [warning for warning in after.warnings if warning not in before.warnings]:
                self.errors[target] = new[0]
            elif before.path != after.path and (change := difference(before.path, after.path)):
                changes[target] = f"{self._name(target)} {change}"
        final = [target for target in changes if optimised or not target.is_unoptimised]
        if final:
            self._change = changes[final[0]]
        elif changes and not self.errors:
            self._has_optimised = True
            self._compare(list(changes), optimised=True)

    def _check(self, targets: list[CompileTarget]) -> bool:
        """Returns whether to go on."""
        for batch in _in_growing_batches(targets):
            before = self._runner.preprocess(batch, UNEDITED)
            after = self._runner.preprocess(batch, self._edits)
            self._compare([each for each in batch if not _is_same_text(before[each], after[each])])
            if self.errors or self._change:
                return False
        return True

    def run(self) -> None:
        includers = {edit.path for edit in self._edits if edit.removed}
        sources = sorted(self._sources, key=_size)
        own = [each for each in self._headers + sources if os.path.realpath(each.path) in includers]
        # What was compiled in one stage is not compiled again in the next.
        for stage in (own, self._headers, sources):
            if not self._check(stage):
                break
        self._doubts += doubts_about(self._builds, self._paths)

    def _weight(self, edits: Edits) -> int:
        """Measured, in the first configuration."""
        scans = [scan for scan in self._builds.first.build.scans if scan in self._configurations]
        texts = self._runner.preprocess(list(map(CompileTarget, scans)), edits)
        read = [texts[CompileTarget(scan)] for scan in scans]
        return sum(text.weight for text in read if isinstance(text, PreprocessedText))

    def finding(self) -> Finding:
        edits = self._given
        if self.errors:
            return Finding(Verdict.NEEDED, self.error_of(next(iter(self.errors))), edits)
        if self._change:
            return Finding(Verdict.CHANGES_CODE, self._change, edits)
        if self._doubts:
            return Finding(Verdict.UNKNOWN, self._doubts[0], edits)
        names = " and ".join(dict.fromkeys(each.name for each in self._configurations.values()))
        count = count_of(len(self._sources), "compilation")
        reason = f"the same object code from {count} in {names}"
        if self._has_optimised:
            reason += ", with -O2 where -O0 kept unused code"
        saves = self._weight(UNEDITED) - self._weight(self._edits)
        return Finding(Verdict.REMOVABLE, reason, edits, saves)


def _size(target: CompileTarget) -> int:
    return sum(file.bytes for file in target.scan.files)


def _is_same_text(
    before: PreprocessedText | CompileFailure, after: PreprocessedText | CompileFailure
) -> bool:
    return (
        isinstance(before, PreprocessedText)
        and isinstance(after, PreprocessedText)
        and before.code_hash == after.code_hash
    )
