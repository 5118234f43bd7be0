"""What was read, what was skipped, and what the data lacks."""

from collections.abc import Iterator
from dataclasses import dataclass

from incmap_tui.analysis.gaps import FORCING_REMEDY, all_forcings, forcing_in_words
from incmap_tui.analysis.reach import trust_in_whole
from incmap_tui.explorer.background.workspace import Workspace
from incmap_tui.explorer.content.base import Caption
from incmap_tui.explorer.content.lines import Style, wrap_text
from incmap_tui.explorer.content.listing import Listing, Part, Run
from incmap_tui.explorer.content.rows import BLANK, Row, RowKey, heading, note
from incmap_tui.explorer.interface import keys
from incmap_tui.explorer.interface.keys import Key
from incmap_tui.explorer.interface.screen import Pane, PaneContext, Screen
from incmap_tui.explorer.panes.row_builders import edge_row, plain_nodes
from incmap_tui.model.graph import WHOLE_PROJECT
from incmap_tui.model.project import Project
from incmap_tui.model.text import clean, count_of, from_here
from incmap_tui.queries.costs import find_weighting
from incmap_tui.queries.load_report import LoadReport, report_load
from incmap_tui.sources.registry import source_of

_NOTE_TITLES = {
    "error": "Could not be read",
    "warning": "Warnings",
    "nowhere": "Quoted includes that lead nowhere",
    "case": "Includes in the wrong letter case",
    "skipped": "Skipped",
}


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
            parts.append(_line(first, "warning" if level in ("error", "warning") else ""))
            parts += [note("    " + line) for line in rest]
    return parts


def _hides_conditional(workspace: Workspace) -> bool:
    return workspace.settings.hide_conditional and bool(workspace.project.graph.conditions)


def badge_text(workspace: Workspace) -> str:
    """For the header. What sound data cannot tell is no fault, and gets no badge."""
    project = workspace.project
    if not project.indexed:
        return ""
    if _hides_conditional(workspace):
        return "#if hidden"
    return count_of(len(project.problems), "warning") if project.problems else ""


def _gaps(workspace: Workspace, report: LoadReport) -> Iterator[str]:
    project, graph = workspace.project, workspace.graph
    trust = trust_in_whole(graph)
    if trust.complete and not (trust.likely or _hides_conditional(workspace)):
        yield "Nothing: every include of every file that was read is known."
        return
    if _hides_conditional(workspace):
        yield f"Includes under an #if are hidden, and count nowhere. {keys.BRANCHES} shows them."
    if not project.has_lists:
        yield (
            "Maps alone show only part of a project: other files may include these, and a map "
            "before Doxygen 1.9.7 reveals about one includer of each header. "
            f"The whole html/ folder ({keys.OPEN} opens one) gives every include."
        )
    elif project.is_partial:
        yield "The project is still being read."
    elif graph.compilations and not graph.whole:
        yield "Some entries of the build could not be preprocessed."
    elif not graph.whole:
        yield "Some of the project's files are not here, and may include these."
        if WHOLE_PROJECT in graph.gaps:
            yield f"The cause: {graph.gaps[WHOLE_PROJECT]}"
    if graph.open_choices:
        includes = count_of(len(graph.open_choices), "include")
        yield f"For {includes}, several files fit. Give -I DIR, or include-for in .incmap.toml."
    if forcings := all_forcings(graph):
        yield from (forcing_in_words(graph, header) for header in forcings)
        yield f"{FORCING_REMEDY}."
    if project.has_lists and report.partly_known_files:
        files = count_of(len(report.partly_known_files), "file")
        yield f"The includes of {files} are not all known."
    if not report.trust.complete:
        yield "So counts are lower bounds: 9+ means at least 9."
    shown = graph.folded  # as the summary counts them
    if shown.likely_edges:
        yield (
            f"{len(shown.likely_edges):,} of the {shown.edge_count():,} includes are marked ~ for "
            "likely: the best of several possibilities, which may be wrong."
        )


@dataclass(frozen=True)
class LoadReportScreen(Screen):
    key = Key("sources", "!", "what was read", "What was read, and what the data lacks")
    is_tab = True
    footer = ("back", "filter")
    panes = (Pane.MAIN,)

    @classmethod
    def is_listed(cls, workspace: Workspace) -> bool:
        return False

    def build(self, page: PaneContext) -> Listing:
        project, graph = page.workspace.project, page.workspace.graph
        report = page.workspace.require(report_load)
        parts: list[Part] = [heading("What the data lacks")]
        for text in _gaps(page.workspace, report):
            parts += [_line(line) for line in wrap_text(text, page.width - 2)]
        if weighting := page.workspace.if_ready(find_weighting):
            parts += [BLANK, heading("What the total is")]
            parts += [_line(line) for line in wrap_text(weighting.description, page.width - 2)]
        parts += [BLANK, heading("Folders")]
        for folder in project.folders:
            made = source_of(folder).describe(project, folder)
            parts.append(_line(from_here(folder.path) + (f"  ({made})" if made else "")))
        also = {
            "graphs not needed for the edges; each is read when shown": report.unread_drawings,
            "graphs that no page shows; they open, but add no edges": report.stale_drawings,
            "files left out": len(graph.excluded),
        }
        parts += [BLANK, heading("Read"), *_counted(project.read | also)]
        origins = {origin.explanation: n for origin, n in report.includes_by_origin.items()}
        parts += [BLANK, heading("Includes"), *_counted(origins), *_note_parts(project, page.width)]
        if choices := sorted(graph.open_choices):
            parts += [BLANK, heading("Includes that fit several files", len(choices))]
            parts += [edge_row(page.workspace, edge, "choice") for edge in choices]
        if project.has_lists and (files := report.partly_known_files):
            title = f"{count_of(len(files), 'file')} whose includes are not all known"
            parts += [BLANK, heading(title), Run(files, plain_nodes(graph, "partly known"))]
        return Listing(parts, Caption("What was read"))
