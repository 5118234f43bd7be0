"""Every verdict, from the real compilers. The project must be unchanged afterwards."""

import subprocess

import pytest

from projects import GUARD, Project, gcc_only, require, through_hub


def test_removable(project, prove):
    through_hub(project, "int unused();", "int line() { return __LINE__; }\nauto f = __FILE__;")
    proof = prove("hub.h", "t.h")
    assert (proof["verdict"], proof["line"], proof["saves"], proof["add_to"]) == (
        *("removable", 2, len("intunused();"), []),
    )
    assert "in build" in proof["reason"]


def test_needed_gives_the_first_error(project, prove):
    through_hub(project, "struct T {};", "")
    project.write({"hub.h": GUARD + '#include "t.h"\nT hub();\n'})
    proof = prove("hub.h", "t.h")
    assert (proof["verdict"], proof["reason"][:17]) == ("needed", "hub.h:3:1: error:")


def test_a_header_that_compiled_alone_must_still(project, prove):
    through_hub(project, "struct T {};", "", before='#include "t.h"\n')
    project.write({"hub.h": GUARD + '#include "t.h"\nT hub();\n'})
    assert prove("hub.h", "t.h")["verdict"] == "needed"
    project.write({"hub.h": GUARD + '#include "t.h"\n', "up.h": '#include "hub.h"\nT up();\n'})
    project.write({"m.cpp": '#include "t.h"\n#include "up.h"\n'})
    assert prove("hub.h", "t.h")["add_to"] == ["up.h"]


def test_a_header_that_never_compiled_alone_need_not(project, prove):
    through_hub(project, "int unused();", "", before="struct Before {};\n")
    project.write({"hub.h": GUARD + '#include "t.h"\nBefore hub();\n'})
    assert prove("hub.h", "t.h")["verdict"] == "removable"


def test_movable_lists_the_files_and_what_is_left(project, prove):
    through_hub(project, "struct T {};", "T t; int line() { return __LINE__; }")
    project.write(dict.fromkeys(["n.cpp", "o.cpp"], '#include "hub.h"\n')).compile("n.cpp o.cpp")
    proof = prove("hub.h", "t.h")
    assert (proof["verdict"], proof["add_to"]) == ("movable", ["m.cpp"])
    assert proof["saves"] == 2 * len("structT{};")


def test_an_error_inside_a_system_template_is_the_users_of_it(project, prove):
    code = "#include <memory>\nstruct T;\nvoid drop(std::unique_ptr<T> &p) { p.reset(); }"
    through_hub(project, "struct T {};", code)
    assert prove("hub.h", "t.h")["add_to"] == ["m.cpp"]


CHANGES = {
    "configuration macro": ("#define FAST", "#ifdef FAST\nint v = 1;\n#else\nint v = 2;\n#endif"),
    "overload": ("int f(int);", "int f(long);\nint g() { return f(1); }"),
    "specialisation": (
        "template <class> struct S { static const int v = 1; };\n"
        "template <> struct S<int> { static const int v = 2; };\n#define HAS_S",
        "#ifndef HAS_S\ntemplate <class> struct S { static const int v = 1; };\n#endif\n"
        "int g() { return S<int>::v; }",
    ),
    "packing": ("#pragma pack(1)", "struct P { char c; int i; };\nint size = sizeof(P);"),
    "static registration": ("int enrol();\nstatic int enrolled = enrol();", ""),
    "incomplete delete": ("struct T { ~T(); };", "struct T;\nvoid drop(T *t) { delete t; }"),
}


@pytest.mark.parametrize("level", ["-O0", "-O2 -flto -g"])
@pytest.mark.parametrize("kind", CHANGES)
def test_changed_code(project, prove, kind, level):
    through_hub(project, *CHANGES[kind], flags=level)
    proof = prove("hub.h", "t.h")
    assert (proof["verdict"], "m.cpp" in proof["reason"]) == ("changes-code", True)


def test_what_O0_keeps_unused_is_no_change(project, prove):
    unused = "static const int k = 3;\nstatic int unused() { return k; }\n#include <tuple>"
    through_hub(project, unused, "int f() { return 1; }", flags="-O0 -g")
    assert prove("hub.h", "t.h")["verdict"] == "removable"


def test_code_that_only_O0_has_is_compared_too(project, prove):
    code = "#if !defined __OPTIMIZE__ && defined SLOW\nint slow = 1;\n#endif"
    through_hub(project, "#define SLOW", code, flags="-O0")
    assert prove("hub.h", "t.h")["verdict"] == "changes-code"


def test_a_cut_must_hold_in_every_build(project, prove, incmap):
    code = '#include <cassert>\n#include "t.h"\nvoid f() { assert(valid()); }\n'
    project.write({"m.cpp": code, "t.h": "bool valid();"}).compile("m.cpp", "-O2 -DNDEBUG")
    project.compile("m.cpp", "-O0", build="debug")
    assert prove("m.cpp", "t.h")["verdict"] == "removable"
    assert "NDEBUG hides" in incmap("prove", "--build", project.build).out
    proof = prove("m.cpp", "t.h", "--build", project.top / "debug")
    assert (proof["verdict"], proof["reason"][-10:]) == ("needed", "(in debug)")


