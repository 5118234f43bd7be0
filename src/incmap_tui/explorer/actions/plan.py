"""Changing, saving and exporting the what-if plan, and the question before quitting."""

import os
from collections.abc import Sequence
from functools import partial
from itertools import count

from incmap_tui.analysis.reach import trust_in_whole
from incmap_tui.explorer.actions import Action
from incmap_tui.explorer.background.tasks import Pending
from incmap_tui.explorer.interface import keys
from incmap_tui.explorer.interface.requests import (
    ActionResult,
    Choice,
    ChoiceRequest,
    Control,
    Hint,
    Prompt,
    typed_path,
)
from incmap_tui.explorer.interface.screen import Pane
from incmap_tui.explorer.screens.patch import PatchScreen
from incmap_tui.explorer.state.session import Explorer
from incmap_tui.export.checklist import checklist
from incmap_tui.model.errors import UserError
from incmap_tui.model.graph import Edge
from incmap_tui.model.plan import Plan
from incmap_tui.model.text import count_of, first_few
from incmap_tui.queries.cuts import find_outcome

_OUTCOME_WAIT = 3.0  # seconds


def unused_name(extension: str) -> str:
    names = (f"incmap-plan{f'-{number}' if number > 1 else ''}.{extension}" for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def edge_under_cursor(explorer: Explorer) -> Edge:
    if explorer.row is None or explorer.row.edge is None:
        raise Hint("Put the cursor on an include between two named files first.")
    if not explorer.workspace.graph.is_written(explorer.row.edge):
        raise Hint("No line of the project holds this include, so it cannot be cut.")
    return explorer.row.edge


def _store_and_apply(explorer: Explorer) -> bool:
    """Returns whether it was stored."""
    try:
        explorer.planner.store()
    except UserError as error:
        explorer.show_message(f"Not saved ({keys.SAVE} saves elsewhere): {error}", "warning")
        return False
    finally:
        explorer.workspace.set_plan(explorer.planner.plan)
    return True


def _toggle(explorer: Explorer, *, cut: bool) -> None:
    edge, graph, plan = edge_under_cursor(explorer), explorer.workspace.graph, explorer.planner.plan
    if cut and edge in explorer.workspace.plan.keeps:
        raise Hint(f"That include is marked must keep; {keys.KEEP} unmarks it.")
    entry = plan.entry_for(graph, edge)
    plan = plan.toggle_cut(entry) if cut else plan.toggle_keep(entry)
    explorer.planner.change(plan)
    view = explorer.focused
    if explorer.place.focus == Pane.MAIN and view.cursor:
        below = view.content.move(view.cursor, 1).row
        key = explorer.place.screen.cursor_after_plan_change(view.cursor.row, below, was_cut=cut)
        explorer.set_cursor(Pane.MAIN, view.with_cursor(view.cursor)._replace(key=key))
    state = "as it was"
    if entry in (*plan.cuts, *plan.keeps):
        state = "cut" if cut else "must keep"
    include = " → ".join(graph.labels[node] for node in edge)
    explorer.show_message(f"{include}: {state}. {keys.UNDO} undoes.", "good")
    _store_and_apply(explorer)


def _cut_all(explorer: Explorer, includes: Sequence[Edge]) -> None:
    """One undo restores them all."""
    workspace, plan = explorer.workspace, explorer.planner.plan
    graph = workspace.graph
    edges = [e for e in includes if graph.is_written(e) and e not in workspace.plan.keeps]
    if not edges:
        raise Hint("Each of these includes is marked must keep, or is in no line of the project.")
    entries = tuple(plan.entry_for(graph, edge) for edge in edges)
    explorer.planner.change(plan.with_change(Plan(), Plan(cuts=entries)))
    view = explorer.panes[Pane.MAIN]
    if view.cursor:  # the cut can change the order, and the cursor must stay on its cell
        explorer.set_cursor(Pane.MAIN, view.with_cursor(view.cursor))
    kept = f", {len(includes) - len(edges):,} kept" if len(edges) < len(includes) else ""
    message = f"{count_of(len(edges), 'include')} cut{kept}. {keys.UNDO} undoes."
    explorer.show_message(message, "good")
    _store_and_apply(explorer)


def _toggle_drop(explorer: Explorer) -> None:
    queue, edge = explorer.workspace.proof_queue, explorer.row.edge if explorer.row else None
    in_patch = queue.proved.patch.cuts if queue.proved else {}
    if edge is None or not (edge in in_patch or edge in queue.wanted.dropped):
        raise Hint("Put the cursor on a line that removes or adds an include first.")
    queue.want(queue.wanted.toggled(edge, in_patch))
    include = " → ".join(explorer.workspace.graph.labels[node] for node in edge)
    state = f"dropped; {keys.CUT} restores it" if edge in queue.wanted.dropped else "restored"
    explorer.show_message(f"{include}: {state}.", "good")


def cut_or_drop(explorer: Explorer) -> None:
    if isinstance(explorer.place.screen, PatchScreen):
        _toggle_drop(explorer)
    elif explorer.row and explorer.row.includes:
        _cut_all(explorer, explorer.row.includes)
    else:
        _toggle(explorer, cut=True)


def undo(explorer: Explorer) -> None:
    if not explorer.planner.undo():
        raise Hint("Nothing to undo.")
    _store_and_apply(explorer)


def _write_checklist(explorer: Explorer, path: str) -> None:
    workspace = explorer.workspace
    if not explorer.planner.plan:
        raise Hint(f"The plan is empty: {keys.CUT} cuts the include under the cursor.")
    try:
        outcome = workspace.wait_for(_OUTCOME_WAIT, find_outcome, workspace.plan)
    except Pending as error:
        raise Hint("The savings are still being worked out; try again soon.") from error
    content = checklist(outcome, trust_in_whole(workspace.graph).caveats)
    explorer.planner.write_export(path, content.encode())


def ask_where_to_save(explorer: Explorer, then: ActionResult = None) -> Prompt:
    def save(text: str) -> ActionResult:
        path = typed_path(text)
        if path.lower().endswith(".md"):
            if then:
                raise Hint("A checklist cannot be opened again. Give the plan a .json name.")
            _write_checklist(explorer, path)
            explorer.show_message(f"Wrote {text}", "good")
            return None
        explorer.planner.save_as(path)
        explorer.workspace.set_plan(explorer.planner.plan)
        message = f"Saved, and kept up to date from now on. Resume with --plan {text}"
        explorer.show_message(message, "good")
        return then

    hint = "" if then else "A name that ends in .md gets a Markdown checklist instead."
    return Prompt(
        "Save the plan as", save, explorer.planner.path or unused_name("json"), hint, is_path=True
    )


def offer_unsaved_plan(explorer: Explorer) -> ChoiceRequest | None:
    """When a site has just been opened on which an earlier run left its plan unsaved."""
    left = explorer.planner.take_left_plans()
    if not left:
        return None
    found = Plan()
    for earlier in left:
        found = found.with_change(Plan(), earlier.plan)

    def discard() -> None:
        for earlier in left:
            earlier.discard()

    def restore() -> None:
        explorer.planner.change(explorer.planner.plan.with_change(Plan(), found))
        explorer.show_message(f"Restored. {keys.SAVE} keeps the plan in a file.", "good")
        if _store_and_apply(explorer):
            discard()

    text = f"Another run on this project left {count_of(len(found.cuts), 'cut')}"
    text += f" and {len(found.keeps):,} must-keep" if found.keeps else ""
    paragraphs = [f"{text} unsaved.", first_few([*found.cuts, *found.keeps], 3)]
    choices = [
        Choice("y", "restore", restore),
        Choice("n", "not now", lambda: None),
        Choice("X", "discard", discard),
    ]
    return ChoiceRequest("Restore the unsaved plan?", paragraphs, choices)


def quit_explorer(explorer: Explorer) -> ActionResult:
    if not explorer.planner.unsaved:
        return Control.QUIT

    def discard() -> ActionResult:
        explorer.planner.discard_copies()
        return Control.QUIT

    choices = [
        Choice("y", "quit without saving", discard),
        Choice("s", "save, then quit", lambda: ask_where_to_save(explorer, then=Control.QUIT)),
        Choice("n", "stay", lambda: None),
    ]
    return ChoiceRequest("Quit?", ["The plan is not saved."], choices, is_before_quitting=True)


ACTIONS: dict[keys.Key, Action] = {
    keys.CUT: cut_or_drop,
    keys.KEEP: partial(_toggle, cut=False),
    keys.UNDO: undo,
    keys.SAVE: ask_where_to_save,
}
