"""How far an include, or an answer built on many, can be trusted."""

from enum import IntEnum
from typing import NamedTuple


class Evidence(IntEnum):
    STATED = 0
    DEDUCED = 1
    LIKELY = 2

    @property
    def word(self) -> str:
        return self.name.lower()


class Origin(NamedTuple):
    """Where an include was found. Each source has its own; where two agree, the lower is kept."""

    evidence: Evidence
    rank: int  # among origins of the same evidence
    where: str

    @property
    def is_likely(self) -> bool:
        return self.evidence == Evidence.LIKELY

    @property
    def explanation(self) -> str:
        return f"{self.evidence.word} {self.where}"


FORCED = Origin(Evidence.STATED, -1, "by the compiler or a flag, with no #include line")


class Trust(NamedTuple):
    complete: bool
    likely: bool  # the answer would differ without the likely edges
    causes: tuple[str, ...] = ()  # why it is not complete, each with its place and the remedy

    def joined(self, other: "Trust") -> "Trust":
        """Return the trust in an answer that rests on both. It gives the first causes there are."""
        is_complete, is_likely = self.complete and other.complete, self.likely or other.likely
        return Trust(is_complete, is_likely, self.causes or other.causes)

    @property
    def caveats(self) -> list[str]:
        caveats = []
        if self.causes:
            caveats += [f"Incomplete: {cause}" for cause in self.causes]
        elif not self.complete:
            caveats.append("The graph is incomplete: there may be includes that it lacks.")
        if self.likely:
            caveats.append("This rests on likely edges (~), inferred rather than stated.")
        return caveats
