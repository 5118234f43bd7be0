"""The left pane: files by source path, with the common prefix folded away."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from incmap_tui.analysis.search import fold_case
from incmap_tui.explorer.background.workspace import Workspace
from incmap_tui.explorer.content.base import Caption
from incmap_tui.explorer.content.lines import Name, width_of
from incmap_tui.explorer.content.listing import Listing, Part, Run, matching_items
from incmap_tui.explorer.content.rows import Row, RowKey, note
from incmap_tui.explorer.interface.links import OpenMap
from incmap_tui.explorer.panes.first_file import first_file
from incmap_tui.explorer.panes.map_list import (
    FILES,
    FOLDERS,
    PlacedMap,
    folder_row,
    key_of_map,
    map_rows,
    place_maps,
)
from incmap_tui.explorer.panes.row_builders import link_to_drawing, node_kind
from incmap_tui.model.file_types import is_source
from incmap_tui.model.graph import Direction
from incmap_tui.model.progress import Progress, with_progress
from incmap_tui.model.text import count_of, folder_with_slash, usual_folder

_ALL_OPEN_UP_TO = 120  # files
_STEP = "Building the tree"
_HEADERS = "(headers in the maps)"
_HEADERS_WIDTH = len("▸ 100 headers in them")
_SPARE = "(other maps)"

Folds = Mapping[str, bool]
"""Whether each folder that the user has touched is open."""


@dataclass(eq=False)
class _TreeFolder:
    name: str
    path: str
    parent: _TreeFolder | None = None
    folders: dict[str, _TreeFolder] = field(default_factory=dict)
    files: list[int] = field(default_factory=list)
    count: int = 0

    def child(self, name: str) -> _TreeFolder:
        if name not in self.folders:
            self.folders[name] = _TreeFolder(name, f"{self.path}{name}/", self)
        return self.folders[name]

    def up_to_top(self) -> Iterator[_TreeFolder]:
        folder: _TreeFolder | None = self
        while folder:
            yield folder
            folder = folder.parent

    def walk(self) -> Iterator[_TreeFolder]:
        stack = [self]
        while stack:
            yield (folder := stack.pop())
            stack.extend(reversed(folder.folders.values()))


class FileTree:
    def __init__(self, workspace: Workspace, progress: Progress) -> None:
        self._project, self._graph = project, graph = workspace.project, workspace.graph
        self._top = _TreeFolder("", "")
        self._folder_of: dict[int, _TreeFolder] = {}
        self._last_listing: tuple[object, Listing] | None = None
        self.prefix = ""
        files = placed = graph.files()
        if project.indexed and not project.has_lists:
            # Among maps alone most files are only boxes, with no path: the maps come first.
            placed = [node for node in files if graph.paths[node] or self._has_map(node)]
        self._maps: list[PlacedMap] = []
        if workspace.has_loose_maps:
            placed = list(filter(self._has_map, files))
            self.prefix = usual_folder(list(map(graph.location, placed)))
            self._place(self._top, placed)
            self._maps = place_maps(project, graph, self.prefix)
        else:
            self._add_sites(placed, progress)
        # Room for nearly all the names, with their indents.
        sample = placed[:: len(placed) // 200 + 1]
        widths = sorted(len(graph.names[n]) + self._indent(n) for n in sample)
        self.wanted_width = widths[len(widths) * 19 // 20] if widths else 0
        if self._maps:
            rows = map_rows(self._maps, lambda path: True)
            widths = [width_of([*row.left, *row.right]) + 1 for row in rows]
            self.wanted_width = max(_HEADERS_WIDTH, *widths)
        self._open_at_first = len(placed) <= _ALL_OPEN_UP_TO
        self.first_file = self._best_start(placed, progress)
        if len(placed) < len(files):
            self._place(self._top.child(_HEADERS), [n for n in files if n not in self._folder_of])

    def _indent(self, node: int) -> int:
        above = list(self._folder_of[node].up_to_top())[:-1]
        return 1 + sum(bool(folder.files) or len(folder.folders) > 1 for folder in above)

    def _has_map(self, node: int) -> bool:
        return any(self._project.own_drawing(node, way) is not None for way in Direction)

    def _best_start(self, nodes: list[int], progress: Progress) -> int | None:
        if self._maps:
            return self._maps[0].row.node
        if self._project.has_lists:
            return first_file(self._project, nodes, self.prefix, progress)
        in_order = (node for folder in self._top.walk() for node in folder.files)
        return next(filter(self._has_map, in_order), None)

    def _add_sites(self, placed: list[int], progress: Progress) -> None:
        project = self._project
        by_site: dict[int, list[int]] = {}
        for node in with_progress(placed, _STEP, progress):
            by_site.setdefault(project.node_folders[node], []).append(node)
        for index, nodes in by_site.items():
            top = self._top if len(by_site) == 1 else self._top.child(project.folders[index].label)
            self._add_site(top, nodes, progress)

    def _add_site(self, top: _TreeFolder, nodes: list[int], progress: Progress) -> None:
        paths = list(map(self._graph.location, nodes))
        prefix = usual_folder(paths)
        self.prefix = prefix if top is self._top else ""
        by_folder: dict[str, list[int]] = {}
        for node, path in zip(with_progress(nodes, _STEP, progress), paths, strict=True):
            by_folder.setdefault(folder_with_slash(path).removeprefix(prefix), []).append(node)
        in_order = sorted(by_folder, key=lambda path: path.lower().split("/"))
        for path in with_progress(in_order, _STEP, progress):
            folder = top
            for name in filter(None, path.split("/")):
                folder = folder.child(name)
            self._place(folder, by_folder[path])

    def _place(self, folder: _TreeFolder, nodes: list[int]) -> None:
        names = self._graph.names
        folder.files = sorted(folder.files + nodes, key=lambda node: names[node].lower())
        self._folder_of.update(dict.fromkeys(nodes, folder))
        for above in folder.up_to_top():
            above.count += len(nodes)

    def folders_above(self, node: int) -> list[str]:
        """The nearest first."""
        if path := next((each.folder for each in self._maps if each.row.node == node), ""):
            return [path[:end] for end in range(len(path), 0, -1) if path[end - 1] == "/"]
        folder = self._folder_of.get(node)
        return [above.path for above in folder.up_to_top()] if folder else []

    def has_own_place(self, node: int) -> bool:
        """False for an external, and for a header that is only a box in some maps."""
        return self.folders_above(node)[:1] not in ([], [_HEADERS + "/"])

    def is_open(self, path: str, folds: Folds) -> bool:
        return folds.get(path, self._open_at_first and path != _HEADERS + "/")

    def link_for(self, node: int, direction: Direction) -> OpenMap:
        """Among maps alone, a file opens the way that its map points."""
        project = self._project
        lacks_this_map = project.own_drawing(node, direction) is None
        if not project.has_lists and lacks_this_map and self._has_map(node):
            direction = direction.flipped
        return OpenMap(self._graph.keys[node], direction)

    def key_for(self, link: OpenMap) -> RowKey:
        return key_of_map(self._project, link) if self._maps else RowKey(FILES, link.subject)

    def _file_run(self, nodes: list[int], indent: int, direction: Direction) -> Run:
        graph = self._graph

        def draw(node: int, key: RowKey) -> Row:
            name = graph.names[node] if "/" in graph.paths[node] else graph.labels[node]
            link = self.link_for(node, direction)
            return Row([(" " * indent, ""), (Name(name), "")], key=key, link=link, node=node)

        return Run(nodes, node_kind(graph, FILES, draw))

    def _matches(self, query: str) -> dict[_TreeFolder, list[int]]:
        """The files that match in each folder; a folder with a match below it is there too."""

        def shown_path(node: int) -> str:
            return self._graph.location(node).removeprefix(self.prefix)

        found: dict[_TreeFolder, list[int]] = {}
        for folder in self._top.walk():
            if files := matching_items(folder.files, shown_path, query):
                for above in folder.up_to_top():
                    found.setdefault(above, [])
                found[folder] = files
        return found

    def listing(self, folds: Folds, query: str, direction: Direction, shared_width: int) -> Listing:
        """A folder's only map shares its line, if the two fit in `shared_width`."""
        wanted = dict(folds), query, direction, shared_width
        if self._last_listing is None or self._last_listing[0] != wanted:
            if self._maps:
                parts = self._map_parts(folds, query, direction, shared_width)
            else:
                parts = self._folder_parts(folds, query, direction)
            parts = parts or [note("Nothing matches." if query else "")]
            title = count_of(len(self._maps), "map") if self._maps else "Files"
            caption = Caption(title, footnote=(self.prefix, "dim"), footnote_is_path=True)
            self._last_listing = wanted, Listing(parts, caption)
        return self._last_listing[1]

    def _map_parts(
        self, folds: Folds, query: str, direction: Direction, shared_width: int
    ) -> list[Part]:
        maps = [each for each in self._maps if query in fold_case(query, each.folder + each.title)]
        parts: list[Part] = [
            *map_rows(maps, lambda path: bool(query) or folds.get(path, True), shared_width)
        ]
        held = self._top.folders.get(_HEADERS)
        files = self._matches(query).get(held, []) if held else []
        if held and files:
            is_open = bool(query) or self.is_open(held.path, folds)
            has_sources = any(is_source(self._graph.names[node]) for node in held.files)
            text = count_of(held.count, "file" if has_sources else "header")
            text = f"{'▾' if is_open else '▸'} {text} in {'them' if self._maps[1:] else 'it'}"
            key = RowKey(FOLDERS, held.path)
            parts.append(Row([(text, "dim")], key=key, fold=key, folded=not is_open, counts_as=0))
            parts.append(self._file_run(files if is_open else [], 2, direction))
        return parts

    def _folder_parts(self, folds: Folds, query: str, direction: Direction) -> list[Part]:
        matches = self._matches(query) if query else None
        parts: list[Part] = []
        stack: list[tuple[_TreeFolder, int] | Run] = [(self._top, -1)]
        while stack:
            entry = stack.pop()
            if isinstance(entry, Run):
                parts.append(entry)
                continue
            folder, depth = entry
            if matches is not None and folder not in matches:
                continue
            if depth >= 0:
                name = folder.name
                while len(folder.folders) == 1 and not folder.files:
                    (folder,) = folder.folders.values()
                    name += "/" + folder.name
                is_open = matches is not None or self.is_open(folder.path, folds)
                name += "" if name == _HEADERS else "/"
                parts.append(folder_row(name, folder.path, folder.count, depth, is_open=is_open))
                if not is_open:
                    continue
            inner: list[tuple[_TreeFolder, int] | Run] = [
                (child, depth + 1) for child in folder.folders.values()
            ]
            files = folder.files if matches is None else matches[folder]
            place = len(inner) - (_HEADERS in folder.folders)
            inner.insert(place, self._file_run(files, depth + 2 if depth >= 0 else 0, direction))
            stack.extend(reversed(inner))
        return parts + self._spare_maps(folds, query)

    def _spare_maps(self, folds: Folds, query: str) -> list[Part]:
        project = self._project
        spare = matching_items(project.spare_drawings, project.drawing_title, query)
        if not spare:
            return []
        is_open = bool(query) or folds.get(_SPARE, not project.has_lists)
        rows: list[Part] = [folder_row(_SPARE, _SPARE, len(spare), 0, is_open=is_open)]
        if not is_open:
            return rows
        for index in spare:
            row = Row(
                [("  " + project.drawing_title(index), "")],
                [("stale" if project.drawings[index].stale else "", "dim")],
                key=RowKey(FILES, project.drawing_key(index)),
                link=link_to_drawing(project, index),
            )
            rows.append(row)
        return rows
