"""Listing the given paths, and sorting their files by site and by what their names say."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from incmap_tui.model.errors import InputError
from incmap_tui.model.graph import Direction
from incmap_tui.model.progress import Progress
from incmap_tui.model.project import Note
from incmap_tui.model.text import clean
from incmap_tui.sources.doxygen import discovery, stems
from incmap_tui.storage.files import cause_of

GRAPH_EXTENSIONS = ("map", "svg", "dot")
_PAGE_EXTENSIONS = frozenset({"html", "xhtml", "htm", "php", "asp", "shtml"})
_ASSET_EXTENSIONS = frozenset(
    {"md5", "png", "gif", "jpg", "js", "css", "xsd", "xslt", "tag", "pdf", "tex", "sty", "eps"}
)
_FIRST_PREVIEW_AT = 2000  # folder entries
_SUBDIRS = re.compile(r"/d[0-9a-f]/d[0-9a-f]{2}$")
_OTHER_GRAPH = re.compile(
    r"(?:__coll__graph|__inherit__graph|_i?cgraph|_org)$|^dir_\w+_dep$|^inherit_+graph|^graph_legend|^group_"
)
_OTHER_PAGE = re.compile(
    r"class|struct|union|interface|namespace|concept|protocol|module_|dir_|group_|md_|functions"
    r"|globals|index$|annotated$|hierarchy$|inherits$|pages$|graph_legend$|Doxyfile$"
    r"|.*-(?:members|example)$"
)
_FILE_STEM = re.compile(r".*_8[a-z0-9_]{1,12}$")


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
    assets: list[str] = field(default_factory=list)
    other_pages: dict[str, str] = field(default_factory=dict)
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
        if extension in _ASSET_EXTENSIONS:
            self.assets.append(file)
            return
        if not base.isascii():
            base = os.fsencode(base).decode(errors="replace")  # whatever the locale
        if extension in GRAPH_EXTENSIONS:
            if base.endswith("__incl") or not _OTHER_GRAPH.search(base):
                self.graphs.setdefault(clean(base), {}).setdefault(extension, file)
            else:
                self.other_graphs += extension == "map"
                self.assets.append(file)
        elif extension in _PAGE_EXTENSIONS or extension == "xml":
            self._add_page(file, clean(base).partition(".")[0].lstrip("<"), extension)
        else:
            self.unknown.append(file)

    def _add_page(self, file: str, base: str, extension: str) -> None:
        stem = stems.without_listing_suffix(base)
        if stem != base:
            self.listings[stem] = file
        elif base == "files":
            self.file_index = file
        elif _OTHER_PAGE.match(base) and not _FILE_STEM.match(base):
            if extension != "xml":
                self.other_pages[base] = file
        else:
            (self.xml if extension == "xml" else self.pages)[stem] = file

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
        self.assets, self.other_pages = [], {}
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
    return _SUBDIRS.sub("", folder) or "/"


@dataclass
class Inventory:
    sites: list[SiteFiles]
    notes: list[Note]


OnListed = Callable[[Inventory], None]
"""Called with the first names of a large folder, and again when all are listed."""


class _Collector:
    def __init__(self, progress: Progress, on_listed: OnListed | None) -> None:
        self._on_listed = on_listed
        self.sites: dict[str, SiteFiles] = {}
        self.notes: list[Note] = []
        self._visited: set[tuple[int, int]] = set()
        self._progress = progress
        self._count = 0

    def add_path(self, given: str) -> None:
        path = os.path.abspath(given)
        name = os.path.basename(path)
        if os.path.isdir(path):
            self._add_tree(path)
        elif name.partition(".")[0] in ("index", "files") and discovery.holds_output(
            os.path.dirname(path)
        ):
            self._add_tree(os.path.dirname(path))
        elif discovery.is_doxyfile(path):
            outputs = discovery.doxyfile_outputs(path)
            if not outputs:
                raise InputError(
                    given, "a Doxyfile whose output folder is missing: run doxygen first"
                )
            for output in outputs:
                self._add_tree(output)
        else:
            root = site_root(os.path.dirname(path))
            inputs = self.sites.setdefault(root, SiteFiles(root))
            inputs.named[os.path.relpath(path, root)] = given

    def _add_tree(self, top: str) -> None:
        before = set(self.sites)
        pending = [top]
        while pending:
            folder = pending.pop()
            try:
                pending += self._add_folder(folder)
            except OSError as error:
                if folder == top:
                    raise InputError(top, cause_of(error)) from error
                self.notes.append(Note("warning", folder, cause_of(error)))
        found = [inputs for root, inputs in self.sites.items() if root not in before]
        if any(inputs.is_doxygen_output for inputs in found):
            # Round a site lie sources and build products: do not open each in search of a map.
            for inputs in found:
                if not inputs.is_doxygen_output:
                    inputs.assets, inputs.other_pages, inputs.pages, inputs.xml = [], {}, {}, {}
                    inputs.unknown = [file for file in inputs.unknown if file.endswith(".txt")]

    def _add_folder(self, folder: str) -> list[str]:
        status = os.stat(folder)
        if (status.st_dev, status.st_ino) in self._visited:
            return []
        self._visited.add((status.st_dev, status.st_ino))
        root = site_root(folder)
        inputs = self.sites.setdefault(root, SiteFiles(root))
        inputs.browsed = True
        prefix = folder[len(root) + 1 :] + "/" if folder != root else ""
        subfolders = []
        with os.scandir(folder) as entries:
            for entry in entries:
                self._count += 1
                if self._count == _FIRST_PREVIEW_AT and self._on_listed:
                    self._on_listed(Inventory(list(self.sites.values()), []))
                if self._count % 8192 == 0:
                    self._progress("Listing files", self._count, 0)
                if not _is_folder(entry):
                    inputs.add(prefix + entry.name, entry.name)
                elif not entry.name.startswith("."):
                    subfolders.append(entry.path)
        if inputs.file_index or inputs.pages:
            subfolders = [path for path in subfolders if not path.endswith("/search")]
        return sorted(subfolders, reverse=True)


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # a symlink loop; reading it as a file will report that
        return False


def _add_named(inputs: SiteFiles) -> None:
    """Files that the user named are told by their content, whatever they are called."""
    listed = set(inputs.files_in_use())
    for file in inputs.named:
        if file in listed:
            continue
        base, _, extension = os.path.basename(file).rpartition(".")
        if extension in GRAPH_EXTENSIONS and (graph_role(base) or stems.decode(base) is None):
            for twin in GRAPH_EXTENSIONS:
                twin_file = f"{file.rpartition('.')[0]}.{twin}"
                if twin == extension or (
                    twin != "map" and os.path.isfile(os.path.join(inputs.path, twin_file))
                ):
                    inputs.add(twin_file, f"{base}.{twin}")
        else:
            inputs.unknown.append(file)


def _join_companions(sites: list[SiteFiles]) -> list[SiteFiles]:
    """`xml/` and `latex/` beside one HTML folder describe the same files as it does."""
    with_html = [
        s for s in sites if (s.pages or s.listings or s.graphs) and not s.path.endswith("/latex")
    ]
    kept = []
    for inputs in sites:
        parent = os.path.dirname(inputs.path)
        is_companion = inputs.path.endswith("/latex") or (
            inputs.xml and not (inputs.pages or inputs.graphs)
        )
        hosts = [s for s in with_html if os.path.dirname(s.path) == parent] if is_companion else []
        if len(hosts) != 1 or not hosts[0].is_doxygen_output:
            kept.append(inputs)
            continue
        way = os.path.relpath(inputs.path, hosts[0].path)
        hosts[0].xml |= {stem: f"{way}/{file}" for stem, file in inputs.xml.items()}
    return kept


def take_inventory(
    paths: Sequence[str], progress: Progress, on_listed: OnListed | None = None
) -> Inventory:
    collector = _Collector(progress, on_listed)
    for path in paths:
        try:
            collector.add_path(path)
        except InputError as error:
            collector.notes.append(Note("error", path, error.cause))
    for inputs in collector.sites.values():
        inputs.finish()
        _add_named(inputs)
    sites = [
        inputs for inputs in collector.sites.values() if any(True for _ in inputs.files_in_use())
    ]
    inventory = Inventory(_join_companions(sites), collector.notes)
    if on_listed:
        on_listed(inventory)
    return inventory
