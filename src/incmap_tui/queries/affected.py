"""Which source files does the work since a revision rebuild?"""

from typing import NamedTuple

from incmap_tui.analysis.changes import match_with_renames
from incmap_tui.model.evidence import Trust
from incmap_tui.model.file_types import is_test_or_example
from incmap_tui.model.graph import Direction, Graph
from incmap_tui.model.project import Project
from incmap_tui.queries.changes import differences_from, find_renames
from incmap_tui.queries.costs import Roots, find_roots
from incmap_tui.queries.dependencies import find_dependencies
from incmap_tui.queries.scope import Scope, project_wide


class Affected(NamedTuple):
    """All nodes are the present graph's. Only the changed ones can be excluded files."""

    changed: list[int]  # edited, added or renamed
    removed_ids: list[str]
    direct: list[int]  # the files that include a changed or removed one
    depth_of: dict[int, int]  # of all its includers
    sources: list[int]  # the roots to rebuild, without the tests
    tests: list[int]  # with the examples and benchmarks
    all_roots: Roots
    trust: Trust

    @property
    def rebuilt_roots(self) -> list[int]:
        return sorted(self.sources + self.tests)

    @property
    def headline(self) -> str:
        text = f"The changes rebuild {self.all_roots.share(len(self.rebuilt_roots), self.trust)}"
        if self.tests:
            text += f", {len(self.tests):,} of them in tests or examples"
        return text + "."

    @property
    def groups(self) -> list[tuple[str, list[int]]]:
        return [
            ("Source files to rebuild", self.sources),
            ("Tests and examples to rebuild", self.tests),
        ]


def _changed_files(scope: Scope, old: Project, before: Graph, earlier: dict[int, int]) -> set[int]:
    graph = scope.with_excluded
    in_place = {
        graph.location(node): node
        for node in graph.files()
        if node in earlier and before.location(earlier[node]) == graph.location(node)
    }
    edited = scope.ask(differences_from, old).edited(in_place)
    unchanged = {node for path, node in in_place.items() if path not in edited}
    return set(graph.files()) - unchanged


def _led_elsewhere(
    before: Graph, graph: Graph, earlier: dict[int, int], changed: set[int]
) -> set[int]:
    """Find the untouched files whose includes lead to other untouched files, as by a symlink."""
    found = set()
    for node in set(graph.files()) - changed:
        had = set(before.includes[earlier[node]])
        for target in graph.includes[node]:
            is_untouched_file = not graph.is_external(target) and target not in changed
            if is_untouched_file and earlier[target] not in had:
                found.add(node)
    return found


@project_wide
def find_affected(scope: Scope, old: Project) -> Affected:
    """Compare the project with its scan at a revision.

    Includes are followed through excluded files too, because a build does not know of excludes.
    """
    graph, before = scope.with_excluded, Scope(old, scope.settings).with_excluded
    matched = match_with_renames(before, graph, scope.ask(find_renames, old))
    earlier = {after: node for node, after in matched.items()}
    changed = _changed_files(scope, old, before, earlier)
    removed = [node for node in before.files() if node not in matched]
    # A file that still includes a removed or renamed header no longer shows that in its graph.
    gone = list(removed)
    for node in changed & earlier.keys():
        if before.location(earlier[node]) != graph.location(node):
            gone.append(earlier[node])
    starts = sorted(changed | _led_elsewhere(before, graph, earlier, changed))
    now = find_dependencies(scope, graph, tuple(starts), Direction.INCLUDED_BY, None)
    then = find_dependencies(scope, before, tuple(gone), Direction.INCLUDED_BY, None)

    depth_of = dict(now.reach.depth_of)
    for node, depth in then.reach.depth_of.items():
        if depth and node in matched:
            depth_of[matched[node]] = min(depth, depth_of.get(matched[node]) or depth)
    direct = {*now.direct, *(matched[node] for node in then.direct if node in matched)}
    roots, excluded = scope.ask(find_roots), scope.graph.excluded
    sources, tests = [], []
    for node in sorted(roots.nodes.intersection(depth_of)):
        if is_test_or_example(graph.location(node)):
            tests.append(node)
        else:
            sources.append(node)
    trust = now.reach.trust.joined(then.reach.trust)
    if not scope.ask(differences_from, old).is_whole:
        trust = trust._replace(complete=False)
    return Affected(
        changed=sorted(changed),
        removed_ids=[before.ids[node] for node in removed],
        direct=sorted(direct - excluded),
        depth_of={n: depth for n, depth in depth_of.items() if depth and n not in excluded},
        sources=sources,
        tests=tests,
        all_roots=roots,
        trust=trust,
    )
