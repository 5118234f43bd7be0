"""Showing the patch, and writing it once it has been seen."""

from dataclasses import replace

from incmap_tui.explorer.actions import Action
from incmap_tui.explorer.actions.plan import unused_name
from incmap_tui.explorer.actions.proofs import prove_patch, require_build
from incmap_tui.explorer.background.patch_jobs import PatchJob
from incmap_tui.explorer.interface import keys
from incmap_tui.explorer.interface.requests import ActionResult, Hint, Prompt, typed_path
from incmap_tui.explorer.screens.patch import PatchScreen
from incmap_tui.explorer.state.session import Explorer
from incmap_tui.model.proofs import Patch
from incmap_tui.model.text import count_of


def _ask_where_to_write(explorer: Explorer, shown: Patch) -> Prompt:
    def write(text: str) -> None:
        queue = explorer.workspace.proof_queue
        queue.drop_stale()
        if queue.wanted_patch is not shown:
            prove_patch(explorer, queue.wanted)
            explorer.show_message("Not written: a file has changed. It is proved again.", "warning")
            return
        explorer.planner.write_export(typed_path(text), shown.text)
        cuts = count_of(len(shown.cuts), "cut")
        explorer.show_message(f"Wrote {text} with {cuts}, for git apply in {shown.folder}.", "good")

    if not shown.cuts:
        raise Hint("The patch is empty, so there is nothing to write.")
    name = explorer.planner.last_export(".patch") or unused_name("patch")
    return Prompt("Write the patch to", write, name, is_path=True)


def _show(explorer: Explorer, job: PatchJob) -> ActionResult:
    queue = explorer.workspace.proof_queue
    queue.drop_stale()
    queue.want(job)
    if queue.wanted_patch is None:
        prove_patch(explorer, job)
    return PatchScreen()


def show_or_write(explorer: Explorer) -> ActionResult:
    require_build(explorer)
    queue = explorer.workspace.proof_queue
    queue.drop_stale()
    if isinstance(explorer.place.screen, PatchScreen) and (shown := queue.wanted_patch):
        return _ask_where_to_write(explorer, shown)
    return _show(explorer, queue.wanted)


def search_with_moves(explorer: Explorer) -> ActionResult:
    require_build(explorer)
    plan = explorer.workspace.plan
    return _show(explorer, replace(PatchJob.of(plan), moves=not plan.cuts))


ACTIONS: dict[keys.Key, Action] = {
    keys.PATCH: show_or_write,
    keys.PATCH_WITH_MOVES: search_with_moves,
}
