"""A header's names with the count of their users, and the users of one name."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from incmap_tui.explorer.background.workspace import Workspace
from incmap_tui.explorer.content.base import Caption
from incmap_tui.explorer.content.lines import Line, Span
from incmap_tui.explorer.content.listing import Listing, Part
from incmap_tui.explorer.content.rows import BLANK, Link, Row, RowKey, column_titles, heading, wrap
from incmap_tui.explorer.interface.keys import Key
from incmap_tui.explorer.interface.links import ShowUse
from incmap_tui.explorer.interface.requests import Hint
from incmap_tui.explorer.interface.screen import KeyContext, PaneContext, Screen
from incmap_tui.explorer.panes.names import name_row
from incmap_tui.explorer.panes.row_builders import path_spans
from incmap_tui.explorer.screens.source import SourceScreen
from incmap_tui.model.errors import UserError
from incmap_tui.model.glyphs import bar
from incmap_tui.model.text import count_of
from incmap_tui.queries.names import NameUsers, find_name_users

_FOOTNOTE: Span = "read from the text", "dim"


def _user_parts(workspace: Workspace, header: int, users: NameUsers, name: str) -> list[Part]:
    keys, files = workspace.graph.keys, users.by_name.get(name, [])
    declared: Line = [("Declared in ", "dim"), *path_spans(workspace, header)]
    link = SourceScreen(keys[header], name=name)
    parts: list[Part] = [
        Row(declared, key=RowKey("declared"), link=link, node=header, counts_as=0),
        BLANK,
        heading(f"Used by {len(files):,} of {count_of(users.getting, 'file')}"),
    ]
    for node, line in files:
        left: Line = [("  ", ""), *path_spans(workspace, node), (f":{line}", "dim")]
        use = ShowUse(keys[node], line, name, keys[header])
        parts.append(Row(left, key=RowKey("user", keys[node]), link=use, node=node))
    return parts


@dataclass(frozen=True)
class NamesScreen(Screen):
    header: str
    name: str = ""  # for the users of this one

    key = Key(
        "names",
        "",
        "names",
        "Which of this header's names are used, and by whom?",
        lambda workspace: workspace.has_text,
    )
    meanings: ClassVar = {"follow": "Show a name's users, or its first use in a file"}

    @classmethod
    def open(cls, context: KeyContext) -> Link:
        graph, node = context.workspace.graph, context.node_under_cursor()
        if graph.is_external(node) or not context.workspace.has_text:
            raise Hint("Names are read from the text of the project's own headers.")
        return cls(graph.keys[node])

    def title(self, workspace: Workspace) -> str:
        return self.name or "Names"

    def _users(self, workspace: Workspace) -> tuple[int, NameUsers]:
        if (node := workspace.node(self.header)) is None:
            raise UserError("This file is not in the project now.")
        return node, workspace.require(find_name_users, node)

    def build_detail(self, page: PaneContext, row: Row) -> Listing | None:
        if self.name or row.key is None:
            return None
        name = str(row.key.subject)
        return Listing(
            _user_parts(page.workspace, *self._users(page.workspace), name), Caption(name)
        )

    def build(self, page: PaneContext) -> Listing:
        workspace = page.workspace
        node, users = self._users(workspace)
        if self.name:
            caption = Caption(self.name, footnote=_FOOTNOTE)
            files = users.by_name.get(self.name)
            start = RowKey("user", workspace.graph.keys[files[0].node]) if files else None
            return Listing(_user_parts(workspace, node, users, self.name), caption, start=start)
        caption = Caption(f"Names of {workspace.graph.labels[node]}", footnote=_FOOTNOTE)
        if not users.by_name:
            return Listing(wrap("It is not seen to declare any.", page.width), caption)
        title = f"Used by, of the {count_of(users.getting, 'file')} that get it"
        parts: list[Part] = [column_titles(title)]
        for name, files in users.by_name.items():
            row = name_row(workspace, node, name, len(files))
            row.left = [(bar(len(files), users.getting), "key"), *row.left]
            parts.append(row)
        return Listing(parts, caption)
