"""Which files have a name like this?"""

from heapq import nsmallest

from incmap_tui.analysis.reach import depths
from incmap_tui.analysis.search import MAX_MATCHES, FileSearch
from incmap_tui.model.graph import Direction, Graph
from incmap_tui.queries.scope import Scope, project_wide


class FileIndex:
    def __init__(self, graph: Graph, nodes: list[int]) -> None:
        self._nodes = nodes
        paths = [graph.ids[n] if graph.is_external(n) else graph.location(n) for n in nodes]
        self._search = FileSearch(paths)

        def by_name(node: int) -> tuple[bool, str]:
            return graph.is_external(node), graph.labels[node].lower()

        self._first_by_name = nsmallest(MAX_MATCHES, nodes, key=by_name)

    def find(self, query: str) -> list[int]:
        if not query.strip():
            return self._first_by_name
        return [self._nodes[index] for index in self._search.find(query)]


@project_wide
def index_files(scope: Scope) -> FileIndex:
    graph, unfold = scope.graph, scope.settings.system_headers
    return FileIndex(graph, [node for node in graph.nodes() if unfold or not graph.is_folded(node)])


def index_reached_files(scope: Scope, root: int, direction: Direction) -> FileIndex:
    graph = scope.graph
    reached = list(depths(graph.neighbours(direction), [root], progress=scope.progress))[1:]
    if not scope.settings.system_headers:
        reached = [node for node in reached if not graph.is_folded(node)] or reached
    return FileIndex(graph, reached)
