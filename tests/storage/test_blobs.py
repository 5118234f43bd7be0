"""Reading the files of a commit from git."""

import shutil
from contextlib import suppress

import pytest
from checkouts import commit, everything_in, git, write_files

from incmap_tui.storage import git as git_module
from incmap_tui.storage.git import GitError, read_blobs, tree_entries


def test_each_batch_reads_its_own_blobs(tmp_path, monkeypatch):
    texts = [b"int n%d;\n" % number for number in range(5)]
    commit(tmp_path, {f"{number}.h": text for number, text in enumerate(texts)})
    object_ids = [entry.object_id for entry in tree_entries(str(tmp_path), "HEAD")]
    absent = "1" * len(object_ids[0])
    monkeypatch.setattr(git_module, "_BLOBS_A_RUN", 2)
    assert list(read_blobs(str(tmp_path), [absent, *object_ids])) == [None, *texts]


@pytest.mark.parametrize("is_old_git", [False, True])
def test_a_partial_clone_does_not_fetch_what_it_lacks(tmp_path, monkeypatch, is_old_git):
    for name in ("GIT_ALLOW_PROTOCOL", "GIT_NO_LAZY_FETCH"):
        monkeypatch.delenv(name, raising=False)
    origin = commit(tmp_path / "origin", {"a.h": "int a;"})
    git(origin, "config", "uploadpack.allowFilter", "true")
    clone = tmp_path / "clone"
    git(tmp_path, "clone", "--filter=blob:none", "--no-checkout", origin.as_uri(), clone)
    (entry,) = tree_entries(str(clone), "HEAD")
    if is_old_git:  # it does not know the variable that turns fetching off
        script = f'#!/bin/sh\nunset GIT_NO_LAZY_FETCH\nexec {shutil.which("git")} "$@"\n'
        (write_files(tmp_path / "bin", {"git": script}) / "git").chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=":")
    before = everything_in(clone)
    with suppress(GitError):  # some versions of git give up instead
        assert list(read_blobs(str(clone), [entry.object_id])) == [None]
    assert everything_in(clone) == before
    assert git(clone, "cat-file", "blob", entry.object_id) == "int a;"  # plain git does fetch
