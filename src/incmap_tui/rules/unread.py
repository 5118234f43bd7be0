"""A rule must not pass on a file that could not be read."""

import os
from collections.abc import Sequence

from incmap_tui.model.errors import UserError
from incmap_tui.model.file_types import is_c_family
from incmap_tui.model.globs import glob_matcher
from incmap_tui.model.graph import Known
from incmap_tui.model.project import Note
from incmap_tui.model.text import clean
from incmap_tui.rules.checked import CheckedProject
from incmap_tui.rules.rule import Rule
from incmap_tui.storage.project_file import FILE_NAME

_SHOWN = 10


def _unlisted(checked: CheckedProject, note: Note) -> bool:
    """Says whether the note is about a file or folder that the scan could not even list."""
    project, excluded = checked.scope.project, checked.scope.settings.exclude
    if project.graph.whole or not project.is_scan:
        return False
    if excluded and any(map(glob_matcher(excluded), (note.path, note.path + "/"))):
        return False
    path = os.path.join(project.checkout, note.path)
    is_closed = os.path.isdir(path) and not os.access(path, os.R_OK | os.X_OK)
    return is_closed or is_c_family(note.path)


def refuse_unread_files(checked: CheckedProject, rules: Sequence[Rule]) -> None:
    project, graph = checked.scope.project, checked.graph
    notes, unread = [], {}
    for note in project.problems:
        node = project.graph.by_id.get(clean(note.path))
        if node is None and _unlisted(checked, note):
            notes.append(note)
        elif node is not None and graph.known[node] == Known.SOME:
            unread[node] = note
    if unread and (project.is_scan or graph.compilations):
        in_reach = {node for rule in rules for node in rule.files_in_reach(checked)}
        notes += [note for node, note in unread.items() if node in in_reach]
    if not notes:
        return
    lines = ["the rules cannot be checked, because these were not read:"]
    lines += [f"  {note}" for note in notes[:_SHOWN]]
    if len(notes) > _SHOWN:
        lines.append(f"  and {len(notes) - _SHOWN:,} more")
    lines.append(f"Mend them, or leave them out with --exclude GLOB or `exclude` in {FILE_NAME}.")
    raise UserError("\n".join(lines))
