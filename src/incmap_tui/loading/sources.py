"""The source text behind a site: files on disk where they can be found, else Doxygen's listings."""

import os
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from incmap_tui.loading.files import read_file, to_text
from incmap_tui.loading.readers.listings import Line, include_directives, listing_lines
from incmap_tui.model.errors import InputError
from incmap_tui.model.graph import Edge
from incmap_tui.model.progress import Progress, reporting
from incmap_tui.model.site import Site
from incmap_tui.model.text import base_name, clean, ends_with_path

_LEVELS_ABOVE_DOCS = 4


class Spot(NamedTuple):
    file: str | None  # on disk; None if the line comes from a listing
    line: Line | None  # None if the file does not have that include


class Sources:
    def __init__(self, site: Site, source_folder: str | None = None) -> None:
        self._site = site
        self._folder = os.path.abspath(source_folder) if source_folder else None

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for folder, subfolders, names in os.walk(self._folder or ""):
            subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
            for name in names:
                found.setdefault(name, []).append(os.path.join(folder, name))
        return found

    def file_of(self, node: int) -> str | None:
        graph = self._site.graph
        if graph.is_external(node):
            return None
        path = graph.location(node)
        if self._folder:
            return self._search(self._folder, path)
        if ".." in path.split("/"):
            return None
        starts = [self._site.folders[self._site.folder_index(node)].path]
        starts += [os.path.normpath(starts[0] + "/.." * up) for up in range(1, _LEVELS_ABOVE_DOCS)]
        places = (os.path.join(start, path) for start in (*starts[1:], os.getcwd()))
        return next(filter(os.path.isfile, places), None)

    def _search(self, folder: str, path: str) -> str | None:
        """The one file under `folder` whose path ends as the docs' path does."""
        parts = [part for part in path.split("/") if part not in ("", ".", "..")]
        if os.path.isfile(exact := os.path.join(folder, *parts)):
            return exact
        candidates = self._by_name.get(base_name(path), [])
        for length in range(len(parts), 0, -1):
            tail = "/".join(parts[-length:])
            fits = [file for file in candidates if ends_with_path(file, tail)]
            if length < len(parts):  # a namesake in another folder is not this file
                fits = [file for file in fits if file == os.path.join(folder, tail)]
            if fits:
                return fits[0] if len(fits) == 1 else None
        return None

    def _lines(self, node: int) -> tuple[str | None, list[Line]] | None:
        if file := self.file_of(node):
            with suppress(InputError):
                lines = read_file(file).splitlines()
                return file, [
                    Line(n, clean(to_text(line).expandtabs(4))) for n, line in enumerate(lines, 1)
                ]
        return (None, lines_listed) if (lines_listed := self._listing(node)) else None

    def _listing(self, node: int) -> list[Line]:
        site = self._site
        if node < len(site.listings) and site.listings[node]:
            with suppress(InputError):
                folder = site.folders[site.folder_index(node)].path
                return listing_lines(read_file(os.path.join(folder, site.listings[node])))
        return []

    def find_include(self, edge: Edge) -> Spot | None:
        """Where an include is written. None if there is no text of the includer."""
        text = self._lines(edge[0])
        if text is None:
            return None
        graph, target = self._site.graph, edge[1]
        name, location = graph.names[target], graph.location(target)

        def fit(spelling: str, stem: str | None) -> int:
            if graph.is_external(target) and spelling == name:
                return 1000
            if graph.is_external(target) or base_name(spelling) != name:
                return 0
            tail = spelling.lstrip("./")
            if "/" in tail:
                return 4 + len(tail) if ends_with_path(location, tail) else 1
            return 2 + (stem == graph.stems[target])

        fits = [
            (fit(d.include.spelling, d.include.stem), d.line) for d in include_directives(text[1])
        ]
        score, line = max(fits, key=lambda entry: entry[0], default=(0, None))
        return Spot(text[0], line if score else None)

    def line_counts(self, progress: Progress, *, listings_only: bool = False) -> list[int | None]:
        """For every node; None where neither the file nor a listing is at hand."""
        counts: list[int | None] = []
        for node in reporting(range(len(self._site.graph)), "Counting lines", progress, every=16):
            count = None
            if not listings_only and (file := self.file_of(node)):
                with suppress(InputError):
                    count = len(read_file(file).splitlines())
            if count is None and (lines := self._listing(node)):
                count = lines[-1].number
            counts.append(count)
        return counts
