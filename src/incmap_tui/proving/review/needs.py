"""The code that would miss a header after a cut, where the builds' compilers cannot show it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from incmap_tui.c_text.conditions import Conditions, exclude_each_other, macros_in, together
from incmap_tui.c_text.mentions import Access, Mention, Usage
from incmap_tui.c_text.owners import (
    IOSFWD,
    FileUses,
    Owners,
    owns_by_the_standard,
    standard_owner,
    standard_owners_of,
)
from incmap_tui.c_text.standard_names import COMMON_MEMBERS
from incmap_tui.c_text.system_headers import (
    is_external,
    is_in_table,
    is_library,
    iso_names_of,
)
from incmap_tui.model.file_types import is_header
from incmap_tui.proving.edits import Cut, Edits
from incmap_tui.proving.review.clues import Clue, Clues
from incmap_tui.proving.review.losses import LostHeaders
from incmap_tui.proving.review.routes import Routes
from incmap_tui.proving.review.supply import OVERLOADED, Supply
from incmap_tui.proving.review.text_graph import IncludeLink, TextGraph
from incmap_tui.proving.review.wrappers import Wrappers

DERIVED = re.compile(r"\b(?:class|struct)\s[\w\s]+:(?!:)")
_FRIEND = re.compile(r"friend\s+(?:class|struct)\s+(\w+)")  # which declares the class itself
_DECLARATION_WILL_DO = (Usage.POINTER, Usage.BY_VALUE)


class Need(NamedTuple):
    """One mention that a cut may leave undeclared."""

    path: str
    line: int
    mention: Mention
    header: str  # the node that would give the name
    conditions: Conditions  # those under which the cut include led to that header
    is_doubt: bool = False  # adding the header would be a mere precaution, which may do harm
    what: str = ""  # what is needed, if not the mentioned name


class Knowledge(NamedTuple):
    """What is known of a project's text, whichever include is cut."""

    graph: TextGraph
    owners: Owners
    routes: Routes
    supply: Supply
    wrappers: Wrappers


class _Use(NamedTuple):
    """A mention in a file, where that file is read as a part of another, or by itself."""

    path: str
    within: str
    uses: FileUses
    mention: Mention
    holding: Conditions  # all that must hold for the cut to reach this mention
    is_compiled: bool  # a build's compiler will say whether the name is declared on this machine


class _Wanted(NamedTuple):
    header: str
    is_doubt: bool = False


