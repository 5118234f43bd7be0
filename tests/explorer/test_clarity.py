"""What a screen says must add up, be said once, and be found by ordinary words."""

import re

import pytest
from checkouts import texts, write_files

from benchmarks.synthetic import write_site
from driving import User, adopt, explorer_on
from incmap_tui.cli import launch
from incmap_tui.explorer.actions.table import KEYS
from incmap_tui.explorer.content.base import Caption, CursorState, PaneView
from incmap_tui.explorer.content.lines import Name, squeeze, width_of
from incmap_tui.explorer.content.listing import Listing
from incmap_tui.explorer.content.rows import note
from projects import require
from support import DEMO, SAMPLES, copy_of_demo, load, needs_shared


def test_an_href_can_be_copied_and_followed():
    user = User(DEMO).press("enter").select("context.h").press("tab g y")
    assert user.app.clipboard == "context_8h.html"
    assert "context.h · includes" in user.press("enter").pane("main")


@needs_shared
def test_the_counts_of_includes_add_up_with_their_lists():
    user = User(SAMPLES, size=(80, 24)).press("G k")
    assert "includes 9+ 119+ unnamed 5 59" in user.pane("detail")
    links = user.pane("detail").partition("pulls in")[2]
    assert (links.count(".hpp"), "5 unnamed" in links) == (4, True)
    assert "▸ 2 unnamed (both direct)" in user.pane("main")
    assert "1 of 120" in user.resize(160, 40).press("enter").pane("main")


@needs_shared
def test_the_detail_of_an_open_header_adds_only_what_the_list_lacks():
    user = User(SAMPLES, size=(80, 24)).jump("Threadpool.hpp")
    assert "Direct (3+)" in user.pane("main")
    assert "includes 13+" in user.pane("detail")
    assert "Includes ▸ 10 unnamed" in user.pane("detail")


def test_a_system_headers_includers_are_the_projects_files(tmp_path):
    require("c++")
    write_files(tmp_path / "top", {"a.c": "#include <stdio.h>\n", "b.c": "#include <stddef.h>\n"})
    user = User(tmp_path / "top", scan=True).jump("<stddef.h>")
    counts = re.search(r"included by 1 2 and system (\d+)", user.pane("detail"))
    assert f"Direct ({1 + int(counts[1])})" in user.pane("main")
    assert re.search(r" 2 <stddef.h>", user.press("t").type("/stddef").pane("main"))
    assert "bits/" not in user.press("escape").jump("a.c").press("w").screen


def test_why_spares_a_files_own_header_unless_no_other_cut_will_do(tmp_path):
    includes = {"a.cpp": ["a.h"], "a.h": ["b.h", "c.h"], "b.h": ["c.h"], "c.h": []}
    user = User(write_site(includes, tmp_path)).jump("a.cpp")
    text = user.type("wc.h").press("enter").pane("main")
    assert "keep its own header, 2 includes must go ✗ a.h → c.h ✗ b.h → c.h" in text
    assert "it, 1 include must go ✗ a.cpp → a.h" in user.type("Hwa.h").press("enter").pane("main")


def test_a_picker_lists_files_by_name_and_then_the_externals(tmp_path):
    includes = {"m.cpp": ["z.h", "map", "aaaa.h", "Bb.h"], "z.h": [], "aaaa.h": [], "Bb.h": []}
    user = User(write_site(includes, tmp_path), size=(80, 24)).jump("m.cpp").press("w")
    assert re.findall(r"│[ ›](\S+\.h|<map>)", user.screen) == ["aaaa.h", "Bb.h", "z.h", "<map>"]


def test_a_file_that_is_named_like_a_standard_header_keeps_its_folder(tmp_path):
    top = write_files(tmp_path / "top", texts({"m.c": "util/math.h", "util/math.h": ""}))
    assert "m.c:1 → util/math.h" in User(top, scan=True).press("enter j").pane("status")


@pytest.mark.parametrize("width", range(24, 80, 5))
@pytest.mark.parametrize(
    "names",
    [
        ("block_based_table_reader_options.h", "block_based_table_writer_options.h"),
        ("platform/linux/arm64/detail/config.h", "platform/linux/riscv/detail/config.h"),
        ("AVeryLongGeneratedName1WithALongEnd.hpp", "AVeryLongGeneratedName2WithALongEnd.hpp"),
    ],
)
def test_two_names_in_a_row_never_look_alike(names, width):
    line = squeeze([(Name(names[0]), ""), (" → ", ""), (Name(names[1]), "")], width)
    assert width_of(line) <= width
    for shown, other in (line[0][0], names[1]), (line[2][0], names[0]):
        assert not re.fullmatch(".*".join(map(re.escape, shown.split("…"))), other)


