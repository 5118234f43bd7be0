"""The `.dot` files that Doxygen keeps with DOT_CLEANUP=NO. This is not a general dot parser."""

import re

from incmap_tui.model.errors import FormatError
from incmap_tui.model.graph import Direction
from incmap_tui.model.text import clean, clean_prose
from incmap_tui.sources.doxygen import origins
from incmap_tui.sources.doxygen.parsers.markup import check_box_count
from incmap_tui.sources.doxygen.parsers.parsed_graph import ParsedBox, ParsedGraph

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


def read_dot(text: str) -> ParsedGraph:
    header = _HEADER.search(text)
    parsed = ParsedGraph(boxes=[], origin=origins.DOT, direction=Direction.INCLUDES)
    index_of: dict[str, int] = {}
    arrows = []
    for statement in _STATEMENT.finditer(text):
        first, second, attribute_text = statement.groups()
        if second:
            arrows.append((first, second))
            if "dir=" in attribute_text and "back" in attribute_text:
                parsed.direction = Direction.INCLUDED_BY
        elif first not in index_of:
            attributes = {name: _value(value) for name, value in _ATTRIBUTE.findall(attribute_text)}
            # Old maps count the visible boxes; new ones repeat Doxygen's own number.
            parsed.numbered_before_cut = "id" in attributes
            index_of[first] = len(parsed.boxes)
            parsed.boxes.append(
                ParsedBox(
                    number=int(first) if parsed.numbered_before_cut else len(parsed.boxes) + 1,
                    href=clean(attributes.get("URL", "")) or None,
                    label=clean(attributes.get("label", "")),
                    brief=clean_prose(attributes.get("tooltip", "")),
                    cut_off=attributes.get("color") == "red",
                )
            )
            check_box_count(len(parsed.boxes))
    if not header or not parsed.boxes:
        raise FormatError("a dot file, but not one of Doxygen's graphs")
    parsed.arrows = [(index_of[a], index_of[b]) for a, b in arrows if {a, b} <= index_of.keys()]
    title = clean(_value(header[1]))
    parsed.title = parsed.boxes[0].label if title == "G" else title
    parsed.ends_early = text.rfind("}") < text.rfind("]")
    return parsed
