"""Works out what a merge in progress brings together, before anyone edits the result.

Git's own merge would write objects, and run the merge drivers that a repository names.
"""

import os
import tempfile
from collections.abc import Sequence
from typing import NamedTuple

from incmap_tui.storage.git import SUBMODULE_MODE, read_blobs, tree_entries, try_git
from incmap_tui.storage.git_renames import renames_between
from incmap_tui.storage.git_revisions import common_ancestor, object_id_of


class Version(NamedTuple):
    """A version is one state of a file, a symlink or a submodule."""

    mode: str
    object_id: str
    content: bytes | None = None  # only where it was merged here, so that git does not have it


Versions = dict[str, Version]


def _versions_in(folder: str, commit: str | None) -> Versions:
    if commit is None:
        return {}
    return {path: Version(mode, name) for mode, name, path in tree_entries(folder, commit)}


def _content_of(folder: str, version: Version | None) -> bytes | None:
    if version is None:
        return b""
    if version.content is not None:
        return version.content
    return next(read_blobs(folder, [version.object_id]))


def _merge_texts(folder: str, ours: Version, base: Version | None, theirs: Version) -> Version:
    """Merge two edits of a file. Where they conflict, the lines of both are kept."""
    with tempfile.TemporaryDirectory(prefix="incmap-") as scratch:
        for name, version in (("ours", ours), ("base", base), ("theirs", theirs)):
            content = _content_of(folder, version)
            if content is None:
                return ours
            with open(os.path.join(scratch, name), "wb") as file:
                file.write(content)
        run = try_git(scratch, "merge-file", "--stdout", "--union", "ours", "base", "theirs")
    if run.returncode:  # the file is binary
        return ours
    return Version(ours.mode, object_id_of("blob", run.stdout, like=ours.object_id), run.stdout)


def _merge_file(
    folder: str, ours: Version | None, base: Version | None, theirs: Version | None
) -> Version | None:
    if theirs in (base, ours):
        return ours
    if ours == base:
        return theirs
    if ours is None or theirs is None:
        return ours or theirs
    if ours.mode == theirs.mode == SUBMODULE_MODE:
        return theirs
    if ours.mode.startswith("100") and theirs.mode.startswith("100"):
        return _merge_texts(folder, ours, base, theirs)
    return ours


def _follow(renames: dict[str, str], *sides: Versions) -> None:
    for side in sides:
        for old, new in renames.items():
            if old in side and new not in side:
                side[new] = side.pop(old)


def merged_versions(folder: str, commits: Sequence[str]) -> Versions:
    """Return what lies under the folder in one commit, or in a merge of several."""
    ours = _versions_in(folder, commits[0])
    for place, commit in enumerate(commits[1:], 1):
        ancestor = common_ancestor(folder, commit, *commits[:place])
        base, theirs = _versions_in(folder, ancestor), _versions_in(folder, commit)
        if ancestor:
            _follow(renames_between(folder, ancestor, commits[0]), base, theirs)
            _follow(renames_between(folder, ancestor, commit), base, ours)
        merged = {}
        for path in sorted(ours.keys() | theirs.keys()):
            if version := _merge_file(folder, ours.get(path), base.get(path), theirs.get(path)):
                merged[path] = version
        ours = merged
    return ours
