"""The names in one declaration, read from its tokens with no knowledge of types or macros."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from incmap_tui.c_text.tokens import CLASS_KEYS, STRING, is_name

ROUND, SQUARE, CURLY, ANGLED = "()", "[]", "{}", "<>"
TYPE_KEYS = (*CLASS_KEYS, "enum")

_BUILT_IN_TYPES = """
_Bool _Complex auto bool char char8_t char16_t char32_t double float int long short signed unsigned
void wchar_t
"""
BUILT_IN_TYPES = frozenset(_BUILT_IN_TYPES.split())
_POINTERS = ("*", "&", "&&", "^")
_TYPE_OF = re.compile(r"_*(?:decltype|typeof|typeof_unqual)_*|_Atomic")
_NOTE = re.compile(r"_*(?:[aA]lignas|asm|attribute|declspec|[pP]ragma)_*|explicit|noexcept|throw")
_QUALIFIER = re.compile(
    r"__(?:cdecl|const|extension|fastcall|forceinline|inline|restrict|stdcall|volatile)_*"
    r"|_Nonnull|_Nullable"
)
_MACRO_LIKE = re.compile(r"_*[A-Z][A-Z\d_]+")
_STARTS_LIKE_MACRO = re.compile(r"_*[A-Z][A-Z\d]+(?:_|$)")
_AFTER_PARAMETERS = ("const", "volatile", "noexcept", "override", "final", "try")


class Bracketed(str):
    """Brackets with all that is between them, as one token. It equals its pair of brackets."""

    tokens: list[str]

    @staticmethod
    def of(brackets: str, tokens: list[str]) -> "Bracketed":
        group = Bracketed(brackets)
        group.tokens = tokens
        return group


def inside(token: str) -> list[str]:
    return token.tokens if isinstance(token, Bracketed) else []


def flattened(tokens: Sequence[str]) -> list[str]:
    """List the tokens, followed by all that their groups hold."""
    found = list(tokens)
    for token in found:
        found += inside(token)
    return found


@lru_cache(maxsize=1 << 14)
def looks_like_macro(token: str) -> bool:
    return _MACRO_LIKE.fullmatch(token) is not None


def _opening_angles(tokens: Sequence[str]) -> list[int]:
    """List the places of each `<` that may open a template's arguments."""
    return [
        place
        for place, (before, token) in enumerate(pairwise(tokens), 1)
        if token == "<" and (is_name(before) or before.endswith(("template", "_cast")))
    ]


def has_open_angles(tokens: Sequence[str]) -> bool:
    """Tell whether the tokens end where a template's argument is being given."""
    return len(_opening_angles(tokens)) > tokens.count(">") and tokens[-1] != ROUND


def _comparisons(tokens: Sequence[str], openings: list[int]) -> set[int]:
    """Guess which `<` are comparisons, where there are more of them than of `>`."""
    excess = len(openings) - tokens.count(">")
    if excess <= 0:
        return set()

    def likeness_to_template(place: int) -> tuple[bool, bool, int]:
        before_number = "".join(tokens[place + 1 : place + 2])[:1].isdigit()
        return tokens[place - 1] == "template", not before_number, -place

    return set(sorted(openings, key=likeness_to_template)[:excess])


def _with_angles_grouped(tokens: Sequence[str]) -> list[str]:
    openings = _opening_angles(tokens)
    starts = set(openings) - _comparisons(tokens, openings)
    levels: list[list[str]] = [[]]
    for place, token in enumerate(tokens):
        if place in starts:
            levels.append([])
        elif token == ">" and len(levels) > 1:
            group = Bracketed.of(ANGLED, levels.pop())
            levels[-1].append(group)
        else:
            levels[-1].append(token)
    return [token for level in levels for token in level]


