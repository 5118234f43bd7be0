"""When a folder is scanned, which of its files are read, and what they weigh."""

import os

import pytest
from checkouts import commit, everything_in, git, write_files

from incmap_tui import load_graph
from incmap_tui.model.settings import Settings
from incmap_tui.sources import source_folders
from incmap_tui.sources.load_all import load_all
from incmap_tui.sources.scan import reading
from support import copy_of_demo, id_edges, load

FILES = {"a.cpp": '#include "a.h"\nint a;\n', "a.h": "#include <vector>\n"}


def file_ids(folder):
    graph = load(folder).graph
    return [graph.ids[node] for node in graph.files()]


def test_the_current_folder_or_a_named_one_is_scanned(top, ask):
    write_files(
        top,
        FILES
        | {"Doxyfile": "OUTPUT_DIRECTORY = docs\n", "docs/d3/x.js": "", "docs/files.html": ""},
    )
    assert ask("deps", "a.cpp")["all"] == ["a.h", "<vector>"]
    assert load(top).is_scan
    expected = {("a.cpp", "a.h"), ("a.h", "<vector>")}
    assert set(load_graph().edges) == set(load_graph(scan=top).edges) == expected


@pytest.mark.parametrize("page", ["notes.txt", "index.html"])
def test_docs_with_no_graph_and_no_files_page_do_not_stop_a_scan(top, ask, page):
    head = '<meta name="generator" content="Doxygen 1.9.8"/>'
    write_files(top, FILES | {"docs/doxygen.css": "body {}\n", f"docs/{page}": head})
    assert ask("deps", "a.cpp")["direct"] == ["a.h"]
    assert load(top).is_scan


@pytest.mark.parametrize("place", ["html", "build/deep/er/docs"])
def test_docs_win_unless_a_scan_is_asked_for(top, ask, place):
    copy_of_demo(write_files(top, FILES) / place, "*.html")
    assert not load(top).is_scan
    assert ask("deps", "a.cpp", "--scan", top)["direct"] == ["a.h"]


def test_a_map_saved_under_any_name_still_opens_beside_sources(top):
    (saved, *_) = copy_of_demo(top / "notes", "main_8cpp__incl.map").iterdir()
    saved.rename(top / "notes" / "graph.txt")
    assert load(write_files(top, FILES)).drawings


def test_several_folders_are_one_project(top):
    write_files(top, {"src/a.c": '#include "a.h"\n', "include/a.h": "", "tests/t.c": ""})
    assert id_edges(load(top / "src", top / "include").graph) == {("src/a.c", "include/a.h")}


@pytest.mark.parametrize(
    "command",
    [
        *(["layers", "a.cpp"], ["rdeps", "a.h"], ["why", "a.cpp", "<vector>"], ["top"], ["cuts"]),
        *(["cycles"], ["dirs"], ["export", "--format", "dot"], ["check", "--no-cycles"]),
    ],
)
def test_every_command_works(top, incmap, command):
    write_files(top, FILES)
    result = incmap(*command)
    assert (result.code, result.err, bool(result.out)) == (0, "", True)


def test_without_git_hidden_and_build_folders_are_skipped_and_named(top):
    others = [".cache/x.c", "build/x.c", "x/CMakeCache.txt", "x/y.c", "src/build/kept.c"]
    write_files(top, FILES | dict.fromkeys(others, ""))
    assert file_ids(top) == ["a.cpp", "a.h", "src/build/kept.c"]
    assert sorted(note.path for note in load(top).notes) == ["build", "x"]


def test_git_says_which_files_count(top):
    commit(top, FILES | {".gitignore": "made/\n", "build/tracked.c": "", "gone.c": ""})
    write_files(top, {"made/x.c": "", "new file.c": ""})
    (top / "gone.c").unlink()
    assert file_ids(top) == ["a.cpp", "a.h", "build/tracked.c", "new file.c"]
    assert file_ids(top / "made") == ["x.c"]


def test_a_scan_from_a_subfolder_says_that_it_is_partial(top, incmap, monkeypatch):
    monkeypatch.chdir(commit(top, {"src/a.c": ""}) / "src")
    assert "only this folder is scanned; --scan .. takes" in incmap("top").err
    assert incmap("top", "--scan", "..").err == ""


def test_submodules_and_worktrees(top, tmp_path):
    library = commit(tmp_path / "library", {"lib.h": ""})
    git(commit(top, {"a.c": '#include "lib.h"\n'}), "submodule", "add", library, "dep")
    git(commit(top, {}), "worktree", "add", tmp_path / "second")
    assert id_edges(load(top).graph) == {("a.c", "dep/lib.h")}
    second = load(tmp_path / "second")
    assert id_edges(second.graph) == {("a.c", "<lib.h>")}
    assert [(note.level, note.path) for note in second.problems] == [("warning", "dep")]


