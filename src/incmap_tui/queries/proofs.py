"""Does a cut compile, and what patch do the cuts that hold make?

Unlike other queries these run compilers and share their results, so they belong to a session.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import TypeVar

from incmap_tui.analysis.roles import Role, role_of
from incmap_tui.analysis.savings import ranked
from incmap_tui.c_text.directives import find_directives
from incmap_tui.compiling.flags import Flag
from incmap_tui.compiling.preprocessed import FileScan
from incmap_tui.compiling.scratch import scratch_folder, uninterrupted
from incmap_tui.model.errors import InputError, UserError
from incmap_tui.model.graph import Edge
from incmap_tui.model.proofs import Patch, PatchedCut, Proof, Verdict
from incmap_tui.model.text import clean, count_of
from incmap_tui.model.units import FILES
from incmap_tui.proving.diffs import diff_of
from incmap_tui.proving.edits import UNEDITED, Cut, paths_of, within
from incmap_tui.proving.forecast import Forecast
from incmap_tui.proving.prover import Prover
from incmap_tui.proving.review.replacements import DECLARATION
from incmap_tui.proving.search import PatchSearch, SearchResult
from incmap_tui.proving.shortlist import SAVES_TOO_LITTLE, Candidate
from incmap_tui.proving.trial import Finding
from incmap_tui.proving.watch import FileWatch
from incmap_tui.queries.costs import find_weighting
from incmap_tui.queries.cuts import PROVED_BY_DEFAULT, find_all_savings
from incmap_tui.queries.scope import Scope

T = TypeVar("T")

_MOST_ATTEMPTS = 3
_SHARE_FOR_CUTS = 0.9  # of the time; the rest is for their patch
_NOT_TRIED = Finding(Verdict.UNKNOWN, "it was not compiled, as it would stay out", UNEDITED)


class ProofSession:
    def __init__(self, scope: Scope, scratch: str, announce: Callable[[str], None]) -> None:
        self._scope, self._weighting = scope, scope.ask(find_weighting)
        if scope.graph.compilations_of.keys().isdisjoint(self._weighting.roots):
            raise UserError("savings are measured on compiled files, and the roots hold none")
        self._scratch, self._loads, self._announce = scratch, 0, announce
        self._load()

    def _load(self) -> None:
        scope, self._loads = self._scope, self._loads + 1
        scratch = f"{self._scratch}/{self._loads}"
        os.mkdir(scratch)
        self._prover = Prover(
            scope.settings, scratch, self._weigh, Forecast(scope.progress, self._announce)
        )
        self._builds = builds = self._prover.builds
        self._own_paths = {builds.id_of(path): path for path in builds.uses}
        self._roots = set(map(self._path_of, self._weighting.roots))
        self._excluded = set(map(self._path_of, scope.graph.excluded))
        self._cuts: dict[Edge, Cut] = {}
        self._findings: dict[Edge, Finding] = {}

    @property
    def watch(self) -> FileWatch:
        """Return the watch on the files as the latest results saw them."""
        return self._prover.watch

    def on_current_files(self, work: Callable[[], T]) -> T:
        """Do some work, and do it again if a file has changed meanwhile."""
        for _ in range(_MOST_ATTEMPTS):
            if self.watch.has_changed():
                self._load()
            try:
                result = work()
            finally:  # so that a run that was stopped is not lost
                with uninterrupted():
                    self._prover.runner.results.save()
            if not self.watch.has_changed():
                return result
        raise UserError("the files keep changing while they are proved; let any build end first")

    def _path_of(self, node: int) -> str:
        path = self._scope.graph.paths[node]
        return self._own_paths.get(path, path)

    def _weigh(self, files: Sequence[FileScan]) -> int:
        if files[0].path not in self._roots:
            return 0
        if self._excluded:
            unseen = {file.path: file for file in files[1:] if file.path not in self._excluded}
            files = [files[0]]
            for file in files:
                files += [unseen.pop(i.path) for i in file.includes if i.path in unseen]
        unit = self._weighting.unit
        if unit.is_compiled:
            return sum(getattr(file, unit.name) for file in files)
        return sum(self._weights_by_path.get(file.path, int(unit == FILES)) for file in files)

    @cached_property
    def _weights_by_path(self) -> dict[str, int]:
        return {self._path_of(n): weight for n, weight in enumerate(self._weighting.weights)}

    @property
    def configurations(self) -> list[str]:
        return [configuration.build.database for configuration in self._builds.configurations]

    @property
    def adjustments(self) -> list[str]:
        """Say how the commands that were run differ from those in the databases."""
        builds = (configuration.build for configuration in self._builds.configurations)
        return list(dict.fromkeys(clean(each) for build in builds for each in build.adjustments))

    @property
    def is_complete(self) -> bool:
        """Tell whether every entry of every database could be preprocessed."""
        return not any(each.build.failures for each in self._builds.configurations)

    def caveats(self, proofs: Collection[Proof]) -> list[str]:
        """Say what the verdicts do not cover."""
        configurations = self._builds.configurations
        scans = [scan for configuration in configurations for scan in configuration.build.scans]
        names = " and ".join(configuration.name for configuration in configurations)
        compilers = clean(", ".join(sorted({scan.compiler for scan in scans})))
        noun = "configurations" if configurations[1:] else "configuration"
        caveats = [f"Verdicts hold for the {noun} tried: {names} ({compilers})."]
        if self.adjustments:
            caveats.append(f"They rest on changed commands: {'; '.join(self.adjustments)}.")
        working = [proof for proof in proofs if proof.verdict.works]
        runner, launcher = self._prover.runner, self._scope.settings.launcher
        if runner.launch_failures:
            failed = f"{runner.launch_failures:,} of {count_of(runner.launched, 'compile')}"
            caveats.append(f"{failed} failed under {clean(launcher or '')}, and ran here instead.")
        if working and all(Flag("-D", "NDEBUG") in scan.command.flags for scan in scans):
            caveats.append(
                "NDEBUG hides what asserts need: add a Debug build with another --build."
            )
        if any(proof.edge[0] not in self._scope.graph.compilations_of for proof in working):
            caveats.append(
                "Code outside the build, such as users of a public header, is not checked."
            )
        for configuration in configurations[1:]:
            if failures := configuration.build.failures:
                failed = count_of(len(failures), "file")
                caveats.append(f"In {configuration.name}, {failed} could not be preprocessed.")
        return caveats

    def _cut_of(self, edge: Edge) -> Cut | None:
        if edge not in self._cuts:
            with suppress(InputError):
                if cut := self._builds.cut_of(*map(self._path_of, edge)):
                    self._cuts[edge] = cut
        return self._cuts.get(edge)

    def prove(self, edge: Edge, *, may_replace: bool = False) -> Proof:
        finding = Finding(Verdict.UNKNOWN, "the file has no #include line for it", UNEDITED)
        try:
            if cut := self._cut_of(edge):
                finding = self._prover.prove_cut(cut)
                if may_replace and finding.verdict == Verdict.NEEDED:
                    finding = self._prover.prove_replaced(cut) or finding
        except InputError as error:
            finding = finding._replace(reason=str(error))
        self._findings[edge] = finding
        return self._proof(edge, finding)

    def _prove_each(self, edges: Sequence[Edge]) -> list[Proof]:
        forecast, proofs = self._prover.forecast, []
        if edges[1:]:
            self._prover.expect_cuts(filter(None, map(self._cut_of, edges)))
        for done, edge in enumerate(edges):
            forecast.heading = f"Cut {done + 1:,} of {len(edges):,}"
            forecast.share_done = _SHARE_FOR_CUTS * done / len(edges)
            proofs.append(self.prove(edge))
        forecast.heading, forecast.share_done = "The patch", _SHARE_FOR_CUTS
        return proofs

    def _proof(self, edge: Edge, finding: Finding) -> Proof:
        cut = self._cuts.get(edge)
        works, graph = finding.verdict.works, self._scope.graph
        moved = paths_of(finding.edits) - {cut.includer} if cut else frozenset()
        return Proof(
            edge=edge,
            line=cut.directives[0].line if cut else None,
            verdict=finding.verdict,
            saves=finding.saves if works else self._scope.ask(find_all_savings, graph)[edge],
            add_to=sorted(map(self._builds.id_of, moved)) if works else [],
            reason=clean(finding.reason),
            remedy=clean(finding.remedy),
            is_tried=finding is not _NOT_TRIED,
        )

    def _why_left_alone(self, edge: Edge, keeps: Collection[Edge]) -> str:
        if edge in keeps:
            return "it is marked must keep"
        if role_of(self._scope.graph, edge) == Role.OWN_HEADER:
            return "it is the source file's own header"
        return ""

    def _patched_cut(self, cut: Cut, candidate: Candidate) -> PatchedCut:
        builds, declares = self._builds, []
        added: dict[str, list[str]] = defaultdict(list)
        for edit in sorted(candidate.edits - cut.edits):
            added[edit.path] += [clean(found.written) for found in find_directives(edit.added)]
            declares += [clean(found[0].strip()) for found in DECLARATION.finditer(edit.added)]
        includes = added.pop(cut.includer, [])
        return PatchedCut(
            line=cut.directives[0].line,
            spelling=clean(cut.spelling),
            saves=candidate.saves,
            declares=declares,
            includes=includes,
            added={builds.id_of(path): spellings for path, spellings in added.items()},
            not_compiled=[builds.id_of(path) for path in added if path not in builds.uses],
            is_public=cut.includer in self._prover.review.public_headers,
            warning=candidate.warning,
        )

    def patch_of(
        self, edges: Sequence[Edge], keeps: Collection[Edge], *, moves: bool, are_named: bool
    ) -> tuple[list[Proof], Patch]:
        """Give each of these cuts its verdict, and then search among them for a patch."""
        proofs = self._prove_each(edges)
        offered: dict[Cut, Edge] = {}
        left_out: dict[Edge, str] = {}
        for proof in proofs:
            if reason := self._why_left_alone(proof.edge, keeps):
                if proof.verdict.works:
                    left_out[proof.edge] = reason
            elif proof.verdict == Verdict.REMOVABLE or (moves and proof.verdict != Verdict.UNKNOWN):
                offered[self._cuts[proof.edge]] = proof.edge
        findings = {cut: self._findings[edge] for cut, edge in offered.items()}
        search = PatchSearch.of_proved(self._prover, findings, moves=moves, are_named=are_named)
        found = search.run(offered)
        for cut, edge in offered.items():
            if cut not in found.chosen and findings[cut].verdict.works:
                reason = found.verdicts[cut].reason if cut in found.verdicts else SAVES_TOO_LITTLE
                left_out[edge] = clean(found.left_out.get(cut, reason))
        return proofs, self._patch(search, found, offered, left_out)

    def _found_without_proving(self, cut: Cut, found: SearchResult) -> Finding:
        """Return what the search has shown of a cut, though it never tried that cut alone."""
        if cut not in found.chosen:
            return found.verdicts.get(cut, _NOT_TRIED)
        candidate = found.chosen[cut]
        is_moved = within(candidate.edits - cut.edits, self._builds.uses)
        verdict = Verdict.MOVABLE if is_moved else Verdict.REMOVABLE
        reason = "proved with the other cuts of the patch"
        return Finding(verdict, reason, candidate.edits, candidate.saves)

    def search(
        self, keeps: Collection[Edge], *, moves: bool, with_verdicts: bool = False
    ) -> tuple[list[Proof], Patch]:
        """Search all includes for the best patch. The proofs are of those tried and the top ranked.

        `with_verdicts` also proves cuts alone, where that is quick and the search has time left.
        """
        scope, graph = self._scope, self._scope.graph
        wanted = (e for e in graph.edges() if graph.is_written(e) and role_of(graph, e) is None)
        edges = {cut: e for e in wanted if e not in keeps and (cut := self._cut_of(e))}
        search = PatchSearch.of_all_includes(self._prover, moves=moves)
        found = search.run(edges)
        by_saving = (self._cuts.get(edge) for edge, _ in ranked(scope.ask(find_all_savings, graph)))
        top = [cut for cut in by_saving if cut and cut in edges][:PROVED_BY_DEFAULT]
        top = [cut for cut in top if search.is_small or cut not in found.plainly_needed]
        # A verdict is of the bare cut, which the search has not compiled for a replaced include.
        replaced = [cut for cut, each in found.chosen.items() if each.form != cut.edits]
        listed = list(dict.fromkeys([*found.chosen, *found.verdicts, *found.refused, *top]))
        unproved = [cut for cut in listed if cut not in found.chosen and cut not in found.verdicts]
        to_prove = [*replaced, *unproved, *(listed if search.is_small else ())]
        alone = search.affordable(dict.fromkeys(to_prove)) if with_verdicts else []
        proofs, left_out = [], {}
        for cut in listed:
            if cut in alone:
                proof = self.prove(edges[cut])
            else:
                proof = self._proof(edges[cut], self._found_without_proving(cut, found))
            if (proof.verdict.works or not proof.is_tried) and cut not in found.chosen:
                left_out[proof.edge] = clean(found.left_out.get(cut, SAVES_TOO_LITTLE))
            proofs.append(proof)
        return proofs, self._patch(search, found, edges, left_out)

    def _patch(
        self,
        search: PatchSearch,
        found: SearchResult,
        edges: Mapping[Cut, Edge],
        left_out: dict[Edge, str],
    ) -> Patch:
        self._prover.keep_times()
        total = sum(self._weigh(scan.files) for scan in self._builds.first.build.scans)
        whole = found.whole or Finding(Verdict.REMOVABLE, "", UNEDITED)
        return Patch(
            text=diff_of(self._builds, whole.edits) if whole.edits else b"",
            cuts={edges[cut]: self._patched_cut(cut, each) for cut, each in found.chosen.items()},
            left_out=left_out,
            total=total,
            total_after=total - whole.saves,
            folder=self._builds.first.layout.top,
            times=whole.times,
            excused=whole.excused,
            public_share=search.saving_in_public_headers(edges, self._scope.progress),
        )


@contextmanager
def proof_session(
    scope: Scope, announce: Callable[[str], None] = lambda _: None
) -> Iterator[ProofSession]:
    """Leaving it removes every scratch file. `announce` is told how long the work will take."""
    with scratch_folder() as scratch:
        yield ProofSession(scope, scratch, announce)
