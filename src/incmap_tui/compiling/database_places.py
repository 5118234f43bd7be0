"""Finds `compile_commands.json`. Every launch may look for one, so this imports no reader."""

import glob
import os
from collections.abc import Iterable

from incmap_tui.model.errors import InputError

FILE_NAME = "compile_commands.json"
CMAKE_COMMAND = "cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON"
HOW_TO_MAKE_ONE = f"""CMake   {CMAKE_COMMAND}
Meson   meson setup build
Make    bear -- make"""
_USUAL_PLACES = (".", "build*", "cmake-build*", "out", "_build", "build*/*", "out/*", "out/*/*")


def _hint_for(folder: str) -> str:
    """Return the end of a message that says how to get a database for this folder."""
    if found := find_database([folder]):
        return f"; there is {found}"
    if glob.glob("*.o.json", root_dir=folder):
        return f"; `cat *.o.json > {FILE_NAME}` there joins the fragments of clang -MJ"
    if os.path.exists(os.path.join(folder, "CMakeCache.txt")):
        return "; CMake writes one with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON"
    return "; CMake, Meson or `bear -- make` writes one, and --scan DIR needs none"


def locate_database(path: str) -> str:
    """Return the absolute path of a database, given the file itself or its folder."""
    file = os.path.join(path, FILE_NAME) if os.path.isdir(path) else path
    if not os.path.exists(path):
        raise InputError(path, "no such file or directory (--build)")
    if not os.path.exists(file):
        raise InputError(path, f"has no {FILE_NAME}{_hint_for(path)}")
    return os.path.abspath(file)


def find_database(folders: Iterable[str]) -> str | None:
    """Look for a database in the usual places under these folders.

    The user has not named it, so it may be offered, but must not be run unasked.
    """
    for folder in folders:
        for place in _USUAL_PLACES:
            pattern = os.path.join(glob.escape(folder), place, FILE_NAME)
            if found := sorted(filter(os.path.isfile, glob.glob(pattern))):
                return os.path.normpath(found[0])
    return None
