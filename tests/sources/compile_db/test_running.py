"""What is run, when, and what it may leave behind."""

import json
import shutil
import signal
import subprocess

import pytest

from benchmarks.pty_run import Terminal
from projects import hanging_compiler, is_running, wait_until
from support import BIN, copy_of_demo

FILES = {"a.cpp": '#include "a.h"\n', "b.cpp": "#include <b.h>\n", "a.h": "", "late/b.h": ""}


def test_nothing_is_written_whatever_the_flags(project, answer, monkeypatch):
    flags = "-MD -MF a.d -Wp,-MMD,b.d -save-temps --coverage -fstack-usage -g3 @more"
    project.write(FILES | {"build/more": "-MJ x.json -ftime-trace -fdump-tree-all -aux-info y"})
    command = f"ccache {project.compiler} {flags} -I.. -o a.o -c ../a.cpp > out; touch x"
    project.add_entry(directory=".", file="../a.cpp", command=command)
    monkeypatch.setenv("DEPENDENCIES_OUTPUT", "deps.d")
    before = project.state()
    assert "a.h" in answer("deps", "a.cpp", "--build", project.build)["direct"]
    assert project.state() == before


def test_no_shell_reads_a_command(gcc_project, incmap):
    command = "g++ '-DX=$(touch x)' -DY=`touch y` -c ../a.cpp"
    gcc_project.write(FILES).add_entry(file="../a.cpp", command=command)
    assert "needs a shell" in incmap("top", "--build", gcc_project.build).err
    assert [path.name for path in gcc_project.build.iterdir()] == ["compile_commands.json"]


def test_a_precompiled_header_hides_nothing(project, answer):
    project.write({"pch.h": '#pragma once\n#include "a.h"\n', "a.h": "int a;", "m.cpp": ""})
    subprocess.run([project.compiler, "-xc++-header", "pch.h", "-o", "pch.h.gch"], cwd=project.top)
    project.compile("pch.h", "-x c++-header")
    project.compile("m.cpp", f"-Winvalid-pch -fpch-preprocess -include {project.top}/pch.h")
    found = answer("rdeps", "a.h", "--build", project.build)
    assert (found["roots"], found["complete"]) == (["m.cpp"], True)


def test_failed_entries_are_listed_and_the_rest_load(gcc_project, incmap):
    project = gcc_project.write(FILES | dict.fromkeys(["c.cpp", "d.cpp", "e.cpp", "f.cpp"], ""))
    hanging, children = hanging_compiler(project)
    project.compile("a.cpp b.cpp").compile("c.cpp", compiler="no-such-cc")
    project.compile("d.cpp", compiler="cl.exe").compile("e.cpp", compiler=hanging)
    project.compile("f.cpp", compiler=project.script("other", "echo hello"))
    result = incmap("top", "--build", project.build, "--timeout", "3", "--json")
    for file, cause in {
        "b.cpp": "b.h: No such file",
        "c.cpp": "no-such-cc was not found",
        "d.cpp": "cl.exe is not supported",
        "e.cpp": "timed out after 3 s",
        "f.cpp": "other is not supported",
    }.items():
        assert [line for line in result.err.splitlines() if f" {file}: " in line and cause in line]
    found = json.loads(result.out)
    assert (result.code, found["roots"], found["complete"]) == (0, 1, False)
    wait_until(lambda: not any(map(is_running, children())))


def test_a_build_of_which_nothing_loads_is_an_error(gcc_project, incmap):
    result = incmap("top", "--build", gcc_project.write(FILES).compile("b.cpp").build)
    assert (result.code, "none of its entries" in result.err, "b.h" in result.err) == (
        2,
        True,
        True,
    )
    assert "has no compile_commands.json; there is" in incmap("top", "--build", gcc_project.top).err


def test_only_what_changed_is_redone(gcc_project, answer):
    project, compiled = gcc_project.write(FILES), gcc_project.logging_compiler()
    project.compile("a.cpp").compile("b.cpp", "-I../early -I../late")

    def redone():
        assert answer("top", "--build", project.build)["complete"]
        return compiled()

    assert [redone(), redone()] == [["a.cpp", "b.cpp"], []]
    project.write({"a.h": '#if __has_include("new.h")\nint a;\n#endif\n', "unrelated.h": ""})
    assert [redone(), redone()] == [["a.cpp"], []]
    project.write({"new.h": ""})
    assert redone() == ["a.cpp"]
    project.write({"early/b.h": ""})  # a folder that was not there
    assert redone() == ["b.cpp"]
    project.write({"b.h": ""})  # a header that hides the one that was read
    assert redone() == ["b.cpp"]
    project.compile("a.cpp", "-DOTHER")
    assert [redone(), redone()] == [["a.cpp"], []]


