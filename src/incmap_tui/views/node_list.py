"""The middle pane: a scene's items by layer row, by include depth, or as a tree."""

from collections.abc import Iterator
from itertools import groupby

from incmap_tui.analysis.reach import Reach, knows_all_neighbours
from incmap_tui.model.errors import InputError
from incmap_tui.model.graph import Direction
from incmap_tui.views.cells import wrap
from incmap_tui.views.keys import key_for
from incmap_tui.views.links import LIKELY, edge_marks, holder_kind, in_maps, neighbour_kind
from incmap_tui.views.navigation import GROUPINGS, Place
from incmap_tui.views.rows import BLANK, Listing, Part, Row, Run, RunKind, Span, Style, heading
from incmap_tui.views.scene import Scene, Subject
from incmap_tui.views.session import Session, if_ready

_MAX_INDENT = 12


class _Painter:
    def __init__(self, session: Session, scene: Scene, reach: Reach | None) -> None:
        self._session, self._scene, self._reach = session, scene, reach
        self.kind = RunKind(self.row, scene.label, scene.item_of)

    def _look(self, item: int) -> tuple[str, Style]:
        scene = self._scene
        if item == scene.root:
            return "◆", "root"
        if not scene.is_outsider(item):
            return "●", ""
        is_unnamed = scene.picture is not None and scene.picture.names[item] is None
        return ("·", "dim") if is_unnamed else ("○", "external")

    def row(self, item: int) -> Row:
        scene, session = self._scene, self._session
        node = scene.node(item)
        marker, style = self._look(item)
        marks = [LIKELY] if scene.is_likely(item) else []
        if session.cuts and self._reach and node is not None and node not in self._reach.depth_of:
            marker, style, marks = "✗", "cut", [("no longer reached", "warning")]
        if session.plan and (parent := scene.parent(item)) is not None:
            edge = scene.edge(parent, item)
            marks = (edge and edge_marks(session, edge)) or marks
        aside = "" if node is None else scene.graph.briefs[node]
        if marker == "·" and (parent := scene.parent(item)) is not None:
            aside = f"from {scene.label(parent)}"
        left: list[Span] = [
            (f" {marker} ", style if style != "cut" else "warning"),
            (scene.label(item), style),
        ]
        return Row(left, marks, scene.key(item), node=node, item=item, aside=aside)

    def branch(self, path: tuple[int, ...], mark: str, is_open: bool) -> Row:
        """A line of the include tree."""
        scene, item = self._scene, path[-1]
        edge = scene.edge(path[-2], item) if len(path) > 1 else None
        marks = edge_marks(self._session, edge) if edge else []
        if len(path) > 1 and not marks and scene.origin(path[-2], item).evidence == "likely":
            marks = [LIKELY]
        can_open = bool(scene.below[item]) and mark != "↺ cycle"
        marker, style = self._look(item)
        indent = "│ " * min(len(path) - 1, _MAX_INDENT) + (
            f"{len(path) - 1} " if len(path) > _MAX_INDENT + 1 else ""
        )
        left: list[Span] = [
            (indent, "dim"),
            (("▾ " if is_open else "▸ ") if can_open else f"{marker} ", style),
            (scene.label(item), style),
            (f"  {mark}" if mark else "", "likely" if mark == "↺ cycle" else "dim"),
        ]
        fold = tuple(map(scene.key, path))
        key = (*fold[-1], hash(fold)) if mark else fold[-1]  # type: ignore[misc]
        return Row(
            left,
            marks,
            key,
            None,
            scene.node(item),
            edge,
            item,
            fold if can_open else None,
            not is_open,
        )


def _groups(
    groups: Iterator[tuple[str, list[int]]], scene: Scene, kind: RunKind, hide: bool
) -> list[Part]:
    parts: list[Part] = []
    for title, items in groups:
        shown = [item for item in items if not scene.is_outsider(item)] if hide else items
        count = len(items) if len(shown) == len(items) else f"{len(shown):,} of {len(items):,}"
        parts += [heading(title, count), Run(shown, kind)]
    return parts


def _by_depth(scene: Scene, exact: bool) -> Iterator[tuple[str, list[int]]]:
    for depth, items in groupby(scene.depth_of, scene.depth_of.__getitem__):
        yield f"Depth {depth}" if exact or depth < 2 else f"Depth at most {depth}", list(items)
    if (
        strays := [item for item in scene.row_of if item not in scene.depth_of]
        if scene.picture
        else []
    ):
        yield "Depth unknown", strays


