"""Who owns long work, and when it ends."""

import gc
import threading
import weakref

import pytest

from benchmarks.synthetic import project, write_site
from driving import User, explorer_on
from incmap_tui.analysis import best_cuts
from incmap_tui.analysis.savings import all_falls
from incmap_tui.explorer.background import tasks
from incmap_tui.explorer.background.tasks import Pacer, Pending
from incmap_tui.explorer.bars.bars import build_bars
from incmap_tui.explorer.state.frame import next_frame
from incmap_tui.queries import costs, cuts
from incmap_tui.queries.scope import project_wide
from support import DEMO


class Endless:
    def __init__(self):
        self.runs, self.started, self.stopped = 0, threading.Event(), threading.Event()

    def __call__(self, scope, *arguments):
        self.runs += 1
        self.started.set()
        try:
            while True:
                scope.progress("Working hard", 1, 2)
                self.stopped.wait(0.001)
        finally:
            self.stopped.set()


def start(workspace, query, *arguments):
    with pytest.raises(Pending):
        workspace.require(query, *arguments)
    assert query.started.wait(30)


def test_work_for_the_view_ends_when_no_pane_wants_it():
    explorer, query = explorer_on(DEMO, blocking=False), Endless()
    start(explorer.workspace, query)
    next_frame(explorer)
    assert not query.stopped.is_set()
    next_frame(explorer)
    assert query.stopped.wait(30)


def test_extras_start_when_the_cursor_rests_and_share_one_repaint(monkeypatch):
    explorer, ran, repaints = explorer_on(DEMO, blocking=False), [], []
    workspace, repainted = explorer.workspace, threading.Event()

    def query(scope, name):
        ran.append(name)
        return name

    explorer.pacer.on_change = lambda: (repaints.append(sorted(ran)), repainted.set())
    monkeypatch.setattr(tasks, "_PROGRESS_INTERVAL", 60)
    monkeypatch.setattr(Pacer, "time_until_rest", 0.001)
    for names in (["passed by"], ["a", "b", "c"]):
        assert not any(workspace.when_idle(query, name) for name in names)
        workspace.tasks.end_unwanted_view_work()
    assert ran == []
    monkeypatch.setattr(Pacer, "time_until_rest", 0)
    assert repainted.wait(30)
    assert repaints == [["a", "b", "c"]]
    assert workspace.when_idle(query, "b") == "b"


def test_work_about_a_plan_ends_when_the_plan_changes():
    explorer, query = explorer_on(DEMO, blocking=False), project_wide(Endless())
    start(explorer.workspace, query, explorer.workspace.plan)
    explorer.workspace.set_plan(explorer.planner.plan.toggle_cut(("core/log.h", "<map>")))
    assert query.stopped.wait(30)


def test_a_ranking_survives_help_and_navigation_until_it_is_cancelled(monkeypatch):
    savings = project_wide(Endless())
    monkeypatch.setattr(cuts, "find_root_sets", savings)
    user = User(DEMO, blocking=False).press("c v").wait_for("Working hard")
    user.press("? ? H j t c")
    assert (savings.runs, savings.stopped.is_set()) == (1, False)
    user.wait_for("Working hard").press("escape")
    assert savings.stopped.wait(30)
    assert "Working hard" not in user.press("j").screen
    user.press("c").wait_until(lambda: savings.runs == 2)


def test_news_waits_for_a_key_that_has_been_read():
    user = User(DEMO)
    user.app.note_key_read()
    user.explorer.show_message("Some news")
    assert "Some news" not in user.refresh().screen
    user.press("ctrl+l").explorer.show_message("More news")
    user.refresh().wait_for("More news")


def test_more_cuts_share_the_full_ranking_that_the_first_fell_back_on(monkeypatch):
    runs = []
    monkeypatch.setattr(best_cuts, "_STEPS_A_READ", 0)
    monkeypatch.setattr(best_cuts, "_LEAST_STEPS", -1)
    monkeypatch.setattr(costs, "all_falls", lambda *a: runs.append(1) or all_falls(*a))
    workspace = explorer_on(DEMO).workspace
    few, more = (workspace.require(cuts.rank_cuts, workspace.plan, n, False).cuts for n in (3, 6))
    assert (len(more), more[:3], len(runs)) == (6, few, 1)


def test_building_a_frame_leaves_the_history_as_it_is():
    explorer = explorer_on(DEMO)
    history = explorer.history
    for width in (40, 200):
        next_frame(explorer)
        build_bars(explorer, width)
    assert explorer.history is history


def test_a_reload_frees_the_project_before_it():
    user, projects = User(DEMO), []
    for _ in range(3):
        user.press("c x u t p w escape escape R").wait_for_load()
        projects.append(weakref.ref(user.explorer.workspace.project))
    user.press("R").wait_for_load()
    gc.collect()
    assert [project() for project in projects] == [None] * 3


def test_the_summary_says_so_when_the_indexer_has_died(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(
        "import os, sys\n"
        "sys.addaudithook(lambda event, args: event == 'import' "
        "and args[0].endswith('read_site') and os._exit(9))\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    user = User()
    user.explorer.loader.start(
        [str(write_site(project(400), tmp_path / "html"))], user.explorer.settings
    )
    user.wait_for("the indexing process ended early")
    assert "Indexing has stopped" in user.pane("detail")
    assert "being indexed" not in user.screen
