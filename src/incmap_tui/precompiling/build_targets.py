"""Tells from the names of object files which CMake or Meson target each belongs to."""

import os
import re
from collections import defaultdict

from incmap_tui.compiling.commands import Command
from incmap_tui.model.pch import BuildSystem, BuildTarget
from incmap_tui.proving.builds import Configuration

_CMAKE_OBJECT = re.compile(r"(?:^|/)CMakeFiles/([\w.+-]+)\.dir/")
_MESON_OBJECT = re.compile(r"(?P<folder>(?:[^/]+/)*?)(?P<product>[^/]+)\.p/[^/]+$")
_LIBRARY = re.compile(r"lib(.+?)\.(?:a|so[.\d]*|dylib|dll)")
_CMAKE_CONFIGURATION = "CMAKE_INTDIR="  # the macro that a multi-config generator defines


def _cmake_configuration(command: Command) -> str:
    for name, value in command.flags:
        if name == "-D" and value and value.startswith(_CMAKE_CONFIGURATION):
            return value.removeprefix(_CMAKE_CONFIGURATION).strip('"')
    return ""


class BuildTargets:
    """This knows the targets of each command, and the commands of each target.

    Of a multi-config generator's configurations, it keeps the first: the same lines serve all.
    """

    def __init__(self, configuration: Configuration) -> None:
        self._objects, layout = configuration.build.objects, configuration.layout
        self._top = layout.recorded_top or layout.top
        self._build_folder = os.path.realpath(configuration.build_folder)
        self.cmake_configuration = next(filter(None, map(_cmake_configuration, self._objects)), "")
        self.commands: dict[BuildTarget, list[Command]] = defaultdict(list)
        for command in self._objects:
            if not command.compiles_header:
                for target in self.targets_of(command):
                    self.commands[target].append(command)

    def objects_of(self, command: Command) -> list[str]:
        """Give the object files that a command makes, by their paths from its folder."""
        unnamed = os.path.splitext(os.path.basename(command.file))[0] + ".o"
        names = self._objects.get(command) or [unnamed]
        return [name.removeprefix(f"{command.directory}/") for name in names]

    def targets_of(self, command: Command) -> list[BuildTarget]:
        if _cmake_configuration(command) not in ("", self.cmake_configuration):
            return []
        targets = (self._target_of(name, command) for name in self.objects_of(command))
        return list(dict.fromkeys(targets))

    def _target_of(self, object_name: str, command: Command) -> BuildTarget:
        if found := _CMAKE_OBJECT.search(object_name):
            return BuildTarget(BuildSystem.CMAKE, found[1], self._top, self._build_folder)
        if found := _MESON_OBJECT.match(object_name):
            library = _LIBRARY.fullmatch(found["product"])
            name = library[1] if library else found["product"]
            folder = os.path.normpath(os.path.join(self._top, found["folder"]))
            return BuildTarget(BuildSystem.MESON, name, folder, self._build_folder)
        folder = os.path.realpath(command.directory)
        return BuildTarget(BuildSystem.MAKE, "", folder, folder)

    def is_meson_subproject(self, target: BuildTarget) -> bool:
        is_inside = target.folder.startswith(f"{self._top}/subprojects/")
        return target.system == BuildSystem.MESON and is_inside
