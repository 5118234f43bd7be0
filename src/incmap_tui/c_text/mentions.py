"""The names that a file uses, and how."""

import re
from collections.abc import Collection, Hashable, Iterable
from enum import IntEnum, auto
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from incmap_tui.c_text.conditions import Conditions
from incmap_tui.c_text.tokens import CLASS_KEYS, KEYWORDS, NAMES_IN_C, STRING, TokenRun, is_name
from incmap_tui.c_text.typed_names import TypedNames

_MACRO_NAME = re.compile(r"\w*assert\w*(?<!static_assert)|_?[A-Z][A-Z\d_]+")
_is_macro = lru_cache(maxsize=1 << 12)(_MACRO_NAME.fullmatch)
# These are the commonest of the tokens that name nothing.
_NEVER_MENTIONS = (KEYWORDS - NAMES_IN_C - {"new"}).union(
    ",;{}.=<>*&[]+-!?/%|0123456789", ["::", "->", "<<", "==", "!=", "&&", "||", STRING]
)
_BEFORE_PLAIN_USE = frozenset("(,;{}=<")  # no cast or `delete` can stand before these
_TYPE_WORDS = ("auto", "bool", "char", "double", "float", "int", "long", "short", "unsigned")
_INNER_NAMESPACES = ("ranges", "pmr", "literals")
_STANDARD_LITERAL = re.compile(
    r"[\d.']+(?:[eE]\d+)?(?:(?P<chrono>h|min|[mun]?s|d|y)|(?P<complex>i[fl]?))"
)
_STRING_SUFFIXES = {"s": "string", "sv": "string_view"}
_DIRECTIVES_WITH_CODE = ("define", "if", "ifdef", "ifndef", "elif", "elifdef", "elifndef")


class Access(IntEnum):
    """What stands before a name."""

    PLAIN = auto()
    STD = auto()  # after `std::`
    SCOPED = auto()  # after another `::`
    DOT = auto()
    ARROW = auto()


_ACCESS_AFTER = {".": Access.DOT, "->": Access.ARROW}


class Usage(IntEnum):
    """What the code does with a name."""

    CALL = auto()
    POINTER = auto()  # or reference, or friend: a declaration of the class will do
    BY_VALUE = auto()  # in a signature or a `unique_ptr`: it may do, but not for a caller
    TEST = auto()  # in an `#if`
    OTHER = auto()


DECLARATION_WILL_DO = (Usage.POINTER, Usage.BY_VALUE)


class Mention(NamedTuple):
    """One way in which a file uses a name, however often it does so."""

    name: str
    access: Access
    usage: Usage
    conditions: Conditions
    # A file can compile though this use is wrong, as under an `#if` or in a macro's arguments.
    is_hidden: bool
    is_declarator: bool = False  # a type stands before it

    @property
    def is_member(self) -> bool:
        return self.access in (Access.DOT, Access.ARROW)

    @property
    def is_free(self) -> bool:
        """Tell whether the name must be known already, and not as a part of some class."""
        return self.access in (Access.PLAIN, Access.STD) and not self.is_declarator

    def __str__(self) -> str:
        return f"std::{self.name}" if self.access == Access.STD else self.name


class Mentions(NamedTuple):
    """All that one file mentions."""

    lines: dict[Mention, int]  # of the first of each
    variables: set[str]  # names in lower case that it gives to its own variables
    written_as_global: set[str]  # those that it writes as `::name`, past any member of its own
    typed: TypedNames
    qualifiers: dict[str, set[str]]  # for each name, the X of every `X::name`


def _access_after_scope(tokens: list[str], place: int) -> Access:
    if tokens[place - 2] in _INNER_NAMESPACES:
        place -= 2
    if tokens[place - 2] == "std":
        return Access.STD
    is_global = not tokens[place - 2].isidentifier() or tokens[place - 2] in KEYWORDS
    return Access.PLAIN if is_global and tokens[place - 2] != ">" else Access.SCOPED


def _implied_in_std(tokens: list[str], place: int, depth: int) -> str:
    """Return what `10ms` or a `for` over a list uses of the standard library, or else ""."""
    token = tokens[place]
    if token == ":":
        return "initializer_list" if depth and tokens[place + 1] == "{" else ""
    if token[0].isdigit():
        found = _STANDARD_LITERAL.fullmatch(token)
        return found.lastgroup or "" if found else ""
    return _STRING_SUFFIXES.get(token, "") if tokens[place - 1] == STRING else ""


def _name_at(tokens: list[str], place: int) -> str:
    """Return the name that a token spells, or ""."""
    token = tokens[place]
    if token.isidentifier():
        is_placed = token == "new" and tokens[place + 1] == "(" and tokens[place - 1] != "operator"
        return token if token not in KEYWORDS or token in NAMES_IN_C or is_placed else ""
    return token[token.index("_") :] if token[0].isdigit() and "_" in token else ""


def _needs_whole_class(tokens: list[str], place: int) -> bool:
    """Tell whether a pointer or a reference is of the few kinds that need the class's body."""
    sign = place + 2 if tokens[place + 1] == "const" else place + 1
    after = sign + 2 if is_name(tokens[sign + 1]) else sign + 1
    if tokens[sign] != "*" and tokens[after] == "=" and not is_name(tokens[after + 1]):
        return True  # a temporary is made for it, as in `const Big& big = {}`
    while tokens[place - 1] in ("::", "const", "volatile", *CLASS_KEYS) or is_name(
        tokens[place - 1]
    ):
        place -= 1
    if tokens[place - 2 : place] == ["*", "("] and tokens[sign + 1] == ")":
        return True  # a cast that is followed at once, as in `*(Big *)address`
    return tokens[place - 2] in ("catch", "dynamic_cast") and tokens[place - 1] in ("(", "<")


