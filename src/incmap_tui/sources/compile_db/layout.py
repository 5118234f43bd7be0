"""Where a build's project begins and ends: its top folder, and whose each file is."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress

from incmap_tui.compiling.commands import Command
from incmap_tui.compiling.scans import Build
from incmap_tui.model.errors import InputError
from incmap_tui.sources.checkout import is_top_of_checkout
from incmap_tui.storage.files import read_text

# Where CMake and Meson write down the source folder.
_RECORDS = {
    "CMakeCache.txt": re.compile(r"^CMAKE_HOME_DIRECTORY:\w+=(.+?)\r?$", re.M),
    "meson-info/meson-info.json": re.compile(r'"source":\s*"([^"]+)"'),
}
_BUILD_FILES = ("CMakeLists.txt", "meson.build", "Makefile", "GNUmakefile", "configure")
_TEMPLATES = (".in", ".cmake", ".cmake.in")
_INNER_FOLDERS = ("src", "source", "sources", "lib")
_INSTALLED = ("/usr/include", "/usr/lib", "/usr/local/include", "/usr/local/lib")


def is_under(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def _is_too_wide(folder: str) -> bool:
    return folder.count("/") < 2 or is_under(os.path.expanduser("~"), folder)


def _upwards(folder: str) -> list[str]:
    """The folder, and those above it that could be one project's."""
    folders = [folder]
    above = os.path.dirname(folder)
    while not _is_too_wide(above):
        folders.append(above)
        above = os.path.dirname(above)
    if above != "/" and is_top_of_checkout(above):
        folders.append(above)  # a container often has its project right under the root
    return folders


def _checkouts_round(folder: str) -> list[str]:
    return [f for f in _upwards(folder) if is_top_of_checkout(f) and f != os.path.expanduser("~")]


def _recorded_source(folder: str) -> str | None:
    for name, pattern in _RECORDS.items():
        with suppress(InputError):
            if found := pattern.search(read_text(os.path.join(folder, name))):
                return os.path.realpath(found[1])
    return None


def _guess_top(sources: list[str], headers: Iterable[str], database_folder: str) -> str:
    start = os.path.commonpath([os.path.dirname(source) for source in sources])
    above = _upwards(start)
    if checkouts := _checkouts_round(start):
        return checkouts[0]
    wanted = [database_folder] if is_under(start, database_folder) else []
    wanted += {os.path.commonpath([start, header]) for header in headers}
    place = max((above.index(folder) for folder in wanted if folder in above), default=0)
    for folder in above[place + 1 :]:
        has_build_file = any(os.path.isfile(os.path.join(folder, name)) for name in _BUILD_FILES)
        is_inner = place == 0 and os.path.basename(start) in _INNER_FOLDERS
        if not (has_build_file or is_inner):
            break
        place += 1
    return above[place]


def _named_folders(command: Command, *names: str) -> set[str]:
    values = (flag.value or "" for flag in command.flags if flag.name in names)
    return {os.path.join(command.directory, value) for value in values}


def _system_folders(build: Build) -> tuple[str, ...]:
    """Those that are searched, though no command names them as the project's own."""
    own = set(filter(None, os.environ.get("CPATH", "").split(":")))
    for command in {
        (s.command.directory, s.command.flags): s.command for s in build.scans
    }.values():
        own |= _named_folders(command, "-I", "-iquote")
    own = set(map(os.path.realpath, own)).difference(_INSTALLED)
    searched = {folder for s in {scan.search for scan in build.scans} for folder in s.angle_folders}
    # One that holds a compiled file is the project's, whatever the flag.
    holding = {
        folder for source in set(map(os.path.dirname, build.sources)) for folder in _upwards(source)
    }
    return tuple(folder + "/" for folder in searched - own - holding)


def _recorded_folders(build: Build) -> tuple[str, str | None]:
    """The build folder, and the source folder if that is written down there."""
    here = os.path.dirname(os.path.realpath(build.database))
    # A database is often copied out of its build folder.
    for folder in (here, *_upwards(min(build.directories, key=len, default=here))):
        if top := _recorded_source(folder):
            return folder, top
    return here, None


class BuildLayout:
    def __init__(self, build: Build, source_folder: str | None) -> None:
        self._sources = set(build.sources)
        self._system = _system_folders(build)
        output, top = _recorded_folders(build)
        inside = sum(is_under(source, output) for source in build.sources)
        is_in_source = is_under(top, output) if top else 2 * inside > len(build.sources)
        self._output = None if is_in_source else output
        written = [source for source in build.sources if not self._is_output(source)]
        if top is None or 2 * sum(is_under(source, top) for source in written) < len(written):
            read = {file.path for scan in build.scans for file in scan.files[1:]}
            headers = [p for p in read if not (p.startswith(self._system) or self._is_output(p))]
            top = _guess_top(written or [build.database], headers, output)
        if is_under(top, output):
            self._output = None
        self.top = os.path.realpath(source_folder) if source_folder else top
        strays = (_folder_beside(top, source) for source in written if not is_under(source, top))
        homes = {self.top, top, output, *strays, *_checkouts_round(top)[:1]}
        self._homes = tuple(home.rstrip("/") + "/" for home in homes)

    def _is_output(self, path: str) -> bool:
        return self._output is not None and is_under(path, self._output)

    def is_project_file(self, path: str) -> bool:
        if path in self._sources:
            return True
        return path.startswith(self._homes) and not path.startswith(self._system)

    def is_generated(self, path: str) -> bool:
        return self._is_output(path) or any(os.path.exists(path + end) for end in _TEMPLATES)

    def may_generate(self, path: str) -> bool:
        return self._output is None or self._is_output(path)

    def id_of(self, path: str) -> str:
        inside = self.top + "/"
        return path[len(inside) :] if path.startswith(inside) else os.path.relpath(path, self.top)


def _folder_beside(top: str, source: str) -> str:
    """For a compiled file outside the top folder, the folder that its headers lie in."""
    shared = os.path.commonpath([top, source])
    folder = os.path.dirname(source)
    if _is_too_wide(shared) or shared == folder:
        return folder
    return os.path.join(shared, os.path.relpath(folder, shared).split("/")[0])
