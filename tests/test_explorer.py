"""Navigation and screens, without an App."""

import json
import os
import random
import threading
from dataclasses import replace

import pytest
from rich.cells import cell_len

from benchmarks.synthetic import project, write_site
from incmap_tui.loading.inventory import take_inventory
from incmap_tui.loading.preview import preview
from incmap_tui.model.progress import silent
from incmap_tui.views import controls, frame
from incmap_tui.views.effects import Copy, Edit, Reload
from incmap_tui.views.jobs import Jobs, Pending
from incmap_tui.views.keys import ACTION_OF, BINDINGS, key_name
from incmap_tui.views.navigation import History, Place
from incmap_tui.views.screens import ANSWERS
from scripts import key_table
from support import DEMO, ROOT, SAMPLES, User, copy_of_demo, load, needs_shared


def test_history():
    first, second, third = (Place(subject=name) for name in "abc")
    history = History(first).visit(second)
    assert history.back().back().current == first
    assert history.back().forward() == history == history.forward()
    assert history.back().visit(third) == History(third, (first,))


def test_the_cursor_starts_on_something_useful():
    assert User(DEMO / "main_8cpp__incl.map").explorer.place.focus == "main"
    user = User(DEMO)
    assert (user.explorer.place.focus, user.cursor) == ("tree", "main.cpp")
    assert "context.h → dashboard.h" in user.pane("detail")
    assert "options.cpp includes" in user.press("j").pane("main")
    assert "app/options.cpp" in user.pane("detail")


def test_back_and_forward_restore_map_cursor_scroll_and_filter():
    user = User(DEMO, size=(80, 24)).press("enter / . h enter G k k k")
    before = user.screen
    after = user.press("enter j").screen
    assert "main.cpp ›" in user.pane("header")
    assert user.press("backspace").screen == before
    assert user.press("L").screen == after


def test_resizing_keeps_the_place():
    user = User(DEMO).press("enter G k")
    cursor = user.cursor
    for user.explorer.size in ((80, 24), (10, 3), (45, 12), (200, 60)):
        assert ("too" in user.screen) or cursor in user.screen
    assert user.cursor == cursor


def test_flip_groupings_hiding_and_the_full_graph():
    user = User(DEMO).press("enter")
    assert "50 of 62 shown" in user.pane("main")
    assert "full graph, 62 nodes" in user.press("a").pane("main")
    assert "<csignal>" not in user.press(".").pane("main")
    assert "Depth 1 (8)" in user.press(". v").pane("main")
    assert "↺ cycle" in user.jump("connection.h").press("v").select("router").press("l").select(
        "request"
    ).press("l").pane("main")
    assert "connection.h included by" in user.press("i").pane("main")


def test_the_detail_pane_gives_depth_evidence_and_impact_and_can_be_followed():
    user = User(DEMO).press("enter").select("context.h")
    for fact in (
        "core/context.h",
        "Row 5 · include depth 2",
        "stated in the page",
        "it and 17 files: 9 of 17 roots",
        "in 40 of 93 maps",
    ):
        assert fact in user.pane("detail")
    assert "dashboard.h includes" in user.press("tab").select("dashboard").press("enter").pane(
        "main"
    )


def test_the_overview_marks_the_node_and_its_neighbours():
    overview = User(DEMO).jump("clock.h").pane("detail").partition("┤")[2].partition("╰")[0]
    assert (overview.count("◆"), overview.count("▼")) == (1, 1)


@pytest.mark.parametrize("keys", ["t", "c", "o", "d enter", "s j", "m", "enter j j j w"])
def test_every_answer_leads_into_the_panes_and_back(keys):
    user = User(DEMO).press(keys)
    answer = user.screen
    assert user.press("enter").explorer.place.screen == "map"
    assert user.press("H").screen == answer
    assert user.press("escape").explorer.place.screen == "map"


def test_changes_against_an_older_site(tmp_path):
    old = write_site({"a.cpp": ["b.h"], "b.h": []}, tmp_path / "old")
    new = write_site({"a.cpp": ["b.h"], "b.h": ["c.h"], "c.h": []}, tmp_path / "new")
    assert "Added includes (1) b.h → c.h" in User(new, against=old).pane("main")
    assert "Added files (1)" in User(new).press("D enter").type(str(old)).press("enter").pane(
        "main"
    )


def test_following_loads_a_map_that_lies_beside():
    user = (
        User(DEMO / "main_8cpp__incl.map").select("context.h").press("/ c o n t e x t enter enter")
    )
    assert user.effect == Reload(str(DEMO / "context_8h__incl.map"))


def test_copy_and_edit():
    user = User(DEMO, source=str(ROOT / "demo")).press("c")
    lines = (ROOT / "demo/core/context.h").read_text().splitlines()
    line = lines.index('#include "report/dashboard.h"') + 1
    assert user.press("y").effect == Copy("report/dashboard.h")
    assert user.press("e").effect == Edit(str(ROOT / "demo/core/context.h"), line)
    assert f'context.h:{line}: #include "report/dashboard.h"' in User(DEMO).press("c e").screen


def test_browsing_starts_before_the_index_and_keeps_its_place(tmp_path):
    write_site(project(400), tmp_path)
    user = User()
    user.explorer.adopt(user.explorer.prepare(preview(take_inventory([str(tmp_path)], silent))))
    user.jump("unit150.cpp").select("unit150.h")
    assert "pending" in user.pane("detail")
    user.explorer.adopt(user.explorer.prepare(load(tmp_path)))
    assert user.cursor == "● unit150.h"
    assert "pending" not in user.pane("detail")
    assert "› unit150.cpp" in user.pane("tree")


