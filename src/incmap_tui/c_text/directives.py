"""The one reader of `#include` lines, for a file's text or a listing of it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import NamedTuple

from incmap_tui.model.text import clean

TARGET = re.compile(r'"([^"]+)"|<([^>]+)>')

_BLOCK_COMMENT = r"/\*(?:[^*]++|\*(?!/))*+(?:\*/)?"
_COMMENT = rf"{_BLOCK_COMMENT}|//[^\n]*+"
_LITERAL = r""""(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]|\\.)'"""
_BLANKS = rf"(?:[^\S\n]++|{_BLOCK_COMMENT})*+"
_RAW_OPENING = r'(?:(?<=\bR)|(?<=\b[uUL]R)|(?<=\bu8R))"[^\s()\\]{0,16}\('
_OPENING = r"(?:#|(?:export[ \t]+)?(?:import|module)\b(?![ \t]*[=(]))"
_ANGLED_INCLUDE = rf"#{_BLANKS}(?:include\w*|import){_BLANKS}<[^>\n]*>"
# Passes over code as far as a raw string, or a line that is a directive or an import.
_NEXT_LINE = re.compile(
    rf"""(?:[^\n/"']++|\n(?!{_BLANKS}{_OPENING})|{_COMMENT}|(?!{_RAW_OPENING})(?:{_LITERAL})|[/'])*+"""
    rf"""(?:(?P<raw>{_RAW_OPENING})|(?P<blanks>\n{_BLANKS})"""
    rf"""(?P<line>(?:{_ANGLED_INCLUDE})?(?:[^\n/"']++|{_COMMENT}|{_LITERAL}|[/'])*+))"""
)
_LITERAL_OR_COMMENT = re.compile(rf"({_LITERAL}|<[^\s<>]*>)|({_COMMENT})")
_CONTINUED_LINES = re.compile(r"\\\n(?:[^\n]*\\\n)*+[^\n]*+")
_DIRECTIVE = re.compile(r"#\s*(\w*)\s*(.*)", re.S)
_GUARD_TEST = re.compile(r"!\s*defined\W*(\w+)\W*$")
_IMPORT = re.compile(r"\s*(?:export\s+)?import\b\s*(?:static\s+)?([^;]+);")
_MODULE = re.compile(r"(export\s+)?module\s+([\w.]+\s*(?::\s*[\w.]+)?)\s*(?:;|\[\[)")
_MODULE_NAME = re.compile(r":?\w[\w.]*\*?")


class SourceLine(NamedTuple):
    number: int
    text: str
    links_to: str | None = None  # the source id of the file that a listing links its include to


@dataclass(frozen=True, eq=False, slots=True)
class Condition:
    """One branch of an `#if`. An include guard is none."""

    line: int
    word: str  # if, ifdef, ifndef, elif, elifdef, elifndef or else
    test: str
    earlier: Condition | None  # the branch before it, of the same `#if`
    outer: Condition | None
    is_dead: bool  # it is `#if 0`, or inside one

    def __str__(self) -> str:
        own = f"#{self.word} {self.test}".rstrip()
        if self.word == "else" and self.earlier:
            own += f" of #{self.earlier.word} {self.earlier.test}"
        return clean(own)


class Form(IntEnum):
    INCLUDE = auto()  # also `#import`, and the `import` of a header
    INCLUDE_NEXT = auto()
    MACRO = auto()  # `#include NAME`: the spelling is the macro's
    MODULE = auto()  # `import a.b;` names a C++ module or a Java class, not a file


class Directive(NamedTuple):
    line: int  # from 1, as a compiler counts
    span: range  # with the lines that a backslash or a comment joins to it
    form: Form
    spelling: str  # without its quotes or angles
    quoted: bool
    comments: tuple[str, ...]  # those after its `#`, as written
    condition: Condition | None  # the innermost
    links_to: str | None = None  # as in `SourceLine`

    @property
    def conditional(self) -> bool:
        return self.condition is not None

    @property
    def written(self) -> str:
        return f'"{self.spelling}"' if self.quoted else f"<{self.spelling}>"

    @property
    def names_file(self) -> bool:
        return self.form in (Form.INCLUDE, Form.INCLUDE_NEXT)


class DirectiveLine(NamedTuple):
    """Any directive."""

    span: range
    word: str
    rest: str  # without comments
    condition: Condition | None  # of the lines after it


class ModuleDeclaration(NamedTuple):
    name: str  # of a C++ module, or `module:partition`
    importable: bool  # a unit that only implements a module is not


class _Line(NamedTuple):
    number: int
    span: range
    code: str
    comments: tuple[str, ...]


def with_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def split_lines(text: str) -> list[SourceLine]:
    """Numbered as a compiler would: a form feed ends no line."""
    lines = with_newlines(text).split("\n")
    if not lines[-1]:
        lines.pop()
    return [SourceLine(n, clean(line.expandtabs(4))) for n, line in enumerate(lines, 1)]


def _join_continued(lines: re.Match[str]) -> str:
    """A carriage return stands for each line end that is taken out, so that lines still count."""
    return lines[0].replace("\\\n", "") + "\r" * lines[0].count("\n")


def _line_ends(text: str, start: int, end: int) -> int:
    return text.count("\n", start, end) + text.count("\r", start, end)


