"""Finds which files were renamed or edited between a revision and the present."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property

from incmap_tui.model.text import base_name, clean, folder_of
from incmap_tui.sources.scan.trees import Tree, list_tree
from incmap_tui.storage.files import to_text
from incmap_tui.storage.git import GitError
from incmap_tui.storage.git_renames import pair_similar_files, renames_in_steps
from incmap_tui.storage.git_revisions import STAGED, object_id_of, starting_points

_IDENT = re.compile(r"\$Id:[^$\n]*\$")


def _readable(tree: Tree, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    for path, data in tree.read(sorted(paths)):
        if isinstance(data, bytes):
            yield path, data


def _as_stored(data: bytes) -> str:
    """Undo what git may do at a checkout: line ends, an encoding and `$Id$`."""
    return _IDENT.sub("$Id$", to_text(data).replace("\r\n", "\n"))


def _folder_moves(renames: Mapping[str, str]) -> dict[str, str]:
    """Return where most of the files that left each folder went."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for old, new in renames.items():
        while old:
            old, new = folder_of(old), folder_of(new)
            if old != new:
                votes[old][new] += 1
            if base_name(old) != base_name(new):
                break
    return {folder: targets.most_common(1)[0][0] for folder, targets in votes.items()}


def _moved_with_folder(path: str, moves: Mapping[str, str]) -> str | None:
    folder = path
    while folder:
        folder = folder_of(folder)
        if folder in moves:
            return f"{moves[folder]}/{path[len(folder) :].lstrip('/')}".lstrip("/")
    return None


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

    def renames(self, removed: Collection[str], added: Collection[str]) -> dict[str, str]:
        """Return the new path of each removed file that is one of the added ones."""
        if not (removed and added):
            return {}
        gone = {path for path in self._old.states if clean(path) in removed}
        free = {path for path in self._new.states if clean(path) in added}
        similar = pair_similar_files(_readable(self._old, gone), _readable(self._new, free))
        copies = Counter(self._old.states[path] for path in gone)
        sure = {old: new for old, new in similar.items() if copies[self._old.states[old]] == 1}
        renames: dict[str, str] = {}

        def take(pairs: Iterable[tuple[str, str | None]]) -> None:
            for old, new in pairs:
                if old in gone and new is not None and new in free:
                    renames[old] = new
                    gone.remove(old)
                    free.remove(new)

        take(sure.items())
        # Folders tell files of one content apart, and carry those too short to look alike.
        moves = _folder_moves(similar) | _folder_moves(sure)
        take([(path, _moved_with_folder(path, moves)) for path in sorted(gone)])
        take(similar.items())
        if gone and free and self._old_revision != STAGED:
            start = starting_points(self._folder, self._old_revision)[0]
            take(renames_in_steps(self._folder, start).items())
        return {clean(old): clean(new) for old, new in renames.items()}

    def edited(self, paths: Collection[str]) -> set[str]:
        """Return those of the files on both sides whose content differs."""
        old, new = self._old, self._new
        unsure = [
            path
            for path, state in new.states.items()
            if old.states.get(path, state) != state and clean(path) in paths
        ]
        differing = set(unsure)
        for path, data in _readable(new, unsure):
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
        before = dict(_readable(self._old, unstaged))
        return {
            path
            for path, data in _readable(self._new, before)
            if _as_stored(data) == _as_stored(before[path])
        }
