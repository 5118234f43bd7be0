"""`files.html`, which also names the files that have a listing but no page."""

import re

from incmap_tui.model.text import base_name, folder_of
from incmap_tui.sources.doxygen import stems
from incmap_tui.sources.doxygen.parsers.markup import canonical_html, plain_text
from incmap_tui.sources.doxygen.parsers.page_titles import ListedFile, read_titles

_LINK = re.compile(rb'<a (class="el" )?href="([^"<>]*)"[^<>]*>([^<]*)')
_REWRITTEN_LINK = re.compile(rb"<a(?:[\r\n]| class=[^\"])")
_BOLD_NAME = re.compile(rb"<b>([^<]*)</b>")
_ROW_ID = re.compile(rb'id="row_([0-9_]+)_"')
_OLD_FOLDERS = re.compile(rb'"indexkey">([^<]*)')


def read_file_list(data: bytes) -> dict[str, ListedFile]:
    """By stem. A name is "" where the list has none."""
    if _REWRITTEN_LINK.search(data):
        data = canonical_html(data)
    titles = read_titles(data)
    title_start = (
        titles.title[: max(titles.title.rfind(titles.heading), 0)] if titles.heading else ""
    )
    files: dict[str, ListedFile] = {}
    paths: dict[bytes, str] = {}  # by the row's place in the tree
    for row in data[titles.heading_end :].split(b"<tr")[1:]:
        cell = row.partition(b"</td>")[0]
        if not (b'class="entry"' in cell or b'"indexkey"' in cell):
            continue
        # The link on the name, if any, else that on the icon.
        is_name, href, text = max(_LINK.findall(cell), default=(b"", b"", b""))
        if not is_name:
            bold = _BOLD_NAME.search(cell)
            text = bold[1] if bold else b""
        path = plain_text(text)
        if place := _ROW_ID.search(cell):
            if parent := paths.get(place[1].rpartition(b"_")[0]):
                path = f"{parent}/{base_name(path)}"
            paths[place[1]] = path
        elif folders := _OLD_FOLDERS.search(cell):
            path = plain_text(folders[1]) + path
        link = stems.parse_href(href.decode(errors="replace"))
        if link.stem and not (b'Ref"' in cell or link.anchored or stems.is_directory(link.stem)):
            files[link.stem] = ListedFile(base_name(path), folder_of(path), title_start)
    return files
