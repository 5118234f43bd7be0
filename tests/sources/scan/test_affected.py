"""`rdeps --since` gives the source files that a branch rebuilds."""

import pytest
from checkouts import commit, git, write_files

from driving import User

FILES = {
    "src/a.c": '#include "a.h"\n',
    "src/b.c": '#include "b.h"\n',
    "src/c.c": '#include "table.inc"\n',
    "src/a.h": '#include "deep.h"\n',
    "src/b.h": "int b;\n",
    "src/deep.h": "int deep;\n",
    "src/table.inc": "1,\n",
    "tests/t.c": '#include "a.h"\n',
    "README": "",
}


@pytest.fixture
def rebuilt(top, ask):
    commit(top, FILES)
    return lambda *options: ask("rdeps", "--since", "HEAD", *options)["roots"]


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ({"src/deep.h": "int DEEP;\n"}, ["src/a.c", "tests/t.c"]),
        ({"src/b.c": "", "src/new.c": ""}, ["src/b.c", "src/new.c"]),
        ({"src/table.inc": "2,\n"}, ["src/c.c"]),
        ({"tests/a.h": ""}, ["tests/t.c"]),  # it hides the other
        ({"README": "new", "CMakeLists.txt": "", "src/b.h": FILES["src/b.h"]}, []),
    ],
)
def test_edits_rebuild_the_source_files_that_read_them(top, rebuilt, edits, expected):
    write_files(top, edits)
    assert rebuilt() == expected


@pytest.mark.parametrize("change", [["rm", "src/deep.h"], ["mv", "src/deep.h", "src/other.h"]])
def test_the_users_of_a_header_that_is_gone_rebuild(top, rebuilt, change):
    git(top, *change)
    git(top, "rm", "src/b.c")
    assert rebuilt() == ["src/a.c", "tests/t.c"]


def test_a_symlink_that_leads_elsewhere_rebuilds_its_users(top, rebuilt):
    (top / "src/link.h").symlink_to("b.h")
    commit(top, {"src/d.c": '#include "link.h"\n'})
    (top / "src/link.h").unlink()
    (top / "src/link.h").symlink_to("deep.h")
    assert rebuilt() == ["src/d.c"]


def test_an_excluded_header_still_rebuilds_its_users(top, rebuilt):
    write_files(top, {"src/deep.h": ""})
    assert rebuilt("--exclude", "*.h", "--exclude", "tests/*") == ["src/a.c"]


def test_line_ends_are_a_change_only_if_git_did_not_make_them(top, rebuilt):
    commit(top, {".gitattributes": "a.h eol=crlf\n"})
    (top / "src/a.h").unlink()
    git(top, "restore", ".")
    assert b"\r\n" in (top / "src/a.h").read_bytes()
    git(write_files(top, {"src/b.h": "int b;\r\n"}), "add", "src/b.h")
    assert rebuilt() == ["src/b.c"]


def test_a_change_in_a_missing_submodule_is_not_passed_over(top, rebuilt, ask):
    git(top, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},hal")
    git(top, "commit", "-m", "add")
    git(top, "update-index", "--cacheinfo", f"160000,{'2' * 40},hal")
    assert ask("rdeps", "--since", "HEAD")["complete"] is False


def test_the_tests_are_listed_apart(top, rebuilt, incmap, ask):
    git(write_files(top, {"src/deep.h": ""}), "rm", "src/b.h")
    assert incmap("rdeps", "--since", "HEAD").out == (
        "The changes rebuild 3 of 4 source files, 1 of them in tests or examples.\n"
        "\nChanged files (1)\n  src/deep.h\n"
        "\nRemoved files (1)\n  src/b.h\n"
        "\nSource files to rebuild (2)\n  src/a.c\n  src/b.c\n"
        "\nTests and examples to rebuild (1)\n  tests/t.c\n"
    )
    found = ask("rdeps", "--since", "HEAD", "--depth", 1)
    assert (found["tests"], found["all"]) == (["tests/t.c"], ["src/a.h", "src/b.c"])
    only_roots = incmap("rdeps", "--since", "HEAD", "--roots-only").out
    assert only_roots == "src/a.c\nsrc/b.c\ntests/t.c\n"
    text = User(top).press("D H E A D enter").pane("main")
    assert text.index("a.c") < text.index("Tests and examples to rebuild") < text.rindex("t.c")


def test_files_and_a_revision_exclude_each_other(rebuilt, incmap):
    for arguments in [], ["a.h", "--since", "HEAD"]:
        assert "either FILE or --since" in incmap("rdeps", *arguments).err


def test_a_depth_does_not_limit_what_rebuilds(top, incmap, ask):
    write_files(top, FILES)
    assert "A change rebuilds 2 of 4 source" in incmap("rdeps", "deep.h", "--depth", 1).out
    found = ask("rdeps", "deep.h", "--depth", 1)
    assert (found["all"], found["roots"]) == (["src/a.h"], ["src/a.c", "tests/t.c"])


@pytest.mark.parametrize("path", ["perf/benchmark_tree.c", "src/bench_mul.c", "src/test-loop.c"])
def test_a_name_that_starts_like_a_tests_is_listed_apart(top, ask, path):
    write_files(commit(top, {"src/benchy.c": ""}), {path: "", "src/benchy.c": "int b;"})
    assert ask("rdeps", "--since", "HEAD")["tests"] == [path]
