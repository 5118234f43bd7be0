import json
import signal
import subprocess

import pytest

from benchmarks.pty_run import Terminal
from incmap_tui.proving.edits import Edit, Edits, FileText
from projects import hanging_compiler, is_running, require, wait_until
from support import BIN

GUARD = "#pragma once\n"


def apply_patch(project, *arguments):
    require("git")
    command = [BIN / "incmap", "prove", "--build", project.build, "--patch", *arguments]
    before = project.state()
    result = subprocess.run(command, capture_output=True, check=True)
    assert project.state() == before
    if result.stdout:
        subprocess.run(["git", "apply"], input=result.stdout, cwd=project.top, check=True)
    project.check_that_it_compiles()
    return result.stderr.decode()


def test_the_patch_applies_and_its_total_is_the_real_one(project, answer):
    files = {
        "lib/hub.h": GUARD + '#include <list>\n#include "t.h"\n#include <climits>\n',
        "lib/t.h": GUARD + "struct T { int a, b, c; };\n",
        "app/m.cpp": '#include <cstddef>\n#include <new>\n#include "lib/hub.h"\nT t;\n',
        "app/n.cpp": '#include "lib/hub.h"\n#include <cfloat>\n#include <new>\nstd::list<int> l;\n',
        "app/o.cpp": '#include "lib/hub.h"\nint hub = INT_MAX;\n',
    }
    project.write(files).compile("app/m.cpp app/n.cpp app/o.cpp")
    cuts = "--cut", "hub.h", "t.h", "--cut", "hub.h", "<list>"
    without_moves = answer("prove", "--build", project.build, *cuts)
    assert without_moves["total"] == without_moves["total_after"] == project.real_bytes()
    proved = answer("prove", "--build", project.build, "--moves", *cuts)
    apply_patch(project, "--moves", *cuts)
    assert proved["total"] > proved["total_after"] == project.real_bytes()
    assert (project.top / "app/m.cpp").read_text().endswith('hub.h"\n#include "lib/t.h"\nT t;\n')
    assert "<cfloat>\n#include <list>\n#include <new>" in (project.top / "app/n.cpp").read_text()


def test_of_two_cuts_that_work_only_apart_one_stays(project, answer):
    files = {name: f'{GUARD}#include "t.h" // {name}\n' for name in ("a.h", "b.h")}
    files |= {"t.h": GUARD + "struct T {};", "m.cpp": '#include "a.h"\n#include "b.h"\nT t;\n'}
    project.write(files).compile("m.cpp")
    cuts = "--cut", "a.h", "t.h", "--cut", "b.h", "t.h"
    proofs = answer("prove", "--build", project.build, *cuts)["proofs"]
    assert [(p["verdict"], p["in_patch"]) for p in proofs] == [
        ("removable", True),
        ("removable", False),
    ]
    assert "b.h:2 → t.h: it does not hold with the others" in apply_patch(project, *cuts)
    assert (project.top / "a.h").read_text() == GUARD


