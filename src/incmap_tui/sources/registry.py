"""Every kind of source, by the name that its folders carry, in the order in which they load."""

from incmap_tui.model.drawing import Drawing
from incmap_tui.model.project import SCAN, Folder, Project
from incmap_tui.sources import compile_db, doxygen, exported
from incmap_tui.sources.compile_db.source import BuildSource
from incmap_tui.sources.doxygen.source import DoxygenSource
from incmap_tui.sources.interface import Source
from incmap_tui.sources.scan.source import ScanSource

SOURCES: dict[str, Source] = {
    doxygen.SOURCE_NAME: DoxygenSource(),
    SCAN: ScanSource(),
    exported.SOURCE_NAME: exported.ExportSource(),
    compile_db.SOURCE_NAME: BuildSource(DoxygenSource()),
}


def source_of(folder: Folder) -> Source:
    return SOURCES[folder.source]


def _source_of_drawing(project: Project, index: int) -> Source:
    # Docs that are laid over a build are drawn by the build, whose folder is the last.
    return source_of(project.folders[-1 if project.docs else project.drawings[index].folder])


def open_drawing(project: Project, index: int) -> Drawing | None:
    return _source_of_drawing(project, index).open_drawing(project, index)


def drawn_nodes(project: Project, index: int) -> set[int]:
    return _source_of_drawing(project, index).drawn_nodes(project, index)
