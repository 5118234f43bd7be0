"""Each cycle of files, components or folders, with its shortest loops."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import ClassVar

from incmap_tui.analysis.cycles import Cycle
from incmap_tui.analysis.groups import Level
from incmap_tui.analysis.tangles import GroupGraph, Loop, ShortLoops, Tangle
from incmap_tui.explorer.background.workspace import Workspace
from incmap_tui.explorer.content.base import Caption
from incmap_tui.explorer.content.lines import Line, Name, Span, squeeze
from incmap_tui.explorer.content.listing import Listing, Part, Run
from incmap_tui.explorer.content.rows import BLANK, Heading, Row, RowKey, heading, note
from incmap_tui.explorer.interface.keys import Key
from incmap_tui.explorer.interface.screen import PaneContext, Screen
from incmap_tui.explorer.panes.names import add_purposes
from incmap_tui.explorer.panes.row_builders import chain_rows, edge_row, plain_nodes
from incmap_tui.model.text import count_of, distinct_suffixes
from incmap_tui.queries.structure import list_cycles, list_short_loops

_PAIRS = RowKey("deliberate pairs")
_INCLUDES_SHOWN = 3
_LOOPS_SHOWN = 500
_LOOPS_IN_VIEW = 2  # if these name every member, a list of the members adds nothing
_CHEAPEST: Span = ("✗ ", "warning")


def cycle_parts(workspace: Workspace, cycle: Cycle) -> list[Part]:
    """Shows a cycle that a comparison has found to be new."""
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


def _fold_row(page: PaneContext, key: RowKey, text: str, indent: str = "") -> Row:
    is_open = page.is_filtered or key in page.toggled
    left: Line = [(f"{indent}{'▾' if is_open else '▸'} {text}", "dim")]
    return Row(left, key=key, fold=key, folded=not is_open)


def _loop_title(page: PaneContext, cycles: GroupGraph, loop: Loop) -> Row:
    names = cycles.names_of(loop.chain[:-1])
    if cycles.groups.level == Level.COMPONENT:
        names = distinct_suffixes(names)
    spans: list[Span] = []
    for name in (*names, names[0]):
        spans += [(" → " if spans else "", "dim"), (Name(name), "bold")]
    return Row(squeeze(spans, page.width), heading=Heading(" → ".join([*names, names[0]])))


def _loop_rows(page: PaneContext, cycles: GroupGraph, loop: Loop) -> list[Row]:
    section: Hashable = tuple(cycles.names_of(loop.chain))
    rows = [] if cycles.groups.level == Level.FILE else [_loop_title(page, cycles, loop)]
    for link in loop.links:
        includes = cycles.includes_behind(link)
        lead = [_CHEAPEST if link == loop.cheapest else ("  ", "")]
        more = None
        if len(includes) > _INCLUDES_SHOWN + 1:
            pair = " → ".join(cycles.names_of(link))
            text = f"{len(includes) - _INCLUDES_SHOWN:,} more of {pair}"
            more = _fold_row(page, RowKey(section, pair), text, "  ")
        edge_rows = (edge_row(page.workspace, edge, section, lead) for edge in includes)
        if more is None:
            rows += edge_rows
            continue
        rows += [next(edge_rows) for _ in range(_INCLUDES_SHOWN)]
        rows.append(more)
        if not more.folded:
            rows += edge_rows
    return rows


def _member_rows(page: PaneContext, cycles: GroupGraph, tangle: Tangle) -> list[Part]:
    groups, names = cycles.groups, cycles.names_of(tangle.members)
    fold = _fold_row(page, RowKey("members", names[0]), f"its {len(names):,} {groups.level}s")
    if fold.folded:
        return [fold]
    if groups.level == Level.FOLDER:
        return [fold, *(Row([("  " + name, "")], key=RowKey("member", name)) for name in names)]
    firsts = [groups.files[member][0] for member in tangle.members]
    return [fold, Run(firsts, plain_nodes(page.workspace.graph, ("members", names[0])))]


def _tangle_parts(
    page: PaneContext, cycles: GroupGraph, tangle: Tangle, short: ShortLoops
) -> list[Part]:
    count, loops = len(tangle.members), short.loops
    title = f"Cycle of {count_of(count, cycles.groups.level)}"
    if count == 1:
        title = "Includes itself"
    elif tangle.deliberate:
        title = "Deliberate pair"
    parts: list[Part] = [heading(title)]
    if len(loops) > 1 or len(loops[0].links) < count:
        parts = [heading(f"{title}; its shortest loops")]
    if len({member for loop in loops[:_LOOPS_IN_VIEW] for member in loop.chain}) < count:
        parts += _member_rows(page, cycles, tangle)
    for loop in loops[:_LOOPS_SHOWN]:
        parts += _loop_rows(page, cycles, loop)
        if cycles.groups.level == Level.FILE:
            parts.append(BLANK)
    if short.has_more or len(loops) > _LOOPS_SHOWN:
        parts.append(note("More loops are left when these are broken."))
    return parts if parts[-1] is BLANK else [*parts, BLANK]


@dataclass(frozen=True)
class CyclesScreen(Screen):
    level: Level | None = None  # by default, the smallest at which the project has a cycle

    key = Key("cycles", "o", "cycles", "Cycles of files, components or folders")
    is_tab = shows_source = True
    meanings: ClassVar = {"vary": "Cycles of files, of components, or of folders"}
    footer = ("follow", "back", "cut", "vary:level", "text", "edit")

    @classmethod
    def why_empty(cls, workspace: Workspace) -> str:
        ask = workspace.if_ready if workspace.is_small else workspace.if_asked
        for level in Level:
            cycles = ask(list_cycles, workspace.graph, level)
            if cycles is None or cycles.all:
                return ""
        assert cycles is not None
        return "No cycles." if cycles.trust.complete else "No cycles among the known includes."

    def _level(self, workspace: Workspace) -> Level:
        if self.level:
            return self.level
        levels = (n for n in Level if workspace.require(list_cycles, workspace.graph, n).all)
        return next(levels, Level.FILE)

    def next_mode(self, workspace: Workspace) -> CyclesScreen:
        levels = list(Level)
        return CyclesScreen(levels[(levels.index(self._level(workspace)) + 1) % len(levels)])

    def build(self, page: PaneContext) -> Listing:
        workspace, level = page.workspace, self._level(page.workspace)
        cycles = workspace.require(list_cycles, workspace.plan.graph, level)
        loops = workspace.require(list_short_loops, workspace.plan.graph, level)
        parts: list[Part] = []
        pair_parts: list[Part] = []
        for tangle, short in zip(cycles.all, loops, strict=True):
            found = _tangle_parts(page, cycles.graph, tangle, short)
            (pair_parts if tangle.deliberate else parts).extend(found)
        if cycles.deliberate:
            pairs = count_of(len(cycles.deliberate), "deliberate pair")
            fold = _fold_row(page, _PAIRS, f"{pairs} like x.h and x-inl.h")
            parts += [fold] if fold.folded else [fold, *pair_parts]
        if not cycles.all:
            ending = "after the cuts" if workspace.plan.cuts else "found"
            parts.append(note(f"No cycles of {level}s {ending}.", "good"))
        rows = [part for part in parts if isinstance(part, Row)]
        add_purposes(page, rows)
        cheapest = (row.key for row in rows if row.edge and row.left[0] == _CHEAPEST)
        footnote = "✗ cheapest link to break" if cycles.graph.accidental else ""
        caption = Caption(f"Cycles ({len(cycles.all):,})", f"· of {level}s", (footnote, "dim"))
        listing = Listing(parts, caption, start=next(cheapest, None))
        if page.is_filtered:
            listing.opened_by_filter = frozenset(row.fold for row in rows if row.fold)
        return listing
