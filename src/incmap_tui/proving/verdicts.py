"""The verdict on one cut, tried alone."""

from incmap_tui.model.proofs import Verdict
from incmap_tui.proving.builds import Builds
from incmap_tui.proving.compile_runner import CompileRunner
from incmap_tui.proving.edits import Cut, Edits
from incmap_tui.proving.repairs import Repair, Repairs
from incmap_tui.proving.review.reviewer import Review
from incmap_tui.proving.trial import Finding, Trial


def try_edits(builds: Builds, runner: CompileRunner, edits: Edits) -> Finding:
    trial = Trial(builds, runner, edits)
    trial.run(is_last=True)
    return trial.finding()


def _try_repairing(builds: Builds, runner: CompileRunner, cut: Cut, repairs: Repairs) -> Finding:
    """Try a cut, and again after each round of giving its include to the files that fail."""
    while True:
        edits = cut.edits | repairs.by_form[cut.edits]
        trial = Trial(builds, runner, edits)
        trial.run()
        comparison = trial.comparison
        if not comparison.errors:
            finding = trial.finding()
            is_moved = finding.verdict.works and edits != cut.edits
            return finding._replace(verdict=Verdict.MOVABLE) if is_moved else finding
        repaired = set()
        for target in comparison.errors:
            place = comparison.place_of_error(target)
            if place.file in repaired:
                continue
            can_help = place.file != cut.includer and not trial.fails_by_its_lines(target)
            if not (can_help and repairs.try_next(cut, cut.edits, place, edits)):
                return Finding(Verdict.NEEDED, comparison.error_of(target), edits)
            repaired.add(place.file)


def try_cut(builds: Builds, runner: CompileRunner, review: Review, cut: Cut) -> Finding:
    finding = _try_repairing(builds, runner, cut, Repairs(review, [Repair.IN_SORTED_PLACE]))
    if finding.edits != cut.edits and not finding.verdict.works:
        # The sorted place may lie inside `extern "C"`, or above a configuration header.
        second = _try_repairing(builds, runner, cut, Repairs(review, [Repair.BESIDE_THE_OLD_WAY]))
        if second.verdict.works or finding.verdict != Verdict.UNKNOWN:
            return second
    return finding
