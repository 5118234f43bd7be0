"""The written sources: file pages, XML, listings, and files that are known only by content."""

import os

from incmap_tui.model.errors import FormatError
from incmap_tui.model.file_types import is_c_family
from incmap_tui.model.graph import Direction, Known
from incmap_tui.model.progress import Progress, with_progress
from incmap_tui.model.project import Note
from incmap_tui.model.text import base_name, clean
from incmap_tui.sources.directives import Directive, find_directives
from incmap_tui.sources.doxygen import origins, stems
from incmap_tui.sources.doxygen.parsers import content_type, listings, pages
from incmap_tui.sources.doxygen.parsers.compounds import Compound, read_compounds
from incmap_tui.sources.doxygen.site_builder import FileRecord, InputKind, ShownGraph, SiteBuilder
from incmap_tui.sources.exported import read_exported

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
        _add_export(site, data)
    elif kind == "graph":
        site.loose += [(file, parsed) for parsed in content_type.parse_graphs(data)]
    else:
        group = {"page": inputs.pages, "listing": inputs.listings, "xml": inputs.xml}[kind]
        if group.setdefault(stem, file) != file:
            raise FormatError(f"a second copy of {group[stem]}")


def _add_export(site: SiteBuilder, data: bytes) -> None:
    exported = read_exported(data.decode(errors="replace"))
    if site.inputs.browsed and site.inputs.is_doxygen_output:
        raise FormatError("an exported graph; the site beside it is read instead")
    site.exported += exported.nodes
    site.read[InputKind.EXPORT] += 1
    site.has_lists, site.whole = True, exported.whole


def read_pages(site: SiteBuilder, listed_names: dict[str, str], progress: Progress) -> None:
    found: list[tuple[FileRecord, pages.Page]] = []
    for stem, path in with_progress(sorted(site.inputs.pages.items()), "Reading pages", progress):
        named = path in site.inputs.named
        with site.noting_errors(path, expected="_8" in stem):
            data = site.content(path)
            if not (
                b'class="contents"' in data
                or pages.is_as_written(data)
                or content_type.kind_of(data) == "page"
            ):
                sort_file(site, path, data)
            elif page := pages.read_page(data, stem, listed_names.get(stem, "")):
                version = pages.doxygen_version(data)
                from_other_run = version and site.version and version != site.version
                if from_other_run and listed_names and stem not in listed_names:
                    site.notes.append(
                        Note("skipped", site.full_path(path), _LEFT_OVER.format(version))
                    )
                    continue
                site.version = site.version or version
                found.append((_add_page(site, _true_stem(stem, page), path, page), page))
            elif named:
                raise FormatError("a Doxygen page, but not the page of a file")
    site.read[InputKind.PAGE] += len(found)
    lists_shown = any(page.includes for _, page in found)
    paths_shown = any("/" in page.path and not page.folders for _, page in found)
    for file, page in found:
        # An empty list means "none" only where the site has lists at all (SHOW_INCLUDE_FILES).
        if (
            lists_shown
            and not page.cut_short
            and (page.includes or Direction.INCLUDES not in page.graphs)
        ):
            file.known, file.listed = Known.ALL, True
        if page.folders and not paths_shown:
            file.path = f"{page.folders}/{page.name}"
        page.includes = []


def _true_stem(stem: str, page: pages.Page) -> str:
    """The stem by which other pages link to this one, even if it was saved under another name."""
    decoded = stems.decode(stem)
    if decoded is None or "_8" in stem or not stem.isascii() or base_name(decoded) == page.name:
        return stem
    for direction, graph in page.graphs.items():
        if graph.endswith(stems.GRAPH_SUFFIXES[direction]):
            return graph.removesuffix(stems.GRAPH_SUFFIXES[direction])
    return stems.encode(page.name, keep_case=True)


def _add_page(site: SiteBuilder, stem: str, path: str, page: pages.Page) -> FileRecord:
    file = _describe(site, stem, page)
    site.add_include_list(file, page.includes, origins.PAGE)
    for direction, graph in page.graphs.items():
        site.shown_graphs.setdefault(clean(graph), ShownGraph(stem, direction, path))
    if page.cut_short:
        site.warn(path, _CUT_SHORT)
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
    wanted = [
        (stem, path)
        for stem, path in sorted(site.inputs.xml.items())
        if not (stem in site.files and site.files[stem].listed)
    ]
    for stem, path in with_progress(wanted, "Reading XML", progress):
        with site.noting_errors(path, expected="_8" in stem):
            head = site.content(path, head=4096)
            if content_type.kind_of(head) != "xml":
                sort_file(site, path, site.content(path))
                continue
            named = path in site.inputs.named
            is_file = named or b'kind="file"' in head or b"kind='file'" in head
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
    if compound.page.cut_short:
        site.warn(path, _CUT_SHORT)
    else:
        file.known, file.listed = Known.ALL, True
    if not site.inputs.browsed:
        site.loose += [(path, parsed) for parsed in compound.graphs()]


def read_listings(site: SiteBuilder, progress: Progress) -> None:
    """For files with no list of their own. A listing shows dead #if branches too."""
    wanted = [(s, p) for s, p in sorted(site.inputs.listings.items()) if not site.file(s).listed]
    for stem, path in with_progress(wanted, "Reading listings", progress):
        with site.noting_errors(path):
            data, file = site.content(path), site.file(stem)
            file.learn_path(listings.listing_path(data, stem))
            lines = listings.listing_lines(data)
            site.version = site.version or pages.doxygen_version(data)
            site.read[InputKind.LISTING] += 1
            site.has_lists = True
            if lines and b"</html" in data[-4096:].lower():
                _add_listing(site, file, find_directives(lines))


def _add_listing(site: SiteBuilder, file: FileRecord, directives: list[Directive]) -> None:
    if directives and "." in file.name and not is_c_family(file.name):
        # Doxygen does not parse a `.inc` file, so its graphs give it no includes either.
        if not any(entry.quoted or entry.line.links_to for entry in directives):
            file.known = Known.FILES
        return
    for entry in directives:
        origin = origins.CONDITIONAL if entry.conditional else origins.LISTING
        include = pages.Include(entry.spelling, entry.line.links_to, entry.quoted)
        site.add_listed_line(file, include, origin)
    file.known = Known.ALL
    file.listed = not any(entry.conditional for entry in directives)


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
