"""The answers against brute force with networkx, on seeded random graphs with cycles."""

import random
from collections import Counter
from functools import partial
from itertools import combinations, islice, pairwise, product

import networkx as nx
import pytest

from benchmarks.growth import CYCLE_SHAPES, cycle_edges
from incmap_tui.analysis import best_cuts as best_cuts_module
from incmap_tui.analysis import costs, redundant
from incmap_tui.analysis.best_cuts import best_cuts
from incmap_tui.analysis.costs import Weighting, measure_costs
from incmap_tui.analysis.cycle_savings import cycle_savings
from incmap_tui.analysis.cycles import find_cycles
from incmap_tui.analysis.folders import folder_graph
from incmap_tui.analysis.losses import Losses
from incmap_tui.analysis.reach import layer_rows, reach, spanning_tree
from incmap_tui.analysis.redundant import find_redundant
from incmap_tui.analysis.root_sets import RootSets
from incmap_tui.analysis.savings import all_savings, ranked
from incmap_tui.analysis.search import MAX_MATCHES, FileSearch
from incmap_tui.analysis.why import find_other_way, leading_to, shortest_chain, smallest_cut
from incmap_tui.model.graph import Direction
from incmap_tui.model.matching import match_nodes
from incmap_tui.model.progress import no_progress
from incmap_tui.model.project import Project
from incmap_tui.model.settings import Settings
from incmap_tui.queries.scope import Scope
from incmap_tui.queries.why import find_commonest_chains
from support import graph_of


