"""Names that are keywords elsewhere, such as a function `new` in C, or `restrict` in C++.

The readers take such words for keywords. So each gets an alias while the file is read, and has
its own spelling again in the result.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

from incmap_tui.c_text.declared import Declared
from incmap_tui.c_text.tokens import TokenRun
from incmap_tui.c_text.typed_names import TypedNames

T = TypeVar("T")

_OPERANDS = frozenset(["alignas", "alignof", "false", "nullptr", "this", "true"])
_BEFORE_A_WORD_IN_CXX = """
catch class concept delete explicit export final friend mutable namespace new operator override
private protected public requires template throw try typename using virtual
"""
_ALIASES = {word: f"{word}__in_c" for word in (*_OPERANDS, *_BEFORE_A_WORD_IN_CXX.split())}
_FUNCTIONS_IN_CXX = {word: f"{word}__in_c" for word in ("restrict", "final", "concept")}
_WORDS = {alias: word for word, alias in (_ALIASES | _FUNCTIONS_IN_CXX).items()}
_ONLY_IN_CXX = frozenset(
    ["::", "const_cast", "decltype", "dynamic_cast", "noexcept", "reinterpret_cast", "static_cast"]
)


def _is_keyword_at(tokens: list[str], place: int) -> bool:
    """Tell whether what stands round a word shows that it is C++'s keyword."""
    word, after, *later = [*tokens[place : place + 5], "", ""]
    if word in _OPERANDS or (place and tokens[place - 1] in ("struct", "union", "enum", ".", "->")):
        return False
    if word == "operator":
        return later[:2] == [")", "("] if after == "(" else after != ";" and "(" in later
    if after.isidentifier():
        return word != "class" or later[0] not in ("=", ",", ")", "(")
    return after in ("{", "<") or (after == ":" and not later[0].isdigit())


def _is_for_cxx(stretch: TokenRun) -> bool:
    return any(test.holds and "__cplusplus" in test.text for test in stretch.conditions)


def _shows_cxx(stretch: TokenRun) -> bool:
    tokens = stretch.tokens
    if _is_for_cxx(stretch) or stretch.word not in ("", "define"):
        return False
    places = (place for place, token in enumerate(tokens) if token in _ALIASES)
    return not _ONLY_IN_CXX.isdisjoint(tokens) or any(_is_keyword_at(tokens, n) for n in places)


def _as_c(stretch: TokenRun) -> TokenRun:
    if _ALIASES.keys().isdisjoint(stretch.tokens):
        return stretch
    return stretch._replace(tokens=[_ALIASES.get(token, token) for token in stretch.tokens])


def _with_functions_named(stretch: TokenRun) -> TokenRun:
    if _FUNCTIONS_IN_CXX.keys().isdisjoint(stretch.tokens):
        return stretch
    pairs = zip(stretch.tokens, [*stretch.tokens[1:], ""], strict=True)
    named = [_FUNCTIONS_IN_CXX.get(a, a) if after in ("(", "<") else a for a, after in pairs]
    return stretch._replace(tokens=named)


def _with_aliases(path: str, stretches: Sequence[TokenRun]) -> list[TokenRun] | None:
    """Give aliases to the words that are names in this file. Return None if it has none."""
    aliased = list(map(_with_functions_named, stretches))
    if path.endswith(".c") or (path.endswith(".h") and not any(map(_shows_cxx, stretches))):
        aliased = [each if _is_for_cxx(each) else _as_c(each) for each in aliased]
    return None if aliased == list(stretches) else aliased


def _restored(value: Any) -> Any:
    if isinstance(value, str):
        return _WORDS.get(value, value)
    if isinstance(value, dict):
        pairs = {_restored(key): _restored(each) for key, each in value.items()}
        return defaultdict(set, pairs) if isinstance(value, defaultdict) else pairs
    if isinstance(value, set | list):
        return type(value)(map(_restored, value))
    if isinstance(value, tuple) and hasattr(value, "_make"):
        return value._make(map(_restored, value))
    if isinstance(value, Declared | TypedNames):
        vars(value).update(_restored(vars(value)))
    return value


def read_in_its_language(
    read: Callable[[Sequence[TokenRun]], T], path: str, stretches: Sequence[TokenRun]
) -> T:
    """Apply a reader to a file, which may be in C."""
    aliased = _with_aliases(path, stretches)
    return read(stretches) if aliased is None else cast(T, _restored(read(aliased)))
