"""How often has each file changed?"""

import os
from typing import NamedTuple

from incmap_tui.model.errors import UserError
from incmap_tui.model.progress import with_progress
from incmap_tui.model.project import Project
from incmap_tui.model.settings import DEFAULT_COMMITS, Settings
from incmap_tui.queries.scope import Scope, project_wide
from incmap_tui.sources.checkout import enclosing_checkout
from incmap_tui.sources.source_text import SourceText
from incmap_tui.storage.git import enclosing_repository
from incmap_tui.storage.history import GitHistory, read_history

_PATHS_LOOKED_FOR = 20


class FileChanges(NamedTuple):
    counts: list[int]  # of commits, for each node
    history: GitHistory


def _checkout_of(project: Project, settings: Settings) -> str | None:
    if folder := project.checkout or settings.source:
        return folder
    files = project.graph.files()
    some = files[:: len(files) // _PATHS_LOOKED_FOR + 1]
    return enclosing_checkout(list(map(project.graph.location, some)))


def has_history(project: Project, settings: Settings) -> bool:
    """Whether the project's files are in a git checkout."""
    folder = _checkout_of(project, settings)
    return bool(folder and enclosing_repository(folder))


@project_wide
def count_changes(scope: Scope) -> FileChanges:
    folder = _checkout_of(scope.project, scope.settings)
    if folder is None:
        raise UserError("churn needs the project's git checkout: name it with --source DIR")
    top = enclosing_repository(folder) or folder
    scope.progress("Reading git's history", 0, 0)
    history = read_history(top, scope.settings.commits or DEFAULT_COMMITS)
    text, counts = SourceText(scope.project, folder), [0] * len(scope.graph)
    for node in with_progress(scope.graph.files(), "Finding the files", scope.progress):
        if file := text.file_of(node):
            counts[node] = history.changes[os.path.realpath(file).removeprefix(top + "/")]
    return FileChanges(counts, history)