class NeedFinder:
    def __init__(self, known: Knowledge, cut: Cut, edits: Edits) -> None:
        """`edits` are the whole patch so far, with the cut's own."""
        self._graph, self._owners, self._routes, self._supply, self._wrappers = known
        self._cut, self._compiled = cut, known.graph.project.compiled
        self.losses = LostHeaders(known.graph, known.owners, cut, edits)
        self._edited = self.losses.edited
        self.near = cache(
            lambda path: list(self._edited.nodes_in(self._edited.possibly_read(path)))
        )
        self.is_explained = cache(self._find_explained)

    def are_ordinary(self, path: str, within: str) -> bool:
        return self._graph.project.is_ordinary(path) and self._graph.project.is_ordinary(within)

    def _kept(self, use: _Use, *, as_built: bool) -> list[str]:
        return self.losses.kept(use.path, use.within, use.holding, as_built)

    def _is_still_owned(self, use: _Use, owner: str, kept: list[str]) -> bool:
        """Tell whether a kept header can stand in for the owner, or a declaration will do."""
        mention = use.mention
        having = [node for node in kept if mention.name in self._owners.names_of(node)]
        if any(self._supply.stands_in(node, owner, mention, use.uses) for node in having):
            return True
        if mention.usage != Usage.POINTER or not (use.is_compiled or is_header(use.path)):
            return False
        is_stream = IOSFWD in kept and self._owners.owns(IOSFWD, mention, use.uses)
        return is_stream or self.losses.is_declared_among(kept, mention.name)

    def _wanted_from_project(self, use: _Use, header: str) -> _Wanted | None:
        """Judge a mention of a name that a lost header of the project's own has."""
        mention, declared = use.mention, self._owners.declared(header)
        is_owner = self._owners.owns(header, mention, use.uses)
        is_call = is_owner and mention.usage == Usage.CALL
        # A call in a template is looked up only where that is used.
        is_judged = use.is_compiled and not (is_call and use.uses.has_templates)
        # An inline function that no build calls is not linked, so its callee may lack its body.
        if is_judged and not (is_call and is_header(use.path)):
            return None
        kept = self._kept(use, as_built=use.is_compiled)
        if is_judged and not self.losses.is_declared_among(kept, mention.name):
            return None
        if is_owner:
            is_lacking = not self._is_still_owned(use, header, kept)
        elif mention.is_member:
            is_lacking = self._supply.lacks_member(mention, header, kept)
            is_common = mention.access == Access.DOT and mention.name in COMMON_MEMBERS
            if is_common and use.path not in self._compiled:
                is_lacking = False  # if it is the lost class's, a clue leads there
        else:
            is_only_declared = mention.name in declared.forward
            is_lacking = is_only_declared and not self.losses.is_declared_among(kept, mention.name)
        return _Wanted(header) if is_lacking else None

    def _wanted_owner(self, use: _Use, owner: str, lost: str, *, by_chance: bool) -> _Wanted | None:
        """Judge a mention of a system header's name, which the file had from the header `lost`."""
        name, kept = use.mention.name, self._kept(use, as_built=False)
        if self._is_still_owned(use, owner, kept):
            return None
        if is_in_table(owner) and self._supply.comes_with_external(kept, use.mention):
            return None
        wrappers = [n for n in kept if not is_external(n) and self._wrappers.wraps(n, owner)]
        for path in wrappers:
            if self._wrappers.gives_in_every_branch(path, name, owner, use.holding):
                return None
        if by_chance:
            as_built = self._kept(use, as_built=True)
            if wrappers and owner in as_built:
                return None  # the project has taken care of this name, and not by way of the cut
            is_lost_here = self._owners.gives_here(lost, name) and not self._supply.is_given_here(
                as_built, name
            )
            if is_lost_here:
                is_on_every_platform = name in iso_names_of(
                    owner
                ) and not self._wrappers.is_wrapped(owner)
                return _Wanted(owner, is_doubt=not is_on_every_platform)
            is_in_doubt = self._supply.may_lose_elsewhere(lost, kept, use.mention, owner)
            return _Wanted(owner, is_doubt=True) if is_in_doubt else None
        # Code that compiles here without ever reading the header has another source of the name.
        has_other_source = use.is_compiled and lost not in self._routes.read_as_built(use.within)
        return _Wanted(owner, is_doubt=bool(wrappers) or has_other_source)

    def _wanted_from_external(self, use: _Use, header: str) -> _Wanted | None:
        """Judge a mention of a name that a lost header outside the project has."""
        owners, mention, uses = self._owners, use.mention, use.uses
        brought = owners.with_brought(header)
        owner = next((node for node in brought if owners.owns(node, mention, uses)), None)
        if owner == IOSFWD and owner != header and mention.usage != Usage.POINTER:
            owner = None  # only a declaration came with the header for sure
        if owner and use.is_compiled and is_library(owner):
            is_deferred = uses.has_templates and mention.usage == Usage.CALL
            if not is_deferred:
                return None
        if owner:
            return self._wanted_owner(use, owner, header, by_chance=False)
        if mention.is_member:
            return None
        if owner := standard_owner(mention, uses):
            if self.losses.is_declared_among(self._kept(use, as_built=False), mention.name):
                return None
            return self._wanted_owner(use, owner, header, by_chance=True)
        # A name of the C++ library's insides, such as `length`, is far likelier the file's own.
        if use.is_compiled or mention.access != Access.PLAIN or not header.endswith(".h>"):
            return None
        kept = self._kept(use, as_built=False)
        if self.losses.is_declared_among(kept, mention.name):
            return None
        return None if self._supply.is_given_here(kept, mention.name) else _Wanted(header)

    def _surely_reads_standard_owner(self, use: _Use) -> bool:
        """Settle the commonest case quickly: the file still includes the name's own header."""
        edited, mention = self._edited, use.mention
        read = edited.surely_read(use.path) | edited.surely_read(use.within)
        return mention.name not in OVERLOADED and any(
            read & edited.bit_of(node) and owns_by_the_standard(node, mention, use.uses)
            for node in standard_owners_of(mention.name)
        )

    def _need_of(self, use: _Use) -> Need | None:
        """Find the first lost header that this use would miss. Its `holding` is not yet known."""
        loss, mention = self.losses.of(use.within), use.mention
        headers = loss.by_name[mention.name]
        if self._surely_reads_standard_owner(use):
            headers = [node for node in headers if not is_in_table(node)]
        headers = [node for node in headers if self._owners.has(node, mention.name)]
        if not headers:
            return None
        route = self._routes.conditions_on_the_way(use.within, self._cut.includer)

        def only_brings_it(node: str) -> bool:
            return not self._owners.owns(node, mention, use.uses)

        for header in sorted(headers, key=only_brings_it):
            read_under = together(loss.headers[header], route)
            if header == use.path or exclude_each_other(read_under, mention.conditions):
                continue
            here = use._replace(holding=together(mention.conditions, read_under))
            if is_external(header):
                wanted = self._wanted_from_external(here, header)
            else:
                wanted = self._wanted_from_project(here, header)
            if wanted:
                line, conditions = use.uses.lines[mention], loss.headers[header]
                return Need(use.path, line, mention, wanted.header, conditions, wanted.is_doubt)
        return None

    def _find_explained(self, path: str, name: str) -> bool:
        """Tell whether any header that the file may read is known to have the name."""
        owners, nodes = self._owners, self.near(path)
        if any(owners.has(node, name) for node in nodes):
            return True
        own = (owners.declared(node) for node in nodes if not is_external(node))
        return any(name in namespaces for each in own for namespaces in each.namespace_lines)

    def _needs_of_unknown(self, path: str, within: str, header: str) -> Iterator[Need]:
        """Find what may come from a header that nothing is known of, such as <windows.h>."""
        conditions = self.losses.of(within).headers[header]
        macros = macros_in(conditions)
        words = re.findall(r"[a-z]{3,}", self._graph.project.id_of(path).lower())
        is_for_that_platform = any(word in macro.lower() for word in words for macro in macros)
        is_all_at_risk = False
        if self.are_ordinary(path, within):
            is_judged = path in self._compiled and within in self._compiled
            is_all_at_risk = not (is_judged or conditions)
        else:
            unknown = set(filter(self._owners.is_unknown, self.near(within)))
            is_all_at_risk = is_for_that_platform or unknown <= {header}
        for mention in self._owners.unexplained_mentions(path):
            tested = macros_in(mention.conditions)
            is_under_like_test = bool(mention.conditions and (not conditions or macros & tested))
            if not (is_under_like_test or is_all_at_risk):
                continue
            if exclude_each_other(conditions, mention.conditions):
                continue
            if self.is_explained(within, mention.name):
                continue
            holding = together(mention.conditions, conditions)
            if header not in self.losses.kept(path, within, holding, False):
                line = self._owners.uses_of(path).lines[mention]
                yield Need(path, line, mention, header, conditions)

    def _needs_of(self, path: str, within: str, *, trusts_builds: bool) -> Iterator[Need]:
        loss = self.losses.of(within)
        if not loss.headers:
            return
        uses = self._owners.uses_of(path)
        is_judged = trusts_builds and path in self._compiled and within in self._compiled
        for name in sorted(uses.by_name.keys() & loss.by_name.keys()):
            for mention in uses.by_name[name]:
                is_compiled = is_judged and not mention.is_hidden
                if need := self._need_of(_Use(path, within, uses, mention, (), is_compiled)):
                    yield need
        for header in filter(self._owners.is_unknown, loss.headers):
            yield from self._needs_of_unknown(path, within, header)

    def of_file(self, path: str) -> list[Need]:
        """List one file's needs, also those that a compiler would report."""
        return list(self._needs_of(path, path, trusts_builds=False))

    def _read_beside(self, above: list[str]) -> Iterator[tuple[str, str]]:
        """Yield each other header that is read with the cut, and a file that reads both.

        Such a header may lean on what its includer has read before it.
        """
        edited, losses = self._edited, self.losses
        all_above = sum(map(edited.bit_of, above))
        seen: dict[int, int] = defaultdict(lambda: all_above | losses.below_mask)
        for within in above:
            if losses.of(within).headers:
                alike = losses.still_read_by(within)
                fresh = edited.possibly_read(within) & ~seen[alike]
                seen[alike] |= fresh
                yield from ((path, within) for path in edited.files_in(fresh))

    @cached_property
    def readers(self) -> list[tuple[str, str]]:
        """List each file that is read with the cut, and the file that it is read as a part of."""
        above = self._graph.leading_to(self._cut.includer)
        return [*((path, path) for path in above), *self._read_beside(above)]

    @cached_property
    def files_involved(self) -> set[str]:
        """Return the files that are read with the cut, and those that it brought."""
        below = self._edited.files_in(self.losses.below_mask)
        return {*(path for path, _ in self.readers), *below}

    def of_kept_below(self) -> Iterator[Need]:
        """Find the needs of the headers that the cut brought, and that a file still reads."""
        edited, losses = self._edited, self.losses
        seen: dict[int, int] = defaultdict(int)
        for within in self._graph.leading_to(self._cut.includer):
            if losses.of(within).headers:
                alike = losses.still_read_by(within)
                fresh = edited.possibly_read(within) & losses.below_mask & ~seen[alike]
                seen[alike] |= fresh
                for path in edited.files_in(fresh):
                    yield from self._leaning_needs(path, within)

    def _leaning_needs(self, path: str, within: str) -> Iterator[Need]:
        """Find a header's uses of names that nothing among its own includes has."""
        loss, uses = self.losses.of(within), self._owners.uses_of(path)
        is_judged = path in self._compiled and within in self._compiled
        friends = _FRIEND.findall(self._graph.text_of(path).text)
        for name in sorted(uses.by_name.keys() & loss.by_name.keys()):
            for mention in uses.by_name[name]:
                if name in friends and mention.usage == Usage.POINTER:
                    continue
                is_free = mention.access in (Access.PLAIN, Access.STD) and not mention.is_declarator
                if is_free and not self.is_explained(path, name):
                    is_compiled = is_judged and not mention.is_hidden
                    if need := self._need_of(_Use(path, within, uses, mention, (), is_compiled)):
                        yield need

    def everywhere(self, *, trusts_builds: bool) -> Iterator[Need]:
        """Find the needs of all files, the nearest first.

        With `trusts_builds`, those that a build's compiler will report are left to it. If any
        header has a need, source files are not searched: what the header gets may serve them too.
        """
        above = self._graph.leading_to(self._cut.includer)
        is_header_in_need = False
        for path in sorted(above, key=lambda path: not is_header(path)):
            if is_header_in_need and not is_header(path):
                return
            for need in self._needs_of(path, path, trusts_builds=trusts_builds):
                is_header_in_need |= is_header(path)
                yield need
        for path, within in self.readers[len(above) :]:
            yield from self._needs_of(path, within, trusts_builds=True)
        yield from self._unnamed_needs()

    def _unnamed_needs(self) -> Iterator[Need]:
        """Find the needs of uncompiled code that names nothing which the header declares."""
        losses, paths = self.losses, self.files_involved
        clues = Clues(self._owners, self._edited, losses.below, paths, self._graph.tags)
        for path, within in self.readers:
            lost = losses.of(within).headers
            if not lost:
                continue
            is_built = path in self._compiled and within in self._compiled
            is_ordinary = self.are_ordinary(path, within)
            for mention, clue in clues.found_in(path, within):
                node, header = clue.node, clue.header
                if is_ordinary and not is_built and self._is_weak(clue, path, mention):
                    continue
                if node not in lost or exclude_each_other(lost[node], mention.conditions):
                    continue
                is_compiled = is_built and not mention.is_hidden
                if is_compiled and not self._may_lack_a_body(path, mention, node):
                    continue
                holding = together(mention.conditions, lost[node])
                if header not in losses.kept(path, within, holding, False):
                    line = self._owners.uses_of(path).lines[mention]
                    yield Need(path, line, mention, header, lost[node])

    def _is_weak(self, clue: Clue, path: str, mention: Mention) -> bool:
        """Tell whether a clue is too faint to heed where no file at all is compiled."""
        if clue.is_remote:
            return True
        if not clue.declared_in or mention.is_hidden:
            return False
        if not is_external(clue.node) and DERIVED.search(self._graph.text_of(clue.node).text):
            return False  # passing a pointer on may convert it to its base class
        declarer = self._owners.uses_of(clue.declared_in).typed
        return self._owners.uses_of(path).typed.only_passes_on(mention.name, declarer)

    def _may_lack_a_body(self, path: str, mention: Mention, node: str) -> bool:
        """Tell whether a header's inline code may call a member whose body is in the lost node."""
        if is_external(node) or not is_header(path) or mention.usage == Usage.POINTER:
            return False
        return mention.name in self._owners.declared(node).completed

    def _stands_for(self, node: str) -> list[str]:
        """List the headers whose names a node is included for: its own, and those it gathers."""
        if is_external(node):
            return [node] if is_library(node) else self._owners.with_brought(node)
        if not self._owners.only_gathers(node):
            return [node]
        inner = [link.target for link in self._graph.links_of(node)]
        return [node, *(each for each in inner if not is_external(each))]

    def direct(self) -> Iterator[Need]:
        """Find the includer's own uses of what the header owns, whatever else would supply it."""
        path = self._cut.includer
        uses = self._owners.uses_of(path)
        for link in self._graph.links_cut(self._cut):
            for header in self._stands_for(link.target):
                wanted = header if is_external(header) else link.target
                for name in sorted(uses.by_name.keys() & self._owners.names_of(header)):
                    for mention in uses.by_name[name]:
                        if self._is_direct_use(mention, link, header):
                            yield Need(path, uses.lines[mention], mention, wanted, link.conditions)

    def _is_direct_use(self, mention: Mention, link: IncludeLink, header: str) -> bool:
        if exclude_each_other(link.conditions, mention.conditions):
            return False
        path, owners, name = self._cut.includer, self._owners, mention.name
        uses, holding = owners.uses_of(path), {*mention.conditions, *link.conditions}
        others = [
            each.target
            for each in self._edited.links_of(path)
            if holding.issuperset(each.conditions)
        ]
        if header != link.target:
            others = [each for node in others for each in self._stands_for(node)]
        if not owners.owns(header, mention, uses):
            if is_external(header) or mention.is_member:
                return False
            is_only_declared = name in owners.declared(header).forward
            return is_only_declared and not self.losses.is_declared_among([path, *others], name)
        if is_external(header) and not is_in_table(header):
            return header not in others  # nobody knows what stands in for it on other platforms
        if mention.access == Access.SCOPED and not is_external(header):
            namespace = owners.declared(header).namespace_of.get(name)
            if namespace not in uses.all_by_name:
                return False  # it is a namesake, in another namespace or a class
        if (
            mention.usage == Usage.POINTER
            and IOSFWD in others
            and owners.owns(IOSFWD, mention, uses)
        ):
            return False
        if mention.usage in _DECLARATION_WILL_DO and self.losses.is_declared_among([path], name):
            return False
        return not any(self._supply.stands_in(node, header, mention, uses) for node in others)
