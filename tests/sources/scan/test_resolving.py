"""Which file an include means, and which branches are followed."""

import pytest
from checkouts import write_files

from support import load


def targets(found, source):
    return {b: fields["evidence"] for (a, b), fields in found.items() if a == source}


def test_each_rule_says_how_sure_it_is(edges):
    lines = ['"near.h"', '"lib/only.h"', "<string.h>", '"zlib.h"', '"../table.inc"', '"Stdafx.h"']
    files = dict.fromkeys(["src/near.h", "other/near.h", "include/lib/only.h", "stdafx.h"], "")
    files |= {"src/a.c": "".join(f"#include {line}\n" for line in lines), "compat/string.h": ""}
    found = edges(files | {"table.inc": '#include "Core"\n', "x/Core": "", "notes.txt": ""})
    assert targets(found, "src/a.c") == {
        "src/near.h": "stated",
        "include/lib/only.h": "deduced",
        "<string.h>": "stated",
        "<zlib.h>": "stated",
        "table.inc": "stated",
        "stdafx.h": "likely",
    }
    assert found["table.inc", "x/Core"]["line"] == 1
    assert found["src/a.c", "table.inc"]["line"] == 5


SEVERAL = {
    "app/main.c": '#include "config.h"\n#include "only.h"\n',
    "app/sub/config.h": "",
    "lib/config.h": "",
    "lib/only.h": "",
}


def test_of_several_files_the_search_folder_in_use_wins(top):
    graph = load(write_files(top, SEVERAL)).graph
    edge = graph.by_id["app/main.c"], graph.by_id["lib/config.h"]
    assert graph.is_likely(edge)


def test_with_nothing_else_to_go_by_the_nearest_of_many_wins(edges):
    files = {f"m{n}/inc/config.h": "" for n in range(40)}
    found = edges(files | {"m17/src/a.c": '#include "config.h"\n'})
    assert targets(found, "m17/src/a.c") == {"m17/inc/config.h": "likely"}


def test_an_include_folder_settles_it(edges, tmp_path):
    assert targets(edges(SEVERAL, "-I", "app/sub"), "app/main.c")["app/sub/config.h"] == "stated"
    write_files(tmp_path, {"outside/config.h": ""})
    assert "<config.h>" in targets(edges({}, f"-I{tmp_path}/outside", "-Ilib"), "app/main.c")


def test_a_name_may_begin_with_the_folders_own(top, edges):
    files = {"any.hpp": "#include <top/type/id.hpp>\n#include <else/any.hpp>\n", "type/id.hpp": ""}
    assert set(targets(edges(files), "any.hpp")) == {"type/id.hpp", "<else/any.hpp>"}


def test_a_header_that_the_build_makes_is_no_namesake_elsewhere(edges):
    files = {"dep/a.c": '#include "config.h"\n', "dep/config.h.in": "", "src/config.h": ""}
    assert set(edges(files)) == {("dep/a.c", "<config.h>")}


def test_a_wrapper_never_includes_itself(edges):
    files = {"a/zlib.h": "#include <zlib.h>\n", "a/x.h": '#include_next "x.h"\n', "b/x.h": ""}
    assert set(edges(files)) == {("a/zlib.h", "<zlib.h>"), ("a/x.h", "b/x.h")}


def test_a_symlink_is_another_name_of_its_file(top, edges):
    write_files(top, {"src/a.h": "", "src/b.h": "", "include/keep.h": ""})
    (top / "include/pkg").symlink_to("../src")
    (top / "include/alias.h").symlink_to("../src/b.h")
    (top / "src/up").symlink_to("..")
    found = edges({"main.c": "#include <pkg/a.h>\n#include <alias.h>\n"})
    assert set(found) == {("main.c", "src/a.h"), ("main.c", "src/b.h")}


def test_modules_and_other_languages(edges):
    found = edges(
        {
            "m.cppm": "export module app;\nexport import :io;\nimport std;\n",
            "io.cppm": "export module app:io;\n",
            "main.cpp": 'import app;\nimport "k.cuh";\n',
            "view.mm": '#import "k.cuh"\n',
            "k.cuh": 'auto s = R"(\n#include <no>\n)";\n/*\n#include <no>\n*/\n',
        }
    )
    assert set(found) == {
        *(("m.cppm", "io.cppm"), ("m.cppm", "<std>"), ("main.cpp", "m.cppm")),
        *(("main.cpp", "k.cuh"), ("view.mm", "k.cuh")),
    }


