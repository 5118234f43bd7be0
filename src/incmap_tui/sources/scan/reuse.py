"""Taking the last scan from the cache, even after edits that have changed no include."""

import json
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from incmap_tui.model.progress import no_progress
from incmap_tui.model.project import Project
from incmap_tui.model.text import clean
from incmap_tui.sources.scan.reading import (
    ScannedFile,
    TextReader,
    Wanted,
    from_row,
    packed_rows,
    unpacked_rows,
)
from incmap_tui.sources.scan.records import weights_of
from incmap_tui.sources.scan.trees import Tree
from incmap_tui.storage import codec
from incmap_tui.storage.cache import CacheEntry, digest
from incmap_tui.storage.files import file_state

_MOST_EDITS = 50  # with more, the scan is made again, so that later runs need not read them


def _look_at(path: str) -> str:
    """Return the state of a file; or, of a folder, the names in it, which an edit leaves alone."""
    with suppress(OSError):
        return digest(sorted(os.listdir(path)))
    return file_state(path)


def _without_places(text: ScannedFile) -> ScannedFile:
    """Keep all of a file that resolving depends on."""
    return text._replace(
        state="",
        includes=[include._replace(line=0) for include in text.includes],
        definitions=[definition._replace(line=0) for definition in text.definitions],
        lines=0,
        bytes=None,
    )


def _with_edit(project: Project, path: str, old: ScannedFile, new: ScannedFile) -> Project | None:
    """Give one file its new weights and line numbers. Return None if more than that has changed."""
    graph, node = project.graph, project.graph.by_id.get(clean(path))
    if node is None or _without_places(old) != _without_places(new):
        return None
    moved = {a.line: b.line for a, b in zip(old.includes, new.includes, strict=True)}
    has_moved = any(line != other for line, other in moved.items())
    is_noted = node in graph.gaps or any(note.path.startswith(path) for note in project.notes)
    if new.definitions != old.definitions or (has_moved and is_noted):
        return None
    weights = {unit: list(own) for unit, own in graph.weights.items()}
    for unit, weight in weights_of(new).items():
        if unit in weights:
            weights[unit][node] = weight
    edges = ((node, target) for target in graph.includes[node])
    lines = {**graph.lines, **{edge: moved[graph.lines[edge]] for edge in edges}}
    edited = replace(graph, weights=weights, lines=lines)
    vars(edited).update(included_by=graph.included_by, by_id=graph.by_id)
    return replace(project, graph=edited)


class StoredScan:
    """The cache holds the project, each file's state and text, and what else was looked at."""

    def __init__(self, folders: Sequence[str], fingerprint: Sequence[str], kind: str) -> None:
        self._entry = CacheEntry(folders, fingerprint, kind)

    def read(self, tree: Tree, wanted: Wanted) -> Project | None:
        data = self._entry.read_bytes()
        if not data:
            return None
        head, rows, encoded = data.split(b"\0", 2)
        states, probed = json.loads(head)
        if any(_look_at(path) != state for path, state in probed.items()):
            return None
        edited = [path for path, state in states.items() if tree.states[path] != state]
        if len(edited) > _MOST_EDITS:
            return None
        project: Project | None = codec.decode(encoded)
        if edited:
            before = unpacked_rows(rows)
            reader = TextReader(tree, None, no_progress, wanted)
            reader.read(edited)
            for path in edited:
                project = project and _with_edit(
                    project, path, from_row(before[path]), reader.texts[path]
                )
        return project

    def write(
        self, project: Project, reader: TextReader, listed: Iterable[str], probed: Iterable[str]
    ) -> None:
        states = {path: reader.texts[path].state for path in listed if path in reader.texts}
        head = json.dumps([states, {path: _look_at(path) for path in probed}])
        rows = packed_rows({path: reader.rows[path] for path in states})
        self._entry.write_bytes(b"\0".join([head.encode(), rows, codec.encode(project)]))
