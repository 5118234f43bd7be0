"""The keys that change, save and export the what-if plan, and the question before quitting."""

import os
from collections.abc import Callable
from itertools import count

from incmap_tui.model.errors import UserError
from incmap_tui.model.graph import Edge
from incmap_tui.model.plan import Entry, Plan
from incmap_tui.views.effects import Effect, Quit
from incmap_tui.views.explorer import Action, Explorer, Prompt
from incmap_tui.views.jobs import Pending
from incmap_tui.views.keys import key_for
from incmap_tui.views.navigation import Place


def expand(path: str) -> str:
    return os.path.expanduser(path.strip())


def _unused_name(extension: str) -> str:
    names = (f"incmap-plan{f'-{number}' if number > 1 else ''}.{extension}" for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def _apply(explorer: Explorer) -> None:
    explorer.session.set_plan(explorer.planner.plan)
    try:
        explorer.planner.keep_file_current()
    except UserError as error:
        explorer.say(f"Not saved ({key_for('save')} saves elsewhere): {error}", "warning")


def _change(explorer: Explorer, change: Callable[[Plan, Entry], Plan]) -> None:
    edge, cursor = explorer.edge_under_cursor(), explorer.cursor("main")
    if edge is None:
        explorer.say("Put the cursor on an include between two named files first.", "dim")
    elif change is Plan.toggle_cut and edge in explorer.session.keeps:
        explorer.say(f"That include is marked must keep; {key_for('keep')} unmarks it.", "likely")
    else:
        explorer.planner.change(
            change(
                explorer.planner.plan, explorer.planner.plan.entry_for(explorer.session.base, edge)
            )
        )
        if explorer.place.screen == "cuts" and explorer.place.focus == "main":
            # After a cut, on to the best one left; after "must keep", on to the next row.
            listing, index = cursor
            after = (
                listing[index + 1].key if index is not None and index + 1 < len(listing) else None
            )
            explorer.amend(
                main=explorer.place.main._replace(key=after if change is Plan.toggle_keep else None)
            )
        _say_what_changed(explorer, edge)
        _apply(explorer)


def _say_what_changed(explorer: Explorer, edge: Edge) -> None:
    graph, plan = explorer.session.base, explorer.planner.plan
    entry = plan.entry_for(graph, edge)
    state = "cut" if entry in plan.cuts else "must keep" if entry in plan.keeps else "as it was"
    include = " → ".join(graph.labels[node] for node in edge)
    explorer.say(f"{include}: {state}. {key_for('undo')} undoes.", "good")


def undo(explorer: Explorer) -> None:
    if explorer.planner.undo():
        _apply(explorer)
    else:
        explorer.say("Nothing to undo.", "dim")


def _ask_where_to_save(explorer: Explorer, then: Effect | None = None) -> None:
    def save(path: str) -> Effect | None:
        explorer.planner.save_as(expand(path))
        explorer.say(f"Saved, and kept up to date from now on. Resume with --plan {path}", "good")
        return then

    explorer.prompt = Prompt(
        "Save the plan as", explorer.planner.path or _unused_name("json"), on_accept=save
    )


def checklist(explorer: Explorer) -> None:
    def write(path: str) -> None:
        try:
            explorer.planner.write_checklist(explorer.session, expand(path))
            explorer.say(f"Wrote {path}", "good")
        except Pending:
            explorer.say(
                "The savings are still being worked out; try again when they show.", "likely"
            )

    if not explorer.planner.plan:
        explorer.say(
            f"The plan is empty: {key_for('cut')} cuts the include under the cursor.", "dim"
        )
        return
    if explorer.place.screen != "cuts":
        explorer.visit(Place("cuts", explorer.history.last_map().subject))
    explorer.prompt = Prompt(
        "Write the checklist to",
        explorer.planner.checklist_path or _unused_name("md"),
        on_accept=write,
    )


def quit_explorer(explorer: Explorer) -> Effect | None:
    def answer(letter: str) -> Effect | None:
        if letter == "s":
            _ask_where_to_save(explorer, then=Quit())
        return Quit() if letter == "y" else None

    if not explorer.planner.unsaved:
        return Quit()
    hint = "y quit without saving · s save, then quit · n stay"
    explorer.prompt = Prompt(
        "The plan is not saved. Quit anyway?", hint=hint, on_accept=answer, one_key=True
    )
    return None


ACTIONS: dict[str, Action] = {
    "cut": lambda explorer: _change(explorer, Plan.toggle_cut),
    "keep": lambda explorer: _change(explorer, Plan.toggle_keep),
    "undo": undo,
    "save": _ask_where_to_save,
    "checklist": checklist,
    "quit": quit_explorer,
}
