"""The left pane: files by source path, with the common prefix folded away."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field

from incmap_tui.model.graph import Direction
from incmap_tui.model.progress import Progress, reporting
from incmap_tui.model.text import usual_folder
from incmap_tui.views.links import drawing_key, node_kind, place_of_drawing
from incmap_tui.views.navigation import Place
from incmap_tui.views.rows import Listing, Part, Row, Run, matching_items, note
from incmap_tui.views.session import Session

TREE = "tree"
_ALL_OPEN_UP_TO = 120  # files
_STEP = "Building the tree"
_SEEN_ONLY = "(seen in maps)"
_SPARE = "(other maps)"


@dataclass(eq=False)
class _Folder:
    name: str
    path: str
    parent: _Folder | None = None
    folders: dict[str, _Folder] = field(default_factory=dict)
    files: list[int] = field(default_factory=list)
    count: int = 0

    def child(self, name: str) -> _Folder:
        if name not in self.folders:
            self.folders[name] = _Folder(name, f"{self.path}{name}/", self)
        return self.folders[name]

    def lineage(self) -> Iterator[_Folder]:
        folder: _Folder | None = self
        while folder:
            yield folder
            folder = folder.parent


class FileTree:
    def __init__(self, session: Session, progress: Progress) -> None:
        self._progress = progress
        self._session = session
        self._top = _Folder("", "")
        self._folder_of: dict[int, _Folder] = {}
        self.prefix = ""
        site, graph = session.site, session.base
        files = graph.files()
        # Among loose maps most files are only boxes, with no path: the maps themselves come first.
        apart = not site.has_lists and site.indexed
        placed = (
            [node for node in files if graph.paths[node] or self._has_map(node)] if apart else files
        )
        by_site: dict[int, list[int]] = {0: placed} if len(site.folders) == 1 else {}
        for node in placed if len(site.folders) > 1 else ():
            by_site.setdefault(site.folder_index(node), []).append(node)
        for index, nodes in by_site.items():
            self._add(
                self._top if len(by_site) == 1 else self._top.child(site.folders[index].label),
                nodes,
            )
        # Room for nearly all the names, with their indents, counts and borders.
        sample = placed[:: len(placed) // 200 + 1]
        widths = sorted(len(graph.names[n]) + len(self.folds_above(n)) for n in sample)
        self.wanted_width = (widths[len(widths) * 9 // 10] if widths else 0) + 7
        self._open_at_first = len(placed) <= _ALL_OPEN_UP_TO
        self.first_file = self._best_start(placed)
        if len(placed) < len(files):
            self._place(self._top.child(_SEEN_ONLY), [n for n in files if n not in self._folder_of])

    def _paced(self, nodes: list[int]) -> Iterator[int]:
        return reporting(nodes, _STEP, self._progress, every=1024)

    def _has_map(self, node: int) -> bool:
        return any(self._session.site.own_drawing(node, way) is not None for way in Direction)

    def _best_start(self, nodes: list[int]) -> int | None:
        """A site's main program, or else its file that includes most; or the first map."""
        graph = self._session.base
        if self._session.site.has_lists:
            drawn = self._session.site.own_drawing
            nodes = [
                n for n in self._paced(nodes) if drawn(n, Direction.INCLUDES) is not None
            ] or nodes
            mains = [
                n
                for n in self._paced(nodes)
                if graph.names[n].startswith("main.") and graph.includes[n]
            ]
            return max(mains or nodes, key=lambda node: len(graph.includes[node]), default=None)
        in_order = (node for folder in self._walk(self._top) for node in folder.files)
        return next(filter(self._has_map, in_order), None)

    def _add(self, top: _Folder, nodes: list[int]) -> None:
        paths = list(map(self._session.base.location, nodes))
        prefix = usual_folder(paths)
        self.prefix = prefix if top is self._top else ""
        by_folder: dict[str, list[int]] = {}
        for node, path in zip(self._paced(nodes), paths, strict=True):
            by_folder.setdefault(path[len(prefix) : path.rfind("/") + 1], []).append(node)
        for path in reporting(
            sorted(by_folder, key=lambda path: path.lower().split("/")),
            _STEP,
            self._progress,
            every=16,
        ):
            folder = top
            for name in filter(None, path.split("/")):
                folder = folder.child(name)
            self._place(folder, by_folder[path])

    def _place(self, folder: _Folder, nodes: list[int]) -> None:
        names = self._session.base.names
        folder.files = sorted(folder.files + nodes, key=lambda node: names[node].lower())
        self._folder_of.update(dict.fromkeys(nodes, folder))
        for above in folder.lineage():
            above.count += len(nodes)

    @staticmethod
    def _walk(top: _Folder) -> Iterator[_Folder]:
        stack = [top]
        while stack:
            yield (folder := stack.pop())
            stack.extend(reversed(folder.folders.values()))

    def folds_above(self, node: int) -> list[str]:
        folder = self._folder_of.get(node)
        return [above.path for above in folder.lineage()] if folder else []

    def is_seen_only(self, node: int) -> bool:
        return self.folds_above(node)[:1] == [_SEEN_ONLY + "/"]

    def is_open(self, path: str, folds: dict[str, bool]) -> bool:
        return folds.get(path, self._open_at_first and path != _SEEN_ONLY + "/")

    def place_for(self, node: int, direction: Direction) -> Place:
        """Among loose maps, a file opens the way that its map points."""
        site = self._session.site
        if not site.has_lists and site.own_drawing(node, direction) is None and self._has_map(node):
            direction = direction.flipped
        return Place("map", site.graph.keys[node], direction)

    def _count(self, node: int, direction: Direction) -> str:
        site = self._session.site
        if not site.indexed:
            return "…"
        if site.has_lists:
            return f"{len(self._session.graph.neighbours(direction)[node]):,}"
        index = site.own_drawing(node, self.place_for(node, direction).direction)
        return "" if index is None else f"{site.drawings[index].boxes:,}"

    def _files(self, nodes: list[int], depth: int, direction: Direction) -> Run:
        graph = self._session.base

        def draw(node: int, key: Hashable) -> Row:
            name = graph.names[node] if "/" in graph.paths[node] else graph.labels[node]
            count = self._count(node, direction)
            return Row(
                [(" " * depth + name, "")],
                [(count, "dim")],
                key,
                self.place_for(node, direction),
                node,
            )

        return Run(nodes, node_kind(graph, TREE, draw))

    def _matches(self, query: str) -> dict[_Folder, list[int]]:
        """The files that match in each folder; a folder with a match below it is there too."""
        graph, cut = self._session.base, len(self.prefix)
        found: dict[_Folder, list[int]] = {}
        for folder in self._walk(self._top):
            if files := matching_items(
                folder.files, lambda node: graph.location(node)[cut:] or graph.names[node], query
            ):
                for above in folder.lineage():
                    found.setdefault(above, [])
                found[folder] = files
        return found

    def listing(self, folds: dict[str, bool], query: str, direction: Direction) -> Listing:
        matches = self._matches(query) if query else None
        parts: list[Part] = []
        stack: list[tuple[_Folder, int] | Run] = [(self._top, -1)]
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
                parts.append(_folder_row(name, folder.path, folder.count, depth, is_open))
                if not is_open:
                    continue
            inner: list[tuple[_Folder, int] | Run] = [
                (child, depth + 1) for child in folder.folders.values()
            ]
            files = folder.files if matches is None else matches[folder]
            place = len(inner) - (_SEEN_ONLY in folder.folders)
            inner.insert(place, self._files(files, depth + 2 if depth >= 0 else 0, direction))
            stack.extend(reversed(inner))
        parts += self._spare_maps(folds, query)
        site = self._session.site
        legend = (
            ""
            if not site.indexed
            else f"count: {'includers' if direction else 'includes'}"
            if site.has_lists
            else "count: boxes"
        )
        return Listing(parts or [note("Nothing matches.")], self.prefix, legend)

    def _spare_maps(self, folds: dict[str, bool], query: str) -> list[Part]:
        site = self._session.site
        spare = matching_items(site.spare_drawings, site.drawing_title, query)
        if not spare:
            return []
        is_open = bool(query) or folds.get(_SPARE, not site.has_lists)
        rows: list[Part] = [_folder_row(_SPARE, _SPARE, len(spare), 0, is_open)]
        for index in spare if is_open else ():
            ref = site.drawings[index]
            mark = "stale" if ref.stale else f"{ref.boxes:,}"
            key = TREE, drawing_key(site, index)
            rows.append(
                Row(
                    [("  " + site.drawing_title(index), "")],
                    [(mark, "dim")],
                    key,
                    place_of_drawing(site, index),
                )
            )
        return rows


def _folder_row(name: str, path: str, count: int, depth: int, is_open: bool) -> Row:
    text = f"{' ' * depth}{'▾' if is_open else '▸'} {name}{'' if name.startswith('(') else '/'}"
    return Row(
        [(text, "bold")], [(f"{count:,}", "dim")], ("folder", path), fold=path, folded=not is_open
    )
