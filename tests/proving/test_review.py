"""What is fit to merge, judged from the text. No compiler runs here."""

import subprocess

import pytest
from reviews import BIG, ONCE

from projects import require


@pytest.mark.parametrize(
    ("header", "code", "is_used"),
    [
        ("<algorithm>", "inline int f() { return std::min(1, 2); }", True),
        ("<algorithm>", "using namespace std; inline int f() { return max(1, 2); }", True),
        ("<algorithm>", "template <class T> void f(T t) { sort(t.begin(), t.end()); }", True),
        ("<algorithm>", 'inline int f(int count) { return count; } // std::min "std::max"', False),
        ("<algorithm>", "template <class T> int f(T t) { return t.find(1); }", False),
        ("<algorithm>", "#if 0\nint a = std::min(1, 2);\n#endif\nint b;", False),
        ("<cstdint>", "uint64_t f();", True),
        ("<cstdint>", "#include <stdint.h>\nuint64_t f();", False),
        ("<cstring>", "size_t f();", False),
        ("<unistd.h>", "struct F { void close() { ::close(1); } };", True),
        ("<unistd.h>", "#ifdef _WIN32\n#define chdir _chdir\n#endif\nint a = chdir(0);", True),
        ('"big.h"', "Big *f();", True),
        ('"big.h"', "struct Big;\nBig *f();", False),
        ('"big.h"', "int a[LIMIT];", True),
        ('"big.h"', "struct Own { static int grow(); };\nint a = Own::grow();", False),
    ],
)
def test_a_file_keeps_the_header_that_owns_a_name_it_uses(case, header, code, is_used):
    files = {"a.h": f'#include {header}\n#include "also.h"\n{code}\n'}
    files["also.h"] = f"#include {header}\nvoid also();\n"
    objection = case(files).objection(header[1:-1])
    assert (objection.startswith("a.h:") and " uses " in objection, bool(objection)) == (
        is_used,
    ) * 2


@pytest.mark.parametrize(
    ("name", "text", "blamed"),
    [
        (
            "m.cpp",
            "#ifdef _WIN32\nBig big;\n#endif",
            "m.cpp:3 may need big.h for Big, under #ifdef _WIN32",
        ),
        ("m.cpp", "#ifdef _WIN32\nstd::map<int, int> m;\n#endif", "<map> for std::map"),
        ("m.cpp", "void f() { assert(grow(1)); }", "for grow, in a macro"),
        ("m.cpp", "#if LIMIT > 2\n#endif", "for LIMIT"),
        ("m.cpp", "#ifdef _WIN32\nvoid f() { get()->size(); }\n#endif", "for size"),
        ("m.cpp", "#ifdef _WIN32\nDWORD error;\n#endif", "<windows.h> for DWORD"),
        ("m.cpp", '#ifdef _WIN32\n#include "leans.h"\n#endif', "leans.h:1 may need big.h"),
        ("m.cpp", '#ifdef __linux__\n#include "big.h"\n#else\nBig big;\n#endif', "for Big"),
        ("m.cpp", '#ifdef _WIN32\n#include "big.h"\nBig big;\n#endif', ""),
        ("m.cpp", "#ifdef _WIN32\nint other;\n#endif", ""),
        ("t/x_test.cpp", "Big big;", "t/x_test.cpp:2 may need big.h for Big, and no named build"),
        ("t/x_test.cpp", '#include "big.h"\nBig big;', ""),
        ("t/x_test.cpp", "#include <gtest.h>\nTEST(A, B) {}", ""),
        ("win/io.cpp", "namespace App::Io {}\nusing namespace App;", ""),
        ("win/io.cpp", "#include <other.h>\nDWORD error;", "<windows.h> for DWORD"),
    ],
)
def test_code_that_no_build_compiles_keeps_what_it_may_need(case, name, text, blamed):
    big = BIG + "#include <map>\n#ifdef _WIN32\n#include <windows.h>\n#endif\n"
    files = {"a.h": ONCE + '#include "big.h"\nstruct Big;\nBig *get();\n', "big.h": big}
    files |= {"leans.h": "Big lean;", name: f'#include "a.h"\n{text}\n'}
    objection = case(files).objection("big.h")
    assert (blamed in objection, bool(objection)) == (True, bool(blamed)), objection


