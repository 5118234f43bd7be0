"""One run of the explorer: its state, its loader, and the panes as they stand."""

from collections.abc import Sequence

from incmap_tui.explorer.background.tasks import Pacer
from incmap_tui.explorer.content.base import PaneView
from incmap_tui.explorer.content.rows import Row
from incmap_tui.explorer.interface.screen import KeyContext, Pane, Screen
from incmap_tui.explorer.state.loader import Loader
from incmap_tui.explorer.state.pane_builder import PaneBuilder, PaneSize
from incmap_tui.explorer.state.planner import Planner
from incmap_tui.explorer.state.state import State
from incmap_tui.model.settings import Settings


class Explorer(State):
    def __init__(
        self,
        paths: Sequence[str],
        settings: Settings,
        planner: Planner | None = None,
        pacer: Pacer | None = None,
        opening: Screen | None = None,
    ) -> None:
        super().__init__(settings, planner or Planner(), pacer or Pacer(), opening)
        self.loader = Loader(self, paths)
        self.pane_sizes = dict.fromkeys(Pane, PaneSize(40, 19))  # as the terminal last reported
        self.panes: dict[Pane, PaneView] = {}
        self._builder = PaneBuilder(self)

    def build_panes(self) -> None:
        """Starts the work that they need, and changes nothing about where the user is."""
        builder, sizes, wanted = self._builder, self.pane_sizes, self.place.screen.panes
        self.panes = {Pane.MAIN: builder.main(sizes[Pane.MAIN])}
        if Pane.TREE in wanted:
            self.panes[Pane.TREE] = builder.tree(sizes[Pane.TREE])
        if Pane.DETAIL in wanted:
            self.panes[Pane.DETAIL] = builder.detail(sizes[Pane.DETAIL], self.panes[Pane.MAIN].row)

    def rebuild_pane(self, pane: Pane) -> PaneView:
        """For an action that goes on from the pane as it has just changed it."""
        if pane == Pane.DETAIL:
            return self._builder.detail(self.pane_sizes[pane], self.panes[Pane.MAIN].row)
        build = self._builder.tree if pane == Pane.TREE else self._builder.main
        return build(self.pane_sizes[pane])

    @property
    def focused(self) -> PaneView:
        return self.panes[self.place.focus]

    @property
    def row(self) -> Row | None:
        """The row under the cursor in the focused pane."""
        return self.focused.row

    def key_context(self) -> KeyContext:
        return KeyContext(
            workspace=self.workspace,
            screen=self.place.screen,
            row=self.row,
            trail=self.trail(),
            last_visited=self.last_visited,
        )

    def close(self) -> None:
        self.loader.stop()
        self.workspace.close()
        self.planner.close()
