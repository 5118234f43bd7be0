"""The project may have no cycle that its baseline lacks."""

from collections.abc import Iterator
from dataclasses import dataclass

from incmap_tui.model.text import count_of
from incmap_tui.queries.changes import Comparison
from incmap_tui.queries.scope import Scope
from incmap_tui.rules.rule import Rule, RuleFailure


@dataclass(frozen=True)
class NoNewCycles(Rule):
    needs_baseline = True

    @property
    def is_on(self) -> bool:
        return True

    def find_failures(self, scope: Scope, comparison: Comparison | None) -> Iterator[RuleFailure]:
        if comparison is None:
            return
        for cycle in comparison.changes.new_cycles:
            message = f"new cycle of {count_of(len(cycle.files), 'file')}"
            yield RuleFailure("new-cycle", message, cycle.chain)
