"""Files that a maintainer would not have edited, and headers that they would not have removed."""

import json
import os
import re
from contextlib import suppress
from functools import cache, cached_property

from incmap_tui.model.errors import UserError
from incmap_tui.model.file_types import is_header, vendor_folder_of
from incmap_tui.model.globs import glob_matcher
from incmap_tui.proving.builds import Builds
from incmap_tui.storage.files import text_or_nothing
from incmap_tui.storage.folders import is_under
from incmap_tui.storage.git import enclosing_repository, fields_of, run_git

_CONFIGURATION = re.compile(
    r"(?i:(?:.*[-_.])?(?:config|configuration|cfg|conf|autoconf|features)|stdafx|pch)\.h\w*"
    r"|.*[a-z]Config\.h\w*"
)
_SETS_UP_THE_SYSTEM = re.compile(
    r"^[ \t]*#[ \t]*(?:define[ \t]+(?:NOMINMAX|WIN32_LEAN_AND_MEAN|_?UNICODE|_WIN32_WINNT|_CRT_\w+"
    r"|_\w+_SOURCE|_FILE_OFFSET_BITS|_USE_MATH_DEFINES)\b|pragma[ \t]+comment\b)",
    re.M,
)
_SUBMODULE = re.compile(r"^\s*path\s*=\s*\"?(.+?)/?\"?\s*$", re.M)
_INSTALL_RULE = re.compile(
    r"^\s*file\(INSTALL .*? TYPE (?:FILE|DIRECTORY) .*?FILES\s([^)]*)\)", re.M
)
_MORE_RULES = re.compile(r'^\s*include\("(.*/cmake_install\.cmake)"\)', re.M)


def _installed_by(build_folder: str) -> list[str] | None:
    """Files and folders. None if the build system has not written them down."""
    with suppress(ValueError):
        return list(json.loads(text_or_nothing(build_folder + "/meson-info/intro-installed.json")))
    scripts, found = [build_folder + "/cmake_install.cmake"], []
    for script in scripts:
        text = text_or_nothing(script)
        scripts += [more for more in _MORE_RULES.findall(text) if more not in scripts]
        found += [
            path for rule in _INSTALL_RULE.findall(text) for path in re.findall('"(/.*?)"', rule)
        ]
    return found or None


class OffLimits:
    def __init__(self, builds: Builds) -> None:
        self._builds, self._top = builds, builds.first.layout.top
        never = builds.settings.never
        self._globs = [(g, glob_matcher([g.removeprefix("!")])) for g in reversed(never)]
        self.why_vendored = cache(self._why_vendored)
        self.is_public = cache(self._is_public)

    def _deciding_glob(self, node: str) -> str:
        """The last that fits. One that starts with `!` lifts the other rules."""
        names = [node, node[1:-1]] if node.startswith("<") else [self._builds.id_of(node)]
        return next((glob for glob, fits in self._globs if any(map(fits, names))), "")

    @cached_property
    def _submodules(self) -> list[str]:
        repository = enclosing_repository(self._top) or self._top
        names = _SUBMODULE.findall(text_or_nothing(repository + "/.gitmodules"))
        return [os.path.join(repository, name) for name in names]

    def _vendored_attribute(self, path: str) -> str:
        if enclosing_repository(self._top):
            with suppress(UserError):
                output = run_git(self._top, "check-attr", "-z", "linguist-vendored", "--", path)
                return fields_of(output)[-1]
        return "unspecified"

    def _why_vendored(self, path: str) -> str:
        repository = enclosing_repository(os.path.dirname(path)) or self._top
        nested = [repository, *(folder for folder in self._submodules if is_under(path, folder))]
        if any(folder.startswith(self._top + "/") for folder in nested):
            return "it lies in a submodule"
        attribute = self._vendored_attribute(path)
        if attribute != "unspecified":
            return "" if attribute in ("unset", "false") else "it is linguist-vendored"
        folder = vendor_folder_of(self._builds.id_of(path))
        return f"it lies in {folder}/" if folder else ""

    def why_not_edited(self, path: str) -> str:
        name, glob = self._builds.id_of(path), self._deciding_glob(path)
        if glob:
            return "" if glob.startswith("!") else f"{name} is never edited ({glob})"
        reason = self.why_vendored(path)
        return reason and f"{name} is vendored: {reason}"

    def is_configuration(self, node: str) -> bool:
        name = os.path.basename(node.strip("<>"))
        is_lifted = self._deciding_glob(node).startswith("!")
        return _CONFIGURATION.fullmatch(name) is not None and not is_lifted

    def why_not_removed(self, node: str) -> str:
        name = node if node.startswith("<") else self._builds.id_of(node)
        if (glob := self._deciding_glob(node)) and not glob.startswith("!"):
            return f"{name} is never removed ({glob})"
        is_checked = not glob and node in self._builds.uses
        sets_up = is_checked and _SETS_UP_THE_SYSTEM.search(self._builds.text_of(node).text)
        if sets_up or self.is_configuration(node):
            return f"{name} is a configuration header, which may matter where it is set otherwise"
        return ""

    @cached_property
    def _installed(self) -> list[str] | None:
        lists = [_installed_by(each.build_folder) for each in self._builds.configurations]
        return [os.path.realpath(path) for each in lists for path in each or ()] or None

    def _is_public(self, path: str) -> bool:
        """The build installs it; or, where that is not known, it lies in an `include` folder."""
        if not is_header(path):
            return False
        if self._installed is None:
            return "include" in self._builds.id_of(path).split("/")[:-1]
        return any(is_under(path, installed) for installed in self._installed)
