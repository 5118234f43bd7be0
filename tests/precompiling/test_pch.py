"""Choosing a precompiled header. Compilers really run, but the clock is made up."""

import shutil
import subprocess
from types import SimpleNamespace

import pytest
from checkouts import commit, write_files

from incmap_tui.precompiling.choosing import Chooser
from projects import weighty_header as header

SOURCES = [f"s{n}.cpp" for n in range(6)]


@pytest.fixture
def library(tmp_path):
    """Third-party headers."""
    files = {f"{name}.h": header(name) for name in ("big", "rare", "other")}
    files["moody.h"] = header("moody", "#ifdef MOOD\nusing mood = long;\n#endif")
    files["starts.h"] = header("starts", "int start();\nstatic int started = start();")
    files["unguarded.h"] = "extern int " + ", ".join(f"value{n}" for n in range(90)) + ";\n"
    files["second.h"] = header("second", "struct later : big0 {};")
    return write_files(tmp_path / "library", files)


def make(project, library, lines, flags="-O1"):
    """Each source includes <big.h>, after its lines; those under "*" are for all."""
    for n, name in enumerate(SOURCES):
        text = f"{lines.get(n, '')}\n#include <big.h>\n{lines.get('*', '')}\n"
        project.write({name: f"{text}int f{n}() {{ return {n}; }}\n"})
    return project.compile(" ".join(SOURCES), f"{flags} -isystem {library}")


def reasons(found):
    return {entry["header"]: entry["reason"] for entry in found["left_out"]}


def test_what_most_files_read_is_chosen_and_the_time_includes_making_it(project, library, incmap):
    before = make(project, library, {0: "#include <rare.h>"}).state()
    result = incmap("pch", "--build", project.build)
    assert result.out.splitlines()[1:] == [
        "#if __has_include(<big.h>)",
        "#include <big.h>",
        "#endif",
    ]
    assert "Compile time: 12 s → 2.6 s (-78%)" in result.err
    assert "-x c++-header" in result.err
    assert (result.err.count("hide a missing include"), project.state()) == (1, before)


def test_with_nothing_to_try_no_saving_is_reported_as_measured(gcc_project, incmap, advice):
    gcc_project.write(dict.fromkeys(SOURCES, "int f();\n")).compile(" ".join(SOURCES))
    result = incmap("pch", "--build", gcc_project.build)
    assert (result.code, result.out, "%" in result.err) == (0, "", False)
    assert "none was measured" in result.err
    found = advice(gcc_project)
    assert (found["groups"], found["tried"]) == ([], False)
    assert "needs --build" in incmap("pch").err


def test_unsafe_headers_are_left_out_with_the_cause(project, library, advice):
    project.write({"maybe.h": "#ifdef WANTED\n#include <other.h>\n#endif\n"})
    lines = dict.fromkeys(range(4), "#define WANTED\n#include <starts.h>")
    lines[5] = "#define MOOD"
    lines["*"] = '#include <moody.h>\n#include <unguarded.h>\n#include "maybe.h"'
    found = advice(make(project, library, lines))
    (group,) = found["groups"]
    assert (group["headers"], group["sources"]) == (["<big.h>"], SOURCES)
    assert reasons(found)["<moody.h>"] == "it depends on MOOD, which s5.cpp sets"
    assert "only under an #if" in reasons(found)["<other.h>"]
    assert "no include guard" in reasons(found)["<unguarded.h>"]
    assert "such as an initialiser" in reasons(found)["<starts.h>"]


@pytest.mark.parametrize(
    ("before", "cause"),
    [
        ("#ifdef NDEBUG\n#define SMALL\n#endif", "it depends on SMALL, which s0.cpp sets"),
        ('#ifdef OTHER\n#include "port.h"\n#endif', "it depends on SMALL, which s0.cpp sets"),
        ("#ifdef _WIN32\n#include <windows.h>\n#endif", "it may rely on <windows.h>, which s0.cpp"),
        ("#ifdef _WIN32\n#include <io.h>\n#define UNRELATED\n#endif", ""),
        ('#include "vendor/lib.h"\n#ifdef NDEBUG\n#define SMALL\n#endif', ""),
        ("#if 0\n#define SMALL\n#endif", ""),
    ],
)
def test_what_other_configurations_do_before_a_header_counts(
    gcc_project, library, advice, before, cause
):
    tests = "#ifdef SMALL\n#endif\n#ifdef _WIN32\n#include <io.h>\nDWORD ticks();\n#endif"
    gcc_project.write({"vendor/lib.h": header("lib", tests), "port.h": '#include "inner.h"\n'})
    gcc_project.write({"inner.h": "#define SMALL\n"})
    found = advice(make(gcc_project, library, {0: before, "*": '#include "vendor/lib.h"'}))
    assert reasons(found).get("vendor/lib.h", "").startswith(cause)
    is_listed = any("lib.h" in name for name in found["groups"][0]["headers"])
    assert is_listed == (not cause)


