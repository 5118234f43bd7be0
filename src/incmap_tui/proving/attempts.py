"""Trying a cut, with its include moved where that helps, and trying many at once."""

import os

from incmap_tui.compiling.messages import FileLine
from incmap_tui.model.proofs import Verdict
from incmap_tui.proving.builds import Builds
from incmap_tui.proving.compile_runner import CompileRunner
from incmap_tui.proving.edits import Edits
from incmap_tui.proving.moves import addition_for
from incmap_tui.proving.trial import Finding, Trial


def try_edits(builds: Builds, runner: CompileRunner, edits: Edits) -> Finding:
    trial = Trial(builds, runner, edits)
    trial.run()
    return trial.finding()


def _try_moving(builds: Builds, runner: CompileRunner, edits: Edits, *, tidily: bool) -> Finding:
    """Each other file that breaks is given the include, and the cut is tried again."""
    removal = min(edits.removals)
    while True:
        trial = Trial(builds, runner, edits)
        trial.run()
        relying: dict[str, FileLine] = {}
        for target, error in trial.errors.items():
            file, line = error.places[0] if error.places else (os.path.realpath(target.path), 1)
            file = builds.original_of(file)
            if file in edits.paths:  # the includer itself, or one that adding did not mend
                return Finding(Verdict.NEEDED, trial.error_of(target), edits)
            relying.setdefault(file, FileLine(file, line))
        if not relying:
            return trial.finding()
        added = {addition_for(builds, place, removal, tidily=tidily) for place in relying.values()}
        edits = edits._replace(additions=edits.additions | added)


def try_cut(builds: Builds, runner: CompileRunner, edits: Edits) -> Finding:
    finding = _try_moving(builds, runner, edits, tidily=True)
    if finding.edits.additions and not finding.verdict.works:
        # The tidy place may lie inside `extern "C"`, or above a configuration header.
        return _try_moving(builds, runner, edits, tidily=False)
    return finding
