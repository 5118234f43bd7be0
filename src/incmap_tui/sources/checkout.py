"""A source tree, read only as far as it is asked about, and never written to."""

from __future__ import annotations

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from incmap_tui.c_text.lines import split_lines
from incmap_tui.model.errors import InputError
from incmap_tui.model.text import base_name, ends_with_path, folder_of, shared_parts
from incmap_tui.storage.files import read_text
from incmap_tui.storage.folders import is_top_of_checkout

if TYPE_CHECKING:
    from incmap_tui.c_text.directives import Directive

_PLAIN_SPELLING = re.compile(r"(?:[\w-]+/)*\w[\w.-]*")


def spelled_ending(spelling: str) -> str:
    """The part of an include's spelling that its file's path must end with."""
    if _PLAIN_SPELLING.fullmatch(spelling):
        return spelling
    parts = posixpath.normpath(spelling.replace("\\", "/")).split("/")
    return "/".join(part for part in parts if part not in ("", ".."))


def fitting_paths(includer: str, directive: Directive, namesakes: Sequence[str]) -> list[str]:
    """The paths that an include can mean, the nearest to the includer first."""
    beside = posixpath.normpath(posixpath.join(folder_of(includer), directive.spelling))
    if directive.quoted and beside in namesakes:
        return [beside]
    ending = spelled_ending(directive.spelling)
    fitting = [path for path in namesakes if ends_with_path(path, ending) and path != includer]
    folders = includer.split("/")
    return sorted(fitting, key=lambda path: (-shared_parts(folders, path.split("/")), len(path)))


class Checkout:
    """Its files are named by their paths from its folder."""

    def __init__(self, folder: str) -> None:
        self.folder = os.path.abspath(folder)
        self._directives: dict[str, list[Directive] | None] = {}

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for folder, subfolders, names in os.walk(self.folder):
            subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
            prefix = (folder[len(self.folder) :] + "/").lstrip("/")
            for name in names:
                found[name].append(prefix + name)
        return dict(found)

    def full_path(self, file: str) -> str:
        return os.path.join(self.folder, file)

    def closest(self, path: str) -> list[str]:
        """Of the files of this name, those whose paths end most like this one."""
        wanted = path.split("/")[::-1]
        namesakes = self.by_name.get(base_name(path), [])
        lengths = {file: shared_parts(wanted, file.split("/")[::-1]) for file in namesakes}
        return [file for file in namesakes if lengths[file] == max(lengths.values())]

    def resolve(self, includer: str, directive: Directive) -> list[str]:
        namesakes = self.by_name.get(base_name(spelled_ending(directive.spelling)), [])
        return fitting_paths(includer, directive, namesakes)

    def directives(self, file: str) -> list[Directive] | None:
        """The plain includes, which Doxygen follows. None if it cannot be read."""
        from incmap_tui.c_text.directives import Form, listed_directives  # most docs need no text

        if file not in self._directives:
            try:
                found = listed_directives(split_lines(read_text(self.full_path(file))))
                self._directives[file] = [entry for entry in found if entry.form == Form.INCLUDE]
            except InputError:
                self._directives[file] = None
        return self._directives[file]


def _holds(folder: str, path: str) -> bool:
    """Whether it has the file, if the docs show more of its path, or one folder less."""
    parts = spelled_ending(path).split("/")
    fewest = min(2, len(parts))
    places = ["/".join(parts[start:]) for start in range(len(parts) - fewest + 1)]
    places += [f"{top}/{path}" for top in ("include", "src", "source", "lib")]
    return any(os.path.isfile(os.path.join(folder, place)) for place in places)


def enclosing_checkout(paths: Sequence[str]) -> str | None:
    """The folder at or above the current one that holds at least half of these files."""
    try:
        folder = os.getcwd()
    except OSError:
        return None
    lack_folders = not any("/" in path for path in paths)
    found = None
    while paths and folder not in ("/", os.path.expanduser("~")):
        is_top = is_top_of_checkout(folder)
        if is_top and (lack_folders or found):
            return folder  # bare names can be anywhere in it
        if 2 * sum(_holds(folder, path) for path in paths) >= len(paths):
            found = folder
        if is_top:
            break
        folder = os.path.dirname(folder)
    return found
