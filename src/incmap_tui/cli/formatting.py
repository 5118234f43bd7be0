"""Text and JSON for the things that several commands print."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from incmap_tui.analysis.reach import spanning_tree
from incmap_tui.model.graph import Direction, Edge, Graph
from incmap_tui.model.text import count_of, first_few
from incmap_tui.model.units import Unit
from incmap_tui.queries.dependencies import Dependencies

if TYPE_CHECKING:
    from incmap_tui.analysis.cycles import Cycle

_TREE_MARKS = {"": "", "repeat": "  (*)", "cycle": "  (cycle)"}
_COST_FIELDS = (
    "total",
    "total_before",
    "total_after",
    "before",
    "after",
    "saves",
    "net_saves",
    "added",
    "adds",
    "pulls_in",
)
_MAX_INDENT = 40  # levels; deeper lines carry their depth, so that output stays linear


def with_numbers(value: Any, unit: Unit, name: str = "") -> Any:
    """A command's JSON, with each cost in the unit itself, and not in its steps."""
    if isinstance(value, dict):
        return {key: with_numbers(inner, unit, key) for key, inner in value.items()}
    if isinstance(value, list) and unit.steps > 1:
        return [with_numbers(inner, unit) for inner in value]
    return unit.number(value) if name in _COST_FIELDS and isinstance(value, int) else value


def ids_of(graph: Graph, nodes: Iterable[int]) -> list[str]:
    return [graph.ids[node] for node in nodes]


def edge_marks(graph: Graph, edge: Edge) -> str:
    """Whether it is only likely, and the `#if` that it stands under."""
    condition = f"  [{graph.conditions[edge]}]" if edge in graph.conditions else ""
    return ("  ~likely" if graph.is_likely(edge) else "") + condition


def edge_text(graph: Graph, edge: Edge) -> str:
    return f"{graph.ids[edge[0]]} → {graph.ids[edge[1]]}{edge_marks(graph, edge)}"


def include_place(graph: Graph, edge: Edge) -> str:
    """Names the includer, with the line where that is known."""
    line = graph.lines.get(edge)
    return graph.ids[edge[0]] + (f":{line}" if line else "")


def include_text(graph: Graph, edge: Edge) -> str:
    return f"{include_place(graph, edge)} → {graph.ids[edge[1]]}{edge_marks(graph, edge)}"


def chain_lines(graph: Graph, chain: Sequence[int]) -> list[str]:
    steps = (f"  → {graph.ids[edge[1]]}{edge_marks(graph, edge)}" for edge in pairwise(chain))
    return [*(f"  {graph.ids[first]}" for first in chain[:1]), *steps]


def tree_lines(
    graph: Graph,
    root: int,
    direction: Direction,
    limit: int | None,
    remarks: Mapping[Edge, str] = {},
) -> Iterator[str]:
    guides: list[str] = []
    repeats = False
    for line in spanning_tree(graph.neighbours(direction), root, limit):
        if line.parent is None:
            yield graph.ids[root]
            continue
        del guides[line.depth - 1 :]
        indent = "".join(guides[:_MAX_INDENT]) + ("└─ " if line.last else "├─ ")
        level = f"[{line.depth}] " if line.depth > _MAX_INDENT else ""
        mark = _TREE_MARKS[line.mark]
        if graph.likely_edges or graph.conditions:
            mark = edge_marks(graph, direction.edge(line.parent, line.node)) + mark
        if remarks and (remark := remarks.get(direction.edge(line.parent, line.node))):
            mark += f"  {remark}"
        yield f"{indent}{level}{graph.ids[line.node]}{mark}"
        guides.append("   " if line.last else "│  ")
        repeats |= line.mark == "repeat"
    if repeats:
        yield "(*) is expanded at another place in the tree."


def dependency_fields(graph: Graph, start: int, found: Dependencies) -> dict[str, object]:
    return {
        "file": graph.ids[start],
        "direct": ids_of(graph, found.direct),
        "all": ids_of(graph, found.reach.nodes()),
    }


def dependency_counts(found: Dependencies, direction: Direction, limit: int | None) -> str:
    at_least = "" if found.reach.trust.complete else "at least "
    direct = count_of(len(found.direct), "file")
    text = f"\n{direction.words.capitalize()} {at_least}{direct} directly"
    if limit == 1:
        return f"{text}."
    extent = f"within {limit} steps" if limit else "in all"
    return f"{text}, {at_least}{found.reach.others:,} {extent}."


def cycle_fields(graph: Graph, cycle: Cycle) -> dict[str, object]:
    return {
        "files": ids_of(graph, cycle.files),
        "chain": ids_of(graph, cycle.chain),
        "deliberate": cycle.deliberate,
    }


def cycle_lines(graph: Graph, cycle: Cycle) -> Iterator[str]:
    if len(cycle.files) == 1:
        yield f"\n{graph.ids[cycle.files[0]]} includes itself."
        return
    kind = "Deliberate pair" if cycle.deliberate else "Cycle"
    yield f"\n{kind} of {len(cycle.files):,} files; a shortest loop:"
    yield from chain_lines(graph, cycle.chain)
    if rest := cycle.files_off_chain():
        yield f"  also in the cycle: {first_few(ids_of(graph, rest), 20)}"


def section_lines(heading: str, entries: list[str]) -> Iterator[str]:
    if entries:
        yield f"\n{heading} ({len(entries):,})"
        yield from (f"  {entry}" for entry in entries)
