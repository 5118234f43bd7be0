"""Joining sources, on the demo and on small sites made here."""

import re

import pytest

from benchmarks.synthetic import project, write_site
from incmap_tui.sources.doxygen.parsers.pages import read_page
from support import DEMO, ROOT, copy_of_demo, id_edges, load


def source_edges():
    source = ROOT / "demo"
    return {
        (file.relative_to(source).as_posix(), target.strip('"'))
        for file in (*source.rglob("*.h"), *source.rglob("*.cpp"))
        for target in re.findall(r"^#include (\S+)", file.read_text(), re.M)
    }


def test_the_demo_is_true_to_its_source():
    assert id_edges(load(DEMO).graph) == source_edges()


def test_listings_alone_give_the_graph(tmp_path):
    assert id_edges(load(copy_of_demo(tmp_path, "*_source.html")).graph) == source_edges()


def test_maps_alone_give_the_includes_between_files(tmp_path, answer):
    graph = load(copy_of_demo(tmp_path, "*.map")).graph
    assert id_edges(graph.certain) == {edge for edge in source_edges() if edge[1][0] != "<"}
    assert answer("rdeps", "clock.h", "--docs", tmp_path)["complete"] is False


@pytest.mark.parametrize("seed", range(3))
def test_nothing_false_is_deduced_on_generated_sites(tmp_path, seed):
    includes = project(300, seed)
    for page in write_site(includes, tmp_path).glob("*.html"):
        page.unlink()
    found = id_edges(load(tmp_path).graph.certain)
    truth = {(a, b) for a, targets in includes.items() for b in targets if b in includes}
    assert found <= truth
    assert len(found) > 0.9 * len(truth)


def test_two_sites_keep_their_files_apart(tmp_path):
    write_site({"a.h": ["b.h", "map"], "b.h": []}, tmp_path / "v1" / "html")
    write_site({"a.h": ["map"], "b.h": ["a.h"]}, tmp_path / "v2" / "html")
    expected = {
        ("v1:a.h", "v1:b.h"),
        ("v2:b.h", "v2:a.h"),
        ("v1:a.h", "<map>"),
        ("v2:a.h", "<map>"),
    }
    assert (
        id_edges(load(tmp_path).graph)
        == id_edges(load(tmp_path / "v1", tmp_path / "v2").graph)
        == expected
    )


def test_a_stale_map_does_not_override_pages(tmp_path):
    write_site({"a.h": ["b.h"], "b.h": [], "gone.h": ["a.h"]}, tmp_path)
    (tmp_path / "gone_8h.html").unlink()
    site = load(write_site({"a.h": [], "b.h": ["map"]}, tmp_path))
    assert id_edges(site.graph) == {("b.h", "<map>")}
    assert {ref.file for ref in site.drawings if not ref.stale} == {"b_8h__incl.map"}
    assert len(site.drawings) == 5


def test_a_missing_page_is_made_up_for_by_maps_and_says_so(tmp_path, answer):
    write_site({"a.cpp": ["b.h"], "b.h": ["c.h", "map"], "c.h": []}, tmp_path)
    (tmp_path / "b_8h.html").unlink()
    result = answer("deps", "a.cpp", "--docs", tmp_path)
    assert (result["all"], result["complete"]) == (["b.h", "c.h"], False)


def test_a_map_of_unknown_direction_claims_only_likely_edges(tmp_path, answer):
    write_site({"a.h": ["b.h"], "b.h": []}, tmp_path)
    result = answer("layers", (tmp_path / "a_8h__incl.map").rename(tmp_path / "saved.txt"))
    assert (result["direction_assumed"], result["edges"][0]["evidence"]) == (True, "likely")


@pytest.mark.parametrize("stem", ["a00012", "b_8h"])
@pytest.mark.parametrize(
    "form", ["{} File Reference", "Référence du fichier {}", "{}-Dateireferenz", "{} 文件参考"]
)
def test_translated_titles(stem, form):
    title, heading = form.format("src/a/b.h"), form.format("b.h")
    page = f'<title>My: App: {title}</title><div class="title">{heading}</div></html>'
    assert read_page(page.encode(), stem).path == "src/a/b.h"


def write_listing(folder, stem, path, *lines):
    body = "".join(
        f'<div class="line"><a name="l{n:05}"></a><span class="lineno">{n}</span>{line}</div>\n'
        for n, line in enumerate(lines or [""], 1)
    )
    name = path.rpartition("/")[2]
    head = f'<title>P: {path} Source File</title><div class="title">{name}</div>'
    (folder / f"{stem}_source.html").write_text(f"{head}{body}</html>")


def test_a_listings_links_count_only_where_the_spelling_agrees(tmp_path, answer):
    write_listing(tmp_path, "a_2util_8h", "a/util.h")
    write_listing(tmp_path, "b_2util_8h", "b/util.h", "#include &quot;../a/util.h&quot;")
    write_listing(
        tmp_path,
        "x_8h",
        "a/x.h",
        '#include &quot;<a class="code" href="b_2util_8h.html">util.h</a>&quot;',
        '#include &lt;string&gt; struct <a class="code" href="structS.html">S</a>;',
    )
    expected = {("a/x.h", "a/util.h"), ("a/x.h", "<string>"), ("b/util.h", "a/util.h")}
    assert id_edges(load(tmp_path).graph) == expected
    assert (
        answer("rdeps", "a/util.h", "--docs", tmp_path)["complete"] is False
    )  # no source file is here


def test_pages_with_a_double_extension(tmp_path):
    for page in write_site({"a.cpp": ["class_b.h"], "class_b.h": ["map"]}, tmp_path).glob("*.html"):
        page.with_suffix(".en.html").write_text(page.read_text().replace(".html", ".en.html"))
        page.unlink()
    assert id_edges(load(tmp_path).graph) == {("a.cpp", "class_b.h"), ("class_b.h", "<map>")}


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("ISO-8859-2", "łódź.h"),
        ("KOI8-R", "файл.h"),
        ("Shift_JIS", "日本.h"),
        ("UTF-16", "größe.h"),
    ],
)
def test_xml_is_read_in_the_encoding_that_it_declares(tmp_path, encoding, name):
    text = (
        f'<?xml version="1.0" encoding="{encoding}"?><doxygen><compounddef id="a_8h" kind="file">'
        f"<compoundname>a.h</compoundname><includes>{name}</includes></compounddef></doxygen>"
    )
    (tmp_path / "a_8h.xml").write_bytes(text.encode(encoding))
    assert id_edges(load(tmp_path).graph) == {("a.h", f"<{name}>")}
