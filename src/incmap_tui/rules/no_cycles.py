"""The project may have no cycle, but for deliberate pairs such as `x.h` and `x-inl.h`."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Annotated, Any

from incmap_tui.analysis.groups import Level
from incmap_tui.analysis.new_loops import find_new_loops
from incmap_tui.analysis.tangles import GroupGraph, Loop
from incmap_tui.model.file_types import is_source
from incmap_tui.model.graph import Edge, Known
from incmap_tui.model.option_values import KeyOrigin, Switch, is_list_of_strings
from incmap_tui.model.options import Option, Precedence
from incmap_tui.model.text import count_of
from incmap_tui.queries.structure import list_cycles
from incmap_tui.rules.checked import CheckedProject
from incmap_tui.rules.rule import Rule, RuleFailure


class _Levels(Switch):
    expected = 'true, false, or a list of "file", "component" and "folder"'

    def from_flag(self, parsed: bool) -> Any:
        return (Level.FILE,)

    def fits(self, saved: Any) -> bool:
        return isinstance(saved, bool) or (is_list_of_strings(saved) and set(saved) <= set(Level))

    def from_key(self, saved: bool | list[str], origin: KeyOrigin) -> tuple[Level, ...]:
        if isinstance(saved, bool):
            return (Level.FILE,) if saved else ()
        return tuple(map(Level, saved))


def _cycles(checked: CheckedProject, level: Level) -> GroupGraph:
    return checked.scope.ask(list_cycles, checked.graph, level).graph


def _failure(rule: str, message: str, cycles: GroupGraph, loop: Loop, at: Edge) -> RuleFailure:
    if cycles.groups.level == Level.FILE:
        chain = [cycles.groups.files[group][0] for group in loop.chain]
        return RuleFailure(rule, message, chain, include=at)
    behind = map(cycles.includes_behind, loop.links)
    steps = [at if at in includes else includes[0] for includes in behind]
    message += ": " + " → ".join(cycles.names_of(loop.chain))
    return RuleFailure(rule, message, list(at), include=at, steps=steps)


def _all_failures(checked: CheckedProject, level: Level) -> Iterator[RuleFailure]:
    cycles = _cycles(checked, level)
    for tangle in cycles.accidental:
        loop = cycles.first_loop(tangle, checked.scope.progress)
        message = f"cycle of {count_of(len(tangle.members), level)}"
        if level != Level.FILE and len(tangle.members) >= len(loop.chain):
            message += "; a shortest loop"
        yield _failure("cycle", message, cycles, loop, cycles.includes_behind(loop.cheapest)[0])


def _new_failures(checked: CheckedProject, level: Level) -> Iterator[RuleFailure]:
    assert checked.baseline is not None
    cycles, old = _cycles(checked, level), checked.baseline
    for loop in find_new_loops(cycles, old.whole_graph, old.graph, old.matched):
        includes = cycles.includes_behind(loop.cheapest)
        at = next((edge for edge in includes if edge in old.added_includes), includes[0])
        message = f"new cycle of {count_of(len(loop.links), level)}"
        yield _failure("new-cycle", message, cycles, loop, at)


def _files_that_could_close_a_cycle(checked: CheckedProject, level: Level) -> set[int]:
    graph, cycles = checked.graph, _cycles(checked, level)
    if level == Level.FOLDER:
        return set(graph.files())
    # One header that was not read may be included by another such file.
    unknown = [node for node in graph.files() if graph.known[node] == Known.SOME]
    maybe_included = set()
    if len(unknown) > 1:
        maybe_included = {node for node in unknown if not is_source(graph.names[node])}
    found = set()
    for files in cycles.groups.files:
        if any(graph.included_by[node] or node in maybe_included for node in files):
            found.update(files)
    return found


def _includes_on_cycles(checked: CheckedProject, level: Level) -> dict[Edge, str]:
    cycles, message = _cycles(checked, level), f"it is on a cycle of {level}s"
    links = cycles.links_on_cycles()
    return {include: message for link in links for include in cycles.includes_behind(link)}


@dataclass(frozen=True)
class NoNewCycles(Rule):
    """With a baseline, a new cycle of files fails whether or not `no-cycles` is set."""

    needs_baseline = True

    @property
    def is_on(self) -> bool:
        return True

    def find_failures(self, checked: CheckedProject) -> Iterator[RuleFailure]:
        if checked.baseline:
            yield from _new_failures(checked, Level.FILE)

    def files_in_reach(self, checked: CheckedProject) -> Collection[int]:
        return _files_that_could_close_a_cycle(checked, Level.FILE)

    def breaking_includes(self, checked: CheckedProject) -> dict[Edge, str]:
        return _includes_on_cycles(checked, Level.FILE)


@dataclass(frozen=True)
class NoCycles(Rule):
    levels: Annotated[
        tuple[Level, ...],
        Option(
            _Levels(),
            "--no-cycles",
            help="fail on any cycle of files but a deliberate pair",
            key="check.no-cycles",
            precedence=Precedence.FLAG_AFTER_KEY,
        ),
    ] = ()

    @property
    def is_on(self) -> bool:
        return bool(self.levels)

    @property
    def _smallest_first(self) -> list[Level]:
        return [level for level in Level if level in self.levels]

    def find_failures(self, checked: CheckedProject) -> Iterator[RuleFailure]:
        # One include often closes a cycle at several levels, and is reported at the smallest.
        reported: set[Edge | None] = set()
        find = _all_failures
        if checked.baseline:
            find = _new_failures
            reported.update(failure.include for failure in find(checked, Level.FILE))
        for level in self._smallest_first:
            for failure in find(checked, level):
                if failure.include not in reported:
                    reported.add(failure.include)
                    yield failure

    def files_in_reach(self, checked: CheckedProject) -> Collection[int]:
        return _files_that_could_close_a_cycle(checked, self._smallest_first[-1])

    def breaking_includes(self, checked: CheckedProject) -> dict[Edge, str]:
        found: dict[Edge, str] = {}
        for level in reversed(self._smallest_first):
            found.update(_includes_on_cycles(checked, level))
        return found

    def includes_to_allow(self, checked: CheckedProject) -> list[Edge]:
        """Starts with the largest groups, since their links also break the cycles of smaller."""
        found: list[Edge] = []
        for level in reversed(self._smallest_first):
            cycles = _cycles(replace(checked, allowed=checked.allowed.union(found)), level)
            for tangle in cycles.accidental:
                for link in cycles.links_to_break(tangle, checked.scope.progress):
                    found += cycles.includes_behind(link)
        return found
