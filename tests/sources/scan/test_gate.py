"""The gate in ordinary git: it reads everything, and blames only what somebody did."""

import re
import subprocess

import pytest
from checkouts import commit, everything_in, git, write_files

LONG = "".join(f"int v{n};\n" for n in range(30))
OLD_CYCLE = {
    "src/a.h": '#include "b.h"\n' + LONG,
    "src/b.h": '#include "a.h"\n' + LONG.replace("v", "other_"),
    "src/main.c": '#include "a.h"\n',
}


@pytest.fixture
def failed_rules(ask):
    def run(*arguments):
        return [failure["rule"] for failure in ask("check", *arguments)["failures"]]

    return run


@pytest.fixture
def renamed(ask, failed_rules):
    """The renames since a revision, where nothing else may have changed."""

    def run(revision="HEAD"):
        found = ask("diff", "--since", revision)
        changes = ("added_files", "removed_files", "added_includes", "removed_includes")
        assert [found[name] for name in changes] == [[]] * 4
        assert failed_rules("--since", revision) == []
        return dict(found["renamed_files"])

    return run


@pytest.mark.parametrize("is_staged", [True, False])
def test_a_renamed_file_keeps_its_old_cycle(top, renamed, is_staged):
    commit(top, OLD_CYCLE)
    (top / "src/b.h").rename(top / "src/c.h")
    write_files(top, {"src/a.h": '#include "c.h"\n' + LONG})
    if is_staged:
        git(top, "add", "-A")
    before = everything_in(top)
    assert renamed() == {"src/b.h": "src/c.h"}
    assert everything_in(top) == before


def test_a_file_that_only_takes_anothers_place_is_new(top, failed_rules):
    git(commit(top, OLD_CYCLE), "rm", "src/b.h")
    write_files(top, {"src/a.h": '#include "c.h"\n' + LONG, "src/c.h": '#include "a.h"\n'})
    assert failed_rules("--since", "HEAD") == ["new-cycle"]


def test_a_file_renamed_in_one_commit_and_rewritten_in_the_next_is_followed(top, renamed):
    git(commit(top, OLD_CYCLE), "mv", "src/b.h", "src/c.h")
    commit(top, {"src/a.h": '#include "c.h"\n' + LONG})
    commit(top, {"src/c.h": '#include "a.h"\n'})
    assert renamed("HEAD~2") == {"src/b.h": "src/c.h"}


def test_moved_folders_carry_their_short_files_and_keep_their_twins_apart(top, renamed):
    def files(folder, mark):
        return {
            f"{folder}/long.c": '#include "twin.h"\n' + LONG.replace("v", mark * 9),
            f"{folder}/twin.h": "int twin;\n",
            f"{folder}/short.h": f'#include "{folder}/twin.h"\n',
        }

    commit(top, files("a", "x") | files("b", "y") | {f"stays/{n}.h": "" for n in range(9)})
    git(top, "rm", "-r", "a", "b")
    write_files(top, files("lib/z", "x") | files("lib/c", "y"))
    old, new = [*files("a", ""), *files("b", "")], [*files("lib/z", ""), *files("lib/c", "")]
    assert renamed() == dict(zip(old, new, strict=True))


def test_the_scanned_folder_itself_may_have_moved(top, failed_rules):
    git(commit(top, OLD_CYCLE), "mv", "src", "lib")
    assert failed_rules("--since", "HEAD", "--scan", "lib", "--max-growth", "0") == []


@pytest.mark.parametrize("place", ["", "lib/"])
def test_the_project_may_have_moved_into_a_subfolder_of_its_own(top, ask, place):
    write_files(top / place, OLD_CYCLE | {"tools/t.c": ""})
    commit(top, {})
    inner = write_files(top / place / "inner", {"x.h": '#include "y.h"\n', "y.h": ""})
    git(top / place, "mv", "src", "inner")
    assert ask("check", "--staged", "--scan", inner)["ok"]
    assert ask("diff", "--since", "HEAD", "--scan", inner)["removed_files"] == []
    write_files(inner, {"y.h": '#include "x.h"\n'})
    (failure,) = ask("check", "--since", "HEAD", "--scan", inner)["failures"]
    assert sorted(failure["include"]) == ["x.h", "y.h"]


