"""Follows symlinks by their texts, so that a commit and the working tree are read alike."""

import os
from collections.abc import Callable, Mapping

from incmap_tui.sources.scan.trees.tree import Blob, Tree
from incmap_tui.sources.source_folders import folders_above
from incmap_tui.storage.files import file_state

_MOST_LINKS = 40  # on the way to one file, as in Linux

FindBlob = Callable[[str], Blob | None]
"""It is given the full path of a file outside the tree, and returns git's copy if there is one."""


class _LinkFollower:
    def __init__(self, tree: Tree, texts: Mapping[str, str]) -> None:
        self._prefix = tree.top + "/"
        self._texts = texts
        self.known = {".", *tree.states, *folders_above([*tree.states, *texts])}

    def _text_of(self, full_path: str) -> str | None:
        """Return what a link says, or None for another kind of file."""
        path = full_path.removeprefix(self._prefix)
        if path in self._texts:
            return self._texts[path]
        if path not in self.known and os.path.islink(full_path):
            return os.readlink(full_path)
        return None

    def end_of(self, link: str) -> str | None:
        """Return the full path at which a link ends, or None if it leads into a loop."""
        reached, pending, followed = self._prefix, link.split("/"), 0
        while pending:
            step = os.path.normpath(os.path.join(reached, pending.pop(0)))
            text = self._text_of(step)
            if text is None:
                reached = step
                continue
            followed += 1
            if followed > _MOST_LINKS:
                return None
            if text.startswith("/"):
                reached = "/"
            pending[:0] = text.split("/")
        return reached


def add_links(tree: Tree, texts: Mapping[str, str], find_blob: FindBlob | None = None) -> None:
    """Add symlinks, given by path and text, to a tree that already has all its files."""
    if not texts:
        return
    follower = _LinkFollower(tree, texts)
    for path in texts:
        end, full_path = follower.end_of(path), tree.full_path(path)
        target = os.path.relpath(end or "/", tree.top)
        is_inside = target.partition("/")[0] != ".."
        if end and is_inside and (target in follower.known or os.path.exists(end)):
            tree.links[path] = target
        elif end and os.path.isdir(end):
            tree.skip(path, "a link to a folder outside the project")
        elif end and find_blob and not is_inside and (blob := find_blob(end)):
            tree.add_blob(path, blob)
        elif os.path.islink(full_path) and os.readlink(full_path) == texts[path]:
            # It is read through, which also reports a loop or a missing end.
            tree.states[path] = file_state(full_path)
