"""The options that say what is loaded and what counts as cost. Both commands share them."""

from typing import NamedTuple


class Settings(NamedTuple):
    roots: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    weight: str = "files"
    source: str | None = None
    all_branches: bool = False
    use_cache: bool = True
