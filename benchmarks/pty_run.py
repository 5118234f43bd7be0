"""A program in a real pseudo-terminal, for the benchmarks and the tests."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import termios
import time
from collections.abc import Mapping, Sequence

import pyte

# The emulator prints the tail of these keyboard-protocol sequences as text.
_UNKNOWN_TO_PYTE = re.compile(rb"\x1b\[[<>]\d*u|\x1b\[\?\d+\$p")


class _Screen(pyte.Screen):
    def select_graphic_rendition(self, *attributes: int, **options: bool) -> None:
        """The emulator has no dim text, so that is kept as italics, which the app never uses."""
        if not {38, 48} & set(attributes):
            attributes = tuple(3 if attribute == 2 else attribute for attribute in attributes)
        super().select_graphic_rendition(*attributes, **options)


class Terminal:
    def __init__(
        self,
        command: Sequence[str],
        size: tuple[int, int] = (120, 40),
        env: Mapping[str, str] | None = None,
    ) -> None:
        self.output = bytearray()  # bytes would be copied at each read, inside the timings
        self._screen = _Screen(*size)
        self._stream, self._fed = pyte.ByteStream(self._screen), 0
        self._master, self.slave = pty.openpty()
        fcntl.ioctl(self.slave, termios.TIOCSWINSZ, struct.pack("HHHH", size[1], size[0], 0, 0))
        self.modes_before = termios.tcgetattr(self.slave)
        inherited = {
            k: v for k, v in os.environ.items() if k not in ("COLUMNS", "LINES", "NO_COLOR")
        }
        defaults = {"TERM": "xterm-256color", "COLORTERM": "truecolor", "LC_ALL": "C.UTF-8"}
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            command,
            stdin=self.slave,
            stdout=self.slave,
            stderr=self.slave,
            env=inherited | defaults | dict(env or {}),
            start_new_session=True,
        )

    def __enter__(self) -> "Terminal":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self._master)
        os.close(self.slave)

    def read(self, timeout: float) -> bytes:
        ready, _, _ = select.select([self._master], [], [], timeout)
        data = os.read(self._master, 1 << 16) if ready else b""
        self.output += data
        return data

    def drain(self, quiet: float = 0.1, limit: float = 120) -> int:
        """Read until nothing comes for `quiet` seconds. Returns the number of bytes."""
        before, deadline = len(self.output), time.perf_counter() + limit
        while self.read(quiet) and time.perf_counter() < deadline:
            pass
        return len(self.output) - before

    def send(self, keys: str | bytes) -> None:
        os.write(self._master, keys.encode() if isinstance(keys, str) else keys)

    def wait_for_bytes(self, *patterns: bytes, timeout: float = 120) -> float:
        """Seconds from launch until all the patterns have been written."""
        while not all(re.search(pattern, self.output) for pattern in patterns):
            if not self.read(0.5) and (
                self.process.poll() is not None or time.perf_counter() > self.started + timeout
            ):
                raise TimeoutError(f"no {patterns} in:\n{self.text()}")
        return time.perf_counter() - self.started

    def wait_for_text(self, text: str, timeout: float = 60) -> None:
        deadline = time.perf_counter() + timeout
        while text not in self.text():
            if not self.drain(0.05, limit=1) and time.perf_counter() > deadline:
                raise TimeoutError(f"no {text!r} in:\n{self.text()}")

    def wait_for_exit(self, timeout: float = 30) -> int:
        deadline = time.perf_counter() + timeout
        while self.process.poll() is None and time.perf_counter() < deadline:
            self.read(0.01)
        self.drain(0.05)
        return self.process.wait(0)

    def screen(self) -> pyte.Screen:
        self._stream.feed(_UNKNOWN_TO_PYTE.sub(b"", self.output[self._fed :]))
        self._fed = len(self.output)
        return self._screen

    def text(self) -> str:
        return "\n".join(self.screen().display)
