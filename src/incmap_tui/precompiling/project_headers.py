"""Tells whose each header is, and whether the project's own change rarely enough to precompile."""

import os
import re
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

from incmap_tui.model.errors import UserError
from incmap_tui.model.file_types import is_source
from incmap_tui.model.settings import DEFAULT_COMMITS
from incmap_tui.proving.builds import Builds
from incmap_tui.proving.built_project import BuiltProject
from incmap_tui.proving.review.off_limits import OffLimits
from incmap_tui.sources.scan.trees.tree import Tree
from incmap_tui.storage.files import text_or_nothing
from incmap_tui.storage.folders import is_under
from incmap_tui.storage.git import enclosing_repository
from incmap_tui.storage.history import GitHistory, read_history

_FEWEST_COMMITS = 5  # that can show a header to be stable
_COMMITS_A_CHANGE = 100  # at most, beside the one that added it
_BUILD_FILE = re.compile(r"(?:GNU)?[Mm]akefile.*|CMakeLists\.txt|meson\.build|.*\.(?:mk|cmake)")


def _words_of_build_files(folder: Path) -> set[str]:
    words = set()
    with suppress(OSError):
        for name in filter(_BUILD_FILE.fullmatch, os.listdir(folder)):
            words.update(re.findall(r"[\w.+-]+", text_or_nothing(str(folder / name))))
    return words


class ProjectHeaders:
    def __init__(self, builds: Builds) -> None:
        self._builds, self._repository = builds, enclosing_repository(builds.first.layout.top)
        self._built = BuiltProject(builds)
        self._off_limits, self._build_words = OffLimits(self._built), cache(_words_of_build_files)
        self._history: GitHistory | None = None
        with suppress(UserError):
            if self._repository:
                commits = builds.settings.commits or DEFAULT_COMMITS
                self._history = read_history(self._repository, commits)

    def is_in_project(self, path: str) -> bool:
        """Tell whether a file is the project's own or vendored in it, and not the system's."""
        return path in self._builds.uses

    def is_own(self, path: str) -> bool:
        return self.is_in_project(path) and not self._off_limits.why_vendored(path)

    def is_in_checkout(self, path: str) -> bool:
        """Tell whether a relative path leads to this file in every copy of the project."""
        is_inside = is_under(path, self._repository or self._builds.first.layout.top)
        return is_inside and not self._builds.is_generated(path)

    @cached_property
    def _tree(self) -> Tree:
        return self._built.tree()

    def is_generated(self, path: str) -> bool:
        if not self._builds.first.layout.is_project_file(path):
            return False
        # Another configuration may have left it here, and then only git's ignoring it shows that.
        is_ignored = any(is_under(path, self._tree.full_path(each)) for each in self._tree.unlisted)
        return self._builds.is_generated(path) or (is_ignored and not self.is_in_project(path))

    @cached_property
    def unbuilt_sources(self) -> list[str]:
        sources = map(self._tree.full_path, filter(is_source, sorted(self._tree.states)))
        return [path for path in sources if not self.is_in_project(path)]

    def is_named_by_build(self, name: str, folder: str) -> bool:
        """Tell whether a build file in this folder of the project, or above it, has a file name."""
        top = self._builds.first.layout.top
        folders = [each for each in Path(folder, name).parents if each.is_relative_to(top)]
        return any(name in self._build_words(each) for each in folders)

    def name_of(self, path: str) -> str:
        return self._builds.id_of(path)

    def why_unstable(self, path: str) -> str:
        history = self._history
        if not self.is_own(path):
            return ""
        if history is None or history.commits < _FEWEST_COMMITS or history.caveat:
            return "git's history does not show that it rarely changes"
        if self._builds.is_generated(path):
            return "it is generated"
        changes = history.changes[path.removeprefix(f"{self._repository}/")]
        if changes > 1 + history.commits // _COMMITS_A_CHANGE:
            return f"it changed in {changes:,} of {history.span}"
        return ""
