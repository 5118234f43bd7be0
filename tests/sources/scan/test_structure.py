"""Components, cycles at three levels, and the fixes for an order of folders."""

import random
import tomllib
from itertools import pairwise

import networkx as nx
import pytest
from checkouts import commit, git, texts, write_files

from driving import User
from incmap_tui.analysis.own_files import find_components
from incmap_tui.model.settings import Settings
from incmap_tui.sources.load_all import load_all


@pytest.mark.parametrize(
    ("files", "together"),
    [
        ({"a.h": "", "a.c": ""}, ["a.h a.c"]),
        ({"include/p/a.h": "", "src/a.c": ""}, ["include/p/a.h src/a.c"]),
        ({"include/a.h": "", "db/a.c": "a.h", "tests/a.c": "a.h"}, ["include/a.h db/a.c"]),
        ({"include/a.h": "", "db/a.c": "a.h", "java/a.c": "a.h"}, ["include/a.h db/a.c"]),
        ({"i/a.h": "", "unix/a.c": "a.h", "win/a.c": "a.h"}, ["i/a.h unix/a.c win/a.c"]),
        ({"a.h": "", "a.c": "a.h", "wallet/a.c": "a.h"}, ["a.h a.c"]),
        ({"core/a.h": "", "core/b.c": "", "app/a.c": "core/a.h"}, []),
        ({"x/a.h": "", "x/a.c": "y/a.h", "y/a.h": ""}, ["x/a.h x/a.c"]),
        ({"a.h": "a-inl.h", "a-inl.h": ""}, ["a.h a-inl.h"]),
        ({"a.h": "", "a_impl.h": "a.h", "a_impl.c": "a.h"}, ["a_impl.h a_impl.c"]),
    ],
)
def test_a_component_is_a_header_with_its_own_files(top, files, together):
    graph = load_all([str(write_files(top, texts(files)))], Settings(scan=True)).graph
    found = [[graph.ids[node] for node in nodes] for nodes in find_components(graph)]
    assert [" ".join(names) for names in found if len(names) > 1] == together


def random_project(chance):
    """Component `c7` is `d1/c7.h` and `d1/c7.c`."""
    stems = [f"d{number % 3}/c{number}" for number in range(9)]
    files = {stem + suffix: set() for stem in stems for suffix in (".h", ".c")}
    for stem in stems:
        files[stem + ".c"].add(stem + ".h")
    for _ in range(chance.randrange(8, 22)):
        source, target = chance.sample(stems, 2)
        files[source + chance.choice([".h", ".c"])].add(target + ".h")
    return files


def written(files):
    return texts({path: " ".join(sorted(names)) for path, names in files.items()})


GROUP_OF = {"file": str, "component": lambda path: path[:-2], "folder": lambda path: path[:2]}


def oracle(files, level):
    group, graph = GROUP_OF[level], nx.DiGraph()
    for source, targets in files.items():
        for a, b in ((group(source), group(target)) for target in targets):
            if a != b:
                graph.add_edge(a, b, count=graph.get_edge_data(a, b, {"count": 0})["count"] + 1)
    return graph


@pytest.mark.parametrize("seed", range(8))
def test_cycles_and_their_loops_against_networkx(top, ask, seed):
    files = random_project(random.Random(seed))
    write_files(top, written(files))
    for level in GROUP_OF:
        graph, cycles = oracle(files, level), ask("cycles", "--by", level)["cycles"]
        tangles = [sorted(part) for part in nx.strongly_connected_components(graph)]
        assert sorted(c["files"] for c in cycles) == sorted(t for t in tangles if len(t) > 1)
        loops = [loop for cycle in cycles for loop in cycle["loops"]]
        pairs = {frozenset(loop["chain"]) for loop in loops if len(loop["chain"]) == 3}
        assert pairs == set(map(frozenset, nx.simple_cycles(graph, length_bound=2)))
        for loop in loops:
            counts = [graph.edges[link]["count"] for link in pairwise(loop["chain"])]
            assert [len(step["includes"]) for step in loop["steps"]] == counts
            assert graph.edges[loop["cheapest"]]["count"] == min(counts)
        graph.remove_edges_from(loop["cheapest"] for loop in loops)
        assert nx.is_directed_acyclic_graph(graph)


