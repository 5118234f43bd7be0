"""Which header owns a name, and which only happens to bring it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from typing import NamedTuple

from incmap_tui.c_text.declared import Declared, declared_in
from incmap_tui.c_text.mentions import Access, Mention, Mentions, Usage, mentions_in
from incmap_tui.c_text.standard_headers import STANDARD_HEADERS
from incmap_tui.c_text.standard_names import (
    FOUND_BY_ARGUMENTS,
    IN_EVERY_HEADER,
    StandardHeader,
    c_form,
    standard_headers,
)
from incmap_tui.c_text.tokens import stretches_of
from incmap_tui.c_text.typed_names import TypedNames
from incmap_tui.model.file_types import is_header
from incmap_tui.proving.edits import UNEDITED, Edits
from incmap_tui.proving.review.off_limits import OffLimits
from incmap_tui.proving.review.text_graph import TextGraph, is_external

_USES_STD = re.compile(r"^\s*using\s+namespace\s+(?:::)?std\s*;", re.M)
_MACRO = re.compile(r"\b[A-Z][A-Z\d]*_[A-Z\d_]+\b")
_SMALL_MACRO = re.compile(r"^[ \t]*#[ \t]*define[ \t]+(\w*[a-z]\w*)\(", re.M)
_PUBLIC = frozenset(STANDARD_HEADERS)
_NO_HEADER = StandardHeader()
IOSFWD = "<iosfwd>"

Expand = Callable[[str], str]
"""The preprocessed text of one of the project's files, without what it includes."""


class FileUses(NamedTuple):
    """The mentions of a file that some other file must answer."""

    by_name: dict[str, list[Mention]]
    lines: dict[Mention, int]
    sees_std: bool  # by `using namespace std`
    all_by_name: dict[str, list[Mention]]  # with those that the file may answer itself
    variables: set[str]
    typed: TypedNames
    has_templates: bool


@cache
def _standard_nodes_by_name() -> dict[str, list[str]]:
    nodes = defaultdict(list)
    for header, table in standard_headers().items():
        for name in table.in_std | table.global_names if header != "iosfwd" else ():
            nodes[name].append(f"<{header}>")
    return nodes


