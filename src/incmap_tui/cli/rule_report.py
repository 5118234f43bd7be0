"""The failures of rules as text, and as JSON."""

import os
from collections.abc import Iterator

from incmap_tui.cli.formatting import chain_lines, edge_marks, ids_of, include_text
from incmap_tui.model.graph import Graph
from incmap_tui.model.text import clean
from incmap_tui.rules.rule import RuleFailure
from incmap_tui.storage.project_file import FILE_NAME


def place_of_failure(graph: Graph, failure: RuleFailure) -> tuple[str | None, int | None]:
    """Returns the file and the line, each where it is known."""
    if failure.settings_line:
        return FILE_NAME, failure.settings_line
    if failure.include:
        return graph.ids[failure.include[0]], graph.lines.get(failure.include)
    return None, None


def failure_fields(graph: Graph, failure: RuleFailure) -> dict[str, object]:
    file, line = place_of_failure(graph, failure)
    fields: dict[str, object] = {
        "rule": failure.rule,
        "message": failure.message,
        "chain": ids_of(graph, failure.chain),
        "joins_earlier": failure.joins_earlier,
        "file": file,
        "line": line,
        "include": ids_of(graph, failure.include) if failure.include else None,
    }
    if failure.steps:
        fields["steps"] = [ids_of(graph, step) for step in failure.steps]
    return fields


def _from_here(folder: str, file: str) -> str:
    """An editor follows a path from the current folder."""
    if not (folder and os.path.lexists(os.path.join(folder, file))):
        return file
    way = os.path.relpath(folder)
    if way.startswith("..") and way.strip("./"):  # neither above nor below the current folder
        return clean(os.path.join(folder, file))
    return clean(os.path.relpath(os.path.join(folder, file)))


def failure_lines(
    graph: Graph, failure: RuleFailure, checkout: str, settings_folder: str
) -> Iterator[str]:
    yield f"FAIL: {clean(failure.message)}"
    if failure.settings_line:
        yield f"{_from_here(settings_folder, FILE_NAME)}:{failure.settings_line}: has the entry"
    include = failure.include
    line = graph.lines.get(include) if include else None
    if include and line:
        source, target = ids_of(graph, include)
        place = f"{_from_here(checkout, source)}:{line}"
        yield f"{place}: includes {target}{edge_marks(graph, include)}"
    if failure.steps:
        yield from (f"  {include_text(graph, step)}" for step in failure.steps)
    elif not line or len(failure.chain) > 2 or failure.joins_earlier:
        yield from chain_lines(graph, failure.chain)
    if failure.joins_earlier:
        yield "  → and on, as above"
