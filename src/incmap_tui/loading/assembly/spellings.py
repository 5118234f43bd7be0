"""Tying `#include` entries to the project's files by their spelling, where no sure link does."""

import posixpath
from collections import defaultdict

from incmap_tui.loading.assembly.facts import Facts, File, Sheet, external
from incmap_tui.loading.assembly.graphs import linked_stems, own_sheets
from incmap_tui.loading.readers.pages import Include
from incmap_tui.model.graph import Origin
from incmap_tui.model.text import base_name, ends_with_path, folder_of


def _fitting(includer: File, include: Include, namesakes: list[File]) -> list[File]:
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


def _candidates(include: Include, origin: Origin, namesakes: list[File]) -> list[File]:
    """A page or XML links every documented file that it resolves; a listing misses some."""
    from_listing = origin in (Origin.LISTING, Origin.CONDITIONAL)
    if from_listing and (include.stem or include.quoted or "/" in include.spelling):
        return namesakes
    return [file for file in namesakes if not file.documented]


def _resolve(
    facts: Facts, includer: File, include: Include, namesakes: list[File], own_map: Sheet | None
) -> tuple[str, Origin] | None:
    origin = includer.includes[external(include.spelling)]
    if include.stem and all(file.key == include.stem for file in namesakes):
        return include.stem, origin
    fitting = _fitting(includer, include, _candidates(include, origin, namesakes))
    # The includer's own map holds all that it includes, so it can confirm a match or refute it.
    drawn = linked_stems(facts, own_map) if fitting and own_map else None
    if drawn is not None:
        fitting = [file for file in fitting if file.key in drawn]
    if len(fitting) != 1:
        return (include.stem, max(origin, Origin.NAME_GUESS)) if include.stem else None
    if drawn is None:
        by_name_alone = not (include.quoted or include.stem or "/" in include.spelling)
        origin = max(origin, Origin.NAME_GUESS if by_name_alone else Origin.NAME_MATCH)
    return fitting[0].key, origin


def resolve_unlinked(facts: Facts) -> None:
    if not facts.read["source listings"] and all(file.documented for file in facts.files.values()):
        return
    by_name: dict[str, list[File]] = defaultdict(list)
    for file in facts.files.values():
        by_name[file.name].append(file)
    own = own_sheets(facts)
    resolved: dict[str, dict[str, tuple[str, Origin]]] = defaultdict(dict)
    for includer, include in facts.unlinked:
        placeholder, namesakes = external(include.spelling), by_name[base_name(include.spelling)]
        if placeholder in includer.includes and (
            match := _resolve(facts, includer, include, namesakes, own.get(includer.key))
        ):
            resolved[includer.key][placeholder] = match
    for key, matches in resolved.items():
        includer = facts.files[key]
        entries, includer.includes = includer.includes, {}  # rebuilt to keep their order
        for entry in entries.items():
            includer.add(*matches.get(entry[0], entry))
