"""Trying a cut, with its include moved where that helps, and trying many at once."""

import os

from incmap_tui.compiling.messages import FileLine
from incmap_tui.model.proofs import Verdict
from incmap_tui.proving.builds import Builds
from incmap_tui.proving.compile_runner import CompileRunner
from incmap_tui.proving.edits import Cut, Edits, paths_of
from incmap_tui.proving.review.reviewer import Review
from incmap_tui.proving.trial import Finding, Trial


def try_edits(builds: Builds, runner: CompileRunner, edits: Edits) -> Finding:
    trial = Trial(builds, runner, edits)
    trial.run(is_last=True)
    return trial.finding()


def _try_moving(
    builds: Builds, runner: CompileRunner, review: Review, cut: Cut, edits: Edits, *, tidily: bool
) -> Finding:
    """Each other file that breaks is given the include, and the cut is tried again."""
    while True:
        trial = Trial(builds, runner, edits)
        trial.run()
        relying: dict[str, FileLine] = {}
        for target, error in trial.comparison.errors.items():
            file, line = error.places[0] if error.places else (os.path.realpath(target.path), 1)
            file = builds.original_of(file)
            # The includer itself, one that adding did not mend, or one that it cannot.
            if file in paths_of(edits) or trial.fails_by_its_lines(target):
                return Finding(Verdict.NEEDED, trial.error_of(target), edits)
            relying.setdefault(file, FileLine(file, line))
        if not relying:
            finding = trial.finding()
            is_moved = finding.verdict.works and edits != cut.edits
            return finding._replace(verdict=Verdict.MOVABLE) if is_moved else finding
        edits |= {review.addition_for(place, cut, tidily=tidily) for place in relying.values()}


def try_cut(
    builds: Builds, runner: CompileRunner, review: Review, cut: Cut, edits: Edits
) -> Finding:
    """`edits` are the cut's own, with anything that takes the include's place."""
    finding = _try_moving(builds, runner, review, cut, edits, tidily=True)
    if finding.edits != edits and not finding.verdict.works:
        # The tidy place may lie inside `extern "C"`, or above a configuration header.
        second = _try_moving(builds, runner, review, cut, edits, tidily=False)
        if second.verdict.works or finding.verdict != Verdict.UNKNOWN:
            return second
    return finding
