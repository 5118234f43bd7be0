"""The explorer's state, and the moves that change it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from incmap_tui.explorer.background.tasks import Pacer
from incmap_tui.explorer.background.workspace import Workspace
from incmap_tui.explorer.content.base import CursorState
from incmap_tui.explorer.content.lines import Span, Style
from incmap_tui.explorer.content.rows import RowKey
from incmap_tui.explorer.interface import keys
from incmap_tui.explorer.interface.links import OpenMap
from incmap_tui.explorer.interface.screen import Pane, Screen, Subject
from incmap_tui.explorer.panes.file_tree import FileTree
from incmap_tui.explorer.panes.node_rows import NODES
from incmap_tui.explorer.panes.row_builders import link_to_drawing
from incmap_tui.explorer.screens.nodes import NodesScreen
from incmap_tui.explorer.state.navigation import History, Place
from incmap_tui.explorer.state.planner import Planner
from incmap_tui.model.errors import InputError
from incmap_tui.model.graph import Direction
from incmap_tui.model.progress import Progress, no_progress
from incmap_tui.model.project import Project
from incmap_tui.model.settings import Settings

_GREET_FROM = 20  # maps, on a site with no pages
_TRAIL = 4  # screens back


class Prepared(NamedTuple):
    """A project made ready to show. Any thread may do that."""

    workspace: Workspace
    tree: FileTree


class State:
    def __init__(
        self, settings: Settings, planner: Planner, pacer: Pacer, opening: Screen | None = None
    ) -> None:
        """The `opening` screen is shown first, one step on from the three panes."""
        self.settings = settings
        self.planner = planner
        self.pacer = pacer
        self.workspace, self.tree = self.prepare(Project(indexed=False), settings)
        self.history = History(Place(NodesScreen()))
        self.last_visited: dict[type[Screen], Screen] = {}
        self.tree_folds: dict[str, bool] = {}  # not part of the history
        self.tree_is_above_list = False  # then each row that it saves goes to the list
        self.hide_foreign = False
        self.shows_summary = False  # the detail pane shows the summary
        self.touched = False  # until then, a fuller index may choose a better first file
        self.message: Span | None = None
        self._opening = opening
        if opening:
            self.last_visited[type(opening)] = opening

    @property
    def place(self) -> Place:
        return self.history.current

    @place.setter
    def place(self, place: Place) -> None:
        self.history = self.history.with_current(place)

    def show_message(self, text: str, style: Style = "") -> None:
        self.message = text, style

    def set_cursor(self, pane: Pane, cursor: CursorState) -> None:
        self.place = self.place.with_state(pane, cursor)

    def trail(self) -> list[Subject]:
        return list(islice(self.history.subjects(), _TRAIL))

    def last_with_tree(self) -> Place:
        return next((p for p in self.history.latest_first() if p.has_tree), Place(NodesScreen()))

    def prepare(
        self, project: Project, settings: Settings, progress: Progress = no_progress
    ) -> Prepared:
        workspace = Workspace(project, settings, self.pacer, progress)
        return Prepared(workspace, FileTree(workspace, progress))

    def adopt(self, prepared: Prepared, *, is_another_project: bool = False) -> None:
        """Places name files by key, so the user's place and history carry over."""
        was_indexed = self.workspace.project.is_loaded
        self.workspace.close()
        self.workspace, self.tree = prepared
        self.settings = self.workspace.settings
        if self.workspace.project.is_loaded:
            self._enter_site()
        self.workspace.set_plan(self.planner.plan)
        has_place = any(subject.key for subject in self.history.subjects())
        if is_another_project:
            self.history, self.tree_folds, self.touched = History(Place(NodesScreen())), {}, False
        if is_another_project or not has_place or not (was_indexed or self.touched):
            self._go_to_start()
        elif subject := self.last_with_tree().screen.subject:
            self.reveal(subject)

    def _enter_site(self) -> None:
        try:
            self.planner.enter_site(folder.path for folder in self.workspace.project.folders)
        except InputError as error:
            self.show_message(f"Not saved ({keys.SAVE} saves elsewhere): {error}", "warning")

    def _first_link(self) -> OpenMap | None:
        project, node = self.workspace.project, self.tree.first_file
        if node is None and project.drawings:
            return link_to_drawing(project, 0)
        if node is None:
            node = next(iter(self.workspace.graph.files()), None)
        return None if node is None else self.tree.link_for(node, Direction.INCLUDES)

    def _go_to_start(self) -> None:
        project, link = self.workspace.project, self._first_link()
        if link is None:
            return
        if not self.touched:
            self.tree_folds = {}  # a preview has opened the folders of its own first file
        is_site = project.graph.whole or len(project.drawings) >= _GREET_FROM or not project.indexed
        is_site = is_site or bool(project.graph.compilations)
        place = self._place_for(link, step_down=False)
        if is_site or len(project.drawings) > 1:
            place = place._replace(focus=Pane.TREE)
        self.shows_summary = is_site
        if self.touched and not self.place.has_tree:  # an answer was opened on the empty screen
            self.history = History(self.place, (place,))
            return
        self.history = History(place)
        if self._opening:
            self.history = self.history.visit(Place(self.last_visited[type(self._opening)]))

    def reveal(self, subject: Subject) -> None:
        node = self.workspace.node(subject.key)
        if node is not None and self.tree.has_own_place(node):
            self.open_folders(self.tree.folders_above(node))

    def open_folders(self, paths: Sequence[str]) -> None:
        for path in paths:
            if not self.tree.is_open(path, self.tree_folds):
                self.tree_folds[path] = True

    def _place_for(self, link: OpenMap, *, step_down: bool) -> Place:
        last = self.last_with_tree()
        assert isinstance(last.screen, NodesScreen)
        subject = Subject(link.subject, link.direction)
        screen = replace(last.screen, root=subject, full=None, unfolded=False, step_down=step_down)
        if link.as_drawn:
            screen = NodesScreen(subject, full=False, step_down=step_down)
        cursor = CursorState(None if link.cursor is None else RowKey(NODES, link.cursor))
        node, tree = self.workspace.node(link.subject), last.tree
        if node is None or self.tree.has_own_place(node):
            self.reveal(subject)
            tree = CursorState(self.tree.key_for(link), tree.line, tree.scroll)
        return Place(screen, toggled=link.opened, tree=tree, main=cursor)

    def open_map(self, link: OpenMap) -> None:
        self.shows_summary = False
        self._visit(self._place_for(link, step_down=True))

    def open_screen(self, screen: Screen) -> None:
        here = self.place
        self.last_visited[type(screen)] = screen
        if screen.keeps_cursor(here.screen):
            self.place = here._replace(screen=screen)
        elif screen.replaces(here.screen):
            self.place = Place(screen)
        else:
            self._visit(Place(screen))
        self.workspace.tasks.allow_retries()

    def _visit(self, place: Place) -> None:
        self.go(self.history.visit(place))

    def go(self, history: History) -> None:
        self.history = history
        self.workspace.tasks.allow_retries()

    def show_in_place(self, link: OpenMap) -> None:
        """As the tree's cursor moves: no step of the history."""
        place = self.place
        assert isinstance(place.screen, NodesScreen)
        root = Subject(link.subject, link.direction)
        if root != place.screen.root:
            screen = replace(place.screen, root=root, full=None, unfolded=False, step_down=False)
            self.place = Place(screen, focus=place.focus, tree=place.tree)
