"""What each key does: a function of the `Explorer` that may return a link or a request."""

from collections.abc import Callable

from incmap_tui.explorer.interface.requests import ActionResult
from incmap_tui.explorer.state.session import Explorer

Action = Callable[[Explorer], ActionResult]
