"""From the paths of docs to a `Project`, through the cache."""

import os
from dataclasses import replace

from incmap_tui.compiling.database_places import FILE_NAME
from incmap_tui.model.errors import InputError
from incmap_tui.model.file_types import is_c_family
from incmap_tui.model.graph import Direction
from incmap_tui.model.project import NO_NODE, Project
from incmap_tui.sources.checkout import Checkout, enclosing_checkout
from incmap_tui.sources.doxygen.inputs import DoxygenInputs
from incmap_tui.sources.interface import Loading
from incmap_tui.sources.merge import merge
from incmap_tui.storage import codec
from incmap_tui.storage.cache import CacheEntry
from incmap_tui.storage.files import file_state

_ROOTS_LOOKED_FOR = 20
_CACHED_FROM = 20  # maps


def load_sites(loading: Loading) -> Project:
    """Takes all the inputs, and leaves the files among them that are not Doxygen's."""
    paths, progress = [given.path for given in loading.left], loading.progress
    loading.left = []
    inputs = DoxygenInputs(paths, progress, loading.on_preview)
    fingerprint = inputs.fingerprint(progress) if loading.settings.use_cache else None
    entry = CacheEntry(paths, fingerprint) if fingerprint else None
    if entry and (project := entry.read()):
        return project
    records = inputs.read(progress)
    progress("Building the graph", 0, 0)
    project = merge(records)
    if other_files := inputs.other_files():
        loading.left, loading.records = other_files, records
        return project
    del records  # so that they and the cache's copy are never in memory together
    if entry and not project.is_empty:
        entry.write(project)
    return project


def _map_roots(project: Project) -> list[str]:
    """The paths of some of the include maps' roots."""
    refs = project.drawings[:: len(project.drawings) // (2 * _ROOTS_LOOKED_FOR) + 1]
    roots = (r.root for r in refs if r.root != NO_NODE and r.direction == Direction.INCLUDES)
    return [project.graph.location(root) for root in roots]


def _naming_entry(loading: Loading, project: Project, checkout: Checkout) -> CacheEntry:
    files = (
        file for name, files in checkout.by_name.items() if is_c_family(name) for file in files
    )
    states = [f"{file} {file_state(checkout.full_path(file))}" for file in sorted(files)]
    maps = (os.path.join(project.folders[ref.folder].path, ref.file) for ref in project.drawings)
    states += map(file_state, maps)
    fingerprint = [codec.encode(project).decode("latin-1"), *states]
    return CacheEntry([*loading.paths, checkout.folder], fingerprint)


def with_checkout(loading: Loading, project: Project, folder: str) -> Project:
    from incmap_tui.sources.doxygen.from_checkout import name_boxes  # it brings every parser

    checkout, entry = Checkout(folder), None
    is_slow = not project.has_lists and len(project.drawings) >= _CACHED_FROM
    if loading.settings.use_cache and is_slow:
        entry = _naming_entry(loading, project, checkout)
        if cached := entry.read():
            return cached
    named = name_boxes(project, checkout, loading.progress)
    if entry:
        entry.write(named)
    return named


def load_docs(loading: Loading) -> Project:
    first, *others = loading.left
    if not others and os.path.basename(first.path) == FILE_NAME:
        cause = "a compile database: its commands run only if --build names it"
        raise InputError(first.path, cause)
    project, source = load_sites(loading), loading.settings.source
    folder = source or enclosing_checkout(_map_roots(project))
    if not (folder and project.drawings):
        return project
    if loading.on_preview and not project.has_lists:
        loading.on_preview(project)  # the checkout is read after the first paint
    named = with_checkout(loading, project, folder)
    # A folder that the user did not name is no cause for a warning.
    return named if source else replace(named, notes=project.notes)
