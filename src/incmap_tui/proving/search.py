"""The one way to a patch: a shortlist of cuts, compiled together for the price of a few builds.

The headers are checked first, and then each source file's object. Only a file that fails or
differs is compiled again, to find the cut behind that.
"""

from collections import deque
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from incmap_tui.model.progress import Progress
from incmap_tui.model.proofs import Verdict
from incmap_tui.proving.blame import ShortlistChecker
from incmap_tui.proving.comparison import EditComparison
from incmap_tui.proving.edits import Cut, joined, paths_of, within
from incmap_tui.proving.effort import SYNTAX_SHARE, effort_of
from incmap_tui.proving.prover import Prover
from incmap_tui.proving.readers import undone
from incmap_tui.proving.review.reviewer import Rules
from incmap_tui.proving.search_record import SearchRecord
from incmap_tui.proving.shortlist import Candidate, Keeping, Shortlist
from incmap_tui.proving.targets import CompileTarget
from incmap_tui.proving.trial import Finding, header_targets, source_targets
from incmap_tui.proving.unchecked import Doubt

_COMPILES_EXPECTED = 2.7  # of each file that the shortlist affects
_MOST_BUILDS = 3.2  # of compiling; reading the build and the review take the rest of four
_LEAST_EFFORT_ALLOWED = 3_000_000  # a few seconds, however small the build is
_HEADERS_SHARE = 0.25  # of the time
_LARGEST_BATCH = 8  # files for each compiler; a failure wastes the rest of its batch
_FEW_ENTRIES = 10
_LIGHT_BUILD = 500_000  # of effort: a compiler judges such a build faster than names can
_OUT_OF_TIME = "the search had used its time before it could tell which cut is behind this"


class SearchResult(NamedTuple):
    chosen: dict[Cut, Candidate]  # each with its part of the measured saving
    left_out: dict[Cut, str]
    whole: Finding | None  # of the chosen ones together
    verdicts: dict[Cut, Finding]  # of the cuts that fail alone, or leave a doubt
    refused: list[Cut]  # by a compiler, alone or with the others
    plainly_needed: set[Cut]


