"""Headers that the build makes, which may include the project's own."""

import pytest
from checkouts import commit, write_files

PROJECT = {"src/a.c": '#include "made.h"\n', "src/b.c": "", "include/real.h": ""}
SCRIPT = 'print F "#include \\"real.h\\"\\n";\n'
MAKERS = {
    "Makefile": "src/made.h: words.dat \\\n  tools/make.pl\n\tperl $^ $@\n",
    "GNUmakefile": "made.h:\n\techo '#include \"real.h\"' > $@\n",
    "CMakeLists.txt": "add_custom_command(OUTPUT ${OUT}/made.h\n  COMMAND ${TOP}/tools/make.pl)\n",
    "meson.build": "custom_target(input: 'tools/make.pl', output: 'made.h')\n",
    "configure.ac": "case $name in\nmade.h)\n\techo '#include \"real.h\"' ;;\nesac > $name\n",
}


@pytest.mark.parametrize("build_file", MAKERS)
def test_a_header_whose_maker_prints_an_include_makes_answers_incomplete(top, ask, build_file):
    write_files(top, {**PROJECT, build_file: MAKERS[build_file], "tools/make.pl": SCRIPT})
    for question in (["deps", "a.c"], ["rdeps", "real.h"]):
        (gap,) = ask(*question)["gaps"]
        assert gap.startswith(f"src/a.c:1: {build_file}:")
        assert "may make made.h, with an include of include/real.h" in gap
    assert ask("deps", "b.c")["complete"]


def test_an_edit_of_the_maker_is_seen_through_the_cache(top, ask):
    script = 'print "#include <stdio.h>";\n'
    write_files(top, {**PROJECT, "Makefile": MAKERS["Makefile"], "tools/make.pl": script})
    assert ask("deps", "a.c")["complete"]
    write_files(top, {"tools/make.pl": SCRIPT})
    assert not ask("deps", "a.c")["complete"]


def test_once_it_is_made_it_is_read_wherever_it_lies(top, ask):
    files = {"Makefile": MAKERS["Makefile"], "tools/make.pl": SCRIPT, ".gitignore": "made.h\n"}
    commit(top, PROJECT | files | {"asm/c.c": ""})
    write_files(top, {"asm/made.h": '#include "real.h"\n'})
    answer = ask("deps", "a.c")
    assert (answer["all"], answer["complete"]) == (["asm/made.h", "include/real.h"], True)


def test_another_platforms_ready_made_headers_do_not_beat_the_builds_own(top, ask):
    copies = {"msvc_build/include/ffi.h": "", "msvc_build/include/fficonfig.h": ""}
    user = {"src/a.c": "#include <ffi.h>\n#include <fficonfig.h>\n"}
    write_files(top, copies | user | {"include/ffi.h.in": ""})
    assert ask("deps", "a.c")["all"] == ["<ffi.h>", "<fficonfig.h>"]


@pytest.mark.parametrize("name", ["plain.h", "extra.h"])
def test_a_template_that_includes_more_is_a_rival_of_the_header_beside_it(top, ask, name):
    files = {"src/a.c": '#include "cfg.h"\n', "include/plain.h": "", "include/extra.h": ""}
    both = {"cfg/cfg.h": '#include "plain.h"\n', "cfg/cfg.h.cmake": f'#include "{name}"\n'}
    write_files(top, files | both)
    assert ask("deps", "a.c")["complete"] == (name == "plain.h")


def test_a_file_that_includes_itself_by_its_own_name_lacks_nothing(top, ask):
    write_files(top, {"a.c": "#ifndef AGAIN\n#define AGAIN\n#include __FILE__\n#endif\n"})
    assert ask("deps", "a.c")["complete"]


CONFIGURING = {
    "CMakeLists.txt": 'configure_file("cmake/about.tmpl"\n  ${PROJECT_BINARY_DIR}/${NAME}/made.h)',
    "meson.build": "configure_file(output: 'made.h', input: files('cmake/about.tmpl'),\n)",
    "configure.ac": "AC_CONFIG_FILES([Makefile include/made.h:cmake/about.tmpl])",
}


@pytest.mark.parametrize("build_file", CONFIGURING)
def test_a_template_of_any_name_stands_for_its_header(top, ask, build_file):
    files = {build_file: CONFIGURING[build_file], "cmake/about.tmpl": '#include "real.h"\n'}
    write_files(top, PROJECT | files)
    assert ask("deps", "a.c")["all"] == ["cmake/about.tmpl", "include/real.h"]
    write_files(top, {"src/b.c": '#include "made.h"\n'})
    assert ask("rdeps", "real.h")["all"] == ["cmake/about.tmpl", "src/a.c", "src/b.c"]


def test_a_template_stands_for_its_header_only_in_the_folder_that_it_is_made_in(top, ask):
    making = "configure_file(cmake/made.h.in ${CMAKE_BINARY_DIR}/include/${NAME}/made.h)"
    files = {"CMakeLists.txt": making, "cmake/made.h.in": '#include "real.h"\n'}
    users = {"src/a.c": "#include <acme/made.h>\n", "src/b.c": "#include <other/sub/made.h>\n"}
    write_files(top, PROJECT | files | users)
    assert ask("rdeps", "real.h")["all"] == ["cmake/made.h.in", "src/a.c"]


def test_a_header_with_a_template_of_another_name_is_not_another_platforms_copy(top, ask):
    files = {"CMakeLists.txt": "configure_file(src/about.in src/made.h)", "src/about.in": ""}
    write_files(top, PROJECT | files | {"vms/made.h": "", "os400/made.h": ""})
    assert ask("deps", "a.c")["all"] == ["<made.h>"]


