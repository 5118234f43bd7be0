"""The file compounds of Doxygen's XML output."""

from dataclasses import dataclass

from lxml.etree import _Element

from incmap_tui.c_text.lines import SourceLine
from incmap_tui.model.graph import Direction
from incmap_tui.model.text import base_name, clean, clean_prose
from incmap_tui.sources.doxygen import origins
from incmap_tui.sources.doxygen.parsers.include_lists import ListedInclude
from incmap_tui.sources.doxygen.parsers.markup import check_box_count, parse_xml, text_of
from incmap_tui.sources.doxygen.parsers.pages import Page
from incmap_tui.sources.doxygen.parsers.parsed_graph import ParsedBox, ParsedGraph

_GRAPH_TAGS = {Direction.INCLUDES: "incdepgraph", Direction.INCLUDED_BY: "invincdepgraph"}


@dataclass
class Compound:
    stem: str
    page: Page
    version: str
    element: _Element

    def graphs(self) -> list[ParsedGraph]:
        """Its two graphs, which have no coordinates and are never cut off."""
        found = ((way, self.element.find(tag)) for way, tag in _GRAPH_TAGS.items())
        return [_read_graph(graph, self.stem, way) for way, graph in found if graph is not None]

    def lines(self) -> list[SourceLine]:
        """The file's text, if XML_PROGRAMLISTING was on."""
        lines = []
        for number, line in enumerate(self.element.iterfind("programlisting/codeline"), 1):
            for space in line.iter("sp"):
                space.text = " "
            lines.append(SourceLine(number, clean(text_of(line))))
        return lines


def _stem(refid: str | None) -> str | None:
    return clean(base_name(refid or "")).lstrip("<") or None


def read_compounds(data: bytes) -> list[Compound]:
    root, closed = parse_xml(data, b"doxygen")
    compounds = []
    for element in root.iterfind("compounddef[@kind='file']"):
        name = base_name(clean_prose(text_of(element.find("compoundname"))))
        stem = _stem(element.get("id"))
        if not (name and stem):
            continue
        location = element.find("location")
        path = "" if location is None else clean(location.get("file") or "")
        page = Page(name, path or name, clean_prose(text_of(element.find("briefdescription"))))
        page.cut_short = not closed
        for entry in element.iterfind("includes"):
            if spelling := clean_prose(text_of(entry)):
                quoted = entry.get("local") == "yes"
                page.includes.append(ListedInclude(spelling, _stem(entry.get("refid")), quoted))
            else:
                page.unread.append("")
        compounds.append(Compound(stem, page, clean(root.get("version") or ""), element))
    return compounds


def _read_graph(graph: _Element, root_stem: str, direction: Direction) -> ParsedGraph:
    def stem_of(node: _Element) -> str | None:
        link = node.find("link")
        return None if link is None or link.get("external") else _stem(link.get("refid"))

    nodes = sorted(graph.iterfind("node"), key=lambda node: stem_of(node) != root_stem)
    check_box_count(len(nodes))
    index_of = {node.get("id"): index for index, node in enumerate(nodes)}
    boxes = [ParsedBox(href=stem_of(n), label=clean_prose(text_of(n.find("label")))) for n in nodes]
    arrows = [
        (parent, index_of[child.get("refid")])
        for parent, node in enumerate(nodes)
        for child in node.iterfind("childnode")
        if child.get("refid") in index_of
    ]
    boxes = boxes or [ParsedBox()]
    return ParsedGraph(
        title=boxes[0].label, boxes=boxes, arrows=arrows, origin=origins.XML, direction=direction
    )
