"""What has been learned about one site so far."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from incmap_tui.model.errors import FormatError, InputError, OverLimit
from incmap_tui.model.evidence import Origin
from incmap_tui.model.file_types import is_c_family
from incmap_tui.model.graph import Direction
from incmap_tui.model.project import Note
from incmap_tui.model.text import base_name, ends_with_path
from incmap_tui.sources.doxygen import stems
from incmap_tui.sources.doxygen.parsers.include_lists import ListedInclude
from incmap_tui.sources.doxygen.parsers.markup import read_markup
from incmap_tui.sources.doxygen.parsers.parsed_graph import ParsedGraph
from incmap_tui.sources.doxygen.site_files import SiteFiles
from incmap_tui.sources.interface import NodeRecord, external_key

_PARTITION = re.compile(r"\w[\w.]*:\w[\w.]*")


class InputKind(StrEnum):
    PAGE = "file pages"
    COMPOUND = "XML file compounds"
    LISTING = "source listings"
    MAP = "maps"
    INLINE_MAP = "maps inlined in pages"
    SVG = "SVG graphs"
    DOT = "dot files"
    XML_GRAPH = "XML graphs"
    OTHER_GRAPH = "class, call and directory graphs (left out)"


@dataclass(slots=True, kw_only=True)
class FileRecord(NodeRecord):
    """Its key is its stem, or a stand-in where it has none."""

    documented: bool = False  # has a page or an XML compound
    listed: bool = False  # a written source gives all its includes, so inference adds none
    module: str = ""  # the C++ module that its page says it is a unit of

    @property
    def lacks_full_name(self) -> bool:
        return not self.name or self.name.endswith(stems.CUT_SHORT_MARK)

    def learn_path(self, path: str) -> None:
        """Take a path that some source shows, unless a better one is known."""
        knows_more_folders = self.name and self.shown != path and ends_with_path(self.shown, path)
        if path and not self.path and not knows_more_folders:
            self.name, self.shown, self.path = base_name(path), path, path

    def replace_includes(self, replacements: Mapping[str, list[tuple[str, Origin]]]) -> None:
        """Each key's replacements take its place in the order."""
        entries, self.includes = self.includes, {}
        for key, origin in entries.items():
            for replacement in replacements.get(key, [(key, origin)]):
                self.add_include(*replacement)


@dataclass(slots=True, kw_only=True)
class GraphFile:
    """One graph on disk, which may be there as a map, an SVG and a dot file at once."""

    file: str
    direction: Direction
    root: str | None  # a key; None until matched, and for a file that the site no longer has
    twin: str = ""
    position: int = 0
    embedded_as: str = ""  # the picture that it lies over, if `file` is a page
    title: str = ""
    boxes: int = 0
    can_be_shown: bool = True  # False if unreadable, or XML, which has no layout
    stale: bool = False
    direction_guessed: bool = False
    parsed: ParsedGraph | None = None  # kept if it had to be read to know what it is
    linked: tuple[str, ...] | None = None  # the stems that it links to, once they are needed


class ShownGraph(NamedTuple):
    root: str
    direction: Direction
    page: str


@dataclass
class SiteBuilder:
    inputs: SiteFiles
    files: dict[str, FileRecord] = field(default_factory=dict)
    graph_files: list[GraphFile] = field(default_factory=list)
    shown_graphs: dict[str, ShownGraph] = field(default_factory=dict)  # by the graph's name
    unlinked: list[tuple[FileRecord, ListedInclude]] = field(default_factory=list)
    entries: list[ListedInclude] = field(default_factory=list)  # of all lists and listings
    # By includer: the entries that may name that file itself, and those that name a module.
    self_entries: dict[str, list[ListedInclude]] = field(default_factory=lambda: defaultdict(list))
    module_entries: dict[str, list[ListedInclude]] = field(
        default_factory=lambda: defaultdict(list)
    )
    aliases: dict[str, str] = field(default_factory=dict)  # stems whose end looks like a listing's
    loose: list[tuple[str, ParsedGraph]] = field(default_factory=list)
    read: Counter[InputKind] = field(default_factory=Counter)
    notes: list[Note] = field(default_factory=list)
    version: str = ""
    has_lists: bool = False
    partly_saved: bool = False  # the site that its pages are from may have more files
    current_stems: frozenset[str] = frozenset()  # those of the file list, if it is whole
    left_over: set[str] = field(default_factory=set)  # the stems of files that it no longer has

    def leave_out_if_left_over(self, stem: str, file: str, name: str) -> bool:
        """Tell whether a page or listing is of a file that has gone. Doxygen never deletes one."""
        if not self.current_stems or stem in self.current_stems or file in self.inputs.named:
            return False
        if not is_c_family(name):  # the list does not show every other kind of file
            return False
        self.left_over.add(stem)
        cause = "left over from an earlier run; the file list does not have it"
        self.notes.append(Note("skipped", self.full_path(file), cause))
        return True

    def file(self, stem: str) -> FileRecord:
        file = self.files.get(stem)
        if file is None:
            if stem in self.aliases:
                return self.file(self.aliases[stem])
            shown = stems.decode_start(stem) or ""
            file = FileRecord(key=stem, source_id=stem, name=base_name(shown), shown=shown)
            self.files[stem] = file
        return file

    def full_path(self, file: str) -> str:
        return os.path.join(self.inputs.path, file)

    def content(self, file: str, head: int | None = None) -> bytes:
        return read_markup(self.full_path(file), head)

    def warn(self, file: str, cause: str) -> None:
        path = self.inputs.named.get(file) or self.full_path(file)
        self.notes.append(Note("warning", path, cause))

    def note_error(self, file: str, error: InputError | FormatError, *, expected: bool) -> None:
        """`expected` is for a file that is named like one of Doxygen's."""
        if file in self.inputs.named:
            self.notes.append(Note("error", self.inputs.named[file], error.cause))
        elif expected or isinstance(error, OverLimit):
            self.warn(file, error.cause)
        else:
            self.notes.append(Note("skipped", self.full_path(file), error.cause))

    @contextmanager
    def noting_errors(self, file: str, *, expected: bool = True) -> Iterator[None]:
        """One bad file never stops the rest."""
        try:
            yield
        except (InputError, FormatError) as error:
            self.note_error(file, error, expected=expected)

    def add_listed_line(self, file: FileRecord, include: ListedInclude, origin: Origin) -> None:
        """A listing's links can name the wrong namesake, so its lines are matched later."""
        if include.stem is not None:
            self._linked_file(include.stem, include.spelling)
        file.add_include(external_key(include.spelling), origin)
        self.unlinked.append((file, include))
        self.entries.append(include)
        if base_name(include.spelling) == file.name:
            self.self_entries[file.key].append(include)

    def add_include_list(
        self, file: FileRecord, includes: list[ListedInclude], origin: Origin
    ) -> None:
        self.entries += includes
        for include in includes:
            spelling, stem, _, foreign = include
            if ":" in spelling and _PARTITION.fullmatch(spelling):
                self.module_entries[file.key].append(include)
            elif stem == file.key:
                self.self_entries[file.key].append(include)
            if stem is not None:
                key = self._linked_file(stem, spelling).key
            else:
                key = external_key(spelling)
                if not foreign:
                    self.unlinked.append((file, include))
            file.add_include(key, origin)

    def _linked_file(self, stem: str, spelling: str) -> FileRecord:
        target = self.files.get(stem) or self.file(stem)
        if not target.documented and target.lacks_full_name:
            target.name = target.shown = base_name(spelling)
        return target
