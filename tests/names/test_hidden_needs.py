"""Code that needs a header in a way that its names do not show. No advice may break it."""

import os
import platform
import shutil
import subprocess

import pytest

from benchmarks.advice import followed

COMPILER = shutil.which("g++")
pytestmark = pytest.mark.skipif(not COMPILER, reason="g++ is not installed")

BIG = "struct Big { Big(int = 0); int *begin(), *end(); explicit operator bool(); int a, b; };\n"
FILLER = "// filler\n" * 100
INCLUDE = '#include "big.h"\n'


@pytest.fixture
def rows_of(checkout, answer):
    """Follows and compiles each row, and gives the advice for each include."""

    def run(header, user="", big=BIG, files=None, weight="lines"):
        idle = {f"idle{n}.cpp": '#include "a.h"\nint idle = small();\n' for n in range(3)}
        own = {"big.h": big + FILLER, "a.h": f"{header}\nint small();\n"}
        top = checkout(own | idle | {"user.cpp": f'#include "a.h"\n{user}\n'} | (files or {}))
        rows = answer("cuts", "--advice", "--weight", weight)["cuts"]
        command = [COMPILER, "-fsyntax-only", "-I.", "user.cpp", "idle0.cpp"]
        subprocess.run(command, cwd=top, check=True)
        for row in rows:
            with followed(top, row):
                subprocess.run(command, cwd=top, check=True)
        return {(row["source"], row["target"]): (row["advice"], row["add_to"]) for row in rows}

    return run


@pytest.mark.parametrize(
    ("code", "add_to"),
    [
        ("for (int n : get()) (void)n;", ["user.cpp"]),
        ("if (get()) return;", ["user.cpp"]),
        ("(void)sizeof(get());", ["user.cpp"]),
        ("auto& [a, b] = get();", ["user.cpp"]),
        ("throw get();", ["user.cpp"]),
        ("keep(&get());", []),
    ],
)
def test_a_reference_needs_its_class_unless_it_is_handed_over(rows_of, code, add_to):
    rows = rows_of(INCLUDE + "Big& get();\nvoid keep(void*);", f"void f() {{ {code} }}")
    assert rows["a.h", "big.h"] == ("declare", add_to)


@pytest.mark.parametrize(
    "code",
    [
        "inline void f(Big& big) { for (int n : big) (void)n; }",
        "inline void f() { try { throw 1; } catch (const Big& big) {} }",
        "inline void* f(Base* base) { return dynamic_cast<Big*>(base); }",
        "inline void* f(Base* base) { return static_cast<Big*>(base); }",
        "struct Maker : Base { Big* clone() override; };",
        "void f(const Big& big = {});",
    ],
)
def test_a_declaration_does_not_do_for_every_pointer(rows_of, code):
    base = {"base.h": "struct Base { virtual Base* clone(); };\n"}
    big = '#include "base.h"\n' + BIG.replace("Big {", "Big : Base {")
    rows = rows_of(f'#include "base.h"\n{INCLUDE}{code}', big=big, files=base)
    assert rows.get(("a.h", "big.h"), ("split",))[0] == "split"


@pytest.mark.parametrize(
    "code", ["using namespace lib::inner;", "namespace other = lib;", "using lib::operator+;"]
)
def test_a_namespace_needs_a_header_that_opens_it(rows_of, code):
    big = "namespace lib { namespace inner { int grow(); } struct S; int operator+(S&); }\n"
    assert rows_of(INCLUDE, code, big)["a.h", "big.h"] == ("move", ["user.cpp"])


@pytest.mark.parametrize("code", ["new (p) int(1);", "(void)typeid(p);"])
def test_a_keyword_may_need_a_standard_header(rows_of, code):
    rows = rows_of("#include <memory>", f"void f(void* p) {{ {code} }}")
    assert rows.get(("a.h", "<memory>"), ("move",))[0] == "move"


