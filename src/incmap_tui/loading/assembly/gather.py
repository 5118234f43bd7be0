"""The order in which one site's sources are read."""

from incmap_tui.loading.assembly import documents, graphs, sheets, spellings
from incmap_tui.loading.assembly.facts import Facts
from incmap_tui.loading.inventory import Stock
from incmap_tui.model.progress import Progress


def gather(stock: Stock, progress: Progress) -> Facts:
    facts = Facts(stock)
    documents.sort_by_content(facts, progress)
    listed_names = documents.read_index(facts)
    documents.read_pages(facts, listed_names, progress)
    if facts.has_lists:
        for stem, name in listed_names.items():
            file = facts.file(stem)
            if name and not file.name:
                file.name = file.shown = name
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
    facts.whole = facts.whole or (
        stock.browsed and facts.has_lists and not facts.read["exported graphs"]
    )
    if stock.other_graphs:
        facts.read["class, call and directory graphs (left out)"] = stock.other_graphs
    return facts
