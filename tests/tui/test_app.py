"""What Textual does for the explorer: the mouse, the footer, inputs, dialogs and the palette."""

import gc
import random
import re
import weakref

import pytest
from textual import events

from benchmarks.synthetic import write_site
from driving import User
from incmap_tui.explorer.actions import table
from incmap_tui.explorer.actions.table import KEYS, SECTIONS
from incmap_tui.explorer.content.lines import text_of
from incmap_tui.explorer.interface.keys import Key
from incmap_tui.tui.text_input import complete_path
from support import DEMO, copy_of_demo


def test_from_the_greeting_to_a_cut_with_work_in_the_background():
    user = User(DEMO, blocking=False).wait_for("context.h → dashboard.h")
    user.jump("journal.c").wait_for("storage/journal.cpp").select("server").press("w")
    user.wait_for("To stop including it, 1 include must go").press("x")
    user.wait_for("does not reach server.h after the cuts").press("u c").wait_for(
        "Remove dashboard.h"
    )
    user.press("x").wait_for("555 → 379").press("escape escape escape escape")
    assert not user.has_quit


def test_clicks_select_and_follow():
    user = User(DEMO).click("#tree", (6, 2))
    assert "logger.cpp · includes" in user.pane("main")
    assert "logger.cpp » " in user.click("#main", (6, 4), times=2).pane("header")


def test_the_footer_can_be_clicked():
    user = User(DEMO)
    x = user.lines[-1].index("p graph")
    assert "Graph · main.cpp" in user.click(None, (x, 39)).screen
    assert "h includers" in user.lines[-1]


def test_the_footer_follows_the_screen_and_not_the_focus():
    user = User(DEMO)
    line = user.lines[-1]
    assert user.press("c").lines[-1] != line
    assert user.press("H").lines[-1] == line
    first_key = user.app.main_screen.query("FooterKey").first()
    assert user.press("tab").lines[-1] == line
    assert first_key.is_attached


def test_the_footer_fits_a_window_that_is_resized_in_the_background():
    user = User(DEMO)
    user.app.post_message(events.AppBlur())
    assert user.settle().resize(50, 20).lines[-1].rstrip().endswith("q quit")


def test_the_keys_of_earlier_footers_are_freed():
    user = User(DEMO)
    first_key = weakref.ref(user.app.main_screen.query("FooterKey").first())
    user.press("c t s")
    gc.collect()
    assert first_key() is None


def test_the_footer_ends_on_the_last_of_keys_typed_ahead():
    line = User(DEMO).press("c").lines[-1]
    assert User(DEMO).type("tspc").lines[-1] == line


def test_the_footer_offers_the_keys_that_end_a_filter():
    user = User(DEMO)
    line = user.lines[-1]
    assert user.press("/").lines[-1].split() == ["Enter", "keep", "Esc", "clear"]
    assert user.press("escape").lines[-1] == line


def test_the_wheel_and_the_scrollbar_scroll_and_the_next_key_comes_back():
    user = User(DEMO, size=(120, 20)).press("enter")
    pane = user.app.main_screen.query_one("#main")
    assert pane.show_vertical_scrollbar
    pane.post_message(events.MouseScrollDown(pane, 5, 5, 0, 0, 0, False, False, False))
    assert "Row 1 " not in user.settle().settle().pane("main")
    user.click("#main", (pane.region.width - 2, pane.region.height - 2))
    assert "Row 3 " not in user.settle().pane("main")
    assert "› <csignal> direct" in user.press("j").pane("main")


def test_the_scrollbar_follows_the_length_of_the_list():
    user = User(DEMO, size=(120, 20)).press("enter")
    pane = user.app.main_screen.query_one("#main")
    bar, length = pane.vertical_scrollbar, pane.virtual_size.height
    assert bar.window_virtual_size == length > bar.window_size
    user.press("i").settle()  # nothing includes main.cpp
    assert bar.window_virtual_size == bar.window_size
    user.press("i").settle()
    assert bar.window_virtual_size == length


def test_a_prompt_has_a_caret_and_deletes_by_words():
    user = (
        User(DEMO)
        .run_action("exclude")
        .type("one two")
        .press("ctrl+w")
        .type("x")
        .press("left")
        .type("y")
    )
    assert "one yx" in user.screen
    assert "zone yx" in user.press("home z").screen


def test_keys_typed_ahead_keep_their_order():
    user = User(DEMO)
    for key in ("f", "c", "x", "backspace", "l", "o", "c", "k", "enter", "i"):
        user.app.post_message(events.Key(key, key if len(key) == 1 else None))
    assert "clock.h · included by" in user.settle().screen


