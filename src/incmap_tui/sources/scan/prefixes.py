"""Prefixes such as `botan/`, which are no folders: the build gathers the headers under them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from incmap_tui.c_text.system_headers import is_library
from incmap_tui.model.file_types import is_test_or_example
from incmap_tui.sources.scan.tree_index import TreeIndex

_FEWEST_FITS = 2  # one shared name says nothing


def splits_of(spelling: str) -> Iterator[tuple[str, str]]:
    """Yield each prefix of a spelling with the rest, the shortest prefix first."""
    place = spelling.find("/")
    while place > 0:
        yield spelling[: place + 1], spelling[place + 1 :]
        place = spelling.find("/", place + 1)


def find_prefixes(index: TreeIndex, includes: Iterable[tuple[str, str]]) -> set[str]:
    """Return the prefixes under which most names fit the project's files once the prefix is gone.

    `includes` are pairs of an includer and a spelling that has a folder.
    """
    includers = defaultdict(set)
    for includer, spelling in includes:
        includers[spelling].add(includer)
    names: dict[str, list[str]] = defaultdict(list)
    for spelling in includers:
        if not spelling.startswith(".") and is_library(f"<{spelling}>"):
            names[spelling.partition("/")[0]].append(spelling)
    found = set()
    for spellings in names.values():
        unfound = [spelling for spelling in spellings if not index.ending_in(spelling)]
        if 2 * len(unfound) <= len(spellings):
            continue  # it is a folder of the project after all
        fits, prefixes = 0, set()
        for spelling in unfound:
            for prefix, rest in splits_of(spelling):
                paths = [p for p in index.ending_in(rest).values() if p.endswith(rest)]
                paths = [path for path in paths if not is_test_or_example(path)]
                if paths:
                    # A file that includes its own namesake wraps a real library's header.
                    fits += 1 if includers[spelling].isdisjoint(paths) else -1
                    prefixes.add(prefix)
                    break
        if fits >= _FEWEST_FITS and 2 * fits > len(unfound):
            found |= prefixes
    return found
