"""What a folder's name says about how it is searched. Each folder ends in a slash."""

import re
from functools import lru_cache
from operator import ne

from incmap_tui.model.file_types import is_test_folder
from incmap_tui.model.text import folder_with_slash

_INCLUDE_FOLDERS = frozenset(["include", "includes", "inc"])
_FOLDERS_OF_HEADERS = _INCLUDE_FOLDERS | {"public", "private", "src", "headers"}
_HOST_FOLDERS = frozenset(["tools", "scripts", "host", "hosttools"])
_EXAMPLE = re.compile("example|sample|demo", re.I)
_TESTS = re.compile(r"(?:unit[-_]?)?tests?|testing|mocks?|fakes?", re.I)
_FAKES = re.compile("mock|fake|stub|shim|support|double", re.I)
_USUAL_PLATFORM = re.compile(r"x86|amd64|linux|posix|unix", re.I)
_MAY_RUN_HERE = re.compile(r"(?:^|/)(?:native|i[36]86)/", re.I)
_COMMON_ELSEWHERE = re.compile(r"/(?:qemu|aarch64|arm64)/", re.I)
_FOLDERS_KEPT = 1 << 14


@lru_cache(_FOLDERS_KEPT)
def home_of(folder: str) -> str:
    """Return the part of the tree whose headers a folder holds: `lib/` for `lib/include/`."""
    names = folder.split("/")[:-1]
    while names and names[-1].lower() in _FOLDERS_OF_HEADERS:
        names.pop()
    return "".join(name + "/" for name in names)


@lru_cache(_FOLDERS_KEPT)
def telling_names(folder: str) -> frozenset[str]:
    """Return the names in a folder's path that could be a board's or a platform's."""
    return frozenset(folder.lower().split("/")[:-1]) - _FOLDERS_OF_HEADERS


def is_include_folder(folder: str) -> bool:
    return folder[:-1].rpartition("/")[2].lower() in _INCLUDE_FOLDERS


@lru_cache(_FOLDERS_KEPT)
def is_below_headers(folder: str) -> bool:
    """Tell a folder such as `include/acme/`, whose files are meant to be named as `acme/…`."""
    is_inside = not _INCLUDE_FOLDERS.isdisjoint(folder.lower().split("/"))
    return is_inside and not is_include_folder(folder)


def is_for_host(path: str) -> bool:
    """Tell a program that helps to build a kernel, and so uses the system's C library."""
    return not _HOST_FOLDERS.isdisjoint(path.lower().split("/")[:-1])


def holds_example(folder: str) -> bool:
    """Tell an example's folder, whose files are real, from a test's, whose files may be fakes."""
    names = list(filter(is_test_folder, folder.split("/")))
    # An example may be called `midi_test`, and may also have `tests` of its own.
    return all(map(_EXAMPLE.search, names[:1])) and not any(map(_TESTS.fullmatch, names[1:]))


def holds_fakes(folder: str) -> bool:
    return _FAKES.search(folder) is not None


def is_fallback(folder: str) -> bool:
    """Tell a folder such as `arch/generic/`, which is searched only after a platform's own."""
    return folder.endswith("/generic/")


@lru_cache(_FOLDERS_KEPT)
def platform_rank(folder: str) -> tuple[bool, ...]:
    """Rank the commonest platform first, since code for all platforms has to be shown on one."""
    return (
        bool(_USUAL_PLATFORM.search(folder)),
        is_fallback(folder),
        bool(_MAY_RUN_HERE.search(folder)),
        bool(_COMMON_ELSEWHERE.search(folder)),
    )


def folder_of_platforms(folder: str) -> str:
    """Return `arch/` for `arch/x86/include/`, or "" if the folder is not the usual platform's."""
    found = _USUAL_PLATFORM.search(folder)
    return folder_with_slash(folder[: found.start()]) if found else ""


def are_variants(first: str, second: str) -> bool:
    """Tell whether two paths differ in just one name, as those of two platforms do."""
    names, others = first.split("/"), second.split("/")
    return len(names) == len(others) and sum(map(ne, names, others)) == 1


def is_vague(end: str) -> bool:
    """Tell the end of a path that many folders have, such as `include/`, or that is not known."""
    return home_of(end) in ("", "/")
