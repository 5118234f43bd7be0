"""Every kind of source, by the name that its folders carry."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from incmap_tui.model.drawing import Drawing
from incmap_tui.model.errors import InputError
from incmap_tui.model.project import Folder, Project
from incmap_tui.sources.compile_db import SOURCE_NAME as BUILD
from incmap_tui.sources.compile_db.source import BuildSource
from incmap_tui.sources.doxygen import SOURCE_NAME as DOXYGEN
from incmap_tui.sources.doxygen.source import DoxygenSource

if TYPE_CHECKING:
    from incmap_tui.sources.interface import Source

_MOST_OPENED_AHEAD = 20
SOURCES: dict[str, Source] = {DOXYGEN: DoxygenSource(), BUILD: BuildSource(DoxygenSource())}


def source_of(folder: Folder) -> Source:
    return SOURCES[folder.source]


def _source_of_drawing(project: Project, index: int) -> Source:
    if project.docs:
        return SOURCES[BUILD]
    return source_of(project.folders[project.drawings[index].folder])


def open_drawing(project: Project, index: int) -> Drawing | None:
    if index in project.opened_drawings:
        return project.opened_drawings[index]
    return _source_of_drawing(project, index).open_drawing(project, index)


def drawn_nodes(project: Project, index: int) -> set[int]:
    if index in project.opened_drawings:
        return {node for node in project.opened_drawings[index].nodes if node is not None}
    return _source_of_drawing(project, index).drawn_nodes(project, index)


def open_drawings_ahead(project: Project) -> None:
    """For a few loose maps, so that whoever is sent the project needs no parser to show them."""
    if project.has_lists or len(project.drawings) > _MOST_OPENED_AHEAD:
        return
    for index in range(len(project.drawings)):
        with suppress(InputError):  # opening it later will say why
            if drawing := open_drawing(project, index):
                project.opened_drawings[index] = drawing
