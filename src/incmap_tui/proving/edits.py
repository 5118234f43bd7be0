"""Taking include lines out of a file's bytes, and putting some in. Nothing else changes."""

import codecs
import difflib
import os
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

_COMMENTS = rb"(?:[ \t]|/\*.*?\*/)*"
_DIRECTIVE = re.compile(
    _COMMENTS + b"#" + _COMMENTS + rb"(?:include(?:_next)?|import)\b" + _COMMENTS + rb"(.*)"
)
_TARGET = re.compile(rb'"[^"]*"|<[^>]*>')
_COMMENT = re.compile(rb"//.*|/\*.*?\*/|(/\*.*)")
_KEEP_PRAGMA = re.compile(rb"IWYU pragma: *(keep|export|begin_|end_)(\w*)")
_NEEDS_QUOTES = re.compile(rb'[\x00-\x1f"\\]')


class Removal(NamedTuple):
    path: str
    line: int
    spelling: str


class Addition(NamedTuple):
    path: str
    line: int  # it goes before this one
    spelling: str


class Edits(NamedTuple):
    removals: frozenset[Removal] = frozenset()
    additions: frozenset[Addition] = frozenset()

    @property
    def paths(self) -> frozenset[str]:
        return frozenset(edit.path for edit in self.removals) | {a.path for a in self.additions}

    def within(self, paths: frozenset[str]) -> "Edits":
        return Edits(
            frozenset(edit for edit in self.removals if edit.path in paths),
            frozenset(edit for edit in self.additions if edit.path in paths),
        )


def joined(all_edits: Sequence[Edits]) -> Edits:
    """Where two add the same include to a file, the one that stands higher serves both."""
    additions = sorted((a for edits in all_edits for a in edits.additions), reverse=True)
    return Edits(
        frozenset(removal for edits in all_edits for removal in edits.removals),
        frozenset({(a.path, a.spelling): a for a in additions}.values()),
    )


def _is_continued(line: bytes) -> bool:
    return line.rstrip(b"\r\n").endswith(b"\\")


class FileText:
    """Lines are numbered from 1, as a compiler does it."""

    def __init__(self, data: bytes) -> None:
        self._mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
        self._lines = data.removeprefix(self._mark).splitlines(keepends=True)

    def span_of(self, line: int) -> range:
        """The lines that backslashes join to this one."""
        first = last = line
        while 1 < first <= len(self._lines) and _is_continued(self._lines[first - 2]):
            first -= 1
        while 0 < last < len(self._lines) and _is_continued(self._lines[last - 1]):
            last += 1
        return range(first, last + 1)

    def _argument(self, line: int) -> bytes | None:
        """All that follows `#include`; None if the line is no include."""
        span = self.span_of(line)
        parts = self._lines[max(span.start - 1, 0) : span.stop - 1]
        found = _DIRECTIVE.match(b"".join(p.rstrip(b"\r\n").removesuffix(b"\\") for p in parts))
        return found[1] if found else None

    def lines_including(self, reported: int, spelling: str) -> list[int]:
        """`#line` falsifies what the compiler reports, so the text has the last word."""
        wanted, argument = os.fsencode(spelling), self._argument(reported)
        if argument is not None and (argument.startswith(wanted) or not _TARGET.match(argument)):
            return [self.span_of(reported).start]
        starts = {self.span_of(n).start for n, text in enumerate(self._lines, 1) if wanted in text}
        return sorted(n for n in starts if (self._argument(n) or b"").startswith(wanted))

    def _opened_comment(self, line: int) -> bytes:
        """The start of a comment that follows an include and ends on a later line."""
        rest = _TARGET.sub(b"", self._argument(line) or b"", count=1)
        return next((found[1] for found in _COMMENT.finditer(rest) if found[1]), b"")

    def line_after(self, line: int) -> int:
        """The first where a new directive can stand after this include."""
        last = self.span_of(line)[-1]
        if self._opened_comment(line):
            ends = (n for n, text in enumerate(self._lines[last:], last + 1) if b"*/" in text)
            last = next(ends, len(self._lines))
        return last + 1

    def is_marked_to_stay(self, line: int) -> bool:
        own = _KEEP_PRAGMA.search(self._argument(line) or b"")
        if own and not own[2]:
            return True
        above = _KEEP_PRAGMA.findall(b"".join(self._lines[: line - 1]))
        blocks = {name: word for word, name in above if name in (b"keep", b"exports")}
        return b"begin_" in blocks.values()

    def _line_end(self, line: int) -> bytes:
        """That of the line, or else of the nearest before it."""
        for text in reversed(self._lines[:line]):
            if ending := text[len(text.rstrip(b"\r\n")) :]:
                return ending
        return b"\n"

    def edited(self, edits: Edits, *, keep_numbers: bool) -> bytes:
        """`keep_numbers` is for comparing objects, which may hold `__LINE__`."""
        lines = [*self._lines, b""]
        for removal in edits.removals:
            span, comment = self.span_of(removal.line), self._opened_comment(removal.line)
            for number in span:
                lines[number - 1] = self._line_end(number) if keep_numbers else b""
            if comment:
                lines[span[-1] - 1] = comment + self._line_end(span[-1])
        for addition in sorted(edits.additions, reverse=True):
            place = min(addition.line, len(lines)) - 1
            end = self._line_end(place + 1)
            if place and lines[place - 1][-1:] not in b"\r\n":  # the last line had no end
                lines[place - 1] += end
            renumber = b"#line %d" % addition.line + end if keep_numbers else b""
            lines[place] = (
                b"#include " + os.fsencode(addition.spelling) + end + renumber + lines[place]
            )
        return self._mark + b"".join(lines)


def _diff_name(name: bytes) -> bytes:
    """As Git writes it."""
    if _NEEDS_QUOTES.search(name):
        return b'"' + _NEEDS_QUOTES.sub(lambda found: b"\\%03o" % found[0][0], name) + b'"'
    return name + b"\t" * (b" " in name)


def unified_diff(files: Iterable[tuple[str, bytes, bytes]]) -> bytes:
    """Of files given by name, with their bytes before and after."""
    lines = []
    for name, *texts in files:
        before, after = (re.findall(rb"[^\n]*\n|[^\n]+", text) for text in texts)
        old, new = (_diff_name(side + os.fsencode(name)) for side in (b"a/", b"b/"))
        for line in difflib.diff_bytes(difflib.unified_diff, before, after, old, new):
            ending = b"" if line.endswith(b"\n") else b"\n\\ No newline at end of file\n"
            lines.append(line + ending)
    return b"".join(lines)
