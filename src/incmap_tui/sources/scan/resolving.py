"""Which files an include could mean, as far as that is the same for every source file."""

import os
from collections.abc import Collection, Sequence
from functools import cache
from typing import NamedTuple

from incmap_tui.c_text.directives import Form
from incmap_tui.c_text.standard_headers import STANDARD_HEADERS
from incmap_tui.c_text.system_headers import is_library
from incmap_tui.model.evidence import Evidence, Origin
from incmap_tui.model.file_types import TEMPLATE_SUFFIXES, is_test_folder, is_test_or_example
from incmap_tui.model.settings import Settings
from incmap_tui.model.text import base_name
from incmap_tui.sources.checkout import spelled_ending
from incmap_tui.sources.scan.prefixes import splits_of
from incmap_tui.sources.scan.tree_index import TreeIndex, folder_with_slash
from incmap_tui.sources.scan.trees import Tree

BESIDE = Origin(Evidence.STATED, 1, "by a path from the includer's folder")
SEARCHED = Origin(Evidence.STATED, 2, "by a folder that -I or .incmap.toml names")
OUTSIDE = Origin(Evidence.STATED, 3, "by a line that names no file of the project")
ONLY_FIT = Origin(Evidence.DEDUCED, 1, "from the only file whose path ends so")
DECLARED = Origin(Evidence.DEDUCED, 2, "from the file that declares the module")
IN_USE = Origin(Evidence.LIKELY, 1, "from a folder that its source file seems to search")
OTHER_CASE = Origin(Evidence.LIKELY, 2, "from a file whose name differs only in case")
PREFIXED = Origin(Evidence.LIKELY, 3, "by dropping a prefix that is no folder")
CHOSEN = Origin(Evidence.LIKELY, 4, "among several files that fit; -I DIR settles it")

_STANDARD = frozenset(STANDARD_HEADERS)


class Resolution(NamedTuple):
    """The one thing that an include means."""

    path: str | None  # as it was found, perhaps through a symlink; None for an external
    origin: Origin
    folder: str | None = None  # the one that must be searched, where nothing else has the name
    others: Sequence[str] = ()  # what it may mean as well, if the choice is open


class Ambiguity(NamedTuple):
    """An include whose meaning depends on the search path."""

    ending: str  # its spelling, without any prefix or leading dots
    fits: dict[str, str]  # the path that each folder would give, in the order of the paths
    may_be_outside: bool  # it means the system's header, unless one of the folders is searched
    is_quoted: bool
    least_sure: Origin = IN_USE


Lookup = Resolution | Ambiguity
# These are told apart by identity. Only the first is an include that was not found.
EXTERNAL = Resolution(None, OUTSIDE)
KNOWN_EXTERNAL = Resolution(None, OUTSIDE)


def is_system_name(spelling: str) -> bool:
    """Tell whether most systems have a header of this name, which a project may have as well."""
    return spelling in _STANDARD or ("/" not in spelling and not is_library(f"<{spelling}>"))


