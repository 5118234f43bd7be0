"""Prefixes such as `botan/`, which are no folders: the build gathers the headers under them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import filterfalse

from incmap_tui.c_text.system_headers import is_library
from incmap_tui.model.file_types import is_test_or_example
from incmap_tui.sources.scan.tree_index import TreeIndex

_FEWEST_FITS = 2  # one shared name says nothing
# The build makes these, so that no file fits them whatever their prefix is.
_GENERATED = re.compile(
    r".*(?:\.pb|\.grpc|[._/]generated|\.gen|[_/]export|/(?:config|version|build))\.h\w*"
)
# A library and a project often have these in common.
_COMMON_NAME = re.compile(
    r"(?:errors?|debug|config|version|types|utils?|common|log|platform|base|core|api)\.h\w*"
)


def splits_of(spelling: str) -> Iterator[tuple[str, str]]:
    """Yield each prefix of a spelling with the rest, the shortest prefix first."""
    place = spelling.find("/")
    while place > 0:
        yield spelling[: place + 1], spelling[place + 1 :]
        place = spelling.find("/", place + 1)


def may_have_prefix(spelling: str) -> bool:
    return "/" in spelling and not spelling.startswith(".") and is_library(f"<{spelling}>")


def _prefixes_that_fit(index: TreeIndex, includers: Mapping[str, list[str]]) -> set[str]:
    """Judge the spellings that begin with one name, each given with the files that include it."""
    unfound = [spelling for spelling in includers if not index.ending_in(spelling)]
    if 2 * len(unfound) <= len(includers):
        return set()  # it is a folder of the project after all
    fitting, misses, prefixes = [], 0, set()
    for spelling in unfound:
        for prefix, rest in splits_of(spelling):
            paths = [p for p in index.ending_in(rest).values() if p.endswith(rest)]
            if paths := list(filterfalse(is_test_or_example, paths)):
                if set(paths).isdisjoint(includers[spelling]):
                    fitting.append(rest)
                    prefixes.add(prefix)
                else:  # a file that includes its own namesake wraps a real library's header
                    misses += 2
                break
        else:
            misses += not _GENERATED.fullmatch(spelling)
    may_be_chance = misses > 0 and all(map(_COMMON_NAME.fullmatch, fitting))
    if len(fitting) < _FEWEST_FITS or len(fitting) <= misses or may_be_chance:
        return set()
    return prefixes


def find_prefixes(index: TreeIndex, includers: Mapping[str, list[str]]) -> set[str]:
    """Return the prefixes under which most names fit the project's files once the prefix is gone.

    `includers` has the files that include each spelling.
    """
    by_first_name: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for spelling, paths in includers.items():
        if may_have_prefix(spelling):
            by_first_name[spelling.partition("/")[0]][spelling] = paths
    return {
        prefix for group in by_first_name.values() for prefix in _prefixes_that_fit(index, group)
    }
