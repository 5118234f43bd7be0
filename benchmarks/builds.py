"""Reading a build, beside the compiler alone: `python -m benchmarks.builds [DATABASE...]`.

With no database, it measures growth on generated builds of 200 and 2,000 source files.
The compilers of each database are run. Savings are checked on a copy of its project.
"""

import argparse
import compileall
import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import incmap_tui
from benchmarks.speed import CLI, Bench, Result, run_quietly, side_by_side, timed
from incmap_tui.compiling.adjustments import Adjuster
from incmap_tui.compiling.commands import Command
from incmap_tui.compiling.database import read_database
from incmap_tui.compiling.database_places import locate_database
from incmap_tui.compiling.entry_reader import EntryReader
from incmap_tui.compiling.path_maps import PathMap
from incmap_tui.model.progress import no_progress
from incmap_tui.model.settings import Settings
from incmap_tui.sources.compile_db.load import load_build

TOP = 15
_STANDARD_HEADERS = ("string", "vector", "map", "memory", "algorithm", "functional", "mutex")


def commands_of(database: str) -> list[Command]:
    reader = EntryReader(PathMap(), Adjuster(Settings()))
    return reader.read(read_database(database).entries)


def preprocess_one_by_one(commands: list[Command]) -> None:
    for command in commands:
        subprocess.run(command.words("-E"), cwd=command.directory, stdout=subprocess.DEVNULL)


def real_bytes(commands: list[Command]) -> int:
    """Without the reader under test."""
    total = 0
    for command in commands:
        words = command.words("-E", "-P")
        output = subprocess.run(words, cwd=command.directory, capture_output=True).stdout
        total += len(output.translate(None, b" \t\r\n\f\v"))
    return total


def speed(bench: Bench, database: str, name: str) -> Iterator[Result]:
    commands = commands_of(database)
    ask = CLI, "deps", commands[0].source, "--build", database
    first, again, ranking, plain = side_by_side(
        lambda: bench.clear_cache() or run_quietly(*ask),
        lambda: run_quietly(*ask),
        lambda: run_quietly(CLI, "cuts", "--build", database),
        lambda: timed(lambda: preprocess_one_by_one(commands)),
        runs=7,
    )
    yield Result(f"{name}, {len(commands)} entries: first run", first, plain, "ms", 0.8)
    yield Result(f"{name}: second run", again, plain, "ms", 0.1)
    yield Result(f"{name}: second run, ranking the cuts", ranking, plain, "ms", 0.1)


def accuracy(bench: Bench, database: str, name: str) -> Result:
    top = load_build(Settings(builds=(database,)), no_progress, None).checkout
    copy = bench.work / "copy"
    shutil.copytree(top, copy, symlinks=True, ignore=shutil.ignore_patterns(".git", "*.o"))
    moved = bench.work / "copy.json"
    moved.write_text(re.sub(re.escape(top) + r"(?![\w.-])", str(copy), Path(database).read_text()))
    commands = commands_of(str(moved))
    ask = CLI, "cuts", "--json", "--limit", str(TOP), "--build", database
    total, misses = real_bytes(commands), 0
    for cut in json.loads(subprocess.check_output(ask))["cuts"]:
        file = (copy / cut["source"]).resolve()
        if not file.is_relative_to(copy.resolve()):
            misses += 1  # it cannot be tried without touching the original
            continue
        original = file.read_bytes()
        lines = original.splitlines(keepends=True)
        file.write_bytes(b"".join([*lines[: cut["line"] - 1], b"\n", *lines[cut["line"] :]]))
        saved = total - real_bytes(commands)
        file.write_bytes(original)
        misses += abs(cut["saves"] - saved) > 0.05 * saved
    shutil.rmtree(copy)
    return Result(f"{name}: top {TOP} savings that are over 5% off", misses, None, "cuts", 1)


def generate(folder: Path, size: int) -> str:
    """A header for each source file, with a few earlier headers and a standard one."""
    choices, entries = random.Random(size), []
    folder.mkdir()
    for number in range(size):
        earlier = {choices.randrange(number) // 4 for _ in range(2 if number else 0)}
        includes = [f'"unit{n}.h"' for n in earlier] + [f"<{choices.choice(_STANDARD_HEADERS)}>"]
        text = "".join(f"#include {name}\n" for name in includes)
        (folder / f"unit{number}.h").write_text(f"#pragma once\n{text}int unit{number}();\n")
        (folder / f"unit{number}.cpp").write_text(f'#include "unit{number}.h"\n')
        file = f"unit{number}.cpp"
        entries.append({"directory": str(folder), "file": file, "arguments": ["g++", "-c", file]})
    (folder / "compile_commands.json").write_text(json.dumps(entries))
    return str(folder)


def growth(bench: Bench) -> Iterator[Result]:
    """The program's own peak memory; its children's would be the compiler's."""
    script = (
        "import resource, sys; from incmap_tui.cli.main import main; main(sys.argv[1:]);"
        "print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, file=sys.stderr)"
    )
    times, peaks = {}, {}
    for size in (200, 2000):
        folder = generate(bench.work / f"build-{size}", size)
        for run in ("first", "second"):
            command = [sys.executable, "-c", script, "cuts", "--build", folder]
            started = time.perf_counter()
            report = subprocess.run(command, capture_output=True, check=True).stderr
            times[run, size] = 1000 * (time.perf_counter() - started)
            peaks[run, size] = int(report) / 1024
    for run in ("first", "second"):
        what = f"`cuts`, {run} run, 2,000 source files against 200"
        yield Result(what, times[run, 2000], times[run, 200], "ms", 12)
        yield Result("Peak memory, likewise", peaks[run, 2000], peaks[run, 200], "MB", 12)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("databases", nargs="*", type=locate_database, metavar="DATABASE")
    parser.add_argument("--speed-only", action="store_true", help="do not check the savings")
    args = parser.parse_args()
    compileall.compile_dir(Path(incmap_tui.__file__).parent, quiet=1)
    print("| What | Measured | Baseline | Ratio | At most | Met |\n" + "| --- " * 6 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch))
        for database in args.databases:
            name = Path(database).parents[1].name
            print(*speed(bench, database, name), sep="\n", flush=True)
            if not args.speed_only:
                print(accuracy(bench, database, name), flush=True)
        if not args.databases:
            print(*growth(bench), sep="\n")


if __name__ == "__main__":
    main()
