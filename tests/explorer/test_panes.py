"""The file tree, the node list and the detail pane."""

import os
import re
from itertools import pairwise

import pytest

from benchmarks.synthetic import write_site
from driving import User
from support import DEMO, ROOT, SAMPLES, copy_of_demo, needs_shared


@pytest.fixture
def maps(tmp_path):
    return copy_of_demo(tmp_path, "main_8cpp__incl.map", "journal_8cpp__incl.map")


def test_groupings_hiding_and_the_full_graph():
    user = User(DEMO).press("enter")
    assert "Row 2" in user.pane("main")
    assert re.search(r"Left out of the map \(12\) .* <regex>", user.press("G").pane("main"))
    assert (user.cursor, "62 of 62" in user.pane("main")) == ("<regex>", True)
    assert re.search(r"1 of 62 .* Direct \(\d+\)", user.press("g a").pane("main"))
    assert "<csignal>" not in user.press(".").pane("main")
    assert "Row 2" in user.press(". a").pane("main")
    assert "2 steps away" in user.press("v").pane("main")


def test_all_direct_includers_come_first_though_their_map_is_cut_off(tmp_path):
    includes = {f"u{n:02}.cpp": ["mid.h", "hub.h"][: 1 + n % 2] for n in range(70)}
    user = User(write_site(includes | {"mid.h": ["hub.h"], "hub.h": []}, tmp_path), size=(120, 90))
    top, direct, further = re.split(
        r"Direct \(36\)|2 steps away \(35\)", user.jump("hub.h").press("i").pane("main")
    )
    assert re.findall(r"u(\d+)", direct) == [f"{n:02}" for n in range(1, 70, 2)]
    assert len(re.findall(r"u\d+", further)) == 35
    assert re.search(r"─ rebuilds .* ▸ rebuilds all 70 source files", top)
    assert re.search(r"mid.h .* 70 ", direct)
    assert user.press("j enter j").cursor == "u00.cpp"
    assert "Row 2" in user.press("v v").pane("main")


@needs_shared
def test_a_header_of_the_samples_lists_its_direct_includers_and_its_maps():
    user = User(SAMPLES, size=(80, 24)).jump("Types").press("i")
    direct = user.pane("main").partition("Direct (5+)")[2].partition("2 steps away")[0]
    assert len(re.findall(r"\w+\.hpp", direct)) == 5
    assert "Threadpool.hpp" in direct
    assert user.screen.count("rebuilds all 4 source files") == 1
    assert "Included by" not in user.pane("detail")
    user.press("tab G k enter")
    assert "IBackendInternal.cpp · includes" in user.pane("main")
    assert user.cursor == "Types.hpp"


@needs_shared
def test_the_samples_stand_in_their_folders_and_all_are_in_view():
    user = User(SAMPLES, size=(120, 24))
    assert [line[2:].rstrip(" │") for line in user.pane_lines("tree")[1:13]] == [
        "▾ armnn/",
        "  Threadpool.cpp",
        "▾ backends/",
        "  ▾ backendsCommon/",
        "    IBackendInternal.cpp",
        "  ▾ cl/",
        "    ClImportTensorHandleFactory.cpp",
        "    ▾ workloads/",
        "      ClLogSoftmaxWorkload.hpp",
        "  ▾ gpuFsa/layers/",
        "    GpuFsaDepthwiseConvolution2d.cpp",
        "▸ 67 headers in them",
    ]
    assert not set("◆»▲▼↑↓!") & set(user.screen)


def test_the_folders_of_a_few_maps_fold_filter_and_open_for_a_jump(maps):
    user = User(maps, size=(120, 24))
    assert "▾ app/ › main.cpp ▾ storage/ journal.cpp" in user.pane("tree")
    assert "›▸ app/ 1 ▾ storage/" in user.press("h h").pane("tree")
    assert user.type("/stor").cursor == "journal.cpp"
    assert "▾ app/ › main.cpp" in user.press("escape").jump("main.cpp").resize(120, 40).pane("tree")


