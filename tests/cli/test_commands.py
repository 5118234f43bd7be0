import json
import subprocess
import sys

import networkx as nx
import pytest

import incmap_tui
from benchmarks.synthetic import write_site
from incmap_tui.cli import launch
from support import BIN, DEMO, ROOT, id_edges, load

OLD = {"src/a.cpp": ["lib/b.h"], "lib/b.h": ["map"], "lib/c.h": ["set"], "lib/gone.h": []}
NEW = {
    "src/a.cpp": ["lib/b.h"],
    "lib/b.h": ["lib/c.h"],
    "lib/c.h": ["set", "lib/b.h"],
    "lib/d.h": [],
}


@pytest.fixture
def versions(tmp_path, incmap):
    moved = {
        f"/ci/7/{path}": [f"/ci/7/{t}" if t in OLD else t for t in targets]
        for path, targets in OLD.items()
    }
    (tmp_path / "old.json").write_text(
        incmap("export", "--docs", write_site(moved, tmp_path / "old")).out
    )
    return tmp_path / "old.json", write_site(NEW, tmp_path / "new")


def test_deps(answer, incmap):
    assert answer("deps", "clock.h", "--demo") == {
        "file": "core/clock.h",
        "direct": ["<chrono>"],
        "all": ["<chrono>"],
        "complete": True,
        "likely": False,
    }
    shallow = answer("deps", "main.cpp", "--demo", "--depth", "1")
    assert shallow["all"] == shallow["direct"]
    assert "net/connection.h  (cycle)" in incmap("deps", "connection.h", "--demo").out


def test_rdeps_prints_roots_for_scripts(incmap):
    out = incmap("rdeps", "options.h", "demo/app/logger.cpp", "--demo", "--roots-only").out
    assert out.split() == ["app/logger.cpp", "app/main.cpp", "app/options.cpp"]


@pytest.mark.parametrize(
    ("name", "candidate"), [("config.h", "storage/config.h"), ("contxt.h", "core/context.h")]
)
def test_an_ambiguous_or_unknown_file_lists_candidates(incmap, name, candidate):
    code, out, err = incmap("deps", name, "--demo")
    assert (code, out) == (2, "")
    assert f"  {candidate}\n" in err


def test_why_says_no_with_exit_1(incmap):
    code, out, _ = incmap("why", "clock.h", "main.cpp", "--demo", "--json")
    assert (code, json.loads(out)["chain"]) == (1, [])


def test_layers_of_a_file(answer):
    drawn, full = (answer("layers", "main.cpp", "--demo", *flags) for flags in ([], ["--full"]))
    assert (sum(map(len, drawn["layers"])), drawn["cut_off"]) == (50, "50 of 62 shown")
    assert all(box["name"] for row in drawn["layers"] for box in row)
    assert {edge["evidence"] for edge in drawn["edges"]} == {"stated"}
    assert sum(map(len, full["layers"])) == 62


def test_top_and_cuts(answer):
    assert answer("top", "--demo", "--limit", "1")["files"] == [
        {
            "id": "core/context.h",
            "pulls_in": 40,
            "included_by": 17,
            "roots": 9,
            "share": round(9 * 41 / 555, 6),
            "added": 259,
        }
    ]
    cuts = answer("cuts", "--demo", "--limit", "2")
    assert (cuts["unit"], cuts["roots"], cuts["total"]) == ("files", 17, 555)
    assert [(c["target"], c["saves"]) for c in cuts["cuts"]] == [
        ("report/dashboard.h", 176),
        ("core/context.h", 68),
    ]


def test_roots_exclude_and_lines(answer):
    only_clock = "cuts", "--demo", "--roots", "core/clock.h"
    assert answer(*only_clock)["total"] == 2
    assert answer(*only_clock, "--exclude", "<*>")["total"] == 1
    lines = len((ROOT / "demo/core/clock.h").read_text().splitlines())
    for source in ([], ["--source", ROOT / "demo"], ["--source", ROOT / "demo" / "core"]):
        result = answer(*only_clock, "--weight", "lines", *source)
        assert (result["unit"], result["total"], result["unweighed"]) == ("lines", lines, 29)


