import json
import os
import random
import resource
import subprocess

import pytest

from benchmarks.synthetic import map_text, write_site
from driving import User
from fuzz import check_file, mutate, seed_files
from incmap_tui.model.progress import no_progress
from incmap_tui.sources.doxygen.inputs import DoxygenInputs
from incmap_tui.sources.merge import merge
from support import BIN, DEMO, copy_of_demo, id_edges, load

MAP = (DEMO / "context_8h__incl.map").read_text()
BAD_FILES = {
    "a linker map": b"Memory Configuration\n\nLinker script and memory map\n .text 0x0\n",
    "a JavaScript source map": b'{"version":3,"sources":["a.js"],"mappings":"AAAA"}',
    "a binary file": b"\x7fELF\x02\x01\x00\x00" * 9,
    "an empty file": b"",
    "a class, call or directory graph": b'<area href="$classB.html" coords="1,2,3,4">',
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_named_bad_file_gets_one_line(incmap, tmp_path, cause):
    (tmp_path / "x.map").write_bytes(BAD_FILES[cause])
    code, out, err = incmap("layers", tmp_path / "x.map")
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert f"{tmp_path}/x.map: {cause}" in err


def test_the_rest_still_answers_beside_a_named_bad_file(incmap, tmp_path):
    code, out, err = incmap("deps", "clock.h", "--demo", "--docs", tmp_path / "nowhere", "--json")
    assert (code, json.loads(out)["all"]) == (2, ["<chrono>"])
    assert "nowhere: no such file" in err


def test_bad_files_in_a_folder_are_skipped_and_listed(tmp_path):
    copy_of_demo(tmp_path)
    for number, content in enumerate(BAD_FILES.values()):
        (tmp_path / f"bad{number}.map").write_bytes(content)
    os.mkfifo(tmp_path / "pipe_8h.html")
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "self.map").symlink_to(tmp_path / "self.map")
    (tmp_path / "gone_8h.html").symlink_to(tmp_path / "nothing")
    user = User(tmp_path).press("!")
    assert id_edges(user.explorer.workspace.graph) == id_edges(load(DEMO).graph)
    for cause in (
        *BAD_FILES,
        "pipe_8h.html: not a regular file",
        "self.map: too many",
        "gone_8h.html: no such",
    ):
        assert cause in user.pane("main")


def test_files_that_vanish_after_listing(tmp_path):
    inputs = DoxygenInputs([str(copy_of_demo(tmp_path))], no_progress, None)
    for name in ("context_8h.html", "context_8h_source.html", "context_8h__incl.map"):
        (tmp_path / name).unlink()
    site = merge(inputs.read(no_progress))
    assert len(site.notes) == 3
    assert ("core/context.h", "report/dashboard.h") in id_edges(site.graph)


def test_a_map_that_vanishes_after_loading_falls_back_to_own_rows(tmp_path):
    user = User(copy_of_demo(tmp_path))
    (tmp_path / "context_8h__incl.map").unlink()
    assert "cannot be read" in user.jump("context.h").pane("main")
    assert "dashboard.h" in user.pane("main")


@pytest.mark.parametrize(
    ("text", "boxes", "warning"),
    [
        (MAP[: MAP.index("coords", MAP.index('id="node3"'))], None, "ends in the middle"),
        (
            MAP.replace("</map>", '<area coords="1,2"/><area id="node2" coords="1,2,3,4"/></map>'),
            41,
            "2 bad areas",
        ),
    ],
)
def test_damaged_maps_yield_what_they_hold(incmap, tmp_path, text, boxes, warning):
    (tmp_path / "x.map").write_text(text)
    code, out, err = incmap("layers", tmp_path / "x.map", "--json")
    assert (code, sum(map(len, json.loads(out)["layers"]))) == (0, boxes or text.count("/>"))
    assert warning in err


