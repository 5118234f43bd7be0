"""What a graph's bytes show without parsing it, which decides whether it is parsed at all."""

import re
from contextlib import suppress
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
def _linked_stem(href: bytes) -> str:
    link = stems.parse_href(href.decode(errors="replace"))
    return "" if link.anchored or link.foreign else link.stem


def _stem_linked_from_page(href: bytes) -> str:
    """In a page, an absolute link may be one to its own site."""
    link = stems.parse_href(href.decode(errors="replace"))
    return "" if link.anchored else link.stem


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
    stem_of = _stem_linked_from_page if graph_file.embedded_as else _linked_stem
    hrefs = _HREF.findall(text) or _OTHER_LINK.findall(text)
    graph_file.linked = tuple(filter(None, map(stem_of, hrefs)))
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


def _shows_doubtful_external(data: bytes, files: list[FileRecord]) -> bool:
    labels = unescape(b"".join(_LABEL_LINE.findall(data)).decode(errors="replace"))
    return any(name in labels for file in files for name in _listed_names(file, only_likely=True))


def _is_svg(graph_file: GraphFile) -> bool:
    return (graph_file.twin or graph_file.file).endswith(".svg")


def _svg_content(site: SiteBuilder, graph_file: GraphFile) -> bytes:
    with suppress(InputError):  # parsing it will report that
        return site.content(graph_file.twin or graph_file.file)
    return b""


def shows_unknown_file(site: SiteBuilder, graph_file: GraphFile) -> bool:
    linked = linked_stems(site, graph_file) or ()
    return any(key not in site.files for key in (*linked, graph_file.root))


def may_settle(site: SiteBuilder, graph_file: GraphFile, unsettled: set[str]) -> bool:
    """Whether it may have all the includes of an unsettled file, or any of an unknown one."""
    linked = linked_stems(site, graph_file) or ()
    drawn = unsettled.intersection(linked)
    if not drawn:
        return False
    if not _is_svg(graph_file):
        return True
    if shows_unknown_file(site, graph_file):
        return True
    if any(site.files[key].known != Known.ALL for key in drawn):
        return True
    if graph_file.direction == Direction.INCLUDED_BY:
        return False
    # An include graph has all the includes of a box that is not red.
    red = set(map(_linked_stem, _RED_BOX.findall(_svg_content(site, graph_file))))
    return not drawn <= red


def may_confirm(site: SiteBuilder, graph_file: GraphFile, unsettled: set[str]) -> bool:
    """Whether the graph may state an include that so far only a listing shows."""
    linked = graph_file.linked or ()
    if unsettled.isdisjoint(linked) or not _is_svg(graph_file):
        return False
    drawn = [site.files[key] for key in (*linked, graph_file.root or "") if key in site.files]
    files = [file for file in drawn if file.key in unsettled]
    if any(_shows_unconfirmed_target(file, drawn) for file in files):
        return True
    if graph_file.direction == Direction.INCLUDED_BY:  # which has no externals
        return False
    return _shows_doubtful_external(_svg_content(site, graph_file), files)