class PatchSearch:
    def __init__(self, prover: Prover, rules: Rules, keeping: Keeping) -> None:
        self._prover, self._builds, self._rules, self._keeping = (
            prover,
            prover.builds,
            rules,
            keeping,
        )
        self._list = Shortlist(prover, rules, keeping)
        self._checker = ShortlistChecker(prover, self._list)
        self._record = SearchRecord(self._list)
        self._doubted: dict[Cut, Finding] = {}
        self._is_capped = keeping in (Keeping.WORTHWHILE, Keeping.PLAIN_OR_WORTHWHILE)
        self._spent_before = prover.runner.effort
        self._reserved = 0.0  # for the compiles that the patch needs even if nothing more fails

    @classmethod
    def of_all_includes(cls, prover: Prover, *, moves: bool) -> "PatchSearch":
        """Prepare a search that is free to choose, and that costs at most four builds."""
        scans = prover.builds.first.build.scans
        is_small = len(scans) <= _FEW_ENTRIES
        is_light = is_small and sum(effort_of(scan.files) for scan in scans) < _LIGHT_BUILD
        rules = Rules(moves, public=prover.builds.settings.public, trusts_builds=is_light)
        return cls(prover, rules, Keeping.PLAIN_OR_WORTHWHILE if is_small else Keeping.WORTHWHILE)

    @classmethod
    def of_proved(
        cls, prover: Prover, findings: Mapping[Cut, Finding], *, moves: bool, are_named: bool
    ) -> "PatchSearch":
        """Prepare a search among cuts that have their verdicts, which it starts from."""
        rules = Rules(moves, public=prover.builds.settings.public, are_named=are_named)
        search = cls(prover, rules, Keeping.ALL if are_named else Keeping.SAVING)
        for cut, finding in findings.items():
            if finding.verdict == Verdict.MOVABLE and moves:
                search._list.repairs.by_form[cut.edits] = finding.edits - cut.edits
            elif finding.verdict != Verdict.REMOVABLE:
                search._list.failed_forms.add(cut.edits)
        return search

    @property
    def is_small(self) -> bool:
        """Tell whether the build has so few entries that any cut's own verdict may be quick."""
        return self._keeping == Keeping.PLAIN_OR_WORTHWHILE

    def affordable(self, cuts: Iterable[Cut]) -> list[Cut]:
        """Choose, after `run`, the cuts that the search's spare time can give a verdict alone."""
        spare, chosen = self._spare_effort, []
        for cut in cuts:
            efforts = [
                effort_of(t.scan.files) for t in source_targets(self._builds, [cut.includer])
            ]
            cost = sum(efforts) if self.is_small else efforts[0] * SYNTAX_SHARE
            if cost <= spare:
                spare -= cost
                if self.is_small or self._prover.is_quick_to_prove(cut):
                    chosen.append(cut)
        return chosen

    @property
    def _spare_effort(self) -> float:
        """Return how much more may be compiled before the search costs more than it may."""
        scans = (scan for each in self._builds.configurations for scan in each.build.scans)
        most = _MOST_BUILDS * sum(effort_of(scan.files) for scan in scans)
        most = max(most, _LEAST_EFFORT_ALLOWED)
        return most - self._record.effort - self._reserved

    def _count_effort(self) -> None:
        spent = self._prover.runner.effort
        self._record.effort += spent - self._spent_before
        self._spent_before = spent

    def _has_time(self) -> bool:
        self._count_effort()
        return not self._is_capped or self._spare_effort > 0

    def _why_refused(
        self, cut: Cut, target: CompileTarget, reason: str, *, syntax_only: bool
    ) -> str:
        """Try the cut alone on the target, since a verdict is about a cut alone."""
        if self._list.chosen[cut].form != cut.edits:
            return f"what could take its place does not hold: {reason}"
        edits = self._checker.edits_of([cut])
        alone = self._checker.check([target], edits, syntax_only=syntax_only)
        if target in alone.errors:
            reason = alone.error_of(target)
            if not self._rules.moves and alone.place_of_error(target).file != cut.includer:
                return f"another file relies on it, and --moves may add it there: {reason}"
            verdict = Verdict.NEEDED
        elif target in alone.changes:
            verdict, reason = Verdict.CHANGES_CODE, alone.changes[target]
        else:
            return f"it does not hold with the others: {reason}"
        self._record.verdicts.setdefault(cut, Finding(verdict, reason, cut.edits))
        return reason

    def _refuse(self, cut: Cut, reason: str) -> None:
        self._list.failed_forms.add(self._list.chosen[cut].form)
        self._record.refusals[cut] = reason
        self._list.update()
        if cut not in self._list.chosen:
            self._list.reconsider_below(cut)

    def _answer_failure(self, target: CompileTarget, comparison: EditComparison) -> None:
        """Find the cut behind a failure, and repair the failing file or else refuse that cut."""
        error = comparison.errors.get(target)
        reason = error.message if error else comparison.changes[target]
        if not self._has_time():
            for cut in self._checker.suspects_for(target):
                self._list.give_up(cut)
                self._record.refusals[cut] = f"{_OUT_OF_TIME}: {reason}"
            return
        chosen = self._list.chosen
        is_syntax = bool(error) and self._checker.fails(target, chosen, syntax_only=True)
        cut = self._checker.culprit(target, syntax_only=is_syntax)
        if is_syntax:
            patch = joined(each.edits for each in chosen.values())
            place = comparison.place_of_error(target)
            if self._list.repairs.try_next(cut, chosen[cut].form, place, patch):
                return
        self._refuse(cut, self._why_refused(cut, target, reason, syntax_only=is_syntax))

    def _doubt(self, cuts: Iterable[Cut], doubt: Doubt) -> None:
        for cut in cuts:
            self._list.give_up(cut)
            self._doubted[cut] = Finding(Verdict.UNKNOWN, doubt.reason, cut.edits, 0, doubt.remedy)

    def _check_until_all_hold(
        self, targets: list[CompileTarget], shares: tuple[float, float], *, syntax_only: bool
    ) -> bool:
        """Check the targets, and each that fails again. Tell whether the shortlist is unchanged.

        `shares` are the parts of the whole search that are done at the start and at the end.
        """
        waiting, jobs, forecast = deque(targets), self._builds.jobs, self._prover.forecast
        size, is_unchanged = jobs, True
        edits = self._checker.edits_of(self._list.chosen)
        while waiting and edits:
            share = shares[1] - (shares[1] - shares[0]) * len(waiting) / len(targets)
            forecast.share_done = max(forecast.share_done, share)
            batch = [waiting.popleft() for _ in range(min(size, len(waiting)))]
            paths = paths_of(edits)
            batch = [each for each in batch if any(file.path in paths for file in each.scan.files)]
            comparison = self._checker.check(batch, edits, syntax_only=syntax_only)
            failed = [*comparison.errors, *comparison.changes]
            size = jobs if failed else min(2 * size, _LARGEST_BATCH * jobs)
            if failed:
                self._reserve(self._sources() if syntax_only else waiting, failed[0])
                self._answer_failure(failed[0], comparison)
                waiting.extendleft(reversed(failed))
            for target, doubt in comparison.doubts.items():
                self._doubt(self._checker.cuts_read_by(target), doubt)
            if failed or comparison.doubts:
                self._list.update()
                edits, is_unchanged = self._checker.edits_of(self._list.chosen), False
        return is_unchanged

    def _reserve(self, unchecked: Iterable[CompileTarget], failed: CompileTarget) -> None:
        """Set aside two compiles of each unchecked source file, and one of the one that failed."""
        self._reserved = 2 * sum(effort_of(target.scan.files) for target in unchecked)
        if not failed.header:
            self._reserved += effort_of(failed.scan.files)

    def _sources(self) -> list[CompileTarget]:
        """List the affected sources. For each cut one comes early, as a late failure costs more."""
        targets = source_targets(self._builds, paths_of(self._checker.edits_of(self._list.chosen)))
        early: list[CompileTarget] = []
        for cut, candidate in self._list.chosen.items():
            undoing = undone(self._list.changes.of(cut, candidate.edits))
            changed = set(self._list.model.scans_changed_by(undoing))
            early += [target for target in (*early, *targets) if target.scan in changed][:1]
        return list(dict.fromkeys([*early, *targets]))

    def _headers(self) -> list[CompileTarget]:
        """List the affected headers: first the edited ones, and of each kind the smallest first."""
        paths, below = paths_of(self._checker.edits_of(self._list.chosen)), self._list.model.below
        targets = header_targets(self._builds, paths)
        return sorted(targets, key=lambda t: (t.path not in paths, len(below(t.path))))

    def _compile_shortlist(self) -> None:
        check, is_unchanged = self._check_until_all_hold, False
        while not is_unchanged:
            is_unchanged = check(self._headers(), (0, _HEADERS_SHARE), syntax_only=True)
            is_unchanged &= check(self._sources(), (_HEADERS_SHARE, 0.95), syntax_only=False)
        self._reserved = 0
        self._count_effort()

    def _compile_unless_known(self) -> None:
        # The uncompiled files have a say in what is tried once a cut has failed.
        prover, uncompiled = self._prover, self._prover.review.states_of_uncompiled()
        kind = f"search {self._rules} {self._keeping} {uncompiled}"
        asked = within(joined(each.edits for each in self._list.chosen.values()), self._builds.uses)
        if not asked:
            return
        if (known := prover.recall(kind, asked)) and self._record.restore(known[1]):
            return
        if self._is_capped:  # cuts with verdicts have had their forecast
            prover.expect(dict.fromkeys(self._sources(), _COMPILES_EXPECTED))
        doubts = len(self._doubted)
        self._compile_shortlist()
        prover.watch_what_was_read()
        if len(self._doubted) == doubts:
            tried = asked | self._checker.edits_of(self._list.chosen)
            prover.remember(kind, asked, tried, self._record.for_json())

    def _without_doubts(self, cuts: Iterable[Cut]) -> list[Cut]:
        kept = []
        for cut in cuts:
            paths = paths_of(self._builds.with_copies(cut.edits))
            if doubt := next(self._prover.runner.unchecked.doubts_about(paths), None):
                self._doubt([cut], doubt)
            else:
                kept.append(cut)
        return kept

    def _prove_whole(self) -> Finding | None:
        """Prove the patch in its final form. Nearly always, all of that has been compiled."""
        while self._list.chosen:
            chosen = self._list.chosen
            whole, refused = self._prover.prove_together([each.edits for each in chosen.values()])
            if not refused:
                return whole
            for cut, reason in [(list(chosen)[n], each.reason) for n, each in refused.items()]:
                self._list.give_up(cut)
                self._record.refusals[cut] = f"its last check fails: {reason}"
            self._list.update()
            self._compile_shortlist()
        return None

    def run(self, cuts: Iterable[Cut]) -> SearchResult:
        shortlist = self._list
        shortlist.fill(self._without_doubts(shortlist.keep_worthwhile(cuts)), self._prover.forecast)
        self._compile_unless_known()
        whole = self._prove_whole()
        # The model predicts each cut's part, and the compilers have measured the whole.
        scale = whole.saves / (shortlist.saving or 1) if whole else 0
        return SearchResult(
            chosen={
                cut: each._replace(saves=round(each.saves * scale))
                for cut, each in shortlist.chosen.items()
            },
            left_out=shortlist.left_out | self._record.refusals,
            whole=whole,
            verdicts=self._record.verdicts | self._doubted,
            refused=list(self._record.refusals),
            plainly_needed=shortlist.plainly_needed,
        )

    def saving_in_public_headers(self, cuts: Collection[Cut], progress: Progress) -> float:
        """Predict, after `run`, and with no compile, what share of the total `--public` adds."""
        held_back = [cut for cut in cuts if cut.includer in self._prover.review.public_headers]
        if self._rules.public or self._rules.are_named or not held_back:
            return 0
        wider = Shortlist(self._prover, self._rules._replace(public=True), self._keeping)
        wider.failed_forms = set(self._list.failed_forms)
        wider.repairs.by_form.update(self._list.repairs.by_form)
        held_back = [cut for cut in wider.keep_worthwhile(held_back) if cut not in self._doubted]
        wider.fill([*self._list.chosen, *held_back], progress)
        if wider.chosen.keys().isdisjoint(held_back):
            return 0
        return max(wider.saving - self._list.saving, 0) / wider.model.total
