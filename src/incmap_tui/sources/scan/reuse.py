"""Taking the last scan from the cache, and applying the edits that change only their own file."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from incmap_tui.model.progress import no_progress
from incmap_tui.model.project import Project
from incmap_tui.model.settings import Settings
from incmap_tui.model.text import clean
from incmap_tui.sources.scan.amending import with_lines, with_weights
from incmap_tui.sources.scan.reading import (
    ScannedFile,
    ScannedInclude,
    TextReader,
    Wanted,
    from_row,
    packed_rows,
    unpacked_rows,
)
from incmap_tui.sources.scan.relinking import Influences, Relinker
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


def _without_places(includes: Sequence[ScannedInclude]) -> list[ScannedInclude]:
    return [include._replace(line=0) for include in includes]


def _rest_of(text: ScannedFile) -> ScannedFile:
    """Keep all of a file that resolving depends on, but for its includes."""
    return text._replace(state="", includes=(), lines=0, bytes=None)


class _Edits:
    """The files that have changed since a stored scan."""

    def __init__(
        self,
        tree: Tree,
        settings: Settings,
        texts: Mapping[str, ScannedFile],
        rows_before: Mapping[str, bytes],
        influences: bytes,
    ) -> None:
        self._tree, self._settings, self._texts = tree, settings, texts
        self._rows_before, self._influences = rows_before, influences

    def _unedited_text(self, path: str) -> ScannedFile | None:
        is_unedited = path in self._rows_before and path not in self._texts
        return from_row(self._rows_before[path]) if is_unedited else None

    @cached_property
    def _relinker(self) -> Relinker | None:
        influences = json.loads(self._influences)
        if influences is None:
            return None
        return Relinker(self._tree, self._settings, Influences(*influences), self._unedited_text)

    def apply(self, project: Project, path: str) -> Project | None:
        """Return None if the edit of this file may change more than the file itself."""
        old, new = from_row(self._rows_before[path]), self._texts[path]
        node = project.graph.by_id.get(clean(path))
        if node is None or _rest_of(old) != _rest_of(new):
            return None
        project = with_weights(project, node, new)
        if old.includes == new.includes:
            return project
        places = [note.path for note in project.notes]
        places += [forcing.place for forcing in project.graph.forcings.values()]
        if node in project.graph.gaps or any(place.startswith(path) for place in places):
            return None
        if _without_places(old.includes) == _without_places(new.includes):
            return with_lines(project, node, old, new)
        return self._relinker.relink(project, path, old, new) if self._relinker else None


class StoredScan:
    """The cache holds the project, each file's state and text, and what else was looked at."""

    def __init__(self, folders: Sequence[str], fingerprint: Sequence[str], kind: str) -> None:
        self._entry = CacheEntry(folders, fingerprint, kind)

    def read(self, tree: Tree, settings: Settings, wanted: Wanted) -> Project | None:
        data = self._entry.read_bytes()
        if not data:
            return None
        head, influences, rows, encoded = data.split(b"\0", 3)
        states, probed = json.loads(head)
        if any(_look_at(path) != state for path, state in probed.items()):
            return None
        edited = [path for path, state in states.items() if tree.states[path] != state]
        if len(edited) > _MOST_EDITS:
            return None
        project: Project | None = codec.decode(encoded)
        if edited:
            texts = TextReader(tree, None, no_progress, wanted).read(edited)
            # Resolving adds the unlisted files that it finds to the tree, which a new scan needs.
            own_tree = replace(tree, states=dict(tree.states))
            edits = _Edits(own_tree, settings, texts, unpacked_rows(rows), influences)
            for path in edited:
                project = project and edits.apply(project, path)
        return project

    def write(
        self,
        project: Project,
        reader: TextReader,
        listed: Iterable[str],
        probed: Iterable[str],
        influences: Influences | None,
    ) -> None:
        states = {path: reader.texts[path].state for path in listed if path in reader.texts}
        head = json.dumps([states, {path: _look_at(path) for path in probed}])
        rows = packed_rows({path: reader.rows[path] for path in states})
        first = f"{head}\0{json.dumps(influences)}\0".encode()
        self._entry.write_bytes(first, rows, b"\0", codec.encode(project))
