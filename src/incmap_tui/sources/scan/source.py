"""A scan behind the `Source` interface."""

import os

from incmap_tui.model.project import Folder, Project
from incmap_tui.sources.interface import Loading, Source


class ScanSource(Source):
    def load(self, loading: Loading) -> None:
        """Takes the folders that held no docs, or all the paths if a scan was asked for."""
        paths = [given.path for given in loading.left]
        if not paths or not (loading.is_scan or all(map(os.path.isdir, paths))):
            return
        loading.left, loading.project = [], None
        if loading.is_baseline or not loading.settings.builds:  # a build says more
            from incmap_tui.sources.scan.load import load_scan

            loading.project = load_scan(paths, loading)

    def describe(self, project: Project, folder: Folder) -> str:
        return "scanned" + (f"; standard headers of {folder.version}" if folder.version else "")

    def file_of(self, project: Project, node: int) -> str | None:
        return os.path.join(project.checkout, project.graph.location(node))
