"""The best patch of all includes, for the price of a few builds.

The shortlist is compiled as a whole: first the headers, then each source file to its object. Only
a file that fails or differs is compiled again, to find the cut behind that.
"""

import os
from bisect import bisect_left
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from incmap_tui.compiling.messages import FileLine
from incmap_tui.model.proofs import Verdict
from incmap_tui.proving.comparison import EditComparison
from incmap_tui.proving.edits import UNEDITED, Cut, Edit, Edits, joined, paths_of, within
from incmap_tui.proving.prover import Prover
from incmap_tui.proving.readers import ReaderModel, undone
from incmap_tui.proving.review.tidying import tidy
from incmap_tui.proving.selection import ChosenForm, Selection
from incmap_tui.proving.shortlist import Candidate, Shortlist
from incmap_tui.proving.targets import CompileTarget
from incmap_tui.proving.texts import PreprocessedText
from incmap_tui.proving.trial import Finding, header_targets, source_targets
from incmap_tui.proving.unchecked import Doubt

_BUILDS_EXPECTED = 3.0  # of the files that the shortlist affects
_HEADERS_SHARE = 0.25  # of the time
_LARGEST_BATCH = 8  # files for each compiler; a failure wastes the rest of its batch


class SearchResult(NamedTuple):
    selection: Selection
    verdicts: dict[Cut, Finding]  # of the cuts that fail alone, or leave a doubt
    refused: list[Cut]  # by a compiler, alone or with the others
    plainly_needed: set[Cut]


