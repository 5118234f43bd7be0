"""The one way in: each source in turn takes what is its own."""

import os
from collections.abc import Sequence
from contextlib import suppress

from incmap_tui.model.errors import InputError, UserError
from incmap_tui.model.memory import collector_paused
from incmap_tui.model.progress import Progress, no_progress
from incmap_tui.model.project import Project
from incmap_tui.model.settings import Settings
from incmap_tui.model.text import clean
from incmap_tui.sources.branches import add_all_branches
from incmap_tui.sources.doxygen.discovery import MAKE_DOCS_HINT, is_doxyfile
from incmap_tui.sources.interface import Loading, OnPreview
from incmap_tui.sources.registry import SOURCES

_HINT = f"\nTo make docs, in the top folder of a checkout:\n{MAKE_DOCS_HINT}"


def load_all(
    paths: Sequence[str],
    settings: Settings,
    progress: Progress = no_progress,
    on_preview: OnPreview | None = None,
    *,
    is_baseline: bool = False,
) -> Project:
    """Raises `UserError` if nothing can be read. Lesser trouble is in the project's notes."""
    loading = Loading(paths, settings, progress, on_preview, is_baseline)
    for source in SOURCES.values():
        with collector_paused():
            source.load(loading)
        project = loading.project
        if project and not (project.graph.ids or project.drawings or loading.left):
            raise _nothing_loaded(paths, project)
    if project is None:
        raise UserError("nothing to load")
    if settings.all_branches and not project.graph.compilations:
        # The source tree is today's, so it cannot say what a baseline's files included.
        return add_all_branches(project, settings.source, progress, listings_only=is_baseline)
    return project


def _nothing_loaded(paths: Sequence[str], project: Project) -> UserError:
    errors = [InputError(note.path, note.cause) for note in project.notes if note.level == "error"]
    if len(errors) == 1:
        with suppress(InputError):  # the first error is the one to report
            if all(map(is_doxyfile, paths)):
                return UserError(f"{errors[0]}{_HINT}")
    if errors:
        return UserError("\n".join(map(str, errors)))
    cause = "no Doxygen maps, file pages, graphs or XML in it"
    if project.notes:
        first = project.notes[0]
        cause += clean(f" ({len(project.notes):,} skipped, such as {first.path}: {first.cause})")
    error = InputError(", ".join(paths), cause)
    return UserError(f"{error}{_HINT}") if any(map(os.path.isdir, paths)) else error
