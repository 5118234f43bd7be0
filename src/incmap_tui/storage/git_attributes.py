"""Converts a file to the form in which `git apply` compares it with a patch.

Git first undoes what a file's attributes did at checkout: it recodes a `working-tree-encoding` to
UTF-8, and shortens `$Id: ... $`. Line ends need no conversion, because git keeps those of a file
whose patch has carriage returns. Filters are not undone, because they are programs.
"""

import os
import tempfile
from collections.abc import Sequence
from typing import NamedTuple

from incmap_tui.storage.git import GitError, enclosing_repository, fields_of, run_git


class Conversion(NamedTuple):
    """A conversion holds the attributes with which git changes a file's text as it reads it."""

    encoding: str = ""
    has_ident: bool = False


def attributes_of(folder: str, names: Sequence[str], *attributes: str) -> list[str]:
    """List the attributes' values for each file in turn, or none if git cannot tell."""
    if not names or enclosing_repository(folder) is None:
        return []
    asked = os.fsencode("\0".join(names))
    try:
        output = run_git(folder, "check-attr", "-z", "--stdin", *attributes, given=asked)
    except GitError:
        return []
    return fields_of(output)[2::3]  # each answer is a path, an attribute and its value


def conversions_of(folder: str, names: Sequence[str]) -> dict[str, Conversion]:
    """Return the conversion of each file that has one. The names are paths from the folder."""
    values = attributes_of(folder, names, "working-tree-encoding", "ident")
    conversions = {}
    for name, encoding, ident in zip(names, values[::2], values[1::2], strict=False):
        if encoding in ("unspecified", "unset", "set"):
            encoding = ""
        if encoding or ident == "set":
            conversions[name] = Conversion(encoding, has_ident=ident == "set")
    return conversions


def converted(texts: Sequence[bytes], conversion: Conversion) -> list[bytes]:
    """Convert versions of one file. If git cannot convert them all, they stay as they are.

    Git does the work, because Python's codecs differ from its iconv, as for `\\` in Shift-JIS.
    It gives a converted text only by storing it, so it gets a temporary repository.
    """
    attributes = ["-filter", "-text", "ident" if conversion.has_ident else "-ident"]
    attributes.append(f"working-tree-encoding={conversion.encoding}")
    try:
        with tempfile.TemporaryDirectory(prefix="incmap-") as folder:
            run_git(folder, "init", "--quiet", "--template=")
            os.mkdir(f"{folder}/.git/info")
            with open(f"{folder}/.git/info/attributes", "wb") as file:
                file.write(os.fsencode(f"* {' '.join(attributes)}\n"))
            return [_stored_and_read_back(folder, text) for text in texts]
    except (GitError, OSError):
        return list(texts)


def _stored_and_read_back(repository: str, text: bytes) -> bytes:
    # `git apply` does not check that the text would convert back unchanged.
    store = ("-c", "core.checkRoundtripEncoding=", "hash-object", "-w", "--stdin", "--path=file")
    object_id = run_git(repository, *store, given=text).decode().strip()
    return run_git(repository, "cat-file", "blob", object_id)
