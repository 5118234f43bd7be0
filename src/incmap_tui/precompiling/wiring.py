"""Gathers what the lines for a build need: the header's name, the files to skip, make's rule."""

import os
from collections.abc import Iterable, Sequence
from itertools import count

from incmap_tui.compiling.commands import Command
from incmap_tui.model.pch import BuildSystem, MakeRule
from incmap_tui.precompiling.build_targets import BuildTargets
from incmap_tui.precompiling.groups import Group, Member
from incmap_tui.precompiling.make_rules import find_makefile, read_make_rule
from incmap_tui.storage.folders import is_under


class FileNames:
    """This hands out pch.hpp, pch2.hpp and so on, but no name that the build reads already."""

    def __init__(self, paths_in_use: Iterable[str]) -> None:
        self._stems = {os.path.basename(path).partition(".")[0] for path in paths_in_use}
        self._given: set[str] = set()

    def take(self, language: str, present: str) -> str:
        name = os.path.basename(present)
        if not name.startswith("pch") or name in self._given:
            stems = (f"pch{number}" if number > 1 else "pch" for number in count(1))
            stem = next(stem for stem in stems if stem not in self._stems)
            self._stems.add(stem)
            name = f"{stem}.hpp" if "++" in language else f"{stem}.h"
        self._given.add(name)
        return name


def _path_in_build_file(command: Command, top: str) -> str:
    """A build file knows a source by the path that it wrote, even if that is a symlink."""
    written = os.path.normpath(command.source)
    return written if is_under(written, top) else os.path.realpath(written)


def paths_to_skip(group: Group, users: Sequence[Member], targets: BuildTargets) -> list[str]:
    """Give the target's other sources of the language, which the header was not proved for."""
    if group.target.system == BuildSystem.MAKE:
        return []  # its lines name the users
    using, language = {member.scan.command for member in users}, group.first.command.language
    return sorted(
        _path_in_build_file(command, group.target.folder)
        for command in targets.commands[group.target]
        if command.language == language and command not in using
    )


def objects_under_make(member: Member, targets: BuildTargets, folder: str) -> list[str]:
    """Name a member's objects as the Makefile in `folder` does, or would beside another build."""
    if member.target.system != BuildSystem.MAKE:
        return [os.path.splitext(os.path.relpath(member.scan.source, folder))[0] + ".o"]
    names = targets.objects_of(member.scan.command)
    return [os.path.relpath(name, folder) if os.path.isabs(name) else name for name in names]


def find_make_rule(
    group: Group, users: Sequence[Member], targets: BuildTargets, top: str
) -> MakeRule | None:
    """Find the rule of the measured Makefile, or of one that the project has too.

    Give None if there is neither. Raises `NoMakeRule`.
    """
    if group.target.system == BuildSystem.MAKE:
        folder = group.target.folder
    elif find_makefile(top):
        folder = top
    else:
        return None
    sources = {
        name: member.scan.command.file
        for member in users
        for name in objects_under_make(member, targets, folder)
    }
    return read_make_rule(folder, sources)
