"""From the paths of docs to a `Project`, through the cache."""

import os
from collections.abc import Sequence
from contextlib import suppress

from incmap_tui.model.errors import InputError, UserError
from incmap_tui.model.memory import collector_paused
from incmap_tui.model.progress import Progress, no_progress
from incmap_tui.model.project import Project
from incmap_tui.model.text import clean
from incmap_tui.sources.doxygen.discovery import MAKE_DOCS_HINT, is_doxyfile
from incmap_tui.sources.interface import OnPreview
from incmap_tui.sources.merge import merge
from incmap_tui.storage.cache import CacheEntry


def load_project(
    paths: Sequence[str],
    *,
    use_cache: bool = True,
    progress: Progress = no_progress,
    on_preview: OnPreview | None = None,
) -> Project:
    """Raises `UserError` if nothing can be read. Lesser trouble is in the project's notes."""
    from incmap_tui.sources.doxygen.inputs import DoxygenInputs  # a build needs none of it

    with collector_paused():
        inputs = DoxygenInputs(paths, progress, on_preview)
        fingerprint = inputs.fingerprint(progress) if use_cache else None
        entry = CacheEntry(paths, fingerprint) if fingerprint else None
        if entry and (project := entry.read()):
            return project
        records = inputs.read(progress)
        progress("Building the graph", 0, 0)
        project = merge(records)
        del records  # so that they and the cache's copy are never in memory together
        if not (project.graph.ids or project.drawings):
            raise _nothing_loaded(paths, project)
        if entry:
            entry.write(project)
        return project


def _nothing_loaded(paths: Sequence[str], project: Project) -> UserError:
    errors = [InputError(note.path, note.cause) for note in project.notes if note.level == "error"]
    if len(errors) == 1:
        with suppress(InputError):  # the first error is the one to report
            if all(map(is_doxyfile, paths)):
                return _with_docs_hint(errors[0])
        return errors[0]
    if errors:
        return UserError("\n".join(map(str, errors)))
    cause = "no Doxygen maps, file pages, graphs or XML in it"
    if project.notes:
        first = project.notes[0]
        cause += clean(f" ({len(project.notes):,} skipped, such as {first.path}: {first.cause})")
    error = InputError(", ".join(paths), cause)
    return _with_docs_hint(error) if any(map(os.path.isdir, paths)) else error


def _with_docs_hint(error: InputError) -> UserError:
    return UserError(f"{error}\nTo make docs, in the top folder of a checkout:\n{MAKE_DOCS_HINT}")