def test_cycles_and_dirs(answer, incmap):
    assert [(len(c["files"]), c["deliberate"]) for c in answer("cycles", "--demo")["cycles"]] == [
        (3, False),
        (2, True),
    ]
    assert "ring_buffer" not in incmap("cycles", "--demo").out
    against = [
        edge["includes"] for edge in answer("dirs", "--demo")["edges"] if edge["against_grain"]
    ]
    assert against == [[["core/context.h", "report/dashboard.h"]]]


def test_diff_against_an_export_from_another_build_folder(answer, versions):
    result = answer("diff", *versions)
    assert (result["added_files"], result["removed_files"]) == (["lib/d.h"], ["/ci/7/lib/gone.h"])
    assert result["added_includes"] == [["lib/b.h", "lib/c.h"], ["lib/c.h", "lib/b.h"]]
    assert result["removed_includes"] == [["/ci/7/lib/b.h", "<map>"]]
    assert result["grown"] == [{"id": "src/a.cpp", "before": 3, "after": 4}]
    assert [cycle["files"] for cycle in result["new_cycles"]] == [["lib/b.h", "lib/c.h"]]


@pytest.mark.parametrize(
    ("rules", "failures"),
    [
        ("--baseline NEW --max-growth 0", []),
        ("--baseline OLD --max-growth 34%", [("new-cycle", "lib/b.h lib/c.h lib/b.h")]),
        (
            "--baseline OLD --max-growth 33% --exclude gone.h",
            [("new-cycle", "lib/b.h lib/c.h lib/b.h"), ("growth", "src/a.cpp lib/b.h lib/c.h")],
        ),
        ("--forbid src/* <set>", [("forbidden", "src/a.cpp lib/b.h lib/c.h <set>")]),
        ("--forbid src/* <set> --direct", []),
        ("--forbid lib/* src/*", []),
    ],
)
def test_check(incmap, versions, rules, failures):
    arguments = [{"OLD": versions[0], "NEW": versions[1]}.get(word, word) for word in rules.split()]
    code, out, _ = incmap("check", "--docs", versions[1], "--json", *arguments)
    assert [(f["rule"], " ".join(f["chain"])) for f in json.loads(out)["failures"]] == failures
    assert code == bool(failures)


def test_a_check_with_no_rule_is_bad_usage(incmap):
    code, _, err = incmap("check", "--demo")
    assert (code, "nothing to check: give --baseline" in err) == (2, True)


def test_the_export_and_the_api_are_one_graph(incmap, tmp_path):
    text = incmap("export", "--demo").out
    exported, loaded = (
        nx.node_link_graph(json.loads(text), edges="edges"),
        incmap_tui.load_graph(DEMO),
    )
    assert nx.utils.graphs_equal(exported, loaded)
    assert loaded.nodes["net/config.h"]["stem"] == "net_2config_8h"
    assert [loaded.nodes["<chrono>"][key] for key in ("kind", "name", "path", "stem")] == [
        "external",
        "chrono",
        None,
        None,
    ]
    (tmp_path / "graph.json").write_text(text)
    assert incmap("export", "--docs", tmp_path / "graph.json").out == text
    with pytest.raises(incmap_tui.LoadError, match="nowhere"):
        incmap_tui.load_graph(tmp_path / "nowhere")


def test_a_version_1_export_still_opens():
    assert id_edges(load(ROOT / "tests/stored/graph-v1.json").graph) == {
        ("a.cpp", "b.h"),
        ("b.h", "<map>"),
    }


def test_rdeps_imports_only_what_it_needs():
    code = (
        "import sys; from incmap_tui.cli.main import main; main(['rdeps', 'clock.h', "
        "'--demo']); print(*sys.modules)"
    )
    modules = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "incmap_tui.cli.commands.rdeps" in modules
    assert not {"textual", "networkx", "rich", "tomllib", "tarfile"} & set(modules)
    assert "soupsieve.css_parser" not in modules
    unwanted = {"queries.cuts", "queries.names", "queries.history", "sources.doxygen.from_checkout"}
    assert not unwanted & {name.removeprefix("incmap_tui.") for name in modules}


