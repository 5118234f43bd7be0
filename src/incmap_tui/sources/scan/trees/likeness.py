"""Measures how alike the code of two files is, whatever their licences, includes and layout."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise

from incmap_tui.c_text.lexing import COMMENT
from incmap_tui.c_text.tokens import KEYWORDS
from incmap_tui.storage.files import to_text

_FRAME = re.compile(
    r"^[ \t]*#[ \t]*(?:(?:include|import|pragma|ifndef|endif)\b.*|define[ \t]+\w+[ \t\r]*$)",
    re.MULTILINE,
)
_OPENING_COMMENTS = re.compile(rf"(?:\s+|{COMMENT})*")
_WORD = re.compile(r"\b[A-Za-z_]\w*")
_MOST_HOLDERS = 20  # a phrase that more files have does not point to one of them
_CANDIDATES = 5

Phrases = frozenset[str]


def without_style(name: str) -> str:
    """Spell a name so that `TimeStep` and `time_step` are the same."""
    return name.lower().replace("_", "").replace("-", "")


def phrases_of(content: bytes) -> Phrases:
    """Return a file's names and its pairs of successive names.

    The opening comments, the includes and the guard are left out. Unrelated files share those,
    and a move rewrites them.
    """
    text = _FRAME.sub("", to_text(content).replace("\0", ""))
    opening = _OPENING_COMMENTS.match(text)
    words = _WORD.findall(text, opening.end() if opening else 0)
    names = [without_style(word) for word in words if word not in KEYWORDS]
    return frozenset([*names, *map(" ".join, pairwise(names))])


def likeness(first: Phrases, second: Phrases) -> float:
    """Return the share of the phrases that both have, from 0 to 1."""
    return 2 * len(first & second) / (len(first) + len(second) or 1)


def likely_pairs(
    old: Mapping[str, Phrases], new: Mapping[str, Phrases]
) -> Iterator[tuple[str, str]]:
    """Yield each old file with the few new ones that share most of its rare phrases."""
    holders = defaultdict(list)
    for path, phrases in new.items():
        for phrase in phrases:
            holders[phrase].append(path)
    for path, phrases in old.items():
        shared: Counter[str] = Counter()
        for phrase in phrases & holders.keys():
            if len(holders[phrase]) <= _MOST_HOLDERS:
                shared.update(holders[phrase])
        for other in sorted(shared, key=lambda other: (-shared[other], other))[:_CANDIDATES]:
            yield path, other
