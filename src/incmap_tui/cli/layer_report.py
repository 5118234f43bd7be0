"""A `GraphView` row by row, as text and as JSON."""

from collections.abc import Iterator

from incmap_tui.model.errors import InputError
from incmap_tui.model.graph import Direction
from incmap_tui.model.text import count_of
from incmap_tui.queries.graph_view import GraphView, view_drawing, view_full_graph
from incmap_tui.queries.scope import Scope
from incmap_tui.queries.truncation import find_truncation
from incmap_tui.queries.unnamed import size_hint

_HINT_WIDTH = 56


class LayerReport:
    def __init__(self, scope: Scope, view: GraphView) -> None:
        self._view = view
        self._drawn = bool(view.drawing and view.drawing.rows)
        self._direction_assumed = bool(view.ref and view.ref.direction_guessed)
        self._cut_off = ""
        if view.drawing and view.ref:
            self._cut_off = str(scope.ask(find_truncation, view.drawing, view.ref))
        root = view.node(view.root)
        self._root = None if root is None else view.graph.location(root)
        if view.drawing and view.drawing.title:
            self._root = view.drawing.title
        self._place = {item: place for place, item in enumerate(view.row_of, 1)}

    def _id(self, item: int) -> str | None:
        node = self._view.node(item)
        return None if node is None else self._view.graph.ids[node]

    def _number(self, item: int) -> int | None:
        return self._view.box(item).number if self._view.drawing else self._place[item]

    def _box_fields(self, item: int) -> dict[str, object]:
        box = self._view.box(item)
        fields: dict[str, object] = {
            "number": self._number(item),
            "name": box.name,
            "href": box.href,
            "box": box.rect,
            "id": self._id(item),
        }
        if box.name_origin:
            fields["name_evidence"] = box.name_origin.evidence.word
        if box.name is None:
            fields["fits"] = box.fits or []
        return fields

    def fields(self) -> dict[str, object]:
        view = self._view
        rows = view.rows[1:] if view.drawing and not view.drawing.root_drawn else view.rows
        edges = sorted(view.edges())
        if not view.drawing:
            edges.sort(key=lambda entry: [self._place[end] for end in entry[0]])
        return {
            "root": self._root,
            "direction": view.direction.name.lower(),
            "direction_assumed": self._direction_assumed,
            "drawn_by_doxygen": self._drawn,
            "cut_off": self._cut_off or None,
            "layers": [list(map(self._box_fields, row)) for row in rows],
            "edges": [
                {
                    "source": self._number(source),
                    "target": self._number(target),
                    "evidence": origin.evidence.word,
                    "source_id": self._id(source),
                    "target_id": self._id(target),
                }
                for (source, target), origin in edges
            ],
        }

    def lines(self) -> Iterator[str]:
        view = self._view
        boxes = f"{len(view.row_of):,} {'box' if len(view.row_of) == 1 else 'boxes'}"
        rows = count_of(len(view.rows), "row")
        yield f"{self._root or '(unnamed file)'} {view.direction.words}: {boxes} in {rows}"
        if self._direction_assumed:
            yield "The map does not show its direction; it is taken as an include graph."
        if not self._drawn:
            yield "These rows are incmap's own, not a drawing of Doxygen's."
        if self._cut_off:
            yield f"Doxygen's drawing: {self._cut_off}."
        for number, row in enumerate(view.rows, 1):
            yield f"\nRow {number} ({len(row)})"
            for item in row:
                hint = size_hint(view.box(item), _HINT_WIDTH)
                mark = "  ~likely" if view.is_likely(item) else ""
                yield f"  {view.label(item)}{mark}{hint and f'  {hint}'}"
        if any(box.name_origin for box in map(view.box, view.row_of)):
            yield "\nThe names in <> come from the checkout."


def open_views(scope: Scope, drawings: list[int]) -> list[GraphView]:
    views = []
    for index in drawings:
        view, error = scope.ask(view_drawing, index)
        if error:
            raise error
        if view:
            views.append(view)
    return views


def views_of_all_maps(scope: Scope, source: str) -> list[GraphView]:
    """For a page or an XML file with no map, the rows of the one file that it describes."""
    if views := open_views(scope, list(range(len(scope.project.drawings)))):
        return views
    graph = scope.graph
    includers = [node for node in graph.files() if graph.includes[node]]
    roots = [node for node in includers if not graph.included_by[node]]
    roots = roots or [node for node in includers if graph.paths[node]]
    if len(roots) != 1:
        raise InputError(source, "holds no map: name a FILE in it, and give it as --docs")
    return [scope.ask(view_full_graph, graph, roots[0], Direction.INCLUDES)]


def report_lines(scope: Scope, views: list[GraphView]) -> Iterator[str]:
    for number, view in enumerate(views):
        if number:
            yield ""
        yield from LayerReport(scope, view).lines()
