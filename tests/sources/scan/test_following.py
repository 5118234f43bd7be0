"""A scan reads what a compiler would read, and says where it cannot."""

import os
import shutil

import pytest
from checkouts import commit, write_files

from incmap_tui.sources.scan import reading
from support import load

needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


def test_preprocessed_assembly_is_a_source_file(top, ask):
    text = '#include "regs.h"\n# a comment, which isn\'t a directive\n'
    write_files(top, {"inc/regs.h": "", "boot/start.S": text, "boot/plain.s": text})
    assert ask("rdeps", "regs.h")["roots"] == ["boot/start.S"]


def test_a_modules_implementation_imports_it(top, ask):
    write_files(top, {"m.mpp": "export module m;\n", "impl.cpp": "module m;\n"})
    assert ask("rdeps", "m.mpp")["all"] == ["impl.cpp"]


def test_a_macro_that_the_file_or_its_includes_define_is_followed(top, ask):
    text = '#include "pick.h"\n#define OWN "a.h"\n#include OWN\n#include PICKED\n'
    write_files(top, {"m.c": text, "pick.h": '#define PICKED "b.h"\n', "a.h": "", "b.h": ""})
    found = ask("deps", "m.c")
    assert (found["all"], found["complete"]) == (["a.h", "b.h", "pick.h"], True)


def test_an_unknown_macro_is_named_with_its_line_and_the_remedy(top, ask):
    write_files(top, {"m.c": "\n#include PICKED\n", "other.h": '#define PICKED "b.h"\n', "b.h": ""})
    (cause,) = ask("deps", "m.c")["gaps"]
    assert cause.startswith("m.c:2: #include PICKED")
    assert "-D 'PICKED=" in cause


def test_a_default_that_an_includer_may_replace_is_not_all_that_is_known(top, ask):
    files = {"l.h": '#ifndef CFG\n#define CFG "usual.h"\n#endif\n#include CFG\n', "usual.h": ""}
    write_files(top, files)
    assert ask("deps", "l.h")["complete"] is True
    write_files(top, {"a.c": '#define CFG "own.h"\n#include "l.h"\n', "own.h": ""})
    assert ask("deps", "a.c")["complete"] is False


@pytest.mark.parametrize("folder", ["build", ".generated"])
@pytest.mark.parametrize("in_git", [False, pytest.param(True, marks=needs_git)])
def test_a_left_out_file_is_read_once_an_include_names_it(top, ask, folder, in_git):
    files = {"src/a.c": f'#include "../{folder}/made.h"\n', "src/b.h": "", ".gitignore": folder}
    (commit if in_git else write_files)(top, files)
    write_files(top, {f"{folder}/other.c": ""})
    assert ask("deps", "a.c")["all"] == [f"<../{folder}/made.h>"]
    write_files(top, {f"{folder}/made.h": '#include "b.h"\n'})
    assert ask("deps", "a.c")["all"] == [f"{folder}/made.h", "src/b.h"]
    assert ask("rdeps", "b.h")["roots"] == ["src/a.c"]


def branch_on(macro, header):
    return f'#ifdef {macro}\n#include "{header}"\n#endif\n'


def test_a_flag_stops_deciding_where_the_project_changes_its_macro(top, ask):
    files = dict.fromkeys(["early.h", "late.h", "far.h", "off.h"], "")
    files["own.c"] = branch_on("X", "early.h") + "#define X\n" + branch_on("X", "late.h")
    files["by_header.c"] = '#include "config.h"\n#include "user.h"\n'
    files |= {"config.h": "#define Y 1\n", "user.h": branch_on("Y", "far.h")}
    files["apart.c"] = branch_on("X", "off.h") + branch_on("Y", "off.h")
    write_files(top, files)
    assert ask("deps", "own.c", "-UX", "-UY")["all"] == ["late.h"]
    assert "far.h" in ask("deps", "by_header.c", "-UX", "-UY")["all"]
    assert ask("deps", "apart.c", "-UX", "-UY")["all"] == []


def test_a_default_does_not_undo_a_flag(top, ask):
    text = '#ifndef N\n#define N 0\n#endif\n#if N == 0\n#include "zero.h"\n#endif\n'
    write_files(top, {"a.c": text, "zero.h": ""})
    assert ask("deps", "a.c", "-DN=2")["all"] == []


def test_a_pointer_of_git_lfs_is_not_taken_for_an_empty_file(top, ask):
    pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"
    write_files(top, {"a.c": pointer})
    assert ask("deps", "a.c")["gaps"] == ["a.c: only a pointer of Git LFS; run `git lfs pull`"]


def test_lost_and_miscased_includes_are_listed(top):
    write_files(top, {"a.c": '#include "gone.h"\n#include "b.h"\n#include "stdio.h"\n', "B.h": ""})
    assert [(n.level, n.path) for n in load(top).notes] == [("nowhere", "a.c:1"), ("case", "a.c:2")]


def test_a_scan_finishes_when_a_worker_dies(top, monkeypatch):
    write_files(top, {f"f{n}.h": f'#include "f{n + 1}.h"\n' for n in range(1600)})
    parent, scan_text = os.getpid(), reading._scan_text

    def die_in_a_worker(path, *rest):
        if path == "f700.h" and os.getpid() != parent:
            os._exit(9)
        return scan_text(path, *rest)

    monkeypatch.setattr(reading, "_scan_text", die_in_a_worker)
    monkeypatch.setattr(reading, "usable_cores", lambda: 2)
    assert load(top).graph.edge_count() == 1600


