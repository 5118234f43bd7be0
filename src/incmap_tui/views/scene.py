"""One graph as the node list shows it: a drawing's boxes, or the site's nodes in rows of our own.

Its *items* are box indexes in the first case and nodes in the second.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property

from incmap_tui.analysis.reach import Reach, depths, layer_rows, reach
from incmap_tui.loading.pictures import open_picture
from incmap_tui.model.drawing import Picture
from incmap_tui.model.errors import InputError
from incmap_tui.model.graph import Adjacency, Direction, Edge, Graph, Known, Origin
from incmap_tui.model.progress import Progress, reporting
from incmap_tui.model.site import DrawingRef
from incmap_tui.views.coverage import cut_off_note
from incmap_tui.views.links import SCENE, drawing_key
from incmap_tui.views.navigation import GROUPINGS, Place
from incmap_tui.views.session import Session, if_ready

_PICTURE_WAIT = 0.15  # seconds; the first one also imports lxml


@dataclass(eq=False)
class Scene:
    graph: Graph
    direction: Direction
    root: int
    below: Adjacency
    above: Adjacency
    rows: list[list[int]]
    depth_of: dict[int, int]
    picture: Picture | None = None
    ref: DrawingRef | None = None
    row_of: dict[int, int] = field(default_factory=dict)  # every item that is shown

    def node(self, item: int) -> int | None:
        return self.picture.nodes[item] if self.picture else item

    def item(self, node: int) -> int | None:
        item = self._box_of.get(node) if self.picture else node
        return item if item in self.row_of else None

    @cached_property
    def _box_of(self) -> dict[int | None, int]:
        return {node: box for box, node in enumerate(self.picture.nodes if self.picture else ())}

    @cached_property
    def _has_likely_edges(self) -> bool:
        if self.picture:
            return max(self.picture.edges.values(), default=Origin.PAGE).evidence == "likely"
        return bool(self.graph.likely_edges)

    def key(self, item: int) -> Hashable:
        node = self.node(item)
        return SCENE, item if node is None else self.graph.keys[node]

    def item_of(self, key: Hashable) -> int | None:
        if not (isinstance(key, tuple) and len(key) >= 2 and key[0] == SCENE):
            return None
        if isinstance(key[1], int):
            return key[1] if self.picture and key[1] in self.row_of else None
        node = self.graph.by_key.get(key[1])
        return None if node is None else self.item(node)

    def is_outsider(self, item: int) -> bool:
        """Unnamed or external: what the hide key hides."""
        node = self.node(item)
        if node is not None:
            return self.graph.is_external(node) and item != self.root
        assert self.picture is not None
        return item != self.root and not (
            self.picture.drawing.boxes[item].stem and self.picture.names[item]
        )

    def label(self, item: int) -> str:
        node = self.node(item)
        if node is not None:
            return self.graph.labels[node]
        assert self.picture is not None
        name = self.picture.names[item]
        return "(unnamed)" if name is None else f"<{name}>" if self.is_outsider(item) else name

    def origin(self, parent: int, child: int) -> Origin:
        edge = self.direction.edge(parent, child)
        return self.picture.edges[edge] if self.picture else self.graph.origin(edge)

    def edge(self, parent: int, child: int) -> Edge | None:
        """The site's edge behind a step, if it has one."""
        above, below = self.node(parent), self.node(child)
        if above is None or below is None:
            return None
        edge = self.direction.edge(above, below)
        return edge if self.graph.has_edge(edge) else None

    def parent(self, item: int) -> int | None:
        """The step before it on a shortest way from the root."""
        wanted = self.depth_of.get(item, 0) - 1
        nearer = (other for other in self.above[item] if self.depth_of.get(other) == wanted)
        if self.picture:
            return min(nearer, key=lambda other: self.origin(other, item), default=None)
        return next(nearer, None)

    def is_likely(self, item: int) -> bool:
        """Whether only likely edges tie it to the rest."""
        if item == self.root or not self._has_likely_edges:
            return False
        origins = [
            self.origin(other, item) for other in self.above[item][:64] if other in self.row_of
        ]
        return bool(origins) and min(origins).evidence == "likely"


