"""Making edits read as a person's: no stray blank line, empty `#if` or orphaned comment."""

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum, auto
from itertools import groupby, pairwise

from incmap_tui.c_text.branches import BRANCHING_WORDS, OPENING_WORDS
from incmap_tui.c_text.conditions import opening_line, read_test
from incmap_tui.c_text.directives import Directive, DirectiveLine, all_directives
from incmap_tui.c_text.lines import lines_of
from incmap_tui.c_text.tokens import stretches_of
from incmap_tui.proving.edits import UNEDITED, Edit, Edits, FileText, paths_of, within
from incmap_tui.proving.review.project import ReviewedProject
from incmap_tui.proving.review.replacements import DECLARATION

_ABOUT_ONE_INCLUDE = re.compile(
    r"\W*(?:for|needs?|needed|required?|requires|provides?|used|defines|declares|NOLINTNEXTLINE)\b",
    re.I,
)
_STAYS = re.compile(
    r"copyright|licen[cs]e|SPDX|[@\\]file|clang-format|IWYU pragma: *(?:begin|end)", re.I
)
_INCLUDE = re.compile(r'\s*#\s*(?:include\w*|import)\s*([<"])')
_OPENS = re.compile(r"\s*#\s*(?:if|el)")
_CLOSES = re.compile(r"\s*#\s*(?:endif|el)")
_OPENS_LINKAGE = re.compile(r'\s*extern\s*"C"\s*\{\s*$')
_CLOSES_LINKAGE = re.compile(r"\s*\}\s*(?://.*|/\*.*\*/\s*)?$")


class _AddedRank(IntEnum):
    SYSTEM_HEADER = auto()
    OWN_HEADER = auto()
    BLOCK = auto()  # under an `#if`
    DECLARATION = auto()


def _rank(text: str) -> _AddedRank:
    """Say where added text goes among other text that is added at the same place."""
    if found := _INCLUDE.match(text):
        return _AddedRank.OWN_HEADER if found[1] == '"' else _AddedRank.SYSTEM_HEADER
    return _AddedRank.BLOCK if text.lstrip().startswith("#") else _AddedRank.DECLARATION


def _opening(text: str) -> str:
    first, _, rest = text.partition("\n")
    return first if rest else ""


def _name_in(declaration: str) -> str:
    return declaration.split()[-1]


def _is_of_cxx(include: str) -> bool:
    return "." not in include


def _ordered(texts: list[str]) -> Iterator[str]:
    """Yield the added text of each rank. Blocks of the same `#if` or namespace become one."""
    for rank, group in groupby(sorted(texts, key=lambda t: (_rank(t), t.lower())), _rank):
        for opening, alike in groupby(group, key=_opening):
            blocks = [text.splitlines(keepends=True) for text in alike]
            if opening:
                inside = (line for block in blocks for line in block[1:-1])
                yield "".join([blocks[0][0], *inside, blocks[0][-1]])
            else:
                lines = [block[0] for block in blocks]
                yield "".join(
                    sorted(lines, key=_name_in if rank == _AddedRank.DECLARATION else _is_of_cxx)
                )