def test_a_file_that_sets_up_another_platforms_headers_is_skipped(gcc_project, library, advice):
    lines = {0: "#define _USE_MATH_DEFINES", 1: "#if __APPLE__\n#define _DARWIN_C_SOURCE\n#endif"}
    (group,) = advice(make(gcc_project, library, lines))["groups"]
    assert group["sources"] == SOURCES[2:]


@pytest.mark.parametrize(
    ("line", "setup"),
    [
        ("#define _USE_MATH_DEFINES", "s0.cpp sets _USE_MATH_DEFINES"),
        ("#ifdef _WIN32\n#define NOCRYPT\n#endif", "s0.cpp sets NOCRYPT"),
        ('#ifdef __sun\n#include "sun.h"\n#endif', "s0.cpp sets __EXTENSIONS__"),
        ('#include "build/made.h"', "build/made.h is generated"),
        ("#ifdef HAVE_CONFIG_H\n#include <config.h>\n#endif", "<config.h> may set macros"),
        ('#include "plain.h"', ""),
    ],
)
def test_the_list_is_kept_to_this_platform_only_where_others_may_be_set_up(
    gcc_project, library, incmap, line, setup
):
    gcc_project.write({"sun.h": "#define __EXTENSIONS__\n"})
    gcc_project.write({"build/made.h": "/* #undef _ALL_SOURCE */\n"})
    gcc_project.write({"plain.h": "#ifndef _PLAIN_H\n#define _PLAIN_H\n#define SIZE 2\n#endif\n"})
    result = incmap("pch", "--build", make(gcc_project, library, {"*": line}).build)
    assert "#include <big.h>" in result.out
    assert ("__linux__" in result.out, "only on this platform" in result.err) == (bool(setup),) * 2
    assert setup in result.err


@pytest.mark.parametrize(
    ("condition", "is_listed"),
    [
        ("defined(__CYGWIN__)", True),
        ("defined(_WIN32) && OLD", True),
        ("defined(_WIN32) || OLD", False),
        ("defined(__linux__) && OLD", False),
    ],
)
def test_a_macro_that_only_another_platform_sets_keeps_out_no_system_header(
    gcc_project, library, advice, condition, is_listed
):
    write_files(library, {"asks.h": header("asks", "#ifdef _BSD_SOURCE\n#endif")})
    lines = {"*": f"#if {condition}\n#define _BSD_SOURCE\n#endif\n#include <asks.h>"}
    found = advice(make(gcc_project, library, lines))
    assert ("<asks.h>" in found["groups"][0]["headers"]) == is_listed
    assert "only on this platform" in found["notes"][0]


def test_one_file_that_sets_up_windows_leaves_the_list_to_all_platforms(
    gcc_project, library, advice
):
    lines = {0: "#ifdef _WIN32\n#define WIN32_LEAN_AND_MEAN\n#endif"}
    found = advice(make(gcc_project, library, lines))
    assert (found["groups"][0]["sources"], found["notes"]) == (SOURCES[1:], [])


def test_nothing_is_listed_for_a_platform_that_cannot_be_told_from_others(
    gcc_project, library, advice, monkeypatch
):
    monkeypatch.setattr("incmap_tui.precompiling.macros.PLATFORM_MACROS", ())
    found = advice(make(gcc_project, library, {"*": "#define NOMINMAX"}, "-nostdinc"))
    assert found["groups"] == []
    assert "no #if tells this platform" in reasons(found)["<big.h>"]


@pytest.mark.parametrize(
    ("condition", "include", "is_listed"),
    [
        ("TABLES", '"table.h"', False),
        ("TABLES", "<gen/table.h>", False),
        ("TABLES", '"inner.h"', False),
        ("TABLES", "TABLE_HEADER", False),
        ("TABLES", '"left_over.h"', False),
        ("_WIN32", "<version.h>", False),
        ("_WIN32", "<windows.h>", True),
        ("TABLES", "<stdio.h>", True),
    ],
)
def test_under_make_a_header_that_may_include_a_generated_one_is_left_out(
    gcc_project, library, advice, condition, include, is_listed
):
    text = header("lib", f"#ifdef {condition}\n#include {include}\n#endif")
    gcc_project.write({"vendor/lib.h": text, "vendor/inner.h": '#include "table.h"\n'})
    gcc_project.write({"Makefile": "s0.o: version.h\n", "vendor/left_over.h": ""})
    make(gcc_project, library, {"*": '#include "vendor/lib.h"'})
    shutil.rmtree(gcc_project.top / ".git")
    commit(gcc_project.top, {".gitignore": "build\nleft_over.h\n"})
    found = advice(gcc_project)
    assert ("<vendor/lib.h>" in found["groups"][0]["headers"]) == is_listed
    assert ("may be generated" in reasons(found).get("vendor/lib.h", "")) != is_listed


