"""Reaching outside the explorer: the editor, the clipboard and files."""

from incmap_tui.explorer.actions import Action
from incmap_tui.explorer.interface import keys
from incmap_tui.explorer.interface.links import SaveText
from incmap_tui.explorer.interface.requests import (
    ActionResult,
    Copy,
    OpenEditor,
    Prompt,
    typed_path,
)
from incmap_tui.explorer.interface.screen import Pane
from incmap_tui.explorer.screens.source import SourceScreen
from incmap_tui.explorer.state.session import Explorer
from incmap_tui.sources.source_text import SourceText


def copy_path(explorer: Explorer) -> Copy:
    row, graph = explorer.row, explorer.workspace.graph
    if row and row.copied:
        text = row.copied
    elif row and row.fold and explorer.place.focus == Pane.TREE:
        text = f"{explorer.tree.prefix}{row.fold.subject}"
    else:
        node = explorer.key_context().node_under_cursor()
        text = graph.paths[node] or (graph.names if graph.is_external(node) else graph.ids)[node]
    explorer.show_message(f"Sent to the terminal's clipboard: {text}")
    return Copy(text)


def save_text(explorer: Explorer, link: SaveText) -> Prompt:
    def write(text: str) -> None:
        explorer.planner.write_export(typed_path(text), link.text.encode())
        explorer.show_message(f"Wrote {text}", "good")

    return Prompt("Write it to", write, link.name, is_path=True)


def edit(explorer: Explorer) -> ActionResult:
    text = SourceText(explorer.workspace.project, explorer.settings.source)
    row, screen = explorer.row, explorer.place.screen
    edge = row.edge if row else None
    node = edge[0] if edge else explorer.key_context().node_under_cursor()
    if row and row.line and isinstance(screen, SourceScreen):
        shown = explorer.workspace.node(screen.file)
        if shown is not None and (file := text.file_of(shown)):
            return OpenEditor(file, row.line)
    name = explorer.workspace.graph.labels[node]
    location = text.find_include(edge) if edge else None
    line = location.line if location else None
    if file := location.file if location else text.file_of(node):
        if edge and not line:
            message = f"{name} has no such #include now; it was opened at the top."
            explorer.show_message(message, "likely")
        return OpenEditor(file, line.number if line else 1)
    if line:
        hint = f"(listing; {keys.SOURCE} sets the checkout)"
        explorer.show_message(f"{name}:{line.number}: {line.text.strip()}  {hint}")
    elif explorer.settings.source:
        explorer.show_message(f"The source of {name} is not under --source.", "likely")
    else:
        message = f"The source of {name} was not found; {keys.SOURCE} sets the checkout."
        explorer.show_message(message, "likely")
    return None


ACTIONS: dict[keys.Key, Action] = {keys.EDIT: edit, keys.COPY: copy_path}
