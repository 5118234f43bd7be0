"""Comparing a scan fairly with an export that has no languages, views or skipped branches.

Release 2b3978f wrote those. It weighed all branches in one language, and had only one view.
"""

from dataclasses import replace

from incmap_tui.model.graph import Edge, Graph, Known
from incmap_tui.model.units import BYTES, LINES

_SUFFIXES_NOT_READ = (".S", ".sx", ".mpp", ".mxx", ".hp", ".txx")
OLDER_EXPORT_NOTE = (
    "The baseline is an older export, so both sides count every #if branch. Export it again."
)


def is_older_export(old: Graph, new: Graph) -> bool:
    is_weighed_scan = {BYTES.name, LINES.name} <= old.weights.keys() and not old.compilations
    return is_weighed_scan and not old.skipped and bool(new.skipped)


def _bare_name(graph: Graph, node: int) -> str:
    return graph.ids[node].strip("<>").rpartition("/")[2].lower()


def _has_same_lines(graph: Graph, other: Graph, node: int) -> bool:
    same = other.by_id[graph.ids[node]]
    return graph.weights[LINES.name][node] == other.weights[LINES.name][same]


def _read_differently(graph: Graph, other: Graph) -> list[Edge]:
    """List the includes that the other graph lacks, though nobody has changed their lines."""
    found = []
    for source in graph.nodes():
        same = other.by_id.get(graph.ids[source])
        if same is None:
            continue
        ids = {other.ids[target] for target in other.includes[same]}
        names = {_bare_name(other, target) for target in other.includes[same]}
        # The export may lack an include that is named by a macro.
        is_untouched = other.known[same] != Known.ALL and _has_same_lines(graph, other, source)
        for target in graph.includes[source]:
            is_same_line = (
                graph.is_external(source) or is_untouched or _bare_name(graph, target) in names
            )
            if is_same_line and graph.ids[target] not in ids:
                found.append((source, target))
    return found


def _weights_like(old: Graph, new: Graph) -> dict[str, list[int | None]]:
    """Give the export's weights to outside headers, and to files with as many lines as then."""
    weights = {unit.name: list(new.weights[unit.name]) for unit in (BYTES, LINES)}
    for node in new.nodes():
        same = old.by_id.get(new.ids[node])
        if same is not None and (new.is_external(node) or _has_same_lines(new, old, node)):
            for unit in weights.keys() & old.weights.keys():
                weights[unit][node] = old.weights[unit][same]
    return weights


def on_equal_terms(old: Graph, new: Graph) -> tuple[Graph, Graph]:
    """Return both graphs without what differs only because of how they were read."""
    unread = [
        node
        for node in new.files()
        if new.ids[node].endswith(_SUFFIXES_NOT_READ) and new.ids[node] not in old.by_id
    ]
    plain = replace(new, skipped={}, root_views={}, edge_views={}, weights=_weights_like(old, new))
    plain = plain.without(_read_differently(new, old)).excluding(unread)
    return old.without(_read_differently(old, new)), plain
