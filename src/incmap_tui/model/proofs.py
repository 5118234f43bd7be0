"""What compiling shows about a cut."""

from enum import StrEnum
from typing import NamedTuple

from incmap_tui.model.graph import Edge
from incmap_tui.model.text import first_few


class Verdict(StrEnum):
    REMOVABLE = "removable"
    MOVABLE = "movable"
    CHANGES_CODE = "changes-code"
    NEEDED = "needed"
    UNKNOWN = "unknown"

    @property
    def works(self) -> bool:
        return self in (Verdict.REMOVABLE, Verdict.MOVABLE)


class Proof(NamedTuple):
    edge: Edge
    line: int | None
    verdict: Verdict
    saves: int  # measured if the cut works, else predicted
    add_to: list[str]  # ids of the files that relied on the include
    reason: str
    caution: str = ""  # about a cut that works

    @property
    def brief(self) -> str:
        return f"add it to {first_few(self.add_to)}" if self.add_to else self.reason


class Patch(NamedTuple):
    """Cuts that were proved together."""

    text: bytes  # a unified diff from the top folder
    cuts: list[Edge]
    left_out: dict[Edge, str]  # cuts that work alone, each with why it is not here
    total: int
    total_after: int
