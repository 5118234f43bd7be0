"""What the status line says when a project has loaded."""

import os

from incmap_tui.compiling.database_places import CMAKE_COMMAND, find_database
from incmap_tui.explorer.interface import keys
from incmap_tui.explorer.screens.cuts import CutsScreen
from incmap_tui.explorer.screens.load_report import LoadReportScreen
from incmap_tui.explorer.state.state import State
from incmap_tui.model.project import Project
from incmap_tui.model.text import base_name, count_of
from incmap_tui.sources.doxygen.discovery import demo_folder
from incmap_tui.sources.finding import scan_offer


def report_load_problems(state: State) -> None:
    project, unmatched = state.workspace.project, state.workspace.plan.unmatched
    if problems := project.problems:
        more = f" (+{len(problems) - 1:,} more)" if len(problems) > 1 else ""
        first = f"{base_name(problems[0].path)}: {problems[0].cause}"
        state.show_message(f"{LoadReportScreen.key} for details{more}: {first}", "warning")
    elif project.is_loaded and unmatched:
        text = f"{count_of(len(unmatched), 'include')} of the plan not in this project"
        state.show_message(f"{text}; {CutsScreen.key} lists them.", "likely")
    elif named := sum(len(names.spellings) for names in project.box_names.values()):
        folder = base_name(project.checkout)
        state.show_message(f"Headers named from the checkout {folder}: {named:,}", "good")


def nearby_database(project: Project) -> str | None:
    docs = [folder.path for folder in project.folders[:1]]
    return find_database([*docs, *map(os.path.dirname, docs), "."])


def offer_build(state: State) -> None:
    project = state.workspace.project
    if not project.is_loaded or state.settings.builds or project.folders[0].path == demo_folder():
        return
    if offer := scan_offer(project):
        state.show_message(f"{offer.capitalize()}.", "key")
    elif found := nearby_database(project):
        name = "/".join(found.split("/")[-2:])
        state.show_message(f"{keys.BUILD} reads {name}, for real costs and proofs.", "key")
    elif project.is_scan and os.path.isfile(os.path.join(project.checkout, "CMakeLists.txt")):
        state.show_message(f"For real costs: {CMAKE_COMMAND}, then {keys.BUILD}", "key")
