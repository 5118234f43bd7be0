"""In C, a keyword of C++ is a name like any other."""

import shutil
import subprocess

import pytest

from benchmarks.advice import followed
from incmap_tui.c_text.owners import Owners

COMPILER = shutil.which("gcc")
FILLER = "// filler\n" * 100
USES = {
    "int new(void);": "int f(void) { return new(); }",
    "static inline void delete(void *p) { (void)p; }": "void f(void) { delete(0); }",
    "typedef struct { int a; } class;": "static int f(void) { class c = {0}; return sizeof c; }",
    "struct class { int a; };": "struct class one;",
    "extern int this;": "int f(void) { return this + 1; }",
    "extern int template[4], namespace;": "int f(void) { return template[namespace]; }",
    "enum access { public, private };": "int f(int n) { return n == private; }",
    "enum { false, true };": "int f(void) { return true; }",
    "#define try if (1)": "void f(void) { try (void)0; }",
    "#define throw(n) (void)(n)": "void f(void) { throw(1); }",
    "int operator(int a, int b);": "int f(void) { return operator(1, 2); }",
    "#ifdef __cplusplus\nclass A {};\n#endif\nint new(void);": "int f(void) { return new(); }",
    "struct big { int class; };": "static inline int f(struct big *this) { return this->class; }",
    "#include <stdbool.h>": "int f(void) { return true; }",
    "#include <iso646.h>": "int f(int a) { return not a; }",
    "#include <stdalign.h>": "int f(void) { return alignof(int); }",
}


@pytest.mark.skipif(not COMPILER, reason="gcc is not installed")
@pytest.mark.parametrize("user", ["a.h", "user.c"])
@pytest.mark.parametrize("declaration", USES)
def test_no_advice_takes_such_a_name_away(checkout, answer, declaration, user):
    files = {
        "big.h": f"#pragma once\n{declaration}\n{FILLER}",
        "a.h": '#pragma once\n#include "big.h"\nint small(void);\n',
        "user.c": '#include "a.h"\nint used(void) { return small(); }\n',
        **{f"idle{n}.c": '#include "a.h"\nint g(void) { return small(); }\n' for n in range(3)},
    }
    top = checkout(files | {user: files[user] + USES[declaration] + "\n"})
    command = [COMPILER, "-std=c11", "-Werror=implicit", "-fsyntax-only", "user.c", "idle0.c"]
    subprocess.run(command, cwd=top, check=True)
    rows = answer("cuts", "--advice", "--weight", "lines")["cuts"]
    for row in rows:
        with followed(top, row):
            subprocess.run(command, cwd=top, check=True)
    if user == "user.c" and "<" not in declaration:
        assert ("move", ["user.c"]) in [(row["advice"], row["add_to"]) for row in rows]


def test_a_link_shows_such_a_name(checkout, answer):
    checkout({"o.h": "int new(void);\n", "a.c": '#include "o.h"\nint f(void) { return new(); }\n'})
    assert answer("deps", "a.c", "--names")["names"] == {"o.h": ["new"]}


def test_a_name_of_c_counts_though_cxx_has_it_in_std(checkout, answer):
    checkout({"a.c": "#include <complex.h>\ndouble complex z;\n"})
    assert answer("deps", "a.c", "--names")["names"] == {"<complex.h>": ["complex"]}


@pytest.mark.parametrize(
    "text",
    [
        "class A;\nstruct B {};",
        "struct B final { int a; };",
        "struct B { bool operator==(B); };",
        "using B = int;",
        "template <int n> struct B {};",
        "namespace { struct B {}; }",
    ],
)
def test_a_header_in_cxx_keeps_its_keywords(text):
    assert Owners(["a.h"], lambda path: text).declared("a.h").names == {"B"}
