"""Textual's terminal driver, with a reader that no input can end."""

import codecs
import os
import select
from typing import Any, Protocol

from textual._xterm_parser import XTermParser  # Textual has no public parser
from textual.drivers.linux_driver import LinuxDriver
from textual.events import Key

_POLL_SECONDS = 0.1


class Listener(Protocol):
    """The app must have these. Both are called on the reader's thread."""

    def note_key_read(self) -> None: ...

    def note_hang_up(self) -> None: ...


class TolerantDriver(LinuxDriver):
    def __init__(self, app: Any, **options: Any) -> None:
        super().__init__(app, **options)
        self._listener: Listener = app

    def run_input_thread(self) -> None:
        parser = XTermParser()
        decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        while not self.exit_event.is_set():
            is_ready = select.select([self.fileno], [], [], _POLL_SECONDS)[0]
            data = self._read() if is_ready else b""
            if is_ready and not data:
                self._listener.note_hang_up()
                return
            for character in decoder.decode(data):
                try:
                    messages = list(parser.feed(character))
                except (ValueError, ArithmeticError, LookupError):  # a malformed sequence
                    parser, messages = XTermParser(), []
                for message in messages:
                    if isinstance(message, Key):
                        self._listener.note_key_read()
                    self.process_message(message)
            for message in parser.tick():
                self.process_message(message)

    def _read(self) -> bytes:
        try:
            return os.read(self.fileno, 4096)
        except OSError:
            return b""
