"""Proposes one group's header: chooses it, drops what cannot stay in it, and precompiles it."""

from bisect import bisect_left
from collections.abc import Collection, Mapping
from typing import NamedTuple

from incmap_tui.model.pch import PchHeader
from incmap_tui.model.text import clean
from incmap_tui.precompiling.candidates import Candidates
from incmap_tui.precompiling.choosing import Chooser
from incmap_tui.precompiling.groups import Group
from incmap_tui.precompiling.measuring import CannotPrecompile, PchCompiler, Precompiled
from incmap_tui.precompiling.project_headers import ProjectHeaders

_MOST_ATTEMPTS = 8
_MOST_MEMBERS_LOST = 0.2  # to a header that they do not read, and that would add code to them
_ADDS_CODE = "it would add code, such as an initialiser, to files that do not include it"


class Proposal(NamedTuple):
    headers: list[PchHeader]
    precompiled: Precompiled


class Proposer:
    def __init__(
        self,
        group: Group,
        candidates: Candidates,
        project: ProjectHeaders,
        seconds: Mapping[str, float],
        compiler: PchCompiler,
    ) -> None:
        self.group, self.candidates = group, candidates
        self._project, self._compiler = project, compiler
        self._chooser = Chooser(candidates, seconds)
        self._allowed = dict(candidates.headers)
        self._left_out = dict(candidates.left_out)
        self.present = candidates.present_headers()

    def _leave_out(self, path: str, cause: str) -> None:
        for other in [p for p in self._allowed if path in self.candidates.closure(p)]:
            self._left_out[other] = self._allowed.pop(other), cause

    def _choose(self) -> list[PchHeader]:
        own = [path for path in self._allowed if self._project.is_own(path)]
        others = [path for path in self._allowed if path not in own]
        chosen = self._chooser.choose([others, own])
        return [self._allowed[path] for path in (*others, *own) if path in chosen]

    def _header_adding_code(self, headers: list[PchHeader]) -> str | None:
        """Find the smallest header that adds code to too many members, as <iostream> can."""
        members, scan = self.candidates.members, self.group.first
        most_lost = _MOST_MEMBERS_LOST * len(members) if self.group.can_skip_files else 0

        def is_widely_read(header: PchHeader) -> bool:
            unread = sum(header.path not in member.paths for member in members)
            return unread <= most_lost

        usual = [header for header in headers if is_widely_read(header)]
        covered = self.covered_by(usual)
        rare = [header for header in headers if header.path not in covered]
        if not rare:
            return None
        rare.sort(key=lambda header: len(self.candidates.closure(header.path)))
        expected = self._compiler.code_of_headers(scan, usual)

        def differs(last: int) -> bool:
            more = rare[: last + 1]
            return self._compiler.code_of_headers(scan, usual + more) not in (expected, "")

        if not differs(len(rare) - 1):
            return None
        return rare[bisect_left(range(len(rare) - 1), True, key=differs)].path

    def covered_by(self, headers: Collection[PchHeader]) -> set[str]:
        return self._chooser.covered_by(header.path for header in headers)

    def _with_present(self, chosen: list[PchHeader], *, keeping_all: bool) -> list[PchHeader]:
        """Put first those of the present headers that stay."""
        wanted, kept = self.covered_by(chosen), []
        for header in self.present:
            # A project's header that no file includes is there to set something up.
            is_prefix = self._project.is_own(header.path) and not any(
                header.path in member.paths for member in self.group.members
            )
            if keeping_all or is_prefix or header.path in wanted:
                kept.append(header)
        covered = self.covered_by(kept)
        return kept + [header for header in chosen if header.path not in covered]

    def propose(self, *, keeping_present: bool = False) -> Proposal | None:
        """Give None if no header is worthwhile, or if the build has just the right ones.

        Raises `CannotPrecompile`.
        """
        for _ in range(_MOST_ATTEMPTS):
            chosen = self._choose()
            if path := self._header_adding_code(chosen):
                self._leave_out(path, _ADDS_CODE)
                continue
            headers = self._with_present(chosen, keeping_all=keeping_present)
            if not headers or headers == self.present:
                return None
            try:
                made = self._compiler.precompile(
                    self.group.first, headers, self.group.target.system
                )
            except CannotPrecompile as error:
                if error.header is None:
                    raise
                self._leave_out(error.header.path, f"it fails alone: {error.cause}")
            else:
                return Proposal(headers, made)
        raise CannotPrecompile(f"{_MOST_ATTEMPTS} lists in turn failed or added code", None)

    def left_out_beside(self, headers: Collection[PchHeader]) -> dict[str, str]:
        """Give the cause for each header that was left out, though it would add to the saving."""
        covered = self.covered_by(headers)
        paths = [path for path in self._left_out if self._chooser.is_worthwhile(path, covered)]
        paths.sort(key=lambda path: -self._chooser.gain(path, covered))
        found = {}
        for path in paths:
            header, cause = self._left_out[path]
            is_in_project = self._project.is_in_project(path)
            found[self._project.name_of(path) if is_in_project else header.spelling] = clean(cause)
        return found
