"""Graphs written by `incmap export --format json`, read back as a baseline or as a site."""

import json
from dataclasses import dataclass, field

from incmap_tui.model.errors import FormatError
from incmap_tui.model.graph import EXPORT_VERSION, Known, Origin
from incmap_tui.model.text import base_name, clean

_ORIGINS = {
    "stated": Origin.EXPORT,
    "deduced": Origin.EXPORT_DEDUCED,
    "likely": Origin.EXPORT_LIKELY,
}


@dataclass
class ExportedFile:
    id: str
    name: str
    path: str
    stem: str
    brief: str
    known: Known
    includes: dict[str, Origin] = field(default_factory=dict)  # by id


@dataclass
class ExportedGraph:
    files: dict[str, ExportedFile]
    whole: bool


def _text(record: dict[str, object], name: str) -> str:
    value = record.get(name)
    return clean(value) if isinstance(value, str) else ""


def read_exported(text: str) -> ExportedGraph:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise FormatError(f"not valid JSON: {error}") from error
    if isinstance(data, dict) and "mappings" in data:
        raise FormatError("a JavaScript source map, not a Doxygen map")
    try:
        about = data.get("graph") or {}
        if about.get("version", EXPORT_VERSION) > EXPORT_VERSION:
            raise FormatError("exported by a later incmap: upgrade to read it")
        files, externals = {}, set()
        for node in data["nodes"]:
            node_id = clean(node["id"])
            if node.get("kind") == "external":
                externals.add(node_id)
                continue
            known = Known[node.get("includes_known", "all").upper()]
            name = _text(node, "name") or base_name(node_id)
            details = (_text(node, column) for column in ("path", "stem", "brief"))
            files[node_id] = ExportedFile(node_id, name, *details, known)  # type: ignore[call-arg,arg-type]
        for edge in data["edges"]:
            target = clean(edge["target"])
            if target not in files and target not in externals:
                raise KeyError(target)
            files[clean(edge["source"])].includes[target] = _ORIGINS[edge.get("evidence", "stated")]
    except (AttributeError, KeyError, TypeError) as error:
        raise FormatError("JSON, but not a graph from `incmap export`") from error
    return ExportedGraph(files, about.get("whole", True) is True)
