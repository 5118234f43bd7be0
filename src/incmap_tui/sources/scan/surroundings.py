"""The rest of a checkout of which only some folders are scanned, as far as it bears on those."""

import os
from collections import defaultdict
from contextlib import suppress
from functools import cache

from incmap_tui.c_text.directives import find_directives
from incmap_tui.model.evidence import Evidence
from incmap_tui.model.file_types import is_test_or_example, without_template_suffix
from incmap_tui.model.reachable import reachable
from incmap_tui.model.text import base_name, ends_with_path
from incmap_tui.sources.checkout import spelled_ending
from incmap_tui.sources.scan.reading import ScannedInclude
from incmap_tui.sources.scan.resolving import Resolution, is_system_name
from incmap_tui.sources.scan.search_paths.folder_names import home_of
from incmap_tui.sources.scan.tree_index import TreeIndex
from incmap_tui.sources.scan.trees import Tree
from incmap_tui.storage import git
from incmap_tui.storage.files import text_or_nothing

_REMEDY = "Give --scan the top of the checkout"


class Surroundings:
    """Files are named by their full paths here."""

    def __init__(self, tree: Tree, index: TreeIndex) -> None:
        self._tree, self._index = tree, index
        self._repository = git.enclosing_repository(tree.top) or ""
        self._inside = tuple(tree.full_path(folder) + "/" for folder in tree.folders)
        self._by_name: dict[str, list[str]] = defaultdict(list)
        self.probed: set[str] = set()  # an answer rests on these too; none if all is scanned
        self._targets_of = cache(self._read_targets)
        self._leads_back = cache(self._find_leads_back)
        if self._repository and self._repository + "/" not in self._inside:
            with suppress(git.GitError):
                self._list_files()

    def _list_files(self) -> None:
        paths = [each.path for each in git.index_entries(self._repository)]
        paths = [f"{self._repository}/{p}" for p in paths + git.untracked_paths(self._repository)]
        if not any(path.startswith(self._inside) for path in paths):
            return  # git ignores the scanned folder, so that is a project of its own
        self.probed.add(git.git_path(self._repository, "index"))
        for path in paths:
            if not path.startswith(self._inside):
                self._by_name[without_template_suffix(base_name(path))].append(path)

    def _outside(self, includer: str, spelling: str, *, quoted: bool) -> list[str]:
        """List the files outside that an include may mean."""
        namesakes = self._by_name.get(base_name(spelling), [])
        beside = os.path.normpath(os.path.join(os.path.dirname(includer), spelling))
        if quoted and beside in namesakes:
            return [beside]
        ending = spelled_ending(spelling)
        fits = (path for path in namesakes if ends_with_path(without_template_suffix(path), ending))
        start = len(self._repository) + 1
        return [p for p in fits if not (is_system_name(spelling) or is_test_or_example(p[start:]))]

    def _read_targets(self, path: str) -> set[str]:
        if path.startswith(self._inside):
            return set()
        self.probed.add(path)
        targets: set[str] = set()
        for each in find_directives(text_or_nothing(path)):
            outside = self._outside(path, each.spelling, quoted=each.quoted)
            targets.update(outside)
            if not (outside or is_system_name(each.spelling)):
                fits = self._index.ending_in(each.spelling).values()
                targets.update(map(self._tree.full_path, fits))
        return targets

    def _find_leads_back(self, path: str) -> bool:
        return any(each.startswith(self._inside) for each in reachable([path], self._targets_of))

    def doubt_about(self, includer: str, include: ScannedInclude, found: Resolution) -> str:
        """Say how a file outside may change what an include leads to, or return ""."""
        if not self.probed or (found.path and found.origin.evidence == Evidence.STATED):
            return ""
        spelling = include.spelling
        outside = self._outside(self._tree.full_path(includer), spelling, quoted=include.quoted)
        if found.path is None:
            outside, cause = list(filter(self._leads_back, outside)), "leads back into"
        elif includer.startswith(home_of(found.path.removesuffix(spelled_ending(spelling)))):
            return ""  # its own part of the tree comes first
        else:
            cause = "lies outside"
        if not outside:
            return ""
        name = os.path.relpath(outside[0], self._tree.top)
        return f"{spelling} may mean {name}, which {cause} the scanned folder. {_REMEDY}"