@pytest.mark.parametrize("flags", ["-O2", "-O2 -w", "-O2 -Wno-implicit-function-declaration"])
def test_an_implicit_declaration_in_c_is_an_error(project, prove, flags):
    files = {"m.c": '#include "t.h"\nint g(void) { return f(); }\n', "t.h": "int f();"}
    project.write(files).compile("m.c", flags)
    assert prove("m.c", "t.h")["verdict"] == "needed"


@pytest.mark.parametrize("is_absolute", [False, True])
def test_a_precompiled_header_gives_no_false_pass(project, prove, is_absolute):
    through_hub(project, "struct T {};", "T t;")
    hub = project.top / "hub.h" if is_absolute else "../hub.h"
    project.write({"build/pch.h": f'#pragma GCC system_header\n#include "{hub}"\n'})
    command = [project.compiler, "-O2", "-xc++-header", "pch.h", "-o", "pch.h.gch"]
    subprocess.run(command, cwd=project.build, check=True)
    project.entries.clear()
    project.compile("m.cpp", f"-O2 -Winvalid-pch -include {project.build}/pch.h")
    assert prove("hub.h", "t.h")["add_to"] == ["m.cpp"]


@gcc_only
def test_clangs_own_flag_for_a_precompiled_header(project, prove):
    require("clang++")
    through_hub(project, "struct T {};", "T t;")
    subprocess.run(["clang++", "-xc++-header", "../hub.h", "-o", "all.pch"], cwd=project.build)
    project.entries.clear()
    project.compile("m.cpp", "-include-pch all.pch", compiler="clang++")
    assert prove("hub.h", "t.h")["add_to"] == ["m.cpp"]


@pytest.mark.parametrize(
    ("spelling", "flags"),
    [
        ('"../lib/hub.h"', ""),
        ("<hub.h>", "-I../lib"),
        ("<linked/hub.h>", "-I../links"),
        ("<deep/er/hub.h>", "-I../links"),
        ("<alias.h>", "-I../links"),
        ('"TOP/lib/hub.h"', ""),
        ("HUB", '-DHUB="TOP/lib/hub.h"'),
    ],
)
def test_every_way_to_the_file_meets_the_edit(project, prove, spelling, flags):
    spelling, flags = (text.replace("TOP", str(project.top)) for text in (spelling, flags))
    project.write({"lib/hub.h": '#include "t.h"\n', "t.h": "struct T {};", "links/deep/x": ""})
    project.write({"app/m.cpp": f"#include {spelling}\nT t;\n"}).compile("app/m.cpp", flags)
    for link, target in {"linked": "lib", "deep/er": "lib", "alias.h": "lib/hub.h"}.items():
        (project.top / "links" / link).symlink_to(project.top / target)
    assert prove("lib/hub.h", "t.h")["add_to"] == ["app/m.cpp"]


def test_a_way_that_misses_the_edit_is_unknown(project, prove, monkeypatch):
    project.write({"lib/hub.h": '#include "t.h"\n', "t.h": "struct T {};"})
    project.write({"m.cpp": "#include <hub.h>\nT t;\n"}).compile("m.cpp")
    monkeypatch.setenv("CPATH", str(project.top / "lib"))
    proof = prove("hub.h", "t.h")
    assert (proof["verdict"], "edited copy" in proof["reason"]) == ("unknown", True)


@pytest.mark.parametrize("broken", ["not code", "#error not today"])
def test_a_file_that_fails_unedited_makes_it_unknown(project, prove, broken):
    through_hub(project, "int unused();", "")
    project.write({"n.cpp": f'{broken}\n#include "hub.h"\n'}).compile("n.cpp")
    proof = prove("hub.h", "t.h")
    assert (proof["verdict"], proof["reason"][:5], "unedited" in proof["reason"]) == (
        *("unknown", "n.cpp", True),
    )
    project.write({"n.cpp": broken})  # now it cannot be affected
    assert prove("hub.h", "t.h")["verdict"] == "removable"


def test_a_line_directive_does_not_mislead_the_edit(project, prove):
    code = '#include "a.h"\n#line 1\n#include "t.h"\nT t;\n'
    project.write({"m.cpp": code, "a.h": "", "t.h": "struct T {};"}).compile("m.cpp")
    proof = prove("m.cpp", "t.h")
    assert (proof["verdict"], proof["line"]) == ("needed", 3)


@gcc_only
def test_verdicts_are_kept_until_their_grounds_change(project, prove):
    compiled = project.logging_compiler()
    through_hub(project, "struct T {};", "")
    project.write({"other.cpp": ""}).compile("other.cpp")
    first = prove("hub.h", "t.h")
    assert (first["verdict"], "m.cpp" in compiled()) == ("removable", True)
    project.write({"other.cpp": "int other;"})
    assert (prove("hub.h", "t.h"), compiled()) == (first, ["other.cpp"])
    project.write({"other.cpp": '#include "hub.h"\nT t;\n'})
    assert prove("hub.h", "t.h")["add_to"] == ["other.cpp"]


