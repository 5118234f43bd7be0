"""What each file would read after some edits."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property

from incmap_tui.c_text.conditions import Conditions, MacroTest
from incmap_tui.c_text.system_headers import is_external
from incmap_tui.proving.edits import UNEDITED, Edits
from incmap_tui.proving.review.links import IncludeLink
from incmap_tui.proving.review.text_graph import TextGraph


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
        self._for_sure: dict[bool, dict[str, int]] = {False: {}, True: {}}
        self._opened = cache(self._find_opened)
        self._with_opened = cache(self._find_with_opened)
        self.externals = 0  # of the nodes that have a bit
        self.edited_paths = self._edits.keys()
        self._edited_files = self.mask_of(self._edits)

    def edits_of(self, path: str) -> Edits:
        return self._edits.get(path, UNEDITED)

    def links_of(self, path: str) -> list[IncludeLink]:
        return self._graph.links_of(path, self.edits_of(path))

    def links_in_order(self, path: str) -> list[IncludeLink]:
        """List a file's includes as they are read: what a flag forces comes before its own."""
        return sorted(self.links_of(path), key=lambda link: link.directive is not None)

    def includers_of(self, node: str) -> set[str]:
        """Return the files that include a node, before the edits or after them."""
        added = (p for p in self._edits if any(link.target == node for link in self.links_of(p)))
        return self._graph.includers[node].union(added)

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
        if start in known:
            return known[start]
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

    def edits_read_by(self, path: str) -> Edits:
        paths = self.nodes_in(self.possibly_read(path) & self._edited_files)
        return UNEDITED.union(*map(self.edits_of, paths))

    def _read_for_sure(self, path: str, as_built: bool) -> int:
        """Return what `surely_read` does, but whole in a cycle too. See `read_where`."""
        known = self._for_sure[as_built]
        if path in known:
            return known[path]

        def targets_of(node: str) -> list[str]:
            return self._graph.sure_targets(node, self.edits_of(node), as_built)

        # Other files are likely to have the same includes, so what those read is kept too.
        for start in (*targets_of(path), path):
            mask, seen, waiting = 0, {start}, [start]
            for node in waiting:
                mask |= known.get(node) or self.bit_of(node)
                fresh = [] if node in known else [n for n in targets_of(node) if n not in seen]
                seen.update(fresh)
                waiting += fresh
            known[start] = mask
        return known[path]

    @cached_property
    def _conditional_links(self) -> dict[MacroTest, list[tuple[str, IncludeLink]]]:
        """Group the includes under an `#if` that can mean only one file by their last test."""
        found = defaultdict(list)
        for path in self._graph.with_conditional_includes | self._edits.keys():
            for link in self.links_of(path):
                if link.conditions and link.is_certain:
                    found[link.conditions[-1]].append((path, link))
        return dict(found)

    @cached_property
    def _tests_of_links(self) -> frozenset[MacroTest]:
        groups = self._conditional_links.values()
        return frozenset(test for group in groups for _, link in group for test in link.conditions)

    def _find_opened(self, holding: frozenset[MacroTest]) -> list[tuple[int, str]]:
        """List the targets of the includes whose conditions hold, each with its includers."""
        includers: dict[str, int] = defaultdict(int)
        for test in holding:
            for path, link in self._conditional_links.get(test, ()):
                if holding.issuperset(link.conditions):
                    includers[link.target] |= self.bit_of(path)
        return [(mask, target) for target, mask in includers.items()]

    def _find_with_opened(self, mask: int, holding: frozenset[MacroTest], as_built: bool) -> int:
        opened, before = self._opened(holding), 0
        while mask != before:
            before = mask
            for includers, target in opened:
                if mask & includers:
                    mask |= self._read_for_sure(target, as_built)
        return mask

    def read_where(self, paths: Iterable[str], conditions: Conditions, *, as_built: bool) -> int:
        """Return the nodes that some files surely read where the conditions hold.

        With `as_built`, the includes that some build takes count too.
        """
        mask = 0
        for path in paths:
            mask |= self._read_for_sure(path, as_built)
        holding = self._tests_of_links.intersection(conditions)
        return self._with_opened(mask, holding, as_built) if holding else mask
