"""Run an installed copy on the demo, in a terminal: `python -m scripts.try_installed BIN`."""

import subprocess
import sys

from benchmarks.pty_run import Terminal


def main(commands: str) -> int:
    subprocess.run([f"{commands}/incmap", "cuts", "--demo", "--limit", "1"], check=True)
    with Terminal([f"{commands}/incmap-tui", "--demo"]) as terminal:
        terminal.wait_for_text("context.h → dashboard.h")
        terminal.send("q")
        return terminal.wait_for_exit()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
