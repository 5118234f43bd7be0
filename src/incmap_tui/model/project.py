"""Everything that loading yields: the graph, where its drawings are, and what was read."""

from __future__ import annotations

import zlib
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from typing import Literal, NamedTuple

from incmap_tui.model.drawing import BoxNames
from incmap_tui.model.graph import Direction, Graph
from incmap_tui.model.progress import Progress, no_progress, with_progress
from incmap_tui.model.text import clean

NoteLevel = Literal["error", "warning", "skipped", "nowhere", "case"]
NO_NODE = -1
SCAN = "scan"  # the source that reads a checkout's own text
GET_SUBMODULES = "Run: git submodule update --init --recursive"
# This is the cause in the note about one.
MISSING_SUBMODULE = (
    f"a submodule that is not checked out, so its files are unknown. {GET_SUBMODULES}"
)
_LOOK_UP_TABLES = (
    "own_drawings",
    "spare_drawings",
    "graph.by_key",
    "graph.by_id",
    "graph.least_known",
    "graph.certain",
    "graph.views_with",
    "graph.folded",
    "graph.lost_choices",
)


class DrawingRef(NamedTuple):
    """Where to find a drawing. Drawings are parsed when they are shown."""

    folder: int
    file: str  # relative to the folder, like `twin`
    root: int  # NO_NODE where the root is no file of the project
    direction: int
    position: int = 0  # among the drawings in its file
    embedded_as: str = ""  # its name in the file, if that is a page
    twin: str = ""  # another file of the same drawing, which states more
    title: str = ""  # the root's name, when `root` is NO_NODE
    boxes: int = 0  # 0 until read
    stale: bool = False  # perhaps left over from an earlier run
    direction_guessed: bool = False
    renamed: bool = False  # saved under a name of the user's, so perhaps from another run


class Folder(NamedTuple):
    """What one source read from one place: a site, or a folder of loose maps."""

    source: str
    path: str
    label: str
    browsed: bool  # given as a folder, not as single files
    version: str = ""  # of the tool that wrote it

    @property
    def key(self) -> str:
        return folder_key(self.path)


class Note(NamedTuple):
    # An error is a file that the user named; a warning, one that should have been usable.
    # The last two levels are a scan's includes that lead nowhere, or are in the wrong letter case.
    level: NoteLevel
    path: str
    cause: str

    def __str__(self) -> str:
        return clean(f"{self.path}: {self.cause}")


class DrawingKey(NamedTuple):
    """Names a drawing from one load to the next, as its index does not."""

    folder: str
    file: str
    position: int
    embedded_as: str


@dataclass(frozen=True, eq=False, kw_only=True)
class Project:
    graph: Graph = field(default_factory=Graph)
    folders: list[Folder] = field(default_factory=list)
    node_folders: list[int] = field(default_factory=list)  # for each node
    drawings: list[DrawingRef] = field(default_factory=list)
    listings: list[str] = field(default_factory=list)  # for each node, a copy of its text or ""
    hrefs: list[str] = field(default_factory=list)  # for each node, its page or ""
    checkout: str = ""  # the source tree that fits the drawings
    revision: str = ""  # for a scan of git's copy of that tree, what was asked for; never stored
    box_names: dict[int, BoxNames] = field(default_factory=dict)  # by drawing, from that tree
    read: dict[str, int] = field(default_factory=dict)  # kinds of input, with counts
    notes: list[Note] = field(default_factory=list)
    has_lists: bool = False  # something lists the files' includes: it is more than drawings
    indexed: bool = True  # False for the preview made from file names alone
    is_partial: bool = False  # more of a build is still being read
    docs: Project | None = None  # beside a build, whose drawings they give
    doc_nodes: list[int] = field(default_factory=list)  # for each of their nodes, ours or NO_NODE

    @property
    def is_loaded(self) -> bool:
        """No fuller one is to come."""
        return self.indexed and not self.is_partial

    @property
    def is_empty(self) -> bool:
        return not (self.graph.ids or self.drawings)

    @property
    def input_name(self) -> str:
        """What messages call it."""
        if self.graph.compilations:
            return "the build"
        return "the checkout" if self.is_scan else "the docs"

    @property
    def is_scan(self) -> bool:
        return any(folder.source == SCAN for folder in self.folders)

    @property
    def problems(self) -> list[Note]:
        """The errors and warnings, without what was only skipped."""
        return [note for note in self.notes if note.level in ("error", "warning")]

    def folder_of(self, node: int) -> Folder:
        return self.folders[self.node_folders[node]]

    def own_drawing(self, node: int, direction: Direction) -> int | None:
        return self.own_drawings[direction].get(node)

    @cached_property
    def own_drawings(self) -> list[dict[int, int]]:
        """For each direction, the drawing of each root."""
        own: list[dict[int, int]] = [{} for _ in Direction]
        for index, ref in enumerate(self.drawings):
            if ref.root != NO_NODE:
                own[ref.direction].setdefault(ref.root, index)
        return own

    @cached_property
    def spare_drawings(self) -> list[int]:
        """Those that are no file's own: second copies, and maps of files that are gone."""
        own = {index for by_root in self.own_drawings for index in by_root.values()}
        return [index for index in range(len(self.drawings)) if index not in own]

    def build_look_up_tables(self, progress: Progress = no_progress) -> None:
        """Now, so that no key press has to."""
        for name in with_progress(_LOOK_UP_TABLES, "Preparing", progress):
            attrgetter(name)(self)

    def drawing_title(self, index: int) -> str:
        ref = self.drawings[index]
        return ref.title if ref.root == NO_NODE else self.graph.labels[ref.root]

    def drawing_key(self, index: int) -> DrawingKey:
        ref = self.drawings[index]
        return DrawingKey(self.folders[ref.folder].path, ref.file, ref.position, ref.embedded_as)


def folder_key(path: str) -> str:
    """Starts the keys of a folder's files, whichever other folders are loaded."""
    return f"{zlib.crc32(path.encode(errors='backslashreplace')):x}:"
