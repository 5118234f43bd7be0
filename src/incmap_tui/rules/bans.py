"""What the rules share that keep some files from including others."""

from abc import abstractmethod
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar, NamedTuple

from incmap_tui.analysis.compiled import as_compiled
from incmap_tui.model.graph import Direction, Edge, Graph
from incmap_tui.rules.checked import Baseline, CheckedProject
from incmap_tui.rules.rule import Rule, RuleFailure

_TAIL_REPEATED = 20  # steps


class Ban(NamedTuple):
    guarded: frozenset[int]
    banned: dict[int, str]  # each with the message for a chain that ends there
    passable: frozenset[int]  # a chain from a guarded file to a banned one may lead through these


class _Routes:
    """These are all the ways from a ban's guarded files to its banned ones."""

    def __init__(self, graph: Graph, ban: Ban) -> None:
        if any(not ban.passable.isdisjoint(graph.includes[node]) for node in ban.guarded):
            graph = as_compiled(graph, ban.guarded, Direction.INCLUDES)
        self.graph = graph
        self.reached = sorted(ban.guarded)
        self._came_from: dict[int, int] = {}
        for node in self.reached:
            for other in graph.includes[node]:
                if other in ban.passable and other not in self._came_from:
                    self._came_from[other] = node
                    self.reached.append(other)
        self._steps_to_go = dict.fromkeys(ban.banned, 0)
        self._messages = dict(ban.banned)
        self._next: dict[int, int] = {}
        queue = list(ban.banned) if self._came_from else []
        for node in queue:
            for other in graph.included_by[node]:
                if other in self._came_from and other not in self._steps_to_go:
                    self._steps_to_go[other] = self._steps_to_go[node] + 1
                    self._messages[other], self._next[other] = self._messages[node], node
                    queue.append(other)
        self._shown: set[int] = set()

    def includes(self) -> dict[Edge, str]:
        """Gives each include on some way, with its message. Those of guarded files come first."""
        return {
            (node, other): self._messages[other]
            for node in self.reached
            for other in self.graph.includes[node]
            if other in self._messages and other != node and not self.graph.is_external(node)
        }

    def failure_at(self, rule: str, include: Edge) -> RuleFailure:
        """Gives a shortest chain through the include."""
        chain = [include[0]]
        while chain[-1] in self._came_from:
            chain.append(self._came_from[chain[-1]])
        chain = [*reversed(chain), include[1]]
        while steps := self._steps_to_go[chain[-1]]:
            # Many long chains with one tail would make the output grow with its square.
            if steps > _TAIL_REPEATED and chain[-1] in self._shown:
                break
            self._shown.add(chain[-1])
            chain.append(self._next[chain[-1]])
        return RuleFailure(rule, self._messages[include[1]], chain, steps > 0, include)


@dataclass(frozen=True)
class BanRule(Rule):
    name: ClassVar[str]  # as the JSON has it

    @abstractmethod
    def bans_in(self, checked: CheckedProject, baseline: Baseline | None = None) -> Iterable[Ban]:
        """Gives the bans by today's nodes, or by those of the baseline if that is given."""

    def find_failures(self, checked: CheckedProject) -> Iterator[RuleFailure]:
        if checked.baseline:
            yield from self._new_failures(checked, checked.baseline)
            return
        for ban in self.bans_in(checked):
            routes = _Routes(checked.graph, ban)
            for include in routes.includes():
                if include[0] in ban.guarded:
                    yield routes.failure_at(self.name, include)

    def _new_failures(self, checked: CheckedProject, baseline: Baseline) -> Iterator[RuleFailure]:
        old: set[Edge] = set()
        for ban in self.bans_in(checked, baseline):
            old |= baseline.as_today(_Routes(baseline.graph, ban).includes())
        for ban in self.bans_in(checked):
            routes = _Routes(checked.graph, ban)
            new = [include for include in routes.includes() if include not in old]
            if not new:
                continue
            added = [include for include in new if include in baseline.added_includes]
            # What breaks the ban even without the added includes comes from a file that moved.
            unchanged = _Routes(checked.graph.without(added), ban)
            moved = [include for include in unchanged.includes() if include not in old]
            yield from self._one_for_each_chain(routes, added)
            yield from self._one_for_each_chain(unchanged, moved)

    def _one_for_each_chain(self, routes: _Routes, includes: list[Edge]) -> Iterator[RuleFailure]:
        shown: set[Edge] = set()
        for include in includes:
            if include not in shown:
                failure = routes.failure_at(self.name, include)
                shown.update(pairwise(failure.chain))
                yield failure

    def files_in_reach(self, checked: CheckedProject) -> Collection[int]:
        bans = self.bans_in(checked)
        return {node for ban in bans for node in _Routes(checked.graph, ban).reached}

    def breaking_includes(self, checked: CheckedProject) -> dict[Edge, str]:
        found: dict[Edge, str] = {}
        for ban in self.bans_in(checked):
            found.update(_Routes(checked.graph, ban).includes())
        return found
