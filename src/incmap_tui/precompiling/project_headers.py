"""Tells whose each header is, and whether the project's own change rarely enough to precompile."""

from contextlib import suppress

from incmap_tui.model.errors import UserError
from incmap_tui.model.settings import DEFAULT_COMMITS
from incmap_tui.proving.builds import Builds
from incmap_tui.proving.built_project import BuiltProject
from incmap_tui.proving.review.off_limits import OffLimits
from incmap_tui.storage.folders import is_under
from incmap_tui.storage.git import enclosing_repository
from incmap_tui.storage.history import GitHistory, read_history

_FEWEST_COMMITS = 5  # that can show a header to be stable
_COMMITS_A_CHANGE = 100  # at most, beside the one that added it


class ProjectHeaders:
    def __init__(self, builds: Builds) -> None:
        self._builds, self._repository = builds, enclosing_repository(builds.first.layout.top)
        self._off_limits = OffLimits(BuiltProject(builds))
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
