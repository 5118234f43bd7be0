"""A file's text as tokens, on every branch that can be compiled."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from sys import intern
from typing import NamedTuple

from incmap_tui.c_text.branches import BRANCHING_WORDS, Branch, conditions_of
from incmap_tui.c_text.conditions import Conditions
from incmap_tui.c_text.directives import TEXTS_KEPT, all_directives
from incmap_tui.c_text.lexing import COMMENT, LITERAL, QUOTED, count_line_ends, spliced

STRING = '""'
"""The token that stands for any string or character literal."""

_KEYWORDS = """
_Alignas _Alignof _Atomic _Bool _Complex _Noreturn _Static_assert _Thread_local alignas alignof and
asm auto bool break case catch char char8_t char16_t char32_t class concept const const_cast
consteval constexpr constinit continue decltype default defined delete do double dynamic_cast else
enum explicit export extern false final float for friend goto if inline int long mutable namespace
new noexcept not nullptr operator or override private protected public register reinterpret_cast
requires restrict return short signed sizeof static static_assert static_cast struct switch template
this thread_local throw true try typedef typename union unsigned using virtual void volatile wchar_t
while
"""
KEYWORDS = frozenset(_KEYWORDS.split())
# C++ has these as keywords, and C gets them from headers.
_NAMES_IN_C = "and bool char8_t char16_t char32_t not or static_assert thread_local wchar_t"
NAMES_IN_C = frozenset(_NAMES_IN_C.split())
CLASS_KEYS = ("class", "struct", "union")

_BLANK_FOR_SIGNS = {code: " " for code in range(128) if not (chr(code).isalnum() or code == 95)}
# The commonest tokens come first, and the blanks before each are taken with it.
_UP_TO_LITERAL = (
    rf"""[^\S\r\n]*+([a-zA-Z_][a-zA-Z\d_$]*+(?![\w"'])|[(),;{{}}\r\n*>\[\]+]|{COMMENT}"""
    r"|(?:u8R?|[uUL]R?|R)?"
)
_AFTER_LITERAL = r"|\d(?:'?[\w.])*+|[\w$]++|::|->|<=>|<<|&&|\|\||[<=!]=|\.\.\.|[^\s\\])"
_TOKEN = re.compile(f"{_UP_TO_LITERAL}(?:{QUOTED}){_AFTER_LITERAL}")
_TOKEN_OR_RAW_STRING = re.compile(f"{_UP_TO_LITERAL}(?:{LITERAL}){_AFTER_LITERAL}")


class TokenRun(NamedTuple):
    """The tokens of one directive, or of the code between two directives."""

    word: str  # the directive's; "" for code
    tokens: list[str]
    lines: list[int]  # of each token
    branch: Branch | None

    @property
    def conditions(self) -> Conditions:
        return conditions_of(self.branch)


def is_name(token: str) -> bool:
    return token.isidentifier() and token not in KEYWORDS


def _pieces_of(text: str) -> list[str]:
    """Cut a text into tokens, comments and line ends."""
    if 'R"' not in text:
        return _TOKEN.findall(text + "\n")
    # The pattern of a raw string looks at what stands before it, and has a second group.
    return [piece for piece, _ in _TOKEN_OR_RAW_STRING.findall(f" {text}\n")]


def _stretch(word: str, text: str, line: int, branch: Branch | None) -> TokenRun:
    tokens, lines = [], []
    for token in _pieces_of(text):
        if token in "\r\n":
            line += 1
        elif token[0] == "/" and token != "/":
            line += count_line_ends(token, 0, len(token))
        elif ('"' in token or "'" in token) and not token[0].isdigit():
            tokens.append(STRING)
            lines.append(line)
            line += count_line_ends(token, 0, len(token))
        else:
            tokens.append(intern(token))
            lines.append(line)
    return TokenRun(word, tokens, lines, branch)


def _each_stretch(whole_text: str, *, with_code: bool) -> Iterator[TokenRun]:
    text = spliced(whole_text) if with_code else ""
    position = line = 0
    branch, is_dead = None, False
    for directive in all_directives(whole_text):
        if with_code and not is_dead:
            yield _stretch("", text[position : directive.start], line, branch)
        position, line = directive.end, directive.span.stop - 1
        branch, is_dead = directive.branch, directive.is_dead
        if directive.word in BRANCHING_WORDS:
            # The test of an `#if` or `#elif` is made in the branch round it.
            outer = branch.outer if branch else None
            yield _stretch(directive.word, directive.rest, directive.span.start, outer)
        elif not is_dead:
            yield _stretch(directive.word, directive.rest, directive.span.start, branch)
    if with_code and not is_dead:
        yield _stretch("", text[position:], line, branch)


@lru_cache(TEXTS_KEPT)
def stretches_of(text: str) -> Sequence[TokenRun]:
    """Cut a text into its directives and the code between them, without what `#if 0` hides."""
    return tuple(_each_stretch(text, with_code=True))


def directive_stretches(text: str) -> Iterator[TokenRun]:
    return _each_stretch(text, with_code=False)


def words_in(text: str) -> set[str]:
    """Return every word of a text quickly, those of its comments and literals too."""
    return set(text.translate(_BLANK_FOR_SIGNS).split())


def identifiers_in(text: str) -> set[str]:
    """Return the words of a text's code and directives, but not the names of what it includes."""
    found: set[str] = set()
    for stretch in _each_stretch(text, with_code=True):
        if not stretch.word.startswith(("include", "import")) or stretch.tokens[:1] != ["<"]:
            found.update(stretch.tokens)
    return set(filter(str.isidentifier, found))
