"""Why an answer is not complete, in words that name the place and the remedy."""

from collections.abc import Collection, Iterable

from incmap_tui.model.file_types import is_test_or_example
from incmap_tui.model.graph import Edge, Graph
from incmap_tui.model.text import count_of, first_few

_CAUSES_GIVEN = 3


def choices_below(graph: Graph, starts: Iterable[int], nodes: Collection[int]) -> list[Edge]:
    """List the guessed includes of the files that some starts reach.

    A test that reads the product's header may give it a fake, which a scan never assumes.
    """
    if graph.settled_roots.issuperset(starts):
        return []
    doubtful = [edge for edge in graph.other_fits if edge[0] in nodes and graph.has_edge(edge)]
    has_test = bool(doubtful) and any(is_test_or_example(graph.ids[node]) for node in nodes)

    def may_be_faked(edge: Edge) -> bool:
        return has_test and any(is_test_or_example(graph.ids[n]) for n in graph.other_fits[edge])

    return [edge for edge in doubtful if edge in graph.open_choices or may_be_faked(edge)]


def choices_above(graph: Graph, nodes: Collection[int]) -> list[Edge]:
    """List the guessed includes that lead to one of these files, or could have."""
    lost = {edge for node, edge in graph.lost_choices.items() if node in nodes}
    lost = {edge for edge in lost if edge[0] not in graph.excluded}
    return [*lost.union(edge for edge in graph.open_choices if edge[1] in nodes)]


def _choice_in_words(graph: Graph, edge: Edge) -> str:
    includer, target = (graph.ids[node] for node in edge)
    others = first_few(graph.other_fits[edge], 2, name=graph.ids.__getitem__)
    key = "prefixes" if graph.is_external(edge[1]) and "/" in target else "include-for"
    return (
        f"{includer}:{graph.lines.get(edge, 1)} is taken to mean {target}, but may mean {others}."
        f" Give -I DIR, or {key} in .incmap.toml"
    )


def causes_of_gaps(
    graph: Graph, lacking: Iterable[int], choices: Collection[Edge]
) -> tuple[str, ...]:
    """Give the first few reasons: the files whose includes are not all known, and open choices."""
    gaps = list(dict.fromkeys(graph.gaps[node] for node in lacking if node in graph.gaps))
    words = [
        *gaps[:_CAUSES_GIVEN],
        *(_choice_in_words(graph, e) for e in sorted(choices)[:_CAUSES_GIVEN]),
    ]
    if (more := len(gaps) + len(choices) - _CAUSES_GIVEN) > 0:
        return (
            *words[:_CAUSES_GIVEN],
            f"and {count_of(more, 'more place')}; ! in incmap-tui lists all",
        )
    return tuple(words)
