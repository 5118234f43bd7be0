"""Whole journeys through the Textual app, with Pilot."""

import asyncio
import random

from benchmarks.synthetic import write_site
from incmap_tui.ui.app import ExplorerApp
from incmap_tui.views import frame
from incmap_tui.views.keys import ACTION_OF
from incmap_tui.views.loader import Loader
from support import DEMO, as_text, explorer_on


def text_of(app):
    return "\n".join(strip.text for strip in app.screen._compositor.render_strips())


async def until(pilot, text):
    for _ in range(1200):
        if text in text_of(pilot.app):
            return
        await pilot.pause(0.05)
    raise AssertionError(f"no {text!r} in:\n{text_of(pilot.app)}")


def journey(steps, explorer, paths=None, size=(120, 40)):
    async def run():
        loader = Loader(explorer, list(map(str, paths))) if paths else None
        async with ExplorerApp(explorer, loader).run_test(size=size) as pilot:
            await steps(pilot)
        if loader:
            loader.stop()

    asyncio.run(run())


def test_from_the_greeting_to_a_cut():
    async def steps(pilot):
        await until(pilot, "context.h → dashboard.h")
        await pilot.press(*"fjournal.c", "enter")
        await until(pilot, "◆ journal.cpp")
        await pilot.press(*"/server", "enter", "w")
        await until(pilot, "To free it, these must go (1)")
        await pilot.press("k", "x")
        await until(pilot, "does not reach server.h after the cuts")
        await pilot.press("u", "c")
        await until(pilot, "saves  include")
        await pilot.press("x")
        await until(pilot, "555 → 379")
        await pilot.resize_terminal(80, 24)
        await pilot.press("escape", "y")
        assert pilot.app.clipboard == "net/server.h"
        await pilot.press("escape", "escape", "escape")
        assert pilot.app.is_running

    journey(steps, explorer_on(blocking=False), [DEMO])


def test_reload_keeps_the_place(tmp_path):
    async def steps(pilot):
        await until(pilot, "● b.h")
        await pilot.press("enter", "j")
        write_site({"a.cpp": ["new.h", "b.h"], "b.h": [], "new.h": []}, tmp_path)
        await pilot.press("R")
        await until(pilot, "● new.h")
        assert "› ● b.h" in text_of(pilot.app)

    journey(
        steps, explorer_on(blocking=False), [write_site({"a.cpp": ["b.h"], "b.h": []}, tmp_path)]
    )


def test_a_map_beside_the_named_one_opens():
    async def steps(pilot):
        await until(pilot, "Row 2")
        await pilot.press(*"/context", "enter", "enter")
        await until(pilot, "41 boxes as drawn")
        assert "main.cpp › context.h" in text_of(pilot.app)

    journey(steps, explorer_on(blocking=False), [DEMO / "main_8cpp__incl.map"])


def test_the_mouse():
    async def steps(pilot):
        await pilot.click("#tree", offset=(6, 2))
        await until(pilot, "logger.cpp includes")
        await pilot.double_click("#main", offset=(6, 4))
        assert "logger.cpp › " in text_of(pilot.app)

    journey(steps, explorer_on(DEMO))


def test_markup_in_a_name_is_shown_as_it_is(tmp_path):
    async def steps(pilot):
        await pilot.press("enter", "j", "enter")
        assert "a[/b].h" in text_of(pilot.app)
        assert "[bold]x.h" in text_of(pilot.app)

    journey(
        steps,
        explorer_on(write_site({"main.cpp": ["a[/b].h"], "a[/b].h": ["[bold]x.h"]}, tmp_path)),
    )


def test_random_keys_and_resizes_paint_what_the_frame_holds():
    keys = [
        key
        for key, action in ACTION_OF.items()
        if action not in ("quit", "save", "checklist", "edit", "changes")
    ]

    async def steps(pilot):
        generator = random.Random(1)
        for _ in range(25):
            await pilot.resize_terminal(generator.randint(20, 130), generator.randint(6, 40))
            await pilot.press(*generator.choices(keys, k=4))
            await pilot.pause()
            painted = "\n".join(line.rstrip() for line in text_of(pilot.app).split("\n")).rstrip()
            assert painted == "\n".join(as_text(frame.draw(pilot.app.explorer))).rstrip()

    journey(steps, explorer_on(DEMO))
