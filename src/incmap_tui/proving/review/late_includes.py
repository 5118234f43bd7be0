"""The names that a file may still get after a cut, but no longer surely before it uses them."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache, reduce
from operator import or_
from typing import NamedTuple

from incmap_tui.c_text.conditions import Conditions, macros_in, together
from incmap_tui.c_text.directives import TEXTS_KEPT, all_directives
from incmap_tui.c_text.lines import lines_of
from incmap_tui.c_text.mentions import DECLARATION_WILL_DO, Mention, Usage
from incmap_tui.c_text.standard_owners import standard_owner
from incmap_tui.c_text.system_headers import is_external
from incmap_tui.proving.edits import Cut, FileText
from incmap_tui.proving.review.earlier import read_before
from incmap_tui.proving.review.losses import LostHeaders
from incmap_tui.proving.review.use_judge import Knowledge, Need

_FEW_ROOTS = 8  # it is quicker to look at each of so many than to go up to them
_BELOW = sys.maxsize  # stands for any line below a file's includes


_ByMacro = dict[str, list[Mention]]


class _Use(NamedTuple):
    """A mention where a compiler meets it: for one in a macro, that is where the macro is used."""

    path: str
    line: int
    mention: Mention
    is_by_macro: bool = False


@lru_cache(TEXTS_KEPT)
def _lines_of_macros(text: str) -> set[int]:
    return {line for each in all_directives(text) if each.word == "define" for line in each.span}


def _last_include_line(text: FileText) -> int:
    return text.directives[-1].line if text.directives else 0


class LateIncludes:
    def __init__(self, known: Knowledge, cut: Cut, losses: LostHeaders) -> None:
        self._graph, self._owners, self._routes = known.graph, known.owners, known.routes
        self._cut, self._losses, self._edited = cut, losses, losses.edited
        self._wrappers = known.wrappers
        self._read_before = cache(read_before)

    def _gives(self, node: str, mention: Mention, path: str) -> bool:
        owners, uses = self._owners, self._owners.uses_of(path)
        if is_external(node):
            is_its_own = owners.owns(node, mention, uses) or standard_owner(mention, uses)
            return bool(is_its_own) and owners.has(node, mention.name)
        declared = owners.declared(node)
        is_declared = mention.name in declared.forward and mention.usage == Usage.POINTER
        return node != path and (mention.name in declared.names or is_declared)

    def _is_among(self, read: int, mention: Mention, path: str) -> bool:
        nodes = self._losses.set_in(read)
        if mention.usage in DECLARATION_WILL_DO and self._losses.is_declared_among(
            nodes, mention.name
        ):
            return True
        is_given = any(self._gives(node, mention, path) for node in nodes.with_name(mention.name))
        return is_given or nodes.has_in_externals(mention.name)

    def _read_under_like_tests(self, path: str, conditions: Conditions) -> int:
        """Return what a file surely reads, and what it includes under an `#if` of these macros."""
        read = self._edited.surely_read(path)
        for link in self._edited.links_of(path) if conditions else ():
            if not macros_in(conditions).isdisjoint(macros_in(link.conditions)):
                read |= self._edited.possibly_read(link.target)
        return read

    def _is_in_macro(self, path: str, mention: Mention) -> bool:
        line = self._owners.uses_of(path).lines[mention]
        return mention.is_hidden and line in _lines_of_macros(self._graph.text_of(path).text)

    def _is_at_risk(self, use: _Use) -> bool:
        """Tell whether a file's own includes may not serve a use, or it comes before one."""
        path, line, mention, _ = use
        if line < _last_include_line(self._graph.text_of(path)) or mention.usage == Usage.TEST:
            return True
        own = self._read_under_like_tests(path, mention.conditions)
        return not self._is_among(own, mention, path)

    def _givers(self, path: str, mention: Mention) -> list[str]:
        nodes = self._losses.may_come_late_for(path).by_name[mention.name]
        return [node for node in nodes if self._gives(node, mention, path)]

    def _mentions_in(self, path: str) -> Iterator[Mention]:
        uses, having = self._owners.uses_of(path), self._losses.may_come_late_for(path).by_name
        for name in having.among(uses.by_name):
            yield from (m for m in uses.by_name[name] if m.is_free and self._givers(path, m))

    def _calls_in(self, path: str, by_macro: _ByMacro) -> Iterator[_Use]:
        """Yield the mentions inside macros, each at the places where a file uses its macro."""
        uses = self._owners.uses_of(path)
        for macro in sorted(by_macro.keys() & uses.all_by_name.keys()):
            for call in uses.all_by_name[macro]:
                if call.usage == Usage.TEST or self._is_in_macro(path, call):
                    continue
                for mention in by_macro[macro]:
                    conditions = together(mention.conditions, call.conditions)
                    in_call = mention._replace(conditions=conditions)
                    yield _Use(path, uses.lines[call], in_call, is_by_macro=True)

    def _uses_in(self, paths: list[str]) -> Iterator[_Use]:
        unserved: _ByMacro = defaultdict(list)  # by the includes of the macro's own file
        for path in paths:
            served: _ByMacro = defaultdict(list)
            for mention in self._mentions_in(path):
                if not self._is_in_macro(path, mention):
                    yield _Use(path, self._owners.uses_of(path).lines[mention], mention)
                    continue
                by_macro = unserved if self._is_at_risk(_Use(path, _BELOW, mention)) else served
                for macro in self._macros_with(path, mention.name):
                    by_macro[macro].append(mention)
            yield from self._calls_in(path, served)
        for path in paths:
            yield from self._calls_in(path, unserved)

    def _macros_with(self, path: str, name: str) -> set[str]:
        macros = self._graph.macros
        return macros.leading_to(macros.using(name) & self._owners.declared(path).macros)

    def _place_of(self, use: _Use) -> int:
        """Return a use's line. All those below the includes are alike, and count as one."""
        is_above = use.line < _last_include_line(self._graph.text_of(use.path))
        return use.line if is_above else _BELOW

    def _giver_made_late(self, use: _Use, within: str, givers: list[str]) -> str | None:
        """Find a header that gave the name in time, where the cut include was read."""
        path, mention = use.path, use.mention
        routes, line, holding = self._routes, self._place_of(use), mention.conditions
        if within in self._graph.above(self._cut.includer):
            route = routes.conditions_on_the_way(within, self._cut.includer)
            holding = together(holding, route, routes.conditions_of_cut(self._cut))
        old = self._read_before(routes.unedited, within, path, line, holding)
        new = self._read_before(self._edited, within, path, line, holding)
        if self._is_among(new.surely | new.on_the_way, mention, path):
            return None
        read = old.possibly
        if self._is_among(new.possibly, mention, path):
            # Then only a sure way is a loss, and a header that has the name by chance is none.
            uses, read = self._owners.uses_of(path), old.surely
            givers = [node for node in givers if self._owners.owns(node, mention, uses)]
        for node in givers:
            bit = routes.unedited.bit_of(node)
            if bit & read or (bit & old.on_the_way and self._has_above_includes(node, mention)):
                return node
        return None

    def _has_above_includes(self, path: str, mention: Mention) -> bool:
        text = self._graph.text_of(path)
        return any(mention.name in line for line in lines_of(text.text)[: _last_include_line(text)])

    def _need_of(self, use: _Use, starts: list[str], files_read: int) -> Need | None:
        """Go up from some readers of a file, as far as those that surely give it the name."""
        path, mention = use.path, use.mention
        edited, uses = self._edited, self._owners.uses_of(path)
        givers = self._givers(path, mention)
        line, readers, seen = self._place_of(use), list(starts), set(starts)
        for within in readers:
            read = self._read_before(edited, within, path, line, mention.conditions)
            if self._is_among(read.surely | read.on_the_way, mention, path):
                continue
            giver = self._giver_made_late(use, within, givers)
            if giver is None:
                above = edited.includers_of(within) - seen
                readers += sorted(each for each in above if edited.bit_of(each) & files_read)
                seen |= above
            # A name that the file writes itself, and loses altogether, is judged with the losses.
            elif use.is_by_macro or self._is_among(edited.possibly_read(within), mention, path):
                header = (is_external(giver) and standard_owner(mention, uses)) or giver
                # Some platform lacks a header that the project includes only under an `#if`.
                is_doubt = is_external(header) and self._wrappers.is_wrapped(header)
                way = self._losses.below[giver]
                return Need(path, use.line, mention, header, way, is_doubt)
        return None

    def needs(self, roots: list[str]) -> Iterator[Need]:
        """Find the needs of all that these files read."""
        edited = self._edited
        files_read = reduce(or_, map(edited.possibly_read, roots), 0)
        seen = set()
        for use in self._uses_in(edited.files_in(files_read)):
            placed = use._replace(line=self._place_of(use))
            if placed in seen or not self._is_at_risk(use):
                continue
            seen.add(placed)
            starts, bit = [use.path], edited.bit_of(use.path)
            if len(roots) <= _FEW_ROOTS:
                starts = [root for root in roots if edited.possibly_read(root) & bit]
            if need := self._need_of(use, starts, files_read):
                yield need
