"""Tying `#include` entries to the project's files by their spelling, where no sure link does."""

import posixpath
from collections import defaultdict

from incmap_tui.model.evidence import Origin
from incmap_tui.model.text import base_name, ends_with_path, folder_of
from incmap_tui.sources.doxygen import origins
from incmap_tui.sources.doxygen.from_graphs import own_include_graphs
from incmap_tui.sources.doxygen.graph_scans import linked_stems
from incmap_tui.sources.doxygen.parsers.include_lists import ListedInclude
from incmap_tui.sources.doxygen.site_builder import FileRecord, GraphFile, InputKind, SiteBuilder
from incmap_tui.sources.interface import external_key


def _fitting(
    includer: FileRecord, include: ListedInclude, namesakes: list[FileRecord]
) -> list[FileRecord]:
    beside = posixpath.normpath(
        posixpath.join(folder_of(includer.path or includer.shown), include.spelling)
    )
    if include.quoted and (
        exact := [file for file in namesakes if beside in (file.path, file.shown)]
    ):
        return exact
    tail = posixpath.normpath(include.spelling).lstrip("./")
    return [
        file
        for file in namesakes
        if ends_with_path(file.shown, tail) or ends_with_path(tail, file.shown)
    ]


def _candidates(
    include: ListedInclude, origin: Origin, namesakes: list[FileRecord]
) -> list[FileRecord]:
    """A page or XML links every documented file that it resolves; a listing misses some."""
    from_listing = origin in (origins.LISTING, origins.CONDITIONAL)
    if from_listing and (include.stem or include.quoted or "/" in include.spelling):
        return namesakes
    return [file for file in namesakes if not file.documented]


def _resolve(
    site: SiteBuilder,
    includer: FileRecord,
    include: ListedInclude,
    namesakes: list[FileRecord],
    own_map: GraphFile | None,
) -> tuple[str, Origin] | None:
    origin = includer.includes[external_key(include.spelling)]
    if include.stem and all(file.key == include.stem for file in namesakes):
        return include.stem, origin
    fitting = _fitting(includer, include, _candidates(include, origin, namesakes))
    # The includer's own map holds all that it includes, so it can confirm a match or refute it.
    drawn = linked_stems(site, own_map) if fitting and own_map else None
    if drawn is not None:
        fitting = [file for file in fitting if file.key in drawn]
    if len(fitting) != 1:
        return (include.stem, max(origin, origins.NAME_GUESS)) if include.stem else None
    if fitting[0] is includer and not (include.quoted or include.stem):
        return None  # a wrapper round the system's file of its name
    if drawn is None:
        by_name_alone = not (include.quoted or include.stem or "/" in include.spelling)
        origin = max(origin, origins.NAME_GUESS if by_name_alone else origins.NAME_MATCH)
    return fitting[0].key, origin


def resolve_unlinked(site: SiteBuilder) -> None:
    if not site.read[InputKind.LISTING] and all(file.documented for file in site.files.values()):
        return
    by_name: dict[str, list[FileRecord]] = defaultdict(list)
    for file in site.files.values():
        by_name[file.name].append(file)
    own = own_include_graphs(site)
    resolved: dict[str, dict[str, list[tuple[str, Origin]]]] = defaultdict(dict)
    for includer, include in site.unlinked:
        namesakes = by_name.get(base_name(include.spelling), [])
        if not (namesakes or include.stem):
            continue
        placeholder = external_key(include.spelling)
        if placeholder in includer.includes and (
            match := _resolve(site, includer, include, namesakes, own.get(includer.key))
        ):
            resolved[includer.key][placeholder] = [match]
    for key, matches in resolved.items():
        site.files[key].replace_includes(matches)
