"""Indexing in another process, so that it neither slows keys nor outlives the explorer."""

import json
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from typing import IO

from incmap_tui.indexing.messages import Message, MessageKind, read_message
from incmap_tui.model.memory import collector_paused
from incmap_tui.model.progress import Progress, ProgressReport, no_progress
from incmap_tui.model.project import Project
from incmap_tui.model.settings import Settings
from incmap_tui.storage import codec

_LONGEST_CLEAN_UP = 10.0  # seconds


class Indexer:
    """Starts at once. Read `project`, `progress` and `error` whenever `on_change` is called."""

    def __init__(self, paths: Sequence[str], settings: Settings) -> None:
        self.project: Project | None = None
        self.progress = ProgressReport("Listing files", 0, 0)
        self.error = ""
        self.done = False
        self.on_change: Callable[[], None] = lambda: None
        self.between_steps: Progress = no_progress  # called often while a project is unpacked
        self._has_result = threading.Event()
        # -P keeps the current folder, which may be someone else's docs, off the import path.
        command = [sys.executable, "-P", "-m", "incmap_tui.indexing.worker"]
        self._process = subprocess.Popen(
            [*command, json.dumps(settings._asdict()), *paths],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        threading.Thread(target=self._listen, args=[self._process.stdout], daemon=True).start()

    def wait_for_first_result(self, seconds: float) -> None:
        self._has_result.wait(seconds)

    def stop(self) -> None:
        self.on_change = lambda: None
        self._process.terminate()  # so that it ends its compilers
        try:
            self._process.wait(_LONGEST_CLEAN_UP)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()

    def _listen(self, pipe: IO[bytes]) -> None:
        with pipe:
            while not self.done and (message := read_message(pipe)):
                with collector_paused():
                    self._handle(message)
                self.on_change()
        self._process.wait()
        if self._process.stdin:
            self._process.stdin.close()
        if not self.done:
            self.error, self.done = "the indexing process ended early", True
            self._has_result.set()
            self.on_change()

    def _handle(self, message: Message) -> None:
        if message.kind == MessageKind.PROGRESS:
            self.progress = ProgressReport(*json.loads(message.payload))
            return
        if message.kind == MessageKind.ERROR:
            self.error = json.loads(message.payload)
        else:
            project = codec.decode(message.payload, self.between_steps)
            project.build_look_up_tables(self.between_steps)
            self.project = project
        self.done = message.kind != MessageKind.PROJECT
        self._has_result.set()
