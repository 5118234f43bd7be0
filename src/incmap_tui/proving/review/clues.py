"""The names that show that code needs a header, though the header does not declare them.

Code can need a class without naming it: `delete make()` needs the definition of what `make`
returns. Likewise `a == b` needs the header that has the operator.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from incmap_tui.c_text.mentions import Access, Mention, Usage
from incmap_tui.c_text.owners import Owners
from incmap_tui.c_text.standard_owners import IOSFWD, is_of_cxx, is_only_in_std, standard_owners_of
from incmap_tui.c_text.system_headers import is_external, table_entry
from incmap_tui.proving.review.edited_graph import EditedGraph

_LONGEST_CHAIN = 3  # such as a class, its alias, a function that returns that, and an `auto`
_ANYWHERE = ""


class Clue(NamedTuple):
    """A reason to think that a name leads to a header which a cut takes away."""

    node: str  # which the cut takes away
    header: str  # that one, or a standard header that it brings
    declared_in: str = _ANYWHERE
    is_extension: bool = False  # the node adds to the type that it leads to


def _structs_of(owners: Owners, header: str, tags: set[str]) -> list[str]:
    """List the tags, such as `stat`, that a system's or a library's header owns."""
    if not is_external(header) or is_of_cxx(header):
        return []
    listed = table_entry(header).global_names
    names = tags & owners.names_of(header)
    return [name for name in names if name in listed or not standard_owners_of(name)]


class Clues:
    def __init__(
        self,
        owners: Owners,
        edited: EditedGraph,
        lost: Collection[str],
        paths: Collection[str],
        tags: set[str],
    ) -> None:
        """Gather the clues to the lost nodes from `paths`, the files that may be read with them."""
        self._owners, self._edited = owners, edited
        self._by_name: dict[str, set[Clue]] = defaultdict(set)
        self._own = [node for node in lost if not is_external(node)]
        self._declarers: dict[str, list[str]] = defaultdict(list)
        self._with_usings = [node for node in self._own if owners.declared(node).used_namespaces]
        types: dict[str, set[Clue]] = defaultdict(set)
        for node in lost:
            for header in owners.with_brought(node):
                for name in table_entry(header).in_std & table_entry(IOSFWD).in_std:
                    if header != IOSFWD:
                        types[name].add(Clue(node, header))
                for name in _structs_of(owners, header, tags):
                    types[name].add(Clue(node, header))
        for node in self._own:
            for name in owners.declared(node).names:
                self._declarers[name].append(node)
            for name in owners.declared(node).classes:
                types[name].add(Clue(node, node))
            for name in owners.extended_by(node):
                types[name].add(Clue(node, node, is_extension=True))
                self._by_name[name].add(Clue(node, node))
        for _ in range(_LONGEST_CHAIN):
            if types:
                types = self._follow(types, paths)
        self._through_traits = self._follow_traits(paths)

    def _follow_traits(self, paths: Collection[str]) -> dict[str, set[Clue]]:
        """Find the templates that may get a lost class from a trait, which has only declared it."""
        owners, edited = self._owners, self._edited
        definers = {name: node for node in self._own for name in owners.declared(node).classes}
        with_templates = [path for path in paths if owners.uses_of(path).has_templates]
        traits: dict[str, set[str]] = defaultdict(set)
        for path in with_templates:
            for name in owners.uses_of(path).all_by_name.keys() & definers.keys():
                if not edited.surely_read(path) & edited.bit_of(definers[name]):
                    for trait in owners.traits_in(path).get(name, ()):
                        traits[trait].add(definers[name])
        found: dict[str, set[Clue]] = defaultdict(set)
        for path in with_templates if traits else ():
            for trait in owners.uses_of(path).all_by_name.keys() & traits.keys():
                for name in owners.templates_in(path):
                    found[name].update(Clue(node, node) for node in traits[trait])
        return found

    def _by_trait(self, path: str, within: str) -> Iterator[tuple[Mention, Clue]]:
        by_name = self._owners.uses_of(path).by_name
        for name in sorted(by_name.keys() & self._through_traits.keys()):
            for clue in sorted(self._through_traits[name]):
                yield from ((mention, clue) for mention in by_name[name])

    def _follow(self, types: dict[str, set[Clue]], paths: Collection[str]) -> dict[str, set[Clue]]:
        """Note the names that lead to one of the types, and return those that hold one."""
        holders: dict[str, set[Clue]] = defaultdict(set)
        for path in paths:
            typed, read = self._owners.uses_of(path).typed, self._edited.surely_read(path)
            for by_type in (typed.holders, typed.makers):
                for name in by_type.keys() & types.keys():
                    clues = {
                        clue._replace(declared_in=path)
                        for clue in types[name]
                        if not read & self._edited.bit_of(clue.node)
                        and self._is_visible(name, clue, path, path)
                    }
                    if not clues:
                        continue
                    for other in by_type[name]:
                        if by_type is typed.holders:
                            holders[other] |= clues - self._by_name[other]
                        self._by_name[other] |= clues
        return holders

    def _is_visible(self, name: str, clue: Clue, path: str, within: str) -> bool:
        if clue.declared_in in (_ANYWHERE, path):
            return True
        declared = self._owners.declared(clue.declared_in)
        is_read = self._edited.possibly_read(within) & self._edited.bit_of(clue.declared_in)
        return bool(is_read) and (name in declared.names or name in declared.members)

    def _by_type(self, path: str, within: str) -> Iterator[tuple[Mention, Clue]]:
        uses = self._owners.uses_of(path)
        for name in sorted(uses.all_by_name.keys() & self._by_name.keys()):
            for clue in sorted(self._by_name[name]):
                mentions = (
                    uses.all_by_name if clue.declared_in in (_ANYWHERE, path) else uses.by_name
                )
                if self._is_visible(name, clue, path, within):
                    yield from ((mention, clue) for mention in mentions.get(name, ()))

    def _by_namesake(self, path: str) -> Iterator[tuple[Mention, Clue]]:
        """Find the names that the file declares too, such as overloads of a lost function."""
        uses, own_macros = self._owners.uses_of(path), self._owners.declared(path).macros
        for name in sorted(uses.all_by_name.keys() & self._declarers.keys()):
            for node in self._declarers[name]:
                theirs = self._owners.uses_of(node).all_by_name.get(name, ())
                is_called = any(mention.usage == Usage.CALL for mention in theirs)
                # `int JOIN(a, b);` calls a macro, though it looks like a function's declaration.
                is_macro = name in self._owners.declared(node).macros and name not in own_macros
                for mention in uses.all_by_name[name]:
                    is_own = mention not in uses.by_name.get(name, ())
                    is_call = mention.usage == Usage.CALL
                    if is_own and (is_called == is_call or (is_macro and is_call)):
                        yield mention, Clue(node, node)

    def _by_using(self, path: str, within: str) -> Iterator[tuple[Mention, Clue]]:
        """Find the names that the file may have through a `using namespace` in a lost header."""
        owners, edited = self._owners, self._edited
        by_name = owners.uses_of(path).by_name
        for node in self._with_usings:
            kept = edited.files_in(edited.surely_read(path) | edited.surely_read(within))
            usings = owners.declared(node).used_namespaces.difference(
                *(owners.declared(file).used_namespaces for file in kept)
            )
            if not usings:
                continue
            names = set(filter(is_only_in_std, by_name)) if "std" in usings else set()
            for file in edited.files_in(edited.possibly_read(node)):
                namespaces = owners.declared(file).namespace_of
                names.update(n for n in namespaces.keys() & by_name if namespaces[n] in usings)
            for mention in (mention for name in sorted(names) for mention in by_name[name]):
                if mention.access == Access.PLAIN:
                    yield mention, Clue(node, node)

    def _opens(self, path: str, namespace: str) -> bool:
        declared = self._owners.declared(path)
        is_opened = any(namespace in names for names in declared.namespace_lines)
        return is_opened or namespace in declared.namespace_of.values()

    def _by_namespace(self, path: str, within: str) -> Iterator[tuple[Mention, Clue]]:
        """Find the namespaces that the file uses as a whole, and that only lost headers open."""
        uses, edited = self._owners.uses_of(path), self._edited
        for name in sorted(uses.whole_namespaces & uses.all_by_name.keys()):
            opener = next((node for node in self._own if self._opens(node, name)), None)
            if opener is None:
                continue
            kept = edited.files_in(edited.surely_read(path) | edited.surely_read(within))
            if not any(self._opens(file, name) for file in kept if file not in (path, within)):
                yield from ((mention, Clue(opener, opener)) for mention in uses.all_by_name[name])

    def found_in(self, path: str, within: str) -> Iterator[tuple[Mention, Clue]]:
        """Find the clues in a file, where it is read as a part of the file `within`."""
        for find in (self._by_type, self._by_trait, self._by_using, self._by_namespace):
            yield from (pair for pair in find(path, within) if not pair[0].is_declarator)
        # A declaration may give its definition a linkage, as `extern` does to a constant.
        for mention, clue in self._by_namesake(path):
            is_defined = mention.name in self._owners.declared(path).names
            if is_defined or not mention.is_declarator:
                yield mention, clue
