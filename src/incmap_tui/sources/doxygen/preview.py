"""A project made from file names alone, to browse while the real one is indexed."""

from incmap_tui.model.graph import Graph
from incmap_tui.model.project import DrawingRef, Folder, Project
from incmap_tui.model.text import base_name, clean
from incmap_tui.sources.doxygen import SOURCE_NAME, stems
from incmap_tui.sources.doxygen.inventory import Inventory
from incmap_tui.sources.doxygen.site_files import file_and_twin, graph_role


def make_preview(inventory: Inventory) -> Project:
    """Files with their decoded names and their maps; no paths and no edges."""
    sites = [site for site in inventory.sites if site.is_doxygen_output]
    files = []
    for folder, site in enumerate(sites):
        found = {stem for stem in (*site.pages, *site.xml) if "_8" in stem}
        found.update(role.stem for role in map(graph_role, site.graphs) if role)
        files += [(name, folder, stem) for stem in found if (name := stems.decode(stem))]
    files.sort()
    drawings = []
    for node, (_, folder, stem) in enumerate(files):
        for direction, suffix in stems.GRAPH_SUFFIXES.items():
            if graph_files := sites[folder].graphs.get(stem + suffix):
                file, twin = file_and_twin(graph_files)
                drawings.append(
                    DrawingRef(folder=folder, file=file, twin=twin, root=node, direction=direction)
                )
    folders = [
        Folder(source=SOURCE_NAME, path=s.path, label=clean(base_name(s.path)), browsed=s.browsed)
        for s in sites
    ]
    folder_keys = [folder.key for folder in folders]
    ids, blanks = [name for name, _, _ in files], [""] * len(files)
    graph = Graph(
        keys=[folder_keys[folder] + stem for _, folder, stem in files],
        ids=ids,
        names=list(map(base_name, ids)),
        labels=ids,
        paths=blanks,
        source_ids=[stem for _, _, stem in files],
        briefs=blanks,
        kinds=bytes(len(files)),
        known=bytes(len(files)),
        includes=[()] * len(files),
        origins=[b""] * len(files),
    )
    return Project(
        graph=graph,
        folders=folders,
        node_folders=[folder for _, folder, _ in files],
        drawings=drawings,
        listings=blanks,
        hrefs=blanks,
        indexed=False,
    )
