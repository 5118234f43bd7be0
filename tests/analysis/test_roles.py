import networkx as nx
import pytest

from incmap_tui.analysis.roles import own_header
from support import graph_of


@pytest.mark.parametrize(
    ("source", "headers", "own"),
    [
        ("net/config.cpp", ["storage/config.hpp", "net/config.h"], "net/config.h"),
        (
            "src/net/config.cpp",
            ["include/db/config.h", "include/net/config.h"],
            "include/net/config.h",
        ),
        ("src/config.cpp", ["other.h", "include/config.hpp"], "include/config.hpp"),
        ("net/config.h", ["net/config.hpp"], None),
    ],
)
def test_a_source_file_has_one_own_header(source, headers, own):
    names = [source, *headers]
    found = own_header(graph_of(nx.star_graph(len(headers), nx.DiGraph), names), 0)
    assert (found and names[found]) == own
