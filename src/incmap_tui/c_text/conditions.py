"""What must hold for a line to be compiled, in a form that can be compared across files."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain

_ONE_MACRO = re.compile(r"(!?)\s*(?:defined\s*\(\s*(\w+)\s*\)|defined\s+(\w+))")
_MACRO = re.compile(r"\b(?!defined\b)[A-Za-z_]\w*")
_LONGEST_TAKEN_APART = 2000  # letters of a test


@dataclass(frozen=True)
class MacroTest:
    """An expression of the preprocessor, and whether it is true."""

    text: str  # `defined(X)` however that was written
    holds: bool
    is_long_form: bool = field(default=False, compare=False)  # `#if defined`, and not `#ifdef`
    # In this file, it may come before its macro is defined, and so say nothing of other places.
    early_in: str = ""

    def __hash__(self) -> int:
        return hash(self.text)

    @property
    def negated(self) -> "MacroTest":
        return MacroTest(self.text, not self.holds, self.is_long_form, self.early_in)

    def expression(self, *, alone: bool) -> str:
        """Write the test in C. Unless it is alone, it is fit to be joined to others by `&&`."""
        if not self.holds:
            is_one_term = re.fullmatch(r"\w+(?:\([^()]*\))?", self.text)
            return f"!{self.text}" if is_one_term else f"!({self.text})"
        binds_loosely = "||" in self.text or "?" in self.text
        if binds_loosely and not alone:
            return f"({self.text})"
        return self.text


Conditions = tuple[MacroTest, ...]
"""Tests that must all hold, the outermost first. With none, a line is always compiled."""


def _outline(text: str) -> str:
    """Replace each letter inside parentheses by `_`, so that only the outer operators show."""
    letters, depth = [], 0
    for letter in text:
        if letter == ")":
            depth -= 1
        letters.append("_" if depth > 0 else letter)
        if letter == "(":
            depth += 1
    return "".join(letters)


@lru_cache(maxsize=4096)
def read_test(word: str, argument: str) -> MacroTest:
    """Read the test of an `#if`, an `#elif` or one of their short forms, such as `#ifndef`."""
    if word.endswith("def"):
        return MacroTest(f"defined({argument})", holds=not word.endswith("ndef"))
    holds = True
    while len(argument) <= _LONGEST_TAKEN_APART:
        if found := _ONE_MACRO.fullmatch(argument):
            macro = found[2] or found[3]
            return MacroTest(f"defined({macro})", holds != bool(found[1]), is_long_form=True)
        outline = _outline(argument)
        if re.fullmatch(r"!\s*(?:\w+|\w*\(_*\))", outline):
            argument, holds = argument[1:].lstrip(), not holds
        elif re.fullmatch(r"\(_+\)", outline):
            argument = argument[1:-1].strip()
        else:
            break
    return MacroTest(argument, holds)


def parts_of(test: MacroTest) -> Conditions:
    """Take a test apart: `A && B` holds where each does, and `A || B` fails where each does."""
    outline = _outline(test.text)
    operator = "&&" if test.holds else "||"
    has_looser_operator = "?" in outline or (test.holds and "||" in outline)
    stays_whole = has_looser_operator or test.early_in or len(outline) > _LONGEST_TAKEN_APART
    if operator not in outline or stays_whole:
        return (test,)
    groups = []
    for operand in re.finditer(".+", outline.replace(operator, "\n\n")):
        part = read_test("if", test.text[operand.start() : operand.end()].strip())
        groups.append(parts_of(part if test.holds else part.negated))
    return together(*groups)


def together(*groups: Iterable[MacroTest]) -> Conditions:
    """Join conditions that must all hold, and name each test once."""
    return tuple(dict.fromkeys(chain(*groups)))


def shared_by(groups: Sequence[Conditions]) -> Conditions:
    """Return the tests that every one of the groups has."""
    if not groups:
        return ()
    return tuple(test for test in groups[0] if all(test in group for group in groups))


@lru_cache(maxsize=4096)
def _opposite_of(test: MacroTest) -> frozenset[MacroTest]:
    return frozenset(parts_of(test.negated))


def exclude_each_other(first: Conditions, second: Conditions) -> bool:
    """Tell whether no compilation can meet both. False may also mean that it is not known."""
    if any(_opposite_of(test).issubset(second) for test in first):
        return True
    return any(_opposite_of(test).issubset(first) for test in second)


@lru_cache(maxsize=4096)
def macros_in(conditions: Conditions) -> frozenset[str]:
    return frozenset(name for test in conditions for name in _MACRO.findall(test.text))


def expression_of(conditions: Conditions) -> str:
    is_alone = len(conditions) == 1
    return " && ".join(test.expression(alone=is_alone) for test in conditions)


def opening_line(conditions: Conditions) -> str:
    """Write the directive that opens a branch with just these conditions."""
    first = conditions[0]
    is_short = len(conditions) == 1 and not first.is_long_form
    if is_short and (found := _ONE_MACRO.fullmatch(first.text)):
        word = "ifdef" if first.holds else "ifndef"
        return f"#{word} {found[2]}"
    return f"#if {expression_of(conditions)}"
