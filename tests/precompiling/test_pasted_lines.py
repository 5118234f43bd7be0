"""The printed lines are pasted into small C projects, which are then really built and run."""

import os
import shutil
import subprocess

import pytest

from projects import C_COMPILERS, Project, require, weighty_header

CORE = [f"sub/c{n}.c" for n in range(3)]
APP = [f"a{n}.c" for n in range(3)]
LIMIT = "vendor/limit (v2)/limit.h"


def run(project, *words, **variables):
    done = subprocess.run(
        words,
        cwd=project.top,
        env=os.environ | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert done.returncode == 0, done.stdout
    return done.stdout


def set_limit(project, value):
    project.write({"vendor/value.h": f"#pragma once\nenum {{ LIMIT = {value} }};\n"})


def new_project(tmp_path, *programs, compiler="g++"):
    """Its program prints LIMIT twice: as a file of APP has it, and as one of CORE does."""
    for program in programs:
        require(program)
    project = Project(tmp_path / "proj (copy)", compiler)
    project.write({LIMIT: weighty_header("limit", '#include "../value.h"')})
    set_limit(project, 1)
    for name in CORE + APP:
        path = os.path.relpath(LIMIT, os.path.dirname(name) or ".")
        function = os.path.basename(name).removesuffix(".c")
        project.write({name: f'#include "{path}"\nint {function}(void) {{ return LIMIT; }}\n'})
    main = (
        'int printf(const char *, ...), c0(void);\nint main(void) { printf("%d%d", a0(), c0()); }\n'
    )
    append(project, APP[0], main)
    return project


def append(project, name, text):
    with open(project.top / name, "a") as file:
        file.write(text)


def pasted(project, group):
    text = "".join(f"{line}\n" for line in group["build_lines"])
    assert str(project.top.parent) not in text
    return text


def move(project):
    """What was pasted must work in another checkout, so no path may lead back."""
    shutil.rmtree(project.build)
    project.top = project.top.rename(project.top.with_name("moved (copy)"))
    project.build = project.top / "build"


def files_using_header(output):
    """GCC shows that under -H, and Clang under -v."""
    assert "warning:" not in output
    return sum(line.startswith("! ") or "-include-pch" in line for line in output.splitlines())


def check_build_and_edit(project, build, program, users):
    assert files_using_header(run(project, *build)) == users
    assert run(project, program) == "11"
    set_limit(project, 2)
    run(project, *build)
    assert run(project, program) == "22"


CMAKE_LISTS = f"""cmake_minimum_required(VERSION 3.18)
project(p C)
add_subdirectory(sub)
option(WITH_APP "" ON)
if(WITH_APP)
  add_executable(app {" ".join(APP)})
  target_link_libraries(app core)
endif()
"""
CMAKE_SUB = """file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/made.c "int LIMIT;")
add_library(core c0.c c1.c c2.c odd.c ${CMAKE_CURRENT_BINARY_DIR}/made.c)
set_source_files_properties(odd.c ${CMAKE_CURRENT_BINARY_DIR}/made.c
  PROPERTIES COMPILE_DEFINITIONS ODD)
"""
CONSUMER = "cmake_minimum_required(VERSION 3.18)\nproject(user C)\nadd_subdirectory(.. inner)\n"


@pytest.mark.parametrize(
    ("generator", "program"),
    [("Unix Makefiles", "app"), ("Ninja", "app"), ("Ninja Multi-Config", "Debug/app")],
)
def test_cmake(tmp_path, advice, generator, program):
    project = new_project(tmp_path, "cmake", "ninja" if "Ninja" in generator else "make")
    project.write({"CMakeLists.txt": CMAKE_LISTS, "sub/CMakeLists.txt": CMAKE_SUB})
    project.write({"sub/odd.c": "static int LIMIT;\n", "user/CMakeLists.txt": CONSUMER})
    configure = "cmake", "-G", generator, "-B", "build", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"
    run(project, *configure, CC="gcc")
    groups = advice(project)["groups"]
    assert sorted(group["targets"] for group in groups) == [["app"], ["core"]]
    assert [group["seconds_after"] for group in groups] == [2.3, 2.3]  # each makes its own
    append(project, "CMakeLists.txt", "".join(pasted(project, group) for group in groups))
    move(project)
    run(project, *configure, "-S", "user", "-DBUILD_SHARED_LIBS=ON", CC="gcc", CFLAGS="-H")
    check_build_and_edit(project, ["cmake", "--build", "build"], f"build/inner/{program}", 6)
    if generator == "Ninja":
        found = advice(project)
        assert (found["groups"], found["tried"]) == ([], False)  # it has just the right ones
    run(project, "cmake", "-DWITH_APP=OFF", "build")


def meson_project(tmp_path):
    project = new_project(tmp_path, "meson", "ninja")
    top = f"project('p', 'c')\nsubdir('sub')\nexecutable('app', {APP}, link_with: core,\n)\n"
    sub = "core = shared_library('core', 'c0.c', 'c1.c', 'c2.c', version: '1.2.3',\n)\n"
    return project.write({"meson.build": top, "sub/meson.build": sub})


def test_meson(tmp_path, advice):
    project = meson_project(tmp_path)
    run(project, "meson", "setup", "build", CC="gcc")
    for group in advice(project, "--output", project.top)["groups"]:
        file = project.top / {"app": "meson.build", "core": "sub/meson.build"}[group["targets"][0]]
        file.write_text(file.read_text().replace(",\n)", f",\n{pasted(project, group)})"))
    move(project)
    run(project, "meson", "setup", "build", CC="gcc", CFLAGS="-H")
    check_build_and_edit(project, ["ninja", "-C", "build"], "build/app", 6)


def test_a_meson_target_gets_no_header_if_one_of_its_files_must_skip_it(tmp_path, advice):
    project = new_project(tmp_path).write({"odd.c": "int LIMIT;\n"})
    for name in [*APP, "odd.c"]:
        words = ["gcc", "-o", f"app.p/{name}.o", "-c", f"../{name}"]
        project.add_entry(file=f"../{name}", arguments=words)
    found = advice(project)
    assert (found["groups"], "cannot skip odd.c" in found["notes"][0]) == ([], True)


MAKEFILE = f"""OWN_FLAGS = -O1 -MMD
OBJECTS = $(patsubst %.c,%.o,{" ".join(CORE + APP)} odd.c)
app: $(OBJECTS)
\t$(CC) $^ -o $@
%.o: %.c
\t$(CC) $(OWN_FLAGS) $(EXTRA) -c $< -o $@
-include $(OBJECTS:.o=.d)
clean::
\trm -f app $(OBJECTS)
"""


@pytest.mark.parametrize(("compiler", "showing"), [("g++", "-H"), ("clang++", "-v")])
def test_make(tmp_path, advice, compiler, showing):
    project, cc = new_project(tmp_path, "make", compiler=compiler), C_COMPILERS[compiler]
    project.write({"Makefile": MAKEFILE, "odd.c": "int LIMIT;\n"})
    for name in [*CORE, *APP, "odd.c"]:
        words = [cc, "-O1", "-MMD", "-c", name, "-o", name.replace(".c", ".o")]
        project.add_entry(directory=str(project.top), file=name, arguments=words)
    (group,) = advice(project, "--output", project.top / "pch")["groups"]
    append(project, "Makefile", pasted(project, group))
    move(project)
    check_build_and_edit(project, ["make", f"CC={cc}", f"EXTRA={showing}"], "./app", 6)
    append(project, APP[1], "int edited;\n")
    with_other_flags = run(project, "make", f"CC={cc}", f"EXTRA={showing} -O0")
    assert files_using_header(with_other_flags) == 1
    run(project, "make", "-q", f"CC={cc}", f"EXTRA={showing} -O0")
    run(project, "make", "clean")
    assert sorted(os.listdir(project.top / "pch")) == ["pch.h", "pch.h.gch.deps"]


def paste_all(project, advice, build_file):
    found = advice(project, "--output", project.top)
    text = "".join(pasted(project, group) for group in found["groups"])
    old = (project.top / build_file).read_text()
    is_meson = build_file == "meson.build"
    project.write({build_file: old.replace(",\n)", f",\n{text})") if is_meson else old + text})
    move(project)
    return found


CONFIGURE = "cmake", "-GNinja", "-B", "build", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"
FLAGS_UNDER_AN_OPTION = """file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/made.c "int made;")
add_library(core c0.c $<$<BOOL:ON>:c1.c> ${CMAKE_CURRENT_SOURCE_DIR}/c2.c)
if(TUNED)
  target_sources(core PRIVATE made.c "$<IF:$<CONFIG:None>,none.c,fast.c>")
  set_source_files_properties(c0.c made.c fast.c PROPERTIES COMPILE_OPTIONS $<$<BOOL:ON>:-O2>)
  set_source_files_properties(c1.c PROPERTIES COMPILE_FLAGS "-Wall -fPIC -fshort-enums")
  set_source_files_properties(c2.c PROPERTIES COMPILE_DEFINITIONS limit0=other)
endif()
"""


@pytest.mark.parametrize(("cc", "showing"), [("gcc", "-H"), ("clang", "-v")])
def test_cmake_skips_the_files_that_an_option_gives_flags(tmp_path, advice, cc, showing):
    project = new_project(tmp_path, "cmake", "ninja", cc)
    warnings = """if(TUNED)
      set_source_files_properties(a1.c PROPERTIES COMPILE_OPTIONS "-Wall;-Wno-unused")
      set_source_files_properties(a2.c PROPERTIES COMPILE_OPTIONS -Wwrite-strings)
    endif()
    """
    project.write({"CMakeLists.txt": CMAKE_LISTS + warnings, "sub/fast.c": "int fast;\n"})
    project.write({"sub/CMakeLists.txt": FLAGS_UNDER_AN_OPTION})
    run(project, *CONFIGURE, CC=cc)
    paste_all(project, advice, "CMakeLists.txt")
    run(project, *CONFIGURE, CC=cc, CFLAGS=f"-Werror {showing}")
    assert files_using_header(run(project, "ninja", "-C", "build")) == 6
    assert "c2.c has COMPILE_DEFINITIONS, so it skips" in run(project, *CONFIGURE, "-DTUNED=ON")
    run(project, "ninja", "-C", "build", "clean")
    check_build_and_edit(project, ["ninja", "-C", "build"], "build/app", 2)


def test_cmake_skips_an_optional_file_that_sets_a_macro_first(tmp_path, advice):
    project = new_project(tmp_path, "cmake", "ninja")
    project.write({LIMIT: weighty_header("limit", '#include "../value.h"\n#include <string.h>')})
    project.write({"CMakeLists.txt": CMAKE_LISTS, "sub/CMakeLists.txt": CMAKE_SUB})
    append(project, "CMakeLists.txt", "target_sources(app PRIVATE ${MORE})\n")
    project.write({"gnu.c": "#define _GNU_SOURCE\n#include <string.h>\nvoid *f = memmem;\n"})
    project.write({"sub/odd.c": ""})
    run(project, *CONFIGURE, CC="gcc")
    paste_all(project, advice, "CMakeLists.txt")
    run(project, *CONFIGURE, "-DMORE=gnu.c", CC="gcc", CFLAGS="-H")
    check_build_and_edit(project, ["ninja", "-C", "build"], "build/app", 6)


MINGW = "x86_64-w64-mingw32-gcc"
CROSS_FILE = f"""[binaries]
c = '{MINGW}'
[built-in options]
c_args = ['-Werror', '-pedantic']
[host_machine]
system = 'windows'
cpu_family = 'x86_64'
cpu = 'x86_64'
endian = 'little'
"""
# mingw's <stdlib.h> declares rand_s only if this macro comes first. glibc's never mentions it.
FOR_WINDOWS = """#define _CRT_RAND_S
#include <stdlib.h>
#ifdef _WIN32
int random_NAME(unsigned *value) { return rand_s(value); }
#endif
"""


def windows_project(tmp_path, setters, *programs):
    project = new_project(tmp_path, MINGW, *programs).write({"cross.ini": CROSS_FILE})
    for name in {*CORE, *APP, *setters}:
        path, start = project.top / name, "#include <stdlib.h>\n"
        if name in setters:
            start = FOR_WINDOWS.replace("NAME", path.stem)
        project.write({name: start + (path.read_text() if path.exists() else "")})
    return project


def test_cmake_lists_nothing_on_a_platform_that_most_files_set_up(tmp_path, advice):
    project = windows_project(tmp_path, CORE + APP, "cmake", "ninja")
    top = "cmake_minimum_required(VERSION 3.18)\nproject(p C)\n"
    project.write({"CMakeLists.txt": f"{top}add_executable(app {' '.join(CORE + APP)})\n"})
    run(project, *CONFIGURE, CC="gcc")
    (group,) = paste_all(project, advice, "CMakeLists.txt")["groups"]
    assert "<stdlib.h>" in group["headers"]
    run(project, *CONFIGURE, CC="gcc", CFLAGS="-H")
    check_build_and_edit(project, ["ninja", "-C", "build"], "build/app", 6)
    assert advice(project)["tried"] is False  # it knows its own list again
    cross = "-B", "cross", "-DCMAKE_SYSTEM_NAME=Windows"
    run(project, *CONFIGURE, *cross, CC=MINGW, CFLAGS="-Werror -pedantic")
    run(project, "ninja", "-C", "cross")


def optional_meson_file(project, name, condition):
    top = f"project('p', 'c')\nmore = {condition} ? ['{name}'] : []\n"
    project.write({"meson.build": f"{top}executable('app', {CORE + APP}, more,\n)\n"})
    run(project, "meson", "setup", "build", CC="gcc")


@pytest.mark.parametrize("setter", [APP[1], "windows.c"])
def test_meson_lists_nothing_on_a_platform_that_one_file_sets_up(tmp_path, advice, setter):
    project = windows_project(tmp_path, [setter], "meson", "ninja")
    if setter != "windows.c":
        project.write({"windows.c": "int only_there;\n"})
    optional_meson_file(project, "windows.c", "host_machine.system() == 'windows'")
    found = paste_all(project, advice, "meson.build")
    assert f"{setter} sets _CRT_RAND_S" in found["notes"][0]
    run(project, "meson", "setup", "build", CC="gcc", CFLAGS="-H")
    check_build_and_edit(project, ["ninja", "-C", "build"], "build/app", 6)
    run(project, "meson", "setup", "cross", "--cross-file", "cross.ini")
    run(project, "ninja", "-C", "cross")


def test_meson_leaves_out_a_header_that_an_optional_file_sets_up(tmp_path, advice):
    project = new_project(tmp_path, "meson", "ninja")
    for name in CORE + APP:
        append(project, name, "#include <string.h>\n")
    project.write({"gnu.c": "#define _GNU_SOURCE\n#include <string.h>\nvoid *f = memmem;\n"})
    optional_meson_file(project, "gnu.c", "get_option('werror')")
    found = paste_all(project, advice, "meson.build")
    assert "which the unbuilt gnu.c sets" in found["left_out"][0]["reason"]
    run(project, "meson", "setup", "build", "--werror", CC="gcc", CFLAGS="-H")
    check_build_and_edit(project, ["ninja", "-C", "build"], "build/app", 7)


GENERATING_MAKEFILE = f"""OBJECTS = $(patsubst %.c,%.o,{" ".join(CORE + APP)})
app: $(OBJECTS)
\t$(CC) $^ -o $@
ifdef TABLES
CPPFLAGS = -DTABLES
{" ".join(APP).replace(".c", ".o")}: vendor/table.h
endif
vendor/table.h:
\techo 'enum {{ ROWS = 3 }};' > $@
"""


def tables_project(tmp_path, *programs):
    project = new_project(tmp_path, "make", *programs).write({"Makefile": GENERATING_MAKEFILE})
    tables = weighty_header("tables", '#ifdef TABLES\n#include "table.h"\n#endif')
    project.write({"vendor/tables.h": tables})
    for name in APP:
        append(project, name, '#include "vendor/tables.h"\n')
    return project


def test_make_precompiles_nothing_that_another_configuration_generates(tmp_path, advice):
    project = tables_project(tmp_path)
    for name in CORE + APP:
        words = ["gcc", "-c", name, "-o", name.replace(".c", ".o")]
        project.add_entry(directory=str(project.top), file=name, arguments=words)
    (left_out,) = paste_all(project, advice, "Makefile")["left_out"]
    assert (left_out["header"], '"table.h"' in left_out["reason"]) == ("vendor/tables.h", True)
    check_build_and_edit(project, ["make", "CC=gcc", "CFLAGS=-H", "TABLES=1"], "./app", 6)


def test_a_makefile_beside_cmake_gets_no_lines_for_such_a_header(tmp_path, advice):
    project = tables_project(tmp_path, "cmake", "ninja").write({"sub/odd.c": ""})
    project.write({"CMakeLists.txt": CMAKE_LISTS, "sub/CMakeLists.txt": CMAKE_SUB})
    run(project, *CONFIGURE, CC="gcc")
    lines = {group["targets"][0]: pasted(project, group) for group in advice(project)["groups"]}
    assert ("tables.h" in lines["app"], "_OBJS" in lines["app"]) == (True, False)
    assert "make: no lines are offered" in lines["app"]
    assert "_OBJS" in lines["core"]


def test_make_skips_an_object_whose_own_rule_may_add_flags(tmp_path, advice):
    project = new_project(tmp_path, "make").write({"odd.c": ""})
    own_rule = "sub/c0.o: sub/c0.c\n\t$(CC) $(OWN_FLAGS) $(EXTRA) $(TUNING) -c $< -o $@\n"
    project.write({"Makefile": MAKEFILE + own_rule})
    for name in CORE + APP:
        words = ["gcc", "-O1", "-MMD", "-c", name, "-o", name.replace(".c", ".o")]
        project.add_entry(directory=str(project.top), file=name, arguments=words)
    (group,) = paste_all(project, advice, "Makefile")["groups"]
    assert group["sources"] == sorted(CORE[1:] + APP)
    build = ["make", "CC=gcc", "EXTRA=-H -Werror", "TUNING=-O0"]
    check_build_and_edit(project, build, "./app", 5)
