"""The gate does not pass on files or rules that it did not read."""

import pytest
from checkouts import commit, git, texts, write_files

LAYERS = {".incmap.toml": '[check]\nlayers = ["ui", "core"]\n'}
SOUND = texts({"ui/u.h": "", "core/k.c": "stdio.h"})
UPWARD = texts({"core/k.c": "ui/u.h"})
ALLOWING = {".incmap.toml": LAYERS[".incmap.toml"] + 'allow = [["core/k.c", "ui/u.h"]]\n'}


def add_missing_submodule(top, path, commit_id="1" * 40):
    (top / path).mkdir(parents=True, exist_ok=True)
    git(top, "update-index", "--add", "--cacheinfo", f"160000,{commit_id},{path}")


@pytest.mark.parametrize("flags", [(), ("--since", "HEAD"), ("--staged",)])
@pytest.mark.parametrize(
    ("path", "includes", "code"),
    [
        ("core/hal", {}, 2),  # its files are in a layer that has one above it
        ("ui/kit", {}, 0),
        ("ext/hal", {}, 0),
        ("ext/hal", {"core/k.c": "hal.h"}, 2),
        ("ext/hal", {"core/k.c": "misc/m.h", "misc/m.h": "hal/hal.h"}, 2),
        ("ext/hal", {"ui/u.c": "hal.h"}, 0),
    ],
)
def test_a_missing_submodule_is_an_error_in_a_rules_reach(top, incmap, flags, path, includes, code):
    add_missing_submodule(commit(top, LAYERS | SOUND | texts(includes)), path)
    commit(top, {})
    result = incmap("check", *flags)
    assert (result.code, "git submodule update" in result.err) == (code, True)
    assert incmap("check", *flags, "--exclude", f"/{path}/").code == 0


def test_a_missing_submodule_may_hold_a_cycle_but_no_new_one_until_it_changes(top, incmap):
    add_missing_submodule(commit(top, SOUND), "ext")
    commit(top, {})
    assert incmap("check", "--no-cycles").code == 2
    assert incmap("check", "--since", "HEAD").code == 0
    assert incmap("check", "--since", "HEAD~1").code == 2
    add_missing_submodule(top, "ext", "2" * 40)
    assert incmap("check", "--staged").code == 2


def test_an_unread_file_may_be_the_only_one_with_a_forbidden_header(top, incmap):
    write_files(top, {"core/k.c": b"\0#include <regex>\n", "core/j.c": ""})
    result = incmap("check", "--forbid", "core", "<regex>")
    assert (result.code, "were not read" in result.err) == (2, True)


def test_the_staged_rules_judge_what_is_staged(top, incmap):
    git(write_files(commit(top, LAYERS | SOUND), UPWARD), "add", "-A")
    write_files(top, ALLOWING)
    assert (incmap("check", "--staged").code, incmap("check").code) == (1, 0)
    (top / ".incmap.toml").unlink()
    assert incmap("check", "--staged").code == 1
    git(write_files(top, ALLOWING), "add", "-A")
    write_files(top, {".incmap.toml": "not TOML"})
    assert incmap("check", "--staged").code == 0


def test_rules_that_git_does_not_track_still_judge_what_is_staged(top, incmap):
    git(write_files(commit(top, SOUND), UPWARD | LAYERS), "add", "core")
    assert incmap("check", "--staged").code == 1


def test_rules_that_a_sparse_checkout_lacks_come_from_git(top, incmap):
    commit(commit(top, LAYERS | SOUND), UPWARD)
    git(top, "sparse-checkout", "set", "--no-cone", "/core/")
    assert not (top / ".incmap.toml").exists()
    assert incmap("check").code == incmap("check", "--since", "HEAD~1").code == 1


def test_the_rules_of_a_project_in_a_subfolder_are_not_passed_over(top, incmap):
    write_files(top / "lib", LAYERS | SOUND)
    commit(top, {})
    git(write_files(top / "lib", UPWARD), "add", "-A")
    result = incmap("check", "--staged")
    assert (result.code, "--scan lib" in result.err) == (2, True)
    assert incmap("check", "--staged", "--scan", "lib").code == 1
    assert incmap("check", "--staged", "--scan", ".").code == 0
    result = incmap("check", "--no-cycles")
    assert (result.code, "--scan lib" in result.err) == (0, True)


def test_a_glob_in_allow_is_explained(top, incmap):
    rules = ALLOWING[".incmap.toml"].replace("k.c", "*")
    write_files(top, SOUND | UPWARD | {".incmap.toml": rules})
    assert "takes no glob" in incmap("check").out


@pytest.mark.parametrize(("name", "is_complete"), [("winsock2.h", True), ("sha1.h", False)])
def test_a_missing_submodule_is_not_taken_to_hold_a_platforms_header(top, ask, name, is_complete):
    add_missing_submodule(commit(top, {"a.c": f"#include <{name}>\n"}), "ext")
    assert ask("deps", "a.c")["complete"] == is_complete


@pytest.mark.parametrize(
    ("name", "is_complete"), [("linux/errqueue.h", True), ("config.h", True), ("arm_math.h", False)]
)
def test_only_a_librarys_header_may_lie_in_a_missing_submodule(top, ask, name, is_complete):
    commit(top, {"a.c": f"#include <{name}>\n"})
    add_missing_submodule(top, "deps/lib")
    assert ask("deps", "a.c")["complete"] == is_complete


def test_a_missing_submodule_of_docs_or_tests_has_no_header_of_the_product(top, ask):
    commit(top, dict.fromkeys(["a.c", "tests/t.c"], "#include <SDL.h>\n"))
    add_missing_submodule(top, "docs/manual")
    add_missing_submodule(top, "tests/data")
    assert (ask("deps", "a.c")["complete"], ask("deps", "t.c")["complete"]) == (True, False)
