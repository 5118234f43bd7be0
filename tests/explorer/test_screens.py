"""The graph, why, the matrices, cuts and changes."""

import re
import shutil
import weakref

import pytest
from checkouts import commit, git, texts

from benchmarks.synthetic import write_site
from driving import User
from incmap_tui.analysis.changes import Growth
from incmap_tui.explorer.actions.table import KEYS
from incmap_tui.explorer.screens.folder_links import FolderPairScreen
from incmap_tui.explorer.screens.nodes import NodesScreen
from incmap_tui.explorer.screens.registry import SCREENS
from incmap_tui.model.memory import collector_paused
from incmap_tui.model.units import BYTES
from scripts import key_table
from support import DEMO, copy_of_demo, write_files


def test_the_graph_has_includers_left_includes_right_and_the_chain_heavy():
    lines = User(DEMO).press("enter").select("context.h").press("p").pane_lines("main")
    centre = next(line for line in lines if " context.h " in line[1:] and "━" in line)
    assert re.search(r"main.cpp ━.━+ logger.h ━+.━ context.h ─", centre)
    x = centre.index("context.h")
    for name in ("sensor.h", "journal.h", "uplink.h"):
        assert any(name in line[:x] for line in lines)
    for name in ("reading.h", "dashboard.h", "<mutex>"):
        assert any(name in line[x:] for line in lines)
    assert "ring_buffer-inl.h ↺" in "".join(lines)


def test_the_graph_names_a_file_once_and_counts_the_other_ways_to_it(tmp_path):
    ways = [f"way{n}.h" for n in range(6)]
    includes = {"main.cpp": ways, "hub.h": []} | {way: ["hub.h"] for way in ways}
    includes["other.cpp"] = ["way5.h"]
    includes |= {"a.cpp": ["way0.h"], "b.cpp": ["way0.h"]}
    user = User(write_site(includes, tmp_path)).jump("hub.h").press("p")
    assert user.pane("main").count("main.cpp") == 1
    assert "1 more" in user.pane("main")
    assert "* main.cpp" in user.click("#main", more_row(user), times=2).pane("main")


def more_row(user):
    lines = enumerate(user.pane_lines("main"))
    return next((line.index("1 more"), y) for y, line in lines if "1 more" in line)


def test_keys_walk_the_graph_and_recentre_it():
    user = User(DEMO).jump("context.h").press("p")
    assert [user.press(key).cursor for key in "ljjhh"] == [
        "reading.h",
        "station.h",
        "dashboard.h",
        "context.h",
        "sensor.h",
    ]
    assert "Graph · sensor.h" in user.press("h").pane("main")
    assert "Graph · context.h" in user.press("right right right").pane("main")
    assert user.pane("header") == "incmap main.cpp » context.h » Graph of context.h"
    assert "context.h · includes" in user.press("H").pane("main")


def test_why_cut_and_open_work_in_the_graph():
    user = User(DEMO).jump("context.h").press("p l j j x")
    assert "✗ dashboard.h" in user.pane("main")
    assert "555 → 379" in user.pane("header")
    assert "Why context.h includes dashboard.h" in user.press("u w").pane("main")
    assert "dashboard.h · includes" in user.press("H enter").pane("main")


def test_a_hubs_includers_fold_and_open(tmp_path):
    includes = {f"u{n:03}.cpp": ["hub.h"] for n in range(187)} | {"hub.h": ["map"]}
    user = User(write_site(includes, tmp_path), size=(80, 24)).jump("hub.h").press("p h G")
    assert "169 more" in user.screen
    assert user.press("enter").cursor == "u018.cpp"
    assert user.press("G").cursor == "u186.cpp"
    assert "187 of 187" in user.screen


def test_likely_edges_are_marked_in_the_graph(tmp_path):
    write_site({"a.h": ["b.h"], "b.h": []}, tmp_path / "site")
    user = User((tmp_path / "site/a_8h__incl.map").rename(tmp_path / "saved.txt"))
    assert re.search(r"a.h ──~ b.h", user.press("p").screen)


