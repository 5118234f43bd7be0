"""A list of rows, drawn only as they come into view."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from incmap_tui.analysis.search import fold_case
from incmap_tui.explorer.content.base import GUTTER, Caption, Content, Cursor, CursorState
from incmap_tui.explorer.content.lines import Line, Span, crop, fit, squeeze, text_of, width_of
from incmap_tui.explorer.content.rows import Row, RowKey, note

_MIN_ASIDE = 12


class RunKind(NamedTuple):
    draw: Callable[[int], Row]
    label: Callable[[int], str]  # what a filter matches
    item_of: Callable[[RowKey], int | None]  # the inverse of a drawn row's key


class Run(NamedTuple):
    """Rows that are made only when they come into view."""

    items: Sequence[int]
    kind: RunKind


Part = Row | Run
Marker = Callable[[Row, Row], Span | None]
"""For a row and the cursor's row, what to show in place of the row's first span."""


def matching_items(items: Iterable[int], label: Callable[[int], str], query: str) -> list[int]:
    if query == query.lower():
        return [item for item in items if query in label(item).lower()]
    return [item for item in items if query in label(item)]


def fit_row(row: Row, width: int) -> list[Span]:
    if row.ruled:
        right: Line = [(" ", ""), *row.right] if row.right else ()
        return fit([*row.left, (" ", "")], right, width, ("─", "dim"))
    right_width = width_of(row.right)
    room = width - width_of(row.left) - right_width - 3
    left = row.left if room >= 0 else squeeze(row.left, width - right_width - bool(right_width))
    aside = crop([("  " + row.aside, "dim")], room + 2) if row.aside and room >= _MIN_ASIDE else []
    return fit([*left, *aside], row.right, width)


def _length(part: Part) -> int:
    return len(part.items) if isinstance(part, Run) else 1


def _entries(part: Part) -> int:
    if isinstance(part, Run):
        return len(part.items)
    return part.counts_as if part.key else 0


class Listing(Content):
    def __init__(
        self,
        parts: Sequence[Part],
        caption: Caption,
        *,
        start: RowKey | None = None,
        marker: Marker | None = None,
        guess: Callable[[str], list[Row]] = lambda query: [],
    ) -> None:
        """The cursor begins at `start`. `guess` gives rows for a filter that matches nothing."""
        self.parts = parts
        self.caption = caption
        self._start = start
        self._marker = marker
        self._guess = guess
        self._first_lines = [0, *accumulate(map(_length, parts))]
        self._entries_before = [0, *accumulate(map(_entries, parts))]
        self._drawn: dict[tuple[int, int], tuple[Row, list[Span]]] = {}  # by line and width

    def __len__(self) -> int:
        return self._first_lines[-1]

    def __getitem__(self, line: int) -> Row:
        place = bisect_right(self._first_lines, line) - 1
        part = self.parts[place]
        if isinstance(part, Run):
            return part.kind.draw(part.items[line - self._first_lines[place]])
        return part

    def find(self, key: RowKey) -> int | None:
        for first_line, part in zip(self._first_lines, self.parts, strict=False):
            if isinstance(part, Row):
                if part.key == key:
                    return first_line
            elif (item := part.kind.item_of(key)) is not None and item in part.items:
                return first_line + part.items.index(item)
        return None

    def _nearest(self, line: int, step: int) -> Cursor | None:
        """The first row that can hold the cursor from `line` on, else the first behind it."""
        line = max(0, min(line, len(self) - 1))
        down, up = range(line, len(self)), range(min(line, len(self) - 1), -1, -1)
        for lines in (down, up) if step > 0 else (up, down):
            for candidate in lines:
                if (row := self[candidate]).key is not None:
                    return Cursor(candidate, row)
        return None

    def locate(self, state: CursorState) -> Cursor | None:
        if key := state.key or self._start:
            if state.line < len(self) and (row := self[state.line]).key == key:
                return Cursor(state.line, row)
            if (line := self.find(key)) is not None:
                return Cursor(line, self[line])
        return self._nearest(state.line, 1)

    def move(self, cursor: Cursor, lines: int) -> Cursor:
        return self._nearest(cursor.line + lines, lines) or cursor

    def cursor_at(self, x: int, line: int, width: int, cursor: Cursor | None) -> Cursor | None:
        if line < len(self) and (row := self[line]).key:
            return Cursor(line, row)
        return None

    def position(self, cursor: Cursor) -> str:
        place = bisect_right(self._first_lines, cursor.line) - 1
        before = self._entries_before[place] + cursor.line - self._first_lines[place]
        total = self._entries_before[-1]
        return f"{min(before + 1, total):,} of {total:,}" if total > 1 else ""

    def draw(self, line: int, width: int, cursor: Cursor | None, *, focused: bool) -> Line:
        if (line, width) not in self._drawn:
            row = self[line]
            self._drawn[line, width] = row, fit_row(row, width - GUTTER)
        row, spans = self._drawn[line, width]
        if cursor and cursor.line == line:
            return [("›" + text_of(spans), "cursor")] if focused else [("›", "key"), *spans]
        mark = self._marker(row, cursor.row) if cursor and self._marker else None
        if mark and width_of([mark]) == width_of(spans[:1]):
            spans = [mark, *spans[1:]]
        return [(" ", ""), *spans]

    def filtered(self, query: str) -> Listing:
        """The rows that hold the query, under their headings."""
        sections: list[tuple[Row | None, list[Part]]] = [(None, [])]
        for part in self.parts:
            if isinstance(part, Run):
                if items := matching_items(part.items, part.kind.label, query):
                    sections[-1][1].append(Run(items, part.kind))
            elif part.heading:
                sections.append((part, []))
            elif part.key and query in fold_case(query, part.text):
                sections[-1][1].append(part)
        parts: list[Part] = []
        for title, matches in sections:
            if title and matches:
                parts.append(_filtered_heading(title, sum(map(_length, matches))))
            parts += matches
        parts = (
            parts or [*self._guess(query)] or [note("Nothing matches. Escape clears the filter.")]
        )
        listing = Listing(parts, self.caption, start=self._start, marker=self._marker)
        listing.opened_by_filter = self.opened_by_filter
        return listing


def _filtered_heading(row: Row, matches: int) -> Row:
    assert row.heading is not None
    text, count = row.heading
    shown = "" if count is None else f" ({matches:,} of {count:,})"
    return Row([(text, "heading"), (shown, "dim")], ruled=row.ruled)
