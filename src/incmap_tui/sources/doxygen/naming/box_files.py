"""Which file of a checkout stands behind each linked box of a map, and what it includes."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from incmap_tui.c_text.directives import Directive
from incmap_tui.model.text import base_name, ends_with_path
from incmap_tui.sources.checkout import Checkout, spelled_ending


class BoxInclude(NamedTuple):
    spelling: str
    conditional: bool
    box: int | None  # the linked box that it leads to


class BoxFiles:
    def __init__(self, checkout: Checkout, paths: Sequence[str | None]) -> None:
        """`paths` has all that is known of each linked box's path, and None for the others."""
        self._checkout, self._paths = checkout, paths
        self._candidates = {box: checkout.closest(path) for box, path in enumerate(paths) if path}
        self._boxes_by_name: dict[str, list[int]] = defaultdict(list)
        for box in self._candidates:
            self._boxes_by_name[base_name(paths[box] or "")].append(box)
        self.files: dict[int, str] = {}
        for box, candidates in self._candidates.items():
            is_sure = len(candidates) == 1 and candidates[0] not in self.files.values()
            if box not in self.files and is_sure:
                self._settle_from(box, candidates[0])
        self.includes: dict[int, list[BoxInclude]] = {}
        for box, file in self.files.items():
            if (directives := checkout.directives(file)) is not None:
                self.includes[box] = [
                    BoxInclude(d.spelling, d.conditional, self._box_of(file, d)) for d in directives
                ]

    def _namesakes(self, directive: Directive) -> list[int]:
        return self._boxes_by_name.get(base_name(spelled_ending(directive.spelling)), [])

    def _settle_from(self, first: int, file: str) -> None:
        """Among files of one name, a box is the one that a file of the map includes."""
        self.files[first] = file
        queue = [file]
        for includer in queue:
            for directive in self._checkout.directives(includer) or ():
                boxes = [box for box in self._namesakes(directive) if box not in self.files]
                for included in self._checkout.resolve(includer, directive) if boxes else ():
                    if included in self.files.values():
                        break
                    fitting = [box for box in boxes if included in self._candidates[box]]
                    if fitting:
                        self.files[fitting[0]] = included
                        queue.append(included)
                        break

    def _box_of(self, includer: str, directive: Directive) -> int | None:
        boxes = self._namesakes(directive)
        resolved = self._checkout.resolve(includer, directive) if boxes else []
        for file in resolved:
            for box in boxes:
                if self.files.get(box) == file:
                    return box
        ending = spelled_ending(directive.spelling)
        for box in boxes:
            path = self._paths[box] or ""
            is_alike = ends_with_path(path, ending) or ends_with_path(ending, path)
            if box not in self.files and is_alike:
                return box
        return None

    @property
    def fits(self) -> bool:
        """Whether the checkout has most of the map's files, and not just common names."""
        if 2 * len(self.includes) < len(self._candidates) or not self.includes:
            return False
        if len(self._candidates) > 1:
            return any(entry.box for entries in self.includes.values() for entry in entries)
        ((box, file),) = self.files.items()
        return ends_with_path(file, "/".join((self._paths[box] or "").split("/")[-2:])) or (
            ends_with_path(self._paths[box] or "", file)
        )

    def spellings(self) -> dict[int, set[str]]:
        found = defaultdict(set)
        for entries in self.includes.values():
            for entry in entries:
                if entry.box is not None:
                    found[entry.box].add(entry.spelling)
        return found
