"""The rest of a checkout of which only some folders are scanned, as far as it bears on those."""

import os
from collections import defaultdict
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from incmap_tui.c_text.directives import find_directives
from incmap_tui.model.errors import InputError
from incmap_tui.model.evidence import Evidence
from incmap_tui.model.file_types import is_test_or_example, without_template_suffix
from incmap_tui.model.reachable import reachable
from incmap_tui.model.text import base_name, ends_with_path
from incmap_tui.sources.checkout import spelled_ending
from incmap_tui.sources.scan.build_files.listing import folders_of_the_checkout_above
from incmap_tui.sources.scan.folder_names import home_of
from incmap_tui.sources.scan.reading import ScannedInclude
from incmap_tui.sources.scan.resolving import Resolution, is_system_name
from incmap_tui.sources.scan.tree_index import TreeIndex
from incmap_tui.sources.scan.trees import Tree
from incmap_tui.sources.source_folders import walk
from incmap_tui.storage import git
from incmap_tui.storage.files import text_or_nothing

_REMEDY = "Give --scan the top of the checkout"


class Rest(NamedTuple):
    top: str  # of the checkout
    paths: list[str]  # the full paths of its files outside the scanned folders


def _inside(tree: Tree) -> tuple[str, ...]:
    return tuple(tree.full_path(folder) + "/" for folder in tree.folders)


def _paths_below(top: str) -> list[str]:
    with suppress(git.GitError, InputError):
        if not git.enclosing_repository(top):
            return list(walk(top))
        return [each.path for each in git.index_entries(top)] + git.untracked_paths(top)
    return []


def list_the_rest(tree: Tree) -> Rest:
    top, inside = [tree.top, *folders_of_the_checkout_above(tree.top)][-1], _inside(tree)
    paths = [] if top + "/" in inside else [f"{top}/{path}" for path in _paths_below(top)]
    if not any(path.startswith(inside) for path in paths):
        return Rest(top, [])  # the checkout ignores the scanned folder, which is another project
    return Rest(top, sorted(path for path in paths if not path.startswith(inside)))


class Surroundings:
    """Files are named by their full paths here."""

    def __init__(self, tree: Tree, index: TreeIndex, rest: Rest) -> None:
        self._tree, self._index, self._top, self._inside = tree, index, rest.top, _inside(tree)
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in rest.paths:
            self._by_name[without_template_suffix(base_name(path))].append(path)
        self.probed: set[str] = set()  # the files that were read
        self._targets_of = cache(self._read_targets)
        self._leads_back = cache(self._find_leads_back)

    def _outside(self, includer: str, spelling: str, *, quoted: bool) -> list[str]:
        """List the files outside that an include may mean."""
        namesakes = self._by_name.get(base_name(spelling), [])
        beside = os.path.normpath(os.path.join(os.path.dirname(includer), spelling))
        if quoted and beside in namesakes:
            return [beside]
        ending = spelled_ending(spelling)
        fits = (path for path in namesakes if ends_with_path(without_template_suffix(path), ending))
        start = len(self._top) + 1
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
        if not self._by_name or (found.path and found.origin.evidence == Evidence.STATED):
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
