"""Where a page's own part starts, what its heading says, and the path of its file.

All before Doxygen's part is the user's header: a banner, and a `<title>` in any form.
"""

import re
from typing import NamedTuple

from incmap_tui.model.text import ends_with_path
from incmap_tui.sources.doxygen.parsers.markup import find_page_mark, plain_text

_TITLE = re.compile(rb"<title>([^<]*)</title>")
_HEADINGS = (  # from the newest markup to the oldest
    re.compile(rb'<div class="headertitle">\s*<(?:div class="title"|h1)>\s*([^<]*)'),
    re.compile(rb'<div class="title">\s*([^<]*)'),
    re.compile(rb"<h1>\s*([^<]*)"),
)
_CRUMB = re.compile(rb'<li class="navelem">\s*<(?:a [^<>]*|b)>([^<]*)')
_OLD_CRUMB = re.compile(rb'<a [^<>]{0,80}?href="[^"<>]{0,512}?dir_[0-9a-f]+\.\w+"[^<>]*>([^<]*)')
_SEPARATOR = re.compile(r"::|: | [-|–—·•»>/~]+ |[|»]|\] ")
_ABSOLUTE_START = re.compile(r"(?:^|(?<=\s))(?:[A-Za-z]:)?/(?!\s)")


class Titles(NamedTuple):
    title: str  # the text of `<title>`
    heading: str
    start: int  # of Doxygen's part of the page
    heading_end: int


class ListedFile(NamedTuple):
    """What the site's file list says of a file."""

    name: str = ""
    folders: str = ""
    title_start: str = ""  # what the site's header puts before every page's title


class FilePath(NamedTuple):
    shown: str  # as Doxygen shows it, which may be the bare name
    folders: str  # those that it leaves out, if it is


def read_titles(data: bytes) -> Titles:
    start = max(find_page_mark(data), 0)
    title_match = _TITLE.search(data, 0, start or len(data))
    title = plain_text(title_match[1]) if title_match else ""
    for pattern in _HEADINGS:
        if heading := pattern.search(data, start):
            return Titles(title, plain_text(heading[1]), start, heading.end())
    return Titles(title, "", start, start)


def _breadcrumbs(data: bytes, start: int, name: str) -> str:
    first = data.find(b'<li class="navelem">', start)
    if first >= 0:
        crumbs = _CRUMB.findall(data, first, first + 16384)
    elif (first := data.find(b'<div class="nav', start)) >= 0:
        crumbs = _OLD_CRUMB.findall(data, first, data.find(b"</div>", first))
    else:
        return ""
    folders = [plain_text(crumb) for crumb in crumbs]
    if folders[-1:] == [name]:
        folders.pop()
    return "/".join(folders)


def _without_project(text: str) -> str:
    """The folders at the end of a text that may start with the project's name."""
    if ": " in text:  # the stock header
        return text.rpartition(": ")[2]
    if absolute := _ABSOLUTE_START.search(text):
        return text[absolute.start() :]
    first, slash, rest = text.partition("/")
    return _SEPARATOR.split(first)[-1].lstrip() + slash + rest


def _folders_before(name: str, text: str, words_before: str, known: str) -> str:
    """The folders that stand before `name` in a title, with their last slash."""
    end = text.rfind("/" + name) + 1
    before = text[:end]
    if not before:
        return ""
    if words_before and words_before in before:  # "Référence du fichier a/b.h"
        return before.rpartition(words_before)[2]
    if not (known and before.endswith(known + "/")):
        return _without_project(before)
    above = before.removesuffix(known + "/")
    return (_without_project(above) if above.endswith("/") else "") + known + "/"


def _words_before(name: str, heading: str) -> str:
    """In a language that puts "File Reference" first."""
    if not heading.endswith(name):
        return ""
    before = heading.removesuffix(name).partition("/")[0]
    return before[: before.rfind(" ") + 1]


def find_path(data: bytes, titles: Titles, name: str, listed: ListedFile) -> FilePath:
    title = titles.title.removeprefix(listed.title_start)
    words = _words_before(name, titles.heading)
    known = listed.folders
    if known and title.startswith(f"{known}/{name}"):
        return FilePath(f"{known}/{name}", "")
    # Without spaces in the path, the stock title leaves no doubt.
    project, _, rest = title.partition(": ")
    stock = rest.partition(" ")[0]
    if "/" not in project and stock.endswith("/" + name):
        return FilePath(stock, "")
    known = known or _breadcrumbs(data, titles.start, name)
    shown = _folders_before(name, title, words, known) + name
    if not (words or known) and "/" in shown and title.endswith(name):
        # A listing's heading has no words to go by: "Fichier source de a/b.h".
        shown = shown[shown.rfind(" ", 0, shown.find("/")) + 1 :]
    in_heading = titles.heading.removeprefix(words)
    in_heading = in_heading[: in_heading.rfind("/" + name) + 1] + name
    if ends_with_path(in_heading, shown):
        shown = in_heading
    if name not in title:  # a fixed title: nothing says that paths are to be left out
        return FilePath(f"{known}/{name}" if known else shown, "")
    return FilePath(shown, "" if f"/{name}" in title else known)
