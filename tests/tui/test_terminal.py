"""The real program in a real pseudo-terminal."""

import base64
import re
import signal
import sys
import termios
import tty
from pathlib import Path
from statistics import mean

import pytest

from benchmarks.pty_run import Terminal
from driving import explorer_on
from incmap_tui.explorer.actions.plan import offer_unsaved_plan
from support import BIN, DEMO, ROOT, copy_of_demo

TUI = str(BIN / "incmap-tui")
GREETED = "2 among"


def is_restored(terminal):
    left_screen = terminal.output.rfind(b"\x1b[?1049l") > terminal.output.rfind(b"\x1b[?1049h")
    shows_cursor = terminal.output.rfind(b"\x1b[?25h") > terminal.output.rfind(b"\x1b[?25l")
    return (
        left_screen and shows_cursor and termios.tcgetattr(terminal.slave) == terminal.modes_before
    )


def test_start_keys_and_a_clean_exit():
    with Terminal([TUI, "--demo"], (80, 24)) as terminal:
        terminal.wait_for_text(GREETED)
        terminal.send("fclock\r")
        terminal.wait_for_text("core/clock.h")
        terminal.send("y")
        terminal.wait_for_bytes(re.escape(b"\x1b]52;c;" + base64.b64encode(b"core/clock.h")))
        terminal.send("q")
        assert terminal.wait_for_exit() == 0
        assert is_restored(terminal)


def test_keys_typed_before_the_first_paint_count():
    with Terminal([TUI, "--demo"]) as terminal:
        tty.setraw(terminal.slave)
        terminal.send("o")
        terminal.wait_for_text("[cycles]")
        terminal.wait_for_text("q quit")


@pytest.mark.parametrize("size", [(80, 24), (120, 40)])
def test_the_first_paint_has_the_panes_titles_and_the_footer(tmp_path, size):
    maps = copy_of_demo(tmp_path / "maps", "main_8cpp__incl.map")
    with Terminal([TUI, str(maps)], size) as terminal:
        terminal.wait_for_bytes(rb"quit")
        first_paint = re.sub(r"\x1b\[[\d;]*m", "", terminal.output.partition(b"quit")[0].decode())
    assert first_paint.count("╭") == first_paint.count("╭─ ") == 3


def test_the_first_paint_waits_for_no_library_that_it_does_not_need(tmp_path):
    maps, modules = copy_of_demo(tmp_path / "maps", "main_8cpp__incl.map"), tmp_path / "modules"
    code = f"""
import sys
from pathlib import Path
from incmap_tui.cli.launch import main
from incmap_tui.tui.app import ExplorerApp
def stop(app):
    Path({str(modules)!r}).write_text(" ".join(sys.modules))
    app.exit()
ExplorerApp._start_background_work = stop
main([{str(maps)!r}])
"""
    with Terminal([sys.executable, "-c", code]) as terminal:
        assert terminal.wait_for_exit() == 0
    loaded = modules.read_text().split()
    assert not {"networkx", "elftools", "pygments", "soupsieve.css_parser"} & set(loaded)
    ours = {name.removeprefix("incmap_tui.") for name in loaded}
    unwanted = ("proving", "precompiling", "sources.scan.trees", "sources.scan.load")
    unwanted += (
        "compiling.flags",
        "compiling.scanner",
        "compiling.timing",
        "rules.checking",
        "c_text.declared",
    )
    unwanted += ("c_text.standard_names", "c_text.purposes", "model.pch", "tui.dialogs")
    assert not {name for name in ours if name.startswith(unwanted)}


@pytest.mark.parametrize(("keys", "sign"), [("\rc", "[cuts]"), ("p", "Graph · main.cpp")])
def test_a_new_layout_is_sent_once(keys, sign):
    with Terminal([TUI, "--demo"]) as terminal:
        terminal.wait_for_text(GREETED)
        terminal.send(keys)
        terminal.wait_for_text(sign)
        terminal.drain(0.5)
        before = len(terminal.output)
        terminal.send("H")
        terminal.wait_for_text("Row 2")
        terminal.drain(0.5)
        assert terminal.output[before:].count(b"Row 2") == 1


def test_few_bytes_a_key_and_none_at_rest():
    with Terminal([TUI, "--demo"]) as terminal:
        terminal.wait_for_text(GREETED)
        terminal.send("\r")
        terminal.drain(0.5)
        assert 0 < mean(terminal.send("j") or terminal.drain(0.15) for _ in range(20)) <= 3500
        terminal.send("/co")
        terminal.wait_for_text("Filter: co")
        terminal.drain(1)
        assert terminal.drain(1.5) == 0