@pytest.fixture(params=range(80))
def case(request):
    generator = random.Random(request.param)
    size = generator.randint(2, 22)
    oracle = nx.empty_graph(size, nx.DiGraph)
    for _ in range(generator.randint(size // 2, 2 * size)):
        ends = generator.choices(range(size), k=2)
        oracle.add_edge(*(sorted(ends) if generator.random() < 0.8 else ends))
    roots = sorted(generator.sample(range(size), generator.randint(1, size)))
    return (
        oracle,
        graph_of(oracle),
        Weighting(roots, "some", [generator.randint(0, 300) for _ in range(size)]),
    )


def cost_of(oracle, weighting, node):
    return sum(weighting.weights[other] for other in nx.descendants(oracle, node) | {node})


def total_of(oracle, weighting):
    return sum(cost_of(oracle, weighting, root) for root in weighting.roots)


def without(oracle, edges):
    return nx.restricted_view(oracle, [], edges)


def test_reach(case):
    oracle, graph, _ = case
    for node in oracle:
        assert reach(graph, [node], Direction.INCLUDES).depth_of == nx.shortest_path_length(
            oracle, node
        )
        assert set(reach(graph, [node], Direction.INCLUDED_BY).nodes()) == nx.ancestors(
            oracle, node
        )
        assert reach(
            graph, [node], Direction.INCLUDES, 2
        ).depth_of == nx.single_source_shortest_path_length(oracle, node, 2)


def test_rows_and_trees_hold_everything_once(case):
    oracle, graph, _ = case
    below = oracle.subgraph(nx.descendants(oracle, 0) | {0})
    row_of = {
        node: number for number, row in enumerate(layer_rows(graph.includes, 0)) for node in row
    }
    assert set(row_of) == set(below)
    assert all(row_of[a] < row_of[b] or nx.has_path(oracle, b, a) for a, b in below.edges)
    lines = list(spanning_tree(graph.includes, 0))[1:]
    assert sorted((line.parent, line.node) for line in lines) == sorted(below.edges)


def test_why_and_cut(case):
    oracle, graph, _ = case
    for target in range(1, len(oracle)):
        chain, cut = shortest_chain(graph, 0, target), smallest_cut(graph, 0, target)
        if not nx.has_path(oracle, 0, target):
            assert (chain, cut, leading_to(graph, 0, target)) == (None, [], {})
            continue
        assert (chain[0], chain[-1], nx.is_path(oracle, chain)) == (0, target, True)
        assert len(chain) - 1 == nx.shortest_path_length(oracle, 0, target)
        assert (
            set(chain)
            <= leading_to(graph, 0, target).keys()
            <= nx.ancestors(oracle, target) | {target}
        )
        assert not nx.has_path(without(oracle, cut), 0, target)
        smaller = combinations(oracle.edges, len(cut) - 1)
        assert all(nx.has_path(without(oracle, edges), 0, target) for edges in smaller)
        assert smallest_cut(graph, 0, target, keep=set(pairwise(chain))) is None


@pytest.mark.parametrize("seed", range(200))
def test_the_smallest_cut_is_that_of_networkx(seed):
    generator = random.Random(seed)
    oracle = nx.gnm_random_graph(30, generator.randint(60, 200), seed, directed=True)
    keep = {edge for edge in oracle.edges if generator.random() < seed % 4 / 8}
    nx.set_edge_attributes(oracle, dict.fromkeys(oracle.edges - keep, 1), "capacity")
    found, between = smallest_cut(graph_of(oracle), 0, 1, keep), leading_to(graph_of(oracle), 0, 1)
    try:
        _, (near, far) = nx.minimum_cut(oracle, 0, 1)
    except nx.NetworkXUnbounded:
        assert found is None
    else:
        assert found == sorted(nx.edge_boundary(oracle, near & between.keys(), far))


def test_costs(case, monkeypatch):
    oracle, graph, weighting = case
    monkeypatch.setattr(costs, "_BITS_A_PASS", 5)
    found = measure_costs(graph, weighting)
    assert found.total == total_of(oracle, weighting)
    for node in oracle:
        assert found.cost[node] == cost_of(oracle, weighting, node)
        assert found.included_by[node] == len(nx.ancestors(oracle, node))
        assert found.roots_reaching[node] == len(
            (nx.ancestors(oracle, node) | {node}) & set(weighting.roots)
        )


def test_savings_before_and_after_cuts(case):
    oracle, graph, weighting = case
    for _ in range(3):
        total, roots = total_of(oracle, weighting), RootSets(graph, weighting)
        saved = {e: total - total_of(without(oracle, [e]), weighting) for e in oracle.edges}
        expected = sorted((e for e in saved.items() if e[1]), key=lambda e: (-e[1], e[0]))
        assert roots.total == total
        assert ranked(all_savings(graph, weighting)) == expected
        every_saving = partial(all_savings, graph, weighting)
        assert list(best_cuts(roots, lambda edge: True, every_saving)) == expected
        for edge, _ in expected[:1]:
            graph, oracle = graph.without([edge]), nx.DiGraph(without(oracle, [edge]))


@pytest.mark.parametrize("least_steps", [0, 3_000, 30_000, 10**9])
@pytest.mark.parametrize("seed", range(12))
def test_best_cuts_are_the_same_wherever_the_bounds_give_way(seed, least_steps, monkeypatch):
    """These graphs are deep enough for a loss to be followed only part of the way."""
    monkeypatch.setattr(best_cuts_module, "_LEAST_STEPS", least_steps)
    generator, size = random.Random(seed), 200
    oracle = nx.empty_graph(size, nx.DiGraph)
    for source in range(size - 1):
        for _ in range(generator.randint(1, 3)):
            step = -3 if generator.random() < seed / 200 else generator.randint(1, 25)
            oracle.add_edge(source, max(0, min(source + step, size - 1)))
    graph, roots = graph_of(oracle), sorted(generator.sample(range(size), 60))
    weighting = Weighting(roots, "some", [generator.randint(0, 300) for _ in range(size)])

    def is_wanted(edge):
        return edge[1] % 5 > 0

    expected = [cut for cut in ranked(all_savings(graph, weighting)) if is_wanted(cut[0])]
    every_saving = partial(all_savings, graph, weighting)
    assert list(best_cuts(RootSets(graph, weighting), is_wanted, every_saving)) == expected


def test_savings_in_turn(case):
    oracle, graph, weighting = case
    edges = random.Random(1).sample(list(oracle.edges), len(oracle.edges))
    totals = [total_of(without(oracle, edges[:n]), weighting) for n in range(len(edges) + 1)]
    found = map(Losses(RootSets(graph, weighting)).cut, edges)
    assert list(found) == [before - after for before, after in pairwise(totals)]


def test_cycles(case):
    oracle, graph, _ = case
    cycles = find_cycles(graph)
    groups = [sorted(nodes) for nodes in nx.strongly_connected_components(oracle) if len(nodes) > 1]
    assert sorted(c.files for c in cycles) == sorted(
        groups + [[n] for n in nx.nodes_with_selfloops(oracle)]
    )
    for cycle in cycles:
        assert cycle.chain[0] == cycle.chain[-1]
        assert nx.is_path(oracle, cycle.chain)
        loops = [loop for loop in nx.simple_cycles(oracle.subgraph(cycle.files)) if len(loop) > 1]
        assert len(cycle.chain) - 1 == min(map(len, loops), default=1)


@pytest.mark.parametrize(
    ("names", "deliberate"),
    [
        (["x.h", "x-inl.h"], True),
        (["x.hpp", "x.inl"], True),
        (["x.h", "y-inl.h"], False),
        (["a/x.h", "b/x.h"], False),
    ],
)
def test_deliberate_pairs(names, deliberate):
    assert find_cycles(graph_of(nx.DiGraph([(0, 1), (1, 0)]), names))[0].deliberate is deliberate


def test_folders_call_the_minority_upward():
    names = ["p/app/a.h", "p/app/b.h", "p/core/c.h", "p/core/d.h"]
    folders = folder_graph(graph_of(nx.DiGraph([(0, 2), (1, 2), (1, 3), (3, 0)]), names))
    assert (folders.prefix, folders.folders) == ("p/", ["core", "app"])
    assert folders.links == [{1: [(3, 0)]}, {0: [(0, 2), (1, 2), (1, 3)]}]


def test_files_match_across_build_folders_but_a_moved_file_does_not():
    def files(prefix, last):
        return graph_of(
            nx.empty_graph(4, nx.DiGraph), [prefix + p for p in ("a/x.h", "b/x.h", "a/y.h", last)]
        )

    old, new = files("/ci/1/", "a/z.h"), files("C:/work/", "b/z.h")
    assert match_nodes(old, new) == {0: 0, 1: 1, 2: 2}


@pytest.mark.parametrize("seed", range(20))
def test_search_finds_what_a_naive_scan_does(seed):
    generator = random.Random(seed)
    paths = ["".join(generator.choices("abAB/].^", k=generator.randint(1, 9))) for _ in range(600)]
    query = "".join(generator.choices("abA/]^", k=generator.randint(1, 4)))

    def fits(path):
        letters = iter(path if query != query.lower() else path.lower())
        return all(letter in letters for letter in query)

    expected, found = (
        {i for i, path in enumerate(paths) if fits(path)},
        FileSearch(paths).find(query),
    )
    assert set(found) <= expected
    assert len(set(found)) == min(len(expected), MAX_MATCHES)


def test_search_ranks_names_first():
    paths = ["log/a.h", "l/o/g.h", "catalog.h", "long.h", "logger.h"]
    assert [paths[i] for i in FileSearch(paths).find("log")] == [
        "logger.h",
        "catalog.h",
        "log/a.h",
        "long.h",
        "l/o/g.h",
    ]


def test_another_way_is_claimed_only_where_there_is_one(case):
    oracle, graph, weighting = case
    for source, target in (edge for edge in oracle.edges if edge[0] != edge[1]):
        rest, way = (
            without(oracle, [(source, target)]),
            find_other_way(graph, (source, target), weighting.root_set),
        )
        affected = [
            root for root in weighting.roots if nx.has_path(oracle, root, source) and root != target
        ]
        assert bool(way and way.for_all) == nx.has_path(rest, source, target)
        if way and not way.for_all:
            assert any(nx.has_path(rest, root, graph.by_id[way.id]) for root in affected)
        if not way:
            assert not any(nx.has_path(rest, root, target) for root in affected)


@pytest.mark.parametrize("pairs_a_file", [0, 100])
@pytest.mark.parametrize("seed", range(60))
def test_redundant_includes_are_those_that_another_include_brings(seed, pairs_a_file, monkeypatch):
    monkeypatch.setattr(redundant, "_PAIRS_A_FILE", pairs_a_file)
    oracle = nx.gnp_random_graph(9, 0.25, seed=seed, directed=True)
    expected = set()
    for source, target in oracle.edges:
        rest = nx.restricted_view(oracle, [source], [])
        if any(nx.has_path(rest, other, target) for other in oracle[source] if other != target):
            expected.add((source, target))
    assert {found.edge for found in find_redundant(graph_of(oracle), no_progress)} == expected


def tangled(seed, size):
    """One ring with some chords, a few files that lead into it, and a few that it leads to."""
    generator, oracle = random.Random(seed), nx.cycle_graph(size, nx.DiGraph)
    for _ in range(size * (1 + seed % 4) // 3):
        oracle.add_edge(*generator.choices(range(size), k=2))
    for extra in range(size, size + size // 3):
        for member in generator.sample(range(size), generator.randint(1, 2)):
            oracle.add_edge(*((extra, member) if extra % 2 else (member, extra)))
    return generator, oracle


@pytest.mark.parametrize("seed", range(20))
def test_a_large_cycle_gives_the_same_cuts_and_redundant_includes(seed, monkeypatch):
    monkeypatch.setattr(best_cuts_module, "_LEAST_STEPS", 10**9)
    monkeypatch.setattr(redundant, "_PAIRS_A_FILE", seed % 3 // 2 * 100)
    generator, oracle = tangled(seed, 60)
    graph, roots = graph_of(oracle), sorted(generator.sample(range(len(oracle)), 15))
    weighting = Weighting(roots, "some", [generator.randint(0, 300) for _ in oracle])
    found = best_cuts(RootSets(graph, weighting), lambda edge: True, Counter)
    assert list(found) == ranked(all_savings(graph, weighting))
    through = dict(find_redundant(graph, no_progress))
    for source, target in oracle.edges:
        rest = nx.restricted_view(oracle, [source], [])
        others = [n for n in graph.includes[source] if n not in (source, target)]
        ways = [n for n in others if source != target and nx.has_path(rest, n, target)]
        assert through.get((source, target)) == next(iter(ways), None)


def test_the_savings_on_any_cycle_are_those_of_removing_each_include(case):
    oracle, graph, weighting = case
    roots, total = RootSets(graph, weighting), total_of(oracle, weighting)
    for members in roots.components:
        found = cycle_savings(roots, members, no_progress)
        for edge in oracle.out_edges(members):
            assert found.get(edge, 0) == total - total_of(without(oracle, [edge]), weighting)


@pytest.mark.parametrize("shape", CYCLE_SHAPES)
@pytest.mark.parametrize("seed", range(30))
def test_the_savings_on_a_cycle_are_those_of_a_tree_for_each_root(shape, seed):
    """Files above it enter anywhere, or pass it by. Those below are shared, and have cycles too."""
    generator, size = random.Random(seed), 40
    oracle = nx.empty_graph(3 * size, nx.DiGraph)
    oracle.add_edges_from(cycle_edges(shape, size))
    members, above, below = range(size), range(size, 2 * size), range(2 * size, 3 * size)
    for sources, targets in product((members, above, below), repeat=2):
        if sources is above or targets is below or sources is targets:
            for _ in range(generator.choice([0, 3, 12, 40])):
                oracle.add_edge(generator.choice(sources), generator.choice(targets))
    graph, roots = graph_of(oracle), sorted(generator.sample(list(oracle), 1 + 4 * seed))
    weighting = Weighting(roots, "some", [generator.randint(0, 300) for _ in oracle])
    found = cycle_savings(RootSets(graph, weighting), list(members), no_progress)
    expected = {e: n for e, n in all_savings(graph, weighting).items() if e[0] in members}
    assert +Counter(found) == +Counter(expected)


@pytest.mark.parametrize("shape", CYCLE_SHAPES)
def test_no_shape_of_cycle_needs_a_tree_for_each_root(shape):
    size = 400
    edges = [*cycle_edges(shape, size), *((size + n, n) for n in range(size))]
    graph = graph_of(nx.DiGraph(sorted(edges)))
    weighting = Weighting(list(range(size, 2 * size)), "some", [1] * (2 * size))
    found = best_cuts(RootSets(graph, weighting), lambda edge: True, pytest.fail)
    assert list(islice(found, 20)) == ranked(all_savings(graph, weighting))[:20]


def test_the_best_cuts_of_a_large_cycle_need_no_tree_for_each_root():
    _, oracle = tangled(0, 1800)
    graph = graph_of(oracle)
    weighting = Weighting(list(range(1801, 2400, 2)), "some", [1] * len(oracle))
    found = best_cuts(RootSets(graph, weighting), lambda edge: True, pytest.fail)
    assert list(islice(found, 20)) == ranked(all_savings(graph, weighting))[:20]


def test_commonest_chains(case):
    oracle, graph, weighting = case
    settings = Settings(roots=tuple(graph.ids[root] for root in weighting.roots))
    scope = Scope(Project(graph=graph), settings)
    for target in oracle:
        # Of a root's shortest chains, the one that takes the earliest include at each step.
        def order(chain):
            return [graph.includes[a].index(b) for a, b in pairwise(chain)]

        expected = Counter(
            tuple(min(nx.all_shortest_paths(oracle, root, target), key=order)[1:])
            for root in weighting.roots
            if root != target and nx.has_path(oracle, root, target)
        )
        found = scope.ask(find_commonest_chains, graph, target)
        assert [(tuple(nodes), roots) for nodes, roots in found] == expected.most_common(3)
