"""Which boxes with no name does a file include?"""

from operator import itemgetter
from typing import NamedTuple

from incmap_tui.analysis.reach import depths
from incmap_tui.model.drawing import Box
from incmap_tui.model.graph import Direction, Known
from incmap_tui.model.progress import with_progress
from incmap_tui.queries.dependencies import Counts
from incmap_tui.queries.graph_view import GraphView, find_holders, view_drawing
from incmap_tui.queries.scope import Scope, project_wide

_MAPS_COMPARED = 20
_MAPS_SEARCHED = 200
_SHORTEST_START = 3  # letters
_LONG_WIDTH, _ONE_LINE_HEIGHT = 145, 33  # pixels


class UnnamedIncludes(NamedTuple):
    """From one map: boxes with no name cannot be matched across maps."""

    direct: list[int]  # items of `view`
    in_all: int
    view: GraphView | None = None


class Guess(NamedTuple):
    """An unnamed box whose size fits a standard header."""

    header: str
    drawing: int
    view: GraphView
    item: int

    @property
    def includer(self) -> str:
        parent = self.view.parent(self.item)
        return "an unknown file" if parent is None else self.view.label(parent)


def _in_view(view: GraphView | None, node: int) -> UnnamedIncludes:
    item = view.item(node) if view and view.direction == Direction.INCLUDES else None
    if view is None or item is None:
        return UnnamedIncludes([], 0)
    direct = list(filter(view.is_unnamed, view.below[item]))
    return UnnamedIncludes(direct, sum(map(view.is_unnamed, depths(view.below, [item]))), view)


def find_unnamed_includes(scope: Scope, node: int, drawing: int | None) -> UnnamedIncludes:
    """In the given drawing if that has the file; else in the loose map that shows most."""
    project = scope.project
    if project.has_lists and scope.graph.known[node] == Known.ALL:
        return UnnamedIncludes([], 0)
    if (
        drawing is not None
        and (found := _in_view(scope.ask(view_drawing, drawing).view, node)).view
    ):
        return found
    candidates = [project.own_drawing(node, Direction.INCLUDES)]
    if len(project.drawings) <= _MAPS_COMPARED:
        candidates += scope.ask(find_holders).get(node, [])
    views = (scope.ask(view_drawing, index).view for index in candidates if index is not None)
    return max(
        (_in_view(view, node) for view in views),
        key=lambda found: (len(found.direct), found.in_all),
        default=UnnamedIncludes([], 0),
    )


def with_unnamed(counts: Counts, unnamed: UnnamedIncludes) -> Counts:
    """Adds the unnamed boxes, but for as many as could be externals that were named elsewhere."""
    return counts._replace(
        direct=counts.direct + max(0, len(unnamed.direct) - counts.direct_externals),
        in_all=counts.in_all + max(0, unnamed.in_all - counts.externals),
    )


@project_wide
def list_guesses(scope: Scope) -> list[Guess]:
    """The most probable first. Empty where pages name every include."""
    project = scope.project
    if project.has_lists and scope.graph.least_known == Known.ALL:
        return []
    found: list[tuple[int, Guess]] = []
    searched = range(min(len(project.drawings), _MAPS_SEARCHED))
    for index in with_progress(searched, "Reading maps", scope.progress):
        if view := scope.ask(view_drawing, index).view:
            for item in filter(view.is_unnamed, view.row_of):
                fits = enumerate(view.box(item).fits or ())
                found += [(rank, Guess(header, index, view, item)) for rank, header in fits]
    return [guess for _, guess in sorted(found, key=itemgetter(0))]


def guesses_for(guesses: list[Guess], text: str) -> list[Guess]:
    """Those for this very header; if there are none, for those that start so."""
    wanted = text.strip().strip("<>").lower()
    exact = [guess for guess in guesses if guess.header == wanted]
    if exact or len(wanted) < _SHORTEST_START:
        return exact
    return [guess for guess in guesses if guess.header.startswith(wanted)]


def _fits_text(names: tuple[str, ...], shown: int) -> str:
    rest = f" +{len(names) - shown}" if shown < len(names) else ""
    return "fits " + " ".join(f"<{name}>" for name in names[:shown]) + rest


def size_hint(box: Box, width: int) -> str:
    """What the size of an unnamed box allows; "" where its font is not known."""
    if box.fits:
        texts = [_fits_text(box.fits, shown) for shown in range(len(box.fits), 0, -1)]
        return next((text for text in texts if len(text) <= width), texts[-1])
    if box.fits is None or box.rect is None:
        return ""
    left, top, right, bottom = box.rect
    is_long = right - left > _LONG_WIDTH or bottom - top > _ONE_LINE_HEIGHT
    text = "a long name, not a standard header"
    if not is_long:
        return "not a standard header"
    return text if len(text) <= width else "a long name, not standard"
