"""Compiles targets under some edits. No text is compiled twice."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache

from incmap_tui.compiling.messages import missing_declarations
from incmap_tui.compiling.processes import Result
from incmap_tui.compiling.scans import Scan
from incmap_tui.compiling.scratch import uninterrupted
from incmap_tui.model.progress import Progress
from incmap_tui.proving.builds import Builds
from incmap_tui.proving.edits import UNEDITED, Edits, within
from incmap_tui.proving.effort import SYNTAX_SHARE
from incmap_tui.proving.objects import ObjectCode, read_object
from incmap_tui.proving.results import Compiled, ObjectFile, ResultStore, is_remote
from incmap_tui.proving.shadow_runner import CompileFailure, ShadowRunner
from incmap_tui.proving.targets import CompileMode, CompileTarget, flags_for
from incmap_tui.proving.texts import PreprocessedText, Preprocessor, Weigh
from incmap_tui.proving.unchecked import Unchecked
from incmap_tui.storage.cache import digest

# Object files that are not ELF start with these bytes: Mach-O, COFF for three processors and its
# large form, LLVM's bitcode, and WebAssembly.
_OTHER_FORMATS = (
    *(b"\xcf\xfa", b"\xce\xfa", b"\x64\x86", b"\x4c\x01", b"\x64\xaa", b"\0\0\xff\xff"),
    *(b"BC\xc0", b"\xde\xc0", b"\0asm"),
)


class CompileRunner:
    """A compile runner preprocesses each target, and compiles it only if its text is new."""

    def __init__(
        self, builds: Builds, unchecked: Unchecked, scratch: str, weigh: Weigh, progress: Progress
    ) -> None:
        self._builds = builds
        self._runner = ShadowRunner(builds, scratch, progress)
        self.unchecked = unchecked
        self.texts = Preprocessor(self._runner, weigh)
        self.results = ResultStore(builds)
        self.mark_of = cache(self._mark_of)
        self.launched = 0  # compiles that were given to the launcher
        self.launch_failures = 0  # those of them that failed there, and then succeeded here
        self.seconds: dict[Scan, float] = {}  # of the real compiles of unedited files
        self.effort = 0.0  # of all that was asked for, even if the cache had the result
        self._counted: set[str] = set()

    def _count_effort(self, key: str, text: PreprocessedText, mode: CompileMode) -> None:
        if key not in self._counted:
            self._counted.add(key)
            self.effort += text.effort * (SYNTAX_SHARE if mode.syntax_only else 1)

    def _mark_of(self, scan: Scan) -> str:
        return self._builds.configuration_of(scan).scanner.mark_of(scan)

    def _key(
        self, target: CompileTarget, text: PreprocessedText, edits: Edits, mode: CompileMode
    ) -> str:
        """Return a digest of everything that the result of this compile depends on."""
        shifting = [] if mode.keeps_lines else sorted(within(edits, text.files))
        how = target.header, target.with_forced, mode._replace(keeps_lines=False), shifting
        return digest([self.mark_of(target.scan), text.digest, repr(how)])

    def _output(self, key: str) -> str:
        return f"{self._runner.scratch}/{key[:32]}.o"

    def _code(self, target: CompileTarget, key: str) -> ObjectCode | None:
        with suppress(FileNotFoundError), open(self._output(key), "rb") as file:
            if data := file.read():
                return read_object(data, keeps_unused=target.keeps_unused)
        return None

    def _compiled(
        self, target: CompileTarget, key: str, result: Result, edits: Edits, mode: CompileMode
    ) -> Compiled:
        shifting = UNEDITED if mode.keeps_lines else edits
        if result.code:
            return self._runner.failure(target, result, shifting)
        warnings = tuple(
            self._runner.error_at(target, f"{text} (taken as an error)", [place], shifting)
            for place, text in missing_declarations(result.messages)
        )
        if mode.syntax_only or not target.makes_object:
            return ObjectFile(warnings)
        if (code := self._code(target, key)) is None:
            return CompileFailure("the compiler wrote no object file")
        link_digest = digest([*sorted(code.needed), "", *sorted(code.strong)])
        return ObjectFile(warnings, code.digest[:32], link_digest[:32], code.is_elf, result.seconds)

    def _is_whole(self, key: str, compiled: ObjectFile) -> bool:
        """Say whether an object file from another host is complete.

        A host that dies may leave part of an object, which would equal another such part.
        """
        if compiled.is_elf:
            return True
        with open(self._output(key), "rb") as file:
            return file.read(4).startswith(_OTHER_FORMATS)

    def _run(
        self, keys: Mapping[CompileTarget, str], edits: Edits, mode: CompileMode, launcher: str = ""
    ) -> None:
        """Compile the targets and store the results.

        A failure under a launcher is not stored, because the fault may be a host's.
        """
        flags = {
            target: [*flags_for(target, mode, self._runner.root), "-o", self._output(key)]
            for target, key in keys.items()
        }
        with self._runner.run(flags, edits, mode.keeps_lines, launcher) as results:
            for target, result in results:
                with uninterrupted():
                    key = keys[target]
                    compiled = self._compiled(target, key, result, edits, mode)
                    if not launcher:
                        self.results.put(key, compiled)
                        is_real = not edits and mode == CompileMode()
                        if is_real and isinstance(compiled, ObjectFile) and compiled.seconds:
                            self.seconds[target.scan] = compiled.seconds
                    elif isinstance(compiled, ObjectFile) and self._is_whole(key, compiled):
                        self.results.put(key, compiled._replace(seconds=0, is_remote=True))

    def _launch(self, keys: Mapping[CompileTarget, str], edits: Edits, mode: CompileMode) -> None:
        """Compile through the launcher, and then compile here whatever failed there."""
        self._run(keys, edits, mode, self._builds.settings.launcher or "")
        failed = {target: key for target, key in keys.items() if key not in self.results}
        self._run(failed, edits, mode)
        self.launched += len(keys)
        self.launch_failures += sum(
            isinstance(self.results[k], ObjectFile) for k in failed.values()
        )

    def compile(
        self,
        targets: Sequence[CompileTarget],
        edits: Edits,
        mode: CompileMode,
        *,
        here: bool = False,
    ) -> dict[CompileTarget, Compiled]:
        """Return each target's result under the edits, from the store where it has one.

        With `here`, the objects must come from this machine's compiler, and not from a launcher.
        """
        texts = self.texts.preprocess(targets, edits)
        keys = {}
        for target, text in texts.items():
            if isinstance(text, PreprocessedText):
                keys[target] = self._key(target, text, edits, mode)
                self._count_effort(keys[target], text, mode)
        missing = {
            target: key
            for target, key in keys.items()
            if key not in self.results or (here and is_remote(self.results[key]))
        }
        if self._builds.settings.launcher and not (here or mode.syntax_only):
            self._launch(missing, edits, mode)
        else:
            self._run(missing, edits, mode)
        failures = {t: text for t, text in texts.items() if isinstance(text, CompileFailure)}
        return {target: failures.get(target) or self.results[keys[target]] for target in targets}

    def code_of(self, target: CompileTarget, edits: Edits, mode: CompileMode) -> ObjectCode | None:
        """Return the object code of a target that is known to compile.

        If the result came from an earlier run, only its digests are left, so it is compiled again.
        """
        text = self.texts.preprocess([target], edits)[target]
        assert isinstance(text, PreprocessedText)
        key = self._key(target, text, edits, mode)
        if not os.path.exists(self._output(key)):
            self._run({target: key}, edits, mode)
        return self._code(target, key)
