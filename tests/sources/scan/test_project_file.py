import pytest
from checkouts import commit, write_files

from incmap_tui import load_graph

FILES = {
    "src/a.c": '#include "config.h"\n#ifdef WIN\n#include <w>\n#endif\n',
    "src/vendor/v.c": "",
    "ui/b.c": "",
    "one/config.h": "",
    "two/config.h": "",
    ".incmap.toml": """exclude = ["src/vendor/*"]
roots = ["src/*.c"]
include = ["two"]
undefines = ["WIN"]

[check]
forbid = [["src/*", "two/*"]]
max-growth = 0
""",
}


def test_the_file_gives_settings_and_flags_win(top, ask):
    write_files(top, FILES)
    assert (ask("deps", "a.c")["all"], ask("top")["roots"]) == (["two/config.h"], 1)
    assert ask("deps", "a.c", "-Ione", "-DWIN")["all"] == ["one/config.h", "<w>"]
    assert ask("top", "--roots", "*.c")["roots"] == 2
    assert ask("top", "--exclude", "ui/*")["roots"] == 2
    assert "src/vendor/v.c" not in load_graph()


def test_it_holds_from_another_folder_and_in_a_subfolder(top, ask, monkeypatch):
    commit(top, FILES)
    monkeypatch.chdir("/")
    assert ask("deps", "a.c", "--scan", top)["all"] == ["two/config.h"]
    assert [ask("top", "--scan", top / name)["roots"] for name in ("src", "ui")] == [1, 1]
    monkeypatch.chdir(top)
    assert ask("top", "--demo")["roots"] > 1


def test_check_takes_its_rules_from_the_file(top, ask):
    write_files(commit(top, FILES), {"two/config.h": "int more;\n"})
    assert [failure["rule"] for failure in ask("check")["failures"]] == ["forbidden"]
    found = ask("check", "--since", "HEAD", "--forbid", "ui/*", "two/*")
    assert [failure["rule"] for failure in found["failures"]] == ["growth"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("exlude = []", "unknown key exlude; did you mean exclude?"),
        ('build = "x"', "unknown key build"),
        ("[check]\ncompiler = 1", "unknown key check.compiler"),
        ('roots = "a"', "roots must be a list of strings"),
        ("commits = true", "commits must be a whole number"),
        ('defines = ["a b"]', "defines must be a list such as"),
        ("roots = [", "not valid TOML"),
    ],
)
def test_a_bad_file_is_an_error_that_names_the_key(top, incmap, text, cause):
    write_files(top, {"a.c": "", ".incmap.toml": text})
    result = incmap("top")
    assert (result.code, f".incmap.toml: {cause}" in result.err) == (2, True)
