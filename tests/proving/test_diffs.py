"""The patch applies whatever git does to a file between the repository and the disk."""

import subprocess

import pytest
from checkouts import commit, everything_in, git, write_files

from projects import require

UNUSED = b'#include "unused.h"'


def header(comment, line_end, *lines):
    return b"".join(
        line + line_end for line in (b"int first(void); // " + comment, *lines, b"int hub(void);")
    )


@pytest.fixture
def patched(gcc_project, answer):
    """Cuts the unused include from lib/hub.h, and returns what `git apply` leaves of that file."""

    def run(attributes, text, top="."):
        files = {
            "lib/hub.h": text,
            "lib/unused.h": "int unused(void);",
            "lib/m.c": '#include "hub.h"',
        }
        git(gcc_project.top, "init")
        commit(gcc_project.top, files | {".gitattributes": f"lib/hub.h {attributes}\n"})
        gcc_project.compile("lib/m.c")
        folder = gcc_project.top / top
        before = everything_in(gcc_project.top)
        options = "--source", folder, "--cut", "hub.h", "unused.h", "--patch"
        patch = answer("prove", "--build", gcc_project.build, *options)["patch"]
        assert everything_in(gcc_project.top) == before
        subprocess.run(
            ["git", "apply"], input=patch.encode(errors="surrogateescape"), cwd=folder, check=True
        )
        return (gcc_project.top / "lib/hub.h").read_bytes()

    require("git")
    return run


@pytest.mark.parametrize(
    ("attributes", "comment", "line_end"),
    [
        ("working-tree-encoding=ISO-8859-1", b"caf\xe9", b"\n"),
        ("working-tree-encoding=CP1251 text eol=crlf", "мир".encode("cp1251"), b"\r\n"),
        # Python's codec and iconv disagree about the backslash and the tilde.
        ("working-tree-encoding=SHIFT-JIS", "表 ~\\n".encode("shift_jis"), b"\n"),
        ("working-tree-encoding=UTF-8", "café".encode(), b"\n"),
        ("text eol=crlf", b"caf\xe9", b"\r\n"),
        ("-text", b"caf\xe9", b"\r\n"),
    ],
)
def test_the_file_keeps_its_encoding_and_line_ends(patched, attributes, comment, line_end):
    assert patched(attributes, header(comment, line_end, UNUSED)) == header(comment, line_end)


@pytest.mark.parametrize("top", [".", "lib"])
def test_an_encoding_together_with_autocrlf(patched, gcc_project, top):
    git(gcc_project.top, "init")
    git(gcc_project.top, "config", "core.autocrlf", "true")
    text = header(b"caf\xe9", b"\r\n", UNUSED)
    assert patched("working-tree-encoding=latin1", text, top) == header(b"caf\xe9", b"\r\n")


def test_an_expanded_id_beside_the_cut(patched):
    assert UNUSED not in patched("ident", header(b"$Id: 0123abcd $", b"\n", UNUSED))


def test_converting_starts_no_filter(gcc_project, answer, tmp_path, monkeypatch):
    files = {"hub.h": header(b"caf\xe9", b"\n", UNUSED), "unused.h": "int unused(void);"}
    git(gcc_project.top, "init")
    commit(gcc_project.top, files | {"m.c": '#include "hub.h"'})
    spy = gcc_project.script("spy", f": > {tmp_path}/ran; cat")
    write_files(gcc_project.top, {".gitattributes": "*.h filter=spy working-tree-encoding=latin1"})
    for name in ("filter.spy.clean", "filter.spy.smudge", "core.fsmonitor"):
        git(gcc_project.top, "config", name, spy)
    monkeypatch.setenv("GIT_OBJECT_DIRECTORY", str(gcc_project.top / ".git/objects"))
    before = everything_in(gcc_project.compile("m.c").top)
    proved = answer("prove", "--build", gcc_project.build, "--cut", "hub.h", "unused.h", "--patch")
    assert "café" in proved["patch"]
    assert not (tmp_path / "ran").exists()
    assert everything_in(gcc_project.top) == before
