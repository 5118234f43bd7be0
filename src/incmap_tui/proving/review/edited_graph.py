"""What each file would read after some edits."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from incmap_tui.c_text.conditions import Conditions, MacroTest
from incmap_tui.c_text.system_headers import is_external
from incmap_tui.proving.edits import UNEDITED, Edits
from incmap_tui.proving.review.text_graph import IncludeLink, TextGraph


class EditedGraph:
    """The text graph under some edits. A set of nodes is a number with a bit for each."""

    def __init__(self, graph: TextGraph, edits: Edits) -> None:
        self._graph = graph
        self._edits: dict[str, Edits] = {}
        for edit in edits:
            self._edits[edit.path] = self.edits_of(edit.path) | {edit}
        self._bits: dict[str, int] = {}
        self._nodes: list[str] = []
        self._sure: dict[str, int] = {}
        self._possible: dict[str, int] = {}
        self._where: dict[tuple[frozenset[MacroTest], bool], dict[str, int]] = defaultdict(dict)
        self.externals = 0  # of the nodes that have a bit

    def edits_of(self, path: str) -> Edits:
        return self._edits.get(path, UNEDITED)

    def links_of(self, path: str) -> list[IncludeLink]:
        return self._graph.links_of(path, self.edits_of(path))

    def bit_of(self, node: str) -> int:
        if node not in self._bits:
            self._bits[node] = 1 << len(self._nodes)
            self._nodes.append(node)
            if is_external(node):
                self.externals |= self._bits[node]
        return self._bits[node]

    def mask_of(self, nodes: Iterable[str]) -> int:
        return sum(map(self.bit_of, set(nodes)))

    def nodes_in(self, mask: int) -> Iterator[str]:
        while mask:
            place = mask.bit_length() - 1
            mask ^= 1 << place
            yield self._nodes[place]

    def files_in(self, mask: int) -> list[str]:
        """List the project's own files in a set of nodes."""
        return sorted(self.nodes_in(mask & ~self.externals))

    def _reach(self, start: str, known: dict[str, int], fits: Callable[[IncludeLink], bool]) -> int:
        """Follow the links that fit. For a file inside a cycle, the result may be too small."""
        stack: list[tuple[str, list[str] | None]] = [(start, None)]
        while stack:
            node, targets = stack.pop()
            if targets is not None:
                for target in targets:
                    known[node] |= known[target]
            elif node not in known:
                known[node] = self.bit_of(node)
                targets = [link.target for link in self.links_of(node) if fits(link)]
                stack += [(node, targets), *((target, None) for target in targets)]
        return known[start]

    def surely_read(self, path: str) -> int:
        """Return the file and all that it includes on every platform."""
        return self._reach(path, self._sure, lambda link: link.is_certain and not link.conditions)

    def possibly_read(self, path: str) -> int:
        return self._reach(path, self._possible, lambda link: True)

    @cached_property
    def _tested(self) -> frozenset[MacroTest]:
        """Return the tests that some include stands under. No other changes what a file reads."""
        links = (link for path in self._edits for link in self.links_of(path))
        return self._graph.tests_of_includes.union(*(link.conditions for link in links))

    def read_where(self, path: str, conditions: Conditions, *, as_built: bool) -> int:
        """Return the nodes that are surely read where the conditions hold, in a cycle too.

        With `as_built`, the includes that some build takes count too.
        """
        holding = self._tested.intersection(conditions)
        known = self._where[holding, as_built]

        def targets_of(node: str) -> list[str]:
            return self._graph.targets_where(node, self.edits_of(node), holding, as_built)

        # Other files are likely to have the same includes, so what those read is kept too.
        for start in () if path in known else (*targets_of(path), path):
            mask, waiting = 0, [start]
            for node in waiting:
                if node in known:
                    mask |= known[node]
                elif not mask & self.bit_of(node):
                    mask |= self.bit_of(node)
                    waiting += targets_of(node)
            known[start] = mask
        return known[path]
