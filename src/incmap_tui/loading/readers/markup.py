"""lxml, imported on first use and set up never to expand entities or reach the network."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from incmap_tui.loading.files import to_text
from incmap_tui.model.errors import FormatError

if TYPE_CHECKING:
    from lxml.etree import _Element

MAX_BOXES = 100_000
MAX_TAGS = 2_000_000  # bounds the memory of a parsed tree
_WIDE_REFERENCE = re.compile(r"&#(?:x0*+([0-9a-fA-F]{4,99})|0*+([0-9]{5,99}));")


def check_box_count(count: int) -> None:
    if count > MAX_BOXES:
        raise FormatError(f"more than the limit of {MAX_BOXES:,} boxes a map")


def _check_tag_count(data: bytes) -> None:
    if len(data) > MAX_TAGS and data.count(b"<") > MAX_TAGS:
        raise FormatError(f"more than the limit of {MAX_TAGS:,} tags a file")


def parse_html(text: str) -> _Element | None:
    from lxml import etree

    data = text.encode(errors="replace")
    _check_tag_count(data)
    parser = etree.HTMLParser(encoding="utf-8", no_network=True, remove_comments=True)
    try:
        return etree.fromstring(data, parser)
    except etree.LxmlError:
        return None


def canonical_html(data: bytes) -> bytes:
    """The same page with lower-case tags, double quotes and no comments."""
    from lxml import etree

    root = parse_html(to_text(data))
    return b"" if root is None else etree.tostring(root, method="xml", encoding="utf-8")


def _checked(reference: re.Match[str]) -> str:
    """A recovering parser lets `&#xD800;` through, and lxml then fails on reading the text."""
    code = int(reference[1], 16) if reference[1] else int(reference[2])
    return "\ufffd" if 0xD800 <= code <= 0xDFFF or code > 0x10FFFF else reference[0]


def parse_xml(data: bytes, root_tag: bytes) -> tuple[_Element, bool]:
    """The element `root_tag`, and whether it was closed. What stands before it is ignored."""
    from lxml import etree

    _check_tag_count(data)
    end = data.rfind(b"</" + root_tag)
    body = data[max(data.find(b"<" + root_tag), 0) :]
    parser = etree.XMLParser(
        encoding="utf-8",
        resolve_entities=False,
        no_network=True,
        recover=True,
        remove_comments=True,
    )
    try:
        root = etree.fromstring(_WIDE_REFERENCE.sub(_checked, to_text(body)).encode(), parser)
    except etree.LxmlError as error:
        raise FormatError(f"not well-formed XML: {error}") from error
    if root is None:
        raise FormatError("not well-formed XML")
    return root, end >= 0


def text_of(element: _Element | None) -> str:
    return "" if element is None else "".join(map(str, element.itertext()))
