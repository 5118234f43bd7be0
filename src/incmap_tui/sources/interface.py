"""What a source of includes must give. `sources.registry` lists them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from incmap_tui.c_text.lines import SourceLine
from incmap_tui.model.drawing import Drawing
from incmap_tui.model.evidence import Origin
from incmap_tui.model.graph import Direction, Forcing, Kind, Known
from incmap_tui.model.progress import Progress, no_progress
from incmap_tui.model.project import DrawingRef, Folder, Note, Project
from incmap_tui.model.settings import Settings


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
    conditions: Mapping[str, str] | None = None  # likewise; see `Graph`
    other_fits: dict[str, list[str]] = field(default_factory=dict)
    views: Mapping[str, int] | None = None  # likewise; these are `Graph.edge_views`
    skipped: Mapping[str, Sequence[str]] | None = None  # by language, the keys of those includes
    view: int | None = None
    is_settled: bool = False  # see `Graph.settled_roots`
    forcing: Forcing | None = None  # of this header
    gap: str = ""  # why some of its includes are not known, and what to do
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
    gap: str = ""  # why it is not whole, and what to do
    forcing: Forcing | None = None  # of a header whose name is not known
    languages: Sequence[str] = ()  # those that a scan has been weighed in


OnPreview = Callable[[Project], None]
"""Called with a lesser project, to browse while the whole one is read."""


class Input(NamedTuple):
    path: str
    shown: str  # as the user knows it
    is_named: bool  # by the user, and not only found in a folder


@dataclass
class Loading:
    """One load, as it passes from source to source."""

    paths: Sequence[str]
    settings: Settings
    progress: Progress = no_progress
    on_preview: OnPreview | None = None
    is_baseline: bool = False
    revision: str = ""  # the paths are read as they were where HEAD left this revision
    left: list[Input] = field(init=False)  # what no source has taken yet
    records: list[FolderRecord] = field(default_factory=list)  # to merge with what is left
    project: Project | None = None  # of all that has been taken

    def __post_init__(self) -> None:
        self.left = [Input(path, path, is_named=True) for path in self.paths]

    @property
    def is_scan(self) -> bool:
        """Whether the user asked for one. A baseline named by its path may be anything."""
        return bool(self.revision) or (self.settings.scan and not self.is_baseline)


class Source(ABC):
    """Only `load` must be written: a source need have no drawings and no listings."""

    @abstractmethod
    def load(self, loading: Loading) -> None:
        """Takes the inputs that are its own, if there are any, and sets `loading.project`."""

    def describe(self, project: Project, folder: Folder) -> str:
        """A few words on how one of its folders was made."""
        return folder.version

    def file_of(self, project: Project, node: int) -> str | None:
        """Where a node is on disk. None if it must be searched for."""
        return None

    def read_listing(self, project: Project, node: int) -> list[SourceLine]:
        """The source's own copy of a file's text; empty if it has none."""
        return []

    def open_drawing(self, project: Project, index: int) -> Drawing | None:
        """None if it has no boxes to read. Raises `InputError` for a bad file."""
        return None

    def drawn_nodes(self, project: Project, index: int) -> set[int]:
        """The nodes that a drawing links to, found more cheaply than by opening it."""
        return set()

    def find_unloaded_drawing(
        self, project: Project, node: int, direction: Direction
    ) -> str | None:
        """The path of a drawing of this node that lies beside those that the user named."""
        return None

    def with_checkout(self, loading: Loading, project: Project, folder: str) -> Project:
        """Its project, with what the files in this folder add to its drawings."""
        return project
