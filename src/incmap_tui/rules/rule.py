"""What every rule has, what it is shown, and what it answers."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple, Self

from incmap_tui.model.settings import Settings
from incmap_tui.queries.changes import Comparison
from incmap_tui.queries.scope import Scope
from incmap_tui.storage.project_file import ProjectFile


class RuleFailure(NamedTuple):
    rule: str  # as the JSON names it
    message: str
    chain: list[int]
    joins_earlier: bool = False  # the chain stops where it meets one that was given before


@dataclass(frozen=True)
class Rule(ABC):
    """A rule is a frozen dataclass whose fields are its settings, each declared by an `Option`.

    Its methods get the project, and its comparison with the baseline if there is one.
    """

    needs_baseline: ClassVar[bool] = False  # without one it finds nothing

    @property
    @abstractmethod
    def is_on(self) -> bool:
        """Says whether the settings ask for this rule. Only then are its methods called."""

    @abstractmethod
    def find_failures(self, scope: Scope, comparison: Comparison | None) -> Iterable[RuleFailure]:
        """Tests the project. It raises `UserError` if the settings make no sense for it."""

    def find_warnings(self, scope: Scope, comparison: Comparison | None) -> Iterable[str]:
        """Gives any reasons to doubt the result. They do not fail the check."""
        return ()

    def with_keys_of(self, project_file: ProjectFile, settings: Settings) -> Self:
        """Returns this rule with what the project's file adds to its settings."""
        return replace(self, **project_file.changes_to(self, is_scan=settings.scan))