@pytest.mark.parametrize("text", ["", "base referer\n", '<map id="G" name="G">\n</map>\n'])
def test_doxygens_own_empty_maps_are_ordinary(incmap, tmp_path, text):
    (tmp_path / "a_8h__incl.map").write_text(text)
    code, out, err = incmap("layers", tmp_path / "a_8h__incl.map", "--json")
    assert (code, json.loads(out)["root"], json.loads(out)["layers"], err) == (0, "a.h", [], "")


def run_capped(*arguments):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    return subprocess.run(
        [BIN / "incmap", *arguments], capture_output=True, text=True, preexec_fn=cap, check=False
    )


def flat_map(boxes):
    areas = (
        f'<area shape="rect" id="node{n}" coords="{n},{80 * (n > 1)},{n},99"/>'
        for n in range(1, boxes + 1)
    )
    return f'<map id="a.cpp">{"".join(areas)}</map>'


def test_limits_are_refused_under_caps_on_memory_and_time(tmp_path):
    with open(tmp_path / "huge.map", "wb") as file:
        file.truncate(8 << 30)
    (tmp_path / "many.map").write_text(flat_map(100_001))
    (tmp_path / "tags.map").write_text('<map id="a.h">' + "<b>" * 20_000_000)
    (tmp_path / "maps.map").write_text('<map id="a.h"></map>' * 3_000_000)
    for name, limit in (
        ("maps", "10,000 maps"),
        ("huge", "64 MB"),
        ("many", "100,000 boxes"),
        ("tags", "2,000,000 tags"),
    ):
        result = run_capped("layers", tmp_path / f"{name}.map")
        assert (result.returncode, result.stderr.count("\n")) == (2, 1)
        assert limit in result.stderr


def test_the_largest_map_is_read_under_those_caps(tmp_path):
    (tmp_path / "most.map").write_text(flat_map(100_000))
    assert "100,000 boxes in 2 rows" in run_capped("layers", tmp_path / "most.map").stdout


def test_a_chain_ten_thousand_deep(tmp_path):
    chain = {f"h{n}.h": [f"h{n + 1}.h"] for n in range(10_000)} | {"h10000.h": []}
    site = write_site(chain, tmp_path / "site", maps=False)

    def result(*arguments):
        return json.loads(run_capped(*arguments, "--json").stdout)

    assert len(result("why", "h0.h", "h10000.h", "--docs", site)["chain"]) == 10_001
    assert result("cuts", "--docs", site)["cuts"][0]["saves"] == 5000 * 5001
    assert result("cycles", "--docs", site)["cycles"] == []
    assert "10,000 in all" in run_capped("deps", "h0.h", "--docs", site).stdout
    assert "h10000.h" in User(site).jump("h0.h").press("G w").pane("main")
    stems = {name: name.replace(".", "_8") for name in chain}
    (tmp_path / "h0_8h__incl.map").write_text(map_text("h0.h", chain, stems, limit=20_000))
    assert len(result("layers", tmp_path / "h0_8h__incl.map")["edges"]) == 10_000


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("a_8h.xml", b">b.h<", b">b&#xD800;.h<"),
        ("chart_8h.html", b'<div class="title">', b"<div class='title' id='\x1b'>"),
    ],
)
def test_what_the_fuzzer_found(tmp_path, name, old, new):
    assert old in seed_files()[name]
    assert check_file(tmp_path / name, seed_files()[name].replace(old, new)) == "loaded"


@pytest.mark.parametrize("seed", range(12))
def test_mutated_files_load_or_are_refused(tmp_path, seed):
    generator = random.Random(seed)
    outcomes = [
        check_file(tmp_path / name, mutate(content, generator))
        for _ in range(12)
        for name, content in seed_files().items()
    ]
    assert {"loaded", "refused"} == set(outcomes)


def test_a_page_cut_inside_a_name_invents_nothing(tmp_path, answer):
    text = (DEMO / "main_8cpp.html").read_text()
    (tmp_path / "main_8cpp.html").write_text(text[: text.index("cstdlib") + 5])
    result = answer("deps", "main.cpp", "--docs", tmp_path)
    assert (result["direct"], result["complete"]) == (["<csignal>"], False)
