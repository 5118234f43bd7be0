"""Names in C that are keywords of C++, such as a function `new` or a member `class`.

The readers take such words for keywords. So each gets an alias while a C file is read, and has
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
_WORDS = {alias: word for word, alias in _ALIASES.items()}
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


def _with_aliases(path: str, stretches: Sequence[TokenRun]) -> list[TokenRun] | None:
    """Give aliases to a C file's words. Return None for C++, or if there is no such word."""
    if not path.endswith((".c", ".h")) or (path.endswith(".h") and any(map(_shows_cxx, stretches))):
        return None
    if all(_ALIASES.keys().isdisjoint(stretch.tokens) for stretch in stretches):
        return None
    return [
        stretch
        if _is_for_cxx(stretch)
        else stretch._replace(tokens=[_ALIASES.get(token, token) for token in stretch.tokens])
        for stretch in stretches
    ]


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
