"""Reads the line markers with which GCC and Clang say where their preprocessed text came from.

A marker such as `# 12 "a.h" 2 3` says that the next line is line 12 of a.h. Of the numbers after
the name, 1 means that the file is entered, 2 that it is returned to, and 3 that it is a system
header. A marker with neither 1 nor 2 only renumbers or renames the lines of the current file.
"""

import os
import re
from typing import NamedTuple

# Markers give these names to what the compiler and its flags define.
PSEUDO_FILES = (b"<built-in>", b"<command-line>", b"<command line>")

_CHANGE_OF_FILE = re.compile(rb'(\n# (\d+) "([^\n]*)" ([12])( 3)?(?: 4)?)(?=\n)')
_RENUMBERING = re.compile(rb'\n# (\d+) "([^\n]*)"(?: [34])*(?=\n|$)')
_ESCAPE = re.compile(rb"\\([0-7]{3}|.)")


class Section(NamedTuple):
    """A section is the text from one change of file to the next."""

    text: bytes  # starts with a line end, and may hold markers that renumber
    name: bytes  # of the file, with the marker's escapes
    line: int
    enters_file: bool = False
    returns_to_file: bool = False  # the first section neither enters nor returns
    is_system: bool = False
    marker: bytes = b""  # stood just before the text; the first section's is inside its text


class Stretch(NamedTuple):
    """A stretch is the text from one marker of any kind to the next."""

    text: bytes  # starts with a line end
    name: bytes
    line: int


def split_sections(output: bytes) -> list[Section]:
    """Split a preprocessor's output wherever it enters a file or returns to one.

    If the output does not start with a marker, its first section has an empty name.
    """
    pieces = _CHANGE_OF_FILE.split(b"\n" + output)
    if start := _RENUMBERING.match(pieces[0]):
        sections = [Section(pieces[0], name=start[2], line=int(start[1]))]
    else:
        sections = [Section(pieces[0], name=b"", line=1)]
    for index in range(1, len(pieces), 6):
        marker, line, name, change, system_flag, text = pieces[index : index + 6]
        enters = change == b"1"
        is_system = system_flag is not None
        sections.append(Section(text, name, int(line), enters, not enters, is_system, marker))
    return sections


def split_stretches(section: Section) -> list[Stretch]:
    """Split a section at the markers inside it, and leave those markers out."""
    pieces = _RENUMBERING.split(section.text)
    stretches = [Stretch(pieces[0], section.name, section.line)]
    for index in range(1, len(pieces), 3):
        line, name, text = pieces[index : index + 3]
        stretches.append(Stretch(text, name, int(line)))
    return stretches


def _escaped_byte(escape: re.Match[bytes]) -> bytes:
    if len(escape[1]) == 3:
        return bytes([int(escape[1], 8) & 255])
    return {b"n": b"\n", b"t": b"\t"}.get(escape[1], escape[1])


def unescaped(name: bytes) -> str:
    """Turn the name in a marker, which is escaped like a C string, into a path."""
    if b"\\" in name:
        name = _ESCAPE.sub(_escaped_byte, name)
    return os.fsdecode(name)
