"""Counts how often each file of a git checkout has changed."""

from collections import Counter
from typing import NamedTuple

from incmap_tui.model.text import count_of
from incmap_tui.storage.git import fields_of, head_commit, is_shallow, run_git


class GitHistory(NamedTuple):
    """A history says how many of the last commits changed each file."""

    changes: Counter[str]  # commits, by each file's present path from the top folder
    commits: int
    is_cut_short: bool  # by a shallow clone

    @property
    def span(self) -> str:
        return f"the last {count_of(self.commits, 'commit')}"

    @property
    def caveat(self) -> str:
        if not self.is_cut_short:
            return ""
        commits = count_of(self.commits, "commit")
        return f"This clone is shallow, so its history is short: {commits}; git fetch --unshallow."


def read_history(top: str, most_commits: int) -> GitHistory:
    """Count the changes in the last commits, leaving out merges and following renames."""
    head = head_commit(top)
    shallow = is_shallow(top)
    parents = ["--no-merges"]
    if shallow:  # its oldest commit seems to add every file
        parents.append("--min-parents=1")
    commits = run_git(top, "rev-list", *parents, f"--max-count={most_commits}", head)
    options = ("--stdin", "-r", "-z", "--root", "--no-commit-id", "--name-status", "--find-renames")
    fields = iter(fields_of(run_git(top, "diff-tree", *options, given=commits)))
    changes: Counter[str] = Counter()
    present: dict[str, str] = {}  # a file's present path, by each path that it had earlier
    for status in fields:  # the newest first
        path = next(fields)
        if status.startswith("R"):
            earlier = path
            path = next(fields)
            present[earlier] = present.get(path, path)
        changes[present.get(path, path)] += 0 if status == "D" else 1
    count = len(commits.split())
    return GitHistory(changes, count, is_cut_short=shallow and count < most_commits)
