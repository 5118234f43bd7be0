"""The `.dot` files that Doxygen keeps with DOT_CLEANUP=NO. This is not a general dot parser."""

import re

from incmap_tui.loading.readers.markup import check_box_count
from incmap_tui.model.drawing import Box, Drawing
from incmap_tui.model.errors import FormatError
from incmap_tui.model.graph import Direction, Origin
from incmap_tui.model.text import clean, clean_prose

_STRING = r'"(?:[^"\\\n]++|\\.)*+"'
_HEADER = re.compile(rf"digraph\s+({_STRING}|\w+)")
_STATEMENT = re.compile(
    rf'\bNode(\d{{1,9}})(?: *-> *Node(\d{{1,9}}))? *\[((?:[^\[\]"\n]++|{_STRING})*+)\]', re.A
)
_ATTRIBUTE = re.compile(rf"\b(\w++) *= *({_STRING}|[\w.]+)")
_BACKSLASH = re.compile(r"\\(.)")


def _value(text: str) -> str:
    if not text.startswith('"'):
        return text
    return _BACKSLASH.sub(lambda match: "" if match[1] in "ln" else match[1], text[1:-1])


def read_dot(text: str) -> Drawing:
    header = _HEADER.search(text)
    drawing = Drawing("", [], origin=Origin.DOT, direction=Direction.INCLUDES)
    index_of: dict[str, int] = {}
    arrows = []
    for statement in _STATEMENT.finditer(text):
        first, second, attribute_text = statement.groups()
        if second:
            arrows.append((first, second))
            if "dir=" in attribute_text and "back" in attribute_text:
                drawing.direction = Direction.INCLUDED_BY
        elif first not in index_of:
            attributes = {name: _value(value) for name, value in _ATTRIBUTE.findall(attribute_text)}
            # Old maps count the visible boxes; new ones repeat Doxygen's own number.
            drawing.numbered_before_cut = "id" in attributes
            index_of[first] = len(drawing.boxes)
            drawing.boxes.append(
                Box(
                    int(first) if drawing.numbered_before_cut else len(drawing.boxes) + 1,
                    clean(attributes.get("URL", "")) or None,
                    label=clean(attributes.get("label", "")),
                    brief=clean_prose(attributes.get("tooltip", "")),
                    cut_off=attributes.get("color") == "red",
                )
            )
            check_box_count(len(drawing.boxes))
    if not header or not drawing.boxes:
        raise FormatError("a dot file, but not one of Doxygen's graphs")
    drawing.arrows = [(index_of[a], index_of[b]) for a, b in arrows if {a, b} <= index_of.keys()]
    title = clean(_value(header[1]))
    drawing.title = drawing.boxes[0].label if title == "G" else title
    if text.rfind("}") < text.rfind("]"):
        drawing.problems.append("ends in the middle of the graph")
    return drawing