class PatchSearch:
    def __init__(self, prover: Prover, *, moves: bool, guesses: bool) -> None:
        self._prover, self._moves = prover, moves
        self._builds, self._runner = prover.builds, prover.runner
        self._model = ReaderModel(
            [s for s in self._builds.first.build.scans if prover.weigh(s.files)]
        )
        self._list = Shortlist(prover, self._model, moves=moves, guesses=guesses)
        self._verdicts: dict[Cut, Finding] = {}
        self._doubted: dict[Cut, Finding] = {}
        self._refusals: dict[Cut, str] = {}
        self._kind = f"search {moves} {guesses}"
        self._repairs_tried: dict[tuple[Edits, str], list[Edits]] = {}

    def _edits(self, cuts: Iterable[Cut]) -> Edits:
        """As the compilers get them."""
        builds, chosen = self._builds, self._list.chosen
        tidied = tidy(builds, joined(chosen[cut].edits for cut in cuts))
        return builds.with_copies(within(tidied, builds.uses))

    def _check(
        self, targets: Sequence[CompileTarget], edits: Edits, *, syntax_only: bool
    ) -> EditComparison:
        comparison = EditComparison(self._builds, self._runner, edits)
        due = comparison.with_new_text(targets)
        is_last = not syntax_only
        due = [each for each in targets if each in due or (is_last and not each.header)]
        comparison.check(due, syntax_only=syntax_only)
        return comparison

    def _fails(self, target: CompileTarget, cuts: Iterable[Cut], *, syntax_only: bool) -> bool:
        comparison = self._check([target], self._edits(cuts), syntax_only=syntax_only)
        return bool(comparison.errors or comparison.changes)

    def _read_by(self, target: CompileTarget) -> list[Cut]:
        read = {file.path for file in target.scan.files}
        if target.header and not target.with_forced:
            read &= self._model.below(os.path.realpath(target.header))
        copies = self._builds.with_copies
        return [cut for cut, each in self._list.chosen.items() if within(copies(each.edits), read)]

    def _culprit(self, target: CompileTarget, *, syntax_only: bool) -> Cut:
        """The first cut with which it fails, where those that take no file from it come first."""
        chosen = list(self._list.chosen)
        before, after = (
            self._runner.texts.preprocess([target], edits)[target]
            for edits in (UNEDITED, self._edits(chosen))
        )
        near = suspects = self._read_by(target) or chosen
        if isinstance(before, PreprocessedText) and isinstance(after, PreprocessedText):
            lost = before.code.keys() - after.code.keys()
            suspects = [cut for cut in near if lost & self._model.below(cut.target)] or near
        others = [cut for cut in chosen if cut not in suspects]

        def first_failing(base: list[Cut], cuts: list[Cut]) -> int:
            def fails_with(place: int) -> bool:
                return self._fails(target, base + cuts[: place + 1], syntax_only=syntax_only)

            return bisect_left(range(len(cuts) - 1), True, key=fails_with)

        place = first_failing(others, suspects)
        if place == 0 and suspects != near and self._fails(target, others, syntax_only=syntax_only):
            suspects = [cut for cut in near if cut in others]
            place = first_failing([], suspects)
        return suspects[place]

    def _repairs_for(self, cut: Cut, place: FileLine) -> Iterator[Edits]:
        review = self._prover.review
        yield review.additions_for(
            place.file, cut, joined(c.edits for c in self._list.chosen.values())
        )
        for tidily in (True, False):
            yield Edits([review.addition_for(place, cut, tidily=tidily)])

    def _repair(self, cut: Cut, place: FileLine) -> bool:
        """The next way to give the file what it lacks, in place of the last."""
        form = self._list.chosen[cut].form
        tried = self._repairs_tried.setdefault((form, place.file), [UNEDITED])
        for edits in self._repairs_for(cut, place) if self._moves else ():
            if edits not in tried:
                self._list.repairs[form] = self._list.repairs[form] - tried[-1] | edits
                tried.append(edits)
                return True
        return False

    def _refuse(self, cut: Cut, target: CompileTarget, reason: str, *, syntax_only: bool) -> None:
        """A verdict is about the cut alone, so it is tried alone."""
        candidate = self._list.chosen[cut]
        alone = self._check([target], self._edits([cut]), syntax_only=syntax_only)
        if candidate.form != cut.edits:
            reason = f"what could take its place does not hold: {reason}"
        elif error := alone.errors.get(target):
            reason = error.message + self._builds.place_words_of(target.scan)
            if self._moves or self._place_of(target, alone).file == cut.includer:
                self._verdicts.setdefault(cut, Finding(Verdict.NEEDED, reason, cut.edits))
            else:
                reason = f"another file relies on it, and --moves may add it there: {reason}"
        elif target in alone.changes:
            reason = alone.changes[target]
            self._verdicts.setdefault(cut, Finding(Verdict.CHANGES_CODE, reason, cut.edits))
        else:
            reason = f"it does not hold with the others: {reason}"
        self._list.failed_forms.add(candidate.form)
        self._refusals[cut] = reason
        self._list.update()
        if cut not in self._list.chosen:
            self._list.reconsider_below(cut)

    def _place_of(self, target: CompileTarget, comparison: EditComparison) -> FileLine:
        places = comparison.errors[target].places
        file, line = places[0] if places else (os.path.realpath(target.path), 1)
        return FileLine(self._builds.original_of(file), line)

    def _mend(self, target: CompileTarget, comparison: EditComparison) -> None:
        error = comparison.errors.get(target)
        is_syntax = bool(error) and self._fails(target, self._list.chosen, syntax_only=True)
        cut = self._culprit(target, syntax_only=is_syntax)
        if error is None:
            self._refuse(cut, target, comparison.changes[target], syntax_only=False)
            return
        place = self._place_of(target, comparison)
        if not (is_syntax and place.file != cut.includer and self._repair(cut, place)):
            self._refuse(cut, target, error.message, syntax_only=is_syntax)

    def _give_up(self, cuts: Iterable[Cut], doubt: Doubt) -> None:
        for cut in cuts:
            self._list.chosen.pop(cut, None)
            self._list.fit = [each for each in self._list.fit if each != cut]
            self._doubted[cut] = Finding(Verdict.UNKNOWN, doubt.reason, cut.edits, 0, doubt.remedy)

    def _settle(
        self, targets: list[CompileTarget], shares: tuple[float, float], *, syntax_only: bool
    ) -> bool:
        """One that fails is checked again, once that is mended. Returns whether all held."""
        waiting, jobs, has_held = deque(targets), self._builds.jobs, True
        size, edits, forecast = jobs, self._edits(self._list.chosen), self._prover.forecast
        while waiting and edits:
            share = shares[1] - (shares[1] - shares[0]) * len(waiting) / len(targets)
            forecast.share_done = max(forecast.share_done, share)
            batch = [waiting.popleft() for _ in range(min(size, len(waiting)))]
            paths = paths_of(edits)
            batch = [each for each in batch if any(file.path in paths for file in each.scan.files)]
            comparison = self._check(batch, edits, syntax_only=syntax_only)
            failed = [*comparison.errors, *comparison.changes]
            size = jobs if failed else min(2 * size, _LARGEST_BATCH * jobs)
            if failed:
                self._mend(failed[0], comparison)
                waiting.extendleft(reversed(failed))
            for target, doubt in comparison.doubts.items():
                self._give_up(self._read_by(target) or list(self._list.chosen), doubt)
            if failed or comparison.doubts:
                self._list.update()
                edits, has_held = self._edits(self._list.chosen), False
        return has_held

    def _sources(self) -> list[CompileTarget]:
        """For each cut, one that it changes comes early: a late failure wastes much work."""
        targets = source_targets(self._builds, paths_of(self._edits(self._list.chosen)))
        first: dict[CompileTarget, None] = {}
        for cut, candidate in self._list.chosen.items():
            change = undone(self._list.change_of(cut, candidate.edits))
            changed = set(self._model.scans_changed_by(change))
            first |= dict.fromkeys([t for t in [*first, *targets] if t.scan in changed][:1])
        return list(first | dict.fromkeys(targets))

    def _headers(self) -> list[CompileTarget]:
        paths = paths_of(self._edits(self._list.chosen))
        targets = header_targets(self._builds, paths)
        return sorted(targets, key=lambda t: (t.path not in paths, len(self._model.below(t.path))))

    def _without_doubts(self, cuts: Iterable[Cut]) -> Iterator[Cut]:
        for cut in cuts:
            paths = paths_of(self._builds.with_copies(cut.edits))
            if doubt := next(self._runner.unchecked.doubts_about(paths), None):
                self._give_up([cut], doubt)
            else:
                yield cut

    def _lessons(self) -> object:
        """What the compilers have shown, for JSON. A cut is named by its own edits."""
        shortlist = self._list
        return (
            [sorted(cut.edits) for cut in shortlist.chosen],
            [sorted(form) for form in shortlist.failed_forms],
            [(sorted(form), sorted(more)) for form, more in shortlist.repairs.items() if more],
            [(sorted(cut.edits), each[:2]) for cut, each in self._verdicts.items()],
            [(sorted(cut.edits), reason) for cut, reason in self._refusals.items()],
        )

    def _learn(self, lessons: Any) -> None:
        def read(rows: list[Any]) -> Edits:
            return Edits(map(Edit._make, rows))

        chosen, failed_forms, repairs, verdicts, refusals = lessons
        shortlist, cuts = self._list, {cut.edits: cut for cut in self._list.fit}
        shortlist.failed_forms = set(map(read, failed_forms))
        shortlist.repairs.update({read(form): read(more) for form, more in repairs})
        for rows, (verdict, reason) in verdicts:
            self._verdicts[cuts[read(rows)]] = Finding(Verdict(verdict), reason, read(rows))
        self._refusals = {cuts[read(rows)]: reason for rows, reason in refusals}
        shortlist.left_out |= dict.fromkeys(shortlist.chosen, "it saves too little")
        shortlist.chosen = {cuts[edits]: Candidate(edits, edits) for edits in map(read, chosen)}
        shortlist.update()

    def _compile_unless_known(self) -> None:
        prover, uses = self._prover, self._builds.uses
        asked = within(joined(each.edits for each in self._list.chosen.values()), uses)
        if known := prover.recall(self._kind, asked):
            self._learn(known[1])
            return
        prover.expect(dict.fromkeys(self._sources(), _BUILDS_EXPECTED))
        doubts = len(self._doubted)
        self._compile_shortlist()
        prover.watch.add(self._runner.texts.states | self._runner.unchecked.states)
        if len(self._doubted) == doubts:
            prover.remember(
                self._kind, asked, asked | self._edits(self._list.chosen), self._lessons()
            )

    def _compile_shortlist(self) -> None:
        has_held = False
        while not has_held:
            has_held = self._settle(self._headers(), (0, _HEADERS_SHARE), syntax_only=True)
            has_held &= self._settle(self._sources(), (_HEADERS_SHARE, 0.95), syntax_only=False)

    def _findings(self) -> dict[Cut, Finding]:
        uses = self._builds.uses
        return {
            cut: Finding(
                Verdict.MOVABLE if within(each.edits - cut.edits, uses) else Verdict.REMOVABLE,
                "proved with the other cuts of the patch",
                each.edits,
                each.saves,
            )
            for cut, each in self._list.chosen.items()
        }

    def run(self, cuts: Iterable[Cut]) -> SearchResult:
        worthwhile = self._list.keep_worthwhile(cuts)
        self._list.fill(list(self._without_doubts(worthwhile)), self._prover.forecast)
        self._compile_unless_known()
        while True:
            findings = self._findings()
            whole, refused = self._prover.prove_together(list(findings.values()))
            if not refused:
                break
            for cut, finding in ((list(findings)[place], each) for place, each in refused.items()):
                del self._list.chosen[cut]
                self._refusals[cut] = f"its last check fails: {finding.reason}"
            self._list.update()
            self._compile_shortlist()
        scale = whole.saves / (self._list.saving or 1) if whole else 0
        chosen = {
            cut: ChosenForm(
                finding._replace(saves=round(finding.saves * scale)),
                is_replaced=self._list.chosen[cut].form != cut.edits,
            )
            for cut, finding in findings.items()
        }
        left_out = self._list.left_out | self._refusals
        selection, verdicts = Selection(chosen, left_out, whole), self._verdicts | self._doubted
        return SearchResult(selection, verdicts, list(self._refusals), self._list.plainly_needed)
