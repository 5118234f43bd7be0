"""Boxes that are not rectangles, and maps inside other text."""

import html
import json
import re
from email.message import EmailMessage

import pytest

from incmap_tui.sources.doxygen.parsers.content_type import parse_graphs
from support import DEMO, id_edges, load

CLEAN = (DEMO / "context_8h__incl.map").read_text()
SHAPES = {
    "diamond": 'shape="poly" coords="50,{0},10,{1},50,{2},90,{1}"',
    "triangle": 'shape="poly" coords="90,{2},50,{0},10,{2}"',
    "circle": 'shape="circle" coords="50,{1},20"',
}


@pytest.mark.parametrize("ids", [True, False])
@pytest.mark.parametrize("shape", SHAPES)
def test_boxes_of_any_shape(shape, ids):
    boxes = [SHAPES[shape].format(top, top + 20, top + 40) for top in (0, 100, 200)]
    text = f"""<map name="a.c"><area id="Node000001" {boxes[0]}/>
    <area id="Node000002" href="$b_8h.html" {boxes[1]}/>
    <area id="edge1_Node000001_Node000002" shape="poly" coords="53,40,53,87,48,87,48,40"/>
    <area id="Node000003" {boxes[2]}/>
    <area id="edge2_Node000002_Node000003" shape="poly" coords="53,140,53,187,48,187,48,140"/>
    </map>"""
    (parsed,) = parse_graphs((text if ids else re.sub(r'id="\w+"', "", text)).encode())
    assert (parsed.rows, parsed.arrows, parsed.problems) == ([[0], [1], [2]], [(0, 1), (1, 2)], [])


def test_svg_boxes_of_any_shape():
    shapes = (
        '<ellipse cx="50" cy="20" rx="40" ry="20"/>',
        '<path d="M10,100C90,100 90,140 10,140"/>',
        '<text x="50" y="220">c</text>',
        "",
    )
    nodes = (f'<g class="node"><title>Node{n}</title>{s}</g>' for n, s in enumerate(shapes, 1))
    (parsed,) = parse_graphs(f"<svg>{''.join(nodes)}</svg>".encode())
    assert (parsed.rows, parsed.problems) == ([[0], [1], [2]], ["1 bad area skipped"])


def test_server_side_lines_inside_a_map():
    lines = "rect $b_8h.html 9,80 70,105\npoly $c_8h.html 9,160 40,150 70,160 40,180\nrect $d 1,2"
    (parsed,) = parse_graphs(f'<map name="a.c">\nbase referer\n{lines}\n</map>'.encode())
    assert [box.stem for box in parsed.boxes] == [None, "b_8h", "c_8h"]
    assert (parsed.title, parsed.problems) == ("a.c", ["1 bad area skipped"])


def test_an_arrow_with_no_box_is_counted():
    text = """<map id="a.c"><area id="Node000001" coords="0,0,90,40"/>
    <area id="edge1_Node000001_Node000002" shape="poly" coords="53,40,53,87,48,87,48,40"/></map>"""
    assert parse_graphs(text.encode())[0].problems == ["1 arrow skipped: no box at an end"]


def mail(text, encoding):
    message = EmailMessage()
    message["Subject"] = "A map"
    message.set_content(text, cte=encoding)
    return message.as_string()


def web_page(body):
    return f'<!DOCTYPE html><html><body><svg><path d="M0 0"/></svg>{body}</body></html>'


WRAPPED = {
    "entities": web_page(f"<pre>{html.escape(CLEAN)}</pre>"),
    "coloured": web_page(re.sub(r"&lt;(\w+)", r'&lt;<i class="t">\1</i>', html.escape(CLEAN))),
    "json lines": web_page(json.dumps({"lines": CLEAN.splitlines()}).replace("<", "\\u003c")),
    "entities twice": web_page(html.escape(html.escape(CLEAN))),
    "attribute": web_page(f'<div data-text="{html.escape(CLEAN)}"></div>'),
    "json attribute": web_page(f'<p data-file="{html.escape(json.dumps({"text": CLEAN}))}">'),
    "beside a menu": web_page(
        f'<map name="menu"><area coords="1,1,9,9" href="/"></map><pre>{html.escape(CLEAN)}</pre>'
    ),
    "links from the host's top": CLEAN.replace('href="$', 'href="/mill/'),
    "json text": json.dumps({"content": CLEAN}),
    "quoted-printable": mail(CLEAN, "quoted-printable"),
    "base64": mail(CLEAN, "base64"),
    "absolute links": CLEAN.replace('href="$', 'href="https://docs.example/mill/'),
}


@pytest.mark.parametrize("form", WRAPPED)
def test_a_wrapped_map_is_the_clean_one(tmp_path, form):
    (tmp_path / "clean").write_text(CLEAN)
    (tmp_path / "saved.html").write_text(WRAPPED[form])
    project = load(tmp_path / "saved.html")
    assert id_edges(project.graph) == id_edges(load(tmp_path / "clean").graph) != set()
    assert project.notes == []
