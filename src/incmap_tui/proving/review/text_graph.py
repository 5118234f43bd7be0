"""Every include of the checkout on every branch, whether or not a build reads it."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, cached_property
from typing import NamedTuple

from incmap_tui.c_text.branches import conditions_of
from incmap_tui.c_text.conditions import Conditions
from incmap_tui.c_text.directives import Directive, Form
from incmap_tui.model.errors import InputError, UserError
from incmap_tui.model.file_types import is_c_family
from incmap_tui.proving.builds import Builds
from incmap_tui.proving.edits import UNEDITED, Edits, FileText
from incmap_tui.sources.scan.reading import ScannedInclude
from incmap_tui.sources.scan.resolving import IncludeResolver
from incmap_tui.sources.scan.trees import Tree, list_tree

_OTHER_SOURCES = (".S", ".sx", ".rc")


class IncludeLink(NamedTuple):
    target: str  # a real path in the project, or else `<spelling>`
    conditions: Conditions
    is_certain: bool  # no other file fits its spelling
    is_taken: bool  # by some build
    directive: Directive | None  # None if a flag forces it


def is_external(node: str) -> bool:
    return node.startswith("<")


class TextGraph:
    def __init__(self, builds: Builds) -> None:
        self.builds, self._top = builds, builds.first.layout.top
        self.real_paths: dict[str, str] = {}  # of the externals that a build reads
        self._taken: dict[str, dict[str, str]] = defaultdict(dict)  # by includer and spelling
        self._forced: dict[str, set[str]] = defaultdict(set)
        original_of = cache(builds.original_of)
        for path, uses in builds.uses.items():
            for include in {include for use in uses for include in use.file.includes}:
                node = include.path
                if node in builds.uses:
                    node = original_of(node)
                elif include.spelling:
                    node = f"<{include.spelling[1:-1]}>"
                    self.real_paths.setdefault(node, include.path)
                if include.spelling:
                    self._taken[path][include.spelling] = node
                elif node in builds.uses:
                    self._forced[path].add(node)
        self.text_of = cache(self._text_of)
        self.links_of = cache(self._links_of)

    @cached_property
    def _tree(self) -> Tree:
        with suppress(UserError):  # a top folder such as the home folder is too wide to list
            return list_tree([self._top])
        return Tree(self._top, is_whole=False)

    @cached_property
    def _resolver(self) -> IncludeResolver:
        searches = {scan.search for scan in self.builds.first.build.scans}
        folders = (f for s in sorted(searches) for f in (*s.quote_folders, *s.angle_folders))
        own = (f for f in folders if self.builds.first.layout.is_project_file(f + "/"))
        return IncludeResolver(self._tree, list(dict.fromkeys(own)))

    @cached_property
    def includers(self) -> dict[str, set[str]]:
        """Of every node, with no edits."""
        listed = (p for p in self._tree.states if is_c_family(p) or p.endswith(_OTHER_SOURCES))
        files = sorted({*map(self._tree.full_path, listed), *self.builds.uses})
        includers: dict[str, set[str]] = {path: set() for path in files}
        for path in files:
            for link in self.links_of(path, UNEDITED):
                if link.target not in includers and not is_external(link.target):
                    files.append(link.target)
                includers.setdefault(link.target, set()).add(path)
        return includers

    def _text_of(self, path: str, edits: Edits) -> FileText:
        """`edits` are this file's."""
        try:
            text = self.builds.text_of(path)
        except InputError:
            return FileText(b"")
        return FileText(text.edited(edits, keep_numbers=False)) if edits else text

    def resolve(self, includer: str, spelling: str) -> list[str]:
        """The nodes that it may mean, the likeliest first. It has its quotes or brackets."""
        if taken := self._taken[includer].get(spelling):
            return [taken]
        name, inside = spelling[1:-1], os.path.relpath(includer, self._top)
        beside = os.path.realpath(os.path.join(os.path.dirname(includer), name))
        if spelling.startswith('"') and beside in self.builds.uses:
            return [beside]
        include = ScannedInclude(0, Form.INCLUDE.value, name, spelling.startswith('"'))
        found = self._resolver.resolve_plain(inside, include) or self._resolver.choose(inside, name)
        if found.path is None:
            return [self._generated.get(spelling, f"<{name}>")]
        return [self._tree.full_path(path) for path in (found.path, *found.others)]

    @cached_property
    def _generated(self) -> dict[str, str]:
        """What a spelling leads to in a build, for files that the checkout does not list."""
        return {s: node for taken in self._taken.values() for s, node in taken.items()}

    def _links_of(self, path: str, edits: Edits) -> list[IncludeLink]:
        """`edits` are this file's."""
        if is_external(path):
            return []
        links, taken = [], self._taken[path]
        written = {d.written for d in self.text_of(path, UNEDITED).directives}
        for directive in self.text_of(path, edits).directives:
            conditions = conditions_of(directive.branch)
            if directive.form == Form.MACRO:
                nodes = [node for spelling, node in taken.items() if spelling not in written]
            else:
                nodes = self.resolve(path, directive.written)
            is_taken = directive.written in taken or directive.form == Form.MACRO or not conditions
            links += [
                IncludeLink(n, conditions, len(nodes) == 1, is_taken, directive) for n in nodes
            ]
        return links + [IncludeLink(n, (), True, True, None) for n in sorted(self._forced[path])]

    def leading_to(self, path: str) -> list[str]:
        """The file, and all that may include it, the nearest first."""
        found, seen = [path], {path}
        for node in found:
            fresh = self.includers.get(node, set()) - seen
            seen |= fresh
            found += sorted(fresh)
        return found


