import json

import pytest

from benchmarks.synthetic import project, write_site
from driving import User, adopt
from incmap_tui.explorer.interface.screen import Pane
from incmap_tui.explorer.screens.changes import ChangesScreen
from incmap_tui.explorer.screens.nodes import NodesScreen
from incmap_tui.explorer.state.navigation import History, Place
from incmap_tui.model.settings import Settings
from incmap_tui.sources.load_all import load_all
from support import DEMO, ROOT, SAMPLES, copy_of_demo, load, needs_shared


def test_history():
    first, second, third = (Place(ChangesScreen(name)) for name in "abc")
    history = History(first).visit(second)
    assert history.back().back().current == first
    assert history.back().forward() == history == history.forward()
    assert history.back().visit(third) == History(third, (first,))


def test_the_cursor_starts_on_something_useful():
    assert User(DEMO / "main_8cpp__incl.map").explorer.place.focus == Pane.MAIN
    user = User(DEMO)
    assert (user.explorer.place.focus, user.cursor) == (Pane.TREE, "main.cpp")
    assert "context.h → dashboard.h" in user.pane("detail")
    assert "options.cpp · includes" in user.press("j").pane("main")
    assert "app/options.cpp" in user.pane("detail")


def test_back_and_forward_restore_map_cursor_scroll_and_filter():
    user = User(DEMO, size=(80, 24)).press("enter / . h enter G k k k")
    before = user.screen
    after = user.press("enter j").screen
    assert "main.cpp »" in user.pane("header")
    assert user.press("backspace").screen == before
    assert user.press("L").screen == after


def test_resizing_keeps_the_place():
    user = User(DEMO).press("enter G k")
    cursor = user.cursor
    for size in ((80, 24), (45, 12), (200, 60), (80, 10)):
        assert cursor in next(
            line for line in user.resize(*size).pane_lines("main") if "│›" in line
        )
    assert "Window too small" in user.resize(29, 8).screen


def test_enter_walks_down_and_stops_at_the_end():
    user, seen = User(DEMO).press("enter"), []
    for _ in range(6):
        seen.append(user.press("enter").cursor)
    assert seen == ["logger.h", "context.h", "reading.h", "clock.h", "<chrono>", "clock.h"]


@needs_shared
def test_enter_does_not_bounce_between_loose_maps():
    user = User(SAMPLES).press("enter")
    seen = [user.press("enter").cursor for _ in range(6)]
    assert seen == ["Threadpool.hpp", "IRuntime.hpp", "BackendOptions.hpp", *["BackendId.hpp"] * 3]
    assert "This is the end" in user.pane("status")


def test_i_asks_about_the_file_under_the_cursor_and_back_restores_the_place():
    user = User(DEMO).press("enter").select("context.h")
    before = user.screen
    assert "context.h · included by" in user.press("i").pane("main")
    assert "context.h · includes" in user.press("i").pane("main")
    assert user.press("H H").screen == before


def test_w_on_the_root_asks_for_a_target():
    user = User(DEMO).jump("clock.h").press("w")
    assert "Why does clock.h include …?" in user.screen
    assert "main.cpp" not in user.pane_lines("main")[1]
    assert "Why clock.h includes <chrono>" in user.press("enter").pane("main")
    user.press("H i w").type("journal.c").press("enter")
    assert "Why journal.cpp includes clock.h" in user.pane("main")


def test_w_in_an_answer_starts_from_the_nearest_source_file():
    assert "Why context.cpp includes context.h" in User(DEMO).press("t w").pane("main")


@pytest.mark.parametrize("keys", ["t", "c", "o", "d enter", "s j", "m", "enter j j j w", "p l"])
def test_every_answer_leads_into_the_panes_and_back(keys):
    user = User(DEMO).press(keys)
    answer = user.screen
    assert isinstance(user.press("enter").explorer.place.screen, NodesScreen)
    assert user.press("H").screen == answer
    assert isinstance(user.press("escape").explorer.place.screen, NodesScreen)


def test_help_and_search_are_no_steps_of_the_history():
    user = User(DEMO).jump("clock.h").press("H")
    history = user.explorer.history
    assert user.press("? escape f escape").explorer.history == history
    assert "» clock.h" in user.press("L").pane("header")


def test_cancelling_a_tree_filter_goes_back_to_the_same_map():
    user = User(DEMO).type("/clock")
    assert "clock.h · includes" in user.pane("main")
    assert "main.cpp · includes" in user.press("escape").pane("main")


def test_text_above_the_first_row_can_be_scrolled_to():
    user = User(DEMO, size=(80, 10)).press("c j j j j j j j j")
    assert "Total 555" not in user.screen
    assert "Total 555" in user.press("g k k").screen


