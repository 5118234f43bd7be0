"""Listing the given paths, and sorting their files by site."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from incmap_tui.model.errors import InputError
from incmap_tui.model.progress import Progress
from incmap_tui.model.project import Note
from incmap_tui.model.text import count_of, first_few
from incmap_tui.sources.doxygen import discovery, stems
from incmap_tui.sources.doxygen.output_formats import join_output_formats
from incmap_tui.sources.doxygen.site_files import GRAPH_EXTENSIONS, SiteFiles, graph_role, site_root
from incmap_tui.storage import compression
from incmap_tui.storage.files import cause_of

_FIRST_PREVIEW_AT = 2000  # folder entries


@dataclass
class Inventory:
    sites: list[SiteFiles]
    notes: list[Note]
    archives: dict[str, str] = field(default_factory=dict)  # as given, by their unpacked folder


OnListed = Callable[[Inventory], None]
"""Called with the first names of a large folder, and again when all are listed."""


class _Collector:
    def __init__(self, progress: Progress, on_listed: OnListed | None) -> None:
        self._on_listed = on_listed
        self.sites: dict[str, SiteFiles] = {}
        self.notes: list[Note] = []
        self.archives: dict[str, str] = {}
        self.runs: list[list[str]] = []  # the output folders of each Doxyfile
        self._visited: set[tuple[int, int]] = set()
        self._progress = progress
        self._count = 0

    def add_path(self, given: str) -> None:
        path = os.path.abspath(given)
        name = os.path.basename(path)
        if os.path.isdir(path):
            self._add_project(path)
        elif compression.is_archive(path):
            self._add_archive(given)
        elif name.partition(".")[0] in ("index", "files") and discovery.holds_output(
            os.path.dirname(path)
        ):
            self._add_tree(os.path.dirname(path))
        elif discovery.is_doxyfile(path):
            outputs = discovery.doxyfile_outputs(path)
            if not outputs:
                raise InputError(given, "a Doxyfile whose output folder is missing")
            self._add_run(outputs)
        else:
            root = site_root(os.path.dirname(path))
            inputs = self.sites.setdefault(root, SiteFiles(root))
            inputs.named[os.path.relpath(path, root)] = given

    def _add_run(self, outputs: list[str]) -> None:
        self.runs.append(outputs)
        for output in outputs:
            self._add_tree(output)

    def _add_project(self, folder: str) -> None:
        """Its docs may be where only its Doxyfile leads: beside it, or in a hidden folder."""
        doxyfile = os.path.join(folder, "Doxyfile")
        if not self._add_tree(folder) and os.path.isfile(doxyfile):
            with suppress(InputError):  # loose maps may lie beside a Doxyfile that is of no use
                self._add_run(discovery.doxyfile_outputs(doxyfile))

    def _add_archive(self, given: str) -> None:
        from incmap_tui.storage.unpacked import unpacked_copy

        copy = unpacked_copy(given, self._progress, in_use=self.archives)
        self.archives[copy.folder] = given
        if copy.left_out:
            members = count_of(len(copy.left_out), "member")
            cause = f"{members} left out, with no place inside it: {first_few(copy.left_out)}"
            self.notes.append(Note("warning", given, cause))
        # What was packed is wanted, even if it is one hidden folder.
        names = os.listdir(copy.folder)
        only_entry = os.path.join(copy.folder, *names) if len(names) == 1 else ""
        self._add_project(only_entry if os.path.isdir(only_entry) else copy.folder)

    def _add_tree(self, top: str) -> bool:
        """Returns whether Doxygen's output is in it."""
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
        has_output = any(inputs.is_doxygen_output for inputs in found)
        if has_output:
            # Round a site lie sources and build products: do not open each in search of a map.
            for inputs in found:
                if not inputs.is_doxygen_output:
                    inputs.assets, inputs.other_pages, inputs.pages, inputs.xml = [], {}, {}, {}
                    inputs.listings = {}
                    inputs.unknown = [file for file in inputs.unknown if file.endswith(".txt")]
        return has_output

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
                if entry.name.startswith("._"):  # what macOS adds to an archive
                    continue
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
    inventory = Inventory(
        join_output_formats(sites, collector.runs), collector.notes, collector.archives
    )
    if on_listed:
        on_listed(inventory)
    return inventory
