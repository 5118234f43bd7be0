"""Telling comments, literals and directives from code, as GCC and Clang do.

No other module has a pattern for a comment or a literal.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial

from incmap_tui.c_text.lines import with_newlines

_BLOCK_COMMENT = r"/\*(?:[^*]++|\*(?!/))*+(?:\*/)?"
COMMENT = rf"{_BLOCK_COMMENT}|//[^\n]*+"

# A quote that is never closed, as in `#error Can't`, takes the rest of its line and no more.
QUOTED = r""""(?:[^"\\\n]++|\\.?)*+"?|'(?:[^'\\\n]++|\\.?)*+'?"""
# An R straight after another literal is that literal's suffix.
_AFTER_R = r""""(?:(?<=[^\w"']R")|(?<=[^\w"'][uUL]R")|(?<=[^\w"']u8R"))"""
_DELIMITER = r"[^\s()\\]{0,16}"
_RAW_OPENING = rf"{_AFTER_R}{_DELIMITER}\("
_RAW_STRING = rf'{_AFTER_R}(?P<delimiter>{_DELIMITER})\((?s:.*?)(?:\)(?P=delimiter)"|\Z)'
LITERAL = rf"{_RAW_STRING}|{QUOTED}"
"""A string or a character, from its first quote. A pattern can hold this only once."""

# The apostrophes of 1'000'000 open no literal. Each look-behind has to have a fixed width.
_AFTER_DIGITS = "|".join(rf"(?<=\b\d\w{{{count}}}')" for count in range(18))
_REST_OF_NUMBER = rf"'(?<=\w')(?=\w)(?:{_AFTER_DIGITS})(?:'?\w++)++"
_NOT_RAW = rf"{_REST_OF_NUMBER}|(?!{_RAW_OPENING})(?:{QUOTED})"

_BLANKS = rf"(?:[^\S\n]++|{_BLOCK_COMMENT})*+"
_HASH = r"(?:#|%:)"
_OPENING = rf"(?:{_HASH}|(?:export[ \t]+)?(?:import|module)\b(?![ \t]*[=(]))"
# In the name of a header, `//`, `/*`, `'` and `\` are letters like any other.
_HEADER_NAME = r'<[^>\n]*>|"[^"\n]*"'
_INCLUDE = rf"{_HASH}{_BLANKS}(?:include\w*|import){_BLANKS}(?:{_HEADER_NAME})"
# This stops at a raw string, whose end takes a group that a possessive repeat cannot hold.
_REST_OF_LINE = rf"""(?:[^\n/"']++|{COMMENT}|{_NOT_RAW}|/)*+"""
# Most directives have no comment, and no literal but a header's name. These need no second look.
_PLAIN_LINE = (
    r"""# *+(?P<word>\w++)[^\S\n]*+"""
    r"""(?P<rest>(?:"[\w./-]*+")?(?:[^\n/"']++|/(?![/*]))*+)(?=\n)"""
)
# Most lines show by their first letter that they are neither a directive nor about a module.
_PLAINLY_NO_DIRECTIVE = r"""\n[ \n]*+(?:[^\s/"'#%eim][^\n/"']*+|//.*+)"""


@cache
def _next_directive(only_branching: bool) -> re.Pattern[str]:
    """Make the pattern that passes over code to the next directive, or to a raw string."""
    opening = rf"{_HASH}{_BLANKS}(?:if|el|endif)" if only_branching else _OPENING
    rest = rf"""[^\n/"']++|\n(?!{_BLANKS}{opening})|{COMMENT}|{_NOT_RAW}|/"""
    code = rf"(?:{_PLAINLY_NO_DIRECTIVE}|(?!\n#)(?:{rest}))*+"
    line = rf"(?P<blanks>\n{_BLANKS})(?:{_PLAIN_LINE}|(?:{_INCLUDE})?{_REST_OF_LINE})"
    return re.compile(rf"{code}(?:{_RAW_STRING}|{line})")


_SPLICE = r"\\[ \t]*\n"
_SPLICED_LINES = re.compile(rf"{_SPLICE}(?:[^\n]*{_SPLICE})*+[^\n]*+")
_DIRECTIVE = re.compile(rf"{_HASH}\s*(\w*)\s*(.*)", re.S)