def test_copy_and_edit(monkeypatch):
    edits = []
    monkeypatch.setattr("incmap_tui.tui.app.ExplorerApp._edit", lambda _, *at: edits.append(at))
    user = User(DEMO, source=str(ROOT / "demo")).press("c y e")
    lines = (ROOT / "demo/core/context.h").read_text().splitlines()
    line = lines.index('#include "report/dashboard.h"') + 1
    assert user.app.clipboard == "report/dashboard.h"
    assert edits == [(str(ROOT / "demo/core/context.h"), line)]
    assert f'context.h:{line}: #include "report/dashboard.h"' in User(DEMO).press("c e").screen


def test_the_editor_goes_to_the_right_namesake(tmp_path, monkeypatch):
    lines = []
    monkeypatch.setattr("incmap_tui.tui.app.ExplorerApp._edit", lambda _, f, n: lines.append(n))
    (tmp_path / "a").mkdir()
    (tmp_path / "a/x.cpp").write_text('#include "b/config.h"\n#include "config.h"\n')
    nodes = [{"id": name} for name in ("a/x.cpp", "a/config.h", "b/config.h")]
    edges = [{"source": "a/x.cpp", "target": node["id"]} for node in nodes[1:]]
    (tmp_path / "g.json").write_text(json.dumps({"nodes": nodes, "edges": edges}))
    user = User(tmp_path / "g.json", source=str(tmp_path)).jump("x.cpp")
    user.select("a/config").press("e").select("b/config").press("e")
    assert lines == [2, 1]


@pytest.mark.parametrize("loose_file_first", [False, True])
def test_browsing_starts_before_the_index_and_keeps_its_place(tmp_path, loose_file_first):
    paths = [str(write_site(project(400), tmp_path / "html"))]
    if loose_file_first:
        (tmp_path / "saved.txt").write_bytes((DEMO / "main_8cpp__incl.map").read_bytes())
        paths.insert(0, str(tmp_path / "saved.txt"))
    previews = []
    indexed = load_all(paths, Settings(use_cache=False), on_preview=previews.append)
    user = User()
    adopt(user.explorer, previews[-1])
    user.jump("unit150.cpp").select("unit150.h")
    assert "includes … …" in user.pane("detail")
    adopt(user.explorer, indexed)
    assert user.refresh().cursor == "unit150.h"
    assert "… …" not in user.pane("detail")
    assert "› unit150.cpp" in user.pane("tree")


@pytest.mark.parametrize(("before", "after"), [("f", "escape"), ("/", "escape"), ("?", "enter")])
def test_the_site_may_arrive_while_a_prompt_is_open(before, after):
    user = User(against=DEMO).press(before)
    adopt(user.explorer, load(DEMO))
    user.refresh()
    assert "Includes: 0 added" in user.press(after + " escape escape D").screen


def test_reload_keeps_the_place(tmp_path):
    user = User(write_site({"a.cpp": ["b.h"], "b.h": []}, tmp_path)).press("enter j")
    write_site({"a.cpp": ["new.h", "b.h"], "b.h": [], "new.h": []}, tmp_path)
    assert user.press("R").wait_for("new.h").cursor == "b.h"


def test_a_map_beside_the_named_one_opens():
    user = User(DEMO / "main_8cpp__incl.map").select("context.h").press("enter").wait_for_load()
    assert "main.cpp » context.h" in user.pane("header")
    assert " of 41 " in user.pane("main")


def test_another_site_opens_and_a_map_is_added_without_quitting(tmp_path):
    user = User(copy_of_demo(tmp_path / "maps", "main_8cpp__incl.map"))
    user.run_action("add").answer(DEMO / "clock_8h__incl.map").wait_for_load()
    assert len(user.explorer.workspace.project.drawings) == 2
    user.press("O").answer(
        write_site({"x.cpp": ["y.h"], "y.h": []}, tmp_path / "b")
    ).wait_for_load()
    assert user.pane("header") == "incmap x.cpp"
    (tmp_path / "empty").mkdir()
    user.press("O").answer(tmp_path / "empty").wait_for_load()
    assert "no Doxygen maps" in user.explorer.message[0]
    assert "x.cpp" in user.press("R").wait_for("Reloaded").pane("tree")


def test_weight_roots_excludes_and_source_change_without_quitting():
    user = User(DEMO).press("t").run_action("roots").answer("nothing*")
    assert "--roots nothing*: matches no file" in user.screen
    assert "Total 2 file reads" in user.answer("core/clock.h").screen
    assert "Total 1 file read" in user.run_action("exclude").answer("'<*>'").screen
    lines = len((ROOT / "demo/core/clock.h").read_text().splitlines())
    assert f"Total {lines} lines" in user.press("W").screen
    user.press("C").answer(ROOT / "demo").wait_for_load()
    assert user.explorer.settings.source == str(ROOT / "demo")
    assert f"Total {lines} lines" in user.screen
