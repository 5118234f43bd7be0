"""Finds the commits that a revision stands for, and says how to get what a clone lacks of them."""

import hashlib
import os
import shlex

from incmap_tui.model.text import clean
from incmap_tui.storage.files import text_or_nothing
from incmap_tui.storage.git import (
    GitError,
    enclosing_repository,
    find_git,
    git_path,
    is_shallow,
    run_git,
    try_git,
)

STAGED = ":"
"""As a revision this stands for the index, as in git's `:path`."""

_NAMES_OF_HEAD = ("HEAD", "@")


def commit_named(folder: str, revision: str) -> str | None:
    if revision.startswith("-"):  # git would take it for an option
        return None
    try:
        output = run_git(folder, "rev-parse", "--verify", "--quiet", revision + "^{commit}")
    except GitError:
        return None
    commit = output.decode().strip()
    return commit if commit.isalnum() else None


def raise_if_refused(folder: str) -> None:
    """Raise `GitError`, with git's reason and remedy, if git refuses the folder's checkout."""
    if enclosing_repository(folder) and find_git():
        run_git(folder, "rev-parse", "--git-dir")


def require_checkout(folder: str) -> None:
    if enclosing_repository(folder) is None:
        raise GitError(clean(f"{folder} is not in a git checkout"))
    run_git(folder, "rev-parse", "--git-dir")  # raises with git's reason if it refuses the checkout


def is_before_first_commit(folder: str, revision: str) -> bool:
    """Tell whether the revision is HEAD, on a branch that has no commit yet."""
    if revision not in _NAMES_OF_HEAD:
        return False
    require_checkout(folder)
    return try_git(folder, "rev-parse", "--verify", "--quiet", "HEAD").returncode == 1


def head_commit(folder: str) -> str:
    require_checkout(folder)
    commit = commit_named(folder, "HEAD")
    if commit is None:
        raise GitError("the git checkout has no commits yet")
    return commit


def _commits_being_merged(folder: str) -> list[str]:
    return list(filter(str.isalnum, text_or_nothing(git_path(folder, "MERGE_HEAD")).split()))


def common_ancestor(folder: str, commit: str, *others: str) -> str | None:
    """Return the merge base of a commit and of a merge of the others, if there is one."""
    return try_git(folder, "merge-base", commit, *others).stdout.decode().strip() or None


def parents_of_merge(folder: str, revision: str) -> list[str]:
    """Return the parents of a merge in progress, if the work since the revision starts at them."""
    if revision in _NAMES_OF_HEAD and (others := _commits_being_merged(folder)):
        return [head_commit(folder), *others]
    return []


def starting_points(folder: str, revision: str) -> list[str]:
    """Return the commits from which the work since a revision started.

    That is the merge base of the revision and the next commit. While a merge is in progress, the
    work since HEAD starts from all the parents of that commit, and HEAD comes first.
    """
    parents = [head_commit(folder), *_commits_being_merged(folder)]
    if revision in _NAMES_OF_HEAD:
        return parents
    commit = commit_named(folder, revision)
    if commit and (base := common_ancestor(folder, commit, *parents)):
        return [base]
    cause = "it shares no history with HEAD" if commit else "no such revision"
    if is_shallow(folder):
        cause += "; this clone is shallow, so try `git fetch --unshallow`"
    raise GitError(clean(f"{revision}: {cause}"))


def object_id_of(kind: str, content: bytes, like: str) -> str:
    """Return the name that git gives an object, in a repository whose names are like this one."""
    algorithm = "sha256" if len(like) == 64 else "sha1"
    stored = f"{kind} {len(content)}\0".encode() + content
    return hashlib.new(algorithm, stored, usedforsecurity=False).hexdigest()


def command_in(folder: str, arguments: str) -> str:
    """Return a git command for the folder's repository, to be typed in the current folder."""
    top = enclosing_repository(folder) or folder
    if top == enclosing_repository("."):
        return f"git {arguments}"
    return f"git -C {shlex.quote(os.path.relpath(top))} {arguments}"


def fetch_command(folder: str, revision: str) -> str:
    """Return a command that makes a partial clone fetch all the files of a commit, in one go."""
    commit = commit_named(folder, revision) or revision
    empty_tree = object_id_of("tree", b"", like=commit)
    return command_in(folder, f"diff --shortstat {empty_tree} {commit[:12]}")
