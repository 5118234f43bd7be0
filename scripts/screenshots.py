"""Remake `screenshots/` from the running app: `python scripts/screenshots.py`.

It needs `rsvg-convert` (librsvg) and the DejaVu Sans Mono font.
"""

import asyncio
import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from incmap_tui.export.graphs import node_link
from incmap_tui.model.settings import Settings
from incmap_tui.sources.doxygen.discovery import demo_folder
from incmap_tui.sources.load import load_project
from incmap_tui.ui.app import ExplorerApp
from incmap_tui.views.explorer import Explorer
from incmap_tui.views.jobs import Jobs

OUTPUT = Path(__file__).resolve().parents[1] / "screenshots"
# The app leaves colours to the terminal; these stand in for a common dark scheme.
COLOURS = {
    "#292929": "#16181d",
    "#c5c8c6": "#d8dee9",
    "#68a0b3": "#56c2d6",
    "#98a84b": "#98c379",
    "#98729f": "#d68fe0",
    "#cc555a": "#ef6b73",
}


class Shot(NamedTuple):
    keys: str
    size: tuple[int, int] = (120, 40)
    paths: tuple[str, ...] = ("html",)
    against: str | None = None


TO_CONTEXT = "enter / c o n t e x t enter escape"
SHOTS = {
    "explorer": Shot(TO_CONTEXT, (120, 34)),
    "greeting": Shot(""),
    "small": Shot(TO_CONTEXT, (80, 24)),
    "loose-maps": Shot("enter j j j j", paths=("maps",)),
    "included-by": Shot(f"{TO_CONTEXT} enter i"),
    "by-depth": Shot("enter v"),
    "include-tree": Shot("f c o n t e x t . h enter v v j j j j space j j space"),
    "jump": Shot("f c o n", (80, 24)),
    "maps": Shot(f"{TO_CONTEXT} m", (80, 24)),
    "summary": Shot("s", (80, 28)),
    "heaviest": Shot("t", (120, 28)),
    "why": Shot("f j o u r n a l . c enter / s e r v e r enter w", (120, 28)),
    "cuts": Shot("c", (120, 28)),
    "what-if": Shot("c x", (120, 28)),
    "line": Shot("c e", (120, 16)),
    "cycles": Shot("o G enter", (120, 24)),
    "folders": Shot("d", (80, 24)),
    "changes": Shot("", (120, 28), against="baseline.json"),
    "sources": Shot("S", (80, 24)),
    "help": Shot("?", (80, 40)),
}


def prepare_inputs() -> None:
    shutil.copytree(demo_folder(), "html")
    os.mkdir("maps")
    for stem in ("main_8cpp", "journal_8cpp", "server_8cpp", "dashboard_8h"):
        shutil.copy(f"html/{stem}__incl.map", "maps")
    graph = load_project(["html"], use_cache=False).graph
    includes = (("core/context.h", "report/dashboard.h"), ("net/request.h", "net/connection.h"))
    earlier = graph.without((graph.by_id[a], graph.by_id[b]) for a, b in includes)
    Path("baseline.json").write_text(json.dumps(node_link(earlier)))


async def capture(shot: Shot) -> str:
    explorer = Explorer(Settings(use_cache=False), against=shot.against, jobs=Jobs(blocking=True))
    explorer.adopt(explorer.prepare(load_project(shot.paths, use_cache=False)))
    app = ExplorerApp(explorer)
    async with app.run_test(size=shot.size) as pilot:
        await pilot.press(*shot.keys.split())
        await pilot.pause()
        svg = app.export_screenshot()
    svg = re.sub(r"@font-face \{.*?\}", "", svg, flags=re.S).replace(
        "Fira Code", "DejaVu Sans Mono"
    )
    svg = svg.replace("<svg ", '<svg xml:space="preserve" ', 1)
    return re.sub("|".join(COLOURS), lambda match: COLOURS[match[0]], svg)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        prepare_inputs()
        for name, shot in SHOTS.items():
            command = ["rsvg-convert", "--zoom", "0.8", "--output", str(OUTPUT / f"{name}.png")]
            subprocess.run(command, input=asyncio.run(capture(shot)).encode(), check=True)


if __name__ == "__main__":
    main()
