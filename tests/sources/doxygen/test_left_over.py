"""Doxygen never deletes a page, so a site may hold those of files that are gone."""

import subprocess

import pytest
from checkouts import write_files

from projects import require
from support import id_edges, load

FILES = {
    "src/m.c": '#include "a.h"\n',
    "src/old.c": '#include "old.h"\n',
    "src/old.h": '#include "a.h"\n',
    "src/a.h": "int a;\n",
}


def site_after_deleting(folder, settings):
    require("doxygen")
    require("dot")
    write_files(folder, FILES | {"Doxyfile": f"INPUT=src\nGENERATE_LATEX=NO\n{settings}\n"})
    subprocess.run(["doxygen"], cwd=folder, check=True, capture_output=True)
    (folder / "src/old.c").unlink()
    (folder / "src/old.h").unlink()
    subprocess.run(["doxygen"], cwd=folder, check=True, capture_output=True)
    return folder / "html"


@pytest.mark.parametrize(
    "settings",
    [
        "EXTRACT_ALL=YES\nHAVE_DOT=YES\nDOT_IMAGE_FORMAT=svg",
        "EXTRACT_ALL=YES\nHAVE_DOT=NO\nGENERATE_XML=YES",
        "SOURCE_BROWSER=YES\nHAVE_DOT=NO",  # listings alone
    ],
)
def test_a_file_that_the_list_no_longer_has_is_left_out(tmp_path, settings):
    site_after_deleting(tmp_path, settings)
    site = load(tmp_path / "Doxyfile")
    assert id_edges(site.graph) == {("src/m.c", "src/a.h")}
    assert (len(site.graph.files()), site.problems) == (2, [])
    assert any("old_8h" in note.path for note in site.notes)


def test_a_list_that_is_cut_short_leaves_nothing_out(tmp_path):
    html = site_after_deleting(tmp_path, "EXTRACT_ALL=YES\nHAVE_DOT=NO")
    text = (html / "files.html").read_text()
    (html / "files.html").write_text(text[: text.index("m_8c.html")])
    assert ("src/m.c", "src/a.h") in id_edges(load(html).graph)
