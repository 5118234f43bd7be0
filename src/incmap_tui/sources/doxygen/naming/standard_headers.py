"""Which standard headers a box of some size could be. It is a hint, and never a name."""

from collections.abc import Sequence
from functools import lru_cache

from incmap_tui.c_text.standard_headers import ESTABLISHED_HEADERS
from incmap_tui.model.drawing import Rect
from incmap_tui.sources.doxygen.naming.label_sizes import Typesetter, labels_that_fit


@lru_cache(maxsize=1024)
def _of_size(typesetters: tuple[Typesetter, ...], rect: Rect) -> list[str]:
    return labels_that_fit(typesetters, ESTABLISHED_HEADERS, rect)


def headers_that_fit(typesetters: Sequence[Typesetter], rect: Rect, *, is_c: bool) -> list[str]:
    """The most probable first."""
    left, top, right, bottom = rect
    fitting = list(_of_size(tuple(typesetters), (0, 0, right - left, bottom - top)))
    return sorted(fitting, key=lambda name: not name.endswith(".h")) if is_c else fitting
