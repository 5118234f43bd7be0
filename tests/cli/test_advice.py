"""Answers that would mislead without a word of warning, and work that must grow in step."""

import json
import shutil

import networkx as nx
import pytest

from driving import User
from incmap_tui.export.graphs import node_link
from incmap_tui.model.matching import match_nodes
from incmap_tui.tui.editor import editor_command
from support import DEMO, ROOT, graph_of


@pytest.fixture
def exported(tmp_path):
    def write(names, edges, name="graph.json"):
        oracle = nx.empty_graph(len(names), nx.DiGraph)
        oracle.add_edges_from(edges)
        (tmp_path / name).write_text(json.dumps(node_link(graph_of(oracle, names))))
        return tmp_path / name

    return write


@pytest.fixture
def ported(tmp_path, exported):
    """As Doxygen sees it with no macro defined, and the source."""
    (tmp_path / "src/port").mkdir(parents=True)
    (tmp_path / "src/db.cc").write_text('#include "port/port.h"\n')
    (tmp_path / "src/port/posix.h").write_text("#include <mutex>\n")
    (tmp_path / "src/port/port.h").write_text(
        '#ifdef POSIX\n#include "posix.h"\n#endif\n#if 0\n#include <never>\n#endif\n'
    )
    return exported(["db.cc", "port/port.h", "port/posix.h"], [(0, 1)]), tmp_path / "src"


def test_all_branches_adds_likely_includes_from_the_source(incmap, answer, ported):
    options = "--docs", ported[0], "--source", ported[1]
    assert "--all-branches" in incmap("rdeps", "posix.h", *options).out
    result = answer("rdeps", "posix.h", *options, "--all-branches")
    assert (result["roots"], result["likely"]) == (["db.cc"], True)
    reached = answer("deps", "db.cc", *options, "--all-branches")["all"]
    assert reached == ["port/port.h", "port/posix.h", "<mutex>"]


def test_all_branches_says_which_files_it_could_not_read(incmap, ported):
    err = incmap("deps", "db.cc", "--docs", ported[0], "--all-branches").err
    assert "--all-branches: 3 files with no listing or source" in err


def test_all_branches_adds_nothing_that_the_pages_have(incmap):
    assert incmap("export", "--demo", "--all-branches") == incmap("export", "--demo")


def test_the_explorer_toggles_all_branches(ported):
    user = User(ported[0], source=str(ported[1])).jump("posix.h").press("i")
    assert "b adds the #if branches" in user.pane("main")
    assert "port.h ~" in user.press("b").wait_for_load().pane("main")
    assert "Nothing includes it" in user.press("b").wait_for_load().pane("main")


def test_a_cut_that_the_source_no_longer_has_is_called_stale(incmap, answer, tmp_path):
    source = shutil.copytree(ROOT / "demo", tmp_path / "source")
    first = answer("cuts", "--demo", "--source", source)["cuts"][0]
    assert (first["line"], first["stale"]) == (8, False)
    header = source / "core/context.h"
    header.write_text(header.read_text().replace('#include "report/dashboard.h"', ""))
    result = incmap("cuts", "--demo", "--source", source)
    assert "report/dashboard.h  (no longer in the source)" in result.out
    assert "the docs are stale" in result.err
    assert "The docs are stale" in User(DEMO, source=str(source)).press("c v").screen
    header.write_text(header.read_text() + "#include DASHBOARD\n")
    assert "stale" not in incmap("cuts", "--demo", "--source", source).err


def test_a_stray_source_file_among_headers(incmap, exported):
    docs = exported(["stray.c", *(f"h{n}.h" for n in range(60))], [(0, 1), (2, 3)])
    assert "reaching 2 of 61 files. --roots '*'" in incmap("cuts", "--docs", docs).err
    assert incmap("cuts", "--docs", docs, "--roots", "*").err == ""
    assert "reaching 2 of 61 files. :roots, then *" in User(docs).press("t").pane("main")


def test_export_options_that_need_a_file_say_so(incmap):
    assert "--depth needs a FILE" in incmap("export", "--demo", "--depth", "1").err


def test_a_mermaid_export_past_its_limits_warns(incmap, exported):
    docs = exported([f"h{n}.h" for n in range(502)], [(0, n) for n in range(1, 502)])
    assert "refuses over 500 edges" in incmap("export", "--docs", docs, "--format", "mermaid").err
    assert incmap("export", "--demo", "--format", "mermaid").err == ""


def test_diff_counts_all_that_grew(incmap, exported):
    names = ["a.h", *(f"s{n}.c" for n in range(15))]
    old, new = exported(names, [], "old"), exported(names, [(n, 0) for n in range(1, 16)], "new")
    assert "Cost grew (15); the 10 that grew most" in incmap("diff", old, new).out


def test_forbidden_chains_share_a_long_tail(incmap, exported):
    depth = 400
    names = [
        *(f"core/s{n}.c" for n in range(depth)),
        *(f"mid/h{n}.h" for n in range(depth)),
        "ui/x.h",
    ]
    edges = [(n, depth + n) for n in range(depth)] + [(n, n + 1) for n in range(depth, 2 * depth)]
    result = incmap("check", "--docs", exported(names, edges), "--forbid", "core/*", "ui/*")
    assert (result.code, result.out.count("FAIL")) == (1, depth)
    assert result.out.count("\n") < 8 * depth
    assert "and on, as above" in result.out


def test_a_moved_tree_of_namesakes_is_matched():
    old, new = ([f"{top}/tool{n}/main.c" for n in range(50)] for top in ("/ci/1", "/home/b/x"))
    graphs = (graph_of(nx.empty_graph(50, nx.DiGraph), names) for names in (old, new))
    assert match_nodes(*graphs) == {n: n for n in range(50)}


@pytest.mark.parametrize(
    ("editor", "arguments"),
    [
        ("code-oss", ["--goto", "/a.h:7"]),
        ("/opt/sublime_text", ["/a.h:7"]),
        ("zeditor", ["/a.h:7"]),
        ("kate", ["--line", "7", "/a.h"]),
        ("nano", ["+7", "/a.h"]),
    ],
)
def test_each_editor_gets_its_own_line_argument(monkeypatch, editor, arguments):
    monkeypatch.setenv("EDITOR", editor)
    assert editor_command("/a.h", 7) == [editor, *arguments]
