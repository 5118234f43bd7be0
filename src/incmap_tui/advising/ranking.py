"""Advice ranked by what it would really save."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache

from incmap_tui.advising.adviser import Adviser, Found
from incmap_tui.analysis.costs import Weighting
from incmap_tui.analysis.reach import depths
from incmap_tui.analysis.readers import Readers, readings_of
from incmap_tui.model.advice import Advice, Change
from incmap_tui.model.graph import Edge, Graph
from incmap_tui.model.progress import Progress, ProgressReport
from incmap_tui.model.text import clean
from incmap_tui.model.units import FILES
from incmap_tui.proving.edits import UNEDITED, Cut, paths_of, within
from incmap_tui.proving.review.reviewer import Additions

_STEP = "Reviewing includes"
# Advice that edits more than a few files must save this share of the total for each further one.
_FEW_FILES, _SHARE_FOR_EACH_FILE = 5, 0.0001
# An edit to a header rebuilds the files above it, and the review must read them all.
_SHARE_FOR_EACH_READER = 0.000005
# A search is long once it has put this many files to the review. It then passes over the includes
# that cost little beside its best row, and a very long one those that cost little beside the total.
_LONG_SEARCH, _SHARE_OF_THE_BEST = 5000, 0.05
_VERY_LONG_SEARCH, _SHARE_OF_THE_TOTAL = 50_000, 0.001


class Ranker:
    """It serves one ranking, and keeps the edits of the planned cuts that come before it."""

    def __init__(
        self, adviser: Adviser, graph: Graph, weighting: Weighting, progress: Progress
    ) -> None:
        self._adviser, self._project, self._graph = adviser, adviser.project, graph
        self._unit, self._progress = weighting.unit, progress
        self._readers = Readers(readings_of(graph, weighting, progress))
        self._accepted, self._files_reviewed = UNEDITED, 0
        self._lost_by = lru_cache(maxsize=1)(self._readers.lost_by)
        self._report = ProgressReport(_STEP, 0, 0)
        self.is_cut_short = False
        adviser.graph.pause_by(lambda: progress(*self._report))

    def _change(self, edge: Edge, additions: Additions) -> Counter[Edge]:
        change = Counter({edge: -1})
        for pair in additions:
            source, target = map(self._project.node_of, pair)
            if source is not None and target is not None:
                change[source, target] += 1
        return change

    def _cut_of(self, edge: Edge) -> Cut | None:
        includer, target = map(self._project.path_of, edge)
        return self._adviser.cut_of(includer, target)

    def _has_read_all_above(self, edge: Edge) -> bool:
        """Tell whether the review has seen every file that the graph has above an include."""
        text_graph, path_of = self._adviser.graph, self._project.path_of
        seen = set(text_graph.leading_to(path_of(edge[0])))
        above = depths(self._graph.included_by, [edge[0]])
        below = depths(self._graph.includes, [edge[1]])
        if not text_graph.unreadable.isdisjoint([*seen, *map(path_of, below)]):
            return False
        return seen.issuperset(path_of(n) for n in above if not self._graph.is_external(n))

    def suppose(self, edge: Edge) -> None:
        """Take a planned cut as made, with its remedy if it has one."""
        additions = Additions()
        if cut := self._cut_of(edge):
            found = next(self._adviser.remedies(cut, self._accepted, lambda _: True), None)
            edits = found.reviewed if found else cut.edits
            self._accepted |= edits
            additions = self._adviser.added_includes(edits)
        self._readers.apply(self._change(edge, additions))

    def _advice(self, edge: Edge, cut: Cut, found: Found, saves: int, net_saves: int) -> Advice:
        id_of, adviser = self._project.id_of, self._adviser
        own = adviser.added_includes(within(found.reviewed, [cut.includer]))
        edited = paths_of(found.reviewed)
        in_order = sorted(found.edits, key=lambda edit: (edit.path != cut.includer, edit))
        needs = sorted(adviser.own_uses(cut), key=lambda need: need.line)
        return Advice(
            edge=edge,
            line=cut.directives[0].line,
            spelling=clean(cut.spelling),
            remedy=found.remedy,
            saves=saves,
            net_saves=net_saves,
            uses=list(dict.fromkeys(str(need.mention) for need in needs)),
            declarations=found.declarations,
            add_to=sorted(map(id_of, edited - {cut.includer})),
            in_its_place=sorted(id_of(header) for _, header in own),
            changes=[Change(id_of(edit.path), *edit[1:]) for edit in in_order],
            new_header=found.new_header and id_of(found.new_header),
            part=[(span.start, span.stop) for span in found.spans],
            is_public=any(path in adviser.review.public_headers for path in edited),
        )

    def _is_enough(self, saving: int, additions: Additions, least: int) -> bool:
        further = len({path for path, _ in additions}) - _FEW_FILES
        return saving >= max(least, further * _SHARE_FOR_EACH_FILE * self._readers.total)

    def _net_saving(self, edge: Edge, saves: int, found: Found, additions: Additions) -> int:
        readers, saving = self._readers, saves
        if additions:  # the model has each file's mean weight, so it gives only the part left
            whole = readers.weight_left(self._lost_by(*edge), {})
            saving = saves * readers.saving_of(self._change(edge, additions)) // max(whole, 1)
        if self._unit == FILES:  # a new header is one more to read
            users = (node for node in map(self._project.node_of, found.users) if node is not None)
            saving -= readers.reading(users).bit_count()
        return min(saving, saves)

    def _most_left(self, edge: Edge, saves: int, additions: Additions) -> int:
        """Estimate the net saving quickly. What an added header brings anew is not counted."""
        takers = defaultdict(list)
        for source, target in self._change(edge, additions).keys() - {edge}:
            takers[target].append(source)
        lost, weight_left = self._lost_by(*edge), self._readers.weight_left
        return saves * weight_left(lost, takers) // max(weight_left(lost, {}), 1)

    def advise(self, edge: Edge, saves: int, least: int = 1) -> Advice | None:
        """Find the first remedy that saves at least so much. `saves` is the bare cut's saving."""

        def may_pay(additions: Additions) -> bool:
            return self._is_enough(self._most_left(edge, saves, additions), additions, least)

        cut = self._cut_of(edge)
        if cut is None or (edge in self._graph.conditions and self._adviser.is_switched_off(cut)):
            return None
        above = len(self._adviser.graph.leading_to(cut.includer))
        if saves < (above - _FEW_FILES) * _SHARE_FOR_EACH_READER * self._readers.total:
            return None
        self._files_reviewed += above
        for found in self._adviser.remedies(cut, self._accepted, may_pay):
            additions = self._adviser.added_includes(found.reviewed)
            saving = self._net_saving(edge, saves, found, additions)
            if self._is_enough(saving, additions, least) and self._has_read_all_above(edge):
                return self._advice(edge, cut, found, saves, saving)
        return None

    def _is_trifle(self, saves: int, best: list[Advice]) -> bool:
        if (
            self._files_reviewed > _VERY_LONG_SEARCH
            and saves < self._readers.total * _SHARE_OF_THE_TOTAL
        ):
            return True
        # A row under an `#if` may save nothing in the user's own build.
        first = next((a.net_saves for a in best if a.edge not in self._graph.conditions), 0)
        return self._files_reviewed > _LONG_SEARCH and saves < first * _SHARE_OF_THE_BEST

    def rank(self, cuts: list[tuple[Edge, int]], limit: int | None) -> Iterator[list[Advice]]:
        """Yield the best advice so far, each time that it changes.

        `cuts` come with their bare savings, the largest first. No remedy can save more.
        """
        best: list[Advice] = []
        for done, (edge, saves) in enumerate(cuts):
            self._report = ProgressReport(_STEP, done, len(cuts))
            self._progress(*self._report)
            least = best[-1].net_saves + 1 if len(best) == limit else 1
            if saves < least:
                return
            if limit and self._is_trifle(saves, best):
                self.is_cut_short = True
                return
            if advice := self.advise(edge, saves, least):
                best = sorted([*best, advice], key=lambda each: -each.net_saves)[:limit]
                yield best
