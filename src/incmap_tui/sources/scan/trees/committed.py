"""Lists what git holds: a commit, the index, or the two sides of a merge in progress."""

import os
import posixpath
from collections import Counter
from collections.abc import Iterator

from incmap_tui.model.file_types import is_c_family
from incmap_tui.model.project import Note
from incmap_tui.model.text import count_of
from incmap_tui.sources.scan.trees.links import add_links
from incmap_tui.sources.scan.trees.tree import Blob, Tree
from incmap_tui.sources.scan.trees.working import WorkingFiles
from incmap_tui.storage import git
from incmap_tui.storage.git_merges import Version, Versions, merged_versions
from incmap_tui.storage.git_renames import renames_in_steps
from incmap_tui.storage.git_revisions import (
    STAGED,
    commit_named,
    fetch_command,
    require_checkout,
    starting_points,
)


def _not_fetched(repository: str, commit: str, what: str) -> git.GitError:
    cause = f"this partial clone lacks {what} of {commit[:12]}, and incmap never fetches"
    return git.GitError(f"{cause}; run `{fetch_command(repository, commit)}`")


def _before_move(folder: str, commit: str) -> Versions:
    """Return what a commit holds of a folder that has since been moved to this place."""
    top = git.enclosing_repository(folder)
    if top is None or top == folder or git.is_stored_submodule(folder):
        return {}
    prefix = os.path.relpath(folder, top) + "/"
    origins: Counter[str] = Counter()
    for old, new in renames_in_steps(top, commit):
        own_path = new.removeprefix(prefix)
        if new.startswith(prefix) and f"/{old}".endswith("/" + own_path):
            origins[old.removesuffix(own_path)] += 1
    for origin, _ in origins.most_common():
        place = os.path.join(top, origin)
        if not os.path.exists(place):
            return merged_versions(top, [f"{commit}:{origin}"])
        if prefix.startswith(origin):  # the project went into a subfolder of its own
            moved = set(os.listdir(folder)).difference(os.listdir(place))
            versions = merged_versions(top, [f"{commit}:{origin}"])
            return {path: each for path, each in versions.items() if path.split("/")[0] in moved}
    return {}


def _stored_submodules(repository: str) -> Iterator[str]:
    """Yield the folders in which git keeps submodules, even those that were removed."""
    for folder, subfolders, _ in os.walk(git.git_path(repository, "modules")):
        if git.is_stored_submodule(folder):
            subfolders[:] = [name for name in subfolders if name == "modules"]
            yield folder


class CommittedFiles:
    """What git has no copy of is taken from today's files, so that it shows as no change."""

    def __init__(self, today: WorkingFiles) -> None:
        self._today = today
        self._tree = Tree(today.tree.top, folders=today.tree.folders, unlisted=today.tree.unlisted)
        self._link_texts: dict[str, str] = {}
        self._commit = ""  # which is empty for the index

    def finish(self) -> Tree:
        add_links(self._tree, self._link_texts, self._find_blob)
        return self._tree

    def add_folder(self, folder: str, revision: str) -> None:
        repository = self._tree.full_path(folder)
        if revision == STAGED:
            self._add_staged(folder, repository)
            return
        commits = starting_points(repository, revision)
        self._commit = commits[0]
        if len(commits) > 1:
            cause = "what it brings from the other branch counts as already there"
            self._tree.notes.append(Note("warning", "a merge is in progress", cause))
        self._add_commits(folder, repository, commits)

    def _add_staged(self, folder: str, repository: str) -> None:
        require_checkout(repository)
        versions = {}
        for entry in git.index_entries(repository, git.hook_index(repository)):
            if entry.is_conflicted:
                raise git.GitError(f"{entry.path!r} has a conflict: resolve it, and `git add` it")
            versions[entry.path] = Version(entry.mode, entry.object_id)
        self._add_versions(folder, repository, versions, "HEAD")

    def _add_commits(self, folder: str, repository: str, commits: list[str]) -> None:
        try:
            versions = merged_versions(repository, commits) or _before_move(repository, commits[0])
        except git.GitError as error:
            if git.is_partial(repository):
                raise _not_fetched(repository, commits[0], "the folders") from error
            raise
        self._add_versions(folder, repository, versions, commits[0])

    def _add_versions(self, folder: str, repository: str, versions: Versions, commit: str) -> None:
        needed = []
        links = {}
        for own_path, (mode, object_id, content) in versions.items():
            path = posixpath.join(folder, own_path)
            if mode == git.SUBMODULE_MODE:
                self._add_submodule(repository, path, object_id)
            elif mode == git.LINK_MODE:
                links[path] = object_id
                needed.append(object_id)
            else:
                self._tree.add_blob(path, Blob(repository, object_id, content))
                if content is None and is_c_family(path):
                    needed.append(object_id)
        if lacking := git.objects_lacking(repository, needed):
            raise _not_fetched(repository, commit, count_of(len(lacking), "file"))
        for path, text in zip(links, git.read_blobs(repository, [*links.values()]), strict=True):
            self._link_texts[path] = os.fsdecode(text or b"")

    def _submodule_repositories(self, parent: str, path: str) -> Iterator[str]:
        """Yield the places that may have a submodule's commit. It may have moved, or gone."""
        for place in (path, *self._today.tree.submodules):
            if os.path.lexists(self._tree.full_path(place + "/.git")):
                require_checkout(self._tree.full_path(place))
                yield self._tree.full_path(place)
        yield from _stored_submodules(parent)

    def _is_missing_today(self, path: str, commit: str) -> bool:
        missing = self._today.tree.missing_submodules
        if path in self._today.tree.submodules:
            return path in missing
        return any(self._today.tree.submodules[other] == commit for other in missing)

    def _add_submodule(self, parent: str, path: str, commit: str) -> None:
        self._tree.submodules[path] = commit
        if self._is_missing_today(path, commit):
            self._tree.add_missing_submodule(path)
            return
        for repository in self._submodule_repositories(parent, path):
            if commit_named(repository, commit):
                self._add_commits(path, repository, [commit])
                return
        if not self._add_todays_files(path):
            self._tree.missing_submodules.append(path)
            cause = "a submodule that has moved or gone since, so its files are unknown"
            self._tree.warn(path, cause)
            return
        self._tree.borrowed_submodules.append(path)
        cause = f"this submodule lacks commit {commit[:8]}, so today's files are used"
        self._tree.warn(path, f"{cause}; run `git fetch origin {commit}` in it")

    def _add_todays_files(self, folder: str) -> bool:
        """Add the files that the working tree has in a folder, and tell whether there are any."""
        today, prefix = self._today, folder + "/"
        paths = [path for path in today.tree.states if path.startswith(prefix)]
        for path in paths:
            self._tree.states[path] = today.tree.states[path]
            if path in today.tree.blobs:
                self._tree.blobs[path] = today.tree.blobs[path]
        for path, text in today.link_texts.items():
            if path.startswith(prefix):
                self._link_texts[path] = text
        return bool(paths)

    def _find_blob(self, full_path: str) -> Blob | None:
        """Find a file of the repository that lies outside the scanned folder."""
        top = git.enclosing_repository(self._tree.top)
        if top is None or not full_path.startswith(top + "/") or os.path.islink(full_path):
            return None
        name = f"{self._commit}:{full_path.removeprefix(top + '/')}"
        run = git.try_git(top, "rev-parse", "--verify", "--quiet", name)
        return None if run.returncode else Blob(top, run.stdout.decode().strip())
