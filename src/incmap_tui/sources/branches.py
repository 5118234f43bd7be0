"""The includes that a file's text shows and the docs do not: those that Doxygen did not take."""

from collections import defaultdict
from dataclasses import replace

from incmap_tui.c_text.directives import Directive
from incmap_tui.model.evidence import Evidence, Origin
from incmap_tui.model.file_types import is_c_family
from incmap_tui.model.graph import Graph
from incmap_tui.model.progress import Progress, with_progress
from incmap_tui.model.project import Note, Project
from incmap_tui.model.text import base_name, count_of, ends_with_path
from incmap_tui.sources.amendments import Amendments, amend
from incmap_tui.sources.checkout import fitting_paths, spelled_ending
from incmap_tui.sources.interface import external_key
from incmap_tui.sources.source_text import SourceText

_NOT_TAKEN = Origin(Evidence.LIKELY, 20, "from a line that Doxygen did not take")


class _MissingIncludes:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._by_name: dict[str, dict[str, int]] = defaultdict(dict)
        for node in graph.files():
            self._by_name[graph.names[node]][graph.location(node)] = node

    def _files(self, includer: int, directive: Directive) -> list[int]:
        ending = spelled_ending(directive.spelling)
        namesakes = self._by_name.get(base_name(ending), {})
        paths = fitting_paths(self._graph.location(includer), directive, list(namesakes))
        # The docs may show fewer folders than the line spells.
        paths = paths or [path for path in namesakes if ends_with_path(ending, path)]
        return [namesakes[path] for path in paths if namesakes[path] != includer]

    def missing_key(self, includer: int, directive: Directive) -> str | None:
        """Of what the line includes; None if the graph has that include."""
        graph, external = self._graph, external_key(directive.spelling)
        files = self._files(includer, directive)
        present = graph.includes[includer]
        if graph.by_key.get(external) in present or any(file in present for file in files):
            return None
        if not directive.quoted and "/" not in directive.spelling and external in graph.by_key:
            return external
        return graph.keys[files[0]] if files else external


def add_all_branches(
    project: Project, source: str | None, progress: Progress, *, listings_only: bool
) -> Project:
    graph, text = project.graph, SourceText(project, source)
    resolver, amendments, unread = _MissingIncludes(graph), Amendments(), 0
    files = [n for n in graph.files() if is_c_family(graph.names[n]) or "." not in graph.names[n]]
    for node in with_progress(files, "Reading all branches", progress):
        directives = text.directives_of(node, listings_only=listings_only)
        unread += directives is None
        for directive in directives or ():
            if directive.names_file and (key := resolver.missing_key(node, directive)):
                amendments.add_include(node, key, _NOT_TAKEN)
    amended = amend(project, amendments)
    if unread and not listings_only:
        cause = f"{count_of(unread, 'file')} with no listing or source; --source DIR gives them"
        return replace(amended, notes=[*amended.notes, Note("warning", "--all-branches", cause)])
    return amended
