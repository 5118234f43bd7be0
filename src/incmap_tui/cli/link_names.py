"""What `--names` adds to `deps` and `rdeps`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from incmap_tui.cli.context import Context
from incmap_tui.model.graph import Direction, Edge, Graph
from incmap_tui.model.purposes import FROM_THE_TEXT, NAMES_UNKNOWN, Purpose, Reason
from incmap_tui.model.text import count_of

if TYPE_CHECKING:
    from incmap_tui.queries.names import NameUsers

_NAMES_SHOWN = 4


class LinkNames(NamedTuple):
    """Without the flag, all three are empty."""

    fields: dict[str, object]
    remarks: dict[Edge, str]
    closing_lines: list[str]


def _user_lines(users: NameUsers) -> Iterator[str]:
    getting = count_of(users.getting, "file")
    yield f"\nIts names, and how many of the {getting} that get it use each:"
    yield from (f"{len(files):7,}  {name}" for name, files in users.by_name.items())


def _fields(graph: Graph, purposes: dict[Edge, Purpose], direction: Direction) -> dict[str, object]:
    names: dict[str, list[str]] = {}
    reasons: dict[str, str] = {}
    for (includer, included), purpose in purposes.items():
        neighbour = graph.ids[includer if direction else included]
        # With several files to start from, a neighbour has the names of them all.
        if not names.get(neighbour):
            reasons[neighbour] = purpose.reason.value
        names[neighbour] = list(dict.fromkeys([*names.get(neighbour, ()), *purpose.names]))
    return {"names": names, "used_for": reasons}


def link_names(
    context: Context, starts: tuple[int, ...], graph: Graph, direction: Direction
) -> LinkNames:
    """Read the names on the links between some files and their direct neighbours."""
    if not context.args.names:
        return LinkNames({}, {}, [])
    from incmap_tui.queries.names import find_name_users, find_purposes, require_text

    scope, neighbours = context.scope, graph.neighbours(direction)
    require_text(scope, "--names")
    edges = tuple(direction.edge(start, other) for start in starts for other in neighbours[start])
    purposes = scope.ask(find_purposes, edges)
    fields, lines = _fields(graph, purposes, direction), list[str]()
    if direction == Direction.INCLUDED_BY and len(starts) == 1:
        users = scope.ask(find_name_users, starts[0])
        if users.by_name:
            fields["users"] = {
                name: [graph.ids[user.node] for user in files]
                for name, files in users.by_name.items()
            }
            lines += _user_lines(users)
    if any(purpose.reason != Reason.UNKNOWN for purpose in purposes.values()):
        lines.append(f"\n{FROM_THE_TEXT}")
    remarks = {edge: each.words(_NAMES_SHOWN) or NAMES_UNKNOWN for edge, each in purposes.items()}
    return LinkNames(fields, remarks, lines)
