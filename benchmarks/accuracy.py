"""How much of the true graph is found when the `.dot` files are withheld.

Run `python -m benchmarks.accuracy`. The tests hold these same figures to their floors.
"""

import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from benchmarks.reference import documented_edges, load_docs, read_key, subset, unpack
from incmap_tui.model.graph import Graph
from incmap_tui.sources.registry import open_drawing

WITH_KEYS = ("cbmc", "rhythmgame", "armnn", "spdlog-1.10", "spdlog-1.17")
ALL_BUT_DOT = (".html", ".map", ".svg", ".md5")


class Score(NamedTuple):
    precision: float
    recall: float

    def __str__(self) -> str:
        return f"precision {self.precision:.2%}, recall {self.recall:.2%}"


def score(graph: Graph, site: Path) -> Score:
    truth = documented_edges(site)
    found = {
        (graph.source_ids[a], graph.source_ids[b])
        for a, b in graph.edges()
        if not graph.is_external(b)
    }
    return Score(len(found & truth) / len(found), len(found & truth) / len(truth))


def graph_from(site: Path, scratch: Path, *endings: str) -> Graph:
    return load_docs([str(subset(site, scratch, *endings))], use_cache=False).graph


def lone_maps(site: Path, scratch: Path, *, included_by: bool = False) -> Counter[str]:
    """Each map of one direction, loaded with nothing else."""
    counts: Counter[str] = Counter()
    for file in sorted(subset(site, scratch, "__incl.map").iterdir()):
        if file.name.endswith("__dep__incl.map") != included_by:
            continue
        drawing = open_drawing(load_docs([str(file)]), 0)
        truth = read_key(site / file.with_suffix(".dot").name).edges
        numbers = [box.number for box in drawing.boxes]
        explained = set()
        for edge, origin in drawing.edges.items():
            true = (numbers[edge[0]], numbers[edge[1]]) in truth
            counts[origin.evidence.word] += 1
            counts[f"true {origin.evidence.word}"] += true
            if true:
                explained.add(edge[not included_by])
        counts["boxes"] += len(numbers) - 1
        counts["explained"] += len(explained - {0})
    return counts


def unlinked_names(site: Path, scratch: Path) -> Counter[str]:
    loaded = load_docs([str(subset(site, scratch, ".html", ".map"))], use_cache=False)
    counts: Counter[str] = Counter()
    for index, ref in enumerate(loaded.drawings):
        if ref.direction:
            continue
        drawing = open_drawing(loaded, index)
        labels = read_key((site / ref.file).with_suffix(".dot")).labels
        for box in drawing.boxes[1:]:
            if box.href is None:
                counts["unlinked"] += 1
                counts["named"] += box.name is not None
                counts["wrong"] += box.name not in (None, labels[box.number])
    return counts


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        for name in WITH_KEYS:
            site = unpack(name, work)
            print(
                f"{name}, no dots: {score(graph_from(site, work / f'1{name}', *ALL_BUT_DOT), site)}"
            )
        for name in ("armnn", "cbmc"):
            site = work / name
            graph = graph_from(site, work / f"2{name}", ".map")
            print(f"{name}, maps only, certain edges: {score(graph.certain, site)}")
            print(f"{name}, maps only, with likely edges: {score(graph, site)}")
            for included_by in (False, True):
                n = lone_maps(site, work / f"3{name}{included_by}", included_by=included_by)
                print(
                    f"{name}, each {'included-by' if included_by else 'include'} map alone: "
                    f"{n['explained'] / n['boxes']:.2%} of {n['boxes']:,} boxes get a true edge; "
                    f"{n['true deduced']:,} of {n['deduced']:,} deduced edges are true, "
                    f"and {n['true likely']:,} of {n['likely']:,} likely ones"
                )
            print(f"{name}, maps and pages: {dict(unlinked_names(site, work / f'4{name}'))}")


if __name__ == "__main__":
    main()
