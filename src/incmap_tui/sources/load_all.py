"""The one way in: the docs or a build, or both, with what the settings add to them."""

import os
from collections.abc import Sequence
from dataclasses import replace

from incmap_tui.compiling.database import FILE_NAME
from incmap_tui.model.errors import InputError
from incmap_tui.model.file_types import is_c_family
from incmap_tui.model.graph import Direction
from incmap_tui.model.progress import Progress, no_progress
from incmap_tui.model.project import NO_NODE, Project
from incmap_tui.model.settings import Settings
from incmap_tui.sources.checkout import Checkout, enclosing_checkout
from incmap_tui.sources.interface import OnPreview
from incmap_tui.sources.load import load_project
from incmap_tui.storage import codec
from incmap_tui.storage.cache import CacheEntry
from incmap_tui.storage.files import file_state

_ROOTS_LOOKED_FOR = 20
_CACHED_FROM = 20  # maps


def _map_roots(project: Project) -> list[str]:
    """The paths of some of the include maps' roots."""
    refs = project.drawings[:: len(project.drawings) // (2 * _ROOTS_LOOKED_FOR) + 1]
    roots = (r.root for r in refs if r.root != NO_NODE and r.direction == Direction.INCLUDES)
    return [project.graph.location(root) for root in roots]


def _naming_entry(paths: Sequence[str], project: Project, checkout: Checkout) -> CacheEntry:
    files = (
        file for name, files in checkout.by_name.items() if is_c_family(name) for file in files
    )
    states = [f"{file} {file_state(checkout.full_path(file))}" for file in sorted(files)]
    maps = (os.path.join(project.folders[ref.folder].path, ref.file) for ref in project.drawings)
    states += map(file_state, maps)
    return CacheEntry([*paths, checkout.folder], [codec.encode(project).decode("latin-1"), *states])


def _with_checkout(
    paths: Sequence[str], project: Project, folder: str, use_cache: bool, progress: Progress
) -> Project:
    from incmap_tui.sources.doxygen.from_checkout import name_boxes

    checkout, entry = Checkout(folder), None
    if use_cache and not project.has_lists and len(project.drawings) >= _CACHED_FROM:
        entry = _naming_entry(paths, project, checkout)
        if cached := entry.read():
            return cached
    named = name_boxes(project, checkout, progress)
    if entry:
        entry.write(named)
    return named


def _load_docs(
    paths: Sequence[str],
    settings: Settings,
    progress: Progress,
    on_preview: OnPreview | None,
    *,
    is_baseline: bool,
) -> Project:
    if len(paths) == 1 and os.path.basename(paths[0]) == FILE_NAME:
        raise InputError(paths[0], "a compile database: its commands run only if --build names it")
    project = load_project(
        paths, use_cache=settings.use_cache, progress=progress, on_preview=on_preview
    )
    folder = settings.source or enclosing_checkout(_map_roots(project))
    if folder and project.drawings:
        if on_preview and not project.has_lists:
            on_preview(project)  # the checkout is read after the first paint
        named = _with_checkout(paths, project, folder, settings.use_cache, progress)
        # A folder that the user did not name is no cause for a warning.
        project = named if settings.source else replace(named, notes=project.notes)
    if settings.all_branches and not project.graph.compilations:
        from incmap_tui.sources.branches import add_all_branches

        # The source tree is today's, so it cannot say what a baseline's files included.
        project = add_all_branches(project, settings.source, progress, listings_only=is_baseline)
    return project


def load_all(
    paths: Sequence[str],
    settings: Settings,
    progress: Progress = no_progress,
    on_preview: OnPreview | None = None,
    *,
    is_baseline: bool = False,
) -> Project:
    """Raises `UserError` if nothing can be read. Lesser trouble is in the project's notes."""
    if is_baseline or not settings.builds:
        return _load_docs(paths, settings, progress, on_preview, is_baseline=is_baseline)
    from incmap_tui.sources.compile_db.load import load_build

    if not paths:
        return load_build(settings, progress, on_preview)
    from incmap_tui.sources.compile_db.with_docs import with_docs

    settings = settings._replace(all_branches=False)  # the compiler says which are taken
    docs = _load_docs(paths, settings, progress, on_preview, is_baseline=False)
    if on_preview:
        on_preview(replace(docs, is_partial=True))
    build = load_build(settings, progress, None)
    if docs.drawings and not (docs.has_lists or docs.checkout):
        named = _with_checkout(paths, docs, build.checkout, settings.use_cache, progress)
        docs = replace(named, notes=docs.notes)
    return with_docs(build, docs)
