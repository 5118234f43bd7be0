"""Jobs whose time must grow in step with their size. `benchmarks.speed` compares two sizes."""

import json
import random
from collections.abc import Callable, Iterable
from pathlib import Path

from benchmarks.reference import load_docs
from incmap_tui.model.plan import Plan, PlanEntry, apply_plan

CYCLE_SHAPES = ("ring", "ring with chords", "hub", "ladder", "two-way chain")


def _write_graph(path: Path, ids: list[str], edges: Iterable[tuple[int, int]]) -> str:
    nodes = [{"id": name, "path": name} for name in ids]
    links = [{"source": ids[a], "target": ids[b]} for a, b in edges]
    path.write_text(json.dumps({"nodes": nodes, "edges": links}))
    return str(path)


def forbid_on_a_chain(folder: Path, size: int) -> list[str]:
    """Each source file enters one long chain of headers at another place."""
    half = size // 2
    ids = [*(f"core/s{n}.c" for n in range(half)), *(f"mid/h{n}.h" for n in range(half)), "ui/x.h"]
    edges = [*((n, half + n) for n in range(half)), *((n, n + 1) for n in range(half, size))]
    docs = _write_graph(folder / f"chain-{size}.json", ids, edges)
    return ["check", "--docs", docs, "--forbid", "core/*", "ui/*"]


def cycle_edges(shape: str, size: int) -> list[tuple[int, int]]:
    """Join that many headers into one cycle."""
    generator = random.Random(size)
    ring = [(n, (n + 1) % size) for n in range(size)]
    shapes = {
        "ring": ring,
        "ring with chords": ring + [(n, generator.randrange(size)) for n in range(0, size, 20)],
        "hub": [edge for n in range(1, size) for edge in ((0, n), (n, 0))],
        "ladder": [(n, (n + 2) % size) for n in range(size - 1)] + ring[::2] + ring[-1:],
        "two-way chain": [edge for a, b in ring[:-1] for edge in ((a, b), (b, a))],
    }
    return sorted(set(shapes[shape]))


def cuts_of_a_cycle(shape: str, folder: Path, size: int) -> list[str]:
    """Each source file enters one cycle of headers at another place."""
    half = size // 2
    ids = [*(f"h{n}.h" for n in range(half)), *(f"s{n}.c" for n in range(half))]
    edges = [*cycle_edges(shape, half), *((half + n, n) for n in range(half))]
    return ["cuts", "--docs", _write_graph(folder / f"{shape}-{size}.json", ids, edges)]


def redundant_in_a_ring(folder: Path, size: int) -> list[str]:
    return [*cuts_of_a_cycle("ring", folder, size), "--redundant"]


def diff_of_namesakes(folder: Path, size: int) -> list[str]:
    sides = [
        _write_graph(
            folder / f"{top}-{size}.json", [f"/{top}/t{n}/main.c" for n in range(size)], ()
        )
        for top in ("old", "new")
    ]
    return ["diff", *sides]


def cut_with_stale_entries(site: str, entries: int) -> Callable[[], object]:
    """What `x` does before it repaints."""
    graph = load_docs([site]).graph
    plan = Plan(tuple(PlanEntry(f"gone{n}.h", f"unit{n}.h") for n in range(entries)))
    edge = next(graph.edges())
    return lambda: apply_plan(graph, plan.toggle_cut(plan.entry_for(graph, edge)))
