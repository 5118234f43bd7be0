"""Files as people save them give the same result as the clean file."""

import json
import re
import subprocess

import pytest

from support import BIN, DEMO, copy_of_demo, id_edges, load

CLEAN = (DEMO / "context_8h__incl.map").read_text().replace("core/context.h", "core/größe.h")


def each_line(prefix):
    return "".join(prefix.format(n) + line for n, line in enumerate(CLEAN.splitlines(True), 1))


def reversed_attributes(match):
    return "<area " + " ".join(reversed(re.findall(r'\w+="[^"]*"', match[0]))) + "/>"


FORMS = {
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 big end": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "latin-1": CLEAN.encode("latin-1"),
    "one line": CLEAN.replace("\n", "").encode(),
    "numbers above": ("1\n2\n3\n|\n" + CLEAN + "|\n").encode(),
    "numbered lines": each_line("{:6}\t").encode(),
    "fence": f"See the `<map>`:\n```html\n{CLEAN}```\n".encode(),
    "mail": each_line("> > ").replace(" coords", "\n> > coords").encode(),
    "upper case": re.sub(r"</?\w+| \w+=", lambda match: match[0].upper(), CLEAN).encode(),
    "single quotes": CLEAN.replace("'", "").replace('"', "'").encode(),
    "attribute order": re.sub(r"<area .*/>", reversed_attributes, CLEAN).encode(),
    "old copy in a comment": f"<!-- {CLEAN.replace('node2', 'node99')} -->\n{CLEAN}".encode(),
}


@pytest.fixture
def clean(answer, tmp_path):
    (tmp_path / "clean.map").write_text(CLEAN)
    result = answer("layers", tmp_path / "clean.map")
    assert (result["root"], sum(map(len, result["layers"]))) == ("core/größe.h", 41)
    return result


@pytest.mark.parametrize("form", FORMS)
def test_saved_form(incmap, tmp_path, clean, form):
    (tmp_path / "saved").write_bytes(FORMS[form])
    code, out, err = incmap("layers", tmp_path / "saved", "--json")
    assert (code, json.loads(out), err) == (0, clean, "")


@pytest.mark.parametrize(
    "name",
    ["x.png", "x.html", "x.xml", "x.svg", "x.json", "a b [1]*.h", "files.html", "group_a.map"],
)
def test_any_name_in_any_folder(answer, tmp_path, clean, name):
    folder = tmp_path / "карты [old] (2)"
    folder.mkdir()
    (folder / name).write_text(CLEAN)
    assert answer("layers", folder / name) == clean
    assert id_edges(load(folder).graph) == id_edges(load(tmp_path / "clean.map").graph)


def test_invalid_bytes_lose_no_box(answer, tmp_path):
    intact = DEMO / "context_8h__incl.map"
    damaged = b"\xff\x81\n" + intact.read_bytes().replace(b'alt=""', b'alt="\xc3"') + b"\xe2\x82"
    (tmp_path / "damaged").write_bytes(damaged)
    (tmp_path / "intact").write_bytes(intact.read_bytes())
    assert answer("layers", tmp_path / "damaged") == answer("layers", tmp_path / "intact")


def test_utf16_with_a_line_end_added_names_its_cause(incmap, tmp_path):
    (tmp_path / "saved").write_bytes(CLEAN.encode("utf-16") + b"\n")
    code, _, err = incmap("layers", tmp_path / "saved")
    assert (code, "damaged UTF-16" in err) == (2, True)


def test_symbols_in_the_roots_name(answer, tmp_path):
    area = '<area shape="rect" id="node1" title=" " alt="" coords="5,5,99,32"/>'
    (tmp_path / "x.map").write_text(f'<map id="src/a→b©.cpp" name="src/a→b©.cpp">{area}</map>')
    assert answer("layers", tmp_path / "x.map")["root"] == "src/a→b©.cpp"


def test_piped(clean):
    command = [BIN / "incmap", "layers", "-", "--json"]
    run = subprocess.run(command, input=FORMS["utf-16"], capture_output=True, check=True)
    assert json.loads(run.stdout) == clean


@pytest.mark.parametrize("name", ["a_8c__incl.svg", "a_8c__incl.dot"])
def test_an_empty_svg_or_dot_file_is_no_graph(incmap, tmp_path, name):
    (tmp_path / name).touch()
    code, _, err = incmap("layers", tmp_path / name)
    assert (code, err.endswith(f"{name}: an empty file\n")) == (2, True)


def test_several_maps_in_one_file(answer, tmp_path, clean):
    (tmp_path / "both.txt").write_text(CLEAN + (DEMO / "clock_8h__dep__incl.map").read_text())
    maps = answer("layers", tmp_path / "both.txt")["maps"]
    assert [(m["root"], m["direction"]) for m in maps] == [
        ("core/größe.h", "includes"),
        ("core/clock.h", "included_by"),
    ]
    assert [len(row) for row in maps[0]["layers"]] == [len(row) for row in clean["layers"]]


@pytest.mark.parametrize(
    "rewrite",
    [
        lambda text: text.replace("\n", "").encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: re.sub(r'="([^"\']*)"', r"='\1'", text).encode(),
        lambda text: re.sub(r"</?\w+", lambda match: match[0].upper(), text).encode(),
        lambda text: text.replace("&quot;", '"').replace("&lt;", "&#60;").encode(),
    ],
)
def test_rewritten_pages(tmp_path, rewrite):
    for page in copy_of_demo(tmp_path, "*_8h.html", "*_8cpp.html").iterdir():
        page.write_bytes(rewrite(page.read_text()))
    assert id_edges(load(tmp_path).graph) == id_edges(load(DEMO).graph)


@pytest.mark.parametrize("given", [".", "out", "out/web", "out/web/index.html", "Doxyfile", None])
def test_ways_to_name_a_site(answer, tmp_path, monkeypatch, given):
    (copy_of_demo(tmp_path / "out" / "web") / "index.html").write_text("<html></html>")
    (tmp_path / "Doxyfile").write_text('OUTPUT_DIRECTORY = "out"\nHTML_OUTPUT = web\n')
    monkeypatch.chdir(tmp_path)
    assert len(answer("deps", "main.cpp", *(["--docs", given] if given else []))["all"]) == 61


def test_saved_maps_are_found_in_the_current_folder(answer, tmp_path, monkeypatch):
    (tmp_path / "context.txt").write_bytes(FORMS["utf-16"])
    monkeypatch.chdir(tmp_path)
    assert "dashboard.h" in answer("deps", "größe.h")["all"]
