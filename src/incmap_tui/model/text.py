"""Making other people's text safe to show, and small helpers for paths and counts."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import takewhile
from operator import eq
from typing import TypeVar

T = TypeVar("T")

# Controls, bidirectional overrides, line separators, lone surrogates and XML's non-characters.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def clean(text: str) -> str:
    """Replace whatever a terminal would act on instead of showing."""
    return text if text.isprintable() else _UNSAFE.sub("\ufffd", text)


def clean_prose(text: str) -> str:
    return clean(" ".join(text.split()))


def base_name(path: str) -> str:
    return path.rpartition("/")[2]


def folder_with_slash(path: str) -> str:
    return path[: path.rfind("/") + 1]


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def ends_with_path(path: str, suffix: str) -> bool:
    return path == suffix or path.endswith("/" + suffix)


def path_endings(path: str) -> list[str]:
    """The longest first."""
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


def distinct_suffixes(paths: Sequence[str]) -> list[str]:
    """For each path, its shortest ending that no other path has."""
    suffixes = [base_name(path) for path in paths]
    unsettled = list(range(len(paths)))
    depth = 1
    while unsettled:
        counts = Counter(suffixes[i] for i in unsettled)
        unsettled = [i for i in unsettled if counts[suffixes[i]] > 1 and suffixes[i] != paths[i]]
        depth += 1
        for i in unsettled:
            suffixes[i] = "/".join(paths[i].rsplit("/", depth)[-depth:])
    return suffixes


def shared_parts(first: Sequence[str], second: Sequence[str]) -> int:
    """How many leading parts two split paths have in common."""
    return sum(takewhile(bool, map(eq, first, second)))


def differing_starts(first: str, second: str) -> tuple[str, str]:
    """What is left of two paths without their common ending."""
    a, b = first.split("/"), second.split("/")
    shared = shared_parts(a[::-1], b[::-1])
    return "/".join([*a[: len(a) - shared], ""]), "/".join([*b[: len(b) - shared], ""])


def common_folder(paths: Iterable[str]) -> str:
    """The leading folders that all paths share, with the final slash; "" if none."""
    listed = list(paths) or [""]
    first, last = min(listed).split("/")[:-1], max(listed).split("/")[:-1]
    return "".join(f"{part}/" for part in first[: shared_parts(first, last)])


def usual_folder(paths: Sequence[str]) -> str:
    """Like `common_folder`, but a stray bare name, such as a main page's, does not count."""
    placed = [path for path in paths if "/" in path]
    return common_folder(placed if len(placed) > 0.98 * len(paths) else paths)


def count_of(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def first_few(things: Sequence[T], shown: int = 2, name: Callable[[T], str] = str) -> str:
    rest = len(things) - shown
    return ", ".join(map(name, things[:shown])) + (f" and {rest:,} more" if rest > 0 else "")


def from_here(path: str) -> str:
    with suppress(OSError):  # the current folder may be gone
        path = path.removeprefix(os.getcwd() + "/")
    return clean(path)
