"""The files to scan: those of the working tree, or those of a commit."""

import os
import posixpath
import stat
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from incmap_tui.model.errors import InputError
from incmap_tui.model.file_types import is_c_family
from incmap_tui.model.project import Note
from incmap_tui.model.text import folder_of
from incmap_tui.sources.source_folders import refuse_if_too_many, refuse_if_too_wide, walk
from incmap_tui.storage import git
from incmap_tui.storage.files import cause_of, file_state, read_bytes, state_of


class Blob(NamedTuple):
    repository: str
    object_id: str


@dataclass
class Tree:
    """Files are named by their paths from `top`."""

    top: str
    states: dict[str, str] = field(default_factory=dict)  # each differs once its file has changed
    blobs: dict[str, Blob] = field(default_factory=dict)  # of the files that are read from git
    links: dict[str, str] = field(default_factory=dict)  # to a file or folder of the tree
    notes: list[Note] = field(default_factory=list)
    is_whole: bool = True
    missing_submodules: list[str] = field(default_factory=list)

    def full_path(self, path: str) -> str:
        return os.path.join(self.top, path).removesuffix("/") or "/"

    def read(self, paths: Sequence[str]) -> Iterator[tuple[str, bytes | InputError]]:
        in_git = defaultdict(list)
        for path in paths:
            if path in self.blobs:
                in_git[self.blobs[path].repository].append(path)
                continue
            try:
                yield path, read_bytes(self.full_path(path))
            except InputError as error:
                yield path, error
        for repository, wanted in in_git.items():
            contents = git.read_blobs(repository, [self.blobs[path].object_id for path in wanted])
            for path, data in zip(wanted, contents, strict=True):
                yield path, InputError(path, "not in this clone") if data is None else data

    def warn(self, path: str, cause: str) -> None:
        self.notes.append(Note("warning", path or self.top, cause))
        self.is_whole = False

    def skip(self, path: str, cause: str) -> None:
        self.notes.append(Note("skipped", path or self.top, cause))


def _is_inside(path: str) -> bool:
    return not (path == ".." or path.startswith(("../", "/")))


def _paths_in(tree: Tree, folder: str) -> list[str]:
    """From that folder: what git tracks or would track, else what a walk finds."""
    full_path = tree.full_path(folder)
    if git.enclosing_repository(full_path):
        try:
            if paths := [path for path in git.listed_files(full_path) if path != "."]:
                return paths  # else git ignores the whole folder, and yet the user named it
        except git.GitError as error:
            tree.skip(folder, f"its ignored files are scanned too: {error}")

    def on_skipped(path: str, cause: str) -> None:
        if cause:
            tree.warn(posixpath.join(folder, path), cause)
        else:
            tree.skip(posixpath.join(folder, path), "a build folder")

    return list(walk(full_path, on_skipped))


def _add_link(tree: Tree, path: str) -> None:
    full_path = tree.full_path(path)
    target = os.path.relpath(os.path.realpath(full_path), tree.top)
    if os.path.isdir(full_path) and not _is_inside(target):
        tree.skip(path, "a link to a folder outside the project")
    elif os.path.exists(full_path) and _is_inside(target):
        tree.links[path] = target
    else:  # it is read through, which reports a loop or a missing end
        tree.states[path] = file_state(full_path)


def _add_working_files(tree: Tree, folder: str) -> None:
    prefix = folder + "/" if folder else ""
    paths = _paths_in(tree, folder)
    refuse_if_too_many(tree.top, len(tree.states) + len(paths))
    for path in (prefix + path for path in paths):
        try:
            status = os.lstat(f"{tree.top}/{path}")
        except (FileNotFoundError, NotADirectoryError):  # deleted, and not yet committed
            continue
        except OSError as error:
            if is_c_family(path):
                tree.warn(path, cause_of(error))
            continue
        if stat.S_ISLNK(status.st_mode):
            _add_link(tree, path)
        elif not stat.S_ISDIR(status.st_mode):
            tree.states[path] = state_of(status)
        elif os.path.lexists(tree.full_path(path + "/.git")):
            _add_working_files(tree, path)
        elif not os.listdir(tree.full_path(path)):
            tree.skip(path, "a submodule that is not checked out")


def _add_committed_link(tree: Tree, path: str, written: bytes | None) -> None:
    target = posixpath.normpath(posixpath.join(folder_of(path), os.fsdecode(written or b"/")))
    if _is_inside(target):
        tree.links[path] = target
    elif os.path.isfile(tree.full_path(path)):  # git has no copy of what lies outside
        tree.states[path] = file_state(tree.full_path(path))


def _add_submodule(tree: Tree, path: str, commit: str) -> None:
    if not os.path.lexists(tree.full_path(path + "/.git")):
        return  # the working tree lacks it too
    try:
        _add_committed_files(tree, path, commit)
    except git.GitError:
        tree.warn(path, f"this submodule lacks commit {commit[:8]}, so today's files are used")
        _add_working_files(tree, path)


def _add_committed_files(tree: Tree, folder: str, commit: str) -> None:
    repository, links = tree.full_path(folder), {}
    for mode, object_id, own_path in git.tree_entries(repository, commit):
        path = posixpath.join(folder, own_path)
        if mode == git.SUBMODULE_MODE:
            _add_submodule(tree, path, object_id)
        elif mode == git.LINK_MODE:
            links[path] = object_id
        else:
            tree.states[path], tree.blobs[path] = object_id, Blob(repository, object_id)
    for path, written in zip(links, git.read_blobs(repository, [*links.values()]), strict=True):
        _add_committed_link(tree, path, written)


def list_tree(folders: Sequence[str], revision: str = "") -> Tree:
    """With a revision, as they were where HEAD's history left it."""
    real_folders = sorted(set(map(os.path.realpath, folders)))
    tree = Tree(os.path.commonpath(real_folders))
    for real_folder in real_folders:
        refuse_if_too_wide(real_folder)
        folder = real_folder[len(tree.top) :].lstrip("/")
        if revision:
            _add_committed_files(tree, folder, git.merge_base(real_folder, revision))
        else:
            _add_working_files(tree, folder)
    return tree
