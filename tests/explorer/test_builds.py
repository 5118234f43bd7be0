"""A build in the explorer: its costs, its folds, and proving."""

import re
import subprocess
import tempfile
import threading

import pytest

from driving import User, adopt
from incmap_tui.compiling.timing import ParseTimer
from incmap_tui.queries import advice
from incmap_tui.sources.load_all import load_all
from projects import hanging_compiler, is_running, seconds_by_bytes, wait_until
from support import DEMO

FILES = {
    "main.cpp": '#include "hub.h"\nT t;\nHub hub;\n',
    "other.cpp": '#include "hub.h"\nHub other;\n',
    "hub.h": '#pragma once\n#include <list>\n#include "t.h"\nstruct Hub {};\n',
    "t.h": "#pragma once\nstruct T {};\n",
}


def user_on(project, *docs, **options):
    user = User(builds=(str(project.build),), **options)
    user.explorer.loader.paths = list(map(str, docs))
    adopt(user.explorer, load_all(user.explorer.loader.paths, user.explorer.settings))
    return user.refresh()


@pytest.fixture
def small(gcc_project):
    return gcc_project.write(FILES).compile("main.cpp other.cpp")


def test_costs_are_in_bytes_and_system_headers_unfold_on_request(small):
    user = user_on(small).press("enter")
    assert "KB" in user.pane("main") and "<list>" in user.pane("main")
    assert "bits/" not in user.select("list").screen + user.press("g p").screen
    assert "bits/" in user.press("H a").pane("main")
    assert "bits/" not in user.press("a").pane("main")
    assert "cannot be cut" in user.press("a").select("stl_list").press("x").screen
    cost = re.search(r"costs ([\d.]+ KB)", user.jump("hub.h").pane("detail"))[1]
    assert re.search(rf"% {cost} 2 hub.h", user.press("t z").pane("main"))
    assert "file reads" in user.press("W t").screen


@pytest.mark.parametrize("size", [(80, 24), (120, 40)])
def test_every_screen_opens(small, size):
    user = user_on(small, size=size).press("enter j")
    for key, title in {
        "w": "Why main.cpp",
        "i": "included by",
        "s": "2 source files",
        "t": "Heaviest files",
        "c": "Remove <list> from hub.h",
        "n": "[no name seen]",
        "!": "entries preprocessed",
    }.items():
        assert title in user.press(key).screen


def test_reload_takes_up_an_edit(small):
    user = user_on(small).press("c v")
    small.write({"hub.h": FILES["hub.h"].replace("list", "set")})
    assert "hub.h → <set>" in user.press("R").wait_for_load().screen


def test_docs_give_their_drawings_and_briefs(gcc_project):
    files = {"core/context.cpp": '#include "core/context.h"', "core/context.h": "#include <map>"}
    user = user_on(gcc_project.write(files).compile("core/context.cpp"), DEMO).jump("context.h")
    assert "State shared by every part" in user.pane("detail")
    assert "dashboard.h" in user.pane("main")
    assert "dashboard.h" not in user.press("a").pane("main")


def test_verdicts_fill_in_and_needed_includes_fold_away(small):
    user = user_on(small).press("c v V ? escape t c").wait_for("Proved 4 cuts")
    assert "hub.h → <list> removable" in user.pane("main")
    assert "Add it to (1) main.cpp" in user.select("t.h").pane("detail")
    assert "▸ 1 needed" in user.pane("main") or "▸ 2 needed" in user.pane("main")


def test_proving_waits_for_advice_that_is_still_being_searched(small, monkeypatch):
    gate, rank = threading.Event(), advice._rank
    monkeypatch.setattr(advice, "_rank", lambda *question: gate.wait(60) and rank(*question))
    user = user_on(small, blocking=False).press("c V").wait_for("proving waits")
    assert "proving waits" not in user.press("V").screen
    user.press("V").wait_for("proving waits")
    gate.set()
    assert "removable" in user.wait_for("can go").pane("main")


def test_one_include_and_then_the_plan_become_a_patch(small, monkeypatch):
    monkeypatch.chdir(small.top)
    user = user_on(small).press("c v").select("list").press("T").wait_for("removable; the same")
    user.press("x").select("hub.h → t.h").press("x g T").wait_for("Proved as a whole, with 2 cuts:")
    assert "-#include <list>" in user.press("U").pane("main")
    assert "Wrote incmap-plan.patch" in user.press("enter enter").screen
    subprocess.run(["git", "apply", "incmap-plan.patch"], check=True)
    assert "#include" not in (small.top / "hub.h").read_text()
    small.check_that_it_compiles()


