"""Splitting a command into words as its shell would, with nothing expanded."""

import re
from typing import NamedTuple

SEPARATORS = ("&&", "||", ";", "|", "&")
REDIRECTION = re.compile(r"\d?(?:>>|>&|[<>])|&>")

_NEEDS_PARSING = re.compile(r"""["'\\$`&|;<>]""")
_SUBSTITUTION = r"`[^`]*`|\$\((?:[^()]|\([^()]*\))*\)|\$\{[^}]*\}|\$[A-Za-z_]\w*"
_PIECE = re.compile(
    rf"""(?P<blank>(?:\s|\\\n)+)|(?P<operator>&&|\|\||(?<!\S)(?:{REDIRECTION.pattern})|>>|[;|&<>])"""
    rf"""|'(?P<literal>[^']*)'|"(?P<quoted>(?:[^"\\]|\\.)*+)"|\\(?P<escaped>\$\$|.)"""
    rf"""|(?P<substitution>{_SUBSTITUTION})|(?P<plain>[^\s'"\\$`&|;<>]+|[$`])""",
    re.S,
)
# CMake writes a dollar as `\$$`: it is escaped for the shell, and doubled for Make or Ninja.
_IN_QUOTES = re.compile(rf"""\\(\$)\$|\\([$`"\\])|\\\n|({_SUBSTITUTION})""")
_WINDOWS_WORD = re.compile(r'(?:\\\\|\\"|"(?:\\\\|\\"|[^"])*+"?|\S)++')
_WINDOWS_QUOTE = re.compile(r'(\\*)"')
_LEFT_UNEXPANDED = re.compile(r"(?!-D).*(?:`|\$[({])|(?:-I)?\$[A-Z_]+(?:/|$)")


class SplitCommand(NamedTuple):
    words: tuple[str, ...]  # an operator such as `&&` is a word of its own
    substituted: frozenset[str] = frozenset()  # the words in which a shell would put other text


def split_command(text: str) -> SplitCommand:
    """Raises `ValueError`. shlex misreads `"\\$"`, and takes milliseconds over a long command."""
    if not _NEEDS_PARSING.search(text):
        return SplitCommand(tuple(text.split()))
    words: list[str] = []
    substituted = set()  # places among the words
    position, in_word = 0, False
    while position < len(text):
        piece = _PIECE.match(text, position)
        if piece is None:
            raise ValueError("a quotation is not closed")
        position, kind = piece.end(), piece.lastgroup or ""
        if kind in ("blank", "operator"):
            words += [piece[0]] if kind == "operator" else []
            in_word = False
            continue
        if not in_word:
            words.append("")
            in_word = True
        part = piece[kind][:1] if kind == "escaped" else piece[kind]
        if kind == "substitution" or (kind == "quoted" and _has_substitution(part)):
            substituted.add(len(words) - 1)
        words[-1] += _IN_QUOTES.sub(r"\1\2\3", part) if kind == "quoted" else part
    return SplitCommand(tuple(words), frozenset(words[place] for place in substituted))


def _has_substitution(quoted: str) -> bool:
    return any(found[3] for found in _IN_QUOTES.finditer(quoted))


def split_windows_command(text: str) -> SplitCommand:
    """There a backslash is special only before a quotation mark."""

    def unquoted(found: re.Match[str]) -> str:
        pairs, is_escaped = divmod(len(found[1]), 2)
        return "\\" * pairs + '"' * is_escaped

    words = _WINDOWS_WORD.findall(text)
    return SplitCommand(tuple(_WINDOWS_QUOTE.sub(unquoted, word) for word in words))


def already_split(words: list[str]) -> SplitCommand:
    """Tools that read Make's output split a command, but leave its substitutions in."""
    suspects = (word for word in words if "$" in word or "`" in word)
    return SplitCommand(tuple(words), frozenset(filter(_LEFT_UNEXPANDED.match, suspects)))
