"""The headers that each file loses by a cut, and those that it keeps."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from itertools import filterfalse
from typing import NamedTuple

from incmap_tui.c_text.conditions import Conditions, together
from incmap_tui.c_text.declared import declared_in
from incmap_tui.c_text.owners import Owners
from incmap_tui.c_text.system_headers import is_external
from incmap_tui.c_text.tokens import stretches_of
from incmap_tui.proving.edits import Cut, Edits
from incmap_tui.proving.review.earlier import read_before
from incmap_tui.proving.review.edited_graph import EditedGraph
from incmap_tui.proving.review.node_set import NodeSet, NodeSets
from incmap_tui.proving.review.text_graph import TextGraph

_MOST_WAYS = 4


class HeadersByName:
    """A loss may have thousands of names, and only a few of them are ever looked up."""

    def __init__(self, names_by_header: dict[str, frozenset[str]], names: set[str]) -> None:
        """`names` are those of these headers, and may have more."""
        self._names_by_header = names_by_header
        self._names = names
        self._having = cache(self._find_having)

    def _find_having(self, name: str) -> list[str]:
        return [header for header, names in self._names_by_header.items() if name in names]

    def __getitem__(self, name: str) -> list[str]:
        return self._having(name)

    def among(self, names: Iterable[str]) -> list[str]:
        """List those of some names that a header has, in order."""
        return sorted(filter(self._having, self._names.intersection(names)))


class Loss(NamedTuple):
    """What one file no longer reads for sure."""

    headers: dict[str, Conditions]  # the nearest first, each with what had to hold to read it
    ways: dict[str, list[Conditions]]  # that way to each, and a few others
    by_name: HeadersByName  # those of the headers that have it


@lru_cache(maxsize=1024)
def _declared_by(added: str) -> set[str]:
    """Return the classes that some added lines give a forward declaration of."""
    return declared_in(stretches_of(added)).forward


class LostHeaders:
    def __init__(self, graph: TextGraph, owners: Owners, cut: Cut, edits: Edits) -> None:
        """`edits` are the whole patch so far, with the cut's own."""
        self._graph, self._owners, self._cut = graph, owners, cut
        self.edited = EditedGraph(graph, edits)
        # This is all that the include brought.
        self.below = {header: ways[0] for header, ways in self._ways_lost(still_read=0).items()}
        self.below_mask = sum(map(self.edited.bit_of, self.below))
        self._loss = cache(self._find_loss)
        self._newly_declared: dict[str, list[str]] = defaultdict(list)
        for edit in edits:
            for name in _declared_by(edit.added):
                self._newly_declared[name].append(edit.path)
        self._sets = NodeSets(self.edited, owners)
        self.kept, self.near = cache(self._find_kept), cache(self._find_near)

    def _ways_lost(self, still_read: int) -> dict[str, list[Conditions]]:
        lost: dict[str, list[Conditions]] = {}
        waiting = [(link.target, link.conditions) for link in self._graph.links_cut(self._cut)]
        for node, conditions in waiting:
            ways = lost.get(node, [])
            is_new = len(ways) < _MOST_WAYS or not conditions
            is_new = is_new and not any(set(way).issubset(conditions) for way in ways)
            if is_new and not self.edited.bit_of(node) & still_read:
                lost[node] = [*ways, conditions] if conditions else [()]
                for link in self._graph.links_of(node):
                    waiting.append((link.target, together(conditions, link.conditions)))
        return lost

    @cached_property
    def _names_below(self) -> set[str]:
        return set[str]().union(*set(map(self._owners.names_of, self.below)))

    def _find_loss(self, still_read: int) -> Loss:
        ways = self._ways_lost(still_read)
        names_by_header = {header: self._owners.names_of(header) for header in ways}
        names = HeadersByName(names_by_header, self._names_below)
        return Loss({header: own[0] for header, own in ways.items()}, ways, names)

    @cached_property
    def added_mask(self) -> int:
        """Return all that the added includes bring."""
        edited, mask = self.edited, 0
        for path in edited.edited_paths:
            old = {link.target for link in self._graph.links_of(path)}
            for link in edited.links_of(path):
                if link.target not in old:
                    mask |= edited.possibly_read(link.target)
        return mask

    @cached_property
    def _read_ahead(self) -> int:
        """Return what the includer surely reads above the cut, of all that the cut brought."""
        path, line = self._cut.includer, self._cut.directives[0].span.start - 1
        return read_before(self.edited, path, path, line, ()).surely & self.below_mask

    def may_come_late_for(self, path: str) -> Loss:
        """Return the headers whose place before a file is no longer sure."""
        return self._loss(0 if self.edited.bit_of(path) & self.added_mask else self._read_ahead)

    def still_read_by(self, path: str) -> int:
        """Return what a file still reads of all that the include brought. Many files share this."""
        return self.edited.surely_read(path) & self.below_mask

    def of(self, path: str) -> Loss:
        return self._loss(self.still_read_by(path))

    def _find_kept(self, path: str, within: str, holding: Conditions, as_built: bool) -> NodeSet:
        """Return what is still read with a file, inside another, where the conditions hold."""
        return self.set_in(self.edited.read_where([path, within], holding, as_built=as_built))

    def _find_near(self, path: str) -> NodeSet:
        """Return all that a file may still read, on any branch."""
        return self._sets.of(self.edited.possibly_read(path))

    def set_in(self, mask: int) -> NodeSet:
        return self._sets.with_brought(mask)

    def set_of(self, nodes: list[str]) -> NodeSet:
        return self._sets.of(self.edited.mask_of(nodes))

    def is_declared_among(self, nodes: NodeSet, name: str) -> bool:
        """Tell whether one of the project's files at least declares the name, after the edits."""
        for node in filterfalse(is_external, nodes.with_name(name)):
            declared = self._owners.declared(node)
            if name in declared.forward or name in declared.unconditional:
                return True
        return any(path in nodes for path in self._newly_declared.get(name, ()))
