"""The rules that hold for one run, from the flags and the project's file."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from incmap_tui.model.settings import Settings
from incmap_tui.queries.changes import Comparison
from incmap_tui.queries.scope import Scope
from incmap_tui.rules.allowed import AllowedIncludes
from incmap_tui.rules.checked import CheckedProject
from incmap_tui.rules.layers import Layers
from incmap_tui.rules.registry import RULES
from incmap_tui.rules.rule import Rule
from incmap_tui.storage.project_file import ProjectFile


@dataclass(frozen=True, eq=False)
class RuleSet:
    rules: list[Rule]  # only those that are on
    replaced: list[Rule]  # those of the file that flags have changed for this run
    allowed: AllowedIncludes
    project_file: ProjectFile
    subfolder: str  # if only that was scanned

    @property
    def layers(self) -> Layers | None:
        return next((rule for rule in self.rules if isinstance(rule, Layers)), None)

    @property
    def without_baseline(self) -> list[Rule]:
        return [rule for rule in self.rules if not rule.needs_baseline]

    def applied_to(self, scope: Scope, comparison: Comparison | None = None) -> CheckedProject:
        includes = self.allowed.includes_in(scope.graph, self.subfolder).values()
        allowed = frozenset(include for include in includes if include)
        return CheckedProject(scope, comparison, allowed, self.subfolder)


def read_rules(
    project_file: ProjectFile, settings: Settings, from_flags: Iterable[Rule] | None = None
) -> RuleSet:
    """Sets each rule from its flags, and from the project's file where they are silent."""
    saved = [rule_class().with_keys_of(project_file, settings) for rule_class in RULES]
    rules = saved
    if from_flags is not None:
        rules = [rule.with_keys_of(project_file, settings) for rule in from_flags]
    allowed = AllowedIncludes()
    return RuleSet(
        rules=[rule for rule in rules if rule.is_on],
        replaced=[rule for rule in saved if rule.is_on and rule not in rules],
        allowed=replace(allowed, **project_file.changes_to(allowed, is_scan=settings.scan)),
        project_file=project_file,
        subfolder=project_file.subfolder if settings.scan else "",
    )
