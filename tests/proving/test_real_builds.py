"""A verdict is about the build as it really runs: its flags, its line numbers and its link."""

import pytest

from projects import GUARD, clang_only, gcc_only, through_hub

LINKS = {
    "static member": (
        "template <class> struct Box { static const int most = 3; };\n",
        "template <class T> const int Box<T>::most;",
        "static int peek(const int &i) { return i; }\nint f() { return peek(Box<int>::most); }",
    ),
    "need of unused code": (
        "template <class T> T same(T);\n",
        "template <class T> T same(T t) { return t; }",
        "static int unused() { return same(1); }",
    ),
    "instance for others": (
        "template <class T> T same(T t) { return t; }\n",
        "static int instantiate() { return same(1); }",
        "",
    ),
    "marked as used": ("", 'static const char id[] __attribute__((used)) = "v1";', ""),
    "own section": ("", 'static int entry __attribute__((section(".data.table"))) = 1;', ""),
}


@gcc_only
@pytest.mark.parametrize("kind", LINKS)
def test_what_only_an_unoptimised_link_needs(project, prove, kind):
    before, target, code = LINKS[kind]
    through_hub(project, target, code, "-O0 -std=c++14", before=before)
    assert prove("hub.h", "t.h")["verdict"] == "changes-code"


def test_unused_strings_and_templates_are_no_change(project, prove):
    unused = '#include <utility>\nstatic const char *names[] = {"a", "b"};\n'
    unused += "static int unused(int i) { return std::move(i); }"
    through_hub(project, unused, 'const char *f() { return "c"; }', "-O0 -g")
    assert prove("hub.h", "t.h")["verdict"] == "removable"


TYPES = {
    "member": ("", "#define WIDE", "struct P { int a;\n#ifdef WIDE\nint b;\n#endif\n};"),
    "typedef": (
        "",
        "#define WIDE",
        '#ifdef WIDE\n#include "wide.h"\n#else\n#include "narrow.h"\n#endif\nstruct P { real a; };',
    ),
    "packing": ("", "#pragma pack(push, 1)", "struct P { char a; int b; };"),
    "specialisation": (
        "template <class> struct Of { typedef char type; };\n",
        "template <> struct Of<int> { typedef long type; };",
        "struct P { Of<int>::type a; };",
    ),
    "library": ("", "#define WIDE", "#include <library.h>\nstruct P { library a; };"),
}


@pytest.mark.parametrize("kind", TYPES)
def test_a_type_that_changes_outside_the_object(project, prove, kind):
    before, target, header = TYPES[kind]
    library = "#ifdef WIDE\ntypedef long library;\n#else\ntypedef int library;\n#endif\n"
    files = {"wide.h": "typedef double real;", "narrow.h": "typedef float real;", "p.h": header}
    project.write(files | {"other/library.h": library})
    code = '#include "p.h"\nvoid use(P *);\nvoid pass(P *p) { use(p); }'
    through_hub(project, target, code, "-O2 -isystem ../other", before=before)
    proof = prove("hub.h", "t.h")
    assert (proof["verdict"], "Types may now differ" in proof["reason"]) == ("changes-code", True)


def test_declarations_that_system_headers_share_are_no_change(project, prove):
    code = "#include <stdint.h>\n#include <stdio.h>\n#include <time.h>\nintptr_t i;"
    through_hub(project, "#include <unistd.h>\n#include <stdlib.h>", code, source="m.c")
    assert prove("hub.h", "t.h")["verdict"] == "removable"


@pytest.mark.parametrize("flags", ["-Wp,-DON -UON", "-Xpreprocessor -DON -UON"])
def test_flags_for_the_preprocessor_come_last(project, prove, flags):
    through_hub(project, "struct T {};", "#ifdef ON\nT t;\n#endif", flags)
    assert prove("hub.h", "t.h")["add_to"] == ["m.cpp"]


def test_a_warning_that_a_system_header_had_silenced(project, prove):
    files = {"m.cpp": '#include "loud.h"', "loud.h": GUARD + "inline void f(int unused) {}"}
    files |= {
        "build/quiet.h": '#pragma GCC system_header\n#include "all.h"',
        "all.h": '#include "loud.h"',
    }
    project.write(files).compile("m.cpp", "-Wextra -Wall -Werror -include quiet.h")
    assert prove("all.h", "loud.h")["verdict"] == "needed"


JOIN = "#define JOIN2(a, b) a##b\n#define JOIN(a, b) JOIN2(a, b)\n"


