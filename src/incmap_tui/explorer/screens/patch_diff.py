"""A patch's text as coloured rows. A line that a cut removes or adds stands for that cut."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from incmap_tui.explorer.background.workspace import Workspace
from incmap_tui.explorer.content.lines import Line, Style
from incmap_tui.explorer.content.rows import Row, RowKey, heading
from incmap_tui.model.graph import Edge
from incmap_tui.model.proofs import Patch
from incmap_tui.model.text import path_endings

_HUNK = re.compile(r"@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@")
_STYLES: dict[str, Style] = {"-": "warning", "+": "good", " ": ""}


class _DiffLine(NamedTuple):
    file: str
    number: int  # in the file as it is now; for an added line, of the next
    sign: str  # @ starts a hunk
    text: str


def _read(diff: bytes) -> Iterator[_DiffLine]:
    """Hunks are counted off, as a removed line may look like a file's heading."""
    file, number, old_left, new_left = "", 0, 0, 0
    for line in diff.decode(errors="replace").split("\n"):
        sign = line[:1]
        if (old_left or new_left) and sign in _STYLES:
            yield _DiffLine(file, number, sign, line[1:].rstrip("\r").expandtabs(4))
            number += sign != "+"
            old_left -= sign != "+"
            new_left -= sign != "-"
        elif line.startswith("--- "):
            file = line[4:].strip('"\t').removeprefix("a/")
        elif hunk := _HUNK.match(line):
            number, old_left, new_left = (int(group or 1) for group in hunk.groups())
            yield _DiffLine(file, number, "@", "")


def _cut_behind(workspace: Workspace, patch: Patch, line: _DiffLine) -> Edge | None:
    graph = workspace.graph
    # In a subfolder of a repository, the diff's names may begin with that folder.
    file = next((name for name in path_endings(line.file) if name in graph.by_id), line.file)
    for edge, cut in patch.cuts.items():
        is_includer = graph.ids[edge[0]] == file
        if line.sign == "-" and is_includer and cut.line == line.number:
            return edge
        added = cut.replacement if is_includer else cut.added.get(file, [])
        if line.sign == "+" and any(text in line.text for text in added):
            return edge
    return None


def cut_remark(workspace: Workspace, patch: Patch, edge: Edge) -> Line:
    if edge in workspace.proof_queue.wanted.dropped:
        return [("✗ dropped", "warning")]
    if edge not in patch.cuts:
        return [("restored", "good")]
    cut = patch.cuts[edge]
    marks = "see its warning  " if cut.warning else "public  " if cut.is_public else ""
    return [(marks, "likely"), (f"saves {workspace.figure(cut.saves)}", "dim")]


def diff_rows(workspace: Workspace, patch: Patch) -> list[Row]:
    lines = list(_read(patch.text))
    digits = max((len(str(line.number)) for line in lines), default=0)
    rows, file = [], None
    for line in lines:
        if line.sign == "@":
            rows.append(
                Row([(f"{'…':>{digits}}", "dim")]) if line.file == file else heading(line.file)
            )
            file = line.file
            continue
        number = "" if line.sign == "+" else line.number
        row = Row([(f"{number:>{digits}} ", "dim"), (line.sign + line.text, _STYLES[line.sign])])
        rows.append(row)
        if line.sign == " " or not line.text.strip():
            continue
        row.key = RowKey("diff", line)
        if edge := _cut_behind(workspace, patch, line):
            row.edge, row.node = edge, edge[1]
            is_dropped = edge in workspace.proof_queue.wanted.dropped
            if line.sign == "-" or is_dropped:
                row.right = cut_remark(workspace, patch, edge)
    return rows
