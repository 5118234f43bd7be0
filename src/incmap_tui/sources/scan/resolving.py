"""Which file of the tree an include means, where no command gives a search path."""

import os
import posixpath
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple

from incmap_tui.c_text.directives import Form
from incmap_tui.c_text.standard_headers import STANDARD_HEADERS
from incmap_tui.model.evidence import Evidence, Origin
from incmap_tui.model.file_types import TEMPLATE_SUFFIXES
from incmap_tui.model.text import ends_with_path, folder_of, path_endings, shared_parts
from incmap_tui.sources.checkout import spelled_ending
from incmap_tui.sources.scan.reading import ScannedInclude
from incmap_tui.sources.scan.trees import Tree

BESIDE = Origin(Evidence.STATED, 1, "by a path from the includer's folder")
SEARCHED = Origin(Evidence.STATED, 2, "by a folder that -I names")
OUTSIDE = Origin(Evidence.STATED, 3, "by a line that names no file of the project")
ONLY_FIT = Origin(Evidence.DEDUCED, 1, "from the only file whose path ends so")
DECLARED = Origin(Evidence.DEDUCED, 2, "from the file that declares the module")
CHOSEN = Origin(Evidence.LIKELY, 1, "among several files that fit; -I DIR settles it")
OTHER_CASE = Origin(Evidence.LIKELY, 2, "from a file whose name differs only in case")

_STANDARD = frozenset(STANDARD_HEADERS)
_NEAREST_COMPARED = 8  # on each side of the includer, in the order of paths


class Resolution(NamedTuple):
    path: str | None  # None for an external
    origin: Origin
    others: Sequence[str] = ()


_EXTERNAL = Resolution(None, OUTSIDE)


def _files_by_path(tree: Tree) -> dict[str, str]:
    """Every path that leads to a file, through a symlink too, with that file's own."""
    own = {path: path for path in tree.states}
    in_order = sorted(own) if tree.links else []
    for link, target in tree.links.items():
        if target in tree.states:
            own[link] = target
            continue
        inside = "" if target == "." else target + "/"
        first, end = bisect(in_order, inside), bisect(in_order, inside + chr(0x10FFFF))
        own.update((f"{link}/{path[len(inside) :]}", path) for path in in_order[first:end])
    return own


class IncludeResolver:
    def __init__(self, tree: Tree, include_folders: Sequence[str]) -> None:
        self._top = tree.top
        self._files = _files_by_path(tree)
        self._include_folders = [os.path.realpath(folder) for folder in include_folders]
        self._by_ending: dict[str, list[str]] = defaultdict(list)
        for path in sorted(self._files):
            for ending in path_endings(path):
                self._by_ending[ending].append(path)
        # For each folder, how often its files name something by a path from each other folder.
        self._uses: dict[str, Counter[str]] = defaultdict(Counter)
        # Angled spellings that mean one file from anywhere, with the folder that is searched.
        self._only_fits: dict[str, tuple[Resolution, str]] = {}
        self._fitting = cache(self._find_fitting)
        self._searched = cache(self._search)
        self._ending_of = cache(spelled_ending)

    @cached_property
    def _endings_by_lower_case(self) -> dict[str, str]:
        return {ending.lower(): ending for ending in self._by_ending}

    def _find_fitting(self, spelling: str) -> list[str]:
        """In order. The spelling may begin with the names of the top folder and those above."""
        ending = self._ending_of(spelling)
        fitting = self._by_ending.get(ending, [])
        for rest in path_endings(ending)[1:]:
            if rest in self._files and ends_with_path(self._top, ending[: -len(rest) - 1]):
                fitting = sorted([*fitting, rest])
        return fitting

    def _search(self, spelling: str) -> list[Resolution]:
        found = []
        for folder in [""] if spelling.startswith("/") else self._include_folders:
            full_path = os.path.normpath(os.path.join(folder, spelling))
            if path := self._files.get(full_path.removeprefix(self._top + "/")):
                found.append(Resolution(path, SEARCHED if folder else BESIDE))
            elif not full_path.startswith(self._top + "/") and os.path.isfile(full_path):
                found.append(_EXTERNAL)
        return found

    def _certain(self, includer: str, include: ScannedInclude) -> Resolution | None:
        spelling = include.spelling.replace("\\", "/")
        searched = self._searched(spelling)
        if include.form == Form.INCLUDE_NEXT:
            paths = [found.path for found in searched]
            searched = searched[paths.index(includer) + 1 :] if includer in paths else searched
        elif include.quoted:
            beside = posixpath.normpath(posixpath.join(self._top, folder_of(includer), spelling))
            if path := self._files.get(beside.removeprefix(self._top + "/")):
                return Resolution(path, BESIDE)
            inside = beside.removeprefix(self._top + "/")
            if not searched and any(inside + end in self._files for end in TEMPLATE_SUFFIXES):
                return _EXTERNAL  # the build makes it, so a namesake elsewhere is not meant
        if searched:
            return searched[0]
        is_system = not include.quoted or include.form == Form.INCLUDE_NEXT
        return _EXTERNAL if is_system and spelling in _STANDARD else None

    def _candidates(self, includer: str, spelling: str) -> dict[str, str]:
        """The files that fit, each with the folder that would have to be searched."""
        fitting, ending = self._fitting(spelling), self._ending_of(spelling)
        if len(fitting) > 2 * _NEAREST_COMPARED:
            place = bisect(fitting, includer)
            near = fitting[max(place - _NEAREST_COMPARED, 0) : place + _NEAREST_COMPARED]
            searched = (folder + ending for folder in self._uses[folder_of(includer)])
            fitting = near + [path for path in searched if path in self._files]
        found = {self._files[path]: path.removesuffix(ending) for path in fitting}
        found.pop(includer, None)
        return found

    def resolve_plain(self, includer: str, include: ScannedInclude) -> Resolution | None:
        """None where several files fit: `choose` picks one, once all the rest are resolved."""
        if not include.quoted and include.form != Form.INCLUDE_NEXT:
            known = self._only_fits.get(include.spelling)
            if known and known[0].path != includer:
                self._uses[folder_of(includer)][known[1]] += 1
                return known[0]
        if certain := self._certain(includer, include):
            return certain
        candidates = self._candidates(includer, include.spelling)
        if len(candidates) > 1:
            return None
        for path, searched in candidates.items():
            self._uses[folder_of(includer)][searched] += 1
            if not include.quoted and len(self._fitting(include.spelling)) == 1:
                self._only_fits[include.spelling] = Resolution(path, ONLY_FIT), searched
            return Resolution(path, ONLY_FIT)
        if include.quoted:
            ending = self._endings_by_lower_case.get(spelled_ending(include.spelling).lower())
            if ending and self._candidates(includer, ending):
                return self.choose(includer, ending)._replace(origin=OTHER_CASE)
        return _EXTERNAL

    def choose(self, includer: str, spelling: str) -> Resolution:
        """The one in the search folder that its neighbours use most, and then the nearest."""
        candidates, uses = self._candidates(includer, spelling), self._uses[folder_of(includer)]
        folders = includer.split("/")

        def rank(path: str) -> tuple[int, int, int, str]:
            return -uses[candidates[path]], -shared_parts(folders, path.split("/")), len(path), path

        best, *others = sorted(candidates, key=rank)
        return Resolution(best, CHOSEN, others)