@pytest.mark.parametrize(
    ("header", "big"),
    [("", "int get_size();\n"), ("inline int get_size() { return Big().a; }\n", BIG)],
)
def test_a_pasted_name_keeps_its_header(rows_of, header, big):
    rows = rows_of(f"{INCLUDE}{header}#define GET(x) get_##x()", "int n = GET(size);", big)
    assert ("a.h", "big.h") not in rows


@pytest.mark.parametrize(("code", "is_listed"), [("FAIL()", False), ("LIMIT", True)])
def test_a_macro_may_lean_on_a_header_that_includes_its_own(rows_of, code, is_listed):
    files = {"macros.h": "#define FAIL() fail()\n#define LIMIT 1\n"}
    user = f'{INCLUDE}#include "macros.h"\nint n = {code};'
    rows = rows_of("", user, '#include "macros.h"\nint fail();\n', files)
    assert (("user.cpp", "big.h") in rows) == is_listed


def test_a_split_takes_doubtful_names_along(rows_of):
    big = f"{BIG}#define MAKE(name) int name();\nMAKE(grow)\n"
    header = INCLUDE + "inline void f(Big) {\n#ifdef EXACT\n  strange();\n#endif\n}"
    assert rows_of(header, "", big)["a.h", "big.h"] == ("split", [])


def test_a_friend_needs_no_header(rows_of):
    files = {"small.h": "struct Small { friend struct Big; };\n"}
    user = f'{INCLUDE}#include "small.h"\nSmall one;'
    assert ("user.cpp", "big.h") in rows_of("", user, f'#include "small.h"\n{BIG}', files)


def test_words_outside_a_call_are_not_pasted(rows_of):
    header = f"{INCLUDE}#define JOIN(a, b) a##b"
    rows = rows_of(header, "int get_, size, JOIN(one, two);", "int get_size();\n")
    assert rows["a.h", "big.h"] == ("remove", [])


@pytest.mark.parametrize("code", ["int NAMED(one) = 1;", "void NAMED(one)() {}", "int NAMED(a);"])
def test_a_macro_that_makes_a_declarator_keeps_its_header(rows_of, code):
    rows = rows_of(INCLUDE, code, "#define NAMED(x) lib_##x\n")
    assert rows["a.h", "big.h"] == ("move", ["user.cpp"])


@pytest.mark.parametrize(
    ("header", "code", "add_to"),
    [
        ("struct Pair { Big &a, &b; };", "void f(Pair& p) { std::swap(p.a, p.a); }", ["user.cpp"]),
        ("Big* make();", "std::shared_ptr<void> held(make());", ["user.cpp"]),
        ("Big* make();", "std::shared_ptr<void> held{make()};", ["user.cpp"]),
        ("Big* make();", "void f(std::shared_ptr<void> p) { p.reset(make()); }", ["user.cpp"]),
        (
            "Big* make();\ntemplate <class T> int size_of(int, T*) { return sizeof(T); }",
            "int f() { return size_of(1, make()); }",
            ["user.cpp"],
        ),
        ("Big* make();\nvoid keep(int, Big*);", "void f() { keep(1, make()); }", []),
    ],
)
def test_a_template_may_need_the_whole_of_what_it_is_given(rows_of, header, code, add_to):
    rows = rows_of(INCLUDE + header, f"#include <memory>\n#include <utility>\n{code}")
    assert rows["a.h", "big.h"] == ("declare", add_to)


@pytest.mark.parametrize(
    ("argument", "code"),
    [
        ("Id", "int f(Key key) { return save(key); }"),
        ("Id", "int f(User user) { return save(user.id); }"),
        ("int", "int f() { return save(1); }"),
        ("std::string", "int f(User user) { return save(user.name); }"),
    ],
)
def test_a_specialisation_is_needed_though_its_type_is_not_named(rows_of, argument, code):
    types = (
        "#include <string>\nstruct Id {};\nusing Key = Id;\n"
        "struct User { Id id; std::string name; };\ntemplate <class T> struct convert;\n"
        "template <class T> int save(const T& value) { return convert<T>::encode(value); }\n"
    )
    big = f"template <> struct convert<{argument}> {{ static int encode({argument}); }};\n"
    rows = rows_of(
        "", f'#include "id.h"\n{INCLUDE}{code}', '#include "id.h"\n' + big, {"id.h": types}
    )
    assert ("user.cpp", "big.h") not in rows


