"""Helpers that several test modules share."""

import sys
from pathlib import Path
from typing import NamedTuple

import networkx as nx
import pytest

from benchmarks.reference import SHARED
from incmap_tui.loading.discovery import demo_folder
from incmap_tui.loading.load import load_site
from incmap_tui.model.graph import Graph, Known
from incmap_tui.settings import Settings
from incmap_tui.views import controls, frame
from incmap_tui.views.explorer import Explorer
from incmap_tui.views.jobs import Jobs
from incmap_tui.views.planning import Planner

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
    return load_site([str(path) for path in paths], use_cache=False)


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
        ids, ids, base_names, ids, ids, blanks, blanks, count, known, includes, origins, True
    )


def explorer_on(*paths, plan=None, against=None, blocking=True, **settings):
    planner = Planner(plan and str(plan))
    explorer = Explorer(
        Settings(**settings), planner, against and str(against), Jobs(blocking=blocking)
    )
    if paths:
        explorer.adopt(explorer.prepare(load(*paths)))
    return explorer


def as_text(regions):
    lines = {}
    for area, content in sorted(regions.values(), key=lambda region: region.area):
        for y, line in enumerate(content, area.y):
            lines[y] = lines.get(y, "") + "".join(text for text, _ in line)
    return [lines[y].rstrip() for y in sorted(lines)]


class User:
    """The explorer without an App: keys in, text out."""

    def __init__(self, *paths, size=(120, 40), **options):
        self.explorer = explorer_on(*paths, **options)
        self.explorer.size = size
        self.effect = None
        frame.draw(self.explorer)

    def press(self, keys):
        for key in keys.split():
            self.effect = controls.press(self.explorer, key)
            frame.draw(self.explorer)
        return self

    def type(self, text):
        return self.press(" ".join(text))

    def jump(self, name):
        return self.press("f").type(name).press("enter")

    def select(self, text):
        return self.press("/").type(text).press("enter escape")

    @property
    def screen(self):
        return "\n".join(as_text(frame.draw(self.explorer)))

    def pane(self, name):
        """Its text as one line, so that wrapping does not matter."""
        lines = frame.draw(self.explorer)[name].lines
        text = " ".join("".join(text for text, _ in line).strip("│") for line in lines)
        return " ".join(text.split())

    @property
    def cursor(self):
        return self.explorer.row.text.strip()
