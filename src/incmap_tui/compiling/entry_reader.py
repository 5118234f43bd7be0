"""Turns a database's entries into commands that are safe to run."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from incmap_tui.compiling.adjustments import Adjuster, from_msvc
from incmap_tui.compiling.commands import Command, PrecompiledHeaders
from incmap_tui.compiling.database import SEARCH_VARIABLES, DatabaseEntry
from incmap_tui.compiling.flags import (
    FOLDER_FLAGS,
    FORCING_FLAGS,
    PCH_FLAG,
    Flag,
    operands,
    sort_flags,
    with_values,
)
from incmap_tui.compiling.invocations import (
    Driver,
    Invocation,
    compiler_behind,
    find_invocation,
    program_name,
)
from incmap_tui.compiling.languages import is_cxx, is_preprocessed, language_of, may_include
from incmap_tui.compiling.path_maps import PathMap, WorkingFolder, as_written
from incmap_tui.compiling.remedies import REMAKE
from incmap_tui.compiling.scans import ScanFailure
from incmap_tui.compiling.shell_words import split_command, split_windows_command
from incmap_tui.model.errors import InputError
from incmap_tui.model.file_types import is_header
from incmap_tui.model.project import Note
from incmap_tui.storage.files import read_text

_DEEPEST_RESPONSE_FILE = 16
_PATH_FLAGS = (*FOLDER_FLAGS, "-iframework", "-isysroot", "--sysroot", "-ivfsoverlay", PCH_FLAG)
_MODULE_FLAGS = frozenset(("-fmodules", "-fmodules-ts"))
_NAMES_AN_OUTPUT = re.compile(r"-(?:Wl,|[LloMT]|Xlinker)")
_NEEDS_SHELL = "its command needs a shell, and none is used"
_RECORD_IT = "bear -- make records the commands as they really run"


class Unusable(Exception):
    """The entry cannot be run, so its file's includes stay unknown."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause)
        self.remedy = remedy


class _Step(NamedTuple):
    """A step is the compiling of one file. An entry that compiles several files has several."""

    entry: DatabaseEntry
    folder: WorkingFolder
    invocation: Invocation
    file: str
    language: str  # from `-x`; else ""

    @property
    def source(self) -> str:
        return self.folder.full_path(self.file)


def _inputs(entry: DatabaseEntry, folder: WorkingFolder, words: Sequence[str]) -> dict[str, str]:
    """Return each file that the command compiles, with the language that `-x` gives it.

    The entry's `file` is only a label, and is used where the command names no file that is here.
    """
    named = dict(operands(words))
    code = {
        file: language
        for file, language in named.items()
        if file != "-" and is_preprocessed(language_of(file, language))
    }
    sources = {file: language for file, language in code.items() if language or not is_header(file)}
    found = sources or code
    if len(found) == 1:
        (file,) = found
        if not os.path.exists(folder.full_path(file)):
            is_namesake = program_name(file) == program_name(entry.file)
            if is_namesake and os.path.exists(folder.full_path(entry.file)):
                return {entry.file: found[file]}
    if found:
        return found
    if "-c" not in words and any(file.endswith((".o", ".obj", ".a")) for file in named):
        return {}  # the command only links
    languages = [flag.value or "" for flag in sort_flags(words).kept if flag.name == "-x"]
    return {entry.file: languages[-1] if languages else ""}