def _directive_lines(text: str, words: Sequence[str]) -> Iterator[_Line]:
    """The directives and imports outside comments and strings, as far as the last of `words`."""
    text = "\n" + _CONTINUED_LINES.sub(_join_continued, with_newlines(text))
    last = max(map(text.rfind, words))
    position = counted_to = number = 0
    while position <= last and (found := _NEXT_LINE.match(text, position)):
        position = found.end()
        if opening := found["raw"]:
            position = text.find(f'){opening[1:-1]}"', position)
            if position < 0:
                return
            position += len(opening)
            continue
        start, code = found.start("line"), found["line"]
        first = own = number + _line_ends(text, counted_to, start)
        if start - found.start("blanks") > 1:  # a comment may stand before it
            first -= _line_ends(text, found.start("blanks") + 1, start)
        number, counted_to = own, position
        if "\n" in code or "\r" in code:
            number += _line_ends(text, start, position)
        comments: tuple[str, ...] = ()
        if "//" in code or "/*" in code:
            parts = _LITERAL_OR_COMMENT.findall(code.replace("\r", ""))
            comments = tuple(comment for _, comment in parts if comment)
            code = _LITERAL_OR_COMMENT.sub(lambda part: part[1] or " ", code)
        yield _Line(own, range(first, number + 1), code.strip(), comments)


def _macro_tested_undefined(word: str, test: str) -> str | None:
    if word == "ifndef":
        return test
    negated = _GUARD_TEST.match(test)
    return negated[1] if negated else None


class _Branches:
    """Follows `#if` to `#endif`."""

    def __init__(self) -> None:
        self.current: Condition | None = None
        self._open: list[Condition] = []  # a guard too
        self._guard_macro: str | None = None  # that the directive before this one tested

    def follow(self, line: int, word: str, rest: str) -> None:
        guard_macro, self._guard_macro = self._guard_macro, None
        if word == "define" and guard_macro and rest.split()[:1] == [guard_macro]:
            self.current = None
        elif word in ("if", "ifdef", "ifndef"):
            if not self._open:
                self._guard_macro = _macro_tested_undefined(word, rest)
            self._enter(line, word, rest, None, self.current)
        elif word.startswith("el") and self._open:
            earlier = self._open.pop()
            self._enter(line, word, rest, earlier, earlier.outer)
        elif word == "endif" and self._open:
            self.current = self._open.pop().outer

    def _enter(
        self, line: int, word: str, test: str, earlier: Condition | None, outer: Condition | None
    ) -> None:
        is_dead = (word in ("if", "elif") and test == "0") or bool(outer and outer.is_dead)
        self.current = Condition(line, word, " ".join(test.split()), earlier, outer, is_dead)
        self._open.append(self.current)


def _live_lines(text: str, *words: str) -> Iterator[tuple[_Line, str, str, Condition | None]]:
    """Those outside `#if 0`, each with its directive's word ("" for an import) and the rest."""
    branches = _Branches()
    for line in _directive_lines(text, words):
        word, rest = "", line.code
        if directive := _DIRECTIVE.match(rest):
            word, rest = directive[1] or "#", directive[2]
            branches.follow(line.number, word, rest)
        if not (branches.current and branches.current.is_dead):
            yield line, word, rest, branches.current


def all_directives(text: str) -> Iterator[DirectiveLine]:
    """Those under `#if 0` too."""
    branches = _Branches()
    for line in _directive_lines(text, ["#"]):
        if directive := _DIRECTIVE.match(line.code):
            branches.follow(line.number, directive[1], directive[2])
            yield DirectiveLine(line.span, directive[1] or "#", directive[2], branches.current)


def _included(word: str, argument: str) -> Iterator[tuple[Form, str, bool]]:
    if target := TARGET.match(argument):
        form = Form.INCLUDE_NEXT if word == "include_next" else Form.INCLUDE
        yield form, target[1] or target[2], bool(target[1])
    elif argument[:1].isidentifier():
        yield Form.MACRO, argument, False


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
    """The `#include`, `#include_next` and `#import` lines, less those under `#if 0`.

    `imports` adds the `import …;` statements of C++20, Java and IDL. A spelling is as the text
    has it, so it must be cleaned before it is shown.
    """
    found = []
    for line, word, rest, condition in _live_lines(text, "include", "import"):
        if word in ("include", "include_next", "import"):
            targets = _included(word, rest)
        elif imports and not word:
            targets = _imported(rest)
        else:
            continue
        for form, spelling, quoted in targets:
            found.append(
                Directive(line.number, line.span, form, spelling, quoted, line.comments, condition)
            )
    return found


def _text_of(lines: Sequence[SourceLine]) -> str:
    return "\n".join(line.text for line in lines)


def listed_directives(lines: Sequence[SourceLine], *, imports: bool = False) -> list[Directive]:
    """Of lines ready to be shown, whose numbers may have gaps."""
    return [
        found._replace(line=lines[found.line - 1].number, links_to=lines[found.line - 1].links_to)
        for found in find_directives(_text_of(lines), imports=imports)
    ]


def declared_module(lines: Sequence[SourceLine]) -> ModuleDeclaration | None:
    return find_module(_text_of(lines))


def find_module(text: str) -> ModuleDeclaration | None:
    for _, word, code, _ in _live_lines(text, "module"):
        if not word and (declaration := _MODULE.match(code)):
            name = "".join(declaration[2].split())
            return ModuleDeclaration(name, importable=bool(declaration[1]) or ":" in name)
    return None
