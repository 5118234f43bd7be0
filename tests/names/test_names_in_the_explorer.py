"""Names and advice on the screens."""

import re

import pytest

from driving import User
from incmap_tui.explorer.background.tasks import Pacer
from incmap_tui.explorer.screens.cuts_advice import advice_so_far
from incmap_tui.queries.names import find_purpose
from support import DEMO, copy_of_demo

FILES = {
    "big.h": "struct Big;\nint grow(int);\nstruct Big {};\nint spare();\n" + "//\n" * 50,
    "a.h": '#include "big.h"\nint small();\n',
    "orphan.h": "int lost();\n",
    "include/api.h": "int api();\n",
    "idle.cpp": '#include "a.h"\nint n = small();\n',
    "main.cpp": '#include "big.h"\n\nint n = grow(1);\nBig big;\n',
}


@pytest.fixture
def user(checkout):
    return User(checkout(FILES), scan=True, weight="lines")


def test_a_name_leads_to_its_first_use_and_on_to_its_declaration(user):
    user.jump("main.cpp").press("j")
    assert "▸ for grow, Big" in user.pane("detail")
    assert "grow line 3 Big line 4" in user.press("tab enter").pane("detail")
    assert "4 Big big;" in user.press("j j enter").explorer.row.text
    assert "Enter shows where Big is declared" in user.pane("status")
    assert "4 struct Big {};" in user.press("enter").explorer.row.text


def test_a_header_shows_its_names_and_each_leads_to_its_users(user):
    user.jump("big.h")
    assert "Its names used by, of 3 files 1 Big 1 grow 0 spare" in user.pane("detail")
    user.type(":names").press("enter")
    assert "main.cpp:4" in user.pane("detail")
    assert "Used by 1 of 3 files › main.cpp:3" in user.press("j enter").pane("main")
    assert "3 int n = grow" in user.press("enter").explorer.row.text


def test_the_cuts_open_on_advice_and_its_detail_has_the_edits(user):
    assert re.search(r"\[advice\] .* Remove big.h from a.h", user.press("c").pane("main"))
    assert 'a.h:2 - #include "big.h"' in user.pane("detail")
    assert "No advice" in user.press("x").pane("main")
    assert "Remove big.h from a.h" in user.press("u").pane("main")


def test_includes_with_no_name_seen_take_the_place_of_the_redundant_view(user):
    text = user.press("n").pane("main")
    assert "[no name seen]" in text
    assert re.findall(r"\S+ → \S+", text) == ["a.h → big.h"]


def test_heaviest_opens_on_the_added_size_with_the_share_one_key_away(user):
    assert "added size" in user.press("t").pane("main")
    assert re.search(r"orphan.h .*api.h public", user.press("v").pane("main"))
    assert "share" in user.press("v z").pane_lines("main")[3]


@pytest.mark.parametrize(
    ("keys", "words"),
    [("o", "request.h → connection.h only pointers to Connection"), ("c", "no name seen")],
)
def test_answers_say_what_an_include_is_for(keys, words):
    assert words in User(DEMO, size=(80, 24)).press(keys).pane("main")


def test_a_chain_has_the_names_of_each_step():
    user = User(DEMO).jump("journal.cpp").press("w").type("<regex>").press("enter")
    assert '"report/dashboard.h" only pointers to Dashboard' in user.pane("main")


def test_with_no_text_nothing_speaks_of_names_or_advice(tmp_path):
    user = User(copy_of_demo(tmp_path / "a/b/c/maps", "main_8cpp__incl.map"))
    for keys in ("j j", "c", "n"):
        assert not re.search(r"advice\]|names? (seen|are)|Its names|for …", user.press(keys).screen)
    assert "[redundant]" in user.screen


def test_no_pane_waits_for_names(checkout, monkeypatch):
    user = User(checkout(FILES), scan=True, blocking=False)
    workspace = user.explorer.workspace
    edge = workspace.graph.by_id["main.cpp"], workspace.graph.by_id["big.h"]
    with monkeypatch.context() as patch:
        patch.setattr(Pacer, "_is_repaint_due", lambda _: True)
        assert workspace.when_idle(find_purpose, edge[::-1]) is None
    user.jump("main.cpp").press("j").wait_for("for grow, Big")


def test_a_declaration_is_shown_with_its_own_line(checkout, incmap):
    files = {
        "big.h": "namespace n {\nclass Big {};\n}\n" + "//\n" * 50,
        "a.cpp": '#include "a.h"\n',
    }
    top = checkout(files | {"a.h": '#include "big.h"\nnamespace n {\nvoid use(Big *big);\n}\n'})
    printed = incmap("cuts", "--advice", "--weight", "lines").out
    assert "before line 4, write class Big;" in printed
    assert "No line count" not in printed
    user = User(top, scan=True, weight="lines").press("c")
    assert 'a.h:2 - #include "big.h" before line 4: + class Big;' in user.pane("detail")


def test_a_new_header_is_shown_whole_and_without_its_tabs(checkout):
    rare = (
        "struct Rare {\n\tBig big;\n\tint " + ", ".join(f"field{n}" for n in range(30)) + ";\n};\n"
    )
    files = {f"u{n}.cpp": '#include "a.h"\nint n = small();\n' for n in range(4)}
    files |= {"a.h": f'#include "big.h"\nint small();\n{rare}', "big.h": FILES["big.h"]}
    detail = User(checkout(files), scan=True, weight="lines").press("c").pane("detail")
    assert "+ struct Rare { + Big big;" in detail
    assert "field29;" in detail


def test_the_rows_stay_while_more_are_looked_for(user, monkeypatch):
    user.press("c").wait_for("Remove big.h")
    workspace = user.explorer.workspace
    when_idle = workspace.when_idle
    monkeypatch.setattr(
        workspace, "when_idle", lambda query, *rest: None if rest else when_idle(query)
    )
    rows, has_ended = advice_so_far(workspace, 40)
    assert ([row.spelling for row in rows], has_ended) == (['"big.h"'], False)
