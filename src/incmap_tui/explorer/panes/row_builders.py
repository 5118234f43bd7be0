"""Rows that stand for a file, an include or a map."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import islice

from incmap_tui.analysis.costs import Costs
from incmap_tui.explorer.background.workspace import Workspace
from incmap_tui.explorer.content.lines import FolderPrefix, Line, Name, Span
from incmap_tui.explorer.content.listing import RunKind
from incmap_tui.explorer.content.rows import Row, RowKey, note
from incmap_tui.explorer.interface.keys import Key, spell
from incmap_tui.explorer.interface.links import OpenMap, RunAction
from incmap_tui.model.evidence import FORCED, Evidence, Origin
from incmap_tui.model.graph import Direction, Edge, Graph
from incmap_tui.model.project import NO_NODE, Project
from incmap_tui.queries.costs import Roots

LIKELY: Span = (" ~likely", "likely")


def link_to_node(graph: Graph, node: int, direction: Direction = Direction.INCLUDES) -> OpenMap:
    """An external with no known includes opens on its includers."""
    if graph.is_external(node) and not graph.includes[node]:
        direction = Direction.INCLUDED_BY
    return OpenMap(graph.keys[node], direction)


def link_to_edge(graph: Graph, edge: Edge) -> OpenMap:
    return OpenMap(graph.keys[edge[0]], cursor=graph.keys[edge[1]])


def link_to_drawing(project: Project, index: int, cursor: int | None = None) -> OpenMap:
    ref, keys = project.drawings[index], project.graph.keys
    direction = Direction(ref.direction)
    is_own = ref.root != NO_NODE and project.own_drawing(ref.root, direction) == index
    subject = keys[ref.root] if is_own else project.drawing_key(index)
    return OpenMap(subject, direction, None if cursor is None else keys[cursor], as_drawn=True)


def action_row(key: Key, title: str) -> Row:
    left: Line = [(f"{spell(key.shortest):1} ", "key"), (title, "bold")]
    return Row(left, key=RowKey(key.action), link=RunAction(key.action))


def name_span(graph: Graph, node: int) -> Span:
    return Name(graph.labels[node]), "external" if graph.is_external(node) else ""


def folder_span(workspace: Workspace, node: int) -> Span:
    """For before a name: the folders that its label lacks, less those that most files share."""
    graph, main = workspace.graph, workspace.main_folder
    path, label = graph.location(node), graph.labels[node]
    path = path.removeprefix(main if path.startswith(main) else workspace.prefix)
    has_more = not graph.is_external(node) and path.endswith("/" + label)
    return FolderPrefix(path.removesuffix(label) if has_more else ""), "dim"


def path_spans(workspace: Workspace, node: int) -> list[Span]:
    return [folder_span(workspace, node), name_span(workspace.graph, node)]


def figure_text(workspace: Workspace, node: int, figure: int) -> str:
    """Blank for an external with no figure: what it includes is not known to be nothing."""
    return workspace.figure(figure) if figure or not workspace.graph.is_external(node) else ""


def node_kind(graph: Graph, section: Hashable, draw: Callable[[int, RowKey], Row]) -> RunKind:
    """For a run of nodes."""

    def item_of(key: RowKey) -> int | None:
        if key.section == section and isinstance(key.subject, str):
            return graph.by_key.get(key.subject)
        return None

    return RunKind(
        draw=lambda node: draw(node, RowKey(section, graph.keys[node])),
        label=graph.labels.__getitem__,
        item_of=item_of,
    )


def plain_nodes(graph: Graph, section: Hashable) -> RunKind:
    def draw(node: int, key: RowKey) -> Row:
        left = [("  ", ""), name_span(graph, node)]
        return Row(left, key=key, node=node, aside=graph.briefs[node])

    return node_kind(graph, section, draw)


def plan_marks(workspace: Workspace, edge: Edge) -> list[Span]:
    if edge in workspace.plan.cuts:
        return [(" ✗ cut", "warning")]
    return [(" must keep", "good")] if edge in workspace.plan.keeps else []


def condition_marks(workspace: Workspace, edge: Edge) -> list[Span]:
    return [(" #if", "likely")] if edge in workspace.graph.conditions else []


def rule_marks(workspace: Workspace, edge: Edge) -> list[Span]:
    return [(" ! rule", "warning")] if edge in workspace.rule_marks.breaking else []


def edge_marks(workspace: Workspace, edge: Edge) -> list[Span]:
    marks = [LIKELY] if workspace.graph.is_likely(edge) else []
    marks += condition_marks(workspace, edge) + rule_marks(workspace, edge)
    return marks + plan_marks(workspace, edge)


def line_mark(workspace: Workspace, edge: Edge) -> Span | None:
    """For the line that draws an include."""
    if edge in workspace.plan.cuts:
        return "✗", "warning"
    if workspace.graph.is_likely(edge):
        return "~", "likely"
    return ("?", "likely") if edge in workspace.graph.conditions else None


def include_place(graph: Graph, edge: Edge) -> str:
    """The includer, with the line where that is known."""
    line = graph.lines.get(edge)
    return graph.labels[edge[0]] + (f":{line}" if line else "")


def include_status(includer: str, included: str, origin: Origin) -> str:
    """Names an include for the status line, with the evidence unless it is simply written there."""
    is_plain = origin.evidence == Evidence.STATED and origin != FORCED
    return f"{includer} → {included}" + ("" if is_plain else f": {origin.explanation}")


def edge_key(graph: Graph, edge: Edge, section: Hashable) -> RowKey:
    return RowKey(section, (graph.keys[edge[0]], graph.keys[edge[1]]))


def edge_label(graph: Graph, edge: Edge) -> str:
    return " → ".join(graph.labels[node] for node in edge)


def edge_kind(
    graph: Graph, edges: Sequence[Edge], section: Hashable, draw: Callable[[int], Row]
) -> RunKind:
    """For a run of the places in a list of includes."""

    def place_of(key: RowKey) -> int | None:
        keys = (edge_key(graph, edge, section) for edge in edges)
        return next((place for place, other in enumerate(keys) if other == key), None)

    return RunKind(draw, lambda place: edge_label(graph, edges[place]), place_of)


def edge_row(
    workspace: Workspace, edge: Edge, section: Hashable, lead: Line = (("  ", ""),)
) -> Row:
    graph = workspace.graph
    return Row(
        [*lead, name_span(graph, edge[0]), (" → ", "dim"), name_span(graph, edge[1])],
        edge_marks(workspace, edge),
        key=edge_key(graph, edge, section),
        link=link_to_edge(graph, edge),
        node=edge[1],
        edge=edge,
    )


def chain_rows(workspace: Workspace, chain: Sequence[int], section: Hashable) -> list[Row]:
    graph = workspace.graph
    rows = []
    for step, node in enumerate(chain):
        row = Row(
            [("  → " if step else "  ", "dim"), *path_spans(workspace, node)],
            key=RowKey(section, step),
            node=node,
            aside=graph.briefs[node],
        )
        if step:
            row.edge = chain[step - 1], node
            row.right = edge_marks(workspace, row.edge)
            row.link = link_to_edge(graph, row.edge)
        rows.append(row)
    return rows


def listed_figures(workspace: Workspace, costs: Costs) -> list[int]:
    """In bytes a header's own text counts too: it is all that many system headers bring."""
    return costs.cost if workspace.unit.scale else costs.pulls_in


