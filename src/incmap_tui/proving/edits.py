"""Taking lines out of a file's bytes, and putting some in. Nothing else changes."""

import codecs
import os
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from incmap_tui.c_text.directives import Directive, Form, all_directives, find_directives
from incmap_tui.storage.files import to_text


class Edit(NamedTuple):
    """A change at one line. It is numbered as in the unedited file, so any edits can be joined."""

    path: str
    line: int
    removed: int = 0  # how many lines go, from this one on
    added: str = ""  # what goes before this line, with a "\n" after each of its lines


Edits = frozenset[Edit]
UNEDITED = Edits()


class Cut(NamedTuple):
    """An include to take out of a file."""

    includer: str
    target: str
    spelling: str  # with its quotes or brackets, and any macro expanded
    directives: tuple[Directive, ...]  # each that brings the target, from the top

    @property
    def edits(self) -> Edits:
        """Remove its lines, but keep a comment that goes on past one of them."""
        edits = []
        for directive in self.directives:
            kept = "".join(f"{comment}\n" for comment in directive.comments if "\n" in comment)
            edits.append(Edit(self.includer, directive.span.start, len(directive.span), kept))
        return Edits(edits)


def paths_of(edits: Edits) -> frozenset[str]:
    return frozenset(edit.path for edit in edits)


def within(edits: Edits, paths: Collection[str]) -> Edits:
    return Edits(edit for edit in edits if edit.path in paths)


def joined(all_edits: Iterable[Edits]) -> Edits:
    """Join edits. Where two add the same text to a file, the one that stands higher is kept."""
    edits = sorted(UNEDITED.union(*all_edits), reverse=True)
    additions = {(edit.path, edit.added): edit for edit in edits if not edit.removed}
    return Edits([*additions.values(), *(edit for edit in edits if edit.removed)])


def unedited_line(edits: Edits, line: int) -> int:
    """Return the number that a line had before these edits, which are all to its file."""
    for edit in sorted(edits):
        added = edit.added.count("\n")
        if line < edit.line + added:
            return min(line, edit.line)
        line += edit.removed - added
    return line


class FileText:
    """A file's bytes and its includes. Lines are numbered from 1, as a compiler does it."""

    def __init__(self, data: bytes) -> None:
        self._mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
        self._data = data.removeprefix(self._mark)
        self.is_editable = not data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        self.text = os.fsdecode(self._data) if self.is_editable else to_text(data)

    @cached_property
    def _lines(self) -> list[bytes]:
        return self._data.splitlines(keepends=True)

    @cached_property
    def directives(self) -> list[Directive]:
        return find_directives(self.text)

    def directives_including(self, reported: int, spelling: str) -> list[Directive]:
        """Find the directives behind an include that a compiler reported at some line.

        A `#line` makes the reported number wrong, so the spelling has the last word.
        """
        wanted = spelling[1:-1], spelling.startswith('"')
        spelled = [found for found in self.directives if (found.spelling, found.quoted) == wanted]
        by_macro = [found for found in self.directives if found.form == Form.MACRO]
        return [found for found in spelled + by_macro if reported in found.span] or spelled

    def _line_end(self, line: int) -> bytes:
        """Return how a line ends, or else how the nearest line before it ends."""
        for text in reversed(self._lines[:line]):
            if ending := text[len(text.rstrip(b"\r\n")) :]:
                return ending
        return b"\n"

    def _ends_of_branches(self, edits: Edits) -> Iterator[int]:
        """Yield the last lines of the `#else`s and `#endif`s that need a `#line` after them.

        The `#line` that follows an addition is skipped if its branch is not taken.
        """
        added = [edit.line for edit in edits if edit.added]
        if not added:
            return
        is_shifted = False
        for above, below in pairwise(all_directives(self.text)):
            if above.branch:
                is_shifted |= any(above.span.start <= line <= below.span.start for line in added)
                if is_shifted and below.word.startswith(("el", "endif")):
                    yield below.span.stop - 1

    def edited(self, edits: Edits, *, keep_numbers: bool) -> bytes:
        """Apply the edits. With `keep_numbers`, each line keeps the `__LINE__` that it had."""
        lines = [*self._lines, b""]
        for edit in edits:
            for number in range(edit.line, edit.line + edit.removed):
                lines[number - 1] = self._line_end(number) if keep_numbers else b""
        for edit in sorted((edit for edit in edits if edit.added), reverse=True):
            place = min(edit.line, len(lines)) - 1
            end = self._line_end(place + 1)
            if place and lines[place - 1][-1:] not in b"\r\n":  # the last line had no end
                lines[place - 1] += end
            added = edit.added + f"#line {edit.line}\n" if keep_numbers else edit.added
            lines[place] = os.fsencode(added).replace(b"\n", end) + lines[place]
        for number in self._ends_of_branches(edits):
            if keep_numbers and lines[number - 1].endswith((b"\n", b"\r")):
                lines[number - 1] += b"#line %d" % (number + 1) + self._line_end(number)
        return self._mark + b"".join(lines)
