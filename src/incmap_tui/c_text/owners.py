"""Which file owns a name, and which only happens to bring it.

A node is the path of one of the project's files, or a header outside it, such as `<vector>`.
"""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from copy import copy
from functools import cache, cached_property, partial
from typing import NamedTuple

from incmap_tui.c_text.c_names import read_in_its_language
from incmap_tui.c_text.declared import Declared, declared_in
from incmap_tui.c_text.directives import all_directives
from incmap_tui.c_text.libraries import libraries_giving
from incmap_tui.c_text.mentions import Access, Mention, Mentions, Usage, mentions_in
from incmap_tui.c_text.standard_names import (
    FOUND_BY_ARGUMENTS,
    IN_EVERY_HEADER,
    c_form,
    standard_headers,
)
from incmap_tui.c_text.system_headers import (
    SystemIncludes,
    is_external,
    is_in_table,
    is_library,
    iso_names_of,
    table_entry,
)
from incmap_tui.c_text.tokens import NAMES_IN_C, stretches_of, words_in
from incmap_tui.c_text.typed_names import TypedNames
from incmap_tui.model.file_types import is_configuration_header, is_header
from incmap_tui.model.progress import Progress, no_progress, with_progress

IOSFWD = "<iosfwd>"

_USES_STD = re.compile(r"^[ \t]*using\s+namespace\s+(?:::)?std\s*;", re.M)
_SHORTHAND = re.compile(r"\b(?:namespace\s+(\w+)\s*=|using\s+[\w:]*::(\w+)\s*;)")
_WHOLE_NAMESPACE = re.compile(r"namespace\s+(?:\w+\s*=\s*)?(?:[\w:]*::)?(\w+)\s*;")
_USED_OPERATOR = re.compile(r"using\s+(?:[\w:]*::)?(\w+)::operator\b")
_NAMED_AS_ITS_FOLDER = re.compile(r"(?:^|/)([^/]+)/\1\.\w+$")  # as `acme/acme.h` is
_INCLUDES_FOR_A_NAME = 4  # such a header still only gathers, if it declares so little
_OFFERED_THOUGH_RESERVED = re.compile(r"__(?!builtin)\w*[^\W_]")
_SETTING = re.compile(r"\b[A-Z][A-Z\d]*_[A-Z\d_]+\b")
_MACRO_IN_LOWER_CASE = re.compile(r"#[ \t]*define[ \t]+(\w*[a-z]\w*)\(")


class FileUses(NamedTuple):
    """The names that one file uses."""

    by_name: dict[str, list[Mention]]  # those that some other file must declare
    lines: dict[Mention, int]
    tests: list[Mention]  # those in its `#if`s
    sees_std: bool  # by `using namespace std`, or from inside that namespace
    all_by_name: dict[str, list[Mention]]  # with those that the file may declare itself
    variables: set[str]
    typed: TypedNames
    qualifiers: dict[str, set[str]]
    scopes: set[str]  # the namespaces that it opens, and every X of an `X::name`
    has_templates: bool
    whole_namespaces: set[str]  # the X of `using namespace X;` and of `namespace y = X;`


def _uses_std(text: str) -> bool:
    return "std" in _WHOLE_NAMESPACE.findall(text) and _USES_STD.search(text) is not None


@cache
def _standard_owners_by_name() -> dict[str, list[str]]:
    """Map each name of the table to its headers, the one that people would choose first."""
    nodes = defaultdict(list)
    for header, entry in standard_headers().items():
        if header != "iosfwd":
            for name in entry.in_std | entry.global_names:
                nodes[name].append(f"<{header}>")
    for name in standard_headers()["sys/types.h"].global_names - {"size_t", "time_t", "clock_t"}:
        nodes[name].sort(key=lambda node: node != "<sys/types.h>")
    return dict(nodes)


@cache
def _all_standard_names() -> frozenset[str]:
    return frozenset(_standard_owners_by_name())


@cache
def _global_standard_names() -> frozenset[str]:
    return frozenset().union(*(entry.global_names for entry in standard_headers().values()))


@cache
def is_of_cxx(node: str) -> bool:
    """Tell whether a node is one of C++'s own standard headers, such as <map> but not <cstdio>."""
    return is_in_table(node) and not c_form(node[1:-1]).endswith(".h")


@cache
def standard_prefixes() -> frozenset[str]:
    """Return the first words of the standard names, such as the `O` of `O_RDONLY`."""
    return frozenset(map(first_word_of, _all_standard_names()))


def first_word_of(name: str) -> str:
    return name.lstrip("_").partition("_")[0]


def standard_owners_of(name: str) -> list[str]:
    return _standard_owners_by_name().get(name, [])


def is_only_in_std(name: str) -> bool:
    """Tell whether the standard library has this name, but only after `std::`."""
    return any(name not in table_entry(node).global_names for node in standard_owners_of(name))


