"""Whether one mention of a name would be left undeclared by the headers that a cut takes away."""

from itertools import filterfalse
from typing import NamedTuple

from incmap_tui.c_text.conditions import Conditions, exclude_each_other, together
from incmap_tui.c_text.file_uses import FileUses
from incmap_tui.c_text.mentions import Access, Mention, Usage
from incmap_tui.c_text.owners import Owners
from incmap_tui.c_text.standard_names import COMMON_MEMBERS
from incmap_tui.c_text.standard_owners import (
    IOSFWD,
    owns_by_the_standard,
    standard_owner,
    standard_owners_of,
)
from incmap_tui.c_text.system_headers import (
    is_external,
    is_in_table,
    is_library,
    is_of_c,
    is_same_header,
    iso_names_of,
)
from incmap_tui.model.file_types import is_header
from incmap_tui.proving.edits import Cut
from incmap_tui.proving.review.losses import LostHeaders
from incmap_tui.proving.review.node_set import NodeSet
from incmap_tui.proving.review.routes import Routes
from incmap_tui.proving.review.supply import OVERLOADED, Supply
from incmap_tui.proving.review.text_graph import TextGraph
from incmap_tui.proving.review.wrappers import Wrappers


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


class UseInFile(NamedTuple):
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


class UseJudge:
    def __init__(self, known: Knowledge, cut: Cut, losses: LostHeaders) -> None:
        graph, self._owners, self._routes, self._supply, self._wrappers = known
        self._cut, self._compiled = cut, graph.project.compiled
        self._losses, self._edited = losses, losses.edited

    def _kept(self, use: UseInFile, *, as_built: bool) -> NodeSet:
        return self._losses.kept(use.path, use.within, use.holding, as_built)

    def _is_still_owned(self, use: UseInFile, owner: str, kept: NodeSet) -> bool:
        """Tell whether a kept header can stand in for the owner, or a declaration will do."""
        mention = use.mention
        having = kept.with_name(mention.name)
        if any(self._supply.stands_in(node, owner, mention, use.uses) for node in having):
            return True
        if mention.usage != Usage.POINTER or not (use.is_compiled or is_header(use.path)):
            return False
        is_stream = IOSFWD in kept and self._owners.owns(IOSFWD, mention, use.uses)
        return is_stream or self._losses.is_declared_among(kept, mention.name)

    def _wanted_from_project(self, use: UseInFile, header: str) -> _Wanted | None:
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
        if is_judged and not self._losses.is_declared_among(kept, mention.name):
            return None
        if is_owner:
            is_lacking = not self._is_still_owned(use, header, kept)
        elif mention.is_member:
            near = self._losses.near(use.within)
            is_lacking = self._supply.lacks_member(mention, header, kept, near)
            is_common = mention.access == Access.DOT and mention.name in COMMON_MEMBERS
            if is_common and use.path not in self._compiled:
                is_lacking = False  # if it is the lost class's, a clue leads there
        else:
            is_only_declared = mention.name in declared.forward
            is_lacking = is_only_declared and not self._losses.is_declared_among(kept, mention.name)
        return _Wanted(header) if is_lacking else None

    def _still_wraps(self, path: str, header: str) -> bool:
        """Tell whether the edits leave all of a file's includes of a system header."""
        before, after = (
            sum(is_same_header(link.target, header) for link in graph.links_of(path))
            for graph in (self._routes.unedited, self._edited)
        )
        return after >= before

    def _wanted_owner(
        self, use: UseInFile, owner: str, lost: str, *, by_chance: bool
    ) -> _Wanted | None:
        """Judge a mention of a system header's name, which the file had from the header `lost`."""
        name, kept = use.mention.name, self._kept(use, as_built=False)
        if self._is_still_owned(use, owner, kept):
            return None
        if is_in_table(owner) and self._supply.comes_with_external(kept, use.mention):
            return None
        wrappers = [
            p for p in self._wrappers.of(owner) if p in kept and self._still_wraps(p, owner)
        ]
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

    def _is_the_projects(self, use: UseInFile) -> bool:
        """Tell whether a kept file declares a system's name too, and where the mention finds it."""
        kept, mention = self._kept(use, as_built=False), use.mention
        if not self._losses.is_declared_among(kept, mention.name):
            return False
        files = list(filterfalse(is_external, kept.with_name(mention.name)))
        return not (files and all(self._owners.is_out_of_view(f, mention, use.uses) for f in files))

    def _wanted_from_external(self, use: UseInFile, header: str) -> _Wanted | None:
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
            if self._is_the_projects(use):
                return None
            return self._wanted_owner(use, owner, header, by_chance=True)
        # A name of the C++ library's insides, such as `length`, is far likelier the file's own.
        if use.is_compiled or mention.access != Access.PLAIN or not is_of_c(header):
            return None
        if self._is_the_projects(use):
            return None
        kept = self._kept(use, as_built=False)
        return None if self._supply.is_given_here(kept, mention.name) else _Wanted(header)

    def _surely_reads_standard_owner(self, use: UseInFile) -> bool:
        """Settle the commonest case quickly: the file still includes the name's own header."""
        edited, mention = self._edited, use.mention
        read = edited.surely_read(use.path) | edited.surely_read(use.within)
        return mention.name not in OVERLOADED and any(
            read & edited.bit_of(node) and owns_by_the_standard(node, mention, use.uses)
            for node in standard_owners_of(mention.name)
        )

    def need_of(self, use: UseInFile) -> Need | None:
        """Find the first lost header that this use would miss. Its `holding` is not yet known."""
        loss, mention = self._losses.of(use.within), use.mention
        headers = loss.by_name[mention.name]
        if self._surely_reads_standard_owner(use):
            headers = [node for node in headers if not is_in_table(node)]
        headers = [node for node in headers if self._owners.has(node, mention.name)]
        if not headers:
            return None
        route = self._routes.conditions_on_the_way(use.within, self._cut.includer)

        def only_brings_it(node: str) -> bool:
            return not self._owners.owns(node, mention, use.uses)

        ways = ((h, way) for h in sorted(headers, key=only_brings_it) for way in loss.ways[h])
        for header, way in ways:
            read_under = together(way, route)
            if header == use.path or exclude_each_other(read_under, mention.conditions):
                continue
            here = use._replace(holding=together(mention.conditions, read_under))
            if is_external(header):
                wanted = self._wanted_from_external(here, header)
            else:
                wanted = self._wanted_from_project(here, header)
            if wanted:
                line = use.uses.lines[mention]
                return Need(use.path, line, mention, wanted.header, way, wanted.is_doubt)
        return None