def test_a_hubs_weightiest_includer_is_drawn_first(tmp_path):
    includes = {f"u{n:02}.cpp": ["hub.h"] for n in range(40)} | {"z.h": ["hub.h"], "hub.h": []}
    includes |= {"v.cpp": ["z.h"], "w.cpp": ["z.h"]}
    user = User(write_site(includes, tmp_path), size=(80, 24)).jump("hub.h").press("p")
    assert "z.h" in user.pane_lines("main")[1]


def test_the_total_takes_one_line_and_its_method_is_in_the_report():
    user = User(DEMO, size=(80, 24))
    for key in "tc":
        assert "Total 555 file reads over 17 source files" in user.press(key).screen
        assert "compile time" not in user.screen
    assert "not compile time" in user.press("!").screen


@pytest.mark.parametrize(
    ("word", "action"),
    [
        ("unused", "unused"),
        ("split", "cuts"),
        ("orphan", "unincluded"),
        ("layer", "folders"),
        ("module", "cycles"),
        ("affected", "changes"),
        ("tests", "changes"),
    ],
)
def test_the_palette_knows_the_words_that_people_try(word, action):
    lines = User(DEMO, size=(80, 24)).type(":" + word).lines
    assert any(line.startswith("│›") and KEYS[action].meaning in line for line in lines)


@needs_shared
def test_above_the_list_a_folders_only_map_shares_its_line():
    user = User(SAMPLES, size=(80, 24))
    assert [line[2:].rstrip(" │") for line in user.pane_lines("tree")[1:-1]] == [
        "armnn/Threadpool.cpp",
        "▾ backends/",
        "  backendsCommon/IBackendInternal.cpp",
        "  ▾ cl/",
        "    ClImportTensorHandleFactory.cpp",
        "    workloads/ClLogSoftmaxWorkload.hpp",
        "  ▾ gpuFsa/layers/",
        "    GpuFsaDepthwiseConvolution2d.cpp",
        "▸ 67 headers in them",
    ]
    assert "IRuntime.hpp" in user.pane("main")
    assert user.press("j j").cursor == "IBackendInternal.cpp"
    assert "▾ backendsCommon/" in user.resize(120, 40).pane("tree")
    assert user.cursor == "IBackendInternal.cpp"


@needs_shared
def test_a_shrunken_tree_shows_its_cursor_after_a_key_past_the_end():
    assert "›▸ 67 headers" in User(SAMPLES, size=(80, 24)).press("G j tab").pane("tree")


@needs_shared
def test_an_open_file_is_named_once_above_its_direct_includes():
    user = User(SAMPLES, size=(80, 24)).jump("Types.hpp")
    assert "Direct (3+)" in user.pane("main")
    assert not re.search(r"via|\.hpp Types\.hpp", user.pane("main"))


def test_a_header_with_no_includes_lists_its_includers_once(tmp_path):
    user = User(write_site({"a.cpp": ["leaf.h"], "leaf.h": []}, tmp_path)).jump("leaf.h")
    assert "Included by (1) a.cpp" in user.pane("main")
    assert "Included by" not in user.pane("detail")
    assert "rebuilds" in user.pane("detail")


def test_the_footer_offers_no_keys_while_a_dialog_takes_them():
    user = User(DEMO, size=(80, 24)).press("f")
    assert "Esc cancels" in user.screen
    assert "q quit" not in user.screen
    assert "q quit" in user.press("escape").screen


def test_the_summary_counts_cycles_only_where_there_are_some(tmp_path):
    ring = {"m.c": "a.h", "a.h": "b.h", "b.h": "a.h"}
    user = User(write_files(tmp_path / "ring", texts(ring)), scan=True).press("s")
    assert "o Cycles 1 among 2 files 1 among 2 components" in user.pane("main")
    assert "folders" not in user.pane("main")
    plain = write_files(tmp_path / "plain", texts({"m.c": "a.h", "a.h": ""}))
    assert "No cycles found" in User(plain, scan=True).press("s").pane("main")


def test_a_cycles_members_are_offered_only_if_its_first_loops_leave_some_out(tmp_path):
    def cycles_round_a_hub(spokes):
        includes = {"hub.h": spokes} | {spoke: ["hub.h"] for spoke in spokes}
        return User(write_site(includes, tmp_path / str(len(spokes)))).press("o").pane("main")

    assert "▸ its" not in cycles_round_a_hub(["a.h", "b.h"])
    assert "▸ its 4 files" in cycles_round_a_hub(["a.h", "b.h", "c.h"])


