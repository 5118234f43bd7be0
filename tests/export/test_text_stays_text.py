import csv
import io
import json
import re
import shutil
import subprocess

import networkx as nx
import pytest
from markdown_it import MarkdownIt
from rich.cells import cell_len

from benchmarks.synthetic import write_site
from driving import User
from incmap_tui.tui.editor import editor_command
from support import id_edges, load

NAMES = ["a[/b].h", 'q"uo\\te.h', "=cmd|x.h", "x`y`&amp;<b>.h", "日本語.h", "-rf.h"]
CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]")


@pytest.fixture
def site(tmp_path):
    includes = {"main.cpp": [*NAMES, "esc\x1b[2J\x9b\u202e.h", "back\\"]}
    return write_site(
        includes | {name: [] for name in includes["main.cpp"][:-1]}, tmp_path / "html"
    )


def test_names_show_as_they_are_and_controls_do_not(site, incmap):
    printed = incmap("deps", "main.cpp", "--docs", site).out
    user = User(site).press("enter")
    assert "a[/b].h" in user.press("/").type("b].h").press("enter").pane("detail")
    user.press("escape").select("esc").press("y")
    texts = [user.screen, user.app.clipboard, printed]
    for text in texts:
        assert "esc\ufffd[2J\ufffd\ufffd.h" in text
        assert not CONTROL.search(text)


def test_controls_in_a_files_own_name_do_not_reach_the_terminal(incmap, tmp_path):
    assert "x\ufffd[2J: no such file" in incmap("layers", tmp_path / "x\x1b[2J").err


@pytest.mark.parametrize("size", [(120, 40), (80, 24), (31, 12)])
def test_wide_characters_keep_columns_aligned(site, size):
    user = User(site, size=size).press("enter").select("日本")
    for keys in ("ctrl+l", "p", "H m"):
        assert set(map(cell_len, user.press(keys).lines)) == {size[0]}


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_draws_the_same_names(site, incmap):
    text = incmap("export", "--format", "dot", "--docs", site).out
    drawn = json.loads(
        subprocess.run(
            ["dot", "-Tjson"], input=text.encode(), capture_output=True, check=True
        ).stdout
    )
    labels = [
        step["text"] for node in drawn["objects"] for step in node["_ldraw_"] if "text" in step
    ]
    assert labels == load(site).graph.ids
    assert len(drawn["edges"]) == 8


def test_graphml_and_json_read_back(site, incmap):
    expected = id_edges(load(site).graph)
    assert (
        set(nx.parse_graphml(incmap("export", "--format", "graphml", "--docs", site).out).edges)
        == expected
    )
    assert (
        set(
            nx.node_link_graph(
                json.loads(incmap("export", "--docs", site).out), edges="edges"
            ).edges
        )
        == expected
    )


def test_mermaid_labels_hold_no_syntax(site, incmap):
    text = incmap("export", "--format", "mermaid", "--docs", site).out
    labels = re.findall(r'^  n\d+\["([^"<>`&\[\]\\]*)"\]$', text, re.M)
    assert [re.sub(r"#(\d+);", lambda m: chr(int(m[1])), label) for label in labels] == load(
        site
    ).graph.ids


def test_no_csv_cell_is_a_formula(site, incmap):
    rows = list(csv.reader(io.StringIO(incmap("export", "--format", "csv", "--docs", site).out)))
    assert {"'=cmd|x.h", "'-rf.h", 'q"uo\\te.h'} <= {row[1] for row in rows}
    assert not any(cell[0] in "=+-@" for row in rows for cell in row)


def test_the_checklist_keeps_names_in_code_spans(site, incmap):
    text = incmap("cuts", "--docs", site, "--cut", "main.cpp", NAMES[3], "--markdown").out
    assert "<code>x`y`&amp;amp;&lt;b&gt;.h</code>" in MarkdownIt().render(text)


def test_entities_are_not_expanded(tmp_path):
    (tmp_path / "secret.txt").write_text("SECRET")
    (tmp_path / "a_8h.xml").write_text(
        f'<!DOCTYPE d [<!ENTITY s SYSTEM "file://{tmp_path}/secret.txt"><!ENTITY i "INNER">]>'
        '<doxygen><compounddef id="a_8h" kind="file"><compoundname>a.h</compoundname>'
        "<includes>x&s;&i;.h</includes></compounddef></doxygen>"
    )
    ids = load(tmp_path / "a_8h.xml").graph.ids
    assert len(ids) == 2
    assert not re.search("SECRET|INNER", " ".join(ids))


def test_an_href_does_not_lead_outside_its_site(tmp_path):
    write_site({"b.h": ["secret.h"], "secret.h": []}, tmp_path / "outside")
    file = write_site({"a.cpp": ["b.h"], "b.h": []}, tmp_path / "html") / "a_8cpp__incl.map"
    file.write_text(file.read_text().replace("$b_8h", "$../outside/b_8h"))
    user = User(file).press("j enter")
    assert (user.explorer.loader.progress, "secret" in user.screen) == (None, False)


def test_the_editor_gets_the_path_as_one_absolute_argument(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("EDITOR", "nano")
    monkeypatch.setenv("VISUAL", "emacs -nw")
    assert editor_command("-x; $(id).h", 7) == ["emacs", "-nw", "+7", f"{tmp_path}/-x; $(id).h"]
