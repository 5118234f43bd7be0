"""What was read, what was skipped and why."""

from dataclasses import dataclass

from incmap_tui.explorer.content.base import Caption
from incmap_tui.explorer.content.lines import Style, wrap_text
from incmap_tui.explorer.content.listing import Listing, Part, Run
from incmap_tui.explorer.content.rows import BLANK, Row, RowKey, heading, note
from incmap_tui.explorer.interface.keys import Key
from incmap_tui.explorer.interface.screen import Pane, PaneContext, Screen
from incmap_tui.explorer.panes.row_builders import plain_nodes
from incmap_tui.model.project import Project
from incmap_tui.model.text import clean, count_of, from_here
from incmap_tui.queries.load_report import report_load
from incmap_tui.sources.registry import source_of

_NOTE_TITLES = {"error": "Could not be read", "warning": "Warnings", "skipped": "Skipped"}


def _line(text: str, style: Style = "") -> Row:
    return Row([("  " + text, style)], key=RowKey(text))


def _counted(counts: dict[str, int]) -> list[Row]:
    return [_line(f"{count:7,}  {what}") for what, count in counts.items() if count]


def _note_parts(project: Project, width: int) -> list[Part]:
    parts: list[Part] = []
    folders = [clean(folder.path) + "/" for folder in project.folders]
    for level, title in _NOTE_TITLES.items():
        texts = [str(entry) for entry in project.notes if entry.level == level]
        if texts:
            parts += [BLANK, heading(title, len(texts))]
        for text in texts:
            inside = next(filter(text.startswith, folders), "")
            first, *rest = wrap_text(text.removeprefix(inside), width - 4)
            parts.append(_line(first, "" if level == "skipped" else "warning"))
            parts += [note("    " + line) for line in rest]
    return parts


@dataclass(frozen=True)
class LoadReportScreen(Screen):
    key = Key("sources", "S", "sources", "What was read, what was skipped and why")
    is_tab = True
    panes = (Pane.MAIN,)

    def build(self, page: PaneContext) -> Listing:
        project, graph = page.workspace.project, page.workspace.graph
        report = page.workspace.require(report_load)
        parts: list[Part] = [heading("Folders")]
        for folder in project.folders:
            made = source_of(folder).describe(project, folder)
            parts.append(_line(from_here(folder.path) + (f"  ({made})" if made else "")))
        also = {
            "graphs not needed for the edges; each is read when shown": report.unread_drawings,
            "graphs that no page shows; they open, but add no edges": report.stale_drawings,
            "files left out by --exclude": len(graph.excluded),
        }
        parts += [BLANK, heading("Read"), *_counted(project.read | also)]
        origins = {origin.explanation: n for origin, n in report.includes_by_origin.items()}
        parts += [BLANK, heading("Includes"), *_counted(origins), *_note_parts(project, page.width)]
        if project.has_lists and (files := report.partly_known_files):
            title = f"{count_of(len(files), 'file')} whose includes are not all known"
            parts += [BLANK, heading(title), Run(files, plain_nodes(graph, "partly known"))]
        return Listing(parts, Caption("Sources"))