def test_a_verdict_goes_when_a_file_changes(small):
    user = user_on(small).press("c v V").wait_for("Proved 4 cuts")
    small.write({"main.cpp": FILES["main.cpp"] + "\nstd::list<int> list;\n"})
    assert "<list> removable" not in user.press("V").pane("main")
    wait_until(lambda: not user.explorer.workspace.proof_queue.left)
    assert "Add it to (1) main.cpp" in user.wait_for("Proved 4").select("list").pane("detail")


def test_a_file_that_is_saved_while_proving_is_in_the_patch(gcc_project, monkeypatch):
    gate = gcc_project.top.parent / "gate"
    waiting = f'while [ -e {gate} ]; do sleep 0.05; done; exec g++ "$@"'
    gcc_project.write(FILES).compile("main.cpp", compiler=gcc_project.script("waiting", waiting))
    monkeypatch.chdir(gcc_project.top)
    user = (
        user_on(gcc_project).press("c v").select("list").press("T").wait_for("removable; the same")
    )
    gate.touch()
    user.press("V").wait_for("V stops").select("list").press("x")
    gcc_project.write({"main.cpp": FILES["main.cpp"] + "\nstd::list<int> list;\n"})
    user.press("U")
    gate.unlink()
    user.wait_for("Write it to a file").press("U enter")
    subprocess.run(["git", "apply", "incmap-plan.patch"], check=True)
    gcc_project.check_that_it_compiles()


@pytest.fixture
def two_cuts(gcc_project, monkeypatch):
    files = {"hub.h": "#pragma once\n#include <list>\n#include <map>\nstruct Hub {};\n"}
    files["main.cpp"] = '#include "hub.h"\nHub hub;\n'
    gcc_project.write(files).compile("main.cpp")
    monkeypatch.chdir(gcc_project.top)
    return gcc_project


def test_with_no_plan_the_patch_is_that_of_the_command(two_cuts, incmap):
    expected = incmap("prove", "--build", two_cuts.build, "--patch").out
    user = user_on(two_cuts).press("U").wait_for("2 cuts, proved together")
    assert re.search(r"hub.h .* 2 -#include <list> saves [\d.]+ KB", user.pane("main"))
    user.press("enter enter")
    assert (two_cuts.top / "incmap-plan.patch").read_text() == expected


@pytest.mark.parametrize("planning", ["", "c v x x"])
def test_a_dropped_edit_is_out_once_the_rest_is_proved(two_cuts, planning):
    user = user_on(two_cuts).press(f"{planning} U").wait_for("2 cuts, proved together")
    assert "-#include <map> ✗ dropped" in user.select("<map>").press("x").pane("main")
    assert "Write it" not in user.screen
    assert "Write it" in user.press("x").screen
    user.press("x U").wait_for("1 cut, proved together")
    assert "hub.h → <map> ✗ dropped" in user.pane("main")
    user.press("U enter")
    subprocess.run(["git", "apply", "incmap-plan.patch"], check=True)
    assert re.findall("<.*>", (two_cuts.top / "hub.h").read_text()) == ["<map>"]
    subprocess.run(["git", "apply", "-R", "incmap-plan.patch"], check=True)
    user.press("U").wait_for("1 cut, proved together")
    user.select("<map>").press("x U").wait_for("2 cuts, proved together")


def test_a_patch_is_not_written_once_a_file_has_changed(two_cuts):
    user = user_on(two_cuts).press("U").wait_for("2 cuts, proved together").press("U")
    two_cuts.write({"main.cpp": '#include "hub.h"\nstd::list<Hub> hubs;\n'})
    user.press("enter").wait_for("1 cut, proved together")
    assert not (two_cuts.top / "incmap-plan.patch").exists()
    assert "-#include <list>" not in user.pane("main")


def test_a_search_may_be_let_to_move_includes(small):
    user = user_on(small).press("U").wait_for("1 cut, proved together")
    small.write({"t.h": "#pragma once\n#include <map>\nstruct T { std::map<int, int> m; };\n"})
    user.press("R").wait_for_load().type(":moves").press("enter").wait_for("2 cuts, proved")
    user.select('+#include "t.h"').press("x")
    assert '-#include "t.h" ✗ dropped' in user.pane("main")


