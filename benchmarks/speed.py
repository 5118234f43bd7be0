"""Every speed target beside its baseline, in one run: `python -m benchmarks.speed`.

It needs Linux, `../shared` for the rows on real sites, and 1.5 GB of disk for generated ones.
"""

import argparse
import compileall
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count, islice
from pathlib import Path
from statistics import mean, median, quantiles
from typing import NamedTuple

import incmap_tui
from benchmarks import growth, synthetic
from benchmarks.accuracy import ALL_BUT_DOT
from benchmarks.pty_run import Terminal
from benchmarks.published import ASKED_FILE, write_site
from benchmarks.reference import SHARED, load_docs, subset, unpack
from incmap_tui.analysis.best_cuts import best_cuts
from incmap_tui.analysis.costs import make_weighting
from incmap_tui.analysis.root_sets import RootSets
from incmap_tui.analysis.savings import all_savings, ranked
from incmap_tui.analysis.search import FileSearch

BIN = Path(sys.executable).parent
TUI, CLI = str(BIN / "incmap-tui"), str(BIN / "incmap")
EMPTY_APP = [
    sys.executable,
    "-c",
    "from textual.app import App\nclass Empty(App):\n def render(self): return 'painted'\n"
    " def on_mount(self): self.screen.render = self.render\nEmpty().run()",
]
RUNS = 21
KEY_ROUNDS = 80
LAUNCH_CAP = 2.2  # times an empty app
KEY_CAP = 100  # ms
INDEXED = b"part97"  # folders beside the file that `keys` opens; the tree has them once indexed
WEIGHED = rb"\d% "  # the summary's heaviest headers
HEADER_ROW = rb"\x1b\[1;\d+H"  # its trail changes with each key that opens something
KEY_REPEAT = 1 / 30  # seconds

KeyTimes = list[float]


class Result(NamedTuple):
    what: str
    ours: float
    baseline: float | None  # None where the target is not a ratio
    unit: str
    target: float

    def __str__(self) -> str:
        figure = self.ours if self.baseline is None else self.ours / self.baseline
        baseline = "" if self.baseline is None else f"{self.baseline:,.1f} {self.unit}"
        ratio = "" if self.baseline is None else f"{figure:.2f}"
        verdict = "yes" if figure <= self.target else "**no**"
        return (
            f"| {self.what} | {self.ours:,.1f} {self.unit} | {baseline} | "
            f"{ratio} | {self.target:,g} | {verdict} |"
        )


class Bench:
    def __init__(self, work: Path) -> None:
        self.work = work
        os.environ["XDG_CACHE_HOME"] = str(work / "cache")

    def clear_cache(self) -> None:
        shutil.rmtree(self.work / "cache", ignore_errors=True)

    def generated(self, size: int) -> str:
        folder = self.work / f"generated-{size}"
        if not folder.exists():
            print(f"Generating {size:,} files", file=sys.stderr)
            synthetic.write_site(synthetic.project(size), self.work / "draft").rename(folder)
        return str(folder)

    def published(self) -> str:
        folder = self.work / "published"
        if not folder.exists():
            print("Generating a published folder", file=sys.stderr)
            draft = self.work / "published-draft"
            write_site(draft)
            draft.rename(folder)
        return str(folder)

    def cbmc(self) -> str:
        folder = self.work / "cbmc-no-dot"
        return str(
            folder if folder.exists() else subset(unpack("cbmc", self.work), folder, *ALL_BUT_DOT)
        )


def side_by_side(*measures: Callable[[], float], runs: int = RUNS) -> list[float]:
    """Medians in ms. The measures take turns, so that all of them meet the same load."""
    rounds = [[measure() for measure in measures] for _ in range(runs)]
    return [1000 * median(column) for column in zip(*rounds, strict=True)]


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def run_quietly(*command: str) -> float:
    return timed(lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL))


