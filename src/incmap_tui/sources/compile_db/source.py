"""A build behind the `Source` interface. Its drawings are those of its docs."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from incmap_tui.model.drawing import Drawing
from incmap_tui.model.graph import Direction
from incmap_tui.model.project import NO_NODE, Project

if TYPE_CHECKING:
    from incmap_tui.sources.directives import SourceLine
    from incmap_tui.sources.interface import Source


class BuildSource:
    def __init__(self, docs_source: Source) -> None:
        self._docs_source = docs_source

    def open_drawing(self, project: Project, index: int) -> Drawing | None:
        assert project.docs is not None
        drawing = self._docs_source.open_drawing(project.docs, index)
        if drawing is None:
            return None
        boxes = []
        for box in drawing.boxes:
            node = NO_NODE if box.node is None else project.doc_nodes[box.node]
            boxes.append(box._replace(node=None if node == NO_NODE else node))
        return replace(drawing, boxes=boxes)

    def drawn_nodes(self, project: Project, index: int) -> set[int]:
        assert project.docs is not None
        drawn = self._docs_source.drawn_nodes(project.docs, index)
        return {project.doc_nodes[node] for node in drawn} - {NO_NODE}

    def find_unloaded_drawing(
        self, project: Project, node: int, direction: Direction
    ) -> str | None:
        return None

    def read_listing(self, project: Project, node: int) -> list[SourceLine]:
        return []
