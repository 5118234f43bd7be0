"""Which headers to precompile, and what that was measured to save."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from incmap_tui.model.text import count_of, first_few
from incmap_tui.model.units import time_change

WORTHWHILE = 0.05  # of the compile time
HIDES_INCLUDES = (
    "A precompiled header can hide a missing include: keep one build, such as CI's, without it."
)
# With -pedantic, GCC refuses a C header whose conditions leave nothing of it.
NOT_EMPTY = "struct incmap_not_empty;"


class PchHeader(NamedTuple):
    spelling: str  # a name in brackets, or in quotes the path from the project's top folder
    path: str
    opening_lines: tuple[str, ...] = ()  # the `#if`s that it stands under, the outermost first

    @property
    def is_named_by_path(self) -> bool:
        return self.spelling.startswith('"')


def include_lines(headers: Iterable[PchHeader], locate: Callable[[str], str]) -> Iterator[str]:
    """Yield the text that includes the headers. `locate` turns a path into what is quoted."""
    opened: list[str] = []
    for header in headers:
        while tuple(opened) != header.opening_lines[: len(opened)]:
            opened.pop()
            yield "#endif"
        yield from header.opening_lines[len(opened) :]
        opened = list(header.opening_lines)
        spelling = f'"{locate(header.path)}"' if header.is_named_by_path else header.spelling
        yield f"#include {spelling}"
    yield from ("#endif" for _ in opened)


class BuildSystem(Enum):
    CMAKE = auto()
    MESON = auto()
    MAKE = auto()  # or any other that leaves no trace in the commands


class BuildTarget(NamedTuple):
    system: BuildSystem
    name: str  # "" under make
    folder: str  # of the build file that takes the lines
    build_folder: str


class MakeRule(NamedTuple):
    """This is how a Makefile compiles the files of a group."""

    folder: str
    objects: list[str]
    compiler_variable: str  # such as CXX
    flags: str  # as the recipe has them, with its variables


@dataclass(frozen=True, kw_only=True)
class PchGroup:
    """These source files, named by their ids, can share one precompiled header."""

    language: str
    file_name: str
    headers: list[PchHeader]
    sources: list[str]  # those that compile with it, to the same code
    skipped: dict[str, str]  # the others, each with the cause
    targets: list[BuildTarget]  # several only if they share a precompiled header already
    paths_to_skip: list[str]  # the target's sources of this language that must not use it
    why_one_platform: str  # what keeps the list to the measured platform, if anything
    make_rule: MakeRule | None
    why_no_make_rule: str
    seconds_before: float
    seconds_after: float  # with the time to precompile
    present: str = ""  # the header that the build precompiles now
    to_add: list[PchHeader] = field(default_factory=list)
    to_drop: list[PchHeader] = field(default_factory=list)

    @property
    def target_names(self) -> list[str]:
        return [target.name for target in self.targets if target.name]

    @property
    def title(self) -> str:
        names = first_few(self.target_names)
        files = count_of(len(self.sources), f"{self.language.upper()} file")
        return f"{files} of {names}" if names else files


@dataclass(frozen=True, kw_only=True)
class PchAdvice:
    groups: list[PchGroup]  # the largest first; none if too little is saved
    seconds_before: float  # of the whole build
    seconds_after: float
    was_tried: bool  # some header was measured; if not, the two times are one measurement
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
        if not self.was_tried:
            return f"{what} is recommended, and none was measured."
        return f"{what} is recommended: it saves under {WORTHWHILE:.0%}. Measured: {change}."