@pytest.mark.parametrize(("name", "is_safe"), [("std::min", True), ("std::is_sorted", False)])
def test_only_what_every_library_brings_may_come_by_chance(case, name, is_safe):
    files = {
        "a.h": "#include <algorithm>\n",
        "m.cpp": f'#include "a.h"\n#include <vector>\nusing {name};',
    }
    assert (case(files).objection("algorithm") == "") == is_safe


def test_what_a_header_brought_by_chance_is_missed_too(case):
    files = {"a.h": "#include <string>\n", "t.cpp": '#include "a.h"\nint a = atoi("1");\n'}
    made = case(files, system={"<string>": "int atoi(const char *);"})
    assert "t.cpp:2 may need <stdlib.h> for atoi" in made.objection("string")


def test_two_cuts_may_be_fit_only_apart(case):
    files = dict.fromkeys(["a.h", "b.h"], '#include "big.h"\n')
    both = '#include "a.h"\n#include "b.h"\n'
    made = case(files | {"m.cpp": both, "t.cpp": both + "Big big;\n"})
    assert made.objection("big.h") == made.objection("big.h", "b.h") == ""
    assert "t.cpp:3" in made.objection("big.h", "b.h", made.cut("big.h").edits)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            '#include "a.h"\n\n#ifdef _WIN32\nBig big;\n#endif\n',
            '#include "a.h"\n\n#ifdef _WIN32\n#include "big.h"\n'
            "#endif\n\n#ifdef _WIN32\nBig big;\n#endif\n",
        ),
        (
            '#include "a.h"\n#ifndef P\n#  include "c.h"\n'
            "#endif\n#if defined P\n#else\nBig b;\n#endif\n",
            '#include "a.h"\n#ifndef P\n#  include "big.h"\n'
            '#  include "c.h"\n#endif\n#if defined P\n#else\nBig b;\n#endif\n',
        ),
        (
            '#include <stdlib.h>\n\n#include "a.h"\n#include "c.h"\nuint8_t u;\nBig b;\n',
            "#include <stdint.h>\n#include <stdlib.h>\n\n"
            '#include "a.h"\n#include "big.h"\n#include "c.h"\nuint8_t u;\nBig b;\n',
        ),
        (
            '#include "t.h"\n\n#include "a.h"\n\nstd::uint8_t u;\n',
            '#include "t.h"\n\n#include <cstdint>\n\n#include "a.h"\n\nstd::uint8_t u;\n',
        ),
        (
            "#include <a.h>\n#include <c.h>\nBig b;\n",
            "#include <a.h>\n#include <big.h>\n#include <c.h>\nBig b;\n",
        ),
        (
            'extern "C" {\n#include "c.h"\n}\n#include "a.h"\nBig b;\n',
            'extern "C" {\n#include "c.h"\n}\n#include "a.h"\n#include "big.h"\nBig b;\n',
        ),
    ],
    ids=[
        "new block",
        "its own block",
        "sorted, in its form",
        "own header first",
        "brackets",
        "linkage",
    ],
)
def test_with_moves_the_include_is_added_there(case, before, after):
    files = {
        "a.h": '#include "big.h"\n',
        "big.h": BIG + "#include <cstdint>\n",
        "c.h": "",
        "t.h": "",
    }
    assert case(files | {"t.cpp": before}).moved("big.h") == {"a.h": "", "t.cpp": after}


def test_an_include_moves_under_the_only_branch_that_uses_it(case):
    code = "#ifdef _WIN32\nstd::map<int, int> m;\n#endif\n"
    made = case({"a.h": f"#include <map>\n#include <new>\n\n{code}"})
    assert made.moved("map") == {
        "a.h": f"#include <new>\n\n#ifdef _WIN32\n#include <map>\n#endif\n\n{code}"
    }


def test_no_condition_is_tested_above_the_header_that_may_set_it(case):
    late = 'int a;\n#include "c.h"\n#if USE_BIG\nBig big;\n#endif\n'
    files = {"a.h": '#include "big.h"\n', "t.cpp": f'#include "a.h"\n{late}'}
    files["c.h"] = "#define USE_BIG 1\n"
    assert case(files).moved("big.h")["t.cpp"] == f'#include "a.h"\n#include "big.h"\n{late}'


