"""Finds what a merge in progress breaks only by bringing two sound branches together."""

from incmap_tui.cli.context import Context
from incmap_tui.rules.checking import CheckResult, check_rules
from incmap_tui.rules.rule import RuleFailure
from incmap_tui.rules.rule_set import RuleSet
from incmap_tui.sources.load_all import load_all
from incmap_tui.storage.git_revisions import parents_of_merge


def _identity(failure: RuleFailure) -> tuple[str, frozenset[int]]:
    return failure.rule, frozenset(failure.chain)


def with_merge_failures(context: Context, rules: RuleSet, result: CheckResult) -> CheckResult:
    """Add the failures that are new to every parent, such as a cycle of which each has a half.

    The baseline of a merge has both halves, so it cannot show them.
    """
    scope = context.scope
    found: list[list[RuleFailure]] = []
    for parent in parents_of_merge(scope.project.checkout, context.args.since):
        old = load_all([scope.project.checkout], scope.settings, is_baseline=True, revision=parent)
        found.append(scope.ask(check_rules, rules, old).failures)
    if not found:
        return result
    shared = set.intersection(*({*map(_identity, failures)} for failures in found))
    shared.difference_update(map(_identity, result.failures))
    # The total grows over each parent by what the other brings.
    added = [f for f in found[0] if _identity(f) in shared and f.rule != "growth"]
    return result._replace(failures=[*result.failures, *added])
