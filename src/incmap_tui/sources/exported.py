"""Graphs written by `incmap export --format json`, read back as a baseline or as a project."""

import json
import os
from collections import defaultdict
from typing import Any

from incmap_tui.model.errors import FormatError, InputError
from incmap_tui.model.evidence import FORCED, Evidence, Origin
from incmap_tui.model.graph import EXPORT_VERSION, Forcing, Kind, Known
from incmap_tui.model.project import Folder, Note, NoteLevel
from incmap_tui.model.text import base_name, clean
from incmap_tui.sources.interface import (
    CompilationRecord,
    FolderRecord,
    Loading,
    NodeRecord,
    Source,
    VariantRecord,
    external_key,
)
from incmap_tui.sources.merge import merge
from incmap_tui.storage.compression import read_single_file
from incmap_tui.storage.files import to_text

SOURCE_NAME = "export"
_MOST_VIEWS = 1 << 20
_KIND = "exported graphs"
_ORIGINS = {evidence.word: Origin(evidence, 99, "in the exported graph") for evidence in Evidence}


def _text(fields: dict[str, Any], name: str) -> str:
    value = fields.get(name)
    return clean(value) if isinstance(value, str) else ""


def _is_count(value: object) -> bool:
    return isinstance(value, int) and value >= 0


def _view(value: object) -> int:
    if not (isinstance(value, int) and 0 <= value < _MOST_VIEWS):
        raise TypeError("a view")
    return value


def _read_forcing(fields: dict[str, Any]) -> Forcing | None:
    found = fields.get("may_be_forced")
    if not found:
        return None
    through = [clean(name) for name in found.get("through", ()) if isinstance(name, str)]
    return Forcing(_text(found, "part"), _text(found, "place"), through)


def _read_node(fields: dict[str, Any]) -> NodeRecord:
    node_id = clean(fields["id"])
    if fields.get("kind") == "external":
        spelling = node_id.strip("<>")
        name = _text(fields, "name") or spelling
        node = NodeRecord(key=external_key(spelling), kind=Kind.EXTERNAL, name=name)
    else:
        name = _text(fields, "name") or base_name(node_id)
        node = NodeRecord(key="=" + node_id, name=name, shown=node_id)
    node.known = Known[fields.get("includes_known", "all").upper()]
    node.path = _text(fields, "path")
    node.source_id = _text(fields, "stem")
    node.brief = _text(fields, "brief")
    node.view = _view(fields["view"]) if "view" in fields else None
    node.forcing = _read_forcing(fields)
    weights = fields.get("weights") or {}
    node.weights = {clean(unit): weight for unit, weight in weights.items() if _is_count(weight)}
    return node


def _read_variant(fields: dict[str, Any], nodes: dict[str, NodeRecord]) -> VariantRecord:
    if not (_is_count(fields["bytes"]) and _is_count(fields["lines"])):
        raise TypeError("a size")
    includes = tuple(nodes[clean(target)].key for target in fields["includes"])
    return VariantRecord(nodes[clean(fields["id"])].key, includes, fields["bytes"], fields["lines"])


def _read_compilations(document: dict[str, Any], nodes: dict[str, NodeRecord]) -> None:
    variants = [_read_variant(fields, nodes) for fields in document.get("variants", ())]
    for fields in document.get("compilations", ()):
        root, read = nodes[clean(fields["source"])], [variants[n] for n in fields["variants"]]
        wanted = {root.key}.union(*(variant.includes for variant in read))
        if not wanted.issubset(variant.key for variant in read):
            raise KeyError("a file that the compilation reads")
        root.compilations += (CompilationRecord(_text(fields, "compiler"), read),)


def _add_graph(document: dict[str, Any], record: FolderRecord) -> None:
    about = document.get("graph") or {}
    if about.get("version", EXPORT_VERSION) > EXPORT_VERSION:
        raise FormatError("exported by a later incmap: upgrade to read it")
    listed = [*document["nodes"], *document.get("system_nodes", ())]
    nodes = {clean(fields["id"]): _read_node(fields) for fields in listed}
    lines: dict[str, dict[str, int]] = {node_id: {} for node_id in nodes}
    conditions: dict[str, dict[str, str]] = {node_id: {} for node_id in nodes}
    views: dict[str, dict[str, int]] = defaultdict(dict)
    skipped: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for edge in (*document["edges"], *document.get("system_edges", ())):
        source_id, target = clean(edge["source"]), nodes[clean(edge["target"])]
        origin = FORCED if edge.get("forced") is True else _ORIGINS[edge.get("evidence", "stated")]
        nodes[source_id].includes[target.key] = origin
        if _is_count(edge.get("line")):
            lines[source_id][target.key] = edge["line"]
        if condition := _text(edge, "condition"):
            conditions[source_id][target.key] = condition
        if others := [nodes[n].key for n in map(clean, edge.get("other_fits", ())) if n in nodes]:
            nodes[source_id].other_fits[target.key] = others
        if "views" in edge:
            views[source_id][target.key] = sum(1 << view for view in set(map(_view, edge["views"])))
        for language in edge.get("skipped_in", ()):
            skipped[source_id].setdefault(clean(language), []).append(target.key)
    for node_id, node in nodes.items():
        node.lines, node.conditions = lines[node_id], conditions[node_id]
        node.views, node.skipped = views[node_id], skipped[node_id]
    record.languages = [*record.languages, *map(clean, about.get("languages", ()))]
    record.forcing = record.forcing or _read_forcing(about)
    _read_compilations(document, nodes)
    record.nodes = {**record.nodes, **{node.key: node for node in nodes.values()}}
    record.read[_KIND] = record.read.get(_KIND, 0) + 1
    record.whole &= about.get("whole", True) is True


def _add_export(text: str, record: FolderRecord) -> None:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise FormatError(f"not valid JSON: {error}") from error
    if isinstance(document, dict) and "mappings" in document:
        raise FormatError("a JavaScript source map, not a Doxygen map")
    try:
        _add_graph(document, record)
    except (AttributeError, LookupError, TypeError) as error:
        detail = f": it lacks {clean(str(error))[:80]}" if isinstance(error, KeyError) else ""
        raise FormatError(f"JSON, but not a graph from `incmap export`{detail}") from error


class ExportSource(Source):
    def load(self, loading: Loading) -> None:
        records: dict[str, FolderRecord] = {}  # the exports of one folder are one project's
        for given in loading.left:
            folder = Folder(SOURCE_NAME, os.path.dirname(given.path), "", not given.is_named)
            record = records.setdefault(folder.path, FolderRecord(folder=folder, nodes={}))
            try:
                _add_export(to_text(read_single_file(given.path)), record)
            except (InputError, FormatError) as error:
                level: NoteLevel = "error" if given.is_named else "skipped"
                record.notes.append(Note(level, given.shown, error.cause))
        if records:
            loading.left, loading.project = [], merge([*loading.records, *records.values()])
