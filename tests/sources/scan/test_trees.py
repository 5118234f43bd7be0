"""Which files of a git checkout are the project's, on both sides of a comparison."""

import os
import shutil

import pytest
from checkouts import commit, git, write_files

from incmap_tui.sources.scan.trees import list_tree

FILES = {"src/a.c": '#include "a.h"\n', "src/a.h": "int a;\n"}


def both_sides(folder):
    return list_tree([str(folder)], "HEAD"), list_tree([str(folder)])


@pytest.mark.parametrize(
    ("made", "left_out"),
    [
        (["build/gen.h"], ["build"]),
        (["x/y/CMakeCache.txt", "x/y/gen/z.c"], ["x/y"]),
        (["obj/config.status", "obj/config.h"], ["obj"]),
        (["build-arm/a.o", "build-arm/gen.c"], ["build-arm"]),
        (["CMakeFiles/id.c", "src/CMakeFiles/id.c"], ["CMakeFiles", "src/CMakeFiles"]),
    ],
)
def test_a_build_folder_that_git_does_not_ignore_is_left_out(top, made, left_out):
    write_files(commit(top, FILES), dict.fromkeys(made, ""))
    for tree in both_sides(top):
        assert (sorted(tree.states), tree.unlisted) == (sorted(FILES), left_out)


def test_new_files_of_the_project_are_not_taken_for_a_builds(top):
    commit(top, FILES | {"build/tool.c": ""})
    new = ["CMakeCache.txt", "src/build.ninja", "src/b.c", "build/b.c", "build_info/b.c"]
    write_files(top, dict.fromkeys(new, ""))
    assert list_tree([str(top)]).states.keys() >= set(new)


def test_what_git_ignores_stays_findable_but_a_worktree_does_not(top):
    commit(top, FILES | {".gitignore": "config.h\nmade/\nwork/\n"})
    made = ["src/config.h", "made/deep/x.h", "new/config.h", "new/b.c", "work/x.h"]
    write_files(top, dict.fromkeys(made, ""))
    git(top, "worktree", "add", "work/fix")
    git(top, "worktree", "add", ".worktrees/other")
    commit(top / "clone", {"lib.h": ""})
    old, new = both_sides(top)
    assert sorted(new.states) == [".gitignore", "new/b.c", *FILES]
    expected = ["clone", "made", "new/config.h", "src/config.h", "work/x.h"]
    assert sorted(new.unlisted) == sorted(old.unlisted) == expected
    assert list_tree([str(top / "src")]).unlisted == ["config.h"]


def test_a_repository_that_only_gathers_clones_is_scanned_with_them(top):
    commit(commit(top, {"manifest.yml": ""}) / "one", {"a.c": ""})
    commit(top / "two", {"b.c": ""})
    assert sorted(list_tree([str(top)]).states) == ["manifest.yml", "one/a.c", "two/b.c"]


def test_without_git_a_build_folder_stays_findable(top):
    write_files(top, FILES | {"build/gen.h": ""})
    assert list_tree([str(top)]).unlisted == ["build"]


@pytest.mark.parametrize("has_folder", [True, False])
def test_a_submodule_that_is_not_checked_out_is_named(top, tmp_path, has_folder):
    git(commit(top, FILES), "submodule", "add", commit(tmp_path / "hal", {"hal.h": ""}), "lib/hal")
    git(commit(top, {}), "submodule", "deinit", "lib/hal")
    if not has_folder:
        shutil.rmtree(top / "lib")
    for tree in both_sides(top):
        assert (tree.missing_submodules, "lib/hal/hal.h" in tree.states) == (["lib/hal"], False)
        ((level, path, cause),) = tree.notes
        assert (level, path) == ("warning", "lib/hal")
        assert "git submodule update --init" in cause


def add_links(folder, links):
    for path, text in links.items():
        (folder / path).parent.mkdir(exist_ok=True)
        (folder / path).symlink_to(text)


def test_both_sides_follow_symlinks_as_the_system_does(top, tmp_path):
    write_files(top, {"real/deep/x.h": "", "real/y.h": "", "made/z.h": "", ".gitignore": "made"})
    write_files(tmp_path, {"outside.h": ""})
    inside = {
        "current": "real/deep",
        "include/chain.h": "../current/x.h",
        "include/twice.h": "chain.h",
        "include/up.h": "../current/../y.h",
        "absolute.h": str(top / "real/y.h"),
        "round.h": "../top/real/y.h",
        "ignored.h": "made/z.h",
        "self": ".",
    }
    add_links(top, inside | {"loop.h": "loop.h", "dead.h": "gone.h", "out.h": "../outside.h"})
    old, new = both_sides(commit(top, {}))
    expected = {path: os.path.relpath(os.path.realpath(top / path), top) for path in inside}
    assert old.links == new.links == expected
    assert old.states.keys() == new.states.keys() >= {"loop.h", "dead.h", "out.h"}


def test_a_commit_keeps_its_own_links_and_their_ends(top):
    write_files(top, {"src/a.h": "", "src/b.h": "", "common/c.h": "then"})
    add_links(top, {"src/first.h": "a.h", "src/second.h": "first.h", "src/c.h": "../common/c.h"})
    write_files(commit(top, {}), {"common/c.h": "now"})
    (top / "src/first.h").unlink()
    add_links(top, {"src/first.h": "b.h"})
    old, new = both_sides(top / "src")
    assert (old.links["second.h"], new.links["second.h"]) == ("a.h", "b.h")
    assert [*old.read(["c.h"]), *new.read(["c.h"])] == [("c.h", b"then"), ("c.h", b"now")]


def test_a_link_that_git_wrote_as_a_plain_file_is_still_a_link(top, tmp_path):
    add_links(write_files(top, FILES), {"api.h": "src/a.h"})
    git(tmp_path, "clone", "-c", "core.symlinks=false", commit(top, {}), "clone")
    assert [tree.links for tree in both_sides(tmp_path / "clone")] == [{"api.h": "src/a.h"}] * 2