@pytest.mark.parametrize("is_redundant", [False, True])
def test_names_that_collide_once_the_lines_move(project, prove, is_redundant):
    header = JOIN + "enum { JOIN(e, __LINE__) };\n" + '#include "t.h"\n' * is_redundant
    code = '#include "h.h"\n#include "t.h"\n\nenum { JOIN(e, __LINE__) };\n'
    project.write({"h.h": header, "t.h": GUARD + "int t();", "m.cpp": code}).compile("m.cpp")
    assert not prove("m.cpp", "t.h", "--moves")["in_patch"]


@pytest.mark.parametrize("flags", ["-O2", "-O2 -flto"])
def test_a_symbol_that_is_named_by_its_line(project, prove, flags):
    code = f'#include "t.h"\n{JOIN}int JOIN(slot, __LINE__);\n'
    project.write({"t.h": "int t();", "m.cpp": code}).compile("m.cpp", flags)
    assert "loses slot4, gains slot3" in prove("m.cpp", "t.h")["reason"]


def test_line_numbers_in_the_code_are_excused_and_named(project, prove):
    project.write({"t.h": "int t();", "m.cpp": '#include "t.h"\nint line = __LINE__;'})
    project.compile("m.cpp", "-O2 -g -flto")
    proof = prove("m.cpp", "t.h")
    assert (proof["in_patch"], proof["reason"].endswith("but for line numbers")) == (True, True)


@gcc_only
def test_the_last_check_has_the_real_flags(project, prove):
    log = project.top.parent / "log"
    project.compiler = project.script("logging", f'echo "$@" >> {log}; exec g++ "$@"')
    through_hub(project, "int unused();", "", "-O0 -g3 -flto")
    assert prove("hub.h", "t.h")["in_patch"]
    compiles = [words for words in map(str.split, log.read_text().splitlines()) if "-c" in words]
    assert [{"-O0", "-g3", "-flto"} <= set(words) for words in compiles] == [True, True]


@gcc_only
@pytest.mark.parametrize("flag", ["-fplugin=checks.so", "--novel"])
def test_a_flag_that_is_not_run_leaves_a_doubt(project, prove, flag):
    through_hub(project, "int unused();", "", flag)
    proof = prove("hub.h", "t.h")
    assert (proof["verdict"], f"--drop-flag={flag}" in proof["remedy"]) == ("unknown", True)
    assert prove("hub.h", "t.h", f"--drop-flag={flag}")["verdict"] == "removable"


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_sanitizers_refuse_no_good_cut_and_hide_no_bad_one(project, prove, level):
    unused = "static const int k = 1;\ninline int unused(int *p) { return *p + k; }\n#define ON"
    flags = f"{level} -g -fsanitize=address,undefined"
    through_hub(project, unused, "int add(int a, int b) { return a + b; }", flags)
    assert prove("hub.h", "t.h")["verdict"] == "removable"
    project.write({"m.cpp": '#include "hub.h"\nint v = 1\n#ifdef ON\n+ 1\n#endif\n;'})
    assert prove("hub.h", "t.h")["reason"].endswith("it changes v")


@clang_only
def test_control_flow_integrity(project, prove):
    code = "struct B { virtual int f(); };\nint call(B *b) { return b->f(); }"
    flags = "-O2 -flto -fvisibility=hidden -fsanitize=cfi -fno-sanitize-ignorelist"
    through_hub(project, "struct Unused { virtual int f(); };", code, flags)
    assert prove("hub.h", "t.h")["verdict"] == "removable"


def test_another_spelling_of_a_file_is_no_change(project, prove):
    files = {"sub/a.h": '#include "../u.h"', "u.h": GUARD + "inline auto at() { return __FILE__; }"}
    files["m.cpp"] = '#include "sub/a.h"\n#include "u.h"\nconst char *f() { return at(); }'
    project.write(files).compile("m.cpp", "-O0")
    proof = prove("m.cpp", "sub/a.h")
    assert (proof["verdict"], "__FILE__" in proof["reason"]) == ("removable", True)


@pytest.mark.parametrize("flags", ["-O2", "-O0 -m32", "-O2 -flto"])
def test_changed_code_names_a_symbol_of_the_same_size(project, prove, flags):
    code = '#ifndef WORD\n#define WORD "no"\n#endif\nint same(void) { return 1; }\n'
    code += "const char *word(void) { return WORD; }"
    through_hub(project, '#define WORD "ja"', code, flags, "m.c")
    assert prove("hub.h", "t.h")["reason"].endswith("it changes word")


@gcc_only
def test_an_error_has_the_line_that_the_user_sees(project, prove):
    project.write({"t.h": "struct T {};", "m.cpp": '#include "t.h"\n\nT t;'}).compile("m.cpp")
    assert prove("m.cpp", "t.h")["reason"].startswith("m.cpp:3:")