def test_paths_are_completed(tmp_path):
    for name in ("old-site", "old-export"):
        (tmp_path / name).mkdir()
    assert complete_path(f"{tmp_path}/o") == f"{tmp_path}/old-"
    assert complete_path(f"{tmp_path}/none/x") == f"{tmp_path}/none/x"
    user = User(DEMO).type(f"D{tmp_path}/old-s").press("tab")
    assert user.app.focused.value == f"{tmp_path}/old-site/"


def test_help_starts_with_this_screens_keys_and_runs_a_line():
    user = User(DEMO, size=(100, 30)).press("c ?")
    assert "›x Cut this include" in " ".join(user.screen.split())
    assert "555 → 379" in user.press("enter").screen
    assert "Heaviest files" in user.press("? / h e a v i enter").pane("main")
    assert "Cycles (2)" in user.press("? o").pane("main")


def test_help_opens_on_a_dozen_keys_and_folds_the_rest():
    user = User(DEMO, size=(100, 40)).press("?")
    assert sum(bool(re.search(r"│.\S.{12} [A-Z]", line)) for line in user.lines) <= 12
    assert "Set the roots" not in user.screen
    user.press("G enter")
    seen = " ".join(" ".join(user.press(key).screen.split()) for key in ("k", "pagedown", "G"))
    missing = [key.spelled for key in KEYS.values() if f"{key.spelled} {key.meaning}" not in seen]
    # They need git or a build.
    assert missing == [":churn", "V", "T", "U", ":moves", ":seconds", ":precompiled"]


def test_only_keys_that_can_work_are_offered(tmp_path):
    user = User(copy_of_demo(tmp_path, "main_8cpp__incl.map"))
    assert not re.search(r"prove|patch|edit|folders|maps", "".join(user.press("c").lines[-2:]))
    for query in ("patch", "matrix", "$EDITOR"):
        assert re.search(r"╮[^\n]*\n[^\n]*│ Not for this input", user.type(":" + query).screen)
        assert "Nothing matches" in user.press("escape").type("?/" + query).screen
        user.press("escape")
    assert "it needs a build" in user.press("V").screen


def test_the_palette_shows_keys_and_runs_what_is_typed_ahead():
    user = User(DEMO).type(":heav")
    assert "›t Heaviest files" in " ".join(user.screen.split())
    assert "Draw the graph" not in user.screen
    assert "Heaviest files" in user.press("enter").pane("main")
    assert "Cycles (2)" in user.burst(": c y c l enter").pane("main")


def test_an_action_with_no_key_is_in_the_palette(monkeypatch):
    rare = Key("rare", "", "rare", "Do something rare")
    monkeypatch.setitem(SECTIONS["View"], rare, None)
    monkeypatch.setitem(table._ACTIONS, "rare", lambda explorer: explorer.show_message("Done."))
    assert User(DEMO).burst(": r a r e enter").pane("status") == "Done."


@pytest.mark.parametrize("opening", [":", "?", "f", "E", "x q"])
def test_bursts_of_keys_and_clicks_close_a_dialog_once(opening):
    user, generator = User(DEMO, size=(100, 40)).press("c"), random.Random(opening)
    harmless = ["enter", "enter", "escape", "escape", "outside", "inside", "n", "down"]
    bursts = ["enter enter", "outside outside", "inside inside", "escape escape", "escape enter"]
    bursts += [" ".join(generator.choices(harmless, k=4)) for _ in range(3)]
    for burst in bursts:
        user.burst(f"{opening} {burst}")
        while len(user.app.screen_stack) > 1:
            user.press("escape")
        assert not user.has_quit
        user.explorer.planner.undo()
        user.press("c")


def test_markup_in_a_name_is_shown_as_it_is(tmp_path):
    user = User(write_site({"main.cpp": ["a[/b].h"], "a[/b].h": ["[bold]x.h"]}, tmp_path))
    assert "a[/b].h" in user.press("enter j").pane("detail")
    assert "<[bold]x.h> · included by" in user.press("enter enter").screen
    assert "include [bold]x.h?" in user.press("g w").screen.replace("… ", "").replace(
        "<", ""
    ).replace(">", "")


def test_random_keys_and_resizes_paint_what_the_frame_holds():
    left_out = ("quit", "save", "checklist", "edit", "suspend", "reload")
    presses = [
        key.shortest for action, key in KEYS.items() if key.presses and action not in left_out
    ]
    user, generator = User(DEMO), random.Random(1)
    for _ in range(30):
        user.resize(generator.randint(31, 130), generator.randint(10, 40))
        user.burst(" ".join(generator.choices([*presses, *["enter", "outside"] * 4], k=4)))
        while len(user.app.screen_stack) > 1:
            user.press("escape")
        view, focus = user.explorer.focused, user.explorer.place.focus
        width = user.explorer.pane_sizes[focus].width
        for y in range(view.height):
            assert text_of(view.draw(y, width, focused=True)) in user.screen.replace("\n", " " * 9)
