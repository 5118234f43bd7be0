"""From folders of source files to a `Project`, through the cache."""

import os
import shlex
from collections.abc import Sequence
from dataclasses import replace

from incmap_tui.model.errors import FormatError, InputError
from incmap_tui.model.file_types import is_c_family
from incmap_tui.model.project import Note, Project
from incmap_tui.model.settings import Settings
from incmap_tui.model.text import base_name
from incmap_tui.model.units import BYTES, LINES
from incmap_tui.sources.interface import FolderRecord, Loading
from incmap_tui.sources.merge import merge
from incmap_tui.sources.scan.build_files.listing import find_build_files
from incmap_tui.sources.scan.build_files.texts import read_build_files
from incmap_tui.sources.scan.following import Follower
from incmap_tui.sources.scan.reading import TextReader, Wanted
from incmap_tui.sources.scan.records import RecordBuilder, names_only
from incmap_tui.sources.scan.redefined import macro_of
from incmap_tui.sources.scan.relinking import find_influences
from incmap_tui.sources.scan.reuse import StoredScan
from incmap_tui.sources.scan.surroundings import list_the_rest
from incmap_tui.sources.scan.system_headers import SystemHeaderReader, find_compiler
from incmap_tui.sources.scan.trees import Tree, list_tree
from incmap_tui.sources.scan.weighing import Weigher, languages_of
from incmap_tui.storage.cache import CacheEntry
from incmap_tui.storage.files import file_state
from incmap_tui.storage.git import enclosing_repository

_PREVIEW_FROM = 300  # files; a smaller tree is ready before the screen is


def _project_of(record: FolderRecord, settings: Settings) -> Project:
    project = merge([record])
    weights = dict(project.graph.weights)
    # Without the standard headers, bytes say little, and should not be the default.
    has_bytes = settings.wants_costs and (record.languages or settings.weight == BYTES.name)
    weights.setdefault(LINES.name, [None] * len(project.graph))
    if has_bytes:
        weights.setdefault(BYTES.name, [None] * len(project.graph))
    else:
        weights.pop(BYTES.name, None)
    graph = replace(project.graph, weights=weights)
    return replace(project, graph=graph, checkout=record.folder.path)


def _fingerprint(tree: Tree, build_files: dict[str, str], settings: Settings) -> list[str]:
    """List all that a scan rests on, but for the text of the files that it lexes."""
    parts = [*tree.states, *tree.unlisted, repr((tree.links, tree.notes, tree.missing_submodules))]
    parts += [*build_files, *build_files.values()]
    for folder in map(os.path.realpath, settings.include_folders):
        parts += [folder, file_state(folder)]
    chosen = settings.macros, settings.include_for, settings.prefixes, settings.weight == BYTES.name
    return [*parts, repr((chosen, settings.forced, settings.all_branches))]


def _list_sources(folders: Sequence[str], loading: Loading) -> Tree:
    for folder in folders:
        if not os.path.isdir(folder):
            cause = "not a folder" if os.path.exists(folder) else "no such folder"
            raise InputError(folder, f"{cause}, so it cannot be scanned")
    loading.progress("Listing files", 0, 0)
    tree = list_tree(folders, loading.revision)
    if not (loading.revision or any(map(is_c_family, tree.states))):
        cause = "no C, C++, Objective-C or CUDA files in it"
        if tree.notes:
            cause += f" ({tree.notes[0]})"
        raise InputError(", ".join(folders), cause)
    top = enclosing_repository(tree.top)
    if folders == ["."] and top not in (None, tree.top) and not loading.revision:
        whole = shlex.quote(os.path.relpath(top or "."))
        cause = f"only this folder is scanned; --scan {whole} takes the whole checkout"
        tree.notes.append(Note("warning", base_name(tree.top), cause))
    for folder in loading.settings.include_folders:
        if not os.path.isdir(folder):
            tree.notes.append(Note("warning", folder, "no such folder (-I)"))
    return tree


def _system_readers(tree: Tree, settings: Settings) -> dict[str, SystemHeaderReader]:
    """Return a reader of this machine's headers for each language, if there is a compiler."""
    compiler = find_compiler() if settings.wants_system_headers else None
    if compiler is None:
        return {}
    return {
        language: SystemHeaderReader(compiler, language, use_cache=settings.use_cache)
        for language in languages_of(tree.states)
    }


def _weighed(
    builder: RecordBuilder,
    record: FolderRecord,
    systems: dict[str, SystemHeaderReader],
    loading: Loading,
) -> Weigher:
    settings, weigher = loading.settings, Weigher(record, loading.settings)
    if loading.on_preview and not all(system.is_cached for system in systems.values()):
        loading.on_preview(replace(_project_of(record, settings), is_partial=True))
    loading.progress("Weighing the standard headers", 0, 0)
    for language, system in systems.items():
        if settings.wants_costs and builder.ways:
            weigher.decide_branches(
                language, system, builder.ways, builder.reserved_macros, builder.lasting_flags
            )
        weigher.read_headers(language, system)
    return weigher


def load_scan(folders: Sequence[str], loading: Loading) -> Project:
    settings, progress = loading.settings, loading.progress
    tree = _list_sources(folders, loading)
    listed, systems = list(tree.states), _system_readers(tree, settings)
    build_files, rest = find_build_files(tree), list_the_rest(tree)
    kind, stored, texts_entry = "commit" if loading.revision else "scan", None, None
    wanted = Wanted(settings.wants_costs, frozenset(map(macro_of, settings.macros)))
    if settings.use_cache:
        fingerprint = _fingerprint(tree, build_files, settings) + rest.paths
        fingerprint += [part for system in systems.values() for part in system.fingerprint]
        stored = StoredScan(folders, fingerprint, f"{kind} {settings.wants_costs} {bool(systems)}")
        if project := stored.read(tree, settings, wanted):
            return project
        texts_entry = CacheEntry(folders, sorted(wanted.macros), f"{kind} texts")
    if loading.on_preview and len(tree.states) >= _PREVIEW_FROM:
        loading.on_preview(replace(merge([names_only(tree)]), checkout=tree.top, indexed=False))
    reader = TextReader(tree, texts_entry, progress, wanted)
    follower = Follower(tree, reader, read_build_files(tree, build_files), settings, progress)
    follower.follow_all()
    reader.save()
    builder = RecordBuilder(tree, follower, reader.texts, rest, settings, progress)
    record = builder.build()
    probed = set(map(tree.full_path, follower.index.probed)) | builder.probed
    try:
        if systems:
            weigher = _weighed(builder, record, systems, loading)
            record, probed = weigher.record(), probed | weigher.probed
    except FormatError as error:
        cause = f"gave no sizes of the standard headers, so costs are in lines: {error.cause}"
        record.notes.append(Note("warning", find_compiler() or "", cause))
        stored = None
    progress("Building the graph", 0, 0)
    project = _project_of(record, settings)
    if stored:
        influences = None
        # Each of these depends on all that a file reaches.
        has_doubts = builder.has_unread_headers or builder.has_copies or builder.has_shadows
        if not (systems or settings.macros or settings.forced or has_doubts):
            defining = (path for path in follower.followed if reader.texts[path].definitions)
            influences = find_influences(project.graph, tree, follower, builder.clues, defining)
        stored.write(project, reader, listed, probed, influences)
    return project
