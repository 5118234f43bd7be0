"""What a screen is. `explorer.screens` has one module for each."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from enum import StrEnum
from typing import ClassVar, NamedTuple

from incmap_tui.explorer.background.workspace import Workspace
from incmap_tui.explorer.content.base import Content
from incmap_tui.explorer.content.rows import Link, Row, RowKey
from incmap_tui.explorer.interface.keys import Key
from incmap_tui.explorer.interface.requests import ActionResult, Hint
from incmap_tui.model.graph import Direction
from incmap_tui.model.project import DrawingKey


class Pane(StrEnum):
    TREE = "tree"
    MAIN = "main"
    DETAIL = "detail"


class Subject(NamedTuple):
    """The file, or the one drawing, whose graph is shown."""

    key: str | DrawingKey = ""
    direction: Direction = Direction.INCLUDES


class PaneContext(NamedTuple):
    """All that a pane's content may depend on, besides its screen."""

    workspace: Workspace
    width: int  # for text: without borders, scrollbar or the cursor's mark
    height: int
    toggled: frozenset[RowKey] = frozenset()  # folds that are not as they began
    is_filtered: bool = False  # so nothing that might match should be folded away
    hide_foreign: bool = False


class KeyContext(NamedTuple):
    """Where the user is when a screen's key is pressed."""

    workspace: Workspace
    screen: Screen
    row: Row | None
    trail: list[Subject]  # of the latest screens that have one, the latest first
    last_visited: Mapping[type[Screen], Screen]

    def node_under_cursor(self) -> int:
        if self.row is None or self.row.node is None:
            raise Hint("Put the cursor on a named file first.")
        return self.row.node


class Screen(Link, ABC):
    """A frozen dataclass, whose fields are its arguments."""

    key: ClassVar[Key | None] = None  # that opens it
    is_tab: ClassVar[bool] = False  # one of the answers about the whole project
    panes: ClassVar[tuple[Pane, ...]] = (Pane.MAIN, Pane.DETAIL)
    shows_source: ClassVar[bool] = False  # so its row's `#include` is in view even in 80 columns
    needs_width: ClassVar[bool] = False  # so the detail pane stands beside it only when in use
    # Actions, most wanted first: a narrow footer drops from the end. A colon gives another label.
    # With the three that every footer has, at most a dozen: the rest are in the palette.
    footer: ClassVar[tuple[str, ...]] = ("follow", "back", "filter")
    meanings: ClassVar[Mapping[str, str]] = {}  # for help, where an action does more here

    @classmethod
    def open(cls, context: KeyContext) -> ActionResult:
        """What its key does."""
        if reason := cls.why_empty(context.workspace):
            raise Hint(reason)
        return context.last_visited.get(cls) or cls()

    @classmethod
    def why_empty(cls, workspace: Workspace) -> str:
        """If it has nothing to say for this project, the one line to show in its place."""
        return ""

    @property
    def subject(self) -> Subject | None:
        return None

    def title(self, workspace: Workspace) -> str:
        """For the trail in the header."""
        return self.key.label.capitalize() if self.key else ""

    @abstractmethod
    def build(self, page: PaneContext) -> Content:
        """The main pane. It may raise `Pending` or `UserError`."""

    @classmethod
    def is_listed(cls, workspace: Workspace) -> bool:
        """Whether the status line offers it among the answers."""
        return cls.is_tab and not cls.why_empty(workspace)

    def keeps_cursor(self, before: Screen) -> bool:
        """Whether it only shows more of the screen that links to it."""
        return False

    def replaces(self, before: Screen) -> bool:
        """Going from answer to answer adds one step to the history, not one each."""
        return self.is_tab and before.is_tab

    def next_mode(self, workspace: Workspace) -> Screen | None:
        """The next grouping, view or depth."""
        return None

    def next_order(self, workspace: Workspace) -> Screen | None:
        return None

    def build_detail(self, page: PaneContext, row: Row) -> Content | None:
        """None leaves the detail pane to describe the row's file."""
        return None

    def remark_on(self, workspace: Workspace, row: Row) -> str:
        """For the main pane's bottom border, in place of its footnote."""
        return ""

    def tip(self, workspace: Workspace) -> str:
        """For the status line, where it has room: keys that a narrow footer lacks."""
        return ""

    def cursor_after_plan_change(self, here: Row, below: Row, *, was_cut: bool) -> RowKey | None:
        """None starts again from the content's own first choice."""
        return here.key
