"""Deciding an `#if` by the macros that the user gave. What they do not decide stays open."""

import ast
import operator
import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from incmap_tui.c_text.directives import Condition

_UNKNOWN = "?"
_MOST_LEVELS = 32  # of nesting, and of branches before one
_LONGEST_TEST = 2000
_NAME = r"[A-Za-z_$][\w$]*"
_TOKEN = re.compile(
    rf"defined\s*(?:\(\s*(?P<enclosed>{_NAME})\s*\)|\b(?P<bare>{_NAME}))"
    rf"|{_NAME}\s*\([^()]*\)|(?P<name>{_NAME})"
    r"|(?P<number>0[xX][\da-fA-F]+|\d+)[uUlL]*|&&|\|\||[!<>=]=|\S"
)
# In Python `~` binds as tightly as C's `!`, and `not` does not.
_AS_PYTHON = {"&&": "and", "||": "or", "!": "~", "~": _UNKNOWN, "true": "1", "false": "0"}
_OPERATORS: dict[type[ast.AST], Callable[[int, int], int]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Add: operator.add,
    ast.Mult: operator.mul,
}


class Branch(NamedTuple):
    """One `#if` round an include, in a form that can be cached."""

    shown: str
    test: str  # of C, true when the branch is taken


def _own_test(condition: Condition) -> str:
    if condition.word.endswith("ndef"):
        return f"!defined({condition.test})"
    if condition.word.endswith("def"):
        return f"defined({condition.test})"
    return "1" if condition.word == "else" else f"({condition.test})"


def _test_of(condition: Condition) -> str:
    tests, earlier = [_own_test(condition)], condition.earlier
    while earlier and len(tests) < _MOST_LEVELS:
        tests.append("!" + _own_test(earlier))
        earlier = earlier.earlier
    return " && ".join([*tests, "unknown()"] if earlier else tests)


def branches_round(condition: Condition | None) -> list[Branch]:
    """The innermost first."""
    branches: list[Branch] = []
    while condition and len(branches) < _MOST_LEVELS:
        branches.append(Branch(str(condition), _test_of(condition)))
        condition = condition.outer
    return [*branches, Branch(str(condition), _UNKNOWN)] if condition else branches


def _number(text: str) -> int:
    return int(text, 8 if text.isdigit() and text.startswith("0") else 0)


def _value(node: ast.expr) -> int | None:
    """None where it is not known."""
    match node:
        case ast.Constant(int(number)):
            return number
        case ast.UnaryOp(ast.Invert() | ast.USub() as sign, operand):
            value = _value(operand)
            if value is None:
                return None
            return -value if isinstance(sign, ast.USub) else not value
        case ast.BoolOp(word, operands):
            deciding = isinstance(word, ast.Or)  # the truth that one operand gives to all
            values = list(map(_value, operands))
            if any(value is not None and bool(value) == deciding for value in values):
                return deciding
            return None if None in values else not deciding
        case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]):
            first, second = _value(left), _value(right)
            if first is not None and second is not None and type(sign) in _OPERATORS:
                return _OPERATORS[type(sign)](first, second)
    return None


class Macros:
    def __init__(self, flags: Sequence[str]) -> None:
        """From flags such as -DA, -DB=1 and -UC."""
        self._values: dict[str, str | None] = {}  # None for one that is undefined
        for flag in flags:
            name, equals, value = flag[2:].partition("=")
            self._values[name] = None if flag.startswith("-U") else value if equals else "1"
        self.decide = cache(self._decide)

    def value_of(self, name: str) -> str:
        return self._values.get(name) or ""

    def _as_python(self, token: re.Match[str]) -> str:
        if token["number"]:
            return str(_number(token["number"]))
        tested = token["enclosed"] or token["bare"]
        if tested in self._values:
            return str(int(self._values[tested] is not None))
        if token["name"] in self._values:
            value = self._values[token["name"]]
            number = _TOKEN.fullmatch("0" if value is None else value)
            return str(_number(number["number"])) if number and number["number"] else "unknown"
        is_word = re.match(_NAME, token[0]) is not None
        return _AS_PYTHON.get(token[0], "unknown" if is_word else token[0])

    def _decide(self, test: str) -> bool | None:
        if len(test) > _LONGEST_TEST or "'" in test:
            return None
        try:
            code = " ".join(map(self._as_python, _TOKEN.finditer(test)))
            value = _value(ast.parse(code, mode="eval").body)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None
        return None if value is None else bool(value)