def _end_of_constraint(tokens: Sequence[str], place: int) -> int:
    """Return the place after a `requires` clause that starts at `place`."""
    expects_term = True
    while place < len(tokens):
        token = tokens[place]
        if token in ("requires", "&&", "||", "and", "or", "::", "!", "template"):
            expects_term = True
        elif expects_term:
            expects_term = False
        elif token not in (ANGLED, ROUND, CURLY):
            break
        place += 1
    return place


def without_clutter(statement: Sequence[str]) -> list[str]:
    """Group a statement's template arguments, and drop its attributes and constraints."""
    tokens = _with_angles_grouped(statement) if "<" in statement else statement
    kept: list[str] = []
    place = 0
    while place < len(tokens):
        token = tokens[place]
        place += 1
        if token == "requires":
            place = _end_of_constraint(tokens, place - 1)
        elif token == ROUND and kept and _NOTE.fullmatch(kept[-1]):
            kept.pop()
        elif token.isidentifier():
            if not (token.startswith("_") and _QUALIFIER.fullmatch(token)):
                kept.append(token)
        elif inside(token) == [ROUND] and kept[-2:-1] == [ROUND] and is_name(kept[-1]):
            kept.pop()  # a macro for `__attribute__`, after a function's parameters
        elif token == ROUND and kept and _TYPE_OF.fullmatch(kept[-1]):
            kept[-1] = "auto"
        elif token == SQUARE and inside(token) == [SQUARE]:
            continue
        else:
            kept.append(token)
    return kept


def _ends_type(token: str) -> bool:
    return token in BUILT_IN_TYPES or token in _POINTERS or token == ANGLED or is_name(token)


def _follows_type(tokens: Sequence[str], place: int) -> bool:
    """Tell whether a type, or a macro that may stand for one, comes before this place."""
    while place and tokens[place - 1] in ("const", "volatile", "restrict", "constexpr", "inline"):
        place -= 1
    if place == 0:
        return False
    before = tokens[place - 1]
    if before == ANGLED:
        return tokens[place - 2] != "template"
    return before == ROUND or _ends_type(before)


def holds_parameters(group: str) -> bool:
    """Tell a function's parameters from the arguments of a macro, such as `ALIGNED(8)`."""
    tokens = inside(group)
    if not tokens or not BUILT_IN_TYPES.isdisjoint(tokens):
        return True
    return any(is_name(a) and (is_name(b) or b in _POINTERS) for a, b in pairwise(tokens))


def _enclosed_name(tokens: Sequence[str], place: int) -> str:
    """Read the name in a group that is part of the declarator, as in `int (*name)(void)`."""
    inner = [token for token in inside(tokens[place]) if not _QUALIFIER.fullmatch(token)]
    is_followed = tokens[place + 1 : place + 2] in ([ROUND], [SQUARE])
    starts_as_pointer = bool(inner) and (inner[0] in _POINTERS or inner[1:3] == ["::", "*"])
    if "," in inner or not (is_followed or starts_as_pointer):
        return ""
    if ROUND in inner and not is_name(inner[-1]):  # a function that returns a pointer
        inner = inner[: inner.index(ROUND) + 1]
        return _enclosed_name(inner, len(inner) - 1) or "".join(filter(is_name, inner[-2:-1]))
    names = [token for token in inner if is_name(token)]
    if not names or inner[inner.index(names[-1]) - 1 :][:1] == ["::"]:
        return ""
    return names[-1]


def _name_in_macro_call(group: str) -> str:
    """Read the function of a call such as `EXPORT(int, name, (int a))`."""
    name = ""
    tokens = [",", *inside(group), ","]
    for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if before == after == ",":
            if token == ROUND and holds_parameters(token):
                return name
            if token != ",":
                name = token if is_name(token) else ""
    return ""


def _ends_declarator(tokens: Sequence[str], place: int) -> bool:
    """Tell whether only qualifiers and macros stand from this place on, and no new declaration."""
    return not any(
        token in BUILT_IN_TYPES or token in ("*", "typedef") or token.islower()
        for token in tokens[place:]
        if token not in _AFTER_PARAMETERS and not token.startswith("__")
    )


