"""A source's own picture of the graph round one file, with its boxes tied to the nodes."""

from dataclasses import dataclass
from typing import NamedTuple

from incmap_tui.model.evidence import Evidence, Origin
from incmap_tui.model.graph import Direction, Edge

Rect = tuple[int, int, int, int]


class Box(NamedTuple):
    node: int | None  # None where it is no node of the project
    name: str | None  # None where nothing names it
    number: int | None = None
    href: str | None = None
    rect: Rect | None = None
    links_to_file: bool = False
    name_origin: Origin | None = None  # where the name came from, if not from the docs
    fits: tuple[str, ...] | None = None  # with no name: the standard headers of its size, if known


class BoxNames(NamedTuple):
    """What a checkout calls the unlinked boxes of one drawing."""

    spellings: dict[int, str]  # by box index
    evidence: Evidence


@dataclass(frozen=True, eq=False, kw_only=True)
class Drawing:
    title: str  # the root's path, or ""
    direction: Direction
    boxes: list[Box]  # the root first
    edges: dict[Edge, Origin]  # includer and included, as box indexes
    rows: list[list[int]]  # box indexes as drawn; empty without coordinates
    root_drawn: bool = True  # if not, other projects' files have no boxes either
    sideways: bool = False  # its rows are columns
    problems: tuple[str, ...] = ()
    boxes_before_cut: int = 0  # at least this many, if the drawing shows that it was cut off
    at_usual_limit: bool = False  # as many boxes as its source draws by default

    @property
    def nodes(self) -> list[int | None]:
        return [box.node for box in self.boxes]

    def neighbours(self, direction: Direction) -> list[list[int]]:
        found: list[list[int]] = [[] for _ in self.boxes]
        for edge in self.edges:
            parent, child = direction.edge(*edge)
            found[parent].append(child)
        return found
