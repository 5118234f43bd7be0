"""What a question is about, and how one query asks another.

A query is a function of a `Scope` and some hashable arguments. It never returns None.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, TypeVarTuple

from incmap_tui.analysis.selection import product_of, without_globs
from incmap_tui.model.graph import Graph
from incmap_tui.model.progress import Progress, no_progress
from incmap_tui.model.project import Project
from incmap_tui.model.settings import Settings
from incmap_tui.model.units import Unit

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")
Query = TypeVar("Query", bound=Callable[..., object])

_PROJECT_WIDE: set[Callable[..., object]] = set()
_TIMING: set[Callable[..., object]] = set()


def project_wide(query: Query) -> Query:
    """Marks a query whose work grows with the whole project, so that it may take long."""
    _PROJECT_WIDE.add(query)
    return query


def times_compilers(query: Query) -> Query:
    """Marks a project-wide query that must not be paused, and must clean up before an exit."""
    _TIMING.add(query)
    return project_wide(query)


class QueryCall(NamedTuple):
    query: Callable[..., Any]
    arguments: tuple[object, ...]

    @property
    def is_project_wide(self) -> bool:
        return self.query in _PROJECT_WIDE

    @property
    def times_compilers(self) -> bool:
        return self.query in _TIMING


class Scope:
    """Answers each question once, in the caller's thread."""

    def __init__(
        self,
        project: Project,
        settings: Settings,
        progress: Progress = no_progress,
        graph: Graph | None = None,
    ) -> None:
        self.project = project
        self.settings = settings
        self.progress = progress
        # Without the excluded files, and before any cuts.
        self.graph = self._without_excluded() if graph is None else graph
        self._answers: dict[QueryCall, Any] = {}

    def _without_excluded(self) -> Graph:
        graph = without_globs(self.with_excluded, self.settings.exclude)
        return product_of(graph) if self.settings.product_only else graph

    @property
    def with_excluded(self) -> Graph:
        graph = self.project.graph
        return graph.unconditional if self.settings.hide_conditional else graph

    def weighed_in(self, unit: Unit) -> Scope:
        settings = self.settings._replace(weight=unit.name)
        return Scope(self.project, settings, self.progress, self.graph)

    def with_graph(self, graph: Graph) -> Scope:
        return Scope(self.project, self.settings, self.progress, graph)

    def ask(self, query: Callable[[Scope, *Arguments], T], *arguments: *Arguments) -> T:
        answer: T = self._answer(QueryCall(query, arguments))
        return answer

    def _answer(self, call: QueryCall) -> Any:
        if call not in self._answers:
            self._answers[call] = call.query(self, *call.arguments)
        return self._answers[call]
