"""A project's copy of a library, in whose place the build may take the system's."""

import pytest
from checkouts import write_files

PROJECT = {
    "src/a.c": "#include <zlib.h>\n",
    "src/b.c": "",
    "deps/zlib-1.3/zlib.h": "",
    "deps/zlib-1.3/inflate.c": "#include <zlib.h>\n",
}
CHOICES = [
    ("CMakeLists.txt", "if(NOT BUNDLED)\n  find_package(ZLIB REQUIRED)\nendif()\n"),
    ("deps/CMakeLists.txt", "pkg_check_modules(Z REQUIRED IMPORTED_TARGET zlib>=1.2)\n"),
    ("cmake/FindZ.cmake", "find_path(Z_INCLUDE NAMES zlib.h)\n"),
    ("meson.build", "z = dependency('zlib', required: false)\n"),
    ("configure.ac", "PKG_CHECK_MODULES([Z], [zlib >= 1.2])\n"),
    ("configure.ac", "AC_CHECK_HEADERS([sys/file.h \\\n  zlib.h])\n"),
    ("CMakeLists.txt", 'find_feature(USE_Z "ZLIB")\n'),
    ("CMakeLists.txt", 'option(USE_SYSTEM_ZLIB "" OFF)\n'),
    ("Makefile", "CFLAGS += $(shell pkg-config --cflags zlib)\n"),
    ("Makefile", "CPPFLAGS = -idirafter deps/zlib-1.3\n"),
    ("CMakeLists.txt", 'add_compile_options("$<BUILD_INTERFACE:-idirafter${TOP}/deps/zlib-1.3>")'),
]


@pytest.mark.parametrize(("build_file", "text"), CHOICES)
def test_the_copy_is_taken_and_the_choice_is_open(top, ask, build_file, text):
    write_files(top, {**PROJECT, build_file: text})
    assert ask("deps", "a.c")["all"] == ["deps/zlib-1.3/zlib.h"]
    for question in (["deps", "a.c"], ["rdeps", "zlib.h"], ["rdeps", "<zlib.h>"]):
        (gap,) = ask(*question)["gaps"]
        assert gap.startswith("src/a.c:1 is taken to mean deps/zlib-1.3/zlib.h, but may mean <zlib")
    assert ask("deps", "b.c")["complete"]
    assert ask("deps", "inflate.c")["complete"]
    assert ask("deps", "a.c", "-I", "deps/zlib-1.3")["complete"]


@pytest.mark.parametrize(
    "files",
    [
        {"CMakeLists.txt": "find_package(Threads)\n# find_package(ZLIB)\n"},
        {"deps/zlib-1.3/contrib/CMakeLists.txt": "find_package(ZLIB)\n"},
        {"CMakeLists.txt": "find_path(TOP zlib/README)\n"},
        {"examples/CMakeLists.txt": "find_package(ZLIB)\n"},
    ],
)
def test_a_copy_with_no_rival_is_sure(top, ask, files):
    write_files(top, PROJECT | files)
    assert ask("deps", "a.c")["complete"]


def test_the_choice_outlasts_an_edit_and_an_export(top, ask, incmap):
    write_files(top, {**PROJECT, "meson.build": "dependency('zlib')\n"})
    assert ask("deps", "b.c")["complete"]
    write_files(top, {"src/b.c": "#include <zlib.h>\n"})
    assert not ask("deps", "b.c")["complete"]
    (top.parent / "graph.json").write_text(incmap("export").out)
    assert not ask("deps", "b.c", "--docs", str(top.parent / "graph.json"))["complete"]


def test_the_projects_own_headers_are_no_copy_though_a_tool_searches_them_late(top, ask):
    files = {"src/a.c": "#include <acme/b.h>\n", "src/include/acme/b.h": ""}
    write_files(top, files | {"src/Makefile": "tool: tool.c\n\tcc -idirafter include $<\n"})
    assert ask("deps", "a.c")["complete"]


@pytest.mark.parametrize(
    ("build_file", "header", "include", "is_open"),
    [
        ("CMakeLists.txt", "contrib/zlib/zlib.h", '"zlib.h"', True),
        ("cmake/Select.cmake", "lib/zlib-1.3/include/zconf.h", "<zconf.h>", True),
        ("CMakeLists.txt", "backends/zlib/wrapper.h", '"wrapper.h"', False),
        ("CMakeLists.txt", "include/zlib/wrapper.h", "<zlib/wrapper.h>", False),
        ("src/CMakeLists.txt", "zlib/include/zlib.h", "<zlib.h>", False),
        ("cmake/zlibConfig.cmake", "zlib/zlib.h", "<zlib.h>", False),
    ],
)
def test_a_copy_may_lie_in_any_folder_of_its_name(top, ask, build_file, header, include, is_open):
    files = {"src/a.c": f"#include {include}\n", header: "", build_file: "find_package(ZLIB)"}
    write_files(top, files)
    answer = ask("deps", "a.c")
    assert (answer["all"], answer["complete"]) == ([header], not is_open)


def test_a_contribution_to_a_bundled_library_may_get_the_systems_copy(top, ask):
    sources = dict.fromkeys(
        ["deps/zlib/contrib/zip/a.c", "deps/zlib/sub/b.c"], '#include "zlib.h"\n'
    )
    write_files(top, sources | {"deps/zlib/zlib.h": "", "CMakeLists.txt": "find_package(ZLIB)\n"})
    assert "may mean <zlib.h>" in ask("deps", "a.c")["gaps"][0]
    assert ask("deps", "b.c")["complete"]
