"""The code that would miss a header after a cut, where the builds' compilers cannot show it."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cache, cached_property

from incmap_tui.c_text.conditions import exclude_each_other, macros_in, together
from incmap_tui.c_text.mentions import DECLARATION_WILL_DO, Access, Mention, Usage
from incmap_tui.c_text.standard_owners import IOSFWD
from incmap_tui.c_text.system_headers import (
    is_external,
    is_in_table,
    is_library,
)
from incmap_tui.model.file_types import is_header
from incmap_tui.proving.edits import Cut, Edits
from incmap_tui.proving.review.clues import Clues
from incmap_tui.proving.review.late_includes import LateIncludes
from incmap_tui.proving.review.links import IncludeLink
from incmap_tui.proving.review.losses import LostHeaders
from incmap_tui.proving.review.node_set import NodeSet
from incmap_tui.proving.review.use_judge import Knowledge, Need, UseInFile, UseJudge
from incmap_tui.proving.review.weak_clues import WeakClues

_FRIEND = re.compile(r"friend\s+(?:class|struct)\s+(\w+)")  # which declares the class itself


class NeedFinder:
    def __init__(
        self, known: Knowledge, cut: Cut, edits: Edits, earlier: "NeedFinder | None" = None
    ) -> None:
        """`edits` are the whole patch so far, with the cut's own. `earlier` had fewer of them."""
        self._without_needs: set[Hashable] = earlier._without_needs if earlier else set()
        self._graph, self._owners, self._supply = known.graph, known.owners, known.supply
        self._cut, self._compiled = cut, known.graph.project.compiled
        self.losses = LostHeaders(known.graph, known.owners, cut, edits)
        self._edited, self._judge = self.losses.edited, UseJudge(known, cut, self.losses)
        self._weak = WeakClues(known, self.losses)
        self._namespaces_near = cache(self._find_namespaces_near)
        self.is_explained = cache(self._find_explained)
        self._known = known

    def are_ordinary(self, path: str, within: str) -> bool:
        return self._graph.project.is_ordinary(path) and self._graph.project.is_ordinary(within)

    def is_given_by(self, nodes: NodeSet, name: str) -> bool:
        has_owner = any(self._owners.has(node, name) for node in nodes.with_name(name))
        return has_owner or nodes.has_in_externals(name)

    def _find_explained(self, path: str, name: str) -> bool:
        """Tell whether any header that the file may read is known to have the name."""
        is_given = self.is_given_by(self.losses.near(path), name)
        return is_given or name in self._namespaces_near(path)

    def _find_namespaces_near(self, path: str) -> set[str]:
        declared = map(self._owners.declared, self.losses.near(path).files)
        return set[str]().union(*{names for each in declared for names in each.namespace_lines})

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
            unknown = set(filter(self._owners.is_unknown, self.losses.near(within).externals))
            is_all_at_risk = is_for_that_platform or unknown <= {header}
        for mention in self._owners.unexplained_mentions(path):
            is_under_like_test = bool(mention.conditions) and (
                not conditions or not macros.isdisjoint(macros_in(mention.conditions))
            )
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
        """A file that had no needs has none now, unless something that it reads was edited."""
        state = path, within, trusts_builds, self._edited.edits_read_by(within)
        if state not in self._without_needs:
            has_needs = False
            for need in self._search_for_needs(path, within, trusts_builds):
                has_needs = True
                yield need
            if not has_needs:
                self._without_needs.add(state)

    def _search_for_needs(self, path: str, within: str, trusts_builds: bool) -> Iterator[Need]:
        loss = self.losses.of(within)
        if not loss.headers:
            return
        uses = self._owners.uses_of(path)
        is_judged = trusts_builds and path in self._compiled and within in self._compiled
        for name in loss.by_name.among(uses.by_name):
            for mention in uses.by_name[name]:
                is_compiled = is_judged and not mention.is_hidden
                if need := self._judge.need_of(
                    UseInFile(path, within, uses, mention, (), is_compiled)
                ):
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
        for name in loss.by_name.among(uses.by_name):
            for mention in uses.by_name[name]:
                if name in friends and mention.usage == Usage.POINTER:
                    continue
                if mention.is_free and not self.is_explained(path, name):
                    is_compiled = is_judged and not mention.is_hidden
                    if need := self._judge.need_of(
                        UseInFile(path, within, uses, mention, (), is_compiled)
                    ):
                        yield need

    def everywhere(self, *, trusts_builds: bool) -> Iterator[Need]:
        """Find the needs of all files, the nearest first.

        With `trusts_builds`, those that a build's compiler will report are left to it. If any
        header has a need, source files are not searched: what the header gets may serve them too.
        """
        is_header_in_need = False
        for path, within in sorted(self.readers, key=lambda pair: not is_header(pair[0])):
            if is_header_in_need and not is_header(path):
                return
            for need in self._needs_of(path, within, trusts_builds=trusts_builds or path != within):
                is_header_in_need |= is_header(path)
                yield need
        yield from self._unnamed_needs()
        # If a file is compiled, its compiler tells whether a name comes in time.
        above = self._graph.leading_to(self._cut.includer)
        roots = [path for path in above if not (trusts_builds and path in self._compiled)]
        yield from LateIncludes(self._known, self._cut, self.losses).needs(roots)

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
                if is_ordinary and not is_built and self._weak.is_weak(clue, path, mention):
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

    def _is_declared_in(self, nodes: list[str], name: str) -> bool:
        return self.losses.is_declared_among(self.losses.set_of(nodes), name)

    def _is_direct_use(self, mention: Mention, link: IncludeLink, header: str) -> bool:
        if exclude_each_other(link.conditions, mention.conditions):
            return False
        if header == IOSFWD and header != link.target and mention.usage != Usage.POINTER:
            return False  # only a declaration came with the header for sure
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
            return is_only_declared and not self._is_declared_in([path, *others], name)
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
        if mention.usage in DECLARATION_WILL_DO and self._is_declared_in([path], name):
            return False
        return not any(self._supply.stands_in(node, header, mention, uses) for node in others)
