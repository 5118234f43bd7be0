"""`#ifdef X` and `#if defined(X)` are equal as tests, and yet each keeps its own form."""

from incmap_tui.c_text.conditions import opening_line, parts_of, read_test


def test_a_test_keeps_its_form_whichever_was_taken_apart_first():
    tests = [read_test("ifdef", "TWO_FORMS"), read_test("if", "defined(TWO_FORMS)")]
    lines = [opening_line(parts_of(test)) for test in tests]
    assert lines == ["#ifdef TWO_FORMS", "#if defined(TWO_FORMS)"]
