"""A `Site` as bytes, for the cache and for the pipe from the indexing process.

The form is JSON by column, so reading it runs no code and makes few objects.
"""

import json
import zlib
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, chain, pairwise
from typing import Any, TypeVar, cast

from incmap_tui.model.graph import Adjacency, Graph
from incmap_tui.model.progress import Progress, reporting, silent
from incmap_tui.model.site import DrawingRef, Folder, Note, Site

T = TypeVar("T")

_CHUNK = 2048
_STEP = "Reading the index"
_TEXT_COLUMNS = ("keys", "ids", "names", "labels", "paths", "stems", "briefs")


def _flatten(adjacency: Adjacency) -> tuple[list[int], list[int]]:
    return [0, *accumulate(map(len, adjacency))], list(chain.from_iterable(adjacency))


def _sliced(starts: list[int], flat: Sequence[T], progress: Progress) -> list[Sequence[T]]:
    pieces: list[Sequence[T]] = []
    for first in reporting(range(0, len(starts), _CHUNK), _STEP, progress, every=1):
        pieces += [flat[start:end] for start, end in pairwise(starts[first : first + _CHUNK + 1])]
    return pieces


def encode(site: Site) -> bytes:
    graph = site.graph
    columns: dict[str, Sequence[object]] = {
        **{column: getattr(graph, column) for column in _TEXT_COLUMNS},
        **dict(zip(("include_starts", "includes"), _flatten(graph.includes), strict=True)),
        **dict(zip(("includer_starts", "includers"), _flatten(graph.included_by), strict=True)),
        "graph": [graph.file_count, graph.known.hex(), b"".join(graph.origins).hex(), graph.whole],
        "folders": site.folders,
        "drawings": site.drawings,
        "listings": site.listings,
        "notes": site.notes,
        "site": [site.read, site.has_lists, site.indexed],
    }
    # Short lines, so that a thread that reads them never holds up the screen's thread for long.
    lines = (
        json.dumps([name, values[first : first + _CHUNK]], separators=(",", ":"))
        for name, values in columns.items()
        for first in range(0, len(values), _CHUNK)
    )
    body = "\n".join(lines).encode()
    return zlib.crc32(body).to_bytes(4) + body


def decode(data: bytes, progress: Progress = silent) -> Site:
    """Raises `ValueError` for bytes that `encode` did not write."""
    if len(data) < 5 or zlib.crc32(memoryview(data)[4:]).to_bytes(4) != data[:4]:
        raise ValueError("checksum does not match")
    columns: dict[str, list[Any]] = defaultdict(list)
    try:
        for line in reporting(data[4:].split(b"\n"), _STEP, progress, every=1):
            name, values = json.loads(line)
            columns[name] += map(DrawingRef._make, values) if name == "drawings" else values
        return _build(columns, progress)
    except TypeError as error:
        raise ValueError("not a site") from error


def _build(columns: dict[str, list[Any]], progress: Progress) -> Site:
    file_count, known, origins, whole = columns["graph"]
    starts = columns["include_starts"]
    graph = Graph(
        **{column: columns[column] for column in _TEXT_COLUMNS},  # type: ignore[arg-type]
        file_count=file_count,
        known=bytes.fromhex(known),
        includes=_sliced(starts, tuple(columns["includes"]), progress),
        origins=cast(list[bytes], _sliced(starts, bytes.fromhex(origins), progress)),
        whole=whole,
    )
    # This fills the cached property.
    vars(graph)["included_by"] = _sliced(
        columns["includer_starts"], tuple(columns["includers"]), progress
    )
    read, has_lists, indexed = columns["site"]
    return Site(
        graph,
        [Folder(*folder) for folder in columns["folders"]],
        columns["drawings"],
        columns["listings"],
        read,
        [Note(*note) for note in columns["notes"]],
        has_lists,
        indexed,
    )
