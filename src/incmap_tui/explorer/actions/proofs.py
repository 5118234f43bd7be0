"""Proving cuts, and exporting the plan as a patch."""

from functools import partial

from incmap_tui.explorer.actions import Action
from incmap_tui.explorer.actions.plan import edge_under_cursor, unused_name
from incmap_tui.explorer.interface import keys
from incmap_tui.explorer.interface.requests import ActionResult, Hint, Prompt, typed_path
from incmap_tui.explorer.screens.cuts import CutsScreen
from incmap_tui.explorer.state.session import Explorer
from incmap_tui.model.graph import Edge
from incmap_tui.model.plan import AppliedPlan
from incmap_tui.model.proofs import Proof, Verdict
from incmap_tui.model.text import count_of
from incmap_tui.queries.cuts import rank_cuts

_RANKING_WAIT = 3.0  # seconds


def _require_build(explorer: Explorer) -> None:
    if not explorer.settings.builds or not explorer.workspace.graph.compilations:
        raise Hint(f"Proving compiles each cut, so it needs a build: {keys.BUILD} reads one.")
    if explorer.loader.progress:
        raise Hint("Wait until loading has ended.")


def _require_cuts(explorer: Explorer) -> AppliedPlan:
    _require_build(explorer)
    if not explorer.workspace.plan.cuts:
        raise Hint(f"The plan has no cuts: {keys.CUT} cuts the include under the cursor.")
    return explorer.workspace.plan


def _show_outcome(explorer: Explorer, text: str, proofs: list[Proof], *, is_good: bool) -> None:
    """The line is short, so the reasons stay in the detail pane."""
    if unknown := [proof for proof in proofs if proof.verdict == Verdict.UNKNOWN]:
        remedy = next((proof.remedy for proof in unknown if proof.remedy), "The detail says why.")
        text = f"{text} {len(unknown):,} unknown. {remedy}"
    explorer.show_message(text, "good" if is_good and not unknown else "warning")


def prove_ranking(explorer: Explorer) -> ActionResult:
    workspace, here = explorer.workspace, explorer.place.screen
    queue = workspace.proof_queue
    if queue.left:
        queue.stop()
        explorer.show_message(f"Proving has stopped. {keys.PROVE} goes on from there.")
        return None
    _require_build(explorer)
    screen = here if isinstance(here, CutsScreen) and not here.redundant else CutsScreen()
    question = workspace.plan, screen.limit(workspace), screen.with_roles
    ranked = [cut.edge for cut in workspace.wait_for(_RANKING_WAIT, rank_cuts, *question).cuts]

    def report() -> None:
        proofs = [queue.proofs[edge] for edge in ranked if edge in queue.proofs]
        working = sum(proof.verdict.works for proof in proofs)
        text = f"Proved {count_of(len(ranked), 'cut')}; {working:,} can go."
        _show_outcome(explorer, text, proofs, is_good=True)

    queue.prove_in_turn(ranked, report)
    return None if screen is here else screen


def _report_proof(explorer: Explorer, edge: Edge) -> None:
    proof, labels = explorer.workspace.proof_queue.proofs[edge], explorer.workspace.graph.labels
    text = f"{labels[edge[0]]} → {labels[edge[1]]}: {proof.verdict}; {proof.brief}"
    explorer.show_message(text, "good" if proof.verdict.works else "warning")


def _report_patch(explorer: Explorer, plan: AppliedPlan, path: str = "") -> None:
    patch = explorer.workspace.proof_queue.patch_for(plan)
    if patch is None:
        return
    held = count_of(len(patch.cuts), "cut")
    held += f" of {len(plan.cuts):,}" if len(patch.cuts) < len(plan.cuts) else ""
    change = explorer.workspace.unit.change(patch.total, patch.total_after)
    text = f"Proved as a whole, with {held}: {change}."
    if path and patch.cuts:
        explorer.planner.write_export(typed_path(path), patch.text)
        text = f"Wrote {path} with {held}, for git apply in {patch.folder}."
    elif path:
        text = "No cut of the plan can go into a patch, so none was written."
    verdicts = explorer.workspace.proof_queue.proofs
    proofs = [verdicts[edge] for edge in plan.cuts if edge in verdicts]
    _show_outcome(explorer, text, proofs, is_good=len(patch.cuts) == len(plan.cuts))


def prove_here(explorer: Explorer) -> None:
    _require_build(explorer)
    workspace, edge = explorer.workspace, explorer.row.edge if explorer.row else None
    if workspace.plan.cuts and (edge is None or edge in workspace.plan.cuts):
        report = partial(_report_patch, explorer, workspace.plan)
        workspace.proof_queue.prove_next(workspace.plan, report)
    else:
        edge = edge_under_cursor(explorer)
        workspace.proof_queue.prove_next(edge, partial(_report_proof, explorer, edge))


def export_patch(explorer: Explorer) -> Prompt:
    def write(text: str) -> None:
        plan, queue = _require_cuts(explorer), explorer.workspace.proof_queue
        explorer.planner.check_export(typed_path(text))
        queue.prove_next(plan, partial(_report_patch, explorer, plan, text))

    _require_cuts(explorer)
    name = explorer.planner.last_export(".patch") or unused_name("patch")
    hint = "The plan is proved as a whole first. Only the cuts that hold go in."
    return Prompt("Write the patch to", write, name, hint, is_path=True)


ACTIONS: dict[keys.Key, Action] = {
    keys.PROVE: prove_ranking,
    keys.PROVE_HERE: prove_here,
    keys.PATCH: export_patch,
}