@pytest.mark.parametrize("width", [50, 120])
def test_why_is_drawn_with_the_includes_that_must_go(tmp_path, width):
    includes = {
        "spdlog.h": ["registry.h", "logger.h", "map"],
        "registry.h": ["mutex"],
        "logger.h": ["backtracer.h"],
        "backtracer.h": ["mutex"],
    }
    user = User(write_site(includes, tmp_path), size=(width, 24)).jump("spdlog.h")
    text = user.select("mutex").press("w").screen
    assert re.search(r"registry.h ━+✗━+┯━ <mutex>", text)
    assert re.search(r"backtracer.h ─+✗─+┘", text)
    assert "<map>" not in text
    assert "2 includes must go" in text
    assert "registry.h" not in user.press("x").pane("main")


def test_why_is_a_list_where_a_drawing_would_not_be_readable():
    user = User(DEMO, size=(80, 24)).press("enter").select("<string>").press("w")
    assert "Shortest chain, 3 steps" in user.screen
    assert "━" in user.resize(120, 45).screen
    assert "Shortest chain, 3 steps" in user.press("v").screen


def test_the_matrix_of_headers_by_map(tmp_path):
    user = User(
        copy_of_demo(
            tmp_path, "chart_8cpp__incl.map", "server_8cpp__incl.map", "log_8cpp__incl.map"
        )
    )
    text = user.press("m").pane("main")
    assert "maps chart.cpp log.cpp server.cpp" in text
    assert "chart.h 1 ● · ·" in text
    assert "h previous map  l next map" in user.lines[-1]
    assert "the map of server.cpp" in user.pane("status")  # the one that was open
    user.select("router.h").press("h l enter")
    assert ("server.cpp · includes" in user.screen, user.cursor) == (True, "router.h")


def test_the_folder_matrix_starts_on_the_upward_include_and_lists_it():
    user = User(DEMO).press("d")
    assert "core 2 ╲ · 1!" in user.pane("main")
    assert "core → report: 1 upward include" in user.pane("status")
    assert "context.h → dashboard.h" in user.press("enter").pane("main")


def test_a_wide_folder_matrix_pages_its_columns(tmp_path):
    includes = {f"d{n:02}/f{n}.h": [f"d{n + 1:02}/f{n + 1}.h"] for n in range(40)}
    user = User(write_site(includes, tmp_path), size=(80, 24)).press("d G")
    assert user.pane_lines("main")[1].rstrip(" │").endswith("▸")
    assert "◂" in user.press(" ".join("l" * 38)).pane_lines("main")[1]
    assert "d00 → d01: 1 include" in user.pane("status")


def test_cuts_hide_own_headers_until_asked():
    user = User(DEMO).press("c v")
    assert "dashboard.cpp → dashboard.h" not in user.screen
    assert "dashboard.cpp → dashboard.h own header" in user.press("v").pane("main")


def test_redundant_includes_are_a_ranked_view_of_the_cuts_in_straight_columns(tmp_path):
    long = "AVeryLongNameOfTheKindThatGeneratorsLikeToWrite"
    includes = {
        f"{long}.cpp": ["all.h", "small.h", f"{long}.h"],
        "all.h": ["small.h", f"{long}.h"],
        f"{long}.h": ["map", "set"],
        "small.h": [],
    }
    user = User(write_site(includes, tmp_path), size=(80, 24)).press("c v v")
    assert "[redundant]" in user.screen
    titles, heavy, light = user.pane_lines("main")[4:7]
    assert re.search(r"2  AVery\w+…\w+.cpp → AVery\w+…\w+.h ", heavy)
    assert "small.h" in light
    assert titles.index("also through") == heavy.index("all.h") == light.rindex("all.h")
    assert "[best cuts]" in user.press("c").screen
    assert "[redundant]" in user.press("n").screen


def test_a_header_and_its_inline_half_are_one_of_the_heaviest():
    user = User(DEMO).press("t").type("/ring_b")
    assert user.pane("main").count("ring_buffer") == 1
    assert "ring_buffer.h + -inl.h" in user.pane("main")


