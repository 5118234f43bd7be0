"""From a build to the precompiled headers that are worth having, each measured and proved."""

from collections.abc import Sequence

from incmap_tui.compiling.processes import Job
from incmap_tui.compiling.scans import Scan
from incmap_tui.compiling.time_store import TimeStore
from incmap_tui.compiling.timing import ParseTimer, timing
from incmap_tui.model.pch import WORTHWHILE, PchAdvice, PchGroup
from incmap_tui.model.progress import Progress
from incmap_tui.model.settings import Settings
from incmap_tui.model.text import clean, count_of, first_few
from incmap_tui.precompiling.build_targets import find_targets
from incmap_tui.precompiling.candidates import Candidates, ProjectHeaders
from incmap_tui.precompiling.groups import Group, Member, find_groups
from incmap_tui.precompiling.macros import MACRO_FLAGS, MacroUses
from incmap_tui.precompiling.measuring import (
    CannotPrecompile,
    Measurement,
    PchCompilation,
    PchCompiler,
    Precompiled,
)
from incmap_tui.precompiling.proposals import Proposal, Proposer
from incmap_tui.proving.builds import Builds
from incmap_tui.proving.objects import difference

_FEWEST_MEMBERS = 3  # with fewer, making the header costs what it saves
_FEWEST_READERS = 0.1  # of the members, for a header to be worth timing


class _Advisor:
    def __init__(self, builds: Builds, timer: ParseTimer, compiler: PchCompiler) -> None:
        self._builds, self._timer, self._compiler = builds, timer, compiler
        self._project = ProjectHeaders(builds)
        self._measured: dict[PchCompilation, Measurement] = {}
        self.left_out: dict[str, str] = {}
        self.notes: list[str] = []
        self.failing: list[str] = []  # source files, even as the build has them
        self.seconds: dict[Scan, float] = {}  # with no precompiled header

    def _proposer(self, group: Group) -> Proposer:
        macros = MacroUses(self._project.is_in_project)
        jobs = {}
        for member in group.members:
            command = member.plain.command
            jobs[member] = Job(command.words(*MACRO_FLAGS), command.directory, command.variables)
        for member, result in self._compiler.run("Looking for macros", jobs):
            macros.read(member, result.output)
        scans = [member.scan for member in group.members]
        fewest = max(_FEWEST_MEMBERS, round(_FEWEST_READERS * len(scans)))
        seconds = self._timer.header_seconds(scans, fewest_readers=fewest, times=2)
        candidates = Candidates(group, self._project, macros)
        return Proposer(group, candidates, self._project, seconds, self._compiler)

    def _compile(self, members: Sequence[Member], *sides: Precompiled) -> None:
        # In turns, so that a change in the machine's load falls on both sides alike.
        wanted = (PchCompilation(member.plain, side) for member in members for side in sides)
        self._measured |= self._compiler.compile([c for c in wanted if c not in self._measured])

    def _result(self, member: Member, side: Precompiled) -> Measurement:
        return self._measured[PchCompilation(member.plain, side)]

    def _why_skipped(self, member: Member, before: Precompiled, after: Precompiled) -> str:
        old, new = self._result(member, before), self._result(member, after)
        if old.code is None:
            return f"it fails as it is: {old.error}"
        if new.code is None:
            return f"it fails with the header: {new.error}"
        change = difference(old.code, new.code)
        return change and f"with the header it {change}"

    def _prove(
        self, proposer: Proposer, proposal: Proposal, before: Precompiled
    ) -> PchGroup | None:
        group, after, id_of = proposer.group, proposal.precompiled, self._builds.id_of
        self._compile(proposer.candidates.members, before, after)
        self._compile(group.members, before)
        skipped = dict(proposer.candidates.skipped)
        for member in proposer.candidates.members:
            if cause := self._why_skipped(member, before, after):
                skipped[member] = cause
        users = [member for member in group.members if member not in skipped]
        # A file that is given a header now may not compile with none.
        if not users or (group.present and skipped):
            return None
        saved = sum(self._result(m, before).seconds - self._result(m, after).seconds for m in users)
        seconds = self._seconds_of(group, before)
        present = proposer.present
        return PchGroup(
            language=group.first.command.language,
            is_gcc=group.first.is_gcc,
            headers=proposal.headers,
            sources=sorted({id_of(member.scan.source) for member in users}),
            skipped={id_of(m.scan.source): clean(cause) for m, cause in skipped.items()},
            targets=find_targets(self._builds, [member.scan for member in users]),
            seconds_before=seconds,
            seconds_after=seconds - before.seconds - saved + after.seconds,
            present=id_of(group.present) if group.present else "",
            to_add=[header for header in proposal.headers if present and header not in present],
            to_drop=[header for header in present if header not in proposal.headers],
        )

    def _seconds_of(self, group: Group, side: Precompiled) -> float:
        return side.seconds + sum(self._result(member, side).seconds for member in group.members)

    def _try_headers(self, group: Group, before: Precompiled) -> PchGroup | None:
        proposer, proved = self._proposer(group), None
        if proposer.candidates.members and (proposal := proposer.propose()):
            proved = self._prove(proposer, proposal, before)
            # Its files may have come to rely on what the present header holds.
            if (
                not proved
                and group.present
                and (proposal := proposer.propose(keeping_present=True))
            ):
                proved = self._prove(proposer, proposal, before)
        self.left_out |= proposer.missed(proved.headers if proved else proposer.present)
        return proved

    def measure(self, group: Group) -> tuple[float, PchGroup | None]:
        """The seconds that the group takes now, and the header that was tried for it."""
        before, proved = Precompiled(), None
        try:
            if group.present:
                before = self._compiler.precompile(group.first, [f'"{group.present}"'])
            if len(group.members) >= _FEWEST_MEMBERS:
                proved = self._try_headers(group, before)
        except CannotPrecompile as error:
            name = self._builds.id_of(group.first.source)
            self.notes.append(clean(f"Nothing can be precompiled for {name}: {error.cause}"))
        self._compile(group.members, before)
        results = {member.scan: self._result(member, before) for member in group.members}
        self.failing += [self._builds.id_of(s.source) for s, each in results.items() if each.error]
        if not group.present:
            self.seconds |= {scan: each.seconds for scan, each in results.items() if not each.error}
        return self._seconds_of(group, before), proved


