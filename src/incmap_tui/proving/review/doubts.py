"""The uncompiled code that may miss a header, though no known name leads to that header."""

from collections.abc import Iterator

from incmap_tui.c_text.conditions import Conditions, exclude_each_other, together
from incmap_tui.c_text.mentions import Mention, Usage
from incmap_tui.c_text.owners import standard_owner
from incmap_tui.c_text.system_headers import is_external, is_in_table, is_same_header, iso_names_of
from incmap_tui.proving.edits import Cut
from incmap_tui.proving.review.needs import Knowledge, Need, NeedFinder
from incmap_tui.proving.review.unseen import UnseenCode


class Doubts:
    """No include is added for a doubt: its cut stays out."""

    def __init__(self, known: Knowledge, unseen: UnseenCode, cut: Cut, finder: NeedFinder) -> None:
        self._owners, self._routes, self._unseen = known.owners, known.routes, unseen
        self._compiled, self._cut, self._finder = known.graph.project.compiled, cut, finder

    def _has_sure_owner(self, within: str, name: str) -> bool:
        """Tell whether a name has a known owner. `#ifndef X` and then `#define X` makes none."""
        having = (node for node in self._finder.near(within) if self._owners.has(node, name))
        partly_defined = self._unseen.partly_defined
        return any(is_external(node) or name not in partly_defined(node) for node in having)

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

    def _possible_uses(self, path: str, within: str) -> Iterator[tuple[Mention, str, str]]:
        """Yield each mention that may lead to a lost header, the header, and what is used of it."""
        unseen, loss = self._unseen, self._finder.losses.of(within)
        is_built = path in self._compiled and within in self._compiled
        headers = list(filter(unseen.may_have_more_names, loss.headers))
        standard = list(filter(is_in_table, loss.headers))
        if headers or standard:
            for mention in self._ownerless(path, within, is_built):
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
        for mention, name in unseen.pasted_names(path, within, is_built, loss.by_name):
            if not self._finder.is_explained(within, name):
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
        return not any(is_same_header(node, header) for node in kept)

    def first(self) -> Need | None:
        for path, within in self._finder.readers:
            lost = self._finder.losses.of(within).headers
            if not lost:
                continue
            for mention, header, what in self._possible_uses(path, within):
                if self._is_lost(path, within, header, mention.conditions):
                    line = self._owners.uses_of(path).lines[mention]
                    return Need(path, line, mention, header, lost[header], is_doubt=True, what=what)
        return None
