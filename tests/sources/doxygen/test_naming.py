import json
import re
import shutil

import pytest

from benchmarks import naming
from driving import User
from incmap_tui.c_text.standard_headers import ESTABLISHED_HEADERS
from incmap_tui.sources.doxygen.naming.label_sizes import wrap_label
from support import DEMO, ROOT, SAMPLES, copy_of_demo, needs_shared

MAP = DEMO / "server_8cpp__incl.map"


@pytest.fixture
def checkout(tmp_path):
    return shutil.copytree(ROOT / "demo", tmp_path / "tidewatch")


@pytest.fixture
def lone_map(tmp_path):
    return shutil.copy(MAP, tmp_path / "saved.txt")


def unlinked(result):
    boxes = (box for row in result["layers"][1:] for box in row)
    return {box["number"]: box for box in boxes if box["href"] is None}


@pytest.fixture
def truth(answer):
    """From the demo's pages."""
    return {n: box["name"] for n, box in unlinked(answer("layers", MAP, "--demo")).items()}


@pytest.mark.parametrize(
    "lines",
    [
        ("condition_variable",),
        ("arm_compute/runtime", "/IMemoryGroup.h"),
        ("src/armnn/Threadpool.cpp",),
        ("src/backends/cl/ClImport", "TensorHandleFactory.cpp"),
    ],
)
def test_labels_wrap_as_doxygen_wraps_them(lines):
    assert wrap_label("".join(lines)) == lines


def test_the_same_version_names_every_box_as_deduced(answer, lone_map, checkout, truth):
    boxes = unlinked(answer("layers", lone_map, "--source", checkout))
    assert len(truth) > 5
    assert {number: box["name"] for number, box in boxes.items()} == truth
    assert {box["name_evidence"] for box in boxes.values()} == {"deduced"}


def test_another_version_gives_likely_names_and_no_wrong_one(answer, lone_map, checkout, truth):
    for header in checkout.rglob("*.h"):
        header.write_text(header.read_text().replace("<string>", "<string_view>"))
    boxes = unlinked(answer("layers", lone_map, "--source", checkout))
    named = {number: box["name"] for number, box in boxes.items() if box["name"]}
    assert named == {number: name for number, name in truth.items() if name != "string"}
    assert {boxes[number]["name_evidence"] for number in named} == {"likely"}
    assert [box["fits"][0] for box in boxes.values() if not box["name"]] == ["string"]


def test_a_map_without_numbers_gets_only_right_names(answer, tmp_path, checkout, truth):
    (tmp_path / "inline").write_text(re.sub(r' id="node\d+"', "", MAP.read_text()))
    by_place = {
        tuple(b["box"]): b["name"] for b in unlinked(answer("layers", MAP, "--demo")).values()
    }
    rows = answer("layers", tmp_path / "inline", "--source", checkout)["layers"]
    named = {tuple(b["box"]): b["name"] for row in rows for b in row if "name_evidence" in b}
    assert named
    assert named.items() <= by_place.items()


def test_without_a_checkout_sizes_are_hints_and_no_nodes(answer, incmap, lone_map, truth):
    for number, box in unlinked(answer("layers", lone_map)).items():
        assert box["name"] is None
        assert truth[number] in box["fits"]
    assert '"external"' not in incmap("export", "--docs", lone_map).out


