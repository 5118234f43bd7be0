"""`incmap layers`: one map, row by row."""

import os
import sys
from collections.abc import Iterator

from incmap_tui.analysis.reach import layer_rows
from incmap_tui.analysis.selection import find_file, without_globs
from incmap_tui.cli.context import Context
from incmap_tui.loading.discovery import find_docs
from incmap_tui.loading.files import MAX_FILE_BYTES
from incmap_tui.loading.load import load_site
from incmap_tui.loading.pictures import open_picture
from incmap_tui.model.drawing import Box, Drawing, Picture
from incmap_tui.model.errors import InputError, UserError
from incmap_tui.model.graph import Direction, Graph
from incmap_tui.model.site import Site
from incmap_tui.model.stems import C_FAMILY_SUFFIXES
from incmap_tui.model.text import count_of
from incmap_tui.views.coverage import cut_off_note


def run(context: Context) -> int:
    target: str = context.args.target
    if target == "-":
        return _run_on_stdin(context)
    if os.path.isdir(target):
        raise InputError(target, "a folder: name one map, or a FILE with --docs")
    exists = os.path.lexists(target)
    names_a_source = target.lower().endswith(C_FAMILY_SUFFIXES)
    if context.args.docs or context.args.demo:
        if pictures := _open(context.site, _drawings_in(context.site, target) if exists else []):
            return _print(context, context.site, pictures)
        if names_a_source or not exists:
            return _run_on_file(context, target)
    elif names_a_source and _docs_at_hand():
        return _run_on_file(context, target)
    return show_all(context, context.load([target]), target)


def _docs_at_hand() -> bool:
    try:
        return bool(find_docs())
    except UserError:
        return False


def _drawings_in(site: Site, path: str) -> list[int]:
    wanted = os.path.abspath(path)
    return [
        index
        for index, ref in enumerate(site.drawings)
        if any(
            os.path.join(site.folders[ref.folder].path, file) == wanted
            for file in (ref.file, ref.twin)
        )
    ]


def _run_on_stdin(context: Context) -> int:
    import tempfile

    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "stdin")
        with open(path, "wb") as file:
            file.write(sys.stdin.buffer.read(MAX_FILE_BYTES + 1))
        try:
            site = load_site([path])
        except InputError as error:
            raise InputError("standard input", error.cause) from error
        site.notes[:] = [note._replace(path="standard input") for note in site.notes]
        context.report_notes(site)
        return show_all(context, site, "standard input")


def show_all(context: Context, site: Site, source: str) -> int:
    """Every map in one file; for a page or an XML file with none, rows of our own."""
    graph = site.graph
    pictures = _open(site, list(range(len(site.drawings))))
    if not pictures:
        roots = [
            node for node in graph.files() if graph.includes[node] and not graph.included_by[node]
        ]
        described = [node for node in graph.files() if graph.paths[node] and graph.includes[node]]
        if len(roots or described) != 1:
            raise InputError(source, "holds no map: name a FILE in it, and give it as --docs")
        pictures = [(own_picture(graph, (roots or described)[0], Direction.INCLUDES), None)]
    return _print(context, site, pictures)


def _open(site: Site, drawings: list[int]) -> list[tuple[Picture, int | None]]:
    return [(picture, index) for index in drawings if (picture := open_picture(site, index))]


def _run_on_file(context: Context, text: str) -> int:
    site, node = context.site, find_file(context.graph, text)
    direction = Direction(context.args.included_by)
    index = None if context.args.full else site.own_drawing(node, direction)
    pictures = _open(site, [] if index is None else [index])
    return _print(context, site, pictures or [(own_picture(context.graph, node, direction), None)])


def own_picture(graph: Graph, root: int, direction: Direction) -> Picture:
    """The whole graph from one file, as boxes with no coordinates."""
    nodes = [node for row in layer_rows(graph.neighbours(direction), root) for node in row]
    box_of = {node: box for box, node in enumerate(nodes)}
    edges = {
        (box_of[source], box_of[target]): origin
        for source, target, origin in graph.edges_with_origins()
        if source in box_of and target in box_of
    }
    drawing = Drawing(graph.location(root), [Box(number) for number in range(1, len(nodes) + 1)])
    return Picture(drawing, direction, nodes, [graph.names[node] for node in nodes], edges)


def _print(context: Context, site: Site, pictures: list[tuple[Picture, int | None]]) -> int:
    graph = without_globs(site.graph, context.args.exclude)
    maps = [_Layers(site, graph, picture, index) for picture, index in pictures]
    if not context.args.json:
        context.say(
            line for number, layers in enumerate(maps) for line in layers.lines(first=not number)
        )
    elif len(maps) == 1:
        context.say_json(maps[0].fields())
    else:
        context.say_json(maps[0].fields() | {"maps": [layers.fields() for layers in maps]})
    return 0


class _Layers:
    def __init__(self, site: Site, graph: Graph, picture: Picture, index: int | None) -> None:
        self.graph, self.picture = graph, picture
        self.ref = None if index is None else site.drawings[index]
        self.cut_off = cut_off_note(graph, picture, self.ref) if self.ref else ""
        drawing, root = picture.drawing, picture.nodes[0]
        self.root = drawing.title or (None if root is None else graph.location(root))
        self.shown = {box for box, node in enumerate(picture.nodes) if node not in graph.excluded}
        rows = drawing.rows or layer_rows(picture.neighbours(picture.direction), 0)
        self.rows = [[box for box in row if box in self.shown] for row in rows]

    def _id(self, box: int) -> str | None:
        node = self.picture.nodes[box]
        return None if node is None else self.graph.ids[node]

    def fields(self) -> dict[str, object]:
        picture, boxes = self.picture, self.picture.drawing.boxes
        return {
            "root": self.root,
            "direction": picture.direction.name.lower(),
            "direction_assumed": bool(self.ref and self.ref.direction_guessed),
            "drawn_by_doxygen": bool(picture.drawing.rows),
            "cut_off": self.cut_off or None,
            "layers": [
                [
                    {
                        "number": boxes[box].number,
                        "name": picture.names[box],
                        "href": boxes[box].href,
                        "box": boxes[box].rect,
                        "id": self._id(box),
                    }
                    for box in row
                ]
                for row in (self.rows if picture.drawing.root_drawn else self.rows[1:])
            ],
            "edges": [
                {
                    "source": boxes[source].number,
                    "target": boxes[target].number,
                    "evidence": origin.evidence,
                    "source_id": self._id(source),
                    "target_id": self._id(target),
                }
                for (source, target), origin in sorted(picture.edges.items())
                if source in self.shown and target in self.shown
            ],
        }

    def lines(self, *, first: bool) -> Iterator[str]:
        picture = self.picture
        if not first:
            yield ""
        count = f"{len(self.shown):,} {'box' if len(self.shown) == 1 else 'boxes'}"
        yield (
            f"{self.root or '(unnamed root)'} {picture.direction.words}: "
            f"{count} in {count_of(len(self.rows), 'row')}"
        )
        if self.ref and self.ref.direction_guessed:
            yield "The map does not show its direction; it is taken as an include graph."
        if not picture.drawing.rows:
            yield "These rows are incmap's own, not a drawing of Doxygen's."
        if self.cut_off:
            yield f"Doxygen's drawing: {self.cut_off}."
        for number, row in enumerate(self.rows, 1):
            yield f"\nRow {number} ({len(row)})"
            for box in row:
                node = picture.nodes[box]
                yield "  " + (
                    self.graph.labels[node]
                    if node is not None
                    else picture.names[box] or "(unnamed)"
                )
