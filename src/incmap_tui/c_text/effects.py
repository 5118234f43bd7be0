"""What a header does for the files that read it, though they name nothing that it declares."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from incmap_tui.c_text.declarators import (
    ANGLED,
    BUILT_IN_TYPES,
    CURLY,
    ROUND,
    TYPE_KEYS,
    declared_names,
    flattened,
    holds_parameters,
    inside,
    looks_like_macro,
    without_clutter,
)
from incmap_tui.c_text.declared import Declared, Statement, statements_in
from incmap_tui.c_text.directives import DirectiveLine, all_directives
from incmap_tui.c_text.standard_names import standard_headers
from incmap_tui.c_text.tokens import is_name, stretches_of

_SETS_UP_THE_SYSTEM = re.compile(
    r"NOMINMAX|NOGDI|NOUSER|STRICT|\w+_LEAN_AND_MEAN|VC_EXTRALEAN|_?UNICODE|WINVER|NTDDI_VERSION"
    r"|FD_SETSIZE|NDEBUG|INITGUID|_\w+_(?:SOURCE|BITS)(?:_EXTENDED)?|_REENTRANT|_THREAD_SAFE"
    r"|_(?:WIN32|WINSOCK|CRT|SCL|USE|HAS|LARGE|DARWIN|POSIX|GLIBCXX|LIBCPP|ITERATOR)_\w+"
    r"|__(?:STDC|USE|MSVCRT|APPLE_USE)_\w+|__EXTENSIONS__|__BSD_VISIBLE|_WINSOCKAPI_"
)
_LASTING_PRAGMA = re.compile(
    r"(?:GCC\s+|clang\s+)?(pack|comment|warning|diagnostic|visibility|push_macro|pop_macro|STDC|fp"
    r"|fenv_access|float_control|optimize|target|weak|init_seg|detect_mismatch)\b"
)
_INLINE_MEMBER = re.compile(
    r"\b(?:static\s+inline|inline\s+static)\s+"
    r"(?:(?!const)[\w:<>]+\s+(\w+)\s*[;{=]|const\s+[\w:<>]+\s+(\w+)\s*[{=][^;]*[\w>]\()"
)
_EMPTIED_OR_TESTED = re.compile(
    r"#[ \t]*(?:ifndef|define(?=[ \t]+\w+[ \t]*(?:/|\r?$)))[ \t]+(\w+)", re.M
)
_MAKES_NO_CODE = frozenset(["template", "typedef", "using", "namespace", "constexpr", "consteval"])
# The language, or a common library, calls these for a type without its user naming them.
CALLED_UNNAMED = frozenset(
    ["begin", "end", "get", "swap", "hash_value", "to_json", "from_json", "format_as", "PrintTo"]
)


def macro_of(directive: DirectiveLine) -> str:
    """Return the name that a `#define` or an `#undef` is about."""
    return re.split(r"\W", directive.rest)[0]


def is_setting(directive: DirectiveLine) -> bool:
    """Tell whether a line may change how later headers are read. An include guard does not."""
    return directive.word in ("define", "undef") and macro_of(directive) != directive.guard


def system_setting_in(text: str) -> str:
    """Return a macro such as `_GNU_SOURCE` that the text sets for the system's headers, or ""."""
    macros = (macro_of(each) for each in all_directives(text) if is_setting(each))
    return next(filter(_SETS_UP_THE_SYSTEM.fullmatch, macros), "")


def _effects_of_directives(text: str) -> Iterator[str]:
    directives = [each for each in all_directives(text) if not each.is_dead]
    defined = {macro_of(each) for each in directives if each.word == "define"}
    pragmas: dict[str, list[str]] = {}
    for directive in directives:
        if directive.word == "undef" and macro_of(directive) not in defined:
            yield f"has #undef {macro_of(directive)}"
        elif directive.word == "pragma" and (found := _LASTING_PRAGMA.match(directive.rest)):
            pragmas.setdefault(found[1].replace("pop_", "push_"), []).append(directive.rest)
    for kind, lines in pragmas.items():
        pushes, pops = (sum(word in line for line in lines) for word in ("push", "pop"))
        is_undone = pushes == pops and "push" in lines[0] and "pop" in lines[-1]
        if not is_undone:
            yield f"has #pragma {kind}"


def _has_call(tokens: list[str]) -> bool:
    """Tell whether a value calls a function, a template or a lambda. A cast or a macro is none."""
    for before, token, after in zip(["", *tokens], tokens, tokens[1:], strict=False):
        name = before if token == ANGLED else token
        if after == ROUND and (token == CURLY or (is_name(name) and not looks_like_macro(name))):
            return True
    return False


def _is_plain_data(tokens: list[str], *, is_c: bool) -> bool:
    """Tell `const Size most = 3;` and `static int count;` from an object that code must make."""
    if is_c and "static" not in tokens:
        return False  # other files can link to C's constants
    is_constant = "=" in tokens and any(each == "const" or "CONST" in each for each in tokens)
    if not (is_constant or ("static" in tokens and not BUILT_IN_TYPES.isdisjoint(tokens))):
        return False
    value = tokens[tokens.index("=") :] if "=" in tokens else []
    groups = [value, *map(inside, flattened(value))]
    return "new" not in value and not any(map(_has_call, groups))


