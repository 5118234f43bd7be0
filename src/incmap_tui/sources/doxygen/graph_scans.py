"""What a graph's bytes show without parsing it, which decides whether it is parsed at all."""

import re
from functools import lru_cache
from html import unescape

from incmap_tui.model.errors import InputError
from incmap_tui.model.graph import Direction, Known
from incmap_tui.model.text import base_name
from incmap_tui.sources.doxygen import stems
from incmap_tui.sources.doxygen.parsers import content_type
from incmap_tui.sources.doxygen.site_builder import FileRecord, GraphFile, SiteBuilder
from incmap_tui.sources.interface import is_external_key

_HREF = re.compile(rb'href="?([^"\s]+)')
_OTHER_LINK = re.compile(rb'(?:URL=|rect |poly |circle )"?([^"\s]+)')
_RED_BOX = re.compile(rb'href="([^"]*)"[^<]*<polygon [^<>]*?stroke="red"')
_LABEL_LINE = re.compile(rb"<text [^<>]*>([^<]*)")


@lru_cache(maxsize=1 << 16)
def _linked_stem(href: bytes, in_page: bool) -> str:
    link = stems.parse_href(href.decode(errors="replace"))
    # In a page, an absolute link may be one to its own site.
    return "" if link.anchored or (link.foreign and not in_page) else link.stem


def linked_stems(site: SiteBuilder, graph_file: GraphFile) -> tuple[str, ...] | None:
    """The files that a graph links to, found without parsing it; None if it cannot be read."""
    if graph_file.linked is not None:
        return graph_file.linked
    try:
        text = content_type.graph_markup(site.content(graph_file.file), graph_file.embedded_as)
    except InputError:
        return None
    if not text:
        return None
    in_page = bool(graph_file.embedded_as)
    hrefs = _HREF.findall(text) or _OTHER_LINK.findall(text)
    graph_file.linked = tuple(stem for href in hrefs if (stem := _linked_stem(href, in_page)))
    return graph_file.linked


def _listed_names(file: FileRecord, *, only_likely: bool) -> set[str]:
    """Until they are matched to files, all the lines of a listing stand as externals."""
    return {
        base_name(target[1:-1])
        for target, origin in file.includes.items()
        if is_external_key(target) and (origin.is_likely or not only_likely)
    }


def _shows_unconfirmed_target(file: FileRecord, drawn: list[FileRecord]) -> bool:
    names = _listed_names(file, only_likely=False)
    origins = (file.includes.get(other.key) for other in drawn if other.name in names)
    return any(origin is None or origin.is_likely for origin in origins)


def _settles_or_confirms(data: bytes, files: list[FileRecord]) -> bool:
    """An include graph has all the includes of a box that is not red, and names its externals."""
    red = {_linked_stem(href, False) for href in _RED_BOX.findall(data)}
    if any(file.key not in red for file in files):
        return True
    labels = unescape(b"".join(_LABEL_LINE.findall(data)).decode(errors="replace"))
    return any(name in labels for file in files for name in _listed_names(file, only_likely=True))


def may_add_to(site: SiteBuilder, graph_file: GraphFile, unsettled: set[str]) -> bool:
    """Whether the graph may say anything new of the files whose includes are still open."""
    linked = linked_stems(site, graph_file) or ()
    if unsettled.isdisjoint(linked):
        return False
    svg = graph_file.twin or graph_file.file
    keys = (*linked, graph_file.root or "")
    drawn = [site.files[key] for key in keys if key in site.files]
    if not svg.endswith(".svg") or len(drawn) < len(keys):
        return True
    files = [file for file in drawn if file.key in unsettled]
    if any(file.known != Known.ALL or _shows_unconfirmed_target(file, drawn) for file in files):
        return True
    if graph_file.direction == Direction.INCLUDED_BY:
        return False
    try:
        return _settles_or_confirms(site.content(svg), files)
    except InputError:  # parsing it will report that
        return True
