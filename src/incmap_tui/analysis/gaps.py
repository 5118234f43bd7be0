"""Why an answer is not complete, in words that name the place and the remedy."""

from collections.abc import Collection, Container, Iterable, Set

from incmap_tui.model.file_types import is_source, is_test_or_example
from incmap_tui.model.graph import WHOLE_PROJECT, Edge, Graph
from incmap_tui.model.reachable import reachable
from incmap_tui.model.text import count_of, first_few

FORCING_REMEDY = "Give --build, or forced in .incmap.toml"

_CAUSES_GIVEN = 3


def choices_below(graph: Graph, starts: Iterable[int], nodes: Collection[int]) -> list[Edge]:
    """List the guessed includes of the files that some starts reach.

    A test that reads the product's header may give it a fake, which a scan never assumes.
    """
    doubtful = [edge for edge in graph.other_fits if edge[0] in nodes and graph.has_edge(edge)]
    if graph.settled_roots.issuperset(starts):  # but no clue tells a copy from the system's library
        return [edge for edge in doubtful if any(map(graph.is_external, graph.other_fits[edge]))]
    has_test = bool(doubtful) and any(is_test_or_example(graph.ids[node]) for node in nodes)

    def may_be_faked(edge: Edge) -> bool:
        return has_test and any(is_test_or_example(graph.ids[n]) for n in graph.other_fits[edge])

    return [edge for edge in doubtful if edge in graph.open_choices or may_be_faked(edge)]


def choices_above(graph: Graph, nodes: Collection[int]) -> list[Edge]:
    """List the guessed includes that lead to one of these files, or could have."""
    lost = {edge for node, edge in graph.lost_choices.items() if node in nodes}
    lost = {edge for edge in lost if edge[0] not in graph.excluded}
    return [*lost.union(edge for edge in graph.open_choices if edge[1] in nodes)]


def _may_get(graph: Graph, nodes: Iterable[int], header: int) -> bool:
    """Tell whether one of these nodes is a source file that may get a header unseen."""
    part, _, through = graph.forcings[header]
    sources = (n for n in nodes if is_source(graph.ids[n]) and graph.ids[n].startswith(part))
    if not through:
        return next(sources, None) is not None
    reached = reachable(sources, lambda node: set(graph.includes[node]))
    # A view that hides a system header cannot tell who includes it.
    ways = (graph.by_id.get(name) for name in through)
    return bool(reached) and any(n in reached or n is None or n in graph.excluded for n in ways)


def _is_among(graph: Graph, header: int, nodes: Collection[int]) -> bool:
    """Tell whether a forced header may be one of these nodes. One with no name may be any."""
    if header == WHOLE_PROJECT:
        return any(not (graph.is_external(n) or is_source(graph.ids[n])) for n in nodes)
    return header in nodes


def all_forcings(graph: Graph) -> list[int]:
    """List the headers that a flag may force into some source file."""
    return forcings_below(graph, graph.files() if graph.forcings else (), ())


def forcings_above(graph: Graph, nodes: Collection[int], reached: Container[int]) -> list[int]:
    """List those of these files that a flag may force into a source file that is not reached."""
    return [
        header
        for header in graph.forcings
        if _is_among(graph, header, nodes)
        if _may_get(graph, (n for n in graph.files() if n not in reached), header)
    ]


def forcings_below(graph: Graph, starts: Collection[int], reached: Container[int]) -> list[int]:
    """List the headers that a flag may force into one of the starts, which do not reach them."""
    return [
        header
        for header in graph.forcings
        if header not in reached and header not in graph.excluded
        if _may_get(graph, starts, header)
    ]


def forcings_between(graph: Graph, starts: Collection[int], ends: Set[int]) -> list[int]:
    """List the headers that a flag may force into one of the starts, and that lead to an end."""
    return [
        header
        for header in forcings_below(graph, starts, ())
        if header == WHOLE_PROJECT
        or not ends.isdisjoint(reachable([header], lambda node: set(graph.includes[node])))
    ]


def forcing_in_words(graph: Graph, header: int, read: Collection[int] = ()) -> str:
    """Of the includes of system headers that lead to a header, name one in a file of `read`."""
    name = "a header of unknown name" if header == WHOLE_PROJECT else graph.ids[header]
    _, place, through = graph.forcings[header]
    if not through:
        return f"{place} may force {name} into source files."
    outer = through[0]
    edges = ((n, target) for n in read if not graph.is_external(n) for target in graph.includes[n])
    if edge := min((edge for edge in edges if graph.ids[edge[1]] in through), default=None):
        place, outer = f"{graph.ids[edge[0]]}:{graph.lines.get(edge, 1)}", graph.ids[edge[1]]
    return f"{outer} may include the project's {name}, as at {place}."


def _choice_in_words(graph: Graph, edge: Edge) -> str:
    includer, target = (graph.ids[node] for node in edge)
    others = first_few(graph.other_fits[edge], 2, name=graph.ids.__getitem__)
    key = "prefixes" if graph.is_external(edge[1]) and "/" in target else "include-for"
    return (
        f"{includer}:{graph.lines.get(edge, 1)} is taken to mean {target}, but may mean {others}."
        f" Give -I DIR, or {key} in .incmap.toml"
    )


def causes_of_gaps(
    graph: Graph,
    lacking: Iterable[int],
    choices: Collection[Edge],
    forcings: Iterable[int],
    read: Collection[int] = (),
) -> tuple[str, ...]:
    """Give the first few reasons: files with unknown includes, forced headers and open choices."""
    gaps = list(dict.fromkeys(graph.gaps[node] for node in lacking if node in graph.gaps))
    gaps += [f"{forcing_in_words(graph, header, read)} {FORCING_REMEDY}" for header in forcings]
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
