"""The includes that hold the halves of one module together: nobody cuts those."""

import re
from enum import StrEnum

from incmap_tui.model.file_types import is_source
from incmap_tui.model.graph import Edge, Graph
from incmap_tui.model.text import folder_of, shared_parts

_INLINE_HALF = re.compile(r"(?:[-_.](?:inl|impl|inline)\.\w+|\.(?:inl|ipp|tcc|tpp|txx))$")


class Role(StrEnum):
    OWN_HEADER = "own header"
    INLINE_HALF = "inline half"
    UNITY = "source file of a unity build"


def is_inline_pair(first: str, second: str) -> bool:
    for header, half in ((first, second), (second, first)):
        base, replaced = _INLINE_HALF.subn("", half)
        if replaced and base in (header, header.rpartition(".")[0]):
            return True
    return False


def is_inline_half(name: str) -> bool:
    return bool(_INLINE_HALF.search(name))


def inline_halves(graph: Graph) -> dict[int, int]:
    """For each file such as `x-inl.h`, the `x.h` that it includes or is included by."""
    names = graph.names
    found: dict[int, int] = {}
    for half in (node for node in graph.files() if is_inline_half(names[node])):
        for other in (*graph.includes[half], *graph.included_by[half]):
            is_header = not (is_inline_half(names[other]) or is_source(names[other]))
            if is_header and is_inline_pair(names[other], names[half]):
                found.setdefault(half, other)
    return found


def nearness(first: str, second: str) -> tuple[bool, int, int]:
    """How near two paths are: in one folder; then by their last folders; then by their first."""
    a, b = folder_of(first).split("/"), folder_of(second).split("/")
    return a == b, shared_parts(a[::-1], b[::-1]), shared_parts(a, b)


def own_header(graph: Graph, source: int) -> int | None:
    """Of the headers that it includes under its own name, the nearest; on a tie, the first."""
    name = graph.names[source]
    if not is_source(name):
        return None
    stem, path = name.rpartition(".")[0], graph.location(source)
    namesakes = [
        node
        for node in graph.includes[source]
        if graph.names[node].rpartition(".")[0] == stem
        and not (graph.is_external(node) or is_source(graph.names[node]))
    ]
    return max(namesakes, key=lambda n: nearness(path, graph.location(n)), default=None)


def role_of(graph: Graph, edge: Edge) -> Role | None:
    source, target = edge
    if graph.is_external(target):
        return None
    if graph.compilations and is_source(graph.names[target]):
        return Role.UNITY
    if own_header(graph, source) == target:
        return Role.OWN_HEADER
    return Role.INLINE_HALF if is_inline_pair(graph.names[source], graph.names[target]) else None
