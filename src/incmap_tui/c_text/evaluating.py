"""Deciding an `#if` with C's arithmetic, as far as the macros that are known decide it."""

import operator
import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from incmap_tui.c_text.conditions import MacroTest
from incmap_tui.c_text.lexing import LITERAL

_MOST_TOKENS = 2000  # of a test, once its macros are expanded
_TOKEN = rf"{LITERAL}|\d(?:'?[\w.])*|[\w$]+|&&|\|\||<<|>>|[!<>=]=|\S"
_NUMBER = r"(?i)(0x[\da-f]+|0b[01]+|\d+)(u?)(?:ll?|z)?(u?)"
_SYNONYMS = {"true": "1", "false": "0", "and": "&&", "or": "||", "not": "!", "not_eq": "!="}
_UNKNOWN = "unknown"
_RANGE = 1 << 64


def _quotient(left: int, right: int) -> int:
    """Divide as C does, which rounds towards zero."""
    magnitude = abs(left) // abs(right)
    return magnitude if (left < 0) == (right < 0) else -magnitude


_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "*": operator.mul,
    "/": _quotient,
    "%": lambda left, right: left - right * _quotient(left, right),
    "+": operator.add,
    "-": operator.sub,
    "&": operator.and_,
    "^": operator.xor,
    "|": operator.or_,
}
_SHIFTS = {"<<": operator.lshift, ">>": operator.rshift}
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
_LOOSEST_FIRST = ("||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %")
_BINDING = {sign: level for level, signs in enumerate(_LOOSEST_FIRST) for sign in signs.split()}


class _Integer(NamedTuple):
    """The preprocessor counts in 64 bits."""

    value: int
    is_unsigned: bool = False


def _wrapped(value: int, is_unsigned: bool) -> _Integer:
    lowest = 0 if is_unsigned else -_RANGE // 2
    return _Integer((value - lowest) % _RANGE + lowest, is_unsigned)


def _constant(token: str) -> _Integer | None:
    if re.fullmatch(r"'[ -\[\]-~]'", token):
        return _Integer(ord(token[1]))
    found = re.fullmatch(_NUMBER, token.replace("'", "")) if token[0].isdigit() else None
    if found is None:
        return None
    digits = found[1]
    value = int(digits, 8 if digits.isdigit() and digits.startswith("0") else 0)
    return _wrapped(value, is_unsigned=bool(found[2] or found[3]) or value >= _RANGE // 2)


def _logical(sign: str, left: _Integer | None, right: _Integer | None) -> _Integer | None:
    """One known operand can be enough: `0 && X` is false, whatever X is."""
    deciding = sign == "||"
    if any(side is not None and bool(side.value) == deciding for side in (left, right)):
        return _Integer(deciding)
    if left is None or right is None:
        return None
    return _Integer(not deciding)


def _binary(sign: str, left: _Integer | None, right: _Integer | None) -> _Integer | None:
    if sign in ("&&", "||"):
        return _logical(sign, left, right)
    if left is None or right is None:
        return None
    if sign in _SHIFTS:
        if not 0 <= right.value < 64:
            return None
        return _wrapped(_SHIFTS[sign](left.value, right.value), left.is_unsigned)
    is_unsigned = left.is_unsigned or right.is_unsigned
    first = _wrapped(left.value, is_unsigned).value
    second = _wrapped(right.value, is_unsigned).value
    if sign in _COMPARISONS:
        return _Integer(_COMPARISONS[sign](first, second))
    if sign in ("/", "%") and second == 0:
        return None
    return _wrapped(_ARITHMETIC[sign](first, second), is_unsigned)


class _Parser:
    """It evaluates as it reads. None stands for a value that is not known."""

    def __init__(self, tokens: list[str]) -> None:
        self._waiting = ["", *reversed(tokens)]

    def expect(self, token: str) -> None:
        if self._waiting.pop() != token:
            raise ValueError(f"{token} is missing")

    def expression(self) -> _Integer | None:
        test = self._operation(0)
        if self._waiting[-1] != "?":
            return test
        self.expect("?")
        if_true = self.expression()
        self.expect(":")
        if_false = self.expression()
        if test is None or if_true is None or if_false is None:
            return None
        chosen = if_true if test.value else if_false
        return _wrapped(chosen.value, if_true.is_unsigned or if_false.is_unsigned)

    def _operation(self, loosest: int) -> _Integer | None:
        left = self._operand()
        while _BINDING.get(self._waiting[-1], -1) >= loosest:
            sign = self._waiting.pop()
            left = _binary(sign, left, self._operation(_BINDING[sign] + 1))
        return left

    def _operand(self) -> _Integer | None:
        token = self._waiting.pop()
        if token == "(":
            inner = self.expression()
            self.expect(")")
            return inner
        if token not in ("!", "~", "-", "+"):
            return _constant(token)
        operand = self._operand()
        if operand is None:
            return None
        if token == "!":
            return _Integer(not operand.value)
        results = {"~": ~operand.value, "-": -operand.value, "+": operand.value}
        return _wrapped(results[token], operand.is_unsigned)


def _skip_arguments(waiting: list[str]) -> None:
    depth = 0
    while depth or waiting[-1:] == ["("]:
        token = waiting.pop()
        depth += (token == "(") - (token == ")")


class Macros:
    """The macros that are known to be defined or undefined. Any other may be either."""

    def __init__(self, flags: Sequence[str] = ()) -> None:
        """Take them from flags such as -DA, -DB=1 and -UC. The last word on a name wins."""
        self._values: dict[str, str | None] = {}  # None for one that is undefined
        for flag in flags:
            name, equals, value = flag[2:].partition("=")
            if flag.startswith("-U"):
                self._values[name] = None
            else:
                self._values[name] = value if equals else "1"
        self._truth_of = lru_cache(maxsize=1 << 14)(self._evaluate)

    def is_defined(self, name: str) -> bool:
        return self._values.get(name) is not None

    def value_of(self, name: str) -> str:
        return self._values.get(name) or ""

    def decide(self, test: MacroTest) -> bool | None:
        """Tell whether the test holds, or return None if these macros leave that open."""
        truth = self._truth_of(test.text)
        return None if truth is None else truth == test.holds

    def _answer_defined(self, waiting: list[str]) -> str:
        name = waiting.pop()
        if name == "(":
            name = waiting.pop()
            waiting.pop()
        if name not in self._values:
            return _UNKNOWN
        return "1" if self.is_defined(name) else "0"

    def _expanded(self, text: str, expanding: frozenset[str]) -> Iterator[str]:
        """Yield the tokens of a test, with each name replaced by what it stands for."""
        waiting = [found[0] for found in re.finditer(_TOKEN, text)]
        waiting.reverse()
        while waiting:
            token = waiting.pop()
            if token == "defined":
                yield self._answer_defined(waiting)
            elif token in _SYNONYMS or not token.replace("$", "_").isidentifier():
                yield _SYNONYMS.get(token, token)
            elif token not in self._values or waiting[-1:] == ["("]:
                _skip_arguments(waiting)
                yield _UNKNOWN
            elif token in expanding or not self.is_defined(token):
                yield "0"
            else:
                yield from self._expanded(self.value_of(token), expanding | {token})

    def _evaluate(self, text: str) -> bool | None:
        try:
            tokens = list(islice(self._expanded(text, frozenset()), _MOST_TOKENS))
            if len(tokens) == _MOST_TOKENS:
                return None
            parser = _Parser(tokens)
            result = parser.expression()
            parser.expect("")
        except (ValueError, IndexError, RecursionError):  # no compiler would take it either
            return None
        return None if result is None else bool(result.value)
