"""The header's one badge for incomplete data, and what it says when asked."""

from incmap_tui.analysis.reach import trust_in_whole
from incmap_tui.explorer.background.workspace import Workspace
from incmap_tui.explorer.interface import keys
from incmap_tui.explorer.interface.links import RunAction
from incmap_tui.explorer.interface.requests import Choice, ChoiceRequest, Hint
from incmap_tui.explorer.screens.load_report import LoadReportScreen
from incmap_tui.explorer.state.session import Explorer
from incmap_tui.model.text import count_of
from incmap_tui.queries.load_report import report_load

_REPORT_WAIT = 2.0  # seconds


def badge_text(workspace: Workspace) -> str:
    if not workspace.project.indexed:
        return ""
    trust = trust_in_whole(workspace.graph)
    if not trust.complete:
        return "incomplete"
    return "some likely" if trust.likely else ""


def explain_gaps(explorer: Explorer) -> ChoiceRequest:
    workspace = explorer.workspace
    project, graph = workspace.project, workspace.graph
    if not badge_text(workspace):
        indexed = "Every include of every file that was read is known."
        raise Hint(indexed if project.indexed else "The site is not indexed yet.")
    report = workspace.wait_for(_REPORT_WAIT, report_load)
    paragraphs = []
    if not project.has_lists:
        paragraphs.append(
            "Maps alone show only part of a project: other files may include these, and a map "
            "before Doxygen 1.9.7 reveals about one includer of each box."
        )
    elif project.is_partial:
        paragraphs.append("The build is still being read.")
    elif graph.compilations and not graph.whole:
        paragraphs.append("Some entries of the build could not be preprocessed.")
    elif not graph.whole:
        paragraphs.append("Some of the project's files are not here, and may include these.")
    if project.has_lists and report.partly_known_files:
        files = count_of(len(report.partly_known_files), "file")
        paragraphs.append(f"The includes of {files} are not all known.")
    if not report.trust.complete:
        paragraphs.append("So counts are lower bounds: 9+ means at least 9.")
    if graph.likely_edges:
        paragraphs.append(
            f"{len(graph.likely_edges):,} of the {graph.edge_count():,} includes are marked ~ for "
            "likely: the best of several possibilities, which may be wrong."
        )
    if not project.has_lists:
        paragraphs.append(f"The whole html/ folder ({keys.OPEN} opens one) gives every include.")
    assert LoadReportScreen.key is not None
    sources = RunAction(LoadReportScreen.key.action)
    choice = Choice(str(LoadReportScreen.key), "what was read", lambda: sources)
    return ChoiceRequest("What this data lacks", paragraphs, [choice])
