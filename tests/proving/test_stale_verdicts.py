"""No verdict outlives what it rests on."""

import signal
import subprocess
import sys

import pytest

from projects import gcc_only, hanging_compiler, is_running, through_hub, wait_until
from support import BIN

pytestmark = gcc_only
FALLBACK = '#ifndef N\n#include "fallback.h"\n#endif\nint n = N;'


@pytest.mark.parametrize("changed", ["late/fallback.h", "early/fallback.h", "asked.h"])
def test_what_only_the_edited_side_reads_or_looks_for(project, prove, changed):
    text = '#if __has_include("../asked.h")\n#define N 2\n#else\n#define N 1\n#endif'
    project.write({"late/fallback.h": text})
    through_hub(project, "#define N 1", FALLBACK, "-I../early -I../late")
    assert prove("hub.h", "t.h")["verdict"] == "removable"
    project.write({changed: "#define N 2"})
    assert prove("hub.h", "t.h")["verdict"] == "changes-code"


def test_a_file_that_the_edited_side_missed(project, prove):
    through_hub(project, "#define N 1", FALLBACK)
    assert prove("hub.h", "t.h")["verdict"] == "movable"
    project.write({"fallback.h": "#define N 1"})
    assert prove("hub.h", "t.h")["verdict"] == "removable"


@pytest.mark.parametrize(
    ("code", "flags"),
    [
        ("#include <x.h>", "-I../current"),
        ('#include "current/x.h"', ""),
        ("", "-include ../current/x.h"),
    ],
)
def test_a_symlink_that_is_turned(project, prove, code, flags):
    project.write({"one/x.h": "", "two/x.h": "#define USE"})
    through_hub(project, "struct T {};", f"{code}\n#ifdef USE\nT t;\n#endif", flags)
    (link := project.top / "current").symlink_to("one")
    assert prove("hub.h", "t.h")["verdict"] == "removable"
    link.unlink()
    link.symlink_to("two")
    assert prove("hub.h", "t.h")["verdict"] == "movable"


def test_a_file_that_a_macro_asks_about(project, prove):
    code = '#define HAS(x) __has_include(x)\n#if HAS("x.h")\nT t;\n#endif'
    through_hub(project, "struct T {};", code)
    assert prove("hub.h", "t.h")["verdict"] == "removable"
    project.write({"x.h": ""})
    assert prove("hub.h", "t.h")["verdict"] == "movable"


@pytest.mark.parametrize(
    "message",
    [
        "../m.cpp:2:1: fatal error: error writing to /tmp/cc.s: No space left on device",
        "../m.cpp:1:1: fatal error: hub.h: Too many open files",
        "../m.cpp:2:1: error: out of memory",
        "virtual memory exhausted: Cannot allocate memory",
    ],
)
def test_a_lack_of_space_or_memory_is_unknown_and_not_kept(project, prove, message):
    full = project.top.parent / "full"
    fail = f'case "$*" in *" -c "*) rm {full} && echo "{message}" >&2 && exit 1;; esac'
    project.compiler = project.script("failing", f'{fail}; exec g++ "$@"')
    through_hub(project, "int unused();", "")
    full.touch()
    proof = prove("hub.h", "t.h")
    assert (proof["verdict"], proof["reason"].endswith(message)) == ("unknown", True)
    assert prove("hub.h", "t.h")["verdict"] == "removable"


def test_a_file_that_is_saved_during_the_proof(project, answer):
    once, source = project.top.parent / "once", project.top / "n.cpp"
    save = f"""rm {once} && printf '#include "hub.h"\\nT t;' > {source}"""
    script = f'case "$*" in *" -c "*) {save};; esac; exec g++ "$@"'
    project.compiler = project.script("saving", script)
    through_hub(project, "struct T {};", "")
    project.write({"n.cpp": ""}).compile("n.cpp")
    once.touch()
    proved = answer("prove", "--build", project.build, "--cut", "hub.h", "t.h", "--patch")
    assert (proved["proofs"][0]["add_to"], proved["patch"]) == (["n.cpp"], "")


@pytest.fixture
def hung(project, tmp_path, monkeypatch):
    """A proof whose compilers hang, their children, and the temporary folder."""
    hanging, children = hanging_compiler(project, unless="*-dI*")
    project.write({"m.cpp": '#include "t.h"', "t.h": "int t();"}).compile("m.cpp", compiler=hanging)
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    with subprocess.Popen([BIN / "incmap", "prove", "--build", project.build]) as process:
        yield process, children(), scratch
        process.kill()


def test_many_interrupts_leave_nothing_behind(hung):
    process, children, scratch = hung
    while process.poll() is None:
        process.send_signal(signal.SIGINT)
    wait_until(lambda: not any(map(is_running, children)))
    assert list(scratch.iterdir()) == []


def test_a_later_run_removes_the_folder_of_one_that_was_killed(hung):
    process, children, scratch = hung
    (scratch / "incmap-tui").mkdir()
    code = "from incmap_tui.compiling.scratch import scratch_folder\nwith scratch_folder(): pass"
    subprocess.run([sys.executable, "-c", code], check=True)
    assert len(list(scratch.iterdir())) == 2
    process.kill()
    process.wait()
    subprocess.run(["kill", *children], check=True)
    subprocess.run([sys.executable, "-c", code], check=True)
    assert list(scratch.iterdir()) == [scratch / "incmap-tui"]


def test_a_search_is_made_again_when_an_uncompiled_file_changes(project, answer):
    # Only the compiler sees that m.cpp needs hub.h. The cut below it is tried after that.
    through_hub(project, "struct T {};", "#define CALL(a, b) a##b()\nint n = CALL(h, ub);")
    for code, is_cut in ("T t;", False), ("int t = hub();", True):
        project.write({"other.cpp": f'#include "hub.h"\n{code}\n'})
        patch = answer("prove", "--build", project.build, "--patch")["patch"]
        assert ('-#include "t.h"' in patch) == is_cut
