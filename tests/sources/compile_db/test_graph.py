"""A build's graph and costs, held to what the real compilers say."""

import json
import shutil
import subprocess

import pytest

from incmap_tui import load_graph
from projects import Project, require
from support import DEMO, ROOT

FILES = {
    "core/base.h": "#pragma once\n#include <string>\n#include <stddef.h>\n",
    "core/mode.h": (
        '#ifndef MODE_H\n#define MODE_H\n#include "base.h"\n#ifdef HEAVY\n#include <map>\n'
        '#include "core/extra.h"\n#endif\n#endif\n'
    ),
    "core/extra.h": "#pragma once\nint extra();\n",
    "app/one.cpp": (
        '// one\n#include "../core/base.h"\n#include "core/mode.h"\n#define LIST <list>\n'
        '#include LIST\nconst char *shader = R"(\n#include "core/mode.h"\n#include <set>\n)";\n'
    ),
    "app/two.cpp": '#include "core/mode.h"\n\n\n\n\n\n\n\n\n\n\n#include <core/base.h>\n',
    "app/plain.c": '#include <limits.h>\n#include "core/extra.h"\n',
}


@pytest.fixture
def mixed(project):
    project.write(FILES).compile("app/one.cpp", "-std=c++11").compile("app/plain.c")
    return project.compile("app/two.cpp", "-std=c++17 -DHEAVY")


def test_each_source_files_headers_are_the_compilers(mixed, answer):
    graph = load_graph(build=mixed.build)
    for entry in mixed.entries["build"]:
        found = answer("deps", entry["file"], "--build", mixed.build)
        paths = {str(mixed.top / graph.nodes[node]["path"]) for node in found["all"]}
        assert (paths, found["complete"]) == (mixed.headers_by_compiler(entry), True)


def test_includes_have_their_lines_even_those_that_guards_skip(mixed):
    graph = load_graph(build=mixed.build / "compile_commands.json")
    lines = {
        (source, target): fields.get("line")
        for source, target, fields in graph.edges(data=True)
        if source.endswith((".cpp", "mode.h")) and not fields.get("forced")
    }
    assert lines == {
        ("app/one.cpp", "core/base.h"): 2,
        ("app/one.cpp", "core/mode.h"): 3,
        ("app/one.cpp", "<list>"): 5,
        ("app/two.cpp", "core/mode.h"): 1,
        ("app/two.cpp", "core/base.h"): 12,
        ("core/mode.h", "core/base.h"): 3,
        ("core/mode.h", "<map>"): 5,
        ("core/mode.h", "core/extra.h"): 6,
    }
    assert graph.nodes["<map>"]["kind"] == "external"
    assert graph.nodes["<map>"]["path"].startswith("/")


def test_savings_match_really_removing_the_line(mixed, answer):
    ranking, total = answer("cuts", "--build", mixed.build), mixed.real_bytes()
    assert (ranking["unit"], ranking["roots"], ranking["total"]) == ("bytes", 3, total)
    assert len(ranking["cuts"]) >= 6
    for cut in ranking["cuts"]:
        lines = FILES[cut["source"]].split("\n")
        lines[cut["line"] - 1] = ""
        mixed.write({cut["source"]: "\n".join(lines)})
        assert cut["saves"] == pytest.approx(total - mixed.real_bytes(), rel=0.05, abs=400), cut
        mixed.write({cut["source"]: FILES[cut["source"]]})


def test_a_plans_total_is_that_of_the_ranking_after_it(mixed, answer):
    first = answer("cuts", "--build", mixed.build)["cuts"][0]
    after = answer("cuts", "--build", mixed.build, "--cut", first["source"], first["target"])
    assert after["total_before"] - after["total"] == after["planned"][0]["saves"] == first["saves"]
    assert answer("top", "--build", mixed.build)["total"] == after["total_before"]


def test_answers_hold_for_each_file_under_its_own_flags(mixed, answer, incmap):
    build = "--build", mixed.build
    assert answer("rdeps", "extra.h", *build)["roots"] == ["app/plain.c", "app/two.cpp"]
    assert answer("why", "two.cpp", "<map>", *build)["chain"][1] == "core/mode.h"
    assert incmap("why", "one.cpp", "<map>", *build).code == 1
    assert incmap("check", "--forbid", "one.cpp", "<map>", *build).code == 0
    assert incmap("check", "--forbid", "two.cpp", "<map>", *build).code == 1
    top = {row["id"]: row for row in answer("top", "--limit", "0", *build)["files"]}
    assert (top["<map>"]["roots"], top["<map>"]["included_by"]) == (1, 2)


