"""The files that need the new header when a part of an old one is split off."""

from collections.abc import Callable

from incmap_tui.advising.splits import Part
from incmap_tui.c_text.mentions import Mention
from incmap_tui.c_text.owners import Owners
from incmap_tui.c_text.system_headers import is_external
from incmap_tui.c_text.tokens import words_in
from incmap_tui.proving.review.text_graph import TextGraph

Users = dict[str, list[Mention]]


class UserFinder:
    def __init__(self, graph: TextGraph, owners: Owners) -> None:
        self._graph, self._owners = graph, owners

    def _mentions(self, path: str, names: set[str], *, of_members: bool) -> list[Mention]:
        text = self._graph.text_of(path).text
        if not any(name in text for name in names) or names.isdisjoint(words_in(text)):
            return []
        by_name = self._owners.uses_of(path).all_by_name
        mentions = (mention for name in sorted(names) for mention in by_name.get(name, ()))
        return [mention for mention in mentions if mention.is_member == of_members]

    def _has_its_own(self, path: str, names: set[str]) -> bool:
        """Tell whether a file has all these names by itself, or from a header that it includes."""
        uses, owners = self._owners.uses_of(path), self._owners
        near = [path, *(link.target for link in self._graph.links_of(path))]
        lacking = names & uses.by_name.keys()
        for declared in (owners.declared(node) for node in near if not is_external(node)):
            lacking -= declared.names | declared.forward | declared.members
        return not lacking

    def find(self, header: str, part: Part, may_pay: Callable[[Users], bool]) -> Users | None:
        """Find each user's mentions. Return None if some user could not be given the header."""
        names, users = set(part.names), Users()
        above = self._graph.leading_to(header)
        for path in above[1:]:
            if mentions := self._mentions(path, names, of_members=False):
                users[path] = mentions
                if not may_pay(users):
                    return None
        getting = set(above)
        for path in self._graph.includers.keys() - getting:
            if is_external(path) or not self._graph.includers[path]:
                continue
            if not self._mentions(path, names, of_members=False):
                continue
            readers = sorted(getting.intersection(self._graph.leading_to(path)))
            if readers and not self._has_its_own(path, names):
                return None  # it leans on the header, which its includers read before it
            if names.isdisjoint(self._owners.declared(path).forward):
                continue
            # It may hand out a class that it only declares, whose members its includers then use.
            for reader in readers:
                if mentions := self._mentions(reader, part.members, of_members=True):
                    users.setdefault(reader, mentions)
        return None if header in users else users
