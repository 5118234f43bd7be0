"""Thousands of random actions with no App: nothing raises, and every line fits its pane."""

import random
import shutil
from dataclasses import replace

import pytest

from driving import adopt, explorer_on
from incmap_tui.explorer.actions import cursor
from incmap_tui.explorer.actions.table import KEYS, respond
from incmap_tui.explorer.bars.bars import build_bars
from incmap_tui.explorer.content.base import CursorState
from incmap_tui.explorer.content.borders import bottom_border, top_border
from incmap_tui.explorer.content.lines import width_of
from incmap_tui.explorer.interface.links import RunAction
from incmap_tui.explorer.interface.requests import ChoiceRequest, Control, Picker, Prompt
from incmap_tui.explorer.interface.screen import Pane
from incmap_tui.explorer.screens.registry import SCREENS
from incmap_tui.explorer.state.frame import next_frame
from incmap_tui.explorer.state.pane_builder import PaneSize
from support import DEMO, ROOT, SAMPLES, copy_of_demo, needs_shared

ACTIONS = [
    *(action for action in KEYS if action not in ("reload", "open", "add", "source", "build")),
    *["down", "down", "follow", "next_pane", "escape", "back", "right", "graph", "why", "text"] * 3,
]
WORDS = ["", "c", "con", "map", ".h", "é[", "net*", "<*>"]


def answer(explorer, request, generator):
    if request is Control.FILTER:
        cursor.set_filter(explorer, explorer.place.focus, generator.choice(WORDS))
    elif isinstance(request, Picker):
        found = request.build(generator.choice(WORDS)).locate(CursorState())
        return found and found.row.link
    elif isinstance(request, Prompt):
        return request.on_accept(generator.choice(WORDS))
    elif isinstance(request, ChoiceRequest):
        return generator.choice(request.choices).choose()
    return None


@pytest.mark.parametrize("blocking", [True, False])
@pytest.mark.parametrize(
    "site",
    ["demo", "maps", "scan", "empty", "unindexed", pytest.param("samples", marks=needs_shared)],
)
def test_thousands_of_random_actions(tmp_path, monkeypatch, site, blocking):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("incmap_tui.explorer.screens.cuts._ADVICE_BATCH", 1)  # each plan asks anew
    paths = {"demo": [DEMO], "samples": [SAMPLES], "maps": [copy_of_demo(tmp_path / "m", "c*.map")]}
    paths["scan"] = [shutil.copytree(ROOT / "demo", tmp_path / "checkout")]
    explorer = explorer_on(*paths.get(site, []), blocking=blocking, against=DEMO)
    generator, seen, request = random.Random(f"{site} {blocking}"), set(), None
    if site == "empty":
        adopt(explorer, replace(explorer.workspace.project, indexed=True))
    next_frame(explorer)
    checked = {}
    for _ in range(1250):
        roll, pane = generator.random(), generator.choice(list(Pane))
        if request is not None:
            request = respond(explorer, lambda r=request: answer(explorer, r, generator))
        elif roll < 0.04:
            explorer.pane_sizes[pane] = PaneSize(
                generator.randint(1, 150), generator.randint(1, 50)
            )
        elif roll < 0.07:
            cursor.click(explorer, pane, generator.randint(-1, 80), generator.randint(-1, 20))
        elif roll < 0.08:
            cursor.scroll_pane(explorer, pane, generator.randint(0, 50))
        elif roll < 0.082:
            adopt(explorer, explorer.workspace.project)
        else:
            request = respond(explorer, lambda: RunAction(generator.choice(ACTIONS)))
        seen.add(type(explorer.place.screen))
        frame = next_frame(explorer)
        bars = build_bars(explorer, 80)
        assert width_of(bars.header) == width_of(bars.status) == 80
        for pane, view in frame.panes.items():
            width, height = explorer.pane_sizes[pane]
            drawn = view.content, view.cursor and view.cursor.row.key, view.scroll, width, height
            if checked.get(pane) == drawn:
                continue
            checked[pane] = drawn
            for border in (
                top_border(view, width, active=True),
                bottom_border(view, width, width, "", active=True),
            ):
                assert width_of(border) <= width
            assert {width_of(view.draw(y, width, focused=True)) for y in range(height)} == {width}
    explorer.close()
    assert site != "demo" or seen >= set(SCREENS)
