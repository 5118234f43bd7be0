"""One of Doxygen's graphs: as a reader finds it (`Drawing`) and joined to a site (`Picture`)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from incmap_tui.model.graph import Direction, Edge, Origin
from incmap_tui.model.stems import Link, decode, parse_href

Rect = tuple[int, int, int, int]
ROW_TOLERANCE = 6  # pixels between the centres of boxes in one row


@dataclass(slots=True)
class Box:
    number: int | None = None
    href: str | None = None
    rect: Rect | None = None
    label: str = ""  # the text in the box; maps have none
    brief: str = ""
    cut_off: bool = False  # a red border: some of its neighbours are not drawn
    foreign: bool = False

    @property
    def link(self) -> Link | None:
        return parse_href(self.href) if self.href else None

    @property
    def stem(self) -> str | None:
        """The stem of a file of this site."""
        link = self.link
        return link.stem if link and link.stem and not (link.foreign or self.foreign) else None

    @property
    def external_name(self) -> str | None:
        """For a box with no `stem`: its label, or the name in its link to another site."""
        link = self.link
        return self.label or (decode(link.stem) if link else None)


@dataclass
class Drawing:
    title: str  # the root's path, or ""
    boxes: list[Box]  # in file order; the first is always the root, made up if it has no area
    arrows: list[tuple[int, int]] | None = None  # parent and child, as indexes into `boxes`
    origin: Origin = Origin.EDGE_AREA
    arrows_missing: bool = False  # some edge areas could not be tied to their boxes
    direction: Direction | None = None  # where the content shows it
    root_drawn: bool = True
    numbered_before_cut: bool = False  # Doxygen 1.9.7 on: gaps prove hidden boxes
    sideways: bool = False  # Doxygen 1.4 ranks boxes from left to right
    part: str = ""  # which drawing of its file this is
    problems: list[str] = field(default_factory=list)

    @property
    def labelled(self) -> bool:
        return self.origin != Origin.EDGE_AREA

    @cached_property
    def rows(self) -> list[list[int]]:
        """Box indexes by layer, each as drawn from left to right. Empty without coordinates."""
        across, down = (1, 0) if self.sideways else (0, 1)
        rects = {i: box.rect for i, box in enumerate(self.boxes) if box.rect}
        rows = group_by_centre({i: rect[down] + rect[down + 2] for i, rect in rects.items()})
        for row in rows:
            row.sort(key=lambda i: rects[i][across])
        return rows if self.root_drawn else [[0], *rows]

    def row_numbers(self) -> list[int]:
        numbers = [0] * len(self.boxes)
        for number, row in enumerate(self.rows):
            for index in row:
                numbers[index] = number
        return numbers

    @property
    def proves_cut_off(self) -> bool:
        if self.numbered_before_cut and not self.problems:
            return max(box.number or 0 for box in self.boxes) > len(self.boxes)
        return any(box.cut_off for box in self.boxes)


def group_by_centre(doubled_centres: dict[int, int]) -> list[list[int]]:
    groups: list[list[int]] = []
    first = 0
    for index in sorted(doubled_centres, key=doubled_centres.__getitem__):
        if not groups or doubled_centres[index] - first > 2 * ROW_TOLERANCE:
            groups.append([])
            first = doubled_centres[index]
        groups[-1].append(index)
    return groups


@dataclass(frozen=True, eq=False)
class Picture:
    """A drawing whose boxes are named, and tied to the site's nodes, as far as the data allows."""

    drawing: Drawing
    direction: Direction
    nodes: Sequence[int | None]
    names: Sequence[str | None]
    edges: dict[Edge, Origin]  # includer and included, as box indexes

    def neighbours(self, direction: Direction) -> list[list[int]]:
        found: list[list[int]] = [[] for _ in self.nodes]
        for edge in self.edges:
            parent, child = direction.edge(*edge)
            found[parent].append(child)
        return found
