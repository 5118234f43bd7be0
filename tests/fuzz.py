"""A mutation fuzzer for the readers: `python tests/fuzz.py SECONDS`. CI runs a seeded slice."""

import json
import random
import re
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

from incmap_tui.export.graphs import FORMATS, node_link
from incmap_tui.model.errors import UserError
from incmap_tui.model.settings import Settings
from incmap_tui.model.text import clean
from incmap_tui.sources.doxygen.discovery import demo_folder
from incmap_tui.sources.load_all import load_all
from incmap_tui.sources.registry import open_drawing
from incmap_tui.storage import codec

_AWKWARD = [
    *(
        b"",
        b"\0",
        b"\xff",
        b"-1",
        b"0",
        b"1",
        b"9" * 5000,
        b"1e999",
        b"nan",
        b'"',
        b"'",
        b"<",
        b">",
    ),
    *(
        b"&#27;",
        b"&#xD800;",
        b"&x;",
        b"\x1b[2J",
        b"../",
        b"$",
        b"#",
        b"%",
        b"\\",
        b"[",
        b"{",
        b"null",
    ),
    *(b"<!--", b"<map id=a>", b"a00001", b"_xC3", b"_xED_xA0_x80", b"\n", b" ", b"/", b"\\ud800"),
]
_WRITTEN = {
    "n_8h__incl.map": """<map id="n.h"><area shape="rect" id="Node000001" coords="5,5,60,30"/>
<area shape="rect" id="Node000002" href="$b_8h.html" coords="5,80,60,105"/>
<area shape="poly" id="edge1_Node000001_Node000002" coords="35,31,35,66,30,66,30,31"/>
<area shape="poly" coords="35,31,35,66,30,66,30,31"/></map>""",
    "o_8h__incl.map": "base referer\nrect $b_8h.html 200,6 260,30\nrect $c_8h.html 300,56 360,80\n",
    "a_8h__incl.dot": """digraph "a.h"\n{\n Node1 [label="a.h"];\n Node1 -> Node2 [color="blue"];
 Node2 [label="b\\l.h",color="red",URL="$b_8h.html"];\n}\n""",
    "a_8h__incl.svg": """<svg xmlns:xlink="http://www.w3.org/1999/xlink">
<g class="graph"><title>a.h</title>
<g id="node1" class="node"><title>Node1</title><polygon points="0,-50 40,-70"/><text>a.h</text></g>
<g id="node2" class="node"><title>Node2</title><a xlink:href="b_8h.html">
<polygon points="0,0 40,-20"/><text>b.h</text></a></g>
<g class="edge"><title>Node1-&gt;Node2</title><polygon points="18,-30 22,-20"/></g></g></svg>""",
    "a_8h.xml": """<doxygen><compounddef id="a_8h" kind="file"><compoundname>a.h</compoundname>
<includes refid="b_8h">b.h</includes>
<incdepgraph><node id="1"><label>a.h</label><link refid="a_8h"/>
<childnode refid="2"/></node><node id="2"><label>map</label></node></incdepgraph>
<location file="src/a.h"/></compounddef></doxygen>""",
}


@cache
def seed_files():
    demo = Path(demo_folder())
    names = (
        "chart_8h__incl.map",
        "clock_8h__dep__incl.map",
        "chart_8h.html",
        "chart_8h_source.html",
    )
    files = {name: (demo / name).read_bytes() for name in names}
    files["saved.txt"] = files[names[0]]
    files["base.json"] = json.dumps(
        node_link(load_all([str(demo / names[2])], Settings()).graph)
    ).encode()
    return files | {name: text.encode() for name, text in _WRITTEN.items()}


def mutate(content, generator):
    tokens = re.findall(rb"\w+|\W", content)
    for _ in range(generator.randint(1, 6)):
        start = generator.randrange(len(tokens) + 1)
        source = generator.randrange(len(tokens) + 1)
        end = start + generator.choice([0, 1, 1, 1, 8, 10_000])
        tokens[start:end] = generator.choice(
            [[generator.choice(_AWKWARD)], tokens[source : source + generator.choice([1, 30])]]
        )
    return b"".join(tokens)


def check_file(path, content):
    """Raises for anything but a usable site or a plain refusal."""
    path.write_bytes(content)
    try:
        site = load_all([str(path)], Settings(use_cache=False))
    except UserError:
        return "refused"
    graph = codec.decode(codec.encode(site)).graph
    drawings = [open_drawing(site, index) for index in range(len(site.drawings))]
    names = [box.name for drawing in drawings if drawing for box in drawing.boxes if box.name]
    assert all(text == clean(text) for text in (*graph.ids, *graph.paths, *graph.briefs, *names))
    assert len(set(graph.ids)) == len(set(graph.keys)) == len(graph)
    for write in FORMATS.values():
        write(node_link(graph)).encode()
    return "loaded"


def main(seconds):
    generator, deadline, count = random.Random(), time.monotonic() + seconds, 0
    folder = Path(tempfile.mkdtemp())
    print(f"A failing file stays in {folder}")
    while time.monotonic() < deadline:
        for name, content in seed_files().items():
            check_file(folder / name, mutate(content, generator))
            (folder / name).unlink()
            count += 1
    print(f"{count:,} files, no failure")


if __name__ == "__main__":
    main(float(sys.argv[1]))
