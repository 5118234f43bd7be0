"""What a scan says that each source file reads, beside what `-MM` says with its real command.

python -m benchmarks.search_paths CHECKOUT DATABASE...

It runs the commands of the databases, so give it only those that you trust.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
from collections import Counter

from incmap_tui.analysis.compiled import as_compiled
from incmap_tui.analysis.reach import depths
from incmap_tui.model.graph import Direction, Graph
from incmap_tui.model.settings import Settings
from incmap_tui.sources.load_all import load_all

_WITH_AN_OUTPUT = ("-o", "-MF", "-MT", "-MQ", "-include")


def files_read(entry: dict) -> set[str]:
    """Ask the compiler for the full paths that an entry's own lines lead to."""
    words = entry.get("arguments") or shlex.split(entry["command"])
    kept = [
        word
        for before, word in zip(["", *words], words, strict=False)
        if word not in (*_WITH_AN_OUTPUT, "-c", "-MD", "-MMD", "-MP")
        if before not in _WITH_AN_OUTPUT
    ]
    folder = entry["directory"]
    result = subprocess.run([*kept, "-M", "-MG"], cwd=folder, capture_output=True, text=True)
    names = result.stdout.replace("\\\n", " ").partition(": ")[2].split()
    return {os.path.realpath(os.path.join(folder, name)) for name in names}


def reached(graph: Graph, source: int) -> set[int]:
    own = as_compiled(graph, [source], Direction.INCLUDES)
    return set(depths(own.includes, [source]))


def compare(top: str, databases: list[str]) -> str:
    graph = load_all([top], Settings(scan=True)).graph
    by_path = {os.path.join(top, graph.location(node)): node for node in graph.files()}
    sources = right = total = 0
    faults: Counter[str] = Counter()
    for database in databases:
        with open(database) as file:
            entries = json.load(file)
        for entry in entries:
            source = by_path.get(os.path.realpath(os.path.join(entry["directory"], entry["file"])))
            truth = {by_path[path] for path in files_read(entry) if path in by_path}
            if source not in truth:
                continue
            missed = truth - reached(graph, source)
            # Only an include under no `#if` is sure to be read.
            wrong = reached(graph.unconditional, source).intersection(graph.files()) - truth
            faults.update(f"missed {graph.ids[node]}" for node in missed)
            faults.update(f"wrong {graph.ids[node]}" for node in wrong)
            sources, total = sources + 1, total + len(truth) - 1
            right += not (missed or wrong)
            if missed or wrong:
                print(graph.ids[source], len(missed), len(wrong), file=sys.stderr)
    for fault, count in faults.most_common(12):
        print(count, fault, file=sys.stderr)
    missed_count = sum(count for fault, count in faults.items() if fault.startswith("missed"))
    counts = [sources, right, total, missed_count, faults.total() - missed_count]
    return f"| {os.path.basename(top)} | {' | '.join(f'{count:,}' for count in counts)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout")
    parser.add_argument("databases", nargs="+")
    args = parser.parse_args()
    print("| Project | Source files | All right | Headers read | Missed | Wrong |")
    print(compare(os.path.realpath(args.checkout), args.databases))


if __name__ == "__main__":
    main()
