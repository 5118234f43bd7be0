"""Which headers to precompile, and what that was measured to save."""

from dataclasses import dataclass, field
from typing import NamedTuple

from incmap_tui.model.text import count_of, first_few
from incmap_tui.model.units import time_change

WORTHWHILE = 0.05  # of the compile time
HIDES_INCLUDES = (
    "A precompiled header can hide a missing include: keep one build, such as CI's, without it."
)


class PchHeader(NamedTuple):
    spelling: str  # with its quotes or brackets
    path: str


class BuildTarget(NamedTuple):
    system: str  # cmake or meson
    name: str
    skipped: list[str]  # its sources of this language that must not use the header
    has_other_language: bool
    reuses: str = ""  # the target whose precompiled header it takes


@dataclass(frozen=True, kw_only=True)
class PchGroup:
    """Source files that can share one precompiled header. They are named by their ids."""

    language: str
    is_gcc: bool
    headers: list[PchHeader]
    sources: list[str]  # those that compile with it, to the same code
    skipped: dict[str, str]  # the others, each with the cause
    targets: list[BuildTarget]
    seconds_before: float
    seconds_after: float  # with the time to precompile
    present: str = ""  # the header that the build precompiles now
    to_add: list[PchHeader] = field(default_factory=list)
    to_drop: list[PchHeader] = field(default_factory=list)

    @property
    def title(self) -> str:
        names = first_few([target.name for target in self.targets])
        files = count_of(len(self.sources), f"{self.language.upper()} file")
        return f"{files} of {names}" if names else files


@dataclass(frozen=True, kw_only=True)
class PchAdvice:
    groups: list[PchGroup]  # the largest first; none if too little is saved
    seconds_before: float  # of the whole build
    seconds_after: float
    left_out: dict[str, str]  # headers that would have saved time, each with the cause
    has_one_now: bool
    notes: list[str]

    @property
    def verdict(self) -> str:
        change = time_change(self.seconds_before, self.seconds_after)
        if self.groups:
            return f"Compile time: {change}, in CPU time, precompiling included."
        what = (
            "No change to its precompiled header" if self.has_one_now else "No precompiled header"
        )
        return f"{what} is recommended: it saves under {WORTHWHILE:.0%}. Measured: {change}."
