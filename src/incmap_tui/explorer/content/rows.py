"""A row: one thing that the cursor can be on, and what the keys do there."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from incmap_tui.explorer.content.lines import Line, Style, text_of, wrap_text
from incmap_tui.model.graph import Edge


class RowKey(NamedTuple):
    """Finds a row again when its list has been rebuilt, even from a reloaded project."""

    section: Hashable
    subject: Hashable = None


class Link:
    """Where Enter leads: a screen, or one of the kinds in `explorer.links`."""


class Heading(NamedTuple):
    text: str
    entries: int | None = None


@dataclass(slots=True, eq=False)
class Row:
    left: Line
    right: Line = ()
    key: RowKey | None = None  # rows without one cannot hold the cursor
    link: Link | None = None  # if Enter should not go to `edge` or `node`
    node: int | None = None
    edge: Edge | None = None
    includes: Sequence[Edge] = ()  # for a count, the includes behind it
    why: Link | None = None  # for a row about no one file, the answer to "why?"
    item: int | None = None  # in the `GraphView` that the row belongs to
    via: int | None = None  # for a box that is no node, the file that leads to it
    next_step: RowKey | None = None  # for the root of a view, the row that Enter goes to
    fold: RowKey | None = None  # what Space opens or closes
    folded: bool = False
    aside: str = ""  # shown after `left` where there is room
    status: str = ""  # for the status line, while the cursor is here
    copied: str = ""  # by the copy key, in place of its file's path
    heading: Heading | None = None
    ruled: bool = False  # a line fills the room between left and right
    line: int | None = None  # of a file's text
    counts_as: int = 1  # in "5 of 61"

    @property
    def text(self) -> str:
        return text_of(self.left)


BLANK = Row(())


def note(text: str, style: Style = "dim") -> Row:
    return Row([(text, style)])


def wrap(text: str, width: int, style: Style = "dim", separator: str = " ") -> list[Row]:
    return [note(line, style) for line in wrap_text(text, width, separator)]


def wrap_at_most(text: str, width: int, lines: int, style: Style = "dim") -> list[Row]:
    """The last line ends in a sign if the text goes on."""
    wrapped = wrap_text(text, width)
    wrapped[lines - 1 :] = [" ".join(wrapped[lines - 1 :])] if len(wrapped) >= lines else []
    return [note(line, style) for line in wrapped]


def heading(text: str, count: int | None = None, right: str = "") -> Row:
    shown = "" if count is None else f" ({count:,})"
    return Row([(text, "heading"), (shown, "dim")], [(right, "dim")], heading=Heading(text, count))


def column_titles(text: str) -> Row:
    return Row([(text, "heading")], heading=Heading(text))
