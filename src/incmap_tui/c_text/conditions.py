"""What must hold for a line to be compiled, in a form that compares across files."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from incmap_tui.c_text.directives import Condition

_ONE_MACRO = re.compile(r"(!?)\s*(?:defined\s*\(\s*(\w+)\s*\)|defined\s+(\w+))")
_MACRO = re.compile(r"\b(?!defined\b)[A-Za-z_]\w*")


@dataclass(frozen=True)
class MacroTest:
    text: str  # `defined(X)` however that was written
    holds: bool
    is_long_form: bool = field(default=False, compare=False)  # `#if defined`, and not `#ifdef`

    @property
    def negated(self) -> "MacroTest":
        return MacroTest(self.text, not self.holds, self.is_long_form)

    def expression(self, *, alone: bool) -> str:
        if not self.holds:
            is_atom = re.fullmatch(r"\w+(?:\([^()]*\))?", self.text)
            return f"!{self.text}" if is_atom else f"!({self.text})"
        is_loose = "||" in self.text or "?" in self.text
        return f"({self.text})" if is_loose and not alone else self.text


Tests = tuple[MacroTest, ...]  # all must hold; the outermost first


def _outermost(text: str) -> str:
    """With `_` for all that stands in parentheses."""
    shape, depth = "", 0
    for letter in text:
        depth -= letter == ")"
        shape += "_" if depth > 0 else letter
        depth += letter == "("
    return shape


def own_test(word: str, text: str) -> MacroTest:
    """Of an `#if`, `#elif` or one of their short forms."""
    if word.endswith("def"):
        return MacroTest(f"defined({text})", not word.endswith("ndef"))
    if found := _ONE_MACRO.fullmatch(text):
        return MacroTest(f"defined({found[2] or found[3]})", not found[1], is_long_form=True)
    shape = _outermost(text)
    if re.fullmatch(r"!\s*(?:\w+|\w*\(_*\))", shape):
        return own_test(word, text[1:].lstrip()).negated
    return (
        own_test(word, text[1:-1].strip())
        if re.fullmatch(r"\(_+\)", shape)
        else MacroTest(text, True)
    )


def _parts_of(test: MacroTest) -> Tests:
    """`A && B` holds where each does, and `A || B` fails where each does."""
    shape, sign = _outermost(test.text), "&&" if test.holds else "||"
    if sign not in shape or "?" in shape or (test.holds and "||" in shape):
        return (test,)
    places = [found.span() for found in re.finditer(".+", shape.replace(sign, "\n\n"))]
    parts = (own_test("if", test.text[start:end].strip()) for start, end in places)
    return together(*(_parts_of(part if test.holds else part.negated) for part in parts))


@lru_cache(maxsize=4096)
def tests_of(condition: Condition | None) -> Tests:
    tests = []
    while condition:
        if condition.word != "else":
            tests.append(own_test(condition.word, condition.test))
        earlier = condition.earlier
        while earlier:
            tests.append(own_test(earlier.word, earlier.test).negated)
            earlier = earlier.earlier
        condition = condition.outer
    return together(*(_parts_of(t) for t in reversed(tests) if t != MacroTest("0", False)))


def together(*groups: Iterable[MacroTest]) -> Tests:
    return tuple(dict.fromkeys(test for group in groups for test in group))


@lru_cache(maxsize=4096)
def _opposite_of(test: MacroTest) -> frozenset[MacroTest]:
    """In parts, as `tests_of` gives the `#else` of an `A || B`."""
    return frozenset(_parts_of(test.negated))


def exclude_each_other(first: Tests, second: Tests) -> bool:
    pairs = (first, second), (second, first)
    return any(_opposite_of(test).issubset(other) for tests, other in pairs for test in tests)


def macros_in(tests: Tests) -> set[str]:
    return {name for test in tests for name in _MACRO.findall(test.text)}


def opening_line(tests: Tests) -> str:
    """The directive that says just this."""
    first = tests[0]
    if len(tests) == 1 and not first.is_long_form and (found := _ONE_MACRO.fullmatch(first.text)):
        return f"#{'ifdef' if first.holds else 'ifndef'} {found[2]}"
    return "#if " + " && ".join(test.expression(alone=len(tests) == 1) for test in tests)
