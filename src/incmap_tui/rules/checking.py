"""Does the project keep to its rules, and which includes break them?"""

from dataclasses import replace
from typing import NamedTuple

from incmap_tui.analysis.folders import FolderGraph
from incmap_tui.analysis.reach import trust_in_whole
from incmap_tui.model.evidence import Trust
from incmap_tui.model.graph import Edge, Graph
from incmap_tui.model.project import Project
from incmap_tui.model.settings import Settings
from incmap_tui.model.text import clean, first_few
from incmap_tui.queries.baseline import compare_following_roots
from incmap_tui.queries.scope import Scope, project_wide
from incmap_tui.rules.allowed import Entry, failures_of_unneeded, may_be_written
from incmap_tui.rules.checked import CheckedProject
from incmap_tui.rules.growth import MaxGrowth
from incmap_tui.rules.marks import RuleMarks
from incmap_tui.rules.rule import RuleFailure
from incmap_tui.rules.rule_set import RuleSet
from incmap_tui.rules.unread import refuse_unread_baseline, refuse_unread_files


class CheckResult(NamedTuple):
    failures: list[RuleFailure]
    warnings: list[str]
    trust: Trust


def _sees_every_include(scope: Scope, rules: RuleSet) -> bool:
    """A build, docs, or a scan that flags have narrowed may lack what an entry is there for."""
    usual, given = rules.project_file.apply(Settings(scan=True)), scope.settings
    if not scope.project.is_scan or rules.subfolder or given.hide_conditional:
        return False
    return (usual.exclude, usual.macros) == (given.exclude, given.macros)


def _unneeded_entries(checked: CheckedProject, rules: RuleSet) -> list[Entry]:
    includes = rules.allowed.includes_in(checked.scope.graph, rules.subfolder)
    if not includes:
        return []
    nothing_allowed = replace(checked, allowed=frozenset())
    needed: set[Edge] = set()
    for rule in (*rules.rules, *rules.replaced):
        needed.update(rule.breaking_includes(nothing_allowed))
    entries = [entry for entry, include in includes.items() if include not in needed]
    if _sees_every_include(checked.scope, rules):
        return entries
    folder = rules.project_file.folder
    return [e for e in entries if not (includes[e] or may_be_written(folder, e))]


@project_wide
def check_rules(scope: Scope, rules: RuleSet, baseline: Project | None) -> CheckResult:
    """Raises `UserError` if a rule does not fit the project, or rests on an unread file."""
    comparison = scope.ask(compare_following_roots, baseline) if baseline else None
    checked = rules.applied_to(scope, comparison)
    in_force = rules.rules if comparison else rules.without_baseline
    refuse_unread_files(checked, in_force, baseline)
    warnings = [warning for rule in in_force for warning in rule.find_warnings(checked)]
    failures: list[RuleFailure] = []
    for rule in in_force:
        found = list(rule.find_failures(checked))
        if baseline:
            refuse_unread_baseline(checked, rule, baseline, has_failed=bool(found))
        failures += found
    unneeded = _unneeded_entries(checked, rules)
    if any(isinstance(rule, MaxGrowth) for rule in rules.rules):
        # An entry that excused growth must not fail the change that comes after its own.
        includes = rules.allowed.includes_in(scope.graph, rules.subfolder)
        if for_growth := [entry for entry in unneeded if includes[entry]]:
            names = first_few(for_growth, name=" → ".join)
            warnings.append(clean(f"allow: no rule but max-growth can need {names}"))
        unneeded = [entry for entry in unneeded if not includes[entry]]
    failures += failures_of_unneeded(checked, unneeded, rules.project_file)
    trust = comparison.changes.trust if comparison else trust_in_whole(scope.graph)
    return CheckResult(failures, list(dict.fromkeys(warnings)), trust)


@project_wide
def find_rule_marks(scope: Scope, rules: RuleSet) -> RuleMarks:
    checked = rules.applied_to(scope)
    breaking: dict[Edge, str] = {}
    for rule in rules.without_baseline:
        breaking.update(rule.breaking_includes(checked))
    return RuleMarks(breaking, checked.allowed)


@project_wide
def group_by_layer(scope: Scope, graph: Graph, rules: RuleSet) -> FolderGraph:
    """It may be asked only if the rules have layers."""
    assert rules.layers is not None
    return rules.layers.as_folders(rules.applied_to(scope), graph)
