"""The proved patch as a diff, from which edits can be dropped before it is written."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from incmap_tui.explorer.background.patch_jobs import ProvedPatch
from incmap_tui.explorer.background.workspace import Workspace
from incmap_tui.explorer.content.base import Caption
from incmap_tui.explorer.content.lines import wrap_text
from incmap_tui.explorer.content.listing import Listing
from incmap_tui.explorer.content.rows import BLANK, Row, RowKey, heading, note, wrap
from incmap_tui.explorer.interface import keys
from incmap_tui.explorer.interface.screen import Pane, PaneContext, Screen
from incmap_tui.explorer.panes.row_builders import action_row, edge_row
from incmap_tui.explorer.screens.patch_diff import cut_remark, diff_rows
from incmap_tui.model.graph import Edge
from incmap_tui.model.proofs import unknown_summary
from incmap_tui.model.text import count_of

_LEFT_OUT = RowKey("left out")


def _next_step(page: PaneContext) -> list[Row]:
    queue = page.workspace.proof_queue
    job, patch = queue.wanted, queue.wanted_patch
    if patch:
        rows = [action_row(keys.PATCH, "Write it to a file…")] if patch.cuts else []
        if not (job.cuts or job.moves):
            title = "Search again, adding includes and forward declarations too"
            rows.append(action_row(keys.PATCH_WITH_MOVES, title))
        return rows
    work = "the plan as a whole" if job.cuts else "the best patch of all includes"
    work = "what is left" if job.dropped else work
    if queue.is_proving_wanted:
        text = f"Proving {work}. You can browse meanwhile; {keys.PATCH} comes back here."
        return wrap(text, page.width, "")
    return [action_row(keys.PATCH, f"Prove {work}, so that it can be written")]


def _headline_rows(page: PaneContext, proved: ProvedPatch) -> list[Row]:
    patch = proved.patch
    text = "No cut goes into the patch."
    if patch.cuts:
        change = page.workspace.unit.change(patch.total, patch.total_after)
        text = f"{count_of(len(patch.cuts), 'cut')}, proved together: {change}"
    rows = wrap(text, page.width, "bold")
    rows += wrap(str(patch.times), page.width) if patch.times else []
    rows += wrap(patch.public_offer, page.width) if patch.public_share else []
    for text in unknown_summary(proved.proofs):
        rows += wrap(text, page.width, "likely")
    return rows


def _explained(page: PaneContext, edge: Edge, section: str, texts: list[str]) -> list[Row]:
    lines = (line for text in texts for line in wrap_text(text, page.width - 4))
    return [edge_row(page.workspace, edge, section), *(note(f"    {line}") for line in lines)]


def _cut_rows(page: PaneContext, proved: ProvedPatch, diff: list[Row]) -> Iterator[Row]:
    """Those that the diff does not say all about."""
    workspace, patch = page.workspace, proved.patch
    removed = {row.edge for row in diff if row.right}
    dropped = sorted(proved.job.dropped | workspace.proof_queue.wanted.dropped)
    for edge in dict.fromkeys([*patch.cuts, *dropped]):
        notes = list(patch.cuts[edge].notes) if edge in patch.cuts else []
        if notes or edge not in removed:
            first, *rest = _explained(page, edge, "cuts", notes)
            first.right = cut_remark(workspace, patch, edge)
            yield from (first, *rest)


def _left_out_rows(page: PaneContext, proved: ProvedPatch) -> list[Row]:
    patch = proved.patch
    reasons = {
        proof.edge: patch.left_out.get(proof.edge) or f"{proof.verdict}: {proof.brief}"
        for proof in proved.proofs
        if proof.edge not in patch.cuts
    }
    # A search leaves out many; of a plan, the user will miss each one.
    starts_open = bool(proved.job.cuts) or not patch.cuts
    is_open = page.is_filtered or starts_open != (_LEFT_OUT in page.toggled)
    text = f"{'▾' if is_open else '▸'} {len(reasons):,} left out"
    rows = [BLANK, Row([(text, "bold")], key=_LEFT_OUT, fold=_LEFT_OUT, folded=not is_open)]
    for edge, reason in reasons.items() if is_open else ():
        rows += _explained(page, edge, "left out", [reason])
    return rows if reasons else []


@dataclass(frozen=True)
class PatchScreen(Screen):
    panes = (Pane.MAIN,)
    meanings: ClassVar = {
        "cut": "Drop this edit from the patch, or restore it",
        "patch": "Write the patch; after a drop, first prove what is left",
    }
    footer = ("patch:write", "cut:drop", "follow", "back", "text", "edit", "filter")

    def title(self, workspace: Workspace) -> str:
        return "Patch"

    def keeps_cursor(self, before: Screen) -> bool:
        return isinstance(before, PatchScreen)

    def build(self, page: PaneContext) -> Listing:
        workspace, queue = page.workspace, page.workspace.proof_queue
        proved = queue.proved
        if not (proved and proved.job.before_drops == queue.wanted.before_drops):
            return Listing(_next_step(page), Caption("Patch"))
        diff = diff_rows(workspace, proved.patch)
        rows = [*_headline_rows(page, proved), *_next_step(page), BLANK, *diff]
        if cuts := list(_cut_rows(page, proved, diff)):
            rows += [BLANK, heading("Notes on the cuts"), *cuts]
        rows += [*_left_out_rows(page, proved), BLANK, *wrap(" ".join(proved.caveats), page.width)]
        ending = "" if queue.wanted_patch else "· changed, and not proved yet"
        return Listing(rows, Caption("Patch", ending))
