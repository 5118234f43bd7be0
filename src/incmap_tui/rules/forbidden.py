"""Some files may not include some others, directly or by way of more."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from incmap_tui.analysis.compiled import as_compiled
from incmap_tui.analysis.reach import depths
from incmap_tui.analysis.selection import matching
from incmap_tui.model.errors import UserError
from incmap_tui.model.graph import Direction, Graph
from incmap_tui.model.option_values import GlobPairs, Switch
from incmap_tui.model.options import Option
from incmap_tui.queries.changes import Comparison
from incmap_tui.queries.scope import Scope
from incmap_tui.rules.rule import Rule, RuleFailure

_TAIL_REPEATED = 20  # steps


@dataclass(frozen=True)
class ForbiddenIncludes(Rule):
    bans: Annotated[
        tuple[tuple[str, str], ...],
        Option(
            GlobPairs(),
            "--forbid",
            metavar=("FROM", "TO"),
            help="fail if a file matching the glob FROM reaches one matching TO",
            key="check.forbid",
        ),
    ] = ()
    direct_only: Annotated[
        bool,
        Option(
            Switch(),
            "--direct",
            help="--forbid counts direct includes only",
            key="check.direct",
        ),
    ] = False

    @property
    def is_on(self) -> bool:
        return bool(self.bans)

    def find_failures(self, scope: Scope, comparison: Comparison | None) -> Iterator[RuleFailure]:
        for from_glob, to_glob in self.bans:
            if not matching(scope.graph, [from_glob]):  # such a rule could never fail
                raise UserError(f"--forbid: {from_glob} matches no file")
            yield from self._failures_of_ban(scope.graph, from_glob, to_glob)

    def find_warnings(self, scope: Scope, comparison: Comparison | None) -> Iterator[str]:
        for _, to_glob in self.bans:
            if not matching(scope.graph, [to_glob]):
                yield f"--forbid: {to_glob} matches no file"

    def _failures_of_ban(self, graph: Graph, from_glob: str, to_glob: str) -> Iterator[RuleFailure]:
        """Gives a failure for each include by which a guarded file starts towards a banned one."""
        banned = set(matching(graph, [to_glob]))
        sources = [node for node in matching(graph, [from_glob]) if node not in banned]
        graph = as_compiled(graph, sources, Direction.INCLUDES)
        # A chain that passes through another guarded file is reported at that file.
        guarded = set(sources)
        unguarded_includers = [
            [node for node in includers if node not in guarded] for includers in graph.included_by
        ]
        steps_to_go = depths(unguarded_includers, banned)
        offending = banned if self.direct_only else steps_to_go
        message = f"{from_glob} must not include {to_glob}"
        shown: set[int] = set()
        for source in sources:
            for target in graph.includes[source]:
                if target in offending:
                    chain = [source, *_walk_to_banned(graph, target, steps_to_go, shown)]
                    stops_short = steps_to_go[chain[-1]] > 0
                    yield RuleFailure("forbidden", message, chain, joins_earlier=stops_short)


def _walk_to_banned(
    graph: Graph, start: int, steps_to_go: dict[int, int], shown: set[int]
) -> list[int]:
    """Follows a shortest chain to a banned file, and adds the files that it passes to `shown`."""
    chain = [start]
    while steps := steps_to_go[chain[-1]]:
        # Many long chains with one tail would make the output grow with its square.
        if steps > _TAIL_REPEATED and chain[-1] in shown:
            break
        shown.add(chain[-1])
        onward = graph.includes[chain[-1]]
        chain.append(next(node for node in onward if steps_to_go.get(node) == steps - 1))
    return chain
