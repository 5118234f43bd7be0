"""The indexing process: `python -m incmap_tui.loading.worker CACHE PATH...`. See `indexer`."""

import gc
import json
import os
import signal
import sys
import threading
import time

from incmap_tui.loading import codec
from incmap_tui.loading.inventory import Inventory
from incmap_tui.loading.load import load_site
from incmap_tui.loading.preview import preview
from incmap_tui.model.errors import UserError

_PREVIEW_FROM = 300  # files; a smaller site is ready before the screen is
_PROGRESS_INTERVAL = 0.2


def _send(kind: bytes, payload: bytes) -> None:
    sys.stdout.buffer.write(kind + len(payload).to_bytes(8) + payload)
    sys.stdout.buffer.flush()


def _send_preview(inventory: Inventory) -> None:
    if sum(len(s.pages) + len(s.graphs) + len(s.xml) for s in inventory.stocks) >= _PREVIEW_FROM:
        _send(b"S", codec.encode(preview(inventory)))
        os.nice(2)  # from here on the user is browsing, and keys come first


class _Reporter:
    def __init__(self) -> None:
        self._due = 0.0

    def __call__(self, step: str, done: int, total: int) -> None:
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + _PROGRESS_INTERVAL
            _send(b"P", json.dumps([step, done, total]).encode())


def _end_with_parent() -> None:
    """Standard input closes however the explorer ends, even by SIGKILL."""
    os.read(0, 1)
    os._exit(0)


def main() -> None:
    gc.disable()
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    cache, *paths = sys.argv[1:]
    try:
        site = load_site(
            paths, use_cache=cache == "cache", progress=_Reporter(), on_listed=_send_preview
        )
        _send(b"S", codec.encode(site))
    except UserError as error:
        _send(b"E", json.dumps(str(error)).encode())
    except Exception as error:  # stderr is the explorer's screen, so it goes by the pipe too
        _send(b"E", json.dumps(f"indexing failed: {error!r}").encode())
    os._exit(0)


if __name__ == "__main__":
    main()
