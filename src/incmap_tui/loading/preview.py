"""A site made from file names alone, to browse while the real one is indexed."""

from incmap_tui.loading.inventory import Inventory, file_and_twin, graph_role
from incmap_tui.model import stems
from incmap_tui.model.graph import GRAPH_SUFFIXES, Graph
from incmap_tui.model.site import DrawingRef, Folder, Site, file_key
from incmap_tui.model.text import base_name, clean


def preview(inventory: Inventory) -> Site:
    """Files with their decoded names and their maps; no paths and no edges."""
    rows = []
    stocks = [stock for stock in inventory.stocks if stock.is_doxygen_output]
    for folder, stock in enumerate(stocks):
        found = {stem for stem in (*stock.pages, *stock.xml) if "_8" in stem}
        found.update(role[0] for role in map(graph_role, stock.graphs) if role)
        rows += [(name, folder, stem) for stem in found if (name := stems.decode(stem))]
    rows.sort()
    drawings = []
    for node, (_, folder, stem) in enumerate(rows):
        graphs = stocks[folder].graphs
        for direction, suffix in GRAPH_SUFFIXES.items():
            if files := graphs.get(stem + suffix):
                file, twin = file_and_twin(files)
                drawings.append(
                    DrawingRef(folder, file, "", twin, node, "", direction, 0, False, False)
                )
    ids, blanks = [name for name, _, _ in rows], [""] * len(rows)
    graph = Graph(
        keys=[file_key(folder, stem) for _, folder, stem in rows],
        ids=ids,
        names=list(map(base_name, ids)),
        labels=ids,
        paths=blanks,
        stems=[stem for _, _, stem in rows],
        briefs=blanks,
        file_count=len(rows),
        known=bytes(len(rows)),
        includes=[()] * len(rows),
        origins=[b""] * len(rows),
        whole=False,
    )
    folders = [Folder(s.path, clean(base_name(s.path)), s.browsed, "") for s in stocks]
    return Site(graph, folders, drawings, blanks, indexed=False)