def launch(bench: Bench) -> Iterator[Result]:
    def until(command: Sequence[str], *patterns: bytes) -> Callable[[], float]:
        def measure() -> float:
            bench.clear_cache()
            with Terminal(command) as terminal:
                return terminal.wait_for_bytes(*patterns)

        return measure

    cases = {"50,000 files": (bench.generated(50_000), rb"unit\d")}
    if SHARED.exists():
        cases["cbmc"] = bench.cbmc(), rb"\.cpp"
        cases["the samples"] = str(SHARED / "samples"), rb"Threadpool\.cpp"
    for name, (path, file) in reversed(cases.items()):
        measure = until([TUI, path], file, rb"Row 2", rb"quit")
        ours, empty = side_by_side(measure, until(EMPTY_APP, b"painted"))
        yield Result(f"Launch to the whole screen, {name}", ours, empty, "ms", LAUNCH_CAP)


def _rdeps_times(bench: Bench, site: str, file: str, stem: str) -> list[float]:
    """With an empty cache, with a full one, and the plain script."""
    command = CLI, "rdeps", file, "--docs", site
    script = sys.executable, str(Path(__file__).with_name("plain_script.py")), site, stem
    return side_by_side(
        lambda: bench.clear_cache() or run_quietly(*command),
        lambda: run_quietly(*command),
        lambda: run_quietly(*script),
    )


def rdeps(bench: Bench) -> Iterator[Result]:
    first, again, plain = _rdeps_times(bench, bench.cbmc(), "util/irep.h", "irep_8h")
    yield Result("`incmap rdeps` on cbmc, first run", first, plain, "ms", 0.35)
    yield Result("The same, run again", again, plain, "ms", 0.15)


def published(bench: Bench) -> Iterator[Result]:
    first, _, plain = _rdeps_times(bench, bench.published(), ASKED_FILE, synthetic.stem(ASKED_FILE))
    what = "`incmap rdeps` on a published folder of 28,000 files, first run"
    yield Result(what, first, plain, "ms", 0.35)


def cuts(bench: Bench) -> Iterator[Result]:
    import networkx as nx

    graph = load_docs([bench.cbmc()]).graph
    weighting, oracle = make_weighting(graph), nx.DiGraph(graph.edges())
    ours, baseline = side_by_side(
        lambda: timed(lambda: ranked(all_savings(graph, weighting))),
        lambda: timed(
            lambda: [nx.immediate_dominators(oracle, r) for r in weighting.roots if r in oracle]
        ),
        runs=3,
    )
    yield Result("Cuts on cbmc, graph loaded", ours, baseline, "ms", 0.333)


def top_cuts(bench: Bench) -> Iterator[Result]:
    graph = load_docs([bench.generated(50_000)]).graph
    weighting, answers = make_weighting(graph), []
    every_saving = partial(all_savings, graph, weighting)

    def lazily() -> None:
        cuts = best_cuts(RootSets(graph, weighting), lambda _: True, every_saving)
        answers.append(list(islice(cuts, 20)))

    ours, baseline = side_by_side(
        lambda: timed(lazily),
        lambda: timed(lambda: answers.append(ranked(every_saving())[:20])),
        runs=1,
    )
    assert answers[0] == answers[1]
    yield Result("The top 20 cuts at 50,000 files, graph loaded", ours, baseline, "ms", 0.125)


def in_step(bench: Bench) -> Iterator[Result]:
    def run(arguments: list[str]) -> Callable[[], float]:
        return lambda: timed(lambda: subprocess.run([CLI, *arguments], stdout=subprocess.DEVNULL))

    for what, job in (
        ("`check --forbid` on a chain", growth.forbid_on_a_chain),
        ("`diff` of a moved tree of `main.c`", growth.diff_of_namesakes),
        *(
            (f"`cuts` on a {shape}", partial(growth.cuts_of_a_cycle, shape))
            for shape in growth.CYCLE_SHAPES
        ),
        ("`cuts --redundant` on a ring", growth.redundant_in_a_ring),
    ):
        large, small = side_by_side(*(run(job(bench.work, n)) for n in (20_000, 5_000)), runs=3)
        yield Result(f"{what}, 20,000 files against 5,000", large, small, "ms", 4.8)
    cut = growth.cut_with_stale_entries(bench.generated(50_000), 1000)
    (ours,) = side_by_side(lambda: timed(cut), runs=5)
    yield Result("`x` with 1,000 stale plan entries, 50,000 files", ours, None, "ms", 100)


