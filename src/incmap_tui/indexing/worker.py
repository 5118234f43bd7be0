"""The indexing process: `python -m incmap_tui.indexing.worker REQUEST`. See `indexer`."""

import json
import os
import signal
import sys
import threading
import time

from incmap_tui.indexing.messages import MessageKind, write_message
from incmap_tui.model.errors import UserError
from incmap_tui.model.project import Project
from incmap_tui.model.settings import Settings
from incmap_tui.sources.load_all import load_all
from incmap_tui.storage import codec
from incmap_tui.storage.files import do_without_css_selectors

_PROGRESS_INTERVAL = 0.2
_NICENESS = os.nice(0) + 2


def _send_json(kind: MessageKind, value: object) -> None:
    write_message(sys.stdout.buffer, kind, json.dumps(value).encode())


def _send_preview(project: Project) -> None:
    write_message(sys.stdout.buffer, MessageKind.PROJECT, codec.encode(project))
    # From here on the user is browsing, and keys come first.
    os.nice(max(_NICENESS - os.nice(0), 0))


class _ProgressSender:
    def __init__(self) -> None:
        self._due, self._step = 0.0, ""

    def __call__(self, step: str, done: int, total: int) -> None:
        # A step with no count reports only once, and may be long.
        is_new = step != self._step and not total
        if is_new or time.monotonic() >= self._due:
            self._step = step
            self._due = time.monotonic() + _PROGRESS_INTERVAL
            _send_json(MessageKind.PROGRESS, [step, done, total])


def _end_with_parent() -> None:
    """Standard input closes however the explorer ends, even by SIGKILL."""
    os.read(0, 1)
    os.kill(os.getpid(), signal.SIGTERM)  # which lets it end any compilers first


def main() -> None:
    for number in (signal.SIGPIPE, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    do_without_css_selectors()
    settings, paths = Settings(**json.loads(sys.argv[1])), sys.argv[2:]
    try:
        project = load_all(paths, settings, _ProgressSender(), _send_preview)
        write_message(sys.stdout.buffer, MessageKind.LAST_PROJECT, codec.encode(project))
    except UserError as error:
        _send_json(MessageKind.ERROR, str(error))
    except Exception as error:  # stderr is the explorer's screen, so it goes by the pipe too
        _send_json(MessageKind.ERROR, f"indexing failed: {error!r}")
    os._exit(0)


if __name__ == "__main__":
    main()