@pytest.mark.parametrize("seed", range(8))
def test_a_new_link_fails_exactly_if_it_closes_a_cycle(top, incmap, seed):
    chance = random.Random(seed)
    files = random_project(chance)
    commit(top, written(files) | {".incmap.toml": '[check]\nno-cycles = ["component", "folder"]'})
    for _ in range(4):
        source = chance.choice(sorted(files))
        target = chance.choice([path for path in files if path.endswith("h") and path != source])
        changed = files | {source: files[source] | {target}}
        write_files(top, written(changed))
        closes = False
        for level, group in GROUP_OF.items():
            before, a, b = oracle(files, level), group(source), group(target)
            if a != b and not before.has_edge(a, b):
                closes |= nx.has_path(oracle(changed, level), b, a)
        result = incmap("check", "--since", "HEAD")
        assert result.code == closes
        assert (f"\n{source}:" in result.out) == closes


@pytest.mark.parametrize("seed", range(8))
def test_the_suggested_file_passes_and_needs_every_entry(top, incmap, seed):
    write_files(top, written(random_project(random.Random(seed))))
    text = incmap("check", "--suggest").out
    write_files(top, {".incmap.toml": text})
    assert incmap("check").code == 0
    source, target = tomllib.loads(text)["check"]["allow"][-1]
    write_files(top, {".incmap.toml": text.replace(f'["{source}", "{target}"],', "")})
    assert incmap("check").code == 1


@pytest.mark.parametrize("level", ["file", "component"])
@pytest.mark.parametrize("seed", range(8))
def test_the_suggested_entries_are_links_that_cycles_marks(top, incmap, ask, seed, level):
    rules = f'[check]\nlayers = []\nno-cycles = ["{level}"]'
    files = random_project(random.Random(seed))
    files["d0/c0.h"].add("d0/c3.h")
    files["d0/c3.h"].add("d0/c0.h")
    write_files(top, written(files) | {".incmap.toml": rules})
    marked = [
        include
        for cycle in ask("cycles", "--by", level)["cycles"]
        for loop in cycle["loops"]
        for step in loop["steps"]
        if [step["source"], step["target"]] == loop["cheapest"]
        for include in step["includes"]
    ]
    allowed = tomllib.loads(incmap("check", "--suggest").out)["check"]["allow"]
    assert allowed
    assert [entry for entry in allowed if entry not in marked] == []


@pytest.mark.parametrize(("low", "high"), [("a", "b"), ("b", "a")])
def test_on_a_tie_the_explorer_marks_what_the_suggested_layers_forbid(top, incmap, low, high):
    files = {f"{low}/x.h": "y.h", f"{high}/y.h": "x.h", f"{high}/m.c": "y.h z.h", f"{low}/z.h": ""}
    write_files(top, texts(files))
    allowed = tomllib.loads(incmap("check", "--suggest").out)["check"]["allow"]
    assert allowed == [[f"{low}/x.h", f"{high}/y.h"]]
    assert "✗ x.h" in User(top, scan=True).press("o").pane("main")


def test_a_tangle_with_more_loops_than_are_listed_is_broken_whole(top, incmap):
    rings = {f"{a}{n}.h": f"{b}{n}.h" for n in range(25) for a, b in ("ab", "bc")}
    rings |= {f"c{n}.h": f"a{n}.h a{(n + 1) % 25}.h" for n in range(25)}
    write_files(top, texts(rings))
    write_files(top, {".incmap.toml": incmap("check", "--suggest").out})
    assert incmap("check").code == 0