def _as_tree(scene: Scene, painter: _Painter, place: Place, hide: bool) -> list[Part]:
    parts: list[Part] = []
    seen: set[int] = set()
    stack: list[tuple[int, ...]] = [(scene.root,)]
    while stack:
        path = stack.pop()
        item = path[-1]
        mark = "↺ cycle" if item in path[:-1] else "(repeat)" if item in seen else ""
        seen.add(item)
        is_open = mark != "↺ cycle" and (len(path) == 1) != (
            tuple(map(scene.key, path)) in place.toggled
        )
        parts.append(painter.branch(path, mark, is_open))
        if is_open:
            children = (
                c for c in reversed(scene.below[item]) if not (hide and scene.is_outsider(c))
            )
            stack.extend((*path, child) for child in children)
    return parts


def _other_ways(session: Session, node: int, direction: Direction) -> list[Part]:
    """So that a file with no map of its own, or no neighbours this way, is no dead end."""
    parts: list[Part] = []
    if not session.site.has_lists and (holders := if_ready(lambda: session.holders(node))):
        title = in_maps(session.site, holders).capitalize()
        parts += [heading(title), Run(holders, holder_kind(session.site, node)), BLANK]
    other = direction.flipped
    if neighbours := session.base.neighbours(other)[node]:
        exact = knows_all_neighbours(session.base, node, other)
        count = f"{'' if exact else 'at least '}{len(neighbours):,}"
        parts += [
            heading(other.words.capitalize(), count),
            Run(neighbours, neighbour_kind(session, node, other)),
            BLANK,
        ]
    return parts


def _remarks(subject: Subject, scene: Scene) -> Iterator[tuple[str, Style]]:
    drawn = subject.drawn()
    if isinstance(drawn, InputError):
        yield f"Its map cannot be read: {drawn.cause}.", "warning"
    if scene.picture and scene.ref:
        for problem in scene.picture.drawing.problems:
            yield f"This map: {problem}.", "warning"
        if scene.ref.stale:
            yield "No page shows this map: it may be from an earlier Doxygen run.", "likely"
        if scene.ref.direction_guessed:
            yield "The map does not show its direction; it is taken as an include graph.", "likely"


def _footnote(subject: Subject, scene: Scene, reach: Reach | None, hide: bool) -> str:
    if scene.picture is None:
        at_least = "" if reach and reach.trust.complete else "at least "
        text = (
            f"full graph, {at_least}{len(scene.depth_of):,} nodes"
            if len(scene.depth_of) > 1
            else ""
        )
    elif cut_off := subject.cut_off(scene):
        text = f"{cut_off} · {key_for('full')} shows all" if cut_off[0].isdigit() else cut_off
    else:
        text = f"{len(scene.row_of):,} boxes as drawn"
    return f"{text} · externals hidden".removeprefix(" · ") if hide else text


def node_list(session: Session, place: Place, width: int, hide: bool) -> Listing:
    subject = Subject(session, place)
    title = f"{subject.title} {place.direction.words}"
    scene = subject.scene()
    if scene is None:
        drawn = subject.drawn()
        if isinstance(drawn, InputError):
            return Listing([*wrap(str(drawn), width, "warning")], title)
        text = (
            "Reading the docs…"
            if not session.site.indexed
            else "This file is not in the docs now."
            if place.subject
            else "No files to show."
        )
        return Listing([*wrap(text, width)], "Nodes")
    reach = subject.reach() if session.cuts or not scene.picture or place.variant else None
    painter = _Painter(session, scene, reach)
    grouping = GROUPINGS[place.variant % len(GROUPINGS)]
    if grouping == "tree":
        body = _as_tree(scene, painter, place, hide)
    elif grouping == "depth":
        exact = bool(reach and reach.trust.complete and not session.graph.likely_edges)
        body = _groups(_by_depth(scene, exact), scene, painter.kind, hide)
    else:
        body = _groups(
            ((f"Row {n}", row) for n, row in enumerate(scene.rows, 1)), scene, painter.kind, hide
        )
    parts: list[Part] = [
        row for text, style in _remarks(subject, scene) for row in wrap(text, width, style)
    ]
    node = subject.node
    if node is not None and len(scene.row_of) == 1:
        known = knows_all_neighbours(session.base, node, place.direction)
        nothing = "Nothing includes it." if place.direction else "It includes nothing."
        body += [
            *wrap(
                nothing
                if known
                else f"No {'includer' if place.direction else 'include'} of it is known.",
                width,
            ),
            BLANK,
        ]
    if node is not None and not scene.picture and not session.site.has_lists:
        known_text = f"{place.direction.words.capitalize()}, from those maps"
        parts += [*_other_ways(session, node, place.direction), heading(known_text), *body]
    elif node is not None and len(scene.row_of) == 1:
        parts += [*body, *_other_ways(session, node, place.direction)]
    else:
        parts += body
    title += {"rows": "", "depth": " · by depth", "tree": " · tree"}[grouping]
    return Listing(
        parts,
        title,
        _footnote(subject, scene, reach, hide),
        footnote_style="likely" if subject.cut_off(scene) else "dim",
    )
