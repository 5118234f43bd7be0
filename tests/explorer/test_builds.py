"""A build in the explorer: its costs, its folds, and proving."""

import subprocess
import tempfile

import pytest

from driving import User, adopt
from incmap_tui.sources.load_all import load_all
from projects import hanging_compiler, is_running, wait_until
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
    assert "file reads" in user.press("W t").screen


@pytest.mark.parametrize("size", [(80, 24), (120, 40)])
def test_every_screen_opens(small, size):
    user = user_on(small, size=size).press("enter j")
    for key, title in {
        "w": "Why main.cpp",
        "i": "included by",
        "s": "2 source files",
        "t": "Heaviest files",
        "c": "hub.h → <list>",
        "n": "No file gets one of its includes",
        "S": "entries preprocessed",
    }.items():
        assert title in user.press(key).screen


def test_reload_takes_up_an_edit(small):
    user = user_on(small).press("c")
    small.write({"hub.h": FILES["hub.h"].replace("list", "set")})
    assert "hub.h → <set>" in user.press("R").wait_for_load().screen


def test_docs_give_their_drawings_and_briefs(gcc_project):
    files = {"core/context.cpp": '#include "core/context.h"', "core/context.h": "#include <map>"}
    user = user_on(gcc_project.write(files).compile("core/context.cpp"), DEMO).jump("context.h")
    assert "State shared by every part" in user.pane("detail")
    assert "dashboard.h" in user.pane("main")
    assert "dashboard.h" not in user.press("a").pane("main")


def test_verdicts_fill_in_and_needed_includes_fold_away(small):
    user = user_on(small).press("c V ? escape t c").wait_for("Proved 4 cuts")
    assert "hub.h → <list> removable" in user.pane("main")
    assert "Add it to (1) main.cpp" in user.select("t.h").pane("detail")
    assert "▸ 1 needed" in user.pane("main") or "▸ 2 needed" in user.pane("main")


def test_one_include_and_then_the_plan_become_a_patch(small, monkeypatch):
    monkeypatch.chdir(small.top)
    user = user_on(small).press("c").select("list").press("T").wait_for("removable; the same")
    user.press("x").select("hub.h → t.h").press("x g T").wait_for("Proved as a whole, with 2 cuts:")
    user.press("U enter").wait_for("Wrote incmap-plan.patch")
    subprocess.run(["git", "apply", "incmap-plan.patch"], check=True)
    assert "#include" not in (small.top / "hub.h").read_text()
    small.check_that_it_compiles()


def test_a_verdict_goes_when_a_file_changes(small):
    user = user_on(small).press("c V").wait_for("Proved 4 cuts")
    small.write({"main.cpp": FILES["main.cpp"] + "\nstd::list<int> list;\n"})
    assert "<list> removable" not in user.press("V").pane("main")
    wait_until(lambda: not user.explorer.workspace.proof_queue.left)
    assert "Add it to (1) main.cpp" in user.wait_for("Proved 4").select("list").pane("detail")


def test_a_file_that_is_saved_while_proving_is_in_the_patch(gcc_project, monkeypatch):
    gate = gcc_project.top.parent / "gate"
    waiting = f'while [ -e {gate} ]; do sleep 0.05; done; exec g++ "$@"'
    gcc_project.write(FILES).compile("main.cpp", compiler=gcc_project.script("waiting", waiting))
    monkeypatch.chdir(gcc_project.top)
    user = user_on(gcc_project).press("c").select("list").press("T").wait_for("removable; the same")
    gate.touch()
    user.press("V").wait_for("V stops").select("list").press("x")
    gcc_project.write({"main.cpp": FILES["main.cpp"] + "\nstd::list<int> list;\n"})
    user.press("U enter")
    gate.unlink()
    wait_until(lambda: user.screen and (gcc_project.top / "incmap-plan.patch").exists())
    subprocess.run(["git", "apply", "incmap-plan.patch"], check=True)
    gcc_project.check_that_it_compiles()


@pytest.mark.parametrize("way", ["V", "R", "quit"])
def test_stopping_leaves_no_process_or_scratch_file(gcc_project, tmp_path, monkeypatch, way):
    hanging, children = hanging_compiler(gcc_project, unless="*-dI*")
    gcc_project.write(FILES).compile("main.cpp", compiler=hanging)
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    user = user_on(gcc_project).press("c V").wait_for("V stops")
    children()
    if way == "quit":
        user.explorer.close()
    else:
        assert "V stops" not in user.press(way).wait_for_load().screen
    wait_until(lambda: not any(map(is_running, children())))
    assert list(scratch.iterdir()) == []


def test_proving_asks_for_a_build():
    assert "needs a build" in User(DEMO).press("c V").screen


def test_redundant_includes_are_shown_for_docs_too():
    user = User(DEMO).press("n")
    assert "not advice to delete" in user.pane("main")
    assert "main.cpp → dashboard.h" in user.pane("main")