def test_a_new_tangle_fails_only_at_the_includes_that_must_go(top, ask):
    commit(top, texts({"main.c": ""}) | {".incmap.toml": '[check]\nno-cycles = ["component"]'})
    write_files(top, texts({"a.h": "b.h c.h", "b.h": "c.h", "c.h": "", "c.c": "a.h"}))
    failures = ask("check", "--since", "HEAD")["failures"]
    assert [failure["include"] for failure in failures] == [["c.c", "a.h"]]


def test_a_move_can_close_a_cycle_of_folders_but_a_rename_cannot(top, incmap):
    files = {"a/x.h": "y.h", "b/y.h": "", "c/z.c": "x.h", "c/p.h": "q.h", "d/q.h": "p.h"}
    commit(top, texts(files) | {".incmap.toml": '[check]\nno-cycles = ["folder"]'})
    git(top, "mv", "d", "e")
    assert incmap("check", "--since", "HEAD").code == 0
    git(top, "mv", "c/z.c", "b/z.c")
    assert "new cycle of 2 folders: b → a → b" in incmap("check", "--since", "HEAD").out


LAYERS = '[check]\nlayers = ["app", "ui | net", "core"]\n'
MISPLACED = {
    "app/main.c": "app/types.h core/a.h ui/w.h net/s.h",
    "app/types.h": "",
    "ui/w.h": "app/types.h core/a.h",
    "net/s.h": "core/a.h core/b.h",
    "core/a.h": "app/types.h",
    "core/b.h": "app/types.h ui/w.h",
}


def test_a_move_removes_what_it_says(top, ask):
    write_files(top, texts(MISPLACED) | {".incmap.toml": LAYERS})
    fixes = ask("dirs", "--fixes")
    move = fixes["moves"][0]
    assert (move["component"], move["target"], move["removes"]) == ("app/types", "core", 3)
    assert fixes["upward"] == len(ask("check")["failures"]) == 4
    (top / "app/types.h").unlink()
    moved = {
        path.replace("app/t", "core/t"): names.replace("app/t", "core/t")
        for path, names in MISPLACED.items()
    }
    write_files(top, texts(moved))
    assert len(ask("check")["failures"]) == 1


def test_why_takes_globs_and_folders(top, ask, incmap):
    write_files(top, texts(MISPLACED))
    found = ask("why", "net", "app/*")
    assert found["chain"] == ["net/s.h", "core/a.h", "app/types.h"]
    assert len(found["cut"]) == 2
    assert ask("why", "core/*", "types.h")["cut"] == [
        ["core/a.h", "app/types.h"],
        ["core/b.h", "app/types.h"],
        ["ui/w.h", "app/types.h"],
    ]
    assert [incmap("why", "ui", end).code for end in ("net", "nett/*")] == [1, 2]


def test_the_explorer_shows_the_declared_layers(top):
    settings = LAYERS + 'allow = [["core/b.h", "ui/w.h"]]'
    write_files(top, texts(MISPLACED) | {".incmap.toml": settings})
    user = User(top, scan=True)
    assert "1 among 4 folders" in user.screen
    detail = user.jump("core/a.h").press("j").pane("detail")
    assert "Breaks a rule: layer core must not include app" in detail
    assert "! 3 upward includes · ✓ 1 allowed" in user.press("d").screen
    assert "Why core includes app" in user.press("w").screen
    assert "! 1 upward include ·" in user.press("H x").screen
    assert "3 app/types → core" in user.press("u v").pane("main")
    assert "Cycles (1) · of folders" in user.press("o").screen


def test_the_matrix_names_all_of_24_columns_at_80x24(top):
    names = [f"folder_{number:02}" for number in range(24)]
    write_files(top, texts({f"{a}/x.h": f"{b}/x.h" for a, b in pairwise([*names, names[0]])}))
    user = User(top, scan=True, size=(80, 24)).press("d")
    titles = "".join(user.pane_lines("main")[:4])
    titles += "".join(user.press("h " * 24).pane_lines("main")[:4])
    titles += "".join(user.press("l " * 12).pane_lines("main")[:4])
    assert [name for name in names if name + "↓" not in titles] == []
