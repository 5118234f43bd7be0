"""Does the project keep to some rules?"""

from typing import NamedTuple

from incmap_tui.analysis.reach import trust_in_whole
from incmap_tui.model.evidence import Trust
from incmap_tui.model.project import Project
from incmap_tui.queries.changes import compare_with
from incmap_tui.queries.scope import Scope, project_wide
from incmap_tui.rules.rule import Rule, RuleFailure


class CheckResult(NamedTuple):
    failures: list[RuleFailure]
    warnings: list[str]
    trust: Trust


@project_wide
def check_rules(scope: Scope, rules: tuple[Rule, ...], baseline: Project | None) -> CheckResult:
    comparison = scope.ask(compare_with, baseline) if baseline else None
    failures: list[RuleFailure] = []
    warnings: list[str] = []
    for rule in rules:
        if rule.is_on:
            failures += rule.find_failures(scope, comparison)
            warnings += rule.find_warnings(scope, comparison)
    trust = comparison.changes.trust if comparison else trust_in_whole(scope.graph)
    return CheckResult(failures, warnings, trust)