class _FileTidier:
    def __init__(self, path: str, text: FileText, edits: Edits) -> None:
        self._path, self._text = path, text
        self._lines = dict(enumerate(lines_of(text.text), 1))
        self._removed = {n for edit in edits for n in range(edit.line, edit.line + edit.removed)}
        self._replaced = {edit.line: edit.added for edit in edits if edit.added and edit.removed}
        self._added: dict[int, list[str]] = defaultdict(list)
        for edit in (edit for edit in edits if not edit.removed):
            self._added[edit.line].append(edit.added)
        self._directives = list(all_directives(text.text))
        self._with_code = {n for stretch in stretches_of(text.text) for n in stretch.lines}
        self._with_code.update(n for directive in self._directives for n in directive.span)

    def _is_blank(self, number: int) -> bool:
        return not self._lines.get(number, "x").strip()

    def _is_comment(self, number: int) -> bool:
        return (
            number in self._lines and number not in self._with_code and not self._is_blank(number)
        )

    def _comment_above(self, line: int) -> range:
        """Return the lines of the comment above a line, if that is a whole comment."""
        start = line
        while self._is_comment(start - 1):
            start -= 1
        first = self._lines.get(start, "").lstrip()
        return range(start, line) if first.startswith(("//", "/*")) else range(0)

    def _is_orphaned(self, comment: range, directive: Directive) -> bool:
        words = "\n".join(self._lines[number] for number in comment)
        stem = re.escape(re.sub(r".*/|\.\w+$", "", directive.spelling))
        if _STAYS.search(words) or "*/" in words.partition("/*")[0]:
            return False
        after = directive.span.stop
        while after in self._removed and after not in self._added:
            after += 1
        heads_others = _INCLUDE.match(self._lines.get(after, "")) or any(
            number in self._added for number in range(directive.span.start, after + 1)
        )
        names_it = re.search(rf"\b{stem}\.h|<{stem}>|std::{stem}\b", words)
        if _ABOUT_ONE_INCLUDE.match(words):
            return True
        is_first = not any(number < comment.start for number in self._with_code)
        if is_first and all(map(self._is_blank, range(1, comment.start))):
            return False  # it describes the file
        return bool(names_it) or not heads_others

    def _remove_comments(self) -> None:
        for directive in self._text.directives:
            if directive.line not in self._removed or directive.span.start in self._replaced:
                continue
            comment = self._comment_above(directive.span.start)
            if comment and self._is_orphaned(comment, directive):
                self._removed.update(comment)
            below, column = directive.span.stop, self._lines[directive.line].find("//")
            while self._is_comment(below) and 0 < column == self._lines[below].find("//"):
                self._removed.add(below)  # its comment goes on in the same column
                below += 1

    def _is_emptied(self, start: int, stop: int) -> bool:
        """Tell whether the edits leave nothing but comments between these lines."""
        inside = range(start, stop)
        is_filled = any(n in self._added or n in self._replaced for n in range(start, stop + 1))
        is_bare = all(n in self._removed or n not in self._with_code for n in inside)
        return is_bare and not is_filled and not self._removed.isdisjoint(inside)

    def _remove_with_comment(self, start: int, stop: int) -> None:
        comment = self._comment_above(start)
        if comment.start > 1 and not any(_STAYS.search(self._lines[n]) for n in comment):
            self._removed.update(comment)
        self._removed.update(range(start, stop))

    def _tidy_branches(self, parts: list[DirectiveLine]) -> None:
        """Remove the branches of one `#if` that the edits empty. The last part is its `#endif`."""
        emptied = [self._is_emptied(a.span.stop, b.span.start) for a, b in pairwise(parts)]
        first, end = parts[0], parts[-1]
        if all(emptied):
            self._remove_with_comment(first.span.start, end.span.stop)
            return
        while emptied[-1]:
            emptied.pop()
            self._removed.update(range(parts[len(emptied)].span.start, end.span.start))
        if emptied == [True, False]:
            indent = self._lines[first.span.start].partition("if")[0]
            second = [] if parts[1].word == "else" else [read_test(parts[1].word, parts[1].rest)]
            opposite = opening_line((read_test(first.word, first.rest).negated, *second))
            self._replaced[first.span.start] = f"{indent}{opposite[1:]}\n"
            self._removed.update(range(first.span.start, parts[1].span.stop))
            if "/" in self._lines[end.span.start]:  # its comment names the old test
                self._replaced[end.span.start] = (
                    self._lines[end.span.start].partition("endif")[0] + "endif\n"
                )
                self._removed.update(end.span)

    def _remove_empty_blocks(self) -> None:
        for start in (n for n, line in self._lines.items() if _OPENS_LINKAGE.match(line)):
            ends = (
                n
                for n in range(start, len(self._lines) + 1)
                if _CLOSES_LINKAGE.match(self._lines[n])
            )
            if (end := next(ends, 0)) and self._is_emptied(start + 1, end):
                self._remove_with_comment(start, end + 1)
        open_blocks: list[list[DirectiveLine]] = []
        for directive in self._directives:
            if directive.word in OPENING_WORDS:
                open_blocks.append([directive])
            elif directive.word in BRANCHING_WORDS and open_blocks:
                open_blocks[-1].append(directive)
                if directive.word == "endif":
                    self._tidy_branches(open_blocks.pop())

    def _neighbour(self, number: int, step: int) -> str:
        while number in self._removed:
            number += step
        return self._lines.get(number, "")

    def _stands_apart(self, text: str, neighbour: str, *, is_above: bool) -> bool:
        """Tell whether a blank line belongs between added text and the line next to it."""
        is_comment = neighbour.lstrip().startswith(("//", "/*"))
        is_its_branch = _OPENS.match(neighbour) and (is_above or _CLOSES.match(neighbour))
        if (
            not neighbour.strip()
            or is_its_branch
            or (is_comment and _rank(text) < _AddedRank.DECLARATION)
        ):
            return False
        if _rank(text) == _AddedRank.DECLARATION:
            return not (DECLARATION.match(neighbour) and DECLARATION.match(text))
        includes = [directive.line for directive in self._text.directives]
        is_spaced = any(map(self._is_blank, range(1, max(includes, default=len(self._lines)) + 2)))
        is_alike = _rank(text) == _rank(neighbour) and _rank(text) < _AddedRank.BLOCK
        return (
            is_spaced
            and not is_alike
            and not (_CLOSES.match(neighbour) and _rank(text) < _AddedRank.BLOCK)
        )

    def _text_added_at(self, line: int) -> str:
        parts = list(_ordered(self._added[line]))
        above, below = self._neighbour(line - 1, -1), self._neighbour(line, 1)
        is_among_others = (
            _INCLUDE.match(above) and _INCLUDE.match(below) and _rank(above) == _rank(below)
        )
        if is_among_others and _rank(parts[-1]) < _AddedRank.BLOCK:
            return "".join(parts)
        text = "\n".join(parts)
        if self._stands_apart(parts[0], above, is_above=True):
            text = "\n" + text
        if self._stands_apart(parts[-1], below, is_above=False):
            text += "\n"
        return text

    def _blanks_from(self, number: int, step: int) -> list[int]:
        blanks = []
        while self._is_blank(number) and number not in self._removed:
            blanks.append(number)
            number += step
        return blanks

    def _close_gaps(self, added: dict[int, str]) -> None:
        """Where removed lines leave two runs of blank lines together, remove one of the runs."""
        for start in sorted(self._removed):
            stop = start
            while stop in self._removed:
                stop += 1
            if start - 1 in self._removed or any(n in added for n in range(start, stop + 1)):
                continue
            above, below = self._blanks_from(start - 1, -1), self._blanks_from(stop, 1)
            first, last = start - len(above) - 1, stop + len(below)
            if any(number in added for number in (*above, *below)):
                continue
            if first < 1 or _OPENS.match(self._lines[first]):
                self._removed.update(below)
            elif last not in self._lines or _CLOSES.match(self._lines[last]):
                self._removed.update(above)
            else:
                self._removed.update(below if len(below) <= len(above) else above)

    def edits(self) -> Edits:
        self._remove_comments()
        self._remove_empty_blocks()
        added = {line: self._text_added_at(line) for line in self._added}
        for line, text in self._replaced.items():
            added[line] = added.get(line, "") + text
        self._close_gaps(added)
        return Edits(
            Edit(self._path, line, int(line in self._removed), added.get(line, ""))
            for line in self._removed | added.keys()
        )


def tidy(project: ReviewedProject, edits: Edits) -> Edits:
    """Tidy a whole patch at once, since what one edit leaves depends on the edits next to it."""
    tidiers = (_FileTidier(p, project.text_of(p), within(edits, [p])) for p in paths_of(edits))
    return UNEDITED.union(*(tidier.edits() for tidier in tidiers))
