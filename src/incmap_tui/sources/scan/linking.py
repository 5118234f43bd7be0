"""From the meanings of a file's `#include` lines to its links, one for each file that it names."""

import sys
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from incmap_tui.c_text.branches import Choices, condition_text, simplified
from incmap_tui.c_text.directives import Form
from incmap_tui.model.evidence import Evidence
from incmap_tui.model.graph import Known
from incmap_tui.model.project import GET_SUBMODULES, Note
from incmap_tui.model.text import clean, first_few
from incmap_tui.sources.interface import NodeRecord, external_key, is_external_key
from incmap_tui.sources.scan.following import Followed
from incmap_tui.sources.scan.resolving import OTHER_CASE, Resolution, is_system_name
from incmap_tui.sources.scan.search_paths.meanings import ALL_VIEWS
from incmap_tui.sources.scan.submodules import MissingSubmodules
from incmap_tui.sources.scan.templates import Templates

WaysByInclude = dict[tuple[str, str], list[Choices]]
"""For each conditional include, by the keys of its two ends, the choices that lead to its lines."""

_condition_text = lru_cache(maxsize=1 << 12)(condition_text)


def key_of(path: str) -> str:
    return sys.intern("/" + path)  # no external's key starts so


def _note_submodules(node: NodeRecord, path: str, each: Followed, paths: Sequence[str]) -> None:
    if paths and not node.gap:
        node.known = Known.SOME
        node.gap = (
            f"{path}:{each.include.line}: {each.include.spelling} may lie in a submodule that is"
            f" not checked out ({first_few(paths)}). {GET_SUBMODULES}"
        )


class Linker:
    def __init__(
        self, submodules: MissingSubmodules, templates: Templates, *, has_views: bool
    ) -> None:
        self._submodules, self._has_views = submodules, has_views
        self._templates = templates
        files = templates.index.files
        self._key_of = cache(lambda path: key_of(files[path]) if path in files else path)
        self.notes: list[Note] = []
        self.ways: WaysByInclude = {}

    def _note_doubts(self, node: NodeRecord, path: str, each: Followed, found: Resolution) -> None:
        line, spelling = each.include.line, each.include.spelling
        if found.origin == OTHER_CASE:
            self.notes.append(Note("case", f"{path}:{line}", f'"{spelling}" is {found.path}'))
        if not found.is_missing or is_system_name(spelling) or each.include.form == Form.MODULE:
            return
        if each.include.quoted:
            self.notes.append(Note("nowhere", f"{path}:{line}", f'"{spelling}"'))
        if not (self._templates.fitting(spelling) or self._templates.made_as(spelling)):
            _note_submodules(node, path, each, self._submodules.that_may_have(path, each.include))

    def link(
        self, node: NodeRecord, path: str, meanings: Iterable[tuple[Followed, Resolution, int]]
    ) -> None:
        """Give a file its includes. Each meaning of one comes with a bit set of its views."""
        lines: dict[str, int] = {}
        ways: dict[str, list[Choices]] = {}  # of those whose every line stands under an `#if`
        views: dict[str, int] = {}
        other_fits: dict[str, list[str]] = {}
        for each, found, choosing in meanings:
            include, choices, _ = each
            target, origin, _, others, _, _ = found
            key = self._key_of(target) if target else external_key(clean(include.spelling))
            if key not in lines:
                node.includes[key], lines[key] = origin, include.line
                if choices:
                    ways[key] = [choices]
            else:
                node.add_include(key, origin)
                if key in ways and choices:
                    ways[key].append(choices)
                elif key in ways:  # a line that is always taken is the one to show
                    del ways[key]
                    lines[key] = include.line
            if self._has_views:
                views[key] = views.get(key, 0) | choosing
            if others:
                other_fits[key] = list(map(self._key_of, others))
            if target is None or origin is OTHER_CASE:
                self._note_doubts(node, path, each, found)
            elif self._submodules.paths and origin.evidence != Evidence.STATED:
                rivals = self._submodules.that_may_replace(path, include, target)
                _note_submodules(node, path, each, rivals)
        if 0 in lines.values():  # a forced header has no line
            lines = {key: line for key, line in lines.items() if line}
        conditions = {}
        for key, own in ways.items():
            fewest = simplified(own) if len(own) > 1 else own
            if text := _condition_text(tuple(fewest)):
                conditions[key], self.ways[node.key, key] = text, fewest
        node.lines, node.conditions = lines, conditions
        for key, others in other_fits.items():
            if node.includes[key].evidence != Evidence.STATED or is_external_key(key):
                node.other_fits[key] = others
        if self._has_views:
            node.views = {key: bits for key, bits in views.items() if bits != ALL_VIEWS}
