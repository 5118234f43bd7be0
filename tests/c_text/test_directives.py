"""The one reader of `#include` lines."""

import pytest

from incmap_tui.c_text.branches import choices_of, condition_text
from incmap_tui.c_text.directives import Form, find_directives, listed_directives
from incmap_tui.c_text.guards import has_guard
from incmap_tui.c_text.lexing import code_size
from incmap_tui.c_text.lines import SourceLine, split_lines


def test_live_includes_are_told_from_dead_ones():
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
        (9, "maybe", False),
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
    assert [condition for _, condition in _conditions(text)] == [
        "#ifdef _WIN32",
        "#if !defined(_WIN32) && defined(__APPLE__) && NEW",
        "#if !defined(_WIN32) && defined(__APPLE__) && !NEW",
        "",
    ]


def _conditions(text):
    return [(d.spelling, condition_text([choices_of(d.branch)])) for d in find_directives(text)]


@pytest.mark.parametrize(
    ("text", "is_guard"),
    [
        ("#ifndef X\n#define X\n@\n#endif", True),
        ("// why\n#if !defined(X)\n#pragma once\n#define X 1\n@\nint a;\n#endif // X\n", True),
        ("#ifndef X\n@\n#define X\n#endif", True),
        ("#include <first>\n#ifndef X_H_\n#define X_H_\n@\n#endif\nint after;", True),
        ("#ifndef X\n#define X\n@\n#endif\nint after;", False),
        ("int before;\n#ifndef X\n#define X\n@\n#endif", False),
        ("#include <first>\n#ifndef NOMINMAX\n#define NOMINMAX\n@\n#endif", False),
        ("#include <first>\n#ifndef HAVE_A_H\n#define HAVE_A_H\n@\n#endif", False),
        ("#ifndef X\n#define Y\n@\n#endif", False),
        ("#ifndef X\n#ifdef Y\n#define X\n#endif\n@\n#endif", False),
    ],
)
def test_a_guard_is_told_from_a_condition(text, is_guard):
    text = text.replace("@", "#include <a>")
    assert (dict(_conditions(text))["a"] == "", has_guard(text)) == (is_guard, is_guard)


@pytest.mark.parametrize(
    "before",
    [
        """#define ACCEPT R"({"Accept": "*/*"})\"""",
        "#error Can't find gen/*.h",
        "#warning we're in src/*",
        '#if 0\nSay "src/*.c\n#elsewhere\n#include <dead>\n#endif',
        "#if 1\n#else\n#include <dead>\n#endif",
        "#if 0 && X\n#include <dead>\n#endif",
        "int a = 1'000; /*\n#include <dead> */",
        "int a = 0xFF'FF'FF, b = u8'\"', c = 'ab'; /*\n#include <dead> */",
        "// on \\ \n#include <dead>",
    ],
)
def test_odd_text_hides_no_later_include(before):
    assert _conditions(f"{before}\n%:include \\ \n<a>\n/* end */") == [("a", "")]


def test_a_long_chain_of_branches_says_that_its_condition_is_cut_short():
    text = "#if A\n" + "".join(f"#elif B{n}\n" for n in range(500)) + "#include <a>\n#endif"
    assert _conditions(text)[0][1].startswith("#if … && !B436 && ")


def test_a_listing_has_no_condition_for_what_every_branch_includes():
    text = "#if A\n#include <a>\n#include <b>\n#else\n#include <a>\n#endif"
    assert [d.conditional for d in listed_directives(split_lines(text))] == [False, True, False]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ('char *u = "http://a/#b"; // why', 'char*u="http://a/#b";'),
        (
            'char *g = "*/*";\nint v;\n/* a */ #define A /* b\n */ c\nint w;',
            'char*g="*/*";intv;intw;',
        ),
        ('auto r = R"(\n#a // b\n)"; a / b;\n#define A \\\n b', 'autor=R"(#a//b)";a/b;'),
    ],
)
def test_the_size_of_code_has_its_strings_but_no_comment_or_directive(text, code):
    assert code_size(text) == len(code)


def test_a_listing_keeps_its_own_numbers_and_links():
    lines = [SourceLine(1, "int a;"), SourceLine(9, '#include "b.h"', "b_8h")]
    assert [(d.line, d.links_to) for d in listed_directives(lines)] == [(9, "b_8h")]
