"""Splits a command into words, and finds the places where it relies on a shell.

The specification of compile databases makes only `"` and `\\` special, but many tools record the
line that a shell was given. So a character such as `|` or `$` is ordinary text where it is part of
a macro's value or of a real path, and has its meaning in a shell elsewhere. Nothing is expanded.
"""

import os
import re
from typing import NamedTuple

from incmap_tui.compiling.flags import takes_value
from incmap_tui.model.file_types import is_c_family

SEPARATORS = ("&&", "||", ";", "|", "&")
REDIRECTION = re.compile(r"\d?(?:>>|>&|[<>])|&>")

_NEEDS_PARSING = re.compile(r"""["'\\$`&|;<>]""")
_SPECIAL_TO_SHELL = re.compile(r"['$`&|;<>]")
_SUBSTITUTION = r"`[^`]*`|\$\((?:[^()]|\([^()]*\))*\)|\$\{[^}]*\}|\$[A-Za-z_]\w*"
# An apostrophe opens no quotation if none closes it, or if it pairs up as in `it's ... isn't`.
_APOSTROPHE = r"'(?![^']*')|(?<=\w)(?<!\s-\w)'(?=\w[^'\s]*\s[^']*'[\w-])"
_PIECE = re.compile(
    rf"""
      (?P<blank>(?:\s|\\\n)+)
    | (?P<operator>&&|\|\||(?<!\S)(?:{REDIRECTION.pattern})|>>|[;|&<>])
    | (?P<apostrophe>{_APOSTROPHE})
    | '(?P<single_quoted>[^']*)'
    | "(?P<double_quoted>(?:[^"\\]|\\.)*+)"
    | \\(?P<escaped>\$\$|.)
    | (?P<substitution>{_SUBSTITUTION})
    | (?P<plain>[^\s'"\\$`&|;<>]+|[$`])
    """,
    re.S | re.X,
)
# CMake writes a dollar as `\$$`: it is escaped for the shell, and doubled for Make or Ninja.
_IN_QUOTES = re.compile(rf"""\\(\$)\$|\\([$`"\\])|\\\n|({_SUBSTITUTION})""")
_SPECIFIED_WORD = re.compile(r'(?:[^\s"\\]++|\\.|"(?:[^"\\]|\\.)*+")++')
_SPECIFIED_QUOTING = re.compile(r'\\(.)|"')
_FLAG_BEFORE_PATH = re.compile(r"^(?:@|--?[\w-]+=|-i[a-z]+|-[A-Z])")
_FLAG_WITH_VALUE = re.compile(r"-(?:[ILFBoi]|M[FTQ]|\S*[=,])")
_NEXT_WORD = re.compile(r"\s*(\S*)")
_PROGRAM_AHEAD = re.compile(r"\.{0,2}/|[\w+-]+(?:\s|$)")
_WINDOWS_WORD = re.compile(r'(?:\\\\|\\"|"(?:\\\\|\\"|[^"])*+"?|\S)++')
_WINDOWS_QUOTE = re.compile(r'(\\*)"')
_LEFT_UNEXPANDED = re.compile(r".*(?:`|\$[({])|(?:-I)?\$[A-Z_]+(?:/|$)")


class SplitCommand(NamedTuple):
    words: tuple[str, ...]  # an operator such as `&&` is a word of its own
    substituted: frozenset[str] = frozenset()  # the words in which a shell would put other text


class EntryPaths(NamedTuple):
    """An entry's folder and file show which odd characters in its command belong to paths."""

    directory: str
    file: str

    def account_for(self, word: str) -> bool:
        """Say whether the characters of the word that are special to a shell are part of a path."""
        rest = word
        for name in f"{self.directory}/{self.file}".split("/"):
            if _SPECIAL_TO_SHELL.search(name):
                rest = rest.replace(name, "")
        if rest != word and not _SPECIAL_TO_SHELL.search(rest):
            return True
        return os.path.lexists(os.path.join(self.directory, _FLAG_BEFORE_PATH.sub("", word)))


def _defines_macro(previous_word: str, word: str) -> bool:
    if previous_word in ("-D", "--define-macro"):
        return True
    return word.startswith(("-D", "--define-macro=", "-Wp,-D"))


