"""Counts how often each file of a git checkout has changed."""

from collections import Counter
from graphlib import TopologicalSorter
from typing import NamedTuple

from incmap_tui.model.text import count_of
from incmap_tui.storage.git import GitError, is_partial, is_shallow, run_git
from incmap_tui.storage.git_renames import FileChange, changes_by_commit
from incmap_tui.storage.git_revisions import command_in, head_commit

_PresentPaths = dict[str, str]  # for the files that had another path in some commit


class GitHistory(NamedTuple):
    """A history says how many of the last commits changed each file."""

    changes: Counter[str]  # commits, by each file's present path from the top folder
    commits: int
    is_cut_short: bool  # by a shallow clone
    fetch_command: str = ""  # where a partial clone lacks the texts that show renames

    @property
    def span(self) -> str:
        return f"the last {count_of(self.commits, 'commit')}"

    @property
    def caveat(self) -> str:
        sentences = []
        if self.is_cut_short:
            commits = count_of(self.commits, "commit")
            sentences.append(
                f"This clone is shallow, so its history is short: {commits}; git fetch --unshallow."
            )
        if self.fetch_command:
            sentences.append(
                "This clone is partial, so a file that was renamed and edited at once loses its "
                f"earlier commits; run `{self.fetch_command}`."
            )
        return " ".join(sentences)


class _HistoryStep(NamedTuple):
    """A step leads from a commit to one of its parents. The first commit's parent is empty."""

    commit: str
    parent: str
    is_counted: bool


def _last_commits(top: str, head: str, wanted: set[str]) -> dict[str, list[str]]:
    """Return the parents of the wanted commits, and of the merges among them."""
    count = 2 * len(wanted)
    while True:
        parents_of, left = {}, set(wanted)
        listed = run_git(top, "rev-list", "--parents", f"--max-count={count}", head)
        for commit, *parents in map(str.split, listed.decode().splitlines()):
            if left:
                parents_of[commit] = parents
                left.discard(commit)
        if not left:
            return parents_of
        count *= 4


def _list_steps(top: str, head: str, most_commits: int, *, shallow: bool) -> list[_HistoryStep]:
    """List the steps back through the last commits and the merges among them, children first."""
    fewest_parents = 1 if shallow else 0  # a shallow clone's oldest commit seems to add every file
    options = ("--no-merges", f"--min-parents={fewest_parents}", f"--max-count={most_commits}")
    wanted = set(run_git(top, "rev-list", *options, head).decode().split())
    parents_of = _last_commits(top, head, wanted)
    steps = []
    for commit in reversed(list(TopologicalSorter(parents_of).static_order())):
        if commit in parents_of:
            for parent in parents_of[commit] or [""]:
                steps.append(_HistoryStep(commit, parent, commit in wanted))
    return steps


def _paths_before(changes: list[FileChange], after: _PresentPaths) -> _PresentPaths:
    moved = {old: after.get(new, new) for status, old, new, _ in changes if status == "R"}
    return after | moved if moved else after


def _count_changes(steps: list[_HistoryStep], all_changes: list[list[FileChange]]) -> Counter[str]:
    """Count along each line of history, because a branch can use a name that another gave up."""
    counts: Counter[str] = Counter()
    paths_at: dict[str, _PresentPaths] = {}
    for step, changes in zip(steps, all_changes, strict=True):
        present = paths_at.get(step.commit, {})
        for change in changes:
            if step.is_counted and change.status != "D":
                counts[present.get(change.path, change.path)] += 1
        before = _paths_before(changes, present)
        known = paths_at.setdefault(step.parent, before)
        if known is not before:  # two branches meet here
            paths_at[step.parent] = before | known
    return counts


def read_history(top: str, most_commits: int) -> GitHistory:
    """Count the changes in the last commits, leaving out merges and following renames."""
    head = head_commit(top)
    shallow = is_shallow(top)
    steps = _list_steps(top, head, most_commits, shallow=shallow)
    lines = [f"{step.commit} {step.parent}".strip() for step in steps]
    fetch_command = ""
    try:
        all_changes = changes_by_commit(top, lines)
    except GitError:
        if not is_partial(top):
            raise
        depth = len({step.commit for step in steps})
        fetch_command = command_in(top, f"log -m -M --raw -{depth} >/dev/null")
        all_changes = _changes_without_texts(top, lines, fetch_command)
    count = sum(step.is_counted for step in steps)
    is_cut_short = shallow and count < most_commits
    return GitHistory(_count_changes(steps, all_changes), count, is_cut_short, fetch_command)


def _changes_without_texts(top: str, lines: list[str], remedy: str) -> list[list[FileChange]]:
    try:
        return changes_by_commit(top, lines, exact_renames_only=True)
    except GitError as error:
        cause = "this partial clone lacks the folders of older commits, and incmap never fetches"
        raise GitError(f"{cause}; run `{remedy}`") from error
