"""What each pane holds at the current place."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from incmap_tui.explorer.background.tasks import Pending
from incmap_tui.explorer.background.workspace import Workspace
from incmap_tui.explorer.content.base import GUTTER, Caption, Content, CursorState, PaneView
from incmap_tui.explorer.content.listing import Listing
from incmap_tui.explorer.content.rows import Row, note, wrap
from incmap_tui.explorer.interface import keys
from incmap_tui.explorer.interface.screen import Pane, PaneContext
from incmap_tui.explorer.panes.detail import detail
from incmap_tui.explorer.panes.snippet import snippet_pane
from incmap_tui.explorer.panes.subject import ResolvedSubject
from incmap_tui.explorer.screens.summary import SummaryScreen
from incmap_tui.explorer.state.state import State
from incmap_tui.model.errors import UserError
from incmap_tui.model.graph import Direction

_CONTENTS_KEPT = 24
_LOW_PANE = 8  # lines: the stylesheet makes the pane beneath an answer lower than this


class PaneSize(NamedTuple):
    width: int
    height: int


def _waiting_text(workspace: Workspace) -> str:
    if workspace.project.indexed:
        return "Working…"
    if workspace.indexing_stopped:
        return f"Indexing has stopped. {keys.RELOAD} starts again."
    return "Waiting for the index…"


class PaneBuilder:
    def __init__(self, state: State) -> None:
        self._state = state
        self._built: dict[Hashable, Content] = {}
        self._built_for: object = None

    def _cached(
        self, key: Hashable, page: PaneContext, title: str, build: Callable[[], Content]
    ) -> Content:
        """Content that lacks an answer is built again each time, until it has them all."""
        workspace = page.workspace
        state = workspace.plan, workspace.proof_queue.revision, workspace.compiler_runs
        if self._built_for != state:
            self._built, self._built_for = {}, state
        key = key, page
        content = self._built.pop(key, None)
        if content is None:
            misses = workspace.misses
            try:
                content = build()
            except Pending:
                content = Listing([note(_waiting_text(workspace))], Caption(title))
            except UserError as error:
                content = Listing(wrap(str(error), page.width, "warning"), Caption(title))
            if workspace.misses != misses or not workspace.project.indexed:
                return content
        self._built[key] = content
        if len(self._built) > _CONTENTS_KEPT:
            del self._built[next(iter(self._built))]
        return content

    def _view(
        self,
        pane: Pane,
        size: PaneSize,
        key: Hashable,
        title: str,
        build: Callable[[PaneContext], Content],
    ) -> PaneView:
        state = self._state
        cursor = state.place.state_of(pane)
        page = PaneContext(
            workspace=state.workspace,
            width=max(size.width - GUTTER, 1),
            height=size.height,
            toggled=state.place.toggled,
            is_filtered=bool(cursor.filter),
            hide_foreign=state.hide_foreign,
        )

        def whole() -> Content:
            return self._cached(key, page, title, lambda: build(page))

        if not cursor.filter:
            return PaneView.of(whole(), cursor, size.height)
        key_with_filter = key, cursor.filter
        content = self._cached(
            key_with_filter, page, title, lambda: whole().filtered(cursor.filter)
        )
        return PaneView.of(content, cursor, size.height)

    def tree(self, size: PaneSize) -> PaneView:
        state = self._state
        subject, cursor = state.place.screen.subject, state.place.tree
        direction = subject.direction if subject else Direction.INCLUDES
        shared_width = size.width if state.tree_is_above_list else 0
        listing = state.tree.listing(state.tree_folds, cursor.filter, direction, shared_width)
        return PaneView.of(listing, cursor, size.height)

    def main(self, size: PaneSize) -> PaneView:
        screen = self._state.place.screen
        return self._view(
            Pane.MAIN, size, screen, screen.title(self._state.workspace), screen.build
        )

    def detail(self, size: PaneSize, row: Row | None) -> PaneView:
        state = self._state
        place = state.place
        if state.shows_summary and place.has_tree:
            view = self._view(Pane.DETAIL, size, SummaryScreen, "Summary", SummaryScreen().build)
        else:
            is_low = size.height <= _LOW_PANE and place.focus != Pane.DETAIL
            key = place.screen, row and (row.key, row.node, row.edge), is_low
            view = self._view(
                Pane.DETAIL, size, key, "Detail", lambda page: self._describe(page, row, is_low)
            )
        if place.focus != Pane.DETAIL and place.detail == CursorState():
            return view._replace(cursor=None, scroll=0)  # its head matters more than its first link
        return view

    def _describe(self, page: PaneContext, row: Row | None, is_low: bool) -> Content:
        """Describe the row under the cursor, or else the file that the screen was opened on."""
        screen, edge = self._state.place.screen, row.edge if row else None
        if is_low and screen.shows_source and (snippet := snippet_pane(page, edge)):
            return snippet
        if row and (content := screen.build_detail(page, row)):
            return content
        node = row.node if row else None
        # An answer about the whole project has nothing to do with the file that was open.
        if node is None and not screen.is_tab and (trail := self._state.trail()):
            node = ResolvedSubject(page.workspace, trail[0]).node
        return Listing([], Caption("Detail")) if node is None else detail(page, node, None, edge)
