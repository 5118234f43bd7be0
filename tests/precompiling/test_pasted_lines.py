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
