"""What to load, and with which settings, from what the user named and where they are."""

import os
from collections.abc import Sequence

from incmap_tui.model.errors import UserError
from incmap_tui.model.settings import Settings
from incmap_tui.sources.doxygen.discovery import demo_folder, find_docs
from incmap_tui.sources.source_folders import has_sources
from incmap_tui.storage.project_file import ProjectFile, find_project_file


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


def project_file_for(paths: Sequence[str], settings: Settings) -> ProjectFile:
    """That of the checkout, the named folder, or the build: the first that has one."""
    named = [path for path in paths if os.path.isdir(path)]
    if demo_folder() in paths or not (named or settings.builds or settings.source):
        return ProjectFile()  # loose maps may be of any project
    folders = [*filter(None, [settings.source]), *named[:1], *settings.builds[:1]]
    # Builds are often kept outside the checkout in which the user stands.
    if settings.builds:
        folders.append(".")
    return next(filter(None, map(find_project_file, folders)), ProjectFile())
