"""A scan of some folders of a checkout, whose other files may bear on them."""

from checkouts import commit, write_files


def test_a_chain_that_leaves_the_folder_and_comes_back_makes_answers_incomplete(top, ask):
    files = {"misc/a.c": '#include "first.h"\n', "misc/b.h": "", "lib/second.h": ""}
    commit(top, {**files, "lib/first.h": '#include "second.h"\n'})
    assert ask("deps", "a.c", "--scan", "misc")["complete"]
    write_files(top, {"lib/second.h": '#include "../misc/b.h"\n'})
    for question in (["deps", "a.c"], ["rdeps", "b.h"]):
        (gap,) = ask(*question, "--scan", "misc")["gaps"]
        assert gap.startswith("a.c:1: first.h may mean ../lib/first.h, which leads back into")
        assert gap.endswith("Give --scan the top of the checkout")


def test_a_namesake_outside_leaves_the_choice_open(top, ask):
    commit(top, {"contrib/zip/a.c": '#include "mem.h"\n', "contrib/kernel/mem.h": ""})
    assert ask("deps", "a.c", "--scan", "contrib")["complete"]
    commit(top, {"lib/mem.h": ""})
    (gap,) = ask("deps", "a.c", "--scan", "contrib")["gaps"]
    assert "may mean ../lib/mem.h, which lies outside" in gap
    assert ask("deps", "a.c", "--scan", "contrib", "-I", "contrib/kernel")["complete"]


def test_a_namesake_outside_is_no_rival_to_the_includers_own_part(top, ask):
    commit(top, {"src/net/a.c": '#include "util.h"\n', "src/util.h": "", "tools/util.h": ""})
    assert ask("deps", "a.c", "--scan", "src")["complete"]


def test_a_file_can_be_named_by_its_path_from_here(top, ask):
    write_files(top, {"src/a.c": '#include "a.h"\n', "src/a.h": "", "src/net/b.c": ""})
    for path in ("src/a.c", "./src/a.c", str(top / "src/a.c")):
        assert ask("deps", path, "--scan", "src")["all"] == ["a.h"]


def test_an_untracked_template_outside_leads_back_too(top, ask):
    commit(top, {"src/a.c": '#include "first.h"\n', "src/b.h": ""})
    write_files(top, {"include/first.h.in": '#include "b.h"\n'})
    assert "../include/first.h.in, which leads" in ask("deps", "a.c", "--scan", "src")["gaps"][0]


def test_a_new_file_outside_is_seen_through_the_cache(top, ask):
    commit(top, {"src/a.c": '#include "first.h"\n', "src/b.h": ""})
    assert ask("deps", "a.c", "--scan", "src")["complete"]
    write_files(top, {"include/first.h": '#include "b.h"\n'})
    assert not ask("deps", "a.c", "--scan", "src")["complete"]


def test_with_no_git_the_checkout_reaches_as_far_up_as_the_build_files(top, ask):
    write_files(top, {"src/a.c": '#include "first.h"\n', "src/b.h": ""})
    write_files(top, {"include/first.h": '#include "b.h"\n'})
    assert ask("deps", "a.c", "--scan", "src")["complete"]
    write_files(top, {"Makefile": ""})
    assert "../include/first.h, which leads" in ask("deps", "a.c", "--scan", "src")["gaps"][0]