def test_a_specialisation_inside_std_needs_its_template(rows_of):
    header = (
        "#include <functional>\nstruct Id {};\nnamespace std { template <> struct hash<Id> {}; }"
    )
    assert ("a.h", "<functional>") not in rows_of(header)


def test_what_a_loop_calls_is_not_split_from_its_class(rows_of):
    header = INCLUDE + "struct Bag {};\ninline int* begin(Bag&) { return Big().begin(); }\n"
    header += "inline int* end(Bag&) { return Big().end(); }"
    assert ("a.h", "big.h") not in rows_of(header, "void f(Bag bag) { for (int n : bag) (void)n; }")


def test_an_examples_configuration_may_need_what_the_library_includes(checkout, answer):
    library = '#include "big.h"\n#include "lib.h"\nint run() { return LOG(); }\n'
    files = {"src/lib.c": library, "src/lib.h": '#include "lib_config.h"\nint run();\n'}
    files |= {
        "src/big.h": "int print();\n" + FILLER,
        "examples/a/lib_config.h": "#define LOG print\n",
    }
    checkout(files | {"examples/a/main.c": '#include "lib.h"\nint main() { return run(); }\n'})
    rows = answer("cuts", "--advice", "--weight", "lines")["cuts"]
    assert ("src/lib.c", "src/big.h", "remove") not in [
        (row["source"], row["target"], row["advice"]) for row in rows
    ]


@pytest.fixture
def advised(checkout, answer):
    def run(files):
        checkout(files)
        rows = answer("cuts", "--advice", "--weight", "files")["cuts"]
        return {(row["source"], row["target"]): row["advice"] for row in rows}

    return run


@pytest.mark.parametrize(
    ("header", "code"),
    [
        ("<assert.h>", 'static_assert(1, "");'),
        ("<wchar.h>", "int width(const wchar_t*);"),
        ("<uchar.h>", "char16_t letter;"),
        ("<threads.h>", "static thread_local int count;"),
    ],
)
@pytest.mark.parametrize(("name", "is_needed"), [("a.c", True), ("a.cpp", False)])
def test_c_gets_some_keywords_from_headers(advised, header, code, name, is_needed):
    rows = advised({name: f"#include {header}\n{code}\n"})
    assert ((name, header) not in rows) == is_needed


@pytest.mark.parametrize(
    "big",
    [
        '#include "space.h"\nENTER\nstruct Big {};\nLEAVE\n',
        "#define BEGIN_NAMESPACE QT_PART\nBEGIN_NAMESPACE\nstruct Big {};\n",
        "// #define LIB_BEGIN\nLIB_BEGIN\nstruct Big {};\nLIB_END\n",
        "LIB_BEGIN\nstruct Big {};\nLIB_END\n",
        "#if NEW\nnamespace v2 {\n#else\nnamespace v1 {\n#endif\nstruct Big {};\n}\n",
        "#define Big Big_v2\nstruct Big {};\n",
    ],
)
def test_a_class_is_declared_only_where_its_whole_name_is_plain(advised, big):
    files = {"a.h": INCLUDE + "void clear(Big*);\n", "a.cpp": '#include "a.h"\nint a = clear(0);\n'}
    files |= {"space.h": "#define ENTER namespace lib {\n#define LEAVE }\n"}
    assert advised(files | {"big.h": "struct Big {};\n"})["a.h", "big.h"] == "declare"
    assert advised(files | {"big.h": big}).get(("a.h", "big.h")) != "declare"


