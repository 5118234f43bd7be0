"""The lines that includes really stand in. After `#line`, a compiler reports others."""

import re
from functools import cache

from incmap_tui.c_text.directives import Directive, Form, each_directive, find_directives
from incmap_tui.compiling.preprocessed import FileScan, Include
from incmap_tui.model.errors import InputError
from incmap_tui.storage.files import read_bytes

_MAY_RENUMBER = re.compile(r"#[ \t]*(?:line|\d)")


class _Renumbered:
    """A file that has `#line`."""

    def __init__(self, text: str) -> None:
        self._directives = find_directives(text)
        self._shifts = {0: 0}  # from the line of each `#line`, to what it adds to later ones
        for directive in each_directive(text):
            number = (
                "".join(directive.rest.split()[:1]) if directive.word == "line" else directive.word
            )
            if number.isdecimal() and len(number) < 11:
                self._shifts[directive.line] = int(number) - directive.line - 1

    def _misfit(self, directive: Directive, reported: int) -> int:
        """How many of the `#line`s above it must be in branches not taken, for it to fit."""
        shifts = [shift for line, shift in self._shifts.items() if line < directive.line]
        fits = (n for n, shift in enumerate(reversed(shifts)) if reported - shift in directive.span)
        return next(fits, len(self._shifts))

    def line_of(self, include: Include) -> int:
        spelled = [d for d in self._directives if d.spelling == include.spelling[1:-1]]
        by_macro = [d for d in self._directives if d.form == Form.MACRO]
        best = min(spelled + by_macro, key=lambda d: self._misfit(d, include.line), default=None)
        return best.line if best else include.line


def _read_renumbered(path: str) -> _Renumbered | None:
    try:
        text = read_bytes(path).decode("utf-8-sig", "surrogateescape")
    except InputError:
        return None
    return _Renumbered(text) if _MAY_RENUMBER.search(text) else None


class RealLines:
    """It reads each file once, so it serves one moment only."""

    def __init__(self) -> None:
        self._renumbered = cache(_read_renumbered)

    def includes_of(self, file: FileScan) -> tuple[Include, ...]:
        text = self._renumbered(file.path) if file.includes else None
        if text is None:
            return file.includes
        return tuple(i._replace(line=text.line_of(i)) if i.spelling else i for i in file.includes)