def test_a_closed_pipe_ends_quietly():
    process = subprocess.Popen(
        [BIN / "incmap", "export", "--demo"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.parametrize(
    ("program", "start", "expected"),
    [("incmap", "cyc", "cycles"), ("incmap-tui", "--no-m", "--no-mouse")],
)
def test_bash_completes(program, start, expected):
    script = f"""eval "$({BIN / program} --completion bash)"
    COMP_WORDS=({program} {start}); COMP_CWORD=1; COMP_LINE="{program} {start}"
    $(complete -p {program} | sed 's/.*-F \\([^ ]*\\).*/\\1/') 2>/dev/null
    echo "${{COMPREPLY[@]}}" """
    assert subprocess.run(
        ["bash", "-c", script], capture_output=True, text=True, check=True
    ).stdout.split() == [expected]


def test_with_no_terminal_the_explorer_prints_plain_text():
    result = subprocess.run(
        [BIN / "incmap-tui", "--demo"], capture_output=True, text=True, check=True
    )
    assert "context.h → dashboard.h" in result.stdout
    assert "\x1b" not in result.stdout + result.stderr


def test_with_no_docs_it_says_what_to_do(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert launch.main([]) == 2
    message = capsys.readouterr().err
    assert all(hint in message for hint in ("docs/html", "--scan", "--demo"))


def test_a_site_weighed_in_lines_equals_its_own_export(incmap, answer, tmp_path):
    (tmp_path / "base.json").write_text(incmap("export", "--demo").out)
    result = answer("diff", tmp_path / "base.json", DEMO, "--weight", "lines")
    assert result["total_before"] == result["total_after"] > 555


def test_an_export_with_exclusions_does_not_claim_to_be_complete(incmap, answer, tmp_path):
    (tmp_path / "part.json").write_text(incmap("export", "--demo", "--exclude", "log.h").out)
    assert answer("deps", "context.h", "--docs", tmp_path / "part.json")["complete"] is False


def test_a_path_is_not_taken_for_a_namesake_at_the_top(incmap, tmp_path):
    write_site({"util.h": ["map"], "src/a.h": []}, tmp_path)
    code, _, err = incmap("deps", "tests/util.h", "--docs", tmp_path)
    assert (code, "tests/util.h: no such file in the docs" in err) == (2, True)


def test_rdeps_of_several_files_counts_one_that_includes_another(answer, tmp_path):
    write_site({"a.h": ["b.h"], "b.h": ["c.h"], "c.h": []}, tmp_path)
    assert answer("rdeps", "b.h", "c.h", "--docs", tmp_path)["all"] == ["a.h", "b.h"]


def test_a_rule_that_guards_no_file_is_an_error(incmap):
    code, _, err = incmap("check", "--demo", "--forbid", "kore/*", "net/*")
    assert (code, err) == (2, "incmap: forbid: kore/* matches no file\n")


def test_piped_the_explorer_marks_what_is_likely(tmp_path, capsys):
    write_site({"a.h": ["b.h"], "b.h": []}, tmp_path / "site")
    text = (tmp_path / "site/a_8h__incl.map").read_text()
    (tmp_path / "one.txt").write_text(text)
    (tmp_path / "many.txt").write_text(text * 11)
    for name, line in (("one.txt", "  b.h  ~likely\n"), ("many.txt", "a.h → b.h  ~likely\n")):
        assert launch.main([str(tmp_path / name)]) == 0
        assert line in capsys.readouterr().out


def test_piped_the_explorer_compares_or_fails(versions, tmp_path, capsys):
    old, new = map(str, versions)
    assert launch.main([new, "--against", old]) == 0
    out = capsys.readouterr().out
    assert ("lib/b.h → lib/c.h" in out, "Type the path" in out) == (True, False)
    (tmp_path / "empty").mkdir()
    assert launch.main([new, "--against", str(tmp_path / "empty")]) == 2
    assert "empty: no Doxygen maps" in capsys.readouterr().err