@pytest.mark.parametrize(
    ("name", "code", "big"),
    [
        ("a.cpp", "const int sizes[2] = {1, 2};", "extern const int sizes[2];"),
        ("a.c", "int a;", "#ifndef EXTERN\n#define EXTERN extern\n#endif\nEXTERN int verbose;"),
        ("a.c", "int a;", "const char font[] = {0, 1};"),
        ("a.cpp", "", "int declared();"),
        ("a.cpp", "int a;", "template <class T> struct M {};\ntemplate struct M<int>;"),
        ("a.c", "int a;", "#define OPTION(name) int option_##name\nOPTION(verbose);"),
        ("a.cpp", "int a;", "#define APP() START()\n#define START() int main() {}\nAPP()"),
        ("a.cpp", "int a;", "TEST(Shared, Works) {}"),
        ("a.cpp", "int a;", 'struct Png { static inline const bool known = add("png"); };'),
    ],
)
def test_an_include_stays_if_the_object_file_would_change(advised, name, code, big):
    assert advised({name: INCLUDE + code + "\n", "big.h": big + "\n"}) == {}


def test_a_macro_that_only_declares_keeps_no_include(advised):
    big = "#define OPTION(name) extern int option_##name\nOPTION(verbose);\n"
    assert advised({"a.c": INCLUDE + "int a;\n", "big.h": big}) == {("a.c", "big.h"): "remove"}


def test_a_split_takes_nothing_from_under_a_pragma(rows_of):
    header = INCLUDE + "#pragma GCC diagnostic push\ninline int f(Big big) { return 0; }\n"
    assert ("a.h", "big.h") not in rows_of(header + "#pragma GCC diagnostic pop", "int n = f({});")


@pytest.mark.parametrize(
    "test", ["#ifndef _WIN32", "#if __cplusplus >= 201103L", "#ifdef _WIN32\n#else"]
)
@pytest.mark.parametrize(
    ("header", "use"),
    [("<mutex>", "std::mutex lock;"), ("<unistd.h>", "int input = STDIN_FILENO;")],
)
def test_a_system_header_under_an_if_serves_the_files_above(rows_of, test, header, use):
    rows = rows_of(f"{test}\n#include {header}\n#endif", use)
    assert rows.get(("a.h", header), ("move",))[0] == "move"


@pytest.mark.parametrize(
    ("later", "leaning"), [('"big.h"', "Big leaning();"), ("<stdio.h>", "FILE* leaning();")]
)
def test_an_include_that_comes_later_does_not_serve_an_earlier_header(rows_of, later, leaning):
    files = {
        "a.h": f"#pragma once\n#include {later}\nint small();\n",
        "big.h": "#pragma once\n" + BIG + FILLER,
        "leaning.h": leaning,
    }
    rows = rows_of("", f'#include "leaning.h"\n#include {later}\n', files=files)
    assert rows.get(("user.cpp", "a.h"), ("move",))[0] == "move"
    assert rows.get(("a.h", later.strip('"')), ("move",))[0] == "move"


@pytest.mark.parametrize("code", ["Big early;", "#if !HAS_BIG\n#error\n#endif"])
def test_an_include_does_not_serve_the_lines_above_it(rows_of, code):
    big = f"#pragma once\n#define HAS_BIG 1\n{BIG}"
    rows = rows_of(INCLUDE, f"{code}\n{INCLUDE}", big=big)
    assert rows["a.h", "big.h"] == ("move", ["user.cpp"])


@pytest.mark.parametrize(
    "files",
    [
        {"big.h": "#define T Made\ntypedef int T;\n#undef T\n"},
        {"big.h": '#define T Made\n#include "impl.h"\n#undef T\n', "impl.h": "struct T {};\n"},
        {"big.h": "struct T {};\n", "user.cpp": '#define T Made\n#include "a.h"\nMade made;\n'},
    ],
)
def test_a_macro_that_stands_for_a_name_declares_that_name(rows_of, files):
    rows = rows_of(INCLUDE, "Made made;", files=files | {"big.h": files["big.h"] + FILLER})
    assert rows.get(("a.h", "big.h"), ("move",))[0] == "move"


def test_a_header_that_chooses_its_own_include_by_an_if_gets_no_other(rows_of):
    choosing = "#if defined A\n#elif defined B\n#include <atomic>\n#endif\n"
    files = {"count.h": choosing + "#ifdef B\nstd::atomic<int> count();\n#endif\n"}
    rows = rows_of("#include <atomic>", '#include "count.h"\n', files=files)
    assert all("count.h" not in add_to for _, add_to in rows.values())


