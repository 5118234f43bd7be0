"""A build behind the `Source` interface. Its drawings are those of its docs."""

import os
from dataclasses import replace

from incmap_tui.model.drawing import Drawing
from incmap_tui.model.project import NO_NODE, Folder, Project
from incmap_tui.model.text import from_here
from incmap_tui.sources.compile_db.with_docs import with_docs
from incmap_tui.sources.interface import Loading, Source


class BuildSource(Source):
    def __init__(self, docs_source: Source) -> None:
        self._docs_source = docs_source

    def load(self, loading: Loading) -> None:
        if loading.is_baseline or not loading.settings.builds:
            return
        from incmap_tui.sources.compile_db.load import load_build

        docs, on_preview = loading.project, loading.on_preview
        if docs is None:
            loading.project = load_build(loading.settings, loading.progress, on_preview)
            return
        if on_preview:
            on_preview(replace(docs, is_partial=True))
        build = load_build(loading.settings, loading.progress, None)
        if docs.drawings and not (docs.has_lists or docs.checkout):
            named = self._docs_source.with_checkout(loading, docs, build.checkout)
            docs = replace(named, notes=docs.notes)
        loading.project = with_docs(build, docs)

    def describe(self, project: Project, folder: Folder) -> str:
        return f"{folder.version}; ids start at {from_here(project.checkout)}"

    def file_of(self, project: Project, node: int) -> str | None:
        return os.path.normpath(os.path.join(project.checkout, project.graph.location(node)))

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
