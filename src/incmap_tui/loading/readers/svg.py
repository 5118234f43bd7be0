"""Graphviz SVG drawings: they name every box and state every edge, in all Doxygen versions."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from incmap_tui.loading.readers.arrows import gap
from incmap_tui.loading.readers.markup import check_box_count, parse_xml, text_of
from incmap_tui.model.drawing import Box, Drawing, Rect
from incmap_tui.model.errors import FormatError
from incmap_tui.model.graph import Direction, Origin
from incmap_tui.model.text import clean, clean_prose

if TYPE_CHECKING:
    from lxml.etree import _Element

_XLINK = "{http://www.w3.org/1999/xlink}"
_NUMBER = re.compile(r"-?\d{1,9}(?:\.\d+)?", re.A)
_GROUP_ID = re.compile(r"(node|Node)(\d{1,9})", re.A)
_PIXELS_A_POINT = 4 / 3


def read_svg(data: bytes) -> Drawing:
    root, closed = parse_xml(data, b"svg")
    drawing = Drawing("", [], origin=Origin.SVG)
    index_of: dict[str, int] = {}
    edges: list[tuple[str, _Element]] = []
    for group in root.iter("{*}g"):
        kind = group.get("class")
        if kind not in ("graph", "node", "edge"):
            continue
        title = text_of(group.find("{*}title")).strip()
        if kind == "graph":
            drawing.title = "" if title == "G" else clean(title)
        elif kind == "edge":
            edges.append((title, group))
        elif title.startswith("Node") and (box := _read_box(group)):
            index_of[title] = len(drawing.boxes)
            drawing.boxes.append(box)
            drawing.numbered_before_cut = (group.get("id") or "").startswith("Node")
            check_box_count(len(drawing.boxes))
    if not drawing.boxes:
        raise FormatError("an SVG picture, but not one of Doxygen's graphs")
    drawing.arrows = []
    for title, group in edges:
        parent, _, child = title.partition("->")
        if parent in index_of and child in index_of:
            arrow = index_of[parent], index_of[child]
            drawing.arrows.append(arrow)
            if drawing.direction is None and parent != child:
                drawing.direction = _direction(group, *(drawing.boxes[end] for end in arrow))
    drawing.title = drawing.title or drawing.boxes[0].label
    _move_to_origin(drawing.boxes)
    if not closed:
        drawing.problems.append("ends in the middle of the drawing")
    return drawing


def _bounds(shape: _Element | None) -> Rect | None:
    points = "" if shape is None else shape.get("points") or ""
    values = [round(float(value) * _PIXELS_A_POINT) for value in _NUMBER.findall(points)]
    if len(values) < 4:
        return None
    return min(values[::2]), min(values[1::2]), max(values[::2]), max(values[1::2])


def _read_box(group: _Element) -> Box | None:
    shape = group.find(".//{*}polygon")
    rect = _bounds(shape)
    if shape is None or rect is None:
        return None
    group_id = _GROUP_ID.fullmatch(group.get("id") or "")
    box = Box(int(group_id[2]) if group_id else None, rect=rect)
    box.label = clean(
        "".join(text_of(text).strip("\r\n") for text in group.iter("{*}text")).strip()
    )
    box.cut_off = shape.get("stroke") in ("red", "#ff0000") or "stroke:red" in shape.get(
        "style", ""
    )
    anchor = group.find(".//{*}a")
    if anchor is not None:
        box.href = clean(anchor.get(_XLINK + "href") or anchor.get("href") or "") or None
        box.brief = clean_prose(anchor.get(_XLINK + "title") or "")
    return box


def _direction(edge: _Element, parent: Box, child: Box) -> Direction | None:
    head = _bounds(edge.find(".//{*}polygon"))
    if head is None:
        return None
    centre = (head[0] + head[2]) / 2, (head[1] + head[3]) / 2
    at_child = gap(centre, child.rect) < gap(centre, parent.rect)
    return Direction.INCLUDES if at_child else Direction.INCLUDED_BY


def _move_to_origin(boxes: list[Box]) -> None:
    top = min(box.rect[1] for box in boxes if box.rect)
    for box in boxes:
        if box.rect:
            box.rect = box.rect[0], box.rect[1] - top, box.rect[2], box.rect[3] - top
