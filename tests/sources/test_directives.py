"""The one reader of `#include` lines."""

import pytest

from incmap_tui.c_text.directives import Form, SourceLine, find_directives, listed_directives


def test_live_includes_are_told_from_doubtful_and_dead_ones():
    text = """#ifndef GUARD
    #define GUARD
    #include "live.h" // "not.h"
    /* #include <commented>
    #include <still_commented> */
    #if 0
    #include <dead>
    #else
    #  include <maybe>
    #endif
    #endif"""
    assert [(d.line, d.spelling, d.conditional) for d in find_directives(text)] == [
        (3, "live.h", False),
        (9, "maybe", True),
    ]


def test_includes_inside_strings_and_macros_are_not_directives():
    text = r"""auto a = R"(
#include "raw.h"
)"; auto b = u8R"x(
)"
#include "still_raw.h"
)x"; char c = '"'; /*
#include "comment.h"
*/ // goes on \
#include "continued.h"
#define TEXT \
#include "macro.h"
const char *d = "R\"("; int e = 1'000; auto f = OUR"(";
#include \
  "real.h"
import wheel;
"""
    assert [(d.line, d.spelling) for d in find_directives(text)] == [(13, "real.h")]
    assert [d.spelling for d in find_directives(text, imports=True)] == ["real.h", "wheel"]


def test_several_imports_on_one_line():
    found = find_directives("import a; export import b;", imports=True)
    assert [directive.spelling for directive in found] == ["a", "b"]


@pytest.mark.parametrize(
    ("line", "form", "spelling", "quoted"),
    [
        ("#include_next <time.h>", Form.INCLUDE_NEXT, "time.h", False),
        ('#import "View.h"', Form.INCLUDE, "View.h", True),
        ("#include CONFIG(x) // why", Form.MACRO, "CONFIG(x)", False),
        ("/* a */ # /* b */ include /* c */ <a//b.h>", Form.INCLUDE, "a//b.h", False),
        ('#inc\\\nlude"x.h"', Form.INCLUDE, "x.h", True),
    ],
)
def test_each_form_is_named(line, form, spelling, quoted):
    (found,) = find_directives(line)
    assert (found.form, found.spelling, found.quoted) == (form, spelling, quoted)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_span_takes_in_the_lines_that_comments_and_backslashes_join(end):
    text = "/* a\n*/ #include <a> // keep\n#include \\\n<b> /* on\nand on */\n\n#include <c>"
    found = find_directives(text.replace("\n", end))
    assert [(d.line, list(d.span), d.comments) for d in found] == [
        (2, [1, 2], ("// keep",)),
        (3, [3, 4, 5], ("/* on\nand on */",)),
        (7, [7], ()),
    ]


def test_each_include_has_the_branch_that_it_stands_under():
    text = """#ifdef _WIN32
#include <windows.h>
#elif defined(__APPLE__) /* mac */
#  if  NEW
#include <new.h>
#  else
#include <old.h>
#  endif
#endif
#include <all.h>"""
    windows, new, old, everywhere = (d.condition for d in find_directives(text))
    assert [str(c) for c in (windows, new, old, old.outer)] == [
        "#ifdef _WIN32",
        "#if NEW",
        "#else of #if NEW",
        "#elif defined(__APPLE__)",
    ]
    assert (old.outer.earlier, old.line, everywhere) == (windows, 6, None)


def test_a_listing_keeps_its_own_numbers_and_links():
    lines = [SourceLine(1, "int a;"), SourceLine(9, '#include "b.h"', "b_8h")]
    assert [(d.line, d.links_to) for d in listed_directives(lines)] == [(9, "b_8h")]
