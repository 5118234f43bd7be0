"""Smart-case fuzzy search over every file of a site."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from incmap_tui.model.text import base_name

MAX_MATCHES = 200


def fold(query: str, text: str) -> str:
    """Smart case: a query with no capital matches either case."""
    return text if query != query.lower() else text.lower()


class _Haystack:
    """All the texts as one string, a line each, so that the scan runs inside `re`."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._text = "\n" + "\n".join(texts) + "\n"
        self._starts = [0, *accumulate(len(text) + 1 for text in texts)]

    def lines_matching(self, pattern: str) -> Iterator[int]:
        for match in re.finditer(pattern, self._text):
            yield bisect_right(self._starts, match.start()) - 1


class FileSearch:
    def __init__(self, paths: Sequence[str]) -> None:
        # Short paths first, so that the first matches of each kind are also the best.
        self._order = sorted(
            range(len(paths)), key=lambda i: (len(base_name(paths[i])), len(paths[i]))
        )
        ordered = [paths[index] for index in self._order]
        names = [base_name(path).strip("<>") for path in ordered]
        self._exact_case = _Haystack(names), _Haystack(ordered)
        self._any_case = tuple(_Haystack([t.lower() for t in texts]) for texts in (names, ordered))

    def find(self, query: str) -> list[int]:
        """Indexes of the best matches: in the name before in the path, unbroken before scattered."""
        query = "".join(query.split())
        if not query:
            return self._order[:MAX_MATCHES]
        names, paths = self._any_case if query == query.lower() else self._exact_case
        unbroken = re.escape(query)
        # Each step takes the first place where its letter fits, so the scan never backtracks.
        scattered = "\n" + "".join(f"[^{re.escape(c)}\n]*+{re.escape(c)}" for c in query)
        found: dict[int, None] = {}
        for haystack, pattern in (
            (names, "\n" + unbroken),
            (names, unbroken),
            (paths, unbroken),
            (names, scattered),
            (paths, scattered),
        ):
            for line in haystack.lines_matching(pattern):
                found[self._order[line]] = None
                if len(found) == MAX_MATCHES:
                    return list(found)
        return list(found)
