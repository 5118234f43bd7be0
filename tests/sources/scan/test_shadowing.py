"""A project's file that a system header includes, in place of another system header."""

import json
import subprocess
import sys

import pytest
from checkouts import write_files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the headers must be Linux's")

COPY = "uapi/linux/posix_types.h"
PROJECT = {
    "src/a.c": "#include <linux/ours.h>\n#include <sys/socket.h>\n",
    "src/b.c": '#include "b.h"\n',
    "src/b.h": "#include <sys/socket.h>\n",
    "src/plain.c": "#include <stddef.h>\n",
    "tools/c.c": "#include <sys/socket.h>\n",
    "uapi/linux/ours.h": "",
    COPY: "",
}
GAP = (
    f"<sys/socket.h> may include the project's {COPY}, as at src/a.c:2."
    " Give --build, or forced in .incmap.toml"
)


def test_answers_that_the_copy_could_change_are_incomplete(compiler, top, ask):
    write_files(top, PROJECT)
    read = subprocess.check_output(["c++", "-xc", "-M", "-Iuapi", "src/b.c"], text=True)
    assert COPY in read.split()
    for question in (["deps", "a.c"], ["rdeps", COPY], ["why", "a.c", COPY]):
        assert ask(*question)["gaps"] == [GAP]
    for question in (["deps", "b.c"], ["why", "b.c", COPY]):
        assert ask(*question)["gaps"] == [GAP.replace("a.c:2", "b.h:1")]
    for question in (["deps", "c.c"], ["deps", "plain.c"], ["rdeps", "b.h"], ["rdeps", "ours.h"]):
        assert ask(*question)["complete"]


def test_hiding_the_system_header_keeps_the_doubt(compiler, top, ask):
    write_files(top, PROJECT)
    flags = "--exclude", "<sys/*>"
    assert ask("deps", "a.c", *flags)["gaps"] == [GAP]
    assert ask("rdeps", COPY, *flags)["gaps"] == [GAP]


@pytest.mark.parametrize(
    ("files", "flags"),
    [
        ({}, ["-I", "uapi"]),
        ({"Makefile": "CFLAGS += -Iuapi\n"}, []),
        ({".incmap.toml": 'include-for = [["tools", "uapi"]]\n'}, []),
    ],
)
def test_a_folder_that_is_named_needs_no_other_clue(compiler, top, ask, files, flags):
    write_files(top, PROJECT | {"src/a.c": ""} | files)
    assert ask("deps", "c.c", *flags)["gaps"] == [GAP.replace("src/a.c:2", "tools/c.c:1")]


def test_there_is_no_doubt_if_all_that_may_get_the_copy_include_it(compiler, top, ask):
    write_files(top, {"a.c": "#include <linux/posix_types.h>\n#include <sys/socket.h>\n", COPY: ""})
    assert ask("top")["complete"]


def test_a_header_of_no_standard_brings_a_copy_too(compiler, top, ask):
    text = "#include <linux/ours.h>\n#include <linux/rtnetlink.h>\n"
    write_files(top, {"a.c": text, "uapi/linux/ours.h": "", "uapi/linux/if_link.h": ""})
    (gap,) = ask("deps", "a.c")["gaps"]
    assert gap.startswith("<linux/rtnetlink.h> may include the project's uapi/linux/if_link.h,")


def test_the_copy_is_not_listed_as_unincluded(compiler, top, incmap):
    write_files(top, {**PROJECT, "uapi/linux/idle.h": ""})
    listed = incmap("top", "--unincluded", "--json").out
    assert '"uapi/linux/idle.h"' in listed
    assert f'"{COPY}"' not in listed


@pytest.mark.parametrize(
    "changes",
    [
        {"src/a.c": '#include "../uapi/linux/ours.h"\n#include <sys/socket.h>\n'},
        {"src/a.c": "#include <linux/ours.h>\n#include <stddef.h>\n"},
        {"src/a.c": PROJECT["src/a.c"] + "#include <linux/posix_types.h>\n"},
        {"uapi/stdio.h": ""},
        {".incmap.toml": f'forced = [["{COPY}", ""]]\n'},
    ],
    ids=["not searched", "not brought", "reached anyway", "a whole C library", "settled"],
)
def test_an_answer_that_it_cannot_change_is_complete(compiler, top, ask, changes):
    write_files(top, PROJECT | changes)
    assert ask("deps", "a.c")["complete"]


def test_an_edit_gives_the_same_as_a_new_scan(compiler, top, ask):
    quoted = '#include "linux/ours.h"\n#include <sys/socket.h>\n'
    write_files(top, PROJECT | {"src/a.c": quoted, "src/d.c": quoted})
    assert ask("rdeps", COPY)["complete"]
    write_files(top, {"src/a.c": PROJECT["src/a.c"]})
    assert ask("rdeps", COPY)["gaps"] == [GAP]
    write_files(top, {"src/a.c": "\n" + PROJECT["src/a.c"]})
    assert ask("rdeps", COPY)["gaps"] == [GAP.replace("a.c:2", "a.c:3")]


def test_an_export_keeps_the_doubt(compiler, top, tmp_path, incmap, ask):
    write_files(top, PROJECT)
    exported = incmap("export").out
    (node,) = (node for node in json.loads(exported)["nodes"] if node["id"] == COPY)
    assert node["may_be_forced"] == {
        "part": "src/",
        "place": "src/a.c:2",
        "through": ["<sys/socket.h>"],
    }
    (tmp_path / "graph.json").write_text(exported)
    assert ask("rdeps", COPY, "--docs", str(tmp_path / "graph.json"))["gaps"] == [GAP]