def test_work_that_no_frame_asks_for_is_cancelled():
    jobs, stopped = Jobs(), threading.Event()

    def endless(progress):
        try:
            while True:
                progress("step", 1, 2)
        finally:
            stopped.set()

    with pytest.raises(Pending):
        jobs.need("endless", endless, wait=0.5)
    jobs.end_frame()
    assert jobs.progress == ("step", 1, 2)
    jobs.end_frame()
    assert stopped.wait(30)


def test_help_and_docs_have_every_key():
    screen = User(DEMO, size=(100, 100)).press("?").pane("main")
    assert all(
        f"{' '.join(map(key_name, b.keys))} {b.meaning}" in screen for b in BINDINGS.values()
    )
    assert key_table.PAGE.read_text().endswith(key_table.MARK + key_table.tables())


SNAPSHOTS = {
    "greeting-80x24": ((80, 24), ""),
    "nodes-120x40": ((120, 40), "enter / c o n t e x t enter escape"),
    "what-if-80x24": ((80, 24), "c x"),
    "why-80x24": ((80, 24), "enter G w"),
}


@pytest.mark.parametrize("name", SNAPSHOTS)
def test_snapshot(name):
    """UPDATE_SNAPSHOTS=1 records them again."""
    size, keys = SNAPSHOTS[name]
    screen, file = (
        User(DEMO, size=size).press(keys).screen + "\n",
        ROOT / f"tests/snapshots/{name}.txt",
    )
    if os.environ.get("UPDATE_SNAPSHOTS"):
        file.write_text(screen)
    assert screen == file.read_text()


@pytest.mark.parametrize("blocking", [True, False])
@pytest.mark.parametrize(
    "site", ["demo", "maps", "empty", "unindexed", pytest.param("samples", marks=needs_shared)]
)
def test_thousands_of_random_keys(tmp_path, monkeypatch, site, blocking):
    monkeypatch.chdir(tmp_path)
    paths = {"demo": [DEMO], "samples": [SAMPLES], "maps": [copy_of_demo(tmp_path / "m", "c*.map")]}
    user = User(
        *paths.get(site, []),
        blocking=blocking,
        against=DEMO if blocking and site == "maps" else None,
    )
    explorer, generator, seen = user.explorer, random.Random(site), set()
    if site == "empty":
        explorer.adopt(explorer.prepare(replace(explorer.session.site, indexed=True)))
    keys = [*ACTION_OF, *["j", "enter", "tab", "escape", "H"] * 5, "é", "[", "f5"]
    for _ in range(3000):
        roll = generator.random()
        if roll < 0.02:
            explorer.size = generator.choice(
                [
                    (80, 24),
                    (120, 40),
                    (1, 1),
                    (30, 9),
                    (generator.randint(5, 150), generator.randint(3, 50)),
                ]
            )
        elif roll < 0.05:
            controls.click(
                explorer,
                generator.choice(["tree", "main", "detail"]),
                generator.randint(0, 20),
                double=roll < 0.03,
            )
        elif roll < 0.052:
            explorer.adopt(explorer.prepare(explorer.session.site))
        else:
            key = generator.choice(keys)
            # Paths typed at random must stay inside the scratch folder.
            controls.press(explorer, "a" if explorer.prompt and key in "/." else key)
        seen.add(explorer.place.screen)
        for area, lines in frame.draw(explorer).values():
            assert len(lines) <= area.height
            assert all(sum(cell_len(text) for text, _ in line) == area.width for line in lines)
    assert seen >= {"map", *ANSWERS} - (set() if site in paths else {"why", "holders"})


def test_why_on_the_root_itself_starts_from_the_file_that_the_user_came_from():
    assert "Why main.cpp includes chart.h" in User(DEMO).jump("chart.h").press("w").pane("main")


def test_cancelling_a_tree_filter_goes_back_to_the_same_map():
    assert "main.cpp includes" in User(DEMO).press("/ c t x escape").pane("main")


def test_a_mistyped_path_can_be_mended():
    user = User(DEMO).press("D enter").type(f"{DEMO}x").press("enter")
    assert "htmlx: no such file" in user.explorer.message[0]
    assert "Includes: 0 added" in user.press("backspace enter").pane("main")


@pytest.mark.parametrize(
    ("before", "after", "screen"), [("f", "c o n", "find"), ("/", "escape", "map")]
)
def test_the_site_may_arrive_while_a_prompt_is_open(before, after, screen):
    user = User(against=DEMO).press(before)
    user.explorer.adopt(user.explorer.prepare(load(DEMO)))
    assert "context" in user.press(after).screen
    assert user.explorer.place.screen == screen


def test_help_and_search_keep_the_way_forward():
    assert "› clock.h" in User(DEMO).jump("clock.h").press("H ? escape f escape L").pane("header")


def test_the_editor_goes_to_the_right_namesake(tmp_path):
    (tmp_path / "a").mkdir()
    (tmp_path / "a/x.cpp").write_text('#include "b/config.h"\n#include "config.h"\n')
    nodes = [{"id": name} for name in ("a/x.cpp", "a/config.h", "b/config.h")]
    edges = [{"source": "a/x.cpp", "target": node["id"]} for node in nodes[1:]]
    (tmp_path / "g.json").write_text(json.dumps({"nodes": nodes, "edges": edges}))
    user = User(tmp_path / "g.json", source=str(tmp_path)).jump("x.cpp")
    assert [user.select(name).press("e").effect.line for name in ("a/config", "b/config")] == [2, 1]


def test_the_greeting_leaves_a_long_job_until_it_is_asked_for(monkeypatch):
    monkeypatch.setattr("incmap_tui.views.answers.summary._STEPS_UNASKED", 100)
    user = User(DEMO)
    assert "c starts it" in user.pane("detail")
    assert "176 context.h" in user.press("c H").pane("detail")
