"""A scan beside the truth of a build, and beside a plain script.

python -m benchmarks.scans --build DATABASE...
python -m benchmarks.scans --speed /usr/include/boost any.hpp
"""

import argparse
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from incmap_tui.model.graph import Edge, Graph
from incmap_tui.model.plan import Plan, apply_plan
from incmap_tui.model.settings import Settings
from incmap_tui.queries.cuts import rank_cuts
from incmap_tui.queries.scope import Scope
from incmap_tui.sources.load_all import load_all

CLI = str(Path(sys.executable).parent / "incmap")
RUNS = 5
TOP_CUTS = 15
PLAIN_SCRIPT = r"""
import os, re, sys
import networkx as nx
top, asked = sys.argv[1:]
pattern = re.compile(r'^[ \t]*#[ \t]*include[ \t]*[<"]([^>"\n]+)', re.M)
graph, above = nx.DiGraph(), os.path.dirname(top)
for folder, _, names in os.walk(top):
    for name in names:
        path = os.path.join(folder, name)
        with open(path, errors="replace") as file:
            source = os.path.relpath(path, above)
            graph.add_edges_from((source, target) for target in pattern.findall(file.read()))
print(len(nx.ancestors(graph, os.path.basename(top) + "/" + asked)))
"""


def named(graph: Graph, edge: Edge) -> tuple[str, str]:
    source, target = edge
    # A file outside the checkout, such as a generated one, is an external to a scan.
    is_outside = graph.is_external(target) or graph.ids[target].startswith("../")
    return graph.ids[
        source
    ], f"<{graph.names[target].split('/')[-1]}>" if is_outside else graph.ids[target]


def savings(scope: Scope, limit: int | None) -> dict[tuple[str, str], int]:
    ranking = scope.ask(rank_cuts, apply_plan(scope.graph, Plan()), limit, True)
    return {named(scope.graph, cut.edge): cut.saves for cut in ranking.cuts}


def compare_with_build(database: str, *, verbose: bool) -> str:
    build = Scope(load_all([], Settings(builds=(database,))), Settings())
    top, truth = build.project.checkout, build.graph
    scan = load_all([top], Settings(scan=True))
    found = {named(scan.graph, edge) for edge in scan.graph.edges()}
    written = (edge for edge in truth.edges() if truth.is_written(edge))
    followed = {named(truth, edge) for edge in written if truth.ids[edge[0]] in scan.graph.by_id}
    if verbose:
        print(*sorted(followed - found), sep="\n", file=sys.stderr)
    real = savings(build, None)
    best = sum(list(real.values())[:TOP_CUTS])
    compiled = tuple(
        truth.ids[n] for n in truth.compilations_of if truth.ids[n] in scan.graph.by_id
    )
    shares = []
    for settings in Settings(), Settings(product_only=True), Settings(roots=compiled):
        chosen = savings(Scope(scan, settings), TOP_CUTS)
        shares.append(f"{sum(real.get(cut, 0) for cut in chosen) / best:.0%}")
    cells = [os.path.basename(top), f"{len(followed):,}", str(len(followed - found)), *shares]
    return f"| {' | '.join(cells)} |"


def timed(command: list[str], cache: str) -> float:
    start = time.perf_counter()
    environment = os.environ | {"XDG_CACHE_HOME": cache}
    subprocess.run(command, env=environment, check=True, capture_output=True)
    return time.perf_counter() - start


def measure_speed(folder: str, asked: str) -> None:
    def rdeps(top: str, file: str) -> list[str]:
        return [CLI, "rdeps", file, "--scan", top, "--json"]

    times: dict[str, list[float]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        top = shutil.copytree(folder, f"{scratch}/0/{os.path.basename(folder)}")
        for run in range(RUNS):
            cache = f"{scratch}/cache{run}"
            times["plain"].append(timed([sys.executable, "-c", PLAIN_SCRIPT, top, asked], cache))
            times["first"].append(timed(rdeps(top, asked), cache))
            times["second"].append(timed(rdeps(top, asked), cache))
            with open(os.path.join(top, asked), "a") as edited:
                edited.write(f"int edit{run};\n")
            times["after an edit"].append(timed(rdeps(top, asked), cache))
            with open(os.path.join(top, asked), "a") as edited:
                edited.write(f"#include <new{run}.h>\n")
            times["after a new include"].append(timed(rdeps(top, asked), cache))
        for name, seconds in times.items():
            ratio = median(seconds) / median(times["plain"])
            print(f"| {name} | {median(seconds):.2f} s | {ratio:.2f} |")
        memory = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
        name = os.path.basename(folder)
        for file in filter(Path.is_file, Path(top).rglob("*")):
            for copy in (f"{name}{number}" for number in range(9)):
                other = Path(scratch, "0", copy, file.relative_to(top))
                other.parent.mkdir(parents=True, exist_ok=True)
                other.write_bytes(
                    file.read_bytes().replace(f"{name}/".encode(), f"{copy}/".encode())
                )
        seconds = timed(rdeps(f"{scratch}/0", f"{name}/{asked}"), f"{scratch}/cache")
        larger = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
        print(f"Ten copies: {seconds / median(times['first']):.1f} times the time, ", end="")
        print(f"and {larger >> 10} MB against {memory >> 10} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", nargs="+", default=[], metavar="DATABASE")
    parser.add_argument("--speed", nargs=2, metavar=("FOLDER", "FILE"))
    parser.add_argument("--verbose", action="store_true", help="list the wrong includes")
    args = parser.parse_args()
    for database in args.build:
        print(compare_with_build(database, verbose=args.verbose), flush=True)
    if args.speed:
        measure_speed(*args.speed)


if __name__ == "__main__":
    main()
