"""Defines the records of what the compilers of one database read."""

from dataclasses import dataclass, field
from typing import NamedTuple

from incmap_tui.compiling.commands import Command
from incmap_tui.compiling.path_maps import PathMap
from incmap_tui.compiling.preprocessed import FileScan
from incmap_tui.compiling.search import Search
from incmap_tui.model.project import Note


@dataclass(frozen=True, eq=False)
class Scan:
    """A scan is the result of preprocessing one command."""

    command: Command
    compiler: str  # such as "gcc 12.2.0"
    search: Search
    files: list[FileScan]  # the source file first
    unresolved: list[str]  # spellings of includes that could not be tied to a file

    @property
    def source(self) -> str:
        return self.files[0].path

    @property
    def is_gcc(self) -> bool:
        return self.compiler.startswith("gcc")


class ScanFailure(NamedTuple):
    """A scan failure says why an entry could not be preprocessed."""

    source: str
    cause: str
    paths: tuple[str, ...] = ()  # the folders and forced files that its command names
    remedy: str = ""


@dataclass(kw_only=True)
class Build:
    """A build holds the scans and the failures of all the entries of one database."""

    database: str
    sources: list[str] = field(default_factory=list)  # real paths, scanned or not
    scans: list[Scan] = field(default_factory=list)  # a repeated command's scan is repeated
    failures: list[ScanFailure] = field(default_factory=list)
    # These headers have entries of their own, but their cost counts in the files that read them.
    header_scans: list[Scan] = field(default_factory=list)
    objects: dict[Command, list[str]] = field(default_factory=dict)  # what -o named, as written
    adjustments: list[str] = field(default_factory=list)  # how its commands were changed
    path_map: PathMap = field(default_factory=PathMap)
    notes: list[Note] = field(default_factory=list)
    directories: set[str] = field(default_factory=set)  # where the commands run
    # The state of each file and folder that the result rests on. None if it must not be kept.
    states: dict[str, str] | None = None
    is_partial: bool = True
