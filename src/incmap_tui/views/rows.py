"""Rows and lists of rows. Work for a key follows the visible rows, never the size of a list."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Literal, NamedTuple

from incmap_tui.analysis.search import fold
from incmap_tui.model.graph import Edge
from incmap_tui.views.navigation import Place

Style = Literal[
    "", "bold", "dim", "heading", "key", "root", "external", "likely", "warning", "good", "cut",
    "cursor", "border", "focus",
]  # fmt: skip
Span = tuple[str, Style]
Line = Sequence[Span]


@dataclass(slots=True, eq=False)
class Row:
    """One line of a pane, and what the keys do with the cursor on it."""

    left: Line
    right: Line = ()
    key: Hashable = None  # rows without one cannot hold the cursor
    link: Place | None = None  # where Enter goes, if not to `edge` or `node`
    node: int | None = None
    edge: Edge | None = None
    item: int | None = None  # in the scene that the row belongs to
    fold: Hashable = None  # what Space opens or closes
    folded: bool = False
    aside: str = ""  # shown after `left` where there is room
    is_heading: bool = False

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.left)


BLANK = Row(())


def note(text: str, style: Style = "dim") -> Row:
    return Row([(text, style)])


def heading(text: str, count: int | str | None = None, right: str = "") -> Row:
    shown = "" if count is None else f" ({count:,})" if isinstance(count, int) else f" ({count})"
    return Row([(text, "heading"), (shown, "dim")], [(right, "dim")], is_heading=True)


class RunKind(NamedTuple):
    draw: Callable[[int], Row]
    label: Callable[[int], str]  # what a filter matches
    item_of: Callable[[Hashable], int | None]  # the inverse of a drawn row's key


class Run(NamedTuple):
    """Rows that are drawn only when they come into view."""

    items: Sequence[int]
    kind: RunKind


Part = Row | Run


@dataclass(eq=False)
class Listing:
    """A pane's rows. It is indexed like a list, and draws a row when asked for it."""

    parts: list[Part]
    title: str = ""
    footnote: str = ""
    footnote_style: Style = field(default="dim", kw_only=True)
    start: Hashable = None  # the key of the row where the cursor begins
    _starts: list[int] = field(init=False)
    fitted: dict[tuple[int, int], Line] = field(
        init=False, default_factory=dict
    )  # by row and width

    def __post_init__(self) -> None:
        sizes = (len(part.items) if isinstance(part, Run) else 1 for part in self.parts)
        self._starts = [0, *accumulate(sizes)]

    def __len__(self) -> int:
        return self._starts[-1]

    def __getitem__(self, index: int) -> Row:
        place = bisect_right(self._starts, index) - 1
        part = self.parts[place]
        return (
            part.kind.draw(part.items[index - self._starts[place]])
            if isinstance(part, Run)
            else part
        )

    def find(self, key: Hashable) -> int | None:
        for start, part in zip(self._starts, self.parts, strict=False):
            if isinstance(part, Row):
                if part.key == key:
                    return start
            elif (item := part.kind.item_of(key)) is not None and item in part.items:
                return start + part.items.index(item)
        return None

    def selectable_near(self, index: int, step: int) -> int | None:
        """The first row that can hold the cursor from `index` on, else the first behind it."""
        index = max(0, min(index, len(self) - 1))
        ahead, behind = range(index, len(self)), range(min(index, len(self) - 1), -1, -1)
        for way in (ahead, behind) if step > 0 else (behind, ahead):
            for candidate in way:
                if self[candidate].key is not None:
                    return candidate
        return None

    def filtered(self, query: str) -> Listing:
        """The rows that hold the query, under their headings."""
        parts: list[Part] = []
        last_heading: Row | None = None
        for part in self.parts:
            if isinstance(part, Run):
                part = Run(matching_items(part.items, part.kind.label, query), part.kind)
                if not part.items:
                    continue
            elif part.is_heading:
                last_heading = part
                continue
            elif part.key is None or query not in fold(query, part.text):
                continue
            parts += [last_heading, part] if last_heading else [part]
            last_heading = None
        return replace(self, parts=parts or [note("Nothing matches. Escape clears the filter.")])


def matching_items(items: Iterable[int], label: Callable[[int], str], query: str) -> list[int]:
    if query == query.lower():
        return [item for item in items if query in label(item).lower()]
    return [item for item in items if query in label(item)]
