"""What the site's own list of files adds: files with no page, and pages that are left over."""

from incmap_tui.model.file_types import C_FAMILY_SUFFIXES
from incmap_tui.model.text import count_of, first_few
from incmap_tui.sources.doxygen.from_pages import sort_file
from incmap_tui.sources.doxygen.parsers.file_list import read_file_list
from incmap_tui.sources.doxygen.parsers.pages import doxygen_version
from incmap_tui.sources.doxygen.site_builder import SiteBuilder


def read_names(site: SiteBuilder) -> dict[str, str]:
    """Each listed stem, with its base name or ""."""
    path = site.inputs.file_index
    if path:
        with site.noting_errors(path, expected=False):
            data = site.content(path)
            site.version = doxygen_version(data)
            if (names := read_file_list(data)) or site.version:
                return names
            sort_file(site, path, data)
    return {}


def apply_names(site: SiteBuilder, listed_names: dict[str, str]) -> None:
    if not (site.has_lists and listed_names):
        return
    for stem, name in listed_names.items():
        file = site.file(stem)
        if name and not file.name:
            file.name = file.shown = name
    current = {site.files[stem].shown for stem in listed_names}
    unlisted = []
    for stem, file in site.files.items():
        if file.documented and stem not in listed_names and file.name.endswith(C_FAMILY_SUFFIXES):
            unlisted.append(file.shown)
            # A file's stem changes when a namesake comes or goes, and its old page stays behind.
            if file.shown in current:
                file.shown += " (old page)"
    if unlisted:
        cause = f"does not list {count_of(len(unlisted), 'page')}, perhaps left over"
        site.warn(site.inputs.file_index, f"{cause} from an earlier run: {first_few(unlisted)}")
