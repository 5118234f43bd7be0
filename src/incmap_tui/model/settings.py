"""The options that say what is loaded and what counts as cost. Both commands share them."""

from typing import NamedTuple


class Settings(NamedTuple):
    roots: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    weight: str | None = None  # by default bytes, where a build gives them, or else files
    source: str | None = None
    all_branches: bool = False
    use_cache: bool = True
    builds: tuple[str, ...] = ()  # compile databases that the user has agreed to run
    path_maps: tuple[str, ...] = ()  # each OLD=NEW
    compiler: str | None = None  # in place of those that are not here
    add_flags: tuple[str, ...] = ()
    drop_flags: tuple[str, ...] = ()  # globs
    timeout: float | None = None  # seconds for one run of a compiler
    system_headers: bool = False  # their insides are shown too
