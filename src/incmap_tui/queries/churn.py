"""Which headers cause the most rebuilds?"""

from typing import NamedTuple

from incmap_tui.analysis.costs import Costs
from incmap_tui.model.file_types import is_source
from incmap_tui.model.graph import Graph
from incmap_tui.queries.costs import find_costs
from incmap_tui.queries.history import count_changes
from incmap_tui.queries.scope import Scope, project_wide
from incmap_tui.storage.history import GitHistory

CHURN_ORDER = "churn"


class Churn(NamedTuple):
    nodes: list[int]  # the headers that changed, most rebuilds first
    changes: list[int]
    costs: Costs
    history: GitHistory

    def rebuilds(self, node: int) -> int:
        return self.changes[node] * self.costs.roots_reaching[node]


@project_wide
def find_churn(scope: Scope, graph: Graph) -> Churn:
    changes, history = scope.ask(count_changes)
    headers = [n for n in graph.files() if changes[n] and not is_source(graph.names[n])]
    churn = Churn(headers, changes, scope.ask(find_costs, graph), history)
    headers.sort(key=lambda node: (-churn.rebuilds(node), -changes[node]))
    return churn