@pytest.fixture
def with_submodule(top, tmp_path):
    git(commit(top, {"m.c": ""}), "submodule", "add", commit(tmp_path / "lib", OLD_CYCLE), "dep")
    return commit(top, {})


def test_a_moved_submodule_is_followed(with_submodule, renamed):
    git(with_submodule, "mv", "dep", "vendor")
    assert renamed() == {f"dep/{path}": f"vendor/{path}" for path in OLD_CYCLE}


def test_a_submodule_that_became_plain_files_is_no_change(with_submodule, renamed):
    git(with_submodule, "rm", "dep")
    write_files(with_submodule / "copy", OLD_CYCLE)
    assert renamed() == {f"dep/{path}": f"copy/{path}" for path in OLD_CYCLE}


@pytest.mark.parametrize("options", [[], ["--sparse-index"], ["--no-cone"]])
def test_a_sparse_checkouts_other_files_come_from_git(top, ask, failed_rules, options):
    write_files(top, {"app/a.h": "", "lib/l.h": '#include "../app/a.h"\n'})
    (top / "lib/link.h").symlink_to("l.h")
    git(commit(top, {}), "sparse-checkout", "set", *options, "app")
    write_files(top, {"app/a.h": '#include "../lib/link.h"\n'})
    assert not (top / "lib").exists()
    assert failed_rules("--since", "HEAD") == ["new-cycle"]
    assert ask("diff", "HEAD")["removed_files"] == []


def test_a_checkout_that_git_refuses_is_an_error_with_the_remedy(top, incmap, ask, monkeypatch):
    commit(top, OLD_CYCLE)
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", "/dev/null")
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    remedy = f"`git config --global --add safe.directory {top}`"
    for arguments in ["--no-cycles"], ["--since", "HEAD"], ["--staged"]:
        result = incmap("check", *arguments)
        assert (result.code, result.err.count(remedy)) == (2, 1)
    assert (remedy in incmap("top").err, ask("top")["complete"]) == (True, False)


@pytest.fixture
def diverged(top):
    """Main gained a cycle and grew. The topic branch, which is checked out, edited that header."""
    git(commit(top, {"a.c": '#include "a.h"\n', "a.h": LONG, "t.h": ""}), "branch", "topic")
    commit(top, {"a.h": '#include "b.h"\n' + LONG, "b.h": '#include "a.h"\n' + LONG * 5})
    git(top, "switch", "topic")
    return commit(top, {"a.h": LONG + '#include "t.h"\n'})


@pytest.mark.parametrize("side", [["--since", "HEAD"], ["--since", "main"], ["--staged"]])
def test_a_merge_in_progress_is_blamed_only_for_what_it_adds(diverged, failed_rules, side):
    git(diverged, "merge", "--no-commit", "main")
    before = everything_in(diverged)
    assert failed_rules(*side, "--max-growth", "5%") == []
    assert everything_in(diverged) == before
    git(write_files(diverged, {"t.h": '#include "t.h"\n'}), "add", "t.h")
    assert failed_rules(*side) == ["new-cycle"]


def test_a_cycle_that_neither_branch_had_fails_their_merge(top, failed_rules):
    git(commit(top, {"a.h": "", "b.h": ""}), "branch", "topic")
    git(commit(top, {"a.h": '#include "b.h"\n'}), "switch", "topic")
    git(commit(top, {"b.h": '#include "a.h"\n'}), "merge", "--no-commit", "main")
    assert failed_rules("--staged", "--max-growth", "0") == ["new-cycle"]


def test_a_merge_follows_a_file_that_one_branch_renamed(top, failed_rules):
    git(commit(top, {"a.c": '#include "a.h"\n', "a.h": LONG, "big.h": LONG * 9}), "branch", "topic")
    git(commit(top, {"a.h": '#include "big.h"\n' + LONG}), "switch", "topic")
    git(top, "mv", "a.h", "z.h")
    git(commit(top, {"a.c": '#include "z.h"\n'}), "merge", "--no-commit", "main")
    assert failed_rules("--since", "HEAD", "--max-growth", "0") == []


