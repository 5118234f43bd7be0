"""Lists the working tree: what git tracks or would track, or else what a walk finds."""

import os
import posixpath
import stat
from collections.abc import Iterator

from incmap_tui.model.file_types import is_c_family
from incmap_tui.model.project import Note
from incmap_tui.sources.scan.trees.links import add_links
from incmap_tui.sources.scan.trees.tree import Blob, Tree
from incmap_tui.sources.source_folders import find_build_folders, refuse_if_too_many, walk
from incmap_tui.storage import git
from incmap_tui.storage.files import cause_of, state_of, text_or_nothing


def _without_worktrees(full_path: str, worktrees: list[str]) -> Iterator[str]:
    """Yield the path, or else those parts of it that hold no other copy of the project."""
    if full_path in worktrees:
        return
    if not any(worktree.startswith(full_path + "/") for worktree in worktrees):
        yield full_path
        return
    for name in sorted(os.listdir(full_path)):
        yield from _without_worktrees(f"{full_path}/{name}", worktrees)


class WorkingFiles:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.link_texts: dict[str, str] = {}

    def finish(self) -> Tree:
        add_links(self.tree, self.link_texts)
        return self.tree

    def add_folder(self, folder: str) -> None:
        full_path = self.tree.full_path(folder)
        if git.enclosing_repository(full_path):
            try:
                tracked, untracked = git.index_entries(full_path), git.untracked_paths(full_path)
            except git.GitError as error:
                cause = f"its ignored files are scanned too: {error}"
                if git.find_git():
                    self.tree.warn(folder, cause)
                else:
                    self.tree.notes.append(Note("warning", folder or self.tree.top, cause))
            else:
                if tracked or untracked:  # else git ignores the folder, and yet the user named it
                    self._add_from_git(folder, tracked, untracked)
                    return
        self._add_by_walking(folder)

    def _add_by_walking(self, folder: str) -> None:
        def on_skipped(path: str, cause: str) -> None:
            if cause:
                self.tree.warn(posixpath.join(folder, path), cause)
            else:
                self._leave_out(posixpath.join(folder, path), "a build folder")

        for path in walk(self.tree.full_path(folder), on_skipped):
            self._add_from_disk(posixpath.join(folder, path))

    def _leave_out(self, path: str, cause: str) -> None:
        self.tree.skip(path, cause)
        self.tree.unlisted.append(path)

    def _add_from_git(
        self, folder: str, tracked: list[git.IndexEntry], untracked: list[str]
    ) -> None:
        tree, full_path = self.tree, self.tree.full_path(folder)
        prefix = folder + "/" if folder else ""
        builds = find_build_folders(full_path, (entry.path for entry in tracked), untracked)
        for path in builds:
            self._leave_out(prefix + path, "a build folder")
        in_builds = tuple(path + "/" for path in builds)
        untracked = [path for path in untracked if not path.startswith(in_builds)]
        refuse_if_too_many(tree.top, len(tree.states) + len(tracked) + len(untracked))
        for entry in tracked:
            self._add_tracked(full_path, prefix + entry.path, entry)
        for path in untracked:
            if not path.endswith("/"):
                self._add_from_disk(prefix + path)
        clones = [prefix + path.removesuffix("/") for path in untracked if path.endswith("/")]
        ignored = [path for path in git.ignored_paths(full_path) if not path.startswith(in_builds)]
        if clones or ignored:
            worktrees = list(filter(os.path.isdir, git.worktrees(full_path)))
            self._add_clones(clones, worktrees)
            for path in ignored:
                for part in _without_worktrees(f"{full_path}/{path}", worktrees):
                    tree.unlisted.append(part.removeprefix(tree.top + "/"))

    def _add_clones(self, clones: list[str], worktrees: list[str]) -> None:
        """Deal with the repositories inside this one that are not its submodules."""
        is_workspace = not any(map(is_c_family, self.tree.states))  # it only gathers the clones
        for path in clones:
            if self.tree.full_path(path) in worktrees:
                self.tree.skip(path, "another worktree of this repository")
            elif is_workspace:
                self.add_folder(path)
            else:
                self._leave_out(path, "another repository, which is not a submodule")

    def _add_tracked(self, repository: str, path: str, entry: git.IndexEntry) -> None:
        if entry.mode == git.SUBMODULE_MODE:
            self._add_submodule(path, entry.object_id)
        elif entry.is_sparse and not os.path.lexists(self.tree.full_path(path)):
            if entry.mode == git.LINK_MODE:
                (text,) = git.read_blobs(repository, [entry.object_id])
                self.link_texts[path] = os.fsdecode(text or b"")
            else:
                self.tree.add_blob(path, Blob(repository, entry.object_id))
        elif entry.mode == git.LINK_MODE and (text_of_link := self._link_in_plain_file(path)):
            self.link_texts[path] = text_of_link
        else:
            self._add_from_disk(path)

    def _link_in_plain_file(self, path: str) -> str:
        """Read a link that git wrote as a file of one path, as it does without `core.symlinks`."""
        full_path = self.tree.full_path(path)
        if os.path.islink(full_path):
            return ""
        text = text_or_nothing(full_path)
        return "" if "\n" in text or "\0" in text or text.startswith("#") else text

    def _add_submodule(self, path: str, commit: str) -> None:
        self.tree.submodules[path] = commit
        full_path = self.tree.full_path(path)
        if os.path.lexists(full_path + "/.git"):
            self.add_folder(path)
        elif next(walk(full_path), None):  # its files were copied there
            self._add_by_walking(path)
        else:
            self.tree.add_missing_submodule(path)

    def _add_from_disk(self, path: str) -> None:
        full_path = f"{self.tree.top}/{path}"
        try:
            status = os.lstat(full_path)
        except (FileNotFoundError, NotADirectoryError):  # deleted, and not yet committed
            return
        except OSError as error:
            if is_c_family(path):
                self.tree.warn(path, cause_of(error))
            return
        if stat.S_ISLNK(status.st_mode):
            self.link_texts[path] = os.readlink(full_path)
        elif not stat.S_ISDIR(status.st_mode):
            self.tree.states[path] = state_of(status)