def _placed(scene: Scene, progress: Progress) -> Scene:
    for number, row in enumerate(reporting(scene.rows, "Laying out rows", progress, every=1)):
        scene.row_of.update(dict.fromkeys(row, number))
    return scene


def _drawn_scene(graph: Graph, picture: Picture, ref: DrawingRef, progress: Progress) -> Scene:
    below = picture.neighbours(picture.direction)
    rows = picture.drawing.rows or layer_rows(below, 0)
    rows = [
        [box for box in row if not box or picture.nodes[box] not in graph.excluded] for row in rows
    ]
    if graph.excluded:
        below = [
            [box for box in boxes if picture.nodes[box] not in graph.excluded] for boxes in below
        ]
    above = picture.neighbours(picture.direction.flipped)
    scene = Scene(graph, picture.direction, 0, below, above, rows, depths(below, [0]), picture, ref)
    return _placed(scene, progress)


def _own_scene(graph: Graph, root: int, direction: Direction, progress: Progress) -> Scene:
    below, above = graph.neighbours(direction), graph.neighbours(direction.flipped)
    rows, depth_of = layer_rows(below, root, progress), depths(below, [root], progress=progress)
    return _placed(Scene(graph, direction, root, below, above, rows, depth_of), progress)


class Subject:
    """What a place on the map screen is about."""

    def __init__(self, session: Session, place: Place) -> None:
        self.session, self.place = session, place

    @cached_property
    def drawing(self) -> int | None:
        site, key = self.session.site, self.place.subject
        if key.startswith("map:"):
            return next((i for i in site.spare_drawings if drawing_key(site, i) == key), None)
        node = self.session.node(key)
        return None if node is None else site.own_drawing(node, self.place.direction)

    @cached_property
    def node(self) -> int | None:
        if self.drawing is None:
            return self.session.node(self.place.subject)
        root = self.session.site.drawings[self.drawing].root
        return root if root >= 0 else None

    @property
    def title(self) -> str:
        if self.node is not None:
            return self.session.base.labels[self.node]
        return "" if self.drawing is None else self.session.site.drawing_title(self.drawing)

    def drawn(self) -> Scene | InputError | None:
        session, index = self.session, self.drawing
        if index is None:
            return None

        def build(progress: Progress) -> Scene | InputError | None:
            try:
                picture = open_picture(session.site, index)
            except InputError as error:
                return error
            ref = session.site.drawings[index]
            return _drawn_scene(session.base, picture, ref, progress) if picture else None

        return session.jobs.need(("drawn", index), build, wait=_PICTURE_WAIT)

    def scene(self) -> Scene | None:
        drawn, graph, node = self.drawn(), self.session.graph, self.node
        if isinstance(drawn, Scene) and (node is None or self._prefers(drawn, node)):
            return drawn
        if node is None:
            return None
        direction = self.place.direction
        key = "own rows", graph, node, direction
        return self.session.site_wide(key, lambda p: _own_scene(graph, node, direction, p))

    def _prefers(self, drawn: Scene, node: int) -> bool:
        if self.place.full:
            return False
        # By depth or as a tree the site's graph is fuller, unless it lacks the unnamed boxes.
        by_rows = GROUPINGS[self.place.variant % len(GROUPINGS)] == "rows"
        return (
            by_rows or self.session.base.known[node] < Known.ALL or not self.session.site.has_lists
        )

    def reach(self) -> Reach | None:
        """The truth behind the drawing, if it is known yet."""
        graph, node, direction = self.session.graph, self.node, self.place.direction
        if node is None:
            return None
        key = "reach", graph, node, direction
        return if_ready(
            lambda: self.session.site_wide(
                key, lambda p: reach(graph, [node], direction, progress=p)
            )
        )

    def cut_off(self, scene: Scene) -> str:
        picture, ref, base = scene.picture, scene.ref, self.session.base
        if picture is None or ref is None:
            return ""
        key = "cut off", self.drawing
        note = if_ready(
            lambda: self.session.site_wide(key, lambda p: cut_off_note(base, picture, ref, p))
        )
        return note or ""
