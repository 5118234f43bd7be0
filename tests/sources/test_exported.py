"""The model holds what a source gives, whatever the kind of node."""

import json

from support import load

GRAPH = {
    "nodes": [
        {"id": "a.cpp", "weights": {"bytes": 10}},
        {"id": "b.cpp", "weights": {"bytes": 20}},
        {"id": "<map>", "kind": "external", "path": "/usr/include/map", "weights": {"bytes": 500}},
        {"id": "<bits/tree.h>", "kind": "external"},
    ],
    "edges": [
        {"source": "a.cpp", "target": "<map>", "line": 7},
        {"source": "<map>", "target": "<bits/tree.h>"},
    ],
}


def test_an_external_may_have_a_path_includes_and_weights(tmp_path, incmap):
    (tmp_path / "g.json").write_text(json.dumps(GRAPH))
    (tmp_path / "again.json").write_text(incmap("export", "--docs", tmp_path / "g.json").out)
    graph = load(tmp_path / "again.json").graph
    source, header = graph.by_id["a.cpp"], graph.by_id["<map>"]
    assert (graph.is_external(header), graph.paths[header]) == (True, "/usr/include/map")
    assert [graph.ids[node] for node in graph.includes[header]] == ["<bits/tree.h>"]
    assert (graph.weights["bytes"][header], graph.lines[source, header]) == (500, 7)
    assert [graph.ids[node] for node in graph.excluding([source]).nodes()] == ["b.cpp"]
