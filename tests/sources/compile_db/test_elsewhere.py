"""Databases that were made on another machine, or for a compiler that is not here."""

import json
import shutil

import pytest

from benchmarks.pty_run import Terminal
from incmap_tui import LoadError, load_graph
from support import BIN

FILES = {
    "src/a.c": "#include <a.h>\n#ifdef CONFIG\n#include CONFIG\n#endif\n",
    "src/b.c": "#include <a.h>\n",
    "include/a.h": "int a;\n",
    "config.h": "",
}
EDGES = {("src/a.c", "include/a.h"), ("src/b.c", "include/a.h")}


@pytest.fixture
def made(gcc_project):
    """Writes a database with an entry for each source, in which `@` stands for its name."""

    def write(directory, file, command, place="build"):
        gcc_project.write(FILES)
        for name in "ab":
            fields = {"file": file.replace("@", name), "command": command.replace("@", name)}
            gcc_project.add_entry(place, directory=directory, **fields)
        return gcc_project.top / place

    return write


def own_edges(graph):
    return {(source, target) for source, target in graph.edges if "<" not in source + target}


@pytest.mark.parametrize("place", ["build", "."])
@pytest.mark.parametrize("has_git", [True, False])
@pytest.mark.parametrize(
    ("directory", "file", "flags"),
    [
        ("/ci/job 1/p", "src/@.c", "-Iinclude"),
        ("/ci/p/out/debug/src", "/ci/p/src/@.c", "-I/ci/p/include"),
        ("/ci/p/out/debug", "../../src/@.c", "-I../../include"),
        ("/ci-build/src", "/ci-top/src/@.c", "-isystem /ci-top/include"),
        ("/ci-build", "../ci-top/src/@.c", "-I../ci-top/include"),
        ("/ci/project/src", "@.c", "-I ../include"),
        ("C:/Users/me/p/b", "C:/Users/me/p/src/@.c", r"-Ic:\users\me\p\include"),
        (r"d:\my work\p", r"src\@.c", r'-I"D:\my work\p\include"'),
    ],
)
def test_the_old_top_folder_is_found_and_said_once(
    made, gcc_project, place, has_git, directory, file, flags
):
    build = made(directory, file, f"gcc {flags} -c {file}", place)
    if not has_git:
        (gcc_project.top / ".git").rmdir()
    with pytest.warns(UserWarning, match=r"made (elsewhere|on Windows): \S.* is read as") as said:
        assert own_edges(load_graph(build=build)) == EDGES
    assert len(said) == 1


@pytest.mark.filterwarnings("ignore:.*made elsewhere")
def test_paths_in_response_files_defines_and_variables_are_mapped(made, gcc_project):
    gcc_project.write({"build/a.rsp": """'-DCONFIG="/ci/p/config.h"'""", "build/b.rsp": ""})
    build = made("/ci/p/build", "/ci/p/src/@.c", "CPATH=/ci/p/include gcc -c ../src/@.c")
    entries = json.loads((build / "compile_commands.json").read_text())
    entries[0]["command"] += " @/ci/p/build/a.rsp"
    (build / "compile_commands.json").write_text(json.dumps(entries))
    assert own_edges(load_graph(build=build)) == {*EDGES, ("src/a.c", "config.h")}


@pytest.mark.filterwarnings("ignore:.*made elsewhere")
def test_a_database_outside_the_checkout(made, gcc_project, tmp_path_factory, monkeypatch):
    away = tmp_path_factory.mktemp("downloads")
    shutil.move(
        made("/ci/p", "src/@.c", "gcc -Iinclude -c src/@.c") / "compile_commands.json", away
    )
    with pytest.raises(LoadError, match=r"(?s)and 1 more.*made elsewhere.*--path-map.*--scan DIR"):
        load_graph(build=away)
    assert own_edges(load_graph(build=away, source=gcc_project.top)) == EDGES
    assert own_edges(load_graph(build=away, path_map={"/ci/p/": gcc_project.top})) == EDGES
    monkeypatch.chdir(gcc_project.top / "src")
    assert own_edges(load_graph(build=away)) == EDGES


@pytest.mark.filterwarnings("ignore:.*made elsewhere")
def test_a_project_in_a_folder_of_the_checkout(made):
    build = made("/ci/lib", "@.c", "gcc -I../include -c @.c")
    graph = load_graph(build=build, add_flags=[f"-I{build.parent}/include"])
    assert own_edges(graph) == EDGES


