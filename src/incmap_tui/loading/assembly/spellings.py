"""Tying unlinked `#include` entries to the project's undocumented files."""

import posixpath
from collections import defaultdict

from incmap_tui.loading.assembly.facts import Facts, File, external
from incmap_tui.loading.assembly.graphs import linked_stems, own_sheets
from incmap_tui.loading.readers.pages import Include
from incmap_tui.model.graph import Origin
from incmap_tui.model.text import base_name, ends_with_path, folder_of


def _fitting(includer: File, include: Include, namesakes: list[File]) -> list[File]:
    beside = posixpath.normpath(posixpath.join(folder_of(includer.shown), include.spelling))
    if include.quoted and (exact := [file for file in namesakes if file.path == beside]):
        return exact
    tail = posixpath.normpath(include.spelling).lstrip("./")
    return [
        file
        for file in namesakes
        if ends_with_path(file.shown, tail) or ends_with_path(tail, file.shown)
    ]


def resolve_unlinked(facts: Facts) -> None:
    pageless: dict[str, list[File]] = defaultdict(list)
    for file in facts.files.values():
        if not file.documented:
            pageless[file.name].append(file)
    if not pageless:
        return
    own = own_sheets(facts)
    for includer, include in facts.unlinked:
        placeholder = external(include.spelling)
        namesakes = pageless.get(base_name(include.spelling))
        if not namesakes or placeholder not in includer.includes:
            continue
        fitting = _fitting(includer, include, namesakes)
        # The includer's own map holds all that it includes, so it settles the matter.
        drawn = linked_stems(facts, own[includer.key]) if fitting and includer.key in own else None
        if drawn is not None:
            fitting = [file for file in fitting if file.key in drawn]
        if len(fitting) != 1:
            continue
        origin = includer.includes[placeholder]
        if drawn is None:
            by_name_alone = not include.quoted and "/" not in include.spelling
            origin = max(origin, Origin.NAME_GUESS if by_name_alone else Origin.NAME_MATCH)
        entries, includer.includes = includer.includes, {}
        for target, old_origin in entries.items():
            includer.add(
                *((fitting[0].key, origin) if target == placeholder else (target, old_origin))
            )
