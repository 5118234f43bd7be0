"""A rule must not pass on a file that could not be read."""

import os
from collections.abc import Sequence

from incmap_tui.c_text.system_headers import is_library
from incmap_tui.model.errors import UserError
from incmap_tui.model.file_types import is_c_family
from incmap_tui.model.globs import glob_matcher
from incmap_tui.model.graph import Edge, Known
from incmap_tui.model.project import MISSING_SUBMODULE, Note, Project
from incmap_tui.model.text import clean
from incmap_tui.queries.changes import differences_from
from incmap_tui.rules.checked import CheckedProject
from incmap_tui.rules.rule import Rule
from incmap_tui.storage.project_file import FILE_NAME

_SHOWN = 10


def _is_excluded(checked: CheckedProject, path: str) -> bool:
    excluded = checked.scope.settings.exclude
    return bool(excluded) and any(map(glob_matcher(excluded), (path, path + "/")))


def _unlisted(checked: CheckedProject, note: Note) -> bool:
    """Says whether the note is about a file or folder that the scan could not even list."""
    project = checked.scope.project
    if project.graph.whole or not project.is_scan or _is_excluded(checked, note.path):
        return False
    path = os.path.join(project.checkout, note.path)
    is_closed = os.path.isdir(path) and not os.access(path, os.R_OK | os.X_OK)
    return is_closed or is_c_family(note.path)


def _include_of_unknown_file(checked: CheckedProject, rules: Sequence[Rule]) -> Edge | None:
    """Finds an include in a rule's reach that leads to no file of the project or the system."""
    graph = checked.graph
    unknown = {node for node in graph.externals() if is_library(graph.ids[node])}
    for node in sorted({node for rule in rules for node in rule.files_in_reach(checked)}):
        for target in graph.includes[node]:
            if target in unknown and not graph.is_external(node):
                return node, target
    return None


def _submodules_in_reach(
    checked: CheckedProject, rules: Sequence[Rule], old: Project | None
) -> list[Note]:
    """Lists the submodules that are not checked out, and whose files could change the result."""
    scope, graph = checked.scope, checked.graph
    missing = [note for note in scope.project.problems if note.cause == MISSING_SUBMODULE]
    missing = [note for note in missing if not _is_excluded(checked, note.path)]
    include = _include_of_unknown_file(checked, rules) if missing else None
    found = []
    for note in missing:
        has_changed = old is not None and old is not scope.project
        if old and old.revision:
            has_changed = not scope.ask(differences_from, old).had_submodule(note.path)
        if has_changed or any(rule.guards_folder(checked, note.path) for rule in rules):
            found.append(note)
        elif include:
            includer, name = (graph.ids[node] for node in include)
            found.append(note._replace(cause=f"{note.cause} ({includer} may find {name} there)"))
    return found


def _refusal(cause: str, notes: list[Note], remedy: str) -> UserError:
    lines = [f"the rules cannot be checked, because {cause}:"]
    lines += [f"  {note}" for note in notes[:_SHOWN]]
    if len(notes) > _SHOWN:
        lines.append(f"  and {len(notes) - _SHOWN:,} more")
    lines.append(f"{remedy} leave them out with --exclude GLOB or `exclude` in {FILE_NAME}.")
    return UserError("\n".join(lines))


def refuse_unread_files(
    checked: CheckedProject, rules: Sequence[Rule], baseline: Project | None = None
) -> None:
    project, graph = checked.scope.project, checked.graph
    notes, unread = _submodules_in_reach(checked, rules, baseline), {}
    for note in project.problems:
        node = project.graph.by_id.get(clean(note.path))
        if node is None and _unlisted(checked, note):
            notes.append(note)
        elif node is not None and graph.known[node] == Known.SOME:
            unread[node] = note
    if unread and (project.is_scan or graph.compilations):
        in_reach = {node for rule in rules for node in rule.files_in_reach(checked)}
        notes += [note for node, note in unread.items() if node in in_reach]
    if notes:
        raise _refusal("these were not read", notes, "Mend them, or")


def refuse_unread_baseline(
    checked: CheckedProject, rule: Rule, old: Project, *, has_failed: bool
) -> None:
    """Raises `UserError` if the rule's result rests on what the baseline could not read.

    An unread file had no includes there, so it can only fail unjustly. A submodule that lacks its
    old commit has today's files there, so it can only pass unjustly.
    """
    assert checked.comparison is not None
    scope, graph = checked.scope, checked.graph
    unread = checked.comparison.unread_before if has_failed else []
    borrowed = []
    if old.revision:
        differences = scope.ask(differences_from, old)
        borrowed = [note for note in old.problems if differences.lacks_old_files_of(note.path)]
    if not (unread or borrowed):
        return
    judged = rule.files_judged_by_baseline(checked)
    notes = [
        Note("warning", graph.ids[node], "its old includes are unknown, so none can be called new")
        for node in unread
        if node in judged
    ]
    for note in borrowed:
        if any(graph.location(node).startswith(note.path + "/") for node in judged):
            notes.append(note)
    if notes:
        remedy = "Put their includes that break a rule in `allow`, or"
        raise _refusal("the baseline's copies of these were not read", notes, remedy)
