"""A file's text as tokens, on every branch but `#if 0`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from incmap_tui.c_text.conditions import Tests, tests_of
from incmap_tui.c_text.directives import all_directives

STRING = '""'

_TOKEN = re.compile(
    r"""//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?|(?:u8|[uUL])?R"([^\s()\\"]{0,16})\((?s:.*?)\)\1\""""
    r"""|(?:u8|[uUL])?(?:"(?:[^"\\\n]++|\\(?s:.))*+"|'(?:[^'\\\n]|\\.){1,8}')"""
    r"|\d(?:'?[\w.])*+|[A-Za-z_$][\w$]*+|::|->|<<|&&|\n|[^\s\\]"
)
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


class Stretch(NamedTuple):
    """A directive, or the code between two."""

    word: str  # the directive's; "" for code
    tokens: list[str]
    lines: list[int]  # of each token
    tests: Tests


def lines_of(text: str) -> list[str]:
    """Without their ends, and counted as a compiler does."""
    return [line.rstrip("\r\n") for line in _LINE.findall(text)]


def _stretch(word: str, text: str, line: int, tests: Tests) -> Stretch:
    tokens, lines = [], []
    for found in _TOKEN.finditer(text):
        token = found[0]
        if token == "\n":
            line += 1
        elif token.startswith(("//", "/*")):
            line += token.count("\n")
        else:
            is_literal = token[-1] in "\"'" and len(token) > 1
            tokens.append(STRING if is_literal else token)
            lines.append(line)
            line += token.count("\n") if is_literal else 0
    return Stretch(word, tokens, lines, tests)


def stretches_of(text: str) -> Iterator[Stretch]:
    lines, start, is_dead = lines_of(text), 1, False
    tests: Tests = ()
    for directive in all_directives(text):
        if not is_dead:
            yield _stretch("", "\n".join(lines[start - 1 : directive.span.start - 1]), start, tests)
        condition, start = directive.condition, directive.span.stop
        is_branching = directive.word.startswith(("if", "el", "endif"))
        is_dead, tests = bool(condition and condition.is_dead), tests_of(condition)
        if is_branching:  # its test is made in the branch round it
            outer = tests_of(condition.outer) if condition else ()
            yield _stretch(directive.word, directive.rest, directive.span.start, outer)
        elif not is_dead:
            yield _stretch(directive.word, directive.rest, directive.span.start, tests)
    if not is_dead:
        yield _stretch("", "\n".join(lines[start - 1 :]), start, tests)