# The patterns below are compiled when they are first used, which keeps them out of the launch.
_RAW_AND_REST_OF_LINE = _RAW_STRING + _REST_OF_LINE
_COMMENT_OR_LITERAL = rf"(?P<comment>{COMMENT})|<[^\s<>]*>|{_REST_OF_NUMBER}|{LITERAL}"
_NEXT_NOT_CODE = (
    rf"""(?:[^\n/"']++|\n(?!{_BLANKS}{_HASH})|{_NOT_RAW}|/(?![/*]))*+"""
    rf"(?:({COMMENT}|\n(?:{_BLANKS}{_INCLUDE})?{_REST_OF_LINE})|{_RAW_STRING}|\Z)"
)
_WHITE_SPACE = b" \t\r\n\f\v"


@dataclass(slots=True)
class RawDirective:
    """A directive, or a line that imports or declares a module, before its `#if`s are known."""

    word: str  # such as `include`; "#" for a lone `#`, and "" for a line about a module
    rest: str  # what follows the word, without comments
    comments: tuple[str, ...]
    # These are places in the spliced text. A comment may lie between the start and the `#`.
    start: int
    sign: int
    end: int


def _joined(lines: re.Match[str]) -> str:
    joined, count = re.subn(_SPLICE, "", lines[0])
    return joined + "\r" * count


def spliced(text: str) -> str:
    """Join each line that ends in a backslash to the next, and put a line feed before the text.

    A carriage return at the end of a joined line stands for each line end that was taken out, so
    that `count_line_ends` still gives the numbers of the lines.
    """
    text = with_newlines(text)
    return "\n" + (_SPLICED_LINES.sub(_joined, text) if "\\" in text else text)


def count_line_ends(text: str, start: int, end: int) -> int:
    return text.count("\n", start, end) + text.count("\r", start, end)


class LineNumbers:
    """It numbers the directives of a spliced text, which must be given in their order."""

    def __init__(self, text: str) -> None:
        self._count = partial(count_line_ends, text) if "\r" in text else partial(text.count, "\n")
        self._counted_to = self._number = 0

    def of(self, directive: RawDirective) -> tuple[int, range]:
        """Return the line of the `#`, and all the lines that a backslash or a comment joins."""
        count, start, sign = self._count, directive.start, directive.sign
        first = line = self._number + count(self._counted_to, sign)
        if start < sign:
            first -= count(start, sign)
        self._number, self._counted_to = line + count(sign, directive.end), directive.end
        return line, range(first, self._number + 1)


def _split_off_comments(line: str) -> tuple[str, tuple[str, ...]]:
    comments = []

    def replace(found: re.Match[str]) -> str:
        if not found["comment"]:
            return found[0]
        comments.append(found[0].replace("\r", ""))
        return " "

    return re.sub(_COMMENT_OR_LITERAL, replace, line), tuple(comments)


def _parts_of(code: str) -> tuple[str, str, tuple[str, ...]]:
    """Return a directive's word, the rest and its comments."""
    comments: tuple[str, ...] = ()
    if "//" in code or "/*" in code:
        code, comments = _split_off_comments(code)
    code = code.strip()
    if directive := _DIRECTIVE.match(code):
        return directive[1] or "#", directive[2], comments
    return "", code, comments


def _past_raw_strings(text: str, position: int) -> int:
    """Return the end of a directive that has been read as far as `position`."""
    while text.startswith('"', position):
        found = re.compile(_RAW_AND_REST_OF_LINE).match(text, position)
        assert found, "a line is left unfinished only at a raw string"
        position = found.end()
    return position


def raw_directives(
    text: str, last: int | None = None, *, start: int = 0, only_branching: bool = False
) -> Iterator[RawDirective]:
    """Find the directives of a spliced text. The search may end once it is past `last`.

    `start` is the end of a directive. With `only_branching`, most other directives are passed over.
    """
    match, end = _next_directive(only_branching).match, start
    last = len(text) if last is None else last
    while end <= last and (found := match(text, end)):
        (before, sign), end = found.span("blanks"), found.end()
        if word := found["word"]:
            yield RawDirective(word, found["rest"].rstrip(), (), before + 1, sign, end)
        elif sign >= 0:  # else a raw string in code was passed over
            end = _past_raw_strings(text, end)
            yield RawDirective(*_parts_of(text[sign:end]), before + 1, sign, end)


def _size_without_spaces(text: str) -> int:
    return len(text.encode(errors="replace").translate(None, _WHITE_SPACE))


def code_size(text: str) -> int:
    """Count the bytes that a compiler parses: all but comments, directives and white space."""
    text = spliced(text)
    not_code = "".join([part for part, _ in re.findall(_NEXT_NOT_CODE, text)])
    return _size_without_spaces(text) - _size_without_spaces(not_code)
