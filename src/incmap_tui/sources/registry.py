"""Every kind of source, by the name that its folders carry."""

from incmap_tui.model.drawing import Drawing
from incmap_tui.model.project import Folder, Project
from incmap_tui.sources.doxygen import SOURCE_NAME as DOXYGEN
from incmap_tui.sources.doxygen.source import DoxygenSource
from incmap_tui.sources.interface import Source

SOURCES: dict[str, Source] = {DOXYGEN: DoxygenSource()}


def source_of(folder: Folder) -> Source:
    return SOURCES[folder.source]


def source_of_drawing(project: Project, index: int) -> Source:
    return source_of(project.folders[project.drawings[index].folder])


def open_drawing(project: Project, index: int) -> Drawing | None:
    return source_of_drawing(project, index).open_drawing(project, index)
