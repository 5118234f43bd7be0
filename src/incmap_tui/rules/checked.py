"""What every rule is shown: the project, its baseline, and the includes that are allowed."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from incmap_tui.analysis.changes import Changes
from incmap_tui.model.errors import UserError
from incmap_tui.model.file_types import C_FAMILY_SUFFIXES
from incmap_tui.model.graph import Edge, Graph, Kind
from incmap_tui.queries.changes import Comparison
from incmap_tui.queries.scope import Scope

Matcher = Callable[[Graph, str, str], list[int]]
"""It is given a graph, a glob and the scanned subfolder, and lists the nodes that fit."""


class UnmatchedGlob(UserError):
    """A rule names files that are on neither side, so it could never fail."""


class Named(NamedTuple):
    """These are the nodes that one glob of a rule stands for."""

    now: frozenset[int]
    before: frozenset[int]  # of the baseline
    is_outdated: bool = False  # it fits only the baseline


class Baseline:
    def __init__(self, changes: Changes, allowed: Iterable[Edge]) -> None:
        self.matched = changes.matched
        self.earlier = {after: before for before, after in changes.matched.items()}
        self.added_includes = frozenset(changes.added_includes)
        self.whole_graph = changes.old
        earlier = self.earlier
        self.graph = changes.old.without(
            (earlier[a], earlier[b]) for a, b in allowed if a in earlier and b in earlier
        )

    def as_today(self, edges: Iterable[Edge]) -> set[Edge]:
        """Gives the baseline's includes by today's nodes, where both of their files remain."""
        matched = self.matched
        return {(matched[a], matched[b]) for a, b in edges if a in matched and b in matched}


@dataclass(frozen=True, eq=False)
class CheckedProject:
    scope: Scope
    comparison: Comparison | None = None
    allowed: frozenset[Edge] = frozenset()
    subfolder: str = ""  # from the top, with its final slash, if only that folder was scanned

    @cached_property
    def graph(self) -> Graph:
        """This is the project without the allowed includes."""
        compared = self.comparison.changes.new if self.comparison else self.scope.graph
        return compared.without(self.allowed)

    @cached_property
    def baseline(self) -> Baseline | None:
        return Baseline(self.comparison.changes, self.allowed) if self.comparison else None

    @cached_property
    def _named(self) -> dict[tuple[str, Matcher], Named]:
        return {}

    def named_by(self, glob: str, matcher: Matcher) -> Named:
        """Where a glob fits on one side only, it stands on the other for the same files."""
        if (glob, matcher) not in self._named:
            self._named[glob, matcher] = self._match(glob, matcher)
        return self._named[glob, matcher]

    def _match(self, glob: str, matcher: Matcher) -> Named:
        now, baseline = frozenset(matcher(self.graph, glob, self.subfolder)), self.baseline
        if baseline is None:
            return Named(now, frozenset())
        before = frozenset(matcher(baseline.graph, glob, self.subfolder))
        if before and not now:
            moved = frozenset(baseline.matched[n] for n in before if n in baseline.matched)
            return Named(moved, before, is_outdated=True)
        if not before:
            before = frozenset(baseline.earlier[n] for n in now if n in baseline.earlier)
        return Named(now, before)

    def would_fit(self, glob: str, matcher: Matcher, folder: str) -> bool:
        """Says whether a glob names the files of a folder whose content is unknown."""
        paths = [f"{folder}/file{suffix}" for suffix in C_FAMILY_SUFFIXES]
        files = Graph(ids=paths, names=paths, paths=paths, kinds=bytes([Kind.FILE] * len(paths)))
        return bool(matcher(files, glob, self.subfolder))

    def doubts_about(self, setting: str, glob: str, matcher: Matcher) -> list[str]:
        """Raises `UnmatchedGlob` if a glob for project files fits nothing on either side."""
        named, text = self.named_by(glob, matcher), f"{setting}: {glob} matches no file"
        if glob.startswith("<"):
            return [] if named.now else [text]
        if named.is_outdated:
            return [f"{text} any more; change it, or the next check stops with an error"]
        if named.now:
            return []
        if matcher(self.scope.with_excluded, glob, self.subfolder):
            text += " that is not excluded"
        raise UnmatchedGlob(text)
