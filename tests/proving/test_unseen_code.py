"""Code that no build compiles may use a header in ways that nothing on this machine shows."""

import pytest
from reviews import BIG, ONCE

POINT = ONCE + "struct Point { int x; };\nenum Flags { ONE };\n"


def on_windows(code):
    return f'#include "a.h"\n#ifdef _WIN32\n{code}\n#endif\n'


@pytest.mark.parametrize("moves", [False, True])
@pytest.mark.parametrize(
    ("header", "code", "name"),
    [
        ("fcntl.h", "#ifdef _WIN32\nint f(int n) { return n & O_BINARY; }\n#endif", "O_BINARY"),
        ("fcntl.h", "#ifndef O_BINARY\n#define O_BINARY 0\n#endif", "O_BINARY"),
        ("fcntl.h", "#ifndef _WIN32\n#define O_BINARY 0\n#endif\nint n = O_BINARY;", "O_BINARY"),
        ("string", "#ifdef _WIN32\nint n = _stricmp(0, 0);\n#endif", "_stricmp"),
        ("sys/stat.h", "#ifdef _WIN32\nstruct _stat status;\n#endif", "_stat"),
        ("netinet/tcp.h", "#ifdef __FreeBSD__\nint n = TCP_NOPUSH;\n#endif", "TCP_NOPUSH"),
        ("signal.h", "#ifdef SIGINFO\n#endif", "SIGINFO"),
        ("cerrno", "#ifdef EFTYPE\n#endif", "EFTYPE"),
        ("sys/param.h", "#if defined(BSD)\n#endif", "BSD"),
        ("sys/param.h", "#if __FreeBSD_version > 9\n#endif", "__FreeBSD_version"),
        ("stdlib.h", "#ifdef _WIN32\nerrno_t error;\n#endif", "errno_t"),
    ],
)
def test_a_system_header_may_have_more_names_elsewhere(case, header, code, name, moves):
    files = {"a.h": f"#include <{header}>\n", "m.cpp": f'#include "a.h"\n{code}\n'}
    made = case(files, system={f"<{header}>": "int here;"})
    assert f"may need <{header}> for {name}" in made.objection(header, moves=moves)


@pytest.mark.parametrize(
    "code",
    [
        "#if defined(_WIN32) || defined(__APPLE__) || HAVE_ZIP || !defined(NDEBUG)\nint n;\n#endif",
        "#ifdef _WIN32\n#define MODE 1\n#else\n#define MODE 2\n#endif\nint n = MODE;",
        "#define APP_VERSION 1\n#ifdef APP_TRACE\n#endif",
        "#ifdef _WIN32\nvoid *f(void *p, Own own) { return own.size ? p : 0; }\n#endif",
        "#ifdef _WIN32\n#define API(type) __declspec(dllexport) type\n#endif",
        "#ifdef _WIN32\n#include <fcntl.h>\nint n = O_BINARY;\n#endif",
    ],
)
def test_but_not_those_whose_owner_is_known(case, code):
    files = {"a.h": "#include <fcntl.h>\nstruct Own {};\n", "m.cpp": f'#include "a.h"\n{code}\n'}
    assert case(files).objection("fcntl.h") == ""


def test_a_stand_in_may_have_a_header_of_its_own(case):
    files = {"a.h": "#include <fcntl.h>\n", "o.h": "#ifndef O_TEXT\n#define O_TEXT 0\n#endif\n"}
    files["m.cpp"] = '#include "a.h"\n#include "o.h"\nint n = O_TEXT;\n'
    assert "may need <fcntl.h> for O_TEXT" in case(files).objection("fcntl.h")


def test_a_header_is_not_moved_under_one_branch_if_the_other_may_need_it(case):
    code = on_windows("int n = _getpid();\n#else\nint n = getpid();")
    made = case({"a.h": "#include <unistd.h>\n", "m.cpp": code})
    assert "may need <unistd.h> for _getpid" in made.objection("unistd.h", moves=True)


@pytest.mark.parametrize(
    ("offer", "code"),
    [
        ("template <class T> bool operator!=(const T &a, const T &b);", "bool b = at() != at();"),
        ("template <class E> If<E> operator|(E a, E b) { return a; }", "int n = ONE | ONE;"),
        ("bool operator<(const auto &a, const auto &b);", "bool b = at() < at();"),
        ("template <class A, class B> struct std::hash<std::pair<A, B>> {};", "Set<Key> keys;"),
        ("template <> struct hash<pair<Point, Flags>> {};", "Set<pair<Point, Flags>> keys;"),
        ("int *begin(Point &);\nint *end(Point &);", "void f() { for (int n : at()) {} }"),
        ("using namespace std::literals;", "auto time = 10ms;"),
        ("using namespace std::chrono;", "auto time = seconds(1);"),
        ("int get_red();", "int n = GET(red)();"),
        ("int red32();", "int n = JOIN(red, 32)();"),
        ("#define ALL int get_red();\nALL\nint last();", "int n = get_red();"),
        ("DECLARE(red);", "int n = get_red();"),
        ("extern int NAME_OF(red);", "int n = red_count;"),
        ("#ifdef _WIN32\nFLAG_OPERATORS(Flags)\n#endif", "int n = ONE | ONE;"),
    ],
)
def test_a_use_may_name_nothing_that_the_header_is_seen_to_declare(case, offer, code):
    macros = "#define GLUE(a, b) a##b\n#define JOIN(a, b) GLUE(a, b)\n#define GET(n) get_##n\n"
    files = {"point.h": POINT + macros, "big.h": f'#include "point.h"\n{offer}\n'}
    files["a.h"] = '#include "point.h"\n#include "big.h"\nPoint at();\n'
    assert "big.h" in case(files | {"m.cpp": on_windows(code)}).objection("big.h")