def test_two_templates_for_one_header_leave_the_choice_open(top, ask):
    making = "configure_file(cmake/unix.in made.h)\nconfigure_file(cmake/win.in made.h)"
    templates = {"cmake/unix.in": "", "cmake/win.in": '#include "real.h"\n'}
    write_files(top, PROJECT | templates | {"CMakeLists.txt": making})
    assert "may mean cmake/win.in" in ask("rdeps", "real.h")["gaps"][0]


@pytest.mark.parametrize(
    "writing",
    [
        'file(GENERATE OUTPUT ${OUT}/made.h CONTENT "${TEXT}")',
        'file(WRITE ${OUT}/made.h "${TEXT}")',
    ],
)
def test_a_header_whose_includes_cmake_works_out_makes_answers_incomplete(top, ask, writing):
    write_files(top, PROJECT | {"CMakeLists.txt": f'set(TEXT "#define A 1")\n\n{writing}'})
    assert ask("deps", "a.c")["complete"]
    gathering = 'foreach(h ${ALL})\n  string(APPEND TEXT "#include \\"${h}\\"")\nendforeach()'
    write_files(top, {"CMakeLists.txt": f"{gathering}\n{writing}"})
    assert "may make made.h, with includes that it works out" in ask("deps", "a.c")["gaps"][0]


def test_another_builds_copy_does_not_settle_a_header_that_cmake_writes(top, ask):
    writing = 'file(WRITE ${CMAKE_BINARY_DIR}/made.h "#include <${BOARD}.h>")'
    write_files(top, PROJECT | {"CMakeLists.txt": writing, "bazel/made.h": ""})
    assert "may make made.h" in ask("deps", "a.c")["gaps"][0]


def test_a_script_that_the_build_runs_may_write_an_ignored_header(top, ask):
    files = {"a.c": '#include "release.h"\n', "version.h": "", ".gitignore": "release.h\n"}
    files |= {"Makefile": "\nmade := $(shell ./stamp.sh)\n", "stamp.sh": "date > release.h\n"}
    commit(top, files)
    assert ask("deps", "a.c")["complete"]
    commit(top, {"stamp.sh": 'echo "#include \\"version.h\\"" >> release.h\n'})
    (gap,) = ask("deps", "a.c")["gaps"]
    assert "Makefile:2 may make release.h, with an include of version.h" in gap


PORT = "INCLUDES += -I$(CORE)/port -I$(CORE)/lib\n"


@pytest.mark.parametrize(
    ("builds", "meant"),
    [
        ({"mk/Makefile.common": PORT + "SOURCES += $(CORE)/lib/a.c"}, "port/lib.h"),
        ({"Makefile": PORT, "sources.mk": "SOURCES = $(wildcard lib/*.c)"}, "port/lib.h"),
        ({"Makefile": PORT + "all:\n\tmake -C lib"}, "<lib.h>"),
        (
            {"Makefile": PORT + "S = lib/a.c", "configure.ac": "AC_CONFIG_HEADERS(lib/lib.h)"},
            "<lib.h>",
        ),
        ({"Makefile": PORT + "S = lib/a.c\nlib/lib.h: lib/lib.h.in"}, "<lib.h>"),
    ],
)
def test_a_build_that_compiles_a_library_itself_may_have_its_header_ready(top, ask, builds, meant):
    files = {"lib/a.c": '#include "lib.h"\n', "lib/lib.h.in": "", "port/lib.h": ""}
    write_files(top, files | builds)
    found = ask("deps", "a.c")
    assert (found["all"], found["complete"]) == ([meant], meant == "<lib.h>")
    assert ask("rdeps", "port/lib.h")["all"] == ([] if meant == "<lib.h>" else ["lib/a.c"])


def test_a_templates_rivalry_is_not_hidden_by_a_settled_choice_elsewhere(top, ask):
    files = {"a.c": '#include "api.h"\n', "inc/api.h": "", "inc/api.h.in": '#include "b.h"\n'}
    write_files(top, files | {"inc/b.h": "", "c.c": "#include <string.h>\n", "x/string.h": ""})
    assert "may mean inc/api.h.in" in ask("deps", "a.c")["gaps"][0]


def test_a_stand_in_for_the_docs_is_no_rival_of_a_generated_header(top, ask):
    files = {"src/util/a.c": '#include "conf.h"\n', "src/conf.h.in": "", "docs/api/conf.h": ""}
    write_files(top, files)
    found = ask("deps", "a.c")
    assert (found["all"], found["complete"]) == (["<conf.h>"], True)


def test_one_platforms_copy_is_not_the_header_that_a_command_writes(top, ask):
    writing = "execute_process(COMMAND sh probe OUTPUT_FILE ${CMAKE_BINARY_DIR}/host.h)\n"
    files = {"src/a.c": '#include "host.h"\n', "msvc/host.h": "", "CMakeLists.txt": writing}
    write_files(top, files)
    assert ask("deps", "a.c")["all"] == ["<host.h>"]
    assert not ask("rdeps", "msvc/host.h")["complete"]


@pytest.mark.parametrize("program", ["sh et/compile.sh", "../et/compile"])
def test_a_maker_is_followed_through_a_variable_and_a_shell_script(top, ask, program):
    files = {"a.c": '#include "errors.h"\n', "et/compile.sh": "awk -f $DIR/header.awk $1\n"}
    files |= {"et/header.awk": 'BEGIN { print "#include <et/base.h>" }', "et/base.h": ""}
    rule = f"COMPILE = {program}\nerrors.h: errors.et\n\t$(COMPILE) $<\n"
    write_files(top, files | {"Makefile": rule})
    assert "may make errors.h, with an include of et/base.h" in ask("deps", "a.c")["gaps"][0]