class Owners:
    def __init__(self, graph: TextGraph, off_limits: OffLimits, expanded: Expand) -> None:
        self._graph, self._off_limits, self._expanded = graph, off_limits, expanded
        self.declared = cache(self._declared)
        self.uses_of = cache(self._uses_of)
        self.given_by = cache(self._given_by)
        self.names_of = cache(self._names_of)
        self.extended_by = cache(self._extended_by)
        self.with_brought = cache(self._with_brought)
        self.foreign_mentions = cache(self._foreign_mentions)
        self._own_names = cache(self._read_own_names)

    def _declared(self, path: str, edits: Edits = UNEDITED) -> Declared:
        text = self._graph.text_of(path, edits).text
        declared = declared_in(stretches_of(text))
        if self._off_limits.is_configuration(path):  # what it leaves undefined here is a comment
            declared.names.update(_MACRO.findall(text))
        if declared.calls_macros and is_header(path) and path in self._graph.builds.uses:
            made = declared_in(stretches_of(self._expanded(path)))
            declared.names |= made.names
            declared.members |= made.members
            declared.extensions += made.extensions
        return declared

    @cached_property
    def _small_macros(self) -> set[str]:
        texts = (self._graph.text_of(path, UNEDITED).text for path in self._graph.builds.uses)
        return {name for text in texts for name in _SMALL_MACRO.findall(text)}

    @cached_property
    def _some_header_uses_std(self) -> bool:
        headers = filter(is_header, self._graph.builds.uses)
        return any(_USES_STD.search(self._graph.text_of(path, UNEDITED).text) for path in headers)

    def _is_own(self, path: str, mention: Mention, mentions: Mentions) -> bool:
        declared, name = self.declared(path), mention.name
        if name == "bool":
            return not path.endswith((".c", ".h"))
        if mention.access != Access.PLAIN or name in mentions.rooted:
            return False
        is_variable = name in mentions.variables and mention.usage != Usage.CALL
        return is_variable or name in declared.unconditional or name in declared.members

    def _uses_of(self, path: str) -> FileUses:
        text = self._graph.text_of(path, UNEDITED).text
        mentions = mentions_in(stretches_of(text), self._small_macros)
        by_name, all_by_name = defaultdict(list), defaultdict(list)
        for mention in mentions.lines:
            all_by_name[mention.name].append(mention)
            if not self._is_own(path, mention, mentions):
                by_name[mention.name].append(mention)
        sees_std = self._some_header_uses_std or _USES_STD.search(text) is not None
        return FileUses(
            by_name=dict(by_name),
            lines=mentions.lines,
            sees_std=sees_std,
            all_by_name=dict(all_by_name),
            variables=mentions.variables,
            typed=mentions.typed,
            has_templates="template" in text,
        )

    @cached_property
    def _system_includes(self) -> dict[str, set[tuple[str, str]]]:
        """The spellings and paths that each system header includes in the builds."""
        builds = self._graph.builds
        found: dict[str, set[tuple[str, str]]] = defaultdict(set)
        scans = (scan for each in builds.configurations for scan in each.build.scans)
        for file in {id(file): file for scan in scans for file in scan.files}.values():
            if file.path not in builds.uses:
                found[file.path].update((i.spelling[1:-1], i.path) for i in file.includes)
        return found

    def _system_files(self, node: str, *, only_private: bool) -> Iterator[str]:
        paths = [path] if (path := self._graph.real_paths.get(node)) else []
        seen, own = set(paths), c_form(node[1:-1])
        for path in paths:
            yield path
            for spelling, target in self._system_includes.get(path, ()):
                is_public = spelling in _PUBLIC and c_form(spelling) != own
                if target not in seen and not (only_private and is_public):
                    seen.add(target)
                    paths.append(target)

    def _public_names(self, paths: Iterator[str]) -> frozenset[str]:
        names = (name for path in paths for name in self.declared(path).names)
        return frozenset(name for name in names if not name.startswith("__"))

    def _given_by(self, node: str) -> frozenset[str]:
        """All that an external brings with the builds' compilers."""
        return self._public_names(self._system_files(node, only_private=False))

    def _read_own_names(self, node: str) -> frozenset[str]:
        """Of an external. A C header has more than the standard's, such as those of POSIX."""
        name = c_form(node[1:-1])
        if name in standard_headers() and not name.endswith(".h"):
            return frozenset()
        names = self._public_names(self._system_files(node, only_private=True))
        others = (h.global_names for n, h in standard_headers().items() if c_form(n) != name)
        return names.difference(IN_EVERY_HEADER, *others)

    @staticmethod
    @cache
    def standard(node: str) -> StandardHeader:
        return standard_headers().get(node[1:-1], _NO_HEADER) if is_external(node) else _NO_HEADER

    def is_unknown(self, node: str) -> bool:
        """An external that no build reads, such as another platform's."""
        is_known = node in self._graph.real_paths or self.standard(node) is not _NO_HEADER
        return is_external(node) and not is_known

    def _with_brought(self, node: str) -> list[str]:
        return [node, *(f"<{name}>" for name in sorted(self.standard(node).brings))]

    def _names_of(self, node: str) -> frozenset[str]:
        """Every name for which a file could rely on it."""
        if not is_external(node):
            declared = self.declared(node)
            return frozenset(declared.names | declared.forward | declared.members)
        tables = [self.standard(each) for each in self.with_brought(node)]
        return self.given_by(node).union(*(table.in_std | table.global_names for table in tables))

    def owns_by_the_standard(self, node: str, mention: Mention, uses: FileUses) -> bool:
        table, name = self.standard(node), mention.name
        if mention.access == Access.STD:
            return name in table.in_std
        is_found = mention.usage == Usage.CALL and node[1:-1] in FOUND_BY_ARGUMENTS
        is_in_std = name in table.in_std and (uses.sees_std or is_found)
        return mention.access == Access.PLAIN and (name in table.global_names or is_in_std)

    def owns(self, node: str, mention: Mention, uses: FileUses) -> bool:
        is_free = mention.access in (Access.PLAIN, Access.SCOPED)
        if not is_external(node):
            return is_free and mention.name in self.declared(node).names
        if self.owns_by_the_standard(node, mention, uses):
            return True
        if self.standard(node) is not _NO_HEADER and mention.access != Access.PLAIN:
            return False
        return is_free and mention.name in self._own_names(node)

    @staticmethod
    def is_in_std(name: str) -> bool:
        nodes = _standard_nodes_by_name().get(name, ())
        return any(name not in Owners.standard(node).global_names for node in nodes)

    def _extended_by(self, path: str) -> set[str]:
        """The names of others to which it adds an operator, a specialisation or a member's body."""
        declared, uses, extended = self.declared(path), self.uses_of(path), set()
        for names in declared.extensions:
            if names.isdisjoint(declared.names):  # else its users need the header anyway
                foreign = names - uses.variables - {"std", "T"}
                own = foreign - _standard_nodes_by_name().keys()
                extended |= own or foreign - IN_EVERY_HEADER - self.standard(IOSFWD).in_std
        return extended

    def standard_owner(self, mention: Mention, uses: FileUses) -> str | None:
        """For a name that a file has from some header by chance."""
        nodes = _standard_nodes_by_name().get(mention.name, ())
        return next((n for n in nodes if self.owns_by_the_standard(n, mention, uses)), None)

    def _foreign_mentions(self, path: str) -> list[Mention]:
        """Those that look like another platform's function, type or macro."""
        uses = self.uses_of(path)
        return [
            mention
            for name, mentions in uses.by_name.items()
            for mention in mentions
            if mention.usage == Usage.CALL or (name[0].isupper() and name[2:])
            if mention.access == Access.PLAIN and mention.usage != Usage.TEST
            if name != "typeid" and not self.standard_owner(mention, uses)
        ]