@pytest.mark.filterwarnings("ignore:.*made elsewhere")
def test_a_copied_checkout_reads_its_own_files(gcc_project, tmp_path):
    gcc_project.write(FILES).compile("src/a.c src/b.c", "-I../include")
    copy = shutil.copytree(gcc_project.top, tmp_path / "copy")
    (copy / "src/b.c").write_text("")
    assert own_edges(load_graph(build=copy / "build")) == {("src/a.c", "include/a.h")}


@pytest.mark.filterwarnings("ignore:.*made elsewhere")
@pytest.mark.parametrize("recorded", ["/ci/p", "/a/third/place"])
def test_cmakes_record_of_the_top_folder_is_old_too(made, gcc_project, recorded):
    gcc_project.write({"CMakeCache.txt": f"CMAKE_HOME_DIRECTORY:INTERNAL={recorded}\n"})
    build = made("/ci/p", "src/@.c", "gcc -Iinclude -c src/@.c", ".")
    assert own_edges(load_graph(build=build)) == EDGES


def test_what_is_yet_to_be_generated_is_not_mapped_to_a_namesake(gcc_project, incmap):
    gcc_project.write(FILES).compile("build/src/a.c build/src/b.c")
    result = incmap("top", "--build", gcc_project.build)
    assert (result.code, "no such file" in result.err, "read as" in result.err) == (2, True, False)


def test_each_remedy_leads_to_the_next_and_then_it_opens(made, incmap):
    build = made("/ci/p", "src/@.c", "/opt/arm/bin/arm-gcc -mthumb -mfloat-abi=hard -c src/@.c")
    arguments = ["top", "--build", build]
    for remedy, typed in (
        ("--compiler PATH", "--compiler gcc"),
        ("--drop-flag -mthumb --drop-flag -mfloat-abi=hard", "--drop-flag -m*"),
        ("--add-flag -IDIR", f"--add-flag -I{build.parent}/include"),
    ):
        result = incmap(*arguments)
        assert (result.code, result.err.count(remedy), result.err.count("--scan DIR")) == (2, 1, 1)
        arguments += typed.split()
    assert "include/a.h" in incmap(*arguments).out
    with Terminal([BIN / "incmap-tui", *arguments[1:]]) as terminal:
        terminal.wait_for_text("2 source files")


@pytest.mark.filterwarnings("ignore:.*made on Windows")
def test_msvcs_commands_are_read_by_another_compiler(made):
    command = r"C:\VS\cl.exe /nologo /EHsc /I C:\p\include /DCONFIG=\"../config.h\" /Fo@.obj -c "
    build = made("C:/p/build", "C:/p/src/@.c", command + r"C:\p\src\@.c")
    with pytest.raises(LoadError, match=r"(?s)cl.exe is not supported.*Windows.*--compiler"):
        load_graph(build=build)
    assert own_edges(load_graph(build=build, compiler="g++")) == {*EDGES, ("src/a.c", "config.h")}


def test_the_options_are_part_of_what_is_cached(gcc_project, answer):
    gcc_project.write({"m.c": "#ifdef A\nint a;\n#endif\n#ifdef B\nint bb;\n#endif\n"})
    top = "top", "--build", gcc_project.compile("m.c", "-DA").build
    options = [], ["--add-flag", "-DB"], ["--drop-flag=-DA"], []
    assert [answer(*top, *each)["total"] for each in options] == [5, 11, 0, 5]


@pytest.mark.parametrize(
    ("options", "code", "message"),
    [
        ("--path-map /ci", 2, "takes OLD=NEW"),
        ("--path-map /ci=nowhere", 2, "no folder 'nowhere'"),
        ("--compiler no-such-cc", 2, "no-such-cc: no such program"),
        ("--path-map /ci=.", 0, "none of its paths is under /ci"),
        ("--drop-flag -mnone", 0, "none of its commands has -mnone"),
    ],
)
def test_an_option_that_does_nothing_says_so(gcc_project, incmap, options, code, message):
    gcc_project.write({"m.c": ""}).compile("m.c")
    result = incmap("top", "--build", gcc_project.build, *options.split())
    assert (result.code, message in result.err) == (code, True)


@pytest.mark.parametrize("text", ["[]", "[{", '[{"file": "a.o", "command": "ld a.o"}]'])
def test_a_database_with_nothing_to_read_offers_the_scan(tmp_path, incmap, text):
    (tmp_path / "compile_commands.json").write_text(text)
    result = incmap("top", "--build", tmp_path)
    assert (result.code, "--scan DIR" in result.err) == (2, True)
