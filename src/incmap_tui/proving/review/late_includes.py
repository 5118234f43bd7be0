"""The names that a file still gets after a cut, but only from an include that comes too late."""

from collections.abc import Callable, Iterator
from functools import cache, reduce
from operator import or_

from incmap_tui.c_text.mentions import Access, Mention
from incmap_tui.c_text.owners import standard_owner
from incmap_tui.c_text.system_headers import is_external
from incmap_tui.proving.edits import unedited_line
from incmap_tui.proving.review.edited_graph import EditedGraph
from incmap_tui.proving.review.losses import LostHeaders
from incmap_tui.proving.review.use_judge import Knowledge, Need


def _read_before(graph: EditedGraph, within: str, path: str, line: int) -> int:
    """Return what a file may have read when it first comes to a line of `path`."""
    file, seen, read = within, set(), 0
    while file not in seen:
        seen.add(file)
        # What a flag forces is read before the file's own includes.
        for link in sorted(graph.links_of(file), key=lambda link: link.directive is not None):
            if file == path and link.directive:
                if unedited_line(graph.edits_of(path), link.directive.line) > line:
                    break
            elif graph.possibly_read(link.target) & graph.bit_of(path) and link.target not in seen:
                file = link.target
                break
            read |= graph.possibly_read(link.target)
    return read | graph.mask_of(seen)


class LateIncludes:
    def __init__(
        self, known: Knowledge, losses: LostHeaders, is_explained: Callable[[str, str], bool]
    ) -> None:
        self._graph, self._owners, self._unedited = known.graph, known.owners, known.routes.unedited
        self._losses, self._edited, self._is_explained = losses, losses.edited, is_explained
        self._names = losses.at_most.by_name
        self._read_before = cache(_read_before)

    def _mentions_at_risk(self, path: str) -> list[Mention]:
        """List the mentions that a file's own includes do not serve, or that come before one."""
        uses, directives = self._owners.uses_of(path), self._graph.text_of(path).directives
        last_include = directives[-1].line if directives else 0
        return [
            mention
            for name in sorted(uses.by_name.keys() & self._names.keys())
            for mention in uses.by_name[name]
            if mention.access in (Access.PLAIN, Access.STD) and not mention.is_declarator
            if uses.lines[mention] < last_include or not self._is_explained(path, name)
        ]

    def _gives(self, node: str, mention: Mention, path: str) -> bool:
        owners, uses = self._owners, self._owners.uses_of(path)
        if is_external(node):
            is_its_own = owners.owns(node, mention, uses) or standard_owner(mention, uses)
            return bool(is_its_own) and owners.has(node, mention.name)
        declared = owners.declared(node)
        return mention.name in declared.names or mention.name in declared.forward

    def _is_among(self, read: int, mention: Mention, path: str) -> bool:
        nodes = self._losses.set_in(read)
        givers = (node for node in nodes.with_name(mention.name) if node != path)
        is_given = any(self._gives(node, mention, path) for node in givers)
        return is_given or nodes.has_in_externals(mention.name)

    def _need_of(self, path: str, mention: Mention, files_read: int) -> Need | None:
        """Go up from a file, on each way as far as the first file that gave it the name."""
        uses, old, new = self._owners.uses_of(path), self._unedited, self._edited
        line, having = uses.lines[mention], self._names[mention.name]
        givers = [node for node in having if node != path and self._gives(node, mention, path)]
        readers, seen = [path] if givers else [], {path}
        for within in readers:
            if self._is_among(self._read_before(new, within, path, line), mention, path):
                continue
            before = self._read_before(old, within, path, line)
            giver = next((node for node in givers if old.bit_of(node) & before), None)
            if giver is None:
                above = self._graph.includers[within] - seen
                readers += sorted(each for each in above if new.bit_of(each) & files_read)
                seen |= above
            elif self._is_among(new.possibly_read(within), mention, path):  # else it is lost
                header = (is_external(giver) and standard_owner(mention, uses)) or giver
                return Need(path, line, mention, header, self._losses.below[giver])
        return None

    def needs(self, roots: list[str]) -> Iterator[Need]:
        """Find the needs of all that these files read."""
        files_read = reduce(or_, map(self._edited.possibly_read, roots), 0)
        for path in self._edited.files_in(files_read):
            found = (self._need_of(path, m, files_read) for m in self._mentions_at_risk(path))
            yield from filter(None, found)
