"""The hook of `.pre-commit-hooks.yaml`, run by the real pre-commit."""

import json
import os
import subprocess

import pytest
import yaml
from checkouts import commit, git, write_files

from support import BIN, ROOT

CLEAN = {"a.h": "", "b.h": '#include "a.h"\n'}
CYCLE = {"a.h": '#include "b.h"\n'}


def pre_commit(top, *arguments):
    return subprocess.run([BIN / "pre-commit", *arguments], cwd=top, capture_output=True, text=True)


@pytest.fixture
def top(tmp_path, monkeypatch):
    """A repository with no commit. Its hook runs the installed incmap, and needs no network."""
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    installed = {"language": "system", "entry": f"{BIN}/{hook['entry']}"}
    config = {"repos": [{"repo": "local", "hooks": [hook | installed]}]}
    top = write_files(tmp_path / "top", CLEAN | {".pre-commit-config.yaml": json.dumps(config)})
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "store"))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    git(top, "init", "-b", "main")
    return top


def test_the_hook_judges_the_commit_that_is_being_made(top):
    assert pre_commit(top, "install").returncode == 0
    commit(top, {})
    write_files(top, CYCLE | {"untracked.h": '#include "untracked.h"\n', "c.h": ""})
    git(top, "add", "c.h")
    git(top, "commit", "-m", "without the cycles")
    for way in "--all", "a.h":  # each stages the file in an index of its own
        with pytest.raises(subprocess.CalledProcessError) as refusal:
            git(top, "commit", "-m", "with a cycle", way)
        assert b"new cycle of 2 files" in refusal.value.stderr


def test_in_ci_the_hook_judges_the_range_and_it_runs_at_no_other_stage(top):
    git(commit(top, {}), "switch", "-c", "topic")
    commit(commit(top, CYCLE), {"c.h": ""})
    in_range = ("run", "--from-ref", "main", "--to-ref", "topic")
    result = pre_commit(top, *in_range)
    assert (result.returncode, "new cycle" in result.stdout) == (1, True)
    assert pre_commit(top, "run", "--from-ref", "HEAD~1", "--to-ref", "HEAD").returncode == 0
    assert pre_commit(top, *in_range, "--hook-stage", "pre-push").stdout == ""
    git(top, "switch", "main")
    assert "topic, which is not checked out" in pre_commit(top, *in_range).stdout
