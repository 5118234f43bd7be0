"""Which file owns a name, and which only happens to bring it.

A node is the path of one of the project's files, or a header outside it, such as `<vector>`.
"""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from copy import copy
from functools import cache

from incmap_tui.c_text.c_names import read_in_its_language
from incmap_tui.c_text.declared import Declared, declared_in
from incmap_tui.c_text.directives import all_directives
from incmap_tui.c_text.file_uses import FileUses, UsesReader
from incmap_tui.c_text.libraries import libraries_giving
from incmap_tui.c_text.mentions import Access, Mention, Usage
from incmap_tui.c_text.standard_names import (
    IN_EVERY_HEADER,
)
from incmap_tui.c_text.standard_owners import (
    IOSFWD,
    all_standard_names,
    global_standard_names,
    is_of_cxx,
    is_of_iso,
    owns_by_the_standard,
    standard_owners_of,
)
from incmap_tui.c_text.system_headers import (
    SystemIncludes,
    is_external,
    is_in_table,
    is_library,
    table_entry,
)
from incmap_tui.c_text.tokens import stretches_of, words_in
from incmap_tui.c_text.traits import templates_in, traits_in
from incmap_tui.model.file_types import is_configuration_header, is_header
from incmap_tui.model.progress import Progress, no_progress, with_progress

_SHORTHAND = re.compile(r"\b(?:namespace\s+(\w+)\s*=|using\s+[\w:]*::(\w+)\s*;)")
_NAMED_AS_ITS_FOLDER = re.compile(r"(?:^|/)([^/]+)/\1\.\w+$")  # as `acme/acme.h` is
_INCLUDES_FOR_A_NAME = 4  # such a header still only gathers, if it declares so little
_OFFERED_THOUGH_RESERVED = re.compile(r"__(?!builtin)\w*[^\W_]")
_SETTING = re.compile(r"\b[A-Z][A-Z\d]*_[A-Z\d_]+\b")


