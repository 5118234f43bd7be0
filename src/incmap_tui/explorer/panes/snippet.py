"""The lines round an `#include`, for the detail pane."""

from itertools import dropwhile, pairwise
from typing import NamedTuple

from incmap_tui.c_text.branches import choices_of, condition_text
from incmap_tui.c_text.directives import Directive
from incmap_tui.explorer.content.base import Caption
from incmap_tui.explorer.content.lines import Line, Name, Span, keep_end, squeeze, width_of
from incmap_tui.explorer.content.listing import Listing
from incmap_tui.explorer.content.rows import Row, note, wrap_at_most
from incmap_tui.explorer.interface import keys
from incmap_tui.explorer.interface.screen import PaneContext
from incmap_tui.explorer.panes.colouring import colour
from incmap_tui.explorer.panes.names import purpose_rows, purpose_words, purposes_of
from incmap_tui.explorer.panes.row_builders import edge_row
from incmap_tui.model.graph import Edge
from incmap_tui.queries.scope import Scope
from incmap_tui.queries.source import read_include

_MOST_EACH_SIDE = 4  # lines
_COLOURED_BEFORE = 200  # lines, so that a comment that began earlier is seen to be one
_SHORTEST_PATH = 8
_ROOM_FOR_NAMES = 45
_LONGEST_CHAIN = 20  # files
_WHOLE_FILE: Line = [(str(keys.TEXT), "key"), (" whole file", "dim")]


class Snippet(NamedTuple):
    directive: Directive
    lines: list[tuple[int, Line]]  # with their numbers
    own: int  # the place among them of the directive's


class FoundSnippet(NamedTuple):
    has_text: bool
    snippet: Snippet | None


def find_snippet(scope: Scope, edge: Edge) -> FoundSnippet:
    text, directive = read_include(scope, edge)
    if text is None or directive is None:
        return FoundSnippet(text is not None, None)
    own = next(place for place, line in enumerate(text.lines) if line.number == directive.line)
    first = max(own - _MOST_EACH_SIDE, 0)
    start = 0 if own <= _COLOURED_BEFORE else first
    lines = text.lines[start : own + _MOST_EACH_SIDE + 1]
    numbered = list(zip((line.number for line in lines), colour(lines), strict=True))
    return FoundSnippet(True, Snippet(directive, numbered[first - start :], own - first))


def condition_words(directive: Directive) -> str:
    """Say under which `#if`s an include stands, or return "" if it stands under none."""
    text = condition_text([choices_of(directive.branch)])
    return f"under {text}" if text else ""


def _shortened(line: Line, width: int) -> Line:
    """A line that is too long loses its indent; an include, then, the start of its path."""
    spans = [span for span in line if span[0]]
    if width_of(spans) > width:
        spans = list(dropwhile(lambda span: span[0].isspace(), spans))
        spans[:1] = [(text.lstrip(), style) for text, style in spans[:1]]
    for place, (text, style) in enumerate(spans):
        if style == "path" and (excess := width_of(spans[: place + 1]) - width) > 0:
            spans[place] = (
                text[0] + keep_end(text[1:], max(len(text) - excess - 1, _SHORTEST_PATH)),
                style,
            )
    return spans


def _code_rows(snippet: Snippet, width: int, count: int) -> list[Row]:
    first = max(0, min(snippet.own - count // 2, len(snippet.lines) - count))
    digits, rows = len(str(snippet.lines[-1][0])), []
    for number, line in snippet.lines[first : first + count]:
        is_own = number == snippet.directive.line
        lead: Span = (f"{number:>{digits}}{':' if is_own else ' '}", "heading" if is_own else "dim")
        rows.append(Row([lead, *_shortened(line, width - digits - 1)]))
    return rows


def _found(page: PaneContext, edge: Edge | None) -> FoundSnippet | None:
    workspace = page.workspace
    return workspace.if_ready(find_snippet, edge) if edge and workspace.has_text else None


def _title(page: PaneContext, edge: Edge, snippet: Snippet) -> str:
    return f"{page.workspace.graph.labels[edge[0]]}:{snippet.directive.line}"


def snippet_rows(page: PaneContext, edge: Edge | None) -> list[Row]:
    """Under a heading, with as many lines as suit the pane. Empty where there is no text."""
    found, graph = _found(page, edge), page.workspace.graph
    if edge is None or found is None or not found.has_text or not graph.is_written(edge):
        return []
    if found.snippet is None:
        text = f"No #include of it is seen in the text of {graph.labels[edge[0]]}."
        return wrap_at_most(text, page.width, 3)
    title: Line = [(Name(_title(page, edge, found.snippet)), "bold")]
    right = _WHOLE_FILE if width_of([*title, *_WHOLE_FILE]) + 3 <= page.width else _WHOLE_FILE[:1]
    rows = [Row(squeeze(title, page.width - width_of(right) - 3), right, ruled=True)]
    if condition := condition_words(found.snippet.directive):
        rows += wrap_at_most(condition, page.width, 3, "likely")
    rows += _code_rows(found.snippet, page.width, 2 if page.height < 26 else 5)
    return rows + purpose_rows(page, edge)


def chain_line_rows(page: PaneContext, chain: list[int]) -> list[Row]:
    """Give each step's `#include` and what it is for. The snippet serves for a single step."""
    workspace, graph = page.workspace, page.workspace.graph
    steps = list(pairwise(chain)) if workspace.has_text and 2 < len(chain) <= _LONGEST_CHAIN else []
    lines: dict[Edge, tuple[str, str]] = {}
    for edge in filter(graph.is_written, steps):
        found = workspace.if_ready(read_include, edge)
        if found and found.directive:
            place = f"{graph.labels[edge[0]]}:{found.directive.line}"
            lines[edge] = place, found.directive.written
    width = max((len(place) for place, _ in lines.values()), default=0)
    longest = max((len(written) for _, written in lines.values()), default=0)
    room = page.width - width - longest - 6
    keyword = "#include " if room >= _ROOM_FOR_NAMES else ""
    purposes, rows = purposes_of(workspace, lines), []
    for edge, (place, written) in lines.items():
        row = edge_row(workspace, edge, "line")
        row.left = [(f"  {place:{width}}  ", ""), (keyword, "directive"), (written, "path")]
        if edge in purposes:
            words = purpose_words(workspace, purposes[edge], room - len(keyword))
            row.left = [*row.left, (" " * (longest - len(written) + 2) + words, "dim")]
        rows.append(row)
    return rows


def snippet_pane(page: PaneContext, edge: Edge | None) -> Listing | None:
    """The snippet alone, for a low pane beneath an answer."""
    found = _found(page, edge)
    if edge is None or found is None or found.snippet is None:
        return None
    condition = condition_words(found.snippet.directive)
    rows = [note(condition, "likely")] if condition else []
    rows += _code_rows(found.snippet, page.width, max(page.height - len(rows), 1))
    footnote = f"{keys.TEXT} whole file · {keys.NEXT_PANE} details"
    title = _title(page, edge, found.snippet)
    purpose = purposes_of(page.workspace, [edge]).get(edge)
    words = purpose_words(page.workspace, purpose, page.width - len(title) - 6) if purpose else ""
    return Listing(rows, Caption(title, words and f"· {words}", (footnote, "dim")))
