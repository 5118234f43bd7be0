"""Proving cuts, alone or as a patch."""

from functools import partial

from incmap_tui.explorer.actions import Action
from incmap_tui.explorer.actions.plan import edge_under_cursor
from incmap_tui.explorer.background.patch_jobs import PatchJob
from incmap_tui.explorer.background.workspace import Workspace
from incmap_tui.explorer.interface import keys
from incmap_tui.explorer.interface.requests import ActionResult, Hint
from incmap_tui.explorer.screens.cuts import CutsScreen, CutsView
from incmap_tui.explorer.state.session import Explorer
from incmap_tui.model.advice import Remedy
from incmap_tui.model.graph import Edge
from incmap_tui.model.proofs import Proof
from incmap_tui.model.text import count_of
from incmap_tui.queries.advice import rank_advice
from incmap_tui.queries.cuts import rank_cuts


def require_build(explorer: Explorer, work: str = "Proving") -> None:
    if not explorer.settings.builds or not explorer.workspace.graph.compilations:
        raise Hint(f"{work} runs the compiler, so it needs a build: {keys.BUILD} reads one.")
    if explorer.loader.progress:
        raise Hint("Wait until loading has ended.")


def require_idle_build(explorer: Explorer, work: str) -> None:
    require_build(explorer, work)
    if explorer.workspace.proof_queue.left or explorer.workspace.proof_queue.deferred:
        raise Hint(f"Proving would spoil the times: wait for it, or {keys.PROVE} stops it.")


def _show_outcome(explorer: Explorer, text: str, proofs: list[Proof], *, is_good: bool) -> None:
    """The line is short, so the reasons stay in the detail pane."""
    if unknown := [proof for proof in proofs if proof.is_unknown]:
        remedy = next((proof.remedy for proof in unknown if proof.remedy), "The detail says why.")
        text = f"{text} {len(unknown):,} unknown. {remedy}"
    explorer.show_message(text, "good" if is_good and not unknown else "warning")


def _ranked_edges(workspace: Workspace, screen: CutsScreen) -> list[Edge]:
    view, limit = screen.shown(workspace), screen.limit(workspace)
    if view != CutsView.ADVICE:
        question = workspace.plan, limit, view == CutsView.WITH_ROLES
        return [cut.edge for cut in workspace.require(rank_cuts, *question).cuts]
    found = workspace.require(rank_advice, workspace.plan, limit).rows
    if not (rows := [advice for advice in found if advice.remedy != Remedy.SPLIT]):
        raise Hint(f"No advice here can be proved; {keys.VARY} on the cuts screen ranks all cuts.")
    workspace.proof_queue.allow_replacing(advice.edge for advice in rows if advice.replaces)
    return [advice.edge for advice in rows]


def _start_proving(explorer: Explorer, screen: CutsScreen) -> None:
    queue, ranked = explorer.workspace.proof_queue, _ranked_edges(explorer.workspace, screen)

    def report() -> None:
        proofs = [queue.proofs[edge] for edge in ranked if edge in queue.proofs]
        working = sum(proof.verdict.works for proof in proofs)
        text = f"Proved {count_of(len(ranked), 'cut')}; {working:,} can go."
        _show_outcome(explorer, text, proofs, is_good=True)

    queue.prove_in_turn(ranked, report)


def prove_ranking(explorer: Explorer) -> ActionResult:
    workspace, here = explorer.workspace, explorer.place.screen
    queue = workspace.proof_queue
    if queue.left or queue.deferred:
        again = keys.PATCH if queue.is_proving_wanted else keys.PROVE
        queue.stop()
        explorer.show_message(f"Proving has stopped. {again} goes on from there.")
        return None
    require_build(explorer)
    screen = here if isinstance(here, CutsScreen) and here.view != CutsView.UNUSED else CutsScreen()
    workspace.tasks.allow_retries()  # the ranking may have been cancelled
    queue.start_when_ready(partial(_start_proving, explorer, screen))
    return None if screen is here else screen


def _report_proof(explorer: Explorer, edge: Edge) -> None:
    proof, labels = explorer.workspace.proof_queue.proofs[edge], explorer.workspace.graph.labels
    text = f"{labels[edge[0]]} → {labels[edge[1]]}: {proof.verdict}; {proof.brief}"
    explorer.show_message(text, "good" if proof.verdict.works else "warning")


def _report_patch(explorer: Explorer) -> None:
    proved = explorer.workspace.proof_queue.proved
    assert proved is not None
    job, patch, proofs, _ = proved
    held = count_of(len(patch.cuts), "cut")
    held += f" of {len(job.cuts):,}" if len(patch.cuts) < len(job.cuts) else ""
    change = explorer.workspace.unit.change(patch.total, patch.total_after)
    text = f"Proved as a whole, with {held}: {change}." if patch.cuts else "The patch is empty."
    is_whole = len(patch.cuts) >= max(len(job.cuts) - len(job.dropped), 1)
    _show_outcome(explorer, text, proofs, is_good=is_whole)


def prove_patch(explorer: Explorer, job: PatchJob) -> None:
    queue = explorer.workspace.proof_queue
    queue.want(job)
    if not queue.is_proving_wanted:
        queue.prove_next(job, partial(_report_patch, explorer))


def prove_here(explorer: Explorer) -> None:
    require_build(explorer)
    workspace, edge = explorer.workspace, explorer.row.edge if explorer.row else None
    if workspace.plan.cuts and (edge is None or edge in workspace.plan.cuts):
        prove_patch(explorer, PatchJob.of(workspace.plan))
    else:
        edge, screen = edge_under_cursor(explorer), explorer.place.screen
        rows = screen.advice(workspace) if isinstance(screen, CutsScreen) else []
        if any(advice.edge == edge and advice.remedy == Remedy.SPLIT for advice in rows):
            raise Hint("A split is not proved, and goes into no patch: make it, and build.")
        workspace.proof_queue.allow_replacing(advice.edge for advice in rows if advice.replaces)
        workspace.proof_queue.prove_next(edge, partial(_report_proof, explorer, edge))


ACTIONS: dict[keys.Key, Action] = {
    keys.PROVE: prove_ranking,
    keys.PROVE_HERE: prove_here,
}
