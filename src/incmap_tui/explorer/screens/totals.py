"""The lines about the total that head the screens of costs."""

from incmap_tui.analysis.costs import Weighting
from incmap_tui.explorer.content.rows import Row, wrap


def total_rows(weighting: Weighting, before: int, after: int, width: int) -> list[Row]:
    total = weighting.amount(after) if before == after else weighting.change(before, after)
    return [*wrap(f"Total {total}", width, "bold"), *wrap(weighting.description, width)]
