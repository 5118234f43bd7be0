"""Where a row can lead without naming a screen. Files are named by key, which a reload keeps."""

from dataclasses import dataclass

from incmap_tui.explorer.content.rows import Link, RowKey
from incmap_tui.model.graph import Direction
from incmap_tui.model.project import DrawingKey


@dataclass(frozen=True)
class OpenMap(Link):
    """The three panes, on a file or on one drawing."""

    subject: str | DrawingKey
    direction: Direction = Direction.INCLUDES
    cursor: str | int | None = None  # a file, or a box of the drawing; None for the first step down
    as_drawn: bool = False  # the drawing itself is wanted, where the full graph is usual
    opened: frozenset[RowKey] = frozenset()  # folds


@dataclass(frozen=True)
class RunAction(Link):
    action: str


@dataclass(frozen=True)
class SaveText(Link):
    """To a file that the user names."""

    name: str  # the one offered
    text: str


@dataclass(frozen=True)
class ShowUse(Link):
    """A line of a file's text, from which Enter leads to the declaration of a name."""

    file: str
    line: int
    name: str = ""
    declarer: str = ""


@dataclass(frozen=True)
class ShowNames(Link):
    """The names of a header, or the users of one of them."""

    header: str
    name: str = ""
