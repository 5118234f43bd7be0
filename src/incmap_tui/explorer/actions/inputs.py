"""Changing what is loaded, and what counts as cost, without quitting."""

import os
import shlex
from contextlib import suppress

from incmap_tui.analysis.costs import choose_roots
from incmap_tui.compiling.database_places import locate_database
from incmap_tui.explorer.actions import Action
from incmap_tui.explorer.actions.proofs import require_idle_build
from incmap_tui.explorer.background.tasks import Pending
from incmap_tui.explorer.interface import keys
from incmap_tui.explorer.interface.requests import Hint, Prompt, existing_path
from incmap_tui.explorer.screens.heaviest import PCH_VIEW, HeaviestScreen
from incmap_tui.explorer.state.load_messages import nearby_database
from incmap_tui.explorer.state.session import Explorer
from incmap_tui.model.errors import InputError, UserError
from incmap_tui.model.settings import Settings
from incmap_tui.model.units import SECONDS
from incmap_tui.project_settings import SettingsOrigin
from incmap_tui.queries.costs import units_of
from incmap_tui.queries.pch import advise_pch

_GLOB_HINT = "Globs with spaces between them, such as tests/* '<*>'."


def reload(explorer: Explorer) -> None:
    loader = explorer.loader
    origin, settings = loader.origin.read_again(loader.paths, explorer.settings)
    loader.start(loader.paths, settings, success_message="Reloaded.", origin=origin)
    explorer.planner.take_up_outside_changes()
    explorer.workspace.set_plan(explorer.planner.plan)


def toggle_branches(explorer: Explorer) -> None:
    if explorer.workspace.graph.compilations:
        raise Hint("In a build the compiler says which branches are taken.")
    if explorer.workspace.project.is_scan:
        hides = not explorer.settings.hide_conditional
        message = f"Includes under an #if are {'hidden' if hides else 'shown'}."
        _change_settings(explorer, explorer.settings._replace(hide_conditional=hides), message)
        return
    settings = explorer.settings._replace(all_branches=not explorer.settings.all_branches)
    message = "Only the includes that Doxygen took."
    if settings.all_branches:
        message = "All branches: those that Doxygen did not take are marked ~."
    explorer.loader.start(explorer.loader.paths, settings, success_message=message)


def open_another(explorer: Explorer) -> Prompt:
    def load(text: str) -> None:
        paths, kept = [existing_path(text)], explorer.settings.for_another_project()
        origin, settings = SettingsOrigin(kept, kept).read_again(paths, kept)
        explorer.loader.start(paths, settings, is_another_project=True, origin=origin)

    return Prompt(
        "Open", load, hint="A map, a Doxygen folder, a checkout or an exported graph.", is_path=True
    )


def add_path(explorer: Explorer) -> Prompt:
    def load(text: str) -> None:
        paths = [*explorer.loader.paths, existing_path(text)]
        explorer.loader.start(paths, explorer.settings, success_message=f"Added {text}")

    return Prompt("Add", load, hint="A map or a Doxygen folder.", is_path=True)


def read_build(explorer: Explorer) -> Prompt:
    def load(text: str) -> None:
        builds = tuple(locate_database(existing_path(path)) for path in _split_words(text))
        if not (builds or explorer.loader.paths):
            raise Hint("Type a path.")
        settings = explorer.settings._replace(builds=builds, weight=None)
        message = "Costs now come from the build." if builds else "The build is closed."
        explorer.loader.start(explorer.loader.paths, settings, success_message=message)

    project = explorer.workspace.project
    offered = explorer.settings.builds or filter(None, [nearby_database(project)])
    hint = (
        "A compile_commands.json or its folder; with several, a cut must hold in all. "
        "Enter runs the programs that it names, so give only one that you trust."
    )
    return Prompt("Read the build", load, shlex.join(offered), hint, is_path=True)