def test_a_branch_that_is_being_merged_into_main_is_judged_against_main(diverged, failed_rules):
    git(diverged, "merge", "--no-commit", "main")
    assert failed_rules("--since", "topic") == ["new-cycle"]


@pytest.mark.parametrize("operation", ["rebase", "cherry-pick"])
def test_a_replayed_commit_is_blamed_only_for_itself(diverged, failed_rules, operation):
    git(commit(diverged, {"x.txt": "topic", "t.h": '#include "t.h"\n'}), "switch", "main")
    commit(diverged, {"x.txt": "main"})
    arguments = ["main", "topic"] if operation == "rebase" else ["topic"]
    with pytest.raises(subprocess.CalledProcessError):
        git(diverged, operation, *arguments)
    assert failed_rules("--since", "HEAD") == failed_rules("--since", "main") == ["new-cycle"]
    write_files(diverged, {"t.h": ""})
    assert failed_rules("--since", "HEAD") == failed_rules("--since", "main") == []


def partial_clone(tmp_path, monkeypatch, *options):
    origin = commit(tmp_path / "origin", OLD_CYCLE | {"old.h": LONG + "int old;\n"})
    git(origin, "config", "uploadpack.allowFilter", "true")
    git(origin, "mv", "old.h", "new.h")
    commit(origin, {"new.h": LONG + "int old;\nint z;\n", "m.c": '#include "new.h"\n'})
    monkeypatch.delenv("GIT_NO_LAZY_FETCH", raising=False)
    monkeypatch.setenv("PATH", git(origin, "--exec-path"), prepend=":")
    git(tmp_path, "clone", *options, origin.as_uri(), "top")


def run_remedy(top, message):
    git(top, *re.search("run `git ([^`>]*)", message)[1].split())


@pytest.mark.parametrize(
    "options", [["--filter=blob:none"], ["--filter=tree:0"], ["--filter=blob:none", "--sparse"]]
)
def test_a_partial_clone_gets_a_command_that_works(top, tmp_path, monkeypatch, incmap, options):
    partial_clone(tmp_path, monkeypatch, *options)
    before = everything_in(top)
    result = incmap("check", "--since", "HEAD~1")
    assert (result.code, everything_in(top)) == (2, before)
    run_remedy(top, result.err)
    result = incmap("check", "--since", "HEAD~1")
    assert (result.code, result.err) == (0, "")


@pytest.mark.parametrize(("kind", "code"), [("blob:none", 0), ("tree:0", 2)])
def test_churn_in_a_partial_clone(top, tmp_path, monkeypatch, incmap, ask, kind, code):
    partial_clone(tmp_path, monkeypatch, f"--filter={kind}")
    result = incmap("top", "--sort", "churn")
    assert result.code == code
    run_remedy(top, result.err)
    changes = {file["id"]: file["changes"] for file in ask("top", "--sort", "churn")["files"]}
    assert changes["new.h"] == 2


def test_the_first_commit_is_allowed(top, incmap):
    git(write_files(top, {"README": ""}), "init")
    git(top, "add", "-A")
    assert incmap("check", "--staged", "--max-growth", "5%").code == 0
    git(write_files(top, OLD_CYCLE), "add", "-A")
    for side in ["--staged"], ["--since", "HEAD"]:
        assert incmap("check", *side, "--max-growth", "5%").code == 0


def test_only_what_is_staged_is_judged(top, failed_rules):
    commit(top, {"a.h": "", "b.h": '#include "a.h"\n'})
    write_files(top, {"a.h": '#include "b.h"\n', "untracked.h": '#include "untracked.h"\n'})
    assert failed_rules("--staged") == []
    git(top, "add", "a.h")
    write_files(top, {"a.h": ""})
    assert failed_rules("--staged") == ["new-cycle"]