def test_no_include_is_added_ahead_of_a_test_of_its_macro(rows_of):
    files = {
        "early.h": "#ifdef HAS_BIG\n#error\n#endif\n",
        "user.cpp": '#include "early.h"\n#include "a.h"\nBig big;\n',
    }
    rows = rows_of(INCLUDE, big=f"#define HAS_BIG\n{BIG}", files=files)
    assert ("a.h", "big.h") not in rows


@pytest.mark.parametrize(
    "files",
    [
        {"early.h": f"#define SIZE sizeof(Big)\nint early[SIZE];\n{INCLUDE}"},
        {
            "macros.h": "#define INNER sizeof(Big)\n#define SIZE INNER\n",
            "early.h": f'#include "macros.h"\nint early[SIZE];\n{INCLUDE}',
        },
    ],
)
def test_a_name_in_a_macro_is_needed_where_the_macro_is_used(rows_of, files):
    rows = rows_of(INCLUDE, '#include "early.h"\n', big=f"#pragma once\n{BIG}", files=files)
    assert rows.get(("a.h", "big.h"), ("move",))[0] == "move"
    assert rows.get(("user.cpp", "a.h"), ("move",))[0] == "move"


@pytest.mark.parametrize("is_defined_later", [False, True])
def test_an_if_is_not_copied_past_a_header_that_changes_its_macro(rows_of, is_defined_later):
    files = {"later.h": "#define SMALL\n" if is_defined_later else "#define OTHER\n"}
    rows = rows_of(f"#ifndef SMALL\n{INCLUDE}#endif", '#include "later.h"\nBig big;', files=files)
    assert (("a.h", "big.h") in rows) != is_defined_later


def test_no_system_header_is_added_ahead_of_a_test_of_its_macro(rows_of):
    files = {
        "early.h": "#ifdef EOF\n#error\n#endif\n",
        "user.cpp": '#include "early.h"\n#include "a.h"\nFILE* file;\n',
    }
    assert ("a.h", "<stdio.h>") not in rows_of("#include <stdio.h>", files=files)


def test_a_pointer_to_a_stream_needs_its_class_to_become_one_to_its_base(rows_of):
    code = "struct Log { std::ostringstream* text; std::ostream* out() { return text; } };"
    rows = rows_of(f"#include <iosfwd>\n#include <ostream>\n#include <sstream>\n{code}")
    assert rows.get(("a.h", "<sstream>"), ("split",))[0] == "split"


@pytest.mark.parametrize("start", ["inline ", ""])
def test_no_split_takes_away_a_definition_that_others_link_to(rows_of, start):
    files = {
        "body.h": f"{INCLUDE}struct Other {{}};\n{start}int trace() {{ return Big().a; }}\n",
        "idle0.cpp": '#include "body.h"\nOther other;\n',
    }
    rows = rows_of("", "int trace();\nint n = trace();", files=files)
    assert (("body.h", "big.h") in rows) == bool(start)


def test_a_new_header_finds_the_old_one_from_its_own_folder(checkout, answer):
    files = {
        "tests/util/u.h": f"#pragma once\n{INCLUDE}int plain();\nstruct Sub {{ Big big; }};\n",
        "tests/util/big.h": BIG + FILLER,
        "tests/a.cpp": '#include "util/u.h"\nSub sub;\n',
        **{f"tests/{name}.cpp": '#include "util/u.h"\nint n = plain();\n' for name in "bc"},
    }
    top = checkout(files)
    (row,) = answer("cuts", "--advice", "--weight", "lines")["cuts"]
    with followed(top, row):
        subprocess.run([COMPILER, "-fsyntax-only", "tests/a.cpp"], cwd=top, check=True)


@pytest.mark.parametrize("name", ["lines.h", "outer.h"])
def test_no_include_is_added_to_a_file_that_is_pasted_into_a_function(rows_of, name):
    files = {"lines.h": "n += first()->a;\n", "outer.h": '#include "lines.h"\n'}
    user = f'void f(int n) {{\n#include "{name}"\n}}'
    big = f"#pragma once\nnamespace other {{}}\n{BIG}"
    rows = rows_of(INCLUDE + "Big* first();", user, big=big, files=files)
    assert all("lines.h" not in add_to for _, add_to in rows.values())


