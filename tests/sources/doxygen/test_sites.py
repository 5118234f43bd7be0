"""The twelve real sites. docs/evidence.md has the measured figures behind these floors."""

import re

import pytest
from lxml import html

from benchmarks import accuracy
from benchmarks.reference import subset
from driving import User
from incmap_tui.sources.doxygen.parsers import pages
from incmap_tui.sources.doxygen.parsers.content_type import parse_one_graph
from incmap_tui.sources.doxygen.parsers.markup import canonical_html
from incmap_tui.sources.doxygen.parsers.svg import read_svg
from incmap_tui.sources.doxygen.parsers.svg_edges import scan_svg
from incmap_tui.sources.registry import open_drawing
from support import id_edges, load, needs_shared

pytestmark = needs_shared
FILE_COUNTS = {
    "armnn": 667,
    "cbmc": 1743,
    "fairport": 25,
    "libaca": 101,
    "libpeconv": 50,
    "nessie": 43,
    "rhythmgame": 164,
    "spdlog-1.10": 86,
    "spdlog-1.17": 90,
    "ubixos-new": 479,
    "ubixos-old": 172,
    "voxelsdk": 188,
}
MANGLED = re.compile(r"_8[a-z]|^a\d{5}")


@pytest.mark.parametrize("name", FILE_COUNTS)
def test_opens_with_real_names(reference, name):
    user = User(reference(name))
    site = user.explorer.workspace.project
    assert len(site.graph.files()) == FILE_COUNTS[name]
    warnings = [note.cause for note in site.notes if note.level != "skipped"]
    assert warnings == []
    sampled = range(0, len(site.drawings), len(site.drawings) // 150 + 1)
    names = [
        *site.graph.ids,
        *(box.name for index in sampled for box in open_drawing(site, index).boxes if box.name),
    ]
    assert [name for name in names if MANGLED.search(name)] == []
    assert "Row 2" in user.pane("main")
    assert "Total" in user.press("enter enter w H enter i v v a p l l d c x t").screen


@pytest.mark.parametrize("name", accuracy.WITH_KEYS)
def test_edges_without_the_dot_files(reference, tmp_path, name):
    site = reference(name)
    score = accuracy.score(accuracy.graph_from(site, tmp_path, *accuracy.ALL_BUT_DOT), site)
    # The key of spdlog 1.17 has the five loops of wrappers that Doxygen bound to themselves.
    assert score.recall >= (0.98 if name == "spdlog-1.17" else 0.999)
    assert score.precision >= 0.995


@pytest.mark.parametrize("name", ["armnn", "cbmc"])
def test_edges_from_maps_alone(reference, tmp_path, name):
    graph = accuracy.graph_from(reference(name), tmp_path, ".map")
    certain, everything = (accuracy.score(g, reference(name)) for g in (graph.certain, graph))
    assert (certain.precision >= 0.999, certain.recall >= 0.96) == (True, True), certain
    assert (everything.precision >= 0.96, everything.recall >= 0.98) == (True, True), everything


def test_each_armnn_map_alone(reference, tmp_path):
    counts = accuracy.lone_maps(reference("armnn"), tmp_path)
    assert counts["explained"] / counts["boxes"] >= 0.97
    assert counts["true deduced"] / counts["deduced"] >= 0.999


@pytest.mark.parametrize(("name", "share_named"), [("armnn", 0.99), ("cbmc", 0.1)])
def test_unlinked_boxes_are_never_named_wrongly(reference, tmp_path, name, share_named):
    counts = accuracy.unlinked_names(reference(name), tmp_path)
    assert counts["named"] / counts["unlinked"] >= share_named
    assert counts["wrong"] == 0


@pytest.mark.parametrize("name", ["fairport", "nessie", "ubixos-old", "voxelsdk", "ubixos-new"])
def test_old_dialects_of_map_agree_with_their_pages(reference, tmp_path, name):
    def stem_edges(graph):
        return {
            (graph.source_ids[a], graph.source_ids[b])
            for a, b in graph.edges()
            if graph.source_ids[b]
        }

    stated = stem_edges(load(reference(name)).graph)
    deduced = stem_edges(load(subset(reference(name), tmp_path, ".map")).graph.certain)
    assert len(deduced & stated) / len(deduced) >= 0.99
    assert len(deduced & stated) / len(stated) >= 0.7


@pytest.mark.parametrize("name", ["spdlog-1.10", "libaca", "nessie", "ubixos-old", "fairport"])
def test_the_fast_page_reader_agrees_with_lxml(reference, name):
    files = [file for file in reference(name).glob("*html") if file.stem not in ("index", "files")]
    assert files
    for file in files:
        page = pages.read_page(file.read_bytes(), file.stem)
        codes = (
            code.text_content()
            for code in html.parse(file).iter("code")
            if code.getnext() is not None and code.getnext().tag == "br"
        )
        assert [i.spelling for i in page.includes] == [
            c[10:-1] for c in codes if c.startswith("#include ")
        ]
        assert pages.read_page(canonical_html(file.read_bytes()), file.stem) == page


def test_stale_maps_open_but_add_nothing(reference, tmp_path):
    site = load(reference("libpeconv"))
    assert all(ref.stale for ref in site.drawings)
    assert id_edges(site.graph) == id_edges(
        load(subset(reference("libpeconv"), tmp_path, ".html")).graph
    )
    assert "No page shows this map" in User(reference("libpeconv")).jump("util.h").pane("main")


def test_spdlog_answers(reference, answer):
    old, new = reference("spdlog-1.10"), reference("spdlog-1.17")
    rdeps = answer("rdeps", "spdlog/common.h", "--docs", old)
    assert (len(rdeps["direct"]), len(rdeps["all"]), rdeps["complete"]) == (34, 66, True)
    why = answer("why", "spdlog/spdlog.h", "<mutex>", "--docs", old)
    assert (len(why["chain"]), len(why["cut"])) == (3, 4)
    diff = answer("diff", old, new)
    changes = ("added_files", "removed_files", "added_includes", "removed_includes")
    assert [len(diff[name]) for name in changes] == [4, 0, 40, 12]
    user = User(old).jump("spdlog/common.h").press("i")
    assert "included by · 1 of 67" in user.pane("main")
    assert "shown" not in user.pane("main")


def test_inline_arrows_join_the_same_boxes_as_those_with_ids(reference):
    found = lost = 0
    for file in reference("rhythmgame").glob("*_8*.html"):
        data = file.read_bytes()
        for direction, graph in pages.read_page(data, file.stem).graphs.items():
            inline = parse_one_graph(data, embedded_as=graph)
            with_ids = parse_one_graph(file.with_name(graph + ".map").read_bytes())
            assert set(inline.arrows) <= set(with_ids.arrows)
            assert inline.arrows_missing or inline.arrows == with_ids.arrows
            assert inline.direction == with_ids.direction == direction
            found, lost = (
                found + len(inline.arrows),
                lost + len(with_ids.arrows) - len(inline.arrows),
            )
    assert lost < found / 100


def test_a_left_over_page_does_not_take_the_live_files_id(reference, answer):
    result = answer("rdeps", "src/sys/include/ubixos/types.h", "--docs", reference("ubixos-old"))
    assert len(result["roots"]) == 77


@pytest.mark.parametrize("name", ["cbmc", "v194-svg", "v1180-svg-truncated"])
def test_scanning_an_svg_finds_what_parsing_it_does(reference, name):
    def content(graph):
        boxes = [(box.href, box.label, box.brief, box.cut_off) for box in graph.boxes]
        return graph.title, boxes, graph.arrows

    files = sorted(reference(name).rglob("*__incl.svg"))[:300]
    scans = {file: scan for file in files if (scan := scan_svg(file.read_bytes()))}
    assert len(scans) > len(files) / 2
    for file, scan in scans.items():
        assert content(scan) == content(read_svg(file.read_bytes()))