@pytest.mark.parametrize("opening", ["ifndef TINY", "if !A || !B", "if !defined(A) && !defined(B)"])
@pytest.mark.parametrize("other", ["", '#else\n#include "c.h"\n', '#elif C\n#include "c.h"\n'])
def test_an_include_under_an_if_moves_unless_it_has_an_alternative(case, opening, other):
    files = {"a.h": f'#{opening}\n#include "big.h"\n{other}#endif\n', "c.h": ""}
    made = case(files | {"t.cpp": '#include "a.h"\nBig big;\n'})
    assert bool(made.objection("big.h", moves=True)) == bool(other)


def test_vendored_code_gets_no_include_either(case):
    made = case({"a.h": '#include "big.h"\n', "vendor/v.cpp": '#include "a.h"\nBig big;\n'})
    assert "vendor/v.cpp is vendored" in made.objection("big.h", moves=True)


@pytest.mark.parametrize(
    ("includer", "target", "never", "reason"),
    [
        ("third_party/x/a.h", "t.h", (), "vendored: it lies in third_party/"),
        ("lib/deps/a.h", "t.h", (), "vendored: it lies in deps/"),
        ("module/a.h", "t.h", (), "it lies in a submodule"),
        ("copied/a.h", "t.h", (), "linguist-vendored"),
        ("vendor/ours/a.h", "t.h", (), ""),
        ("deps_log/a.h", "t.h", (), ""),
        ("deps/a.h", "t.h", ("!deps/",), ""),
        ("old/a.h", "t.h", ("old/*",), "old/a.h is never edited (old/*)"),
        ("b.h", "config.h", (), "config.h is a configuration header"),
        ("b.h", "port_config.h", (), "configuration header"),
        ("b.h", "config.h", ("*.h", "!config.h", "!b.h"), ""),
        ("b.h", "t.h", ("t.h",), "t.h is never removed (t.h)"),
    ],
)
def test_what_is_off_limits(case, tmp_path, includer, target, never, reason):
    require("git")
    subprocess.run(["git", "init", "-q", tmp_path / "project"], check=True)
    files = {"a.h": f'#include "{includer}"\n', includer: f'#include "{target}"\n', target: ""}
    files[".gitmodules"] = '[submodule "m"]\n\tpath = module\n'
    files[".gitattributes"] = "copied/** linguist-vendored\nvendor/ours/** -linguist-vendored\n"
    objection = case(files, never=never).objection(target, includer)
    assert (reason in objection, bool(objection)) == (True, bool(reason)), objection


def test_a_header_that_is_the_only_way_to_the_configuration_stays(case):
    files = {
        "a.h": '#include "big.h"\n#ifdef HAVE_ZIP\n#endif\n',
        "big.h": BIG + '#include "config.h"\n',
    }
    objection = case(files | {"config.h": "/* #undef HAVE_ZIP */\n"}).objection("big.h")
    assert "may need config.h for HAVE_ZIP" in objection


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("int a;\n\n@\n\nint b;\n", "int a;\n\nint b;\n"),
        ("@\n\nint b;\n", "int b;\n"),
        ("int a;\n\n@\n", "int a;\n"),
        ("#pragma once\n@\n\nint b;\n", "#pragma once\n\nint b;\n"),
        ("int a;\r\n\r\n@\r\n\r\nint b;\r\n", "int a;\r\n\r\nint b;\r\n"),
        (
            "int a;\n\n// Only here.\n#if 1\n#ifndef N\n@\n#endif\n#endif  // 1\n\nint b;\n",
            "int a;\n\nint b;\n",
        ),
        ("#ifdef W\nint w;\n#else\n// why\n@\n#endif\n", "#ifdef W\nint w;\n#endif\n"),
        ("#ifndef W\n@\n#else\nint w;\n#endif  // !W\n", "#ifdef W\nint w;\n#endif\n"),
        ("#if W < 2\n@\n#else\nint w;\n#endif\n", "#if !(W < 2)\nint w;\n#endif\n"),
        ("#if !W\n@\n#elif X\nint w;\n#endif\n", "#if W && X\nint w;\n#endif\n"),
        ('int a;\nextern "C" {\n@\n}\nint b;\n', "int a;\nint b;\n"),
        ("int a;\n\n/* Our\n * own */\n@\n\nint b;\n", "int a;\n\nint b;\n"),
        ("int a;\n// Our own\n@\n#include <new>\n", "int a;\n// Our own\n#include <new>\n"),
        ("int a;\n// For Big.\n@\n#include <new>\n", "int a;\n#include <new>\n"),
        ("@  // one\n" + " " * 18 + "// two\n// of b\nint b;\n", "// of b\nint b;\n"),
        ("// What a.h is.\n@\n\nint b;\n", "// What a.h is.\n\nint b;\n"),
        ("#pragma once\n// Copyright\n@\n", "#pragma once\n// Copyright\n"),
    ],
)
def test_a_removal_leaves_nothing_behind(case, before, after):
    made = case({"a.h": before.replace("@", '#include "big.h"')}, anchored=False)
    assert made.texts(made.cut("big.h").edits) == {"a.h": after}


