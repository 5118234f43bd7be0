"""What to load, and with which settings, from what the user named and where they are."""

import os
from collections.abc import Sequence
from itertools import islice

from incmap_tui.model.errors import UserError
from incmap_tui.model.file_types import is_c_family
from incmap_tui.model.project import Project
from incmap_tui.model.settings import Settings
from incmap_tui.model.text import count_of
from incmap_tui.sources.doxygen.discovery import find_docs
from incmap_tui.sources.source_folders import has_sources, is_too_wide, walk
from incmap_tui.storage.folders import is_under

_FILES_LOOKED_AT = 3000  # the nearest ones


def choose_paths(
    paths: Sequence[str], scan: str | None, settings: Settings
) -> tuple[list[str], Settings]:
    """With nothing named: the docs of the current folder, or else a scan of it."""
    if scan is not None and (paths or settings.builds):
        raise UserError("a scan takes the place of docs and of a build: name only one of them")
    if scan is not None:
        return [scan], settings._replace(scan=True)
    if paths or settings.builds:
        return list(paths), settings
    try:
        return find_docs(), settings
    except UserError:
        if not has_sources("."):
            raise
    return ["."], settings._replace(scan=True)


def scan_offer(project: Project) -> str:
    """Offer a scan if the current folder's docs have under half of its files, or return ""."""
    graph, here = project.graph, os.path.realpath(".")
    if project.is_scan or graph.compilations or not graph.whole or is_too_wide(here):
        return ""
    if not all(is_under(os.path.realpath(folder.path), here) for folder in project.folders):
        return ""
    documented = len(graph.files())
    if sum(map(is_c_family, islice(walk(here), _FILES_LOOKED_AT))) <= 2 * documented:
        return ""
    return f"the docs here have only {count_of(documented, 'file')}; --scan . reads the checkout"
