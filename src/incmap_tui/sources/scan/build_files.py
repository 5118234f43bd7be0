"""The headers that a project's build files may force into source files, as `-include` does.

The files are only searched, and nothing in them is run. So which source files get such a header,
and in which configuration, stays unknown.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from incmap_tui.c_text.lines import with_newlines
from incmap_tui.model.file_types import (
    TEMPLATE_SUFFIXES,
    is_configuration_header,
    is_header,
    is_test_folder,
    is_vendor_folder,
)
from incmap_tui.model.graph import Forcing
from incmap_tui.model.project import Note
from incmap_tui.model.text import base_name, common_folder, folder_with_slash, path_endings
from incmap_tui.sources.scan.resolving import is_system_name
from incmap_tui.sources.scan.tree_index import TreeIndex
from incmap_tui.sources.scan.trees import Tree
from incmap_tui.storage.files import to_text

_BUILD_FILE = re.compile(
    r"(?:GNU|BSD)?[Mm]ake(?:file|rules|config|\.).*|CMakeLists\.txt|CMakePresets\.json|Kbuild.*"
    r"|meson\.build|configure\.(?:ac|in)|BUILD|BUCK|SCons\w+|wscript|Jam\w+.*|platformio\.ini"
    r"|(?:pre|x)make.*\.lua|compile_flags\.txt|build.*\.(?:sh|bat|zig)"
    r"|.*\.(?:mk|mak|make|am|cmake|vcx?proj|(?:vs)?props|pr[io]|bazel|bzl|gni?|gypi?|bp"
    r"|pbxproj|xcconfig|uvprojx?|ewp)"
)
_COMMENT = re.compile(r"#(?<!\S#).*|<!--(?s:.*?)-->")
_FLAG = r"(?<![\w/.-])(?:--?include(?![-_]|dir)|-imacros|--preinclude|[/-]FI)"
_SETTING = (
    r"(?i:forced?_?inc|PreInclude|PREFIX_HEADER|PRECOMPILED_HEADER\b|_pch[ \t]*:|set_pc\w*header)"
)
# An argument may be quoted, or put together by a call, or follow on the next line.
_FORCING = re.compile(
    r"(?=[-/_][-iFp]|[fF][oO]|[pP][rR]|set_)"  # this passes over most places quickly
    rf"""(?:(?:{_FLAG}|{_SETTING})(?:["',]|</name>)*[ \t]*\\?\n?(?=(?P<one>.{{0,300}}))"""
    r"|(?i:precompile_headers)\s*\((?P<several>[^()]{0,4000}))"
)
_NEXT_FLAG = re.compile(r"""[\s"'](?:-|/[A-Z][A-Za-z]?[\s"'])""")
_FILE_NAME = re.compile(r"(?<![\w+.-])[\w+./-]*\w\.(?:h\w{0,2}|h\+\+|inl|pch)\b(?![./])")
_VARIABLE = re.compile(r"\$[({]?(\w+)|^[ \t]*(\w+)(?:\.\w+\(\))?[\]), \t]*$")
_ASSIGNMENT = re.compile(
    r"^[ \t]*(?:(?i:set)\s*\(\s*(\w+)|(?:export +)?(\w+)\s*[:?+]*=|<(\w+)>)(.*)", re.M
)


class ForcedFiles(NamedTuple):
    given: list[tuple[str, str]]  # each file, with the folder of the source files that get it
    possible: dict[str, Forcing]


class _Mention(NamedTuple):
    build_file: str
    line: int
    name: str


def find_build_files(paths: Iterable[str]) -> list[str]:
    named = (
        path for path in paths if not is_header(path) and _BUILD_FILE.fullmatch(base_name(path))
    )
    return [path for path in named if not is_header(path.removesuffix(".cmake"))]


def _side_part(path: str) -> str:
    """Return the folder of tests, examples or a vendored library that has a file, or else ""."""
    names = path.split("/")[:-1]
    for depth, name in enumerate(names, 1):
        if is_vendor_folder(name):
            return "".join(f"{each}/" for each in names[: depth + 1])
        if is_test_folder(name):
            return "".join(f"{each}/" for each in names[:depth])
    return ""


def _without_comments(text: str) -> str:
    return _COMMENT.sub(lambda found: "\n" * found[0].count("\n"), text)


class _BuildFiles:
    def __init__(self, texts: Mapping[str, str]) -> None:
        self._texts = texts

    @cached_property
    def _values(self) -> dict[str, set[str]]:
        """Map each variable to the headers' names that any build file gives it."""
        found = defaultdict(set)
        for text in self._texts.values():
            for *variable, value in _ASSIGNMENT.findall(text):
                if ".h" in value or ".pch" in value:
                    found["".join(variable)].update(_FILE_NAME.findall(value.replace("\\", "/")))
        return found

    def _names_in(self, arguments: str) -> list[str]:
        names = _FILE_NAME.findall(arguments.replace("\\", "/"))
        for variable in () if names else _VARIABLE.findall(arguments):
            names += sorted(self._values.get("".join(variable), ()))
        return names

    def mentions(self) -> Iterator[_Mention]:
        for path, text in self._texts.items():
            for found in _FORCING.finditer(text):
                arguments = found["several"] or _NEXT_FLAG.split(found["one"] or "", 1)[0]
                for name in self._names_in(arguments):
                    yield _Mention(path, text.count("\n", 0, found.start()) + 1, name)


def _files_named(index: TreeIndex, build_file: str, name: str) -> list[str]:
    """List the files that a build file may mean. A variable may have stood before the name."""
    folder, parts = folder_with_slash(build_file), ("", _side_part(build_file))
    beside = index.joined(folder, name.lstrip("/"))
    if beside in index.files:
        return [beside]
    if is_system_name(name):
        return []
    for ending in path_endings(name.lstrip("/")):
        for suffix in (*TEMPLATE_SUFFIXES, ""):
            fits = list(index.ending_in(ending + suffix).values())
            own = [path for path in fits if _side_part(path) in parts]
            if not (own or is_configuration_header(name)):  # such a one is mostly generated
                own = fits
            if own:
                return [path for path in own if path.startswith(folder)] or own
    return []


def _find_forcings(tree: Tree, index: TreeIndex, build_files: list[str]) -> dict[str, Forcing]:
    texts = {}
    for path, data in tree.read(build_files):
        if isinstance(data, bytes):
            texts[path] = _without_comments(with_newlines(to_text(data)))
        else:
            tree.skip(path, data.cause)
    found: dict[str, Forcing] = {}
    nearest_first = dict(sorted(texts.items(), key=lambda item: (item[0].count("/"), item[0])))
    for build_file, line, name in _BuildFiles(nearest_first).mentions():
        for path in map(index.files.__getitem__, _files_named(index, build_file, name)):
            part = _side_part(path) if _side_part(path) == _side_part(build_file) else ""
            earlier = found.get(path)
            if earlier is None or not part.startswith(earlier.part):
                widest = common_folder([part, earlier.part]) if earlier else part
                found[path] = Forcing(widest, f"{build_file}:{line}")
    return found


def find_forced_files(
    tree: Tree, index: TreeIndex, build_files: list[str], given: Sequence[tuple[str, str]]
) -> ForcedFiles:
    """`given` has the pairs of the key `forced`, which settles the headers that it names."""
    found = ForcedFiles([], _find_forcings(tree, index, build_files))
    for header, part in given:
        path = tree.own_folder(header).removesuffix("/")
        if index.find(path):
            found.possible.pop(index.files[path], None)
            if part:
                found.given.append((index.files[path], tree.own_part(part)))
        elif not os.path.isfile(header):
            tree.notes.append(Note("warning", path, "no such file (forced)"))
    return found