@pytest.mark.parametrize(
    "offer",
    [
        "template <class T> struct Own {};\ntemplate <class T> bool operator==(Own<T>, T);",
        "struct Own {};\nvoid swap(Own &, Own &);",
        "int get_blue();",
    ],
)
def test_what_is_for_other_names_is_no_such_use(case, offer):
    files = {"big.h": offer, "a.h": '#include "big.h"\n#define GET(n) get_##n\nint get_red();\n'}
    assert case(files | {"m.cpp": on_windows("int n = GET(red)();")}).objection("big.h") == ""


@pytest.mark.parametrize(
    ("header", "literal"),
    [("chrono", "10ms"), ("chrono", "1.5h"), ("complex", "2.0i"), ("string_view", '"a"sv')],
)
def test_a_standard_literal_needs_its_header(case, header, literal):
    code = on_windows(f"using namespace std::literals;\nauto value = {literal};")
    made = case({"a.h": f"#include <{header}>\n", "m.cpp": code})
    assert f"may need <{header}>" in made.objection(header)


@pytest.mark.parametrize(
    "files",
    [
        {"t.cpp": '#define IMPL "a.h"\n#include IMPL\nBig big;\n'},
        {"t.cpp": '#include "p.h"\n#include IMPL\nBig big;\n', "p.h": '#define IMPL "a.h"\n'},
        {"t.cpp": "#include IMPL\nBig big;\n"},
        {"t.cpp.in": '#include "a.h"\nBig big;\n'},
        {"t.cpp": '#include "made.h"\nBig big;\n', "made.h.in": '#include "a.h"\n'},
        {"t.y": '%{\n#include "a.h"\nBig big;\n%}\n'},
    ],
)
def test_users_are_found_behind_a_macro_and_in_a_template(case, files):
    assert "may need big.h for Big" in case({"a.h": '#include "big.h"\n'} | files).objection(
        "big.h"
    )


@pytest.mark.parametrize(("name", "line"), [("t.cpp", "IMPL"), ("t.cpp.in", '"a.h"')])
def test_such_a_user_gets_no_include(case, name, line):
    made = case({"a.h": '#include "big.h"\n', name: f"#include {line}\nBig big;\n"})
    assert f"{name}:2 may need big.h" in made.objection("big.h", moves=True)


@pytest.mark.parametrize(
    ("written", "added"), [('"../a.h"', '"../big.h"'), ('"a.h"', '"big.h"'), ("<a.h>", "<big.h>")]
)
def test_an_added_include_is_found_as_the_files_others_are(case, written, added):
    made = case({"a.h": '#include "big.h"\n', "test/t.c": f"#include {written}\nBig big;\n"})
    assert f"#include {added}\n" in made.moved("big.h")["test/t.c"]


@pytest.mark.parametrize("cut", ["fwd.h", "big.h"])
def test_no_class_is_declared_by_hand_that_has_a_forward_header(case, cut):
    files = {"a.h": f'#include "{cut}"\nvoid f(Big *);\n', "fwd.h": ONCE + "struct Big;\n"}
    assert case(files).replaced(cut) == []


@pytest.mark.parametrize(
    "rule",
    [
        {"CMakeLists.txt": "configure_file(a.h inc/lib/pub.h COPYONLY)\n"},
        {"CMakeLists.txt": "add_custom_command(OUTPUT pub.h\n  COMMAND cp ${here}/a.h pub.h)\n"},
        {"meson.build": "configure_file(input: 'a.h', output: 'pub.h', copy: true)\n"},
        {"Makefile": "PUB = out/pub.h\n$(PUB): a.h\n\t(echo '/* made */'; cat $<) > $@\n"},
    ],
)
def test_a_header_that_a_rule_copies_is_not_edited(case, rule):
    made = case({"a.h": '#include "big.h"\n'} | rule)
    assert "the build copies a.h to pub.h" in made.objection("big.h")


@pytest.mark.parametrize(("copy", "is_edited"), [("/* made */\n@", False), ("int other;\n", True)])
def test_nor_is_one_whose_copy_lies_in_the_build_folder(case, copy, is_edited):
    text = '#include "big.h"\nint a();\n'
    files = {"a.h": text, "b/CMakeCache.txt": "", "b/inc/pub.h": copy.replace("@", text)}
    made = case(files | {"big.h": BIG, "Makefile": "m.o: m.cpp a.h big.h\n\tcc -c m.cpp\n"})
    made.project.build_folders = [str(made.top / "b")]
    assert (made.objection("big.h") == "") == is_edited
