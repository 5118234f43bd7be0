"""Does the project keep to some rules?"""

from typing import NamedTuple

from incmap_tui.analysis import checks
from incmap_tui.analysis.checks import Allowance, RuleFailure
from incmap_tui.analysis.reach import trust_in_whole
from incmap_tui.analysis.selection import matching
from incmap_tui.model.errors import UserError
from incmap_tui.model.evidence import Trust
from incmap_tui.model.project import Project
from incmap_tui.queries.changes import compare_with
from incmap_tui.queries.scope import Scope
from incmap_tui.queries.structure import list_cycles


class Ban(NamedTuple):
    from_glob: str
    to_glob: str


class Rules(NamedTuple):
    baseline: Project | None
    max_growth: Allowance | None
    no_cycles: bool
    bans: tuple[Ban, ...]
    direct_only: bool


class CheckResult(NamedTuple):
    failures: list[RuleFailure]
    idle_bans: list[Ban]  # their TO matches no file
    trust: Trust
    mismatch: str  # with the baseline


def check_rules(scope: Scope, rules: Rules) -> CheckResult:
    graph, trust = scope.graph, trust_in_whole(scope.graph)
    failures: list[RuleFailure] = []
    mismatch = ""
    if rules.baseline:
        changes, weighting, *_, mismatch = scope.ask(compare_with, rules.baseline)
        trust = changes.trust
        if rules.max_growth and bool(graph.compilations) != bool(changes.old.compilations):
            raise UserError(f"--max-growth: {mismatch} Export the baseline in the same way.")
        failures += checks.cycle_failures(changes.new_cycles, new=True)
        if rules.max_growth:
            failures += checks.growth_failures(changes, rules.max_growth, weighting.unit)
    if rules.no_cycles:
        failures += checks.cycle_failures(scope.ask(list_cycles, graph).accidental, new=False)
    for ban in rules.bans:
        if not matching(graph, [ban.from_glob]):  # such a rule could never fail
            raise UserError(f"--forbid: {ban.from_glob} matches no file")
        failures += checks.forbidden_failures(graph, *ban, direct=rules.direct_only)
    idle_bans = [ban for ban in rules.bans if not matching(graph, [ban.to_glob])]
    return CheckResult(failures, idle_bans, trust, mismatch)
