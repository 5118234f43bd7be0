"""The lines about the total that head the screens of costs."""

from incmap_tui.analysis.costs import Weighting
from incmap_tui.explorer.content.rows import Row, wrap
from incmap_tui.explorer.interface import keys
from incmap_tui.explorer.interface.screen import PaneContext
from incmap_tui.queries.costs import find_roots
from incmap_tui.queries.scope import Scope, project_wide
from incmap_tui.queries.times import TimeSplit, split_time


def few_roots_rows(page: PaneContext) -> list[Row]:
    roots = page.workspace.if_ready(find_roots)
    if roots is None or not roots.caveat:
        return []
    return wrap(f"{roots.caveat} {keys.ROOTS}, then *, counts every file.", page.width, "likely")


@project_wide
def _split_after(scope: Scope, compiler_runs: int) -> TimeSplit:
    """The count makes it a new question after each run."""
    return split_time(scope)


def time_split_rows(page: PaneContext) -> list[Row]:
    workspace = page.workspace
    if not workspace.has_build:
        return []
    split = workspace.if_ready(_split_after, workspace.compiler_runs)
    return wrap(str(split), page.width) if split and split.sources else []


def total_rows(page: PaneContext, weighting: Weighting, before: int, after: int) -> list[Row]:
    total = (
        weighting.unit.amount(after) if before == after else weighting.unit.change(before, after)
    )
    return [
        *wrap(f"Total {total}", page.width, "bold"),
        *wrap(weighting.description, page.width),
        *few_roots_rows(page),
    ]
