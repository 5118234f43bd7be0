"""Compiling some of a shortlist's cuts, and finding the one behind a failure."""

import os
from bisect import bisect_left
from collections.abc import Iterable, Sequence

from incmap_tui.proving.comparison import EditComparison
from incmap_tui.proving.edits import UNEDITED, Cut, Edits, joined, within
from incmap_tui.proving.prover import Prover
from incmap_tui.proving.review.tidying import tidy
from incmap_tui.proving.shortlist import Shortlist
from incmap_tui.proving.targets import CompileTarget
from incmap_tui.proving.texts import PreprocessedText


class ShortlistChecker:
    def __init__(self, prover: Prover, shortlist: Shortlist) -> None:
        self._prover, self._builds, self._list = prover, prover.builds, shortlist

    def edits_of(self, cuts: Iterable[Cut]) -> Edits:
        """Return the edits of some chosen cuts, as the compilers get them."""
        edits = joined(self._list.chosen[cut].edits for cut in cuts)
        return self._builds.with_copies(
            within(tidy(self._prover.project, edits), self._builds.uses)
        )

    def check(
        self, targets: Sequence[CompileTarget], edits: Edits, *, syntax_only: bool
    ) -> EditComparison:
        comparison = EditComparison(self._builds, self._prover.runner, edits)
        due = comparison.due_among(targets, is_last=not syntax_only)
        comparison.check(due, syntax_only=syntax_only)
        return comparison

    def fails(self, target: CompileTarget, cuts: Iterable[Cut], *, syntax_only: bool) -> bool:
        comparison = self.check([target], self.edits_of(cuts), syntax_only=syntax_only)
        return bool(comparison.errors or comparison.changes)

    def cuts_read_by(self, target: CompileTarget) -> list[Cut]:
        """List the chosen cuts that edit a file which the target reads; if there is none, all."""
        read = {file.path for file in target.scan.files}
        if target.header and not target.with_forced:
            read &= self._list.model.below(os.path.realpath(target.header))
        chosen, with_copies = self._list.chosen, self._builds.with_copies
        return [cut for cut in chosen if within(with_copies(chosen[cut].edits), read)] or [*chosen]

    def suspects_for(self, target: CompileTarget) -> list[Cut]:
        """List the cuts that take a file away from the target; if none does, all that it reads."""
        texts, near = self._prover.runner.texts, self.cuts_read_by(target)
        before = texts.preprocess([target], UNEDITED)[target]
        after = texts.preprocess([target], self.edits_of(self._list.chosen))[target]
        if not (isinstance(before, PreprocessedText) and isinstance(after, PreprocessedText)):
            return near
        lost = before.code.keys() - after.code.keys()
        return [cut for cut in near if lost & self._list.model.below(cut.target)] or near

    def culprit(self, target: CompileTarget, *, syntax_only: bool) -> Cut:
        """Find by halves the first cut with which the target fails."""
        near, suspects = self.cuts_read_by(target), self.suspects_for(target)
        others = [cut for cut in self._list.chosen if cut not in suspects]

        def first_failing(made: list[Cut], cuts: list[Cut]) -> int:
            def fails_with(place: int) -> bool:
                return self.fails(target, made + cuts[: place + 1], syntax_only=syntax_only)

            return bisect_left(range(len(cuts) - 1), True, key=fails_with)

        place = first_failing(others, suspects)
        if place == 0 and suspects != near and self.fails(target, others, syntax_only=syntax_only):
            suspects = [cut for cut in near if cut in others]
            place = first_failing([], suspects)
        return suspects[place]