def _press(terminal: Terminal, key: str, sign: bytes = b"") -> float:
    """Seconds to the first 300 bytes of its repaint, which holds the `sign` as no other does."""
    terminal.drain(0.1, limit=0.3)  # any sooner would count as a held key
    started = time.perf_counter()
    terminal.send(key)
    # A progress update is shorter than any key's repaint, and must not be taken for one.
    received = b""
    while time.perf_counter() < started + 2:
        received += terminal.read(2)
        if len(received) >= 300 and re.search(sign, received):
            break
    return time.perf_counter() - started


def _key_rounds(terminal: Terminal) -> Iterator[KeyTimes]:
    _press(terminal, "\r")
    _press(terminal, ".")  # keeps the cursor on files, which can be followed
    for number in count(1):
        times = [_press(terminal, "j"), _press(terminal, "w", HEADER_ROW)]
        _press(terminal, "H")
        times += [_press(terminal, "\r", HEADER_ROW), _press(terminal, "i", HEADER_ROW)]
        for key in "HHg" if number % 20 == 0 else "HH":
            _press(terminal, key)
        yield times


def _open_file(terminal: Terminal, name: str) -> None:
    terminal.send(f"f{name}\r")
    terminal.drain(0.3, limit=1)
    terminal.send("\x1b[Z")  # Shift-Tab, to the tree


def _rounds_while_indexing(site: str) -> list[KeyTimes]:
    with Terminal([TUI, "--no-cache", site]) as terminal:
        terminal.wait_for_bytes(rb"Reading pages")
        _open_file(terminal, "unit24321.cpp")
        rounds, taken = _key_rounds(terminal), []
        while INDEXED not in terminal.output and len(taken) < KEY_ROUNDS:
            taken.append(next(rounds))
        return taken


def _key_result(when: str, rounds: list[KeyTimes]) -> Result:
    times = [seconds for key_times in rounds for seconds in key_times]
    slow = 1000 * quantiles(times, n=20, method="inclusive")[-1]
    return Result(f"A key at 50,000 files{when}, 95th percentile", slow, None, "ms", KEY_CAP)


def keys(bench: Bench) -> Iterator[Result]:
    site = bench.generated(50_000)
    with Terminal([TUI, site]) as terminal:
        terminal.wait_for_bytes(WEIGHED, timeout=300)
        _open_file(terminal, "unit24321.cpp")
        yield _key_result("", list(islice(_key_rounds(terminal), KEY_ROUNDS)))
    indexing: list[KeyTimes] = []
    while len(indexing) < KEY_ROUNDS:
        indexing += _rounds_while_indexing(site)
    yield _key_result(", while indexing", indexing)


def jump(bench: Bench) -> Iterator[Result]:
    from textual.fuzzy import Matcher

    paths = list(synthetic.project(50_000))
    search = FileSearch(paths)
    ratios = []
    for word in ("unit243h", "a7p15u9", "zq"):
        for query in (word[:length] for length in range(1, len(word) + 1)):
            ours, theirs = side_by_side(
                lambda query=query: timed(lambda: search.find(query)),
                lambda query=query: timed(lambda: list(map(Matcher(query).match, paths))),
                runs=1,
            )
            ratios.append((ours / theirs, ours, theirs))
    yield Result("Fuzzy jump at 50,000 files, worst keystroke", *max(ratios)[1:], "ms", 0.1)


def _cpu_ticks(pid: int) -> int:
    return sum(map(int, Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]))


