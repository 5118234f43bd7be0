"""Code that no build compiles may need a header, and yet name nothing that it declares."""

import pytest
from reviews import BIG, ONCE

POINT = ONCE + "struct Point { int x; };\ntemplate <class T> struct Box { T get(); };\n"
KEPT = """#include "point.h"
struct Big;
typedef struct Big Alias;
Big *make();
Alias *make_alias();
void take(const Big &big);
void pass(Big *big);
struct Owner { Handle<Big> big; };
struct Viewer { Big *view(); int count(); };
Point origin();
int other();
"""


def blame(case, offer, code, name="t.cpp"):
    """Of taking big.h out of a.h, with the code in a test or in the file that is built."""
    files = {"point.h": POINT + "template <class T> struct Handle;\nnamespace n { int f(); }\n"}
    files |= {"big.h": f'{ONCE}#include "point.h"\n{offer}\n', name: f'#include "a.h"\n{code}\n'}
    files |= {"a.h": f'{ONCE}#include "big.h"\n#include "kept.h"\n', "kept.h": ONCE + KEPT}
    objection = case(files).objection("big.h")
    return objection.partition(" may need big.h for ")[2].partition(",")[0] or objection


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("void t() { delete make(); }", "make"),
        ("void t() { auto copy = *make_alias(); }", "make_alias"),
        ("Alias whole;", "Alias"),
        ('void t() { take("converted"); }', "take"),
        ("Owner owner;", "Owner"),
        ("void t(Viewer &v) { use_base(v.view()); }", "view"),
        ("int t(Viewer &v) { pass(0); return v.count() + other(); }", ""),
        ("int big = 1; int t() { return big; }", ""),
    ],
)
def test_a_class_that_is_only_declared_is_had_through_other_names(case, code, name):
    assert blame(case, "struct Big { ~Big(); };", code) == name


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("void t(Big *p) {\n#ifdef OTHER\ndelete p;\n#endif\n}", "p"),
        ("void t() { auto *p = make();\n#ifdef OTHER\ndelete p;\n#endif\n}", "p"),
        ("void t(Viewer &v) { delete v.view(); }", "view"),
        ("struct Base;\nBase *t(Big *p) { return (Base *)p; }", "p"),
        ("#define trace(x)\nvoid t() { trace(*make()); }", "make"),
        ("void t(Big *p) { pass(make());\n#ifdef OTHER\nother();\n#endif\n}", ""),
    ],
)
def test_so_it_is_where_the_compiler_would_not_object(case, code, name):
    assert blame(case, "struct Big { ~Big(); };", code, "m.cpp") == name


@pytest.mark.parametrize(
    ("offer", "code", "name"),
    [
        ("bool operator==(Point a, Point b);", "bool same = origin() == origin();", "origin"),
        ("bool operator==(Point a, Point b);", "int a = other();", ""),
        ("struct Own {};\nbool operator==(Own, Point);", "Point p;", ""),
        ("template <> struct Hash<Point> {};", "Set<Point> points;", "Point"),
        ("template <class T> T Box<T>::get() { return 1; }", "Box<int> box;", "Box"),
        ('int operator""_kb(unsigned long long);', "int size = 4_kb;", "_kb"),
        ("using namespace n;", "int a = f();", "f"),
        ("using namespace n;", "int a = n::f();", ""),
        ("using namespace std;", "string name;", "string"),
        ("namespace m = n;", "int a = m::f();", "m"),
        ("#undef SMALL", "int SMALL = 1, a = SMALL;", "SMALL"),
        ("int show(int);", "int show(char *s) { return show(*s); }", "show"),
        ("extern int level;", "void f(int level);\nint g() { return level; }", "level"),
        ("int level();", "int f(int level) { return level; }", ""),
        ("namespace o { struct Point {}; }", "o::Point p;", "Point"),
    ],
)
def test_what_a_header_adds_to_the_names_of_others(case, offer, code, name):
    assert blame(case, offer, code) == name


@pytest.mark.parametrize(
    "trait", ["{ using type = Big; }", "{ typedef Big type; }", ": Is<Big> {}"]
)
@pytest.mark.parametrize(
    ("code", "is_needed"),
    [("void t(Base *b) { cast<1>(b); }", True), ("void t(Base *b) { plain(b); }", False)],
)
def test_a_template_may_get_a_class_from_a_trait(case, trait, code, is_needed):
    files = {"a.h": '#include "big.h"\n#include "cast.h"\n', "t.cpp": f'#include "a.h"\n{code}\n'}
    files["big.h"] = '#include "by_id.h"\nstruct Big : Base {};\n'
    files["by_id.h"] = (
        ONCE + f"struct Base {{}};\nstruct Big;\ntemplate <> struct ById<1> {trait};\n"
    )
    files["cast.h"] = """#include "by_id.h"
void plain(Base *base);
template <int ID> auto cast(Base *base) { return static_cast<typename ById<ID>::type *>(base); }
"""
    assert ("t.cpp:2 may need big.h for cast" in case(files).objection("big.h")) == is_needed


@pytest.mark.parametrize(
    ("header", "code"),
    [
        ("new", "int *p = new (place) int;"),
        ("initializer_list", "void f() { for (int n : {1, 2}) {} }"),
        ("string.h", 'int a = _stricmp("a", "A");'),
        ("ostream", "void f() { out() << 1; }"),
    ],
)
def test_the_standard_library_has_such_needs_too(case, header, code):
    files = {"a.h": f'#include <{header}>\n#include "out.h"\n', "t.cpp": f'#include "a.h"\n{code}'}
    files["out.h"] = "#include <iosfwd>\nstd::ostream &out();\n"
    assert f"t.cpp:2 may need <{header}>" in case(files).objection(header)


