"""Grouping source files into views: sets in which every ambiguous include means the same."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

Site = tuple[str, int]
"""An ambiguous include: its file, and its place among that file's includes."""


class Views(NamedTuple):
    """Both are empty if all source files agree."""

    of_source: dict[str, int]
    # For each include on which they disagree, a bit set of the views that choose each path.
    choosing: dict[Site, dict[str | None, int]]


def find_views(choices: Mapping[str, Mapping[Site, str | None]]) -> Views:
    """Find few views for the choices of each source file."""
    meanings: dict[Site, set[str | None]] = defaultdict(set)
    for own in choices.values():
        for site, path in own.items():
            meanings[site].add(path)
    choosing: dict[Site, dict[str | None, int]] = {
        site: dict.fromkeys(paths, 0) for site, paths in meanings.items() if len(paths) > 1
    }
    if not choosing:
        return Views({}, {})
    decided = dict.fromkeys(choosing, 0)  # the views that have made a choice there
    of_source = {}
    for source, own in choices.items():
        disputed = [(site, path) for site, path in own.items() if site in choosing]
        clashing = 0
        for site, path in disputed:
            clashing |= decided[site] & ~choosing[site][path]
        first_free = ~clashing & (clashing + 1)
        of_source[source] = first_free.bit_length() - 1
        for site, path in disputed:
            decided[site] |= first_free
            choosing[site][path] |= first_free
    return Views(of_source, choosing)
