"""A build's graph, with the drawings, briefs and pages of its docs."""

from dataclasses import replace

from incmap_tui.model.graph import Graph
from incmap_tui.model.matching import match_nodes
from incmap_tui.model.project import NO_NODE, Note, Project
from incmap_tui.model.text import base_name, count_of, ends_with_path


def _match(docs: Graph, build: Graph) -> dict[int, int]:
    matched = match_nodes(docs, build)
    taken = set(matched.values())
    for node in docs.externals():
        # To Doxygen, a header that it does not document is an external, even the project's own.
        name = docs.names[node]
        namesakes = build.files_by_id_ending.get(base_name(name), ())
        fits = [n for n in namesakes if ends_with_path(build.ids[n], name) and n not in taken]
        if node not in matched and len(fits) == 1:
            matched[node] = fits[0]
    return matched


def with_docs(build: Project, docs: Project) -> Project:
    matched = _match(docs.graph, build.graph)
    graph = build.graph
    keys, briefs, stems = list(graph.keys), list(graph.briefs), list(graph.source_ids)
    hrefs, files = list(build.hrefs), docs.graph.files()
    for node in filter(matched.__contains__, files):
        own = matched[node]
        keys[own] = docs.graph.keys[node]  # so the user's place among the docs carries over
        briefs[own], stems[own] = docs.graph.briefs[node], docs.graph.source_ids[node]
        hrefs[own] = docs.hrefs[node]
    drawings = [
        ref._replace(root=matched.get(ref.root, NO_NODE), title=docs.drawing_title(index))
        for index, ref in enumerate(docs.drawings)
    ]
    notes = [*build.notes, *docs.notes]
    if files and (unread := sum(node not in matched for node in files)):
        cause = f"{count_of(unread, 'documented file')} that the build does not read"
        notes.append(
            Note("warning" if unread == len(files) else "skipped", docs.folders[0].path, cause)
        )
    return replace(
        build,
        graph=replace(graph, keys=keys, briefs=briefs, source_ids=stems),
        folders=[*docs.folders, *build.folders],
        node_folders=[len(docs.folders)] * len(graph),
        drawings=drawings,
        hrefs=hrefs,
        read=build.read | docs.read,
        notes=notes,
        docs=docs,
        doc_nodes=[matched.get(node, NO_NODE) for node in range(len(docs.graph))],
    )
