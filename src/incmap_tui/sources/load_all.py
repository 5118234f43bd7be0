"""The one way in: each source in turn takes what is its own."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from incmap_tui.model.errors import InputError, UserError
from incmap_tui.model.memory import collector_paused
from incmap_tui.model.progress import Progress, no_progress
from incmap_tui.model.project import Project
from incmap_tui.model.settings import Settings
from incmap_tui.model.text import clean
from incmap_tui.sources.doxygen.discovery import is_doxyfile
from incmap_tui.sources.interface import Loading, OnPreview
from incmap_tui.sources.registry import SOURCES

_HINT = "\nA checkout needs no docs: name its folder, or use --scan DIR."


def load_all(
    paths: Sequence[str],
    settings: Settings,
    progress: Progress = no_progress,
    on_preview: OnPreview | None = None,
    *,
    is_baseline: bool = False,
    revision: str = "",
) -> Project:
    """Raises `UserError` if nothing can be read. Lesser trouble is in the project's notes."""
    loading = Loading(paths, settings, progress, on_preview, is_baseline, revision)
    for source in SOURCES.values():
        with collector_paused():
            source.load(loading)
        project = loading.project
        if project and project.is_empty and not (loading.left or revision):
            raise _nothing_loaded(paths, project)
    if project is None:
        raise UserError("nothing to load")
    if revision:
        return replace(project, revision=revision)
    if settings.all_branches and not (project.graph.compilations or project.is_scan):
        from incmap_tui.sources.branches import add_all_branches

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
    if any(map(os.path.isdir, paths)):
        cause += ", and no C or C++ files"
    return InputError(", ".join(paths), cause)
