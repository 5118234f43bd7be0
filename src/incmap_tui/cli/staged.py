"""Chooses what `check --staged` compares with, at a commit or under `pre-commit run`."""

import os

from incmap_tui.model.errors import UserError
from incmap_tui.model.text import clean
from incmap_tui.storage.git_revisions import commit_named, common_ancestor, head_commit


def revision_for_staged(folder: str) -> str:
    """Return the start of the range that pre-commit was given, as in CI, or else HEAD."""
    start, end = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    if not start:
        return "HEAD"
    head = head_commit(folder)
    last = commit_named(folder, end or "HEAD")
    if last is None or common_ancestor(folder, last, head) != last:
        cause = f"PRE_COMMIT_TO_REF is {end}, which is not checked out: switch to it"
        raise UserError(clean(cause))
    return start
