"""The lines about the total that head the screens of costs."""

from incmap_tui.analysis.costs import Weighting
from incmap_tui.explorer.content.rows import Row, wrap
from incmap_tui.explorer.interface import keys
from incmap_tui.explorer.interface.screen import PaneContext
from incmap_tui.model.units import SECONDS
from incmap_tui.queries.costs import find_roots, qualified_total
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


def summed_over(weighting: Weighting) -> str:
    """The words after a total. The load report has the whole method."""
    text = f"over {weighting.counted_roots}"
    if weighting.unit == SECONDS:
        return f"{text}; a header's part is an estimate"
    return f"{text}, an estimate" if weighting.is_estimate else text


def total_rows(page: PaneContext, weighting: Weighting, before: int, after: int) -> list[Row]:
    total = (
        weighting.unit.amount(after) if before == after else weighting.unit.change(before, after)
    )
    lead = f"Total {qualified_total(page.workspace.graph, weighting, total)}"
    rest = f" {summed_over(weighting)}"
    rows = [Row([(lead, "bold"), (rest, "dim")])]
    if len(lead + rest) > page.width:
        rows = wrap(lead + rest, page.width, "bold")
    return [*rows, *few_roots_rows(page)]