def _change_settings(explorer: Explorer, settings: Settings, message: str) -> None:
    if explorer.loader.progress:
        raise Hint("Wait until loading has ended.")
    prepared = explorer.prepare(explorer.workspace.project, settings)
    choose_roots(prepared.workspace.graph, settings.roots)  # refuses globs that fit nothing
    explorer.adopt(prepared)
    explorer.show_message(message, "good")


def change_weight(explorer: Explorer) -> None:
    units = units_of(explorer.workspace.project, explorer.settings)
    name = units[(units.index(explorer.workspace.unit) + 1) % len(units)].name
    _change_settings(explorer, explorer.settings._replace(weight=name), f"Costs are in {name}.")


def weigh_in_seconds(explorer: Explorer) -> None:
    require_idle_build(explorer, "Timing")
    _change_settings(explorer, explorer.settings._replace(weight=SECONDS.name), "")
    explorer.message = None  # the status line has the progress


def stop_weighing_in_seconds(explorer: Explorer) -> None:
    """Or else the next screen would start the timing again."""
    explorer.adopt(
        explorer.prepare(explorer.workspace.project, explorer.settings._replace(weight=None))
    )
    explorer.show_message(f"Timing has stopped. Costs are in {explorer.workspace.unit.name}.")


def choose_precompiled_header(explorer: Explorer) -> HeaviestScreen:
    require_idle_build(explorer, "Choosing a precompiled header")
    explorer.workspace.tasks.allow_retries()
    with suppress(Pending):
        explorer.workspace.require(advise_pch)
    return HeaviestScreen(PCH_VIEW)


def _split_words(text: str) -> tuple[str, ...]:
    try:
        return tuple(shlex.split(text))
    except ValueError as error:
        raise UserError(f"Cannot be read: {error}.") from error


def change_roots(explorer: Explorer) -> Prompt:
    def change(text: str) -> None:
        settings = explorer.settings._replace(roots=_split_words(text))
        _change_settings(explorer, settings, f"Roots: {text.strip() or 'the source files'}")

    hint = f"{_GLOB_HINT} Empty: the source files."
    return Prompt("Roots", change, shlex.join(explorer.settings.roots), hint)


def change_excludes(explorer: Explorer) -> Prompt:
    def change(text: str) -> None:
        _change_settings(explorer, explorer.settings._replace(exclude=_split_words(text)), "")
        explorer.show_message(f"Files left out: {len(explorer.workspace.graph.excluded):,}", "good")

    return Prompt("Exclude", change, shlex.join(explorer.settings.exclude), _GLOB_HINT)


def toggle_product_only(explorer: Explorer) -> None:
    is_on = not explorer.settings.product_only
    _change_settings(explorer, explorer.settings._replace(product_only=is_on), "")
    count = len(explorer.workspace.graph.excluded)
    message = f"Tests, examples and vendored code are left out: {count:,} files."
    explorer.show_message(message if is_on else "Tests, examples and vendored code count.", "good")


def change_source(explorer: Explorer) -> Prompt:
    def change(text: str) -> None:
        folder = existing_path(text) if text.strip() else None
        if folder and not os.path.isdir(folder):
            raise InputError(folder, "not a folder")
        settings = explorer.settings._replace(source=folder)
        message = f"Checkout: {folder or 'none'}"
        explorer.loader.start(explorer.loader.paths, settings, success_message=message)

    hint = "A checkout of the project: it gives source text and missing names, and is only read."
    return Prompt("Checkout", change, explorer.settings.source or "", hint, is_path=True)


ACTIONS: dict[keys.Key, Action] = {
    keys.OPEN: open_another,
    keys.ADD: add_path,
    keys.BUILD: read_build,
    keys.RELOAD: reload,
    keys.WEIGHT: change_weight,
    keys.SECONDS: weigh_in_seconds,
    keys.PRECOMPILE: choose_precompiled_header,
    keys.ROOTS: change_roots,
    keys.EXCLUDE: change_excludes,
    keys.PRODUCT_ONLY: toggle_product_only,
    keys.SOURCE: change_source,
    keys.BRANCHES: toggle_branches,
}
