"""Lines that several answers share."""

from collections.abc import Iterable, Sequence

from incmap_tui.analysis.reach import Trust
from incmap_tui.views.cells import wrap
from incmap_tui.views.rows import Row, note


def caveat_rows(trust: Trust, width: int) -> list[Row]:
    return [row for caveat in trust.caveats for row in wrap(caveat, width, "likely")]


def capped(
    rows: Iterable[Row], entries: Sequence[object], command: str, limit: int = 2000
) -> list[Row]:
    """`rows` may be lazy: only the first are drawn."""
    shown = [row for _, row in zip(range(limit), rows, strict=False)]
    if len(entries) > limit:
        shown.append(note(f"  and {len(entries) - limit:,} more: `incmap {command}` lists all"))
    return shown