def test_proving_shows_how_much_of_the_time_is_parsing(two_cuts, steady_clock):
    user = user_on(two_cuts, use_cache=True).press("t")
    assert "Parsing is" not in user.screen
    user.press("U").wait_for("2 cuts, proved together")
    for key in "ts":
        assert "Parsing is 50% of the compile time" in user.press(key).pane("main")


def test_seconds_are_measured_on_request_and_called_estimates(small, steady_clock):
    user = user_on(small).press("enter").type(":seconds").press("enter")
    assert "est. cost" in user.pane("main")
    assert "Total 2 s" in user.press("t").pane("main")
    assert "a header's part is an estimate" in user.pane("main")
    assert "file reads" in user.press("W").pane("main")


def test_a_header_has_its_commonest_chains(small):
    user = user_on(small).jump("t.h")
    assert "How source files mostly get it 2 hub.h" in user.pane("detail")
    assert "mostly get it" not in user.jump("hub.h").pane("detail")


def test_a_precompiled_header_is_chosen_only_on_request(gcc_project, steady_clock, monkeypatch):
    sources = {f"s{n}.cpp": f"#include <map>\nint f{n}() {{ return 0; }}\n" for n in range(6)}
    gcc_project.write(sources).compile(" ".join(sources))
    monkeypatch.setattr(ParseTimer, "header_seconds", seconds_by_bytes)
    monkeypatch.chdir(gcc_project.top)
    user = user_on(gcc_project).press("t z z z z")
    assert "takes up to three builds" in user.pane("main")
    assert re.search(
        r"Compile time: 12 s → .* header [\d.]+% <map>", user.press("enter").pane("main")
    )
    user.select("Write the header").press("enter enter")
    assert (gcc_project.top / "pch.hpp").read_text().endswith("#include <map>\n")
    assert "<map> · includes" in user.select("<map>").press("enter").pane("main")


@pytest.mark.parametrize("action", ["seconds", "precompiled"])
@pytest.mark.parametrize("way", ["escape", "quit"])
def test_timing_can_be_stopped_and_leaves_nothing(gcc_project, tmp_path, monkeypatch, action, way):
    hanging, children = hanging_compiler(gcc_project, unless="*-dI*")
    gcc_project.write(FILES).compile("main.cpp other.cpp", compiler=hanging)
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    user = user_on(gcc_project, blocking=False).type(f":{action}").press("enter")
    user.wait_for("Esc cancels")
    children()
    if way == "quit":
        user.explorer.close()
    else:
        user.press("escape t")
        user.wait_for("takes up to three builds" if action == "precompiled" else "KB")
        wait_until(lambda: not any(scratch.iterdir()))
    wait_until(lambda: not any(map(is_running, children())))
    assert list(scratch.iterdir()) == []


@pytest.mark.parametrize("way", ["V", "R", "quit"])
def test_stopping_leaves_no_process_or_scratch_file(gcc_project, tmp_path, monkeypatch, way):
    hanging, children = hanging_compiler(gcc_project, unless="*-dI*")
    gcc_project.write(FILES).compile("main.cpp", compiler=hanging)
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    user = user_on(gcc_project).press("c v V").wait_for("V stops")
    children()
    if way == "quit":
        user.explorer.close()
    else:
        assert "V stops" not in user.press(way).wait_for_load().screen
    wait_until(lambda: not any(map(is_running, children())))
    assert list(scratch.iterdir()) == []


def test_proving_asks_for_a_build():
    assert "needs a build" in User(DEMO).press("c v V").screen


def test_advice_is_proved_with_its_declaration_and_a_split_is_not(gcc_project):
    filler = "".join(f"int filler{number}();\n" for number in range(40))
    gcc_project.write(
        {
            "big.h": "#pragma once\nstruct Big {};\n" + filler,
            "a.h": '#pragma once\n#include "big.h"\nint take(Big*);\n',
            "b.h": '#pragma once\n#include "big.h"\nstruct Holder { Big big; };\nint b();\n',
            "main.cpp": '#include "a.h"\nint main() { return take(nullptr); }\n',
            "other.cpp": '#include "b.h"\nint b() { return 1; }\n',
        }
    ).compile("main.cpp other.cpp")
    user = user_on(gcc_project).press("c V").wait_for("Proved ")
    assert "Proved 1 cut; 1 can go" in user.pane("status")
    assert re.search(r"Declare Big in a.h in place of big.h .*movable", user.pane("main"))
    assert "A split is not proved" in user.select("Split").press("T").pane("status")