def test_the_insides_of_system_headers_are_folded_and_never_cut(mixed, answer, incmap):
    build = "--build", mixed.build
    for command in (["deps", "two.cpp"], ["top", "--limit", "0"], ["export", "--format", "dot"]):
        assert "bits/" not in incmap(*command, *build).out
        assert "bits/" in incmap(*command, *build, "--system-headers").out
    assert "bits/" in incmap("deps", "<map>", *build).out
    cuts = answer("cuts", "--limit", "0", *build)["cuts"]
    assert not [cut for cut in cuts if cut["source"].startswith("<") or not cut["line"]]
    assert answer("cycles", *build)["cycles"] == []
    assert answer("why", "two.cpp", "<bits/stl_tree.h>", *build)["cut"] == [
        ["core/mode.h", "<map>"]
    ]
    assert (
        "no line of the project"
        in incmap("cuts", "--cut", "<map>", "<bits/stl_tree.h>", *build).err
    )


def test_other_units_remain(mixed, answer):
    entries = mixed.entries["build"]
    files = answer("top", "--build", mixed.build, "--weight", "files")
    assert files["total"] == sum(len(mixed.headers_by_compiler(entry)) + 1 for entry in entries)
    lines = answer("top", "--build", mixed.build, "--weight", "lines")
    assert (lines["unit"], lines["unweighed"]) == ("lines", 0)


def test_bytes_need_a_build(incmap):
    assert "only a build or a scan gives bytes" in incmap("top", "--demo", "--weight", "bytes").err


def test_a_file_compiled_twice_costs_twice(project, answer):
    project.write({"a.cpp": '#ifdef B\n#include "b.h"\n#endif\nint a;\n', "b.h": "int bb;"})
    project.compile("a.cpp a.cpp").compile("a.cpp", "-DB")
    ranking = answer("cuts", "--build", project.build)
    assert (ranking["roots"], ranking["total"], ranking["cuts"][0]["saves"]) == (1, 21, 6)


def test_a_forced_include_is_read_and_never_offered(project, answer):
    project.write({"a.cpp": "int a;", "first.h": '#include "b.h"', "b.h": "int b;", "m.h": ""})
    project.compile("a.cpp", "-include first.h -imacros m.h")
    assert {"first.h", "m.h"} <= set(answer("deps", "a.cpp", "--build", project.build)["direct"])
    cuts = answer("cuts", "--build", project.build)["cuts"]
    assert [(cut["source"], cut["target"]) for cut in cuts] == [("first.h", "b.h")]


@pytest.mark.parametrize("folder", ["../../sdk", "_deps"], ids=["outside", "fetched"])
def test_a_header_given_by_isystem_is_a_system_header(project, folder):
    project.write({"a.cpp": "#include <v/v.h>"})
    project.write({f"build/{folder}/v/v.h": '#include "w.h"', f"build/{folder}/v/w.h": ""})
    graph = load_graph(build=project.compile("a.cpp", f"-isystem {folder}").build)
    assert graph.has_edge("a.cpp", "<v/v.h>") and graph.has_edge("<v/v.h>", "<v/w.h>")


@pytest.mark.parametrize(
    "way",
    [
        *("CPATH=inc gcc", "C_INCLUDE_PATH=inc gcc", "gcc -isystem inc", "gcc -idirafter inc"),
        "gcc -iprefix ./ -iwithprefixbefore inc",
    ],
)
def test_a_folder_in_the_checkout_is_the_projects_however_it_is_searched(gcc_project, way):
    gcc_project.write({"a.c": "#include <p.h>", "inc/p.h": '#include "q.h"', "inc/q.h": ""})
    gcc_project.add_entry(directory="..", file="a.c", command=f"{way} -c a.c")
    assert load_graph(build=gcc_project.build).has_edge("inc/p.h", "inc/q.h")


