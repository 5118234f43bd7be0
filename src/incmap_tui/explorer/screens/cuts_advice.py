"""A view of the cuts screen: what to do about each include, and in the detail pane how."""

from collections import defaultdict
from collections.abc import Iterator

from incmap_tui.c_text.lines import lines_of
from incmap_tui.explorer.background.workspace import Workspace
from incmap_tui.explorer.content.base import Caption
from incmap_tui.explorer.content.lines import Line, Name, Span
from incmap_tui.explorer.content.listing import Listing, Part
from incmap_tui.explorer.content.rows import BLANK, Row, RowKey, heading, note, wrap
from incmap_tui.explorer.interface.links import ShowUse
from incmap_tui.explorer.interface.screen import PaneContext
from incmap_tui.explorer.panes.row_builders import edge_row, path_spans
from incmap_tui.explorer.screens.cuts_proofs import verdict_span
from incmap_tui.model.advice import ADVICE_CAVEAT, PUBLIC_CAVEAT, Advice, Change, Remedy
from incmap_tui.queries.advice import find_advice_so_far, rank_advice

_LINES_SHOWN = 40  # of the declarations that a split moves


def advice_so_far(workspace: Workspace, limit: int) -> tuple[list[Advice], bool]:
    """Return the advice that has been found, and whether the search has ended."""
    if (found := workspace.when_idle(rank_advice, workspace.plan, limit)) is not None:
        return found.rows, True
    return (workspace.when_idle(find_advice_so_far) or {}).get(workspace.plan, []), False


def _sentence(workspace: Workspace, advice: Advice) -> list[Span]:
    graph = workspace.graph

    def label(file_id: str) -> str:
        return graph.labels[graph.by_id[file_id]] if file_id in graph.by_id else file_id

    includer, included = (graph.labels[node] for node in advice.edge)
    verb, *words = advice.sentence(includer, included, label).split(" ")
    spans: list[Span] = [(verb, "bold")]
    for word in words:  # each name can be shortened, where the row is too long
        spans += [(" ", ""), (Name(word), "")]
    return spans


def advice_row(workspace: Workspace, advice: Advice, section: str, figures: Line) -> Row:
    row = edge_row(workspace, advice.edge, section)
    row.left = [*figures, *_sentence(workspace, advice)]
    row.right = [(" public" if advice.is_public else "", "dim"), *row.right]
    if advice.remedy != Remedy.SPLIT:
        row.right = [*row.right, verdict_span(workspace, advice.edge)]
    return row


def _file_row(workspace: Workspace, file_id: str, line: int) -> Row:
    graph, node = workspace.graph, workspace.graph.by_id.get(file_id)
    if node is None:
        return note(f"{file_id}:{line}", "")
    left: Line = [*path_spans(workspace, node), (f":{line}", "dim")]
    return Row(left, key=RowKey("change", file_id), link=ShowUse(graph.keys[node], line), node=node)


def _added_rows(changes: list[Change], width: int) -> Iterator[Row]:
    for line in (line for change in changes for line in lines_of(change.added) if line.strip()):
        text = f"+ {line.expandtabs(4)}"
        yield from wrap(text, width, "good") if len(text) > width else [note(text, "good")]


def _new_header_rows(advice: Advice, text: list[Change], width: int) -> list[Row]:
    lines = list(_added_rows(text, width))
    if (more := len(lines) - _LINES_SHOWN) > 0:
        lines[_LINES_SHOWN:] = [note(f"  and {more:,} more lines")]
    return [BLANK, heading("The new header"), *wrap(advice.new_header, width, ""), *lines]


def describe_advice(page: PaneContext, advice: Advice) -> Listing:
    workspace, graph = page.workspace, page.workspace.graph
    by_file: dict[str, list[Change]] = defaultdict(list)
    for change in advice.changes:
        by_file[change.file].append(change)
    new_text = by_file.pop(advice.new_header, [])
    saving = f"It saves {workspace.unit.amount(advice.net_saves)}"
    if advice.net_saves < advice.saves:
        saving += f", of the {workspace.figure(advice.saves)} that the include costs"
    if condition := graph.conditions.get(advice.edge):
        saving += f", but only under {condition}"
    parts: list[Part] = [
        *wrap("".join(text for text, _ in _sentence(workspace, advice)) + ".", page.width, "bold"),
        *wrap(f"{saving}.", page.width, ""),
        *(wrap(PUBLIC_CAVEAT, page.width, "likely") if advice.is_public else ()),
        BLANK,
        heading("Files to change", len(by_file)),
    ]
    for file_id, changes in by_file.items():
        is_includer = file_id == graph.ids[advice.edge[0]]
        line = advice.line if is_includer else changes[0].line
        parts.append(_file_row(workspace, file_id, line))
        if is_includer:
            parts.append(note(f"- #include {advice.spelling}", "warning"))
            parts += [note(f"- {lines}", "warning") for lines in advice.moved_lines]
        for change in changes:
            if change.added and change.line != line:
                parts.append(note(f"before line {change.line}:"))
                line = change.line
            parts += _added_rows([change], page.width)
    if new_text:
        parts += _new_header_rows(advice, new_text, page.width)
    parts += [BLANK, *wrap(ADVICE_CAVEAT, page.width)]
    return Listing(parts, Caption(advice.remedy.capitalize()))
