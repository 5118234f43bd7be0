"""What compiling shows about a cut."""

from collections import Counter
from collections.abc import Collection, Iterator
from enum import StrEnum
from typing import NamedTuple

from incmap_tui.model.graph import Edge
from incmap_tui.model.text import count_of, first_few
from incmap_tui.model.units import time_change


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
    remedy: str = ""  # for one that is unknown
    is_tried: bool = True  # a search compiles only what could go into the patch

    @property
    def is_unknown(self) -> bool:
        return self.is_tried and self.verdict == Verdict.UNKNOWN

    @property
    def brief(self) -> str:
        return f"add it to {first_few(self.add_to)}" if self.add_to else self.reason


def unknown_summary(proofs: Collection[Proof]) -> list[str]:
    """How many verdicts are unknown, the commonest reason, and what to do."""
    unknown = [proof for proof in proofs if proof.is_unknown]
    if not unknown:
        return []
    reason, count = Counter(proof.reason for proof in unknown).most_common(1)[0]
    verb = "are" if unknown[1:] else "is"
    share = f"{len(unknown):,} of {count_of(len(proofs), 'cut')} {verb} unknown"
    which = "" if count == len(unknown) else f", {count:,} of them"
    remedies = dict.fromkeys(proof.remedy for proof in unknown if proof.remedy)
    return [f"{share}{which} because {reason}", *remedies]


class PatchedCut(NamedTuple):
    """What the patch does for one cut."""

    line: int
    spelling: str
    saves: int  # its part of what the whole patch was measured to save
    declares: list[str]  # in the include's place, such as `class Engine;`
    includes: list[str]  # spellings that the includer gets in its place
    added: dict[str, list[str]]  # the spellings that each other file gets
    not_compiled: list[str]  # those of these files that no named build reads
    is_public: bool  # the includer is installed, so not all its users could be checked
    warning: str = ""  # why it would be left out, had the user not named it

    @property
    def replacement(self) -> list[str]:
        return [*self.declares, *self.includes]

    @property
    def is_narrowed(self) -> bool:
        """The include stays, under the `#if` of the code that needs it."""
        return self.replacement == [self.spelling]

    @property
    def notes(self) -> Iterator[str]:
        if self.is_narrowed:
            yield "in the patch, moved under the #if of the code that uses it"
        elif self.replacement:
            yield f"in the patch, replaced by {' '.join(self.replacement)}"
        if self.not_compiled:
            yield f"no named build compiles {first_few(self.not_compiled, 4)}, which it also edits"
        if self.is_public:
            yield "a public header: its users cannot be checked"
        if self.warning:
            yield f"warning: {self.warning}"


class CompileTimes(NamedTuple):
    """CPU seconds, for the files that a patch affects."""

    before: float
    after: float
    noise: float  # a difference below this may be chance

    @property
    def is_within_noise(self) -> bool:
        return abs(self.after - self.before) <= self.noise

    def __str__(self) -> str:
        change = time_change(self.before, self.after)
        doubt = ", which is within the noise" if self.is_within_noise else ""
        return f"Compile time of the files that it affects: {change}{doubt}."


class Patch(NamedTuple):
    """Cuts that were proved together."""

    text: bytes  # a unified diff from the top folder
    cuts: dict[Edge, PatchedCut]
    left_out: dict[Edge, str]  # cuts that work alone, each with why it is not here
    total: int
    total_after: int
    folder: str  # where it applies
    times: CompileTimes | None = None
    excused: str = ""  # what differs in the objects, such as line numbers
    public_share: float = 0  # of the total, that cuts in public headers are predicted to add

    @property
    def public_offer(self) -> str:
        if not self.public_share:
            return ""
        share = f"about {self.public_share:.1%}" if self.public_share >= 0.001 else "under 0.1%"
        return (
            f"Public headers were left alone. --public may save {share} more (not compiled),"
            " but may break their users."
        )
