"""The branches of `#if`s, and the choices that a compiler makes on its way into one."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from incmap_tui.c_text.conditions import (
    Conditions,
    MacroTest,
    expression_of,
    parts_of,
    read_test,
    together,
)
from incmap_tui.c_text.evaluating import Macros
from incmap_tui.model.text import clean

OPENING_WORDS = ("if", "ifdef", "ifndef")
SWITCHING_WORDS = ("elif", "elifdef", "elifndef", "else")
BRANCHING_WORDS = (*OPENING_WORDS, *SWITCHING_WORDS, "endif")

_MOST_CHOICES = 64  # for one line, or a long chain of `#elif` would cost its square
_MOST_ALTERNATIVES = 256  # lines that include the same file, and are compared
_NO_MACROS = Macros()
# Only an operand that begins with a constant can settle a test whose macros are unknown.
_MAY_BE_CONSTANT = re.compile(
    r"(?:^|&&|\|\||\?|\band\b|\bor\b)(?:[\s(!~+-]|not\b|compl\b)*+(?:\d|true\b|false\b)"
)


class TakenBranch(NamedTuple):
    """One `#if` or `#elif`, and whether its own branch is taken or passed over."""

    word: str  # if, ifdef or ifndef; an `#elif` has lost its `el`
    argument: str
    is_taken: bool

    @property
    def test(self) -> MacroTest:
        test = read_test(self.word, self.argument)
        return test if self.is_taken else test.negated


Choices = tuple[TakenBranch, ...]
"""All the choices that lead to a line, the outermost first."""

_TOO_MANY = TakenBranch("if", "…", is_taken=True)


@dataclass(eq=False, slots=True)
class Branch:
    """One branch of an `#if`. An include guard does not count as one."""

    choice: TakenBranch | None  # None for an `#else`, and where the test is a constant
    earlier: Branch | None  # the branch before it, of the same `#if`
    outer: Branch | None
    is_dead: bool  # it is never compiled, like the inside of `#if 0`
    is_last_live: bool  # the later branches of its `#if` are dead, as after `#if 1`
    choices: Choices | None = None  # once `choices_of` has been asked


@lru_cache(maxsize=4096)
def _read_choice(word: str, rest: str) -> tuple[TakenBranch | None, bool | None]:
    """Return the choice that a directive makes, or else the truth of its constant test."""
    if word == "else":
        return None, None
    word, terms = word.removeprefix("el"), rest.split()
    if word != "if":
        terms = terms[:1]  # a compiler only warns of more words
    choice = TakenBranch(word, " ".join(terms), is_taken=True)
    if word == "if" and _MAY_BE_CONSTANT.search(rest):
        constant = _NO_MACROS.decide(choice.test)
        if constant is not None:
            return None, constant
    return choice, None


def _enter(word: str, rest: str, earlier: Branch | None, outer: Branch | None) -> Branch:
    choice, constant = _read_choice(word, rest)
    is_too_late = earlier is not None and earlier.is_last_live
    is_dead = constant is False or is_too_late or (outer is not None and outer.is_dead)
    return Branch(choice, earlier, outer, is_dead, constant is True or is_too_late)


class BranchTracker:
    """It is told each directive of a file in turn, and knows the branch of the lines after it."""

    def __init__(self) -> None:
        self.current: Branch | None = None
        self._open: list[Branch] = []  # with the guards

    def follow(self, word: str, rest: str, *, is_guard: bool = False) -> None:
        if word in OPENING_WORDS:
            self._open.append(_enter(word, rest, None, self.current))
            if not is_guard:
                self.current = self._open[-1]
        elif word in SWITCHING_WORDS and self._open:
            earlier = self._open.pop()
            self.current = _enter(word, rest, earlier, earlier.outer)
            self._open.append(self.current)
        elif word == "endif" and self._open:
            self.current = self._open.pop().outer


def _walk_outwards(branch: Branch | None) -> Iterator[TakenBranch | None]:
    while branch:
        yield branch.choice
        earlier = branch.earlier
        while earlier:
            yield earlier.choice and TakenBranch(*earlier.choice[:2], is_taken=False)
            earlier = earlier.earlier
        branch = branch.outer


def choices_of(branch: Branch | None) -> Choices:
    """List the choices that lead into a branch, those of the outer `#if`s too."""
    if branch is None:
        return ()
    if branch.choices is None:
        steps = list(islice(_walk_outwards(branch), _MOST_CHOICES + 1))
        if len(steps) > _MOST_CHOICES:
            steps[-1] = _TOO_MANY
        branch.choices = tuple(filter(None, reversed(steps)))
    return branch.choices


@lru_cache(maxsize=4096)
def conditions_of(branch: Branch | None) -> Conditions:
    """Return what must hold for a branch to be compiled, with each `A && B` taken apart."""
    return together(*(parts_of(choice.test) for choice in choices_of(branch)))


def left_open(choices: Iterable[TakenBranch], macros: Macros) -> Choices | None:
    """Return the choices that these macros do not decide, or None if they rule one out."""
    undecided = []
    for choice in choices:
        holds = macros.decide(choice.test)
        if holds is False:
            return None
        if holds is None:
            undecided.append(choice)
    return tuple(undecided)


def simplified(alternatives: Iterable[Choices]) -> list[Choices]:
    """Simplify several ways to the same include. If it is always reached, the result is `[()]`.

    Where both sides of an `#if` lead to it, that `#if` makes no difference.
    """
    by_tests = {tuple(choice.test for choice in way): way for way in alternatives}
    if len(by_tests) > _MOST_ALTERNATIVES:
        return [()] if () in by_tests else list(by_tests.values())
    waiting = list(by_tests)
    for tests in waiting:
        if tests and tests[:-1] not in by_tests and (*tests[:-1], tests[-1].negated) in by_tests:
            by_tests[tests[:-1]] = by_tests[tests][:-1]
            waiting.append(tests[:-1])
    return [
        way
        for tests, way in by_tests.items()
        if not any(tests[:length] in by_tests for length in range(len(tests)))
    ]


def condition_text(alternatives: Sequence[Choices]) -> str:
    """Write for a reader when a line is compiled, or return "" if it always is."""
    if not all(alternatives):
        return ""
    if len(alternatives) == 1 and len(alternatives[0]) == 1:
        word, argument, is_taken = alternatives[0][0]
        written = f"#{word} {argument}".rstrip()
        return clean(written if is_taken else f"#else of {written}")
    expressions = []
    for choices in alternatives:
        expression = expression_of(together(choice.test for choice in choices))
        needs_parentheses = len(alternatives) > 1 and len(choices) > 1
        expressions.append(f"({expression})" if needs_parentheses else expression)
    return clean("#if " + " || ".join(expressions))
