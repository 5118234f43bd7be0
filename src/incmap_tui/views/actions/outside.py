"""The keys that reach outside the explorer: clipboard, editor and reload."""

from incmap_tui.views.actions.common import (
    node_under_cursor,
)
from incmap_tui.views.effects import Copy, Edit, Effect, Reload
from incmap_tui.views.explorer import Action, Explorer


def copy(explorer: Explorer) -> Effect | None:
    row, graph = explorer.row, explorer.session.base
    if row and isinstance(row.fold, str) and explorer.place.focus == "tree":
        text = explorer.panes.tree.prefix + row.fold
    elif (node := node_under_cursor(explorer)) is not None:
        text = graph.names[node] if graph.is_external(node) else graph.location(node)
    else:
        return None
    explorer.say(f"Sent to the terminal's clipboard: {text}")
    return Copy(text)


def edit(explorer: Explorer) -> Effect | None:
    from incmap_tui.loading.sources import Sources

    graph = explorer.session.base
    sources = Sources(explorer.session.site, explorer.settings.source)
    edge = explorer.edge_under_cursor()
    node = edge[0] if edge else node_under_cursor(explorer)
    if node is None:
        return None
    spot = sources.find_include(edge) if edge else None
    file = spot.file if spot else sources.file_of(node)
    if file:
        if edge and not (spot and spot.line):
            explorer.say(
                f"{graph.labels[node]} has no such #include now; it was opened at the top.",
                "likely",
            )
        return Edit(file, spot.line.number if spot and spot.line else 1)
    if spot and spot.line:
        explorer.say(
            f"{graph.labels[node]}:{spot.line.number}: {spot.line.text.strip()}  (listing; "
            "--source DIR to edit)"
        )
    else:
        where = (
            "is not under --source"
            if explorer.settings.source
            else "was not found; start with --source DIR"
        )
        explorer.say(f"The source of {graph.labels[node]} {where}.", "likely")
    return None


ACTIONS: dict[str, Action] = {
    "copy": copy,
    "edit": edit,
    "reload": lambda explorer: Reload(),
}
