"""Where a build's project begins and ends: its top folder, and whose each file is."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress

from incmap_tui.compiling.commands import Command
from incmap_tui.compiling.path_maps import PathMap, from_windows
from incmap_tui.compiling.scans import Build
from incmap_tui.model.errors import InputError
from incmap_tui.model.file_types import TEMPLATE_SUFFIXES
from incmap_tui.storage.files import read_text
from incmap_tui.storage.folders import folders_upwards, is_too_wide, is_top_of_checkout, is_under

# Where CMake and Meson write down the source folder.
_RECORDS = {
    "CMakeCache.txt": re.compile(r"^CMAKE_HOME_DIRECTORY:\w+=(.+?)\r?$", re.M),
    "meson-info/meson-info.json": re.compile(r'"source":\s*"([^"]+)"'),
}
_BUILD_FILES = ("CMakeLists.txt", "meson.build", "Makefile", "GNUmakefile", "configure")
_INNER_FOLDERS = ("src", "source", "sources", "lib")
_INSTALLED = ("/usr/include", "/usr/lib", "/usr/local/include", "/usr/local/lib")


def _checkouts_round(folder: str) -> list[str]:
    return [
        f for f in folders_upwards(folder) if is_top_of_checkout(f) and f != os.path.expanduser("~")
    ]


def _recorded_source(folder: str, path_map: PathMap) -> str | None:
    for name, pattern in _RECORDS.items():
        with suppress(InputError):
            if found := pattern.search(read_text(os.path.join(folder, name))):
                top = os.path.realpath(path_map.apply(from_windows(found[1])))
                return top if os.path.isdir(top) else None
    return None


def _likeliest_checkout(sources: list[str], database_folder: str) -> str | None:
    """Where a framework outside it is compiled too, no checkout holds all the sources."""
    folders = Counter(map(os.path.dirname, sources))
    held: Counter[str] = Counter()
    for folder, count in folders.items():
        held.update(dict.fromkeys(_checkouts_round(folder), count))
    own = (top for top in _checkouts_round(database_folder) if top in held)
    return next(own, None) or max(held, key=held.__getitem__, default=None)


def _guess_top(sources: list[str], headers: Iterable[str], database_folder: str) -> str:
    start = os.path.commonpath([os.path.dirname(source) for source in sources])
    above = folders_upwards(start)
    if checkouts := _checkouts_round(start):
        return checkouts[0]
    if checkout := _likeliest_checkout(sources, database_folder):
        return checkout
    if is_too_wide(start) and any(is_under(source, database_folder) for source in sources):
        return database_folder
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
        folder
        for source in set(map(os.path.dirname, build.sources))
        for folder in folders_upwards(source)
    }
    return tuple(folder + "/" for folder in searched - own - holding)


def _recorded_folders(build: Build) -> tuple[str, str | None]:
    """The build folder, and the source folder if that is written down there."""
    here = os.path.dirname(os.path.realpath(build.database))
    # A database is often copied out of its build folder.
    for folder in (here, *folders_upwards(min(build.directories, key=len, default=here))):
        if top := _recorded_source(folder, build.path_map):
            return folder, top
    return here, None


class BuildLayout:
    def __init__(self, build: Build, source_folder: str | None) -> None:
        self._sources = set(build.sources)
        self._system = _system_folders(build)
        output, top = _recorded_folders(build)
        self.recorded_top = top  # the folder of the top CMakeLists.txt or meson.build, if known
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
        checkout = next(iter(_checkouts_round(top)), top)
        own = self._own_folders(build, checkout)
        self._system = tuple(folder for folder in self._system if folder not in own)

    def _own_folders(self, build: Build, checkout: str) -> set[str]:
        """Those in the checkout, less what the build fetches and a toolchain that is kept there."""
        compilers = {os.path.realpath(scan.command.compiler) for scan in build.scans}
        prefixes = {path.rpartition("/bin/")[0] for path in compilers if "/bin/" in path}
        foreign = [prefix for prefix in prefixes if prefix.startswith(checkout + "/")]
        foreign += [folder for folder in _INSTALLED if not is_under(checkout, folder)]
        return {
            folder
            for folder in self._system
            if is_under(folder, checkout)
            and not self._is_output(folder)
            and not any(is_under(folder, other) for other in foreign)
        }

    def _is_output(self, path: str) -> bool:
        return self._output is not None and is_under(path, self._output)

    def is_project_file(self, path: str) -> bool:
        if path in self._sources:
            return True
        return path.startswith(self._homes) and not path.startswith(self._system)

    def is_generated(self, path: str) -> bool:
        return self._is_output(path) or any(os.path.exists(path + end) for end in TEMPLATE_SUFFIXES)

    def id_of(self, path: str) -> str:
        inside = self.top + "/"
        return path[len(inside) :] if path.startswith(inside) else os.path.relpath(path, self.top)


def _folder_beside(top: str, source: str) -> str:
    """For a compiled file outside the top folder, the folder that its headers lie in."""
    shared = os.path.commonpath([top, source])
    folder = os.path.dirname(source)
    if is_too_wide(shared) or shared == folder:
        return folder
    return os.path.join(shared, os.path.relpath(folder, shared).split("/")[0])
