"""Encodes a `Project` as bytes, for the cache and for the pipe from the indexing process.

The form is JSON by column, so reading it runs no code and makes few objects.
"""

import json
from collections import defaultdict
from collections.abc import Sequence
from io import BytesIO
from itertools import accumulate, chain, pairwise
from typing import Any, TypeVar, cast

from incmap_tui.model.drawing import BoxNames
from incmap_tui.model.evidence import Evidence, Origin
from incmap_tui.model.graph import Adjacency, Compilation, Forcing, Graph, Variant
from incmap_tui.model.progress import Progress, no_progress, with_progress
from incmap_tui.model.project import DrawingRef, Folder, Note, Project

T = TypeVar("T")

_CHUNK = 2048
_COMPILATIONS_A_LINE = 16
_BEFORE_DOCS = b"\n\n"
_STEP = "Reading the index"
_JSON = json.JSONEncoder(separators=(",", ":"), check_circular=False)
_TEXT_COLUMNS = ("keys", "ids", "names", "labels", "paths", "source_ids", "briefs")


def _starts(adjacency: Adjacency) -> list[int]:
    """Return where each row starts when the rows are joined, and then where the last ends."""
    return [0, *accumulate(map(len, adjacency))]


def _sliced(starts: list[int], flat: Sequence[T], progress: Progress) -> list[Sequence[T]]:
    """Cut a joined sequence back into its rows."""
    pieces: list[Sequence[T]] = []
    for first in with_progress(range(0, len(starts), _CHUNK), _STEP, progress):
        pieces += [flat[start:end] for start, end in pairwise(starts[first : first + _CHUNK + 1])]
    return pieces


def _build_origin(values: list[Any]) -> Origin:
    evidence, rank, where = values
    return Origin(Evidence(evidence), rank, where)


def _encode_one(project: Project) -> bytes:
    graph = project.graph
    summary = {
        "kinds": graph.kinds.hex(),
        "known": graph.known.hex(),
        "origins": b"".join(graph.origins).hex(),
        "origin_table": graph.origin_table,
        "weights": graph.weights,
        "whole": graph.whole,
        "languages": list(graph.skipped),
        "checkout": project.checkout,
        "read": project.read,
        "has_lists": project.has_lists,
        "indexed": project.indexed,
        "is_partial": project.is_partial,
    }
    columns: dict[str, Sequence[object]] = {
        **{column: getattr(graph, column) for column in _TEXT_COLUMNS},
        "include_starts": _starts(graph.includes),
        "includes": list(chain.from_iterable(graph.includes)),
        "includer_starts": _starts(graph.included_by),
        "includers": list(chain.from_iterable(graph.included_by)),
        "edges_with_lines": list(chain.from_iterable(graph.lines)),
        "lines": list(graph.lines.values()),
        "conditions": [(*edge, text) for edge, text in graph.conditions.items()],
        "other_fits": [(*edge, *others) for edge, others in graph.other_fits.items()],
        "edge_views": [(*edge, f"{views:x}") for edge, views in graph.edge_views.items()],
        "root_views": list(graph.root_views.items()),
        "skipped": [(name, *edge) for name, edges in graph.skipped.items() for edge in edges],
        "settled_roots": sorted(graph.settled_roots),
        "forcings": list(graph.forcings.items()),
        "gaps": list(graph.gaps.items()),
        "variants": graph.variants,
        "compilations": graph.compilations,
        "doc_nodes": project.doc_nodes,
        "folders": project.folders,
        "node_folders": project.node_folders,
        "drawings": project.drawings,
        "listings": project.listings,
        "hrefs": project.hrefs,
        "box_names": [
            (index, list(names.spellings.items()), names.evidence)
            for index, names in project.box_names.items()
        ],
        "notes": project.notes,
        "summary": [summary],
    }
    # Lines are short, so that the thread that reads them never holds up the screen for long.
    lines = []
    for name, values in columns.items():
        step = _COMPILATIONS_A_LINE if name == "compilations" else _CHUNK
        for first in range(0, len(values), step):
            lines.append(_JSON.encode([name, values[first : first + step]]))
    return "\n".join(lines).encode()


def encode(project: Project) -> bytes:
    data = _encode_one(project)
    if project.docs:
        data += _BEFORE_DOCS + _encode_one(project.docs)
    return data


def decode(data: bytes, progress: Progress = no_progress) -> Project:
    columns: dict[str, list[Any]] = defaultdict(list)
    stream = BytesIO(data)  # splitting would copy it all, with no pause for a key
    while (line := stream.readline()).strip():
        progress(_STEP, stream.tell(), len(data))
        name, values = json.loads(line)
        if name == "drawings":
            values = map(DrawingRef._make, values)
        columns[name] += values
    rest = stream.read()
    docs = decode(rest, progress) if rest else None
    return _build_project(columns, docs, progress)


def _build_graph(columns: dict[str, list[Any]], progress: Progress) -> Graph:
    (summary,) = columns["summary"]
    starts, ends = columns["include_starts"], columns["edges_with_lines"]
    texts: dict[str, Any] = {column: columns[column] for column in _TEXT_COLUMNS}
    graph = Graph(
        **texts,
        kinds=bytes.fromhex(summary["kinds"]),
        known=bytes.fromhex(summary["known"]),
        includes=_sliced(starts, tuple(columns["includes"]), progress),
        origins=cast(list[bytes], _sliced(starts, bytes.fromhex(summary["origins"]), progress)),
        origin_table=list(map(_build_origin, summary["origin_table"])),
        lines=dict(zip(zip(ends[::2], ends[1::2], strict=True), columns["lines"], strict=True)),
        conditions={(source, target): text for source, target, text in columns["conditions"]},
        other_fits={(a, b): tuple(others) for a, b, *others in columns["other_fits"]},
        edge_views={(a, b): int(views, 16) for a, b, views in columns["edge_views"]},
        root_views=dict(columns["root_views"]),
        skipped={
            language: frozenset((a, b) for name, a, b in columns["skipped"] if name == language)
            for language in summary["languages"]
        },
        settled_roots=frozenset(columns["settled_roots"]),
        forcings={node: Forcing(*forcing) for node, forcing in columns["forcings"]},
        gaps=dict(columns["gaps"]),
        weights=summary["weights"],
        whole=summary["whole"],
        variants=[Variant(n, tuple(targets), *sizes) for n, targets, *sizes in columns["variants"]],
        compilations=[Compilation(n, by, tuple(read)) for n, by, read in columns["compilations"]],
    )
    includers = _sliced(columns["includer_starts"], tuple(columns["includers"]), progress)
    vars(graph)["included_by"] = includers  # fills the cached property
    return graph


def _build_project(
    columns: dict[str, list[Any]], docs: Project | None, progress: Progress
) -> Project:
    (summary,) = columns["summary"]
    return Project(
        graph=_build_graph(columns, progress),
        folders=list(map(Folder._make, columns["folders"])),
        node_folders=columns["node_folders"],
        drawings=columns["drawings"],
        listings=columns["listings"],
        hrefs=columns["hrefs"],
        checkout=summary["checkout"],
        box_names={
            index: BoxNames(dict(spellings), Evidence(evidence))
            for index, spellings, evidence in columns["box_names"]
        },
        read=summary["read"],
        notes=list(map(Note._make, columns["notes"])),
        has_lists=summary["has_lists"],
        indexed=summary["indexed"],
        is_partial=summary["is_partial"],
        docs=docs,
        doc_nodes=columns["doc_nodes"],
    )
