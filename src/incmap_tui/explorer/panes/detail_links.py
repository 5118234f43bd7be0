"""The detail pane's links: a file's includers, its includes, and the maps that hold it."""

from collections.abc import Sequence
from itertools import pairwise

from incmap_tui.analysis.costs import SOURCE_FILES
from incmap_tui.explorer.background.workspace import Workspace
from incmap_tui.explorer.content.lines import Line, Name
from incmap_tui.explorer.content.listing import Part, Run, RunKind
from incmap_tui.explorer.content.rows import Heading, Row, RowKey, heading
from incmap_tui.explorer.interface import keys
from incmap_tui.explorer.interface.links import RunAction
from incmap_tui.explorer.interface.screen import PaneContext
from incmap_tui.explorer.panes.row_builders import (
    edge_key,
    figure_title,
    link_to_drawing,
    link_to_edge,
    link_to_node,
    listed_figures,
    name_span,
    neighbour_kind,
    plain_nodes,
)
from incmap_tui.explorer.panes.unnamed import unnamed_rows
from incmap_tui.model.graph import Direction
from incmap_tui.queries.costs import find_costs, find_roots
from incmap_tui.queries.dependencies import project_includers
from incmap_tui.queries.graph_view import find_holders
from incmap_tui.queries.unnamed import UnnamedIncludes
from incmap_tui.queries.why import CommonChain, find_commonest_chains

_MAPS_READ_UNASKED = 200
_FEWEST_INCLUDERS_SHOWN = 3
_COUNT_WIDTH = 5
_HOLDERS = "holders"


def _list_heading(direction: Direction, count: int, right: str = "") -> Row:
    title = direction.words.capitalize()
    return Row([(title, "heading")], [(right, "dim")], heading=Heading(title, count))


def href_rows(workspace: Workspace, node: int | None, href: str) -> list[Row]:
    """Shows the link to a file's page. It leads to that file, as it does in a browser."""
    href = href or ("" if node is None else workspace.project.hrefs[node])
    if not href:
        return []
    row = Row([("href ", "dim"), (Name(href), "link")], key=RowKey("href"), node=node, copied=href)
    if node is None:
        row.link, row.status = RunAction(keys.COPY.action), f"{keys.COPY} copies {href}"
    else:
        row.link = link_to_node(workspace.graph, node)
        row.status = f"{keys.FOLLOW} follows, and {keys.COPY} copies, {href}"
    return [row]


def includers_fold(workspace: Workspace, node: int) -> RowKey:
    return RowKey("more includers", workspace.graph.keys[node])


def link_parts(
    page: PaneContext,
    node: int,
    unnamed: UnnamedIncludes | None,
    room: int,
    listed: Direction | None,
) -> list[Part]:
    """Lists the includers and the includes, but not those that the other pane has `listed`."""
    workspace = page.workspace
    graph = workspace.graph
    includers, includes = project_includers(graph, node), graph.folded.includes[node]
    below: list[Part] = []
    insides = RowKey("insides", graph.keys[node])
    if listed == Direction.INCLUDES:  # but for the unnamed ones, which only a map lists
        includes = ()
    elif graph.is_external(node) and graph.includes[node]:
        is_open = insides in page.toggled or workspace.settings.system_headers
        includes = graph.includes[node] if is_open else ()
        text: Line = [(f"{'▾' if is_open else '▸'} the headers inside it", "dim")]
        below.append(Row(text, key=insides, fold=insides, folded=not is_open))
    if includes:
        costs = workspace.if_ready(find_costs, workspace.plan.graph)
        kind = neighbour_kind(
            workspace, node, Direction.INCLUDES, listed_figures(workspace, costs) if costs else ()
        )
        below.append(Run(includes, kind))
    unnamed_parts = unnamed_rows(page, node, unnamed) if unnamed else []
    if below or unnamed_parts:
        title = _list_heading(
            Direction.INCLUDES, len(includes), figure_title(workspace) if includes else ""
        )
        below = [title, *below, *unnamed_parts]
    if listed == Direction.INCLUDED_BY or not includers:
        return below
    # A long list of includers must not push the includes out of view.
    shown = max(
        _FEWEST_INCLUDERS_SHOWN, room - len(includes) - bool(unnamed_parts) - 2 - bool(below)
    )
    more = includers_fold(workspace, node)
    if page.is_filtered or more in page.toggled or len(includers) <= shown + 1:
        shown = len(includers)
    above: list[Part] = [
        _list_heading(Direction.INCLUDED_BY, len(includers)),
        Run(includers[:shown], neighbour_kind(workspace, node, Direction.INCLUDED_BY)),
    ]
    if hidden := len(includers) - shown:
        text = [(f"▸ {hidden:,} more", "dim")]
        above.append(Row(text, key=more, fold=more, folded=True, counts_as=hidden))
    return above + below


