"""The names that one file uses, and which of them it does not declare itself."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection
from functools import cached_property, partial
from typing import NamedTuple

from incmap_tui.c_text.c_names import read_in_its_language
from incmap_tui.c_text.declared import Declared
from incmap_tui.c_text.mentions import Access, Mention, Mentions, Usage, mentions_in
from incmap_tui.c_text.tokens import NAMES_IN_C, stretches_of
from incmap_tui.c_text.typed_names import TypedNames
from incmap_tui.model.file_types import is_header

_USES_STD = re.compile(r"^[ \t]*using\s+namespace\s+(?:::)?std\s*;", re.M)
_WHOLE_NAMESPACE = re.compile(r"namespace\s+(?:\w+\s*=\s*)?(?:[\w:]*::)?(\w+)\s*;")
_USED_OPERATOR = re.compile(r"using\s+(?:[\w:]*::)?(\w+)::operator\b")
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
    namespaces_in_view: set[str]  # those, and the ones that it opens


def _uses_std(text: str) -> bool:
    return "std" in _WHOLE_NAMESPACE.findall(text) and _USES_STD.search(text) is not None


class UsesReader:
    def __init__(
        self,
        files: Collection[str],
        text_of: Callable[[str], str],
        declared: Callable[[str], Declared],
    ) -> None:
        self._files, self._text_of, self._declared = files, text_of, declared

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
        return not self._declared(path).is_cxx or "__cplusplus" in self._text_of(path)

    def _declares_itself(self, path: str, mention: Mention, mentions: Mentions) -> bool:
        declared, name = self._declared(path), mention.name
        if name in NAMES_IN_C:
            is_own = name in declared.unconditional
            return is_own or not self._may_be_c(path)
        if mention.access != Access.PLAIN or name in mentions.written_as_global:
            return False
        is_variable = name in mentions.variables and mention.usage != Usage.CALL
        # One that a file declares for all its code under an `#if` may come from a header otherwise.
        is_variable = is_variable and name not in declared.names
        return is_variable or name in declared.unconditional or name in declared.members

    def read(self, path: str, text: str) -> FileUses:
        read = partial(mentions_in, macros=self._macros_in_lower_case)
        mentions = read_in_its_language(read, path, stretches_of(text))
        by_name, all_by_name = defaultdict(list), defaultdict(list)
        declared = self._declared(path)
        maybe_own = NAMES_IN_C.union(mentions.variables, declared.unconditional, declared.members)
        for mention in mentions.lines:
            name = mention.name
            all_by_name[name].append(mention)
            if not (name in maybe_own and self._declares_itself(path, mention, mentions)):
                by_name[name].append(mention)
        whole = {*_WHOLE_NAMESPACE.findall(text), *_USED_OPERATOR.findall(text)}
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
            whole_namespaces=whole,
            namespaces_in_view=whole.union(*declared.namespace_lines),
        )
