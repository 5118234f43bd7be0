"""What has been learned about one site so far."""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from incmap_tui.loading.files import read_file
from incmap_tui.loading.inventory import Stock
from incmap_tui.loading.readers.pages import Include
from incmap_tui.model import stems
from incmap_tui.model.drawing import Drawing
from incmap_tui.model.errors import FormatError, InputError
from incmap_tui.model.graph import Direction, Known, Origin
from incmap_tui.model.site import Note
from incmap_tui.model.text import base_name, ends_with_path


@dataclass(slots=True)
class File:
    key: str  # its stem, or a stand-in where it has none
    stem: str
    name: str = ""  # a file that stays nameless is left out of the graph
    shown: str = ""  # its path as Doxygen shows it, else what its stem decodes to
    path: str = ""
    brief: str = ""
    documented: bool = False  # has a page or an XML compound
    known: Known = Known.SOME
    listed: bool = False  # a written source gives all its includes, so inference adds none
    includes: dict[str, Origin] = field(default_factory=dict)  # by key, or `<spelling>`

    def add(self, target: str, origin: Origin) -> None:
        self.includes[target] = min(origin, self.includes.get(target, origin))

    def learn_path(self, path: str) -> None:
        """Take a path that some source shows, unless a better one is known."""
        if (
            path
            and not self.path
            and not (self.name and ends_with_path(self.shown, path) and self.shown != path)
        ):
            self.name, self.shown, self.path = base_name(path), path, path


@dataclass(slots=True)
class Sheet:
    """One graph on disk, which may be there as a map, an SVG and a dot file at once."""

    file: str
    direction: Direction
    root: str | None  # a key; None until matched, and for a file that the site no longer has
    twin: str = ""
    part: str = ""
    title: str = ""
    boxes: int = 0
    stale: bool = False
    direction_guessed: bool = False
    drawing: Drawing | None = None  # kept if it had to be read to know what it is


@dataclass
class Facts:
    stock: Stock
    files: dict[str, File] = field(default_factory=dict)
    sheets: list[Sheet] = field(default_factory=list)
    shown_graphs: dict[str, tuple[str, Direction, str]] = field(default_factory=dict)  # root, page
    unlinked: list[tuple[File, Include]] = field(default_factory=list)
    loose: list[tuple[str, Drawing]] = field(default_factory=list)
    read: Counter[str] = field(default_factory=Counter)
    notes: list[Note] = field(default_factory=list)
    version: str = ""
    has_lists: bool = False
    whole: bool = False

    def file(self, stem: str) -> File:
        file = self.files.get(stem)
        if file is None:
            shown = stems.decode_start(stem) or ""
            file = self.files[stem] = File(stem, stem, base_name(shown), shown)
        return file

    def full_path(self, file: str) -> str:
        return os.path.join(self.stock.path, file)

    def content(self, file: str, head: int | None = None) -> bytes:
        return read_file(self.full_path(file), head)

    def warn(self, file: str, cause: str) -> None:
        self.notes.append(
            Note("warning", self.stock.named.get(file) or self.full_path(file), cause)
        )

    @contextmanager
    def guard(self, file: str, *, expected: bool = True) -> Iterator[None]:
        """One bad file never stops the rest. `expected` is for those named like Doxygen's."""
        try:
            yield
        except (InputError, FormatError) as error:
            cause = error.cause if isinstance(error, InputError) else str(error)
            if file in self.stock.named:
                self.notes.append(Note("error", self.stock.named[file], cause))
            elif expected or "limit of" in cause:
                self.warn(file, cause)
            else:
                self.notes.append(Note("skipped", self.full_path(file), cause))

    def take_listed_line(self, file: File, include: Include, origin: Origin) -> None:
        """A listing's links can name the wrong namesake, so its lines are matched later."""
        if include.stem is not None:
            self._linked(include)
        file.add(external(include.spelling), origin)
        self.unlinked.append((file, include))

    def _linked(self, include: Include) -> File:
        target = self.file(include.stem or "")
        if not target.name or target.name.endswith("…"):
            target.name = target.shown = base_name(include.spelling)
        return target

    def take_list(self, file: File, includes: list[Include], origin: Origin) -> None:
        for include in includes:
            if include.stem is not None:
                file.add(self._linked(include).key, origin)
            else:
                file.add(external(include.spelling), origin)
                if not include.foreign:
                    self.unlinked.append((file, include))


def external(spelling: str) -> str:
    return f"<{spelling}>"
