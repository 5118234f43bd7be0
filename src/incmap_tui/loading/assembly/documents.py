"""The written sources: file pages, XML, listings, and files that are known only by content."""

import os

from incmap_tui.loading.assembly.facts import Facts, File
from incmap_tui.loading.files import to_text
from incmap_tui.loading.readers import listings, pages, sniff
from incmap_tui.loading.readers.compounds import Compound, read_compounds
from incmap_tui.loading.readers.exported import read_exported
from incmap_tui.model import stems
from incmap_tui.model.errors import FormatError
from incmap_tui.model.graph import GRAPH_SUFFIXES, Known, Origin
from incmap_tui.model.progress import Progress, reporting
from incmap_tui.model.site import Note
from incmap_tui.model.text import base_name, clean

_CUT_SHORT = "ends early, so its include list may be incomplete"
_LEFT_OVER = "left over from a run of Doxygen {}; the file list does not have it"


def sort_by_content(facts: Facts, progress: Progress) -> None:
    """Put each file whose name says nothing where its content belongs."""
    for file in reporting(facts.stock.unknown, "Looking at files", progress):
        with facts.guard(file, expected=False):
            sort_one(facts, file, facts.content(file))


def sort_one(facts: Facts, file: str, data: bytes) -> None:
    stock, kind = facts.stock, sniff.kind_of(data)
    stem = stems.parse_href(base_name(file).replace("$", "").replace("#", "")).stem or "page"
    if kind == "json":
        _take_export(facts, data)
    elif kind == "drawing":
        facts.loose += [(file, drawing) for drawing in sniff.read_drawings(data)]
    else:
        group = {"page": stock.pages, "listing": stock.listings, "xml": stock.xml}[kind]
        if group.setdefault(stem, file) != file:
            raise FormatError(f"a second copy of {group[stem]}")


def _take_export(facts: Facts, data: bytes) -> None:
    exported = read_exported(to_text(data))
    if facts.stock.browsed and facts.stock.is_doxygen_output:
        raise FormatError("an exported graph; the site beside it is read instead")
    keys = {file_id: "=" + file_id for file_id in exported.files}
    for entry in exported.files.values():
        key = keys[entry.id]
        file = File(
            key, entry.stem, entry.name, entry.id, entry.path, entry.brief, True, entry.known, True
        )
        for target, origin in entry.includes.items():
            file.add(keys.get(target) or f"<{target.strip('<>')}>", origin)
        facts.files[key] = file
    facts.read["exported graphs"] += 1
    facts.has_lists, facts.whole = True, exported.whole


def read_pages(facts: Facts, listed_names: dict[str, str], progress: Progress) -> None:
    found: list[tuple[File, pages.Page]] = []
    for stem, path in reporting(sorted(facts.stock.pages.items()), "Reading pages", progress):
        named = path in facts.stock.named
        with facts.guard(path, expected="_8" in stem):
            data = facts.content(path)
            if not (
                b'class="contents"' in data
                or pages.is_as_written(data)
                or sniff.kind_of(data) == "page"
            ):
                sort_one(facts, path, data)
            elif page := pages.read_page(data, stem, listed_names.get(stem, "")):
                version = pages.doxygen_version(data)
                from_other_run = version and facts.version and version != facts.version
                if from_other_run and listed_names and stem not in listed_names:
                    facts.notes.append(
                        Note("skipped", facts.full_path(path), _LEFT_OVER.format(version))
                    )
                    continue
                facts.version = facts.version or version
                found.append((_take_page(facts, _true_stem(stem, page), path, page), page))
            elif named:
                raise FormatError("a Doxygen page, but not the page of a file")
    facts.read["file pages"] += len(found)
    lists_shown = any(page.includes for _, page in found)
    paths_shown = any("/" in page.path and not page.folders for _, page in found)
    for file, page in found:
        # An empty list means "none" only where the site has lists at all (SHOW_INCLUDE_FILES).
        if lists_shown and not page.cut_short and (page.includes or 0 not in page.graphs):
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
        if graph.endswith(GRAPH_SUFFIXES[direction]):
            return graph.removesuffix(GRAPH_SUFFIXES[direction])
    return stems.encode(page.name, keep_case=True)


