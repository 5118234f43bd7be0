"""A text's lines, counted as a compiler counts them: a form feed ends none."""

import re
from typing import NamedTuple

from incmap_tui.model.text import clean


class SourceLine(NamedTuple):
    """A line that is ready to be shown."""

    number: int
    text: str
    links_to: str | None = None  # the source id of the file that a listing links its include to


def with_newlines(text: str) -> str:
    """Turn Windows and old Mac line ends into line feeds."""
    if "\r" not in text:
        return text
    return text.replace("\r\n", "\n").replace("\r", "\n")


def blanked(pattern: str | re.Pattern[str], text: str) -> str:
    """Take out what a pattern matches, but keep its line ends, so that no line moves."""
    return re.sub(pattern, lambda found: "\n" * found[0].count("\n"), text)


def lines_of(text: str) -> list[str]:
    """Split a text into its lines, without their ends."""
    lines = with_newlines(text).split("\n")
    if not lines[-1]:
        lines.pop()
    return lines


def split_lines(text: str) -> list[SourceLine]:
    """Number a text's lines, and clean them of tabs and control characters."""
    return [SourceLine(n, clean(line.expandtabs(4))) for n, line in enumerate(lines_of(text), 1)]