def test_both_maps_of_one_file_have_a_line(tmp_path):
    user = User(copy_of_demo(tmp_path, "clock_8h__*.map"))
    assert "clock.h · includes" in user.pane("main")
    assert re.search(r"clock.h · included by .* Row 2", user.press("j").pane("main"))
    assert re.search(r"› ?clock.h .*included by", user.press("enter").pane("tree"))


def test_the_list_sorts_by_weight_and_by_name_with_direct_includes_first(tmp_path):
    includes = {
        "src/main.cpp": ["src/m.h", "src/z.h", "src/a.h"],
        "src/z.h": ["src/third_party/deep/down/there/x.h", "src/a.h"],
        "src/m.h": ["src/a.h"],
        "src/a.h": [],
        "src/third_party/deep/down/there/x.h": [],
    }
    user = User(write_site(includes, tmp_path), size=(80, 24)).press("enter")
    for order in ("zmax", "amzx"):
        assert "".join(re.findall(r"\b(\w)\.h", user.press("z").pane("main"))) == order
    assert "third_party/…/x.h" in user.pane("main")
    assert "Row 2" in user.press("z").pane("main")


def test_sorting_leaves_the_cursor_on_its_file():
    user = User(DEMO).press("enter")
    assert user.press("z").cursor == "main.cpp"
    assert user.select("context.h").press("z").cursor == "context.h"


def test_the_border_explains_the_marks_in_view_and_no_others():
    user = User(DEMO, size=(80, 24)).press("enter")
    assert "includ" not in user.pane_lines("main")[-1]
    assert "─ ↑ its includer ─" in user.press("G").pane_lines("main")[-1]


@pytest.mark.parametrize("size", [(80, 24), (120, 40)])
def test_a_long_chain_keeps_its_ends_marks_the_gap_and_breaks_no_name(tmp_path, size):
    names = [f"AHeaderWithAVeryLongNameNumber{n:02}.hpp" for n in range(15)]
    includes = {a: [b] for a, b in pairwise(["main.cpp", *names])} | {names[-1]: []}
    user = User(write_site(includes, tmp_path), size=size).press("enter G")
    chain = user.pane("detail").partition("Reached via")[2].partition("Included by")[0]
    first, gap, *rest = (name.strip() for name in chain.split("→"))
    assert (first, gap) == ("main.cpp", "…")
    assert all(re.fullmatch(r"AHeader\w+…\w+\.hpp", name) for name in rest)
    assert rest[-1].endswith("13.hpp")


@needs_shared
def test_unnamed_includes_are_a_count_until_asked_for():
    user = User(SAMPLES, size=(80, 24)).press("enter")
    assert "included by none known" in user.pane("detail")
    assert "Timer.hpp 0" in user.pane("detail")
    assert "▸ 10 unnamed" in user.select("Threadpool.hpp").pane("detail")
    assert "fits" not in user.screen
    assert "fits <condition_variable>" in user.press("tab").select("unnamed").press("enter").resize(
        120, 40
    ).pane("detail")


@needs_shared
@pytest.mark.parametrize("keys", ["fmutex", "f<mutex>", "/mutex", "wmute"])
def test_a_header_that_only_fits_unnamed_boxes_is_offered_as_a_guess(keys):
    user = User(SAMPLES, size=(80, 24)).press("enter").type(keys)
    assert user.screen.count("<mutex>? from Threadpool.hpp") == 1
    assert "--source DIR" in user.screen
    assert "› fits <mutex>" in user.press("enter enter").pane("main")


@pytest.mark.parametrize(
    ("includes", "first"),
    [
        ({"log/log.h": 1, "log/log-inl.h": 3, "log/fmt/fmt.h": 2, "tests/main.cpp": 4}, "log.h"),
        ({"app/main.cpp": 1, "app/big.cpp": 3, "examples/demo.cpp": 4}, "main.cpp"),
        ({"x/all.h": 2, "x/all-inl.h": 3, "third_party/huge.h": 4}, "all.h"),
        ({"z/main.c": 4, "a/all.h": 2} | {f"a/{n}.h": 1 for n in range(5)}, "all.h"),
        ({"include/x/include.h": 1, "include/x/all.h": 2}, "all.h"),
    ],
)
def test_a_project_opens_on_the_file_that_a_user_would_pick(tmp_path, includes, first):
    standard = ["map", "set", "list", "array"]
    site = write_site({name: standard[:count] for name, count in includes.items()}, tmp_path)
    assert User(site).cursor == first


