"""Source listings (`*_source.html`)."""

import re
from functools import lru_cache
from html import unescape

from incmap_tui.c_text.directives import TARGET
from incmap_tui.c_text.lines import SourceLine
from incmap_tui.model.text import base_name, clean
from incmap_tui.sources.doxygen import stems
from incmap_tui.sources.doxygen.parsers.include_lists import own_stem
from incmap_tui.sources.doxygen.parsers.page_titles import ListedFile, Titles, find_path

_LINE_START = re.compile(
    r'name="l(\d{1,9})"(?: id="l\d+")?\s*/?>'
    r'((?:</a>)?<span class="lineno">.{0,400}?</span>(?:&#160;)?)?'
)
_LINE_NUMBER = re.compile(r"\A\s*\d+[ \xa0]?")
_TAG = re.compile(r"<[^<>]*>?")  # a line may end inside the anchor of the next
_LINKED_TARGET = re.compile(r'(?:&quot;|"|&lt;)<a ([^<>]*)>([^<]*)</a>')
_CODE_START = re.compile(rb'<(?:div|pre) class="fragment"|<a [^<>]{0,16}name="l\d')
# Other pages show code too, but only inside their prose or a member's description.
_OTHER_CONTENT = re.compile(rb'<(?:p|h2|table)[ >]|class="(?:textblock|dyncontent)"')
_BRANCHING = re.compile(rb'class="preprocessor">\s*#\s*(?:if|el|endif)')
_LINE_MARK = b' name="l'


def is_listing(data: bytes, titles: Titles) -> bool:
    code = _CODE_START.search(data, titles.heading_end)
    return code is not None and not _OTHER_CONTENT.search(data, titles.heading_end, code.start())


def listing_path(data: bytes, titles: Titles, stem: str, listed: ListedFile) -> str:
    name = listed.name or base_name(stems.decode(stem) or "")
    if not name or name not in titles.title + titles.heading:
        name = base_name(titles.heading)
    return find_path(data, titles, name, listed).shown if name else ""


def listing_lines(data: bytes) -> list[SourceLine]:
    """Numbered as in the source. Doxygen leaves out the lines of documentation comments."""
    parts = _LINE_START.split(data.decode(errors="replace"))
    lines = []
    for number, number_span, markup in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        text, links_to = _read_line(markup.partition("\n")[0].partition("</div>")[0])
        text = text if number_span else _LINE_NUMBER.sub("", text)
        lines.append(SourceLine(int(number), text, links_to))
    return lines


def lines_to_last_include(data: bytes, start: int) -> list[SourceLine]:
    """The lines as far as the last that may include or import, which is seldom far."""
    end = data.find(b"</div>", max(data.rfind(_LINE_MARK), start))
    end = len(data) if end < 0 else end
    last = data.rfind(b"include", start, end)
    last = max(last, data.rfind(b"import", max(last, start), end))
    if last < 0:
        return []
    line_end = data.find(b"\n", last)
    first = _end_of_opening_comments(data, start, last)
    return listing_lines(data[first : line_end if line_end >= 0 else len(data)])


def later_branches(data: bytes, after: int) -> list[SourceLine]:
    """Return the lines of `#if`s and `#endif`s after some line, and all lines after the last.

    That is enough to see whether an `#ifndef` holds the whole file, and far less to parse.
    """
    places = [found.start() for found in _BRANCHING.finditer(data)]
    if not places:
        return []
    pieces = [data[data.rfind(b"\n", 0, place) + 1 : data.find(b"\n", place)] for place in places]
    pieces.append(data[data.find(b"\n", places[-1]) :])
    lines = {line.number: line for line in listing_lines(b"\n".join(pieces))}
    return [line for number, line in lines.items() if number > after]


def _end_of_opening_comments(data: bytes, start: int, end: int) -> int:
    """Where the line of the first directive starts, if the lines before it cannot matter."""
    directive = data.find(b'<span class="preprocessor">', start, end)
    line = data.rfind(_LINE_MARK, start, max(directive, start))
    opening = data[start:line]
    if line < 0 or any(word in opening for word in (b"include", b"import", b"R&quot;")):
        return start
    return line


@lru_cache(maxsize=1 << 16)  # licences and includes repeat from file to file
def _read_line(markup: str) -> tuple[str, str | None]:
    text = unescape(_TAG.sub("", markup)).replace("\xa0", " ").rstrip()
    return clean(text.expandtabs(4)), _linked_stem(markup, text)


def _linked_stem(markup: str, text: str) -> str | None:
    """The file of this site that a line's include links to."""
    anchor = _LINKED_TARGET.search(markup) if "#" in text or "import" in text else None
    target = TARGET.search(text) if anchor else None
    # Doxygen may run the next line into this one, links and all.
    if not (anchor and target and unescape(anchor[2]) in target.groups()) or "#" in anchor[1]:
        return None
    return own_stem(anchor[1].encode(errors="replace"))
