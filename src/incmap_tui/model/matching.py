"""Which node of one graph is which of another."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, islice

from incmap_tui.model.graph import Graph
from incmap_tui.model.text import differing_starts, distinct_suffixes, path_endings


def _usual_move(old_paths: list[str], new_paths: list[str]) -> tuple[str, str]:
    """The change of leading folders that most files had. One that moved alone counts as new."""
    # The ending that tells a file from its namesakes is what a move leaves alone.
    new_by_ending = dict(zip(distinct_suffixes(new_paths), new_paths, strict=True))
    moves = Counter(
        differing_starts(path, new_by_ending[ending])
        for ending, path in zip(distinct_suffixes(old_paths), old_paths, strict=True)
        if ending in new_by_ending
    )
    return moves.most_common(1)[0][0] if moves else ("", "")


def _match_by_ending(paths: dict[int, str], free: dict[str, int]) -> Iterator[tuple[int, int]]:
    """Where one side shows more folders than the other, and only one path fits."""
    ending_with = defaultdict(list)
    for path in free:
        for ending in path_endings(path):
            ending_with[ending].append(path)
    for node, path in paths.items():
        candidates = chain(ending_with.get(path, ()), path_endings(path)[1:])
        fits = list(islice(filter(free.__contains__, candidates), 2))
        if len(fits) == 1:
            yield node, free.pop(fits[0])


def match_nodes(old: Graph, new: Graph) -> dict[int, int]:
    """Old nodes to new ones, whatever the build folder and however much of a path is shown."""
    namesakes: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, graph in enumerate((old, new)):
        for node in graph.files():
            namesakes[graph.names[node]][side].append(node)
    old_start, new_start = _usual_move(
        list(map(old.location, old.files())), list(map(new.location, new.files()))
    )
    matched = {
        n: new.by_id[old.ids[n]]
        for n in old.nodes()
        if old.is_external(n) and old.ids[n] in new.by_id
    }
    for before, after in namesakes.values():
        free = {new.location(node): node for node in after}
        for rewrite in (True, False):
            for node in before:
                path = old.location(node)
                if rewrite and path.startswith(old_start):
                    path = new_start + path[len(old_start) :]
                if node not in matched and path in free:
                    matched[node] = free.pop(path)
        left = {node: old.location(node) for node in before if node not in matched}
        matched.update(_match_by_ending(left, free))
    return matched
