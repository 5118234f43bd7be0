"""The left pane for a few maps: each under the folders of its file."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from incmap_tui.explorer.content.lines import Line, Name, width_of
from incmap_tui.explorer.content.rows import Row, RowKey
from incmap_tui.explorer.interface.links import OpenMap
from incmap_tui.explorer.panes.row_builders import link_to_drawing
from incmap_tui.model.graph import Direction, Graph
from incmap_tui.model.project import NO_NODE, Project
from incmap_tui.model.text import common_folder

# These are the sections of the keys of the tree's rows. A map's is that of a file.
FILES, FOLDERS = "files", "folders"
_INDENT = 2


class PlacedMap(NamedTuple):
    folder: str  # with its final slash, or empty
    title: str
    row: Row


def folder_row(name: str, path: str, count: int, indent: int, *, is_open: bool) -> Row:
    key = RowKey(FOLDERS, path)
    text = f"{' ' * indent}{'▾' if is_open else '▸'} {name}"
    return Row(
        [(text, "bold"), ("" if is_open else f" {count:,}", "dim")],
        key=key,
        fold=key,
        folded=not is_open,
        counts_as=0 if is_open else count,
    )


def key_of_map(project: Project, link: OpenMap) -> RowKey:
    """A file's key; for the second of its two maps, with the direction."""
    node = project.graph.by_key.get(link.subject) if isinstance(link.subject, str) else None
    has_both = node is not None and all(node in own for own in project.own_drawings)
    is_second = has_both and link.direction == Direction.INCLUDED_BY
    return RowKey(FILES, (link.subject, link.direction) if is_second else link.subject)


def place_maps(project: Project, graph: Graph, prefix: str) -> list[PlacedMap]:
    """Lists the maps by path. Those of a folder come before those of its subfolders."""
    found = []
    for index, ref in sorted(enumerate(project.drawings), key=lambda each: each[1].direction):
        if ref.root in graph.excluded:
            continue
        node, link = None if ref.root == NO_NODE else ref.root, link_to_drawing(project, index)
        path = project.drawing_title(index) if node is None else graph.location(node)
        folder, slash, title = path.removeprefix(prefix).rpartition("/")
        remark = "included by" if ref.direction else "stale" if ref.stale else ""
        row = Row([], [(remark, "dim")], key=key_of_map(project, link), node=node)
        row.link = replace(link, as_drawn=False)  # so that the user's grouping stays
        found.append(PlacedMap(folder + slash, title, row))
    return sorted(found, key=lambda each: (each.folder.split("/"), each.title.lower()))


def map_rows(
    maps: list[PlacedMap],
    is_open: Callable[[str], bool],
    shared_width: int = 0,
    above: str = "",
    indent: int = 0,
) -> Iterator[Row]:
    """Yields the tree below the folder `above`. A chain of single folders takes one line.

    A folder's only map shares that line, if the two fit in `shared_width`.
    """

    def next_folder(each: PlacedMap) -> str:
        name, slash, _ = each.folder.removeprefix(above).partition("/")
        return name + slash

    for name, group in groupby(maps, next_folder):
        inside = list(group)
        if not name:
            for _, title, row in inside:
                yield replace(row, left=[(" " * indent, ""), (Name(title), "")])
            continue
        path = common_folder(each.folder for each in inside) or above + name
        shown = path.removeprefix(above)
        _, title, row = inside[0]
        shared: Line = [(" " * indent, ""), (shown, "bold"), (Name(title), "")]
        if len(inside) == 1 and width_of([*shared, *row.right]) < shared_width:
            yield replace(row, left=shared)
            continue
        yield folder_row(shown, path, len(inside), indent, is_open=is_open(path))
        if is_open(path):
            yield from map_rows(inside, is_open, shared_width, path, indent + _INDENT)
