"""Which loops a change has closed, even inside a cycle that was there before."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from incmap_tui.analysis.groups import Groups, Level, Link, group_files
from incmap_tui.analysis.tangles import GroupGraph, Loop
from incmap_tui.analysis.why import chain_to_any
from incmap_tui.model.graph import Graph
from incmap_tui.model.text import folder_of


def _todays_groups(old: Groups, new: Groups, matched: dict[int, int]) -> dict[int, int]:
    """Each old group leads to the one that most of its files are in now."""
    found = {}
    for group, files in enumerate(old.files):
        nodes = (matched[node] for node in files if node in matched)
        votes = Counter(new.group_of[node] for node in nodes if node in new.group_of)
        if votes:
            found[group] = votes.most_common(1)[0][0]
    return found


def _as_todays_folders(old: Graph, today: GroupGraph, matched: dict[int, int]) -> Groups:
    """Divides the baseline at today's depth, since the usual depth shifts as files come and go."""
    graph, groups = today.graph, today.groups
    by_folder = {folder_of(graph.paths[node]): group for node, group in groups.group_of.items()}
    siblings = defaultdict(list)
    for node in old.files():
        siblings[folder_of(old.paths[node])].append(node)
    files: list[list[int]] = [[] for _ in groups.names]
    folders = Groups(Level.FOLDER, list(siblings), list(siblings.values()))
    moved = _todays_groups(folders, groups, matched)
    for place, (folder, nodes) in enumerate(siblings.items()):
        group = by_folder.get(folder, moved.get(place))
        if group is not None:
            files[group] += nodes
    return Groups(Level.FOLDER, groups.names, files)


def _links_before(
    today: GroupGraph, whole_old: Graph, old: Graph, matched: dict[int, int]
) -> tuple[set[Link], set[Link]]:
    """Gives the baseline's links by today's groups, and those of them that were on a cycle."""
    groups = today.groups
    if groups.level == Level.FOLDER:
        before = GroupGraph(old, _as_todays_folders(whole_old, today, matched))
        same = {group: group for group in range(len(groups.names))}
    else:
        before = GroupGraph(old, group_files(whole_old, groups.level))
        same = _todays_groups(before.groups, groups, matched)
    links = {
        (same[source], same[target])
        for source, targets in enumerate(before.links)
        for target in targets
        if source in same and target in same
    }
    on_cycles = set()
    for source, target in before.links_on_cycles():
        if source in same and target in same:
            on_cycles.add((same[source], same[target]))
        # A file that moves takes its part in an old cycle along.
        for include in before.includes_behind((source, target)):
            a, b = (groups.group_of.get(matched.get(node, -1)) for node in include)
            if a is not None and b is not None:
                on_cycles.add((a, b))
    return links | on_cycles, on_cycles


def find_new_loops(
    today: GroupGraph, whole_old: Graph, old: Graph, matched: dict[int, int]
) -> Iterator[Loop]:
    """Gives a shortest loop through each new link that closes one. That link is its `cheapest`.

    `whole_old` decides the baseline's groups, and `old` its includes.
    """
    if not today.accidental:
        return
    old_links, were_on_cycles = _links_before(today, whole_old, old, matched)
    for tangle in today.accidental:
        inside = today.inside(tangle)
        links = [(source, target) for source, targets in inside.items() for target in targets]
        new = [link for link in links if link not in old_links]
        # Old links alone can close a cycle, when two groups become one.
        if not new and were_on_cycles.isdisjoint(links):
            new = links[:1]
        waiting = set(new)
        kept = {a: [b for b in targets if (a, b) not in waiting] for a, targets in inside.items()}
        for source, target in today.closing_links(kept, new):
            back = [source]
            if source != target:
                back = chain_to_any(inside, target, source.__eq__) or []
            yield Loop([source, *back], (source, target))
