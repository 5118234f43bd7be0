"""Moving the declarations that use an include to a header of their own, together with it."""

import os
import re
from collections.abc import Collection, Iterator
from itertools import count
from typing import NamedTuple

from incmap_tui.c_text.declarators import looks_like_macro
from incmap_tui.c_text.effects import CALLED_UNNAMED
from incmap_tui.c_text.lines import lines_of
from incmap_tui.c_text.top_level import Declaration, declarations_in

# The new header could not repeat what these do to the lines after them.
_CHANGES_WHAT_FOLLOWS = re.compile(
    r"^\s*(?:#\s*(?:pragma\s+(?:pack|push_macro|.*\bpush)|undef)\b|\w*BEGIN\w*\s*(?:\(.*\))?\s*$)",
    re.M,
)
_LINKAGE_UNDER_IF = re.compile(r'#\s*if.*__cplusplus.*\s+extern\s*"C"')
_COMMENT_LINE = re.compile(r"\s*(?://|/\*|\*)")
_WORD_START = re.compile(r"(?<=[a-z\d])(?=[A-Z])")


class Part(NamedTuple):
    """The declarations that leave a header."""

    declarations: list[Declaration]
    spans: list[range]  # the lines of each, with the comment above it
    names: list[str]

    @property
    def members(self) -> set[str]:
        return {name for each in self.declarations for name in each.declared.members}


def _names_of(declaration: Declaration) -> set[str]:
    return declaration.declared.names | declaration.declared.forward


def _using(declarations: list[Declaration], names: set[str]) -> list[Declaration]:
    """Find the declarations that mention one of the names, then those that mention these."""
    found: list[Declaration] = []
    while fresh := [d for d in declarations if d not in found and not names.isdisjoint(d.words)]:
        found += fresh
        names = names.union(*map(_names_of, fresh))
    return [each for each in declarations if each in found]


def _can_move(declaration: Declaration, moved_names: set[str]) -> bool:
    """Tell whether a declaration can stand elsewhere, and its users can be found by a name."""
    declared, tokens, lines = declaration.declared, declaration.tokens, declaration.token_lines
    if declaration.is_conditional or declaration.has_include or "namespace {" in declaration.scopes:
        return False
    if declaration.is_macro:
        return True
    follows_lone_macro = looks_like_macro(tokens[0]) and lines[1:2] != lines[:1]
    if follows_lone_macro or declared.used_namespaces or not declared.completed <= moved_names:
        return False
    # An operator or a specialisation is used with no name, unless it is for a class that moves.
    if any(moved_names.isdisjoint(names) for names in declared.extensions):
        return False
    # So is the `begin` that a `for` calls.
    others = declaration.words - CALLED_UNNAMED
    if not CALLED_UNNAMED.isdisjoint(declared.names) and moved_names.isdisjoint(others):
        return False
    return bool(_names_of(declaration) or declared.extensions)


def _span_of(declaration: Declaration, lines: list[str]) -> range | None:
    """Return a declaration's lines with its comment, or None if other code shares one of them."""
    start, stop = declaration.lines.start, declaration.lines.stop
    while declaration.is_macro and lines[stop - 2].rstrip().endswith("\\") and stop <= len(lines):
        stop += 1
    while start > 1 and _COMMENT_LINE.match(lines[start - 2]):
        start -= 1
    text = "\n".join(lines[start - 1 : stop - 1])
    alone = [each.tokens for each in declarations_in(text) if not each.scopes]
    is_whole = text.count("/*") == text.count("*/") and text.count("{") == text.count("}")
    opened, closed = (len(re.findall(rf"(?m)^\s*#\s*{word}", text)) for word in ("if", "endif"))
    if alone != [declaration.tokens] or not is_whole or opened != closed:
        return None
    is_between_blanks = stop <= len(lines) and not (lines[stop - 1] + lines[start - 2]).strip()
    return range(start, stop + is_between_blanks)


def part_using(text: str, names: Collection[str]) -> Part | None:
    """Find the part of a header that uses these names. Return None if it cannot be split off."""
    if _CHANGES_WHAT_FOLLOWS.search(text) or _LINKAGE_UNDER_IF.search(text):
        return None
    declarations, lines = declarations_in(text), lines_of(text)
    moving = _using(declarations, set(names))
    moved_names = set().union(*map(_names_of, moving))
    staying = [each for each in declarations if each not in moving]
    # A macro with no value is likely the include guard.
    if not any(each.declared.names and each.tokens[1:] for each in staying):
        return None
    if not moved_names or not all(_can_move(each, moved_names) for each in moving):
        return None
    spans = [span for each in moving if (span := _span_of(each, lines))]
    if len(spans) < len(moving):
        return None
    in_order = (name for each in moving for name in each.tokens if name in _names_of(each))
    return Part(moving, spans, list(dict.fromkeys(in_order)))


def without_part(text: str, part: Part) -> str:
    """Return the header's text with the part's lines left blank, so that no other line moves."""
    gone = {number for span in part.spans for number in span}
    lines = enumerate(lines_of(text), 1)
    return "\n".join("" if number in gone else line for number, line in lines)


def names_for_header(header: str, part: Part) -> Iterator[str]:
    """Yield file names for the new header, the best first."""
    stem, suffix = os.path.splitext(os.path.basename(header))
    word = part.names[0]
    if stem.islower():
        word = _WORD_START.sub("_", word).lower()
    word = word.removeprefix(stem + "_") if word != stem else "part"
    yield f"{stem}_{word}{suffix}"
    yield from (f"{stem}_{word}{number}{suffix}" for number in count(2))


def text_of_header(text: str, part: Part, includes: list[str]) -> str:
    """Write the new header. `includes` are its spellings, with their quotes or brackets."""
    lines, scopes = lines_of(text), tuple[str, ...]()
    blocks = ["#pragma once", "\n".join(f"#include {spelling}" for spelling in includes)]
    for declaration, span in zip(part.declarations, part.spans, strict=True):
        if declaration.scopes != scopes and not declaration.is_macro:
            blocks += ["}" * len(scopes), " ".join(declaration.scopes)]
            scopes = declaration.scopes
        blocks.append("\n".join(lines[span.start - 1 : span.stop - 1]).rstrip())
    return "\n\n".join(filter(None, [*blocks, "}" * len(scopes)])) + "\n"
