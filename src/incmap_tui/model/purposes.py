"""What an include is for, as far as the text of the files shows."""

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

from incmap_tui.model.text import first_few

NAMES_UNKNOWN = "its names are not known"
FROM_THE_TEXT = "Read from the text, with no compiler."


class Reason(StrEnum):
    NAMES = "names"
    POINTERS = "pointers"  # every name is a class, and stands only before `*` or `&`
    MEMBERS = "members"  # no name, but some after `.` or `->`
    EXTENDS = "extends"  # the header has an operator or a specialisation for a type that is used
    BRINGS = "brings"  # the names are those of headers below it
    NONE = "none"
    UNKNOWN = "unknown"  # the text of one of the two files is not at hand


class UsedName(NamedTuple):
    name: str  # with `std::`, if it was written so
    line: int  # of its first use
    owner: str  # the id of the header that declares it

    @property
    def word(self) -> str:
        return self.name.rpartition("::")[2]


class Purpose(NamedTuple):
    reason: Reason
    used: tuple[UsedName, ...] = ()  # in the order of their first uses

    @property
    def names(self) -> list[str]:
        """List the names that the included file itself declares."""
        if self.reason in (Reason.BRINGS, Reason.EXTENDS):
            return []
        return [each.name for each in self.used]

    @property
    def brought(self) -> list[str]:
        """List the ids of the headers below the included file that it is there for."""
        if self.reason != Reason.BRINGS:
            return []
        return list(dict.fromkeys(each.owner for each in self.used))

    def words(self, shown: int = 2, label: Callable[[str], str] = str) -> str:
        """Say it in a few words, or return "" if it is not known. `label` shortens a file's id."""
        names = first_few([each.name for each in self.used], shown)
        return {
            Reason.NAMES: f"for {names}",
            Reason.POINTERS: f"only pointers to {names}",
            Reason.MEMBERS: f"only for members: {names}",
            Reason.EXTENDS: f"only for what it adds to {names}",
            Reason.BRINGS: f"only for what it brings: {first_few(self.brought, shown, label)}",
            Reason.NONE: "no name seen",
            Reason.UNKNOWN: "",
        }[self.reason]
