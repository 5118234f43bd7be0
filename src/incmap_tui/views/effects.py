"""What the explorer asks of the terminal and the system."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Quit:
    pass


@dataclass(frozen=True)
class Copy:
    text: str


@dataclass(frozen=True)
class Edit:
    file: str
    line: int


@dataclass(frozen=True)
class Reload:
    also: str | None = None  # a map to load from now on as well


@dataclass(frozen=True)
class StopIndexing:
    pass


Effect = Quit | Copy | Edit | Reload | StopIndexing
