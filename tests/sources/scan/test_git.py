"""What a branch added, what changes most, and a repository's own settings."""

import pytest
from checkouts import commit, everything_in, git, write_files

from incmap_tui.cli.launch import main as explorer_main

BASE = {
    "a.c": '#include "core.h"\n',
    "b.c": '#include "core.h"\n',
    "core.h": "int core;\n",
    "big.h": "int big;\n" * 50,
    "small.h": "int small;\n",
}
GROWN = {"core.h": 'int core;\n#include "small.h"\n#include "big.h"\n'}


@pytest.fixture
def branch(top):
    """It left main before main's last commit, and has an edit that is not committed."""
    git(commit(top, BASE), "branch", "work")
    commit(top, {"a.c": '#include "core.h"\n#include <later>\n'})
    git(top, "switch", "work")
    return write_files(commit(top, GROWN), {"small.h": '#include "core.h"\n'})


@pytest.mark.parametrize("arguments", [["--since", "main"], ["main"], ["HEAD~1"]])
def test_a_branch_is_compared_with_its_merge_base(branch, ask, arguments):
    before = everything_in(branch)
    found = ask("diff", *arguments)
    added = [["core.h", "big.h"], ["core.h", "small.h"], ["small.h", "core.h"]]
    assert (found["added_includes"], found["removed_includes"]) == (added, [])
    assert (found["total_before"], found["total_after"]) == (4, 110)
    assert found["causes"][0] == {"source": "core.h", "target": "big.h", "line": 3, "adds": 100}
    assert everything_in(branch) == before


def test_the_comment_names_the_line_and_keeps_names_as_text(branch, incmap):
    write_files(branch, {"b.c": '#include "core.h"\n#include "`<b>@x.h"\n', "`<b>@x.h": "\n"})
    text = incmap("diff", "main", "--markdown").out
    assert text.startswith("### Include cost: 4 → 112 lines (+108, +2700.0%)")
    assert "- +100 lines: `core.h:3` includes `big.h`\n" in text
    assert "`b.c:2` includes `` `<b>@x.h ``\n" in text
    assert "New cycles:\n\n- `core.h` → `small.h` → `core.h`\n" in text


def test_check_needs_no_baseline_file(branch, ask, capsys):
    failures = ask("check", "--since", "main", "--max-growth", "10%")["failures"]
    assert [failure["rule"] for failure in failures] == ["new-cycle", "growth"]
    assert ask("check", "--since", "HEAD")["ok"] is False
    assert explorer_main(["--against", "main"]) == 0
    assert "3 added" in capsys.readouterr().out
    git(branch, "restore", ".")
    assert ask("check", "--since", "HEAD", "--max-growth", "0")["ok"] is True


def test_a_subfolder_a_submodule_and_a_symlink_are_the_same_on_both_sides(top, tmp_path, ask):
    library = commit(tmp_path / "library", {"lib.h": "#include <old>\n"})
    commit(top, {"src/a.c": '#include "lib.h"\n#include "link.h"\n', "src/b.h": "", "z.c": ""})
    (top / "src/link.h").symlink_to("b.h")
    git(top, "submodule", "add", library, "src/dep")
    commit(top, {})
    write_files(top, {"src/dep/lib.h": "#include <new>\n"})
    found = ask("diff", "--since", "HEAD", "--scan", "src")
    assert (found["added_files"], found["removed_files"]) == ([], [])
    assert found["added_includes"] == [["dep/lib.h", "<new>"]]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["diff", "nope"], "nope: no such file or directory, and no such revision"),
        (["diff", "--since=--output=x"], "--output=x: no such revision"),
        (["diff", "--since", "HEAD:a.c"], "no such revision"),
        (["check", "--since", ""], "needs a revision"),
        (["check", "--since", "main", "--demo"], "no docs and no build"),
    ],
)
def test_a_bad_revision_gets_one_line(branch, incmap, arguments, cause):
    result = incmap(*arguments)
    assert (result.code, result.err.count("\n"), cause in result.err) == (2, 1, True)


@pytest.mark.parametrize("arguments", [["diff", "--since", "HEAD"], ["top", "--sort", "churn"]])
def test_with_no_history_the_cause_is_named(top, incmap, monkeypatch, arguments):
    write_files(top, BASE)
    assert "is not in a git checkout" in incmap(*arguments).err
    git(top, "init")
    assert "no commits yet" in incmap(*arguments).err
    assert explorer_main([]) == 0
    monkeypatch.setenv("PATH", "")
    assert "git is not installed" in incmap(*arguments).err


