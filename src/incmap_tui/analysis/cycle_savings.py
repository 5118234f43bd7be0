"""What each include of one large cycle saves, without a walk for each root or for each include.

The includes in question are halved again and again. While one half is weighed the other stays,
and the files and roots that the first cannot tell apart are merged. In a ring, a ladder or a
tangle, that leaves a graph of about the half's own size.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from incmap_tui.analysis.compiled import reached_from
from incmap_tui.analysis.components import strong_components
from incmap_tui.analysis.cycle_hub import CycleHub
from incmap_tui.analysis.root_sets import RootSets
from incmap_tui.model.graph import Edge
from incmap_tui.model.progress import Progress

_Unread = tuple[int, int]  # some roots, and a weight that each of them has not got yet


class _Link(NamedTuple):
    """An include in question, between two groups of files."""

    edge: Edge
    source: int
    target: int
    roots: int  # those that reach its source by the includes that stay


class _Part(NamedTuple):
    """The graph as some links see it. Sets of roots are bit sets."""

    links: list[_Link]
    includes: Sequence[Collection[int]]  # between the groups; these stay
    unread: Sequence[list[_Unread]]  # in each group
    roots: int


def _spread(includes: Sequence[Collection[int]], *bit_sets: list[int]) -> None:
    """Give each group the bits of all the groups that reach it."""
    components = strong_components(includes)[::-1]
    for bits_of in bit_sets:
        for component in components:
            bits = bits_of[component[0]]
            for group in component[1:]:
                bits |= bits_of[group]
            for group in component if bits else ():
                for target in includes[group]:
                    bits_of[target] = bits_of[target] | bits if bits_of[target] else bits


def _roots_alike(roots: int, links: Sequence[_Link]) -> int:
    """Pick many roots that all reach the same links."""
    count = roots.bit_count()
    for link in links:
        reaching = roots & link.roots
        found = reaching.bit_count()
        if 2 * found > count:
            roots, count = reaching, found
        elif found:
            roots, count = roots ^ reaching, count - found
    return roots


def _add_up(unread: list[_Unread], alike: int, stand_in: int) -> list[_Unread]:
    """Keep one weight for each set of roots, with a stand-in for those that are alike."""
    taken_over, others = 0, []
    for roots, weight in unread:
        if among_alike := roots & alike:
            taken_over += weight * among_alike.bit_count()
        if roots != among_alike:
            others.append((roots ^ among_alike, weight))
    sums = [(stand_in, taken_over)] if taken_over else []
    for roots, weight in sorted(others):
        if sums and sums[-1][0] == roots:
            weight += sums.pop()[1]
        sums.append((roots, weight))
    return sums


def _narrow(part: _Part, links: list[_Link], staying: list[_Link]) -> _Part:
    """Let some links stay, and merge what the others cannot tell apart."""
    includes = [list(targets) for targets in part.includes]
    arriving, links_above = [0] * len(includes), [0] * len(includes)
    for link in staying:
        includes[link.source].append(link.target)
        arriving[link.target] |= link.roots
    for bit, link in enumerate(links):
        links_above[link.target] |= 1 << bit
    _spread(includes, arriving, links_above)

    # An integer's own hash repeats every 61 bits, which makes bit sets poor keys.
    numbers: dict[str, int] = {}
    merged = [numbers.setdefault(hex(above), len(numbers)) for above in links_above]
    links = [
        _Link(edge, merged[source], merged[target], (roots | arriving[source]) & part.roots)
        for edge, source, target, roots in links
    ]
    merged_includes: list[set[int]] = [set() for _ in numbers]
    unread: list[list[_Unread]] = [[] for _ in numbers]
    for number, targets, own, arrived in zip(merged, includes, part.unread, arriving, strict=True):
        merged_includes[number].update(map(merged.__getitem__, targets))
        if arrived:
            own = [(roots ^ (roots & arrived), weight) for roots, weight in own]
        unread[number] += own
    # One root stands for all that are alike, and takes over what they have not got.
    alike = _roots_alike(part.roots, links)
    stand_in = alike & -alike
    added_up = [_add_up(own, alike, stand_in) for own in unread]
    return _Part(links, merged_includes, added_up, part.roots ^ alike | stand_in)


def _savings(part: _Part) -> Iterator[tuple[Edge, int]]:
    if len(part.links) == 1:
        lost = (weight * roots.bit_count() for own in part.unread for roots, weight in own)
        yield part.links[0].edge, sum(lost)
        return
    middle = len(part.links) // 2
    first, second = part.links[:middle], part.links[middle:]
    yield from _savings(_narrow(part, first, second))
    yield from _savings(_narrow(part, second, first))


def cycle_savings(roots: RootSets, members: list[int], progress: Progress) -> dict[Edge, int]:
    """Weigh the includes that a cycle's files make. Those that are left out save nothing."""
    graph, readers = roots.graph, roots.reaching(members[0])
    edges = CycleHub(graph, members).needed_includes
    if not edges:
        return {}
    nodes, includes, weights = reached_from(members, graph.includes, roots.weights)
    number = {node: place for place, node in enumerate(nodes)}
    links = [_Link(edge, number[edge[0]], number[edge[1]], 0) for edge in edges]
    for link in links:
        includes[link.source].remove(link.target)
    # The roots come in by links that always stay, from one more group that stands for them all.
    entering = [
        _Link((node, node), len(nodes), place, bits)
        for node, place in number.items()
        if (bits := roots.entering_at(node, number) & readers)
    ]
    unread = [[(readers, weight)] for weight in weights]
    whole = _narrow(_Part([], [*includes, []], [*unread, []], readers), links, entering)
    savings: dict[Edge, int] = {}
    for edge, saving in _savings(whole):
        progress("Weighing a cycle", len(savings), len(edges))
        savings[edge] = saving
    return savings