def _usage(tokens: list[str], place: int) -> Usage:
    after = tokens[place + 2] if tokens[place + 1] == "const" else tokens[place + 1]
    is_declaration = after == ";" and tokens[place - 1] in CLASS_KEYS
    is_shared = after == ">" and tokens[place - 2] in ("shared_ptr", "weak_ptr")
    if after in ("*", "&", "&&"):
        return Usage.OTHER if _needs_whole_class(tokens, place) else Usage.POINTER
    if is_declaration or is_shared:
        return Usage.POINTER
    is_in_signature = after.isidentifier() and tokens[place + 2] in ("(", ")", ",")
    if after in (")", ",") and tokens[place - 1] in ("(", ",") and tokens[place][0].isupper():
        is_in_signature = tokens[place - 2] not in ("sizeof", "alignof")
    if is_in_signature or (after == ">" and tokens[place - 2] == "unique_ptr"):
        return Usage.BY_VALUE
    return Usage.CALL if after == "(" else Usage.OTHER


def _compiles_if_incomplete(tokens: list[str], place: int) -> bool:
    """Tell whether a pointer is deleted or cast here, which compiles even without its class."""
    if tokens[place - 1] == ")" and tokens[place - 2] == "*":
        return tokens[place - 3][:1].isupper()
    while tokens[place - 1] in (".", "->", "]", "[") or is_name(tokens[place - 1]):
        place -= 1
    return tokens[place - 1] == "delete"


def _names_variable(tokens: list[str], place: int) -> bool:
    before = tokens[place - 2] if tokens[place - 1] in ("*", "&") else tokens[place - 1]
    follows_type = before in _TYPE_WORDS or is_name(before)
    return follows_type and tokens[place + 1] in ("=", ";", ",", ")", "[")


class _MentionReader:
    def __init__(self, macros: Collection[str]) -> None:
        self.found = Mentions({}, set(), set(), TypedNames(), {})
        self._macros = macros
        self._depth = 0  # of round brackets
        self._macro_depth: int | None = None  # where a macro's call began, which may drop arguments
        self._open: list[int] = []  # the places of this statement's open brackets
        self._seen: set[Hashable] = set()

    def _take_name(
        self, stretch: TokenRun, conditions: Conditions, tokens: list[str], place: int
    ) -> None:
        found, token, before = self.found, tokens[place], tokens[place - 1]
        name, implied = token, ""
        if before == STRING or not is_name(token):
            implied = _implied_in_std(tokens, place, self._depth)
            if not (name := implied or _name_at(tokens, place)):
                return
        if token not in found.variables and token.islower() and _names_variable(tokens, place):
            found.variables.add(token)
        if before == "::":
            access = _access_after_scope(tokens, place)
            found.qualifiers.setdefault(token, set()).add(tokens[place - 2])
            if access == Access.PLAIN:
                found.written_as_global.add(token)
        else:
            access = _ACCESS_AFTER.get(before, Access.PLAIN)
        is_hidden = bool(stretch.word or conditions) or self._macro_depth is not None
        if not is_hidden and before not in _BEFORE_PLAIN_USE:
            is_hidden = _compiles_if_incomplete(tokens, place)
        usage = _usage(tokens, place) if stretch.word in ("", "define") else Usage.TEST
        is_declarator = found.typed.note(tokens, place, self._open[-1] if self._open else None)
        key = (name, Access.STD if implied else access, usage, conditions, is_hidden, is_declarator)
        if key not in found.lines:
            found.lines[Mention(*key)] = stretch.lines[place]

    def _take_statement(
        self, stretch: TokenRun, conditions: Conditions, tokens: list[str], places: range
    ) -> None:
        self._open.clear()
        for place in places:
            token = tokens[place]
            if token == "(":
                called = tokens[place - 1]
                self._open.append(place)
                if self._macro_depth is None and (called in self._macros or _is_macro(called)):
                    self._macro_depth = self._depth
                self._depth += 1
            elif token == ")":
                del self._open[-1:]
                self._depth -= 1
                if self._depth == self._macro_depth:
                    self._macro_depth = None
            elif token not in _NEVER_MENTIONS and (place or stretch.word != "define"):
                self._take_name(stretch, conditions, tokens, place)

    def _state(self) -> Hashable:
        return self._depth, self._macro_depth, self.found.typed.last_class

    def read(self, stretch: TokenRun) -> None:
        """A statement that the file has had before, in the same state, is passed over."""
        self._depth, self._macro_depth, conditions = 0, None, stretch.conditions
        tokens = [*stretch.tokens, "", "", "", ""]  # the blanks serve at both ends
        ends = [end for end, token in enumerate(tokens, 1) if token in (";", "{", "}")]
        state = self._state()
        for start, end in pairwise([0, *ends, len(stretch.tokens)]):
            key = (stretch.word, conditions, state, not start, *tokens[start:end])
            if key not in self._seen:
                self._take_statement(stretch, conditions, tokens, range(start, end))
                state, before = self._state(), state
                if state == before:
                    self._seen.add(key)


def mentions_in(stretches: Iterable[TokenRun], macros: Collection[str]) -> Mentions:
    """Read a file's mentions. `macros` names the project's macros that are not in capitals."""
    reader = _MentionReader(macros)
    for stretch in stretches:
        if not stretch.word or stretch.word in _DIRECTIVES_WITH_CODE:
            reader.read(stretch)
    return reader.found
