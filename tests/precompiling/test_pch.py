"""Choosing a precompiled header. Compilers really run, but the clock is made up."""

import json
import shutil
import subprocess

import pytest
from checkouts import commit, write_files

from incmap_tui.compiling.timing import ParseTimer
from projects import require, seconds_by_bytes

SOURCES = [f"s{n}.cpp" for n in range(6)]


def header(name, text=""):
    return f"#pragma once\n{text}\n" + "".join(f"struct {name}{n} {{}};\n" for n in range(40))


@pytest.fixture(autouse=True)
def times_by_bytes(steady_clock, monkeypatch):
    monkeypatch.setattr(ParseTimer, "header_seconds", seconds_by_bytes)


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


@pytest.fixture
def advice(incmap):
    def run(project, *arguments):
        result = incmap("pch", "--build", project.build, "--json", *arguments)
        assert result.code == 0, result.err
        return json.loads(result.out)

    return run


def reasons(found):
    return {entry["header"]: entry["reason"] for entry in found["left_out"]}


def test_what_most_files_read_is_chosen_and_the_time_includes_making_it(project, library, incmap):
    before = make(project, library, {0: "#include <rare.h>"}).state()
    result = incmap("pch", "--build", project.build)
    assert result.out.splitlines()[1:] == ["#include <big.h>"]
    assert "Compile time: 12 s → 2.6 s (-78%)" in result.err
    for line in ("target_precompile_headers(TARGET PRIVATE\n  <big.h>\n)", "cpp_pch:", "-x c++-h"):
        assert line in result.err
    assert (result.err.count("hide a missing include"), project.state()) == (1, before)


def test_with_little_to_save_nothing_is_recommended(gcc_project, library, incmap, advice):
    gcc_project.write(dict.fromkeys(SOURCES, "int f();\n")).compile(" ".join(SOURCES))
    result = incmap("pch", "--build", gcc_project.build)
    assert (result.code, result.out, "saves under 5%" in result.err) == (0, "", True)
    assert advice(gcc_project)["groups"] == []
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


def test_groups_are_written_and_no_other_file_is_replaced(gcc_project, library, tmp_path, incmap):
    names = [f"c{n}.c" for n in range(4)]
    make(gcc_project, library, {}).write(dict.fromkeys(names, "#include <rare.h>\n"))
    gcc_project.compile(" ".join(names), f"-isystem {library}")
    arguments = "pch", "--build", gcc_project.build, "--output", tmp_path / "out"
    assert incmap(*arguments).out == (tmp_path / "out/pch.hpp").read_text()
    assert "4 C files. */\n#include <rare.h>\n" in (tmp_path / "out/pch2.h").read_text()
    (tmp_path / "out/pch2.h").write_text("mine")
    assert (incmap(*arguments).code, (tmp_path / "out/pch2.h").read_text()) == (2, "mine")


def cmake(project, library, more=""):
    require("cmake")
    text = f"""cmake_minimum_required(VERSION 3.18)
project(p C CXX)
include_directories(SYSTEM {library})
add_library(core {" ".join(SOURCES)} plain.c odd.cpp)
set_source_files_properties(odd.cpp PROPERTIES COMPILE_DEFINITIONS ODD)
"""
    project.write({"CMakeLists.txt": text + more, "plain.c": "int c;\n", "odd.cpp": "int big0;\n"})
    options = [f"-DCMAKE_CXX_COMPILER={project.compiler}", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
    for arguments in ([*options, "-B", "build"], ["--build", "build"]):
        subprocess.run(["cmake", *arguments], cwd=project.top, check=True, capture_output=True)


def test_the_cmake_lines_build_and_leave_nothing_to_change(project, library, advice):
    cmake(make(project, library, {}), library)
    (group,) = advice(project)["groups"]
    lines = group["build_lines"]
    pasted = "\n".join(lines[: next(n for n, line in enumerate(lines) if "# Meson" in line)])
    assert (group["targets"], "odd.cpp" in pasted) == (["core"], True)
    cmake(project, library, pasted)
    assert "cmake_pch" in (project.build / "compile_commands.json").read_text()
    assert advice(project)["groups"] == []  # it has just the right one


@pytest.mark.parametrize("generator", ["Unix Makefiles", "Ninja"])
def test_targets_reuse_the_header_of_one_that_needs_no_other(
    gcc_project, library, advice, generator
):
    require("cmake")
    require("ninja" if generator == "Ninja" else "make")
    files = {name: f"#include <big.h>\nint {name[:2]};\n" for name in SOURCES}
    lists = f"""cmake_minimum_required(VERSION 3.18)
        project(p CXX)
        set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
        include_directories(SYSTEM {library})
        add_library(app {" ".join(SOURCES[:4])})
        add_library(base {" ".join(SOURCES[4:])})
        target_link_libraries(app base)
        """
    gcc_project.write(files | {"CMakeLists.txt": lists})
    configure = ["cmake", "-G", generator, "-S", gcc_project.top, "-B", gcc_project.build]
    subprocess.run(configure, check=True, capture_output=True)
    lines = advice(gcc_project)["groups"][0]["build_lines"]
    assert "target_precompile_headers(app REUSE_FROM base)" in lines
    gcc_project.write({"CMakeLists.txt": lists + "\n".join(lines).partition("# Meson")[0]})
    subprocess.run(["cmake", "--build", gcc_project.build], check=True, capture_output=True)
    assert len(list(gcc_project.build.rglob("*.gch"))) == 1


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