def _held_key_rate(terminal: Terminal) -> float:
    """From the top of a list of 50 boxes to its end, with the repaint that follows."""
    terminal.drain(0.5)
    before, started = len(terminal.output), time.perf_counter()
    for press in range(1, 49):
        terminal.send("j")
        while (left := started + press * KEY_REPEAT - time.perf_counter()) > 0:
            terminal.read(left)
    terminal.drain(0.5)
    return (len(terminal.output) - before) / 1000 / (48 * KEY_REPEAT)


def link(bench: Bench) -> Iterator[Result]:
    real = {"the samples": str(SHARED / "samples"), "cbmc": bench.cbmc()} if SHARED.exists() else {}
    for name, path in ({"the demo": "--demo"} | real).items():
        with Terminal([TUI, path]) as terminal:
            terminal.wait_for_bytes(rb"Row 2", rb"quit")
            terminal.send("\r" if name != "cbmc" else "fgoto_model.h\r")
            terminal.drain(1)
            sizes = [terminal.send("j") or terminal.drain(0.12) for _ in range(48)]
            yield Result(f"Mean bytes a cursor key, {name}", mean(sizes), None, "B", 3500)
            terminal.send("g")
            yield Result(f"Holding `j`, {name}", _held_key_rate(terminal), None, "KB/s", 16)
    with Terminal([TUI, "--demo"]) as terminal:
        terminal.wait_for_bytes(rb"deliberate")
        terminal.send("/co")
        terminal.drain(1)
        ticks = _cpu_ticks(terminal.process.pid)
        sent, ticks = terminal.drain(10), _cpu_ticks(terminal.process.pid) - ticks
    with Terminal(EMPTY_APP) as terminal:
        terminal.wait_for_bytes(b"painted")
        terminal.drain(1)
        before = _cpu_ticks(terminal.process.pid)
        terminal.drain(10)
        floor = _cpu_ticks(terminal.process.pid) - before
    tick = 1000 / os.sysconf("SC_CLK_TCK")
    yield Result("Bytes in 10 s at rest, filter open", sent, None, "B", 0)
    yield Result(
        "CPU in those 10 s, above an empty app's", max(ticks - floor, 0) * tick, None, "ms", tick
    )


def _peak_megabytes(pid: int) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def scale(bench: Bench) -> Iterator[Result]:
    peaks = {}

    def load(size: int) -> float:
        command = [CLI, "deps", "unit0.h", "--no-cache", "--docs", bench.generated(size)]
        started = time.perf_counter()
        _, _, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
        peaks[size] = usage.ru_maxrss / 1024
        return time.perf_counter() - started

    large, small = side_by_side(lambda: load(50_000), lambda: load(5_000), runs=5)
    yield Result("Load time, 50,000 files against 5,000", large, small, "ms", 12)
    yield Result("Peak memory, likewise", peaks[50_000], peaks[5_000], "MB", 12)
    with Terminal([TUI, "--no-cache", bench.generated(50_000)]) as terminal:
        terminal.wait_for_bytes(WEIGHED, timeout=300)
        both = _peak_megabytes(terminal.process.pid) + peaks[50_000]
    yield Result("Peak memory of explorer plus indexer, 50,000 files", both, None, "MB", 1024)


GROUPS = {
    group.__name__: group
    for group in (scale, launch, rdeps, published, cuts, top_cuts, in_step, keys, jump, link)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", help=f"any of {', '.join(GROUPS)} (default: all)")
    parser.add_argument("--work", type=Path, help="keep the generated sites here, for the next run")
    args = parser.parse_args()
    # An installed wheel has byte code, as the baselines' libraries do; a checkout may not.
    compileall.compile_dir(Path(incmap_tui.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.work or Path(scratch))
        print(f"Python {platform.python_version()}, {os.cpu_count()} cores, {platform.machine()}\n")
        print("| What | Measured | Baseline | Ratio | At most | Met |\n" + "| --- " * 6 + "|")
        for name in args.groups or GROUPS:
            if name in ("rdeps", "cuts") and not SHARED.exists():
                print(f"{name}: skipped, as it needs ../shared", file=sys.stderr)
                continue
            for result in GROUPS[name](bench):
                print(result, flush=True)


if __name__ == "__main__":
    main()
