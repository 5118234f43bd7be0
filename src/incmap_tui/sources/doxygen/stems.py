"""Doxygen's file names ("stems") and the hrefs that carry them."""

import re
from functools import lru_cache
from hashlib import md5
from typing import NamedTuple

from incmap_tui.model.graph import Direction
from incmap_tui.model.text import clean

_CHARACTER_OF = {
    "_": "_",
    **dict(zip("123456789", ":/<>*&|.!", strict=True)),
    **{
        "0" + code: character
        for code, character in zip(
            "0123456789abcdefghijkl", ", {}?^%()+=$\\@][#\"~';`", strict=True
        )
    },
}
_ESCAPE_OF = {character: "_" + code for code, character in _CHARACTER_OF.items()}
_CHARACTER_OF |= {"0A": "+", "0B": "=", "0C": "$", "0D": "\\"}  # up to Doxygen 1.8.15

# `_x86` is also "X86" when capitals are escaped, so bytes count only as a whole UTF-8 sequence.
_TAIL = "(?:_x[89AB][0-9A-F])"
_ESCAPE = re.compile(
    rf"_(x[CD][0-9A-F]{_TAIL}|xE[0-9A-F]{_TAIL}{{2}}|xF[0-4]{_TAIL}{{3}}|0[0-9a-lA-D]|[_1-9a-z])"
)
_SHORT = re.compile(r"a\d{5,9}")
_HASH_TAIL = re.compile(r"[0-9a-f]{32}")
_SITE_FOLDERS = re.compile(r"(?:\.\.?/)*(?:d[0-9a-f]/d[0-9a-f]{2}/)?")
_DOT_ESCAPE = re.compile(r"(?<!_)(?:__)*+_8")
_DIRECTORY = re.compile(r"dir_[0-9a-f]{6}[0-9a-f_]*")
_HASHED_LENGTH, _KEPT_LENGTH = 128, 96

GRAPH_SUFFIXES = {Direction.INCLUDES: "__incl", Direction.INCLUDED_BY: "__dep__incl"}
PAGE_EXTENSIONS = frozenset(
    {"html", "xhtml", "htm", "shtml", "phtml", "php", "asp", "aspx", "jsp", "mhtml", "mht"}
)
CUT_SHORT_MARK = "…"


def _unescape(match: re.Match[str]) -> str:
    code = match[1]
    if len(code) > 2:
        return bytes.fromhex(code.replace("_", "").replace("x", "")).decode(errors="replace")
    return _CHARACTER_OF.get(code) or code.upper()


def is_short(stem: str) -> bool:
    """Whether SHORT_NAMES replaced the name with a serial number."""
    return _SHORT.fullmatch(stem) is not None


def is_hashed(stem: str) -> bool:
    return len(stem) == _HASHED_LENGTH and _HASH_TAIL.fullmatch(stem, _KEPT_LENGTH) is not None


def is_directory(stem: str) -> bool:
    return _DIRECTORY.fullmatch(stem) is not None


def has_suffix(stem: str) -> bool:
    """Whether the name in it has a dot, as that of a class, namespace or directory has not."""
    return "_8" in stem and _DOT_ESCAPE.search(stem) is not None


def decode(stem: str) -> str | None:
    """The base name or path suffix in a stem; None where it holds none, or only its start."""
    if is_short(stem) or is_hashed(stem):
        return None
    parts = stem.split("__")
    if "_" not in "/".join(parts).replace("_8", "."):  # most have only these two escapes
        return clean("_".join([part.replace("_8", ".") for part in parts]))
    return clean(_ESCAPE.sub(_unescape, stem))


def decode_start(stem: str) -> str | None:
    """Like `decode`, but a hashed stem gives the part that survives, ending in an ellipsis."""
    if is_hashed(stem):
        return clean(_ESCAPE.sub(_unescape, stem[:_KEPT_LENGTH])) + CUT_SHORT_MARK
    return decode(stem)


def encode(name: str, *, keep_case: bool, suffix: str = "") -> str:
    """The stem that Doxygen gives to `name`, or with `suffix` to one of its graphs."""
    parts = []
    for character in name:
        if character in _ESCAPE_OF:
            parts.append(_ESCAPE_OF[character])
        elif not character.isascii():
            parts.extend(f"_x{byte:02X}" for byte in character.encode(errors="replace"))
        elif character.isupper() and not keep_case:
            parts.append("_" + character.lower())
        else:
            parts.append(character)
    stem = "".join(parts) + suffix
    if len(stem) < _HASHED_LENGTH:
        return stem
    return stem[:_KEPT_LENGTH] + md5(stem.encode(), usedforsecurity=False).hexdigest()


def escapes_capitals(stem: str) -> bool:
    """Whether the stem shows that its site was built with CASE_SENSE_NAMES=NO."""
    return any(len(code) == 1 and code.islower() for code in _ESCAPE.findall(stem))


def without_listing_suffix(stem: str) -> str:
    if stem.endswith("-source"):
        return stem[: -len("-source")]
    if stem.endswith("_source"):
        start = stem[: -len("_source")]
        # An odd run of underscores before it makes this one the second half of a `__`.
        if (len(start) - len(start.rstrip("_"))) % 2 == 0:
            return start
    return stem


class PageLink(NamedTuple):
    stem: str
    foreign: bool  # into another site, through a tag file
    anchored: bool


@lru_cache(maxsize=1 << 17)
def parse_href(href: str) -> PageLink:
    """What an href names. Hrefs are only ever looked up by stem, never opened as paths."""
    target, anchor_mark, _ = href.partition("#")
    tag_file, _, target = target.partition("?")[0].rpartition("$")
    name = target.rpartition("/")[2]
    foreign = bool(tag_file) or not _SITE_FOLDERS.fullmatch(target, 0, len(target) - len(name))
    if "%" in name:
        from urllib.parse import unquote

        name = unquote(name)
    stem = without_listing_suffix(name.partition(".")[0])
    return PageLink(clean(stem).lstrip("<"), foreign=foreign, anchored=bool(anchor_mark))
