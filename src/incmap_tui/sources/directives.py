"""The `#include` lines of source text, from a file on disk or from a listing of it."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from incmap_tui.model.text import clean

_DIRECTIVE = re.compile(r"\s*#\s*(\w+)\s*(.*)")
TARGET = re.compile(r'"([^"]+)"|<([^>]+)>')
_GUARD_TEST = re.compile(r"!\s*defined\W*(\w+)\W*$")
_IMPORT = re.compile(r"\s*(?:export\s+)?import\b\s*(?:static\s+)?([^;]+);")
_MODULE = re.compile(r"\s*(export\s+)?module\s+([\w.]+\s*(?::\s*[\w.]+)?)\s*(?:;|\[\[)")
_MODULE_NAME = re.compile(r":?\w[\w.]*\*?")
_CODE_PART = re.compile(
    r"""\b(?:u8|[uUL])?R"(?P<delimiter>[^\s()\\]{0,16})\(
    | "(?:[^"\\]|\\.)*+"?
    | '(?:[^'\\]|\\.)'
    | //.*
    | /\*""",
    re.X,
)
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
    names_module: bool = False  # `import a.b;` names a C++ module or a Java class, not a file


class ModuleDeclaration(NamedTuple):
    name: str  # of a C++ module, or `module:partition`
    importable: bool  # a unit that only implements a module is not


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


def _joined_lines(lines: Iterable[SourceLine]) -> Iterator[tuple[SourceLine, str]]:
    """Each line with those that a final backslash joins to it."""
    first, parts = None, []
    for line in lines:
        if line.text.endswith("\\"):
            first = first or line
            parts.append(line.text[:-1])
        elif first:
            yield first, "".join([*parts, line.text])
            first, parts = None, []
        else:
            yield line, line.text
    if first:
        yield first, "".join(parts)


def _code_lines(lines: Iterable[SourceLine]) -> Iterator[tuple[SourceLine, str]]:
    """Each line without its comments and raw strings."""
    closer = ""  # ends the comment or raw string that is open
    for line, text in _joined_lines(lines):
        if not closer and text.startswith("//"):
            continue
        if not (closer or "/*" in text or "//" in text or 'R"' in text):
            yield line, text
            continue
        code, position = [], 0
        while position < len(text):
            if closer:
                end = text.find(closer, position)
                if end < 0:
                    break
                if closer != "*/":
                    code.append('""')
                position, closer = end + len(closer), ""
            elif part := _CODE_PART.search(text, position):
                is_literal = part[0][0] in "\"'"
                code.append(text[position : part.end() if is_literal else part.start()])
                position = part.end()
                if part["delimiter"] is not None:
                    closer = f'){part["delimiter"]}"'
                elif part[0] == "/*":
                    closer = "*/"
            else:
                code.append(text[position:])
                break
        yield line, "".join(code)


def _macro_tested_undefined(word: str, condition: str) -> str | None:
    if word == "ifndef":
        return condition
    negated = _GUARD_TEST.match(condition)
    return negated[1] if negated else None


def _live_lines(lines: Iterable[SourceLine]) -> Iterator[tuple[SourceLine, str, bool]]:
    """The lines outside `#if 0`, each with its code and whether it is conditional."""
    branches: list[_Branch] = []  # one for each open #if
    guard_macro = None
    dead = conditional = False
    for line, code in _code_lines(lines):
        if directive := _DIRECTIVE.match(code):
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
            dead = _Branch.DEAD in branches[-64:]
            conditional = branches not in ([], [_Branch.GUARD])
        if not dead and code:
            yield line, code, conditional


def _imports(line: SourceLine, imported: str, conditional: bool) -> list[Directive]:
    name = "".join(imported.partition("[[")[0].split())
    if _MODULE_NAME.fullmatch(name):
        return [Directive(line, name, quoted=False, conditional=conditional, names_module=True)]
    if not TARGET.match(imported):
        return []
    return [  # IDL can import several files at once
        Directive(line, quoted or angled, bool(quoted), conditional)
        for quoted, angled in TARGET.findall(imported)
    ]


def find_directives(lines: Iterable[SourceLine], *, imports: bool = False) -> list[Directive]:
    """The `#include` lines, less those under `#if 0`.

    `imports` adds the `import …;` statements of C++20, Java and IDL.
    """
    found = []
    for line, code, conditional in _live_lines(lines):
        if directive := _DIRECTIVE.match(code):
            if directive[1] in ("include", "import") and (target := TARGET.match(directive[2])):
                found.append(Directive(line, target[1] or target[2], bool(target[1]), conditional))
        elif imports:
            position = 0
            while statement := _IMPORT.match(code, position):
                found += _imports(line, statement[1], conditional)
                position = statement.end()
    return found


def declared_module(lines: Iterable[SourceLine]) -> ModuleDeclaration | None:
    for _, code, _ in _live_lines(lines):
        if declaration := _MODULE.match(code):
            name = "".join(declaration[2].split())
            return ModuleDeclaration(name, importable=bool(declaration[1]) or ":" in name)
    return None
