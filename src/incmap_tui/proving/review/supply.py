"""Whether the headers that a file still reads give it a name, on every platform.

A name counts as available only if the header that declares it is included whenever that use is
compiled. What one standard library's headers bring in passing, another's do not.
"""

from itertools import filterfalse

from incmap_tui.c_text.file_uses import FileUses
from incmap_tui.c_text.libraries import libraries_giving, was_checked
from incmap_tui.c_text.mentions import Access, Mention, Usage
from incmap_tui.c_text.owners import Owners
from incmap_tui.c_text.standard_names import IN_EVERY_HEADER
from incmap_tui.c_text.standard_owners import IOSFWD, owns_by_the_standard
from incmap_tui.c_text.system_headers import (
    is_external,
    is_in_table,
    is_library,
    is_same_header,
    table_entry,
)
from incmap_tui.proving.review.node_set import NodeSet

OVERLOADED = ("remove", "abs")  # two standard headers each have one of their own


class Supply:
    """In its methods, `kept` are the nodes that a file still reads after a cut."""

    def __init__(self, owners: Owners) -> None:
        self._owners = owners

    def _stands_in_for_external(
        self, node: str, header: str, mention: Mention, uses: FileUses
    ) -> bool:
        if is_same_header(node, header):
            return self._owners.owns(node, mention, uses)
        if mention.name in OVERLOADED:
            return False
        if is_external(node):
            # What a system header declares beyond the table, it may declare only on this system.
            is_sure = is_library(node) or not (is_in_table(node) or is_in_table(header))
            if not is_sure:
                return owns_by_the_standard(node, mention, uses)
        elif self._owners.is_out_of_view(node, mention, uses):
            return False
        return self._owners.owns(node, mention, uses)

    def stands_in(self, node: str, header: str, mention: Mention, uses: FileUses) -> bool:
        """Tell whether a node gives the name as surely as the header that owns it."""
        owners, name = self._owners, mention.name
        if node == header:
            return True
        if node == IOSFWD:
            return False
        if not is_external(node) and name not in owners.declared(node).unconditional:
            return False
        if is_external(header):
            return self._stands_in_for_external(node, header, mention, uses)
        if is_external(node):
            # Another header's `using namespace std` may not be read with this file.
            uses = uses._replace(sees_std="std" in uses.namespaces_in_view)
        if not owners.owns(node, mention, uses):
            return False
        if not is_external(node):
            namespace = owners.declared(header).namespace_of.get(name)
            is_namesake = namespace != owners.declared(node).namespace_of.get(name)
            if is_namesake and namespace in uses.all_by_name:
                return False
        return mention.usage != Usage.CALL or name.isupper()  # else it may be another overload

    def comes_with_external(self, kept: NodeSet, mention: Mention) -> bool:
        """Tell whether a standard name comes with a header that does not own it, in any library."""
        externals = kept.externals
        if mention.name in IN_EVERY_HEADER:
            return any(self._owners.has(node, mention.name) for node in externals)
        return any(mention.name in table_entry(node).also_gives for node in externals)

    def is_given_here(self, kept: NodeSet, name: str) -> bool:
        """Tell whether this machine's headers give the name, whatever another's would do."""
        return any(self._owners.gives_here(node, name) for node in kept.externals)

    def may_lose_elsewhere(self, lost: str, kept: NodeSet, mention: Mention, owner: str) -> bool:
        """Tell whether another library may give a name by the lost header, and by no kept one."""
        name = mention.name
        if kept.has_header(lost):
            return False
        if not was_checked(lost):
            return True
        is_global = mention.access == Access.PLAIN and name in table_entry(owner).global_names
        spelled = name if is_global else f"std::{name}"
        before = libraries_giving([lost], spelled)
        if before <= libraries_giving(kept.externals, spelled):
            return False
        others = filterfalse(was_checked, kept.externals)
        return not any(self._owners.gives_here(node, name) for node in others)

    def lacks_member(self, mention: Mention, header: str, kept: NodeSet, near: NodeSet) -> bool:
        """Tell whether a member may be that of a lost class, whose object another file hands out.

        `near` are the nodes that the file may still read, on any branch.
        """
        owners, declared = self._owners, self._owners.declared(header)
        if header in kept or mention.name not in declared.members:
            return False
        used = (owners.uses_of(file).by_name.keys() for file in near.files if file != header)
        if all(names.isdisjoint(declared.classes) for names in used):
            return False
        if mention.access == Access.ARROW:
            return True
        having = filterfalse(is_external, kept.with_name(mention.name))
        return not any(mention.name in owners.declared(file).members for file in having)
