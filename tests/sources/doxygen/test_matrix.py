"""One project, documented twenty ways."""

import json
from pathlib import Path

import pytest

from benchmarks.reference import SHARED, subset
from incmap_tui.sources.registry import open_drawing
from support import load, needs_shared

pytestmark = needs_shared
CONFIGS = sorted(file.name.removesuffix(".tar.gz") for file in SHARED.glob("matrix/*.tar.gz"))


class Truth:
    def __init__(self, folder):
        self.expected = json.loads((folder / "expected.json").read_text())
        pages = self.expected["pages"] | self.expected["source_pages"]
        self._paths = {
            Path(page).stem.removesuffix("_source"): path for page, path in pages.items()
        }
        self.edges = {
            (a, b) for a, targets in self.expected["known_includes"].items() for b in targets
        }
        self.between_files = {edge for edge in self.edges if not edge[1].startswith("ext:")}

    def name(self, graph, node):
        if graph.is_external(node):
            return "ext:" + graph.names[node]
        return self._paths.get(graph.source_ids[node], graph.ids[node])

    def found(self, graph):
        return {(self.name(graph, a), self.name(graph, b)) for a, b in graph.edges()}


def revealed(config, truth):
    if config == "v1132-depth2-nolists":
        return truth.between_files
    edges = truth.edges
    if config in ("v194-documented-only", "v1180-stock"):
        edges = {edge for edge in edges if edge[0] != "app/legacy.c"}
    if config == "v194-documented-only":  # nothing shows that this one is a project file
        edges = {(a, b.replace("src/tables.inc", "ext:tables.inc")) for a, b in edges}
    return edges


@pytest.mark.parametrize("config", CONFIGS)
def test_every_revealed_include_and_none_invented(reference, config):
    truth, site = Truth(reference(config)), load(reference(config))
    graph = site.graph
    assert truth.found(graph) == revealed(config, truth)
    assert not graph.likely_edges
    assert sorted(graph.labels[n] for n in graph.files() if graph.names[n] == "config.h") == [
        "core/config.h",
        "net/config.h",
    ]
    assert [note for note in site.notes if note.level != "skipped"] == []


@pytest.mark.parametrize("config", CONFIGS)
def test_each_drawing_has_its_root_direction_and_only_true_names(reference, config):
    truth, site = Truth(reference(config)), load(reference(config))
    graphs = truth.expected["graphs"]
    assert {f"html/{ref.file}" for ref in site.drawings} == set(graphs)
    for index, ref in enumerate(site.drawings):
        expected, drawing = graphs[f"html/{ref.file}"], open_drawing(site, index)
        names = [None if node is None else truth.name(site.graph, node) for node in drawing.nodes]
        assert (names[0], ref.direction == 0) == (expected["root"], expected["kind"] == "includes")
        edges = {(names[a], names[b]) for a, b in drawing.edges if names[a] and names[b]}
        assert edges <= set(map(tuple, expected["edges"]))
        assert None not in names or config in ("v1132-depth2-nolists", "v194-documented-only")


@pytest.mark.parametrize(
    ("config", "ending", "externals_named"),
    [
        ("v194-keepdot-xml", ".dot", True),
        ("v194-keepdot-xml", ".xml", True),
        ("v194-keepdot-xml", ".html", True),
        ("v194-svg", ".svg", True),
        ("v1132-svg-interactive", ".svg", True),
        ("v194-shortnames", ".html", True),
        ("v197-default", ".map", False),
        ("v1132-depth2-nolists", ".html", False),  # only the maps inlined in its pages
    ],
)
def test_one_kind_of_source_alone(reference, tmp_path, config, ending, externals_named):
    truth = Truth(reference(config))
    graph = load(subset(reference(config), tmp_path, ending)).graph
    assert truth.found(graph) == (truth.edges if externals_named else truth.between_files)


@pytest.mark.parametrize("config", ["v191-nocase", "v191-truncated", "v194-shortnames", "v194-svg"])
def test_bare_maps_alone_deduce_nothing_false(reference, tmp_path, config):
    truth = Truth(reference(config))
    found = truth.found(load(subset(reference(config), tmp_path, ".map")).graph.certain)
    assert found <= truth.between_files
    assert len(found) >= 30


@pytest.mark.parametrize(
    "file",
    [
        "html/Sensor_8h.html",
        "html/Sensor_8h_source.html",
        "html/Sensor_8h__incl.dot",
        "xml/Sensor_8h.xml",
    ],
)
def test_a_single_file_opens_under_any_name(reference, tmp_path, answer, file):
    (tmp_path / "saved").write_bytes((reference("v194-keepdot-xml") / file).read_bytes())
    direct = answer("deps", "Sensor.h", "--docs", tmp_path / "saved")["direct"]
    assert [name.rpartition("/")[2] for name in direct] == ["types.h", "<string>"]


@pytest.mark.parametrize(
    "config", ["v1180-xml-only", "v194-svg", "v1132-german-sorted", "v194-shortnames"]
)
def test_diff_sees_no_change_between_configurations(reference, answer, config):
    result = answer("diff", reference("v191-nocase"), reference(config))
    changes = ("added_files", "removed_files", "added_includes", "removed_includes", "new_cycles")
    assert [result[name] for name in changes] == [[]] * 5
