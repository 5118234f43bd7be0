"""What code would lose by a cut, where the builds' compilers cannot show it.

A file has a name for sure only from the header that owns it, by includes under no other `#if`
than its own. What one library's headers bring in passing, another's do not.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from incmap_tui.c_text.conditions import Conditions, exclude_each_other, macros_in, together
from incmap_tui.c_text.mentions import Access, Mention, Usage
from incmap_tui.c_text.standard_names import (
    CONTAINERS,
    IN_EVERY_CONTAINER,
    IN_EVERY_HEADER,
    c_form,
)
from incmap_tui.model.file_types import is_header
from incmap_tui.proving.edits import UNEDITED, Cut, Edits
from incmap_tui.proving.review.clues import Clues
from incmap_tui.proving.review.owners import IOSFWD, FileUses, Owners
from incmap_tui.proving.review.text_graph import EditedGraph, IncludeLink, TextGraph, is_external

_OVERLOADED = ("remove", "abs")  # two standard headers each have one of their own
_DECLARED_WILL_DO = (Usage.POINTER, Usage.BY_VALUE)

Lost = dict[str, Conditions]  # each header, with what must have held for it to be read


class Need(NamedTuple):
    path: str
    line: int
    mention: Mention
    header: str  # the node that would give the name
    conditions: Conditions  # under which that header was read


class _FileInContext(NamedTuple):
    """A file, where it is read as part of another, or of itself."""

    path: str
    within: str
    uses: FileUses
    is_built: bool


def links_cut(graph: TextGraph, cut: Cut) -> list[IncludeLink]:
    lines = {directive.line for directive in cut.directives}
    links = graph.links_of(cut.includer, UNEDITED)
    return [link for link in links if link.directive and link.directive.line in lines]


class NeedFinder:
    """`edits` hold the cut's own."""

    def __init__(self, graph: TextGraph, owners: Owners, cut: Cut, edits: Edits) -> None:
        self._graph, self._owners, self._cut = graph, owners, cut
        self._edited = EditedGraph(graph, edits)
        self._links = links_cut(graph, cut)
        self._lost = cache(self._find_lost)
        self._kept = cache(self._find_kept)
        self._near, self._is_explained = cache(self._find_near), cache(self._find_explained)
        self._below = sum(map(self._edited.bit_of, self._find_lost(0)[0]))

    def _find_lost(self, still_read: int) -> tuple[Lost, dict[str, list[str]]]:
        """The headers, the nearest first; and for each name, those of them that have it."""
        lost: Lost = {}
        waiting = [(link.target, link.conditions) for link in self._links]
        for node, conditions in waiting:
            is_new = node not in lost or (lost[node] and not conditions)
            if is_new and not self._edited.bit_of(node) & still_read:
                lost[node] = conditions
                links = self._graph.links_of(node, UNEDITED)
                waiting += [(link.target, together(conditions, link.conditions)) for link in links]
        by_name = defaultdict(list)
        for node in lost if still_read else ():
            for name in self._owners.names_of(node):
                by_name[name].append(node)
        return lost, by_name

    def _lost_by(self, path: str) -> int:
        """The key of `_lost`, which many files share. The top bit keeps it from being 0."""
        return self._edited.surely_read(path) & self._below | self._edited.bit_of("")

    def _find_kept(
        self, path: str, within: str, conditions: Conditions, as_built: bool
    ) -> list[str]:
        nodes = self._edited.read_where([path, within], conditions, as_built=as_built)
        return [each for node in nodes for each in self._owners.with_brought(node)]

    def _is_declared_among(self, nodes: list[str], name: str) -> bool:
        own = (node for node in nodes if not is_external(node))
        declared = (self._owners.declared(node, self._edited.edits_of(node)) for node in own)
        return any(name in each.forward or name in each.unconditional for each in declared)

    def _gives_as_well(self, node: str, header: str, mention: Mention, uses: FileUses) -> bool:
        """Whether the node can stand in for the header, which owns the name."""
        if node == header:
            return True
        if node == IOSFWD or not self._owners.owns(node, mention, uses):
            return False
        if not (is_external(node) or mention.name in self._owners.declared(node).unconditional):
            return False
        if is_external(header):
            return mention.name not in _OVERLOADED or c_form(node[1:-1]) == c_form(header[1:-1])
        if not is_external(node):
            theirs, own = (self._owners.declared(n).namespace_of for n in (node, header))
            namespace = own.get(mention.name)
            if namespace != theirs.get(mention.name) and namespace in uses.all_by_name:
                return False
        return mention.usage != Usage.CALL or mention.name.isupper()  # else it may be an overload

    def _has_from_external(self, kept: list[str], mention: Mention, is_compiled: bool) -> bool:
        """By a way that holds for every standard library."""
        name, owners = mention.name, self._owners
        externals = list(filter(is_external, kept))
        if name in IN_EVERY_HEADER:
            return any(name in owners.given_by(node) for node in externals)
        if is_compiled and name in IN_EVERY_CONTAINER:
            return any(node[1:-1] in CONTAINERS for node in externals)
        libraries = (node for node in externals if not any(owners.standard(node)))
        return any(name in owners.given_by(node) for node in libraries)

    def _lacks_owned(
        self, reader: _FileInContext, mention: Mention, header: str, kept: list[str]
    ) -> bool:
        uses, is_compiled = reader.uses, reader.is_built and not mention.is_hidden
        if any(self._gives_as_well(node, header, mention, uses) for node in kept):
            return False
        if mention.usage == Usage.POINTER and (is_compiled or is_header(reader.path)):
            is_stream = IOSFWD in kept and self._owners.owns(IOSFWD, mention, uses)
            if is_stream or self._is_declared_among(kept, mention.name):
                return False
        return not (is_external(header) and self._has_from_external(kept, mention, is_compiled))

    def _lacks_member(self, mention: Mention, header: str, kept: list[str]) -> bool:
        """An object of a class that is only declared can be had without naming the class."""
        owners, declared = self._owners, self._owners.declared(header)
        files = [node for node in kept if not is_external(node)]
        if header in kept or mention.name not in declared.members:
            return False
        if all(owners.uses_of(file).by_name.keys().isdisjoint(declared.classes) for file in files):
            return False
        return mention.access == Access.ARROW or not any(
            mention.name in owners.declared(file).members for file in files
        )

    def _header_for(
        self,
        reader: _FileInContext,
        mention: Mention,
        header: str,
        conditions: Conditions,
        is_compiled: bool,
    ) -> str | None:
        """What the file must now include for this mention, for which it had that header."""
        owners, uses, name = self._owners, reader.uses, mention.name
        owner = next(
            (n for n in owners.with_brought(header) if owners.owns(n, mention, uses)), None
        )
        # A call in a template is looked up only where that is used.
        is_deferred = uses.has_templates and mention.usage == Usage.CALL
        is_unjudged = owner and (is_deferred or owners.owns_by_the_standard(owner, mention, uses))
        # An inline function that no build calls is not linked, so its callee may be only declared.
        may_be_unlinked = owner and is_header(reader.path) and mention.usage == Usage.CALL
        if is_compiled and not (is_unjudged or may_be_unlinked):
            return None
        kept = self._kept(
            reader.path, reader.within, together(mention.conditions, conditions), is_compiled
        )
        if is_compiled and not (is_unjudged or self._is_declared_among(kept, name)):
            return None
        if owner == IOSFWD and owner != header and mention.usage != Usage.POINTER:
            owner = owners.standard_owner(mention, uses)
        if owner:
            return owner if self._lacks_owned(reader, mention, owner, kept) else None
        if mention.is_member:
            is_lacking = not is_external(header) and self._lacks_member(mention, header, kept)
            return header if is_lacking else None
        if not is_external(header):
            is_lacking = name in owners.declared(header).forward
            return header if is_lacking and not self._is_declared_among(kept, name) else None
        owner = owners.standard_owner(mention, uses)
        if (owner is None and mention.access != Access.PLAIN) or self._is_declared_among(
            kept, name
        ):
            return None
        externals = list(filter(is_external, kept))
        if owner in kept or any(name in owners.given_by(node) for node in externals):
            return None
        if any(owners.owns(node, mention, uses) for node in externals):
            return None
        # A name of the library's insides, such as `length`, is far likelier the file's own.
        return owner or (header if header.endswith(".h>") else None)

    def _unexplained(
        self, reader: _FileInContext, header: str, conditions: Conditions
    ) -> Iterator[Mention]:
        """Those that may come from a header that nothing is known of, such as <windows.h>."""
        owners, macros = self._owners, macros_in(conditions)
        words = re.findall(r"[a-z]{3,}", self._graph.builds.id_of(reader.path).lower())
        is_named_for_it = any(word in macro.lower() for word in words for macro in macros)
        is_all_at_risk = not reader.is_built and (
            is_named_for_it or all(node == header for node in self._unknown_near(reader.within))
        )
        for mention in owners.foreign_mentions(reader.path):
            is_alike = mention.conditions and (
                not conditions or macros & macros_in(mention.conditions)
            )
            if not (is_alike or is_all_at_risk) or exclude_each_other(
                conditions, mention.conditions
            ):
                continue
            if self._is_explained(reader.within, mention.name):
                continue
            holding = together(mention.conditions, conditions)
            if header not in self._kept(reader.path, reader.within, holding, False):
                yield mention

    def _find_near(self, path: str) -> list[str]:
        return list(self._edited.nodes_in(self._edited.possibly_read(path)))

    def _unknown_near(self, path: str) -> Iterator[str]:
        return filter(self._owners.is_unknown, self._near(path))

    def _find_explained(self, path: str, name: str) -> bool:
        owners, nodes = self._owners, self._near(path)
        if any(name in owners.names_of(node) for node in nodes):
            return True
        own = (owners.declared(node) for node in nodes if not is_external(node))
        return any(name in namespaces for each in own for namespaces in each.namespace_lines)

    def _needs_of(self, path: str, within: str, *, trusts_builds: bool) -> Iterator[Need]:
        lost, by_name = self._lost(self._lost_by(within))
        if not lost:
            return
        built, owners = self._graph.builds.uses, self._owners
        reader = _FileInContext(
            path, within, owners.uses_of(path), path in built and within in built
        )
        for name in sorted(reader.uses.by_name.keys() & by_name.keys()):
            for mention in reader.uses.by_name[name]:
                is_compiled = trusts_builds and reader.is_built and not mention.is_hidden
                # One that owns the name comes before one that only brings it.
                for header in sorted(
                    by_name[name], key=lambda node: not owners.owns(node, mention, reader.uses)
                ):
                    if header == path or exclude_each_other(lost[header], mention.conditions):
                        continue
                    if wanted := self._header_for(
                        reader, mention, header, lost[header], is_compiled
                    ):
                        yield Need(path, reader.uses.lines[mention], mention, wanted, lost[header])
                        break
        for header in filter(owners.is_unknown, lost):
            for mention in self._unexplained(reader, header, lost[header]):
                yield Need(path, reader.uses.lines[mention], mention, header, lost[header])

    def of_file(self, path: str) -> list[Need]:
        """Also those that a compiler would report."""
        return [*self._needs_of(path, path, trusts_builds=False)]

    def unchecked(self, *, trusts_builds: bool) -> Iterator[Need]:
        """Those that no compiler of the builds would report, the nearest file's first.

        If headers have some, only those come: what they get may serve their includers too.
        """
        edited, above = self._edited, self._graph.leading_to(self._cut.includer)
        is_header_in_need = False
        for path in sorted(above, key=lambda path: not is_header(path)):
            if is_header_in_need and not is_header(path):
                return
            for need in self._needs_of(path, path, trusts_builds=trusts_builds):
                is_header_in_need |= is_header(path)
                yield need
        # A header may lean on what its includer has read before it.
        all_above, readers = sum(map(edited.bit_of, above)), [(path, path) for path in above]
        seen: dict[int, int] = defaultdict(lambda: all_above)
        for within in above:
            key = self._lost_by(within)
            fresh = edited.possibly_read(within) & ~seen[key] if self._lost(key)[0] else 0
            seen[key] |= fresh
            for path in edited.files_in(fresh):
                if not edited.bit_of(path) & self._below:
                    readers.append((path, within))
                    yield from self._needs_of(path, within, trusts_builds=True)
        yield from self._unnamed_needs(readers)

    def _unnamed_needs(self, readers: list[tuple[str, str]]) -> Iterator[Need]:
        """Of code that no compiler has seen, and that names nothing which the header declares."""
        owners, built = self._owners, self._graph.builds.uses
        paths = {*(path for path, _ in readers), *self._edited.files_in(self._below)}
        clues = Clues(owners, self._edited, self._find_lost(0)[0], paths)
        for path, within in readers:
            lost, uses = self._lost(self._lost_by(within))[0], owners.uses_of(path)
            for mention, (node, header, _) in clues.found_in(path, within) if lost else ():
                if node not in lost or exclude_each_other(lost[node], mention.conditions):
                    continue
                is_compiled = path in built and within in built and not mention.is_hidden
                if is_compiled and not self._may_lack_a_body(path, mention, node):
                    continue
                kept = self._kept(path, within, together(mention.conditions, lost[node]), False)
                if header not in kept:
                    yield Need(path, uses.lines[mention], mention, header, lost[node])

    def _may_lack_a_body(self, path: str, mention: Mention, node: str) -> bool:
        """A header's inline code links only where it is used, with the members that `node` has."""
        if is_external(node) or not is_header(path) or mention.usage == Usage.POINTER:
            return False
        return mention.name in self._owners.declared(node).completed

    def _stands_for(self, node: str) -> list[str]:
        """A header that declares nothing but its guard owns what it includes."""
        if is_external(node):
            return self._owners.with_brought(node)
        declared, links = self._owners.declared(node), self._graph.links_of(node, UNEDITED)
        is_umbrella = len(declared.names) < 2 and all(name.isupper() for name in declared.names)
        inner = [link.target for link in links if not is_external(link.target)]
        return [node, *inner] if is_umbrella else [node]

    def direct(self) -> Iterator[Need]:
        """The includer's own uses of what the header owns, whatever else would supply it."""
        path, owners = self._cut.includer, self._owners
        uses, others = owners.uses_of(path), self._edited.links_of(path)
        for link in self._links:
            for header in self._stands_for(link.target):
                for name in sorted(uses.by_name.keys() & owners.names_of(header)):
                    for mention in uses.by_name[name]:
                        holding = set(together(mention.conditions, link.conditions))
                        direct = [
                            each.target for each in others if holding.issuperset(each.conditions)
                        ]
                        if header != link.target:
                            direct = [each for node in direct for each in self._stands_for(node)]
                        if self._is_direct_use(mention, header, direct) and not exclude_each_other(
                            link.conditions, mention.conditions
                        ):
                            wanted = header if is_external(header) else link.target
                            yield Need(path, uses.lines[mention], mention, wanted, link.conditions)

    def _is_direct_use(self, mention: Mention, header: str, direct: list[str]) -> bool:
        path, owners = self._cut.includer, self._owners
        uses = owners.uses_of(path)
        if not owners.owns(header, mention, uses):
            is_free = not (is_external(header) or mention.is_member)
            is_declared = is_free and mention.name in owners.declared(header).forward
            return is_declared and not self._is_declared_among([path, *direct], mention.name)
        is_scoped = mention.access == Access.SCOPED and not is_external(header)
        if (
            is_scoped
            and owners.declared(header).namespace_of.get(mention.name) not in uses.all_by_name
        ):
            return False  # it is a namesake, in another namespace or a class
        is_stream = IOSFWD in direct and owners.owns(IOSFWD, mention, uses)
        if mention.usage == Usage.POINTER and is_stream:
            return False
        if mention.usage in _DECLARED_WILL_DO and self._is_declared_among([path], mention.name):
            return False
        return not any(self._gives_as_well(node, header, mention, uses) for node in direct)
