"""The names and edges of an SVG graph that is just as Graphviz wrote it, without its layout.

Loading a site needs no more, and this is several times as fast as `svg.read_svg`.
"""

import re
from functools import lru_cache
from html import unescape

from incmap_tui.model.text import clean, clean_prose
from incmap_tui.sources.doxygen import origins
from incmap_tui.sources.doxygen.parsers.markup import MAX_BOXES
from incmap_tui.sources.doxygen.parsers.parsed_graph import ParsedBox, ParsedGraph

_GRAPH = re.compile(r' class="graph"[^<>]*>\n<title>([^<]*)</title>')
_NODE = re.compile(
    r' class="node">\n<title>Node(\d+)</title>\n'
    r"(?:<g [^>]*+><a ([^>]*+)>\n)?"
    r'<polygon fill="[^"]*+" stroke="([^"]*+)" points="[^"]*+"/>\n'
    r"((?:<text [^>]*+>[^<]*+</text>\n)++)</"
)
_EDGE = re.compile(r' class="edge">\n<title>Node(\d+)&#45;&gt;Node(\d+)</title>')
_LABEL_LINE = re.compile(r">([^<]*)</text>")
_ATTRIBUTE = re.compile(r'xlink:(href|title)="([^"]*)"')


@lru_cache(maxsize=1 << 16)  # a file's box stands in many graphs
def _href_and_brief(attributes: str) -> tuple[str | None, str]:
    values = dict(_ATTRIBUTE.findall(attributes))
    href = clean(unescape(values.get("href", "")))
    return href or None, clean_prose(unescape(values.get("title", "")))


def scan_svg(data: bytes) -> ParsedGraph | None:
    """None if any part of it is written another way."""
    text = data.decode(errors="replace")
    graph, nodes, edges = _GRAPH.search(text), _NODE.findall(text), _EDGE.findall(text)
    if not (graph and 0 < len(nodes) <= MAX_BOXES and text.endswith("</svg>\n")):
        return None
    if text.count("<title") != 1 + len(nodes) + len(edges):
        return None
    index_of = {node[0]: index for index, node in enumerate(nodes)}
    try:
        arrows = [(index_of[parent], index_of[child]) for parent, child in edges]
    except KeyError:
        return None
    boxes = []
    for _, attributes, border, lines in nodes:
        href, brief = _href_and_brief(attributes)
        label = clean(unescape("".join(_LABEL_LINE.findall(lines))).strip())
        is_red = border in ("red", "#ff0000")
        boxes.append(ParsedBox(href=href, label=label, brief=brief, cut_off=is_red))
    title = clean(unescape(graph[1]).strip())
    if title in ("", "G"):
        title = boxes[0].label
    return ParsedGraph(title=title, boxes=boxes, arrows=arrows, origin=origins.SVG)
