"""One of Doxygen's graphs as its file has it, before its boxes are tied to a project."""

from dataclasses import dataclass
from functools import cached_property

from incmap_tui.model.drawing import Rect
from incmap_tui.model.evidence import Origin
from incmap_tui.model.graph import Direction
from incmap_tui.model.text import count_of
from incmap_tui.sources.doxygen import origins
from incmap_tui.sources.doxygen.stems import PageLink, decode, parse_href

ROW_TOLERANCE = 6  # pixels between the centres of boxes in one row


@dataclass(slots=True, kw_only=True)
class ParsedBox:
    number: int | None = None
    href: str | None = None
    rect: Rect | None = None
    label: str = ""  # the text in the box; maps have none
    brief: str = ""
    cut_off: bool = False  # a red border: some of its neighbours are not drawn
    foreign: bool = False
    saved: bool = False  # its link leads to its own site, wherever the page was saved from

    @property
    def link(self) -> PageLink | None:
        return parse_href(self.href) if self.href else None

    @property
    def stem(self) -> str | None:
        """The stem of a file of this site."""
        link = self.link
        if link is None or self.foreign or (link.foreign and not self.saved):
            return None
        return link.stem or None

    @property
    def external_name(self) -> str | None:
        """For a box with no `stem`: its label, or the name in its link to another site."""
        link = self.link
        return self.label or (decode(link.stem) if link else None)


@dataclass(kw_only=True)
class ParsedGraph:
    boxes: list[ParsedBox]  # in file order; the first is always the root, made up if it has no area
    title: str = ""  # the root's path
    arrows: list[tuple[int, int]] | None = None  # parent and child, as indexes into `boxes`
    origin: Origin = origins.EDGE_AREA
    arrows_missing: bool = False  # some edge areas could not be tied to their boxes
    direction: Direction | None = None  # where the content shows it
    root_drawn: bool = True
    numbered_before_cut: bool = False  # Doxygen 1.9.7 on: gaps prove hidden boxes
    sideways: bool = False  # Doxygen 1.4 ranks boxes from left to right
    position: int = 0  # among the graphs in its file
    ends_early: bool = False
    skipped_areas: int = 0
    unjoined_areas: int = 0  # edge areas, as in `arrows_missing`

    @property
    def labelled(self) -> bool:
        return self.origin != origins.EDGE_AREA

    @property
    def damaged(self) -> bool:
        return self.ends_early or self.skipped_areas > 0

    @property
    def problems(self) -> list[str]:
        problems = []
        if self.ends_early:
            problems.append(f"ends in the middle of the {'graph' if self.labelled else 'map'}")
        if self.skipped_areas:
            problems.append(f"{count_of(self.skipped_areas, 'bad area')} skipped")
        if self.unjoined_areas and not self.damaged:
            problems.append(f"{count_of(self.unjoined_areas, 'arrow')} skipped: no box at an end")
        return problems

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
    def highest_number(self) -> int:
        return max(box.number or 0 for box in self.boxes)

    @property
    def proves_cut_off(self) -> bool:
        if self.numbered_before_cut and not self.damaged:
            return self.highest_number > len(self.boxes)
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
