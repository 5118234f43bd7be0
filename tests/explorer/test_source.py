"""Source text in the explorer, and what a scanned checkout adds to it."""

import re
import shutil
import subprocess

import pytest

from driving import User
from incmap_tui.c_text.lines import split_lines
from incmap_tui.explorer.content.lines import text_of
from incmap_tui.explorer.panes.colouring import colour
from support import DEMO, copy_of_demo, write_files

FILES = {
    "main.c": (
        "/* A comment\n   of two lines. */\n"
        '#include "a.h"\n'
        "#ifdef _WIN32\nint one;\nint two;\n#else\nint three;\nint four;\nint five;\n"
        '#include "posix.h"\n#endif\n'
        '#include "config.h"\n'
    ),
    "a.h": '#include "a/very/long/way/down/through/the/folders/b.h"\nint a[1][2];\n',
    "a/very/long/way/down/through/the/folders/b.h": "int b;\n",
    "posix.h": "",
    "one/config.h": "",
    "two/config.h": "",
}


@pytest.fixture
def checkout(tmp_path):
    return write_files(tmp_path / "checkout", FILES)


def test_the_detail_has_the_line_its_neighbours_and_its_condition(checkout):
    user = User(checkout, size=(80, 24), weight="files").press("enter").select("posix")
    assert "posix.h #if" in user.pane("main")
    assert re.search(r"main.c:11 ─+ F whole file under #else of #ifdef _WIN32", user.pane("detail"))
    assert '10 int five; 11:#include "posix.h" no name seen' in user.pane("detail")
    assert re.search(r'1:#include "…\S+/b.h"', user.select("b.h").pane("detail"))


def test_a_likely_include_lists_what_else_it_could_mean(checkout):
    user = User(checkout, weight="files").press("enter").select("config")
    assert "It could also mean two/config.h" in user.pane("detail")


@pytest.mark.parametrize("size", [(80, 24), (120, 40)])
@pytest.mark.parametrize(
    ("keys", "line"),
    [
        ("c v", ':#include "report/dashboard.h"'),
        ("o", ':#include "net/router.h"'),
        ("enter / m u t e x enter w", ":#include <mutex>"),
    ],
)
def test_answers_show_the_line_from_a_listing(size, keys, line):
    assert line in User(DEMO, size=size).press(keys).screen


def test_with_no_text_no_room_and_no_key_is_given_to_it(tmp_path):
    user = User(copy_of_demo(tmp_path / "a/b/c/maps", "main_8cpp__incl.map"), size=(80, 24))
    assert len(user.press("c").pane_lines("main")) == 21
    assert "source" not in user.lines[-1]
    assert "C sets the checkout" in user.press("F").pane("status")


def test_the_whole_file_opens_at_the_include_and_enter_follows_it(checkout, monkeypatch):
    edits = []
    monkeypatch.setattr("incmap_tui.tui.app.ExplorerApp._edit", lambda _, *at: edits.append(at))
    user = User(checkout, weight="files").press("enter").select("a.h").press("F")
    assert re.search(r'1 /\* A comment .* › 3 #include "a.h" pulls in 1', user.pane("main"))
    assert "int a[1][2];" in user.press("enter").pane("main")
    assert "includes no file" in user.press("j e enter").pane("status")
    assert edits == [(str(checkout / "a.h"), 2)]
    assert "int b;" in user.press("k enter").pane("main")
    assert user.press("H H F").cursor == "a.h"


def test_an_include_that_has_gone_from_the_text_is_said_to_have(checkout):
    user = User(checkout, weight="files").press("enter")
    (checkout / "a.h").write_text("")
    assert "No #include of it is seen in the text of a.h" in user.select("b.h").pane("detail")
    assert "a.h" in user.press("F").pane_lines("main")[0]


def test_colouring_keeps_the_text_and_tells_its_parts_apart():
    lines = split_lines('\n/* a\n#include "no.h" */\n#include <map>\nreturn "é[/b]";\n\n')
    coloured = colour(lines)
    assert list(map(text_of, coloured)) == [line.text for line in lines]
    styles = [{style for text, style in line if text.strip()} for line in coloured]
    assert styles[2:5] == [{"dim"}, {"directive", "path"}, {"keyword", "literal", ""}]


@pytest.mark.parametrize("view", ["", "v"])
def test_why_has_the_line_of_every_step(checkout, view):
    user = User(checkout, weight="files").press("enter").select("b.h").press(f"w {view}")
    assert re.search(r'main.c:3 .*"a.h" no name seen a.h:1 .*"a/very/', user.pane("main"))


def test_conditional_includes_can_be_hidden(checkout):
    user = User(checkout, weight="files").press("enter")
    assert "posix.h" not in user.burst(": c o n d enter").pane("main")
    assert "#if hidden" in user.press("j").lines[0]
    assert "posix.h #if" in user.press("b").pane("main")
    assert "#if hidden" not in user.lines[0]


@pytest.mark.skipif(not shutil.which("git"), reason="git is absent")
def test_a_checkouts_history_gives_changes_and_churn(checkout):
    git = ["git", "-c", "user.name=n", "-c", "user.email=n@example.com"]
    for command in ("init -q", "add .", "commit -qm first"):
        subprocess.run([*git, *command.split()], cwd=checkout, check=True)
    (checkout / "posix.h").write_text('#include "two/config.h"\n')
    user = User(checkout, weight="files")
    assert "Most rebuilds" in user.pane("detail")
    assert re.search(r"▼rebuilds commits .* 1 1 1 a.h", user.press("t z z z z").pane("main"))
    assert "▼commits" in user.press("s").type(":often").press("enter").pane("main")
    assert "+1 posix.h → two/config.h" in user.type("DHEAD").press("enter").pane("main")


def test_another_project_brings_its_own_settings(checkout, tmp_path):
    other = write_files(tmp_path / "other", FILES | {".incmap.toml": 'exclude = ["posix.h"]\n'})
    user = User(checkout, exclude=("a.h",), commits=5, weight="files")
    settings = user.press("O").answer(other).wait_for_load().explorer.settings
    assert (settings.exclude, settings.commits) == (("posix.h",), None)
