"""What does the project cost, and which files weigh most?

Every command asks for the roots, so the readers of git, times and text are imported when used.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from incmap_tui.analysis.costs import (
    ADDED_ORDER,
    SOURCE_FILES,
    Costs,
    Weighting,
    choose_roots,
    count_roots,
    make_weighting,
    measure_costs,
    sort_by_weight,
)
from incmap_tui.analysis.reach import depths, trust_in_whole
from incmap_tui.analysis.savings import Falls, all_falls
from incmap_tui.analysis.selection import matching
from incmap_tui.model.errors import UserError
from incmap_tui.model.evidence import Trust
from incmap_tui.model.graph import Graph, Known
from incmap_tui.model.project import Project
from incmap_tui.model.settings import Settings
from incmap_tui.model.text import count_of
from incmap_tui.model.units import BYTES, CHURN, FILES, LINES, SECONDS, UNITS, Unit, unit_named
from incmap_tui.queries.scope import Scope, project_wide

_FEW_ROOTS = 0.05  # of the files


class Roots(NamedTuple):
    nodes: frozenset[int]
    rule: str
    caveat: str  # where they are a tiny part of the project

    @property
    def counted(self) -> str:
        return count_roots(len(self.nodes), self.rule)

    def share(self, count: int, trust: Trust) -> str:
        """Say how many of the roots some answer has, as in "3 of 9 source files"."""
        text = f"{count:,} of {self.counted}"
        if self.rule != SOURCE_FILES:
            text += f" ({self.rule})"
        return text if trust.complete else f"at least {text}"

    @property
    def caveat_with_flag(self) -> str:
        return f"{self.caveat} --roots '*' counts every file." if self.caveat else ""


class Measured(NamedTuple):
    weights: Sequence[int | None]
    method: str = ""


class Heaviest(NamedTuple):
    nodes: list[int]
    weighting: Weighting
    costs: Costs
    uncut_costs: Costs
    trust: Trust


@project_wide
def find_roots(scope: Scope) -> Roots:
    nodes, rule = choose_roots(scope.graph, scope.settings.roots, scope.progress)
    graph, caveat = scope.graph, ""
    files = len(graph.files())
    if rule == SOURCE_FILES and len(nodes) < files * _FEW_ROOTS:
        reached = sum(not graph.is_external(node) for node in depths(graph.includes, nodes))
        if 2 * reached < files:
            roots = count_roots(len(nodes), rule)
            caveat = f"The roots are only {roots}, reaching {reached:,} of {files:,} files."
    return Roots(frozenset(nodes), rule, caveat)


def unit_for(settings: Settings, graph: Graph) -> Unit:
    if settings.weight:
        return unit_named(settings.weight)
    return next((unit for unit in (BYTES, LINES) if unit.name in graph.weights), FILES)


def qualified_total(graph: Graph, weighting: Weighting, total: str) -> str:
    """Put "at least" before a total, if some files' includes are not all known."""
    is_lower_bound = graph.least_known < Known.ALL and not weighting.is_estimate
    return f"at least {total}" if is_lower_bound else total


def units_of(project: Project, settings: Settings) -> list[Unit]:
    """Those that this project can be weighed in."""
    from incmap_tui.queries.history import has_history

    # Seconds take long to measure, so they are no step on the way to another unit.
    given = (u for u in UNITS.values() if u.is_given_by(project) or u.name == settings.weight)
    return [unit for unit in given if unit != CHURN or has_history(project, settings)]


def _count_changes(scope: Scope) -> Measured:
    from incmap_tui.queries.history import count_changes

    counts, history = scope.ask(count_changes)
    method = f"Each file counts once for each of {history.span} that changed it."
    return Measured(counts, f"{method} {history.caveat}".rstrip())


def _time_parsing(scope: Scope) -> Measured:
    from incmap_tui.queries.times import measure_parse_times

    weights, failed = scope.ask(measure_parse_times)
    method = "CPU time to parse them; a header's part is an estimate."
    if failed:
        method += f" {count_of(failed, 'file')} failed, and the total lacks their own time."
    return Measured(weights, method)


def _measure(scope: Scope, unit: Unit, *, is_baseline: bool) -> Measured:
    """For a unit that the graph was loaded without."""
    if unit == FILES:
        return Measured(())
    if unit == LINES:
        from incmap_tui.sources.source_text import SourceText

        # The source tree is today's, so it cannot say how long a baseline's files were.
        text = SourceText(scope.project, scope.settings.source)
        return Measured(text.count_lines(scope.progress, listings_only=is_baseline))
    if unit not in _MEASURES:
        flags = " or ".join(f"--{source}" for source in unit.sources)
        givers = " or a ".join(unit.sources)
        raise UserError(f"only a {givers} gives {unit.name}: add {flags}, or use --weight files")
    # A baseline's files take the weights of today's, when the two are compared.
    return Measured([0] * len(scope.graph)) if is_baseline else _MEASURES[unit](scope)


_MEASURES: dict[Unit, Callable[[Scope], Measured]] = {CHURN: _count_changes, SECONDS: _time_parsing}


@project_wide
def find_weighting(scope: Scope, *, is_baseline: bool = False) -> Weighting:
    settings, unit = scope.settings, unit_for(scope.settings, scope.graph)
    given = scope.graph.weights.get(unit.name)
    weights, method = (
        _measure(scope, unit, is_baseline=is_baseline) if given is None else (given, "")
    )
    # The roots need to match only today's files.
    is_rootless = is_baseline and settings.roots and not matching(scope.graph, settings.roots)
    globs = () if is_rootless else settings.roots
    weighting = make_weighting(
        scope.graph, globs, unit, weights, scope.progress, all_branches=settings.all_branches
    )
    if is_rootless:
        weighting = replace(weighting, roots=[])
    return replace(weighting, method=method)


@project_wide
def find_costs(scope: Scope, graph: Graph) -> Costs:
    return measure_costs(graph, scope.ask(find_weighting), scope.progress)


@project_wide
def find_falls(scope: Scope, graph: Graph) -> Falls:
    return all_falls(graph, scope.ask(find_weighting), scope.progress)


@project_wide
def find_heaviest(scope: Scope, graph: Graph, order: str) -> Heaviest:
    costs = scope.ask(find_costs, graph)
    if order == ADDED_ORDER:  # it takes a walk from each root, so the other orders do without
        costs = replace(costs, added=scope.ask(find_falls, graph).added)
    nodes = sort_by_weight(graph, costs, order)
    if scope.graph.has_system_headers and not scope.settings.system_headers:
        nodes = [node for node in nodes if not scope.graph.is_folded(node)]
    return Heaviest(
        nodes=nodes,
        weighting=scope.ask(find_weighting),
        costs=costs,
        uncut_costs=scope.ask(find_costs, scope.graph),
        trust=trust_in_whole(scope.graph),
    )