BRANCHES = """#ifndef GUARD
#define GUARD
#ifdef WIN
#include <w>
#if LEVEL > 1
#include <deep>
#endif
#include <both>
#elif defined(MAC)
#include <m>
#else
#include <u>
#endif
#include <both>
#if 0
#include <never>
#else
#include <always>
#endif
#endif
"""


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (
            [],
            {
                "<w>": "#ifdef WIN",
                "<deep>": "#if defined(WIN) && LEVEL > 1",
                "<m>": "#if !defined(WIN) && defined(MAC)",
                "<u>": "#if !defined(WIN) && !defined(MAC)",
            },
        ),
        (["-DWIN"], {"<w>": None, "<deep>": "#if LEVEL > 1"}),
        (["-DWIN", "-D", "LEVEL=1"], {"<w>": None}),
        (["-DLEVEL=2", "-DMAC"], {"<w>": "#ifdef WIN", "<deep>": "#ifdef WIN", "<m>": ...}),
        (["-DWIN", "-UWIN", "-UMAC"], {"<u>": None}),
        (["--no-conditional"], {}),
    ],
)
def test_macros_decide_the_branches_that_they_can(edges, flags, expected):
    expected = {k: "#else of #ifdef WIN" if v is ... else v for k, v in expected.items()}
    found = edges({"a.h": BRANCHES}, *flags)
    conditions = {target: fields.get("condition") for (_, target), fields in found.items()}
    assert conditions == expected | {"<both>": None, "<always>": None}
    assert found["a.h", "<both>"]["line"] == (8 if expected.get("<w>", "") is None else 14)


@pytest.mark.parametrize(
    ("text", "flags", "condition"),
    [
        ('#ifdef A\n#include "b.h"\n#else\n#include <b.h>\n#endif', [], None),
        ("#if A\n@\n#elif B\n@\n#else\n#if C\n@\n#else\n@\n#endif\n#endif", [], None),
        ("#if A\n@\n#elif B\n#else\n@\n#endif", ["-UB"], None),
        ("#if A\n@\n#elif B\n#else\n@\n#endif", [], "#if A || (!A && !B)"),
        ("#ifdef OUT\n#if A\n@\n#else\n@\n#endif\n#endif", [], "#ifdef OUT"),
        ("#if A || B\n#ifndef C\n@\n#endif\n#endif", [], "#if (A || B) && !defined(C)"),
        ("int a;\n#ifndef HAVE_B\n#define HAVE_B 1\n@\n#endif", [], "#ifndef HAVE_B"),
    ],
)
def test_the_condition_is_of_all_the_lines_for_a_file(edges, text, flags, condition):
    found = edges({"a.h": text.replace("@", '#include "b.h"'), "b.h": ""}, *flags)
    assert found["a.h", "b.h"].get("condition") == condition


def test_a_guard_that_is_given_as_defined_hides_its_includes(edges):
    files = {"a.h": '#ifndef G\n#define G\n#include "b.h"\n#endif', "b.h": "#include <c>"}
    assert list(edges(files, "-DG")) == [("b.h", "<c>")]


def test_an_include_by_a_macro_is_counted_as_unread(top, ask):
    write_files(top, {"a.c": "#include CONFIG\n", "b.h": ""})
    assert load(top).read["includes named by a macro, which are not read"] == 1
    assert ask("deps", "a.c")["complete"] is False
    found = ask("deps", "a.c", '-DCONFIG="b.h"')
    assert (found["all"], found["complete"]) == (["b.h"], True)


def test_a_conditional_include_makes_no_other_redundant(top, ask):
    files = {"a.c": '#include "b.h"\n#include "c.h"\n', "c.h": ""}
    write_files(top, files | {"b.h": '#ifdef X\n#include "c.h"\n#endif\n'})
    assert [ask("cuts", "--redundant", *flag)["count"] for flag in ([], ["-DX"])] == [0, 1]


def test_a_file_never_resolves_to_itself(edges):
    found = edges({"compat/zlib.h": "#include <zlib.h>\n", "lib/x.h": '#include "lib/x.h"\n'})
    assert set(found) == {("compat/zlib.h", "<zlib.h>"), ("lib/x.h", "<lib/x.h>")}


def test_a_header_of_windows_is_not_the_projects_namesake(edges):
    files = {"a.c": "#include <windows.h>\n", "include/acme/sync/windows.h": ""}
    assert list(edges(files)) == [("a.c", "<windows.h>")]


def test_a_header_that_only_gives_a_macro_its_default_names_a_header(edges):
    names = "#ifndef CHOSEN\n#define CHOSEN <b.h>\n#endif\n"
    files = {"a.c": '#include "names.h"\n#include CHOSEN\n', "names.h": names, "b.h": ""}
    assert ("a.c", "b.h") in edges(files)
