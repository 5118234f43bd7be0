"""The loaded site, the what-if plan, and the figures that follow from them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from incmap_tui.analysis.costs import Basis, Costs, choose_roots, heaviest, measure
from incmap_tui.analysis.reach import Trust, reach
from incmap_tui.analysis.search import FileSearch
from incmap_tui.analysis.selection import without_globs
from incmap_tui.analysis.why import other_way
from incmap_tui.loading.pictures import drawings_holding
from incmap_tui.model.graph import Direction, Edge, Graph
from incmap_tui.model.plan import Plan, matching_edges
from incmap_tui.model.progress import Progress
from incmap_tui.model.site import Site
from incmap_tui.settings import Settings, basis_of
from incmap_tui.views.jobs import Jobs, Pending

if TYPE_CHECKING:  # imported where they are used, to keep them out of the launch
    from incmap_tui.analysis.cycles import Cycle
    from incmap_tui.analysis.what_if import WhatIf

T = TypeVar("T")

_DRAWINGS_READ_UNASKED = 200
_SMALL_SITE = 3000  # nodes
_TALLY_WAIT = 0.1  # seconds


def if_ready(figure: Callable[[], T]) -> T | None:
    try:
        return figure()
    except Pending:
        return None


class Tally(NamedTuple):
    others: int
    roots: int
    trust: Trust


class Session:
    """Every figure here may raise `Pending`."""

    def __init__(self, site: Site, settings: Settings, plan: Plan, jobs: Jobs) -> None:
        self.site = site
        self.settings = settings
        self.jobs = jobs
        self.base = without_globs(site.graph, settings.exclude)  # before the plan's cuts
        self.graph = self.base
        self.cuts: tuple[Edge, ...] = ()
        self._latest_what_if: WhatIf | None = None
        self._holders_wanted = len(site.drawings) <= _DRAWINGS_READ_UNASKED
        self.set_plan(plan)

    def set_plan(self, plan: Plan) -> None:
        self.plan = plan
        self.keeps = frozenset(matching_edges(self.base, plan.keeps) if plan else ())
        cuts = tuple(matching_edges(self.base, plan.cuts) if plan else ())
        if cuts != self.cuts:
            self.cuts, self.graph = cuts, self.base.without(cuts)

    def node(self, key: str) -> int | None:
        node = self.base.by_key.get(key)
        return None if node in self.base.excluded else node

    def site_wide(
        self, name: object, work: Callable[[Progress], T], *, wait: float = 0, lasting: bool = False
    ) -> T:
        if not self.site.indexed:
            raise self.jobs.pending()
        return self.jobs.need(name, work, wait=wait, lasting=lasting)

    def basis(self) -> Basis:
        return self.site_wide(
            "basis", lambda p: basis_of(self.settings, self.site, self.base, p), lasting=True
        )

    def roots(self) -> frozenset[int]:
        return self.site_wide(
            "roots",
            lambda _: frozenset(choose_roots(self.base, self.settings.roots)[0]),
            lasting=True,
        )

    def costs(self, graph: Graph) -> Costs:
        basis = self.basis()
        return self.site_wide(
            ("costs", graph), lambda p: measure(graph, basis, p), lasting=graph is self.base
        )

    def heaviest(self, order: str) -> list[int]:
        graph, costs = self.graph, self.costs(self.graph)
        return self.site_wide(("heaviest", graph, order), lambda _: heaviest(graph, costs, order))

    @property
    def has_savings(self) -> bool:
        return self._latest_what_if is not None

    def what_if(self) -> WhatIf:
        from incmap_tui.analysis.savings import Savings
        from incmap_tui.analysis.what_if import WhatIf

        basis, cuts = self.basis(), self.cuts
        uncut = self.site_wide(
            "savings", lambda p: WhatIf.start(Savings.of(self.base, basis, p)), lasting=True
        )
        latest = self._latest_what_if or uncut
        if latest.cuts != cuts:
            latest = self.site_wide(("what if", cuts), lambda p: latest.with_cuts(cuts, p))
        self._latest_what_if = latest
        return latest

    def ranked_cuts(self, *, structural: bool = True) -> list[Edge]:
        from incmap_tui.analysis.cycles import structural_role

        savings, keeps = self.what_if().steps[-1], self.keeps

        def rank(_: Progress) -> list[Edge]:
            return [
                e for e in savings.ranked(keeps) if structural or not structural_role(self.base, e)
            ]

        return self.site_wide(("ranked", savings, keeps, structural), rank)

    def cycles(self) -> list[Cycle]:
        from incmap_tui.analysis.cycles import find_cycles

        graph = self.graph
        return self.site_wide(
            ("cycles", graph), lambda p: find_cycles(graph, p), lasting=graph is self.base
        )

    def tally(self, graph: Graph, node: int, direction: Direction) -> Tally:
        roots = self.roots() if direction else frozenset()

        def count(progress: Progress) -> Tally:
            found = reach(graph, [node], direction, progress=progress)
            return Tally(found.others, len(roots.intersection(found.depth_of)), found.trust)

        # On a small site this is always quick. Waiting spares a busy machine a second repaint.
        wait = _TALLY_WAIT if len(graph) <= _SMALL_SITE else 0
        return self.site_wide(("tally", graph, node, direction), count, wait=wait)

    def other_way(self, edge: Edge) -> str:
        """In words; "" if there is none."""
        graph, roots = self.graph, self.roots()
        way = self.site_wide(("other way", graph, edge), lambda p: other_way(graph, edge, roots, p))
        return way.words() if way else ""

    def holders(self, node: int, *, insist: bool = False) -> list[int] | None:
        """None on a large site until the user has asked once, as it reads every map."""
        if not (insist or self._holders_wanted):
            return None
        holders = self.site_wide(
            "holders", lambda progress: drawings_holding(self.site, progress), lasting=True
        )
        self._holders_wanted = True
        return holders.get(node, [])

    def search(self) -> tuple[FileSearch, list[int]]:
        def build(_: Progress) -> tuple[FileSearch, list[int]]:
            nodes = self.base.nodes()
            return FileSearch(list(map(self.base.location, nodes))), nodes

        return self.jobs.need("search", build, wait=2, lasting=True)


def empty_site() -> Site:
    graph = Graph([], [], [], [], [], [], [], 0, b"", [], [], whole=False)
    return Site(graph, [], [], [], indexed=False)
