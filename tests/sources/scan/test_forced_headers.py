"""Headers that a flag in a build file forces into source files."""

import json

import pytest
from checkouts import commit, git, write_files

PROJECT = {
    "src/a.c": '#include "a.h"\n',
    "src/a.h": "",
    "include/compat.h": '#include "types.h"\n',
    "include/types.h": "",
    "tests/t.c": "",
}
FORCING = {
    "called.cmake": "macro(force)\n  add_compile_options(-include compat.h)\nendmacro()\nFORCE()",
    "Makefile": "CFLAGS += -O2 -include $(TOP)/include/compat.h -Wall\n",
    "mk/flags.mk": "CFLAGS += \\\n\t-include compat.h \\\n\t-O2\n",
    "GNUmakefile": "FIRST := include/compat.h\nCFLAGS += -imacros $(FIRST)\n",
    "CMakeLists.txt": 'target_compile_options(a PRIVATE "SHELL:-include ${TOP}/include/compat.h")',
    "src/CMakeLists.txt": "target_precompile_headers(a\n  PRIVATE <vector>\n  ../include/compat.h)",
    "cmake/a.cmake": 'set(force_include "-include")\nadd_compile_options(${force_include}compat.h)',
    "meson.build": "add_project_arguments('-include', top / 'compat.h', language: 'c')\n",
    "src/meson.build": "first = files('compat.h')\nexecutable('a', c_args: ['-include', first])\n",
    "BUILD": 'cc_library(copts = [\n    "-include",\n    "include/compat.h",\n])\n',
    "vs/a.vcxproj": "<ForcedIncludeFiles>..\\include\\compat.h;%(Others)</ForcedIncludeFiles>\r\n",
    "Makefile.msvc": "CFLAGS = /nologo /FIcompat.h\n",
    "a.ewp": "<name>PreInclude</name>\n  <state>$PROJ_DIR$\\include\\compat.h</state>\n",
    "a.pro": "PRECOMPILED_HEADER = include/compat.h\n",
    "cmake/b.cmake": 'add_compile_options("SHELL:-include \\"${TOP}/include/compat.h\\"")',
    "cmake/c.cmake": "list(APPEND PCH\n  include/compat.h)\ntarget_precompile_headers(a ${PCH})",
    "cmake/d.cmake": "set(FLAG -include)\nadd_compile_options(${FLAG} ${TOP}/include/compat.h)",
    "cmake/e.cmake": "add_compile_options(-include ${TOP}/include/com${NAME}.h)",
    "mk/copy.mk": "\tcp include/compat.h obj/pch.h\nCFLAGS += -include obj/pch.h",
    "mk/gch.mk": "override PCH := include/compat.h.gch\nCFLAGS += -include $(PCH:.gch=)",
    "mk/chain.mk": "\ttar xf a.tar && $(CC) -include compat.h -c a.c",
    "configure.ac": 'AH_BOTTOM([#include "compat.h"])',
    "platformio.ini": "build_flags = -includecompat.h\n",
}
HARMLESS = {
    "idle.cmake": "macro(force)\n  add_compile_options(-include compat.h)\nendmacro()",
    "Makefile": "-include $(DEPS)\nHEADERS = compat.h\n# CFLAGS += -include compat.h\n",
    "GNUmakefile": "CFLAGS += -include config.h -include stdint.h -MF compat.h\n",
    "CMakeLists.txt": "add_library(a src/FIFO.h include/compat.h)\n-Wmissing-include-dirs compat.h",
    "a.vcxproj": "<!-- <ForcedIncludeFiles>compat.h</ForcedIncludeFiles> -->",
    "a.ewp": "<name>PreInclude</name>\n<state></state>\n<name>B</name>\n<state>compat.h</state>",
    "a.cmake": "#[[\nadd_compile_options(-include compat.h)\n]]",
    "b.cmake": "add_compile_options(-include ${CMAKE_BINARY_DIR}/compat.h)",
    "c.cmake": 'option(PCH "" OFF)\nif(PCH)\n  target_precompile_headers(a compat.h)\nendif()',
    "a.mk": "\tgrep --include=compat.h x\n\t$(CC) -include compat.h -x c /dev/null",
    "meson.build": "name = 'made.h'\nh = configure_file(output: name)\nargs = ['-include', h]",
    "d.cmake": "set(PCH <map>)\ntarget_precompile_headers(${NAME} PRIVATE ${PCH})",
    "e.cmake": "target_precompile_headers(${NAME} REUSE_FROM ${OTHER})",
    "src/meson.build": "foreach f : flags\n  if f == '-include'\n    skip = true\n",
    "b.mk": "ASFLAGS = --include $(OBJ)/roms/\nPLACES = /etc/gcc-$(ARCH)-include $(MORE)\n",
    "README.md": "Give -include compat.h.",
}


@pytest.mark.parametrize("build_file", FORCING)
def test_an_answer_that_a_forced_header_could_change_is_incomplete(top, ask, build_file):
    write_files(top, {**PROJECT, build_file: FORCING[build_file]})
    for question in (["deps", "a.c"], ["rdeps", "types.h"], ["why", "a.c", "types.h"], ["top"]):
        answer = ask(*question)
        assert not answer["complete"], question
        (gap,) = answer["gaps"]
        assert gap.startswith(f"{build_file}:")
        assert "may force include/compat.h" in gap
    for question in (["deps", "compat.h"], ["rdeps", "a.h"], ["why", "a.c", "a.h"]):
        assert ask(*question)["complete"], question


@pytest.mark.parametrize("build_file", HARMLESS)
def test_other_mentions_of_a_header_force_nothing(top, ask, build_file):
    others = {"deps/lib/config.h": "", "src/libc/stdint.h": ""}
    write_files(top, {**PROJECT, **others, build_file: HARMLESS[build_file]})
    assert ask("deps", "a.c")["complete"]


def test_a_source_file_that_includes_the_header_anyway_is_complete(top, ask):
    write_files(top, {**PROJECT, "Makefile": FORCING["Makefile"], "b.c": '#include "compat.h"\n'})
    assert ask("deps", "b.c")["complete"]


def test_a_header_that_tests_force_on_themselves_leaves_the_product_alone(top, ask):
    write_files(top, {**PROJECT, "tests/mock.h": "", "tests/Makefile": "CFLAGS = -include mock.h"})
    assert ask("deps", "a.c")["complete"]
    assert not ask("deps", "t.c")["complete"]
    assert ask("top", "--product-only")["complete"]


def test_a_generated_header_counts_if_its_template_includes_the_project(top, ask):
    files = {"config.h.in": '#include "types.h"\n', "Makefile": "CFLAGS = -include config.h"}
    write_files(top, {**PROJECT, **files})
    assert "may force config.h.in" in ask("rdeps", "types.h")["gaps"][0]


def test_an_edit_of_a_build_file_is_seen_through_the_cache(top, ask):
    write_files(top, {**PROJECT, "Makefile": "all:\n"})
    assert ask("deps", "a.c")["complete"]
    write_files(top, {"Makefile": FORCING["Makefile"]})
    assert not ask("deps", "a.c")["complete"]
    assert not ask("deps", "a.c")["complete"]


def test_a_flag_in_a_file_that_git_ignores_counts(top, ask):
    git(top, "init")
    commit(top, {**PROJECT, ".gitignore": "config.mak\n", "Makefile": "include config.mak\n"})
    write_files(top, {"config.mak": "CC = gcc\n"})
    assert ask("deps", "a.c")["complete"]
    write_files(top, {"config.mak": FORCING["Makefile"]})
    assert ask("deps", "a.c")["gaps"][0].startswith("config.mak:1 may force include/compat.h")


@pytest.mark.parametrize("in_git", [False, True])
@pytest.mark.parametrize("build_file", ["Makefile", "mk/flags.mk"])
def test_a_flag_above_the_scanned_folders_counts(top, ask, in_git, build_file):
    if in_git:
        git(top, "init")
    files = {**PROJECT, "src/first.h": "", "other/Makefile": "CFLAGS = -include a.h\n"}
    write_files(top, {**files, "src/b.c": "", "Makefile": "all:\n"})
    assert ask("deps", "b.c", "--scan", "src")["complete"]
    write_files(top, {build_file: "CFLAGS += -include $(TOP)/src/first.h\n"})
    (gap,) = ask("deps", "b.c", "--scan", "src")["gaps"]
    assert gap.startswith(f"../{build_file}:1 may force first.h")
    (gap,) = ask("deps", "b.c", "--docs", "src", "--docs", "include")["gaps"]
    assert gap.startswith(f"{build_file}:1 may force src/first.h")


def test_the_key_can_name_a_build_file_above_the_scanned_folder(top, ask):
    git(top, "init")
    write_files(top, {**PROJECT, "Makefile": "CFLAGS += -include $(HIDDEN)\n"})
    assert not ask("deps", "a.c", "--scan", "src")["complete"]
    write_files(top, {".incmap.toml": 'forced = [["Makefile", ""]]\n'})
    assert ask("deps", "a.c", "--scan", "src")["complete"]


def test_a_build_files_name_stays_text(top, incmap):
    write_files(top, {**PROJECT, "a\x1b[31m.mk": FORCING["Makefile"]})
    assert "a\ufffd[31m.mk:1 may force" in incmap("deps", "a.c").out


def test_an_export_keeps_the_doubt(top, ask, incmap, tmp_path):
    write_files(top, {**PROJECT, "Makefile": FORCING["Makefile"]})
    (tmp_path / "graph.json").write_text(incmap("export").out)
    (gap,) = ask("deps", "a.c", "--docs", str(tmp_path / "graph.json"))["gaps"]
    assert gap.startswith("Makefile:1 may force")


def test_the_key_gives_the_header_to_the_source_files_of_a_folder(top, ask, edges):
    settings = {".incmap.toml": 'forced = [["include/compat.h", "src"]]\n'}
    found = edges({**PROJECT, "Makefile": FORCING["Makefile"], **settings})
    assert found["src/a.c", "include/compat.h"] == {"evidence": "stated", "forced": True}
    assert ("tests/t.c", "include/compat.h") not in found
    for text in ('\n\n#include "a.h"\n', '#include "a.h"\n#include <stdio.h>\n', ""):
        answer = ask("rdeps", "types.h")
        assert answer["complete"]
        assert "src/a.c" in json.dumps(answer["all"])
        write_files(top, {"src/a.c": text})


def test_the_key_can_say_that_no_file_gets_the_header(top, ask):
    settings = {".incmap.toml": 'forced = [["include/compat.h", ""]]\n'}
    write_files(top, {**PROJECT, "Makefile": FORCING["Makefile"], **settings})
    assert ask("top")["complete"]


@pytest.mark.parametrize("pair", ['["gone", "src"]', '["include/compat.h", "gone"]'])
def test_a_mistyped_key_gets_a_warning_and_settles_nothing(top, incmap, pair):
    settings = {".incmap.toml": f"forced = [{pair}]\n"}
    write_files(top, {**PROJECT, "Makefile": FORCING["Makefile"], **settings})
    result = incmap("deps", "a.c")
    assert "gone: no such file or folder (forced)" in result.err
    assert "may force" in result.out


def test_a_flag_whose_header_is_hidden_may_force_any(top, ask, incmap, tmp_path):
    write_files(top, {**PROJECT, "Makefile": "CFLAGS += $(foreach h,$(ALL),-include $(h))\n"})
    (tmp_path / "graph.json").write_text(incmap("export").out)
    for question in (["deps", "a.c"], ["rdeps", "types.h"], ["why", "a.c", "types.h"], ["top"]):
        for source in ([], ["--docs", str(tmp_path / "graph.json")]):
            (gap,) = ask(*question, *source)["gaps"]
            assert gap.startswith("Makefile:1 may force a header of unknown name")
    assert ask("deps", "compat.h")["complete"]
    write_files(top, {".incmap.toml": 'forced = [["Makefile", ""]]\n'})
    assert ask("top")["complete"]


