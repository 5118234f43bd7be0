"""A file's directives, each with the branch that it stands in, and above all its includes."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum, auto
from functools import lru_cache
from typing import NamedTuple

from incmap_tui.c_text.branches import (
    BRANCHING_WORDS,
    OPENING_WORDS,
    Branch,
    BranchTracker,
    Choices,
    choices_of,
    simplified,
)
from incmap_tui.c_text.guards import guard_macro
from incmap_tui.c_text.lexing import LineNumbers, RawDirective, raw_directives, spliced
from incmap_tui.c_text.lines import SourceLine

TARGET = re.compile(r'"([^"]+)"|<([^>]+)>')
TEXTS_KEPT = 2048  # the review of one cut looks at each file above it in several ways

_IMPORT = re.compile(r"\s*(?:export\s+)?import\b\s*(?:static\s+)?([^;]+);")
_MODULE = re.compile(r"(export\s+)?module\s+([\w.]+\s*(?::\s*[\w.]+)?)\s*(?:;|\[\[)")
_MODULE_NAME = re.compile(r":?\w[\w.]*\*?")
# What the word of a directive can follow. After many blanks, it is assumed to be one.
_BEFORE_A_WORD = re.compile(r"(?:^.{0,5}|[#\n]|%:|\*/|export)\s*\Z")
_MOST_BLANKS = 12


class Form(IntEnum):
    INCLUDE = auto()  # also `#import`, and the `import` of a header
    INCLUDE_NEXT = auto()
    MACRO = auto()  # `#include NAME`: the spelling is the macro's
    MODULE = auto()  # `import a.b;` names a C++ module or a Java class, not a file


_INCLUDING_WORDS = {
    "include": Form.INCLUDE,
    "import": Form.INCLUDE,
    "include_next": Form.INCLUDE_NEXT,
}


class Directive(NamedTuple):
    """One include or import."""

    line: int  # from 1, as a compiler counts
    span: range  # with the lines that a backslash or a comment joins to it
    form: Form
    spelling: str  # without its quotes or angles
    quoted: bool
    comments: tuple[str, ...]  # those after its `#`, as written
    branch: Branch | None  # the innermost
    guard: str = ""  # the macro of the include guard round it
    links_to: str | None = None  # as in `SourceLine`

    @property
    def conditional(self) -> bool:
        return bool(choices_of(self.branch))

    @property
    def written(self) -> str:
        return f'"{self.spelling}"' if self.quoted else f"<{self.spelling}>"

    @property
    def names_file(self) -> bool:
        return self.form in (Form.INCLUDE, Form.INCLUDE_NEXT)


class DirectiveLine(NamedTuple):
    """Any directive. `RawDirective` explains the fields that the two share."""

    line: int
    span: range
    word: str
    rest: str
    comments: tuple[str, ...]
    start: int
    end: int
    branch: Branch | None  # that of the lines after it
    guard: str  # the macro of the include guard round those lines

    @property
    def is_dead(self) -> bool:
        return self.branch is not None and self.branch.is_dead


class ModuleDeclaration(NamedTuple):
    name: str  # of a C++ module, or `module:partition`
    importable: bool  # a unit that only implements a module is not
    line: int


def _with_branches(
    text: str, last: int | None = None
) -> Iterator[tuple[RawDirective, Branch | None, str]]:
    """Yield each directive of a spliced text with the branch and the guard that follow it."""
    directives = list(raw_directives(text, last))
    tracker = BranchTracker()
    guards = [""]  # for each open `#if`, the innermost guard at or round it
    for place, directive in enumerate(directives):
        word = directive.word
        if word in BRANCHING_WORDS:
            macro = ""
            if word in OPENING_WORDS:
                macro = guard_macro(text, directives, place)
                guards.append(macro or guards[-1])
            elif len(guards) > 1:
                guards.pop()
                if word != "endif":
                    guards.append(guards[-1])
            tracker.follow(word, directive.rest, is_guard=bool(macro))
        yield directive, tracker.current, guards[-1]


def each_directive(text: str) -> Iterator[DirectiveLine]:
    """Yield every directive of a text, those under `#if 0` too."""
    text = spliced(text)
    lines = LineNumbers(text)
    for raw, branch, guard in _with_branches(text):
        if raw.word:
            line, span = lines.of(raw)
            yield DirectiveLine(
                line, span, raw.word, raw.rest, raw.comments, raw.start, raw.end, branch, guard
            )


@lru_cache(TEXTS_KEPT)
def all_directives(text: str) -> Sequence[DirectiveLine]:
    return tuple(each_directive(text))


def _last_place_of(text: str, word: str) -> int:
    """Find the last place where a word may begin a directive, as it does not in running prose."""
    place = text.rfind(word)
    while place > 0:
        before = text[max(place - _MOST_BLANKS, 0) : place]
        is_whole_word = not text[place + len(word) : place + len(word) + 1].isalnum()
        if is_whole_word and _BEFORE_A_WORD.search(before):
            break
        place = text.rfind(word, 0, place)
    return place


def _is_live(branch: Branch | None) -> bool:
    return branch is None or not branch.is_dead


def _included(word: str, argument: str) -> list[tuple[Form, str, bool]]:
    if target := TARGET.match(argument):
        quoted, angled = target.groups()
        return [(_INCLUDING_WORDS[word], quoted or angled, bool(quoted))]
    return [(Form.MACRO, argument, False)] if argument[:1].isidentifier() else []


def _imported(code: str) -> Iterator[tuple[Form, str, bool]]:
    position = 0
    while statement := _IMPORT.match(code, position):
        position = statement.end()
        name = "".join(statement[1].partition("[[")[0].split())
        if _MODULE_NAME.fullmatch(name):
            yield Form.MODULE, name, False
        elif TARGET.match(statement[1]):
            for quoted, angled in TARGET.findall(statement[1]):  # IDL can import several at once
                yield Form.INCLUDE, quoted or angled, bool(quoted)


def find_directives(text: str, *, imports: bool = False) -> list[Directive]:
    """Find the `#include`, `#include_next` and `#import` lines, less those under `#if 0`.

    `imports` adds the `import …;` statements of C++20, Java and IDL. A spelling is as the text
    has it, so it must be cleaned before it is shown.
    """
    found, text = [], spliced(text)
    last = max(_last_place_of(text, "include"), _last_place_of(text, "import"))
    lines = LineNumbers(text)
    for raw, branch, guard in _with_branches(text, last):
        if raw.word in _INCLUDING_WORDS:
            targets = _included(raw.word, raw.rest)
        elif imports and not raw.word:
            targets = list(_imported(raw.rest))
        else:
            continue
        if _is_live(branch):
            line, span = lines.of(raw)
            for form, spelling, quoted in targets:
                found.append(
                    Directive(line, span, form, spelling, quoted, raw.comments, branch, guard)
                )
    return found


def in_every_branch(directives: Sequence[Directive]) -> set[str]:
    """Return the spellings that stand under an `#if`, but on every side of it."""
    ways: dict[str, list[Choices]] = defaultdict(list)
    for directive in directives:
        if choices := choices_of(directive.branch):
            ways[directive.spelling].append(choices)
    return {spelling for spelling, found in ways.items() if simplified(found) == [()]}


def _text_of(lines: Sequence[SourceLine]) -> str:
    return "\n".join(line.text for line in lines)


def listed_directives(lines: Sequence[SourceLine], *, imports: bool = False) -> list[Directive]:
    """Find the includes in lines that are ready to be shown, whose numbers may have gaps.

    An include that every branch has is given as one under no branch.
    """
    directives = find_directives(_text_of(lines), imports=imports)
    unconditional = in_every_branch(directives)
    listed = []
    for directive in directives:
        shown = lines[directive.line - 1]
        branch = None if directive.spelling in unconditional else directive.branch
        listed.append(directive._replace(line=shown.number, links_to=shown.links_to, branch=branch))
    return listed


def declared_module(lines: Sequence[SourceLine]) -> ModuleDeclaration | None:
    return find_module(_text_of(lines))


def find_module(text: str) -> ModuleDeclaration | None:
    text = spliced(text)
    for raw, branch, _ in _with_branches(text, _last_place_of(text, "module")):
        if not raw.word and _is_live(branch) and (declaration := _MODULE.match(raw.rest)):
            name, (line, _) = "".join(declaration[2].split()), LineNumbers(text).of(raw)
            return ModuleDeclaration(name, bool(declaration[1]) or ":" in name, line)
    return None
