"""The files' own lists of includes: their pages, their XML, and files known only by content."""

import os
import re

from incmap_tui.model.errors import FormatError
from incmap_tui.model.graph import Direction, Known
from incmap_tui.model.progress import Progress, with_progress
from incmap_tui.model.project import Note
from incmap_tui.model.text import base_name, clean, count_of, first_few
from incmap_tui.sources.doxygen import origins, stems
from incmap_tui.sources.doxygen.parsers import content_type, pages
from incmap_tui.sources.doxygen.parsers.compounds import Compound, read_compounds
from incmap_tui.sources.doxygen.parsers.page_titles import ListedFile, read_titles
from incmap_tui.sources.doxygen.site_builder import FileRecord, InputKind, ShownGraph, SiteBuilder
from incmap_tui.sources.doxygen.site_files import DOCBOOK_MARK

_NEVER_IN_A_STEM = re.compile(r"[ ()]")
_FILE_COMPOUND = re.compile(rb"""<compounddef [^<>]*kind=["']file["']""")
_NOT_LISTED = ListedFile()
_DOCBOOK = "Doxygen's DocBook: try its html/ or xml/ folder"
_CUT_SHORT = "ends early, so its include list may be incomplete"
_LEFT_OVER = "left over from a run of Doxygen {}; the file list does not have it"


def sort_by_content(site: SiteBuilder, progress: Progress) -> None:
    """Put each file whose name says nothing where its content belongs."""
    for file in with_progress(site.inputs.unknown, "Looking at files", progress):
        with site.noting_errors(file, expected=False):
            sort_file(site, file, site.content(file))


def sort_file(site: SiteBuilder, file: str, data: bytes) -> None:
    inputs, kind = site.inputs, content_type.kind_of(data)
    stem = stems.parse_href(base_name(file).replace("$", "").replace("#", "")).stem or "page"
    if kind == "json":
        if inputs.browsed and inputs.is_doxygen_output:
            raise FormatError("JSON; the site beside it is read instead")
        inputs.json_files.append(file)
    elif kind == "graph":
        site.loose += [(file, parsed) for parsed in content_type.parse_graphs(data)]
    elif stem == "files" and kind == "page" and file not in inputs.named and not inputs.file_index:
        inputs.file_index = file
    else:
        if kind == "listing" and _is_renamed(stem):
            stem = _renamed_listing_stem(stem, data)
        group = {"page": inputs.pages, "listing": inputs.listings, "xml": inputs.xml}[kind]
        if group.setdefault(stem, file) != file:
            raise FormatError(f"a second copy of {group[stem]}")


def _renamed_listing_stem(stem: str, data: bytes) -> str:
    name = base_name(read_titles(data).heading)
    if not name or base_name(stems.decode(stem) or "") == name:
        return stem
    return stems.encode(name, keep_case=True)


def _read_page(
    site: SiteBuilder, stem: str, path: str, listed_names: dict[str, ListedFile]
) -> tuple[FileRecord, pages.Page] | None:
    data = site.content(path)
    is_page = pages.is_as_written(data) or b'class="contents"' in data
    if not (is_page or content_type.kind_of(data) == "page"):
        sort_file(site, path, data)
        return None
    unlisted = bool(listed_names) and stem not in listed_names
    page = pages.read_page(data, stem, listed_names.get(stem, _NOT_LISTED), unlisted=unlisted)
    if page is None:
        if _is_renamed(stem) and content_type.kind_of(data) == "listing":
            sort_file(site, path, data)
        elif path in site.inputs.named:
            raise FormatError("a Doxygen page, but not the page of a file")
        elif stem in listed_names:
            raise FormatError("in the file list, but not the page of a file")
        return None
    version = pages.doxygen_version(data) if unlisted or not site.version else ""
    if unlisted and version and site.version and version != site.version:
        site.notes.append(Note("skipped", site.full_path(path), _LEFT_OVER.format(version)))
        return None
    stem = _true_stem(stem, page, data)
    if site.leave_out_if_left_over(stem, path, page.name):
        return None
    site.version = site.version or version
    if not (listed_names or site.partly_saved):
        site.partly_saved = pages.links_to_own_site(data)
    return _add_page(site, stem, path, page), page


def read_pages(site: SiteBuilder, listed_names: dict[str, ListedFile], progress: Progress) -> None:
    found: list[tuple[FileRecord, pages.Page]] = []
    for stem, path in with_progress(sorted(site.inputs.pages.items()), "Reading pages", progress):
        with site.noting_errors(path, expected="_8" in stem):
            if file_and_page := _read_page(site, stem, path, listed_names):
                found.append(file_and_page)
    site.read[InputKind.PAGE] += len(found)
    lists_shown = any(page.includes for _, page in found)
    paths_shown = any("/" in page.path and not page.folders for _, page in found)
    for file, page in found:
        # An empty list means "none" only where the site has lists at all (SHOW_INCLUDE_FILES).
        if (
            lists_shown
            and not (page.cut_short or page.unread)
            and (page.includes or Direction.INCLUDES not in page.graphs)
        ):
            file.known, file.listed = Known.ALL, True
        if page.folders and not paths_shown:
            file.path = f"{page.folders}/{page.name}"
        page.includes = []


