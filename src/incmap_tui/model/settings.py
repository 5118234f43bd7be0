"""The options that say what is loaded and what counts as cost. Both commands share them."""

from typing import NamedTuple

DEFAULT_COMMITS = 500


class Settings(NamedTuple):
    roots: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    weight: str | None = None  # by default the first of bytes, lines and files that is given
    source: str | None = None
    all_branches: bool = False
    use_cache: bool = True
    builds: tuple[str, ...] = ()  # compile databases that the user has agreed to run
    path_maps: tuple[str, ...] = ()  # each OLD=NEW
    compiler: str | None = None  # in place of those that are not here
    add_flags: tuple[str, ...] = ()
    drop_flags: tuple[str, ...] = ()  # globs
    never: tuple[str, ...] = ()  # globs of what a patch leaves alone; `!` before one lifts that
    timeout: float | None = None  # seconds for one run of a compiler
    jobs: int | None = None  # compilers that run at once; by default, one for each core
    launcher: str | None = None  # such as distcc, for the object compiles of a proof
    scan: bool = False  # the paths are folders of source files, even if they hold docs
    include_folders: tuple[str, ...] = ()  # for a scan, as are the next two
    macros: tuple[str, ...] = ()  # such as -DA, -DB=1 and -UC; the last word on a name wins
    hide_conditional: bool = False
    commits: int | None = None  # of history, for churn
    system_headers: bool = False  # their insides are shown too
