"""Following links between things that are not the nodes of a `Graph`."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

T = TypeVar("T", bound=Hashable)


def reachable(starts: Iterable[T], links_of: Callable[[T], set[T] | None]) -> set[T]:
    """With the starts themselves."""
    seen = set(starts)
    found = list(seen)
    for each in found:
        fresh = (links_of(each) or set()) - seen
        seen |= fresh
        found += fresh
    return seen
