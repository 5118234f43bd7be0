"""The files of one site, sorted by what their names suggest. Their content has the last word."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from incmap_tui.model.graph import Direction
from incmap_tui.model.text import clean
from incmap_tui.sources.doxygen import stems
from incmap_tui.storage import compression

GRAPH_EXTENSIONS = ("map", "svg", "dot")
DOCBOOK_MARK = b"docbook.org/ns/docbook"
_PRINT_EXTENSIONS = frozenset({"tex", "rtf"})
_ASSET_EXTENSIONS = _PRINT_EXTENSIONS | frozenset(
    {"md5", "png", "gif", "jpg", "js", "css", "xsd", "xslt", "tag", "pdf", "sty", "eps"}
)
_COMPRESSED_EXTENSIONS = frozenset(suffix.lstrip(".") for suffix in compression.SUFFIXES)
_SUBDIRS = re.compile(r"/d[0-9a-f]/d[0-9a-f]{2}$")
# A browser puts what a saved page shows, such as its SVG graphs, in a folder named like it.
_SAVED_PAGE_FOLDERS = ("_files", "-Dateien", "_fichiers", "_archivos")
_OTHER_GRAPH = re.compile(
    r"(?:__coll__graph|__inherit__graph|_i?cgraph|_org)$|^dir_\w+_dep$|^inherit_+graph|^graph_legend|^group_"
)
_OTHER_PAGE = re.compile(
    r"class|struct|union|interface|namespace|concept|protocol|module_|dir_|group_|md_|functions"
    r"|globals|index$|annotated$|hierarchy$|inherits$|pages$|graph_legend$|Doxyfile$"
    r"|.*-(?:members|example)$"
)


@dataclass
class SiteFiles:
    """The files of one site, or of one folder of loose maps. Paths are relative to `path`."""

    path: str
    browsed: bool = False
    pages: dict[str, str] = field(default_factory=dict)  # by stem, like the next two
    listings: dict[str, str] = field(default_factory=dict)
    xml: dict[str, str] = field(default_factory=dict)
    graphs: dict[str, dict[str, str]] = field(default_factory=dict)  # by name, then extension
    file_index: str = ""
    unknown: list[str] = field(default_factory=list)  # to be told by their content
    json_files: list[str] = field(default_factory=list)  # of those; left for another source
    assets: list[str] = field(default_factory=list)
    other_pages: dict[str, str] = field(default_factory=dict)  # named like those of classes
    other_xml: dict[str, str] = field(default_factory=dict)
    for_print: bool = False  # holds LaTeX or RTF
    other_graphs: int = 0
    named: dict[str, str] = field(default_factory=dict)  # each as the user spelled it

    @property
    def is_doxygen_output(self) -> bool:
        if self.file_index or any(graph_role(name) for name in self.graphs):
            return True
        named_stems = (*self.pages, *self.listings, *self.xml)
        return any("_8" in stem or stems.is_short(stem) for stem in named_stems)

    def files_in_use(self) -> Iterator[str]:
        yield from (*self.pages.values(), *self.listings.values(), *self.xml.values())
        for files in self.graphs.values():
            yield from files.values()
        yield from self.unknown
        if self.file_index:
            yield self.file_index

    def add(self, file: str, name: str) -> None:
        base, _, extension = name.rpartition(".")
        if extension in _COMPRESSED_EXTENSIONS:
            base, _, extension = base.rpartition(".")
        extension = extension.lower()
        if extension in _ASSET_EXTENSIONS:
            self.for_print = self.for_print or extension in _PRINT_EXTENSIONS
            self.assets.append(file)
            return
        if not base.isascii():
            base = os.fsencode(base).decode(errors="replace")  # whatever the locale
        if extension in GRAPH_EXTENSIONS:
            if base.endswith("__incl") or stems.is_hashed(base) or not _OTHER_GRAPH.search(base):
                self.graphs.setdefault(clean(base), {}).setdefault(extension, file)
            else:
                self.other_graphs += extension == "map"
                self.assets.append(file)
        elif extension in stems.PAGE_EXTENSIONS or extension == "xml":
            self._add_page(file, clean(base).partition(".")[0].lstrip("<"), extension)
        else:
            self.unknown.append(file)

    def _add_page(self, file: str, base: str, extension: str) -> None:
        stem = stems.without_listing_suffix(base)
        if extension == "xml":
            if stems.has_suffix(base) or not _OTHER_PAGE.match(base):
                self.xml[base] = file
            else:
                self.other_xml[base] = file
        elif stem != base:
            self.listings[stem] = file
        elif base == "files" and "/" not in file:
            self.file_index = file
        elif _OTHER_PAGE.match(base) and not stems.has_suffix(base):
            self.other_pages[base] = file
        else:
            self.pages[stem] = file

    def finish(self) -> None:
        for stem, file in self.other_pages.items():
            # A header such as `concepts` can be named like another kind of page.
            if stem in self.listings or any(
                stem + suffix in self.graphs for suffix in stems.GRAPH_SUFFIXES.values()
            ):
                self.pages[stem] = file
        if not self.is_doxygen_output:
            self.other_graphs = 0
            self.unknown += [*self.assets, *self.other_pages.values()]
            self.other_pages = {}
        self.assets = []
        self.unknown.sort()


class GraphRole(NamedTuple):
    stem: str  # of the root
    direction: Direction


def graph_role(name: str) -> GraphRole | None:
    """Where a graph's file name gives it."""
    if name.endswith("__dep__incl"):
        return GraphRole(name.removesuffix("__dep__incl"), Direction.INCLUDED_BY)
    if name.endswith("__incl"):
        return GraphRole(name.removesuffix("__incl"), Direction.INCLUDES)
    return None


def file_and_twin(files: dict[str, str]) -> tuple[str, str]:
    """Of one graph's files, the one to show, and another that states more or ""."""
    file, *others = (files[extension] for extension in GRAPH_EXTENSIONS if extension in files)
    return file, others[0] if others else ""


def site_root(folder: str) -> str:
    for suffix in _SAVED_PAGE_FOLDERS:
        page = folder.removesuffix(suffix)
        if page != folder and any(os.path.isfile(page + end) for end in (".html", ".htm")):
            return os.path.dirname(folder)
    return _SUBDIRS.sub("", folder) or "/"
