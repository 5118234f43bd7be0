"""Asks git which files were renamed."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from incmap_tui.storage.git import GitError, fields_of, hook_index, run_git, try_git

_LISTING = ("-z", "--raw", "--no-ext-diff", "--no-textconv", "-l10000")


class FileChange(NamedTuple):
    status: str  # git's letter: A, D, M, R or T
    old_path: str
    path: str
    object_ids: tuple[str, str]  # before and after


def _parse(output: bytes) -> Iterator[FileChange | str]:
    """Yield the changes that `--raw -z` lists, and the names of commits between them."""
    fields = iter(fields_of(output))
    for field in fields:
        if not field.startswith(":"):
            yield field
            continue
        _, _, old_id, new_id, status = field.split()
        old_path = next(fields)
        path = next(fields) if status[0] == "R" else old_path
        yield FileChange(status[0], old_path, path, (old_id, new_id))


def _renames_in(output: bytes) -> dict[str, str]:
    changes = (change for change in _parse(output) if isinstance(change, FileChange))
    return {change.old_path: change.path for change in changes if change.status == "R"}


def changes_by_commit(
    folder: str, lines: Iterable[str], *, exact_renames_only: bool = False
) -> list[list[FileChange]]:
    """List the changes for each line, which names a commit and perhaps one of its parents."""
    similarity = "-M100%" if exact_renames_only else "-M"
    options = ("--stdin", "-r", "--root", "--always", "--relative", similarity, *_LISTING)
    asked = "".join(line + "\n" for line in lines).encode()
    groups: list[list[FileChange]] = []
    for entry in _parse(run_git(folder, "diff-tree", *options, given=asked)):
        if isinstance(entry, FileChange):
            groups[-1].append(entry)
        else:
            groups.append([])
    return groups


def renames_between(folder: str, old: str, new: str) -> dict[str, str]:
    """Compare two commits. A partial clone may lack the texts, and then nothing is found."""
    run = try_git(folder, "diff-tree", "-r", "-M", "--relative", *_LISTING, old, new)
    return {} if run.returncode else _renames_in(run.stdout)


def renames_in_steps(folder: str, start: str) -> dict[tuple[str, str], list[FileChange]]:
    """Follow files through each commit since the start, and then into the index.

    This finds a file that was renamed in one step and rewritten in another. The answer has the
    renames of each file, by its first and last path.
    """
    try:
        options = ("--reverse", "--topo-order", "--no-merges")
        commits = run_git(folder, "rev-list", *options, f"{start}..HEAD").decode().split()
        changes = [change for step in changes_by_commit(folder, commits) for change in step]
        command = ("diff-index", "--cached", "-M", "--relative", *_LISTING, "HEAD")
        staged = _parse(run_git(folder, *command, variables=hook_index(folder)))
    except GitError:  # a partial clone may lack the texts
        return {}
    by_last_path: dict[str, list[FileChange]] = {}
    for change in [*changes, *staged]:
        if isinstance(change, FileChange) and change.status == "R":
            by_last_path[change.path] = [*by_last_path.pop(change.old_path, []), change]
    return {(steps[0].old_path, last): steps for last, steps in by_last_path.items()}


def pair_similar_files(
    removed: Iterable[tuple[str, bytes]], added: Iterable[tuple[str, bytes]]
) -> dict[str, str]:
    """Pair files, given by path and content, as `git diff` would if all were tracked.

    Git compares copies in a temporary folder. So it runs none of a checkout's filters, and the
    files can be untracked, or belong to several repositories.
    """
    with tempfile.TemporaryDirectory(prefix="incmap-") as scratch:
        for side, files in (("old", removed), ("new", added)):
            os.mkdir(f"{scratch}/{side}")
            for path, content in files:
                if ".." in path.split("/"):  # a damaged commit must not lead out of the folder
                    continue
                os.makedirs(os.path.dirname(f"{scratch}/{side}/{path}"), exist_ok=True)
                with open(f"{scratch}/{side}/{path}", "wb") as file:
                    file.write(content.replace(b"\r\n", b"\n"))
        no_repository = {"GIT_DIR": os.devnull}
        command = ("diff", "--no-index", "-M", *_LISTING, "old", "new")
        renames = _renames_in(try_git(scratch, *command, variables=no_repository).stdout)
    return {old.removeprefix("old/"): new.removeprefix("new/") for old, new in renames.items()}
