"""Each cycle of files, with one shortest loop."""

from dataclasses import dataclass

from incmap_tui.analysis.cycles import Cycle
from incmap_tui.explorer.background.workspace import Workspace
from incmap_tui.explorer.content.base import Caption
from incmap_tui.explorer.content.listing import Listing, Part, Run
from incmap_tui.explorer.content.rows import BLANK, Row, RowKey, heading, note
from incmap_tui.explorer.interface.keys import Key
from incmap_tui.explorer.interface.screen import PaneContext, Screen
from incmap_tui.explorer.panes.row_builders import chain_rows, plain_nodes
from incmap_tui.model.text import count_of
from incmap_tui.queries.structure import list_cycles

_PAIRS = RowKey("deliberate pairs")


def cycle_parts(workspace: Workspace, cycle: Cycle) -> list[Part]:
    graph = workspace.graph
    section = graph.keys[cycle.files[0]], len(cycle.files)
    if len(cycle.files) == 1:
        title = "Includes itself"
    elif cycle.deliberate:
        title = "Deliberate pair"
    else:
        title = f"Cycle of {count_of(len(cycle.files), 'file')}; a shortest loop"
    parts: list[Part] = [heading(title), *chain_rows(workspace, cycle.chain, section)]
    if rest := cycle.files_off_chain():
        parts += [note("  also in the cycle:"), Run(rest, plain_nodes(graph, section))]
    return [*parts, BLANK]


@dataclass(frozen=True)
class CyclesScreen(Screen):
    key = Key("cycles", "o", "cycles", "Cycles")
    is_tab = shows_source = True
    footer = ("follow", "back", "cut", "text", "edit", "graph")

    @classmethod
    def why_empty(cls, workspace: Workspace) -> str:
        ask = workspace.if_ready if workspace.is_small else workspace.if_asked
        cycles = ask(list_cycles, workspace.graph)
        if cycles is None or cycles.all:
            return ""
        return "No cycles." if cycles.trust.complete else "No cycles among the known includes."

    def build(self, page: PaneContext) -> Listing:
        workspace = page.workspace
        cycles = workspace.require(list_cycles, workspace.plan.graph)
        parts = [part for cycle in cycles.accidental for part in cycle_parts(workspace, cycle)]
        if cycles.deliberate:
            is_open = page.is_filtered or _PAIRS in page.toggled
            pairs = count_of(len(cycles.deliberate), "deliberate pair")
            text = f"{'▾' if is_open else '▸'} {pairs} like x.h and x-inl.h"
            parts.append(Row([(text, "bold")], key=_PAIRS, fold=_PAIRS, folded=not is_open))
            if is_open:
                parts += [p for cycle in cycles.deliberate for p in cycle_parts(workspace, cycle)]
        if not cycles.all:
            text = "No cycles after the cuts." if workspace.plan.cuts else "No cycles found."
            parts.append(note(text, "good"))
        includes = (part.key for part in parts if isinstance(part, Row) and part.edge)
        caption = Caption(f"Cycles ({len(cycles.all):,})")
        listing = Listing(parts, caption, start=next(includes, None))
        listing.opened_by_filter = frozenset([_PAIRS] if page.is_filtered else [])
        return listing
