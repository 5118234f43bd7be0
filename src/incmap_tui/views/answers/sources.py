"""What was read, what was skipped and why."""

import os
from collections import Counter
from contextlib import suppress

from incmap_tui.analysis.reach import trust_in_whole
from incmap_tui.model.graph import Known, Origin
from incmap_tui.model.text import clean, count_of
from incmap_tui.views.answers.common import caveat_rows
from incmap_tui.views.cells import wrap
from incmap_tui.views.links import plain_nodes
from incmap_tui.views.navigation import Place
from incmap_tui.views.rows import BLANK, Listing, Part, Row, Run, Style, heading
from incmap_tui.views.session import Session

_NOTE_SECTIONS = (("error", "Could not be read"), ("warning", "Warnings"), ("skipped", "Skipped"))


def _line(text: str, style: Style = "") -> Row:
    return Row([("  " + text, style)], key=text)


def _short(path: str) -> str:
    with suppress(OSError):  # the current folder may be gone
        path = path.removeprefix(os.getcwd() + "/")
    return clean(path)


def _counted(count: int, what: str) -> Row:
    return _line(f"{count:7,}  {what}")


def build(session: Session, place: Place, width: int) -> Listing:
    site, graph = session.site, session.base
    origins = session.site_wide("origins", lambda _: Counter(b"".join(graph.origins)), lasting=True)
    parts: list[Part] = [heading("Folders")]
    for folder in site.folders:
        parts.append(
            _line(_short(folder.path) + (f"  (Doxygen {folder.version})" if folder.version else ""))
        )
    parts += [BLANK, heading("Read"), *(_counted(n, kind) for kind, n in site.read.items() if n)]
    if unread := sum(not ref.boxes for ref in site.drawings):
        parts.append(_counted(unread, "graphs not needed for the edges; each is read when shown"))
    if stale := sum(ref.stale for ref in site.drawings):
        parts.append(_counted(stale, "graphs that no page shows; they open, but add no edges"))
    if graph.excluded:
        parts.append(_counted(len(graph.excluded), "files left out by --exclude"))
    parts += [
        BLANK,
        heading("Includes"),
        *(_counted(n, Origin(o).explanation) for o, n in sorted(origins.items())),
    ]
    parts += caveat_rows(trust_in_whole(graph), width)
    for level, title in _NOTE_SECTIONS:
        if notes := [note for note in site.notes if note.level == level]:
            parts += [BLANK, heading(title, len(notes))]
            for note in notes:
                inside = next(
                    (f.path + "/" for f in site.folders if note.path.startswith(f.path + "/")), ""
                )
                first, *rest = wrap(str(note).removeprefix(clean(inside)), width - 4)
                parts.append(_line(first.text, "" if level == "skipped" else "warning"))
                parts += [Row([("    " + row.text, "dim")]) for row in rest]
    if site.has_lists and (open_files := [n for n in graph.files() if graph.known[n] < Known.ALL]):
        title = f"{count_of(len(open_files), 'file')} whose includes are not all known"
        parts += [BLANK, heading(title), Run(open_files, plain_nodes(graph, "open"))]
    return Listing(parts, "Sources")