def test_an_include_that_gives_a_value_stays(rows_of):
    files = {"idle0.cpp": 'const int table[] =\n#include "table.h"\n', "table.h": "{1, 2};\n"}
    assert ("idle0.cpp", "table.h") not in rows_of("", files=files)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="these headers are x86's")
@pytest.mark.parametrize(
    ("header", "code"),
    [("<cpuid.h>", "int n = __get_cpuid_max(0, 0);"), ("<emmintrin.h>", "__m128i value;")],
)
def test_a_compilers_header_is_used_by_its_reserved_names(rows_of, monkeypatch, header, code):
    monkeypatch.setenv("PATH", os.path.dirname(COMPILER))
    files = {"idle0.cpp": f"#include <stdio.h>\n#include {header}\n{code}\n"}
    rows = rows_of("", files=files, weight="bytes")
    assert rows["idle0.cpp", "<stdio.h>"] == ("remove", [])
    assert ("idle0.cpp", header) not in rows


@pytest.mark.parametrize("printed", ["a.h", "stdio.h"])
def test_a_header_that_a_generated_source_file_reads_keeps_its_includes(rows_of, printed):
    files = {
        "make.py": f"print('#include \"{printed}\"')\n",
        "Makefile": "made.cpp: make.py\n\tpython3 make.py > $@\n",
    }
    assert (("a.h", "big.h") in rows_of(INCLUDE, files=files)) == (printed != "a.h")


@pytest.mark.parametrize("code", ["int n = min_long(1);", "int n = other();"])
def test_calls_of_macros_with_no_semicolon_hide_no_name(rows_of, code):
    macro = "#define {0}_def(T) inline T {0}_##T(T a) {{ return a; }}\n{0}_def({1})\n"
    big = macro.format("max", "int") + macro.format("min", "long") + "int other(void);\n"
    rows = rows_of(INCLUDE, code, big=big)
    assert rows.get(("a.h", "big.h"), ("move",))[0] == "move"


def test_a_fallback_in_another_branch_does_not_stand_in_for_the_header(rows_of):
    choice = "#ifndef _MSC_VER\n#include <stdint.h>\n#else\ntypedef unsigned uint32_t;\n#endif\n"
    files = {"idle0.cpp": choice + "uint32_t n;\n"}
    assert ("idle0.cpp", "<stdint.h>") not in rows_of("", files=files)


@pytest.mark.parametrize(
    "code",
    [
        "using namespace std::chrono_literals;\nauto pause = 5ms;",
        "using namespace std;\nauto pause = 5ms;",
        "std::chrono::seconds pause(5);",
    ],
)
def test_a_namespace_may_come_by_way_of_another_standard_header(rows_of, code):
    rows = rows_of("#include <thread>", code)
    assert rows.get(("a.h", "<thread>"), ("move",))[0] == "move"


@pytest.mark.parametrize("readers", [0, 10])
def test_a_later_include_does_not_serve_a_macro_that_a_header_calls(rows_of, readers):
    files = {f"more{n}.cpp": '#include "a.h"\n' for n in range(readers)}
    files["macros.h"] = "#define SIZE sizeof(Big)\n"
    files["user.cpp"] = f'#include "macros.h"\n#include "a.h"\n{INCLUDE}'
    files["idle0.cpp"] = ""
    assert ("a.h", "big.h") not in rows_of(f"{INCLUDE}int early[SIZE];", files=files)


@pytest.mark.parametrize(
    ("rest", "is_listed"), [("", False), ("@CODE@\n", False), ("int version = @VERSION@;\n", True)]
)
def test_a_header_keeps_its_includes_for_a_template_that_gets_more_code(rows_of, rest, is_listed):
    files = {"made.cpp.in": f'#include "a.h"\n{rest}'}
    assert (("a.h", "big.h") in rows_of(INCLUDE, files=files)) == is_listed


