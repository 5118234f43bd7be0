"""The text behind a project's nodes: files on disk where they can be found, else listings."""

import os
from contextlib import suppress
from typing import NamedTuple

from incmap_tui.c_text.directives import Directive, Form, declared_module, listed_directives
from incmap_tui.c_text.lines import SourceLine, split_lines
from incmap_tui.model.errors import InputError
from incmap_tui.model.file_types import is_c_family
from incmap_tui.model.graph import Edge, Graph
from incmap_tui.model.progress import Progress, with_progress
from incmap_tui.model.project import Project
from incmap_tui.model.text import base_name, ends_with_path
from incmap_tui.sources.checkout import Checkout, spelled_ending
from incmap_tui.sources.registry import source_of
from incmap_tui.storage.files import read_text

_LEVELS_ABOVE_DOCS = 4


class ShownText(NamedTuple):
    file: str | None  # on disk; None if the text comes from a listing
    lines: list[SourceLine]
    directives: list[Directive]


class IncludeLocation(NamedTuple):
    file: str | None  # on disk; None if the line comes from a listing
    line: SourceLine | None  # None if no line is seen to have that include
    is_gone: bool = False  # from the file on disk, and no macro or import can stand for it


def _fit(graph: Graph, target: int, directive: Directive) -> int:
    """How well a line's spelling names the target; 0 if not at all."""
    if graph.is_external(target):
        return int(directive.spelling == graph.names[target])
    if base_name(directive.spelling) != graph.names[target]:
        return 0
    ending = directive.spelling.lstrip("./")
    if "/" not in ending:
        return 2 + (directive.links_to == graph.source_ids[target])
    return 4 + len(ending) if ends_with_path(graph.location(target), ending) else 1


def directive_of(graph: Graph, text: ShownText, edge: Edge) -> Directive | None:
    """The line of the includer's text that holds an include."""
    given, target = graph.lines.get(edge), edge[1]
    # The line that the source gave wins, as long as it still has that include.
    best = max(
        (found for found in text.directives if found.names_file and _fit(graph, target, found)),
        key=lambda found: (found.line == given, _fit(graph, target, found)),
        default=None,
    )
    # Else it is included there by a macro, or by another spelling.
    return best or next((found for found in text.directives if found.line == given), None)


def target_of(graph: Graph, includer: int, directive: Directive) -> int | None:
    """The file that a line names. The graph need not have that include."""
    known = graph.includes[includer]
    given = [node for node in known if graph.lines.get((includer, node)) == directive.line]
    namesakes = graph.files_by_id_ending.get(base_name(directive.spelling), [])
    external = graph.by_id.get(f"<{directive.spelling}>")
    candidates = [*given, *namesakes, *([] if external is None else [external])]
    fits = {node: _fit(graph, node, directive) for node in candidates}
    if fitting := [node for node in fits if fits[node] and node in known]:
        return max(fitting, key=lambda node: (node in given, fits[node]))
    fitting = given or [node for node in fits if fits[node] > 1 or node == external]
    return fitting[0] if len(fitting) == 1 else None


class SourceText:
    def __init__(self, project: Project, source_folder: str | None = None) -> None:
        self._project = project
        folder = source_folder or project.checkout
        self._checkout = Checkout(folder) if folder else None

    def file_of(self, node: int) -> str | None:
        graph = self._project.graph
        if graph.is_external(node) and not graph.paths[node]:
            return None
        path = graph.location(node)
        if file := source_of(self._project.folder_of(node)).file_of(self._project, node):
            return file
        if self._checkout and not graph.is_external(node):
            file = self._search(self._checkout, path)
            return file and self._checkout.full_path(file)
        if ".." in path.split("/"):
            return None
        docs = self._project.folder_of(node).path
        starts = [os.path.normpath(docs + "/.." * up) for up in range(1, _LEVELS_ABOVE_DOCS)]
        places = (os.path.join(start, path) for start in (*starts, os.getcwd()))
        return next(filter(os.path.isfile, places), None)

    def _search(self, checkout: Checkout, path: str) -> str | None:
        """The one file of the checkout whose path ends as the docs' path does."""
        ending = spelled_ending(path)
        if os.path.isfile(checkout.full_path(ending)):
            return ending
        # A namesake in another folder is not this file.
        fits = [f for f in checkout.closest(ending) if ends_with_path(f, ending)]
        fits = fits or [f for f in checkout.closest(ending) if ends_with_path(ending, f)]
        return fits[0] if len(fits) == 1 else None

    def _lines_on_disk(self, node: int) -> list[SourceLine] | None:
        if file := self.file_of(node):
            with suppress(InputError):
                return split_lines(read_text(file))
        return None

    def _listed_lines(self, node: int) -> list[SourceLine]:
        project = self._project
        return source_of(project.folder_of(node)).read_listing(project, node)

    def has_text(self, node: int) -> bool:
        return bool(self._project.listings[node]) or os.path.isfile(self.file_of(node) or "")

    def plain_text(self, node: int) -> str:
        """Return a file's text as a compiler would get it, or "" if there is none."""
        if file := self.file_of(node):
            with suppress(InputError):
                return read_text(file)
        return "\n".join(line.text for line in self._listed_lines(node))

    def read(self, node: int) -> ShownText | None:
        file, lines = self.file_of(node), self._lines_on_disk(node)
        if lines is None:
            file, lines = None, self._listed_lines(node)
            if not lines:
                return None
        return ShownText(file, lines, listed_directives(lines, imports=True))

    def find_include(self, edge: Edge) -> IncludeLocation | None:
        """Where an include is written. None if there is no text of the includer."""
        graph, source = self._project.graph, edge[0]
        if (text := self.read(source)) is None:
            return None
        file, lines, directives = text
        if found := directive_of(graph, text, edge):
            return IncludeLocation(file, next(line for line in lines if line.number == found.line))
        is_plain = (
            is_c_family(graph.names[source])
            and not declared_module(lines)
            and all(found.form == Form.INCLUDE for found in directives)
        )
        return IncludeLocation(
            file, None, is_gone=bool(file) and is_plain and graph.is_written(edge)
        )

    def directives_of(self, node: int, *, listings_only: bool) -> list[Directive] | None:
        """None if there is no text of the file."""
        on_disk = None if listings_only else self._lines_on_disk(node)
        lines = self._listed_lines(node) if on_disk is None else on_disk
        if on_disk is None and not lines:
            return None
        return [
            found for found in listed_directives(lines, imports=True) if found.form != Form.MODULE
        ]

    def count_lines(self, progress: Progress, *, listings_only: bool = False) -> list[int | None]:
        """For every node; None where neither the file nor a listing is at hand."""
        counts: list[int | None] = []
        nodes = range(len(self._project.graph))
        for node in with_progress(nodes, "Counting lines", progress):
            on_disk = None if listings_only else self._lines_on_disk(node)
            if on_disk is not None:
                counts.append(len(on_disk))
            elif listed := self._listed_lines(node):
                counts.append(listed[-1].number)
            else:
                counts.append(None)
        return counts