def test_a_call_in_a_template_is_not_judged_by_the_compiler(case):
    files = {"a.h": '#include "big.h"\n'}
    files["m.cpp"] = '#include "a.h"\ntemplate <class T> int twice(T t) { return grow(t); }\n'
    assert "m.cpp:2 may need big.h for grow" in case(files).objection("big.h")


@pytest.mark.parametrize("user", ["a.h", "above.h"])
@pytest.mark.parametrize(
    ("code", "is_needed"),
    [
        ("inline int f() { return Box<int>().get(); }", True),
        ("inline int f() { return twice(1); }", True),
        ("inline int f(Point point) { return point.x; }", False),
    ],
)
def test_inline_code_that_no_build_links_keeps_the_bodies_it_calls(case, user, code, is_needed):
    files = {"point.h": POINT + "template <class T> T twice(T);\n", "m.cpp": '#include "above.h"\n'}
    files["big.h"] = "template <class T> T Box<T>::get() { return 1; }\n"
    files["big.h"] += "template <class T> T twice(T t) { return 2 * t; }\n"
    files |= {"a.h": '#include "point.h"\n#include "big.h"\n', "above.h": '#include "a.h"\n'}
    files[user] += code + "\n"
    assert case(files).objection("big.h").startswith(f"{user}:") == is_needed


@pytest.mark.parametrize(
    "text",
    [
        "#define GETTER(n) int get_##n(void)\nGETTER(red);\n",
        '#define X(n) get_##n,\nenum {\n#include "list.def"\n};\n',
    ],
)
def test_names_that_a_macro_makes(gcc_project, answer, text):
    files = {"big.h": text, "list.def": "X(red)\n"}
    files |= {"a.h": '#include "big.h"\n', "m.c": '#include "a.h"\n'}
    gcc_project.write(files | {"t.c": '#include "a.h"\nlong t = (long)get_red;\n'})
    found = answer("prove", "--build", gcc_project.compile("m.c").build, "--cut", "a.h", "big.h")
    assert "t.c:2 may need big.h for get_red" in found["proofs"][0]["warning"]


@pytest.mark.parametrize(
    ("inner", "added"),
    [
        ("struct Inner {};", "inner.h"),
        ("struct Inner { Size size; };", "big.h"),
        ('#ifndef INSIDE\n#error "Include big.h"\n#endif\nstruct Inner {};', "big.h"),
    ],
)
def test_only_a_header_that_stands_alone_is_added(case, inner, added):
    files = {"big.h": '#define INSIDE\ntypedef int Size;\n#include "inner.h"\n', "inner.h": inner}
    files |= {"a.h": '#include "big.h"\n', "t.cpp": '#include "a.h"\nInner inner;\n'}
    assert f'#include "{added}"' in case(files).moved("big.h")["t.cpp"]


def test_a_header_that_sets_up_the_system_headers_stays(case):
    files = {"a.h": '#include "big.h"\n', "big.h": "#ifdef _WIN32\n#define NOMINMAX\n#endif\n"}
    assert "configuration header" in case(files).objection("big.h")


@pytest.mark.parametrize(
    "files",
    [
        {"a.h": '#include "big.h"\nvoid f(Big *);\n', "t.c": '#include "a.h"\n'},
        {"a.h": '#ifdef __cplusplus\n#include "big.h"\nvoid f(Big *);\n#endif\n'},
    ],
    ids=["an alias in C", "under an #if"],
)
def test_no_declaration_is_made_that_c_would_misread(case, files):
    assert case(files | {"big.h": BIG + "typedef struct Big Big;\n"}).replaced("big.h") == []


@pytest.mark.parametrize(
    ("header", "code", "is_needed"),
    [
        ("sys/stat.h", "int t() { return status()->st_size; }", True),
        ("time.h", "int t(struct Link *link) { return link->opened->tm_year; }", True),
        ("zip.h", "int t() { return archive()->count; }", True),
        ("sys/stat.h", "int t(struct Link *link) { return link->opened->tm_year; }", False),
        ("time.h", "int t(struct Link *link) { return link->number; }", False),
    ],
)
def test_a_struct_of_the_system_is_had_through_other_names(case, header, code, is_needed):
    kept = "struct stat *status();\nstruct zip *archive();\n"
    kept += "struct Link { struct tm *opened; int number; };\n"
    files = {"a.h": f'{ONCE}#include <{header}>\n#include "kept.h"\n', "kept.h": ONCE + kept}
    files["t.cpp"] = f'#include "a.h"\n{code}\n'
    objection = case(files, system={"<zip.h>": "struct zip { int count; };"}).objection(header)
    assert bool(objection) == is_needed, objection


def test_an_object_may_be_handed_out_by_a_header_under_an_if(case):
    files = {"a.h": '#include "big.h"\n#ifndef FOR_DOCS\n#include "kept.h"\n#endif\n'}
    files |= {
        "kept.h": "class Big;\nusing Item = Big *;\n",
        "big.h": "struct Big { int weigh(); };\n",
    }
    files["t.cpp"] = '#include "a.h"\nint t() { return by_id<1>()->weigh(); }\n'
    assert "t.cpp:2 may need big.h for" in case(files).objection("big.h")