@pytest.mark.parametrize("ending", ["q", signal.SIGTERM, signal.SIGHUP])
def test_ending_while_indexing_restores_the_terminal_and_leaves_no_child(tmp_path, ending):
    # The indexer is held at its start, as if the site were very large.
    (tmp_path / "sitecustomize.py").write_text(
        "import sys, time\nif sys.flags.safe_path: time.sleep(100)\n"
    )
    with Terminal([TUI, "--demo"], env={"PYTHONPATH": str(tmp_path)}) as terminal:
        terminal.wait_for_text("Listing files")
        pid = terminal.process.pid
        children = [p.parent for p in Path("/proc").glob("[0-9]*/stat") if parent_of(p) == pid]
        assert len(children) == 1
        terminal.send(ending) if ending == "q" else terminal.process.send_signal(ending)
        assert terminal.wait_for_exit() == (0 if ending == "q" else 128 + ending)
        assert is_restored(terminal)
        assert not children[0].exists()


def parent_of(stat):
    try:
        return int(stat.read_text().rpartition(")")[2].split()[1])
    except OSError:
        return None


def test_a_crash_restores_the_terminal():
    code = (
        "import sys; from incmap_tui.explorer.content.base import PaneView; "
        "from incmap_tui.cli.launch import main\n"
        "PaneView.with_move = lambda *_: 1 / 0; sys.exit(main(['--demo']))"
    )
    with Terminal([sys.executable, "-c", code]) as terminal:
        terminal.wait_for_text(GREETED)
        terminal.send("j")
        assert terminal.wait_for_exit() == 1
        assert is_restored(terminal)


def test_the_editor_opens_at_the_line_and_the_screen_returns(tmp_path):
    editor = tmp_path / "my editor"
    editor.write_text(f'#!/bin/sh\necho "$@" > {tmp_path}/arguments\n')
    editor.chmod(0o755)
    with Terminal(
        [TUI, "--demo", "--source", str(ROOT / "demo")], env={"EDITOR": str(editor)}
    ) as terminal:
        terminal.wait_for_text(GREETED)
        terminal.send("c")
        terminal.wait_for_text("Remove dashboard.h")
        terminal.send("e")
        terminal.wait_for_bytes(rb"(?s)\x1b\[\?1049l.*\x1b\[\?1049h.*What to cut")
    assert re.fullmatch(
        rf"\+\d+ {ROOT}/demo/core/context.h\n", (tmp_path / "arguments").read_text()
    )


@pytest.mark.parametrize(
    ("arguments", "env", "absent"),
    [
        (["--ascii"], {}, rb"[\x80-\xff]"),
        ([], {"LC_ALL": "C"}, rb"[\x80-\xff]"),
        ([], {"LC_ALL": "", "LC_CTYPE": "", "LANG": "C"}, rb"[\x80-\xff]"),
        ([], {"TERM": "linux", "COLORTERM": ""}, rb"[\x80-\xff]|[34]8;[25];"),
        ([], {"NO_COLOR": "1"}, rb"\x1b\[(?:\d+;)*[349][0-8][;m]"),
        ([], {}, rb"[34]8;[25];|\x1b\[(?:\d+;)*4[0-7][;m]"),  # the background stays the terminal's
        (["--no-mouse"], {}, rb"\x1b\[\?100[03]h"),
    ],
)
def test_modest_terminals(arguments, env, absent):
    with Terminal([TUI, "--demo", *arguments], (80, 24), env) as terminal:
        terminal.wait_for_text(GREETED)
        for keys, text in (
            ("\rjjjjjw", "To stop including it"),
            ("p", "from main.cpp"),
            ("d", "upward"),
        ):
            terminal.send(keys)
            terminal.wait_for_text(text)
        for keys, text in (("?", "On this screen"), ("?flog", "Jump to"), ("\r:", "Run an action")):
            terminal.send(keys)
            terminal.wait_for_text(text)
        terminal.send("\x1b")
        terminal.drain(0.5)
        terminal.send("tc")
        terminal.wait_for_text("Remove dashboard.h")
        terminal.send("x")
        terminal.wait_for_text("379")
        assert re.search(rb"\x1b\[(?:\d+;)*7[;m]", terminal.output)  # the cursor is reverse video
        assert not re.search(absent, terminal.output)


def test_a_dumb_terminal_gets_plain_text():
    with Terminal([TUI, str(DEMO / "clock_8h__incl.map")], env={"TERM": "dumb"}) as terminal:
        assert terminal.wait_for_exit() == 0
        assert (b"Row 2" in terminal.output, b"\x1b" in terminal.output) == (True, False)


def test_a_bad_file_ends_with_one_line(tmp_path):
    (tmp_path / "x.map").touch()
    with Terminal([TUI, str(tmp_path / "x.map")]) as terminal:
        assert terminal.wait_for_exit() == 2
        assert terminal.output.endswith(b"x.map: an empty file\r\n")


