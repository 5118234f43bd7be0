"""Every rule, in the order of its flags in `--help` and of its failures in a report."""

from incmap_tui.rules import forbidden, growth, layers, no_cycles
from incmap_tui.rules.rule import Rule

RULES: list[type[Rule]] = [
    no_cycles.NoNewCycles,
    growth.MaxGrowth,
    no_cycles.NoCycles,
    forbidden.ForbiddenIncludes,
    layers.Layers,
]
