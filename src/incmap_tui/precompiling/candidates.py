"""Which headers may be precompiled for a group, and why the others may not."""

import re
from contextlib import suppress
from functools import cache

from incmap_tui.c_text.branches import Branch, conditions_of
from incmap_tui.c_text.conditions import macros_in
from incmap_tui.c_text.directives import find_directives
from incmap_tui.c_text.guards import has_guard
from incmap_tui.compiling.preprocessed import Include
from incmap_tui.compiling.search import Resolver
from incmap_tui.model.errors import UserError
from incmap_tui.model.file_types import is_source
from incmap_tui.model.pch import PchHeader
from incmap_tui.model.reachable import reachable
from incmap_tui.model.settings import DEFAULT_COMMITS
from incmap_tui.precompiling.groups import Group, Member
from incmap_tui.precompiling.macros import MacroUses
from incmap_tui.proving.builds import Builds
from incmap_tui.proving.built_project import BuiltProject
from incmap_tui.proving.review.off_limits import OffLimits
from incmap_tui.storage.files import text_or_nothing
from incmap_tui.storage.git import enclosing_repository
from incmap_tui.storage.history import GitHistory, read_history

_FEWEST_COMMITS = 5  # that can show a header to be stable
_COMMITS_A_CHANGE = 100  # at most, beside the one that added it
_PLAIN_NAME = re.compile(r"[\w./+ -]+")  # it goes into CMake's and Meson's files unquoted


class ProjectHeaders:
    """Whose each header is, and whether the project's own change rarely."""

    def __init__(self, builds: Builds) -> None:
        self._builds, self._top = builds, enclosing_repository(builds.first.layout.top)
        self._off_limits = OffLimits(BuiltProject(builds))
        self._history: GitHistory | None = None
        with suppress(UserError):
            if self._top:
                self._history = read_history(self._top, builds.settings.commits or DEFAULT_COMMITS)

    def is_in_project(self, path: str) -> bool:
        return path in self._builds.uses

    def is_own(self, path: str) -> bool:
        return self.is_in_project(path) and not self._off_limits.why_vendored(path)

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
        changes = history.changes[path.removeprefix(f"{self._top}/")]
        if changes > 1 + history.commits // _COMMITS_A_CHANGE:
            return f"it changed in {changes:,} of {history.span}"
        return ""


class Candidates:
    def __init__(self, group: Group, project: ProjectHeaders, macros: MacroUses) -> None:
        self._group, self._project, self._macros = group, project, macros
        self._resolver = Resolver()
        self._conditions = cache(self._conditions_in)
        self._holds_for_all = cache(self._is_taken_by_all)
        self.closure = cache(lambda path: frozenset(reachable([path], group.includes.get)))
        self.skipped = self._setting_features()
        self.members = [member for member in group.members if member not in self.skipped]
        self.headers: dict[str, PchHeader] = {}  # by path, in the order in which they are met
        self.left_out: dict[str, tuple[PchHeader, str]] = {}
        self._find()

    def _setting_features(self) -> dict[Member, str]:
        """A macro such as _GNU_SOURCE changes every system header, so a few such files go alone."""
        members, found = set(self._group.members), {}
        for path, dependences in self._macros.dependences.items():
            for macro, _, member in dependences if not self._project.is_in_project(path) else ():
                is_few = 2 * len(self._macros.setters[macro] & members) < len(members)
                if macro.startswith("_") and member in members and is_few:
                    found[member] = f"it sets {macro} before a system header"
        return found

    def _conditions_in(self, path: str) -> dict[int, Branch]:
        directives = find_directives(text_or_nothing(path))
        return {line: d.branch for d in directives if d.branch for line in d.span}

    def _is_taken_by_all(self, includer: str, include: Include) -> bool:
        if not self._project.is_in_project(includer):
            return True
        condition = self._conditions(includer).get(include.line)
        if condition is None:
            return True
        members = set(self.members)
        for word in macros_in(conditions_of(condition)):
            if 0 < len(self._macros.setters.get(word, set()) & members) < len(members):
                readers = {member for member in members if includer in member.paths}
                if is_source(includer) or not readers <= self._macros.setters[word]:
                    return False
        return all(include in file.includes for file in self._group.readings[includer])

    def _spelled(self, path: str, spellings: set[str]) -> PchHeader | None:
        """So that it means this file to every member, from any folder."""
        names = sorted(spelling[1:-1] for spelling in spellings)
        names += [path.removeprefix(f"{f}/") for f in self._group.first.search.angle_folders]
        searches = {member.scan.search for member in self.members}
        for name in filter(_PLAIN_NAME.fullmatch, names):
            found = {self._resolver.resolve(search, "/", f"<{name}>") for search in searches}
            if found == {path} and not name.startswith(("/", ".")):
                return PchHeader(f"<{name}>", path)
        if self._project.is_in_project(path) and _PLAIN_NAME.fullmatch(path):
            return PchHeader(f'"{path}"', path)
        return None

    def _why_not(self, path: str) -> str:
        closure, members = self.closure(path), set(self.members)
        for inner in (path, *sorted(closure - {path})):
            if cause := self._project.why_unstable(inner):
                through = f"it includes {self._project.name_of(inner)}: " * (inner != path)
                return through + cause
            for macro, setter, member in self._macros.dependences.get(inner, ()):
                if setter not in closure and member in members:
                    return f"it depends on {macro}, which {self._project.name_of(setter)} sets"
        if is_source(path) or not has_guard(text_or_nothing(path)):
            return "it has no include guard"
        return ""

    def _find(self) -> None:
        spellings: dict[str, set[str]] = {}
        certain: dict[str, set[str]] = {}
        for member in self.members:
            for file in member.plain.files:
                for include in file.includes if self._project.is_in_project(file.path) else ():
                    if include.spelling and not include.is_next:
                        spellings.setdefault(include.path, set()).add(include.spelling)
                    if self._holds_for_all(file.path, include):
                        certain.setdefault(file.path, set()).add(include.path)
        always = reachable((member.scan.source for member in self.members), certain.get)
        for path, written in spellings.items():
            header = self._spelled(path, written)
            if header is None:
                continue
            cause = "" if path in always else "it is reached only under an #if that not all take"
            if cause := cause or self._why_not(path):
                self.left_out[path] = header, cause
            else:
                self.headers[path] = header
