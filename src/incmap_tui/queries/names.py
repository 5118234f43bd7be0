"""Which file owns a name, what an include is for, and who uses a header's names.

These can be asked of any project that has text. A file is read when a question first needs it,
and the reader is imported then too, which keeps it out of the launch.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

from incmap_tui.analysis.reach import depths
from incmap_tui.analysis.roles import role_of
from incmap_tui.c_text.directives import all_directives
from incmap_tui.model.errors import UserError
from incmap_tui.model.file_types import is_configuration_header, is_header, vendor_folder_of
from incmap_tui.model.graph import Edge
from incmap_tui.model.progress import with_progress
from incmap_tui.model.purposes import Purpose, Reason, UsedName
from incmap_tui.queries.costs import find_costs
from incmap_tui.queries.kept import kept_answer
from incmap_tui.queries.scope import Scope, project_wide
from incmap_tui.queries.source import has_any_text, open_source_text

if TYPE_CHECKING:
    from incmap_tui.c_text.owners import Owners
    from incmap_tui.c_text.purposes import Purposes

_FEWEST_KEPT = 10  # an answer about fewer files is as quickly found again


class NameReader(NamedTuple):
    """Each of these knows a file by its id."""

    text_of: Callable[[str], str]
    owners: Owners
    purposes: Purposes


class User(NamedTuple):
    node: int
    line: int  # of its first use


class NameUsers(NamedTuple):
    getting: int  # how many files include the header, directly or not
    by_name: dict[str, list[User]]  # every name that it declares, the most used first


@project_wide
def open_names(scope: Scope) -> NameReader:
    from incmap_tui.c_text.owners import Owners
    from incmap_tui.c_text.purposes import Purposes

    graph, source_text = scope.graph, scope.ask(open_source_text)
    text_of = cache(lambda file_id: source_text.plain_text(graph.by_id[file_id]))

    def includes_of(file_id: str) -> list[str]:
        return [graph.ids[node] for node in graph.includes[graph.by_id[file_id]]]

    # It is told of no files, so that a question about one include reads no others.
    owners = Owners((), text_of)
    has_text = cache(lambda file_id: source_text.has_text(graph.by_id[file_id]))
    return NameReader(text_of, owners, Purposes(owners, includes_of, has_text))


def require_text(scope: Scope, asker: str) -> None:
    if not scope.ask(has_any_text):
        raise UserError(f"{asker} reads the text of the files; give the checkout with --source DIR")


def find_owners(scope: Scope, name: str) -> list[int]:
    """List the files that define a name, as a macro or in a namespace."""
    from incmap_tui.c_text.owners import Owners

    if not scope.ask(has_any_text):
        return []
    graph = scope.graph
    owners = Owners([graph.ids[node] for node in graph.files()], scope.ask(open_names).text_of)
    return [graph.by_id[file_id] for file_id in owners.files_declaring(name, scope.progress)]


def find_purpose(scope: Scope, edge: Edge) -> Purpose:
    includer, included = (scope.graph.ids[node] for node in edge)
    return scope.ask(open_names).purposes.of(includer, included, scope.progress)


def find_purposes(scope: Scope, edges: tuple[Edge, ...]) -> dict[Edge, Purpose]:
    """Answer for many includes, and keep the answer for the next run."""

    def read() -> list[Purpose]:
        return [
            find_purpose(scope, e) for e in with_progress(edges, "Reading names", scope.progress)
        ]

    rows = read() if len(edges) < _FEWEST_KEPT else kept_answer(scope, f"purposes {edges}", read)
    return {
        edge: Purpose(Reason(reason), tuple(map(UsedName._make, used)))
        for edge, (reason, used) in zip(edges, rows, strict=True)
    }


def find_declaration(scope: Scope, node: int, name: str) -> int:
    """Return the line of a header that declares a name, or 0 if none is seen to."""
    from incmap_tui.c_text.top_level import line_declaring

    return line_declaring(scope.ask(open_names).text_of(scope.graph.ids[node]), name) or 0


def _read_users(scope: Scope, header: int, getting: list[int]) -> dict[str, list[User]]:
    from incmap_tui.c_text.tokens import words_in

    ids, (text_of, owners, purposes) = scope.graph.ids, scope.ask(open_names)
    guards = {directive.guard for directive in all_directives(text_of(ids[header]))}
    by_name: dict[str, list[User]] = {
        name: [] for name in sorted(owners.declared(ids[header]).names - guards)
    }
    for node in with_progress(getting, "Reading names", scope.progress):
        # Looking for the words is much quicker than reading the file.
        if not words_in(text_of(ids[node])).isdisjoint(by_name):
            for used in purposes.names_used(ids[node], ids[header]):
                if used.name in by_name:
                    by_name[used.name].append(User(node, used.line))
    return dict(sorted(by_name.items(), key=lambda entry: -len(entry[1])))


def find_name_users(scope: Scope, header: int) -> NameUsers:
    """Find which of a header's names are used, and by which of the files that get it."""
    graph = scope.graph
    getting = sorted(depths(graph.included_by, [header]).keys() - {header})
    if graph.is_external(header):
        return NameUsers(len(getting), {})
    read = partial(_read_users, scope, header, getting)
    by_name = read() if len(getting) < _FEWEST_KEPT else kept_answer(scope, f"users {header}", read)
    return NameUsers(len(getting), {n: list(map(User._make, own)) for n, own in by_name.items()})


def _is_there_for_names(scope: Scope, edge: Edge) -> bool:
    """Tell whether an include could be expected to have a name at all."""
    graph = scope.graph
    includer, included = (graph.ids[node] for node in edge)
    if not graph.is_written(edge) or role_of(graph, edge) or vendor_folder_of(includer):
        return False
    if not graph.is_external(edge[1]) and not is_header(included):
        return False
    return not is_configuration_header(included.strip("<>"))


def _read_nameless(scope: Scope) -> list[Edge]:
    graph, owners = scope.graph, scope.ask(open_names).owners
    wanted = [edge for edge in graph.edges() if _is_there_for_names(scope, edge)]
    return [
        edge
        for edge in with_progress(wanted, "Reading names", scope.progress)
        if not owners.only_gathers(graph.ids[edge[0]])
        and find_purpose(scope, edge).reason == Reason.NONE
    ]


@project_wide
def rank_nameless(scope: Scope) -> list[Edge]:
    """List the includes with no name seen, those that bring most to most roots first."""
    costs = scope.ask(find_costs, scope.graph)
    kept = kept_answer(scope, "nameless", partial(_read_nameless, scope))
    edges = [(includer, included) for includer, included in kept]
    return sorted(edges, key=lambda edge: -costs.cost[edge[1]] * costs.roots_reaching[edge[0]])