def _saved(groups: Sequence[PchGroup]) -> float:
    return sum(group.seconds_before - group.seconds_after for group in groups)


def advise(settings: Settings, progress: Progress) -> PchAdvice:
    """For the first build."""
    builds = Builds(settings._replace(builds=settings.builds[:1]), progress)
    build, groups = builds.first.build, find_groups(builds.first.build)
    store = TimeStore(builds.first.scanner, build, use_cache=settings.use_cache)
    with timing(store, settings, progress) as timer:
        advisor = _Advisor(builds, timer, PchCompiler(timer.runner, timer.scratch, progress))
        measured = list(map(advisor.measure, groups))
        timer.keep_compile_seconds(advisor.seconds)
    total = sum(seconds for seconds, _ in measured)
    tried = [group for _, group in measured if group]
    kept = [group for group in tried if _saved([group]) >= WORTHWHILE * group.seconds_before]
    failing = advisor.failing + [builds.id_of(failure.source) for failure in build.failures]
    if failing:
        files = count_of(len(failing), "file")
        advisor.notes.append(f"{files} of the build could not be compiled: {first_few(failing)}.")
    if any(flag.name.startswith("-flto") for g in groups for flag in g.first.command.flags):
        advisor.notes.append(
            "With -flto the link is not timed; GCC makes each file's code instead."
        )
    is_worthwhile = _saved(kept) >= WORTHWHILE * total
    return PchAdvice(
        groups=sorted(kept, key=lambda group: -len(group.sources)) if is_worthwhile else [],
        seconds_before=total,
        seconds_after=total - _saved(kept or tried),
        left_out=advisor.left_out,
        has_one_now=any(group.present for group in groups),
        notes=advisor.notes,
    )
