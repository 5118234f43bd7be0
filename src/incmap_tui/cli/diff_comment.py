"""A diff as a short comment for a pull request."""

from collections.abc import Iterator, Sequence

from incmap_tui.export.markdown import code, escaped
from incmap_tui.model.graph import Graph
from incmap_tui.model.text import count_of
from incmap_tui.model.units import Unit
from incmap_tui.queries.changes import Cause, Comparison

_ROWS = 5
_LONGEST_CHAIN = 8


def place_of(graph: Graph, cause: Cause) -> str:
    line = graph.lines.get(cause.edge)
    return graph.ids[cause.edge[0]] + (f":{line}" if line else "")


def _cause_line(graph: Graph, cause: Cause, unit: Unit) -> str:
    line = f"- +{unit.amount(cause.adds)}: {code(place_of(graph, cause))}"
    line += f" includes {code(graph.ids[cause.edge[1]])}"
    if condition := graph.conditions.get(cause.edge):
        line += f", under {code(condition)}"
    return line + (" (likely: the file is a guess)" if graph.is_likely(cause.edge) else "")


def _list(title: str, lines: list[str]) -> Iterator[str]:
    if lines:
        yield from ("", title, "", *lines[:_ROWS])
    if len(lines) > _ROWS:
        yield f"- and {len(lines) - _ROWS:,} more"


def diff_comment(comparison: Comparison, causes: Sequence[Cause]) -> str:
    changes, weighting = comparison.changes, comparison.weighting
    graph, unit = changes.new, weighting.unit
    added, removed = len(changes.added_includes), len(changes.removed_includes)
    loops = []
    for cycle in changes.new_cycles:
        names = [code(graph.ids[node]) for node in cycle.chain[:_LONGEST_CHAIN]]
        loops.append("- " + " → ".join(names + ["…"] * (len(cycle.chain) > _LONGEST_CHAIN)))
    caveats = [weighting.description, comparison.mismatch, *changes.trust.caveats]
    lines = [
        f"### Include cost: {unit.change(changes.total_before, changes.total_after)}",
        "",
        f"{count_of(added, 'include')} added, {removed:,} removed.",
        *_list("Added includes that cost most:", [_cause_line(graph, c, unit) for c in causes]),
        *_list("New cycles:", loops),
        "",
        escaped(" ".join(filter(None, caveats))),
    ]
    return "\n".join(lines) + "\n"
