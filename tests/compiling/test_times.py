"""Costs in seconds. No test reads the real clock."""

import json

import pytest

from incmap_tui.compiling.processes import Result
from incmap_tui.compiling.profiles import mark_text, read_marks, read_trace
from incmap_tui.model.units import SECONDS

FILES = {
    "a.cpp": '#include "big.h"\nint table[] = {\n#include "rows.inc"\n};\n',
    "b.c": '#include "big.h"\n',
    "big.h": "".join(f"struct s{n} {{ int a; }};\n" for n in range(3000)),
    "rows.inc": "1, 2\n",
}


def test_a_mark_never_stands_inside_a_declaration():
    text = b'int a;\n# 1 "x.h" 1\nenum {\n# 1 "y.h" 1\nA,\n# 2 "x.h" 2\n};\n# 2 "a.c" 2\nint b\n'
    marked = mark_text(text, "a.c", str)
    assert [sorted(stretch) for stretch in marked.stretches] == [["a.c"], ["x.h", "y.h"], ["a.c"]]
    assert b'enum {\n# 1 "y.h" 1\nA,\n# 2 "x.h" 2\n};\n#pragma message' in marked.text


def test_the_time_between_two_marks_goes_to_the_text_between_them():
    text = b'aaa;\n# 1 "x.h" 1\nxxx;\n# 1 "y.h" 1\nyyyyyyyyyyy;\n# 2 "a.c" 2\n'
    lines = [f"f: note: '#pragma message: incmap {n}'\n" for n in range(5)]
    size = len(lines[0])
    # Marks 2 and 3 are read together, and the compiler had a core for half of the time.
    times = [(size, 2.0), (2 * size, 4.0), (4 * size, 12.0), (5 * size, 12.0), (5 * size, 20.0)]
    result = Result(0, b"", "".join(lines), seconds=10, message_times=times)
    stretches = mark_text(text, "a.c", str).stretches
    expected = {"a.c": 0.2 + 1 + 4, "x.h": 0.2 + 1, "y.h": 0.6 + 3}
    assert read_marks(stretches, result, "a.c") == pytest.approx(expected)
    assert read_marks(stretches, result._replace(code=1), "a.c") is None


@pytest.mark.parametrize("as_pairs", [False, True])
def test_a_trace_gives_each_header_its_own_time(tmp_path, as_pairs):
    events = [{"name": "ExecuteCompiler", "ph": "X", "ts": 0, "dur": 1000}]
    for name, start, end in ("inner.h", 200, 300), ("outer.h", 100, 500), ("next.h", 500, 600):
        event = {"name": "Source", "ts": start, "args": {"detail": name}}
        pair = [event | {"ph": "b"}, {"name": "Source", "ph": "e", "ts": end}]
        events += pair if as_pairs else [event | {"ph": "X", "dur": end - start}]
    (tmp_path / "trace").write_text(json.dumps({"traceEvents": events}))
    expected = {"a.c": 5e-4, "outer.h": 3e-4, "inner.h": 1e-4, "next.h": 1e-4}
    assert read_trace(str(tmp_path / "trace"), "a.c", str) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("microseconds", "shown"), [(1234, "1.2 ms"), (996_000, "1 s"), (1_234_000_000, "1,200 s")]
)
def test_seconds_show_two_digits(microseconds, shown):
    assert SECONDS.figure(microseconds) == shown


def test_the_total_is_the_measured_time_and_is_measured_once(project, incmap, steady_clock):
    project.write(FILES).compile("b.c")
    compiled = project.logging_compiler()
    before = project.compile("a.cpp").state()
    incmap("top", "--build", project.build)
    assert compiled() == ["a.cpp"]  # only preprocessed: nobody has asked for seconds
    arguments = "--build", project.build, "--weight", "seconds", "--json"
    found = json.loads(incmap("cuts", *arguments).out)
    assert (found["unit"], found["total"], found["estimate"]) == ("seconds", 2, True)
    savings = [cut["saves"] for cut in found["cuts"] if cut["target"] == "big.h"]
    assert len(savings) == 2
    assert all(0 < seconds < 1 for seconds in savings)
    assert (bool(compiled()), project.state()) == (True, before)
    assert (json.loads(incmap("top", *arguments).out)["total"], compiled()) == (2, [])
    project.write({"rows.inc": "3\n"})
    assert (json.loads(incmap("top", *arguments).out)["total"], bool(compiled())) == (2, True)


def test_a_file_that_fails_is_counted_and_a_check_refuses_seconds(gcc_project, incmap):
    gcc_project.write(FILES | {"bad.cpp": "not C++\n"}).compile("a.cpp bad.cpp")
    arguments = "--build", gcc_project.build, "--weight", "seconds"
    assert "1 file failed" in incmap("top", *arguments).out
    assert "too noisy" in incmap("check", "--no-cycles", *arguments).err
    assert "only a build gives seconds" in incmap("top", "--demo", "--weight", "seconds").err


def test_once_objects_are_compiled_the_time_is_split(gcc_project, incmap, steady_clock):
    arguments = "--build", gcc_project.write(FILES).compile("a.cpp b.c").build
    assert "Parsing is" not in incmap("top", *arguments, "--weight", "seconds").out
    incmap("pch", *arguments)
    assert "Parsing is 50% of the compile time." in incmap("top", *arguments).out
    gcc_project.write({"b.c": "\n"})
    assert "of 1 of 2 source files" in incmap("top", *arguments).out
