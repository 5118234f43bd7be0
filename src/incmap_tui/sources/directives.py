"""The `#include` lines of source text, from a file on disk or from a listing of it."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from incmap_tui.model.text import clean

_DIRECTIVE = re.compile(r"\s*#\s*(\w+)\s*(.*)")
TARGET = re.compile(r'"([^"]+)"|<([^>]+)>')
_GUARD_TEST = re.compile(r"!\s*defined\W*(\w+)\W*$")
_CODE_PART = re.compile(r'"(?:[^"\\]|\\.)*+"?|//.*|/\*')
_LINE_END = re.compile(r"\r\n|\r|\n")


class SourceLine(NamedTuple):
    number: int
    text: str
    links_to: str | None = None  # the source id of the file that a listing links its include to


class Directive(NamedTuple):
    line: SourceLine
    spelling: str
    quoted: bool
    conditional: bool  # inside an #if other than the include guard


class _Branch(Enum):
    GUARD = auto()
    DEAD = auto()
    MAYBE = auto()


def split_lines(text: str) -> list[SourceLine]:
    """Numbered as a compiler would: a form feed ends no line."""
    lines = _LINE_END.split(text)
    if not lines[-1]:
        lines.pop()
    return [SourceLine(n, clean(line.expandtabs(4))) for n, line in enumerate(lines, 1)]


def _outside_comments(lines: Iterable[SourceLine]) -> Iterator[tuple[SourceLine, str]]:
    in_comment = False
    for line in lines:
        code, position = [], 0
        while position < len(line.text):
            if in_comment:
                end = line.text.find("*/", position)
                in_comment = end < 0
                position = len(line.text) if in_comment else end + 2
            elif part := _CODE_PART.search(line.text, position):
                is_string = part[0][0] == '"'
                code.append(line.text[position : part.end() if is_string else part.start()])
                in_comment, position = part[0] == "/*", part.end()
            else:
                code.append(line.text[position:])
                break
        yield line, "".join(code)


def _macro_tested_undefined(word: str, condition: str) -> str | None:
    if word == "ifndef":
        return condition
    negated = _GUARD_TEST.match(condition)
    return negated[1] if negated else None


def find_directives(lines: Iterable[SourceLine]) -> list[Directive]:
    """The `#include` lines, less those under `#if 0`."""
    found = []
    branches: list[_Branch] = []  # one for each open #if
    guard_macro = None
    for line, code in _outside_comments(lines):
        directive = _DIRECTIVE.match(code)
        if directive is None:
            continue
        word, rest = directive[1], directive[2].strip()
        if word == "define" and guard_macro and rest.split()[:1] == [guard_macro]:
            branches[-1] = _Branch.GUARD
        guard_macro = None
        if word in ("if", "ifdef", "ifndef"):
            if not branches:
                guard_macro = _macro_tested_undefined(word, rest)
            branches.append(_Branch.DEAD if word == "if" and rest == "0" else _Branch.MAYBE)
        elif word.startswith("el") and branches:
            branches[-1] = _Branch.MAYBE
        elif word == "endif" and branches:
            branches.pop()
        elif word in ("include", "import") and (target := TARGET.match(rest)):
            if _Branch.DEAD in branches[-64:]:
                continue
            conditional = branches not in ([], [_Branch.GUARD])
            found.append(
                Directive(line, target[1] or target[2], bool(target[1]), conditional=conditional)
            )
    return found
