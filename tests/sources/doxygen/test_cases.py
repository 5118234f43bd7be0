"""The small projects of ../shared/CASES.md, as real Doxygen documented them."""

import tarfile

import pytest

from benchmarks import published
from benchmarks.reference import SHARED
from incmap_tui.model.graph import Known
from incmap_tui.sources.doxygen.discovery import find_docs
from support import SAMPLES, id_edges, load, needs_shared

GEAR = {("src/main.c", "src/core/gear.h"), ("src/core/gear.h", "<stddef.h>")}
EDGES = {
    "header-title-div": GEAR,
    "xml-inside-html": GEAR,
    "doxyfile-include": GEAR,
    "doxyfile-continued": {("src/main.c", "<stddef.h>")},
    "doxyfile-emptied": {("src/main.c", "<stddef.h>")},
    "folder-with-dash": {("src/old - copy/gear.h", "<stddef.h>")},
    "file-named-dir": {("src/main.c", "src/dir_walker.h")},
    "class-named-source": {("src/main.cpp", "src/lamp.h")},
    "raw-string-include": {("src/light.h", "src/shader.h")},
    "false-self-include": {("src/shim/time.h", "<time.h>"), ("src/geo.cppm", "src/point.cppm")},
}


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cases")
    with tarfile.open(SHARED / "cases.tar.xz") as tar:
        tar.extractall(folder, filter="data")
    return folder / "cases"


@needs_shared
@pytest.mark.parametrize("case", EDGES)
def test_edges(cases, monkeypatch, case):
    monkeypatch.chdir(cases / case)
    project = load(*find_docs())
    assert (id_edges(project.graph), project.problems) == (EDGES[case], [])
    assert set(project.graph.ids) == {end for edge in EDGES[case] for end in edge}


@needs_shared
def test_html_has_the_imports_that_xml_has(cases):
    html, xml = (id_edges(load(cases / "module-imports" / kind).graph) for kind in ("html", "xml"))
    assert (html, len(html)) == (xml, 4)


@needs_shared
@pytest.mark.parametrize("name", ["entities.html", "json-payload.html", "mail.eml"])
def test_escaped_maps(cases, answer, name):
    expected = answer("layers", SAMPLES / "Threadpool.txt")
    assert answer("layers", cases / "escaped-maps" / name) == expected


@needs_shared
def test_a_saved_page_has_project_files_and_is_not_complete(cases, answer):
    (page,) = (cases / "saved-page").rglob("*.html")
    graph = load(page).graph
    assert "SensorHub.h" in [graph.names[node] for node in graph.files()]
    assert not answer("rdeps", "SensorHub.h", "--docs", page)["complete"]


@needs_shared
def test_spdlog_has_no_new_cycles(reference, answer):
    assert answer("diff", reference("spdlog-1.10"), reference("spdlog-1.17"))["new_cycles"] == []


def test_the_published_folder_of_the_benchmark_gives_its_includes(tmp_path):
    includes = published.write_site(tmp_path, 300)
    graph = load(tmp_path).graph
    assert id_edges(graph.certain) == {
        (path, target if "/" in target else f"<{target}>")
        for path, targets in includes.items()
        for target in targets
    }
    assert graph.least_known == Known.ALL
