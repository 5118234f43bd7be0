"""Indexing in another process, so that it neither slows keys nor outlives the explorer."""

import gc
import json
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from typing import IO, TYPE_CHECKING

from incmap_tui.model.memory import collector_paused
from incmap_tui.model.progress import Progress, silent

if TYPE_CHECKING:
    from incmap_tui.model.site import Site


class Indexer:
    """Starts at once. Read `site`, `progress` and `error` whenever `on_change` is called."""

    def __init__(self, paths: Sequence[str], *, use_cache: bool) -> None:
        self.site: Site | None = None
        self.progress: tuple[str, int, int] = ("Listing files", 0, 0)
        self.error = ""
        self.done = False
        self.on_change: Callable[[], None] = lambda: None
        self.between_steps: Progress = silent  # called often while a site is unpacked
        self._has_result = threading.Event()
        # -P keeps the current folder, which may be someone else's docs, off the import path.
        command = [sys.executable, "-P", "-m", "incmap_tui.loading.worker"]
        self._process = subprocess.Popen(
            [*command, "cache" if use_cache else "fresh", *paths],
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
        self._process.kill()
        self._process.wait()

    def _listen(self, pipe: IO[bytes]) -> None:
        with pipe:
            while not self.done and len(header := pipe.read(9)) == 9:
                payload = pipe.read(size := int.from_bytes(header[1:]))
                if len(payload) == size:
                    with collector_paused():
                        self._take(header[:1], payload)
                        self.on_change()
                        gc.freeze()  # or some key press would pay for a full collection
        self._process.wait()
        if self._process.stdin:
            self._process.stdin.close()
        if not self.done:
            self.error, self.done = "the indexing process ended early", True
            self._has_result.set()
            self.on_change()

    def _take(self, kind: bytes, payload: bytes) -> None:
        if kind == b"P":
            self.progress = tuple(json.loads(payload))
            return
        if kind == b"S":
            from incmap_tui.loading import codec

            site = codec.decode(payload, self.between_steps)
            site.warm_up(self.between_steps)
            self.site, self.done = site, site.indexed
        else:
            self.error, self.done = json.loads(payload), True
        self._has_result.set()
