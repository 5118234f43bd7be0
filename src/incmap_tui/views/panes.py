"""What each pane holds at the current place, and where its cursor is."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from incmap_tui.model.errors import UserError
from incmap_tui.model.progress import Progress, silent
from incmap_tui.views.cells import wrap
from incmap_tui.views.detail import detail
from incmap_tui.views.file_tree import FileTree
from incmap_tui.views.jobs import Pending
from incmap_tui.views.navigation import Pane, Place, Spot
from incmap_tui.views.node_list import node_list
from incmap_tui.views.rows import Listing, Row, note
from incmap_tui.views.scene import Subject
from incmap_tui.views.screens import ANSWERS
from incmap_tui.views.session import Session

_LISTINGS_KEPT = 24


class Cursor(NamedTuple):
    listing: Listing
    at: int | None  # None where no row can hold it

    @property
    def row(self) -> Row | None:
        return None if self.at is None else self.listing[self.at]


def locate(listing: Listing, spot: Spot) -> Cursor:
    key = listing.start if spot.key is None else spot.key
    if key is not None:
        if spot.row < len(listing) and listing[spot.row].key == key:
            return Cursor(listing, spot.row)
        if (found := listing.find(key)) is not None:
            return Cursor(listing, found)
    return Cursor(listing, listing.selectable_near(spot.row, 1))


class Panes:
    def __init__(
        self, session: Session, folds: dict[str, bool], progress: Progress = silent
    ) -> None:
        self.session = session
        self.tree = FileTree(session, progress)
        self.folds = folds  # of the file tree; not part of the history
        self._built: dict[Hashable, Listing] = {}

    def _cached(
        self, key: Hashable, title: str, width: int, build: Callable[[], Listing]
    ) -> Listing:
        """A listing with a pending figure in it is built again for each frame until it has none."""
        key = key, self.session.plan, self.session.has_savings
        listing = self._built.pop(key, None)
        if listing is None:
            asks = self.session.jobs.pending_asks
            try:
                listing = build()
            except Pending:
                waiting = "Working…" if self.session.site.indexed else "Waiting for the index…"
                listing = Listing([note(waiting)], title)
            except UserError as error:
                listing = Listing([*wrap(str(error), width, "warning")], title)
            if self.session.jobs.pending_asks != asks:
                return listing
        self._built[key] = listing
        if len(self._built) > _LISTINGS_KEPT:
            del self._built[next(iter(self._built))]
        return listing

    def _filtered(
        self, key: Hashable, title: str, width: int, query: str, build: Callable[[], Listing]
    ) -> Listing:
        def whole() -> Listing:
            return self._cached(key, title, width, build)

        return (
            self._cached((key, query), title, width, lambda: whole().filtered(query))
            if query
            else whole()
        )

    def file_tree(self, place: Place) -> Cursor:
        query = place.tree.filter
        key = "tree", frozenset(self.folds.items()), query, place.direction
        listing = self._cached(
            key, "", 20, lambda: self.tree.listing(self.folds, query, place.direction)
        )
        return locate(listing, place.tree)

    def main(self, place: Place, width: int, *, hide: bool) -> Cursor:
        session = self.session

        def build() -> Listing:
            if place.screen == "map":
                return node_list(session, place, width, hide)
            return ANSWERS[place.screen].build(session, place, width)

        on_map = place.screen == "map"
        title = (
            f"{Subject(session, place).title} {place.direction.words}"
            if on_map
            else ANSWERS[place.screen].title
        )
        return locate(
            self._filtered((place.content, width, hide), title, width, place.main.filter, build),
            place.main,
        )

    def detail(self, place: Place, row: Row | None, width: int, *, greeting: bool) -> Cursor:
        session = self.session

        def build() -> Listing:
            return (
                ANSWERS["summary"].build(session, place, width)
                if greeting
                else detail(session, place, row, width)
            )

        key = "detail", place.content, row and (row.key, row.node), width, greeting
        title = "Summary" if greeting else "Detail"
        return locate(self._filtered(key, title, width, place.detail.filter, build), place.detail)

    def reveal(self, node: int) -> None:
        for path in self.tree.folds_above(node):
            if not self.tree.is_open(path, self.folds):
                self.folds[path] = True


PANE_NAMES: dict[Pane, str] = {"tree": "Files", "main": "Nodes", "detail": "Detail"}
