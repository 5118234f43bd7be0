"""Walks a folder of source files without git, and tells build folders from the project's own."""

import os
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence

from incmap_tui.model.errors import InputError
from incmap_tui.model.file_types import is_c_family
from incmap_tui.model.text import folder_of, from_here
from incmap_tui.storage.files import cause_of

MAX_ENTRIES = 500_000

_REMEDY = f"a scan takes one project, of up to {MAX_ENTRIES:,} files: name its folder"
_BUILD_MARKS = frozenset({"CMakeCache.txt", "build.ninja", "meson-private", "CACHEDIR.TAG"})
_ALWAYS_OUTPUT = frozenset({"CMakeFiles", "node_modules"})
_OUTPUT_AT_TOP = re.compile(r"_?build(?:[-_.].*)?|builddir|cmake-build.*|bazel-.*|out", re.I)
_PLAIN_OUTPUT_NAMES = ("build", "_build", "builddir", "out")
_BUILT_SUFFIXES = (".o", ".obj", ".a", ".lib", ".so", ".d")

OnSkipped = Callable[[str, str], None]
"""Called with the path of a folder that is passed over, and the error; none for a build's."""


def is_too_wide(folder: str) -> bool:
    return os.path.realpath(folder) in ("/", os.path.realpath(os.path.expanduser("~")))


def refuse_if_too_wide(folder: str) -> None:
    if is_too_wide(folder):
        real = os.path.realpath(folder)
        what = "the whole file system" if real == "/" else "a home folder"
        raise InputError(real, f"{what}; {_REMEDY}")


def refuse_if_too_many(folder: str, count: int) -> None:
    if count > MAX_ENTRIES:
        raise InputError(from_here(folder), f"over the limit; {_REMEDY}")


def _has_build_marks(path: str, names: set[str]) -> bool:
    if os.path.basename(path) in _ALWAYS_OUTPUT:
        return True
    if path and "config.status" in names and "configure" not in names:
        return True
    marks = names & _BUILD_MARKS
    # Projects that generate Ninja's file themselves often put it in their top folder.
    return bool(marks if path else marks - {"build.ninja"})


def _is_build_folder(path: str, names: set[str]) -> bool:
    if "CMakeLists.txt" in names:  # it is built in place
        return False
    return bool(_OUTPUT_AT_TOP.fullmatch(path)) or _has_build_marks(path, names)


def folders_above(paths: Iterable[str]) -> set[str]:
    """Return every folder that holds one of these paths, at any depth, but for the top."""
    folders: set[str] = set()
    for folder in map(folder_of, paths):
        while folder and folder not in folders:
            folders.add(folder)
            folder = folder_of(folder)
    return folders


def find_build_folders(top: str, tracked: Iterable[str], untracked: Sequence[str]) -> list[str]:
    """Return the outermost build folders among those that hold files which git does not track."""
    if not untracked:
        return []
    with_own_code = folders_above(filter(is_c_family, tracked))
    with_objects = folders_above(path for path in untracked if path.endswith(_BUILT_SUFFIXES))
    found: list[str] = []
    for folder in sorted(folders_above(untracked) - with_own_code):
        if any(folder.startswith(outer + "/") for outer in found):
            continue
        try:
            names = set(os.listdir(os.path.join(top, folder)))
        except OSError:  # reading its files will report that
            continue
        # A name such as `build_info` is too little: it may be a new folder of the project.
        is_sure = folder in _PLAIN_OUTPUT_NAMES or folder in with_objects
        if _is_build_folder(folder, names) and (is_sure or _has_build_marks(folder, names)):
            found.append(folder)
    return found


def walk(top: str, on_skipped: OnSkipped | None = None, *, builds: bool = False) -> Iterator[str]:
    """The paths of files and symlinks, the nearest first. Hidden folders are left out."""
    pending, count = deque([""]), 0
    while pending:
        folder = pending.popleft()
        try:
            with os.scandir(os.path.join(top, folder)) as listing:
                entries = [entry for entry in listing if not entry.name.startswith(".")]
        except OSError as error:
            if on_skipped:
                on_skipped(folder, cause_of(error))
            continue
        if not builds and _is_build_folder(folder, {entry.name for entry in entries}):
            if on_skipped:
                on_skipped(folder, "")
            continue
        count += len(entries)
        refuse_if_too_many(top, count)
        prefix = folder + "/" if folder else ""
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                pending.append(prefix + entry.name)
            else:
                yield prefix + entry.name


def has_sources(folder: str) -> bool:
    """Raises `InputError` for a folder that is too wide to look through."""
    refuse_if_too_wide(folder)
    return any(map(is_c_family, walk(folder)))
