"""The left pane for a few maps: one line for each."""

from dataclasses import replace
from operator import itemgetter

from incmap_tui.explorer.content.lines import FolderPrefix, Line, Name
from incmap_tui.explorer.content.rows import Row, RowKey
from incmap_tui.explorer.interface.links import OpenMap
from incmap_tui.explorer.panes.row_builders import link_to_drawing
from incmap_tui.model.graph import Direction, Graph
from incmap_tui.model.project import NO_NODE, Project
from incmap_tui.model.text import base_name, folder_of

FILES = "files"  # the section of the keys of the tree's files and maps


def key_of_map(project: Project, link: OpenMap) -> RowKey:
    """A file's key; for the second of its two maps, with the direction."""
    node = project.graph.by_key.get(link.subject) if isinstance(link.subject, str) else None
    has_both = node is not None and all(node in own for own in project.own_drawings)
    is_second = has_both and link.direction == Direction.INCLUDED_BY
    return RowKey(FILES, (link.subject, link.direction) if is_second else link.subject)


def map_rows(project: Project, graph: Graph, prefix: str) -> list[Row]:
    """In the order of their files' paths."""
    found = []
    for index, ref in enumerate(project.drawings):
        if ref.root in graph.excluded:
            continue
        node, link = None if ref.root == NO_NODE else ref.root, link_to_drawing(project, index)
        title = project.drawing_title(index)
        folder = "" if node is None else folder_of(graph.location(node).removeprefix(prefix))
        remark = "included by" if ref.direction else "stale" if ref.stale else ""
        nearest = folder and f"{base_name(folder)}/"  # the detail pane has the whole path
        left: Line = [(Name(title), ""), (" ", ""), (FolderPrefix(nearest), "dim")]
        row = Row(left, [(remark, "dim")], key=key_of_map(project, link), node=node)
        row.link = replace(link, as_drawn=False)  # so that the user's grouping stays
        found.append(((folder.lower(), title.lower(), ref.direction), row))
    return [row for _, row in sorted(found, key=itemgetter(0))]
