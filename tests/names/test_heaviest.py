"""The added size, and the headers that nothing includes."""

import networkx as nx
import pytest

from incmap_tui.analysis.costs import make_weighting
from incmap_tui.analysis.savings import all_falls
from support import graph_of


@pytest.mark.parametrize("seed", range(20))
def test_the_added_size_is_what_leaves_the_total_with_the_file(seed):
    oracle = nx.gnp_random_graph(14, 0.06 + seed / 150, seed, directed=True)
    graph = graph_of(oracle)

    def total(remaining):
        return sum(len(nx.descendants(remaining, root)) + 1 for root in remaining)

    expected = [total(oracle) - total(nx.restricted_view(oracle, [n], [])) for n in oracle]
    assert all_falls(graph, make_weighting(graph)).added == expected


def test_top_sorts_by_the_added_size(checkout, answer, incmap):
    both = '#include "a.h"\n#include "b.h"\n'
    headers = {"a.h": '#include "big.h"\n', "b.h": '#include "big.h"\n', "big.h": "//\n" * 9}
    checkout(headers | {"one.cpp": both, "two.cpp": both})
    flags = "--sort", "added", "--weight", "lines"
    added = {row["id"]: row["added"] for row in answer("top", *flags)["files"]}
    assert next(iter(added.items())) == ("big.h", 20)
    assert (added["a.h"], added["one.cpp"]) == (4, 16)
    assert {row["id"]: row["added"] for row in answer("top", *flags[2:])["files"]} == added
    assert " 62.5% " in incmap("top", *flags).out


def test_unincluded_headers_are_listed_and_public_ones_marked(checkout, answer, incmap):
    files = dict.fromkeys(["used.h", "on_windows.h", "in_tests.h", "orphan.h", "include/api.h"], "")
    main = '#include "used.h"\n#ifdef _WIN32\n#include "on_windows.h"\n#endif\n'
    checkout(files | {"main.cpp": main, "tests/t.cpp": '#include "../in_tests.h"\n'})
    found = answer("top", "--unincluded", "--exclude", "tests/*")["files"]
    assert found == [{"id": "orphan.h", "public": False}, {"id": "include/api.h", "public": True}]
    assert "orphan.h\ninclude/api.h  (public)\n" in incmap("top", "--unincluded").out