def _function_name(tokens: Sequence[str]) -> int | str | None:
    """Find a name that parentheses mark: its place, or the name itself if it is inside them."""
    in_capitals = None
    for place, token in enumerate(tokens):
        if token != ROUND or place == 0:
            continue
        if _follows_type(tokens, place) and (name := _enclosed_name(tokens, place)):
            return name
        start = place - 2 if tokens[place - 1] == ANGLED else place - 1
        if not is_name(tokens[start]):
            continue
        if start and tokens[start - 1] in ("::", "~"):
            return start
        if not _follows_type(tokens, start):
            continue
        if inside(token) == [ROUND] and is_name(tokens[start - 1]):
            if _follows_type(tokens, start - 1):
                return start - 1  # `int name OF((int a))`, for compilers without prototypes
        elif not _STARTS_LIKE_MACRO.match(tokens[start]):
            # Calls of macros that need no `;` may stand before a declaration.
            if tokens[start - 1] != ROUND or _ends_declarator(tokens, place + 1):
                return start
        elif _ends_declarator(tokens, place + 1):
            is_function = holds_parameters(token) and not _name_in_macro_call(token)
            if is_function or (not looks_like_macro(tokens[start]) and tokens[start - 1] != ROUND):
                in_capitals = start
    return in_capitals


def _variable_name(tokens: Sequence[str]) -> int | None:
    """Find the place of the last name that follows a type, but not of a macro after the name."""
    places = [
        place
        for place, token in enumerate(tokens)
        if is_name(token) and (_follows_type(tokens, place) or tokens[place - 1] == "::")
        if tokens[place - 1] != ROUND or tokens[place + 1 : place + 2] != [ROUND]
    ]
    while len(places) > 1 and places[-1] - places[-2] == 1:
        last, name, before = (tokens[places[-1] - step] for step in range(3))
        is_called = tokens[places[-1] + 1 : places[-1] + 2] == [ROUND]
        is_decoration = is_called or looks_like_macro(last) or last.startswith("__")
        is_typed_alone = _ends_type(before) and not looks_like_macro(before)
        if not (is_decoration and (is_called or is_typed_alone)) or name.startswith("__"):
            break
        if looks_like_macro(name) and not is_called:
            break
        places.pop()
    return places[-1] if places else None


def _declarators(tokens: Sequence[str]) -> Iterator[list[str]]:
    """Split a declaration at its commas. Each part ends before its size, value or result type."""
    part: list[str] = []
    is_open = True
    for token in tokens:
        if token == ",":
            yield part
            part, is_open = ["int"], True  # the type is that of the first
        elif token in (":", "->") and ROUND in part:
            break
        elif token in ("=", ":", CURLY):
            is_open = False
        elif is_open:
            part.append(token)
            is_open = token != SQUARE
    yield part


def declared_names(tokens: Sequence[str]) -> Iterator[tuple[str, str | None]]:
    """Yield each name that a statement without clutter declares, with its qualifier.

    The qualifier is the X of `void X::name()`, or None if the name has none.
    """
    for token, after in pairwise(tokens):
        if after == ROUND and looks_like_macro(token) and (name := _name_in_macro_call(after)):
            yield name, None
    for part in _declarators(tokens):
        if "operator" in part:
            found: int | str | None = part.index("operator")
        else:
            found = _function_name(part)
            if found is None:
                found = _variable_name(part)
        if isinstance(found, str):
            yield found, None
        elif found is not None:
            before = [token for token in part[:found] if token not in ("~", ANGLED)]
            is_qualified = before[-1:] == ["::"]
            yield part[found], "".join(before[-2:-1]) if is_qualified else None


def literal_suffix(tokens: Sequence[str]) -> str:
    """Return the `_km` of `operator""_km`, or "" if the statement declares no such operator."""
    if "operator" in tokens:
        after = tokens[tokens.index("operator") + 1 :]
        if len(after) > 1 and after[0] == STRING:
            return after[1]
    return ""
