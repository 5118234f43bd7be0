"""The `#if`s that may turn out otherwise, once a macro's header is read sooner or later."""

from collections.abc import Iterator
from functools import cache, reduce
from operator import or_

from incmap_tui.c_text.mentions import Mention
from incmap_tui.c_text.system_headers import is_external
from incmap_tui.model.file_types import is_source
from incmap_tui.proving.review.earlier import read_before
from incmap_tui.proving.review.losses import LostHeaders
from incmap_tui.proving.review.macro_index import PREDEFINED
from incmap_tui.proving.review.use_judge import Knowledge, Need


class ChangedTests:
    def __init__(self, known: Knowledge, losses: LostHeaders) -> None:
        self._graph, self._owners, self._losses = known.graph, known.owners, losses
        self._unedited, self._edited = known.routes.unedited, losses.edited
        self._read_before = cache(read_before)

    def _is_changed(self, path: str, mention: Mention, definers: set[str], read: int) -> bool:
        """Go up from a file, as far as the readers that surely define the macro first."""
        line, graphs = self._owners.uses_of(path).lines[mention], (self._unedited, self._edited)
        masks = [graph.mask_of(definers) for graph in graphs]
        readers, seen, is_of_the_project = [path], {path}, not all(map(is_external, definers))
        for within in readers:
            surely, possibly = [], []
            for graph, mask in zip(graphs, masks, strict=True):
                earlier = self._read_before(graph, within, path, line, mention.conditions)
                surely.append(bool((earlier.surely | earlier.on_the_way) & mask))
                possibly.append(bool(earlier.possibly & mask))
            if all(surely):
                continue
            is_read = all(graph.possibly_read(within) & graph.bit_of(path) for graph in graphs)
            may_differ = possibly[0] != possibly[1] or (any(surely) and is_of_the_project)
            if is_source(within) and is_read and may_differ:
                return True
            above = self._edited.includers_of(within) - seen
            readers += sorted(each for each in above if self._edited.bit_of(each) & read)
            seen |= above
        return False

    def _definers(self, macro: str, paths: set[str], read: int) -> set[str]:
        """Return the nodes that define a macro. Losing a system header's macro is a plain need."""
        definers, losses = self._graph.macros.definers.get(macro, set()) & paths, self._losses
        may_be_of_a_header = not (macro[0].islower() or PREDEFINED.fullmatch(macro))
        if may_be_of_a_header and losses.set_in(losses.added_mask).has_in_externals(macro):
            definers.update(n for n in losses.set_in(read).externals if self._owners.has(n, macro))
        return definers

    def doubts(self) -> Iterator[Need]:
        """Look at all that is read with an edited file, unless a compiler will."""
        graph, edited = self._graph, self._edited
        moved = self._losses.below_mask | self._losses.added_mask
        above = set[str]().union(*map(graph.above, edited.edited_paths))
        roots = (path for path in above if path not in graph.project.compiled)
        read = reduce(or_, map(edited.possibly_read, roots), 0)
        paths = set(edited.files_in(read))
        for path in sorted(paths):
            uses = self._owners.uses_of(path)
            for test in uses.tests:
                definers = self._definers(test.name, paths, read) - {path}
                may_change = definers and edited.mask_of([path, *definers]) & moved
                if may_change and self._is_changed(path, test, definers, read):
                    yield Need(path, uses.lines[test], test, min(definers), (), is_doubt=True)
