"""A `Site` as bytes, for the cache and for the pipe from the indexing process.

The form is JSON by column, so reading it runs no code and makes few objects.
"""

import json
import zlib
from itertools import accumulate, chain, pairwise
from typing import Any

from incmap_tui.model.graph import Adjacency, Graph
from incmap_tui.model.site import DrawingRef, Folder, Note, Site

_TEXT_COLUMNS = ("keys", "ids", "names", "labels", "paths", "stems", "briefs")


def _flatten(adjacency: Adjacency) -> tuple[list[int], list[int]]:
    return [0, *accumulate(map(len, adjacency))], list(chain.from_iterable(adjacency))


def _unflatten(starts: list[int], flat: list[int]) -> list[tuple[int, ...]]:
    targets = tuple(flat)
    return [targets[start:end] for start, end in pairwise(starts)]


def encode(site: Site) -> bytes:
    graph = site.graph
    fields = {
        **{column: getattr(graph, column) for column in _TEXT_COLUMNS},
        "includes": _flatten(graph.includes),
        "included_by": _flatten(graph.included_by),
        "origins": b"".join(graph.origins).hex(),
        "graph": [graph.file_count, graph.known.hex(), graph.whole],
        "folders": site.folders,
        "drawings": list(zip(*site.drawings, strict=True)),
        "listings": site.listings,
        "notes": site.notes,
        "site": [site.read, site.has_lists, site.indexed],
    }
    # A line a field: a thread that reads it lets the screen's thread run between them.
    body = "\n".join(json.dumps(item, separators=(",", ":")) for item in fields.items()).encode()
    return zlib.crc32(body).to_bytes(4) + body


def decode(data: bytes) -> Site:
    """Raises `ValueError` for bytes that `encode` did not write."""
    if len(data) < 5 or zlib.crc32(memoryview(data)[4:]).to_bytes(4) != data[:4]:
        raise ValueError("checksum does not match")
    try:
        return _build(dict(json.loads(line) for line in data[4:].split(b"\n")))
    except (KeyError, TypeError) as error:
        raise ValueError("not a site") from error


def _build(fields: dict[str, Any]) -> Site:
    file_count, known, whole = fields["graph"]
    origins = bytes.fromhex(fields["origins"])
    graph = Graph(
        **{column: fields[column] for column in _TEXT_COLUMNS},
        file_count=file_count,
        known=bytes.fromhex(known),
        includes=_unflatten(*fields["includes"]),
        origins=[origins[start:end] for start, end in pairwise(fields["includes"][0])],
        whole=whole,
    )
    vars(graph)["included_by"] = _unflatten(*fields["included_by"])  # fills the cached property
    read, has_lists, indexed = fields["site"]
    return Site(
        graph,
        [Folder(*folder) for folder in fields["folders"]],
        list(map(DrawingRef._make, zip(*fields["drawings"], strict=True))),
        fields["listings"],
        read,
        [Note(*note) for note in fields["notes"]],
        has_lists,
        indexed,
    )
