"""Everything that loading yields: the graph, where its drawings are, and what was read."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from typing import Literal, NamedTuple

from incmap_tui.model.graph import Direction, Graph
from incmap_tui.model.progress import Progress, reporting, silent
from incmap_tui.model.text import clean


class DrawingRef(NamedTuple):
    """Where to find a drawing. Drawings are parsed when they are shown."""

    folder: int
    file: str  # relative to the folder, like `twin`
    part: str  # see `Drawing.part`
    twin: str  # an SVG or dot file of the same graph, or ""
    root: int  # a node, or -1 where the root is no file of the site
    title: str  # the root's name, when `root` is -1
    direction: int
    boxes: int  # 0 until read
    stale: bool  # the site has pages and none shows it
    direction_guessed: bool


class Folder(NamedTuple):
    """One Doxygen site, or one folder of loose maps."""

    path: str
    label: str
    browsed: bool  # given as a folder, not as single files
    version: str  # Doxygen's, or ""


class Note(NamedTuple):
    # An error is a file that the user named; a warning, one that should have been usable.
    level: Literal["error", "warning", "skipped"]
    path: str
    cause: str

    def __str__(self) -> str:
        return clean(f"{self.path}: {self.cause}")


@dataclass(frozen=True, eq=False)
class Site:
    graph: Graph
    folders: list[Folder]
    drawings: list[DrawingRef]
    listings: list[str]  # for each file, its source listing relative to its folder, or ""
    read: dict[str, int] = field(default_factory=dict)  # kinds of file, with counts
    notes: list[Note] = field(default_factory=list)
    has_lists: bool = False  # pages or XML name the files, so it is more than a pile of maps
    indexed: bool = True  # False for the preview made from file names alone

    @property
    def troubles(self) -> list[Note]:
        """The errors and warnings, without what was only skipped."""
        return [note for note in self.notes if note.level != "skipped"]

    def folder_index(self, node: int) -> int:
        return int(self.graph.keys[node].partition(":")[0])

    def node_of(self, folder: int, stem: str) -> int | None:
        return self.graph.by_key.get(file_key(folder, stem))

    def own_drawing(self, node: int, direction: Direction) -> int | None:
        return self.own_drawings.get(2 * node + direction)

    @cached_property
    def own_drawings(self) -> dict[int, int]:
        own: dict[int, int] = {}
        for index, ref in enumerate(self.drawings):
            if ref.root >= 0:
                own.setdefault(2 * ref.root + ref.direction, index)
        return own

    @cached_property
    def spare_drawings(self) -> list[int]:
        """Those that are no file's own: second copies, and maps of files that are gone."""
        own = set(self.own_drawings.values())
        return [index for index in range(len(self.drawings)) if index not in own]

    def warm_up(self, progress: Progress = silent) -> None:
        """Build the look-up tables now, so that no key press has to."""
        tables = (
            "own_drawings",
            "spare_drawings",
            "graph.by_key",
            "graph.by_id",
            "graph.least_known",
        )
        for name in reporting((*tables, "graph.certain"), "Preparing", progress, every=1):
            attrgetter(name)(self)

    def drawing_title(self, index: int) -> str:
        ref = self.drawings[index]
        return ref.title if ref.root < 0 else self.graph.labels[ref.root]


def file_key(folder: int, stem: str) -> str:
    return f"{folder}:{stem}"
