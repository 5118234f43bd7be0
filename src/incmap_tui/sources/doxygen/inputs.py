"""The Doxygen output under some paths, listed and ready to be read."""

import os
from collections.abc import Sequence

from incmap_tui.model.progress import Progress, with_progress
from incmap_tui.model.project import Folder
from incmap_tui.sources.doxygen import SOURCE_NAME
from incmap_tui.sources.doxygen.inventory import Inventory, take_inventory
from incmap_tui.sources.doxygen.preview import make_preview
from incmap_tui.sources.interface import FolderRecord, Input, OnPreview
from incmap_tui.storage.files import file_state

_PREVIEW_FROM = 300  # files; a smaller site is ready before the screen is


class DoxygenInputs:
    def __init__(
        self, paths: Sequence[str], progress: Progress, on_preview: OnPreview | None
    ) -> None:
        def send_preview(inventory: Inventory) -> None:
            count = sum(len(s.pages) + len(s.graphs) + len(s.xml) for s in inventory.sites)
            if on_preview and count >= _PREVIEW_FROM:
                on_preview(make_preview(inventory))

        self._inventory = take_inventory(paths, progress, send_preview)

    def fingerprint(self, progress: Progress) -> list[str] | None:
        sites = self._inventory.sites
        # Single files load at once, and may draw on neighbours that the cache does not watch.
        if not (sites and all(site.browsed for site in sites)):
            return None
        parts = [repr(self._inventory.notes), repr(self._inventory.archives)]
        for site in sites:
            parts.append(f"{site.path} {site.other_graphs} {site.named}")
            files = sorted(site.files_in_use())
            for file in with_progress(files, "Checking for changes", progress):
                parts.append(f"{file} {file_state(site.path + '/' + file)}")
        return parts

    def read(self, progress: Progress) -> list[FolderRecord]:
        from incmap_tui.sources.doxygen.read_site import read_site  # a cached site needs none of it

        nowhere = Folder(source=SOURCE_NAME, path="", label="", browsed=False)
        unreadable = FolderRecord(folder=nowhere, nodes={}, notes=self._inventory.notes)
        records = [unreadable, *(read_site(site, progress) for site in self._inventory.sites)]
        for record in records:
            record.notes = [n._replace(path=self._naming_archive(n.path)) for n in record.notes]
        return records

    def other_files(self) -> list[Input]:
        """Those that reading has shown to be for another source."""
        found = []
        for site in self._inventory.sites:
            for file in site.json_files:
                path = os.path.join(site.path, file)
                shown = self._naming_archive(site.named.get(file, path))
                found.append(Input(path, shown, is_named=file in site.named))
        return found

    def _naming_archive(self, path: str) -> str:
        """The user knows the archive, and not where it was unpacked."""
        for folder, archive in self._inventory.archives.items():
            if path == folder or path.startswith(folder + "/"):
                return archive + path.removeprefix(folder)
        return path
