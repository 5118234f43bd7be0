"""Helpers that several test modules share."""

import sys
from pathlib import Path
from typing import NamedTuple

import networkx as nx
import pytest

from benchmarks.reference import SHARED
from incmap_tui.model.evidence import Evidence, Origin
from incmap_tui.model.graph import Graph, Known
from incmap_tui.model.settings import Settings
from incmap_tui.sources.doxygen.discovery import demo_folder
from incmap_tui.sources.load_all import load_all

ROOT = Path(__file__).resolve().parents[1]
DEMO = Path(demo_folder())
SAMPLES = SHARED / "samples"
BIN = Path(sys.executable).parent

needs_shared = pytest.mark.skipif(
    not SHARED.exists(), reason="the reference data in ../shared is absent"
)


class Run(NamedTuple):
    code: int
    out: str
    err: str


def load(*paths):
    return load_all([str(path) for path in paths], Settings(use_cache=False))


def id_edges(graph):
    return {(graph.ids[source], graph.ids[target]) for source, target in graph.edges()}


def copy_of_demo(folder, *patterns):
    folder.mkdir(parents=True, exist_ok=True)
    for pattern in patterns or ("*",):
        for file in DEMO.glob(pattern):
            (folder / file.name).write_bytes(file.read_bytes())
    return folder


def graph_of(oracle: nx.DiGraph, names=None):
    """A `Graph` with the nodes 0..n-1 and the edges of a networkx graph."""
    count = len(oracle)
    ids = names or [f"f{node}.h" for node in range(count)]
    includes = [tuple(oracle.successors(node)) for node in range(count)]
    base_names = [name.rpartition("/")[2] for name in ids]
    blanks, known = [""] * count, bytes([Known.ALL]) * count
    origins = [bytes(len(targets)) for targets in includes]
    return Graph(
        keys=ids,
        ids=ids,
        names=base_names,
        labels=ids,
        paths=ids,
        source_ids=blanks,
        briefs=blanks,
        kinds=bytes(count),
        known=known,
        includes=includes,
        origins=origins,
        origin_table=[Origin(Evidence.STATED, 0, "in a test")],
        whole=True,
    )


def write_files(folder, texts):
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder
