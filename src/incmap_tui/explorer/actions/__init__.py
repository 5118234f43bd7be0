"""What each key does: a function of the `Explorer` that may return a link or a request."""

from collections.abc import Callable

from incmap_tui.explorer.requests import Outcome
from incmap_tui.explorer.session import Explorer

Action = Callable[[Explorer], Outcome]
