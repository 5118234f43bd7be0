"""Telling a file that includes itself from a wrapper round another file of its name.

Doxygen looks beside the includer first, even for `<…>`, and then takes any file whose path ends
in the spelling. So it binds the `<time.h>` in `shim/time.h` to that file itself.
"""

import posixpath
from collections import defaultdict

from incmap_tui.model.text import base_name, ends_with_path, folder_of
from incmap_tui.sources.doxygen import origins
from incmap_tui.sources.doxygen.from_listings import followed_by_doxygen, text_of_file
from incmap_tui.sources.doxygen.parsers.include_lists import ListedInclude
from incmap_tui.sources.doxygen.site_builder import FileRecord, SiteBuilder
from incmap_tui.sources.interface import external_key

_USUAL_SEARCH_FOLDERS = ("", "include/", "src/")


class _Spellings:
    """How the rest of the project spells its includes."""

    def __init__(self, site: SiteBuilder) -> None:
        self._own_search_folders = set()  # each with the first folder of a spelling found there
        self._external_folders = set()
        self._of_file: dict[str, set[str]] = defaultdict(set)
        for entry in set(site.entries):
            first, slash, _ = entry.spelling.partition("/")
            target = site.files.get(entry.stem or "")
            if not slash:
                continue
            if target is None:
                self._external_folders.add(first)
                continue
            self._of_file[target.key].add(entry.spelling)
            path = target.path or target.shown
            if target.key not in target.includes and ends_with_path(path, entry.spelling):
                self._own_search_folders.add((path.removesuffix(entry.spelling), first))

    def means_itself(self, file: FileRecord, entry: ListedInclude) -> bool:
        path, spelling = file.path or file.shown, entry.spelling
        if entry.quoted and posixpath.normpath(posixpath.join(folder_of(path), spelling)) == path:
            return True
        if "/" not in spelling:
            return False
        first, search_folder = spelling.partition("/")[0], path.removesuffix(spelling)
        is_searched = (
            search_folder in _USUAL_SEARCH_FOLDERS
            or (search_folder, first) in self._own_search_folders
        )
        is_also_elsewhere = first in self._external_folders or any(
            other.endswith("/" + spelling) and not other.startswith(".")
            for other in self._of_file[file.key]
        )
        if entry.quoted:
            return is_searched or not is_also_elsewhere
        return is_searched and not is_also_elsewhere


def _entries_of(site: SiteBuilder, file: FileRecord) -> list[ListedInclude]:
    if entries := site.self_entries.get(file.key):
        return entries
    directives = followed_by_doxygen(text_of_file(site, file, b""), imports=True)
    return [
        ListedInclude(entry.spelling, file.key, entry.quoted)
        for entry in directives
        if base_name(entry.spelling) == file.name
    ]


def unbind_wrappers(site: SiteBuilder) -> None:
    looped = [file for file in site.files.values() if file.key in file.includes]
    if not looped:
        return
    spellings = _Spellings(site)
    for file in looped:
        origin = file.includes[file.key]
        # An entry of a listing that stayed an external is not what made the loop.
        entries = _entries_of(site, file)
        bound = [e for e in entries if external_key(e.spelling) not in file.includes] or entries
        replacements = [
            (file.key, origin)
            if spellings.means_itself(file, entry)
            else (external_key(entry.spelling), max(origin, origins.WRAPPER))
            for entry in bound
        ]
        unspelled = [(file.key, max(origin, origins.SELF_ARROW))]
        file.replace_includes({file.key: replacements or unspelled})
