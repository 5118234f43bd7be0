"""The lines about the total that head the screens of costs."""

from incmap_tui.analysis.costs import Weighting
from incmap_tui.explorer.content.rows import Row, wrap
from incmap_tui.explorer.interface import keys
from incmap_tui.explorer.interface.screen import PaneContext
from incmap_tui.queries.costs import find_roots


def few_roots_rows(page: PaneContext) -> list[Row]:
    roots = page.workspace.if_ready(find_roots)
    if roots is None or not roots.caveat:
        return []
    return wrap(f"{roots.caveat} {keys.ROOTS}, then *, counts every file.", page.width, "likely")


def total_rows(page: PaneContext, weighting: Weighting, before: int, after: int) -> list[Row]:
    total = (
        weighting.unit.amount(after) if before == after else weighting.unit.change(before, after)
    )
    return [
        *wrap(f"Total {total}", page.width, "bold"),
        *wrap(weighting.description, page.width),
        *few_roots_rows(page),
    ]
