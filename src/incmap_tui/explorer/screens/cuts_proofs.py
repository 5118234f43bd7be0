"""A cut's verdict: as a column, and in full in the detail pane."""

from incmap_tui.explorer.background.workspace import Workspace
from incmap_tui.explorer.content.base import Caption
from incmap_tui.explorer.content.lines import Span, Style
from incmap_tui.explorer.content.listing import Listing, Part, Run
from incmap_tui.explorer.content.rows import BLANK, heading, note, wrap
from incmap_tui.explorer.interface.screen import PaneContext
from incmap_tui.explorer.panes.row_builders import plain_nodes
from incmap_tui.model.graph import Edge
from incmap_tui.model.proofs import Proof, Verdict

_STYLES: dict[Verdict, Style] = {
    Verdict.REMOVABLE: "good",
    Verdict.MOVABLE: "key",
    Verdict.CHANGES_CODE: "warning",
    Verdict.NEEDED: "dim",
    Verdict.UNKNOWN: "likely",
}
_MEANINGS = {
    Verdict.REMOVABLE: "The line can go.",
    Verdict.MOVABLE: "It can go, once the files that relied on it have it.",
    Verdict.CHANGES_CODE: "It compiles without it, but not to the same code or types.",
    Verdict.NEEDED: "It does not compile without it.",
    Verdict.UNKNOWN: "The check could not be made.",
}


def verdict_span(workspace: Workspace, edge: Edge) -> Span:
    queue = workspace.proof_queue
    if edge == queue.current:
        return " proving…", "dim"
    proof = queue.proofs.get(edge)
    if proof is None:
        return "", ""
    left = f" {workspace.figure(proof.saves)} left," if proof.add_to else ""
    return f"{left} {proof.verdict}", _STYLES[proof.verdict]


def describe_proof(page: PaneContext, proof: Proof) -> Listing:
    workspace, (source, target) = page.workspace, proof.edge
    graph, queue = workspace.graph, workspace.proof_queue
    parts: list[Part] = [
        *wrap(graph.ids[source] + (f":{proof.line}" if proof.line else ""), page.width, "", "/"),
        *wrap(f"→ {graph.ids[target]}", page.width, "", "/"),
        BLANK,
        *wrap(_MEANINGS[proof.verdict], page.width, "bold"),
    ]
    if proof.verdict.works:
        left = " after the move" if proof.add_to else ""
        parts += wrap(f"It saves {workspace.unit.amount(proof.saves)}{left}.", page.width, "")
    if proof.add_to:
        nodes = [graph.by_id[file] for file in proof.add_to if file in graph.by_id]
        parts += [BLANK, heading("Add it to", len(proof.add_to))]
        parts.append(Run(nodes, plain_nodes(graph, "add to")))
        parts += [note(f"  {file}", "") for file in proof.add_to if file not in graph.by_id]
    if not proof.verdict.works:
        parts += [BLANK, *wrap(proof.reason, page.width, "warning")]
    if proof.remedy:
        parts += [BLANK, *wrap(proof.remedy, page.width, "")]
    patch = queue.patch_for(workspace.plan)
    if patch and proof.edge in patch.left_out:
        text = f"Not in the patch: {patch.left_out[proof.edge]}"
        parts += [BLANK, *wrap(text, page.width, "warning")]
    if proof.verdict.works:
        parts += [BLANK, *wrap(" ".join([f"Checked: {proof.reason}.", *queue.caveats]), page.width)]
    return Listing(parts, Caption(proof.verdict.capitalize()))
