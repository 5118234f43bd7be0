"""The explorer's state, and moving about in it. `actions` maps keys to these moves."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from incmap_tui.model.graph import Direction, Edge
from incmap_tui.model.progress import Progress, silent
from incmap_tui.model.site import Site
from incmap_tui.model.text import count_of
from incmap_tui.settings import Settings
from incmap_tui.views.effects import Effect
from incmap_tui.views.file_tree import TREE
from incmap_tui.views.jobs import Jobs
from incmap_tui.views.keys import key_for
from incmap_tui.views.layout import Area, arrange
from incmap_tui.views.links import place_of_drawing
from incmap_tui.views.navigation import SITE, History, Pane, Place, Spot
from incmap_tui.views.panes import Cursor, Panes
from incmap_tui.views.planning import Planner
from incmap_tui.views.rows import Row, Span, Style
from incmap_tui.views.scene import Subject
from incmap_tui.views.session import Session, empty_site, if_ready

_GREET_FROM = 20  # maps, on a site with no pages


@dataclass
class Prompt:
    """A line of input at the foot of the screen."""

    label: str
    text: str = ""
    hint: str = "Enter accepts · Esc cancels"
    on_edit: Callable[[str], None] = lambda text: None
    on_accept: Callable[[str], Effect | None] = lambda text: None
    on_cancel: Callable[[], None] = lambda: None
    one_key: bool = False  # a question that any letter answers


Action = Callable[["Explorer"], Effect | None]


class Explorer:
    def __init__(
        self,
        settings: Settings,
        planner: Planner | None = None,
        against: str | None = None,
        jobs: Jobs | None = None,
    ) -> None:
        self.settings = settings
        self.planner = planner or Planner()
        self.against = against
        self.jobs = jobs or Jobs()
        self.history = History(Place())
        self.size = (80, 24)
        self.hide_outsiders = False
        self.greeting = False
        self.touched = False  # until then, a fuller index may choose a better first file
        self.prompt: Prompt | None = None
        self.message: Span | None = None
        self.indexing: tuple[str, int, int] | None = None
        self.rows_shown: dict[Pane, int] = {}  # in the last frame
        self.panes = Panes(Session(empty_site(), settings, self.planner.plan, self.jobs), {})

    @property
    def session(self) -> Session:
        return self.panes.session

    @property
    def place(self) -> Place:
        return self.history.current

    def amend(self, **changes: object) -> None:
        self.history = self.history.amend(replace(self.place, **changes))  # type: ignore[arg-type]

    def say(self, text: str, style: Style = "") -> None:
        self.message = text, style

    def prepare(self, site: Site, progress: Progress = silent) -> Panes:
        """The slow half of taking a new site. It changes nothing, so any thread may run it."""
        return Panes(
            Session(site, self.settings, self.planner.plan, self.jobs), self.panes.folds, progress
        )

    def adopt(self, panes: Panes) -> None:
        """Places name files by key, so the user's place and history carry over."""
        self.jobs.clear()
        was_indexed, self.panes = self.session.site.indexed, panes
        self.session.set_plan(self.planner.plan)
        site = self.session.site
        has_place = any(place.subject for place in (*self.history.behind, self.place))
        if not has_place or not (was_indexed or self.touched):
            self._start()
        elif (node := self.session.node(self.history.last_map().subject)) is not None:
            self.panes.reveal(node)
        if was_indexed:
            self.say("Reloaded.", "good")
        if troubles := site.troubles:
            more = f" (+{len(troubles) - 1:,} more)" if len(troubles) > 1 else ""
            self.say(
                (
                    f"{key_for('sources')} for details{more}: "
                    f"{troubles[0].path.rpartition('/')[2]}: {troubles[0].cause}"
                ),
                "warning",
            )
        elif site.indexed and (unmatched := self.planner.plan.unmatched(self.session.base)):
            self.say(
                (
                    f"{count_of(len(unmatched), 'include')} of the plan not in this site; "
                    f"{key_for('cuts')} lists them."
                ),
                "likely",
            )

    def _start(self) -> None:
        site, graph, tree = self.session.site, self.session.base, self.panes.tree
        node = tree.first_file
        node = next(iter(graph.files()), None) if node is None and not site.drawings else node
        if node is not None:
            place = tree.place_for(node, Direction.INCLUDES)
        elif site.drawings:
            place = place_of_drawing(site, 0)
        else:
            return
        is_site = site.graph.whole or len(site.drawings) >= _GREET_FROM or not site.indexed
        self.greeting = is_site
        place = self.with_tree_on_subject(
            replace(place, focus="tree" if is_site or len(site.drawings) > 1 else "main")
        )
        # Help may have been opened while the first files were listed.
        self.history = (
            History(self.place, (place,))
            if self.place.screen != "map" and self.touched
            else History(place)
        )
        if self.place.screen == "map":
            self.prompt = None  # it was opened on the empty screen
        if self.against and not self.prompt:
            self.history = self.history.visit(
                Place("changes", place.subject, args=(SITE, self.against))
            )

    def with_tree_on_subject(self, place: Place) -> Place:
        node = self.session.node(place.subject)
        tree = self.history.last_map().tree
        if node is not None and (
            self.session.base.is_external(node) or self.panes.tree.is_seen_only(node)
        ):
            return replace(place, tree=tree)
        if node is not None:
            self.panes.reveal(node)
        return replace(place, tree=Spot((TREE, place.subject), tree.row, tree.scroll))

    def visit(self, place: Place) -> None:
        if place.screen == "map":
            self.greeting = False
            place = self.with_tree_on_subject(place)
        is_overlay = place.screen in ("help", "find")
        self.history = self.history.overlay(place) if is_overlay else self.history.visit(place)

    def areas(self) -> dict[Pane, Area]:
        return arrange(self.place, *self.size, self.panes.tree.wanted_width)

    def _text_width(self, pane: Pane) -> int:
        return self.areas().get(pane, Area(0, 0, *self.size)).text_width

    def cursor(self, pane: Pane) -> Cursor:
        place = self.place
        if pane == "tree":
            return self.panes.file_tree(place)
        main = self.panes.main(place, self._text_width("main"), hide=self.hide_outsiders)
        if pane == "main":
            return main
        greeting = self.greeting and place.screen == "map"
        return self.panes.detail(place, main.row, self._text_width("detail"), greeting=greeting)

    @property
    def row(self) -> Row | None:
        """The row under the cursor in the focused pane."""
        return self.cursor(self.place.focus).row

    def edge_under_cursor(self) -> Edge | None:
        """For a box of the node list, the include by which the root reaches it."""
        row = self.row
        if row is None or row.edge or row.item is None:
            return row.edge if row else None
        scene = if_ready(Subject(self.session, self.place).scene)
        parent = scene.parent(row.item) if scene else None
        return scene.edge(parent, row.item) if scene and parent is not None else None

    def put_cursor(self, pane: Pane, index: int, step: int = 1) -> None:
        listing, before = self.cursor(pane)
        spot = self.place.spot(pane)
        target = listing.selectable_near(index, step)
        if target is None or target == before:
            # Text above the first row, or below the last, is still within reach.
            scroll = spot.scroll + (index - (before if before is not None else spot.row))
            self.amend(**{pane: spot._replace(scroll=max(0, scroll))})
        if target is not None:
            self.amend(
                **{pane: self.place.spot(pane)._replace(key=listing[target].key, row=target)}
            )
        if target != before:
            self.cursor_moved(pane)

    def cursor_moved(self, pane: Pane) -> None:
        if pane == "detail":
            return
        self.greeting = False
        self.amend(detail=Spot())
        row = self.cursor("tree").row if pane == "tree" else None
        if row and row.link and row.link.subject != self.place.subject:
            link = row.link
            self.amend(
                subject=link.subject,
                direction=link.direction,
                full=False,
                toggled=frozenset(),
                main=Spot(),
            )

    def move_cursor(self, rows: int, pane: Pane | None = None) -> None:
        pane = pane or self.place.focus
        index = self.cursor(pane).at
        self.put_cursor(pane, (self.place.spot(pane).row if index is None else index) + rows, rows)

    def set_filter(self, pane: Pane, query: str) -> None:
        row = self.cursor(pane).row
        spot = self.place.spot(pane)
        self.amend(**{pane: Spot(row.key if row else spot.key, 0, 0, query)})
        listing, index = self.cursor(pane)
        if pane == "tree" and query:
            while (
                index is not None and index + 1 < len(listing) and listing[index].fold is not None
            ):
                index += 1
            if index is not None:
                self.amend(tree=self.place.tree._replace(key=listing[index].key, row=index))
        elif pane == "tree" and row and row.node is not None:
            self.panes.reveal(row.node)
        if query:
            self.cursor_moved(pane)
