"""Source listings (`*_source.html`)."""

import re
from html import unescape

from incmap_tui.model.text import base_name, clean
from incmap_tui.sources.directives import TARGET, SourceLine
from incmap_tui.sources.doxygen import stems
from incmap_tui.sources.doxygen.parsers.pages import path_in_titles, titles

_LINE_ANCHOR = re.compile(r'<a (?:id="l\d+" )?name="l(\d{1,9})"(?: id="l\d+")?\s*/?>')
_LINE_NUMBER = re.compile(r"\A\s*\d+[ \xa0]?")
_NUMBER_SPAN = re.compile(r'<span class="lineno">.{0,400}?</span>(?:&#160;)?')
_TAG = re.compile(r"<[^<>]*>")
_LINKED_TARGET = re.compile(r'(?:&quot;|"|&lt;)<a [^<>]*?href="([^"]*)"[^<>]*>([^<]*)</a>')


def listing_path(data: bytes, stem: str) -> str:
    title, heading = titles(data)
    name = base_name(stems.decode(stem) or "")
    if not name or name not in title + heading:
        name = base_name(heading)
    return path_in_titles(name, title, heading) if name else ""


def listing_lines(data: bytes) -> list[SourceLine]:
    """Numbered as in the source. Doxygen leaves out the lines of documentation comments."""
    parts = _LINE_ANCHOR.split(data.decode(errors="replace"))
    lines = []
    for number, markup in zip(parts[1::2], parts[2::2], strict=True):
        markup, spans = _NUMBER_SPAN.subn("", markup.partition("\n")[0].partition("</div>")[0], 1)
        text = unescape(_TAG.sub("", markup)).replace("\xa0", " ").rstrip()
        text = text if spans else _LINE_NUMBER.sub("", text)
        lines.append(SourceLine(int(number), clean(text.expandtabs(4)), _linked_stem(markup, text)))
    return lines


def _linked_stem(markup: str, text: str) -> str | None:
    """The file of this site that a line's include links to."""
    anchor = _LINKED_TARGET.search(markup) if "#" in text else None
    target = TARGET.search(text) if anchor else None
    # Doxygen may run the next line into this one, links and all.
    if not (anchor and target and unescape(anchor[2]) in target.groups()):
        return None
    link = stems.parse_href(anchor[1])
    return link.stem if link.stem and not (link.foreign or link.anchored) else None
