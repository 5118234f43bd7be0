"""Finding the `.incmap.toml` that holds for some inputs, and reading it with every known key."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from incmap_tui.model.settings import Settings
from incmap_tui.sources.doxygen.discovery import demo_folder
from incmap_tui.storage.project_file import ProjectFile, find_project_file, read_project_file


def project_file_for(
    paths: Sequence[str], settings: Settings, *, is_staged: bool = False
) -> ProjectFile:
    """Reads the file of the checkout, the named folder or the build: the first that has one."""
    for start in _places_to_look(paths, settings):
        if found := find_project_file(start, is_staged=is_staged):
            # The rules import the queries, which a launch without this file need not wait for.
            from incmap_tui.rules.allowed import AllowedIncludes
            from incmap_tui.rules.registry import RULES

            return read_project_file(found, start, [Settings, *RULES, AllowedIncludes])
    return ProjectFile()


class SettingsOrigin(NamedTuple):
    """This remembers which settings came from the project's file, so that it can be read again."""

    from_flags: Settings
    with_file: Settings

    def read_again(self, paths: Sequence[str], now: Settings) -> tuple["SettingsOrigin", Settings]:
        """Applies the file as it is today. What the user has changed since stays as it is."""
        fresh = project_file_for(paths, now).apply(self.from_flags)
        untouched = {
            name: getattr(fresh, name)
            for name in Settings._fields
            if getattr(now, name) == getattr(self.with_file, name)
        }
        return self._replace(with_file=fresh), now._replace(**untouched)


def _places_to_look(paths: Sequence[str], settings: Settings) -> list[str]:
    if demo_folder() in paths:
        return []
    places = [settings.source] if settings.source else []
    # Only a folder counts, because loose maps may be of any project.
    named_folders = [path for path in paths if os.path.isdir(path)]
    places += named_folders[:1]
    if settings.builds:
        # Builds are often kept outside the checkout in which the user stands.
        places += [settings.builds[0], "."]
    return places
