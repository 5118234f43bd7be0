"""What to load, and with which settings, from what the user named and where they are."""

from collections.abc import Sequence

from incmap_tui.model.errors import UserError
from incmap_tui.model.settings import Settings
from incmap_tui.sources.doxygen.discovery import find_docs
from incmap_tui.sources.source_folders import has_sources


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
