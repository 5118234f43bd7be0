"""Walking a folder of source files, without git."""

import os
import re
from collections import deque
from collections.abc import Callable, Iterator

from incmap_tui.model.errors import InputError
from incmap_tui.model.file_types import is_c_family
from incmap_tui.model.text import from_here
from incmap_tui.storage.files import cause_of

MAX_ENTRIES = 500_000

_REMEDY = f"a scan takes one project, of up to {MAX_ENTRIES:,} files: name its folder"
_BUILD_MARKS = frozenset({"CMakeCache.txt", "build.ninja", "meson-private", "CACHEDIR.TAG"})
_ALWAYS_OUTPUT = frozenset({"CMakeFiles", "node_modules"})
_OUTPUT_AT_TOP = re.compile(r"_?build(?:[-_.].*)?|builddir|cmake-build.*|bazel-.*|out", re.I)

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


def _is_build_folder(path: str, names: set[str]) -> bool:
    if "CMakeLists.txt" in names:  # it is built in place
        return False
    if os.path.basename(path) in _ALWAYS_OUTPUT or _OUTPUT_AT_TOP.fullmatch(path):
        return True
    marks = names & _BUILD_MARKS
    # Projects that generate Ninja's file themselves often put it in their top folder.
    return bool(marks if path else marks - {"build.ninja"})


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
