"""A tree names the files to scan, and reads each from the disk or from git."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from incmap_tui.model.errors import InputError
from incmap_tui.model.project import MISSING_SUBMODULE, Note
from incmap_tui.storage import git
from incmap_tui.storage.files import read_bytes
from incmap_tui.storage.git_revisions import fetch_command


class Blob(NamedTuple):
    repository: str
    object_id: str
    content: bytes | None = None  # for a text that git does not store, such as a merged one


@dataclass
class Tree:
    """Files are named by their paths from `top`."""

    top: str
    states: dict[str, str] = field(default_factory=dict)  # each differs once its file has changed
    blobs: dict[str, Blob] = field(default_factory=dict)  # of the files that are read from git
    folders: Sequence[str] = ()  # those that were listed
    links: dict[str, str] = field(default_factory=dict)  # to a file or folder of the tree
    notes: list[Note] = field(default_factory=list)
    is_whole: bool = True
    # These folders and files are on the disk but not of the project: build folders, other clones
    # and whatever git ignores. An include may still name a file there. A commit has today's.
    unlisted: list[str] = field(default_factory=list)
    submodules: dict[str, str] = field(default_factory=dict)  # the commit that git has for each
    missing_submodules: list[str] = field(default_factory=list)  # those not checked out
    # These lack the commit that was asked for, so they have today's files.
    borrowed_submodules: list[str] = field(default_factory=list)

    def full_path(self, path: str) -> str:
        return os.path.join(self.top, path).removesuffix("/") or "/"

    def own_folder(self, folder: str) -> str:
        """Name a folder from the top, with a final slash. One outside keeps its full path."""
        return (os.path.realpath(folder) + "/").removeprefix(self.top + "/")

    def own_part(self, folder: str) -> str:
        """Like `own_folder`, but a folder above the top holds the whole tree."""
        return (
            ""
            if (self.top + "/").startswith(os.path.realpath(folder) + "/")
            else self.own_folder(folder)
        )

    def read(self, paths: Sequence[str]) -> Iterator[tuple[str, bytes | InputError]]:
        in_git = defaultdict(list)
        for path in paths:
            blob = self.blobs.get(path)
            if blob is None:
                yield path, self._read_from_disk(path)
            elif blob.content is not None:
                yield path, blob.content
            else:
                in_git[blob.repository].append(path)
        for repository, wanted in in_git.items():
            contents = git.read_blobs(repository, [self.blobs[path].object_id for path in wanted])
            cause = ""
            for path, data in zip(wanted, contents, strict=True):
                if data is None:
                    cause = cause or f"not in this clone; run `{fetch_command(repository, 'HEAD')}`"
                    yield path, InputError(path, cause)
                else:
                    yield path, data

    def readable(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        for path, data in self.read(sorted(paths)):
            if isinstance(data, bytes):
                yield path, data

    def _read_from_disk(self, path: str) -> bytes | InputError:
        try:
            return read_bytes(self.full_path(path))
        except InputError as error:
            return error

    def warn(self, path: str, cause: str) -> None:
        self.notes.append(Note("warning", path or self.top, cause))
        self.is_whole = False

    def skip(self, path: str, cause: str) -> None:
        self.notes.append(Note("skipped", path or self.top, cause))

    def add_blob(self, path: str, blob: Blob) -> None:
        self.states[path] = blob.object_id
        self.blobs[path] = blob

    def add_missing_submodule(self, path: str) -> None:
        self.missing_submodules.append(path)
        self.notes.append(Note("warning", path, MISSING_SUBMODULE))