class IncludeResolver:
    def __init__(self, tree: Tree, settings: Settings) -> None:
        self._top, self.index = tree.top, TreeIndex(tree)
        self._include_folders = [os.path.realpath(folder) for folder in settings.include_folders]
        self._given_prefixes = dict(settings.prefixes)
        self.guessed_prefixes: Collection[str] = ()
        self._own_folders = [
            (folder + "/").removeprefix(self._top + "/") for folder in self._include_folders
        ]
        self._searched = cache(self._search)
        self._anywhere = cache(self._look_anywhere)
        self._is_test = cache(is_test_or_example)

    def _in_folder(self, folder: str, spelling: str, origin: Origin) -> Resolution | None:
        """Look in a folder that is given by its full path, and may lie outside the tree."""
        full_path = os.path.normpath(os.path.join(folder, spelling))
        path = full_path.removeprefix(self._top + "/")
        if self.index.find(path):
            return Resolution(path, origin)
        return KNOWN_EXTERNAL if path == full_path and os.path.isfile(full_path) else None

    def _search(self, spelling: str) -> list[Resolution]:
        """List what the folders and prefixes that the user gave make of a spelling, in order."""
        if spelling.startswith("/"):
            return list(filter(None, [self._in_folder("", spelling, BESIDE)]))
        found = [self._in_folder(folder, spelling, SEARCHED) for folder in self._include_folders]
        for prefix, rest in splits_of(spelling):
            if folder := self._given_prefixes.get(prefix):
                found.append(self._in_folder(os.path.realpath(folder), rest, SEARCHED))
        return list(filter(None, found))

    def _in_other_case(self, includer: str, spelling: str, *, quoted: bool) -> str | None:
        folders = self._own_folders
        if quoted:
            folders = [folder_with_slash(includer), *folders]
        for folder in folders:
            path = self.index.in_any_case(self.index.joined(folder, spelling))
            if path and path != includer:
                return path
        return None

    def _fits(self, spelling: str, *, for_tests: bool) -> dict[str, str]:
        """Map folders to the paths that they give. A test's fake never serves other code."""
        fits = self.index.ending_in(spelling)
        return {f: path for f, path in fits.items() if for_tests or not is_test_folder(f)}

    def _look_anywhere(self, spelling: str, quoted: bool, for_tests: bool, barred: str) -> Lookup:
        """Look for a name in the whole tree, but not at the path `barred`."""
        ending, origin = spelled_ending(spelling), ONLY_FIT
        fits = self._fits(spelling, for_tests=for_tests)
        for prefix, rest in splits_of(spelling):
            given = self._given_prefixes.get(prefix)
            if given == "":  # the user says that it is a real library's
                return KNOWN_EXTERNAL
            if not fits and (given or prefix in self.guessed_prefixes):
                ending, origin = rest, PREFIXED
                fits = self._fits(rest, for_tests=for_tests)
                if given:
                    folder = os.path.relpath(os.path.realpath(given), self._top) + "/"
                    fits = {f: p for f, p in fits.items() if p.startswith(folder) or folder == "./"}
        fits = {folder: path for folder, path in fits.items() if self.index.files[path] != barred}
        exact = {f: path for f, path in fits.items() if path.endswith(ending) or f == "../"}
        if is_system_name(spelling):
            return (
                Ambiguity(ending, exact, may_be_outside=True, is_quoted=quoted)
                if exact
                else EXTERNAL
            )
        if not fits:
            return EXTERNAL
        if len({self.index.files[path] for path in fits.values()}) == 1 and (exact or quoted):
            folder, path = next(iter((exact or fits).items()))
            is_evidence = len(fits) == 1 and origin == ONLY_FIT
            return Resolution(
                path, origin if exact else OTHER_CASE, folder if is_evidence else None
            )
        return Ambiguity(ending, fits, not (exact or quoted), quoted, max(origin, IN_USE))

    def _unlisted(self, includer: str, spelling: str) -> Resolution | None:
        """Look for a file that the listing left out, from each folder above the includer."""
        folder = folder_with_slash(includer)
        while folder:
            folder = folder_with_slash(folder[:-1])
            path = self.index.joined(folder, spelling)
            is_listed = path in self.index.files and path not in self.index.probed
            if not is_listed and self.index.find(path):
                return Resolution(path, ONLY_FIT)
        return None

    def look_up(
        self, includer: str, spelling: str, quoted: bool, form: int = Form.INCLUDE
    ) -> Lookup:
        """Resolve an include. `includer` is the path by which the file was opened."""
        index, spelling = self.index, spelling.replace("\\", "/")
        own = index.files.get(includer, includer)
        searched = self._searched(spelling)
        if form == Form.INCLUDE_NEXT:
            paths = [found.path and index.files[found.path] for found in searched]
            searched = searched[paths.index(own) + 1 :] if own in paths else searched
            if not searched and is_system_name(spelling):
                return EXTERNAL
        elif quoted:
            beside = index.joined(folder_with_slash(includer), spelling)
            if index.find(beside):
                return Resolution(beside, BESIDE)
            if not searched and any(beside + end in index.files for end in TEMPLATE_SUFFIXES):
                return KNOWN_EXTERNAL  # the build makes it, so a namesake elsewhere is not meant
        if searched:
            return searched[0]
        is_other_case_possible = (quoted or self._own_folders) and not is_system_name(spelling)
        if is_other_case_possible and (
            path := self._in_other_case(includer, spelling, quoted=quoted)
        ):
            return Resolution(path, OTHER_CASE)
        barred = own if own.lower().endswith(base_name(spelling).lower()) else ""
        found = self._anywhere(spelling, quoted, self._is_test(own), barred)
        if found is EXTERNAL and (quoted or "/" in spelling) and not is_system_name(spelling):
            return self._unlisted(includer, spelling) or found
        return found