def test_a_stand_in_for_a_compilers_test_keeps_out_no_system_header(gcc_project, library, advice):
    asking = "#ifdef __has_warning\n#if __has_warning(x)\n#endif\n#endif"
    write_files(library, {"asks.h": header("asks", asking)})
    stand_in = "#ifndef __has_warning\n#define __has_warning(x) 0\n#endif"
    found = advice(make(gcc_project, library, {"*": f"{stand_in}\n#include <asks.h>"}))
    assert found["groups"][0]["headers"] == ["<big.h>", "<asks.h>"]


def test_headers_keep_their_order(gcc_project, library, advice):
    found = advice(make(gcc_project, library, {"*": "#include <second.h>"}))
    assert found["groups"][0]["headers"] == ["<big.h>", "<second.h>"]


def test_a_file_that_fails_or_changes_is_listed_to_be_skipped(project, library, advice):
    write_files(library, {"other.h": header("other", "#define HAS_OTHER\n#ifdef _FEATURE\n#endif")})
    lines = dict.fromkeys(range(3, 6), "#include <other.h>")
    lines[0] = "struct other1 {};"
    lines[1] = "#ifdef HAS_OTHER\nint more = 1;\n#endif"
    lines[2] = "#define _FEATURE\n#include <other.h>"
    (group,) = advice(make(project, library, lines))["groups"]
    assert (group["sources"], "<other.h>" in group["headers"]) == (SOURCES[3:], True)
    fails, differs, sets = (
        s["reason"] for s in sorted(group["skipped"], key=lambda s: s["source"])
    )
    assert ("it fails with" in fails, "gains more" in differs, "_FEATURE" in sets) == (True,) * 3


def test_a_projects_header_is_taken_only_if_it_rarely_changes(gcc_project, library, advice):
    gcc_project.write({"stable.h": header("stable"), "hot.h": header("hot")})
    gcc_project.write({"above.h": header("above", '#include "hot.h"'), ".gitignore": "build\n"})
    make(gcc_project, library, {"*": '#include "stable.h"\n#include "above.h"'})
    assert advice(gcc_project)["groups"][0]["headers"] == ["<big.h>"]
    shutil.rmtree(gcc_project.top / ".git")
    for n in range(5):
        commit(gcc_project.top, {"hot.h": header("hot", f"// {n}")})
    found = advice(gcc_project)
    assert found["groups"][0]["headers"] == ["<big.h>", "<stable.h>"]
    assert reasons(found)["above.h"] == "it includes hot.h: it changed in 5 of the last 5 commits"


def test_groups_are_written_and_an_edited_header_is_not_replaced(
    gcc_project, library, tmp_path, incmap
):
    names = [f"c{n}.c" for n in range(4)]
    make(gcc_project, library, {}).write(dict.fromkeys(names, "#include <rare.h>\n"))
    gcc_project.compile(" ".join(names), f"-isystem {library}")
    arguments = "pch", "--build", gcc_project.build, "--output", tmp_path / "out"
    assert incmap(*arguments).out == (tmp_path / "out/pch.hpp").read_text()
    second = tmp_path / "out/pch2.h"
    gcc_project.write(dict.fromkeys(names, "#include <other.h>\n"))
    assert (incmap(*arguments).code, "<other.h>" in second.read_text()) == (0, True)
    edited = second.read_text() + "#include <mine.h>\n"
    second.write_text(edited)
    assert (incmap(*arguments).code, second.read_text()) == (2, edited)


def test_a_present_header_is_told_what_to_add_and_drop(project, library, advice, monkeypatch):
    monkeypatch.setattr("incmap_tui.precompiling.advisor.WORTHWHILE", -1)
    project.write({"pch.h": "#include <rare.h>\n#include <big.h>\n"})
    make(project, library, {"*": "#include <other.h>"}, f"-include {project.top}/pch.h")
    project.compile("pch.h", f"-x c++-header -isystem {library}")
    (group,) = advice(project)["groups"]
    assert (group["present"], group["add"], group["drop"]) == ("pch.h", ["<other.h>"], ["<rare.h>"])
    project.write({"s0.cpp": "rare0 relied_on;\n"})
    (group,) = advice(project)["groups"]
    assert (group["add"], group["drop"]) == (["<other.h>"], [])


def test_a_new_header_does_not_take_the_name_of_one_in_use(gcc_project, library, advice):
    gcc_project.write({"pch.h": "#include <rare.h>\n", "old.cpp": ""})
    make(gcc_project, library, {}).compile("old.cpp", f"-isystem {library} -include ../pch.h")
    assert advice(gcc_project)["groups"][0]["file"] == "pch2.hpp"


