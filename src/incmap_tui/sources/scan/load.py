"""From folders of source files to a `Project`, through the cache."""

import os
import shlex
from collections.abc import Sequence
from dataclasses import replace

from incmap_tui.model.errors import FormatError, InputError
from incmap_tui.model.file_types import is_c_family, is_source
from incmap_tui.model.project import Note, Project
from incmap_tui.model.settings import Settings
from incmap_tui.model.text import base_name
from incmap_tui.model.units import BYTES, LINES
from incmap_tui.sources.interface import FolderRecord, Loading
from incmap_tui.sources.merge import merge
from incmap_tui.sources.scan.reading import TextReader
from incmap_tui.sources.scan.records import RecordBuilder, names_only
from incmap_tui.sources.scan.system_headers import SystemHeaderReader, SystemHeaders, find_compiler
from incmap_tui.sources.scan.trees import Tree, list_tree
from incmap_tui.storage.cache import CacheEntry
from incmap_tui.storage.files import file_state
from incmap_tui.storage.git import enclosing_repository

_PREVIEW_FROM = 300  # files; a smaller tree is ready before the screen is


def _language_of(tree: Tree) -> str:
    """That of most source files: in C, the same standard headers are far smaller."""
    sources = list(filter(is_source, tree.states))
    in_c = sum(path.endswith((".c", ".m")) for path in sources)
    return "c" if 2 * in_c > len(sources) else "c++"


def _project_of(record: FolderRecord, headers: SystemHeaders | None, settings: Settings) -> Project:
    if headers:
        named = {key for node in record.nodes.values() for key in node.includes}
        nodes = {**record.nodes, **headers.records(named)}
        folder = record.folder._replace(version=headers.compiler)
        record = replace(record, nodes=nodes, folder=folder)
    project = merge([record])
    # Without the standard headers, bytes say little, and should not be the default.
    units = (LINES, BYTES) if headers or settings.weight == BYTES.name else (LINES,)
    unknown = [None] * len(project.graph)
    weights = {unit.name: project.graph.weights.get(unit.name, unknown) for unit in units}
    graph = replace(project.graph, weights=weights)
    return replace(project, graph=graph, checkout=record.folder.path)


def _fingerprint(tree: Tree, settings: Settings) -> list[str]:
    parts = [*tree.states, *tree.states.values(), repr(tree.links), repr(tree.notes)]
    for folder in map(os.path.realpath, settings.include_folders):
        parts += [folder, file_state(folder)]
    return [*parts, *settings.macros, str(settings.weight == BYTES.name)]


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


def load_scan(folders: Sequence[str], loading: Loading) -> Project:
    settings, on_preview = loading.settings, loading.on_preview
    tree, compiler, system = _list_sources(folders, loading), find_compiler(), None
    if compiler:
        system = SystemHeaderReader(compiler, _language_of(tree), use_cache=settings.use_cache)
    kind, project_entry, texts_entry = "commit" if loading.revision else "scan", None, None
    if settings.use_cache:
        fingerprint = _fingerprint(tree, settings) + (system.fingerprint if system else [])
        project_entry = CacheEntry(folders, fingerprint, kind)
        if project := project_entry.read():
            return project
        texts_entry = CacheEntry(folders, [], f"{kind} texts")
    if on_preview and len(tree.states) >= _PREVIEW_FROM:
        on_preview(replace(merge([names_only(tree)]), checkout=tree.top, indexed=False))
    reader = TextReader(tree, texts_entry, loading.progress)
    record = RecordBuilder(tree, reader, settings).build(loading.progress)
    reader.save()
    headers = system.cached() if system else None
    if system and not headers:
        if on_preview:
            on_preview(replace(_project_of(record, None, settings), is_partial=True))
        loading.progress("Weighing the standard headers", 0, 0)
        try:
            headers = system.run_compiler()
        except FormatError as error:
            cause = f"gave no sizes of the standard headers, so costs are in lines: {error.cause}"
            record.notes.append(Note("warning", compiler or "", cause))
            project_entry = None
    loading.progress("Building the graph", 0, 0)
    project = _project_of(record, headers, settings)
    if project_entry:
        project_entry.write(project)
    return project