def _take_page(facts: Facts, stem: str, path: str, page: pages.Page) -> File:
    file = _describe(facts, stem, page)
    facts.take_list(file, page.includes, Origin.PAGE)
    for direction, graph in page.graphs.items():
        facts.shown_graphs.setdefault(clean(graph), (stem, direction, path))
    if page.cut_short:
        facts.warn(path, _CUT_SHORT)
    return file


def _describe(facts: Facts, stem: str, page: pages.Page) -> File:
    file = facts.file(stem)
    if not file.documented:
        # With FULL_PATH_NAMES=NO the stem of a namesake holds more folders than the title.
        shown = file.shown if file.shown.endswith("/" + page.path) else page.path
        file.name, file.shown, file.path, file.brief = page.name, shown, shown, page.brief
        file.documented = facts.has_lists = True
    return file


def read_xml(facts: Facts, progress: Progress) -> None:
    """Only for files that the pages leave open: XML is ten times the work."""
    wanted = [
        (stem, path)
        for stem, path in sorted(facts.stock.xml.items())
        if not (stem in facts.files and facts.files[stem].listed)
    ]
    for stem, path in reporting(wanted, "Reading XML", progress):
        with facts.guard(path, expected="_8" in stem):
            head = facts.content(path, head=4096)
            if sniff.kind_of(head) != "xml":
                sort_one(facts, path, facts.content(path))
                continue
            named = path in facts.stock.named
            is_file = named or b'kind="file"' in head or b"kind='file'" in head
            compounds = read_compounds(facts.content(path)) if is_file else []
            if named and not compounds:
                raise FormatError("Doxygen XML, but not that of a file")
            for compound in compounds:
                _take_compound(facts, path, compound)


def _take_compound(facts: Facts, path: str, compound: Compound) -> None:
    had_page = compound.stem in facts.stock.pages
    file = _describe(facts, compound.stem, compound.page)
    # The pages do not link to a file that has only XML, so their entries must still be matched.
    file.documented = had_page or not facts.stock.pages
    file.includes.clear()
    facts.take_list(file, compound.page.includes, Origin.XML)
    facts.version = facts.version or compound.version
    facts.read["XML file compounds"] += 1
    if compound.page.cut_short:
        facts.warn(path, _CUT_SHORT)
    else:
        file.known, file.listed = Known.ALL, True
    if not facts.stock.browsed:
        facts.loose += [(path, drawing) for drawing in compound.drawings()]


def read_listings(facts: Facts, progress: Progress) -> None:
    """For files with no list of their own. A listing shows dead #if branches too."""
    wanted = [(s, p) for s, p in sorted(facts.stock.listings.items()) if not facts.file(s).listed]
    for stem, path in reporting(wanted, "Reading listings", progress):
        with facts.guard(path):
            data, file = facts.content(path), facts.file(stem)
            file.learn_path(listings.listing_path(data, stem))
            lines = listings.listing_lines(data)
            facts.version = facts.version or pages.doxygen_version(data)
            facts.read["source listings"] += 1
            facts.has_lists = True
            if lines and b"</html" in data[-4096:].lower():
                _take_listing(facts, file, listings.include_directives(lines))


def _take_listing(facts: Facts, file: File, directives: list[listings.Directive]) -> None:
    if directives and "." in file.name and not file.name.lower().endswith(stems.C_FAMILY_SUFFIXES):
        # Doxygen does not parse a `.inc` file, so its graphs give it no includes either.
        if not any(entry.include.quoted or entry.include.stem for entry in directives):
            file.known = Known.FILES
        return
    for entry in directives:
        origin = Origin.CONDITIONAL if entry.conditional else Origin.LISTING
        facts.take_listed_line(file, entry.include, origin)
    file.known = Known.ALL
    file.listed = not any(entry.conditional for entry in directives)


def name_from_neighbours(facts: Facts) -> None:
    """A SHORT_NAMES map given on its own takes its names from the pages beside it."""
    for file in facts.files.values():
        if stems.decode(file.stem) is not None or file.path:
            continue
        for page_file in (file.stem + ".html", file.stem + ".xhtml"):
            if os.path.isfile(facts.full_path(page_file)):
                with facts.guard(page_file):
                    if page := pages.read_page(facts.content(page_file), file.stem):
                        file.name = ""
                        file.learn_path(page.path)