@pytest.mark.parametrize("weight", ["files", "lines"])
def test_a_grown_file_shows_the_figure_that_it_opens_with(tmp_path, weight):
    for version, text in (("old", ""), ("new", '#include "c.h"\n')):
        files = {
            "a.cpp": '#include "b.h"\n' + "\n" * len(text),
            "b.h": "int b;\n" + text,
            "c.h": "int c;\n",
        }
        write_files(tmp_path / version, files)
    user = User(tmp_path / "new", against=tmp_path / "old", weight=weight)
    after = re.search(r"a.cpp pulls in 1 → (\d+)", user.pane("main"))[1]
    assert re.search(rf"a.cpp ■+ {after} ", user.select("a.cpp").press("enter").pane("main"))


def test_growth_that_the_figures_would_hide_is_a_percentage():
    assert Growth(0, 1_400_000, 1_435_000, (0, 0)).span(BYTES) == "costs 1.4 MB, +2.5%"


def test_more_cuts_come_on_demand(monkeypatch):
    monkeypatch.setattr("incmap_tui.explorer.screens.cuts._BATCH", 5)
    user = User(DEMO).press("c v G enter")
    assert "6 of 10" in user.pane("main")


def test_the_greeting_leaves_a_long_job_until_it_is_asked_for(monkeypatch):
    monkeypatch.setattr("incmap_tui.queries.summary._READS_RANKED_UNASKED", 100)
    user = User(DEMO)
    assert "a long job here" in user.pane("detail")
    assert "176 context.h" in user.press("c v H").pane("detail")


def test_changes_against_an_older_site(tmp_path):
    old = write_site({"a.cpp": ["b.h"], "b.h": []}, tmp_path / "old")
    new = write_site({"a.cpp": ["b.h"], "b.h": ["c.h"], "c.h": []}, tmp_path / "new")
    assert "Added includes (1) b.h → c.h" in User(new, against=old).pane("main")
    assert "Added files (1)" in User(new).type(f"D{old}").press("enter").pane("main")


def test_a_mistyped_path_can_be_mended():
    user = User(DEMO, size=(200, 40)).type(f"D{DEMO}x").press("enter")
    assert "no such file" in user.screen
    assert "Includes: 0 added" in user.press("backspace enter").pane("main")


def test_a_baseline_that_failed_is_read_again(tmp_path):
    user = User(DEMO, against=tmp_path)
    assert "no Doxygen maps" in user.pane("main")
    copy_of_demo(tmp_path)
    assert "Includes: 0 added" in user.press("escape D").pane("main")


def test_two_maps_stay_the_same_two_after_a_reload(tmp_path):
    copy_of_demo(tmp_path, "main_8cpp__incl.map", "server_8cpp__incl.map")
    user = User(tmp_path).press("D enter enter")
    assert "main.cpp and server.cpp" in user.pane("main")
    shutil.copy(DEMO / "archive_8cpp__incl.map", tmp_path)
    assert "main.cpp and server.cpp" in user.press("R").wait_for_load().pane("main")


def test_reloads_let_go_of_old_projects():
    user = User(DEMO)
    first = weakref.ref(user.explorer.workspace)
    with collector_paused():
        for _ in range(2):
            user.press("R").wait_for_load()
        assert first() is None


def test_every_footer_names_real_actions_and_no_key_has_two():
    for screen in (*SCREENS, NodesScreen, FolderPairScreen):
        assert {entry.partition(":")[0] for entry in screen.footer} <= KEYS.keys()
    presses = [press for key in KEYS.values() for press in key.presses.split()]
    assert len(presses) == len(set(presses))


def test_the_manual_has_every_key():
    assert key_table.PAGE.read_text().endswith(key_table.MARK + key_table.tables())


def test_the_changes_follow_roots_that_had_other_paths(tmp_path):
    top = commit(tmp_path / "top", texts({"m.c": "a.h", "a.h": ""}))
    (top / "src").mkdir()
    git(top, "mv", "m.c", "src")
    user = User(top, scan=True, roots=("src/*.c",), weight="files").press("D").answer("HEAD")
    assert "Total: 2 → 2" in user.pane("main")
