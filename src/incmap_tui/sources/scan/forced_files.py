"""The files that a build may force into source files.

Which source files get such a header, and in which configuration, only a build can tell.
"""

import os
from collections.abc import Sequence
from fnmatch import filter as matching
from typing import NamedTuple

from incmap_tui.model.file_types import (
    TEMPLATE_SUFFIXES,
    is_configuration_header,
    side_part,
)
from incmap_tui.model.graph import Forcing
from incmap_tui.model.project import Note
from incmap_tui.model.text import base_name, clean, common_folder, folder_with_slash, path_endings
from incmap_tui.sources.scan.build_files.forcing import ForcingFlag, forcing_flags
from incmap_tui.sources.scan.build_files.making import named_beside
from incmap_tui.sources.scan.build_files.texts import OUTPUT, BuildFiles
from incmap_tui.sources.scan.folder_names import is_below_headers
from incmap_tui.sources.scan.resolving import is_system_name
from incmap_tui.sources.scan.tree_index import TreeIndex
from incmap_tui.sources.scan.trees import Tree

UNNAMED = ""
"""This stands for the path of a header whose name a build file does not show."""

_MOST_FITS = 8  # a name with a variable in it that fits more files says nothing


class ForcedFiles(NamedTuple):
    given: list[tuple[str, str]]  # each file, with the folder of the source files that get it
    possible: dict[str, Forcing]
    settled: set[str]  # the files that the key `forced` names


def _files_named(index: TreeIndex, build_file: str, name: str) -> list[str]:
    """List the files that a build file may mean by a name."""
    folder, parts = folder_with_slash(build_file), ("", side_part(build_file))
    suffixes = TEMPLATE_SUFFIXES if OUTPUT in name else (*TEMPLATE_SUFFIXES, "")
    if "*" in base_name(name):
        fits = matching(index.files, "*" + name.replace(OUTPUT, "*").lstrip("*./"))
        return [] if OUTPUT in name else fits if len(fits) <= _MOST_FITS else [UNNAMED]
    name = name.rpartition("*")[2].lstrip("/")
    if "" in suffixes and (beside := index.joined(folder, name)) in index.files:
        return [beside]
    for ending in () if is_system_name(name) else path_endings(name):
        for suffix in suffixes:
            by_folder = index.ending_in(ending + suffix)
            usual = [path for place, path in by_folder.items() if not is_below_headers(place)]
            fits = usual or list(by_folder.values())
            own = [path for path in fits if side_part(path) in parts]
            if not (own or is_configuration_header(name)):  # such a one is mostly generated
                own = fits
            if own:
                return [path for path in own if path.startswith(folder)] or own
    return []


def _files_forced(index: TreeIndex, builds: BuildFiles, flag: ForcingFlag) -> list[str]:
    paths = [] if flag.names else [UNNAMED]
    for name in flag.names:
        found = _files_named(index, flag.build_file, name)
        for source in () if found else named_beside(builds, flag.build_file, base_name(name)):
            found += _files_named(index, flag.build_file, source)
        paths += (index.files.get(path, path) for path in found)
    return paths


def _part_of(index: TreeIndex, flag: ForcingFlag) -> str:
    """Return the folder that has all the source files of a flag, or "" if they are not known."""
    paths = []
    for folder, name in flag.sources:
        path = index.joined(folder, name)
        if "*" in name:
            paths += matching(index.files, path)
        elif path in index.files:
            paths.append(path)
        else:
            fits = list(index.ending_in(name).values())
            paths += [each for each in fits if each.startswith(folder)] or fits
    return common_folder(paths)


def _find_forcings(index: TreeIndex, builds: BuildFiles, settled: set[str]) -> dict[str, Forcing]:
    """Map each file that a flag may force in to the flag that has the widest reach."""
    found: dict[str, Forcing] = {}
    for flag in forcing_flags(builds):
        for path in () if flag.build_file in settled else _files_forced(index, builds, flag):
            part, earlier = side_part(flag.build_file), found.get(path)
            if path != UNNAMED and side_part(path) != part:
                part = ""
            part = max(part, _part_of(index, flag), key=len)
            if earlier is None or not part.startswith(earlier.part):
                widest = common_folder([part, earlier.part]) if earlier else part
                found[path] = Forcing(widest, clean(f"{flag.build_file}:{flag.line}"), [])
    return found


def find_forced_files(
    tree: Tree, index: TreeIndex, builds: BuildFiles, given: Sequence[tuple[str, str]]
) -> ForcedFiles:
    """`given` has the pairs of the key `forced`, which settles the files that it names."""
    pairs, settled = [], set()
    for file, part in given:
        path = tree.own_folder(file).removesuffix("/")
        if missing := next((p for p in (file, part) if p and not os.path.exists(p)), ""):
            name = tree.own_folder(missing).removesuffix("/")
            tree.notes.append(Note("warning", name, "no such file or folder (forced)"))
        elif index.find(path):
            settled.add(index.files[path])
            if part:
                pairs.append((index.files[path], tree.own_part(part)))
        else:  # it may be a build file above the tree
            settled.add(os.path.relpath(tree.full_path(path), tree.top))
    found = _find_forcings(index, builds, settled)
    possible = {path: each for path, each in found.items() if path not in settled}
    return ForcedFiles(pairs, possible, settled)
