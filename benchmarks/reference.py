"""The reference sites in `../shared`, and their `.dot` files as an answer key."""

import os
import re
import tarfile
from dataclasses import dataclass
from pathlib import Path

from incmap_tui.model.settings import Settings
from incmap_tui.sources.doxygen.load import load_sites
from incmap_tui.sources.interface import Loading

SHARED = Path(__file__).resolve().parents[2] / "shared"

_NODE = re.compile(r'^\s*Node(\d+) \[(?:id="\w+",)?label="((?:[^"\\]|\\.)*)"(.*)', re.M)
_EDGE = re.compile(r"^\s*Node(\d+) -> Node(\d+)", re.M)
_URL = re.compile(r'URL="\$(?:.*?/)?([^"/]*?)(?:_source)?\.x?html"')


def unpack(name: str, into: Path) -> Path:
    """A site or a matrix configuration, unpacked once."""
    if not (into / name).exists():
        archive = next(SHARED.glob(f"*/{name}.tar.*"))
        with tarfile.open(archive) as tar:
            tar.extractall(into, filter="data")
    return into / name


def subset(site: Path, into: Path, *endings: str) -> Path:
    """A copy of a site with only the files that have one of the endings."""
    for file in site.rglob("*"):
        if file.name.endswith(endings):
            copy = into / file.relative_to(site)
            copy.parent.mkdir(parents=True, exist_ok=True)
            os.link(file, copy)
    return into


@dataclass
class Key:
    """One graph, by box number in an old map. Edges run from includer to included."""

    labels: dict[int, str]
    stems: dict[int, str]
    edges: set[tuple[int, int]]


def read_key(dot: Path) -> Key:
    """Written apart from the product's dot reader, so that one does not vouch for itself."""
    text = dot.read_text()
    nodes = _NODE.findall(text)
    number = {name: place for place, (name, _, _) in enumerate(nodes, 1)}
    stems = {number[name]: url[1] for name, _, rest in nodes if (url := _URL.search(rest))}
    stems[1] = re.sub(r"(__dep)?__incl$", "", dot.stem)
    edges = {(number[a], number[b]) for a, b in _EDGE.findall(text)}
    if dot.stem.endswith("__dep__incl"):
        edges = {(b, a) for a, b in edges}
    return Key({number[name]: label.replace("\\l", "") for name, label, _ in nodes}, stems, edges)


def documented_edges(site: Path) -> set[tuple[str, str]]:
    keys = map(read_key, site.rglob("*__incl.dot"))
    return {(k.stems[a], k.stems[b]) for k in keys for a, b in k.edges if {a, b} <= k.stems.keys()}


def load_docs(paths, *, use_cache=True):
    """The docs alone, with nothing from a checkout that the benchmark runs in."""
    return load_sites(Loading(paths, Settings(use_cache=use_cache)))
