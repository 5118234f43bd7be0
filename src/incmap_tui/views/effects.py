"""What the explorer asks of the terminal and the system."""

from typing import NamedTuple


class Quit:
    pass


class StopIndexing:
    pass


class Copy(NamedTuple):
    text: str


class Edit(NamedTuple):
    file: str
    line: int


class Reload(NamedTuple):
    also: str | None = None  # a map to load from now on as well


Effect = Quit | StopIndexing | Copy | Edit | Reload
