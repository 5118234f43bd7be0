"""What `#include NAME` means, by the definitions of NAME that are read with its file."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache

from incmap_tui.c_text.branches import left_open
from incmap_tui.c_text.directives import TARGET, Form
from incmap_tui.c_text.evaluating import Macros
from incmap_tui.model.reachable import reachable
from incmap_tui.model.text import base_name
from incmap_tui.sources.scan.build_files.texts import BuildFiles
from incmap_tui.sources.scan.reading import Definition, ScannedFile, ScannedInclude

_LONGEST_CHAIN = 8  # of macros that stand for other macros


class MacroIncludes:
    def __init__(
        self,
        texts: Mapping[str, ScannedFile],
        includes_of: Callable[[str], set[str]],
        given: Macros,
        builds: BuildFiles,
    ) -> None:
        self._texts, self._given, self._builds = texts, given, builds
        self._definers: dict[str, list[str]] = defaultdict(list)
        for path, text in texts.items():
            for name in {definition.name for definition in text.definitions}:
                self._definers[name].append(path)
        self._read_by = cache(lambda path: reachable([path], includes_of))

    def _definitions(self, path: str, name: str, line: int) -> list[tuple[str, Definition]]:
        """List the definitions that may be in force at a line, each with its file."""
        found = [
            (other, definition)
            for other in self._definers.get(name, ())
            if other != path and other in self._read_by(path)
            for definition in self._texts[other].definitions
            if definition.name == name
        ]
        for definition in self._texts[path].definitions:
            if definition.name == name and definition.line < line:
                if not definition.choices:
                    found.clear()
                found.append((path, definition))
        return [
            (definer, each)
            for definer, each in found
            if each.value and left_open(each.choices, self._given) is not None
        ]

    def _may_be_overridden(self, path: str, name: str, found: list[tuple[str, Definition]]) -> bool:
        """Tell whether there are only defaults, and another file or a build may set the macro."""
        for _, definition in found:
            if not any(name in choice.argument for choice in definition.choices):
                return False
        naming = (text for text in self._builds.texts.values() if name in text)
        if any(re.search(rf"(?:\b|[-/]D){re.escape(name)}=", text) for text in naming):
            return True
        return not self._read_by(path).issuperset(self._definers[name])

    def meanings_of(
        self, path: str, include: ScannedInclude, steps: int = _LONGEST_CHAIN
    ) -> Iterator[tuple[ScannedInclude, str]]:
        """Yield each meaning of an include, with the file that defines it.

        A meaning that stays unknown keeps the form of a macro.
        """
        name = include.spelling
        definitions = [(path, Definition(0, name, self._given.value_of(name)))]
        if name == "__FILE__":
            definitions = [(path, Definition(0, name, f'"{base_name(path)}"'))]
        elif not self._given.is_defined(name):
            definitions = self._definitions(path, name, include.line) if steps else []
        if not definitions or self._may_be_overridden(path, name, definitions):
            yield include, path
        yield from self._meant_by(path, include, definitions, steps)

    def from_outside(
        self, path: str, include: ScannedInclude, read_together: Callable[[str, str], bool]
    ) -> Iterator[tuple[ScannedInclude, str]]:
        """Yield the meanings that come from the other files which a source file reads with it."""
        definitions = [
            (other, definition)
            for other in self._definers.get(include.spelling, ())
            if read_together(path, other) and other not in self._read_by(path)
            for definition in self._texts[other].definitions
            if definition.name == include.spelling and TARGET.fullmatch(definition.value)
            if left_open(definition.choices, self._given) is not None
        ]
        return self._meant_by(path, include, definitions, 0)

    def _meant_by(
        self,
        path: str,
        include: ScannedInclude,
        definitions: list[tuple[str, Definition]],
        steps: int,
    ) -> Iterator[tuple[ScannedInclude, str]]:
        name = include.spelling
        for definer, definition in definitions:
            # A default under `#ifndef NAME` is what a build gets unless it says otherwise.
            choices = [each for each in definition.choices if name not in each.argument]
            meant = include._replace(choices=(*include.choices, *choices))
            if target := TARGET.fullmatch(definition.value):
                spelling, is_quoted = target[1] or target[2], bool(target[1])
                yield (
                    meant._replace(form=Form.INCLUDE, spelling=spelling, quoted=is_quoted),
                    definer,
                )
            elif steps:
                yield from self.meanings_of(
                    path, meant._replace(spelling=definition.value), steps - 1
                )
            else:
                yield meant, definer
