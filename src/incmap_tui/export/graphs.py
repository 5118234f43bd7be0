"""A graph as JSON, dot, Mermaid, GraphML or CSV."""

from __future__ import annotations

import csv
import io
import json
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, cast

from incmap_tui.model.evidence import FORCED, Origin
from incmap_tui.model.graph import EXPORT_VERSION, WHOLE_PROJECT, Edge, Graph, Kind, Known

if TYPE_CHECKING:
    import networkx as nx

NodeLink = dict[str, Any]


def node_link(
    graph: Graph, nodes: Iterable[int] | None = None, *, system_headers: bool = False
) -> NodeLink:
    """The whole graph or a part of it, in networkx's node-link form."""
    chosen = graph.nodes() if nodes is None else sorted(nodes)
    inside = set(chosen)
    edges = sorted(e for e in graph.edges_with_origins() if e[0] in inside and e[1] in inside)
    data: NodeLink = {
        "directed": True,
        "multigraph": False,
        "graph": {
            "format": "incmap-graph",
            "version": EXPORT_VERSION,
            "whole": graph.whole and nodes is None,
        },
        "nodes": [_node_fields(graph, node, inside) for node in chosen],
        "edges": [
            _edge_fields(graph, (source, target), origin) for source, target, origin in edges
        ],
    }
    if WHOLE_PROJECT in graph.forcings:
        data["graph"]["may_be_forced"] = graph.forcings[WHOLE_PROJECT]._asdict()
    if graph.skipped:
        data["graph"]["languages"] = list(graph.skipped)
    if graph.compilations:
        return data | _build_fields(graph, inside)
    if graph.has_system_headers and not system_headers:
        return _with_system_apart(graph, data)
    return data


def _with_system_apart(graph: Graph, data: NodeLink) -> NodeLink:
    """A scan's standard headers are this machine's. They serve only a baseline's costs."""
    parts: NodeLink = {"nodes": [], "edges": [], "system_nodes": [], "system_edges": []}
    for node in data["nodes"]:
        is_inside = graph.is_folded(graph.by_id[node["id"]])
        parts["system_nodes" if is_inside else "nodes"].append(node)
    for edge in data["edges"]:
        is_inside = graph.is_external(graph.by_id[edge["source"]])
        parts["system_edges" if is_inside else "edges"].append(edge)
    return data | parts


def _build_fields(graph: Graph, exported: set[int]) -> NodeLink:
    """What each command of a build reads, so that a baseline's costs are exact."""
    numbers: dict[int, int] = {}
    compilations = []
    for root, compiler, read in graph.compilations:
        if root in exported:
            kept = (variant for variant in read if graph.variants[variant].node in exported)
            places = [numbers.setdefault(variant, len(numbers)) for variant in kept]
            compilations.append(
                {"source": graph.ids[root], "compiler": compiler, "variants": places}
            )
    variants = [
        {
            "id": graph.ids[variant.node],
            "bytes": variant.bytes,
            "lines": variant.lines,
            "includes": [graph.ids[node] for node in variant.includes if node in exported],
        }
        for variant in map(graph.variants.__getitem__, numbers)
    ]
    return {"variants": variants, "compilations": compilations}


def _node_fields(graph: Graph, node: int, exported: set[int]) -> dict[str, object]:
    known = Known(graph.known[node]) if exported.issuperset(graph.includes[node]) else Known.SOME
    fields: dict[str, object] = {
        "id": graph.ids[node],
        "kind": Kind(graph.kinds[node]).name.lower(),
        "name": graph.names[node],
        "path": graph.paths[node] or None,
        "stem": graph.source_ids[node] or None,
        "includes_known": known.name.lower(),
    }
    if node in graph.root_views:
        fields["view"] = graph.root_views[node]
    if node in graph.forcings:
        fields["may_be_forced"] = graph.forcings[node]._asdict()
    if graph.weights:
        fields["weights"] = {unit: weights[node] for unit, weights in sorted(graph.weights.items())}
    return fields


