"""The files that a patch does not edit, and the headers that it does not remove."""

import os
import re
from collections.abc import Iterable
from functools import cache, cached_property

from incmap_tui.c_text.effects import system_setting_in
from incmap_tui.c_text.system_headers import is_external
from incmap_tui.model.file_types import (
    is_configuration_header,
    vendor_folder_of,
    without_template_suffix,
)
from incmap_tui.model.globs import glob_matcher
from incmap_tui.proving.review.copies import Copies
from incmap_tui.proving.review.project import ReviewedProject
from incmap_tui.storage.files import text_or_nothing
from incmap_tui.storage.folders import is_under
from incmap_tui.storage.git import enclosing_repository
from incmap_tui.storage.git_attributes import attributes_of

_SUBMODULE = re.compile(r"^\s*path\s*=\s*\"?(.+?)/?\"?\s*$", re.M)


class OffLimits:
    """The last of the user's `never` globs that fits a file decides, before any other rule."""

    def __init__(self, project: ReviewedProject) -> None:
        self._project, self._top = project, project.top
        never = reversed(project.settings.never)
        self._globs = [(glob, glob_matcher([glob.removeprefix("!")])) for glob in never]
        self._copies = Copies(project)
        self.why_vendored = cache(self._why_vendored)

    def _deciding_glob(self, node: str) -> str:
        """Return the last glob that fits, or "". One that starts with `!` lifts the other rules."""
        names = [node, node[1:-1]] if is_external(node) else [self._project.id_of(node)]
        return next((glob for glob, fits in self._globs if any(map(fits, names))), "")

    def is_lifted(self, node: str) -> bool:
        return self._deciding_glob(node).startswith("!")

    @cached_property
    def _submodules(self) -> list[str]:
        repository = enclosing_repository(self._top) or self._top
        names = _SUBMODULE.findall(text_or_nothing(repository + "/.gitmodules"))
        return [os.path.join(repository, name) for name in names]

    def _vendored_attributes(self, paths: Iterable[str]) -> dict[str, str]:
        inside = [path for path in paths if is_under(path, self._top)]
        return dict(
            zip(inside, attributes_of(self._top, inside, "linguist-vendored"), strict=False)
        )

    @cached_property
    def _attributes_of_files(self) -> dict[str, str]:
        return self._vendored_attributes(self._project.files)

    def _why_vendored(self, path: str) -> str:
        repository = enclosing_repository(os.path.dirname(path)) or self._top
        nested = [repository, *(folder for folder in self._submodules if is_under(path, folder))]
        if any(folder.startswith(self._top + "/") for folder in nested):
            return "it lies in a submodule"
        known = self._attributes_of_files
        if path not in known:
            known = self._vendored_attributes([path])
        attribute = known.get(path, "unspecified")
        if attribute != "unspecified":
            return "" if attribute in ("unset", "false") else "it is linguist-vendored"
        folder = vendor_folder_of(self._project.id_of(path))
        return f"it lies in {folder}/" if folder else ""

    def why_not_edited(self, path: str) -> str:
        name = self._project.id_of(path)
        if self.is_lifted(path):
            return ""
        if glob := self._deciding_glob(path):
            return f"{name} is never edited ({glob})"
        if reason := self.why_vendored(path):
            return f"{name} is vendored: {reason}"
        if copy := self._copies.unfollowed_copy_of(path):
            return f"the build copies {name} to {copy}, whose users cannot be checked"
        return ""

    def is_configuration(self, node: str) -> bool:
        return is_configuration_header(
            without_template_suffix(node.strip("<>"))
        ) and not self.is_lifted(node)

    def why_not_removed(self, node: str) -> str:
        name = node if is_external(node) else self._project.id_of(node)
        if self.is_lifted(node):
            return ""
        if glob := self._deciding_glob(node):
            return f"{name} is never removed ({glob})"
        text = self._project.text_of(node).text if node in self._project.files else ""
        if self.is_configuration(node) or system_setting_in(text):
            return f"{name} is a configuration header, which may matter where it is set otherwise"
        return ""