def test_a_framework_keeps_its_spelling(tmp_path):
    kit = {"Kit.h": "#pragma once\n#include <Kit/Part.h>\n", "Part.h": ""}
    project = Project(tmp_path / "project", "clang++")
    project.write({f"Fw/Kit.framework/Headers/{name}": text for name, text in kit.items()})
    project.write({"a.c": '#include <Kit/Kit.h>\n#include "a.h"', "a.h": "#include <Kit/Kit.h>"})
    graph = load_graph(build=project.compile("a.c", "-F../Fw").build)
    assert graph.has_edge("a.h", "Fw/Kit.framework/Headers/Kit.h")
    (project.top / "Fw").rename(tmp_path / "Fw")
    graph = load_graph(build=project.build, add_flags=[f"-F{tmp_path}/Fw"])
    assert graph.has_edge("<Kit/Kit.h>", "<Kit/Part.h>")


def test_lines_after_a_line_directive_are_the_real_ones(project):
    text = (
        '#line 50 "parse.y"\n#include "a.h"\n#if 0\n#line 7\n#endif\n#ifdef NO\n#include "b.h"\n'
        '#endif\n#include "b.h"\n# 2 "x.y"\n#define C "c.h"\n#include C\n'
    )
    project.write({"m.cpp": text, "a.h": "", "b.h": "", "c.h": ""})
    graph = load_graph(build=project.compile("m.cpp").build)
    assert [graph.edges["m.cpp", name]["line"] for name in ("a.h", "b.h", "c.h")] == [2, 9, 12]


def test_assembly_and_headers_that_are_compiled_alone_are_roots(project, answer):
    files = {"m.c": '#include "a.h"', "start.S": '#include "a.h"', "x.s": '#include "a.h"'}
    project.write(files | {"a.h": "", "alone.h": '#include "a.h"'})
    project.compile("m.c start.S a.h alone.h").compile("x.s", "-x assembler-with-cpp")
    found = answer("rdeps", "a.h", "--build", project.build)
    assert (found["roots"], found["complete"]) == (["alone.h", "m.c", "start.S", "x.s"], True)


def test_a_framework_beside_the_checkout_does_not_move_its_top(gcc_project):
    gcc_project.write({"src/m.c": '#include "../../fw/f.h"'})
    gcc_project.write(dict.fromkeys(["../fw/f.h", "../fw/f.c", "../fw/g.c"], ""))
    graph = load_graph(build=gcc_project.compile("src/m.c ../fw/f.c ../fw/g.c").build)
    assert graph.has_edge("src/m.c", "../fw/f.h")


def test_copies_that_pragma_once_skips_leave_no_gap(project, answer):
    project.write({"m.cpp": '#include "a.h"\n#include "b.h"\n', "a.h": "#pragma once\n"})
    shutil.copy2(project.top / "a.h", project.top / "b.h")
    assert answer("deps", "m.cpp", "--build", project.compile("m.cpp").build)["complete"]


def test_odd_names_survive(project):
    name = "a b/é[x]$(y).h"
    project.write({"m.cpp": f'#include "{name}"\n#include "{name}"\n', name: "#pragma once\n"})
    graph = load_graph(build=project.compile("m.cpp").build)
    assert graph.edges["m.cpp", name]["line"] == 1


def test_a_database_in_a_folder_with_symbols(tmp_path):
    project = Project(tmp_path / "a→b©", "g++").write({"m.cpp": '#include "m.h"', "m.h": ""})
    entries = project.compile("m.cpp").entries["build"]
    project.write({"build/compile_commands.json": json.dumps(entries, ensure_ascii=False)})
    assert load_graph(build=project.build).has_edge("m.cpp", "m.h")


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"src/a.cpp": ""}, {"src/a.cpp"}),
        ({"app/a.cpp": '#include "../b/b.h"', "b/b.h": ""}, {"app/a.cpp", "b/b.h"}),
        ({"x/y/a.cpp": "", "x/Makefile": "", "Makefile": ""}, {"x/y/a.cpp"}),
        ({"a.cpp": '#include "build/made.h"', "build/made.h": ""}, {"a.cpp", "build/made.h"}),
    ],
)
def test_ids_start_at_the_top_folder_without_version_control(gcc_project, files, expected):
    (gcc_project.top / ".git").rmdir()
    graph = load_graph(build=gcc_project.write(files).compile(next(iter(files))).build)
    assert {node for node in graph if not node.startswith("<")} == expected


