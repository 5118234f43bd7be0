"""Telling an include guard from an `#ifndef` that is a real condition."""

import re
from collections.abc import Iterable, Sequence

from incmap_tui.c_text.branches import OPENING_WORDS, SWITCHING_WORDS
from incmap_tui.c_text.lexing import RawDirective, code_size, raw_directives, spliced

_NOT_DEFINED = re.compile(r"!\s*defined\W*(\w+)\W*$")
_NAMED_AS_A_GUARD = re.compile(
    r"(?i)(?!_*(?:HAVE|HAS|USE|NO|WITH)_).*(?:_(?:H|HH|HPP|HXX|INL|IPP|TCC|CUH|GUARD)_*\d*_*$"
    r"|INCLUDED|_HPP_|_\d{6}|_[\dA-F]{24})"
)


def _macro_tested(directive: RawDirective) -> str:
    """Return the X of `#ifndef X` or `#if !defined(X)`, or "" for any other directive."""
    if directive.word == "ifndef":
        return "".join(directive.rest.split()[:1])
    if directive.word == "if" and (found := _NOT_DEFINED.match(directive.rest)):
        return found[1]
    return ""


def _defines(directive: RawDirective, macro: str) -> bool:
    return directive.word == "define" and directive.rest.split()[:1] == [macro]


def _is_defined_inside(directives: Iterable[RawDirective], macro: str) -> bool:
    """Tell whether the directives after an `#if` define a macro in it, under no further `#if`."""
    depth = 1
    for directive in directives:
        if depth == 1 and _defines(directive, macro):
            return True
        depth += (directive.word in OPENING_WORDS) - (directive.word == "endif")
        if depth == 0:
            break
    return False


def _end_of_only_branch(text: str, opening: RawDirective) -> RawDirective | None:
    """Find the `#endif` of an `#if`, unless that has an `#else` or an `#elif`."""
    depth = 1
    for directive in raw_directives(text, start=opening.end, only_branching=True):
        if depth == 1 and directive.word in SWITCHING_WORDS:
            break
        depth += (directive.word in OPENING_WORDS) - (directive.word == "endif")
        if depth == 0:
            return directive
    return None


def _guards_all_code(text: str, opening: RawDirective, macro: str) -> bool:
    """Tell whether an `#if` defines its macro, and has all the file's code in it.

    In a file with no code it must have all the other directives in it, too.
    """
    if text.find(macro, opening.end) < 0:
        return False
    if not _is_defined_inside(raw_directives(text, start=opening.end), macro):
        return False
    closing = _end_of_only_branch(text, opening)
    if closing is None:
        return False
    outside = text[: opening.start] + text[closing.end :]
    if code_size(outside):
        return False
    is_outermost = all(each.word == "pragma" for each in raw_directives(outside))
    return is_outermost or code_size(text[opening.end : closing.start]) > 0


def guard_macro(text: str, directives: Sequence[RawDirective], place: int) -> str:
    """Return the macro of the include guard that a directive opens, or "" if it opens none.

    A guard either holds all the code, or at once defines a macro that is named as guards are.
    The second kind may have lines outside it, as a library in a single header does.
    """
    macro = _macro_tested(directives[place])
    if not macro:
        return ""
    following = [each for each in directives[place + 1 : place + 4] if each.word != "pragma"]
    is_defined_at_once = bool(following) and _defines(following[0], macro)
    if is_defined_at_once and _NAMED_AS_A_GUARD.match(macro):
        return macro
    is_first = place < 4 and all(each.word == "pragma" for each in directives[:place])
    # A default such as `#ifndef SIZE`, `#define SIZE 4`, `#endif` is far commoner than a guard.
    is_more_than_a_default = is_defined_at_once and [e.word for e in following[1:2]] != ["endif"]
    if is_defined_at_once and not is_more_than_a_default:
        is_more_than_a_default = bool(text[following[0].end : following[1].start].strip())
    is_possible = is_first or is_more_than_a_default
    return macro if is_possible and _guards_all_code(text, directives[place], macro) else ""


def has_guard(text: str) -> bool:
    """Tell whether a second `#include` of a header with this text would be skipped."""
    text = spliced(text)
    directives = list(raw_directives(text))
    if any((each.word, each.rest) == ("pragma", "once") for each in directives):
        return True
    return any(guard_macro(text, directives, place) for place in range(len(directives)))