def test_a_heading_of_the_summary_opens_the_ranking_that_stands_under_it():
    user = User(DEMO).press("s")
    assert "added size" in user.press("enter").pane("main")
    assert "[best cuts]" in user.press("s").select("Best cuts").press("enter").pane("main")


def test_only_the_folders_of_the_first_file_are_open_after_indexing():
    explorer = explorer_on()
    explorer.tree_folds["of a preview/"] = True
    adopt(explorer, load(DEMO))
    assert "of a preview/" not in explorer.tree_folds


def test_the_report_counts_the_includes_that_the_summary_does(tmp_path):
    require("c++")
    files = {"m.c": '#include <stdio.h>\n#include "x.h"\n', "a/x.h": "", "b/x.h": ""}
    user = User(write_files(tmp_path / "top", files), scan=True)
    count = re.search(r"files, (\d+)\+? includes", user.press("s").pane("main"))[1]
    assert f"of the {count} includes are marked" in user.press("!").pane("main")


def test_the_details_of_advice_leave_its_rows_whole_in_a_small_terminal():
    user = User(DEMO, size=(80, 24)).press("c j tab")
    assert "Move tide_table.h from dashboard.h to dashboard.cpp" in user.pane("main")
    assert "Files to change" in user.pane("detail")
    assert "Files to change" in user.resize(80, 14).pane("detail")


def test_an_answer_with_no_rows_describes_no_file(tmp_path):
    files = {"a.h": "int a();\n", "main.cpp": '#include "a.h"\nint n = a();\n'}
    write_files(tmp_path / "top", files)
    user = User(tmp_path / "top", scan=True, size=(80, 24)).press("c")
    assert "No advice" in user.pane("main")
    assert "main.cpp" not in user.pane("detail")


def test_a_move_while_a_pane_waits_does_not_scroll_the_rows_that_come():
    waiting = PaneView.of(Listing([note("Working…")], Caption()), CursorState(), height=5)
    rows = Listing([note(str(number)) for number in range(20)], Caption())
    assert PaneView.of(rows, waiting.with_move(1), height=5).scroll == 0


def test_the_summary_has_the_first_rows_of_the_heaviest():
    user = User(DEMO)
    summary = user.press("s").pane("main").partition("added size")[2].partition("Best cuts")[0]
    headers = re.findall(r"\w+\.h", summary)
    assert headers[:3] == re.findall(r"/(\w+\.h)", user.press("t").pane("main"))[:3]


def test_the_plain_summary_has_the_same_heaviest_headers(capsys):
    launch.main([str(DEMO)])
    plain = capsys.readouterr().out.partition("added size")[2].partition("Best")[0]
    summary = User(DEMO).press("s").pane("main").partition("added size")[2].partition("Best")[0]
    assert re.findall(r"\d+% \S+", plain) == re.findall(r"\d+% \S+", summary) != []


@pytest.mark.parametrize("key", "stc")
def test_a_total_is_a_lower_bound_only_where_includes_are_unknown(tmp_path, key):
    maps = copy_of_demo(tmp_path / "maps", "main_8cpp__incl.map")
    assert re.search(r"at least \d+ file reads", User(maps).press(key).pane("main"), re.I)
    assert "at least" not in User(DEMO).press(key).pane("main").lower()


def test_a_project_too_large_for_added_sizes_is_summed_up_by_share(monkeypatch):
    monkeypatch.setattr("incmap_tui.queries.summary._READS_RANKED_UNASKED", 1)
    user = User(DEMO)
    assert "Heaviest, by share 66% context.h" in user.press("s").pane("main")
    assert "▼share" in user.press("enter").pane("main")


def test_what_a_header_rebuilds_is_said_once_beside_its_map_of_includers():
    user = User(DEMO / "server_8h__dep__incl.map")
    assert "Row 2" in user.pane("main")
    assert user.screen.count("rebuilds all 11") == 1


def test_a_count_before_the_cuts_is_whole_in_a_small_terminal():
    user = User(DEMO, size=(80, 24)).press("c x").jump("context.h")
    assert "includes 4 14 was 40" in user.pane("detail")


def test_a_header_does_not_include_itself_for_its_own_names(tmp_path):
    header = '#pragma once\n#include "a.h"\nstruct A {};\nA make();\n'
    write_files(tmp_path / "top", {"a.h": header, "main.cpp": '#include "a.h"\nA a;\n'})
    user = User(tmp_path / "top", scan=True)
    assert "a.h → a.h" in user.press("o").pane("main")
    assert "for A" not in user.screen
    assert "it includes itself" in user.pane("detail")
