"""What to do about one include, and what that would really save."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import NamedTuple

from incmap_tui.model.graph import Edge
from incmap_tui.model.text import count_of, first_few

ADVICE_CAVEAT = "Read from the text, with no compiler: build after following it."
NO_ADVICE = "No advice: each include is in use, in doubt, or saves too little."
PUBLIC_CAVEAT = "It edits a public header, on whose includes other projects may rely."


class Remedy(StrEnum):
    REMOVE = "remove"
    MOVE = "move"
    DECLARE = "declare"
    SPLIT = "split"


class Change(NamedTuple):
    """An edit at one line. Lines are numbered as they are before any edit."""

    file: str  # an id
    line: int
    removed: int  # how many lines go, from this one on
    added: str  # what goes before this line


class Advice(NamedTuple):
    edge: Edge
    line: int
    spelling: str  # with its quotes or brackets
    remedy: Remedy
    saves: int  # if the include were only cut
    net_saves: int  # once the files that need the header have it
    uses: list[str]  # the names that the includer has from it
    declarations: list[str]  # those to split off, or to declare
    add_to: list[str]  # the ids of the other files that get an include
    in_its_place: list[str]  # the ids of the smaller headers that the includer gets
    changes: list[Change]
    new_header: str = ""  # the id that a split gives it
    part: Sequence[tuple[int, int]] = ()  # each declaration's first line, and the one after it
    is_public: bool = False

    @property
    def replaces(self) -> bool:
        """Tell whether the includer gets something in the include's place."""
        return bool(self.declarations or self.in_its_place)

    @property
    def moved_lines(self) -> list[str]:
        """Name the lines that a split takes out of the includer, as in "lines 4-9"."""
        spans: list[range] = []
        for start, stop in self.part:
            if spans and spans[-1].stop == start:
                start = spans.pop().start
            spans.append(range(start, stop))
        return [f"lines {s.start}-{s[-1]}" if s[1:] else f"line {s.start}" for s in spans]

    def sentence(self, includer: str, included: str, label: Callable[[str], str] = str) -> str:
        """Say what to do. `label` shortens a file's id."""
        others = count_of(len(self.add_to), "file")
        if len(self.add_to) == 1:
            others = label(self.add_to[0])
        names = first_few(self.declarations, 1 if self.declarations[2:] else 2)
        if self.remedy == Remedy.REMOVE:
            return f"Remove {included} from {includer}"
        if self.remedy == Remedy.SPLIT:
            return f"Split {names}, with {included}, out of {includer}"
        if not self.replaces:
            return f"Move {included} from {includer} to {others}"
        start = f"Declare {names}" if names else f"Include {first_few(self.in_its_place, 2, label)}"
        return f"{start} in {includer} in place of {included}"


class RankedAdvice(NamedTuple):
    rows: list[Advice]
    is_cut_short: bool  # the search grew long, and passed over the includes that cost little
