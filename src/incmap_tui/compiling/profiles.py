"""Measures how one source file's parse time divides among the files that it reads.

Clang can trace that. GCC cannot, but it prints a `#pragma message` when its parser gets there. So
it is given the preprocessed text with such a mark at each change of file, and the marks are timed.
"""

import json
import os
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

from incmap_tui.compiling.line_markers import split_sections, unescaped
from incmap_tui.compiling.processes import Result

# Clang writes its trace beside the object file, so the driver must believe that it makes one.
TRACE_FLAGS = ("-ftime-trace", "-ftime-trace-granularity=100", "-c", "-Xclang", "-fsyntax-only")
MARKED_FLAGS = ("-fsyntax-only", "-fno-diagnostics-show-caret")
PREPROCESSED_LANGUAGES = {"c": "cpp-output", "c++": "c++-cpp-output"}

_MARK = b'\n#pragma message "incmap %d"'
_PRINTED_MARK = re.compile(r"#pragma message: incmap (\d+)")
_DIRECTIVE = re.compile(rb"\n#[^\n]*")

Profile = dict[str, float]
"""A profile gives the seconds spent in each file, not counting the files that it includes."""
RealPath = Callable[[str], str]


class MarkedText(NamedTuple):
    """This is preprocessed text with the marks that GCC prints as it parses."""

    text: bytes
    stretches: list[Counter[str]]  # between one mark and the next: the bytes of each file


def mark_text(preprocessed: bytes, source: str, real_path: RealPath) -> MarkedText:
    """Put a numbered `#pragma message` at each change of file that lies between declarations."""
    parts = [_MARK % 0]
    stretches = [Counter[str]()]
    sections = split_sections(preprocessed)
    for section in sections:
        path = source if section is sections[0] else real_path(unescaped(section.name))
        parts += [section.marker, section.text]
        code = _DIRECTIVE.sub(b"", section.text).strip()
        stretches[-1][path] += len(code)
        # After any other ending, the next file may be included in the middle of a declaration.
        if code.endswith((b";", b"}")) or section is sections[-1]:
            parts.append(_MARK % len(stretches))
            stretches.append(Counter())
    return MarkedText(b"".join(parts) + b"\n", stretches[:-1])


def _add_by_bytes(profile: dict[str, float], seconds: float, sizes: Counter[str]) -> None:
    """Share the seconds among the files in proportion to their sizes."""
    total = sizes.total()
    for path, size in sizes.items():
        if size:
            profile[path] = profile.get(path, 0.0) + seconds * size / total


def read_marks(stretches: list[Counter[str]], result: Result, source: str) -> Profile | None:
    """Make a profile from when GCC printed each mark. Return None if it did not reach the last."""
    ends = [length for length, _ in result.message_times]
    moments = {}  # by the mark's number
    for found in _PRINTED_MARK.finditer(result.messages):
        read = min(bisect_left(ends, found.end()), len(ends) - 1)
        moments[int(found[1])] = result.message_times[read][1]
    if result.code or 0 not in moments or len(stretches) not in moments:
        return None
    # The clock also ran while the compiler waited for a core.
    clock_seconds = result.message_times[-1][1]
    busy_share = result.seconds / clock_seconds
    profile = {source: (clock_seconds - moments[len(stretches)]) * busy_share}
    # GCC splits all of a C++ text into tokens before it prints the first mark.
    _add_by_bytes(profile, moments[0] * busy_share, sum(stretches, Counter()))
    # Marks that arrived together have one moment, so their stretches share the time before it.
    last_mark_at = {moment: number for number, moment in sorted(moments.items())}
    steps = [(moments[0], 0)]
    steps += [(moment, number) for moment, number in last_mark_at.items() if moment > moments[0]]
    for (began, first), (ended, last) in pairwise(steps):
        _add_by_bytes(profile, (ended - began) * busy_share, sum(stretches[first:last], Counter()))
    return profile


class _Inclusion(NamedTuple):
    """An inclusion is the span of time that Clang spent in one included file."""

    start: int  # microseconds
    end: int
    name: str


def _inclusions(events: list[dict[str, Any]]) -> list[_Inclusion]:
    found, begun = [], []
    for event in events:
        if event.get("name") != "Source":
            continue
        if event["ph"] == "X":
            end = event["ts"] + event["dur"]
            found.append(_Inclusion(event["ts"], end, event["args"]["detail"]))
        elif event["ph"] == "b":  # since Clang 19, each is a pair of events
            begun.append(event)
        elif begun:
            first = begun.pop()
            found.append(_Inclusion(first["ts"], event["ts"], first["args"]["detail"]))
    return sorted(found, key=lambda inclusion: (inclusion.start, -inclusion.end))


def read_trace(path: str, source: str, real_path: RealPath) -> Profile | None:
    """Make a profile from Clang's trace file, and delete it. Return None if it is unreadable."""
    try:
        with open(path, "rb") as file:
            events = json.load(file)["traceEvents"]
        os.remove(path)
        whole = max(event["dur"] for event in events if event.get("name") == "ExecuteCompiler")
        inclusions = _inclusions(events)
    except (OSError, ValueError, KeyError):
        return None
    microseconds = Counter({source: whole})
    entered: list[_Inclusion] = []
    for inclusion in inclusions:
        while entered and entered[-1].end <= inclusion.start:
            entered.pop()
        includer = real_path(entered[-1].name) if entered else source
        microseconds[includer] -= inclusion.end - inclusion.start
        microseconds[real_path(inclusion.name)] += inclusion.end - inclusion.start
        entered.append(inclusion)
    return {name: max(count, 0) / 1e6 for name, count in microseconds.items()}