def test_the_rest_of_a_checkout_is_the_projects_too(gcc_project):
    cache = f"CMAKE_HOME_DIRECTORY:INTERNAL={gcc_project.top}/app\n"
    gcc_project.write({"app/a.cpp": '#include "b.h"', "b.h": "", "build/CMakeCache.txt": cache})
    assert load_graph(build=gcc_project.compile("app/a.cpp").build).has_edge("a.cpp", "../b.h")


def test_source_sets_where_ids_start(gcc_project):
    gcc_project.write({"app/a.cpp": '#include "b.h"', "b.h": ""}).compile("app/a.cpp")
    graph = load_graph(build=gcc_project.build, source=gcc_project.top / "app")
    assert graph.has_edge("a.cpp", "../b.h")


def test_an_export_is_a_baseline_elsewhere(tmp_path, incmap, answer):
    files = FILES | {"app/two.cpp": '#include "core/mode.h"\nconst char *here = __FILE__;\n'}
    old, new = (Project(tmp_path / name, "g++").write(files) for name in ("a", "far/away/b"))
    for side in (old, new):
        side.compile("app/one.cpp").compile("app/two.cpp", "-DHEAVY")
    baseline = tmp_path / "base.json"
    baseline.write_text(incmap("export", "--build", old.build).out)
    ranking = answer("cuts", "--build", old.build)
    shutil.rmtree(old.top)
    assert answer("cuts", "--docs", baseline) == ranking
    check = "check", "--baseline", baseline, "--build", new.build, "--max-growth", "0"
    assert incmap(*check).code == 0
    new.write({"core/extra.h": "#pragma once\nint extra();int more;\n"})
    assert (incmap(*check).code, "bytes" in incmap(*check).out) == (1, True)
    changes = answer("diff", baseline, "--build", new.build)
    assert (changes["unit"], changes["total_after"] - changes["total_before"]) == ("bytes", 8)
    new.write({"app/one.cpp": '#include "not_made_yet.h"'})
    assert "the total grew" in incmap(*check).out  # a file that fails hides no growth
    result = incmap(*check[:-1], "50%")
    assert (result.code, "growth is unknown: app/one.cpp" in result.out) == (1, True)


def test_docs_are_no_baseline_for_a_builds_growth(gcc_project, incmap):
    gcc_project.write({"a.cpp": ""}).compile("a.cpp")
    result = incmap("check", "--baseline", DEMO, "--build", gcc_project.build, "--max-growth", "1")
    assert (result.code, "Only one side is a build" in result.err) == (2, True)


def test_redundant_includes_hold_in_every_compilation(project, answer):
    files = {
        "x.h": "#pragma once\n",
        "always.h": '#include "x.h"\n',
        "sometimes.h": '#ifdef X\n#include "x.h"\n#endif\n',
        "a.h": '#include "always.h"\n#include "x.h"\n',
        "b.h": '#include "sometimes.h"\n#include "x.h"\n',
        "m.cpp": '#include "a.h"\n#include "b.h"\n',
    }
    project.write(files).compile("m.cpp").compile("m.cpp", "-DX")
    assert answer("cuts", "--redundant", "--build", project.build)["redundant"] == [
        {"source": "a.h", "target": "x.h", "through": "always.h", "line": 2}
    ]


def test_the_demo_builds_and_joins_its_docs(tmp_path, incmap, answer):
    for program in ("cmake", "make", "g++"):
        require(program)
    subprocess.run(["cmake", "-S", ROOT / "demo", "-B", tmp_path], check=True, capture_output=True)
    both = "--demo", "--build", tmp_path
    ranking = answer("cuts", *both)
    assert ranking == answer("cuts", "--build", tmp_path)
    assert (ranking["cuts"][0]["source"], ranking["cuts"][0]["line"]) == ("core/context.h", 8)
    drawn, alone = (answer("layers", "context.h", *inputs) for inputs in (both, ["--demo"]))
    assert (drawn["drawn_by_doxygen"], drawn["layers"]) == (True, alone["layers"])
    assert json.loads(incmap("export", *both).out)["nodes"][0]["stem"] == "logger_8cpp"
