"""Mirrors the file system in symlinks, so that single files can be swapped for edited copies."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import PurePosixPath

from incmap_tui.compiling.commands import Command
from incmap_tui.compiling.flags import FOLDER_FLAGS, FORCING_FLAGS, PRECOMPILED_SUFFIXES, Flag
from incmap_tui.proving.builds import Builds
from incmap_tui.proving.edits import UNEDITED, Edits, paths_of, within


def _with_parents(folders: Iterable[str]) -> set[str]:
    paths = set(map(PurePosixPath, folders))
    return set(map(str, paths.union(*(path.parents for path in paths))))


def folders_on_the_way(builds: Builds) -> set[str]:
    """Return every folder that a compiler may pass through to reach a file of the project."""
    uses = [use for uses in builds.uses.values() for use in uses]
    files = {id(use.file): use.file for use in uses}.values()
    scans = {use.scan for use in uses}
    starts = {file.folder for file in files}
    for search in {scan.search for scan in scans}:
        searched = (*search.quote_folders, *search.angle_folders)
        starts.update(f for f in searched if not f.startswith(("/usr/include", "/usr/lib/")))
    spellings = {i.spelling[1:-1] for file in files for i in file.includes if i.path in builds.uses}
    # An include such as "a/../b/c.h" passes through folders that hold no file of the project.
    steps = _with_parents(map(os.path.dirname, spellings))
    possible = (os.path.join(start, step) for start in starts for step in steps)
    passed = filter(os.path.isdir, possible)
    homes = {os.path.dirname(file.path) for file in files} | {s.command.directory for s in scans}
    return _with_parents({*homes, *map(os.path.realpath, passed)})


def names_in_use(builds: Builds) -> set[str]:
    """Return the file and folder names in all the paths that the commands name or read."""
    scans = builds.scans_reading(builds.uses)
    files = {id(file): file for scan in scans for file in scan.files}.values()
    paths = {file.path for file in files} | {i.spelling[1:] for f in files for i in f.includes}
    for scan in scans:
        paths.update(*scan.search, (word for flag in scan.command.flags for word in flag if word))
        paths.add(scan.command.file)
    return set("/".join(paths).replace("=", "/").split("/"))


class ShadowTree:
    """A shadow tree is a mirror of the file system in which the project can be edited.

    Only the folders on the way to the project's files are real. Everything else is a symlink.
    """

    def __init__(self, root: str, builds: Builds) -> None:
        self.root, self._builds = root, builds
        self._edits = UNEDITED
        self._keeps_numbers = True
        # An include by absolute path would lead out of the tree, so these are rewritten.
        self._absolute: dict[str, set[str]] = {}  # spellings, by the includer
        for path, uses in builds.uses.items():
            for include in {include for use in uses for include in use.file.includes}:
                if include.spelling[1:2] == "/" and include.path in builds.uses:
                    self._absolute.setdefault(path, set()).add(include.spelling)
        folders = folders_on_the_way(builds)
        above = set(map(str, PurePosixPath(os.path.commonpath(builds.uses)).parent.parents))
        names = names_in_use(builds)
        for folder in sorted(folders):
            os.makedirs(root + folder, exist_ok=True)
            # Above the project lie folders such as /tmp, with thousands of entries. There, only
            # the names in use get a link.
            self._link_entries(folder, folders, names if folder in above else None)
        for path in self._absolute:
            self._write(path, UNEDITED)

    def _link_entries(self, folder: str, real_folders: set[str], only: set[str] | None) -> None:
        with suppress(PermissionError), os.scandir(folder) as entries:
            for entry in entries:
                # GCC would read a precompiled header in place of the edited one.
                if entry.path in real_folders or entry.name.endswith(PRECOMPILED_SUFFIXES):
                    continue
                if only is not None and entry.name not in only:
                    continue
                target = self.root + os.path.realpath(entry) if entry.is_symlink() else entry.path
                os.symlink(target, self.root + entry.path)

    def path_of(self, path: str) -> str:
        """Return a path's twin in the tree. A relative one stays, as commands run in the tree."""
        if not path.startswith("/"):
            return path
        folder, name = os.path.split(path)
        return self.root + os.path.join(os.path.realpath(folder), name)

    def _redirected(self, text: str, spellings: Iterable[str]) -> str:
        """Rewrite these absolute spellings in the text so that they lead into the tree."""
        for spelling in spellings:
            text = text.replace(spelling, spelling[0] + self.path_of(spelling[1:-1]) + spelling[-1])
        return text

    def command_of(self, command: Command) -> Command:
        """Return the command as it must be to run in the tree."""
        flags = []
        for name, value in command.flags:
            if value and name in (*FOLDER_FLAGS, *FORCING_FLAGS):
                value = self.path_of(value)
            elif value and name == "-D":
                value = self._redirected(value, set().union(*self._absolute.values()))
            flags.append(Flag(name, value))
        return command._replace(
            directory=self.root + command.directory,
            flags=tuple(flags),
            file=self.path_of(command.file),
        )

    def _write(self, path: str, edits: Edits) -> None:
        place = self.root + path
        with suppress(FileNotFoundError):
            os.unlink(place)  # or writing would go through the link to the user's file
        if not (edits or path in self._absolute):
            os.symlink(path, place)
            return
        data = self._builds.text_of(path).edited(edits, keep_numbers=self._keeps_numbers)
        text = self._redirected(os.fsdecode(data), self._absolute.get(path, ()))
        with open(place, "xb") as file:
            file.write(os.fsencode(text))
        status = os.stat(path)
        os.utime(place, ns=(status.st_atime_ns, status.st_mtime_ns))  # for `__TIMESTAMP__`

    def apply(self, edits: Edits, *, keep_numbers: bool) -> None:
        """Make the tree show these edits, and undo any earlier ones."""
        if keep_numbers == self._keeps_numbers:
            to_rewrite = paths_of(edits.symmetric_difference(self._edits))
        else:
            to_rewrite = paths_of(edits.union(self._edits))
        self._keeps_numbers = keep_numbers
        for path in to_rewrite:
            self._write(path, within(edits, [path]))
        self._edits = edits

    def holds(self, path: str) -> bool:
        """Say whether this path leads to a copy in the tree, and not to the user's own file."""
        return os.path.realpath(path).startswith(self.root + "/")