def owns_by_the_standard(node: str, mention: Mention, uses: FileUses) -> bool:
    entry, name = table_entry(node), mention.name
    if mention.access == Access.STD:
        return name in entry.in_std
    if mention.access != Access.PLAIN:
        return False
    is_found_by_arguments = mention.usage == Usage.CALL and node[1:-1] in FOUND_BY_ARGUMENTS
    is_in_std = name in entry.in_std and (uses.sees_std or is_found_by_arguments)
    is_scope = name in uses.scopes and mention.usage != Usage.CALL  # as in `log::Reader`
    return is_in_std or (name in entry.global_names and not is_scope)


def standard_owner(mention: Mention, uses: FileUses) -> str | None:
    """Return the standard header that a file should include for this mention, if there is one."""
    nodes = standard_owners_of(mention.name)
    return next((node for node in nodes if owns_by_the_standard(node, mention, uses)), None)


def _is_of_iso(mention: Mention, uses: FileUses) -> bool:
    """Tell whether C or C++ has the name. Windows has many of POSIX's in headers of its own."""
    owner = standard_owner(mention, uses)
    return owner is not None and mention.name in iso_names_of(owner)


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
        self.uses_of = cache(self._uses_of)
        self.has = cache(self._has)
        self.gives_here = cache(self._gives_here)
        self._words_of = cache(lambda path: words_in(text_of(path)))
        self._files_read_by = cache(self._find_files_read_by)
        self._in_table = cache(self._find_in_table)
        self.names_of = cache(self._note_names_of)
        self._nodes_by_name: dict[str, list[str]] = defaultdict(list)
        self.extended_by = cache(self._extended_by)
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

    @cached_property
    def _macros_in_lower_case(self) -> set[str]:
        texts = map(self._text_of, self._files)
        return {name for text in texts for name in _MACRO_IN_LOWER_CASE.findall(text)}

    @cached_property
    def _some_header_uses_std(self) -> bool:
        return any(_uses_std(self._text_of(path)) for path in filter(is_header, self._files))

    def _may_be_c(self, path: str) -> bool:
        if not path.endswith(".h"):
            return path.endswith(".c")
        return not self.declared(path).is_cxx or "__cplusplus" in self._text_of(path)

    def _declares_itself(self, path: str, mention: Mention, mentions: Mentions) -> bool:
        declared, name = self.declared(path), mention.name
        if name in NAMES_IN_C:
            is_own = name in declared.unconditional
            return is_own or not self._may_be_c(path)
        if mention.access != Access.PLAIN or name in mentions.written_as_global:
            return False
        is_variable = name in mentions.variables and mention.usage != Usage.CALL
        # One that a file declares for all its code under an `#if` may come from a header otherwise.
        is_variable = is_variable and name not in declared.names
        return is_variable or name in declared.unconditional or name in declared.members

    def with_uses(self, path: str, text: str) -> "Owners":
        """Return a reader for which one file uses only what this text does."""
        other, uses = copy(self), self._read_uses(path, text)
        other.uses_of = cache(lambda each: uses if each == path else self.uses_of(each))
        other.unexplained_mentions = cache(
            lambda each: (
                other._unexplained_mentions if each == path else self.unexplained_mentions
            )(each)
        )
        return other

    def _uses_of(self, path: str) -> FileUses:
        return self._read_uses(path, self._text_of(path))

    def _read_uses(self, path: str, text: str) -> FileUses:
        read = partial(mentions_in, macros=self._macros_in_lower_case)
        mentions = read_in_its_language(read, path, stretches_of(text))
        by_name, all_by_name = defaultdict(list), defaultdict(list)
        declared = self.declared(path)
        maybe_own = NAMES_IN_C.union(mentions.variables, declared.unconditional, declared.members)
        for mention in mentions.lines:
            name = mention.name
            all_by_name[name].append(mention)
            if not (name in maybe_own and self._declares_itself(path, mention, mentions)):
                by_name[name].append(mention)
        opens_std = ("std",) in declared.namespace_lines
        return FileUses(
            by_name=dict(by_name),
            lines=mentions.lines,
            tests=[mention for mention in mentions.lines if mention.usage == Usage.TEST],
            sees_std=self._some_header_uses_std or _uses_std(text) or opens_std,
            all_by_name=dict(all_by_name),
            variables=mentions.variables,
            typed=mentions.typed,
            qualifiers=mentions.qualifiers,
            scopes=set[str]().union(*mentions.qualifiers.values(), *declared.namespace_lines),
            has_templates="template" in text,
            whole_namespaces={*_WHOLE_NAMESPACE.findall(text), *_USED_OPERATOR.findall(text)},
        )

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
            return names - _global_standard_names()
        if is_in_table(node):
            return names - _all_standard_names()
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
            return _all_standard_names()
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
                if looks_foreign and name != "typeid" and not _is_of_iso(mention, uses):
                    found.append(mention)
        return found