def test_an_unknown_font_gives_no_hint_and_no_name(incmap, tmp_path, checkout):
    def enlarged(match):
        return 'coords="' + ",".join(str(int(n) * 5 // 4) for n in match[1].split(",")) + '"'

    (tmp_path / "large").write_text(re.sub(r'coords="([^"]*)"', enlarged, MAP.read_text()))
    result = incmap("layers", tmp_path / "large", "--source", checkout, "--json")
    assert {(b["name"], *b["fits"]) for b in unlinked(json.loads(result.out)).values()} == {(None,)}
    assert "the font is unknown" in result.err


def test_another_project_names_nothing_and_says_so(incmap, lone_map, tmp_path):
    (tmp_path / "other/lib").mkdir(parents=True)
    (tmp_path / "other/lib/server.cpp").write_text("#include <string>\n#include <vector>\n")
    result = incmap("layers", lone_map, "--source", tmp_path / "other")
    assert (result.code, "  <" in result.out) == (0, False)
    assert "other: does not fit this map" in result.err


def test_a_named_box_is_one_node_across_maps(answer, incmap, tmp_path, checkout, monkeypatch):
    maps = copy_of_demo(tmp_path / "maps", "server_8cpp__incl.map", "journal_8cpp__incl.map")
    before = sorted((file, file.stat().st_mtime_ns) for file in checkout.rglob("*"))
    monkeypatch.chdir(checkout / "net")  # inside the checkout, with no --source
    roots = answer("rdeps", "<string>", "--docs", maps)["roots"]
    assert roots == ["net/server.cpp", "storage/journal.cpp"]
    assert answer("why", "server.cpp", "<string>", "--docs", maps)["chain"][-1] == "<string>"
    nodes = json.loads(incmap("export", "--docs", maps).out)["nodes"]
    assert {node["id"]: node["path"] for node in nodes}["router.h"] == "net/router.h"
    assert sorted((file, file.stat().st_mtime_ns) for file in checkout.rglob("*")) == before


def test_many_maps_are_named_again_when_the_checkout_changes(answer, tmp_path, checkout):
    maps = copy_of_demo(tmp_path / "maps", "*__incl.map")
    question = "deps", "main.cpp", "--docs", maps, "--source", checkout
    assert "<csignal>" in answer(*question)["direct"]
    assert "<csignal>" in answer(*question)["direct"]
    main = checkout / "app/main.cpp"
    main.write_text(main.read_text().replace("#include <csignal>", ""))
    assert "<csignal>" not in answer(*question)["direct"]


def test_the_explorer_hints_then_names(lone_map, checkout):
    user = User(lone_map)
    assert "fits <" not in user.screen
    assert user.press("G").screen.count("--source") == 1
    assert "fits <" in user.press("space").screen
    user.press("C").answer(checkout).wait_for("Headers named from the checkout")
    assert "unnamed" not in user.screen
    assert "Name deduced, from the checkout" in user.select("<string>").pane("detail")


@needs_shared
def test_the_samples_alone():
    truths = json.loads((SAMPLES / "names.json").read_text())
    standard = sum(
        name in ESTABLISHED_HEADERS for names in truths.values() for name in names.values()
    )
    counts = naming.samples(None)
    assert (counts["named"], counts["fits"], standard) == (0, 140, 140)
    assert counts["among the first three"] >= 105


@needs_shared
def test_the_samples_with_a_checkout(tmp_path):
    counts = naming.samples(naming.write_checkout("armnn-23.08", tmp_path))
    assert counts["named"] >= 165
    assert counts["wrong"] == 0


@needs_shared
@pytest.mark.parametrize(
    ("site", "release", "least_named", "least_right"),
    [
        ("armnn", "armnn-20.08", 0.95, 0.999),
        ("spdlog-1.10", "spdlog-1.10", 0.95, 0.999),
        ("armnn", "armnn-23.08", 0.85, 0.998),
        ("spdlog-1.10", "spdlog-1.15", 0.75, 0.998),
    ],
)
def test_each_map_alone(reference, tmp_path, site, release, least_named, least_right):
    checkout = naming.write_checkout(release, tmp_path)
    counts = naming.each_map_alone(reference(site), tmp_path / "maps", checkout, most=150)
    assert counts["named"] / counts["boxes"] >= least_named
    assert 1 - counts["wrong"] / counts["named"] >= least_right
    assert counts["wrong and deduced"] == 0


@needs_shared
def test_a_checkout_of_another_project(reference, tmp_path):
    checkout = naming.write_checkout("spdlog-1.15", tmp_path)
    counts = naming.each_map_alone(reference("armnn"), tmp_path / "maps", checkout, most=150)
    assert counts["named"] / counts["boxes"] < 0.005
