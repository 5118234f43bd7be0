"""The names that a file uses from each of its includes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import filterfalse

from incmap_tui.c_text.file_uses import FileUses
from incmap_tui.c_text.libraries import libraries_giving
from incmap_tui.c_text.mentions import Access, Mention, Usage
from incmap_tui.c_text.owners import Owners
from incmap_tui.c_text.standard_names import COMMON_MEMBERS, IN_EVERY_HEADER
from incmap_tui.c_text.standard_owners import (
    owns_by_the_standard,
    standard_owner,
    standard_owners_of,
)
from incmap_tui.c_text.system_headers import is_external, is_in_table, table_entry
from incmap_tui.model.file_types import is_configuration_header
from incmap_tui.model.progress import Progress, no_progress, with_progress
from incmap_tui.model.purposes import Purpose, Reason, UsedName

_Found = list[tuple[Mention, str]]
"""Mentions, each with the node that declares its name."""


def _used(found: _Found, uses: FileUses) -> tuple[UsedName, ...]:
    first: dict[str, UsedName] = {}
    owner_of = dict(reversed(found))
    for mention, line in uses.lines.items():
        if mention in owner_of:
            first.setdefault(mention.name, UsedName(str(mention), line, owner_of[mention]))
    return tuple(first.values())


class Purposes:
    """It reads the headers below an include only if no name of the included file is used."""

    def __init__(
        self,
        owners: Owners,
        includes_of: Callable[[str], Sequence[str]],
        has_text: Callable[[str], bool],
    ) -> None:
        self._owners, self._includes_of, self._has_text = owners, includes_of, has_text
        self._direct = cache(self._find_direct)
        self._uses_of = owners.uses_of

    def _below(self, starts: Iterable[str]) -> list[str]:
        """List the nodes and all that they include, the nearest first."""
        found = list(dict.fromkeys(starts))
        seen = set(found)
        for node in found:
            inner = self._owners.with_brought if is_external(node) else self._includes_of
            fresh = [each for each in inner(node) if each not in seen]
            seen.update(fresh)
            found += fresh
        return found

    def _is_of_header(self, mention: Mention, path: str, header: str) -> bool:
        """Tell whether a mention means the name that a header of the project declares."""
        owners, name = self._owners, mention.name
        uses, own, declared = self._uses_of(path), owners.declared(path), owners.declared(header)
        if mention.access == Access.SCOPED:
            return declared.namespace_of.get(name) in uses.qualifiers.get(name, ())
        if mention.access != Access.PLAIN:
            return False
        if name not in declared.namespace_of and is_configuration_header(header):
            return False  # the reader takes any word in capitals there for a setting
        if name in declared.macros:
            return name not in own.macros or name not in own.unconditional
        if name in own.names:
            return name not in own.macros  # it defines what the header declares
        return name in declared.classes or mention in uses.by_name.get(name, ())

    def _mentions_of(self, path: str, node: str) -> list[Mention]:
        """List a file's mentions of the names that a node declares, members aside."""
        owners, uses = self._owners, self._uses_of(path)
        if not is_external(node):
            names = uses.all_by_name.keys() & owners.declared(node).names
            mentions = (mention for name in sorted(names) for mention in uses.all_by_name[name])
            return [mention for mention in mentions if self._is_of_header(mention, path, node)]
        entry = table_entry(node)
        names = uses.by_name.keys() & (entry.in_std | entry.global_names)
        mentions = (mention for name in sorted(names) for mention in uses.by_name[name])
        return [mention for mention in mentions if owns_by_the_standard(node, mention, uses)]

    def _find_direct(self, path: str, node: str) -> _Found:
        mentions = self._mentions_of(path, node)
        if not is_external(node):
            # A header that has `size_t` under an `#if` only stands in for some platform's library.
            sure = self._owners.declared(node).unconditional
            own = [m for m in mentions if m.name in sure or not standard_owners_of(m.name)]
            mentions = own or mentions
        return [(mention, node) for mention in mentions]

    def names_used(self, path: str, header: str) -> tuple[UsedName, ...]:
        """List the names of a header that a file uses, whether or not it includes it itself."""
        return _used(self._direct(path, header), self._uses_of(path))

    def _is_known(self, node: str) -> bool:
        return is_in_table(node) if is_external(node) else self._has_text(node)

    def _only_declared(self, path: str, header: str, kept: list[str]) -> _Found:
        """Find the classes of which the file has a `class X;` only from this header."""
        owners, uses = self._owners, self._uses_of(path)
        names = owners.declared(header).forward & uses.by_name.keys()
        for node in (path, *kept):
            if names and not is_external(node):
                names = names - owners.declared(node).names - owners.declared(node).forward
        mentions = (mention for name in sorted(names) for mention in uses.by_name[name])
        return [(mention, header) for mention in mentions if not mention.is_member]

    def _has_by_alias(self, path: str, header: str, kept: list[str]) -> bool:
        """Tell whether a file names a header's struct by a `typedef` that stands elsewhere."""
        owners, used = self._owners, self._uses_of(path).by_name
        for node in filterfalse(is_external, kept):
            for tag in owners.declared(node).forward & owners.declared(header).classes.keys():
                if not self._uses_of(node).typed.holders.get(tag, set()).isdisjoint(used):
                    return True
        return False

    def _members(self, path: str, header: str, kept: list[str]) -> _Found:
        """Find the members that the file uses, unless they may as well be another class's."""
        owners, uses = self._owners, self._uses_of(path)
        names = (owners.declared(header).members & uses.by_name.keys()) - COMMON_MEMBERS
        rivals = [] if names and self._has_by_alias(path, header, kept) else [path, *kept]
        for node in rivals:
            if names and not is_external(node) and node != header:
                names = names - owners.declared(node).members
        mentions = (mention for name in sorted(names) for mention in uses.by_name[name])
        return [(mention, header) for mention in mentions if mention.is_member]

    def _extended(self, path: str, header: str) -> _Found:
        uses = self._uses_of(path)
        names = self._owners.extended_by(header) & uses.all_by_name.keys()
        return [(uses.all_by_name[name][0], header) for name in sorted(names)]

    def _brought_by_chance(self, path: str, lost: list[str], kept: list[str]) -> Iterator[_Found]:
        """Find the standard names that some library gives with a header that does not own them."""
        uses = self._uses_of(path)
        lost, kept = list(filter(is_external, lost)), list(filter(is_external, kept))
        for mention in uses.lines:
            if mention.access == Access.STD and libraries_giving(lost, str(mention)):
                owner = standard_owner(mention, uses)
                if owner and libraries_giving(lost, str(mention)) - libraries_giving(
                    kept, str(mention)
                ):
                    yield [(mention, owner)]

    def _brought(self, path: str, node: str, kept: list[str], progress: Progress) -> _Found:
        """Find the names of the headers below a node that the file has by no better way."""
        having = set(kept)
        lost = [each for each in self._below([node]) if each not in having and each != path]
        found: _Found = []
        for each in with_progress(lost, "Reading names", progress):
            if each != node:
                found += self._direct(path, each)
                if not is_external(each) and not found:
                    found += self._members(path, each, kept)
        if found:
            given = {m.name for each in kept for m, _ in self._direct(path, each)}
            if any(map(is_in_table, kept)):
                given |= IN_EVERY_HEADER
            found = [pair for pair in found if pair[0].name not in given]
        return found or [p for pairs in self._brought_by_chance(path, lost, kept) for p in pairs]

    def _without_a_name(self, path: str, node: str, progress: Progress) -> tuple[Reason, _Found]:
        others = [each for each in self._includes_of(path) if each != node]
        # An include that has no name of its own either is no better way to a header than this one.
        in_use = [each for each in others if self._direct(path, each)]
        kept = [each for each in dict.fromkeys([*others, *self._below(in_use)]) if each != path]
        if not is_external(node):
            for each in with_progress(kept, "Reading names", progress):
                if not is_external(each):
                    self._owners.declared(each)
            if found := self._only_declared(path, node, [n for n in kept if n != node]):
                return Reason.POINTERS, found
            if found := self._members(path, node, kept):
                return Reason.MEMBERS, found
            if found := self._extended(path, node):
                return Reason.EXTENDS, found
            if self._owners.only_gathers(node):  # then it is the proper way to its headers
                kept = [each for each in others if self._direct(path, each)]
        if found := self._brought(path, node, kept, progress):
            return Reason.BRINGS, found
        return Reason.NONE, []

    def _are_pointers(self, found: _Found, node: str) -> bool:
        if is_external(node):
            return False
        classes = self._owners.declared(node).classes
        return all(m.usage == Usage.POINTER and m.name in classes for m, _ in found)

    def of(self, path: str, node: str, progress: Progress = no_progress) -> Purpose:
        """Say what a file's include of a node is for."""
        if is_external(path) or not (self._has_text(path) and self._is_known(node)):
            return Purpose(Reason.UNKNOWN)
        if path == node:  # a file has its own names without including itself
            return Purpose(Reason.NONE)
        uses, reason, found = self._uses_of(path), Reason.NAMES, self._direct(path, node)
        if not found:
            reason, found = self._without_a_name(path, node, progress)
        elif self._are_pointers(found, node):
            # A pointer that is followed needs the whole class.
            members = self._owners.declared(node).members & uses.all_by_name.keys()
            if not any(m.is_member for name in members for m in uses.all_by_name[name]):
                reason = Reason.POINTERS
        if reason == Reason.POINTERS and any(m.usage != Usage.POINTER for m, _ in found):
            reason = Reason.NAMES
        return Purpose(reason, _used(found, uses))