class EditedGraph:
    """The graph under some edits. A set of nodes is a number with a bit for each."""

    def __init__(self, graph: TextGraph, edits: Edits) -> None:
        self._graph = graph
        self._edits: dict[str, Edits] = {}
        for edit in edits:
            self._edits[edit.path] = self.edits_of(edit.path) | {edit}
        self._bits: dict[str, int] = {}
        self._nodes: list[str] = []
        self._sure: dict[str, int] = {}
        self._possible: dict[str, int] = {}

    def edits_of(self, path: str) -> Edits:
        return self._edits.get(path, UNEDITED)

    def links_of(self, path: str) -> list[IncludeLink]:
        return self._graph.links_of(path, self.edits_of(path))

    def bit_of(self, node: str) -> int:
        if node not in self._bits:
            self._bits[node] = 1 << len(self._nodes)
            self._nodes.append(node)
        return self._bits[node]

    def nodes_in(self, mask: int) -> Iterator[str]:
        while mask:
            place = mask.bit_length() - 1
            mask ^= 1 << place
            yield self._nodes[place]

    def files_in(self, mask: int) -> list[str]:
        """The project's."""
        return sorted(node for node in self.nodes_in(mask) if not is_external(node))

    def _reach(self, start: str, known: dict[str, int], fits: Callable[[IncludeLink], bool]) -> int:
        """Inside a cycle it may be too small."""
        stack: list[tuple[str, list[str] | None]] = [(start, None)]
        while stack:
            node, targets = stack.pop()
            if targets is not None:
                for target in targets:
                    known[node] |= known[target]
            elif node not in known:
                known[node] = self.bit_of(node)
                targets = [link.target for link in self.links_of(node) if fits(link)]
                stack += [(node, targets), *((target, None) for target in targets)]
        return known[start]

    def surely_read(self, path: str) -> int:
        """With the file, on every platform."""
        return self._reach(path, self._sure, lambda link: link.is_certain and not link.conditions)

    def possibly_read(self, path: str) -> int:
        return self._reach(path, self._possible, lambda link: True)

    def read_where(self, starts: list[str], conditions: Conditions, *, as_built: bool) -> list[str]:
        """The nodes that are surely read where the conditions hold, or else in the builds."""
        found, seen, holding = list(dict.fromkeys(starts)), set(starts), set(conditions)
        for node in found:
            for link in self.links_of(node):
                is_read = holding.issuperset(link.conditions) or (as_built and link.is_taken)
                if is_read and link.is_certain and link.target not in seen:
                    seen.add(link.target)
                    found.append(link.target)
        return found