def test_protected_includes_are_left_alone(gcc_project, tmp_path):
    kept = (
        '#include "m.h"\n#include "a.h"  // IWYU pragma: keep\n#include "b.h"\n'
        '#include "c.h" /* IWYU pragma: export */\n// IWYU pragma: begin_exports\n'
        '#include "d.h"\n// IWYU pragma: end_exports\n#include "build/made.h"\nMade m;\n'
    )
    files = {f"{name}.h": f"int {name}_unused();" for name in "mabcdef"}
    files |= {"m.cpp": kept + '#include "e.h"\n', "build/made.h": '#include "f.h"\nstruct Made {};'}
    gcc_project.write(files).compile("m.cpp")
    keep = [{"source": "m.cpp", "target": "b.h"}]
    plan = tmp_path / "plan.json"
    plan.write_text(json.dumps({"format": "incmap-plan", "version": 1, "keep": keep}))
    assert "the build generates build/made.h" in apply_patch(gcc_project, "--plan", plan)
    assert "own header" in apply_patch(gcc_project, "--cut", "m.cpp", "m.h")
    assert (gcc_project.top / "m.cpp").read_text() == kept


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b'// caf\xe9\r\n#include "t.h"\r\nint a;\r\n', b"// caf\xe9\r\nint a;\r\n"),
        (b'\xef\xbb\xbf#include "t.h"\nint a;', b"\xef\xbb\xbfint a;"),
        (b'int a;\x0c\n#include "t.h"', b"int a;\x0c\n"),
        (b'  #  include \\\n  "t.h" // why\nint a;\n', b"int a;\n"),
        (b'#include "t.h" /* one\n two */\nint a;\n', b"/* one\n two */\nint a;\n"),
        (b'#define T "t.h"\n#include T\n#include "t.h"\n', b'#define T "t.h"\n'),
    ],
)
def test_only_the_line_goes(gcc_project, before, after):
    project = gcc_project
    project.write({"my dir/é.cpp": before, "t.h": "int unused();"})
    words = [project.compiler, "-I..", "-o", "m.o", "-c", "../my dir/é.cpp"]
    apply_patch(project.add_entry(file=words[-1], arguments=words))
    assert (project.top / "my dir/é.cpp").read_bytes() == after


def test_an_added_line_ends_as_its_neighbours_do():
    edits = Edits([Edit("", 1, removed=1), Edit("", 3, added="#include <c>\n")])
    text = FileText(b"#include <a>\r\n#include <b>")
    assert text.edited(edits, keep_numbers=False) == b"#include <b>\r\n#include <c>\r\n"


def test_text_lists_the_cuts_that_work_first(gcc_project, incmap):
    files = {"m.cpp": '#include "h.h"\nBig big;\n', "h.h": '#include "x.h"\nstruct Big {};'}
    gcc_project.write(files | {"x.h": "int x();"}).compile("m.cpp")
    lines = incmap("prove", "--build", gcc_project.build).out.splitlines()
    assert [line.split()[-4] for line in lines[1:3]] == ["removable", "needed"]
    assert sum("outside the build" in line for line in lines) == 1


def test_without_a_build_it_says_what_it_needs(incmap):
    result = incmap("prove", "--demo")
    assert result.code == 2
    assert all(word in result.err for word in ("--build", "cmake", "meson", "bear"))


def test_a_signal_leaves_no_process_or_scratch_file(gcc_project, tmp_path, monkeypatch):
    hanging, children = hanging_compiler(gcc_project, unless="*-dI*")
    gcc_project.write({"m.cpp": '#include "t.h"', "t.h": "int t();"})
    gcc_project.compile("m.cpp", compiler=hanging)
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    with Terminal([BIN / "incmap", "prove", "--build", gcc_project.build]) as terminal:
        children()
        terminal.process.send_signal(signal.SIGTERM)
        assert terminal.wait_for_exit() == 143
    wait_until(lambda: not any(map(is_running, children())))
    assert list(scratch.iterdir()) == []


def test_what_a_unity_or_in_source_build_generates_is_left_alone(gcc_project, answer):
    files = {
        "m.cpp": '#include "made.h"\n#include "build/out.h"\nMade a; Out b;',
        "t.h": "int t();",
    }
    files |= {"made.h": '#include "t.h"\nstruct Made {};', "made.h.in": "", "u.h": "int u();"}
    files |= {
        "build/out.h": '#include "u.h"\nstruct Out {};',
        "build/unity.cpp": '#include "m.cpp"',
    }
    cache = {"build/CMakeCache.txt": f"CMAKE_HOME_DIRECTORY:INTERNAL={gcc_project.top}\n"}
    gcc_project.write(files | cache).compile("build/unity.cpp")
    proofs = answer("prove", "--build", gcc_project.build)["proofs"]
    assert "m.cpp" not in [proof["target"] for proof in proofs]
    assert {p["left_out"] for p in proofs if p["verdict"] == "removable"} == {
        "the build generates made.h",
        "the build generates build/out.h",
    }
