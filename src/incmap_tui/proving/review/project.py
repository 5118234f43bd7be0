"""What the review is told about a project."""

import os
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress

from incmap_tui.c_text.system_headers import SystemIncludes
from incmap_tui.model.errors import UserError
from incmap_tui.model.settings import Settings
from incmap_tui.model.text import clean
from incmap_tui.proving.edits import FileText
from incmap_tui.sources.scan.trees import Tree, list_tree
from incmap_tui.storage.files import read_bytes


class ReviewedProject:
    """A checkout of which nothing was compiled. A subclass adds what its builds have shown.

    Files are named by their real paths, and headers outside the project as `<vector>` is.
    """

    def __init__(self, top: str, settings: Settings) -> None:
        self.top, self.settings = top, settings
        self.compiled: Collection[str] = ()  # the project's files that some build reads
        # Where the builds' includes led, by includer and then by spelling.
        self.taken: dict[str, dict[str, str]] = defaultdict(dict)
        self.forced: dict[str, set[str]] = defaultdict(set)  # by a flag, into each source file
        self.search_folders: list[str] = []  # those inside the project
        self.build_folders: list[str] = []
        self.system = SystemIncludes()

    @property
    def files(self) -> Collection[str]:
        """Return the files that are searched for a name's definition, and for the macros."""
        return self.compiled

    def is_ordinary(self, path: str) -> bool:
        """Tell whether a file is for this machine, so that only its `#if`s hide another's code."""
        return path in self.compiled

    def tree(self) -> Tree:
        with suppress(UserError):  # a top folder such as the home folder is too wide to list
            return list_tree([self.top])
        return Tree(self.top, is_whole=False)

    def text_of(self, path: str) -> FileText:
        """Read a file, or raise `InputError`."""
        return FileText(read_bytes(path))

    def id_of(self, path: str) -> str:
        return clean(os.path.relpath(path, self.top))

    def why_not_editable(self, path: str) -> str:
        """Say why an edit to this file would be lost or could not be applied, or return ""."""
        return ""

    def folders_searched_for(self, path: str) -> list[str]:
        """List where a compiler looks for a quoted include of this file, its own folder first."""
        return [os.path.dirname(path)]

    def compilers_find(self, path: str, spelling: str, header: str) -> bool | None:
        """Tell whether an include in this file would lead to the header. None means not known."""
        return None
