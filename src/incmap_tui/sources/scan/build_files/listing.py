"""The files that may hold the flags with which a tree's source files are compiled."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress

from incmap_tui.model.file_types import is_c_family, without_template_suffix
from incmap_tui.model.text import base_name
from incmap_tui.sources.scan.trees import Tree
from incmap_tui.sources.source_folders import is_too_wide
from incmap_tui.storage.files import file_state
from incmap_tui.storage.git import enclosing_repository

_BUILD_FILE = re.compile(
    r"(?:GNU|BSD)?[Mm]ake(?:file|rules|config).*|Make\..*|CMakeLists\.txt|CMakePresets\.json|Kbuild.*"
    r"|meson\.build|configure\.(?:ac|in)|BUILD|BUCK|SCons\w+|wscript|Jam\w+.*|platformio\.ini"
    r"|configure(?:\.sh)?|Make(?:conf|vars).*|Tupfile|\.cproject|\.gitignore"
    r"|(?:pre|x)make.*\.lua|compile_flags\.txt|build.*\.(?:sh|bat|zig|rs)|setup\.py|\.bazelrc"
    r"|.*(?:make|flags|rules).*\.inc|.*\.(?:mk|mak|make|cmake)(?:\.in)?"
    r"|.*\.(?:am|rsp|vcx?proj|(?:vs)?props|pr[io]|bazel|bzl|gni?|gypi?|bp|pbxproj|xcconfig"
    r"|uvprojx?|ewp|cbp|podspec|tup)"
)
# Other build files read these, so they can hold for more than their own folder.
_SHARED_SUFFIXES = (".mk", ".mak", ".cmake", ".pri", ".props", ".bzl", ".gni", ".gypi")


def _is_build_file(path: str) -> bool:
    is_named_so = _BUILD_FILE.fullmatch(base_name(path)) is not None
    return is_named_so and not is_c_family(without_template_suffix(path))


def _paths_in(folder: str) -> list[str]:
    with suppress(OSError):
        return [f"{folder}/{name}" for name in sorted(os.listdir(folder))]
    return []


def folders_of_the_checkout_above(folder: str) -> Iterator[str]:
    """Go up to the top of the checkout. With no git, go on as far as there are build files."""
    repository = enclosing_repository(folder)
    while folder != repository and not is_too_wide(parent := os.path.dirname(folder)):
        if not (repository or any(map(_is_build_file, _paths_in(parent)))):
            return
        yield parent
        folder = parent


def _build_files_above(folder: str) -> Iterator[str]:
    for parent in folders_of_the_checkout_above(folder):
        paths = _paths_in(parent)
        yield from filter(_is_build_file, paths)
        for beside in paths:
            if beside != folder and not os.path.lexists(beside + "/.git"):
                yield from (path for path in _paths_in(beside) if path.endswith(_SHARED_SUFFIXES))
        folder = parent


def find_build_files(tree: Tree) -> dict[str, str]:
    """Map each to its state. Those that git ignores count, as do those above a scanned folder."""
    others = [tree.full_path(path) for path in tree.unlisted if _is_build_file(path)]
    for folder in tree.folders:
        others += _build_files_above(tree.full_path(folder))
    found = {
        os.path.relpath(path, tree.top): file_state(path) for path in filter(os.path.isfile, others)
    }
    return found | {path: state for path, state in tree.states.items() if _is_build_file(path)}
