"""Writes edits as a unified diff, which `git apply` takes in the top folder."""

import difflib
import os
import re
from collections.abc import Iterator

from incmap_tui.proving.builds import Builds
from incmap_tui.proving.edits import Edits, paths_of, within
from incmap_tui.storage.git import enclosing_repository
from incmap_tui.storage.git_attributes import conversions_of, converted

_NEEDS_QUOTES = re.compile(rb'[\x00-\x1f"\\]')


def _diff_name(name: bytes) -> bytes:
    """Write a file's name as git does in the header of a diff."""
    if _NEEDS_QUOTES.search(name):
        return b'"' + _NEEDS_QUOTES.sub(lambda found: b"\\%03o" % found[0][0], name) + b'"'
    if b" " in name:
        return name + b"\t"
    return name


def _file_diff(name: str, before: bytes, after: bytes, *, as_git: bool) -> Iterator[bytes]:
    old_lines, new_lines = (re.findall(rb"[^\n]*\n|[^\n]+", text) for text in (before, after))
    old, new = (_diff_name(side + os.fsencode(name)) for side in (b"a/", b"b/"))
    if as_git:
        yield b"diff --git %s %s\n" % (old.rstrip(b"\t"), new.rstrip(b"\t"))
    for line in difflib.diff_bytes(difflib.unified_diff, old_lines, new_lines, old, new):
        yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"


def _prefix_for_git(top: str, names: list[str]) -> str:
    """Return the top folder's path in its repository if the diff needs it, or else "".

    In a subfolder, git takes a name that starts with the subfolder's path to be from the root. Such
    a diff needs git's own header, whose names are always from the root.
    """
    prefix = os.path.relpath(top, enclosing_repository(top) or top) + "/"
    is_misread = any((side + n).startswith(prefix) for n in names for side in ("", "a/", "b/"))
    return prefix if is_misread else ""


def diff_of(builds: Builds, edits: Edits) -> bytes:
    """Return the patch that makes these edits."""
    layout = builds.first.layout
    names = {path: layout.id_of(path) for path in sorted(paths_of(edits))}
    prefix = _prefix_for_git(layout.top, list(names.values()))
    conversions = conversions_of(layout.top, list(names.values()))
    lines: list[bytes] = []
    for path, name in names.items():
        before = builds.bytes_of(path)
        after = builds.text_of(path).edited(within(edits, [path]), keep_numbers=False)
        if name in conversions:
            before, after = converted([before, after], conversions[name])
        lines += _file_diff(prefix + name, before, after, as_git=bool(prefix))
    return b"".join(lines)