@gcc_only
def test_a_kept_verdict_falls_to_a_new_doubt(project, prove):
    through_hub(project, "int unused();", "")
    assert prove("hub.h", "t.h")["verdict"] == "removable"
    project.write({"n.cpp": '#error not today\n#include "hub.h"\n'}).compile("n.cpp")
    assert prove("hub.h", "t.h")["verdict"] == "unknown"


@gcc_only
def test_what_is_not_generated_yet_may_include_any_header(project, prove):
    through_hub(project, "int unused();", "")
    project.write({"n.cpp": '#include "not_made_yet.h"\n'}).compile("n.cpp")
    proof = prove("hub.h", "t.h")
    assert (proof["verdict"], "not_made_yet.h" in proof["reason"]) == ("unknown", True)
    assert prove("m.cpp", "hub.h")["verdict"] == "removable"


def test_a_warning_of_the_preprocessor_counts_under_werror(project, prove):
    project.write({"m.cpp": '#include "t.h"\n#if FAST\n#endif\nint m;\n', "t.h": "#define FAST 0"})
    project.compile("m.cpp", "-Wundef -Werror")
    assert prove("m.cpp", "t.h")["verdict"] == "needed"


@pytest.mark.parametrize("use", ["void reserve(T);", "int f(struct S *);"])
def test_a_c_prototype_must_keep_its_meaning(project, prove, use):
    files = {"m.c": f'#include "t.h"\n{use}\n', "t.h": "typedef long T; struct S { int i; };"}
    project.write(files).compile("m.c")
    assert prove("m.c", "t.h")["verdict"] == "needed"


def test_faults_that_the_build_allows_are_no_obstacle(project, prove):
    through_hub(project, "int unused();", "int g(void) { return old(); }", "-std=gnu89", "m.c")
    assert prove("hub.h", "t.h")["verdict"] == "removable"


def test_a_header_is_checked_alone_in_each_form_and_without_forced_includes(project, prove):
    through_hub(project, "struct T {};", "", flags="-include t.h")
    project.write({"hub.h": GUARD + '#include "t.h"\n#ifdef USE\nT hub();\n#endif\n'})
    assert prove("hub.h", "t.h")["verdict"] == "removable"
    project.compile("m.cpp", "-include t.h -DUSE")
    assert prove("hub.h", "t.h")["verdict"] == "needed"


@gcc_only
def test_the_build_of_another_project_that_uses_the_header_counts(project, prove, tmp_path):
    through_hub(project, "struct T {};", "")
    user = Project(tmp_path / "user", project.compiler).write({"u.cpp": "#include <hub.h>\nT t;"})
    user.compile("u.cpp", f"-isystem {project.top}")
    assert prove("hub.h", "t.h", "--build", user.build)["add_to"] == ["../user/u.cpp"]


@gcc_only
def test_a_build_of_another_checkout_counts(project, prove, tmp_path):
    through_hub(project, "struct T {};", "#ifdef DEBUG\nT t;\n#endif")
    other = Project(tmp_path / "other", project.compiler)
    through_hub(other, "struct T {};", "#ifdef DEBUG\nT t;\n#endif", flags="-DDEBUG")
    assert prove("hub.h", "t.h", "--build", other.build)["add_to"] == ["m.cpp"]
    other.write({"hub.h": '#include "t.h"\n'})
    assert prove("hub.h", "t.h", "--build", other.build)["verdict"] == "unknown"


@gcc_only
def test_a_copy_in_the_build_folder_gets_the_edit_too(project, prove):
    through_hub(project, "struct T {};", "")
    copy = {"build/out/hub.h": (project.top / "hub.h").read_text()}
    project.write(copy | {"n.cpp": '#include "build/out/hub.h"\nT t;'}).compile("n.cpp")
    assert prove("hub.h", "t.h")["add_to"] == ["n.cpp"]


def test_a_move_that_fails_in_the_tidy_place_is_tried_where_it_came_in(project, prove):
    code = '#include "hub.h"\n#define list other\n#include <climits>\n#undef list\n'
    code += "std::list<int> l;\n"
    project.write({"m.cpp": code, "hub.h": "#include <list>\n"})
    project.compile("m.cpp")
    assert prove("hub.h", "<list>")["verdict"] == "movable"


def test_numbers_in_local_names_are_no_change(project, prove):
    code = "enum { A };\ntemplate <class T> __attribute__((noinline)) int f(T t) { return t; }\n"
    through_hub(
        project, "enum { X }; enum { Y };", code + "int g(int i) { return f(decltype(A)(i)); }"
    )
    assert prove("hub.h", "t.h")["verdict"] == "removable"


def test_changed_code_says_what_changed(project, prove):
    through_hub(project, *CHANGES["static registration"])
    assert prove("hub.h", "t.h")["reason"].endswith("it loses a static initialiser")
