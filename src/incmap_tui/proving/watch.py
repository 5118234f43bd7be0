"""Notices when a file that a verdict rests on has changed."""

import os
from collections.abc import Mapping

from incmap_tui.proving.builds import Builds
from incmap_tui.proving.shadow import folders_on_the_way, names_in_use
from incmap_tui.storage.files import changed_since, file_state


class FileWatch:
    """A file watch remembers the state of the files and folders that the builds read."""

    def __init__(self, builds: Builds, since: int) -> None:
        """`since` is the moment, in nanoseconds, at which the reading of the builds began."""
        scans = builds.scans_reading(builds.uses)
        searches = {scan.search for scan in scans}
        paths = {file.path for scan in scans for file in scan.files}
        for configuration in builds.configurations:
            paths.add(configuration.build.database)
            paths.update(failure.source for failure in configuration.build.failures)
        self.states = {path: file_state(path) for path in paths}
        self._was_changing = any(changed_since(path, since) for path in builds.uses)
        self._names = names_in_use(builds)
        folders = folders_on_the_way(builds).union(*(search.named_folders for search in searches))
        self._folders = {folder: self._state_of_folder(folder) for folder in folders}

    def _state_of_folder(self, folder: str) -> object:
        """Describe a folder by those of its entries whose names the builds use.

        Any other file, such as an editor's backup or a patch, is no change, because nothing
        includes it.
        """
        try:
            with os.scandir(folder) as entries:
                known = [entry for entry in entries if entry.name in self._names]
        except OSError:
            return None
        links = {each.name: os.path.realpath(each) for each in known if each.is_symlink()}
        return os.path.realpath(folder), {each.name for each in known}, links

    def add(self, states: Mapping[str, str]) -> None:
        """Watch more files. One that is watched already keeps its earlier state."""
        self.states = dict(states) | self.states

    def has_changed(self) -> bool:
        return (
            self._was_changing
            or any(file_state(path) != state for path, state in self.states.items())
            or any(self._state_of_folder(f) != state for f, state in self._folders.items())
        )
