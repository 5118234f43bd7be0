"""Finds the precompiled headers that are worth having for a build, each measured and proved."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from incmap_tui.compiling.processes import Job
from incmap_tui.compiling.scans import Scan
from incmap_tui.compiling.time_store import TimeStore
from incmap_tui.compiling.timing import ParseTimer, timing
from incmap_tui.model.pch import WORTHWHILE, BuildSystem, MakeRule, PchAdvice, PchGroup, PchHeader
from incmap_tui.model.progress import Progress
from incmap_tui.model.settings import Settings
from incmap_tui.model.text import clean, count_of, first_few
from incmap_tui.precompiling.build_targets import BuildTargets
from incmap_tui.precompiling.candidates import Candidates
from incmap_tui.precompiling.groups import Group, Member, find_groups
from incmap_tui.precompiling.macros import MACRO_FLAGS, MacroUses
from incmap_tui.precompiling.make_rules import NoMakeRule
from incmap_tui.precompiling.measuring import (
    CannotPrecompile,
    Measurement,
    PchCompilation,
    PchCompiler,
    Precompiled,
)
from incmap_tui.precompiling.project_headers import ProjectHeaders
from incmap_tui.precompiling.proposals import Proposal, Proposer
from incmap_tui.precompiling.wiring import (
    FileNames,
    find_make_rule,
    objects_under_make,
    paths_to_skip,
)
from incmap_tui.proving.builds import Builds
from incmap_tui.proving.objects import difference

_FEWEST_MEMBERS = 3  # with fewer, making the header costs what it saves
_FEWEST_READERS = 0.1  # of the members, for a header to be worth timing
_TOO_FEW = f"a header pays only where {_FEWEST_MEMBERS} files of a target have the same flags"
_OWN_RULE = "the Makefile has another rule for it, whose flags may come to differ"
_NOTHING_TO_TRY = "no header that may be precompiled would save more than it costs"


class _Unusable(Exception):
    """The build could not use a proposed header. The message says why."""


class _Advisor:
    def __init__(
        self, builds: Builds, targets: BuildTargets, timer: ParseTimer, compiler: PchCompiler
    ) -> None:
        self._builds, self._targets, self._timer, self._compiler = builds, targets, timer, compiler
        self._project = ProjectHeaders(builds)
        self._measured: dict[PchCompilation, Measurement] = {}
        self.left_out: dict[str, str] = {}
        self.without_header: dict[str, list[Group]] = defaultdict(list)  # by the cause
        self.failing: list[str] = []  # source files that fail even as the build has them
        self.plain_seconds: dict[Scan, float] = {}  # with no precompiled header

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
        if change := difference(old.code, new.code):
            return f"with the header it {change}"
        return ""

    def _find_skipped(
        self, proposer: Proposer, before: Precompiled, after: Precompiled
    ) -> dict[Member, str]:
        """Compile a group both ways, and give the members that must not use the new header."""
        group, candidates = proposer.group, proposer.candidates
        self._compile(candidates.members, before, after)
        self._compile(group.members, before)
        skipped = dict(candidates.skipped)
        for member in candidates.members:
            if cause := self._why_skipped(member, before, after):
                skipped[member] = cause
        if len(skipped) == len(group.members) or (skipped and not group.can_skip_files):
            member, cause = next(iter(skipped.items()))
            name = self._builds.id_of(member.scan.source)
            if group.can_skip_files:
                raise _Unusable(f"no file can use it. As for {name}, {cause}")
            raise _Unusable(f"the build cannot skip {name}, and {cause}")
        return skipped

    def _make_rule(
        self, proposer: Proposer, proposal: Proposal, users: list[Member]
    ) -> MakeRule | None:
        rule = find_make_rule(proposer.group, users, self._targets, self._builds.first.layout.top)
        if rule is None:
            return None
        # A list that was chosen for CMake or Meson may not suit the Makefile beside them.
        for header in proposal.headers:
            if cause := proposer.candidates.why_not_under_make(header):
                raise NoMakeRule(f"{header.spelling} does not suit it: {cause}")
        return rule

    def _outside(self, rule: MakeRule, members: list[Member]) -> list[Member]:
        named = set(rule.objects)
        return [
            member
            for member in members
            if named.isdisjoint(objects_under_make(member, self._targets, rule.folder))
        ]

    def _prove(self, proposer: Proposer, proposal: Proposal, before: Precompiled) -> PchGroup:
        group, after, id_of = proposer.group, proposal.precompiled, self._builds.id_of
        skipped = self._find_skipped(proposer, before, after)
        users = [member for member in group.members if member not in skipped]
        make_rule, why_no_make_rule = None, ""
        try:
            make_rule = self._make_rule(proposer, proposal, users)
        except NoMakeRule as error:
            why_no_make_rule = clean(str(error))
        if make_rule and group.target.system == BuildSystem.MAKE:
            skipped |= dict.fromkeys(self._outside(make_rule, users), _OWN_RULE)
            users = [member for member in users if member not in skipped]
        saved = sum(self._result(m, before).seconds - self._result(m, after).seconds for m in users)
        seconds, present = self._seconds_of(group, before), proposer.present
        unbuilt = proposer.candidates.unbuilt_to_skip(proposal.headers)
        return PchGroup(
            language=group.first.command.language,
            file_name="",  # it is given once the groups are in order
            headers=proposal.headers,
            sources=sorted({id_of(member.scan.source) for member in users}),
            skipped={id_of(m.scan.source): clean(cause) for m, cause in skipped.items()},
            targets=list(dict.fromkeys(member.target for member in users)),
            paths_to_skip=paths_to_skip(group, users, self._targets) + unbuilt,
            why_one_platform=clean(proposer.candidates.system_setup),
            make_rule=make_rule,
            why_no_make_rule=why_no_make_rule,
            seconds_before=seconds,
            seconds_after=seconds - before.seconds - saved + after.seconds,
            present=id_of(group.present) if group.present else "",
            to_add=[header for header in proposal.headers if present and header not in present],
            to_drop=[header for header in present if header not in proposal.headers],
        )

    def _seconds_of(self, group: Group, side: Precompiled) -> float:
        return side.seconds + sum(self._result(member, side).seconds for member in group.members)

    def _propose_and_prove(self, proposer: Proposer, before: Precompiled) -> PchGroup:
        proposal = proposer.propose()
        if proposal is None:
            raise _Unusable(_NOTHING_TO_TRY)
        try:
            return self._prove(proposer, proposal, before)
        except _Unusable:
            # The files may have come to rely on what the present header holds.
            if proposer.present and (proposal := proposer.propose(keeping_present=True)):
                return self._prove(proposer, proposal, before)
            raise

    def _try_headers(self, group: Group, before: Precompiled) -> PchGroup:
        if len(group.members) < _FEWEST_MEMBERS:
            raise _Unusable(_TOO_FEW)
        if group.why_not_tried:
            raise _Unusable(group.why_not_tried)
        proposer = self._proposer(group)
        listed = proposer.present
        try:
            proved = self._propose_and_prove(proposer, before)
            listed = proved.headers
        finally:
            self.left_out |= proposer.left_out_beside(listed)
        return proved

    def measure(self, group: Group) -> tuple[float, PchGroup | None]:
        """Give the seconds that a group takes now, and the header that was proved for it."""
        before, proved = Precompiled(), None
        try:
            if group.present:
                present = [PchHeader(f'"{group.present}"', group.present)]
                before = self._compiler.precompile(group.first, present, group.target.system)
            proved = self._try_headers(group, before)
        except CannotPrecompile as error:
            self.without_header[f"it cannot be precompiled: {error.cause}"].append(group)
        except _Unusable as error:
            self.without_header[str(error)].append(group)
        self._compile(group.members, before)
        for member in group.members:
            result = self._result(member, before)
            if result.error:
                self.failing.append(self._builds.id_of(member.scan.source))
            elif not group.present:
                self.plain_seconds[member.scan] = result.seconds
        return self._seconds_of(group, before), proved


def _saved(groups: Sequence[PchGroup]) -> float:
    return sum(group.seconds_before - group.seconds_after for group in groups)


def _notes(builds: Builds, targets: BuildTargets, advisor: _Advisor) -> list[str]:
    build, notes = builds.first.build, []
    for cause, groups in advisor.without_header.items():
        sources = sorted({builds.id_of(m.scan.source) for group in groups for m in group.members})
        notes.append(clean(f"No new header for {first_few(sources)}: {cause}."))
    failing = advisor.failing + [builds.id_of(failure.source) for failure in build.failures]
    if failing:
        files = count_of(len(failing), "file")
        notes.append(f"{files} of the build could not be compiled: {first_few(failing)}.")
    if name := clean(targets.cmake_configuration):
        notes.append(f"Only the configuration {name} was measured; the lines serve all of them.")
    if any(flag.name.startswith("-flto") for scan in build.scans for flag in scan.command.flags):
        notes.append("With -flto the link is not timed; GCC makes each file's code instead.")
    return notes


def _platform_notes(groups: Sequence[PchGroup]) -> list[str]:
    return [
        f"The list in {group.file_name} holds only on this platform, with these standard libraries:"
        f" {group.why_one_platform}, which other systems' headers may need first."
        for group in groups
        if group.why_one_platform and not group.present
    ]


def _in_order_and_named(groups: Sequence[PchGroup], builds: Builds) -> list[PchGroup]:
    names = FileNames(builds.uses)
    return [
        replace(group, file_name=names.take(group.language, group.present))
        for group in sorted(groups, key=lambda group: -len(group.sources))
    ]


def advise(settings: Settings, progress: Progress) -> PchAdvice:
    """Choose and measure precompiled headers for the first build that the settings name."""
    builds = Builds(settings._replace(builds=settings.builds[:1]), progress)
    build, targets = builds.first.build, BuildTargets(builds.first)
    groups = find_groups(build, targets)
    store = TimeStore(builds.first.scanner, build, use_cache=settings.use_cache)
    with timing(store, settings, progress) as timer:
        compiler = PchCompiler(timer.runner, timer.scratch, progress)
        advisor = _Advisor(builds, targets, timer, compiler)
        measured = list(map(advisor.measure, groups))
        timer.keep_compile_seconds(advisor.plain_seconds)
    total = sum(seconds for seconds, _ in measured)
    tried = [group for _, group in measured if group]
    kept = [group for group in tried if _saved([group]) >= WORTHWHILE * group.seconds_before]
    is_worthwhile = _saved(kept) >= WORTHWHILE * total
    advised = _in_order_and_named(kept, builds) if is_worthwhile else []
    return PchAdvice(
        groups=advised,
        seconds_before=total,
        seconds_after=total - _saved(kept or tried),
        was_tried=bool(tried),
        left_out=advisor.left_out,
        has_one_now=any(group.present for group in groups),
        notes=_platform_notes(advised) + _notes(builds, targets, advisor),
    )