@pytest.mark.parametrize("name", ["restrict", "final"])
def test_a_function_may_be_named_as_a_keyword_of_another_place(rows_of, name):
    files = {"user.cpp": f"{INCLUDE}int n = {name}(1);\n"}
    rows = rows_of("", big=f"inline int {name}(int a) {{ return a; }}\n", files=files)
    assert ("user.cpp", "big.h") not in rows


@pytest.mark.parametrize(("macro", "is_listed"), [("extern", False), ("open", False), ("X", True)])
def test_no_header_is_moved_below_a_macro_of_its_words(rows_of, macro, is_listed):
    files = {
        "lib.h": 'extern "C" { int open(void); }\n',
        "prefs.h": '#include "lib.h"\nextern int pref;\n',
        "user.cpp": f'{INCLUDE}#define {macro}\n#include "prefs.h"\nint n = pref;\n',
    }
    rows = rows_of("", big=f'#include "lib.h"\n{BIG}', files=files)
    assert (("user.cpp", "big.h") in rows) == is_listed


def test_a_macro_that_follows_a_cast_needs_the_whole_class(rows_of):
    rows = rows_of(f"{INCLUDE}#define PORT (*(volatile struct Big *)16)")
    assert rows["a.h", "big.h"] == ("split", [])  # and not "declare"


@pytest.mark.parametrize("name", ["strcasestr", "strstr"])
def test_a_namesake_in_a_namespace_does_not_stand_in_for_the_systems(rows_of, monkeypatch, name):
    monkeypatch.setenv("PATH", os.path.dirname(COMPILER))
    big = f"namespace util {{ const char *{name}(const char *, const char *); }}\n"
    code = f'{INCLUDE}#include <cstring>\nbool same = {name}("a", "b") == util::{name}("a", "b");\n'
    rows = rows_of("", big=big, files={"user.cpp": code}, weight="bytes")
    assert ("user.cpp", "<cstring>") not in rows


def test_no_part_of_the_systems_headers_is_moved_below_a_macro_of_a_keyword(rows_of):
    user = f"{INCLUDE}#define extern\n#include <ostream>\nstd::ostream *out;\n"
    rows = rows_of("", big=f"#include <iostream>\n{BIG}", files={"user.cpp": user})
    assert ("user.cpp", "big.h") not in rows


def test_another_headers_using_directive_does_not_stand_in_for_a_using_declaration(rows_of):
    user = f"{INCLUDE}#include <atomic>\natomic<int> count;\n"
    files = {"user.cpp": user, "apart.h": "using namespace std;\n"}
    rows = rows_of("", big="#include <atomic>\nusing std::atomic;\n", files=files)
    assert ("user.cpp", "big.h") not in rows


@pytest.mark.parametrize(
    "more",
    [
        {"CMakeLists.txt": "target_precompile_headers(other PRIVATE all.h)\n"},
        {"maybe.h": '#ifdef WITH_ALL\n#include "all.h"\n#endif\n'},
    ],
    ids=["forced", "conditional"],
)
def test_a_header_that_may_be_read_does_not_give_a_pasted_name(rows_of, more):
    user = f'{INCLUDE}#include "maybe.h"\n#define KEY(name) KEY_##name\nint key = KEY(SPACE);\n'
    files = {"user.cpp": user, "all.h": INCLUDE, "maybe.h": ""} | more
    rows = rows_of("", big="enum Key { KEY_SPACE };\n", files=files)
    assert ("user.cpp", "big.h") not in rows


def test_a_kept_header_may_lean_on_the_cut_one_though_it_includes_the_name_under_an_if(rows_of):
    files = {
        "count.h": f"#pragma once\ntypedef int Count;\n{FILLER}",
        "leans.h": '#pragma once\n#ifdef ALONE\n#include "count.h"\n#endif\nCount total();\n',
        "user.cpp": f'{INCLUDE}#include "leans.h"\nint n = total();\n',
    }
    rows = rows_of("", big='#include "count.h"\n#include "leans.h"\n', files=files)
    assert ("user.cpp", "big.h") not in rows
