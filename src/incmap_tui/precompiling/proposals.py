"""One group's header: chosen, rid of what cannot stay in it, and precompiled."""

from bisect import bisect_left
from collections.abc import Collection, Mapping
from typing import NamedTuple

from incmap_tui.model.pch import PchHeader
from incmap_tui.model.text import clean
from incmap_tui.precompiling.candidates import Candidates, ProjectHeaders
from incmap_tui.precompiling.choosing import Chooser
from incmap_tui.precompiling.groups import Group
from incmap_tui.precompiling.measuring import CannotPrecompile, PchCompiler, Precompiled

_MOST_ATTEMPTS = 8
_MOST_MEMBERS_LOST = 0.2  # to a header that they do not read, and that would add code to them
_WORTH_MENTIONING = 20  # times the least gain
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
        self.present = [PchHeader(i.spelling, i.path) for i in group.present_headers()]

    def _leave_out(self, path: str, cause: str) -> None:
        for other in [p for p in self._allowed if path in self.candidates.closure(p)]:
            self._left_out[other] = self._allowed.pop(other), cause

    def _choose(self) -> list[PchHeader]:
        own = [path for path in self._allowed if self._project.is_own(path)]
        others = [path for path in self._allowed if path not in own]
        chosen = self._chooser.choose([others, own])
        return [self._allowed[path] for path in (*others, *own) if path in chosen]

    def _adding_code(self, headers: list[PchHeader]) -> str | None:
        """The smallest that would change the objects of many members, as <iostream> can."""
        members, scan = self.candidates.members, self.group.first

        def is_widely_read(header: PchHeader) -> bool:
            unread = sum(header.path not in member.paths for member in members)
            return unread <= _MOST_MEMBERS_LOST * len(members)

        usual = [header.spelling for header in headers if is_widely_read(header)]
        covered = self.covered_by([header for header in headers if is_widely_read(header)])
        rare = [header for header in headers if header.path not in covered]
        if not rare:
            return None
        rare.sort(key=lambda header: len(self.candidates.closure(header.path)))
        expected = self._compiler.code_of_headers(scan, usual)

        def differs(last: int) -> bool:
            more = [header.spelling for header in rare[: last + 1]]
            return self._compiler.code_of_headers(scan, usual + more) not in (expected, "")

        if not differs(len(rare) - 1):
            return None
        return rare[bisect_left(range(len(rare) - 1), True, key=differs)].path

    def covered_by(self, headers: Collection[PchHeader]) -> set[str]:
        return self._chooser.covered_by(header.path for header in headers)

    def propose(self, *, keeping_present: bool = False) -> Proposal | None:
        """None if no header is worthwhile, or if the build has just those already."""
        for _ in range(_MOST_ATTEMPTS):
            headers = self._choose()
            if path := self._adding_code(headers):
                self._leave_out(path, _ADDS_CODE)
                continue
            wanted = self.covered_by(headers)
            kept = [h for h in self.present if keeping_present or h.path in wanted]
            covered = self.covered_by(kept)
            headers = kept + [header for header in headers if header.path not in covered]
            if not headers or headers == self.present:
                return None
            # A quoted name in the present header is found from that header's folder.
            spellings = [f'"{h.path}"' if h.spelling[0] == '"' else h.spelling for h in headers]
            try:
                return Proposal(headers, self._compiler.precompile(self.group.first, spellings))
            except CannotPrecompile as error:
                if error.place is None:
                    raise
                self._leave_out(headers[error.place].path, f"it fails alone: {error.cause}")
        return None

    def missed(self, headers: Collection[PchHeader]) -> dict[str, str]:
        """The headers that were left out though they would save much, each with the cause."""
        covered = self.covered_by(headers)
        paths = [
            p for p in self._left_out if self._chooser.is_worthwhile(p, covered, _WORTH_MENTIONING)
        ]
        paths.sort(key=lambda path: -self._chooser.gain(path, covered))
        found = {}
        for path in paths:
            header, cause = self._left_out[path]
            is_in_project = self._project.is_in_project(path)
            found[self._project.name_of(path) if is_in_project else header.spelling] = clean(cause)
        return found
