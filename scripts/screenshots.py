"""Remake `screenshots/` from the app in a terminal: `python -m scripts.screenshots`.

It needs CMake, a C++ compiler and the DejaVu Sans Mono font.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from benchmarks.pty_run import Terminal
from incmap_tui.sources.doxygen.discovery import demo_folder
from scripts.terminal_picture import DARK, LIGHT, Scheme, picture_of

ROOT = Path(__file__).resolve().parents[1]
PROGRAM = str(Path(sys.executable).with_name("incmap-tui"))
BUILD, SCAN = "--build build", "--scan tidewatch"
LAYERS = '[check]\nlayers = ["app", "storage | sensors | report", "net", "core", "util"]\n'
TO_CONTEXT = ("\r", "/context.h\r", "\x1b")


class Until(NamedTuple):
    text: str


class Shot(NamedTuple):
    arguments: str
    steps: tuple[str | Until, ...]
    size: tuple[int, int] = (120, 30)
    scheme: Scheme = DARK


SHOTS = {
    "explorer": Shot("three", ("jjjj", "\r", "/server\r", "\x1b"), (120, 30)),
    "source": Shot("--scan tidewatch", (Until("MB"), "fcontext.h\r", "F"), (80, 24)),
    "graph": Shot("--demo", ("\r", "/dashboard.h\r", "\x1b", "p"), (120, 26)),
    "small": Shot("--demo", TO_CONTEXT, (80, 24), LIGHT),
    "loose-maps": Shot("maps --source tidewatch", ("\r", "j", "j", "j", "j"), (80, 24)),
    "shared-headers": Shot("maps", ("m",), (80, 24)),
    "folders": Shot("--scan layered", (Until("MB"), "d"), (80, 18)),
    "help": Shot("--demo", ("\r", "?"), (80, 24)),
    "heaviest": Shot(SCAN, ("t",), (120, 22)),
    "why": Shot(SCAN, ("fjournal.cpp\r", "w", "<regex>\r"), (120, 38)),
    "cuts": Shot(SCAN, ("c", Until("Declare")), (120, 22)),
    "proofs": Shot(BUILD, ("c", Until("1 of 8"), "V", Until("can go")), (120, 24)),
    "patch": Shot(BUILD, ("U", Until("Write it")), (120, 30)),
}


def prepare_inputs(scratch: Path) -> None:
    (scratch / "maps").mkdir()
    for stem in ("main_8cpp", "journal_8cpp", "server_8cpp", "dashboard_8h"):
        shutil.copy(f"{demo_folder()}/{stem}__incl.map", scratch / "maps")
    shutil.copytree(scratch / "maps", scratch / "three", ignore=shutil.ignore_patterns("dash*"))
    project = shutil.copytree(ROOT / "demo", scratch / "tidewatch")
    (shutil.copytree(ROOT / "demo", scratch / "layered") / ".incmap.toml").write_text(LAYERS)
    subprocess.run(["cmake", "-B", "build", "-DCMAKE_BUILD_TYPE=Release"], cwd=project, check=True)


def take(shot: Shot, path: Path) -> None:
    with tempfile.TemporaryDirectory() as state:
        command = [PROGRAM, *shot.arguments.split()]
        with Terminal(command, shot.size, {"XDG_STATE_HOME": state}) as terminal:
            terminal.wait_for_text("17 source" if shot.arguments == BUILD else "· includes")
            for step in ("", *shot.steps):
                if isinstance(step, Until):
                    terminal.wait_for_text(step.text, timeout=1800)
                else:
                    terminal.send(step)
                terminal.drain(1, limit=3)
            picture_of(terminal.screen(), shot.scheme).save(path, optimize=True)


def main(names: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = f"{scratch}/cache"
        prepare_inputs(Path(scratch))
        for name in names or SHOTS:
            os.chdir(f"{scratch}/tidewatch" if SHOTS[name].arguments == BUILD else scratch)
            take(SHOTS[name], ROOT / "screenshots" / f"{name}.png")


if __name__ == "__main__":
    main(sys.argv[1:])
