"""Smart-case fuzzy search over every file of a site."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, islice

from incmap_tui.model.text import base_name

MAX_MATCHES = 200


def fold_case(query: str, text: str) -> str:
    """Smart case: a query with no capital matches either case."""
    return text if query != query.lower() else text.lower()


class _JoinedTexts:
    """All the texts as one string, a line each, so that the scan runs inside `re`."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts
        self._text = "\n" + "\n".join(texts) + "\n"
        self._starts = [0, *accumulate(len(text) + 1 for text in texts)]

    def lines_matching(self, pattern: str) -> Iterator[int]:
        for match in re.finditer(pattern, self._text):
            yield bisect_right(self._starts, match.start()) - 1


def _name(path: str) -> str:
    return base_name(path).strip("<>")


def _ranked(
    names: _JoinedTexts, paths: _JoinedTexts, unbroken: str, scattered: str, known: list[int]
) -> list[int]:
    """In the name before in the path, and unbroken before scattered; `known` fills the rest."""
    found: dict[int, None] = {}
    for line in chain(
        names.lines_matching("\n" + unbroken),
        names.lines_matching(unbroken),
        paths.lines_matching(unbroken),
        names.lines_matching(scattered),
        known,
    ):
        found[line] = None
        if len(found) == MAX_MATCHES:
            break
    return list(found)


class FileSearch:
    def __init__(self, paths: Sequence[str]) -> None:
        # Short names first, so that the first matches of each kind are also the best.
        self._order = sorted(range(len(paths)), key=lambda i: (len(_name(paths[i])), len(paths[i])))
        ordered = [paths[index] for index in self._order]
        lowered = [path.lower() for path in ordered]
        self._exact_case = _JoinedTexts(list(map(_name, ordered))), _JoinedTexts(ordered)
        self._any_case = _JoinedTexts(list(map(_name, lowered))), _JoinedTexts(lowered)
        self._alphabet = set("".join(ordered + lowered))

    def find(self, query: str) -> list[int]:
        """Indexes of the best matches."""
        query = "".join(query.split())
        if not query:
            return self._order[:MAX_MATCHES]
        if not self._alphabet.issuperset(query):
            return []
        names, paths = self._any_case if query == query.lower() else self._exact_case
        unbroken = re.escape(query)
        # Each step takes the first place where its letter fits, so the scan never backtracks.
        scattered = "\n" + "".join(f"[^{re.escape(c)}\n]*+{re.escape(c)}" for c in query)
        lines = list(islice(paths.lines_matching(scattered), MAX_MATCHES))
        if len(lines) == MAX_MATCHES:
            return [self._order[line] for line in _ranked(names, paths, unbroken, scattered, lines)]
        # That scan found every match, so only those need ranking.
        names, paths = (
            _JoinedTexts([joined.texts[line] for line in lines]) for joined in (names, paths)
        )
        ranked = _ranked(names, paths, unbroken, scattered, list(range(len(lines))))
        return [self._order[lines[place]] for place in ranked]
