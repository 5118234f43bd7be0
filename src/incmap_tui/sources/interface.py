"""What a source of includes must give. `sources.registry` lists them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from incmap_tui.model.drawing import Drawing
from incmap_tui.model.evidence import Origin
from incmap_tui.model.graph import Direction, Kind, Known
from incmap_tui.model.project import DrawingRef, Folder, Note, Project
from incmap_tui.sources.directives import SourceLine


class VariantRecord(NamedTuple):
    """See `Variant`. Compilations that share one share the object."""

    key: str
    includes: tuple[str, ...]
    bytes: int
    lines: int


class CompilationRecord(NamedTuple):
    compiler: str
    variants: list[VariantRecord]


@dataclass(slots=True, kw_only=True)
class NodeRecord:
    """What a source knows of one file or external."""

    key: str  # unique in its folder; for an external, `external_key(spelling)`
    kind: Kind = Kind.FILE
    source_id: str = ""
    name: str = ""  # a file that stays nameless is left out of the graph
    shown: str = ""  # its path as the source shows it, which becomes its id
    path: str = ""
    brief: str = ""
    listing: str = ""
    href: str = ""
    known: Known = Known.SOME
    includes: dict[str, Origin] = field(default_factory=dict)  # by key, in `#include` order
    lines: Mapping[str, int] | None = None  # of those includes
    weights: Mapping[str, int] | None = None  # by unit
    compilations: tuple[CompilationRecord, ...] = ()  # of this file, in a build

    def add_include(self, target: str, origin: Origin) -> None:
        if target not in self.includes or origin < self.includes[target]:
            self.includes[target] = origin


def external_key(spelling: str) -> str:
    """An external needs no record of its own unless more than its spelling is known."""
    return f"<{spelling}>"


def is_external_key(key: str) -> bool:
    return key.startswith("<")


class DrawingRecord(NamedTuple):
    root_key: str | None
    ref: DrawingRef  # merging fills in its folder and root


@dataclass(kw_only=True)
class FolderRecord:
    """All that a source read from one folder."""

    folder: Folder  # merging fills in its label
    nodes: Mapping[str, NodeRecord]
    drawings: list[DrawingRecord] = field(default_factory=list)
    read: dict[str, int] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    has_lists: bool = True
    whole: bool = True


OnPreview = Callable[[Project], None]
"""Called with a lesser project, to browse while the whole one is read."""


class Source(Protocol):
    """What can be asked of a source after it has given its `FolderRecord`s."""

    def open_drawing(self, project: Project, index: int) -> Drawing | None:
        """None if it has no boxes to read. Raises `InputError` for a bad file."""

    def drawn_nodes(self, project: Project, index: int) -> set[int]:
        """The nodes that a drawing links to, found more cheaply than by opening it."""

    def find_unloaded_drawing(
        self, project: Project, node: int, direction: Direction
    ) -> str | None:
        """The path of a drawing of this node that lies beside those that the user named."""

    def read_listing(self, project: Project, node: int) -> list[SourceLine]:
        """The source's own copy of a file's text; empty if it has none."""