def _common_chain_rows(workspace: Workspace, chain: CommonChain) -> list[Row]:
    """A file a line, without the one that they lead to."""
    graph = workspace.graph
    section = "chain", graph.keys[chain.nodes[0]]
    rows = [
        Row(
            [(f"{'→':>{_COUNT_WIDTH}} ", "dim"), name_span(graph, edge[0])],
            key=edge_key(graph, edge, section),
            link=link_to_edge(graph, edge),
            node=edge[0],
            edge=edge,
        )
        for edge in pairwise(chain.nodes)
    ] or [Row([("", ""), ("directly", "dim")])]
    rows[0].left = [(f"{chain.roots:>{_COUNT_WIDTH},} ", ""), *rows[0].left[1:]]
    return rows


def chain_parts(page: PaneContext, node: int) -> list[Part]:
    """How the source files get a header. It is for costs, so docs do without."""
    workspace = page.workspace
    if not (workspace.has_build or workspace.project.is_scan):
        return []
    chains = workspace.if_ready(find_commonest_chains, workspace.plan.graph, node)
    roots = workspace.if_ready(find_roots)
    if not (chains and roots) or all(len(chain.nodes) == 1 for chain in chains):
        return []
    title = f"How {'source files' if roots.rule == SOURCE_FILES else 'roots'} mostly get it"
    return [heading(title), *(row for c in chains for row in _common_chain_rows(workspace, c))]


def other_fit_parts(workspace: Workspace, others: Sequence[int]) -> list[Part]:
    """For a likely include: what else its spelling could mean."""
    graph = workspace.graph
    kept = [node for node in others if node not in graph.excluded]
    title = Row([("~ It could also mean", "likely")], heading=Heading("It could also mean"))
    return [title, Run(kept, plain_nodes(graph, "other fits"))] if kept else []


def holders_of(workspace: Workspace, node: int) -> list[int]:
    """The drawings with a box for it. Where it would mean reading many, only once that is done."""
    project = workspace.project
    if len(project.drawings) < 2 or (project.has_lists and workspace.graph.is_external(node)):
        return []
    is_quick = len(project.drawings) <= _MAPS_READ_UNASKED and not project.has_lists
    holders = (workspace.if_ready if is_quick else workspace.if_asked)(find_holders)
    return holders.get(node, []) if holders else []


def holder_run(workspace: Workspace, node: int, holders: list[int]) -> Run:
    """Each row opens a map, with the cursor on the file."""
    project = workspace.project

    def draw(index: int) -> Row:
        ref = project.drawings[index]
        return Row(
            [("  ", ""), (Name(project.drawing_title(index)), "")],
            [("stale " if ref.stale else "", "warning"), ("included by" * ref.direction, "dim")],
            key=RowKey(_HOLDERS, index),
            link=link_to_drawing(project, index, node),
            node=node,
        )

    def index_of(key: RowKey) -> int | None:
        return key.subject if key.section == _HOLDERS and isinstance(key.subject, int) else None

    return Run(holders, RunKind(draw, project.drawing_title, index_of))


def map_parts(workspace: Workspace, node: int, holders: list[int]) -> list[Part]:
    if not holders:
        return []
    title = Row([("In the maps of", "heading")], heading=Heading("In the maps of", len(holders)))
    return [title, holder_run(workspace, node, holders)]
