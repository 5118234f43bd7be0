"""Estimates in seconds beside real savings, and a precompiled header beside a simple rule.

    python -m benchmarks.times --cuts DATABASE...
    python -m benchmarks.times --pch DATABASE...

`--cuts` edits the checkout while it runs, and restores it: give it a copy.
"""

import argparse
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from incmap_tui.compiling.processes import Job
from incmap_tui.compiling.scans import Scan
from incmap_tui.compiling.time_store import TimeStore
from incmap_tui.compiling.timing import timing
from incmap_tui.model.pch import PchHeader
from incmap_tui.model.plan import Plan, apply_plan
from incmap_tui.model.progress import no_progress
from incmap_tui.model.settings import Settings
from incmap_tui.precompiling.advisor import advise
from incmap_tui.precompiling.build_targets import BuildTargets
from incmap_tui.precompiling.groups import Group, find_groups
from incmap_tui.precompiling.measuring import PchCompilation, PchCompiler, Precompiled
from incmap_tui.proving.builds import Builds
from incmap_tui.queries.costs import find_costs
from incmap_tui.queries.cuts import rank_cuts
from incmap_tui.queries.scope import Scope
from incmap_tui.sources.load_all import load_all

CUTS = 10
ROUNDS = 5
MOST_FILES_TIMED = 8  # for one cut; the saving is scaled up to all that read the includer


@contextmanager
def compiler_for(builds: Builds) -> Iterator[PchCompiler]:
    store = TimeStore(builds.first.scanner, builds.first.build, use_cache=False)
    with timing(store, builds.settings, no_progress) as timer:
        yield PchCompiler(timer.runner, timer.scratch, no_progress)


@contextmanager
def without_line(path: Path, number: int) -> Iterator[None]:
    text = path.read_bytes()
    lines = text.split(b"\n")
    path.write_bytes(b"\n".join([*lines[: number - 1], b"", *lines[number:]]))
    try:
        yield
    finally:
        path.write_bytes(text)


def parse_times(compiler: PchCompiler, scans: Sequence[Scan]) -> list[float] | None:
    """None if one of them fails."""
    jobs = {s: Job(s.command.words("-fsyntax-only", "-w"), s.command.directory) for s in scans}
    seconds = {}
    for scan, result in compiler.run("", jobs):
        if result.code:
            return None
        seconds[scan] = result.seconds
    return [seconds[scan] for scan in scans]


def real_saving(compiler: PchCompiler, scans: list[Scan], path: Path, line: int) -> float | None:
    """By the least time of each file over several rounds. None if the cut does not compile."""
    some = scans[:: -(-len(scans) // MOST_FILES_TIMED)]
    before, after = [], []
    for _ in range(ROUNDS):
        with without_line(path, line):
            after.append(parse_times(compiler, some))
        if after[-1] is None:
            return None
        before.append(parse_times(compiler, some))
    least_before, least_after = (sum(map(min, zip(*side, strict=True))) for side in (before, after))
    return 1 - least_after / least_before


def compare_cuts(database: str) -> None:
    """Each is a share of the parse time of the files that lose something by the cut."""
    settings = Settings(builds=(database,), weight="seconds")
    scope, builds = Scope(load_all([], settings), settings), Builds(settings, no_progress)
    graph, top, shown = scope.graph, scope.project.checkout, 0
    ranking = scope.ask(rank_cuts, apply_plan(graph, Plan()), None, False)
    costs = scope.ask(find_costs, graph)
    with compiler_for(builds) as compiler:
        for edge, saves, _ in ranking.cuts:
            after = find_costs(scope, graph.without([edge]))
            losing = [n for n in graph.compilations_of if after.cost[n] < costs.cost[n] * 0.995]
            sources = {os.path.join(top, graph.ids[node]) for node in losing}
            scans = [scan for scan in builds.first.build.scans if scan.source in sources]
            path = Path(top, graph.ids[edge[0]])
            share = real_saving(compiler, scans, path, graph.lines[edge]) if scans else None
            if share is not None:
                real = share * sum(costs.cost[node] for node in losing)
                names = " → ".join(f"`{graph.labels[node]}`" for node in edge)
                figures = map(ranking.weighting.unit.figure, (saves, round(real)))
                print(f"| {names} | {' | '.join(figures)} | {saves / real:.2f} |", flush=True)
                shown += 1
            if shown == CUTS:
                return


def quarter_rule(builds: Builds, group: Group) -> list[PchHeader]:
    """The system headers that the project names, and that a quarter of its files reach."""
    readers = Counter(path for member in group.members for path in member.paths)
    named = {
        include.path: f"<{include.spelling[1:-1]}>"
        for path, files in group.readings.items()
        for include in files[0].includes
        if path in builds.uses and include.path not in builds.uses and include.spelling
    }
    return [PchHeader(name, p) for p, name in named.items() if 4 * readers[p] >= len(group.members)]


def compare_pch(database: str) -> None:
    settings, start = Settings(builds=(database,), use_cache=False), os.times()
    advice = advise(settings, no_progress)
    cost = sum(os.times()[:4]) - sum(start[:4])
    builds, totals = Builds(settings, no_progress), [0.0, 0.0, 0.0]
    with compiler_for(builds) as compiler:
        for group in find_groups(builds.first.build, BuildTargets(builds.first)):
            ids = {builds.id_of(member.scan.source) for member in group.members}
            ours = next((g for g in advice.groups if ids.issuperset(g.sources)), None)
            lists = [[], ours.headers if ours else []]
            lists.append(quarter_rule(builds, group) if len(ids) > 2 else [])
            system = group.target.system
            sides = [
                compiler.precompile(group.first, n, system) if n else Precompiled() for n in lists
            ]
            wanted = []
            for member in group.members:
                is_skipped = ours and builds.id_of(member.scan.source) in ours.skipped
                own = [sides[0], sides[0] if is_skipped else sides[1], sides[2]]
                wanted.append([PchCompilation(member.plain, side) for side in own])
            measured = compiler.compile(list(dict.fromkeys(c for row in wanted for c in row)))
            for place, side in enumerate(sides):
                totals[place] += side.seconds + sum(measured[row[place]].seconds for row in wanted)
    plain, *others = totals
    cells = [f"{plain:.0f} s", *(f"{1 - seconds / plain:.0%}" for seconds in others)]
    cells.append(f"{cost / advice.seconds_before:.1f}")
    print(f"| {os.path.basename(builds.first.layout.top)} | {' | '.join(cells)} |", flush=True)
    for group in advice.groups:
        print(" ", group.title, *(header.spelling for header in group.headers), group.skipped)
    print(" ", advice.verdict, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("--cuts", "--pch"):
        parser.add_argument(name, nargs="+", default=[], metavar="DATABASE")
    args = parser.parse_args()
    for database in args.cuts:
        compare_cuts(database)
    for database in args.pch:
        compare_pch(database)


if __name__ == "__main__":
    main()
