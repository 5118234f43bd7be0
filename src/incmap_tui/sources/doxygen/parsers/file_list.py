"""`files.html`, which also names the files that have a listing but no page."""

import re

from incmap_tui.model.text import base_name
from incmap_tui.sources.doxygen import stems
from incmap_tui.sources.doxygen.parsers.pages import plain_text

_LINK = re.compile(rb'<a (class="el" )?href="([^"<>]*)"[^<>]*>([^<]*)')
_BOLD_NAME = re.compile(rb"<b>([^<]*)</b>")


def read_file_list(data: bytes) -> dict[str, str]:
    """Each stem, with its base name or ""."""
    names: dict[str, str] = {}
    for row in data.split(b"<tr")[1:]:
        cell = row.partition(b"</td>")[0]
        links = _LINK.findall(cell) if b'class="entry"' in cell or b'"indexkey"' in cell else []
        if not links:
            continue
        is_name, href, text = max(links)  # the link on the name, if any, else that on the icon
        link = stems.parse_href(href.decode(errors="replace"))
        if link.stem and not (link.foreign or link.anchored or link.stem.startswith("dir_")):
            bold = _BOLD_NAME.search(cell)
            names[link.stem] = base_name(plain_text(text if is_name else bold[1] if bold else b""))
    return names
