"""Some files may not include some others, directly or by way of more."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from incmap_tui.analysis.selection import matching_or_inside
from incmap_tui.model.option_values import GlobPairs, Switch
from incmap_tui.model.options import Option
from incmap_tui.rules.bans import Ban, BanRule
from incmap_tui.rules.checked import Baseline, CheckedProject, UnmatchedGlob


@dataclass(frozen=True)
class ForbiddenIncludes(BanRule):
    name = "forbidden"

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

    def bans_in(self, checked: CheckedProject, baseline: Baseline | None = None) -> Iterator[Ban]:
        def nodes_of(glob: str) -> frozenset[int]:
            named = checked.named_by(glob, matching_or_inside)
            return named.before if baseline else named.now

        graph = baseline.graph if baseline else checked.graph
        for from_glob, to_glob in self.bans:
            banned = nodes_of(to_glob)
            guarded = nodes_of(from_glob) - banned
            # A chain that passes through another guarded file is reported at that file.
            passable = frozenset(() if self.direct_only else graph.nodes()) - guarded - banned
            message = f"{from_glob} must not include {to_glob}"
            yield Ban(guarded, dict.fromkeys(sorted(banned), message), passable)

    def guards_folder(self, checked: CheckedProject, folder: str) -> bool:
        return any(checked.would_fit(glob, matching_or_inside, folder) for glob, _ in self.bans)

    def find_warnings(self, checked: CheckedProject) -> Iterator[str]:
        for from_glob, to_glob in self.bans:
            yield from checked.doubts_about("forbid", from_glob, matching_or_inside)
            try:
                yield from checked.doubts_about("forbid", to_glob, matching_or_inside)
            except UnmatchedGlob as error:
                hint = f"for headers from outside the project, write <{to_glob}>"
                raise UnmatchedGlob(f"{error}; {hint}") from error