@pytest.mark.parametrize("forced", ["", "first.h", "$(HIDDEN)"])
def test_advice_keeps_what_a_file_gets_only_through_a_forced_header(top, ask, forced):
    files = {
        "big.h": "struct big { int size; };\n" + "".join(f"int f{n}(void);\n" for n in range(99)),
        "mid.h": '#include "big.h"\nint mid(void);\n',
        "first.h": '#include "mid.h"\n',
        "uses_mid.c": '#include "mid.h"\nint one(void) { return mid(); }\n',
        "uses_big.c": "int two(struct big *b) { return b->size + f1(); }\n",
        "Makefile": f"CFLAGS = -include {forced}\n" if forced else "",
    }
    write_files(top, files)
    rows = [row for row in ask("cuts", "--advice")["cuts"] if row["source"] == "mid.h"]
    leaves_it_without = any("uses_big.c" not in json.dumps(row["add_to"]) for row in rows)
    assert leaves_it_without != bool(forced)


FOR_THE_APP = {
    "app/a.vcxproj": '<ForcedIncludeFiles>pch.h</ForcedIncludeFiles><C Include="ui\\main.c"/>',
    "app/a.xcodeproj/project.pbxproj": "path = main.c;\nGCC_PREFIX_HEADER = pch.h;\n",
    "app/a.pro": "SOURCES += $$PWD/ui/main.c\nPRECOMPILED_HEADER = pch.h\n",
    "Makefile": "obj/%.o: app/ui/%.c\n\t@mkdir -p obj\n\t$(CC) -include app/pch.h -c $<\n",
    "GNUmakefile": "app/ui/main.o: CFLAGS += -include app/pch.h\n",
}
FOR_MORE = {
    "app/a.vcxproj": FOR_THE_APP["app/a.vcxproj"] + '<C Include="..\\src\\a.c"/>',
    "app/b.vcxproj": FOR_THE_APP["app/a.vcxproj"] + '<Import Project="..\\shared.vcxitems"/>',
    "app/a.xcodeproj/project.pbxproj": "path = main.c; path = a.c;\nGCC_PREFIX_HEADER = pch.h;\n",
    "app/a.pri": FOR_THE_APP["app/a.pro"],
    "Makefile": FOR_THE_APP["Makefile"] + "obj/%.o: src/%.c\n\t$(CC) -include app/pch.h -c $<\n",
    "app/Makefile": "%.o: $(SRC)/%.c\n\t$(CC) -include pch.h -c $<\n",
    "app/GNUmakefile": "VPATH = ../src\nui/main.o a.o: CFLAGS += -include pch.h\n",
    "GNUmakefile": "app: app/ui/main.c $(MORE)\n\t$(CC) -include app/pch.h $^\n",
}
APP = {"app/ui/main.c": "", "app/pch.h": "", "all.pro": "include(app/a.pri)\nSOURCES += src/a.c\n"}


@pytest.mark.parametrize("build_file", FOR_THE_APP)
def test_a_flag_holds_only_for_the_source_files_of_its_project_or_rule(top, ask, build_file):
    write_files(top, {**PROJECT, **APP, build_file: FOR_THE_APP[build_file]})
    assert ask("deps", "a.c")["complete"]
    assert "may force app/pch.h" in ask("deps", "main.c")["gaps"][0]


@pytest.mark.parametrize("build_file", FOR_MORE)
def test_a_project_or_rule_may_reach_outside_its_folder(top, ask, build_file):
    write_files(top, {**PROJECT, **APP, build_file: FOR_MORE[build_file]})
    assert "may force app/pch.h" in ask("deps", "a.c")["gaps"][0]
