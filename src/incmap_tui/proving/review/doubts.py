"""The uncompiled code that may miss a header, though no known name leads to that header."""

from collections.abc import Collection, Iterator
from itertools import chain, filterfalse

from incmap_tui.c_text.conditions import Conditions, exclude_each_other, together
from incmap_tui.c_text.mentions import Access, Mention, Usage
from incmap_tui.c_text.standard_owners import is_of_cxx, standard_owner, standard_owners_of
from incmap_tui.c_text.system_headers import is_external, is_in_table, iso_names_of
from incmap_tui.proving.edits import Cut
from incmap_tui.proving.review.changed_tests import ChangedTests
from incmap_tui.proving.review.needs import NeedFinder
from incmap_tui.proving.review.unseen import UnseenCode
from incmap_tui.proving.review.use_judge import Knowledge, Need


class Doubts:
    """No include is added for a doubt: its cut stays out."""

    def __init__(self, known: Knowledge, unseen: UnseenCode, cut: Cut, finder: NeedFinder) -> None:
        self._owners, self._routes, self._unseen = known.owners, known.routes, unseen
        self._known, self._system = known, known.graph.project.system
        self._compiled, self._cut, self._finder = known.graph.project.compiled, cut, finder

    def _has_sure_owner(self, within: str, name: str) -> bool:
        """Tell whether a name has a known owner. `#ifndef X` and then `#define X` makes none."""
        near = self._finder.losses.near(within)
        files = filterfalse(is_external, near.with_name(name))
        is_in_a_file = any(name not in self._unseen.partly_defined(path) for path in files)
        return is_in_a_file or near.has_in_externals(name)

    def _ownerless(self, path: str, within: str, is_built: bool) -> Iterator[Mention]:
        """Yield the mentions whose names no header is known to give on every platform."""
        for mention in self._unseen.strange_mentions(path, is_built):
            is_test = mention.usage == Usage.TEST
            has_owner = self._has_sure_owner if is_test else self._finder.is_explained
            if not has_owner(within, mention.name):
                yield mention
        for mention in self._unseen.stand_in_mentions(path, within):
            if not self._has_sure_owner(within, mention.name):
                yield mention

    def _unlisted_in_std(self, path: str, within: str) -> Iterator[Mention]:
        """Yield the names after `std::` that the table lacks and no kept header gives."""
        owners, uses = self._owners, self._owners.uses_of(path)
        for name, qualifiers in uses.qualifiers.items():
            if "std" in qualifiers and not standard_owners_of(name):
                for mention in uses.all_by_name.get(name, ()):
                    kept = self._finder.losses.kept(path, within, mention.conditions, False)
                    is_given = any(owners.gives_here(n, name) for n in kept.externals)
                    if mention.access == Access.STD and not is_given:
                        yield mention

    def _may_give(self, header: str, mention: Mention) -> bool:
        if header in self._system.paths:
            return self._owners.gives_here(header, mention.name)
        return not mention.conditions

    def _made_by_macros(
        self, path: str, within: str, headers: list[str]
    ) -> Iterator[tuple[Mention, str, str]]:
        """Yield the ownerless names that a macro may make in a lost header, from its arguments."""
        for header in headers:
            if pattern := self._unseen.made_names(header):
                for name, mentions in self._owners.uses_of(path).by_name.items():
                    if pattern.search(name) and not self._finder.is_explained(within, name):
                        yield mentions[0], header, ""

    def _made_for_reader(
        self, path: str, within: str, headers: Collection[str]
    ) -> Iterator[tuple[Mention, str, str]]:
        """Yield the ownerless names that a lost header may make from its reader's macros."""
        for macro, word in self._owners.declared(within).given_to_includes.items():
            for header in filterfalse(is_external, headers):
                if macro in self._owners.uses_of(header).all_by_name:
                    for name, mentions in self._owners.uses_of(path).by_name.items():
                        if word in name and not self._finder.is_explained(within, name):
                            yield mentions[0], header, ""

    def _possible_uses(self, path: str, within: str) -> Iterator[tuple[Mention, str, str]]:
        """Yield each mention that may lead to a lost header, the header, and what is used of it."""
        unseen, loss = self._unseen, self._finder.losses.of(within)
        is_built = path in self._compiled and within in self._compiled
        headers = list(filter(unseen.may_have_more_names, loss.headers))
        standard = list(filter(is_in_table, loss.headers))
        is_ordinary = self._finder.are_ordinary(path, within)
        if is_ordinary and not is_built:
            yield from self._made_by_macros(path, within, headers)
            yield from self._made_for_reader(path, within, loss.headers)
        if standard and not is_built:
            for mention in self._unlisted_in_std(path, within):
                giving = (each for each in standard if self._may_give(each, mention))
                yield from ((mention, header, "") for header in giving)
        if headers or standard:
            for mention in self._ownerless(path, within, is_ordinary):
                yield from ((mention, header, "") for header in headers)
                # Which libraries bring a name by chance is known only for those of C and C++.
                owner = standard_owner(mention, self._owners.uses_of(path))
                if (
                    owner
                    and mention.usage == Usage.CALL
                    and mention.name not in iso_names_of(owner)
                ):
                    yield from ((mention, header, "") for header in standard)
        for header in filter(unseen.offer_of, loss.headers):
            for mention in unseen.mentions(path, is_built):
                yield mention, header, unseen.offer_of(header)
        # A short standard name can be pasted from almost anything, and one of C++ needs `std::`.
        is_passed_over = is_external if is_ordinary and not is_built else is_of_cxx
        pasted_from = [header for header in loss.headers if not is_passed_over(header)]
        names = set[str]().union(*map(self._owners.names_of, pasted_from))
        pasted = unseen.pasted_names(path, within, is_ordinary, names)
        if is_ordinary and not is_built:  # all the words of such a file add up to too many names
            pasted = chain(pasted, unseen.pasted_from_arguments(path, within, names))
        for mention, name in pasted:
            kept = self._finder.losses.kept(path, within, mention.conditions, False)
            if not self._finder.is_given_by(kept, name):
                for header in loss.by_name[name]:
                    if self._owners.has(header, name):
                        yield mention, header, f"{name}, which {mention} may paste together"

    def _is_lost(self, path: str, within: str, header: str, used_under: Conditions) -> bool:
        losses = self._finder.losses
        route = self._routes.conditions_on_the_way(within, self._cut.includer)
        read_under = together(losses.of(within).headers[header], route)
        if header == path or exclude_each_other(read_under, used_under):
            return False
        kept = losses.kept(path, within, together(used_under, read_under), False)
        return not kept.has_header(header)

    def _needs_below(self) -> Iterator[Need]:
        """Find what a header that is still read had from the cut one, which includes it."""
        files = self._finder.files_involved
        for need in self._finder.of_kept_below():
            macros = self._unseen.macros_confining(need.path, need.mention.name)
            uses = map(self._owners.uses_of, files)
            if not macros or any(not macros.isdisjoint(each.all_by_name) for each in uses):
                yield need._replace(is_doubt=True)

    def first(self) -> Need | None:
        for path, within in self._finder.readers:
            lost = self._finder.losses.of(within).headers
            if not lost:
                continue
            lines = self._owners.uses_of(path).lines
            for mention, header, what in self._possible_uses(path, within):
                line = lines.get(mention)  # a split takes some mentions away with the include
                if line and self._is_lost(path, within, header, mention.conditions):
                    return Need(path, line, mention, header, lost[header], is_doubt=True, what=what)
        changed = ChangedTests(self._known, self._finder.losses).doubts()
        return next(chain(self._needs_below(), changed), None)
