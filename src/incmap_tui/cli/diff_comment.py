"""A diff as a short comment for a pull request."""

from collections.abc import Iterator, Sequence

from incmap_tui.cli.formatting import include_place
from incmap_tui.cli.rule_report import place_of_failure
from incmap_tui.export.markdown import code, escaped
from incmap_tui.model.graph import Graph
from incmap_tui.model.text import clean_prose, count_of
from incmap_tui.model.units import Unit
from incmap_tui.queries.changes import Cause, Comparison
from incmap_tui.rules.rule import RuleFailure

_ROWS = 5
_VIOLATIONS = 20
_LONGEST_CHAIN = 8


def _cause_line(graph: Graph, cause: Cause, unit: Unit) -> str:
    line = f"- +{unit.amount(cause.adds)}: {code(include_place(graph, cause.edge))}"
    line += f" includes {code(graph.ids[cause.edge[1]])}"
    if condition := graph.conditions.get(cause.edge):
        line += f", under {code(condition)}"
    return line + (" (likely: the file is a guess)" if graph.is_likely(cause.edge) else "")


def _violation_line(graph: Graph, failure: RuleFailure) -> str:
    file, line = place_of_failure(graph, failure)
    if failure.include:
        place = code(include_place(graph, failure.include))
        return f"- {place} includes {code(graph.ids[failure.include[1]])}: {code(failure.message)}"
    place = code(f"{file}:{line}") + ": " if file else ""
    return f"- {place}{code(failure.message)}"


def _list(title: str, lines: list[str], rows: int = _ROWS) -> Iterator[str]:
    if lines:
        yield from ("", title, "", *lines[:rows])
    if len(lines) > rows:
        yield f"- and {len(lines) - rows:,} more"


def diff_comment(
    comparison: Comparison,
    causes: Sequence[Cause],
    failures: Sequence[RuleFailure] = (),
    why_unchecked: str = "",
) -> str:
    changes, weighting = comparison.changes, comparison.weighting
    graph, unit = changes.new, weighting.unit
    added, removed = len(changes.added_includes), len(changes.removed_includes)
    loops = []
    for cycle in changes.new_cycles:
        names = [code(graph.ids[node]) for node in cycle.chain[:_LONGEST_CHAIN]]
        loops.append("- " + " → ".join(names + ["…"] * (len(cycle.chain) > _LONGEST_CHAIN)))
    in_new_cycle = {node for cycle in changes.new_cycles for node in cycle.chain}
    violations = []
    for failure in failures:
        is_cycle_of_files = failure.rule == "new-cycle" and not failure.steps
        if not (is_cycle_of_files and in_new_cycle.issuperset(failure.chain)):
            violations.append(_violation_line(graph, failure))
    unchecked = [f"- {code(clean_prose(why_unchecked))}"] if why_unchecked else []
    caveats = [weighting.description, comparison.mismatch, *changes.trust.caveats]
    lines = [
        f"### Include cost: {unit.change(changes.total_before, changes.total_after)}",
        "",
        f"{count_of(added, 'include')} added, {removed:,} removed.",
        *_list("Added includes that cost most:", [_cause_line(graph, c, unit) for c in causes]),
        *_list("New cycles:", loops),
        *_list("New violations of the rules:", violations, _VIOLATIONS),
        *_list("The rules were not checked:", unchecked),
        "",
        escaped(" ".join(filter(None, caveats))),
    ]
    return "\n".join(lines) + "\n"