class Owners:
    """It reads each file when it is first asked about, and only once."""

    def __init__(
        self,
        files: Collection[str],
        text_of: Callable[[str], str],
        system: SystemIncludes = SystemIncludes(),  # noqa: B008
        expanded: Callable[[str], str] = lambda path: "",
    ) -> None:
        """`expanded` gives a file's own code with its macros expanded, where a compiler has it."""
        self._files, self._text_of, self._system, self._expanded = files, text_of, system, expanded
        self.declared = cache(self._declared)
        self._reader = UsesReader(files, text_of, self.declared)
        self.uses_of = cache(lambda path: self._reader.read(path, text_of(path)))
        self.has = cache(self._has)
        self.gives_here = cache(self._gives_here)
        self._words_of = cache(lambda path: words_in(text_of(path)))
        self._files_read_by = cache(self._find_files_read_by)
        self._in_table = cache(self._find_in_table)
        self.names_of = cache(self._note_names_of)
        self._nodes_by_name: dict[str, list[str]] = defaultdict(list)
        self.extended_by = cache(self._extended_by)
        self.traits_in = cache(lambda path: traits_in(text_of(path)))
        self.templates_in = cache(lambda path: set(templates_in(text_of(path))))
        self.with_brought = cache(self._with_brought)
        self.only_gathers = cache(self._only_gathers)
        self.unexplained_mentions = cache(self._unexplained_mentions)
        self._own_names = cache(self._read_own_names)

    def files_declaring(self, name: str, progress: Progress = no_progress) -> list[str]:
        """Return the project's files that define a name, as a macro or in a namespace."""
        files = with_progress(self._files, "Reading names", progress)
        return [path for path in files if self._declares(path, name)]

    def _declared(self, path: str) -> Declared:
        text = self._text_of(path)
        declared = read_in_its_language(declared_in, path, stretches_of(text))
        if is_configuration_header(path):  # a setting that is off here is only a comment
            declared.names.update(_SETTING.findall(text))
        if declared.calls_macros and is_header(path):
            made = declared_in(stretches_of(self._expanded(path)))
            declared.names |= made.names
            declared.members |= made.members
            declared.extensions += made.extensions
            declared.completed |= made.completed
        return declared

    def _only_gathers(self, path: str) -> bool:
        """Tell whether a header is there for its includes. Shorthands may stand beside them."""
        declared = self.declared(path)
        shorthands = map("".join, _SHORTHAND.findall(self._text_of(path)))
        names = declared.names.difference(declared.macros, shorthands)
        is_umbrella = _NAMED_AS_ITS_FOLDER.search(path) and not declared.classes
        has_more = declared.forward or declared.extensions or declared.calls_macros
        has_code = has_more or (names and not is_umbrella)
        if has_code or not is_header(path):
            return False
        includes, constants = 0, _INCLUDES_FOR_A_NAME * len(names)
        for directive in all_directives(self._text_of(path)):
            if directive.word.startswith(("include", "import")):
                includes += 1
            elif directive.word == "pragma" and directive.rest.startswith("pack"):
                return False
            elif directive.word == "define":
                macro = re.split(r"[^\w(]", directive.rest)[0]
                if "(" in macro:
                    return False
                constants += macro != directive.guard
        return includes > constants

    def with_uses(self, path: str, text: str) -> "Owners":
        """Return a reader for which one file uses only what this text does."""
        other, uses = copy(self), self._reader.read(path, text)
        other.uses_of = cache(lambda each: uses if each == path else self.uses_of(each))
        other.unexplained_mentions = cache(
            lambda each: (
                other._unexplained_mentions if each == path else self.unexplained_mentions
            )(each)
        )
        return other

    def _public_names(self, paths: Iterable[str]) -> frozenset[str]:
        names = (name for path in paths for name in self.declared(path).names)
        return frozenset(name for name in names if not name.startswith("__"))

    def _gives_here(self, node: str, name: str) -> bool:
        """Tell whether an external declares a name on this machine, or includes what does."""
        if name in table_entry(node).also_gives:
            return True
        # Reading all of a C++ library would take seconds, so most files are passed over.
        paths = (path for path, words in self._files_read_by(node) if name in words)
        return any(name in self.declared(path).names for path in paths)

    def _find_files_read_by(self, node: str) -> list[tuple[str, set[str]]]:
        paths = self._system.files_of(node, only_own=False)
        return [(path, self._words_of(path)) for path in paths]

    def _declares(self, path: str, name: str) -> bool:
        text = self._text_of(path)
        is_spelled = name in text and re.search(
            rf"{re.escape(name)}\b(?<!\w{re.escape(name)})", text
        )
        return bool(is_spelled) and name in self.declared(path).names

    def _has(self, node: str, name: str) -> bool:
        """Tell whether a file that includes the node may get this name from it."""
        if name not in self.names_of(node):
            return False
        if not is_of_cxx(node) or name in self._in_table(node):
            return True
        is_given = libraries_giving([node], name) or libraries_giving([node], f"std::{name}")
        return bool(is_given) or self.gives_here(node, name)

    def _read_own_names(self, node: str) -> frozenset[str]:
        """Return what an external's own files declare here, beyond what the table gives others."""
        if is_of_cxx(node):
            return frozenset()
        paths = list(self._system.files_of(node, only_own=True))
        names = self._public_names(paths) - IN_EVERY_HEADER
        if is_in_table(node) and node.endswith(".h>"):  # C has `call_once`, though C++ has it too
            return names - global_standard_names()
        if is_in_table(node):
            return names - all_standard_names()
        # A compiler's own headers offer names such as `__cpuid` and `__m128`.
        offering = [path for path in paths if os.path.dirname(path) == os.path.dirname(paths[0])]
        reserved = (name for path in offering for name in self.declared(path).names)
        return names.union(filter(_OFFERED_THOUGH_RESERVED.fullmatch, reserved))

    def is_unknown(self, node: str) -> bool:
        """Tell whether nothing is known of an external's names, as of another platform's header."""
        return is_external(node) and node not in self._system.paths and not is_in_table(node)

    def _with_brought(self, node: str) -> list[str]:
        """List a node and the standard headers that come with it on every platform."""
        brought = {f"<{name}>" for name in table_entry(node).brings}
        if is_library(node):
            for header in self._system.standard_headers_in(node):
                brought.update(self.with_brought(header))
        return [node, *sorted(brought)]

    def _find_in_table(self, node: str) -> frozenset[str]:
        names: set[str] = set()
        for entry in map(table_entry, self.with_brought(node)):
            names.update(entry.in_std, entry.global_names, entry.also_gives)
        return frozenset(names)

    def _names_of(self, node: str) -> frozenset[str]:
        """Return every name for which a file could be relying on this node.

        A header of C++'s own library may bring any standard name. `has` tells whether it does.
        """
        if not is_external(node):
            declared = self.declared(node)
            return frozenset(declared.names | declared.forward | declared.members)
        if is_of_cxx(node):
            return all_standard_names()
        here = self._public_names(self._system.files_of(node, only_own=False))
        return here | self._in_table(node) | self._own_names(node)

    def _note_names_of(self, node: str) -> frozenset[str]:
        names = self._names_of(node)
        entry = table_entry(node)
        for name in entry.in_std | entry.global_names if is_of_cxx(node) else names:
            self._nodes_by_name[name].append(node)
        return names

    def seen_with(self, name: str) -> Sequence[str]:
        """List the nodes that have this name, of those that `names_of` has been asked about.

        A header of C++'s own library is listed only for the names that it owns.
        """
        return self._nodes_by_name.get(name, ())

    def owns(self, node: str, mention: Mention, uses: FileUses) -> bool:
        """Tell whether this node is one that a file should include for the mention."""
        is_free = mention.access in (Access.PLAIN, Access.SCOPED)
        if not is_external(node):
            return is_free and mention.name in self.declared(node).names
        if owns_by_the_standard(node, mention, uses):
            return True
        if is_in_table(node) and mention.access != Access.PLAIN:
            return False
        return is_free and mention.name in self._own_names(node)

    def is_out_of_view(self, path: str, mention: Mention, uses: FileUses) -> bool:
        """Tell whether a file has the name only in a namespace that a plain mention misses."""
        namespace = self.declared(path).namespace_of.get(mention.name)
        is_other = bool(namespace) and namespace not in uses.namespaces_in_view
        return (
            is_other
            and mention.access == Access.PLAIN
            and mention.name not in self.declared(path).macros
        )

    def _extended_by(self, path: str) -> set[str]:
        """Return the names to which a file adds an operator, a specialisation or a body."""
        declared, uses = self.declared(path), self.uses_of(path)
        extended: set[str] = set()
        for names in declared.extensions:
            if not names.isdisjoint(declared.names):  # its users need the header anyway
                continue
            foreign = names - uses.variables - {"std", "T"}
            of_the_project = {name for name in foreign if not standard_owners_of(name)}
            extended |= of_the_project or foreign - IN_EVERY_HEADER - table_entry(IOSFWD).in_std
        return extended

    def _unexplained_mentions(self, path: str) -> list[Mention]:
        """List the mentions that look like another platform's function, type or macro."""
        uses, found = self.uses_of(path), []
        for name, mentions in uses.by_name.items():
            for mention in mentions:
                if mention.access != Access.PLAIN or mention.usage == Usage.TEST:
                    continue
                looks_foreign = mention.usage == Usage.CALL or (name[0].isupper() and len(name) > 2)
                looks_foreign |= name in uses.scopes and name != "std"
                if looks_foreign and name != "typeid" and not is_of_iso(mention, uses):
                    found.append(mention)
        return found