@pytest.mark.parametrize("variable", ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"])
def test_a_search_variable_is_part_of_what_is_cached(gcc_project, answer, monkeypatch, variable):
    source = "m.c" if variable == "C_INCLUDE_PATH" else "m.cpp"
    gcc_project.write({source: "#include <v.h>", "one/v.h": "int a;", "two/v.h": "int abc;"})
    gcc_project.compile(source)
    for folder, total in (("one", 5), ("two", 7)):
        monkeypatch.setenv(variable, str(gcc_project.top / folder))
        assert answer("top", "--build", gcc_project.build)["total"] == total


def test_another_compiler_on_the_path_is_noticed(gcc_project, answer, monkeypatch, tmp_path):
    gcc_project.write({"m.cpp": "#ifdef NEWER\nint a;\n#endif\n"}).compile("m.cpp")
    (tmp_path / "bin").mkdir()
    gcc_project.script("bin/g++", f'exec {shutil.which("g++")} -DNEWER "$@"')
    assert answer("top", "--build", gcc_project.build)["total"] == 0
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=":")
    assert answer("top", "--build", gcc_project.build)["total"] == 5


def test_with_a_failed_entry_no_list_of_includers_is_complete(gcc_project, incmap, answer):
    build = "--build", gcc_project.write(FILES).compile("a.cpp b.cpp").build
    assert json.loads(incmap("export", *build).out)["graph"]["whole"] is False
    assert answer("rdeps", "a.h", *build)["complete"] is False


def test_a_failed_entry_is_tried_again(gcc_project, answer):
    project = gcc_project.write(FILES).compile("a.cpp b.cpp")
    assert not answer("top", "--build", project.build)["complete"]
    assert answer("top", "--build", project.write({"b.h": ""}).build)["complete"]


def test_a_database_that_is_only_found_is_offered_and_not_run(gcc_project, incmap, monkeypatch):
    project, compiled = gcc_project.write(FILES), gcc_project.logging_compiler()
    database = project.compile("a.cpp").build / "compile_commands.json"
    monkeypatch.chdir(project.top)
    for arguments in (["prove"], ["top", "--docs", "build"], ["top", "--docs", database]):
        result = incmap(*arguments)
        assert (result.code, "--build" in result.err) == (2, True)
    assert "--build build/compile_commands.json" in incmap("top").out  # a scan
    copy_of_demo(project.build)
    assert "--build build/compile_commands.json" in incmap("cuts", "--docs", "build").out
    with Terminal([BIN / "incmap-tui", "build"]) as terminal:
        terminal.wait_for_text("B reads build/compile_commands.json")
        terminal.send("B")
        terminal.wait_for_text("Enter runs the programs")
        assert compiled() == []
        terminal.send("\r")
        terminal.wait_for_text("a.cpp")
    assert compiled() == ["a.cpp"]


@pytest.mark.parametrize(("reply", "expected"), [("\n", []), ("y\n", ["a.cpp"])])
def test_in_a_build_folder_the_explorer_asks_first(gcc_project, monkeypatch, reply, expected):
    compiled = gcc_project.write(FILES).logging_compiler()
    monkeypatch.chdir(gcc_project.compile("a.cpp").build)
    with Terminal([BIN / "incmap-tui"]) as terminal:
        terminal.wait_for_text("Run its compilers?")
        terminal.send(reply)
        terminal.wait_for_text("1 source file" if expected else "no Doxygen output")
    assert compiled() == expected


@pytest.fixture
def stuck(gcc_project, tmp_path, monkeypatch):
    """A build whose second file never ends, and a check that nothing is left of it."""
    hanging, children = hanging_compiler(gcc_project)
    gcc_project.write(FILES).compile("a.cpp").compile("b.cpp", compiler=hanging)
    (tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "scratch"))
    return gcc_project.build, children, lambda: list((tmp_path / "scratch").iterdir())


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_no_compiler(stuck, number):
    build, children, scratch = stuck
    with Terminal([BIN / "incmap", "top", "--build", build]) as terminal:
        children()
        terminal.process.send_signal(number)
        assert terminal.wait_for_exit() == 128 + number
    wait_until(lambda: not any(map(is_running, children())))
    assert scratch() == []


@pytest.mark.parametrize("is_killed", [False, True])
def test_the_user_browses_meanwhile_and_quitting_leaves_no_compiler(stuck, is_killed):
    build, children, scratch = stuck
    with Terminal([BIN / "incmap-tui", "--build", build]) as terminal:
        for text in ("Preprocessing 1 of 2", "costs, at least", "Direct"):
            terminal.wait_for_text(text)
        children()
        if not is_killed:
            terminal.send("q")
            assert terminal.wait_for_exit() == 0
    wait_until(lambda: not any(map(is_running, children())) and not scratch())


@pytest.mark.parametrize("flags", ["-Im.p -include pch.hh", "-include-pch m.p/pch.hh.gch"])
def test_a_header_that_is_only_there_precompiled_is_found_by_its_entry(project, answer, flags):
    project.write({"pch/pch.hh": "", "m.cpp": ""}).compile("m.cpp", flags)
    words = [project.compiler, "-o", "m.p/pch.hh.gch", "-c", "../pch/pch.hh"]
    project.add_entry(file=words[-1], arguments=words)
    assert answer("rdeps", "pch.hh", "--build", project.build)["roots"] == ["m.cpp"]