def test_with_no_git_program_the_folder_is_walked(top, monkeypatch):
    commit(top, FILES)
    monkeypatch.setenv("PATH", "")
    assert file_ids(top) == ["a.cpp", "a.h"]
    assert "git is not installed" in str(load(top).notes[0])


def test_bad_files_are_named_and_the_rest_loads(top, incmap):
    write_files(top, FILES | {"blob.h": b"\x7fELF\0\0", "\x1b[2J.c": "#include <\x1b[2J>\n"})
    (top / "loop.h").symlink_to("loop.h")
    os.mkfifo(top / "pipe.h")
    result = incmap("top")
    assert (result.code, "\x1b" in result.out + result.err) == (0, False)
    for name, cause in (("blob", "a binary file"), ("loop", "too many levels"), ("pipe", "")):
        assert f"{name}.h: {cause}" in result.err
    assert "Incomplete: blob.h: a binary file" in result.out


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_a_file_as_people_save_it_gives_the_same_graph(top, edges, encoding, end):
    text = '#include "é.h"\n// ü\n#ifdef X\n#include <b>\n#endif\n'
    clean = edges({"a.c": text, "é.h": ""}), load(top).graph.weights
    assert (
        edges({"a.c": text.replace("\n", end).encode(encoding)}),
        load(top).graph.weights,
    ) == clean


def test_a_home_folder_and_a_huge_one_are_refused(top, incmap, monkeypatch):
    write_files(top, FILES)
    monkeypatch.setenv("HOME", str(top))
    for result in incmap("top"), incmap("top", "--docs", top), incmap("top", "--scan", "/"):
        assert (result.code, result.err.count("\n")) == (2, 1)
        assert "500,000 files: name its folder" in result.err
    monkeypatch.setenv("HOME", "/nowhere")
    monkeypatch.setattr(source_folders, "MAX_ENTRIES", 1)
    assert "over the limit" in incmap("top").err


def test_only_changed_files_are_read_again_and_nothing_is_written(top, ask, monkeypatch):
    before, read = everything_in(commit(top, FILES)), []
    to_text = reading.to_text
    monkeypatch.setattr(reading, "to_text", lambda data: read.append(data) or to_text(data))
    ask("deps", "a.cpp"), ask("deps", "a.cpp")
    assert (len(read), everything_in(top)) == (2, before)
    write_files(top, {"a.h": "#include <string>\n"})
    assert ask("deps", "a.cpp")["all"] == ["a.h", "<string>"]
    assert set(read[2:]) == {b"#include <string>\n"}


def test_a_large_tree_is_previewed_and_read_by_several_processes(top):
    write_files(top, {f"f{n}.h": f'#include "f{n + 1}.h"\n' for n in range(1600)})
    previews = []
    project = load_all([str(top)], Settings(), on_preview=previews.append)
    assert (project.graph.edge_count(), previews[0].indexed) == (1600, False)
    assert previews[0].graph.keys == project.graph.keys[:1600]


def test_with_no_compiler_costs_are_in_lines(top, ask):
    write_files(top, FILES)
    found = ask("top")
    assert (found["unit"], found["total"], found["estimate"]) == ("lines", 3, False)
    assert ask("top", "--weight", "bytes")["total"] == len("inta;")


def test_a_compiler_gives_the_bytes_of_standard_headers(compiler, top, ask, incmap):
    lines = "#include <cstddef>\n#include <iostream>\n#include <ostream>\n"
    write_files(top, {"a.cpp": lines, "CMakeLists.txt": ""})
    found = ask("cuts")
    assert (found["unit"], found["estimate"], found["total"] > 100_000) == ("bytes", True, True)
    assert "<ostream>" not in [cut["target"] for cut in found["cuts"]]  # <iostream> brings it
    assert ask("deps", "a.cpp")["all"] == ["<cstddef>", "<iostream>", "<ostream>"]
    text = incmap("cuts").out
    assert ("an estimate" in text, text.count("For real costs")) == (True, 1)
    (top.parent / "base.json").write_text(incmap("export").out)
    changes = ask("diff", top.parent / "base.json", "--scan", top)
    assert (changes["total_before"], changes["added_includes"]) == (found["total"], [])


def test_a_compiler_that_fails_leaves_lines(top, incmap):
    fake = write_files(top.parent / "bin", {"c++": "#!/bin/sh\nexit 3\n"}) / "c++"
    fake.chmod(0o755)
    os.environ["PATH"] = str(fake.parent)
    write_files(top, FILES)
    result = incmap("top")
    assert ("3 lines" in result.out, "exited with 3" in result.err) == (True, True)
