"""Reading a tree's files, and looking up each include as far as that needs no search path."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from functools import cache
from typing import NamedTuple

from incmap_tui.c_text.branches import Choices, left_open
from incmap_tui.c_text.directives import Form
from incmap_tui.c_text.evaluating import Macros
from incmap_tui.model.evidence import FORCED
from incmap_tui.model.file_types import TEMPLATE_SUFFIXES, is_c_family, is_source
from incmap_tui.model.graph import Forcing
from incmap_tui.model.progress import Progress, with_progress
from incmap_tui.model.reachable import reachable
from incmap_tui.model.settings import Settings
from incmap_tui.model.text import base_name, folder_with_slash
from incmap_tui.sources.scan.build_files.texts import BuildFiles
from incmap_tui.sources.scan.forced_files import UNNAMED, find_forced_files
from incmap_tui.sources.scan.macro_includes import MacroIncludes
from incmap_tui.sources.scan.named_folders import NamedFolders
from incmap_tui.sources.scan.outer_macros import DefinersBySource, OuterMacros, SourceReaders
from incmap_tui.sources.scan.prefixes import find_prefixes
from incmap_tui.sources.scan.reading import ScannedInclude, TextReader
from incmap_tui.sources.scan.redefined import find_redefined, macro_of
from incmap_tui.sources.scan.resolving import (
    CHOSEN,
    DECLARED,
    MISSING,
    ONLY_FIT,
    SET_OUTSIDE,
    Ambiguity,
    IncludeResolver,
    Lookup,
    Resolution,
    paths_of,
)
from incmap_tui.sources.scan.template_includes import TemplateIncludes
from incmap_tui.sources.scan.templates import Templates, find_configured
from incmap_tui.sources.scan.tree_index import TreeIndex
from incmap_tui.sources.scan.trees import Tree

_NAMING_A_FILE = (Form.INCLUDE, Form.INCLUDE_NEXT)


class Followed(NamedTuple):
    include: ScannedInclude
    choices: Choices  # those on the way to it that -D and -U do not decide
    lookup: Lookup


def _as_deduced(each: Followed, line: int) -> Followed:
    """Mark the includes of one line as resting on a macro that is set outside their file."""
    found = each.lookup
    if each.include.line != line or isinstance(found, Ambiguity):
        return each
    return each._replace(lookup=found._replace(origin=max(found.origin, SET_OUTSIDE)))


class Follower:
    """It reads the C-family files, and any other that one of them can include."""

    def __init__(
        self,
        tree: Tree,
        reader: TextReader,
        builds: BuildFiles,
        settings: Settings,
        progress: Progress,
    ) -> None:
        self._tree, self._reader, self._progress = tree, reader, progress
        self._flags, self._macros = settings.macros, Macros(settings.macros)
        self._macros_without = cache(self._make_macros_without)
        self.redefined: dict[str, dict[str, int]] = {}  # as `find_redefined` gives them
        self.builds, self.index = builds, TreeIndex(tree)
        self.templates = Templates(self.index, find_configured(self.index, builds))
        self._resolver = IncludeResolver(tree, settings, self.templates)
        self.named = NamedFolders(builds, self.index.files)
        self._template_includes = TemplateIncludes(reader, self._resolver, self.named)
        self.followed: dict[str, list[Followed]] = {}
        self.by_unknown_macro: dict[str, list[ScannedInclude]] = defaultdict(list)
        # The files that define what an include by a macro means, by its file, line and meaning.
        self.definers: dict[tuple[str, int, str], set[str]] = defaultdict(set)
        # For each line whose macro is set from outside, the definers that each source file reads.
        self.set_from_outside: dict[tuple[str, int], DefinersBySource] = {}
        self._outer = OuterMacros()
        self.not_taken: Counter[str] = Counter()  # the includes of each file that flags rule out
        self._modules: dict[str, list[str]] = defaultdict(list)  # the files that declare each
        self._given_forced = settings.forced
        self._forced: list[tuple[str, str]] = []  # as `ForcedFiles.given`
        self.settled_by_key: set[str] = set()  # as `ForcedFiles.settled`
        self.forcings: dict[str, Forcing] = {}  # those of the build files that are still open
        self._by_macro: list[tuple[str, ScannedInclude]] = []  # not expanded yet
        # For each file, every path that an include could lead to, as it spells its way there.
        self._named_by: dict[str, set[str]] = {}
        self._naming_themselves: set[str] = set()

    @property
    def guessed_prefixes(self) -> Collection[str]:
        return self._resolver.guessed_prefixes

    @property
    def has_twin_modules(self) -> bool:
        """Tell whether several files declare one module, which no search path can settle."""
        return any(len(paths) > 1 for paths in self._modules.values())

    def _module(self, path: str, name: str) -> Resolution:
        if name.startswith(":"):
            name = self._reader.texts[path].module.partition(":")[0] + name
        if name not in self._modules:
            return MISSING
        first, *others = self._modules[name]
        return Resolution(first, CHOSEN if others else DECLARED, others=others)

    def _make_macros_without(self, names: frozenset[str]) -> Macros:
        return Macros([flag for flag in self._flags if macro_of(flag) not in names])

    def _macros_at(self, path: str, line: int) -> Macros:
        if path not in self.redefined:
            return self._macros
        changed = (name for name, first in self.redefined[path].items() if first < line)
        return self._macros_without(frozenset(changed))

    def _follow_file(self, path: str) -> None:
        self.followed[path] = [
            Followed(ScannedInclude(0, Form.INCLUDE, header, True), (), Resolution(header, FORCED))
            for header, part in self._forced
            if is_source(path) and f"{path}/".startswith(part)
        ]
        self._follow(path, self._reader.texts[path].includes)

    def _left_open(self, path: str, include: ScannedInclude) -> Choices | None:
        """Return the choices that -D and -U do not decide, or None if they rule the line out."""
        if self._macros.is_defined(include.guard):
            return None
        return left_open(include.choices, self._macros_at(path, include.line))

    def _follow(self, path: str, includes: Iterable[ScannedInclude]) -> None:
        followed, meaning_of = self.followed[path], self._resolver.meaning_of
        for include in includes:
            _, form, spelling, _, written, _ = include
            choices = self._left_open(path, include) if self._flags else tuple(written)
            if choices is None:
                self.not_taken[path] += 1
            elif form in _NAMING_A_FILE:
                if path.endswith(spelling):
                    self._naming_themselves.add(path)
                followed.append(Followed(include, choices, meaning_of(path, include)))
            elif form == Form.MODULE:
                followed.append(Followed(include, choices, self._module(path, spelling)))
            else:
                self._by_macro.append((path, include))
        self._note_named(path)

    def _note_named(self, path: str) -> None:
        own = self.followed[path]
        self._named_by[path] = {target for each in own for target in paths_of(each.lookup)}

    def _possible_includes(self, path: str) -> set[str]:
        return {self.index.files[target] for target in self._named_by.get(path, ())}

    def reaching_fixed_choices(self) -> set[str]:
        """Find the files that may reach a choice which no search path can settle."""
        choosing = [
            path
            for path, own in self.followed.items()
            if any(isinstance(e.lookup, Resolution) and e.lookup.origin == CHOSEN for e in own)
        ]
        includers = defaultdict(set)
        for path in self.followed if choosing else ():
            for target in self._possible_includes(path):
                includers[target].add(path)
        return reachable(choosing, includers.__getitem__)

    def _reopen_branches(self) -> bool:
        """Follow again the files in which a flag's macro may change. Tell if there were any."""
        includes = {path: self._possible_includes(path) for path in self.followed}
        found = find_redefined(self._reader.texts, includes, self._flags)
        changed = [path for path in found if found[path] != self.redefined.get(path)]
        self.redefined = found
        for path in changed:
            self.by_unknown_macro.pop(path, None)
            self._outer.definers.pop(path, None)
            self.not_taken[path] = 0
            self._follow_file(path)
        return bool(changed)

    def _macro_includes(self) -> MacroIncludes:
        includes_of = cache(self._possible_includes)
        return MacroIncludes(self._reader.texts, includes_of, self._macros, self.builds)

    def _expand_macros(self) -> None:
        macro_includes = self._macro_includes()
        waiting, self._by_macro = self._by_macro, []
        for path, include in waiting:
            for meaning, definer in macro_includes.meanings_of(path, include):
                if meaning.form == Form.MACRO:
                    self.by_unknown_macro[path].append(meaning)
                else:
                    self._follow_meaning(path, meaning, definer)

    def _follow_meaning(self, path: str, meaning: ScannedInclude, definer: str) -> None:
        self._follow(path, [meaning])
        self.definers[path, meaning.line, meaning.spelling].add(definer)
        self.followed[path].sort(key=lambda each: each.include.line)

    def _expand_outer_macros(self) -> bool:
        """Follow the macros that are set before a file is included. Tell if any was new."""
        if not self.by_unknown_macro:
            return False
        readers = SourceReaders(self.followed, self._possible_includes)
        found = self._outer.new_meanings(self.by_unknown_macro, self._macro_includes(), readers)
        for path, meaning, definer in found:
            self._follow_meaning(path, meaning, definer)
        for path, line in {(path, meaning.line) for path, meaning, _ in found}:
            self.followed[path] = [_as_deduced(each, line) for each in self.followed[path]]
        return bool(found)

    def _settle_outer_macros(self) -> None:
        """A macro is known if every source file sets it, and the file has no default of its own."""
        readers = SourceReaders(self.followed, self._possible_includes)
        for path, line, by_source in self._outer.by_source(readers):
            self.set_from_outside[path, line] = by_source
            own = (each for key, each in self.definers.items() if key[:2] == (path, line))
            unknown = [each for each in self.by_unknown_macro[path] if each.line == line]
            has_no_default = self._outer.definers[path][line] == set().union(*own)
            if all(by_source.values()) and has_no_default and len(unknown) == 1:
                self.by_unknown_macro[path].remove(unknown[0])

    def _follow_symlinks(self, named: set[str]) -> None:
        """Look again beside each symlink by which a file is included, as a compiler does."""
        ways = defaultdict(list)
        for path in sorted(named):
            ways[self.index.files[path]].append(path)
        for own, paths in ways.items():
            links = [path for path in paths if path in self._tree.links]
            if not links or own not in self.followed:
                continue
            places = [*links, own] if len(links) < len(paths) else links
            for place, (include, choices, lookup) in enumerate(list(self.followed[own])):
                if include.quoted and include.form == Form.INCLUDE:
                    found = self._beside_each(places, include.spelling) or lookup
                    self.followed[own][place] = Followed(include, choices, found)
            self._note_named(own)

    def _beside_each(self, places: list[str], spelling: str) -> Lookup | None:
        """Look a quoted name up from each path of one file. Where they differ, its user decides."""
        found = {place: self._resolver.look_up(place, spelling, True) for place in places}
        fits = {
            folder_with_slash(place): each.path
            for place, each in found.items()
            if isinstance(each, Resolution) and each.path
        }
        if len(set(fits.values())) > 1:
            return Ambiguity(base_name(spelling), fits, is_quoted=True)
        return next(filter(paths_of, found.values()), None)

    def _follow_self_includes(self, named: set[str]) -> None:
        """Let `pkg/a.h` include itself as `<pkg/a.h>`, if that is how other files reach it."""
        for path in self._naming_themselves & named:
            own = self.followed[path]
            for place, (include, choices, lookup) in enumerate(own):
                spelling = include.spelling
                if not path.endswith(spelling) or "/" not in spelling or paths_of(lookup):
                    continue
                elsewhere = self._resolver.look_up("", spelling, include.quoted)
                is_only_fit = isinstance(elsewhere, Resolution) and elsewhere.origin == ONLY_FIT
                if is_only_fit and include.form == Form.INCLUDE:
                    own[place] = Followed(include, choices, Resolution(path, ONLY_FIT))

    def _follow_templates(self) -> bool:
        """Let a template stand for its header, if it leads on to other files. Tell if any does."""
        with_template = self._template_includes.with_template
        is_any = False
        for path, own in self.followed.items():
            for place, (include, choices, lookup) in enumerate(own):
                if not isinstance(lookup, Resolution):
                    continue
                if found := with_template(path, include.spelling, lookup):
                    own[place] = Followed(include, choices, found)
                    self._note_named(path)
                    is_any = True
        return is_any

    def _read(self, paths: list[str]) -> None:
        """Follow each file as soon as it is read, unless its includes depend on the others."""
        is_first, texts = not self.followed, self._reader.texts
        self.followed.update((path, []) for path in paths)
        includers, waiting = defaultdict(list), set()
        for path in self._reader.read_in_turn(paths):
            for _, form, spelling, _, _, _ in texts[path].includes:
                if form == Form.INCLUDE:
                    includers[spelling].append(path)
                if form == Form.MODULE or self._resolver.needs_prefixes(spelling):
                    waiting.add(path)
            if path not in waiting:
                self._follow_file(path)
        for path in paths:
            if texts[path].is_importable:
                self._modules[texts[path].module].append(path)
        if is_first:
            self._resolver.guessed_prefixes = find_prefixes(self.index, includers)
        for path in with_progress(sorted(waiting), "Resolving includes", self._progress):
            self._follow_file(path)

    def _read_all_that_is_named(self) -> set[str]:
        while True:
            named = set().union(*self._named_by.values())
            if unread := {self.index.files[path] for path in named} - self.followed.keys():
                self._read(sorted(unread))
            elif self._by_macro:
                self._expand_macros()
            elif self.templates.names and self._follow_templates():
                continue
            elif not (self._expand_outer_macros() or (self._flags and self._reopen_branches())):
                return named

    def follow_all(self) -> None:
        self._forced, possible, self.settled_by_key = find_forced_files(
            self._tree, self.index, self.builds, self._given_forced
        )
        for path, forcing in possible.items():
            if not path.endswith(TEMPLATE_SUFFIXES) or self._template_includes.leads_on(path):
                self.forcings[path] = forcing
        forced = self.forcings.keys() - {UNNAMED}
        self._read(sorted(forced.union(filter(is_c_family, self._tree.states))))
        named = self._read_all_that_is_named()
        self._follow_self_includes(named)
        if self._tree.links:
            self._follow_symlinks(named)
            self._read_all_that_is_named()
        if self._outer.definers:
            self._settle_outer_macros()
