"""Telling that a folder with no file list holds only some of a site's pages."""

from incmap_tui.model.file_types import is_header
from incmap_tui.model.graph import Direction
from incmap_tui.sources.doxygen.graph_scans import linked_stems
from incmap_tui.sources.doxygen.site_builder import SiteBuilder


def draws_unsaved_includers(site: SiteBuilder) -> bool:
    """No page links to a `.map` file, so a mirror has only SVGs and the maps inside its pages."""
    for graph in site.graph_files:
        if graph.stale or graph.direction != Direction.INCLUDED_BY or graph.file.endswith(".map"):
            continue
        if any(stem not in site.files for stem in linked_stems(site, graph) or ()):
            return True
    return False


def lacks_includers(site: SiteBuilder) -> bool:
    """Whether it is one header alone, or a page has an included-by graph that no list explains."""
    if len(site.files) == 1:
        return any(is_header(file.name) for file in site.files.values())
    included = {key for file in site.files.values() for key in file.includes}
    return any(
        graph.direction == Direction.INCLUDED_BY and graph.root not in included
        for graph in site.shown_graphs.values()
    )
