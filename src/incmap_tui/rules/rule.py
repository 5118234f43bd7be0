"""What every rule has, and what it answers."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple, Self

from incmap_tui.model.graph import Edge
from incmap_tui.model.settings import Settings
from incmap_tui.rules.checked import CheckedProject
from incmap_tui.storage.project_file import ProjectFile


class RuleFailure(NamedTuple):
    rule: str  # as the JSON names it
    message: str
    chain: list[int]
    joins_earlier: bool = False  # the chain stops where it meets one that was given before
    include: Edge | None = None  # the one to look at first
    steps: Sequence[Edge] = ()  # for a loop of components or folders, an include for each step
    settings_line: int = 0  # if the fault lies in `.incmap.toml`


@dataclass(frozen=True)
class Rule(ABC):
    """A rule is a frozen dataclass whose fields are its settings, each declared by an `Option`."""

    needs_baseline: ClassVar[bool] = False  # without one it finds nothing

    @property
    @abstractmethod
    def is_on(self) -> bool:
        """Says whether the settings ask for this rule. Only then are its methods called."""

    @abstractmethod
    def find_failures(self, checked: CheckedProject) -> Iterable[RuleFailure]:
        """Tests the project. With a baseline, it gives only what is new."""

    def find_warnings(self, checked: CheckedProject) -> Iterable[str]:
        """Gives reasons to doubt the result, or raises `UserError` if the settings do not fit."""
        return ()

    def files_in_reach(self, checked: CheckedProject) -> Collection[int]:
        """Lists the files whose text could change the result."""
        return checked.graph.files()

    def files_judged_by_baseline(self, checked: CheckedProject) -> Collection[int]:
        """Lists the files that pass or fail by what they included in the baseline."""
        return {source for source, _ in self.breaking_includes(checked)}

    def guards_folder(self, checked: CheckedProject, folder: str) -> bool:
        """Says whether a file in this folder could break the rule, even if it has not changed."""
        return checked.baseline is None

    def breaking_includes(self, checked: CheckedProject) -> Mapping[Edge, str]:
        """Gives every include, old or new, that has a part in breaking the rule, and says how."""
        return {}

    def includes_to_allow(self, checked: CheckedProject) -> Iterable[Edge]:
        """Chooses includes without which the project would pass."""
        return [failure.include for failure in self.find_failures(checked) if failure.include]

    def with_keys_of(self, project_file: ProjectFile, settings: Settings) -> Self:
        """Returns this rule with what the project's file adds to its settings."""
        return replace(self, **project_file.changes_to(self, is_scan=settings.scan))
