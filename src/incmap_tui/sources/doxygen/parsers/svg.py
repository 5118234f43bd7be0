"""Graphviz SVG drawings: they name every box and state every edge, in all Doxygen versions."""

import re

from lxml.etree import _Element

from incmap_tui.model.drawing import Rect
from incmap_tui.model.errors import FormatError
from incmap_tui.model.graph import Direction
from incmap_tui.model.text import clean, clean_prose
from incmap_tui.sources.doxygen import origins
from incmap_tui.sources.doxygen.parsers.edge_areas import gap_to_box
from incmap_tui.sources.doxygen.parsers.markup import check_box_count, parse_xml, text_of
from incmap_tui.sources.doxygen.parsers.parsed_graph import ParsedBox, ParsedGraph

_XLINK = "{http://www.w3.org/1999/xlink}"
_NUMBER = re.compile(r"-?\d{1,9}(?:\.\d+)?", re.A)
_GROUP_ID = re.compile(r"(node|Node)(\d{1,9})", re.A)
_SHAPES = ("{*}polygon", "{*}ellipse", "{*}path", "{*}polyline", "{*}text")
_PIXELS_A_POINT = 4 / 3


def read_svg(data: bytes) -> ParsedGraph:
    root, closed = parse_xml(data, b"svg")
    parsed = ParsedGraph(boxes=[], origin=origins.SVG)
    index_of: dict[str, int] = {}
    edges: list[tuple[str, _Element]] = []
    for title_element in root.iter("{*}title"):
        group = title_element.getparent()
        if group is None:
            continue
        kind, title = group.get("class"), text_of(title_element).strip()
        if kind == "edge":
            edges.append((title, group))
        elif kind == "graph":
            parsed.title = "" if title == "G" else clean(title)
        elif kind == "node" and title.startswith("Node"):
            box = _read_box(group)
            if box is None:
                parsed.skipped_areas += 1
                continue
            index_of[title] = len(parsed.boxes)
            parsed.boxes.append(box)
            parsed.numbered_before_cut = (group.get("id") or "").startswith("Node")
            check_box_count(len(parsed.boxes))
    if not parsed.boxes:
        raise FormatError("an SVG picture, but not one of Doxygen's graphs")
    parsed.arrows = []
    for title, group in edges:
        parent, _, child = title.partition("->")
        if parent in index_of and child in index_of:
            arrow = index_of[parent], index_of[child]
            parsed.arrows.append(arrow)
            if parsed.direction is None and parent != child:
                parsed.direction = _direction(group, *(parsed.boxes[end] for end in arrow))
    parsed.title = parsed.title or parsed.boxes[0].label
    _move_to_origin(parsed.boxes)
    parsed.ends_early = not closed
    return parsed


def _bounds(shape: _Element | None) -> Rect | None:
    if shape is None:
        return None
    outline = shape.get("points") or shape.get("d")
    text = outline or " ".join(shape.get(name) or "" for name in ("cx", "cy", "rx", "ry", "x", "y"))
    values = list(map(float, _NUMBER.findall(text)))
    if not outline and len(values) == 4:  # an ellipse
        x, y, across, down = values
        values = [x - across, y - down, x + across, y + down]
    elif not outline:  # a label with no border
        values *= 2
    if len(values) < 4:
        return None
    xs, ys = values[::2], values[1::2]
    return _pixels(min(xs)), _pixels(min(ys)), _pixels(max(xs)), _pixels(max(ys))


def _pixels(points: float) -> int:
    return round(points * _PIXELS_A_POINT)


def _read_box(group: _Element) -> ParsedBox | None:
    shape = next(group.iter(*_SHAPES), None)
    rect = _bounds(shape)
    if shape is None or rect is None:
        return None
    group_id = _GROUP_ID.fullmatch(group.get("id") or "")
    box = ParsedBox(number=int(group_id[2]) if group_id else None, rect=rect)
    box.label = clean(
        "".join(text_of(text).strip("\r\n") for text in group.iter("{*}text")).strip()
    )
    style = shape.get("style") or ""
    box.cut_off = shape.get("stroke") in ("red", "#ff0000") or "stroke:red" in style
    anchor = next(group.iter("{*}a"), None)
    if anchor is not None:
        box.href = clean(anchor.get(_XLINK + "href") or anchor.get("href") or "") or None
        box.brief = clean_prose(anchor.get(_XLINK + "title") or "")
    return box


def _direction(edge: _Element, parent: ParsedBox, child: ParsedBox) -> Direction | None:
    head = _bounds(edge.find(".//{*}polygon"))
    if head is None:
        return None
    centre = (head[0] + head[2]) / 2, (head[1] + head[3]) / 2
    at_child = gap_to_box(centre, child.rect) < gap_to_box(centre, parent.rect)
    return Direction.INCLUDES if at_child else Direction.INCLUDED_BY


def _move_to_origin(boxes: list[ParsedBox]) -> None:
    top = min(box.rect[1] for box in boxes if box.rect)
    for box in boxes:
        if box.rect:
            box.rect = box.rect[0], box.rect[1] - top, box.rect[2], box.rect[3] - top
