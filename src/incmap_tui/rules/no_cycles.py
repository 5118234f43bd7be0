"""The project may have no cycle, but for deliberate pairs such as `x.h` and `x-inl.h`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from incmap_tui.model.option_values import Switch
from incmap_tui.model.options import Option
from incmap_tui.model.text import count_of
from incmap_tui.queries.changes import Comparison
from incmap_tui.queries.scope import Scope
from incmap_tui.queries.structure import list_cycles
from incmap_tui.rules.rule import Rule, RuleFailure


@dataclass(frozen=True)
class NoCycles(Rule):
    among_files: Annotated[
        bool,
        Option(
            Switch(),
            "--no-cycles",
            help="fail on any cycle but a deliberate pair",
            key="check.no-cycles",
        ),
    ] = False

    @property
    def is_on(self) -> bool:
        return self.among_files

    def find_failures(self, scope: Scope, comparison: Comparison | None) -> Iterator[RuleFailure]:
        for cycle in scope.ask(list_cycles, scope.graph).accidental:
            message = f"cycle of {count_of(len(cycle.files), 'file')}"
            yield RuleFailure("cycle", message, cycle.chain)
