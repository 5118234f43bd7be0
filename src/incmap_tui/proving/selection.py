"""Which of the cuts that were tried go into a patch, and in what form."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from incmap_tui.model.proofs import Verdict
from incmap_tui.proving.edits import UNEDITED, Cut, Edits, within
from incmap_tui.proving.protected import why_protected
from incmap_tui.proving.prover import Prover
from incmap_tui.proving.trial import Finding


class ChosenForm(NamedTuple):
    finding: Finding  # with all the edits that the cut takes
    objection: str = ""  # of a maintainer's
    is_replaced: bool = False  # by declarations, or by smaller headers


class Selection(NamedTuple):
    chosen: dict[Cut, ChosenForm]
    left_out: dict[Cut, str]
    whole: Finding | None  # of the chosen ones together


class Selector:
    def __init__(self, prover: Prover, *, moves: bool, are_named: bool) -> None:
        """Cuts that the user has named are theirs to decide, so an objection only warns."""
        self._prover, self._moves, self._are_named = prover, moves, are_named

    def _reviewed(self, cut: Cut, finding: Finding, accepted: Edits) -> ChosenForm:
        prover = self._prover
        edits, objection, _ = prover.review.check(cut, finding.edits, accepted, moves=self._moves)
        if within(edits - finding.edits, prover.builds.uses):
            finding = finding._replace(saves=prover.saving_of(edits))
            if finding.saves <= 0 and not self._are_named:
                return ChosenForm(finding, "it saves nothing, once it is added where it is used")
        return ChosenForm(finding._replace(edits=edits), objection)

    def _replacements(self, cut: Cut, accepted: Edits) -> Iterator[ChosenForm]:
        for edits in self._prover.review.replacements(cut, accepted):
            finding = self._prover.prove_cut(cut, edits)
            if finding.verdict.works and (finding.saves > 0 or self._are_named):
                yield self._reviewed(cut, finding, accepted)._replace(is_replaced=True)

    def _choice(self, cut: Cut, finding: Finding, accepted: Edits) -> ChosenForm | None:
        """The first form that nothing speaks against, or else the first that works."""
        first = self._reviewed(cut, finding, accepted) if finding.verdict.works else None
        may_replace = finding.verdict == Verdict.NEEDED or (first and first.objection)
        for choice in self._replacements(cut, accepted) if self._moves and may_replace else ():
            if not choice.objection:
                return choice
            first = first or choice
        return first

    def _choose(self, findings: Mapping[Cut, Finding]) -> Selection:
        builds, accepted = self._prover.builds, UNEDITED
        selection = Selection({}, {}, None)
        for cut, finding in findings.items():
            works = finding.verdict.works
            reason = why_protected(builds, cut, finding.edits if works else cut.edits)
            choice = None if reason else self._choice(cut, finding, accepted)
            if choice:
                reason = why_protected(builds, cut, choice.finding.edits)
                reason = reason or ("" if self._are_named else choice.objection)
            if reason and (works or choice):
                selection.left_out[cut] = reason
            elif choice and (self._moves or finding.verdict == Verdict.REMOVABLE):
                selection.chosen[cut] = choice
                accepted |= choice.finding.edits
        return selection

    def select(self, findings: Mapping[Cut, Finding]) -> Selection:
        """Of two that do not hold together, the first stays."""
        refused: dict[Cut, str] = {}
        while True:
            # A cut may lean on an include that a refused one added, so all are chosen again.
            chosen, left_out, _ = self._choose(
                {c: f for c, f in findings.items() if c not in refused}
            )
            whole, failed = self._prover.prove_together([each.finding for each in chosen.values()])
            if not failed:
                return Selection(chosen, left_out | refused, whole)
            words = (
                "it does not hold with the others" if len(chosen) > 1 else "its last check fails"
            )
            cuts = list(chosen)
            refused |= {cuts[place]: f"{words}: {each.reason}" for place, each in failed.items()}
