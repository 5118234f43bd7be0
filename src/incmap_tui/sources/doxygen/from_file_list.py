"""What the site's own list of files adds: files with no page, and pages that are left over."""

from incmap_tui.model.file_types import is_c_family
from incmap_tui.model.text import count_of, first_few
from incmap_tui.sources.doxygen.from_pages import sort_file
from incmap_tui.sources.doxygen.parsers.file_list import read_file_list
from incmap_tui.sources.doxygen.parsers.page_titles import ListedFile
from incmap_tui.sources.doxygen.parsers.pages import as_written, doxygen_version, is_closed
from incmap_tui.sources.doxygen.site_builder import SiteBuilder


def read_names(site: SiteBuilder) -> dict[str, ListedFile]:
    """What the list says of each stem in it."""
    path = site.inputs.file_index
    if path:
        with site.noting_errors(path, expected=False):
            data = site.content(path)
            site.version = doxygen_version(data)
            if (names := read_file_list(as_written(data))) or site.version:
                for stem in names.keys() & site.inputs.other_pages.keys():
                    site.inputs.pages[stem] = site.inputs.other_pages[stem]
                if is_closed(data):
                    site.current_stems = frozenset(names)
                return names
            sort_file(site, path, data)
    return {}


def apply_names(site: SiteBuilder, listed_names: dict[str, ListedFile]) -> None:
    if not (site.has_lists and listed_names):
        return
    for stem, listed in listed_names.items():
        file = site.file(stem)
        if listed.name and not file.name:
            file.name = file.shown = listed.name
    current = {site.file(stem).shown for stem in listed_names}
    unlisted = []
    for stem, file in site.files.items():
        if file.documented and stem not in listed_names and is_c_family(file.name):
            unlisted.append(file.shown)
            # A file's stem changes when a namesake comes or goes, and its old page stays behind.
            if file.shown in current:
                file.shown += " (old page)"
    if unlisted:
        cause = f"does not list {count_of(len(unlisted), 'page')}, perhaps left over"
        site.warn(site.inputs.file_index, f"{cause} from an earlier run: {first_few(unlisted)}")