class _Splitter:
    """A splitter reads one command from left to right, a word at a time."""

    def __init__(self, text: str, paths: EntryPaths | None) -> None:
        self._text = text
        self._paths = paths
        self._position = 0
        self._words: list[str] = []
        self._substituted: set[str] = set()

    @property
    def _previous_word(self) -> str:
        return self._words[-1] if self._words else ""

    def split(self) -> SplitCommand:
        while self._position < len(self._text):
            piece = self._next_piece()
            if piece.lastgroup == "blank":
                self._position = piece.end()
            elif piece.lastgroup == "operator":
                self._words.append(piece[0])
                self._position = piece.end()
            elif not self._take_path():
                self._take_word()
        return SplitCommand(tuple(self._words), frozenset(self._substituted))

    def _next_piece(self) -> re.Match[str]:
        piece = _PIECE.match(self._text, self._position)
        if piece is None:
            raise ValueError("a quotation is not closed")
        return piece

    def _take_path(self) -> bool:
        """Take the next word as the specification reads it, if it is a path with odd characters."""
        found = _SPECIFIED_WORD.match(self._text, self._position)
        if not (self._paths and found and _SPECIAL_TO_SHELL.search(found[0])):
            return False
        word = _SPECIFIED_QUOTING.sub(r"\1", found[0])
        if not self._paths.account_for(word):
            return False
        self._words.append(word)
        self._position = found.end()
        return True

    def _take_word(self) -> None:
        word = ""
        is_substituted = False
        while self._position < len(self._text):
            piece = self._next_piece()
            kind = piece.lastgroup or ""
            part = piece[kind]
            if kind == "blank" or (kind == "operator" and self._ends_word(word, piece)):
                break
            if kind == "escaped":
                part = part[0]
            elif kind == "substitution":
                is_substituted |= self._needs_expanding(word, part)
            elif kind == "double_quoted":
                for found in _IN_QUOTES.finditer(part):
                    if found[3]:
                        before = word + part[: found.start()]
                        is_substituted |= self._needs_expanding(before, found[3])
                part = _IN_QUOTES.sub(r"\1\2\3", part)
            word += part
            self._position = piece.end()
        self._words.append(word)
        if is_substituted:
            self._substituted.add(word)

    def _needs_expanding(self, before: str, substitution: str) -> bool:
        """Tell a shell's substitution from a dollar in a macro's value or in a name like `a$b`."""
        if substitution.startswith(("`", "$(", "${")):
            return True
        if _defines_macro(self._previous_word, before):
            return before in ("", "-D")  # the variable would give the macro's name
        is_inside_name = before[-1:].isalnum() and not _FLAG_BEFORE_PATH.fullmatch(before)
        return substitution.isupper() or not is_inside_name

    def _ends_word(self, word: str, operator: re.Match[str]) -> bool:
        """Tell an operator with no space before it from a character of a flag's value."""
        is_macro = _defines_macro(self._previous_word, word) and "=" in word
        if not (is_macro or _FLAG_WITH_VALUE.match(word) or takes_value(self._previous_word)):
            return True
        if operator[0] not in SEPARATORS:
            return False
        ahead = _NEXT_WORD.match(self._text, operator.end())
        assert ahead is not None
        next_word = ahead[1]
        if not next_word:
            return not is_macro
        if ahead.start(1) > operator.end():
            # A shell would run the next word as a program.
            return not (next_word.startswith("-") or is_c_family(next_word))
        if is_macro:
            return False
        return operator[0] in ("&&", "||") or _PROGRAM_AHEAD.match(next_word) is not None


def split_command(text: str, paths: EntryPaths | None = None) -> SplitCommand:
    """Split a POSIX command into words. Raises `ValueError` if a quotation is not closed.

    shlex does not serve: it misreads `"\\$"`, and takes milliseconds over a long command.
    """
    if not _NEEDS_PARSING.search(text):
        return SplitCommand(tuple(text.split()))
    return _Splitter(text, paths).split()


def split_windows_command(text: str) -> SplitCommand:
    """Split a Windows command, in which a backslash is special only before a quotation mark."""

    def unquoted(found: re.Match[str]) -> str:
        pairs, odd_one = divmod(len(found[1]), 2)
        backslashes = "\\" * pairs
        return backslashes + '"' if odd_one else backslashes

    words = _WINDOWS_WORD.findall(text)
    return SplitCommand(tuple(_WINDOWS_QUOTE.sub(unquoted, word) for word in words))


def already_split(words: list[str], paths: EntryPaths | None = None) -> SplitCommand:
    """Find the substitutions in a list of arguments.

    Tools that read Make's output split a command into words, but leave its substitutions in.
    """
    substituted = set()
    for previous_word, word in zip(["", *words], words, strict=False):
        if "$" not in word and "`" not in word:
            continue
        if _defines_macro(previous_word, word) or (paths and paths.account_for(word)):
            continue
        if _LEFT_UNEXPANDED.match(word):
            substituted.add(word)
    return SplitCommand(tuple(words), frozenset(substituted))