def _edge_fields(graph: Graph, edge: Edge, origin: Origin) -> dict[str, object]:
    fields: dict[str, object] = {
        "source": graph.ids[edge[0]],
        "target": graph.ids[edge[1]],
        "evidence": origin.evidence.word,
    }
    if edge in graph.lines:
        fields["line"] = graph.lines[edge]
    if edge in graph.conditions:
        fields["conditional"], fields["condition"] = True, graph.conditions[edge]
    if skipped := [language for language, edges in graph.skipped.items() if edge in edges]:
        fields["skipped_in"] = skipped
    if (views := graph.edge_views.get(edge)) is not None:
        fields["views"] = [view for view in range(views.bit_length()) if views >> view & 1]
    if others := [graph.ids[node] for node in graph.other_fits.get(edge, ())]:
        fields["other_fits"] = others
    if origin == FORCED:
        fields["forced"] = True
    return fields


def to_networkx(data: NodeLink) -> nx.DiGraph[str]:
    import networkx as nx

    return cast("nx.DiGraph[str]", nx.node_link_graph(data, edges="edges"))


def _json(data: NodeLink) -> str:
    """A record a line, so that a baseline in version control changes by lines."""
    fields = []
    for name, value in data.items():
        if isinstance(value, list):
            fields.append(
                f'"{name}": [' + ",".join("\n  " + json.dumps(record) for record in value) + "\n]"
            )
        else:
            fields.append(f'"{name}": {json.dumps(value)}')
    return "{\n" + ",\n".join(fields) + "\n}\n"


def _dot(data: NodeLink) -> str:
    def quoted(text: str) -> str:
        return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'

    lines = ["digraph includes {", "  node [shape=box];"]
    for node in data["nodes"]:
        style = ", color=gray" if node["kind"] == "external" else ""
        label = quoted(node["id"].replace("&", "&amp;"))  # Graphviz expands entities in labels
        lines.append(f"  {quoted(node['id'])} [label={label}{style}];")
    for edge in data["edges"]:
        style = ", style=dashed" if edge["evidence"] == "likely" else ""
        lines.append(
            f"  {quoted(edge['source'])} -> {quoted(edge['target'])} "
            f"[evidence={edge['evidence']}{style}];"
        )
    return "\n".join([*lines, "}\n"])


def _mermaid(data: NodeLink) -> str:
    def label(text: str) -> str:
        return "".join(
            c if c.isalnum() or c in " ./-+" or _is_inner_underscore(text, i) else f"#{ord(c)};"
            for i, c in enumerate(text)
        )

    handles = {node["id"]: f"n{index}" for index, node in enumerate(data["nodes"])}
    lines = [
        "flowchart TD",
        *(f'  {handle}["{label(node_id)}"]' for node_id, handle in handles.items()),
    ]
    for edge in data["edges"]:
        arrow = "-.->" if edge["evidence"] == "likely" else "-->"
        lines.append(f"  {handles[edge['source']]} {arrow} {handles[edge['target']]}")
    return "\n".join(lines) + "\n"


def _is_inner_underscore(text: str, index: int) -> bool:
    """One between letters is plain text to the Markdown that Mermaid applies to labels."""
    return (
        text[index] == "_"
        and text[index - 1 : index].isalnum()
        and text[index + 1 : index + 2].isalnum()
    )


def _graphml(data: NodeLink) -> str:
    import networkx as nx

    nodes = []
    for node in data["nodes"]:
        fields = {**node, "weights": None, **node.get("weights", {})}  # GraphML cannot nest
        nodes.append({name: value for name, value in fields.items() if value is not None})
    lines = nx.generate_graphml(to_networkx({**data, "nodes": nodes}))
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + "\n".join(lines) + "\n"


def _csv(data: NodeLink) -> str:
    def inert(cell: str) -> str:
        return "'" + cell if cell.lstrip()[:1] in ("=", "+", "-", "@") else cell

    output = io.StringIO()
    # All quoted, so that a spreadsheet set to split at semicolons cannot start a new cell.
    writer = csv.writer(output, lineterminator="\n", quoting=csv.QUOTE_ALL)
    output.write("source,target,evidence\n")
    writer.writerows((inert(e["source"]), inert(e["target"]), e["evidence"]) for e in data["edges"])
    return output.getvalue()


FORMATS: dict[str, Callable[[NodeLink], str]] = {
    "json": _json,
    "dot": _dot,
    "mermaid": _mermaid,
    "graphml": _graphml,
    "csv": _csv,
}