def test_long_work_shows_progress_and_ctrl_c_ends_it_quietly():
    code = (
        "import sys, time; from incmap_tui.analysis import savings; "
        "from incmap_tui.cli.main import main\n"
        "savings._add_root = lambda *_: time.sleep(0.5) or 1\n"
        "sys.exit(main(['cuts', '--demo', '--limit', '0']))"
    )
    with Terminal([sys.executable, "-c", code]) as terminal:
        terminal.wait_for_bytes(rb"Weighing includes \d+ of \d+")
        terminal.process.send_signal(signal.SIGINT)
        assert terminal.wait_for_exit() == 130
        assert terminal.text().strip() == ""


@pytest.mark.parametrize(
    "junk",
    [
        b"\xe9",
        b"\x1b[M \xc8\xa1\x1b[M#\xf0\xff",
        b"\x1b[99999999999u",
        b"\x1b[1;1;9999999u",
        b"\xff\xfe",
    ],
)
def test_no_input_crashes_it(junk):
    with Terminal([TUI, "--demo"]) as terminal:
        terminal.wait_for_text(GREETED)
        terminal.send(junk + b"  c")
        terminal.wait_for_text("Remove dashboard.h")
        terminal.send("q")
        assert terminal.wait_for_exit() == 0


def test_a_crash_in_the_input_thread_does_not_exit_0():
    code = (
        "import sys; from incmap_tui.tui.driver import TolerantDriver; "
        "from incmap_tui.cli.launch import main\n"
        "TolerantDriver._read = lambda _: [][0]; sys.exit(main(['--demo']))"
    )
    with Terminal([sys.executable, "-c", code]) as terminal:
        terminal.wait_for_text(GREETED)
        terminal.send("j")
        assert terminal.wait_for_exit() == 1


def test_the_screen_returns_after_ctrl_z_and_ctrl_l():
    with Terminal([TUI, "--demo"]) as terminal:
        terminal.wait_for_text(GREETED)
        terminal.drain(0.5)
        terminal.send("\x1a")
        stat = Path(f"/proc/{terminal.process.pid}/stat")
        while stat.read_text().rpartition(")")[2].split()[0] != "T":
            terminal.read(0.05)
        assert is_restored(terminal) or (terminal.drain(0.3) and is_restored(terminal))
        for wake in (
            lambda: terminal.process.send_signal(signal.SIGCONT),
            lambda: terminal.send("\x0c"),
        ):
            terminal.screen().reset()
            wake()
            for text in (GREETED, "Row 2", "q quit"):
                terminal.wait_for_text(text)
            terminal.drain(0.5)


def test_a_held_key_ends_with_every_pane_up_to_date():
    with Terminal([TUI, "--demo"]) as terminal:
        terminal.wait_for_text(GREETED)
        terminal.send("\r" + "j" * 16)
        terminal.wait_for_text("17 of 62")
        terminal.wait_for_text("core/context.h")


def test_an_enter_that_is_typed_before_the_first_screen_counts():
    with Terminal([TUI, "--demo"]) as terminal:
        terminal.send("fjournal.h\rq")
        assert terminal.wait_for_exit() == 0


@pytest.mark.parametrize("keys", ["q/", "q?", "qfa\r", "cxqy/"])
def test_keys_after_the_one_that_quits_are_dropped(keys):
    with Terminal([TUI, "--demo"]) as terminal:
        terminal.wait_for_text(GREETED)
        if keys.startswith("cx"):
            terminal.send("c")
            terminal.wait_for_text("→")
            terminal.drain(0.5)
        terminal.send(keys.removeprefix("c"))
        assert (terminal.wait_for_exit(), b"Traceback" in terminal.output) == (0, False)


@pytest.mark.parametrize("keys", ["/\r", ":\x03"])
def test_a_signal_with_keys_queued_ends_cleanly(keys):
    with Terminal([TUI, "--demo"]) as terminal:
        terminal.wait_for_text(GREETED)
        terminal.send(keys * 40)
        terminal.drain(0.1, limit=0.1)
        terminal.process.send_signal(signal.SIGTERM)
        assert (terminal.wait_for_exit(), b"Traceback" in terminal.output) == (143, False)


def test_the_plan_of_a_killed_window_is_offered_only_after_its_end():
    with Terminal([TUI, "--demo"]) as first:
        first.wait_for_text(GREETED)
        first.send("c")
        first.wait_for_text("Remove dashboard.h")
        first.send("x")
        first.wait_for_text("1 cut")
        assert offer_unsaved_plan(explorer_on(DEMO)) is None
        first.process.send_signal(signal.SIGKILL)
        first.wait_for_exit()
    assert "left 1 cut" in offer_unsaved_plan(explorer_on(DEMO)).paragraphs[0]