def figure_title(workspace: Workspace) -> str:
    if not workspace.unit.scale:
        return "pulls in"
    return "est. cost" if workspace.has_estimates else "costs"


def neighbour_kind(
    workspace: Workspace, node: int, direction: Direction, figures: Sequence[int] = ()
) -> RunKind:
    """A file's direct includes or includers, each with its figure if there are any."""
    graph = workspace.graph

    def draw(other: int, key: RowKey) -> Row:
        edge = direction.edge(node, other)
        figure = figure_text(workspace, other, figures[other]) if figures else ""
        return Row(
            [("  ", ""), *path_spans(workspace, other)],
            [*edge_marks(workspace, edge), (figure and f" {figure}", "dim")],
            key=key,
            link=link_to_node(graph, other, direction),
            node=other,
            edge=edge,
        )

    return node_kind(graph, direction, draw)


def capped(rows: Iterable[Row], count: int, command: str, limit: int = 2000) -> list[Row]:
    """`rows` may be lazy: only the first are made."""
    shown = list(islice(rows, limit))
    if count > limit:
        shown.append(note(f"  and {count - limit:,} more: `incmap {command}` lists all"))
    return shown


def count_text(number: int, *, exact: bool) -> str:
    return f"{number:,}" if exact else f"{number:,}+"


def rebuilt_text(count: int, roots: Roots, *, exact: bool) -> str:
    """To follow the word "rebuilds"."""
    if not count:
        return f"none of {roots.counted}"
    if count == len(roots.nodes):
        return f"all {roots.counted}" if count > 1 else roots.counted
    return f"{count_text(count, exact=exact)} of {roots.counted}"