def test_the_tree_grouping_opens_expanded_and_folds():
    user = User(DEMO).jump("connection.h").press("v v")
    assert "── net/request.h" in user.pane("main")
    assert "connection.h ↺ cycle" in user.pane("main")
    assert "├─▸ net/router.h" in user.select("router").press("space").pane("main")
    assert "request.h" not in user.pane("main")


def test_direct_includes_and_the_cursors_neighbours_are_marked():
    text = User(DEMO).press("enter").select("context.h").pane("main")
    for row in (
        "↑ app/logger.h direct",
        "↑ sensors/sensor.h",
        "↓ core/reading.h",
        " storage/archive.h direct",
    ):
        assert row in text


def test_columns_are_aligned_and_wide_lists_add_includer_and_brief():
    lines = User(DEMO, size=(200, 55)).press("enter").pane_lines("main")
    context = next(line for line in lines if "core/context.h" in line)
    assert re.search(r"context.h +logger.h +State shared .* ■+ +40 ", context)
    assert len({line.index("■") for line in lines if "■" in line}) == 1
    assert len({line.index("logger.h", 24) for line in lines if "logger.h" in line[24:]}) == 1


def test_a_rows_unnamed_boxes_fold_into_its_heading(maps):
    user = User(maps / "main_8cpp__incl.map")
    assert "▸ 2 unnamed" in user.pane("main")
    assert "(unnamed)" not in user.screen
    named = user.pane("main").partition("Row 3")[0].count("direct")
    assert "2 unnamed headers" in user.press("j").pane("detail")
    assert user.press("enter").pane("main").partition("Row 3")[0].count("direct") == 2 + named
    assert "main.cpp includes this unnamed header directly" in user.press("j w").screen


def test_the_detail_pane_gives_chain_counts_and_impact_and_can_be_followed():
    user = User(DEMO).press("enter").select("context.h")
    for fact in (
        "╭─ core/context.h",
        "Reached via main.cpp → logger.h",
        "direct all includes 5 40 included by 6 17 rebuilds 9 of 17 source files",
        "context_8h.html",
    ):
        assert fact in user.pane("detail")
    assert user.pane("status").startswith("logger.h → context.h s summary")
    user.press("tab").select("dashboard").press("enter")
    assert "dashboard.h · includes" in user.pane("main")


@pytest.mark.parametrize(
    ("path", "name"), [(DEMO, "context.h"), pytest.param(SAMPLES, "IRuntime", marks=needs_shared)]
)
def test_five_links_and_the_href_are_in_view_at_80x24(path, name):
    user = User(path, size=(80, 24)).press("enter").select(name)
    lines = user.pane_lines("detail")
    assert sum(bool(re.match(r"│ [ ~] [\w<]", line)) for line in lines) >= 5
    assert ".html" in lines[1]
    assert "Its place" not in user.screen


def test_the_count_column_says_when_its_figures_are_incomplete(maps):
    assert "named includes, at least" in User(maps, size=(80, 24)).pane("main")
    assert "pulls in at least" not in User(DEMO, size=(80, 24)).pane("main")


def test_many_includers_do_not_push_the_includes_out_of_view(tmp_path):
    includes = {f"u{n}.cpp": ["hub.h"] for n in range(40)} | {"hub.h": ["map", "set"]}
    user = User(write_site(includes, tmp_path), size=(80, 24)).jump("hub.h")
    assert re.search(r"▸ \d+ more Includes pulls in <map> <set>", user.pane("detail"))
    assert user.press("tab").select("u9").cursor == "u9.cpp"


def test_the_overview_takes_only_the_room_that_the_links_leave():
    user = User(DEMO, size=(120, 60)).press("enter").select("log.h")
    overview = user.pane("detail").partition("in the rows")[2]
    assert (overview.count("●"), overview.count("↑")) == (1, 1)
    assert "Its place" not in user.resize(120, 22).screen