def _is_renamed(stem: str) -> bool:
    if _NEVER_IN_A_STEM.search(stem):
        return True
    return "_8" not in stem and stem.isascii() and stems.decode(stem) is not None


def _true_stem(stem: str, page: pages.Page, data: bytes) -> str:
    """The stem by which other pages link to this one, even if it was saved under another name."""
    if not _is_renamed(stem) or base_name(stems.decode(stem) or "") == page.name:
        return stem
    for direction, graph in page.graphs.items():
        if graph.endswith(stems.GRAPH_SUFFIXES[direction]):
            return graph.removesuffix(stems.GRAPH_SUFFIXES[direction])
    if listing := pages.LISTING_LINK.search(data):
        return stems.parse_href(listing[1].decode(errors="replace")).stem
    lower_case = stems.encode(page.name, keep_case=False)
    return lower_case if lower_case.encode() in data else stems.encode(page.name, keep_case=True)


def _warn_of_gaps(site: SiteBuilder, path: str, page: pages.Page) -> None:
    if page.cut_short:
        site.warn(path, _CUT_SHORT)
    if page.unread:
        texts = first_few([f"`{text[:60]}`" for text in page.unread])
        site.warn(
            path, f"{count_of(len(page.unread), 'include')} of its list cannot be read: {texts}"
        )


def _add_page(site: SiteBuilder, stem: str, path: str, page: pages.Page) -> FileRecord:
    file = _describe(site, stem, page)
    site.add_include_list(file, page.includes, origins.PAGE)
    for direction, graph in page.graphs.items():
        site.shown_graphs.setdefault(clean(graph), ShownGraph(stem, direction, path))
    _warn_of_gaps(site, path, page)
    file.module = page.module
    return file


def _describe(site: SiteBuilder, stem: str, page: pages.Page) -> FileRecord:
    file = site.file(stem)
    if not file.documented:
        # With FULL_PATH_NAMES=NO the stem of a namesake holds more folders than the title.
        shown = file.shown if file.shown.endswith("/" + page.path) else page.path
        file.name, file.shown, file.path, file.brief = page.name, shown, shown, page.brief
        file.documented = site.has_lists = True
    return file


def read_xml(site: SiteBuilder, progress: Progress) -> None:
    """Only for files that the pages leave open: XML is ten times the work."""
    _read_compounds(site, site.inputs.xml, progress)
    # A header with no suffix can be named like another kind of compound, as `concepts` is.
    linked = {stem: path for stem, path in site.inputs.other_xml.items() if stem in site.files}
    _read_compounds(site, linked, progress)


def _read_compounds(site: SiteBuilder, paths: dict[str, str], progress: Progress) -> None:
    wanted = [
        (stem, path)
        for stem, path in sorted(paths.items())
        if not (stem in site.left_over or (stem in site.files and site.files[stem].listed))
    ]
    for stem, path in with_progress(wanted, "Reading XML", progress):
        with site.noting_errors(path, expected="_8" in stem):
            head = site.content(path, head=4096)
            named = path in site.inputs.named
            if DOCBOOK_MARK in head:
                if not site.has_lists:
                    site.note_error(path, FormatError(_DOCBOOK), expected=False)
                continue
            if content_type.kind_of(head) != "xml":
                sort_file(site, path, site.content(path))
                continue
            is_file = named or _FILE_COMPOUND.search(head)
            compounds = read_compounds(site.content(path)) if is_file else []
            if named and not compounds:
                raise FormatError("Doxygen XML, but not that of a file")
            for compound in compounds:
                _add_compound(site, path, compound)


def _add_compound(site: SiteBuilder, path: str, compound: Compound) -> None:
    had_page = compound.stem in site.inputs.pages
    file = _describe(site, compound.stem, compound.page)
    # The pages do not link to a file that has only XML, so their entries must still be matched.
    file.documented = had_page or not site.inputs.pages
    file.includes.clear()
    site.add_include_list(file, compound.page.includes, origins.XML)
    site.version = site.version or compound.version
    site.read[InputKind.COMPOUND] += 1
    _warn_of_gaps(site, path, compound.page)
    if not (compound.page.cut_short or compound.page.unread):
        file.known, file.listed = Known.ALL, True
    if not site.inputs.browsed:
        site.loose += [(path, parsed) for parsed in compound.graphs()]


def name_from_neighbours(site: SiteBuilder) -> None:
    """A SHORT_NAMES map given on its own takes its names from the pages beside it."""
    for file in site.files.values():
        if stems.decode(file.source_id) is not None or file.path:
            continue
        for page_file in (file.source_id + ".html", file.source_id + ".xhtml"):
            if os.path.isfile(site.full_path(page_file)):
                with site.noting_errors(page_file):
                    if page := pages.read_page(site.content(page_file), file.source_id):
                        file.name = ""
                        file.learn_path(page.path)
