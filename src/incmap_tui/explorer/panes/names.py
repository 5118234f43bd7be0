"""Rows about names: what an include is for, and who uses a header. No pane waits for them."""

from collections.abc import Iterable
from itertools import islice

from incmap_tui.explorer.background.workspace import Workspace
from incmap_tui.explorer.content.lines import Line, Name
from incmap_tui.explorer.content.rows import Row, RowKey, heading, note, wrap_at_most
from incmap_tui.explorer.interface.links import ShowNames, ShowUse
from incmap_tui.explorer.interface.screen import PaneContext
from incmap_tui.model.file_types import is_source
from incmap_tui.model.graph import Direction, Edge
from incmap_tui.model.purposes import NAMES_UNKNOWN, Purpose, UsedName
from incmap_tui.model.text import count_of
from incmap_tui.queries.dependencies import count_dependencies
from incmap_tui.queries.names import find_name_users, find_purpose, find_purposes

PURPOSE = "purpose"  # the section of the rows under an `#include`
_MOST_NAMES_IN_A_ROW = 4
_MOST_ROWS_EXPLAINED = 300
_FILES_READ_UNASKED = 150
_NAMES_SHOWN = 5


def purpose_words(workspace: Workspace, purpose: Purpose, width: int) -> str:
    """Say what an include is for, with as many names as fit."""
    graph = workspace.graph

    def label(file_id: str) -> str:
        return graph.labels[graph.by_id[file_id]] if file_id in graph.by_id else file_id

    wordings = (purpose.words(shown, label) for shown in range(_MOST_NAMES_IN_A_ROW, 1, -1))
    return next((words for words in wordings if len(words) <= width), purpose.words(1, label))


def _link_to_use(workspace: Workspace, includer: int, used: UsedName) -> ShowUse:
    graph, owner = workspace.graph, workspace.graph.by_id.get(used.owner)
    declarer = "" if owner is None or graph.is_external(owner) else graph.keys[owner]
    return ShowUse(graph.keys[includer], used.line, used.word, declarer)


def purpose_rows(page: PaneContext, edge: Edge) -> list[Row]:
    """Say what an include is for. Several names make a fold, which has a row for each."""
    workspace, keys = page.workspace, page.workspace.graph.keys
    if edge[0] == edge[1]:
        return [note("it includes itself")]
    purpose = workspace.when_idle(find_purpose, edge)
    if purpose is None:
        return [note("for …")]
    if not purpose.used:
        return [note(purpose.words() or NAMES_UNKNOWN)]
    key = RowKey(PURPOSE, (keys[edge[0]], keys[edge[1]]))
    if not purpose.used[1:]:
        rows = wrap_at_most(purpose_words(workspace, purpose, page.width), page.width, 2, "")
        rows[0].key, rows[0].link = key, _link_to_use(workspace, edge[0], purpose.used[0])
        return rows
    is_open = key in page.toggled
    words = purpose_words(workspace, purpose, page.width - 2)
    rows = wrap_at_most(f"{'▾' if is_open else '▸'} {words}", page.width, 2, "")
    rows[0].key, rows[0].fold, rows[0].folded = key, key, not is_open
    for used in purpose.used if is_open else ():
        left: Line = [("  ", ""), (Name(used.name), "")]
        link = _link_to_use(workspace, edge[0], used)
        name_key = RowKey(PURPOSE, (key.subject, used.name))
        rows.append(Row(left, [(f" line {used.line}", "dim")], key=name_key, link=link))
    return rows


def purposes_of(workspace: Workspace, edges: Iterable[Edge]) -> dict[Edge, Purpose]:
    """Return what the first of some includes are for, or nothing until that has been read."""
    of_others = (edge for edge in edges if edge[0] != edge[1])  # a file has its own names anyway
    written = dict.fromkeys(filter(workspace.graph.is_written, of_others))
    if not (written and workspace.has_text):
        return {}
    return workspace.when_idle(find_purposes, tuple(islice(written, _MOST_ROWS_EXPLAINED))) or {}


def add_purposes(page: PaneContext, parts: Iterable[object]) -> None:
    """Write beside each row of an include what it is for."""
    rows = [part for part in parts if isinstance(part, Row) and part.edge]
    purposes = purposes_of(page.workspace, (row.edge for row in rows if row.edge))
    for row in rows:
        if row.edge in purposes:
            room = page.width - len(row.text) - sum(len(text) for text, _ in row.right) - 3
            row.aside = purpose_words(page.workspace, purposes[row.edge], room)


def name_row(workspace: Workspace, header: int, name: str, users: int) -> Row:
    left: Line = [(f"{users:5,} ", "" if users else "dim"), (Name(name), "" if users else "dim")]
    return Row(left, key=RowKey("name", name), link=ShowNames(workspace.graph.keys[header], name))


def declared_name_rows(page: PaneContext, node: int) -> list[Row]:
    """List a header's most used names. Where many files get it, only offer to."""
    workspace, graph = page.workspace, page.workspace.graph
    is_header = not (graph.is_external(node) or is_source(graph.names[node]))
    if not (is_header and graph.included_by[node] and workspace.has_text):
        return []
    counts = workspace.if_ready(count_dependencies, graph, node, Direction.INCLUDED_BY)
    users = None
    if counts and counts.in_all <= _FILES_READ_UNASKED:
        users = workspace.when_idle(find_name_users, node)
    key, link = RowKey("all names"), ShowNames(graph.keys[node])
    if users is None:
        return [Row([("Its names, and who uses them…", "heading")], key=key, link=link)]
    if not users.by_name:
        return []
    title, column = "Its names", f"used by, of {count_of(users.getting, 'file')}"
    if len(f"{title}  {column}") > page.width:
        column = f"used by, of {users.getting:,}"
    rows = [heading(title, right=column)]
    for name, files in islice(users.by_name.items(), _NAMES_SHOWN):
        rows.append(name_row(workspace, node, name, len(files)))
    if (more := len(users.by_name) - _NAMES_SHOWN) > 0:
        rows.append(Row([(f"{'':6}and {more:,} more…", "dim")], key=key, link=link))
    return rows