class EntryReader:
    """An entry reader makes commands, and keeps a record of the entries that give none."""

    def __init__(self, path_map: PathMap, adjuster: Adjuster) -> None:
        self._map, self._adjuster = path_map, adjuster
        # The commands rest on these files, such as response files and compilers, even absent ones.
        self.files_read: set[str] = set()
        self.unknown_flags: set[str] = set()
        self.skipped: list[Note] = []
        self.failures: list[ScanFailure] = []
        self.directories: set[str] = set()
        self.objects: dict[Command, list[str]] = {}
        self._folder = cache(self._working_folder)
        self._find_program = cache(self._look_for_program)
        self._real_path = cache(os.path.realpath)
        self._flags: dict[tuple[Flag, ...], tuple[Flag, ...]] = {}  # one copy of each list

    def _working_folder(self, directory: str, is_windows: bool) -> WorkingFolder:
        return WorkingFolder(directory, self._map, is_windows)

    def _expanded(
        self, words: Iterable[str], entry: DatabaseEntry, depth: int = 0
    ) -> Iterator[str]:
        """Yield the words, with each response file replaced by the words in it."""
        for word in words:
            if not word.startswith("@"):
                yield word
                continue
            if word.endswith(".modmap"):
                continue  # CMake writes it during the build, with only module flags in it
            if not self._adjuster.without_dropped([word]):
                continue
            path = self._folder(entry.directory, entry.is_windows).full_path(word[1:])
            self.files_read.add(path)
            if depth > _DEEPEST_RESPONSE_FILE:
                raise Unusable(f"the response file {word[1:]} includes itself", REMAKE)
            split = split_windows_command if entry.is_windows else split_command
            try:
                inner = split(read_text(path).replace("\0", "")).words
            except (InputError, ValueError) as error:
                cause = error.cause if isinstance(error, InputError) else error
                remedy = f"{REMAKE}, or use --drop-flag '@*' and --add-flag"
                raise Unusable(f"the response file {word[1:]}: {cause}", remedy) from error
            yield from self._expanded(inner, entry, depth + 1)

    def _steps_of(self, entry: DatabaseEntry) -> list[_Step]:
        folder = self._folder(entry.directory, entry.is_windows)
        words = entry.words
        with suppress(Unusable):  # a bad response file is reported later, if the entry compiles
            words = tuple(self._expanded(words, entry))
        invocation = find_invocation(words)
        if invocation is None:
            inputs = {}
        elif invocation.driver == Driver.GCC_LIKE:
            inputs = _inputs(entry, folder, invocation.arguments)
        else:
            inputs = {entry.file: ""}
        if invocation is None or not inputs:
            self._skip(folder.full_path(entry.file), "a step that compiles nothing")
            return []
        return [_Step(entry, folder, invocation, file, lang) for file, lang in inputs.items()]

    def _skip(self, path: str, cause: str) -> None:
        self.skipped.append(Note("skipped", self._real_path(path), cause))

    def _look_for_program(self, name: str, folder: WorkingFolder) -> str | None:
        if "/" in name or "\\" in name:
            paths = [folder.full_path(os.path.expanduser(name))]
        else:
            paths = [os.path.join(f, name) for f in os.get_exec_path() if os.path.isabs(f)]
        found = next(filter(os.path.isfile, paths), None)
        if found is None:
            self.files_read.update(paths)
            return None
        self.files_read.add(found)
        return None if found.lower().endswith(".exe") else found

    def _own_compiler(self, step: _Step) -> str | None:
        """Return the path of the compiler that the entry names, if it is here and may be run."""
        if step.invocation.driver != Driver.GCC_LIKE:
            return None
        program = step.invocation.program
        path = self._find_program(program, step.folder)
        if path is None and (name := compiler_behind(program)):
            return self._find_program(name, step.folder)
        return path

    def _compiler_of(self, step: _Step, replaces_all: bool) -> str:
        """Choose between the entry's own compiler and `--compiler`, or raise `Unusable`."""
        driver = step.invocation.driver
        program = step.invocation.program
        name = os.path.basename(program.replace("\\", "/"))
        own = self._own_compiler(step)
        if driver == Driver.IN_SHELL:
            raise Unusable(_NEEDS_SHELL, _RECORD_IT)
        if driver == Driver.FRONT_END:
            raise Unusable("it runs Clang's front end (-cc1), and no entry its driver", REMAKE)
        if driver == Driver.OTHER_LANGUAGE or language_of(step.file, step.language) == "cuda":
            if own:
                return own
            raise Unusable(f"{name} is not supported; GCC and Clang are", "")
        if self._adjuster.compiler and (replaces_all or not own):
            if self._adjuster.compiler != own:
                self._adjuster.used.add(f"--compiler {self._adjuster.compiler}")
            return self._adjuster.compiler
        if own:
            return own
        remedy = "--compiler PATH puts another in its place"
        if driver == Driver.GCC_LIKE:
            made = " (the database was made on Windows)" if step.entry.is_windows else ""
            raise Unusable(f"its compiler {program} was not found{made}", remedy)
        if driver == Driver.UNKNOWN:
            raise Unusable(f"{name} is not known as a compiler, so it is not run", remedy)
        made = " (the database was made for Windows)" if driver == Driver.MSVC else ""
        raise Unusable(f"{name} is not supported; GCC and Clang are{made}", remedy)

    def _located(self, flag: Flag, folder: WorkingFolder) -> Flag:
        """Return the flag with its paths translated to this machine's."""
        name, value = flag
        if folder.is_unchanged:
            return flag
        if value is None:
            return Flag(self._map.apply_within(name))
        if name in _PATH_FLAGS and not value.startswith(("=", "$SYSROOT")):
            return Flag(name, folder.locate(value))
        # A forced file that is not in the folder is left for the search path to find.
        if name in FORCING_FLAGS and os.path.exists(folder.full_path(value)):
            return Flag(name, folder.locate(value))
        return Flag(name, self._map.apply_within(value))

    def _arguments(self, step: _Step) -> Sequence[str]:
        arguments = list(self._expanded(step.invocation.arguments, step.entry))
        if step.invocation.driver == Driver.MSVC:
            arguments = from_msvc(arguments)
        return self._adjuster.without_dropped(arguments)

    def _refuse_substitutions(self, step: _Step, arguments: Sequence[str]) -> None:
        """Raise `Unusable` if a shell would change a word that affects what is compiled."""
        invocation = step.invocation
        searched = (w for w in invocation.assignments if w.partition("=")[0] in SEARCH_VARIABLES)
        for flag in with_values([invocation.program, *searched, *arguments]):
            if flag[-1] in step.entry.substituted and not _NAMES_AN_OUTPUT.match(flag[0]):
                remedy = f"{_RECORD_IT}; or use --drop-flag and --add-flag"
                raise Unusable(f"{_NEEDS_SHELL}: {flag[-1]}", remedy)

    def _refuse_missing_source(self, step: _Step) -> None:
        if os.path.exists(step.source):
            return
        if step.folder.is_there or self._map.pairs:
            remedy = f"build once if it is generated, else {REMAKE}"
            raise Unusable("there is no such file", remedy)
        place = "on Windows" if step.entry.is_windows else "elsewhere"
        cause = f"its folder {as_written(step.entry.directory)} does not exist"
        remedy = f"run incmap in the checkout, use --path-map OLD=NEW, or {REMAKE}"
        raise Unusable(f"{cause}: the database was made {place}", remedy)

    def _command_of(self, step: _Step, headers: PrecompiledHeaders, replaces_all: bool) -> Command:
        folder, invocation = step.folder, step.invocation
        if step.entry.substituted:
            self._refuse_substitutions(step, self._arguments(step))
        self._refuse_missing_source(step)
        compiler = self._compiler_of(step, replaces_all)
        by_cxx_driver = "++" in program_name(invocation.program)
        language = language_of(step.file, step.language, by_cxx_driver)
        sorted_flags = sort_flags([*self._arguments(step), *self._adjuster.added(is_cxx(language))])
        self.unknown_flags.update(sorted_flags.unknown)
        kept = [self._located(flag, folder) for flag in sorted_flags.kept if flag.name != "-x"]
        # Another compiler is told the language, or `g++` in place of `gcc` would read C as C++.
        if step.language or (language and compiler != self._own_compiler(step)):
            kept.append(Flag("-x", language))
        flags = tuple(headers.as_text(kept, folder.path))
        variables = []
        for assignment in invocation.assignments:
            name, _, value = assignment.partition("=")
            if name in SEARCH_VARIABLES:
                variables.append((name, ":".join(map(folder.locate, value.split(":")))))
        return Command(
            directory=folder.path,
            compiler=compiler,
            flags=self._flags.setdefault(flags, flags),
            file=folder.locate(step.file),
            for_objects=tuple(map(self._map.apply_within, sorted_flags.for_objects)),
            withheld=tuple(sorted_flags.withheld),
            has_modules=not _MODULE_FLAGS.isdisjoint(invocation.arguments),
            variables=tuple(variables),
        )

    def _named_paths(self, step: _Step) -> tuple[str, ...]:
        """Return the searched folders and forced files of a step, even one that cannot run."""
        words = step.invocation.arguments
        with suppress(Unusable):
            words = self._arguments(step)
        flags = sort_flags([*words, *self._adjuster.added(is_cxx=True)]).kept
        paths = (value for name, value in flags if name in (*FOLDER_FLAGS, *FORCING_FLAGS))
        return tuple(step.folder.full_path(path) for path in paths if path)

    def _wanted(self, steps: list[_Step]) -> Iterator[_Step]:
        """Yield each step that may read a header, once, and record the others as skipped."""
        compiled = {self._real_path(step.source) for step in steps if step.invocation.is_sure}
        seen = set()
        for step in steps:
            source = self._real_path(step.source)
            language = language_of(step.file, step.language)
            key = step.folder, step.entry.words, source
            if key in seen:
                continue
            seen.add(key)
            is_unknown = step.invocation.driver in (Driver.UNKNOWN, Driver.IN_SHELL)
            is_guess = not step.invocation.is_sure
            if is_guess and (source in compiled or (is_unknown and is_header(source))):
                self._skip(source, "a step that compiles nothing")
            elif is_preprocessed(language) or may_include(source, step.invocation.arguments):
                yield step
            else:
                self.files_read.add(source)
                self._skip(source, "not C or C++")

    def read(self, entries: Iterable[DatabaseEntry]) -> list[Command]:
        """Return the entries' commands. Entries that give none go to `skipped` or `failures`."""
        steps = list(self._wanted([step for entry in entries for step in self._steps_of(entry)]))
        in_c = [step for step in steps if is_preprocessed(language_of(step.file, step.language))]
        # `--compiler` stands in for the missing compilers, or for all if none is missing.
        replaces_all = all(map(self._own_compiler, in_c))
        headers = PrecompiledHeaders(
            (step.source, list(map(step.folder.full_path, step.invocation.arguments)))
            for step in steps
            if is_header(step.file)
        )
        commands = []
        for step in steps:
            self.directories.add(step.folder.path)
            if not step.folder.is_there:
                self.files_read.add(step.folder.wanted)
            try:
                if not is_preprocessed(language_of(step.file, step.language)):
                    raise Unusable("it is not C or C++, but may include headers", "")
                commands.append(self._command_of(step, headers, replaces_all))
                named = (words[-1] for words in with_values(step.entry.words) if words[0] == "-o")
                self.objects.setdefault(commands[-1], []).extend(named)
            except Unusable as reason:
                source = self._real_path(step.source)
                paths = self._named_paths(step)
                self.failures.append(ScanFailure(source, str(reason), paths, reason.remedy))
        return commands