def test_a_repositorys_settings_start_no_program(branch, tmp_path, incmap):
    program = write_files(tmp_path, {"spy": f"#!/bin/sh\n: > {tmp_path}/ran\n"}) / "spy"
    program.chmod(0o755)
    commit(branch, {"a.c": "int a;\n\n\n" + BASE["a.c"], "b.c": ""})
    git(branch, "merge", "--no-commit", "--strategy-option=ours", "main")
    (branch / "big.h").rename(branch / "large.h")
    write_files(branch, {".gitattributes": "* diff=spy filter=spy merge=spy\n", "b.c": "\n"})
    for name in (
        *("core.fsmonitor", "core.pager", "diff.external", "diff.spy.command", "gpg.program"),
        *("diff.spy.textconv", "filter.spy.clean", "filter.spy.smudge", "core.sshCommand"),
        "merge.spy.driver",
    ):
        git(branch, "config", name, program)
    for arguments in (
        *(["diff", "main"], ["top", "--sort", "churn"], ["cuts", "--weight", "churn"]),
        *(["rdeps", "--since", "HEAD"], ["check", "--staged"]),
    ):
        assert incmap(*arguments).code == 0
    assert not (tmp_path / "ran").exists()
    git(branch, "status")
    assert (tmp_path / "ran").exists()


def test_a_hooks_variables_do_not_lead_elsewhere(top, ask, monkeypatch):
    commit(top, {"src/a.c": "", "b.c": ""})
    monkeypatch.setenv("GIT_DIR", ".git")
    monkeypatch.setenv("GIT_INDEX_FILE", ".git/index")
    assert ask("diff", "--since", "HEAD", "--scan", "src")["removed_files"] == []


@pytest.fixture
def history(top):
    """`core.h` has two includers and three commits, two as `old.h`; `own.h` one and four."""
    text = "".join(f"int v{n};\n" for n in range(20))
    commit(top, {"old.h": text, "own.h": "", "a.c": "", "b.c": ""})
    commit(top, {"old.h": text + "int w;\n", "own.h": "\n"})
    git(top, "mv", "old.h", "core.h")
    commit(top, {"a.c": '#include "core.h"\n#include "own.h"\n', "b.c": '#include "core.h"\n'})
    commit(top, {"own.h": "\n\n"})
    return commit(top, {"own.h": "\n\n\n"})


def churn_of(found):
    return [(file["id"], file["changes"], file["rebuilds"]) for file in found["files"]]


def test_churn_is_commits_times_source_files(history, ask, capsys):
    assert churn_of(ask("top", "--sort", "churn")) == [("core.h", 3, 6), ("own.h", 4, 4)]
    assert churn_of(ask("top", "--sort", "churn", "--commits", 2)) == [("own.h", 2, 2)]
    best = ask("cuts", "--weight", "churn")["cuts"][0]
    assert (best["source"], best["target"], best["saves"]) == ("a.c", "own.h", 4)
    explorer_main([])
    assert "Most rebuilds caused by the last 5 commits\n     6 core.h\n" in capsys.readouterr().out


def test_churn_works_for_another_source_with_a_checkout(history, tmp_path, ask, incmap):
    (tmp_path / "graph.json").write_text(incmap("export").out)
    found = ask("top", "--sort", "churn", "--docs", tmp_path / "graph.json", "--source", history)
    assert churn_of(found)[0] == ("core.h", 3, 6)


def test_a_shallow_clone_says_that_its_history_is_short(history, tmp_path, incmap):
    git(tmp_path, "clone", "--depth", 2, history.as_uri(), "clone")
    result = incmap("top", "--sort", "churn", "--scan", tmp_path / "clone")
    assert ("history is short: 1 commit" in result.err, "core.h" in result.out) == (True, False)
    assert "shallow" in incmap("cuts", "--weight", "churn", "--scan", tmp_path / "clone").out
    assert "--unshallow" in incmap("diff", "HEAD~3", "--scan", tmp_path / "clone").err


LONG = "".join(f"int v{n};\n" for n in range(30))


@pytest.mark.parametrize("renames_first", [True, False])
def test_churn_follows_a_rename_into_a_merged_branch(top, ask, monkeypatch, renames_first):
    def commit_on_day(day, files):
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"2020-01-{day:02}T00:00")
        return commit(top, files)

    git(commit_on_day(1, {"old.h": LONG, "a.c": ""}), "branch", "topic")
    git(top, "mv", "old.h", "new.h")
    git(commit_on_day(2 if renames_first else 9, {"a.c": '#include "new.h"\n'}), "switch", "topic")
    for day in (3, 4, 5):
        commit_on_day(day, {"old.h": LONG + f"int w{day};\n"})
    git(top, "switch", "main")
    git(top, "merge", "--no-edit", "topic")
    assert churn_of(ask("top", "--sort", "churn")) == [("new.h", 5, 5)]


def test_churn_keeps_apart_the_files_that_have_had_one_name(top, ask):
    commit(top, {"a.h": LONG, "a.c": '#include "a.h"\n#include "c.h"\n'})
    git(commit(top, {"a.h": LONG + "int w;\n"}), "mv", "a.h", "c.h")
    commit(commit(top, {}), {"a.h": "int other;\n"})
    assert churn_of(ask("top", "--sort", "churn")) == [("c.h", 3, 3), ("a.h", 1, 1)]
