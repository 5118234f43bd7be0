"""The order in which one site's sources are read."""

from incmap_tui.loading.assembly import documents, file_index, graphs, sheets, spellings
from incmap_tui.loading.assembly.facts import Facts
from incmap_tui.loading.inventory import Stock
from incmap_tui.model.progress import Progress
from incmap_tui.model.stems import SOURCE_SUFFIXES


def _has_every_file(facts: Facts) -> bool:
    if not facts.stock.browsed or facts.read["exported graphs"]:
        return False
    lost = {note.path for note in facts.notes if note.level == "warning"}
    if lost and any(
        facts.full_path(path) in lost
        for stem, path in facts.stock.pages.items()
        if stem not in facts.files
    ):
        return False
    # By default only headers have listings, so listings alone may lack every source file.
    files = facts.files.values()
    return any(
        file.documented
        or (
            file.listed and file.key in facts.stock.listings and file.name.endswith(SOURCE_SUFFIXES)
        )
        for file in files
    )


def gather(stock: Stock, progress: Progress) -> Facts:
    facts = Facts(stock)
    documents.sort_by_content(facts, progress)
    listed_names = file_index.read(facts)
    documents.read_pages(facts, listed_names, progress)
    file_index.apply(facts, listed_names)
    documents.read_xml(facts, progress)
    documents.read_listings(facts, progress)
    sheets.list_sheets(facts, progress)
    if not (listed_names or stock.listings):
        graphs.probe_for_pageless(facts)
    bare_maps = graphs.read_graphs(facts, progress)
    if not stock.browsed:
        documents.name_from_neighbours(facts)
    spellings.resolve_unlinked(facts)
    graphs.recover_edges(facts, bare_maps, progress)
    facts.whole = facts.whole or _has_every_file(facts)
    if stock.other_graphs:
        facts.read["class, call and directory graphs (left out)"] = stock.other_graphs
    return facts
