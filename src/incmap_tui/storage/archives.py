"""Unpacks a zip or tar archive into a folder. It makes only plain files, and only inside it."""

import os
import posixpath
import shutil
import stat
import tarfile
import zipfile
from typing import IO, cast

from incmap_tui.model.errors import FormatError, InputError
from incmap_tui.model.progress import Progress
from incmap_tui.storage import compression
from incmap_tui.storage.files import MAX_FILE_BYTES, cause_of

MAX_UNPACKED_BYTES = 2 << 30
MAX_MEMBERS = 500_000
_LONGEST_NAME = 255  # bytes
_LONGEST_PATH = 2048
_MOST_FOLDERS = 100  # in one path
_ZIP_ENCRYPTED = 1  # a bit of a member's flags
_TAR_END = bytes(tarfile.BLOCKSIZE)


def _check_limits(size: int, members: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise FormatError(f"unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 30} GB")
    if members > MAX_MEMBERS:
        raise FormatError(f"more than the limit of {MAX_MEMBERS:,} files an archive")


class _TarStream:
    """This wraps a tar file's stream, to refuse a read that would fill the memory.

    It also keeps the last block that was read, which shows whether the archive ended properly.
    """

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self.seek, self.tell = stream.seek, stream.tell
        self.last_read = b""

    def read(self, size: int) -> bytes:
        if not 0 <= size <= MAX_FILE_BYTES:
            raise FormatError("cannot be unpacked: a damaged header")
        self.last_read = self._stream.read(size)
        _check_limits(self.tell(), 0)
        return self.last_read


class Unpacker:
    """An unpacker unpacks one archive, and records what it made and what it left out."""

    def __init__(self, folder: str, progress: Progress) -> None:
        self.files: dict[str, int] = {}  # the size of each, by its path in the folder
        self.left_out: list[str] = []  # members that cannot be placed inside the folder
        self._links: dict[str, str] = {}
        self._folder = folder
        self._progress = progress

    def unpack(self, archive: str) -> None:
        """Unpack the archive. Raises `FormatError` if it is damaged or exceeds a limit."""
        unreadable: tuple[type[Exception], ...] = (
            *compression.STREAM_ERRORS,
            *(tarfile.TarError, zipfile.BadZipFile, NotImplementedError, ValueError),
        )
        try:
            if compression.is_zip(compression.first_bytes(archive)):
                self._unpack_zip(archive)
            else:
                self._unpack_tar(archive)
            self._resolve_links()
        except InputError as error:
            raise FormatError(error.cause) from error
        except unreadable as error:
            raise FormatError(compression.damage(error)) from error

    def _unpack_zip(self, archive: str) -> None:
        with zipfile.ZipFile(archive) as packed:
            members = packed.infolist()
            _check_limits(sum(member.file_size for member in members), len(members))
            for done, member in enumerate(members):
                self._report(done, len(members))
                name = member.filename.replace("\\", "/")  # as some Windows tools write it
                if name.endswith("/"):
                    continue
                if member.flag_bits & _ZIP_ENCRYPTED:
                    raise FormatError("protected by a password: unpack it first")
                with packed.open(member) as content:
                    if stat.S_ISLNK(member.external_attr >> 16):
                        self._add_symlink(name, os.fsdecode(content.read(_LONGEST_PATH)))
                    else:
                        self._add_file(name, content, member.file_size)

    def _unpack_tar(self, archive: str) -> None:
        with compression.open_stream(archive) as raw:
            stream = _TarStream(raw)
            with tarfile.open(fileobj=cast(IO[bytes], stream), mode="r:") as packed:
                size = 0
                for done, member in enumerate(packed):
                    self._report(done, 0)
                    size += member.size
                    _check_limits(size, done + 1)
                    if member.issym():
                        self._add_symlink(member.name, member.linkname)
                    elif member.islnk():
                        self._links[member.name] = member.linkname
                    elif member.isfile() and (content := packed.extractfile(member)):
                        self._add_file(member.name, content, member.size)
            # tarfile takes a missing or damaged header for the end.
            if stream.last_read != _TAR_END:
                raise FormatError("cannot be unpacked: it is damaged or ends early")
            raw.read(1 << 20)  # a compressed stream's checksum comes after the padding

    def _report(self, done: int, total: int) -> None:
        if done % 256 == 0:
            self._progress("Unpacking", done, total)

    def _new_path(self, name: str) -> str | None:
        """Make a member's folders and return its path, or None if it has no place there."""
        inside = _inside(name)
        path = os.path.join(self._folder, inside or "")
        if inside is None or os.path.isdir(path):
            self.left_out.append(name)
            return None
        try:
            os.makedirs(os.path.dirname(path), exist_ok=True)
        except (FileExistsError, NotADirectoryError):
            self.left_out.append(name)
            return None
        except OSError as error:
            raise FormatError(f"cannot be unpacked into the cache: {cause_of(error)}") from error
        if inside in self.files:  # a later member replaces an earlier one
            os.unlink(path)
        return path

    def _add_file(self, name: str, content: IO[bytes], size: int) -> None:
        if path := self._new_path(name):
            with open(path, "xb") as file:
                if size > MAX_FILE_BYTES:
                    self._add_large_file(file, content, size)
                else:
                    shutil.copyfileobj(content, file)
            self.files[os.path.relpath(path, self._folder)] = size

    def _add_large_file(self, file: IO[bytes], content: IO[bytes], size: int) -> None:
        """Write a file that is too large to be read later as an empty one of the same size.

        Only its first block is kept, unless it is an archive itself.
        """
        head = content.read(tarfile.BLOCKSIZE)
        file.write(head)
        if compression.is_packed(head):
            shutil.copyfileobj(content, file)
        else:
            file.truncate(size)

    def _add_symlink(self, name: str, target: str) -> None:
        self._links[name] = posixpath.join(posixpath.dirname(name), target)

    def _resolve_links(self) -> None:
        """Make each link to a file of the archive a hard link. No symlink is ever made."""
        for name, target in self._links.items():
            inside = _inside(target) or ""
            if inside in self.files and inside != _inside(name):
                if path := self._new_path(name):
                    os.link(os.path.join(self._folder, inside), path)
                    self.files[os.path.relpath(path, self._folder)] = 0
            # A link to one of the archive's folders, such as `latest`, is no loss to report.
            elif not (inside and os.path.isdir(os.path.join(self._folder, inside))):
                self.left_out.append(name)


def _inside(name: str) -> str | None:
    """Return a member's path from the archive's top, or None if it leads out or is too long."""
    path = posixpath.normpath(name.lstrip("/"))
    parts = os.fsencode(path).split(b"/")
    if parts[0] in (b"..", b".") or "\0" in path or len(os.fsencode(path)) > _LONGEST_PATH:
        return None
    if len(parts) > _MOST_FOLDERS or max(map(len, parts)) > _LONGEST_NAME:
        return None
    return path
