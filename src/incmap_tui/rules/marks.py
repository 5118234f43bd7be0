"""What the rules say about single includes."""

from typing import NamedTuple

from incmap_tui.model.graph import Edge


class RuleMarks(NamedTuple):
    breaking: dict[Edge, str]  # each with the rule that it breaks
    allowed: frozenset[Edge]
