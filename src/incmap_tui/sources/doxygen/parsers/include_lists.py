"""The list of includes and imports on a file's page."""

import re
from functools import lru_cache
from html import unescape
from typing import NamedTuple

from incmap_tui.sources.doxygen import stems
from incmap_tui.sources.doxygen.parsers.markup import plain_text

# Prose starts with `<p>`, so a text block that starts with code is the list.
_LIST_START = re.compile(rb'<div class="textblock">\s*(?=<code>)')
_OLD_LIST_START = re.compile(
    rb"<code>\s*(?:#\s*include|#?import)\b[^\n]{0,4096}?</code>\s*<br",
)
_OLD_ENTRY = re.compile(rb"<code>((?:[^<]|<a |</a>){0,4096}+)</code>\s*<br")
_CONTENTS_END = b"<!-- contents -->"
# Formatters break tags over lines, and some hosts write each link again in single quotes.
_ANCHOR = re.compile(rb"<a\s([^<>]*)>")
_HREF = re.compile(rb"""href=(?:"([^"]*)|'([^']*)|(\S*))""")
_TAG_FILE_CLASS = re.compile(rb"""class=["']?\w+Ref\b""")
_INCLUDE = re.compile(r'#\s*(?:include(?:_next)?|import)\s*(?:"([^"]+)"|<([^>]+)>);?')
# Doxygen leaves out the opening quote of an IDL import, and the semicolon of Objective-C's.
_IMPORT = re.compile(r'import\b\s*(?:"?([^"<>]+)";?|<([^>]+)>;?|([^"<>;]+);)')


class ListedInclude(NamedTuple):
    spelling: str
    stem: str | None  # of the linked file, if it is one of this site
    quoted: bool
    foreign: bool = False


class IncludeList(NamedTuple):
    includes: list[ListedInclude]
    unread: list[str]  # the text of each entry that is in no known form


def own_stem(attributes: bytes) -> str | None:
    """What a link with these attributes names, unless it leads through a tag file.

    Only its class says which: in a saved page the site's own links are absolute too.
    """
    href = _HREF.search(attributes)
    if href is None or _TAG_FILE_CLASS.search(attributes):
        return None
    link = stems.parse_href(unescape(href[href.lastindex or 0].decode(errors="replace")))
    if link.foreign and b"class=" not in attributes:
        return None
    return link.stem or None


@lru_cache(maxsize=1 << 16)  # the same entry stands in many pages
def _read_entry(markup: bytes) -> ListedInclude | str:
    """The include, or the text of an entry that cannot be read."""
    markup = markup.partition(b"</code")[0]
    text = plain_text(markup)
    match = _INCLUDE.fullmatch(text) or _IMPORT.fullmatch(text)
    spelling = match[match.lastindex or 0].strip() if match else ""
    if not (match and spelling):
        return text
    quoted = match.lastindex == 1
    anchor = _ANCHOR.search(markup)
    if anchor is None:
        return ListedInclude(spelling, None, quoted)
    stem = own_stem(anchor[1])
    # A module whose file has no page is linked to the module's own page.
    if stem and stems.decode(stem) == "module_" + spelling.partition(":")[0]:
        return ListedInclude(spelling, None, quoted)
    return ListedInclude(spelling, stem, quoted, foreign=stem is None)


def _entries(data: bytes, start: int) -> list[bytes]:
    footer = data.rfind(_CONTENTS_END, start)
    footer = len(data) if footer < 0 else footer
    if match := _LIST_START.search(data, start, footer):
        end = data.find(b"</div>", match.end())
        return data[match.end() : end if end >= 0 else len(data)].split(b"<code>")[1:]
    if data.find(b'class="textblock"', start, footer) >= 0:
        return []
    # Before Doxygen 1.7.3 the list has no wrapper; it ends where the first section starts.
    end = data.find(b"<h2", start, footer)
    end = footer if end < 0 else end
    match = _OLD_LIST_START.search(data, start, end)
    return _OLD_ENTRY.findall(data, match.start(), end) if match else []


def read_include_list(data: bytes, start: int) -> IncludeList:
    """`start` is the end of the page's heading."""
    found = IncludeList([], [])
    for entry in map(_read_entry, _entries(data, start)):
        if isinstance(entry, str):
            found.unread.append(entry)
        else:
            found.includes.append(entry)
    return found
