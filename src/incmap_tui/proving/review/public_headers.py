"""The headers that other projects include. Nobody can check what those rely on."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from incmap_tui.c_text.system_headers import is_external
from incmap_tui.model.file_types import is_header, is_source, is_test_or_example, vendor_folder_of
from incmap_tui.model.reachable import reachable
from incmap_tui.proving.review.text_graph import TextGraph
from incmap_tui.storage.files import text_or_nothing
from incmap_tui.storage.folders import is_under

_PUBLIC_FOLDERS = frozenset(["include", "public"])
_CMAKE_RULE = re.compile(r"^\s*file\(INSTALL .*? TYPE (?:FILE|DIRECTORY) .*?FILES\s([^)]*)\)", re.M)
_MORE_CMAKE_RULES = re.compile(r'^\s*include\("(.*/cmake_install\.cmake)"\)', re.M)
_CMAKE_VARIABLE = re.compile(r"(?i)\b(?:set\s*\(|list\s*\(\s*APPEND)\s*(\w+)([^)]*)")
_CMAKE_INSTALL = re.compile(r"(?:\b(?i:install)\s*\(\s*FILES|\bPUBLIC_HEADER\s(?!DEST))([^)]*)")
_WORD = re.compile(r"[\w.+-]+")
_MAKEFILES = ("Makefile", "makefile", "GNUmakefile", "Makefile.am", "Makefile.in")
_MAKE_VARIABLE = re.compile(r"^(\w+)\s*[:+?]?=(.*)", re.M)
_INSTALL_RULE = re.compile(r"^install[\w-]*\s*:(.*(?:\n(?:\t.*|if.*|else.*|endif|#.*|))*)", re.M)
_INSTALLED_BY_AUTOMAKE = re.compile(r"(?!.*noinst|.*check)\w*include\w*_HEADERS")


def _installed_by_build(build_folder: str) -> list[str]:
    """List the files and folders that Meson or CMake has written down to be installed."""
    with suppress(ValueError):
        return list(json.loads(text_or_nothing(build_folder + "/meson-info/intro-installed.json")))
    scripts, found = [build_folder + "/cmake_install.cmake"], []
    for script in scripts:
        text = text_or_nothing(script)
        scripts += [more for more in _MORE_CMAKE_RULES.findall(text) if more not in scripts]
        for rule in _CMAKE_RULE.findall(text):
            found += re.findall('"(/.*?)"', rule)
    return found


def _headers_behind(words: list[str], values: dict[str, list[str]]) -> Iterator[str]:
    return filter(is_header, reachable(words, lambda word: set(values.get(word, ()))))


def _installed_by_make(makefile: str) -> Iterator[str]:
    """Yield the names of the headers that a makefile's `install` rules lead to."""
    text = text_or_nothing(makefile).replace("\\\n", " ")
    values: dict[str, list[str]] = {}
    for variable, value in _MAKE_VARIABLE.findall(text):
        values.setdefault(variable, []).extend(_WORD.findall(value))
    words = _WORD.findall(" ".join(_INSTALL_RULE.findall(text)))
    words += filter(_INSTALLED_BY_AUTOMAKE.fullmatch, values)
    yield from _headers_behind(words, values)


def _installed_by_cmake(list_file: str) -> Iterator[str]:
    """Yield the names of the headers that a `CMakeLists.txt` installs, or calls public."""
    text = text_or_nothing(list_file)
    values: dict[str, list[str]] = {}
    for variable, value in _CMAKE_VARIABLE.findall(text):
        values.setdefault(variable, []).extend(_WORD.findall(value))
    yield from _headers_behind(_WORD.findall(" ".join(_CMAKE_INSTALL.findall(text))), values)


class PublicHeaders:
    def __init__(self, graph: TextGraph) -> None:
        self._graph, self._project = graph, graph.project

    def _guessed(self, headers: list[str]) -> list[str]:
        """Choose the headers that look public, for a build that is not known to install any."""
        top = self._project.top
        folders = {top, *map(os.path.dirname, headers)}
        installed = {
            name
            for folder in folders
            for makefile in _MAKEFILES
            for name in _installed_by_make(f"{folder}/{makefile}")
        }
        for folder in folders | set(map(os.path.dirname, folders - {top})):
            installed.update(_installed_by_cmake(f"{folder}/CMakeLists.txt"))
        found = []
        for path in headers:
            inside = os.path.relpath(path, top)
            *above, name = inside.lower().split("/")
            if is_test_or_example(inside) or vendor_folder_of(inside):
                continue
            is_named_as_project = name.partition(".")[0] == os.path.basename(top).lower()
            is_installed = os.path.basename(path) in installed
            if is_installed or is_named_as_project or _PUBLIC_FOLDERS.intersection(above):
                found.append(path)
        return found

    @cached_property
    def _paths(self) -> set[str]:
        graph = self._graph
        headers = [node for node in graph.includers if is_header(node) and not is_external(node)]
        installed = {
            os.path.realpath(path)
            for folder in self._project.build_folders
            for path in _installed_by_build(folder)
        }
        folders = [path for path in installed if os.path.isdir(path)]
        offered = [node for node in graph.includers if node in installed]
        offered += [path for path in headers if any(is_under(path, f) for f in folders)]
        if not any(map(is_header, offered)):
            offered = self._guessed(headers)
        # A public header's users read all that it includes, too.
        return reachable(offered, lambda path: {link.target for link in graph.links_of(path)})

    def __contains__(self, path: str) -> bool:
        return path in self._paths and not is_source(path)
