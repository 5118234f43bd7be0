"""What a loaded graph and its text tell the review about a project."""

import os
import re
from collections import defaultdict
from collections.abc import Collection
from functools import cache

from incmap_tui.c_text.system_headers import SystemIncludes, is_external
from incmap_tui.model.errors import InputError
from incmap_tui.model.graph import Graph
from incmap_tui.model.progress import Progress, with_progress
from incmap_tui.model.project import Project
from incmap_tui.model.settings import Settings
from incmap_tui.model.text import clean
from incmap_tui.proving.edits import FileText
from incmap_tui.proving.generated import GeneratedFiles
from incmap_tui.proving.review.project import ReviewedProject
from incmap_tui.sources.scan.trees import Tree
from incmap_tui.sources.source_text import SourceText, target_of
from incmap_tui.storage.folders import is_under

# A file with such a word in its path is likely compiled only on that platform.
_OF_A_PLATFORM = re.compile(
    r"(?<![a-z])(?:win(?:32|64|dows|rt|ce)?|msvc|mingw|cygwin|mac(?:os)?|osx|darwin|apple|ios"
    r"|android|\w*bsd|sunos|solaris|aix|os390|zos|ibmi|qnx|haiku|hurd|vxworks|fuchsia|wasm|kqueue)"
    r"(?![a-z])|\.mm?$",
    re.I,
)
_NO_FOLDER = "/dev/null/listings"  # stands for the checkout where only the docs have the text


def _system_includes(graph: Graph) -> SystemIncludes:
    having = [node for node in graph.externals() if graph.paths[node]]
    includes = {
        graph.paths[node]: {(graph.names[n], graph.paths[n]) for n in graph.includes[node]}
        for node in having
    }
    return SystemIncludes({graph.ids[node]: graph.paths[node] for node in having}, includes)


class ReadProject(ReviewedProject):
    """No compiler will check its edits, so none of its files counts as compiled."""

    def __init__(
        self, project: Project, settings: Settings, text: SourceText, progress: Progress
    ) -> None:
        checkout = settings.source or project.checkout
        super().__init__(os.path.realpath(checkout) if checkout else _NO_FOLDER, settings)
        self._graph, self._text = project.graph, text
        self._paths = {node: self._graph.ids[node] for node in self._graph.externals()}
        self._paths |= {node: self._place_of(node) for node in self._graph.files()}
        self._nodes = {path: node for node, path in self._paths.items()}
        self._files = dict.fromkeys(map(self.path_of, self._graph.files()))
        self._is_ordinary = cache(lambda path: not _OF_A_PLATFORM.search(self.id_of(path)))
        self._read = cache(self._read_text)
        self.search_folders = [os.path.realpath(folder) for folder in settings.include_folders]
        self.build_folders = [
            path if os.path.isdir(path) else os.path.dirname(path)
            for path in map(os.path.realpath, settings.builds)
        ]
        self._generated = GeneratedFiles(self.top, self.build_folders, self._files)
        if self._graph.has_system_headers:
            self.system = _system_includes(self._graph)
        if not project.is_scan:  # the review resolves an include as a scan does
            self._take_includes(progress)

    def _place_of(self, node: int) -> str:
        if self.top != _NO_FOLDER and (file := self._text.file_of(node)):
            return os.path.realpath(file)
        return os.path.join(self.top, self._graph.ids[node].lstrip("/"))

    def _take_includes(self, progress: Progress) -> None:
        """Note where the build or the docs saw each include lead."""
        graph = self._graph
        self.taken = defaultdict(dict)
        for node in with_progress(graph.files(), "Reading includes", progress):
            path = self._paths[node]
            for directive in self.text_of(path).directives if self._text.has_text(node) else ():
                target = target_of(graph, node, directive)
                if target is not None and graph.has_edge((node, target)):
                    self.taken[path][directive.written] = self._paths[target]
        for source, target in graph.forced_edges:
            if not graph.is_external(target):
                self.forced[self._paths[source]].add(self._paths[target])

    def path_of(self, node: int) -> str:
        return self._paths[node]

    def node_of(self, path: str) -> int | None:
        return self._nodes.get(path)

    @property
    def files(self) -> Collection[str]:
        return self._files

    def is_ordinary(self, path: str) -> bool:
        return self._is_ordinary(path)

    def tree(self) -> Tree:
        if self.top != _NO_FOLDER:
            return super().tree()
        return Tree(self.top, {os.path.relpath(path, self.top): "" for path in self.files})

    def _read_text(self, path: str) -> FileText:
        if self.top != _NO_FOLDER:
            return super().text_of(path)
        node = self.node_of(path)
        if node is None or not self._text.has_text(node):
            raise InputError(path, "the docs have no listing of it")
        return FileText(self._text.plain_text(node).encode(errors="replace") + b"\n")

    def text_of(self, path: str) -> FileText:
        return self._read(path)

    def id_of(self, path: str) -> str:
        node = self.node_of(path)
        if is_external(path):
            return clean(path)
        return super().id_of(path) if node is None else self._graph.ids[node]

    def why_not_editable(self, path: str) -> str:
        made = [folder for folder in self.build_folders if not is_under(self.top + "/", folder)]
        if not is_under(path, self.top) or any(is_under(path, folder) for folder in made):
            return f"{self.id_of(path)} is not of the checkout"
        return f"{self.id_of(path)} is generated" if self._generated.holds(path) else ""
