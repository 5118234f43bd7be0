"""The total cost may grow only by so much over the baseline's."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Annotated, NamedTuple

from incmap_tui.analysis.changes import Changes
from incmap_tui.analysis.costs import measure_costs
from incmap_tui.analysis.reach import depths
from incmap_tui.analysis.why import shortest_chain
from incmap_tui.model.errors import UserError
from incmap_tui.model.graph import Edge
from incmap_tui.model.option_values import KeyOrigin, ValueKind
from incmap_tui.model.options import Option
from incmap_tui.model.text import first_few
from incmap_tui.queries.changes import Comparison
from incmap_tui.queries.costs import find_roots
from incmap_tui.rules.checked import CheckedProject
from incmap_tui.rules.rule import Rule, RuleFailure

_ALLOWANCE = re.compile(r"[0-9]{1,12}(\.[0-9]+)?%?")
_INCLUDES_WEIGHED = 200


class Allowance(NamedTuple):
    amount: float
    percent: bool

    def __str__(self) -> str:
        return f"{self.amount:.12g}{'%' if self.percent else ''}"

    def over(self, total: int) -> float:
        """Returns how much may be added to this total."""
        return self.amount * total / 100 if self.percent else self.amount


class _NumberOrPercentage(ValueKind):
    expected = 'a number, or "5%"'

    def parse_word(self, word: str) -> Allowance:
        if not _ALLOWANCE.fullmatch(word):
            raise UserError(f"expected a number or a percentage such as 5%, not {word!r}")
        return Allowance(float(word.removesuffix("%")), percent=word.endswith("%"))

    def fits(self, saved: object) -> bool:
        return bool(_ALLOWANCE.fullmatch(str(saved)))

    def from_key(self, saved: object, origin: KeyOrigin) -> Allowance:
        return self.parse_word(str(saved))


@dataclass(frozen=True)
class MaxGrowth(Rule):
    needs_baseline = True

    allowance: Annotated[
        Allowance | None,
        Option(
            _NumberOrPercentage(),
            "--max-growth",
            metavar="N[%]",
            help="fail if the total grew by more",
            key="check.max-growth",
        ),
    ] = None

    @property
    def is_on(self) -> bool:
        return self.allowance is not None

    def find_failures(self, checked: CheckedProject) -> Iterator[RuleFailure]:
        scope, comparison = checked.scope, checked.comparison
        if comparison is None or self.allowance is None:
            return
        changes = comparison.changes
        if bool(scope.graph.compilations) != bool(changes.old.compilations):
            remedy = "Export the baseline in the same way."
            raise UserError(f"--max-growth: {comparison.mismatch} {remedy}")
        before, after = changes.total_before, changes.total_after
        allowed = checked.allowed.intersection(changes.added_includes)
        if after - before - _added_by(allowed, comparison) > self.allowance.over(before):
            unit = comparison.weighting.unit
            message = f"the total grew from {before:,} to {after:,} {unit.name}"
            message += f", more than the {self.allowance} allowed"
            chain = _chain_behind_growth(changes, allowed)
            include = (chain[-2], chain[-1]) if len(chain) > 1 else None
            yield RuleFailure("growth", message, chain, include=include)
        if changes.unmeasured:
            names = first_few(changes.unmeasured, name=changes.new.ids.__getitem__)
            message = f"the growth is unknown: {names} could not be preprocessed"
            yield RuleFailure("growth", message, [])

    def files_in_reach(self, checked: CheckedProject) -> Collection[int]:
        if checked.graph.compilations:  # a source file that fails there is a failure of its own
            return ()
        return depths(checked.graph.includes, checked.scope.ask(find_roots).nodes)

    def files_judged_by_baseline(self, checked: CheckedProject) -> Collection[int]:
        return self.files_in_reach(checked)

    def find_warnings(self, checked: CheckedProject) -> Iterator[str]:
        scope, comparison = checked.scope, checked.comparison
        if few_roots := scope.ask(find_roots).caveat_with_flag:
            yield few_roots
        if comparison and comparison.mismatch:
            yield comparison.mismatch


def _added_by(includes: frozenset[Edge], comparison: Comparison) -> int:
    if not includes:
        return 0
    graph, weighting = comparison.changes.new, comparison.weighting
    without = measure_costs(graph.without(includes), weighting)
    return measure_costs(graph, weighting).total - without.total


def _chain_behind_growth(changes: Changes, allowed: frozenset[Edge]) -> list[int]:
    """Leads from the root that grew most to the new include under it that brings in most."""
    graph = changes.new
    roots = [changes.grown[0].node] if changes.grown else changes.added_files
    for root in roots:
        below = depths(graph.includes, [root])
        added = [e for e in changes.added_includes if e[0] in below and e not in allowed]
        if added := added[:_INCLUDES_WEIGHED]:
            source, target = max(added, key=lambda edge: len(depths(graph.includes, [edge[1]])))
            return [*(shortest_chain(graph, root, source) or []), target]
    return []