def _is_function(tokens: list[str], name: str) -> bool:
    """Tell `void start(int);` from `Starter starter(2);`."""
    if "=" in tokens and "operator" not in tokens:
        tokens = tokens[: tokens.index("=")]
    if ROUND not in tokens:
        return False
    group = next((after for each, after in pairwise(tokens) if each == name), "")
    has_value = not all(word.isidentifier() or not word[0].isalnum() for word in inside(group))
    is_own_object = "static" in tokens and BUILT_IN_TYPES.isdisjoint(tokens)
    return holds_parameters(group) or not (has_value or is_own_object)


def _definition_in(statement: Statement, switched: set[str], *, is_c: bool) -> str:
    """Return the name of a function or an object that goes into each reader's object file.

    `switched` are the macros that the header chooses by an `#if`, as it may make `EXTERN` empty.
    """
    words, tokens = flattened(statement.tokens), without_clutter(statement.tokens)
    if tokens[:1] == ["template"] and tokens[1:2] != [ANGLED]:
        return "an instance of a template"
    if not _MAKES_NO_CODE.isdisjoint(tokens):
        return ""
    name = next((name for name, _ in declared_names(tokens)), "")
    if statement.has_body:
        is_only_made_if_used = "static" in tokens or any("inline" in w.lower() for w in words)
        runs_by_itself = any(word.strip("_") in ("constructor", "destructor") for word in words)
        is_function = ROUND in tokens and (runs_by_itself or not is_only_made_if_used)
        return name if is_function else ""
    is_declaration = "=" not in tokens and any(
        "extern" in word.lower() and word not in switched for word in words
    )
    is_declaration |= len(tokens) > 1 and tokens[-2] in TYPE_KEYS
    is_attribute = tokens[:1] == ["int"] and looks_like_macro(name)  # as in `} PACKED;`
    if is_declaration or is_attribute or _is_function(tokens, name):
        return ""
    is_kept_by_linker = not {"section", "allocate", "used"}.isdisjoint(words)
    return name if is_kept_by_linker or not _is_plain_data(tokens, is_c=is_c) else ""


def effect_of(text: str, *, is_c: bool = False) -> str:
    """Say what a header does to its reader's own code on any branch, as in "defines init"."""
    if effect := next(_effects_of_directives(text), ""):
        return effect
    switched = set(_EMPTIED_OR_TESTED.findall(text))
    for statement in statements_in(stretches_of(text)):
        if statement.is_macro_under_if:
            return f"calls {statement.tokens[0]} under an #if"
        if name := _definition_in(statement, switched, is_c=is_c):
            return f"defines {name}"
    member = _INLINE_MEMBER.search(text)
    return f"defines {member[1] or member[2]}" if member else ""


def _are_common_types(tokens: Iterable[str]) -> bool:
    """Tell whether some tokens name only the language's and the standard library's types."""
    headers = standard_headers().values()
    return all(
        name == "std" or any(name in each.in_std or name in each.global_names for each in headers)
        for name in filter(is_name, tokens)
    )


def _unnamed_offer_in(statement: Statement, own: set[str]) -> str:
    tokens = without_clutter(statement.tokens)
    start = tokens.index("template") + 2 if "template" in tokens else 0
    is_forward = start > 0 and not statement.has_body and len(tokens) == start + 2
    if is_forward and tokens[start] in TYPE_KEYS and "=" in inside(tokens[start - 1]):
        return f"the default arguments of {tokens[-1]}"
    for place, (token, after) in enumerate(pairwise(tokens[start:]), start):
        rest = tokens[place:]
        if token == "operator" or (token in CALLED_UNNAMED and after == ROUND):
            words = flattened([each for each in rest if each == ROUND][:1])
            is_for_any_type = start > 0 or "auto" in words or token != "operator"
            if is_for_any_type and tokens[place - 1] != "::" and own.isdisjoint(words):
                return "an operator" if token == "operator" else f"{token}()"
            return ""
        if start and after == ANGLED and not set(tokens[start:place]).isdisjoint(TYPE_KEYS):
            is_title = {":", ROUND}.isdisjoint(tokens[:place]) and ROUND not in rest[2:]
            # A full specialisation is found by its types, unless any code may have those.
            is_unnamed = bool(inside(tokens[start - 1])) or _are_common_types(flattened([after]))
            if is_title and is_unnamed and own.isdisjoint(flattened(rest[:2])):
                return f"a specialisation of {token}"
    return ""


def unnamed_offer_of(text: str, declared: Declared) -> str:
    """Describe something in a header that code may use with any type and no name, or return "".

    A template of `operator|` is such a thing. One that is for the header's own class is not.
    """
    own = declared.names - declared.macros
    offers = (_unnamed_offer_in(each, own) for each in statements_in(stretches_of(text)))
    return next(filter(None, offers), "")