def test_with_little_to_save_nothing_is_recommended(gcc_project, library, incmap, monkeypatch):
    monkeypatch.setattr("incmap_tui.precompiling.advisor.WORTHWHILE", 0.9)
    result = incmap("pch", "--build", make(gcc_project, library, {}).build)
    assert (result.out, "Measured: 12 s → 2.6 s" in result.err) == ("", True)


@pytest.mark.parametrize(
    ("flags", "remedy"),
    [("-include ../prefix.h", "List that file in"), ("-fmodules-ts", "drop that flag")],
)
def test_where_the_compiler_would_ignore_a_header_none_is_tried(
    gcc_project, library, advice, flags, remedy
):
    found = advice(make(gcc_project.write({"prefix.h": ""}), library, {}, flags))
    assert (found["groups"], found["tried"], remedy in found["notes"][0]) == ([], False, True)


def test_a_header_that_no_portable_path_names_is_listed(gcc_project, library, tmp_path, advice):
    write_files(tmp_path, {"far/away.h": header("away")})
    found = advice(make(gcc_project, library, {"*": f'#include "{tmp_path}/far/away.h"'}))
    assert found["groups"][0]["headers"] == ["<big.h>"]
    assert "nor a path inside the checkout" in reasons(found)[f'"{tmp_path}/far/away.h"']


def test_the_header_builds_on_another_platform(gcc_project, library, incmap, tmp_path):
    only_here = "#ifndef __linux__\n#error\n#endif"
    vendored = {
        "by_compiler": only_here,
        "by_configuration": only_here,
        "by_build": "#include <other.h>",
    }
    gcc_project.write({f"vendor/{n}.h": header(n, text) for n, text in vendored.items()})
    gcc_project.write({"config.h": "#ifndef __linux__\n#define ELSEWHERE\n#endif\n"})
    text = """#include "config.h"
        #ifdef __linux__
        #include "vendor/by_compiler.h"
        #endif
        #ifndef ELSEWHERE
        #include "vendor/by_configuration.h"
        #include <rare.h>
        #endif
        #include "vendor/by_build.h"
        """
    result = incmap("pch", "--build", make(gcc_project, library, {"*": text}).build)
    for name in ("by_compiler.h", "by_build.h", "rare.h"):
        assert name in result.out
    assert "vendor/by_configuration.h: it is reached only under an #if" in result.err
    elsewhere = ["g++", "-U__linux__", f"-I{gcc_project.top}", "-fsyntax-only", "-xc++", "-"]
    subprocess.run(elsewhere, input=result.out, text=True, check=True)


def test_a_standard_header_under_the_projects_own_macro_asks_for_the_version(
    gcc_project, library, incmap
):
    write_files(library, {"atomic": header("atomic"), "map": header("map")})
    text = "#include <map>\n#define HAS_ATOMIC\n#ifdef HAS_ATOMIC\n#include <atomic>\n#endif"
    make(gcc_project, library, {"*": text}, "-std=c++11")
    assert incmap("pch", "--build", gcc_project.build).out.splitlines()[-4:-1] == [
        "#include <map>",
        "#if __cplusplus >= 201103L && __has_include(<atomic>)",
        "#include <atomic>",
    ]


def test_a_standard_header_needs_no_guard_unless_it_is_assert(gcc_project, library, advice):
    write_files(library, dict.fromkeys(("cmath", "cassert"), (library / "unguarded.h").read_text()))
    found = advice(make(gcc_project, library, {"*": "#include <cmath>\n#include <cassert>"}))
    assert found["groups"][0]["headers"] == ["<big.h>", "<cmath>"]


def test_a_shallow_history_does_not_show_a_header_to_be_stable(gcc_project, library, advice):
    gcc_project.write({"stable.h": header("stable"), ".gitignore": "build\n"})
    make(gcc_project, library, {"*": '#include "stable.h"'})
    shutil.rmtree(gcc_project.top / ".git")
    for n in range(8):
        commit(gcc_project.top, {"notes": str(n)})
    oldest_kept = subprocess.check_output(["git", "rev-parse", "HEAD~6"], cwd=gcc_project.top)
    (gcc_project.top / ".git/shallow").write_bytes(oldest_kept)
    found = advice(gcc_project)
    assert found["groups"][0]["headers"] == ["<big.h>"]
    assert "history does not show" in reasons(found)["stable.h"]


def test_the_header_that_saves_most_is_taken_first():
    closures = {"inner.h": {"inner.h"}, "outer.h": {"outer.h", "inner.h"}}
    members = [SimpleNamespace(paths=set(closures))] * 6
    candidates = SimpleNamespace(members=members, closure=closures.get)
    chooser = Chooser(candidates, dict.fromkeys(closures, 1.0))
    assert chooser.choose([list(closures)]) == {"outer.h"}