def test_a_librarys_header_may_have_a_namesake_that_is_not_read(top, ask):
    write_files(top, {"a.c": "#include <lib/list.def>\n", "tools/list.def": "EXPORTS\n"})
    assert ask("deps", "a.c")["all"] == ["<lib/list.def>"]


@pytest.mark.parametrize("template", ["src/version.h.in", "cmake/version.h.cmake"])
def test_a_template_stands_for_its_header_if_it_leads_to_other_files(top, ask, template):
    files = {"src/a.c": '#include "version.h"\n', "src/types.h": ""}
    write_files(top, files | {template: "#include <stddef.h>\n"})
    assert ask("deps", "a.c")["all"] == ["<version.h>"]
    write_files(top, {template: '#include "types.h"\n'})
    assert ask("rdeps", "types.h")["roots"] == ["src/a.c"]


@needs_git
def test_brackets_lead_to_a_generated_header_that_git_ignores(top, ask):
    commit(
        top,
        {".gitignore": "/config.h\n/tool\n", "src/a.c": "#include <config.h>\n#include <tool>\n"},
    )
    write_files(top, {"config.h": "", "tool": ""})
    assert ask("deps", "a.c")["all"] == ["config.h", "<tool>"]


@pytest.mark.parametrize(
    ("template", "is_complete"),
    [
        ('#include "b.h"\n@EXTRA@\n', False),
        ('#include "@PLATFORM@.h"\n', False),
        ("${MORE_INCLUDES}\n", False),
        ('#include "b.h"\n/*\n@NOTICE@\n*/\n#define VERSION @VERSION@\n', True),
        ("@DEFINE_THREADS@\n", True),
    ],
)
def test_a_build_may_fill_an_include_into_a_template(top, ask, template, is_complete):
    write_files(top, {"a.c": '#include "lib.h"\n', "lib.h.in": template, "b.h": "", "c.h": ""})
    for question in (["deps", "a.c"], ["rdeps", "c.h"]):
        answer = ask(*question)
        assert answer["complete"] == is_complete
        assert is_complete or "the build fills in" in answer["gaps"][0]


def test_a_wrapper_with_include_next_may_hide_the_systems_header(top, ask):
    files = {"a.c": "#include <stdlib.h>\n", "compat/stdlib.h": "#include_next <stdlib.h>\n"}
    write_files(top, files)
    assert "may mean compat/stdlib.h" in ask("deps", "a.c")["gaps"][0]
    assert ask("deps", "a.c", "-I", "compat")["complete"]


def test_a_path_from_here_names_the_file_at_the_top(top, ask):
    write_files(top, {"a.c": '#include "a.h"\n', "a.h": "", "other/a.c": ""})
    assert ask("deps", "./a.c") == ask("deps", "a.c")


def setting(header):
    return f'#define TABLE "{header}"\n#include "expand.h"\n'


X_MACRO = {"expand.h": "#include TABLE\n", "a.def": "", "b.def": ""}


def test_each_source_file_gets_the_header_that_it_names_for_another_to_include(top, ask):
    write_files(top, X_MACRO | {"a.c": setting("a.def"), "b.c": '#include "b.h"\n'})
    write_files(top, {"b.h": setting("b.def")})
    found = ask("deps", "a.c")
    assert (found["all"], found["complete"]) == (["a.def", "expand.h"], True)
    assert ask("deps", "b.c")["all"] == ["b.def", "b.h", "expand.h"]
    assert ask("rdeps", "a.def")["all"] == ["a.c", "expand.h"]


def test_such_an_include_is_marked_as_deduced(edges):
    found = edges(X_MACRO | {"a.c": setting("a.def")})
    assert found["expand.h", "a.def"]["evidence"] == "deduced"


def test_a_source_file_that_does_not_set_the_macro_leaves_it_unknown(top, ask):
    write_files(top, X_MACRO | {"a.c": setting("a.def"), "b.c": '#include "expand.h"\n'})
    assert "a.def" in ask("deps", "a.c")["all"]
    found = ask("deps", "b.c")
    assert (found["all"], found["complete"]) == (["expand.h"], False)


def test_an_edit_that_brings_the_macros_user_is_seen_through_the_cache(top, ask):
    source = '#define TABLE "a.def"\n#include "mid.h"\n'
    write_files(top, X_MACRO | {"a.c": source, "mid.h": "", "other.h": '#include "expand.h"\n'})
    assert ask("rdeps", "other.h")["all"] == []
    write_files(top, {"mid.h": '#include "expand.h"\n'})
    assert "a.c" in ask("rdeps", "a.def")["all"]


@pytest.mark.parametrize(
    "other",
    [
        {"Makefile": 'CFLAGS = -DCFG=\\"own.h\\"\n'},
        {"a.c": '#define CFG QUOTED(own.h)\n#include "l.h"\n'},
    ],
)
def test_a_default_may_be_replaced_by_a_build_or_through_another_macro(top, ask, other):
    files = {"l.h": '#ifndef CFG\n#define CFG "usual.h"\n#endif\n#include CFG\n', "usual.h": ""}
    write_files(top, files | other)
    assert "#include CFG" in ask("deps", "l.h")["gaps"][0]
