"""Parts of a site that real Doxygen made, as browsers and download tools leave them."""

import shutil
import subprocess

import pytest

from support import id_edges, load

pytestmark = pytest.mark.skipif(
    not (shutil.which("doxygen") and shutil.which("dot")), reason="needs doxygen and Graphviz"
)
SOURCES = {
    "mill.c": '#include "wheel.h"\n',
    "pump.c": '#include "wheel.h"\n',
    "wheel.h": "#include <math.h>\n",
}
EDGES = {("mill.c", "wheel.h"), ("pump.c", "wheel.h"), ("wheel.h", "<math.h>")}


@pytest.fixture(scope="module")
def sites(tmp_path_factory):
    """A folder with the site in each picture format, and with no graphs."""
    folder = tmp_path_factory.mktemp("mill")
    for name, text in SOURCES.items():
        (folder / name).write_text(text)
    common = "EXTRACT_ALL=YES\nGENERATE_LATEX=NO\nHAVE_DOT=YES\n"
    for kind in ("png", "svg", "plain"):
        graphs = "HAVE_DOT=NO" if kind == "plain" else f"DOT_IMAGE_FORMAT={kind}"
        settings = f"{common}HTML_OUTPUT={kind}\n{graphs}\n".encode()
        subprocess.run(
            ["doxygen", "-"], input=settings, cwd=folder, capture_output=True, check=True
        )
    return folder


def save(site, folder, *patterns):
    folder.mkdir(exist_ok=True)
    for pattern in patterns:
        for file in site.glob(pattern):
            shutil.copy(file, folder)


@pytest.mark.parametrize(
    ("kind", "patterns", "includers"),
    [
        ("png", ["wheel_8h.html", "mill_8c.html"], ["mill.c", "pump.c"]),
        ("svg", ["wheel_8h.html", "mill_8c.html", "wheel*.svg"], ["mill.c", "pump.c"]),
        ("svg", ["wheel_8h.html"], []),
        ("plain", ["wheel_8h.html"], []),
    ],
)
def test_a_few_pages_are_not_the_whole_site(sites, tmp_path, answer, kind, patterns, includers):
    save(sites / kind, tmp_path, *patterns)
    result = answer("rdeps", "wheel.h", "--docs", tmp_path)
    assert (result["all"], result["complete"]) == (includers, False)


def test_an_included_by_graph_that_no_saved_page_explains(sites, tmp_path):
    save(sites / "svg", tmp_path, "wheel_8h.html")
    other = (sites / "plain" / "mill_8c.html").read_text().replace("wheel", "gone")
    (tmp_path / "mill_8c.html").write_text(other)
    assert not load(tmp_path).graph.whole


@pytest.mark.parametrize("kind", ["png", "svg", "plain"])
def test_all_the_pages_are_whole_without_the_file_list(sites, tmp_path, answer, kind):
    save(sites / kind, tmp_path, "*_8*.html", "*__incl.svg")
    result = answer("rdeps", "wheel.h", "--docs", tmp_path)
    assert (result["all"], result["complete"]) == (["mill.c", "pump.c"], True)


def test_both_graphs_of_one_file_count(sites, tmp_path):
    save(sites / "svg", tmp_path, "wheel*.svg")
    assert id_edges(load(tmp_path).graph) == EDGES


def test_a_page_with_the_folder_that_a_browser_saved_beside_it(sites, tmp_path):
    shutil.copy(sites / "svg" / "wheel_8h.html", tmp_path / "Mill_ wheel.h File Reference.html")
    save(sites / "svg", tmp_path / "Mill_ wheel.h File Reference_files", "wheel*.svg")
    project = load(tmp_path)
    assert (id_edges(project.graph), len(project.folders)) == (EDGES, 1)
    assert project.read["file pages"] == 1
