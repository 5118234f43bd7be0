"""A fuzzy search over files, for the find key and for questions that need a second file."""

from collections.abc import Callable

from incmap_tui.analysis.search import MAX_MATCHES
from incmap_tui.explorer.background.workspace import Workspace
from incmap_tui.explorer.content.base import Caption
from incmap_tui.explorer.content.listing import Listing, Part, Run
from incmap_tui.explorer.content.rows import BLANK, Link, Row, RowKey, note
from incmap_tui.explorer.interface.requests import Picker
from incmap_tui.explorer.panes.row_builders import name_span, node_kind
from incmap_tui.explorer.panes.unnamed import guess_rows
from incmap_tui.model.graph import Direction
from incmap_tui.model.text import folder_of
from incmap_tui.queries.search import index_files, index_reached_files

_WIDTH = 74
_INDEX_WAIT = 10.0  # seconds; it takes a fraction of one, and there is nothing to show without it


def pick_file(
    workspace: Workspace,
    title: str,
    link_for: Callable[[int], Link],
    reached_from: tuple[int, Direction] | None = None,
) -> Picker:
    graph = workspace.graph
    if reached_from:
        index = workspace.wait_for(_INDEX_WAIT, index_reached_files, *reached_from)
    else:
        index = workspace.wait_for(_INDEX_WAIT, index_files)

    def draw(node: int, key: RowKey) -> Row:
        folder = folder_of(workspace.short_path(node))
        left = [name_span(graph, node)]
        return Row(left, [(folder, "dim")], key=key, node=node, link=link_for(node))

    def build(query: str) -> Listing:
        found = index.find(query)
        footnote = (
            f"the {'best' if query else 'first'} {MAX_MATCHES}" if len(found) == MAX_MATCHES else ""
        )
        run = Run(found, node_kind(graph, "found", draw))
        caption = Caption(footnote=(footnote, "dim"))
        guesses = guess_rows(workspace, _WIDTH, None, query) if workspace.is_small else []
        parts: list[Part] = [run] if found else []
        if guesses:
            # Letters scattered over a long name are a worse match than a guess.
            is_named = found and query.lower() in graph.labels[found[0]].lower()
            parts = [*parts, BLANK, *guesses] if is_named else [*guesses, *parts]
        return Listing(parts or [note("Nothing matches.")], caption)

    return Picker(title, build)