PARTS = {
    "small.h": ONCE + "enum Small { ONE };\n",
    "big.h": ONCE + '#include "small.h"\n#include "vendor/v.h"\nstruct Big { int size(); };\n'
    "namespace n { class API Inner {}; template <class T> class Box {}; }\ntypedef Big Alias;\n",
    "vendor/v.h": ONCE + "#define API\nclass Theirs {};\n",
}


@pytest.mark.parametrize(
    ("header", "code", "expected"),
    [
        ('"big.h"', "void f(const Big &);\n", "struct Big;\n\nvoid f(const Big &);\n"),
        (
            '"big.h"',
            "struct A;\nstruct C;\nBig f();\n",
            "struct A;\nstruct Big;\nstruct C;\nBig f();\n",
        ),
        (
            '"big.h"',
            "namespace n {\n\nInner *p;\n}\n",
            "namespace n {\n\nclass Inner;\n\nInner *p;\n}\n",
        ),
        ('"big.h"', "n::Inner *p;\n", "namespace n {\nclass Inner;\n}\n\nn::Inner *p;\n"),
        (
            '"big.h"',
            "Small s;\nBig *p;\n",
            '#include "small.h"\n\nstruct Big;\n\nSmall s;\nBig *p;\n',
        ),
        ('"big.h"', "Theirs *p;\n", '#include "vendor/v.h"\n\nTheirs *p;\n'),
        ('"big.h"', "void f(Big);\n", "struct Big;\n\nvoid f(Big);\n"),
        ('"big.h"', "#if A\n#endif\nBig *p;\n", "struct Big;\n\n#if A\n#endif\nBig *p;\n"),
        ('"big.h"', "Big b;\n", None),
        ('"big.h"', "Alias *p;\n", None),
        ('"big.h"', "n::Box<int> *p;\n", None),
        ('"big.h"', "int f(Big *p) { return p->size(); }\n", None),
        (
            "<iostream>",
            "void f(std::ostream &);\n",
            "#include <iosfwd>\n\nvoid f(std::ostream &);\n",
        ),
        ("<iostream>", "auto e = std::endl;\n", "#include <ostream>\n\nauto e = std::endl;\n"),
        (
            "<algorithm>",
            "std::pair<int, int> p;\n",
            "#include <utility>\n\nstd::pair<int, int> p;\n",
        ),
        ("<string>", "void f(std::string *);\n", None),
    ],
)
def test_what_takes_the_place_of_a_needed_include(case, header, code, expected):
    made = case(PARTS | {"a.h": f"{ONCE}\n#include {header}\n\n{code}"})
    assert made.replaced(header[1:-1])[:1] == ([f"{ONCE}\n{expected}"] if expected else [])


def test_an_include_that_fits_several_files_is_no_sure_way_to_a_name(case):
    files = {"a.h": '#include "big.h"\n', "t/t.cpp": '#include "a.h"\n#include "port.h"\nBig b;\n'}
    files |= {"one/port.h": '#include "big.h"\n', "two/port.h": ""}
    assert "t/t.cpp:3 may need big.h" in case(files).objection("big.h")
