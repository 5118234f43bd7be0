"""What the source listings add, for files that have no list of their own."""

import re

from incmap_tui.c_text.directives import Directive, Form, listed_directives
from incmap_tui.c_text.lines import SourceLine
from incmap_tui.model.errors import FormatError, InputError
from incmap_tui.model.file_types import is_c_family, is_idl, is_java
from incmap_tui.model.graph import Known
from incmap_tui.model.progress import Progress, with_progress
from incmap_tui.model.text import base_name
from incmap_tui.sources.doxygen import origins, stems
from incmap_tui.sources.doxygen.parsers import listings, pages
from incmap_tui.sources.doxygen.parsers.compounds import read_compounds
from incmap_tui.sources.doxygen.parsers.include_lists import ListedInclude
from incmap_tui.sources.doxygen.parsers.page_titles import ListedFile, read_titles
from incmap_tui.sources.doxygen.site_builder import FileRecord, InputKind, SiteBuilder

_NOT_LISTED = ListedFile()
_GUARD_OR_INCLUDE = re.compile(r"\s*#\s*(?:(?P<guard>ifndef|if\s*!)|include|import)")


def sort_out_pages(site: SiteBuilder, listed_names: dict[str, ListedFile]) -> None:
    """The page of a class `LightSource`, or of a file `light-source`, is named like a listing."""
    inputs = site.inputs
    for stem, path in list(inputs.listings.items()):
        whole_stem = base_name(path).partition(".")[0]
        if stems.has_suffix(stem) or stems.is_short(stem) or not whole_stem.startswith(stem):
            continue
        try:
            data = pages.as_written(site.content(path))
        except InputError:  # reading it again will report that
            continue
        if listings.is_listing(data, read_titles(data)):
            continue
        inputs.pages[whole_stem] = inputs.listings.pop(stem)
        if stem not in inputs.pages and stem != whole_stem:
            site.aliases[stem] = whole_stem
            if stem in listed_names:
                listed_names[whole_stem] = listed_names.pop(stem)


def read_listings(
    site: SiteBuilder, listed_names: dict[str, ListedFile], progress: Progress
) -> None:
    wanted = [
        (stem, path)
        for stem, path in sorted(site.inputs.listings.items())
        if not (stem in site.files and site.files[stem].listed)
    ]
    for stem, path in with_progress(wanted, "Reading listings", progress):
        with site.noting_errors(path):
            _read_listing(site, stem, site.content(path), listed_names.get(stem, _NOT_LISTED))


def _read_listing(site: SiteBuilder, stem: str, data: bytes, listed: ListedFile) -> None:
    if b' name="l' not in data:
        data = pages.as_written(data)
    titles = read_titles(data)
    if not listings.is_listing(data, titles):
        if stem in site.files or is_c_family(stems.decode(stem) or ""):
            raise FormatError("named like a source listing, but it holds no code")
        del site.inputs.listings[stem]
        return
    path = listings.listing_path(data, titles, stem, listed)
    is_linked_to = stem in site.files
    if not is_linked_to and site.leave_out_if_left_over(stem, site.inputs.listings[stem], path):
        del site.inputs.listings[stem]
        return
    file = site.file(stem)
    file.learn_path(path)
    site.version = site.version or pages.doxygen_version(data)
    site.read[InputKind.LISTING] += 1
    site.has_lists = True
    if not (site.inputs.file_index or site.partly_saved):
        site.partly_saved = pages.links_to_own_site(data)
    if not (pages.is_closed(data) or b"<!-- contents -->" in data):
        raise FormatError("ends early, so its includes are left to the graphs")
    lines = listings.lines_to_last_include(data, titles.heading_end)
    parsed = (
        "." not in file.name or is_c_family(file.name) or is_java(file.name) or is_idl(file.name)
    )
    if _may_open_with_guard(lines):
        # Only the file's end shows that an `#ifndef` of an unusual name is its guard.
        lines += listings.later_branches(data, lines[-1].number)
    _add_directives(site, file, followed_by_doxygen(lines, imports=parsed), parsed=parsed)


def _may_open_with_guard(lines: list[SourceLine]) -> bool:
    found = (_GUARD_OR_INCLUDE.match(line.text) for line in lines)
    return next((match["guard"] is not None for match in found if match), False)


def followed_by_doxygen(lines: list[SourceLine], *, imports: bool) -> list[Directive]:
    """It follows no `#include_next`, and no include that a macro names."""
    found = listed_directives(lines, imports=imports)
    return [entry for entry in found if entry.form in (Form.INCLUDE, Form.MODULE)]


def _add_directives(
    site: SiteBuilder, file: FileRecord, directives: list[Directive], *, parsed: bool
) -> None:
    """A listing shows dead #if branches too."""
    if directives and not parsed:
        # Doxygen does not parse a `.inc` file, so its graphs give it no includes either.
        if not any(entry.quoted or entry.links_to for entry in directives):
            file.known = Known.FILES
        return
    for entry in directives:
        origin = origins.CONDITIONAL if entry.conditional else origins.LISTING
        include = ListedInclude(entry.spelling, entry.links_to, entry.quoted)
        site.add_listed_line(file, include, origin)
        if entry.form == Form.MODULE and not is_java(file.name):
            site.module_entries[file.key].append(include)
    file.known = Known.ALL
    file.listed = not any(entry.conditional for entry in directives)


def text_of_file(site: SiteBuilder, file: FileRecord, word: bytes) -> list[SourceLine]:
    """From its listing or its XML. Empty if the site has neither, or `word` is not in it."""
    if path := site.inputs.listings.get(file.key):
        with site.noting_errors(path):
            data = site.content(path)
            return listings.listing_lines(data) if word in data else []
    if path := site.inputs.xml.get(file.key):
        with site.noting_errors(path):
            data = site.content(path)
            compounds = read_compounds(data) if word in data else []
            return [line for compound in compounds for line in compound.lines()]
    return []
