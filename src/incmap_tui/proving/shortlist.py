"""The cuts that would make the best patch, as far as can be told without compiling."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache, partial
from itertools import chain
from typing import NamedTuple

from incmap_tui.compiling.search import Resolver
from incmap_tui.model.progress import Progress, with_progress
from incmap_tui.proving.edits import UNEDITED, Cut, Edit, Edits, FileText, within
from incmap_tui.proving.protected import why_protected
from incmap_tui.proving.prover import Prover
from incmap_tui.proving.readers import Link, LinkChange, ReaderModel, undone
from incmap_tui.proving.review.reviewer import Additions, Checked
from incmap_tui.proving.targets import CompileTarget
from incmap_tui.proving.texts import PreprocessedText

LEAST_SHARE = 0.001  # of the total, that a cut must add to the patch's saving
# One that adds lines is more for a maintainer to read, so it must save more such shares.
_SHARES_TO_ADD, _SHARES_FOR_A_FILE = 3, 0.25
_SHARES_IF_PUBLIC = 5  # it may break users whom nobody can check


class Candidate(NamedTuple):
    form: Edits  # the cut's own, with anything that takes the include's place
    edits: Edits  # those, and all that other files need
    saves: int = 0  # the bytes that the patch would lose without it, as predicted


class Shortlist:
    def __init__(self, prover: Prover, model: ReaderModel, *, moves: bool, guesses: bool) -> None:
        self._builds, self._review, self._texts = prover.builds, prover.review, prover.runner.texts
        self._model, self._added_by = model, cache(self._find_added)
        self._moves, self._guesses = moves, guesses
        self._least = max(1, LEAST_SHARE * model.total)
        self._resolver, self._checked = Resolver(), cache(self._check)
        self._applied: Counter[Link] = Counter()
        self.chosen: dict[Cut, Candidate] = {}
        self.fit: list[Cut] = []  # each alone, whether chosen or not
        self.left_out: dict[Cut, str] = {}
        self.plainly_needed: set[Cut] = set()  # the project's headers that their includers use
        # What the compilers have shown.
        self.failed_forms: set[Edits] = set()
        self.repairs: dict[Edits, Edits] = defaultdict(Edits)  # by the form

    @property
    def saving(self) -> int:
        """Of all the chosen ones."""
        return -self._model.saving_of(undone(self._applied))

    def change_of(self, cut: Cut, edits: Edits) -> LinkChange:
        change = Counter({(cut.includer, cut.target): -1})
        for edit in within(edits, self._builds.uses):
            change.update((edit.path, target) for target in self._added_by(cut, edit))
        return change

    def _find_added(self, cut: Cut, edit: Edit) -> list[str]:
        """The files that it includes. The preprocessor is asked about one under an `#if`."""
        use, own = self._builds.uses[edit.path][0], Edits([edit])
        text = self._builds.text_of(edit.path).edited(own, keep_numbers=False)
        lines = range(edit.line, edit.line + edit.added.count("\n"))
        added = [found for found in FileText(text).directives if found.line in lines]
        targets = [
            self._resolver.resolve(use.scan.search, use.file.folder, found.written)
            for found in added
        ]
        if any(found.conditional for found in added):
            entry = CompileTarget(use.scan)
            read = self._texts.preprocess([entry], own | within(cut.edits, [edit.path]))[entry]
            if isinstance(read, PreprocessedText):
                targets = [target for target in targets if target in read.brought]
        return list(filter(None, targets))

    def _check(self, cut: Cut, edits: Edits, accepted: Edits) -> Checked:
        if reason := why_protected(self._builds, cut, edits):
            return Checked(edits, reason)
        may_pay = partial(self._may_pay, cut)
        checked = self._review.check(
            cut, edits, accepted, moves=self._moves, guesses=self._guesses, may_pay=may_pay
        )
        reason = checked.objection or why_protected(self._builds, cut, checked.edits)
        return checked._replace(objection=reason)

    def _forms(self, cut: Cut, accepted: Edits) -> Iterator[Edits]:
        replacements = self._review.replacements(cut, accepted) if self._moves else ()
        return (form for form in chain([cut.edits], replacements) if form not in self.failed_forms)

    def _candidate(self, cut: Cut, accepted: Edits) -> Candidate | None:
        """The first form that nothing speaks against."""
        for form in self._forms(cut, accepted):
            edits, objection, is_used = self._checked(cut, form | self.repairs[form], accepted)
            if not objection:
                return Candidate(form, edits)
            if form == cut.edits:
                self.left_out[cut] = objection
                if is_used and cut.target in self._builds.uses:
                    self.plainly_needed.add(cut)
        return None

    def _review_in_turn(self) -> None:
        """Two may be fit only apart, and one may lean on an include that another adds."""
        cuts, self.chosen, accepted = list(self.chosen), {}, UNEDITED
        for cut in cuts:
            if candidate := self._candidate(cut, accepted):
                self.chosen[cut], accepted = candidate, accepted | candidate.edits

    def _least_saving(self, cut: Cut, files_added_to: Collection[str]) -> float:
        if not (files_added_to or self._guesses):  # a small project can afford every plain cut
            return 1
        shares = _SHARES_TO_ADD + _SHARES_FOR_A_FILE * len(files_added_to) if files_added_to else 1
        if self._review.off_limits.is_public(cut.includer):
            shares = max(shares, _SHARES_IF_PUBLIC)
        return self._least * shares

    def _is_worth(self, cut: Cut, candidate: Candidate, saves: int) -> bool:
        return saves >= self._least_saving(cut, {e.path for e in candidate.edits if not e.removed})

    def _may_pay(self, cut: Cut, additions: Additions) -> bool:
        target = cut.target if cut.target in self._builds.uses else f"<{cut.spelling[1:-1]}>"
        takers = [path for path, header in additions if header == target]
        most = self._model.most_saved_by(cut.includer, cut.target, takers)
        return most >= self._least_saving(cut, {path for path, _ in additions})

    def _drop_idle(self) -> bool:
        """Each is weighed with all the others made, so those that save only together stay."""
        model, count = self._model, len(self.chosen)
        changes = {cut: self.change_of(cut, each.edits) for cut, each in self.chosen.items()}
        wanted: Counter[Link] = Counter()
        for change in changes.values():
            wanted.update(change)
        model.apply(undone(self._applied))
        model.apply(wanted)
        for cut, candidate in reversed(list(self.chosen.items())):
            saves = -model.saving_of(undone(changes[cut]))
            if self._is_worth(cut, candidate, saves):
                self.chosen[cut] = candidate._replace(saves=saves)
                continue
            model.apply(undone(changes[cut]))
            wanted.subtract(changes[cut])
            del self.chosen[cut]
            reason = "it saves too little" if saves > 0 else "it saves nothing"
            is_moved = candidate.edits != cut.edits
            self.left_out[cut] = reason + ", once it is added where it is used" * is_moved
        self._applied = wanted
        return len(self.chosen) < count

    def update(self) -> None:
        """After a cut has been taken out of `chosen`, or the compilers have shown something."""
        self._review_in_turn()
        while self._drop_idle():
            self._review_in_turn()

    def _add_more(self, cuts: Iterable[Cut]) -> None:
        """Those that looked idle only beside others, which have been dropped since."""
        model = self._model
        for cut in cuts:
            if cut in self.chosen or model.saving_of(self.change_of(cut, cut.edits)) < self._least:
                continue
            accepted = UNEDITED.union(*(each.edits for each in self.chosen.values()))
            if candidate := self._candidate(cut, accepted):
                change = self.change_of(cut, candidate.edits)
                if self._is_worth(cut, candidate, model.saving_of(change)):
                    self.chosen[cut] = candidate
                    model.apply(change)
                    self._applied.update(change)

    def reconsider_below(self, refused: Cut) -> None:
        """The cuts that saved nothing only because this one took their files away."""
        below = self._model.below(refused.target)
        self._add_more(cut for cut in self.fit if cut.includer in below)
        self.update()

    def keep_worthwhile(self, cuts: Iterable[Cut]) -> list[Cut]:
        """Those that could save enough, were they the only way to their targets."""
        kept = []
        for cut in cuts:
            if self._may_pay(cut, set()):
                kept.append(cut)
            else:
                self.left_out[cut] = "it saves too little"
        return kept

    def fill(self, cuts: Iterable[Cut], progress: Progress) -> None:
        model = self._model
        worth = {cut: model.most_saved_by(cut.includer, cut.target) for cut in cuts}
        alone = {
            cut: model.saving_of(self.change_of(cut, cut.edits))
            for cut in with_progress(worth, "Weighing includes", progress)
        }
        order = sorted(alone, key=lambda cut: (-alone[cut], -worth[cut], cut.includer, cut.target))
        for cut in with_progress(order, "Reviewing includes", progress):
            if candidate := self._candidate(cut, UNEDITED):
                self.chosen[cut] = candidate
        self.fit = list(self.chosen)
        self._drop_idle()
        self.update()
        self._add_more(with_progress(self.fit, "Choosing cuts", progress))
        self.update()
