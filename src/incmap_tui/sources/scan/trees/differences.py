"""Finds which files were renamed or edited between a revision and the present."""

import hashlib
import re
from collections.abc import Collection
from functools import cached_property

from incmap_tui.model.graph import Graph
from incmap_tui.model.text import clean
from incmap_tui.sources.scan.trees import Tree, list_tree
from incmap_tui.sources.scan.trees.renames import RenameFinder, UnpairedFiles, is_true_rename
from incmap_tui.storage.files import to_text
from incmap_tui.storage.git import GitError
from incmap_tui.storage.git_renames import renames_in_steps
from incmap_tui.storage.git_revisions import STAGED, object_id_of, starting_points

_IDENT = re.compile(r"\$Id:[^$\n]*\$")
_LFS_POINTER = re.compile(rb"version https://git-lfs\..*^oid sha256:(\w+)", re.M | re.S)
_CONTROL_BYTE = re.compile(rb"[\x01-\x08\x0e-\x1f]")
_MOST_CONTROL_BYTES = 0.02  # of a text; encrypted or packed data has 0.1


def _as_stored(data: bytes) -> str:
    """Undo what git may do at a checkout: line ends, an encoding and `$Id$`."""
    return _IDENT.sub("$Id$", to_text(data).replace("\r\n", "\n"))


def _text_before_mending(old: bytes, new: bytes) -> str | None:
    """Read a file that a scan takes for binary, or return None if it really holds no text."""
    if pointer := _LFS_POINTER.match(old):
        is_same = hashlib.sha256(new).hexdigest().encode() == pointer[1]
        return to_text(new) if is_same else None
    data = old.replace(b"\0", b"")  # which also turns the includes of UTF-16 into ASCII
    if not data or len(_CONTROL_BYTE.findall(data)) > max(1, _MOST_CONTROL_BYTES * len(data)):
        return None
    return to_text(data)


class Differences:
    """Paths are from the scanned folder, as a graph shows them.

    The later side is the working tree, unless it is given a revision too.
    """

    def __init__(self, folder: str, old_revision: str, new_revision: str = "") -> None:
        self._folder = folder
        self._old_revision, self._new_revision = old_revision, new_revision

    @cached_property
    def _old(self) -> Tree:
        return list_tree([self._folder], self._old_revision)

    @cached_property
    def _new(self) -> Tree:
        return list_tree([self._folder], self._new_revision)

    @property
    def is_whole(self) -> bool:
        """Tell whether every change can be seen, as one in a missing submodule cannot."""
        old, new = self._old, self._new
        missing = {*old.missing_submodules, *new.missing_submodules}
        if any(old.submodules.get(path) != new.submodules.get(path) for path in missing):
            return False
        return old.is_whole and new.is_whole

    def had_submodule(self, path: str) -> bool:
        """Tell whether the older side had today's commit of this submodule, at any path."""
        return self._new.submodules.get(path) in self._old.submodules.values()

    def lacks_old_files_of(self, path: str) -> bool:
        """Tell whether today's files stand in for another commit of this submodule."""
        return path in self._old.borrowed_submodules and not self.had_submodule(path)

    def renames(self, old: Graph, new: Graph) -> dict[str, str]:
        """Return the new path of each file that was renamed between the two sides' graphs."""
        before, after = (set(map(graph.location, graph.files())) for graph in (old, new))
        if before <= after or after <= before:
            return {}
        finder = RenameFinder(
            UnpairedFiles(self._old, old, before - after),
            UnpairedFiles(self._new, new, after - before),
        )
        finder.pair_by_content()
        if not finder.is_done and self._old_revision != STAGED:
            start = starting_points(self._folder, self._old_revision)[0]
            for pair, steps in renames_in_steps(self._folder, start).items():
                if finder.is_open(*pair) and all(is_true_rename(self._folder, s) for s in steps):
                    finder.take([pair])
        return finder.renames

    def texts_of(self, old_path: str, new_path: str) -> tuple[str, str] | None:
        """Return both texts of a file whose older side a scan refused, if that can be made out."""
        old = dict(self._old.readable({old_path} & self._old.states.keys())).get(old_path)
        new = dict(self._new.readable({new_path} & self._new.states.keys())).get(new_path)
        if old is None or new is None:
            return None
        before = _text_before_mending(old, new)
        return None if before is None else (before, to_text(new))

    def edited(self, paths: Collection[str]) -> set[str]:
        """Return those of the files on both sides whose content differs."""
        old, new = self._old, self._new
        unsure = [
            path
            for path, state in new.states.items()
            if old.states.get(path, state) != state and clean(path) in paths
        ]
        differing = set(unsure)
        for path, data in new.readable(unsure):
            if object_id_of("blob", data, like=old.states[path]) == old.states[path]:
                differing.remove(path)
        return set(map(clean, differing - self._only_converted(differing)))

    def _only_converted(self, paths: set[str]) -> set[str]:
        """Return the files that differ from git's copies only by how they were checked out."""
        try:
            staged = list_tree([self._folder], STAGED).states if paths else {}
        except GitError:  # the index has a conflict
            staged = self._old.states
        unstaged = [path for path in paths if staged.get(path) == self._old.states[path]]
        before = dict(self._old.readable(unstaged))
        return {
            path
            for path, data in self._new.readable(before)
            if _as_stored(data) == _as_stored(before[path])
        }
