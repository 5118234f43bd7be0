"""Deciding an `#if` by the macros that are given."""

import pytest

from incmap_tui.c_text.conditions import MacroTest
from incmap_tui.c_text.evaluating import Macros


@pytest.mark.parametrize(
    ("test", "expected"),
    [
        ("defined A && !defined(B)", True),
        ("defined(X) || N >= 0x10L", True),
        ("defined(X) && B", False),
        ("!N == 0", True),
        ("N + 1 == 021", True),
        ("X", None),
        ("TEXT", None),
        ("__has_include(<a>) || B", None),
        ('__has_include("a.h") && B', False),
        ("N & 1", False),
        ("A ? B : A", False),
        ("-1 > 0u", True),
        ("-7 / 2 == -3", True),
        ("1 / 0", None),
        ("SUM * 2 == 5", True),
        ("CALL(N) || A", True),
        ("1 < 2 < 1", False),
        ("(" * 900 + "1", None),
    ],
)
def test_a_condition_is_true_false_or_open(test, expected):
    assert (
        Macros(["-DA", "-UB", "-DN=16", "-DTEXT=word", "-DSUM=A+2"]).decide(MacroTest(test, True))
        is expected
    )