def test_there_is_a_badge_only_for_what_could_not_be_read(maps):
    user = User(maps)
    assert user.pane("header") == "incmap main.cpp"
    assert "9+ means at least 9" in user.press("!").screen
    (maps / "clock_8h__incl.map").write_bytes(b"\0")
    assert User(maps).pane("header").endswith("! 1 warning")


def test_screens_with_nothing_to_say_are_one_line(maps):
    user = User(maps / "journal_8cpp__incl.map")
    for key, reason in (("d", "too few paths"), ("m", "only one map")):
        assert reason in user.press(key).pane("status")
        assert user.explorer.history.behind == ()
    assert user.press("g").pane("status").startswith("s summary t heaviest c cuts Doxygen's rows")


def test_the_common_prefix_is_folded_away(tmp_path):
    top = "/ci/build-77/checkout/"
    write_site({top + "a/x.cpp": [top + "b/y.h"], top + "b/y.h": []}, tmp_path)
    user = User(tmp_path).press("enter j")
    assert "b/y.h" in user.pane("detail")
    for keys in ("j", "f", "escape t", "c", "d"):
        assert "checkout/a" not in user.press(keys).screen
        assert "checkout/b" not in user.screen


def test_the_tree_filter_matches_the_start_of_a_name_with_no_path(tmp_path):
    maps = copy_of_demo(tmp_path, "journal_8cpp__incl.map", "archive_8cpp__incl.map")
    assert User(maps).type("/context").cursor == "context.h"


def test_a_file_with_only_unnamed_includes_says_so(maps):
    user = User(maps / "journal_8cpp__incl.map").select("types.h")
    assert "Includes 1 unnamed" in user.pane("detail")
    assert "only 1 unnamed include" in user.press("enter").pane("main")


def test_a_self_include_is_not_counted(tmp_path):
    includes = {"a.h": ["a.h", "map"], "b.h": ["map"]}  # one page alone is no whole site
    user = User(write_site(includes, tmp_path, maps=False)).jump("a.h")
    assert "includes 1 1 included by 0 0" in user.pane("detail")


def test_a_filtered_heading_counts_what_matches():
    assert "Included by (1 of 6)" in User(DEMO).jump("context.h").press("tab").type("/sens").screen


def test_a_long_name_leaves_the_direction_in_the_title(tmp_path):
    name = "AVeryLongNameOfTheKindThatGeneratorsLikeToWrite.cpp"
    user = User(write_site({name: ["map"]}, tmp_path), size=(80, 24))
    assert re.search(r"AVery\w+…\w+\.cpp · includes", user.pane_lines("main")[0])


def test_the_tree_takes_no_more_width_than_it_needs():
    user = User(DEMO)
    assert len(user.pane_lines("tree")[0]) <= 22


def test_the_maps_that_hold_a_file_are_counted_once_m_has_been_pressed():
    user = User(DEMO).press("enter").select("context.h")
    assert "maps" not in user.pane("detail")
    assert "context.h is in 40 of 93 maps" in user.press("m").pane("main")
    assert "context.h · in 40 of 93 maps" in user.press("H").pane("detail")


SNAPSHOTS = {
    "greeting-80x24": ((80, 24), ""),
    "nodes-120x40": ((120, 40), "enter / c o n t e x t enter escape"),
    "graph-80x24": ((80, 24), "enter / c o n t e x t enter escape p"),
    "what-if-80x24": ((80, 24), "c x"),
    "why-80x24": ((80, 24), "enter / m u t e x enter w"),
    "folders-80x24": ((80, 24), "d"),
}


@pytest.mark.parametrize("name", SNAPSHOTS)
def test_snapshot(name):
    """UPDATE_SNAPSHOTS=1 records them again."""
    size, keys = SNAPSHOTS[name]
    screen = User(DEMO, size=size).press(keys).screen + "\n"
    file = ROOT / f"tests/snapshots/{name}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        file.write_text(screen)
    assert screen == file.read_text()
