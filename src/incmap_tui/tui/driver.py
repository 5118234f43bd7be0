"""Textual's terminal driver, with a reader that no input can end."""

import codecs
import os
import select
from collections.abc import Callable

from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver
from textual.events import Key

_POLL_SECONDS = 0.1
_HANG_UP_CODE = 129  # as after SIGHUP


class TolerantDriver(LinuxDriver):
    on_key: Callable[[], None] = staticmethod(lambda: None)  # called on the reader's thread

    def run_input_thread(self) -> None:
        parser = XTermParser(self._debug)
        decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        while not self.exit_event.is_set():
            is_ready = select.select([self.fileno], [], [], _POLL_SECONDS)[0]
            data = self._read() if is_ready else b""
            if is_ready and not data:
                self._app.call_later(self._app.exit, return_code=_HANG_UP_CODE)
                return
            for character in decoder.decode(data):
                try:
                    messages = list(parser.feed(character))
                except (ValueError, ArithmeticError, LookupError):  # a malformed sequence
                    parser, messages = XTermParser(self._debug), []
                for message in messages:
                    if isinstance(message, Key):
                        self.on_key()
                    self.process_message(message)
            for message in parser.tick():
                self.process_message(message)

    def _read(self) -> bytes:
        try:
            return os.read(self.fileno, 4096)
        except OSError:
            return b""
