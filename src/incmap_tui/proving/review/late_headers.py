"""The headers that a cut moves below a `#define` of one of their own words."""

from functools import cache

from incmap_tui.c_text.directives import DirectiveLine, all_directives
from incmap_tui.c_text.effects import is_setting, macro_of
from incmap_tui.c_text.owners import Owners
from incmap_tui.c_text.system_headers import is_external
from incmap_tui.c_text.tokens import KEYWORDS
from incmap_tui.proving.edits import Cut
from incmap_tui.proving.review.earlier import read_before
from incmap_tui.proving.review.edited_graph import EditedGraph
from incmap_tui.proving.review.text_graph import TextGraph


class LateHeaders:
    """A file that has `#define extern` above an include counts on the rest being read already."""

    def __init__(self, graph: TextGraph, owners: Owners, unedited: EditedGraph) -> None:
        self._graph, self._owners, self._unedited = graph, owners, unedited
        self._between_includes = cache(self._find_between_includes)

    def _find_between_includes(self, path: str) -> list[DirectiveLine]:
        text = self._graph.text_of(path)
        lines = [directive.line for directive in text.directives]
        if not lines[1:]:
            return []
        defines = (each for each in all_directives(text.text) if each.word == "define")
        return [each for each in defines if lines[0] < each.line < lines[-1] and is_setting(each)]

    def _has_word(self, node: str, word: str) -> bool:
        if word in KEYWORDS:
            return True
        if is_external(node):
            return self._owners.has(node, word)
        return word in self._owners.uses_of(node).all_by_name

    def _lost_and_later(
        self, path: str, line: int, edited: EditedGraph
    ) -> tuple[set[str], set[str]]:
        """Return what a file no longer reads above a line, and what it first reads below it."""
        old, new = (
            set(graph.nodes_in(read_before(graph, path, path, line, ()).possibly))
            for graph in (self._unedited, edited)
        )
        return old - new, set(edited.nodes_in(edited.possibly_read(path))) - new

    def _moved_with(self, word: str, lost: set[str], later: set[str]) -> str | None:
        moved = lost & later
        if any(self._has_word(node, word) for node in filter(is_external, lost)):
            moved.update(filter(is_external, later))  # two externals may share a header
        return next((node for node in sorted(moved) if self._has_word(node, word)), None)

    def objection(self, cut: Cut, edited: EditedGraph) -> str:
        name_of, lost_and_later = self._graph.name_of, cache(self._lost_and_later)
        for path in self._graph.leading_to(cut.includer):
            for define in self._between_includes(path):
                includes = self._graph.text_of(path).directives
                last = max(each.line for each in includes if each.line < define.line)
                macro = macro_of(define)
                if node := self._moved_with(macro, *lost_and_later(path, last, edited)):
                    return f"{name_of(path)} would read {name_of(node)} below #define {macro}"
        return ""
