"""Where the panes go, for each size of window."""

from typing import NamedTuple

from incmap_tui.views.navigation import Pane, Place
from incmap_tui.views.screens import ANSWERS

MIN_WIDTH, MIN_HEIGHT = 30, 9
_THREE_COLUMNS = 110
_TWO_COLUMNS = 70
_STACK_HEIGHT = 14


class Area(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @property
    def text_width(self) -> int:
        return max(self.width - 4, 1)  # two borders, the cursor's gutter and a margin


def pane_order(place: Place) -> tuple[Pane, ...]:
    if place.screen == "map":
        return "tree", "main", "detail"
    return ("main", "detail") if ANSWERS[place.screen].has_detail else ("main",)


def arrange(place: Place, width: int, height: int, tree_width: int) -> dict[Pane, Area]:
    """The visible panes, between one line above and two below. `tree_width` is the tree's wish."""
    body = Area(0, 1, width, height - 3)
    panes = pane_order(place)
    if width >= _THREE_COLUMNS and "detail" in panes:
        detail = max(38, width * 3 // 10)
        tree = max(28, min(tree_width, width * 36 // 100)) if "tree" in panes else 0
        areas: dict[Pane, Area] = {
            "tree": body._replace(width=tree),
            "main": body._replace(x=tree, width=width - tree - detail),
            "detail": body._replace(x=width - detail, width=detail),
        }
        return {pane: areas[pane] for pane in panes}
    if width >= _TWO_COLUMNS and height >= _STACK_HEIGHT and "tree" in panes:
        # The tree sits over the node list and shrinks to one row when it is not in use.
        left = max(width // 2, min(tree_width, width * 11 // 20))
        tree = body.height * 3 // 5 if place.focus == "tree" else 3
        return {
            "tree": Area(0, 1, left, tree),
            "main": Area(0, 1 + tree, left, body.height - tree),
            "detail": Area(left, 1, width - left, body.height),
        }
    return {place.focus: body}
