"""Advice, really followed: whether it compiles, what a split saves, and how long it takes to find.

python -m benchmarks.advice CHECKOUT --compile DATABASE
python -m benchmarks.advice CHECKOUT --splits DATABASE
python -m benchmarks.advice CHECKOUT --speed

Each row is followed alone, in a copy of the checkout. The advice itself comes from a scan.
"""

import argparse
import json
import os
import re
import resource
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from incmap_tui.proving.edits import Edit, Edits, FileText

_CLI = [sys.executable, "-c", "import sys, incmap_tui.cli.main as m; sys.exit(m.main())"]
_ROWS, _SPLITS = 10, 3


def ask(top: str, *words: str) -> dict:
    run = subprocess.run([*_CLI, *words, "--scan", top, "--json"], capture_output=True, check=True)
    return json.loads(run.stdout)


@contextmanager
def followed(top: str, row: dict) -> Iterator[None]:
    """Make a row's changes in a folder, and take them back afterwards."""
    before = {}
    for name in {change["file"] for change in row["changes"]}:
        path = Path(top, name)
        before[path] = path.read_bytes() if path.exists() else None
        own = (change for change in row["changes"] if change["file"] == name)
        edits = Edits(Edit(name, c["line"], c["removed"], c["added"]) for c in own)
        path.write_bytes(FileText(before[path] or b"").edited(edits, keep_numbers=False))
    try:
        yield
    finally:
        for path, data in before.items():
            if data is None:
                path.unlink()
            else:
                path.write_bytes(data)


def spread(things: list[str], count: int) -> list[str]:
    if len(things) <= count:
        return things
    return [things[(2 * place + 1) * len(things) // (2 * count)] for place in range(count)]


class Build:
    """The commands of a database, run on a copy of the checkout."""

    def __init__(self, top: str, database: str, copy: str) -> None:
        self.top, self.copy = top, copy
        shutil.copytree(top, copy, symlinks=True, ignore=shutil.ignore_patterns(".git"))
        entries = json.loads(Path(database).read_text())
        self.entries = {os.path.relpath(entry["file"], top): entry for entry in entries}

    def run(self, source: str, *flags: str) -> subprocess.CompletedProcess:
        entry = self.entries[source]
        command = re.sub(re.escape(self.top) + r"(?=[/\s\"])", self.copy, entry["command"] + " ")
        words = shlex.split(re.sub(r" -o \S+| -c\b| -Werror\b(?!=)", "", command))
        if source.endswith(".c"):
            words.append("-Werror=implicit-function-declaration")
        return subprocess.run([*words, *flags], cwd=entry["directory"], capture_output=True)

    def size(self, source: str) -> int:
        return len(b"".join(self.run(source, "-E", "-P").stdout.split()))

    def reading(self, file: str) -> list[str]:
        roots = ask(self.top, "rdeps", file)["roots"]
        return sorted(self.entries.keys() & {file, *roots})

    def first_error(self, sources: list[str]) -> str:
        for source in sources:
            if (run := self.run(source, "-fsyntax-only")).returncode:
                errors = [line for line in run.stderr.decode().splitlines() if "error" in line]
                return f"{source}: {errors[0].removeprefix(self.copy)}"
        return ""


def _title(row: dict) -> str:
    return f"{row['advice']} {row['source']} → {row['target']}"


def compile_rows(build: Build, rows: list[dict], most: int) -> None:
    good = tried = 0
    for row in rows:
        if tried == _ROWS or row["advice"] == "split":
            continue
        if not (readers := build.reading(row["source"])):
            print(f"{_title(row)}: not in the build")
            continue
        sources = spread(readers, most)
        with followed(build.copy, row):
            error = build.first_error(sources)
        if error and build.first_error(sources):
            print(f"{_title(row)}: the build fails without it too: {error}")
            continue
        tried, good = tried + 1, good + (not error)
        print(f"{_title(row)}: {error or 'compiles'} ({len(sources)} of {len(readers)} sources)")
    print(f"{good} of {tried} compile")


def make_splits(build: Build, answer: dict, most: int) -> None:
    size_before = cache(build.size)
    for row in [row for row in answer["cuts"] if row["advice"] == "split"][:_SPLITS]:
        readers = build.reading(row["source"])
        sources = spread(readers, most)
        before = sum(map(size_before, sources))
        with followed(build.copy, row):
            fall = before - sum(map(build.size, sources))
            error = build.first_error(spread(readers, most // 10 + 2))
        saved = fall * len(readers) / len(sources)
        print(
            f"{_title(row)}: {row['net_saves']:,} predicted, {saved:,.0f} saved"
            f" ({row['net_saves'] / saved - 1:+.0%}; {len(sources)} of {len(readers)} sources);"
            f" {error or 'compiles'}"
        )


def _cpu_seconds(top: str, *words: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    ask(top, *words)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def time_advice(top: str, scratch: str) -> None:
    os.environ["XDG_CACHE_HOME"] = scratch + "/scan"
    scan = _cpu_seconds(top, "cuts")
    print(f"A first scan, with `cuts`: {scan:.1f} s of CPU")
    os.environ["XDG_CACHE_HOME"] = scratch + "/advice"
    for turn in ("first", "second"):
        seconds = _cpu_seconds(top, "cuts", "--advice")
        print(f"The {turn} `cuts --advice`: {seconds:.1f} s, {seconds / scan:.1f} times that")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout")
    parser.add_argument("--compile", metavar="DATABASE")
    parser.add_argument("--splits", metavar="DATABASE")
    parser.add_argument("--speed", action="store_true")
    parser.add_argument("--sources", type=int, default=1000, help="the most to compile for a row")
    args = parser.parse_args()
    top = os.path.realpath(args.checkout)
    with tempfile.TemporaryDirectory() as scratch:
        if database := args.compile or args.splits:
            build = Build(top, database, scratch + "/copy")
            # Only the build's own source files can be compiled and measured.
            roots = [word for source in build.entries for word in ("--roots", f"/{source}")]
            answer = ask(top, "cuts", "--advice", *roots)
            if args.compile:
                compile_rows(build, answer["cuts"], args.sources)
            if args.splits:
                make_splits(build, answer, args.sources)
        if args.speed:
            time_advice(top, scratch)


if __name__ == "__main__":
    main()
