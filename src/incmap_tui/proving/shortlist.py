"""The cuts that would make the best patch, as far as can be told without compiling.

A *form* of a cut is its own edits with whatever takes the include's place, such as `class X;`.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from enum import Enum, auto
from functools import cache, partial
from itertools import chain
from typing import NamedTuple

from incmap_tui.model.progress import Progress, with_progress
from incmap_tui.proving.edits import UNEDITED, Cut, Edits
from incmap_tui.proving.link_changes import LinkChanges
from incmap_tui.proving.protected import why_protected
from incmap_tui.proving.prover import Prover
from incmap_tui.proving.readers import Link, LinkChange, ReaderModel, undone
from incmap_tui.proving.repairs import Repair, Repairs
from incmap_tui.proving.review.reviewer import Additions, Checked, Rules

SAVES_TOO_LITTLE = "it saves too little"
_LOSES_INITIALISER = "some files would lose the initialiser of <iostream>, so their code changes"

_SHARE = 0.001  # of the total: the least that a cut must add to the patch's saving
# A cut that adds lines gives a maintainer more to read, so it must save more such shares.
_SHARES_TO_ADD_LINES = 3
_SHARES_FOR_EACH_FILE = 0.25
_SHARES_IF_PUBLIC = 5  # it may break users whom nobody can check


class Keeping(Enum):
    """Which of the cuts that hold stay on the shortlist."""

    WORTHWHILE = auto()  # those that save enough to be worth reading
    PLAIN_OR_WORTHWHILE = auto()  # also any that saves something and adds no line
    SAVING = auto()  # any that saves something
    ALL = auto()  # the user has named them, so even an objection only gives a warning


class Candidate(NamedTuple):
    form: Edits
    edits: Edits  # the form, and all that other files need
    warning: str = ""  # the objection to a cut that the user has named
    saves: int = 0  # the bytes that the patch would lose without it, as predicted


class Shortlist:
    def __init__(self, prover: Prover, rules: Rules, keeping: Keeping) -> None:
        self._builds, self._review = prover.builds, prover.review
        self._rules, self._keeping = rules, keeping
        self.model = ReaderModel(
            [s for s in self._builds.first.build.scans if prover.weigh(s.files)]
        )
        self.changes = LinkChanges(prover.builds, prover.runner.texts)
        self._share = max(1, _SHARE * self.model.total)
        self._iostream = None if rules.trusts_builds else prover.iostream_with_initialiser()
        self._checked = cache(self._check)
        self._applied: Counter[Link] = Counter()  # to the model
        self._plain: list[Cut] = []  # those that the patch would have without --moves
        self.chosen: dict[Cut, Candidate] = {}
        self.fit: list[Cut] = []  # each passed the review alone, whether it was chosen or not
        self.left_out: dict[Cut, str] = {}
        self.plainly_needed: set[Cut] = set()  # the project's headers that their includers use
        # These two hold what the compilers have shown.
        self.failed_forms: set[Edits] = set()
        self.repairs = Repairs(self._review, list(Repair) if rules.moves else [])

    @property
    def saving(self) -> int:
        """Predict what all the chosen cuts save together."""
        return -self.model.saving_of(undone(self._applied))

    def _check(self, cut: Cut, edits: Edits, accepted: Edits, rules: Rules) -> Checked | str:
        """Return the review's answer, or else why the cut cannot be made at all."""
        if reason := why_protected(self._builds, cut, edits):
            return reason
        checked = self._review.check(cut, edits, accepted, rules, partial(self._may_pay, cut))
        return why_protected(self._builds, cut, checked.edits) or checked

    def _forms(self, cut: Cut, accepted: Edits) -> Iterator[Edits]:
        forms = chain([cut.edits], self._review.replacements(cut, accepted, self._rules))
        return (form for form in forms if form not in self.failed_forms)

    def _candidate(self, cut: Cut, accepted: Edits) -> Candidate | None:
        """Find the first form of a cut that nothing speaks against."""
        with_warning = None
        for form in self._forms(cut, accepted):
            checked = self._checked(cut, form | self.repairs.by_form[form], accepted, self._rules)
            if isinstance(checked, str):
                self.left_out[cut] = checked
                continue
            if not checked.objection:
                return Candidate(form, checked.edits)
            with_warning = with_warning or Candidate(form, checked.edits, checked.objection)
            if form == cut.edits:
                self.left_out[cut] = checked.objection
                if checked.is_used and cut.target in self._builds.uses:
                    self.plainly_needed.add(cut)
        return with_warning if self._keeping == Keeping.ALL else None

    def _review_in_turn(self) -> None:
        """Review each beside those before it: two may be fit only apart, or only together."""
        cuts, accepted = list(self.chosen), UNEDITED
        self.chosen = {}
        for cut in cuts:
            if candidate := self._candidate(cut, accepted):
                self.chosen[cut] = candidate
                accepted |= candidate.edits

    def _least_saving(self, cut: Cut, files_added_to: Collection[str]) -> float:
        if self._keeping == Keeping.ALL:
            return float("-inf")
        takes_any_plain_cut = self._keeping == Keeping.PLAIN_OR_WORTHWHILE or cut in self._plain
        if self._keeping == Keeping.SAVING or (takes_any_plain_cut and not files_added_to):
            return 1
        shares = 1.0
        if files_added_to:
            shares = _SHARES_TO_ADD_LINES + _SHARES_FOR_EACH_FILE * len(files_added_to)
        if cut.includer in self._review.public_headers:
            shares = max(shares, _SHARES_IF_PUBLIC)
        return self._share * shares

    def _is_worth(self, cut: Cut, candidate: Candidate, saves: int) -> bool:
        return saves >= self._least_saving(cut, {e.path for e in candidate.edits if not e.removed})

    def _may_pay(self, cut: Cut, additions: Additions) -> bool:
        """Tell whether a cut could still save enough, were it the only way to its header."""
        target = cut.target if cut.target in self._builds.uses else f"<{cut.spelling[1:-1]}>"
        takers = [path for path, header in additions if header == target]
        most = self.model.most_saved_by(cut.includer, cut.target, takers)
        return most >= self._least_saving(cut, {path for path, _ in additions})

    def _loses_initialiser(self, cut: Cut, candidate: Candidate, undoing: LinkChange) -> bool:
        """Tell before any compile that a bare cut would take away <iostream>'s own code."""
        if candidate.form != cut.edits or self._iostream not in self.model.below(cut.target):
            return False
        return self._iostream in self.model.files_changed_by(undoing)

    def _drop_idle(self) -> bool:
        """Drop the cuts that save too little, and tell whether anything has changed.

        Each is weighed with all the others made, so those that save only together stay.
        """
        model, has_changed = self.model, False
        changes = {cut: self.changes.of(cut, each.edits) for cut, each in self.chosen.items()}
        wanted: Counter[Link] = Counter()
        for change in changes.values():
            wanted.update(change)
        model.apply(undone(self._applied))
        model.apply(wanted)
        for cut, candidate in reversed(list(self.chosen.items())):
            undoing = undone(changes[cut])
            saves = -model.saving_of(undoing)
            if not self._is_worth(cut, candidate, saves):
                del self.chosen[cut]
                self.left_out[cut] = SAVES_TOO_LITTLE if saves > 0 else "it saves nothing"
                if candidate.edits != cut.edits:
                    self.left_out[cut] += ", once it is added where it is used"
            elif self._loses_initialiser(cut, candidate, undoing):
                self.failed_forms.add(candidate.form)  # the next review may find another form
                self.left_out[cut] = _LOSES_INITIALISER
            else:
                self.chosen[cut] = candidate._replace(saves=saves)
                continue
            model.apply(undoing)
            wanted.subtract(changes[cut])
            has_changed = True
        self._applied = wanted
        return has_changed

    def update(self) -> None:
        """Choose again, after a cut has left `chosen` or the compilers have shown something."""
        plain = [cut for cut in self._plain if cut in self.fit]
        # What is left of the plain patch comes first, so that --moves can only add to it.
        self.chosen = {cut: Candidate(cut.edits, cut.edits) for cut in plain} | self.chosen
        self._review_in_turn()
        while self._drop_idle():
            self._review_in_turn()

    def give_up(self, cut: Cut) -> None:
        """Take a cut off the shortlist for good."""
        self.chosen.pop(cut, None)
        self.fit = [each for each in self.fit if each != cut]

    def _add_more(self, cuts: Iterable[Cut]) -> None:
        """Take in the cuts that looked idle only beside others, which have been dropped since."""
        model = self.model
        for cut in cuts:
            if cut in self.chosen or model.saving_of(self.changes.of(cut, cut.edits)) < self._share:
                continue
            accepted = UNEDITED.union(*(each.edits for each in self.chosen.values()))
            if candidate := self._candidate(cut, accepted):
                change = self.changes.of(cut, candidate.edits)
                if self._is_worth(cut, candidate, model.saving_of(change)):
                    self.chosen[cut] = candidate
                    model.apply(change)
                    self._applied.update(change)

    def reconsider_below(self, refused: Cut) -> None:
        """Look again at the cuts that saved nothing only because this one took their files away."""
        below = self.model.below(refused.target)
        self._add_more(cut for cut in self.fit if cut.includer in below)
        self.update()

    def keep_worthwhile(self, cuts: Iterable[Cut]) -> list[Cut]:
        """Return the cuts that could save enough, were they the only way to their headers."""
        kept = []
        for cut in cuts:
            if self._may_pay(cut, set()):
                kept.append(cut)
            else:
                self.left_out[cut] = SAVES_TOO_LITTLE
        return kept

    def _choose_among(self, cuts: list[Cut], progress: Progress) -> None:
        for cut in with_progress(cuts, "Reviewing includes", progress):
            if cut not in self.chosen and (candidate := self._candidate(cut, UNEDITED)):
                self.chosen[cut] = candidate
        self.fit = list(self.chosen)
        self._drop_idle()
        self.update()
        self._add_more(with_progress(self.fit, "Choosing cuts", progress))
        self.update()

    def fill(self, cuts: Iterable[Cut], progress: Progress) -> None:
        """Make the first shortlist, with the largest savings first."""
        model, rules = self.model, self._rules
        most = {cut: model.most_saved_by(cut.includer, cut.target) for cut in cuts}
        alone = {
            cut: model.saving_of(self.changes.of(cut, cut.edits))
            for cut in with_progress(most, "Weighing includes", progress)
        }
        order = sorted(alone, key=lambda cut: (-alone[cut], -most[cut], cut.includer, cut.target))
        if rules.moves and self._keeping != Keeping.ALL:
            self._rules = rules._replace(moves=False)
            self._choose_among([c for c in order if not self.repairs.by_form[c.edits]], progress)
            self._rules, self._plain = rules, list(self.chosen)
        self._choose_among(order, progress)
