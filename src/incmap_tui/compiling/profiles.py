"""How one source file's parse time divides among the files that it reads.

Clang traces it. GCC does not, but it prints a `#pragma message` when its parser gets there. So it
is given the preprocessed text with one at each change of file, and the messages are timed.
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
"""Seconds by real path, without those of the files that each includes."""
RealPath = Callable[[str], str]


class MarkedText(NamedTuple):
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
    total = sizes.total()
    for path, size in (+sizes).items():
        profile[path] = profile.get(path, 0.0) + seconds * size / total


def read_marks(stretches: list[Counter[str]], result: Result, source: str) -> Profile | None:
    """None if the compiler did not get through the text."""
    ends = [length for length, _ in result.message_times]
    moments = {
        int(found[1]): result.message_times[min(bisect_left(ends, found.end()), len(ends) - 1)][1]
        for found in _PRINTED_MARK.finditer(result.messages)
    }
    if result.code or not {0, len(stretches)} <= moments.keys():
        return None
    # The clock also ran while the compiler waited for a core.
    busy = result.seconds / result.message_times[-1][1]
    profile = {source: (result.message_times[-1][1] - moments[len(stretches)]) * busy}
    # C++ is split into tokens, all of it, before the first mark.
    _add_by_bytes(profile, moments[0] * busy, sum(stretches, Counter()))
    # Marks that were read together have one moment, so the time before it is all of theirs.
    last_at = {moment: number for number, moment in sorted(moments.items())}
    steps = [
        (moments[0], 0),
        *((moment, n) for moment, n in last_at.items() if moment > moments[0]),
    ]
    for (began, first), (ended, last) in pairwise(steps):
        _add_by_bytes(profile, (ended - began) * busy, sum(stretches[first:last], Counter()))
    return profile


class _Inclusion(NamedTuple):
    start: int  # microseconds
    end: int
    name: str


def _inclusions(events: list[dict[str, Any]]) -> list[_Inclusion]:
    found, begun = [], []
    for event in (event for event in events if event.get("name") == "Source"):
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
    """None if there is no trace that can be read."""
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
